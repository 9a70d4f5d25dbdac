"""A formula in SymPy, with its determinants unexpanded."""

from __future__ import annotations

from collections import defaultdict
from fractions import Fraction
from functools import lru_cache

import sympy
from sympy.polys.domains import EXRAW
from sympy.polys.matrices import DomainMatrix

from symtrek.expressions.sympy_bridge import entry_to_sympy
from symtrek.expressions.tree import Entry, Expression, bottom_up, compute
from symtrek.polynomials.parameters import Parameter


def formula_to_sympy(expression: Expression) -> sympy.Expr:
    """An expression whose determinants are all of matrices, or an equation between two such."""
    outer = bottom_up([expression], lambda part: () if part.operation == "determinant" else part.parts)
    known = {part: _determinant(part) for part in outer if part.operation == "determinant"}
    if expression.operation == "equation":
        return sympy.Eq(*compute(expression.parts, _InSympy(), known), evaluate=False)
    return compute([expression], _InSympy(), known)[0]


# The weights into one vertex share their denominator, and all but one column of their numerators.
_cell = lru_cache(maxsize=1 << 14)(formula_to_sympy)


@lru_cache(maxsize=2)
def _determinant(determinant: Expression) -> sympy.Expr:
    return _InSympy().determinant(list(map(_cell, determinant.parts)), *determinant.detail)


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
        """`sympy.Matrix` would compare each cell with zero, which is slow."""
        rows: defaultdict[int, dict[int, sympy.Expr]] = defaultdict(dict)
        for place, cell in enumerate(cells):
            if cell is not sympy.S.Zero:
                rows[place // size][place % size] = cell
        return sympy.Determinant(DomainMatrix(dict(rows), (size, size), EXRAW).to_Matrix().as_immutable())
