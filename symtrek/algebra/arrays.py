"""The determinant of an array that a user brings."""

from __future__ import annotations

import math
import sys
from fractions import Fraction
from numbers import Rational
from typing import Any

from flint import fmpq, fmpq_mat

from symtrek.algebra.hyperdeterminant import dense_determinant
from symtrek.errors import QueryError
from symtrek.limits import MAX_TERMS, TIMEOUT, Budget
from symtrek.polynomials.operators import Operators
from symtrek.polynomials.polynomial import residue


def hyperdeterminant(array: Any, *, max_terms: int = MAX_TERMS, timeout: float | None = TIMEOUT) -> Any:
    """The determinant (Definition 9) of an n × … × n array of order two or more.

    The first index is the one that the definition keeps fixed. At order 2 this is the usual determinant.

    Parameters
    ----------
    array : nested lists, or a NumPy or SymPy array or matrix
        Its entries may be numbers, Polynomials, SymPy expressions or the elements of any commutative ring.
        Floats are taken at their exact values, and only the result is rounded.
    max_terms : int
        The most terms in the smaller minors that are kept on the way. More raise `TooLarge`.
    timeout : float or None
        The seconds after which `Undecided` is raised.

    Returns
    -------
    A value of the same kind as the entries.

    Examples
    --------
    >>> hyperdeterminant([[[1, 2], [3, 4]], [[5, 6], [7, 8]]])  # 1·8 − 2·7 − 3·6 + 4·5
    -4
    """
    cells, size, order = _flatten(array)
    budget = Budget(max_terms=max_terms, timeout=timeout)
    if all(isinstance(cell, Rational | float) for cell in cells):
        return _of_numbers(cells, size, order, budget)
    has_polynomials = any(isinstance(cell, Operators) for cell in cells)
    if any(hasattr(cell, "free_symbols") for cell in cells) and not has_polynomials:
        import sympy

        # In a ring each step is expanded at once, so that the limit on terms can see it.
        _, elements = sympy.sring([sympy.S.One * cell for cell in cells])
        return dense_determinant(elements, size, order, budget).as_expr()
    return dense_determinant(cells, size, order, budget)


def _of_numbers(cells: list[Any], size: int, order: int, budget: Budget) -> int | Fraction | float:
    floats = [cell for cell in cells if isinstance(cell, float)]
    if not all(map(math.isfinite, floats)):
        raise QueryError("the entries of the array must be finite, got nan or inf")
    exact = [fmpq(cell.numerator, cell.denominator) for cell in map(Fraction, cells)]
    value = fmpq_mat(size, size, exact).det() if order == 2 else dense_determinant(exact, size, order, budget)
    result = Fraction(int(value.p), int(value.q))
    if floats and abs(result) > sys.float_info.max:
        raise QueryError(
            "the determinant is too large for a float; give the entries as integers or fractions"
        )
    return float(result) if floats else residue(result, None)


def _flatten(array: Any) -> tuple[list[Any], int, int]:
    """The entries in row-major order, the size n, and the order."""
    level = [array]
    shape: list[int] = []
    while True:
        level = [cell.tolist() if hasattr(cell, "tolist") else cell for cell in level]  # NumPy ints overflow
        lengths = {len(cell) if isinstance(cell, list | tuple) else None for cell in level}
        if len(lengths) > 1:
            raise QueryError(
                f"the array is ragged at index {len(shape) + 1}: its slices must have one length"
            )
        if not lengths or (length := lengths.pop()) is None:
            break
        shape.append(length)
        level = [cell for row in level for cell in row]
    if len(shape) < 2 or len(set(shape)) > 1:
        raise QueryError(
            f"the array must be n × … × n with two or more indices, got the shape {tuple(shape)}"
        )
    if any(cell is None or isinstance(cell, str | bytes) for cell in level):
        raise QueryError("the entries of the array must be numbers or polynomials, got text or None")
    return level, shape[0], len(shape)
