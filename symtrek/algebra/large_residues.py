"""NumPy arrays of residues modulo a prime of up to 62 bits, and their passage to and from FLINT.

The arithmetic is exact. A product is known modulo 2⁶⁴ from integers that wrap around, and floating point
only picks a multiple of the prime that brings it back into the range where that determines it.
"""

from __future__ import annotations

import random
from collections.abc import Sequence
from functools import partial, reduce
from typing import Any, TypeAlias

import numpy as np
from flint import fmpz_mat, nmod_mat
from numpy.typing import NDArray

from symtrek.algebra.echelon import echelon_form, pivot_columns

Integers: TypeAlias = NDArray[np.signedinteger[Any]]

_DIGIT_BITS = 21
_LONGEST_SUM = 680  # a float holds the sum of three times so many products of two digits exactly
_CELLS_AT_ONCE = 1 << 21  # the steps of a product or a conversion take many times a matrix's own memory
_CELLS_IN_CACHE = 1 << 15


def random_residues(source: random.Random, prime: int, *shape: int) -> Integers:
    """Independent and uniform residues."""
    return np.random.default_rng(source.getrandbits(128)).integers(prime, size=shape)


def plus(left: Integers, right: Integers, prime: int) -> Integers:
    return _made_positive(left - prime + right, prime)


def times(left: Integers, right: Integers, prime: int) -> Integers:
    """The product, place by place.

    >>> times(np.array([2**60]), np.array([2**60]), 2**61 - 1).tolist() == [2**59]
    True
    """
    if left.ndim > 1 and len(left) > 1 and left.size > _CELLS_IN_CACHE:
        pieces = min(left.size // _CELLS_IN_CACHE + 1, len(left))
        pairs = zip(*(np.array_split(part, pieces) for part in np.broadcast_arrays(left, right)), strict=True)
        return np.vstack([times(part, other, prime) for part, other in pairs])
    high, low, rounded = right >> 31, right & (1 << 31) - 1, left.astype(float)
    part = _residue(left * high, rounded * high, prime)
    return _residue((part << 31) + left * low, part * 2.0**31 + rounded * low, prime)


def matrix_product(left: Integers, right: Integers, prime: int) -> Integers:
    """The product of two matrices, from the products of their digits, which BLAS finds quickly."""
    if len(left) > right.shape[1]:
        return matrix_product(right.T, left.T, prime).T
    if len(right) > _LONGEST_SUM:
        pieces = (slice(start, start + _LONGEST_SUM) for start in range(0, len(right), _LONGEST_SUM))
        products = (matrix_product(left[:, piece], right[piece], prime) for piece in pieces)
        return reduce(partial(plus, prime=prime), products)
    if right.shape[1] > (step := max(_CELLS_AT_ONCE // max(*left.shape, 1), 1)):
        starts = range(0, right.shape[1], step)
        return np.hstack([matrix_product(left, right[:, start : start + step], prime) for start in starts])
    shifted = [left]
    for _ in range(2):
        shifted.append(_residue(shifted[-1] << _DIGIT_BITS, shifted[-1] * 2.0**_DIGIT_BITS, prime))
    low, middle, high = np.split(_digits(np.hstack(shifted)) @ _digits(right), 3)
    wrapped = (high.astype(np.int64) << _DIGIT_BITS) + middle.astype(np.int64) << _DIGIT_BITS
    rounded = (high * 2.0**_DIGIT_BITS + middle) * 2.0**_DIGIT_BITS + low
    return _residue(wrapped + low.astype(np.int64), rounded, prime)


def to_flint(matrix: Integers, prime: int) -> nmod_mat:
    rows, columns = matrix.shape
    if matrix.size <= _CELLS_AT_ONCE:  # python-flint reads integers more quickly than residues
        return nmod_mat(fmpz_mat(rows, columns, matrix.ravel().tolist()), prime)
    converted = nmod_mat(rows, columns, prime)
    for row, cells in enumerate(matrix):
        for column, cell in enumerate(cells.tolist()):
            converted[row, column] = cell
    return converted


def from_flint(matrix: nmod_mat, rows: int, columns: Sequence[int]) -> Integers:
    """These columns of the first so many rows."""
    cells = [int(matrix[row, column]) for row in range(rows) for column in columns]
    return np.array(cells, dtype=np.int64).reshape(rows, len(columns))


def nullspace(matrix: Integers, prime: int) -> tuple[list[int], Integers]:
    """The columns that depend on earlier ones and, for each, a row that holds the relation which shows it."""
    reduced, pivots = echelon_form(to_flint(matrix, prime))
    dependent = sorted(set(range(matrix.shape[1])).difference(pivots))
    relations = np.zeros((len(dependent), matrix.shape[1]), dtype=np.int64)
    relations[:, pivots] = from_flint(reduced, len(pivots), dependent).T
    relations[range(len(dependent)), dependent] = prime - 1
    return dependent, relations


def independent_rows(matrix: Integers, prime: int) -> list[int]:
    """The rows that are independent of the earlier ones. The search ends once they are a basis."""
    rows, columns = matrix.shape
    tried = 2 * columns
    while len(found := pivot_columns(to_flint(matrix[:tried].T, prime))) < columns and tried < rows:
        tried *= 4
    return found


def rank_of(matrix: Integers, prime: int) -> int:
    """The rank. Of a tall matrix, a sample of rows is eliminated, and the rest multiplied by its kernel."""
    rank = 0
    while True:
        matrix = matrix[matrix.any(axis=1)][:, matrix.any(axis=0)]
        matrix = matrix.T if len(matrix) < matrix.shape[1] else matrix
        rows, columns = matrix.shape
        if rows <= 2 * columns + 20:
            return rank + int(to_flint(matrix, prime).rank())
        sample = np.linspace(0, rows - 1, columns + columns // 4 + 10).astype(np.intp)
        dependent, relations = nullspace(matrix[sample], prime)
        rank += int(columns) - len(dependent)
        if not dependent:
            return rank
        matrix = matrix_product(matrix, relations.T, prime)


def _digits(matrix: Integers) -> NDArray[np.float64]:
    """The three digits of each residue, lowest first, in three matrices that stand one below the other."""
    mask = (1 << _DIGIT_BITS) - 1
    return np.concatenate(
        [matrix & mask, matrix >> _DIGIT_BITS & mask, matrix >> 2 * _DIGIT_BITS], dtype=float
    )


def _residue(wrapped: Integers, rounded: NDArray[np.floating[Any]], prime: int) -> Integers:
    """Integers of up to 2⁴⁰ times the prime, given modulo 2⁶⁴ and as floats, modulo the prime."""
    return _made_positive(wrapped - np.rint(rounded * (1 / prime)).astype(np.int64) * prime, prime)


def _made_positive(residues: Integers, prime: int) -> Integers:
    residues += residues >> 63 & prime
    return residues
