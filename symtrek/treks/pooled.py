"""Trek systems and separators, for many graphs and every choice of sides from their pools.

A top is a multidirected edge or a vertex, numbered in that order. A trek has one top for all its sides, and a
split-trek one for each block of sides. Once the tops of a system are chosen its sides are independent. So
each side gets a table of the tops that it can be linked to, and a system is a choice on which all agree.
"""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterator, Sequence
from functools import cache, lru_cache, reduce
from itertools import combinations, combinations_with_replacement

import numpy as np
from numpy.typing import NDArray

from symtrek.graphs.batch import pack, unpack
from symtrek.graphs.choices import (
    IndexArray,
    count_multisets,
    multiset_of_each_tuple,
    multisets,
    number_multisets,
    with_letter,
)
from symtrek.graphs.minor import is_signed
from symtrek.graphs.pools import PooledGraphs, PoolShape, subsets
from symtrek.treks.batch import EVERY_GRAPH, Bits
from symtrek.treks.conjunctions import AxisNames, count_conjunctions, satisfiable

_WORD = "word"  # the axis of the packed graphs; the choices of a side are named by its position
_MOST_PATTERNS = 400
_OUT_OF_REACH = 1 << 62
_PASSES = 8  # with cycles, finding what each top reaches takes about so many times as long
_OPERATIONS_PER_JOIN = 50_000  # what the calls of one join cost, in operations for each 64 graphs


class PooledTreks:
    """Each method takes the positions of some sides, and gives [choice of each of those sides, graph]."""

    def __init__(self, graphs: PooledGraphs) -> None:
        self._shape, self._count = graphs.shape, len(graphs)
        self._first_vertex = first = graphs.shape.multidirected
        self._tops = first + graphs.shape.vertices
        steps = np.zeros((self._tops, self._tops, len(graphs)), dtype=np.bool_)
        steps[first:, first:] = graphs.edges
        steps[np.arange(first)[:, None, None], first + graphs.multidirected, np.arange(len(graphs))] = True
        self._steps = pack(steps)  # [top, top, word]: an edge, or a multidirected edge and a vertex on it
        tops = np.arange(self._tops)[:, None, None]
        self._members = [pack(first + pool == tops) for pool in graphs.pools]  # [top, member, word]
        self._ends = [  # [top, choice, word]
            np.bitwise_or.reduce(members[:, subsets(members.shape[1], self._shape.size)], axis=2)
            for members in self._members
        ]
        self._linkages: dict[tuple[int, bool], Bits] = {}

    def has_system(self, sides: Sequence[int], *, moments: bool, as_printed: bool) -> NDArray[np.bool_]:
        """Whether some system has no intersection on a signed side or, as printed, on any side."""
        wanted = [(j, as_printed or is_signed(place, len(sides))) for place, j in enumerate(sides)]
        for disjoint in True, False:
            if new := [j for j, kind in wanted if kind == disjoint and (j, kind) not in self._linkages]:
                tables = self._link([self._ends[j] for j in new], disjoint=disjoint)
                self._linkages |= {(j, disjoint): table for j, table in zip(new, tables, strict=True)}
        linkages = [self._linkages[each] for each in wanted]
        return self._unpacked(self._agree(linkages, self._shape.size, moments=moments))

    def is_trivial(self, *, moments: bool) -> NDArray[np.bool_]:
        """On all the sides: whether some vertex of a side ends no trek between them."""
        shape = self._shape
        reaching = [self._reaching(members, 0, signed=True)[:, :, 0].T for members in self._members]
        joined = self._agree(reaching, 1, moments=moments)  # [word, member of each pool]
        covered = []
        for side in range(shape.order):
            table = joined
            for j in sorted(range(shape.order), key=lambda j: j == side):
                combine = np.bitwise_and if j == side else np.bitwise_or
                table = combine.reduce(table.take(subsets(shape.widths[j], shape.size), j + 1), j + 2)
            covered.append(table)
        return self._unpacked(~np.bitwise_and.reduce(covered))

    def has_separator(self, sides: Sequence[int], *, moments: bool, as_printed: bool) -> NDArray[np.bool_]:
        """Whether sets with fewer vertices in all than one side block every trek."""
        order, found = len(sides), []
        cuts = [("cut", place) for place in range(order)]

        @cache
        def unblocked(place: int, size: int) -> Bits:
            signed = as_printed or is_signed(place, order)
            return self._reaching(self._ends[sides[place]], size, signed=signed).transpose(3, 1, 0, 2)

        for sizes in _cut_sizes(order, self._shape.size):
            joined = reduce(
                np.bitwise_or,
                (
                    satisfiable(
                        [((*axes[j], cuts[j]), unblocked(j, sizes[j])) for j in range(order)],
                        (_WORD, *range(order), *cuts),
                    )
                    for axes in _patterns(order, 1, _splits(order, moments))
                ),
            )
            found.append(np.bitwise_or.reduce(~joined, tuple(range(-order, 0))))
        return self._unpacked(np.bitwise_or.reduce(found))

    def _reaching(self, ends: Bits, size: int, *, signed: bool) -> Bits:
        """[top, set of ends, cut, word]: whether a path joins them that a cut of this size does not block.

        On an unsigned side a cut blocks only the paths that end in it.
        """
        cuts = self._first_vertex + subsets(self._shape.vertices, size)
        is_cut = (cuts == np.arange(self._tops)[:, None, None]).any(axis=2)
        passable = np.where(is_cut, np.uint64(0), EVERY_GRAPH)[:, None, :, None]
        reach: Bits = ends[:, :, None] & passable
        cyclic = self._shape.cyclic
        while True:  # one pass is enough if every edge ascends
            before = reach.copy() if cyclic else reach
            for top in reversed(range(self._tops)):
                heads = slice(0 if cyclic else top + 1, None)
                onward = np.bitwise_or.reduce(reach[heads] & self._steps[top, heads, None, None])
                reach[top] |= onward & passable[top] if signed else onward
            if not cyclic or np.array_equal(before, reach):
                return reach

    def _link(self, sides: list[Bits], *, disjoint: bool) -> list[Bits]:
        """By side, [word, choice, multiset of tops]: whether paths join the tops one to one to the ends."""
        link = self._link_by_cuts if self._shape.cyclic else self._link_by_paths
        linked = link(np.concatenate(sides, axis=1), disjoint=disjoint)
        return np.split(linked.T, np.cumsum([side.shape[1] for side in sides])[:-1], axis=1)

    def _link_by_paths(self, ends: Bits, *, disjoint: bool) -> Bits:
        """[multiset of tops, set of ends, word], if every edge ascends.

        The paths grow backwards, the highest vertex first. Whatever they have left behind then lies above
        the vertex that moves, so a step to a parent can only collide with where another path now starts.
        """
        size = self._shape.size
        starts = multisets(self._tops, size)
        linked: Bits = np.bitwise_and.reduce(ends[starts.T])
        linked[(starts[:, 1:] == starts[:, :-1]).any(axis=1)] = 0
        for v, u, before, after in _moves(self._tops, self._first_vertex, size, disjoint):
            linked[after] |= linked[before] & self._steps[u, v]
        return linked

    def _link_by_cuts(self, ends: Bits, *, disjoint: bool) -> Bits:
        """The same for any graph, by the theorems of Menger and Hall.

        The tops can be linked unless, for some m of them, m − 1 vertices block all their paths.
        """
        linked = np.full((1, *ends.shape[1:]), EVERY_GRAPH)
        for count in range(1, self._shape.size + 1):
            starts = multisets(self._tops, count)
            fewer = [number_multisets(self._tops, np.delete(starts, i, axis=1)) for i in range(count)]
            linked = np.bitwise_and.reduce(linked[np.array(fewer)])
            for reach in np.moveaxis(self._reaching(ends, count - 1, signed=disjoint), 2, 0).copy():
                linked &= np.bitwise_or.reduce(reach[starts.T])
        return linked

    def _agree(self, linkages: list[Bits], size: int, *, moments: bool) -> Bits:
        """[word, choice of each side]: whether some tops for so many treks suit every side."""
        order = len(linkages)
        if _splits(order, moments):
            linkages = [table[:, :, multiset_of_each_tuple(self._tops, size)] for table in linkages]
        found = np.zeros((len(linkages[0]), *(table.shape[1] for table in linkages)), dtype=np.uint64)
        for axes in _patterns(order, size, _splits(order, moments)):
            found |= satisfiable(list(zip(axes, linkages, strict=True)), (_WORD, *range(order)))
        return found

    def _unpacked(self, bits: Bits) -> NDArray[np.bool_]:
        return unpack(np.moveaxis(bits, 0, -1), self._count)


def count_system_operations(shape: PoolShape, sides: Sequence[int], *, moments: bool) -> int:
    """About how many operations `PooledTreks.has_system` takes for each 64 graphs."""
    order, size, tops = len(sides), shape.size, shape.vertices + shape.multidirected
    split = _splits(order, moments)
    if split and count_multisets(len(_partitions(tuple(range(order)))), size) > _MOST_PATTERNS:
        return _OUT_OF_REACH
    choices: dict[Hashable, int] = {_WORD: 1} | {place: shape.choices[j] for place, j in enumerate(sides)}
    linking = 2 * tops**2 * count_multisets(tops, size - 1)
    if shape.cyclic:
        cuts = math.comb(shape.vertices, size - 1)
        linking = cuts * (_PASSES * tops**2 + 2 * size * count_multisets(tops, size))
    total = linking * sum(choices.values())
    for axes in _patterns(order, size, split):
        lengths = {name: tops if split else count_multisets(tops, size) for names in axes for name in names}
        total += count_conjunctions(axes, tuple(choices), lengths | choices) + order * _OPERATIONS_PER_JOIN
    return total


def count_separator_operations(shape: PoolShape, sides: Sequence[int], *, moments: bool) -> int:
    """Likewise for `PooledTreks.has_separator`."""
    patterns = len(_patterns(len(sides), 1, _splits(len(sides), moments)))
    tops, cuts = shape.vertices + shape.multidirected, math.comb(shape.vertices, shape.size - 1)
    choices = [shape.choices[j] for j in sides]
    all_cuts = math.comb(shape.vertices * len(sides), shape.size - 1)
    joins = patterns * count_multisets(len(sides), shape.size - 1) * len(sides)
    cells = all_cuts * math.prod(choices)
    reaching = (_PASSES if shape.cyclic else 1) * tops**2 * cuts * sum(choices)
    return (tops + 4 * patterns) * cells + reaching + joins * _OPERATIONS_PER_JOIN


def _splits(order: int, moments: bool) -> bool:
    return moments and order > 3


@lru_cache(maxsize=64)
def _patterns(order: int, size: int, split: bool) -> list[tuple[AxisNames, ...]]:
    """For each way in which the treks can split, the axes of each side's table: the tops that it uses."""
    if not split:
        return [tuple((_WORD, j, "tops") for j in range(order))]
    return [
        tuple((_WORD, j, *((trek, block) for trek, block in tops if j in block)) for j in range(order))
        for treks in combinations_with_replacement(_partitions(tuple(range(order))), size)
        for tops in [[(trek, block) for trek, blocks in enumerate(treks) for block in blocks]]
    ]


@cache
def _partitions(sides: tuple[int, ...]) -> list[tuple[tuple[int, ...], ...]]:
    """Into blocks of two or three. A larger block is several of those with the same top."""
    if not sides:
        return [()]
    return [
        ((sides[0], *partners), *others)
        for count in (1, 2)
        for partners in combinations(sides[1:], count)
        for others in _partitions(tuple(j for j in sides[1:] if j not in partners))
    ]


def _cut_sizes(order: int, size: int) -> Iterator[list[int]]:
    """Larger sets block more, so only those with one vertex fewer in all than a side are tried."""
    for owners in combinations_with_replacement(range(order), size - 1):
        yield [owners.count(j) for j in range(order)]


@lru_cache(maxsize=8)
def _moves(
    tops: int, first_vertex: int, size: int, disjoint: bool
) -> list[tuple[int, int, IndexArray, IndexArray]]:
    """Each step back from v to u, with the multisets of starts before and after it."""
    others, joined = multisets(tops, size - 1), with_letter(tops, size - 1).astype(np.int32)
    moves = []
    for v in reversed(range(first_vertex, tops)):
        for u in range(v):
            # Treks that share a multidirected edge do not intersect by that.
            free = (others != u).all(axis=1) if disjoint and u >= first_vertex else slice(None)
            moves += [(v, u, joined[v, free], joined[u, free])] * (1 if disjoint else size)
    return moves
