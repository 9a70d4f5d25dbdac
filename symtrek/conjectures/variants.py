"""The labelled graphs that one case of an exhaustive search stands for.

The enumeration gives one graph from each isomorphism class, with no multidirected edge inside another. That
is enough for the standard facts. A test that takes the graph itself can also see the labels and the nested
edges, so it is run on variants of each case as well, and the case fails if any of them does.
"""

from __future__ import annotations

import itertools
import math
import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from symtrek.conjectures.claim import Claim
from symtrek.conjectures.facts import SeparatorExists, SystemExists, Vanishes
from symtrek.graphs.batch import graph_from_masks
from symtrek.graphs.graph import Graph
from symtrek.graphs.minor import Minor

#: How a search can treat multidirected edges that lie inside others, and the words for it in a report.
NESTED_EDGES = {
    "all": "every family of multidirected edges inside others is covered",
    "sampled": "multidirected edges inside others were tried in one random family for each case",
    "skipped": "graphs with a multidirected edge inside another were skipped",
    "irrelevant": "a multidirected edge inside another changes no fact of the claim, so those were skipped",
}

_MOST_VERTICES_FOR_EVERY_LABELLED_GRAPH = 5
_MOST_VERTICES_FOR_EVERY_NESTING = 3
_WORK_OF_A_TEST_OF_A_GRAPH = 4  # it may compute a whole ideal, where a test of sides has one minor


def count_labellings(claim: Claim, *, vertices: int, graphs: int, choices: int, work: int) -> int:
    """Under how many labellings to try each case, given the choices of sides on each graph.

    Unless the claim says whether it reads labels, that is all of them if `work` tests suffice. Otherwise a
    graph alone gets two. A case with sides gets at least two, and on small graphs enough for every labelled
    graph to meet some choice of sides.
    """
    every = math.factorial(vertices)
    if claim.facts is not None or claim.reads_labels is False or not choices:
        return 1
    if claim.reads_labels:
        return every
    if claim.about_graph:
        return every if graphs * every * _WORK_OF_A_TEST_OF_A_GRAPH <= work else 2
    others = math.ceil((every - 1) / choices) if vertices <= _MOST_VERTICES_FOR_EVERY_LABELLED_GRAPH else 1
    return min(every, max(1 + others, work // (graphs * choices)))


def samples_labellings(claim: Claim, vertices: int, labellings: int) -> bool:
    """Whether the claim may read labels, and so many labellings are not all of them."""
    return claim.facts is None and claim.reads_labels is not False and labellings < math.factorial(vertices)


def nested_edges_tried(claim: Claim, order: int, vertices: int) -> str | None:
    """A key of `NESTED_EDGES`, or None if no multidirected edge can lie inside another."""
    if claim.graphs != "mixed" or vertices < 3:
        return None
    if claim.facts is None:
        return "all" if vertices <= _MOST_VERTICES_FOR_EVERY_NESTING else "sampled"
    standard = (Vanishes, SystemExists, SeparatorExists)
    return "irrelevant" if all(type(fact) in standard for fact in claim.facts(order).values()) else "skipped"


def iter_variants(case: Minor, *, labellings: int, number: int, seed: int) -> Iterator[Minor]:
    """The case on the vertices 1..p, then its variants. Consecutive numbers take other labellings in turn."""
    graph, vertices = case.graph, len(case.graph.vertices)
    others = _other_labellings(vertices, seed) if labellings > 1 else ()
    if labellings > len(others):
        chosen = sorted(others)
    else:
        chosen = [others[(number * (labellings - 1) + i) % len(others)] for i in range(labellings - 1)]
    yield case
    changes = list(itertools.product(_nestings(graph, number, seed), [tuple(range(vertices)), *chosen]))[1:]
    if not case.order and labellings == 2:  # one further test of a graph alone makes both changes at once
        changes = changes[-1:]
    seen = {case}  # an automorphism gives the same case again
    for nested, labels in changes:
        if (variant := _variant(case, labels, nested)) not in seen:
            seen.add(variant)
            yield variant


def relabelled(graph: Graph, number: int) -> Graph:
    """A graph on the vertices 1..p under another labelling. Consecutive numbers take them in turn."""
    others = _other_labellings(len(graph.vertices), 0)
    return _variant(Minor(graph, ()), others[number % len(others)], ()).graph if others else graph


@lru_cache(maxsize=8)
def _other_labellings(vertices: int, seed: int) -> Sequence[tuple[int, ...]]:
    """Every permutation but the identity, in random order."""
    others = list(itertools.permutations(range(vertices)))[1:]
    random.Random(seed).shuffle(others)
    return others


def _nestings(graph: Graph, number: int, seed: int) -> list[Sequence[tuple[int, ...]]]:
    """Families of multidirected edges to add inside the graph's own, the empty family first."""
    inside = sorted(
        {
            subset
            for edge in graph.indexed.multidirected
            for size in range(2, len(edge))
            for subset in itertools.combinations(edge, size)
        }
    )
    if not inside or len(graph.vertices) <= _MOST_VERTICES_FOR_EVERY_NESTING:
        return [family for size in range(len(inside) + 1) for family in itertools.combinations(inside, size)]
    source = random.Random(f"{seed} {number}")
    return [(), source.sample(inside, source.randint(1, len(inside)))]


def _variant(case: Minor, labels: Sequence[int], nested: Sequence[tuple[int, ...]]) -> Minor:
    """The case with these edges added, and the vertex at position v moved to position `labels[v]`."""
    graph, parents = case.graph, [0] * len(labels)

    def moved(vertices: Iterable[int]) -> int:
        return sum([1 << labels[v] for v in vertices])

    for v, above in enumerate(graph.indexed.parents):
        parents[labels[v]] = moved(above)
    multidirected = sum(1 << moved(edge) for edge in (*graph.indexed.multidirected, *nested))
    changed = graph_from_masks(tuple(parents), multidirected, moved(map(graph.index, graph.latent)))
    indices = tuple(tuple(labels[v] for v in side) for side in case.indices)
    return replace(case, graph=changed, indices=indices)
