"""A formula in SymPy, with its determinants unexpanded."""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache

import sympy
from sympy.polys.domains import EXRAW
from sympy.polys.matrices import DomainMatrix

from symtrek.expressions.sympy_bridge import entry_to_sympy
from symtrek.expressions.tree import Entry, Expression, bottom_up, compute
from symtrek.implications.identification.formulas import parts_outside_minors
from symtrek.polynomials.parameters import Parameter


def formula_to_sympy(expression: Expression) -> sympy.Expr:
    """An expression whose determinants are all of matrices, or an equation between two such."""
    minors = {part: _minor(part) for part in bottom_up([expression], parts_outside_minors) if part.sides}
    if expression.operation == "equation":
        return sympy.Eq(*compute(expression.parts, _InSympy(), minors), evaluate=False)
    return compute([expression], _InSympy(), minors)[0]


@lru_cache(maxsize=2)  # the weights into one vertex share their denominator
def _minor(minor: Expression) -> sympy.Expr:
    """`sympy.Matrix` compares each cell with zero, which would take most of the time."""
    size, cells = len(minor.sides[0]), [entry_to_sympy(cell.detail) for cell in minor.parts]
    rows = {i: dict(enumerate(cells[i * size : (i + 1) * size])) for i in range(size)}
    return sympy.Determinant(DomainMatrix(rows, (size, size), EXRAW).to_Matrix().as_immutable())


class _InSympy:
    def number(self, number: Fraction) -> sympy.Expr:
        return sympy.Rational(number.numerator, number.denominator)

    def variable(self, variable: Entry | Parameter) -> sympy.Expr:
        return entry_to_sympy(variable) if isinstance(variable, Entry) else variable.to_sympy()

    def sum(self, parts: list[sympy.Expr]) -> sympy.Expr:
        return sympy.Add(*parts)

    def product(self, parts: list[sympy.Expr]) -> sympy.Expr:
        return sympy.Mul(*parts)

    def power(self, base: sympy.Expr, exponent: int) -> sympy.Expr:
        return base**exponent

    def determinant(self, cells: list[sympy.Expr], size: int, order: int) -> sympy.Expr:
        return sympy.Determinant(sympy.ImmutableMatrix(size, size, cells))
