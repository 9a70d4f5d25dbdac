"""The dimension of a model, as the rank of the Jacobian of its parametrization."""

from __future__ import annotations

import math
import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import combinations_with_replacement, islice
from typing import Any

from symtrek.algebra.entry_bounds import bound_of_any_entry
from symtrek.algebra.error_bounds import LARGE_PRIMES, Extent, extent_of_product, points_needed
from symtrek.algebra.model import Index, Model
from symtrek.algebra.model_at import ModelAt, random_values
from symtrek.algebra.support import Support
from symtrek.answers import Answer
from symtrek.display import Displayed
from symtrek.errors import Contradiction, QueryError
from symtrek.evidence import Evidence, record_error_bound, rounded_up
from symtrek.graphs.graph import Graph, GraphLike, as_graph
from symtrek.graphs.json_values import graph_to_json
from symtrek.limits import MAX_TERMS, TIMEOUT, Budget
from symtrek.validation import check_orders, check_whole_number
from symtrek.wording import listed

HIGHEST_ORDER = 100
_SMALL_JACOBIAN = 2_000  # cells; up to here the whole Jacobian is quicker than NumPy


@dataclass(frozen=True, repr=False, eq=False)
class Dimension(Answer, Displayed):
    """The dimension of the set of cumulants that a graph allows its observed vertices.

    Attributes
    ----------
    value : int
        The dimension. That it is at least this is always proved.
    parameters : int
        The number of edge weights and free noise cumulants, those of latent vertices included.
    ambient : int
        The number of distinct cumulants of the observed vertices.
    codimension : int
        `ambient` less `value`: the degrees of freedom of a test of the model.
    evidence : Evidence
        Proved if the value meets a bound from counting. Otherwise the larger minors are probably zero.
    error_bound : Fraction
        A bound on the chance that the dimension is higher.
    graph, orders
        The question.
    """

    graph: Graph
    orders: tuple[int, ...]
    value: int
    parameters: int
    ambient: int
    why_no_higher: str = field(compare=False)
    error_bound: Fraction = Fraction(0)

    _read_instead = ".value"

    @property
    def codimension(self) -> int:
        return self.ambient - self.value

    @property
    def evidence(self) -> Evidence:
        return Evidence.PROBABLY_ZERO if self.error_bound else Evidence.PROVED

    @property
    def headline(self) -> str:
        """The answer and its evidence, to follow "the model has"."""
        return f"dimension {self.value:,} at {orders_in_words(self.orders)} ({how_known(self.error_bound)})"

    @property
    def reasons(self) -> dict[str, str]:
        """Why the dimension is at least, and at most, the value."""
        return {"at least": "the Jacobian has this rank at a point", "at most": self.why_no_higher}

    def to_json(self) -> dict[str, Any]:
        """The result as a value that `json.dumps` takes."""
        return {
            "dimension": self.value,
            "evidence": self.evidence,
            "error_bound": rounded_up(self.error_bound),
            "parameters": self.parameters,
            "ambient": self.ambient,
            "codimension": self.codimension,
            "orders": list(self.orders),
            "graph": graph_to_json(self.graph),
        }

    def __repr__(self) -> str:
        lines = [f"the model has {self.headline}"]
        counts = {
            "parameters": self.parameters,
            "cumulants": self.ambient,
            "degrees of freedom": self.codimension,
        }
        lines += [f"  {what:20}{count:,}" for what, count in counts.items()]
        lines += [f"  {f'{bound} {self.value:,}':20}{why}" for bound, why in self.reasons.items()]
        return "\n".join(lines)


def dimension(
    graph: GraphLike,
    orders: Iterable[int] = (2,),
    *,
    max_terms: int = MAX_TERMS,
    timeout: float | None = TIMEOUT,
    seed: int = 0,
) -> Dimension:
    """Find the dimension of a graph's model, in the space of the cumulants of its observed vertices.

    It is the rank of the Jacobian of the parametrization, at a random point modulo a prime.

    Parameters
    ----------
    graph : Graph or networkx.DiGraph
        It may have latent vertices, multidirected edges and cycles.
    orders : list of int
        The orders of the cumulants. One matrix of edge weights serves them all.
    max_terms : int
        The limit on size. A matrix on the way that has more than twice as many cells raises `TooLarge`.
    timeout : float or None
        The seconds after which `Undecided` is raised.
    seed : int
        The seed of the random points.

    Returns
    -------
    Dimension
        `.value` is the dimension, `.parameters` and `.ambient` count the parameters and the cumulants, and
        `.evidence` says how the value is known.

    Examples
    --------
    >>> import symtrek as st
    >>> found = st.dimension(st.parse_graph("L [latent]; L -> {a b c d}"))
    >>> found.value, found.parameters, found.ambient, found.codimension
    (8, 9, 10, 2)
    """
    graph, budget = as_graph(graph), Budget(max_terms=max_terms, timeout=timeout)
    return dimension_among(graph, observed_positions(graph), checked_orders(orders), seed, budget)


def checked_orders(orders: Iterable[int]) -> tuple[int, ...]:
    """The orders, ascending and each once. One that is past the limit is refused."""
    checked = check_orders(orders)
    check_whole_number("an order", checked[-1], 2, HIGHEST_ORDER)
    return checked


def orders_in_words(orders: Sequence[int]) -> str:
    """The orders as they stand in a sentence.

    >>> orders_in_words([2]), orders_in_words([2, 3, 4])
    ('order 2', 'orders 2, 3 and 4')
    """
    return f"{'orders' if len(orders) > 1 else 'order'} {listed(map(str, orders))}"


def how_known(error_bound: Fraction) -> str:
    """The word for an answer that has this bound on its chance of error."""
    return "probable" if error_bound else "proved"


def observed_positions(graph: Graph) -> list[int]:
    if len(graph.latent) == len(graph.vertices):
        raise QueryError("the graph has no observed vertex, so there are no cumulants to constrain")
    hidden = set(map(graph.index, graph.latent))
    return [vertex for vertex in range(len(graph.vertices)) if vertex not in hidden]


def count_cumulants(vertices: int, orders: Iterable[int]) -> int:
    return sum(math.comb(vertices + order - 1, order) for order in orders)


def count_parameters(graph: Graph, orders: Iterable[int], budget: Budget) -> int:
    return len(graph.edges) + sum(len(Model(graph).free_indices(order, budget)) for order in orders)


def list_cumulants(observed: Sequence[int], orders: Iterable[int]) -> list[Index]:
    """The distinct cumulants, by order and then lexicographically."""
    return [index for order in orders for index in combinations_with_replacement(observed, order)]


def dimension_among(
    graph: Graph, observed: Sequence[int], orders: tuple[int, ...], seed: int, budget: Budget
) -> Dimension:
    """The dimension if just these vertices are observed, given as ascending positions."""
    seed, model = check_whole_number("seed", seed, 0), Model(graph)
    noise = [index for order in orders for index in model.free_indices(order, budget)]
    parameters, ambient = len(graph.edges) + len(noise), count_cumulants(len(observed), orders)

    def answer(value: int, why: str, error_bound: Fraction = Fraction(0)) -> Dimension:
        return Dimension(graph, orders, value, parameters, ambient, why, error_bound)

    if len(observed) == len(graph.vertices) and _has_full_rank_at_zero(model, orders):
        return answer(parameters, "there are no more parameters")
    ancestors = model.indexed.ancestors(observed)
    noise = [index for index in noise if ancestors.issuperset(index)]
    highest, why = _bound_from_parameters(model, observed, orders, len(noise), parameters)

    def rank_at(source: random.Random, prime: int) -> int:
        if ambient * parameters > _SMALL_JACOBIAN:
            from symtrek.algebra.jacobian_rank import jacobian_rank

            return jacobian_rank(model, observed, noise, source, prime, budget)
        at = ModelAt(model, prime, random_values(source, prime), budget)
        return int(at.jacobian(list_cumulants(observed, orders), model.parameters(orders)).rank())

    source, rank, tried, needed = random.Random(seed), 0, 0, None
    while needed is None or tried < needed.points:
        with suppress(ZeroDivisionError):  # such a point counts as one of too low a rank
            rank = max(rank, rank_at(source, LARGE_PRIMES.draw(source)))
        nonzero = len(list(islice(_iter_nonzero(Support(model), observed, orders, budget), rank + 1)))
        if rank > min(highest, nonzero):
            raise Contradiction(
                f"the Jacobian has rank {rank} at a point, which is more than counting allows"
            )
        if rank == nonzero:
            return answer(
                rank, "there are no more cumulants" + (" that are not zero" if rank < ambient else "")
            )
        if rank == highest:
            return answer(rank, why)
        tried += 1
        if needed is None:
            needed = points_needed(_extent_of_minor(graph, observed, orders, highest))
    record_error_bound(needed.error_bound)
    return answer(rank, f"every larger minor of it is {needed.sentence}", needed.error_bound)


def _has_full_rank_at_zero(model: Model, orders: Sequence[int]) -> bool:
    """Whether each parameter moves a cumulant of its own, at Λ = 0 with independent noise.

    There the weight of u → v moves C[u,…,u,v]. So does a noise cumulant if u ↔ v, and at order 2 so does the
    weight of v → u.
    """
    indexed = model.indexed
    return not any(
        (orders[-1] == 2 and head in indexed.component_of and head in indexed.parents[tail])
        or (indexed.multidirected_at[head] and model.is_free((tail, head)))
        for head, tails in enumerate(indexed.parents)
        for tail in tails
    )


def _bound_from_parameters(
    model: Model, observed: Sequence[int], orders: tuple[int, ...], noise: int, parameters: int
) -> tuple[int, str]:
    """An upper bound on the dimension, and its reason. So many `noise` cumulants have an effect."""
    ancestors = model.indexed.ancestors(observed)
    effective = noise + sum(len(model.indexed.parents[vertex]) for vertex in ancestors)
    scales = len(ancestors) - len(observed)
    rotations = _count_rotations(model, ancestors, observed) if orders == (2,) else 0
    why = "there are no more parameters"
    if effective < parameters:
        why += " that have an effect"
    if rotations:
        why += ", once the scale of each latent vertex and the rotation of the factors are fixed"
    elif scales:
        why += ", once the scale of each latent vertex is fixed"
    return effective - scales - rotations, why


def _count_rotations(model: Model, ancestors: Set[int], observed: Sequence[int]) -> int:
    """The parameters that are lost at order 2 because independent factors have the same children.

    With k factors of unit variance and m children, the m × k loadings L act only through L·Lᵀ. That is a
    symmetric matrix of rank r = min(k, m), and such matrices have the dimension mr − r(r − 1)/2.
    """
    indexed = model.indexed
    factors_by_children = Counter(
        frozenset(indexed.children[vertex]) & ancestors
        for vertex in set(ancestors).difference(observed)
        if not indexed.parents[vertex] and not indexed.multidirected_at[vertex]
    )
    lost = 0
    for children, factors in factors_by_children.items():
        rank = min(factors, len(children))
        lost += len(children) * (factors - rank) + math.comb(rank, 2)
    return lost


def _iter_nonzero(
    support: Support, observed: Sequence[int], orders: Sequence[int], budget: Budget
) -> Iterator[Index]:
    """The cumulants that are not zero, lazily. One that is zero stays so with more vertices in its index."""

    def iter_extended(index: Index, start: int, order: int) -> Iterator[Index]:
        budget.check_time()
        for place in range(start, len(observed)):
            if support.is_nonzero(longer := (*index, observed[place])):
                yield from [longer] if len(longer) == order else iter_extended(longer, place, order)

    for order in orders:
        yield from iter_extended((), 0, order)


def _extent_of_minor(graph: Graph, observed: Sequence[int], orders: Sequence[int], size: int) -> Extent:
    """For a polynomial that is zero wherever the rank is found too low: a minor, times what is divided by.

    The derivative of g/d is (g'd − gd')/d². In each row, `jacobian_rank` may add one degree for a random
    combination of the columns, and as many as the order for evaluating them; all its attempts together have
    at most three times as many rows. The divisors are two principal minors of I − Λ.
    """
    entry = bound_of_any_entry(graph, observed, orders[-1], moments=False).extent
    row = extent_of_product([entry, Extent(3 * (1 + orders[-1]), (entry.degree * size).bit_length())])
    vertices = len(graph.vertices)
    divisors = Extent(2 * vertices, 2 * vertices * vertices.bit_length())
    return extent_of_product([extent_of_product([row], size), divisors])
