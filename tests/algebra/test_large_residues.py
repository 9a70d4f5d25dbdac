import random

import numpy as np
import pytest

from symtrek.algebra import large_residues as residues

PRIMES = [101, 2**61 - 1, 2**62 - 57]


def with_extremes(source, prime, *shape):
    matrix = residues.random_residues(source, prime, *shape)
    matrix[0], matrix[:, 0], matrix[-1, -1] = prime - 1, prime - 1, 0
    return matrix


@pytest.mark.parametrize("prime", PRIMES)
@pytest.mark.parametrize("shape", [(2, 2, 2), (9, 40, 3), (3, 1500, 4)])
def test_products_against_python_integers(prime, shape):
    source, (rows, inner, columns) = random.Random(0), shape
    left, other = (with_extremes(source, prime, rows, inner) for _ in range(2))
    right = with_extremes(source, prime, inner, columns)
    exact = left.astype(object)
    assert (residues.plus(left, other, prime) == (exact + other.astype(object)) % prime).all()
    assert (residues.times(left, other, prime) == exact * other.astype(object) % prime).all()
    assert (residues.matrix_product(left, right, prime) == exact @ right.astype(object) % prime).all()


def test_the_rank_of_a_tall_matrix_counts_rows_outside_the_sample():
    source, prime = random.Random(0), PRIMES[1]
    left, right = (residues.random_residues(source, prime, *shape) for shape in [(400, 3), (3, 8)])
    matrix = residues.matrix_product(left, right, prime)
    assert residues.rank_of(matrix, prime) == 3
    matrix[1:3] = residues.random_residues(source, prime, 2, 8)
    assert residues.rank_of(matrix, prime) == residues.rank_of(matrix.T, prime) == 5
    assert residues.rank_of(np.zeros((4, 2), dtype=np.int64), prime) == 0


def test_large_matrices_are_multiplied_and_converted_in_pieces(monkeypatch):
    prime, source = 2**61 - 1, random.Random(0)
    left, right = (residues.random_residues(source, prime, *shape) for shape in [(5, 7), (7, 9)])
    expected = (left.astype(object) @ right.astype(object) % prime).tolist()
    monkeypatch.setattr(residues, "_CELLS_AT_ONCE", 15)
    monkeypatch.setattr(residues, "_LONGEST_SUM", 3)
    monkeypatch.setattr(residues, "_CELLS_IN_CACHE", 20)
    assert (
        residues.times(left, left[0], prime) == left.astype(object) * left[0].astype(object) % prime
    ).all()
    assert residues.matrix_product(left, right, prime).tolist() == expected
    product = residues.to_flint(left, prime) * residues.to_flint(right, prime)
    assert residues.from_flint(product, 5, range(9)).tolist() == expected
