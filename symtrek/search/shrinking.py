"""Making a counterexample smaller in ways that a shrinker of random choices cannot see."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import product

from symtrek.claims.claim import Claim
from symtrek.graphs.graph import Graph
from symtrek.graphs.minor import Minor, Sides
from symtrek.graphs.names import Vertex
from symtrek.search.survey import survey

_EFFORT = 8


def smallest(claim: Claim, case: Minor, refutes: Callable[[Minor], bool], seed: int) -> tuple[Minor, bool]:
    """A counterexample no larger than this, and whether exhaustive search finds none on fewer vertices."""
    while smaller := next((each for each in _reductions(claim, case) if refutes(each)), None):
        case = smaller
    vertices = len(case.graph.vertices)
    below = survey(claim, case.order, effort=_EFFORT, most_vertices=vertices, first_only=True, seed=seed)
    found = [each for each in below.counterexamples.values() if isinstance(each, Minor)]
    best = min([*found, case], key=_measure)
    shared_by = case.order if claim.disjoint else 1
    largest = {p: min(p // shared_by, claim.max_size or p) for p in range(1, len(best.graph.vertices))}
    return best, not below.undecided and all(below.sizes.get(p, 0) >= size for p, size in largest.items())


def _measure(case: Minor) -> tuple[int, ...]:
    graph = case.graph
    return len(graph.vertices), len(graph.edges) + len(graph.multidirected) + len(graph.latent), case.size


def _reductions(claim: Claim, case: Minor) -> Iterator[Minor]:
    for graph, sides in _simpler(case.graph, case.sides):
        if claim.graphs != "polytrees" or len(graph.edges) == len(graph.vertices) - 1:
            yield Minor.of(graph, sides, moments=case.moments)


def _simpler(graph: Graph, sides: Sides) -> Iterator[tuple[Graph, Sides]]:
    """With one vertex, edge or mark less, or with shorter sides."""
    edges, forks, vertices, latent = graph.edges, graph.multidirected, graph.vertices, graph.latent
    for vertex in vertices:
        if not any(vertex in side for side in sides):
            yield _without(graph, sides, vertex, bypass=False)
            if sum(vertex in edge for edge in edges) == 2:  # which keeps a tree a tree
                yield _without(graph, sides, vertex, bypass=True)
    for edge in edges:
        yield Graph(set(edges) - {edge}, forks, vertices, latent), sides
    for fork in forks:
        others = set(forks) - {fork}
        yield Graph(edges, others, vertices, latent), sides
        for vertex in fork if len(fork) > 2 else ():
            yield Graph(edges, [*others, set(fork) - {vertex}], vertices, latent), sides
    for vertex in latent:
        yield Graph(edges, forks, vertices, set(latent) - {vertex}), sides
    for place in range(len(sides[0])) if len(sides[0]) > 1 else ():
        yield graph, [[*side[:place], *side[place + 1 :]] for side in sides]


def _without(graph: Graph, sides: Sides, gone: Vertex, *, bypass: bool) -> tuple[Graph, Sides]:
    """The other vertices become 1, 2, …; with `bypass`, paths through the lost vertex become edges."""
    label = {vertex: i for i, vertex in enumerate((v for v in graph.vertices if v != gone), start=1)}

    def renamed(groups: Sides) -> list[list[int]]:
        return [[label[vertex] for vertex in group if vertex != gone] for group in groups]

    around = product((u for u, v in graph.edges if v == gone), (v for u, v in graph.edges if u == gone))
    edges = [edge for edge in renamed([*graph.edges, *(around if bypass else ())]) if len(edge) == 2]
    forks = [fork for fork in renamed(graph.multidirected) if len(fork) > 1]
    return Graph(edges, forks, label.values(), *renamed([graph.latent])), renamed(sides)
