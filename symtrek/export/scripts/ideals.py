"""Lists of minors or of generators as an ideal, in the ring of all the entries concerned."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from symtrek.errors import QueryError
from symtrek.export.scripts.common import Equations
from symtrek.expressions.formal import formal_terms
from symtrek.graphs.graph import Graph
from symtrek.implications.constraints import Constraint, Constraints
from symtrek.implications.ideals.generator import Generator
from symtrek.implications.ideals.result import Ideal


def as_equations(value: Any) -> Equations:
    """What a script needs to know of a result that is a list of polynomials in the entries."""
    listed: Any = [value] if isinstance(value, Constraint | Generator) else value
    if isinstance(listed, Ideal):
        how = "probably " * bool(listed.error_bound)
        meaning = (
            f"what {how}vanishes on the model up to degree {listed.degree}; higher degrees may add to it"
        )
        vertices = set(map(listed.graph.index, listed.graph.observed))
        return _of_generators(listed.graph, vertices, listed.orders, listed.generators, meaning)
    if isinstance(listed, Sequence) and listed and all(isinstance(item, Generator) for item in listed):
        if any(generator.graph != listed[0].graph for generator in listed):
            raise QueryError("the generators of one ideal must be of one graph")
        graph, indices = listed[0].graph, {index for each in listed for index in each.monomials[0]}
        # All terms of a generator have the same orders and vertices. From `compare`, some may be latent.
        vertices = set(map(graph.index, graph.observed)).union(*indices)
        orders = sorted(set(map(len, indices)))
        return _of_generators(graph, vertices, orders, listed, "some generators of the model's ideal")
    if isinstance(listed, Constraints):
        graph, orders, moments = listed.graph, [listed.order], listed.moments
        vertices = set(map(graph.index, listed.vertices))
    elif isinstance(listed, list | tuple) and listed and all(isinstance(c, Constraint) for c in listed):
        minors = [constraint.minor for constraint in listed]
        graph, orders, moments = minors[0].graph, sorted({minor.order for minor in minors}), minors[0].moments
        if any((minor.graph, minor.moments) != (graph, moments) for minor in minors):
            raise QueryError("the constraints of one ideal must be of one graph, and of one tensor")
        on_sides = {vertex for minor in minors for side in minor.indices for vertex in side}
        vertices = on_sides.union(map(graph.index, graph.observed))
    else:
        raise QueryError(
            "a script holds a polynomial, a rational function, a parametrization, an ideal, or one or more "
            f"constraints, got {type(value).__name__}"
        )
    polynomials = (formal_terms(constraint.minor.indices) for constraint in listed)
    meaning = "minors that vanish on the model"
    return Equations(graph.names, sorted(vertices), orders, moments, polynomials, meaning)


def _of_generators(
    graph: Graph, vertices: set[int], orders: Sequence[int], generators: Sequence[Generator], meaning: str
) -> Equations:
    polynomials = (generator.terms for generator in generators)
    return Equations(graph.names, sorted(vertices), orders, False, polynomials, meaning)
