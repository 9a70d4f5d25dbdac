"""Whatever a user gives as an expression or a matrix, as a tree."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from fractions import Fraction
from numbers import Number, Rational
from typing import Any

from symtrek.errors import QueryError
from symtrek.expressions import tree
from symtrek.expressions.blocks import assembled
from symtrek.expressions.exported import is_script, parse_script
from symtrek.expressions.parser import RankQuestion, parse_expression, parse_matrix
from symtrek.expressions.tree import Expression, Matrix
from symtrek.names import name_of
from symtrek.polynomials.polynomial import Polynomial
from symtrek.polynomials.rational import RationalFunction


def as_expression(value: Any) -> Expression:
    """Text, SymPy, an exact number, a `Polynomial`, a `RationalFunction`, a constraint or a generator.

    The last two are defined in layers above this one, so they go by their attributes.
    """
    if hasattr(value, "reason") and hasattr(value, "minor"):
        return tree.minor([list(map(name_of, side)) for side in value.sides], moments=value.minor.moments)
    if hasattr(type(value), "monomials") and hasattr(type(value), "polynomial"):
        value = value.polynomial
    if isinstance(value, str) and is_script(value):
        value, *others = parse_script(value)
        if others:
            raise QueryError(
                f"one expression is wanted here, got an ideal with {len(others) + 1:,} generators"
            )
    elif isinstance(value, str):
        value = parse_expression(value)
        if isinstance(value, RankQuestion):
            raise QueryError("a rank is not a polynomial; give the matrix to rank(graph, matrix)")
    if isinstance(value, Expression):
        return value
    if isinstance(value, bool) or (getattr(value, "is_Boolean", False) and not value.args):
        raise QueryError(f"the expression is already {value}; write lhs - rhs, and not lhs == rhs")
    if isinstance(value, Rational):
        return tree.number(Fraction(int(value.numerator), int(value.denominator)))
    if isinstance(value, Polynomial | RationalFunction):
        below = [tree.power(as_expression(f), tree.number(-e)) for f, e in value.denominator_factors]
        return tree.times([tree.from_terms(value.numerator.terms()), *below])
    if not _is_sympy(value):
        got = repr(value) if value is None or isinstance(value, Number) else type(value).__name__
        raise QueryError(f"an expression must be SymPy, text, an integer or a fraction, got {got}")
    from symtrek.expressions.sympy_bridge import to_tree

    return to_tree(value.as_expr() if getattr(value, "is_Poly", False) else value)


def as_expressions(value: Any) -> list[Expression]:
    """One expression, any iterable of them, an ideal, or its text as Macaulay2 or Singular has it."""
    if isinstance(value, str) and is_script(value):
        return parse_script(value)
    value = getattr(value, "generators", value)
    if not isinstance(value, Iterable) or isinstance(value, str | bytes | Mapping) or _is_sympy(value):
        return [as_expression(value)]
    if not (expressions := list(map(as_expression, value))):
        raise QueryError("a list of expressions must hold at least one, got none")
    return expressions


def as_matrix(value: Any) -> Matrix:
    """Text, a SymPy or NumPy matrix, or a list of rows whose members are expressions or matrices."""
    if isinstance(value, str):
        return parse_matrix(value)
    rows = value.as_explicit() if hasattr(value, "as_explicit") else value
    rows = rows.tolist() if hasattr(rows, "tolist") else rows
    if not isinstance(rows, list | tuple) or not all(isinstance(row, list | tuple) for row in rows):
        raise QueryError(f"a matrix must be a SymPy matrix or a list of rows, got {type(value).__name__}")
    return assembled([[as_matrix(c) if _is_block(c) else [[as_expression(c)]] for c in row] for row in rows])


def _is_block(cell: Any) -> bool:
    return isinstance(cell, list | tuple) or bool(getattr(cell, "is_Matrix", False))


def _is_sympy(value: Any) -> bool:
    return hasattr(type(value), "free_symbols")
