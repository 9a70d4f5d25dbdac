"""Every minor of one order and size, once up to its symmetries."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, combinations, islice
from typing import TypeAlias

import numpy as np

from symtrek.algebra.screen import SideArray
from symtrek.errors import option
from symtrek.graphs.choices import SideChoices
from symtrek.graphs.minor import Indices, is_signed
from symtrek.validation import check_whole_number

Side: TypeAlias = tuple[int, ...]

MAX_ORDER = 10

_CELLS_AT_ONCE = 1 << 16  # of all the subtensors in a batch; so few stay in the processor's cache
_FEWEST_AT_ONCE = 1 << 10
_CELLS_KEPT = 1 << 21


class Candidates:
    """Choices of sides among the vertices 0, 1, …, each side ascending, in lexicographic order.

    Sides that can be interchanged are ascending too. At odd order that leaves out the first, unless the
    minors are entries. No two choices give one polynomial in the entries, and none gives zero.
    """

    def __init__(self, vertices: int, order: int, size: int, *, disjoint: bool) -> None:
        self.vertices = vertices
        self.order = order = check_whole_number(option("order"), order, 2, MAX_ORDER)
        self.size = size = check_whole_number(option("size"), size, 1)
        self._disjoint = disjoint
        self._first_apart = size > 1 and not is_signed(0, order)
        self.is_empty = vertices < size * (order if disjoint else 1)
        self._count_sides = math.comb(vertices, size)

    def count(self) -> int:
        """How many there are if the sides may overlap."""
        return SideChoices(self.vertices, self.order, self.size, apart=int(self._first_apart)).count

    def iter_batches(self) -> Iterator[list[tuple[Indices, SideArray]]]:
        """The choices, in batches that are large enough for NumPy.

        Each item of a batch is a choice of all sides but the last, and an array of last sides to go with it.
        """
        width = max(_CELLS_AT_ONCE // self.size**self.order, _FEWEST_AT_ONCE)
        batch, held = [], 0
        for sides, start in self._iter_first_sides((), 0):
            for block in self._iter_last_sides(start, width):
                held += block.shape[1] + self.vertices // 4
                batch.append((sides, self._avoiding(sides, block) if self._disjoint else block))
                if held >= width:
                    yield batch
                    batch, held = [], 0
        if batch:
            yield batch

    def _avoiding(self, sides: Indices, block: SideArray) -> SideArray:
        free = np.ones(self.vertices, dtype=np.bool_)
        free.put(sides, False)
        return block.compress(np.logical_and.reduce(free.take(block)), axis=1)

    def _iter_sides(self, start: int) -> Iterator[Side]:
        return islice(combinations(range(self.vertices), self.size), start, None)

    def _iter_first_sides(self, sides: Indices, start: int) -> Iterator[tuple[Indices, int]]:
        """Each way to extend `sides` to all but the last, and the number of the least side to follow."""
        if len(sides) == self.order - 1:
            yield sides, start
            return
        used = set(chain(*sides) if self._disjoint else ())
        for number, side in enumerate(self._iter_sides(start), start):
            if used.isdisjoint(side):
                yield from self._iter_first_sides(
                    (*sides, side), number if sides or not self._first_apart else 0
                )

    def _iter_last_sides(self, start: int, width: int) -> Iterator[SideArray]:
        kept = self._kept
        for first in range(start, kept.shape[1], width):
            yield kept[:, first : first + width]
        if kept.shape[1] < self._count_sides:
            rest = self._iter_sides(max(start, kept.shape[1]))
            while (block := self._block(islice(rest, width))).size:
                yield block

    @cached_property
    def _kept(self) -> SideArray:
        return self._block(islice(self._iter_sides(0), _CELLS_KEPT // self.size))

    def _block(self, sides: Iterator[Side]) -> SideArray:
        return np.fromiter(chain.from_iterable(sides), dtype=np.intp).reshape(-1, self.size).T.copy()
