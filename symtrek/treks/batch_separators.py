"""Whether a separator exists, for many graphs and every choice of sides at once.

As in `batch`, every table holds one bit for each graph on its last axis. Larger sets block more, so only
those with n − 1 vertices in all are tried, and each of them is tried on all the choices of sides together.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable
from functools import cache, reduce

import numpy as np

from symtrek.graphs.batch import GraphBatch, pack
from symtrek.graphs.bits import members
from symtrek.graphs.choices import IndexArray, SideChoices
from symtrek.graphs.minor import is_signed
from symtrek.treks.batch import EVERY_GRAPH, Bits, paths_avoiding
from symtrek.treks.tops import small_blocks

_WORDS_AT_ONCE = 1 << 14  # in the table of one side under one cut


def count_cuts(vertices: int, order: int, size: int) -> int:
    """The ways to choose sets A₁, …, Aₖ with n − 1 vertices in all."""
    return math.comb(vertices * order, size - 1)


class BatchSeparators:
    """Separators for sides of sizes 1 to `size`. `choices[n - 1]` numbers the sides of size n."""

    def __init__(self, vertices: int, order: int, size: int, *, moments: bool, as_printed: bool) -> None:
        self._vertices, self._order, self._moments = vertices, order, moments
        self._unsigned = int(not as_printed and not is_signed(0, order))  # sides cut only at their ends
        self.choices = [SideChoices(vertices, order, n, self._unsigned) for n in range(1, size + 1)]
        self._rows = [choices.rows() for choices in self.choices]

    def exist(self, graphs: GraphBatch) -> list[Bits]:
        """By size, [choice, packed graphs]: whether sets of total size below it block every trek."""
        return [self._exist(graphs, *pair) for pair in zip(self.choices, self._rows, strict=True)]

    def _exist(self, graphs: GraphBatch, choices: SideChoices, rows: IndexArray) -> Bits:
        edges, sets = pack(graphs.adjacency()), np.array(choices.sides)
        multidirected = [
            (list(members(edge)), pack(graphs.multidirected >> edge & 1 == 1))
            for edge in members(int(np.bitwise_or.reduce(graphs.multidirected)))
        ]

        @cache
        def unblocked(cut: tuple[int, ...], is_unsigned: bool) -> Bits:
            """[top, set]: whether a path that the cut does not block leads from the top into the set."""
            paths = paths_avoiding(edges, [] if is_unsigned else list(cut))
            paths[:, list(cut)] = 0
            from_vertices = np.bitwise_or.reduce(paths[:, sets], axis=2)
            from_edges = [np.bitwise_or.reduce(from_vertices[on]) & present for on, present in multidirected]
            return np.stack([*from_vertices, *from_edges])

        step = max(1, _WORDS_AT_ONCE // ((self._vertices + len(multidirected)) * edges.shape[-1]))
        pieces = (rows[start : start + step] for start in range(0, len(rows), step))
        return np.concatenate([self._try_each_cut(some, choices.size, unblocked) for some in pieces])

    def _try_each_cut(
        self, rows: IndexArray, size: int, unblocked: Callable[[tuple[int, ...], bool], Bits]
    ) -> Bits:
        @cache
        def on_side(side: int, cut: tuple[int, ...]) -> Bits:
            return unblocked(cut, side < self._unsigned).take(rows[:, side], axis=1)

        places = itertools.product(range(self._order), range(self._vertices))
        always_joined: Bits = np.full_like(on_side(0, ())[0], EVERY_GRAPH)
        for chosen in itertools.combinations(places, size - 1):
            sides = [on_side(j, tuple(v for side, v in chosen if side == j)) for j in range(self._order)]
            always_joined &= _has_split_trek(sides) if self._moments else _has_trek(sides)
        return ~always_joined


def _has_trek(sides: list[Bits]) -> Bits:
    """Given [top, choice] for each side: whether one top reaches them all."""
    found: Bits = np.bitwise_or.reduce(reduce(np.bitwise_and, sides))
    return found


def _has_split_trek(sides: list[Bits]) -> Bits:
    """Whether the sides fall into blocks that each have a trek."""
    has_trek = cache(lambda block: _has_trek([sides[j] for j in members(block)]))
    # By the sides that are left: whether the others fall into such blocks.
    reached: dict[int, Bits] = {(1 << len(sides)) - 1: np.full_like(sides[0][0], EVERY_GRAPH)}
    while left := max(reached):
        so_far = reached.pop(left)
        for block in small_blocks(left):
            reached[left ^ block] = reached.get(left ^ block, np.uint64(0)) | so_far & has_trek(block)
    return reached[0]
