"""Many minors of one graph at one point, where a nonzero value rules a minor out for good."""

from __future__ import annotations

import math
import random
from collections.abc import Sequence
from functools import cached_property, reduce
from itertools import product
from operator import and_
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from symtrek.algebra.hyperdeterminant import dense_determinant
from symtrek.algebra.model import Index, Model
from symtrek.algebra.model_at import ModelAt, Residue, random_values
from symtrek.algebra.residue_vectors import LARGEST_PRIME, ResidueVector
from symtrek.algebra.support import Support
from symtrek.graphs.graph import Graph
from symtrek.graphs.minor import Indices
from symtrek.limits import Budget
from symtrek.polynomials.moment_formula import MomentFormula

SideArray: TypeAlias = NDArray[np.intp]  # [place in the side, side]

PRIME = LARGEST_PRIME  # a zero decides nothing, so a small fixed prime can cost only time

_ITEMS_PER_POINT = 1 << 20  # a point remembers its work, so after this much a new one takes over
_PRODUCTS_PER_MINOR = 200  # NumPy calls that cost about as much as deciding one minor by other means
_MOST_PRODUCTS = 100_000


def count_products(order: int, size: int) -> int:
    """The products that it takes to evaluate one minor."""
    return int(sum((math.comb(size, rows) * (size - rows)) ** (order - 1) for rows in range(size)))


class Screen:
    """A model at one point. A side lists places in `among`, which holds positions in `graph.vertices`."""

    def __init__(self, graph: Graph, among: Sequence[int], *, moments: bool) -> None:
        self._model = Model(graph)
        self._among = among
        self._moments = moments
        self._ancestral = graph.indexed.in_topological_order(graph.indexed.ancestors(among))
        self._source = random.Random(0)
        self._move_to_new_point()

    def suspects(
        self, blocks: Sequence[tuple[Indices, SideArray]], budget: Budget
    ) -> tuple[list[int], SideArray, bool]:
        """The minors that are not ruled out. Each block is the first sides, and a last side in each column.

        Returns how many of them each block has, their last sides, and whether they were zero at the point.
        They were not evaluated at all if that would cost more than deciding them by other means.
        """
        budget.check_time()
        widths = [block.shape[1] for _, block in blocks]
        last = np.concatenate([block for _, block in blocks], axis=1)
        order, size = len(blocks[0][0]) + 1, len(last)
        if count_products(order, size) > min(sum(widths) * _PRODUCTS_PER_MINOR, _MOST_PRODUCTS):
            return widths, last, False
        fibres_held = len(self._fibres) + len(self._patterns)
        if self._at.items + fibres_held * (len(self._ancestral) + 1) // 2 > _ITEMS_PER_POINT:
            self._move_to_new_point()
        self._at.budget = budget
        owner = np.repeat(np.arange(len(blocks)), widths)
        places = last + owner * len(self._among)
        fibre = self._pattern if size == 1 and not self._moments else self._fibre
        cells: list[ResidueVector] = []
        try:
            for indices in zip(*(product(*sides) for sides, _ in blocks), strict=True):
                budget.check_time()
                fibres = np.concatenate([fibre(tuple(sorted(index))) for index in indices])
                cells += [ResidueVector(row, PRIME) for row in fibres.take(places)]
        except ZeroDivisionError:  # det(I − Λ) is zero at this point
            self._move_to_new_point()
            return widths, last, False
        zero = dense_determinant(cells, size, order, budget).reduced() == 0
        return np.bincount(owner[zero], minlength=len(blocks)).tolist(), last.compress(zero, axis=1), True

    def _move_to_new_point(self) -> None:
        self._at = ModelAt(self._model, PRIME, random_values(self._source, PRIME))
        self._fibres: dict[Index, NDArray[np.int64]] = {}
        self._cumulant_fibres: dict[Index, ResidueVector] = {}
        self._patterns: dict[int, NDArray[np.int64]] = {}

    def _pattern(self, places: Index) -> NDArray[np.int64]:
        """Like `_fibre`, with 1 for each cumulant that is not zero. That is enough for minors of size 1."""
        blocks = reduce(and_, [self._blocks_above[place] for place in places])
        if blocks not in self._patterns:
            self._patterns[blocks] = np.array([blocks & above != 0 for above in self._blocks_above], np.int64)
        return self._patterns[blocks]

    @cached_property
    def _blocks_above(self) -> list[int]:
        above = Support(self._model).above
        return [above[vertex] for vertex in self._among]

    def _fibre(self, places: Index) -> NDArray[np.int64]:
        """The entries at these places of `among`, followed by each of its vertices."""
        if places not in self._fibres:
            index = tuple([self._among[place] for place in places])
            fibre = self._moment_fibre(index) if self._moments else self._cumulant_fibre(index)
            self._fibres[places] = fibre.reduced()
        return self._fibres[places]

    def _cumulant_fibre(self, index: Index) -> ResidueVector:
        if index not in self._cumulant_fibres:
            fibre = self._at.fibre(index, self._ancestral)
            values = np.array([fibre[vertex] for vertex in self._among], dtype=np.int64)
            self._cumulant_fibres[index] = ResidueVector(values, PRIME)
        return self._cumulant_fibres[index]

    def _moment_fibre(self, index: Index) -> ResidueVector:
        """By the moment–cumulant formula, in which the vertex -1 stands for all of `among` at once."""

        def cumulant(block: Index) -> Residue:
            return self._cumulant_fibre(block[1:]) if block[0] < 0 else self._at.cumulant(block)

        fibre: ResidueVector = MomentFormula(cumulant, self._at.budget)((-1, *index))
        return fibre
