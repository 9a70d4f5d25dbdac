"""How many of a model's degrees of freedom some constraints cover: the rank of their Jacobian there."""

from __future__ import annotations

import random
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from symtrek.algebra.model import Index, Model
from symtrek.implications.ideals.multiples import SparseRows
from symtrek.implications.ideals.polynomial_list import PolynomialList, boundaries, monomial_values, reduced
from symtrek.implications.ideals.row_span import RowSpan
from symtrek.implications.ideals.variables import values_at_one_point
from symtrek.limits import Budget

_FACTORS_AT_ONCE = 1 << 20


class Coverage:
    """The span of the gradients that have been added, at one point of the model.

    The variables are the `indices`. The rank at a point is never above the generic one.
    """

    def __init__(self, model: Model, indices: Sequence[Index], budget: Budget) -> None:
        self._source, self._budget = random.Random(0), budget
        while True:
            with suppress(ZeroDivisionError):
                self._values, self._prime = values_at_one_point(model, indices, self._source, budget)
                break
        self._span = RowSpan(self._prime)

    @property
    def rank(self) -> int:
        return self._span.rank

    def add(self, polynomials: PolynomialList, most: int) -> None:
        """Add the gradients of polynomials of degree 2 or more. The work stops if the rank reaches `most`."""
        pieces = min(polynomials.monomials.size // _FACTORS_AT_ONCE + 1, len(polynomials))
        for piece in range(pieces):  # each is spread over the whole list, so the first is often enough
            if self.rank < most:
                places = np.arange(piece, len(polynomials), pieces)
                self._add_gradients(self._gradients(polynomials.take(places)), most)

    def _add_gradients(self, cells: SparseRows, most: int) -> None:
        """Each round adds one gradient for each last variable, and then drops all that lie in the span."""
        while len(cells.rows):
            self._budget.check_time()
            ends = boundaries(cells.rows)
            _, tried = np.unique(cells.columns[ends[1:] - 1], return_index=True)
            for row in map(slice, ends[tried].tolist(), ends[tried + 1].tolist()):
                self._span.insert(
                    dict(zip(cells.columns[row].tolist(), cells.values[row].tolist(), strict=True))
                )
            if self.rank >= most:
                return
            orthogonal = np.array(self._span.random_solution(len(self._values), self._source))
            products = reduced(cells.values * orthogonal[cells.columns], self._prime)
            is_outside = (np.add.reduceat(products, ends[:-1]) % self._prime != 0).repeat(np.diff(ends))
            cells = SparseRows(*(part[is_outside] for part in cells))

    def _gradients(self, polynomials: PolynomialList) -> SparseRows:
        monomials, prime = polynomials.monomials, self._prime
        values = np.empty(monomials.shape, dtype=np.int64)
        for j in range(polynomials.degree):
            others = monomial_values(np.delete(monomials, j, axis=1), self._values, prime)
            values[:, j] = others * (polynomials.coefficients % prime)
        rows = polynomials.owners.repeat(polynomials.degree)
        cells = SparseRows(rows, monomials.ravel(), reduced(values, prime).ravel())
        cells = cells.collected(np.arange(len(self._values)))
        is_nonzero = reduced(cells.values, prime) != 0
        return SparseRows(*(part[is_nonzero] for part in cells))
