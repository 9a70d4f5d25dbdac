"""Data drawn from the model of a graph."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from numbers import Real
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from symtrek.errors import QueryError, TooLarge
from symtrek.expressions.conversion import as_expression
from symtrek.graphs.graph import Graph, GraphLike, as_graph
from symtrek.inference.moments import Floats
from symtrek.names import quoted
from symtrek.polynomials.parameters import Parameter
from symtrek.validation import check_whole_number

if TYPE_CHECKING:
    import pandas

Sampler: TypeAlias = Callable[[np.random.Generator, int], Any]
_EdgeWeights: TypeAlias = dict[tuple[int, int], float]  # by the positions of the parent and the child

#: Each has mean 0 and variance 1.
NOISES: dict[str, Sampler] = {
    "skewed": lambda source, rows: source.standard_exponential(rows) - 1,
    "symmetric": lambda source, rows: source.uniform(-math.sqrt(3), math.sqrt(3), rows),
    "gaussian": lambda source, rows: source.standard_normal(rows),
    "heavy-tailed": lambda source, rows: source.standard_t(5, rows) * math.sqrt(3 / 5),
}

_LARGEST_FEEDBACK = 0.7  # the spectral radius to which random weights on cycles are scaled down
_MOST_CELLS = 500_000_000
_LARGEST_COMPONENT = 2000  # its eigenvalues are computed


def simulate(
    graph: GraphLike,
    rows: int = 1000,
    *,
    seed: int = 0,
    weights: Mapping[Any, float] | float | None = None,
    noise: str | Sampler = "skewed",
) -> pandas.DataFrame:
    """Draw independent rows from the linear structural equation model of a graph.

    Each vertex is the weighted sum of its parents, plus noise of its own. The vertices of a multidirected
    edge also share as many further sources of noise as there are of them, with random positive loadings.

    Parameters
    ----------
    graph : Graph or networkx.DiGraph
        It may have cycles.
    rows : int
    seed : int
        It fixes the weights, whatever the number of rows and the noise, and then the rows.
    weights : mapping or number, optional
        A weight for each `(parent, child)` or `lam(parent, child)`, or one number for every edge. An edge
        without one gets a random sign and a size from 0.5 to 1, or less on a cycle.
    noise : "skewed", "symmetric", "gaussian", "heavy-tailed" or function
        The exponential, uniform or normal distribution, or Student's with 5 degrees of freedom, each with
        mean 0 and variance 1. A function takes a NumPy `Generator` and a count, and returns so many numbers.

    Returns
    -------
    pandas.DataFrame
        A column for each observed vertex. `.attrs["weights"]` holds the weights that were used.

    Examples
    --------
    >>> import symtrek as st
    >>> data = simulate(st.parse_graph("a -> b"), rows=10_000, weights={("a", "b"): 2})
    >>> data.shape, round(data["b"].cov(data["a"]) / data["a"].var())
    ((10000, 2), 2)
    """
    import pandas

    graph = as_graph(graph)
    count = len(graph.vertices)
    rows = check_whole_number("rows", rows, 1, _MOST_CELLS // max(count, 1))
    source = np.random.default_rng(check_whole_number("seed", seed, 0))
    if not callable(noise) and not (isinstance(noise, str) and noise in NOISES):
        raise QueryError(f"noise must be one of {', '.join(NOISES)}, or a function, got {noise!r}")
    sampler = noise if callable(noise) else NOISES[noise]

    def draw() -> Floats:
        values = np.asarray(sampler(source, rows))
        if values.shape != (rows,) or values.dtype.kind not in "biuf" or not np.isfinite(values).all():
            raise QueryError(f"noise(generator, {rows}) must return {rows} finite numbers")
        return values

    indexed, observed = graph.indexed, list(map(graph.index, graph.observed))
    weight = _edge_weights(graph, weights, source)
    loadings = [
        source.uniform(0.2, 1, (len(edge), len(edge))) / math.sqrt(len(edge) / 2)
        for edge in indexed.multidirected
    ]
    try:
        table = np.empty((count, rows))
    except MemoryError:
        raise TooLarge(f"{rows:,} rows of {count:,} vertices do not fit in memory; lower rows") from None
    # Each vertex has a row of the table, the observed ones first, so that the result needs no copy.
    values = dict(zip([*observed, *map(graph.index, graph.latent)], table, strict=True))
    for vertex in range(count):
        values[vertex][:] = draw()
    for edge, loading in zip(indexed.multidirected, loadings, strict=True):
        for vertex, shared in zip(edge, loading @ np.array([draw() for _ in edge]), strict=True):
            values[vertex] += shared
    _solve_equations(graph, weight, values)
    columns = pandas.Index(graph.observed, dtype=object, tupleize_cols=False)
    data = pandas.DataFrame(table[: len(observed)].T, columns=columns, copy=False)
    data.attrs["weights"] = dict(zip(graph.edges, weight.values(), strict=True))
    return data


@np.errstate(over="ignore", invalid="ignore")
def _solve_equations(graph: Graph, weight: _EdgeWeights, values: dict[int, Floats]) -> None:
    """Turn each vertex's noise into its value, in place, one strong component after another."""
    for component in graph.indexed.components(values):
        for head in component:
            for tail in graph.indexed.parents[head]:
                if tail not in component:
                    values[head] += weight[tail, head] * values[tail]
        if len(component) > 1:
            paths = np.linalg.inv(np.eye(len(component)) - _block(graph, weight, component))
            solved = paths.T @ np.array([values[vertex] for vertex in component])
            for vertex, row in zip(component, solved, strict=True):
                values[vertex][:] = row
        if not np.isfinite(values[component[0]]).all():
            name = quoted(graph.names[component[0]])
            raise QueryError(f"the values of {name} are too large for floating point; give smaller weights")


def _block(graph: Graph, weight: _EdgeWeights, component: Sequence[int]) -> Floats:
    """The part of Λ on a strong component, with the parents as rows."""
    place = {vertex: i for i, vertex in enumerate(component)}
    block = np.zeros((len(component), len(component)))
    for head in component:
        for tail in place.keys() & graph.indexed.parents[head]:
            block[place[tail], place[head]] = weight[tail, head]
    return block


def _edge_weights(graph: Graph, weights: Any, source: np.random.Generator) -> _EdgeWeights:
    """The given weight of each edge, or else a random one, in the order of `graph.edges`."""
    edges = [(graph.index(tail), graph.index(head)) for tail, head in graph.edges]
    signed = source.uniform(-0.5, 0.5, len(edges))
    chosen = dict(zip(edges, (signed + np.copysign(0.5, signed)).tolist(), strict=True))
    cycles = [component for vertex, component in graph.indexed.component_of.items() if vertex == component[0]]
    for component in cycles:
        if len(component) > _LARGEST_COMPONENT:
            raise TooLarge(
                f"{len(component):,} vertices lie on cycles together, and simulate takes at most "
                f"{_LARGEST_COMPONENT:,}"
            )
        radius = float(abs(np.linalg.eigvals(abs(_block(graph, chosen, component)))).max())
        for head in component:
            for tail in set(graph.indexed.parents[head]).intersection(component):
                chosen[tail, head] *= min(1, _LARGEST_FEEDBACK / radius)
    if not isinstance(weights, Mapping):
        weights = {} if weights is None else dict.fromkeys(graph.edges, weights)
    for key, weight in weights.items():
        named = as_expression(key).detail if getattr(key, "is_Symbol", False) else key
        ends = named.names if isinstance(named, Parameter) and named.kind == "lam" else named
        if not isinstance(ends, tuple) or len(ends) != 2:
            raise QueryError(f"each key of weights must be (parent, child), got {key!r}")
        if (edge := (graph.index(ends[0]), graph.index(ends[1]))) not in chosen:
            raise QueryError(f"weights: the graph has no edge {quoted(ends[0])} -> {quoted(ends[1])}")
        if not isinstance(weight, Real) or not math.isfinite(weight):
            raise QueryError(
                f"weights must be finite numbers, one in all or one for each edge, got {weight!r}"
            )
        chosen[edge] = float(weight)
    blocks = (_block(graph, chosen, component) for component in cycles)
    if weights and any(np.isclose(np.linalg.eigvals(block), 1, rtol=1e-7).any() for block in blocks):
        raise QueryError("with these weights I − Λ has no inverse, so the equations have no unique solution")
    return chosen
