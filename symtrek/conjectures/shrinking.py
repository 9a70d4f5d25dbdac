"""Making a counterexample smaller: with Hypothesis, by steps that it cannot see, and by a sweep."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice, product
from typing import Any

from hypothesis import strategies as hs

from symtrek.conjectures.claim import CYCLIC_CLASSES, Claim
from symtrek.conjectures.sampling.draws import find_with_hypothesis
from symtrek.conjectures.sampling.plan import FEW_VERTICES
from symtrek.conjectures.survey import Survey, survey
from symtrek.conjectures.sweeps.job import MAX_ORDER
from symtrek.graphs.graph import Graph
from symtrek.graphs.minor import Minor
from symtrek.limits import Budget
from symtrek.names import Vertex

_EFFORT = 8  # of the exhaustive search below a small counterexample
_ATTEMPTS = 50  # that Hypothesis has to draw a part that still refutes the claim
_MOST_SHORTER_SIDES = 256  # ways to drop one vertex from each side that are tried


def shrunk_by_hypothesis(
    claim: Claim, case: Minor, refutes: Callable[[Minor], bool], seed: int, budget: Budget
) -> Minor:
    """Hand Hypothesis a counterexample that it did not draw.

    The strategy draws parts of this case. It nearly always keeps everything, and shrinks to keeping nothing.
    """
    graph, ends = case.graph, {vertex for side in case.sides for vertex in side}

    @hs.composite
    def parts(draw: hs.DrawFn) -> Minor:
        def kept(items: Sequence[Any]) -> list[Any]:
            return [item for item in items if draw(hs.integers(0, 100))]

        vertices = ends.union(kept([vertex for vertex in graph.vertices if vertex not in ends]))
        thinned = Graph(kept(graph.edges), kept(graph.multidirected), graph.vertices, graph.latent)
        return replace(case, graph=thinned).restricted_to(vertices)

    found = find_with_hypothesis(
        parts(), lambda part: _is_in_range(claim, part) and refutes(part), _ATTEMPTS, seed, budget
    )
    return found or case


def smallest(
    claim: Claim,
    case: Minor,
    refutes: Callable[[Minor], bool],
    orders: Sequence[int],
    seed: int,
    budget: Budget,
) -> tuple[Minor, bool]:
    """A counterexample no larger than this, and whether none has fewer vertices at any of these orders."""
    while budget.seconds_left > 0:
        candidates = (each for each in _simpler(case) if _is_in_range(claim, each))
        if (smaller := next(filter(refutes, candidates), None)) is None:
            break
        case = smaller
    # Below a large counterexample no sweep reaches all the graphs, so there a quick look is enough.
    is_small = len(case.graph.vertices) <= FEW_VERTICES + 1
    effort, reach = (_EFFORT, FEW_VERTICES + 1) if is_small else (1, FEW_VERTICES - 1)
    surveys: list[tuple[int, Survey]] = []
    if case.order > MAX_ORDER:  # past the reach of any sweep
        return case, False
    for order in dict.fromkeys([case.order, *(each for each in orders if each <= MAX_ORDER)]):
        most = len(case.graph.vertices) - bool(surveys)  # another order is worth it only on fewer vertices
        below = survey(
            claim,
            order,
            effort=effort,
            most_vertices=min(most, reach),
            first_only=True,
            seed=seed,
            budget=budget,
        )
        found = [each for each in below.counterexamples.values() if isinstance(each, Minor)]
        case = min([*found, case], key=_measure)
        surveys.append((order, below))
    return case, max(orders) <= MAX_ORDER and all(
        not below.undecided and below.is_exhaustive(p, min(room, claim.max_size or room))
        for order, below in surveys
        for p in range(1, len(case.graph.vertices))
        for room in [p // order if claim.disjoint else p]
    )


def _measure(case: Minor) -> tuple[int, ...]:
    graph = case.graph
    return len(graph.vertices), len(graph.edges) + len(graph.multidirected) + len(graph.latent), case.size


def _is_in_range(claim: Claim, case: Minor) -> bool:
    graph = case.graph
    if claim.graphs == "polytrees" and len(graph.edges) != len(graph.vertices) - 1:
        return False  # no step makes an undirected cycle, so this count tells a tree from a forest
    ends = [vertex for side in case.indices for vertex in side]
    return (
        bool(graph.observed)
        and (graph.is_acyclic or claim.graphs in CYCLIC_CLASSES)
        and not (claim.disjoint and len(set(ends)) < len(ends))
    )


def _simpler(case: Minor) -> Iterator[Minor]:
    """With one vertex, edge or mark less, with one edge contracted, or with ascending or shorter sides."""
    graph = case.graph
    edges, multidirected, latent = set(graph.edges), set(graph.multidirected), set(graph.latent)

    def changed(**parts: Any) -> Minor:
        same: dict[str, Any] = {"edges": edges, "multidirected": multidirected, "latent": latent}
        return replace(case, graph=Graph(vertices=graph.vertices, **same | parts))

    for vertex in graph.vertices:
        if not any(vertex in side for side in case.sides) and len(graph.vertices) > 1:
            yield case.restricted_to(set(graph.vertices) - {vertex})
    for u, v in graph.edges:
        if not any(u in side and v in side for side in case.sides):
            yield _merged(case, u, v)
    for edge in graph.edges:
        yield changed(edges=edges - {edge})
    for joined in graph.multidirected:
        yield changed(multidirected=multidirected - {joined})
        for vertex in joined if len(joined) > 2 else ():
            yield changed(multidirected=[*multidirected - {joined}, set(joined) - {vertex}])
    for vertex in graph.latent:
        yield changed(latent=latent - {vertex})
    if case.indices != (ascending := tuple(tuple(sorted(side)) for side in case.indices)):
        yield replace(case, indices=ascending)
    if case.size > 1:
        aligned = [(place,) * case.order for place in range(case.size)]
        for places in [*aligned, *islice(product(range(case.size), repeat=case.order), _MOST_SHORTER_SIDES)]:
            shorter = (side[:i] + side[i + 1 :] for side, i in zip(case.indices, places, strict=True))
            yield replace(case, indices=tuple(shorter))


def _merged(case: Minor, kept: Vertex, gone: Vertex) -> Minor:
    """With two vertices made one, which is latent only if both were. No side may hold both."""
    graph = case.graph

    def renamed(groups: Sequence[Sequence[Vertex]]) -> list[tuple[Vertex, ...]]:
        merged = (tuple(dict.fromkeys(kept if v == gone else v for v in group)) for group in groups)
        return [group for group in dict.fromkeys(merged) if len(group) > 1]

    latent = [vertex for vertex in graph.latent if vertex != kept or gone in graph.latent]
    smaller = Graph(renamed(graph.edges), renamed(graph.multidirected), graph.vertices, latent)
    indices = tuple(tuple(smaller.index(kept if v == gone else v) for v in side) for side in case.sides)
    return replace(case, graph=smaller, indices=indices).restricted_to(set(graph.vertices) - {gone})
