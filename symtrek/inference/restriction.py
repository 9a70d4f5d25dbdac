"""A constraint in the form in which data are put into it: a polynomial, or the determinant of a matrix."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from symtrek.algebra.model import Index
from symtrek.errors import Contradiction
from symtrek.evidence import Evidence
from symtrek.expressions import tree
from symtrek.expressions.formal import FormalTerms, Monomial, formal_terms
from symtrek.expressions.text import expression_text
from symtrek.expressions.tree import Entry, Expression
from symtrek.graphs.minor import Minor
from symtrek.implications.constraints import Reason
from symtrek.limits import Budget
from symtrek.names import quoted
from symtrek.treks.separators import Separator, search_separator

MOST_ENTRIES = 1000  # in one constraint


class Flattening(NamedTuple):
    """The square matrix of the cumulants `C[row, *column]`. Its columns may be of different orders."""

    rows: tuple[int, ...]
    columns: tuple[Index, ...]

    @property
    def cells(self) -> list[Index]:
        """In row-major order, each with its vertices ascending."""
        return [tuple(sorted((row, *column))) for row in self.rows for column in self.columns]


@dataclass(frozen=True)
class Restriction:
    """The statement that a polynomial or a determinant is zero. Vertices are positions in `names`."""

    names: tuple[str, ...]
    form: FormalTerms | Flattening = field(hash=False)
    known_reason: Reason | None = None
    minor: Minor | None = None  # if it is the determinant of a subtensor
    written: Expression | None = field(default=None, compare=False)  # as the user gave it

    @classmethod
    def of_minor(cls, minor: Minor, reason: Reason | None = None) -> Restriction:
        """That a minor of the cumulants is zero. Without a reason, its separator is found when asked for."""
        sides = minor.indices
        form = formal_terms(sides) if len(sides) > 2 else form_of(sides[0], tuple(zip(sides[1])))
        return cls(minor.graph.names, form, reason, minor)

    @cached_property
    def reason(self) -> Reason | None:
        """Why the graph implies it. None for a user's expression."""
        if self.known_reason or self.minor is None:
            return self.known_reason
        if (separator := search_separator(self.minor, budget=Budget())) is None:
            raise Contradiction(f"{self.minor} is zero at a random point, but has no separator")
        return separated_by(separator)

    @cached_property
    def entries(self) -> frozenset[Index]:
        form = self.form
        return frozenset(form.cells if isinstance(form, Flattening) else chain.from_iterable(form))

    @property
    def orders(self) -> set[int]:
        return set(map(len, self.entries))

    @property
    def degree(self) -> int:
        return len(self.form.rows) if isinstance(self.form, Flattening) else max(map(len, self.form))

    @property
    def own_squares_in_variance(self) -> int:
        """The multiple of its own square that Wishart's variance of a minor of order 2 holds; otherwise 0.

        Let a minor f of size k have m vertices on both sides, and let r₁, r₂, … be the other k − m canonical
        correlations of its sides. The variance for one row is f²·(k + m + Σ 1/rᵢ²). A principal minor counts
        as having one such correlation, which is 1.
        """
        form, size = self.form, self.degree
        is_determinant = (
            isinstance(form, Flattening) or size == 1 or (size == len(form) == 2 and not sum(form.values()))
        )
        if not is_determinant or self.orders != {2}:
            return 0
        on_both_sides = 2 * size - len(set(chain(*self.entries)))
        return size + min(on_both_sides, size - 1)

    def terms(self) -> FormalTerms:
        """The polynomial. A determinant is expanded with each column as one more vertex."""
        if not isinstance(self.form, Flattening):
            return self.form
        rows, columns = self.form
        terms: Counter[Monomial] = Counter()
        for term, sign in formal_terms((rows, tuple(~j for j in range(len(columns))))).items():
            terms[tuple(sorted([tuple(sorted((row, *columns[~j]))) for j, row in term]))] += sign
        return {term: count for term, count in terms.items() if count}

    @property
    def expression(self) -> Expression:
        form = self.form
        if self.written is not None:
            return self.written
        if self.minor is not None:
            return tree.minor([[self.names[vertex] for vertex in side] for side in self.minor.indices])
        if isinstance(form, Flattening):
            return tree.determinant([tree.variable(self._entry(cell)) for cell in form.cells], len(form.rows))
        return tree.from_terms((c, Counter(map(self._entry, term)).items()) for term, c in form.items())

    def __str__(self) -> str:
        """As `symtrek identity` reads it."""
        if isinstance(self.form, Flattening) and self.minor is None and self.written is None:
            rows = self._listed(self.form.rows, ",")
            single = [column[0] for column in self.form.columns if len(column) == 1]
            blocks = [self._listed(single, ",")] if single else []
            blocks += [self._listed(column, "; ") for column in self.form.columns if len(column) > 1]
            return f"det([[{', '.join(f'C[{rows}; {block}]' for block in blocks)}]])"
        return expression_text(self.expression)

    def _listed(self, vertices: Sequence[int], between: str) -> str:
        return between.join(quoted(self.names[vertex]) for vertex in vertices)

    def _entry(self, index: Index) -> Entry:
        return Entry.of([self.names[vertex] for vertex in index])


def separated_by(separator: Separator) -> Reason:
    return Reason("separator", Evidence.PROVED, f"separated by {separator}", separator.sets)


def form_of(rows: tuple[int, ...], columns: tuple[Index, ...]) -> FormalTerms | Flattening:
    """The determinant of a flattening, written out if it has at most two terms."""
    if len(rows) > 2:
        return Flattening(rows, columns)
    cells = [tuple(sorted((row, *column))) for row in rows for column in columns]
    if len(cells) == 1:
        return {tuple(cells): 1}
    a, b, c, d = cells
    return {(a, d) if a < d else (d, a): 1, (b, c) if b < c else (c, b): -1}
