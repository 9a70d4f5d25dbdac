"""Formulas as expressions. Those of the linear steps are built only when they are asked for."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain, product
from typing import NamedTuple

from symtrek.expressions import tree
from symtrek.expressions.tree import Entry, Expression
from symtrek.implications.identification.setting import Arc, Combination, MatrixMinor, common_blocks
from symtrek.polynomials.parameters import Parameter

_ZERO, _MINUS_ONE = tree.number(0), tree.number(-1)


def product_of(factors: Iterable[Expression], sign: int = 1) -> Expression:
    """A product without inner products, in which equal factors are gathered into a power."""
    counts: Counter[Expression] = Counter()
    numbers = [_MINUS_ONE] * (sign < 0)
    for factor in factors:
        for part in factor.parts if factor.operation == "product" else (factor,):
            if part.operation != "number":
                counts[part] += 1
            elif part.detail:
                numbers.append(part)
            else:
                return _ZERO
    powers = [part if count == 1 else Expression("power", (part,), count) for part, count in counts.items()]
    return tree.times(numbers + powers)


def sum_of(terms: Iterable[Expression]) -> Expression:
    """A sum that begins with a term without a minus sign, if it has one."""
    return tree.total(sorted(terms, key=lambda term: tree.signed(term)[0]))


def quotient(numerator: Expression, denominator: Expression) -> Expression:
    negative, denominator = tree.signed(denominator)
    return product_of([numerator, tree.power(denominator, _MINUS_ONE)], -1 if negative else 1)


def determinant_of(rows: Sequence[Sequence[Expression]]) -> Expression:
    """A determinant, which is written out only up to size 2."""
    if len(rows) == 2:
        (a, b), (c, d) = rows
        return sum_of([product_of([a, d]), product_of([b, c], -1)])
    return tree.determinant([cell for row in rows for cell in row], len(rows))


def by_cramers_rule(
    rows: Sequence[Sequence[Expression]], column: int, right_side: Sequence[Expression]
) -> Expression:
    """One unknown of a square linear system."""
    replaced = [[*row[:column], cell, *row[column + 1 :]] for row, cell in zip(rows, right_side, strict=True)]
    return quotient(determinant_of(replaced), determinant_of(rows))


class Vocabulary:
    """The weights and the cumulants of one graph as expressions. It holds nothing of the random point."""

    def __init__(self, names: Sequence[str], above: Sequence[int]) -> None:
        self.names = names
        self._above = above
        self._variables: dict[Entry | Parameter, Expression] = {}
        self._covariances: defaultdict[int, dict[int, Expression]] = defaultdict(dict)

    def variable(self, which: Entry | Parameter) -> Expression:
        if which not in self._variables:
            self._variables[which] = tree.variable(which)
        return self._variables[which]

    def weight(self, edge: Arc) -> Expression:
        return self.variable(Parameter("lam", (self.names[edge[0]], self.names[edge[1]])))

    def entry(self, index: Iterable[int]) -> Expression:
        return self.variable(Entry(tuple([self.names[vertex] for vertex in sorted(index)]), False))

    def minor(self, rows: Sequence[int], columns: Sequence[int], fixed: Sequence[int] = ()) -> Expression:
        """A minor of the covariance matrix, or of the slice of a higher cumulant at some fixed indices."""
        if fixed:
            return determinant_of([[self.entry((*fixed, u, v)) for v in columns] for u in rows])
        cells = [self._covariance_row(row, columns) for row in rows]
        if len(rows) <= 2:
            return determinant_of(cells)
        sides = tuple(tuple(self.names[vertex] for vertex in side) for side in (rows, columns))
        return Expression("determinant", tuple(chain.from_iterable(cells)), (len(rows), 2), sides)

    def with_column(self, minor: Expression, rows: Sequence[int], place: int, vertex: int) -> Expression:
        """A large minor of the covariance matrix on these rows, with a vertex in place of one column."""
        cells, columns = list(minor.parts), list(minor.sides[1])
        cells[place :: len(rows)], columns[place] = self._covariance_row(vertex, rows), self.names[vertex]
        return Expression("determinant", tuple(cells), minor.detail, (minor.sides[0], tuple(columns)))

    def _covariance_row(self, row: int, columns: Sequence[int]) -> list[Expression]:
        known = self._covariances[row]
        known |= {column: self.entry((row, column)) for column in columns if column not in known}
        return list(map(known.__getitem__, columns))

    def cumulant(self, combinations: Sequence[Combination]) -> Expression:
        """The joint cumulant of combinations, without the entries that no trek gives."""
        if not common_blocks(combinations):
            return _ZERO
        summands = []
        for terms in product(*[combination.terms for combination in combinations]):
            blocks, sign = -1, 1
            for vertex, factor, _ in terms:
                blocks &= self._above[vertex]
                sign *= factor
            if blocks:
                entry = self.entry([vertex for vertex, _, _ in terms])
                factors = [
                    self.minor(*factor) if isinstance(factor, MatrixMinor) else self.weight(factor)
                    for _, _, coefficient in terms
                    for factor in coefficient
                ]
                summands.append(product_of([*factors, entry], sign) if factors else entry)
        return tree.total(summands)


class Regressor(NamedTuple):
    """An edge into a vertex, with the combination that stands for its parent."""

    edge: Arc
    combination: Combination


class LinearSystem:
    """The equations cum(Z, response − Σ λ · regressor) = 0, one for each instrument Z, in as many weights.

    An instrument for a cumulant of order k is a tuple of k − 1 combinations. The sum runs over the `unknown`
    regressors, and over those whose weights are `known`.
    """

    def __init__(
        self,
        vocabulary: Vocabulary,
        instruments: Sequence[tuple[Combination, ...]],
        response: Combination,
        unknown: Sequence[Regressor],
        known: Sequence[Regressor],
    ) -> None:
        self._vocabulary, self._instruments, self._response = vocabulary, instruments, response
        self._unknown = unknown
        self._known = [r for r in known if any(common_blocks((*z, r.combination)) for z in instruments)]

    def formula(self, column: int) -> Expression:
        """One of the unknown weights, by Cramer's rule."""
        if self._plain_minor is None:
            return by_cramers_rule(self._matrix, column, self._right_side)
        rows, denominator = self._plain_minor
        numerator = self._vocabulary.with_column(denominator, rows, column, self._response.terms[0][0])
        return quotient(numerator, denominator)

    @cached_property
    def _plain_minor(self) -> tuple[list[int], Expression] | None:
        """The rows and the determinant of the system, if that is a large minor of the covariance matrix."""
        rows = [combination for instrument in self._instruments for combination in instrument]
        columns = [regressor.combination for regressor in self._unknown]
        plain = all(len(combination.terms) == 1 for combination in (*rows, *columns, self._response))
        if self._known or not plain or not len(rows) == len(columns) > 2:
            return None
        vertices = sorted(row.terms[0][0] for row in rows)
        return vertices, self._vocabulary.minor(vertices, [column.terms[0][0] for column in columns])

    @cached_property
    def _matrix(self) -> list[list[Expression]]:
        cumulant = self._vocabulary.cumulant
        return [[cumulant((*z, r.combination)) for r in self._unknown] for z in self._instruments]

    @cached_property
    def _right_side(self) -> list[Expression]:
        cumulant, weight = self._vocabulary.cumulant, self._vocabulary.weight
        cells = []
        for instrument in self._instruments:
            first = cumulant((*instrument, self._response))
            rest = [product_of([weight(e), cumulant((*instrument, x))], -1) for e, x in self._known]
            cells.append(tree.total([*(first.parts if first.operation == "sum" else [first]), *rest]))
        return cells
