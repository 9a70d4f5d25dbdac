"""Many minors of one graph at one point, where a nonzero value rules a minor out for good."""

from __future__ import annotations

import math
import random
from collections.abc import Sequence
from functools import cache, partial
from itertools import product
from typing import TypeAlias

import numpy as np
from flint import nmod_poly
from numpy.typing import NDArray

from symtrek.algebra.hyperdeterminant import dense_determinant
from symtrek.algebra.point import Index, Point
from symtrek.graphs.graph import Graph
from symtrek.graphs.minor import Indices
from symtrek.limits import Budget
from symtrek.polynomials.moment_formula import MomentFormula

Block: TypeAlias = NDArray[np.intp]  # [place in the side, side]

PRIME = 2**31 - 1  # a zero decides nothing, so a small fixed prime can cost only time

_ITEMS_PER_POINT = 1 << 20  # a point remembers its work, so after this much a new one takes over
_PRODUCTS_PER_MINOR = 200  # NumPy calls that cost about as much as deciding one minor by other means
_MOST_PRODUCTS = 100_000


def count_products(order: int, size: int) -> int:
    """The products that it takes to evaluate one minor."""
    return int(sum((math.comb(size, rows) * (size - rows)) ** (order - 1) for rows in range(size)))


class Screen:
    """Sides are tuples of positions in `among`, which holds positions in `graph.vertices`."""

    def __init__(self, graph: Graph, among: Sequence[int], *, moments: bool) -> None:
        self._new_point = partial(_Fibres, graph, among, random.Random(0), moments=moments)
        self._point = self._new_point()
        self._stride = len(among)

    def suspects(self, blocks: Sequence[tuple[Indices, Block]], budget: Budget) -> tuple[list[int], Block]:
        """Each block is the first sides, and a last side in each column.

        Returns, of the minors that are not ruled out, how many each block has, and their last sides.
        """
        budget.check_time()
        widths = [block.shape[1] for _, block in blocks]
        last = np.concatenate([block for _, block in blocks], axis=1)
        order, size = len(blocks[0][0]) + 1, len(last)
        if count_products(order, size) > min(sum(widths) * _PRODUCTS_PER_MINOR, _MOST_PRODUCTS):
            return widths, last
        if self._point.is_full:
            self._point = self._new_point()
        owner = np.repeat(np.arange(len(blocks)), widths)
        places = last + owner * self._stride
        cells: list[_Lanes] = []
        for indices in zip(*(product(*sides) for sides, _ in blocks), strict=True):
            budget.check_time()
            fibres = np.concatenate([self._point.fibre(tuple(sorted(index)), budget) for index in indices])
            cells += map(_Lanes, fibres.take(places))
        zero = dense_determinant(cells, size, order, budget).reduced() == 0
        return np.bincount(owner[zero], minlength=len(blocks)).tolist(), last.compress(zero, axis=1)


class _Fibres(Point):
    """A point modulo `PRIME` that gives the entries for every last index at once."""

    def __init__(self, graph: Graph, among: Sequence[int], source: random.Random, *, moments: bool) -> None:
        super().__init__(graph, source, Budget())
        self.prime = PRIME
        self._among = among
        self._moments = moments
        self._ancestors = graph.indexed.in_topological_order(graph.indexed.ancestors(among))
        self._fibres: dict[Index, NDArray[np.int64]] = {}
        self._cumulant_fibre = cache(self._find_cumulant_fibre)

    @property
    def is_full(self) -> bool:
        return self._items > _ITEMS_PER_POINT

    def fibre(self, places: Index, budget: Budget) -> NDArray[np.int64]:
        if places not in self._fibres:
            self._budget = budget
            index = tuple([self._among[place] for place in places])
            values = self._moment_fibre(index) if self._moments else self._cumulant_fibre(index)
            self._fibres[places] = np.array(values, dtype=np.int64)
        return self._fibres[places]

    def _find_cumulant_fibre(self, index: Index) -> list[int]:
        """The last index is contracted with (I − Λ)⁻¹ by forward substitution."""
        noise = self._last_index(index)
        values: dict[int, int] = {}
        for head in self._ancestors:
            total = noise.get(head, 0)
            for tail, weight in self.weights(head):
                total += weight * values[tail]
            values[head] = total % PRIME
        self._spend(len(self._among) // 2 + len(noise))
        return [values[vertex] for vertex in self._among]

    def _moment_fibre(self, index: Index) -> list[int]:
        """The free index is -1, and the block that holds it is a vector: the coefficients of a polynomial."""

        def cumulant(block: Index) -> nmod_poly | int:
            return nmod_poly(self._cumulant_fibre(block[1:]), PRIME) if block[0] < 0 else self.cumulant(block)

        vector = nmod_poly([], PRIME) + MomentFormula(cumulant, self._budget)((-1, *index))
        return [int(vector[place]) for place in range(len(self._among))]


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
