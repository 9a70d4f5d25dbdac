"""How many degrees of freedom the constraints chosen so far cover: the rank of their gradients."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, product, zip_longest

from flint import nmod_mat

from symtrek.algebra.model import Index
from symtrek.algebra.model_at import ModelAt
from symtrek.expressions.formal import FormalTerms
from symtrek.implications.ideals.row_span import RowSpan
from symtrek.inference.restriction import Flattening, Restriction


class GradientSpan:
    """The span of the gradients of constraints at one point of the model.

    The entries are ranked by their order and then along the edges, and a gradient leads with its latest one.
    A constraint mostly gives a new entry in terms of earlier ones. Its gradient is then independent of the
    others as it stands, so it is set aside, and joins the elimination only when that meets its leading entry.
    """

    def __init__(self, at: ModelAt, entries: Iterable[Index]) -> None:
        rank, parents = at.model.indexed.rank, at.model.indexed.parents

        def lateness(index: Index) -> tuple[int, int, bool, list[int]]:
            """Of a vertex's entries, those with its parents come first, since they give its weights."""
            last, *others = sorted(index, key=rank.__getitem__, reverse=True)
            beyond_parents = any(vertex not in parents[last] for vertex in others)
            return len(index), rank[last], beyond_parents, [rank[vertex] for vertex in others]

        self._column = {index: column for column, index in enumerate(sorted(entries, key=lateness))}
        self._at = at
        self._eliminated = RowSpan(at.prime)
        self._met: set[int] = set()  # the columns that the elimination has met
        self._aside: dict[int, dict[int, int]] = {}  # by the leading column, which it has not met
        self.rank = 0

    def in_quick_order(self, restrictions: Iterable[Restriction]) -> Iterator[Restriction]:
        """One for each leading entry, then a second, and so on. The first round needs no elimination."""
        by_leading = defaultdict(list)
        for restriction in restrictions:
            by_leading[max(map(self._column.__getitem__, restriction.entries))].append(restriction)
        return filter(None, chain.from_iterable(zip_longest(*by_leading.values())))

    def grows_by(self, restriction: Restriction) -> bool:
        """Add the gradient, and say whether it was outside the span."""
        sums: dict[int, int] = defaultdict(int)
        for index, derivative in self._iter_derivatives(restriction.form):
            sums[self._column[index]] += derivative
        row = {column: residue for column, total in sums.items() if (residue := total % self._at.prime)}
        if not row:
            return False
        if (leading := max(row)) not in self._met and leading not in self._aside:
            self._aside[leading] = row
        elif not self._eliminate(row):
            return False
        self.rank += 1
        return True

    def _eliminate(self, row: dict[int, int]) -> bool:
        """First come the rows set aside that lead with a column of this one, or of one of those."""
        needed, pending = {}, [row]
        for each in pending:
            for column in each.keys() - self._met:
                self._met.add(column)
                if column in self._aside:
                    needed[column] = self._aside.pop(column)
                    pending.append(needed[column])
        for column in sorted(needed):
            self._at.budget.check_time()
            self._eliminated.insert(needed[column])
        return self._eliminated.insert(row)

    def _iter_derivatives(self, form: FormalTerms | Flattening) -> Iterator[tuple[Index, int]]:
        """Up to a common factor. The cofactors of a singular matrix are products of its two null vectors."""
        value = self._at.cumulant
        if not isinstance(form, Flattening):
            for term, coefficient in form.items():
                for i, index in enumerate(term):
                    yield index, coefficient * math.prod(map(value, term[:i] + term[i + 1 :]))
            return
        size, cells = len(form.rows), form.cells
        matrix = nmod_mat(size, size, list(map(value, cells)), self._at.prime)
        right, nullity = matrix.nullspace()
        if nullity == 1:
            left = matrix.transpose().nullspace()[0]
            vectors = ([int(vector[i, 0]) for i in range(size)] for vector in (left, right))
            yield from zip(cells, map(math.prod, product(*vectors)), strict=True)
