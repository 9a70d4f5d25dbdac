"""Fixing the scale of each latent vertex, by setting the weight of one of its edges to 1."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from symtrek.errors import QueryError, option
from symtrek.expressions import tree
from symtrek.expressions.tree import Expression
from symtrek.graphs.graph import Graph
from symtrek.names import quoted
from symtrek.polynomials.parameters import Parameter


def choose_scales(graph: Graph, requested: Any = ()) -> dict[int, int]:
    """For each latent vertex with an observed descendant, the child whose edge gets the weight 1.

    Following these edges from any latent vertex leads to an observed one, which is why they can all be set to
    1 at once. Unless the user chose, the child is the first of those with the fewest parents.
    """
    indexed, latent = graph.indexed, set(map(graph.index, graph.latent))
    chosen = _requested_scales(graph, latent, requested)
    scales: dict[int, int] = {}
    while latent:
        found = {}
        for vertex in sorted(latent):
            children = [chosen[vertex]] if vertex in chosen else indexed.children[vertex]
            if with_scale := [child for child in children if child not in latent]:
                found[vertex] = min(with_scale, key=lambda child: len(indexed.parents[child]))
        if not found:
            break
        scales |= found
        latent -= found.keys()
    if stranded := latent & chosen.keys():
        vertex = min(stranded)
        raise QueryError(
            f"the edges in {option('scale')} must lead from each latent vertex to an observed one, "
            f"but {quoted(graph.names[vertex])} -> {quoted(graph.names[chosen[vertex]])} does not"
        )
    return scales


def _requested_scales(graph: Graph, latent: set[int], requested: Any) -> dict[int, int]:
    pairs = requested.items() if isinstance(requested, Mapping) else requested
    listed = list(pairs) if isinstance(pairs, Iterable) and not isinstance(pairs, str) else [None]
    chosen: dict[int, int] = {}
    for pair in listed:
        if not isinstance(pair, list | tuple) or len(pair) != 2:
            raise QueryError(
                f"{option('scale')} must be a list of edges (latent vertex, child), got {requested!r}"
            )
        vertex, child = map(graph.index, pair)
        edge = " -> ".join(map(quoted, pair))
        if vertex not in latent or child not in graph.indexed.children[vertex]:
            raise QueryError(f"{option('scale')} takes edges of the graph from latent vertices, got {edge}")
        if chosen.setdefault(vertex, child) != child:
            raise QueryError(f"{option('scale')} takes one edge for each latent vertex, got a second: {edge}")
    return chosen


def without_fixed_scales(expression: Expression, graph: Graph, scales: Mapping[int, int]) -> Expression:
    """Rewrite an expression about the model with fixed scales as one about the graph's whole model.

    Each parameter is replaced by the value that it takes once the latent vertices are rescaled, so that with
    the edge L -> 1 fixed, λ_L2 becomes λ_L2/λ_L1.
    """
    if not scales:
        return expression

    def scale_of(name: str) -> list[Expression]:
        vertex, factors = graph.index(name), []
        while vertex in scales:
            factors.append(tree.variable(Parameter.lam(graph.names[vertex], graph.names[scales[vertex]])))
            vertex = scales[vertex]
        return factors

    rewritten: dict[Expression, Expression] = {}
    for part in tree.bottom_up([expression], lambda part: () if part.sides else part.parts):
        if part.sides:  # a minor of the cumulants
            rewritten[part] = part
        elif not isinstance(part.detail, Parameter):
            parts = tuple(rewritten[inner] for inner in part.parts)
            rewritten[part] = part if parts == part.parts else Expression(part.operation, parts, part.detail)
        elif part.detail.kind == "lam":
            tail, head = map(scale_of, part.detail.names)
            rewritten[part] = tree.times([part, *head, *(tree.power(f, tree.number(-1)) for f in tail)])
        else:
            rewritten[part] = tree.times([part, *(f for name in part.detail.names for f in scale_of(name))])
    return rewritten[expression]
