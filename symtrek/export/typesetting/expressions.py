"""Expressions in `C[...]`, `N[...]` and the parameters, as they stand: nothing is expanded."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise

from flint import fmpq

from symtrek.errors import TooLarge
from symtrek.export.typesetting.breaks import EQUALS, MINUS, PLUS, TIMES, Formula
from symtrek.export.typesetting.notation import Notation, fraction, number, omitted, product, scaling
from symtrek.export.typesetting.slices import MOST_ROWS, positional, slices
from symtrek.expressions.tree import (
    Entry,
    Expression,
    Matrix,
    signed,
    split_quotient,
    subtensor_sides,
    times,
    variables_in,
)
from symtrek.polynomials.forms import FractionPart
from symtrek.polynomials.parameters import Parameter

_BESIDE_DETERMINANT = 40.0  # points, for the word "det" and what stands next to it
_LONGEST_FACTOR_MEASURED = 200  # characters


class Expressions:
    """Writes expressions that stand near each other, and so agree about commas and the names of matrices.

    A variable is an `Entry`, a `Parameter`, or the name of any other symbol.
    """

    def __init__(self, expressions: Sequence[Expression], notation: Notation) -> None:
        self._notation = notation
        parameters = [variable for variable in variables_in(expressions) if isinstance(variable, Parameter)]
        self._compact = notation.is_compact(name for parameter in parameters for name in parameter.names)
        self._matrices_named = 0
        self._apart: list[Formula] = []
        self._cells: dict[Expression, str] = {}

    def lines(self, expression: Expression, before: str = "", after: str = "") -> list[Formula]:
        """The expression, then the entries of any matrix in it that is too large to stand there."""
        try:
            return self._with_matrices_apart([[before, self._sum(expression), after]])
        except RecursionError:
            raise TooLarge("the expression is nested too deeply to be typeset") from None

    def matrix_lines(self, matrix: Matrix, name: str = "") -> list[Formula]:
        """The matrix, as `name = …` if it has a name; or its entries one by one, if it is too large."""
        return self._with_matrices_apart(self._matrix(matrix, name, self._notation.column, named=bool(name)))

    def _with_matrices_apart(self, lines: list[Formula]) -> list[Formula]:
        apart, self._apart = self._apart, []
        return [*lines, *apart]

    def _matrix(self, matrix: Matrix, name: str, room: float, *, named: bool) -> list[Formula]:
        def label(index: Sequence[int | None]) -> str:
            return positional(index, name or "T") or (name if named else "")

        return list(slices(matrix, lambda cell: [self._cell(cell)], label, room))

    def _cell(self, cell: Expression) -> str:
        """The determinants of Cramer's rule share most of their cells."""
        if cell in self._cells:
            return self._cells[cell]
        named, text = self._matrices_named, self._sum(cell)
        if named == self._matrices_named:
            self._cells[cell] = text
        return text

    def _sum(self, expression: Expression) -> str:
        if expression.operation == "equation":
            return EQUALS.join(map(self._sum, expression.parts))
        terms = list(expression.parts if expression.operation == "sum" else [expression])
        terms.sort(key=lambda term: term.operation == "number")
        shown = terms[: self._notation.first]
        text = "".join(self._terms(shown))
        return text if len(shown) == len(terms) else text + PLUS + omitted(len(terms) - len(shown), "term")

    def _terms(self, terms: list[Expression]) -> Iterator[str]:
        for i, (negative, term) in enumerate(map(signed, terms)):
            yield (MINUS if i else "-") if negative else PLUS if i else ""
            above, below = split_quotient(term)
            yield from (
                fraction(self._part(above), self._part(below, below=True))
                if below
                else [self._product(above)]
            )

    def _part(self, factors: list[Expression], *, below: bool = False) -> FractionPart:
        whole = times(factors)
        compound = whole.operation == "sum" or (below and whole.operation == "product")
        return FractionPart([self._sum(whole)], compound)

    def _product(self, factors: list[Expression]) -> str:
        size = factors[0].detail if factors[0].operation == "number" else None
        factors = factors if size is None else factors[1:]
        written = list(map(self._factor, factors))
        for i, (factor, following) in enumerate(pairwise(factors)):
            if factor.operation == "determinant" != following.operation:  # det M x would read as det(M x)
                written[i] = f"({written[i]})"
        long = any(len(factor) > _LONGEST_FACTOR_MEASURED for factor in written)
        rest = TIMES.join(written) if long else product(written)
        if size is None:
            return rest
        coefficient = number(fmpq(size.numerator, size.denominator))
        return scaling(coefficient) + rest if rest else coefficient

    def _factor(self, factor: Expression) -> str:
        base, exponent = (factor.parts[0], factor.detail) if factor.operation == "power" else (factor, 1)
        notation, variable = self._notation, base.detail
        if isinstance(variable, Parameter):
            return notation.parameter(variable, exponent, compact=self._compact)
        if isinstance(variable, Entry):
            return notation.entry(variable.names, moments=variable.moments, exponent=exponent)
        if isinstance(variable, str):
            text = notation.name(variable) if len(variable) == 1 else f"({notation.name(variable)})"
        elif base.operation == "determinant":
            text = self._determinant(base) if exponent == 1 else f"({self._determinant(base)})"
        else:
            text = f"({self._sum(base)})"
        return text if exponent == 1 else f"{text}^{{{exponent}}}"

    def _determinant(self, determinant: Expression) -> str:
        (size, order), cells = determinant.detail, determinant.parts
        sides = subtensor_sides(determinant)
        if order == 2 and not (sides and size > MOST_ROWS):  # a larger subtensor goes by its name
            self._matrices_named += 1
            name = f"M^{{({self._matrices_named})}}"
            rows = [cells[i : i + size] for i in range(0, len(cells), size)]
            lines = self._matrix(rows, name, self._notation.column - _BESIDE_DETERMINANT, named=False)
            if len(lines) == 1 and r"\begin{pmatrix}" in (text := "".join(lines[0])):
                return rf"\det{text}"
            if not sides:
                self._apart += lines
                return rf"\det {name}"
        return rf"\det {self._notation.block(sides or [], moments=cells[0].detail.moments)}"
