"""Many minors of one graph at one point, where a nonzero value rules a minor out for good."""

from __future__ import annotations

import random
import sys
from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from symtrek.algebra.hyperdeterminant import dense_determinant
from symtrek.algebra.point import Point
from symtrek.graphs.graph import Graph
from symtrek.limits import Budget

Sides: TypeAlias = tuple[tuple[int, ...], ...]
Block: TypeAlias = NDArray[np.intp]  # [place in the side, side]

PRIME = 2**31 - 1  # a zero decides nothing, so a small fixed prime can cost only time

_CELLS_KEPT = 1 << 22  # residues of fibres
_ENTRIES_PER_POINT = 1 << 20  # a point remembers its entries, so after this many a new one takes over


class Screen:
    """Sides are tuples of positions in `among`, which holds positions in `graph.vertices`."""

    def __init__(self, graph: Graph, among: Sequence[int], *, moments: bool) -> None:
        self._graph = graph
        self._among = among
        self._moments = moments
        self._source = random.Random(0)
        self._fibre = lru_cache(_CELLS_KEPT // len(among))(self._find_fibre)
        self._move_to_new_point()

    def zeros(self, blocks: Sequence[tuple[Sides, Block]], budget: Budget) -> tuple[list[int], Block]:
        """Each block is the first sides, and a last side in each column.

        Returns, for the minors that are zero at the point, how many each block has, and their last sides.
        """
        if self._entries > _ENTRIES_PER_POINT:
            self._move_to_new_point()
        self._budget = budget
        last = np.concatenate([block for _, block in blocks], axis=1)
        owner = np.repeat(np.arange(len(blocks)), [block.shape[1] for _, block in blocks])
        size, order = len(last), len(blocks[0][0]) + 1
        budget.check_items(size**order, f"a subtensor of order {order} and size {size}")
        places = last + owner * len(self._among)
        cells = [
            _Lanes(column)
            for indices in zip(*(product(*sides) for sides, _ in blocks), strict=True)
            for column in np.concatenate([self._fibre(tuple(sorted(at))) for at in indices]).take(places)
        ]
        zero = dense_determinant(cells, size, order, budget).reduced() == 0
        return np.bincount(owner[zero], minlength=len(blocks)).tolist(), last.compress(zero, axis=1)

    def _move_to_new_point(self) -> None:
        self._point = Point(self._graph, self._source, Budget(max_terms=sys.maxsize, timeout=None))
        self._point.prime = PRIME  # before any coordinate is drawn
        self._entries = 0
        self._fibre.cache_clear()

    def _find_fibre(self, index: tuple[int, ...]) -> NDArray[np.int64]:
        entry = self._point.moment if self._moments else self._point.cumulant
        fixed = [self._among[v] for v in index]
        self._entries += len(self._among) + len(self._graph.vertices)
        fibre = []
        for vertex in self._among:
            self._budget.check_time()
            fibre.append(entry((*fixed, vertex)))
        return np.array(fibre, dtype=np.int64)


class _Lanes:
    """Residues side by side, at most `weight` · PRIME² in size, and reduced only when they must be."""

    __slots__ = ("values", "weight")

    def __init__(self, values: NDArray[np.int64], weight: int = 0) -> None:
        self.values = values
        self.weight = weight  # 0 if they are smaller than the prime

    def reduced(self) -> NDArray[np.int64]:
        if self.weight:
            self.values, self.weight = self.values - self.values // PRIME * PRIME, 0  # quicker than %
        return self.values

    def __add__(self, other: _Lanes) -> _Lanes:
        if self.weight > 1:  # twice PRIME² just fits in 63 bits
            self.reduced()
        if other.weight > 1:
            other.reduced()
        return _Lanes(self.values + other.values, 2 if self.weight or other.weight else 1)

    def __mul__(self, other: _Lanes) -> _Lanes:
        return _Lanes(self.reduced() * other.reduced(), 1)

    def __neg__(self) -> _Lanes:
        return _Lanes(-self.values, self.weight)
