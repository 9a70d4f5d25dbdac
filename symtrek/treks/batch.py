"""Whether a trek system exists, for many graphs and every choice of sides at once.

Every table holds one bit for each graph on its last axis, so one operation serves 64 graphs.
A system is a choice of n tops together with, on each side, paths from the tops' sources to the ends.
The two are independent once the sources on each side are known, and that is what is tabulated.
"""

from __future__ import annotations

import itertools

import numpy as np
from numpy.typing import NDArray

from symtrek.graphs.batch import GraphBatch, pack
from symtrek.graphs.choices import (
    IndexArray,
    SideChoices,
    multisets,
    peel,
    split_off_block,
    supports,
    with_letter,
    without_last,
)
from symtrek.graphs.minor import is_signed

Bits = NDArray[np.uint64]

EVERY_GRAPH = ~np.uint64(0)


class BatchSystems:
    """Systems of 1 to `size` treks or split-treks. `choices[n - 1]` numbers the sides of size n."""

    def __init__(self, vertices: int, order: int, size: int, *, moments: bool, as_printed: bool) -> None:
        self.order, self.moments = order, moments
        self._unsigned = int(not as_printed and not is_signed(0, order))  # sides whose paths may meet
        self.choices = [SideChoices(vertices, order, n, self._unsigned) for n in range(1, size + 1)]
        self._peelings = [peel(choices) for choices in self.choices[1:]]

    def exist(self, graphs: GraphBatch) -> list[Bits]:
        """By size, [choice, packed graphs]: whether some system has no forbidden intersection."""
        edges = pack(graphs.adjacency())
        linkage = _linkage_by_paths if graphs.is_ascending else _linkage_by_cuts
        linkages = [linkage(edges, choices.sides) for choices in self.choices]
        top = _tops(graphs, self.order, moments=self.moments)
        if self._unsigned:
            # Its paths constrain nothing else, so the first side lists the ends in place of the sources.
            sources = top[with_letter(graphs.vertices, self.order - 1)]
            top = np.bitwise_or.reduce(linkages[0][:, :, None] & sources[:, None]).reshape(-1, top.shape[-1])
        tops = [top]  # by size, [choice]: whether n tops have exactly these sources
        for peeling in self._peelings:
            tops.append(_any_pair(top, peeling.taken, tops[-1], peeling.left))
        return [self._link(*pair) for pair in zip(tops, linkages, strict=True)]

    def _link(self, tops: Bits, linkage: Bits) -> Bits:
        """On one side after another, replace the sources by the ends that disjoint paths link them to."""
        sets, _, words = linkage.shape
        signed = self.order - self._unsigned
        table = tops.reshape(sets**self._unsigned, 1, -1, words)  # [unsigned, ends so far, sources left]
        for done in range(1, signed + 1):
            before, ends = without_last(sets, done)
            with_sources = with_letter(sets, signed - done)
            linked = np.zeros((len(table), len(ends), with_sources.shape[1], words), dtype=np.uint64)
            for sources in range(sets):
                candidates = table.take(with_sources[sources], axis=2).take(before, axis=1)
                candidates &= linkage[sources, ends][:, None]
                linked |= candidates
            table = linked
        return table.reshape(-1, words)


def _linkage_by_paths(edges: Bits, sets: list[tuple[int, ...]]) -> Bits:
    """[sources, ends]: whether vertex-disjoint paths join the two sets, if every edge ascends.

    The paths grow backwards, the highest vertex first. Whatever they have left behind then lies above
    the vertex that moves, so a step to a parent can only collide with where another path now starts.
    """
    number = {frozenset(members): i for i, members in enumerate(sets)}
    linked = np.zeros((len(sets), len(sets), edges.shape[-1]), dtype=np.uint64)
    linked[range(len(sets)), range(len(sets))] = EVERY_GRAPH
    for v, u in itertools.combinations(reversed(range(len(edges))), 2):
        free = [starts for starts in number if v in starts and u not in starts]
        moved = [number[starts - {v} | {u}] for starts in free]
        linked[moved] |= linked[[number[starts] for starts in free]] & edges[u, v]
    return linked


def _linkage_by_cuts(edges: Bits, sets: list[tuple[int, ...]]) -> Bits:
    """The same for any graph. By Menger's theorem, n paths exist unless n − 1 vertices meet every path."""
    vertices, rows = len(edges), np.array(sets)
    linked = np.full((len(sets), len(sets), edges.shape[-1]), EVERY_GRAPH)
    for cut in map(list, itertools.combinations(range(vertices), rows.shape[1] - 1)):
        from_sources = np.bitwise_or.reduce(paths_avoiding(edges, cut)[rows], axis=1)
        linked &= np.bitwise_or.reduce(from_sources[:, rows], axis=2)
    return linked


def paths_avoiding(edges: Bits, cut: list[int]) -> Bits:
    """[u, v]: whether a path from u to v has no vertex in the cut, by Warshall's transitive closure."""
    vertices, reach = range(len(edges)), edges.copy()
    reach[vertices, vertices] = EVERY_GRAPH
    reach[cut] = reach[:, cut] = 0
    for through in vertices:
        reach |= reach[:, through, None] & reach[through]
    return reach


def _tops(graphs: GraphBatch, order: int, *, moments: bool) -> Bits:
    """[multiset]: whether a trek can have these sources. A split-trek's fall into blocks that can."""
    vertices, joined = graphs.vertices, pack(graphs.joined())

    def of_treks(length: int) -> Bits:
        return joined[supports(multisets(vertices, length))]

    if not moments:
        return of_treks(order)
    split: dict[int, Bits] = {}
    for length in (*range(2, order - 1), order):
        split[length] = of_treks(length)
        for block in range(2, length - 1):
            inside, outside = split_off_block(vertices, length, block)
            split[length] |= _any_pair(of_treks(block), inside, split[length - block], outside)
    return split[order]


def _any_pair(a: Bits, a_rows: IndexArray, b: Bits, b_rows: IndexArray) -> Bits:
    """[i]: whether a[a_rows[t, i]] and b[b_rows[t, i]] both hold for some t."""
    found = np.zeros((a_rows.shape[1], a.shape[1]), dtype=np.uint64)
    for some_a, some_b in zip(a_rows, b_rows, strict=True):
        found |= a.take(some_a, axis=0) & b.take(some_b, axis=0)
    return found
