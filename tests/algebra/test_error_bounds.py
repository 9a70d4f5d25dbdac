"""The bounds behind "probably zero". One that is too small would go unnoticed by any random case."""

import random
from fractions import Fraction

import pytest
from support import complete_dag, digits

import symtrek as st
from symtrek.algebra import modular
from symtrek.algebra.batch_points import chance_of_false_zero
from symtrek.algebra.evaluation import Bound, Bounds
from symtrek.algebra.modular import Extent, Extents
from symtrek.algebra.point import Point
from symtrek.limits import Budget


@pytest.mark.parametrize(
    ("degree", "bits", "points", "bits_a_point"),
    [
        (0, 0, 2, 61),
        (16, 60, 2, 57),
        (17, 60, 2, 56),
        (0, 61, 2, 55),  # one of the 2⁵⁵ primes can divide a coefficient
        (1, 61, 2, 54),
        (2**30, 0, 3, 31),
        (2**53, 0, 8, 8),
    ],
)
def test_the_points_that_bring_the_error_below_2_to_the_minus_64(degree, bits, points, bits_a_point):
    assert Extent(degree, bits).points_needed() == st.ZeroAtPoints(points, degree, points * bits_a_point)


def test_the_prime_has_62_bits():
    primes = {Point(st.Graph(), random.Random(seed), Budget()).prime for seed in range(20)}
    assert len(primes) == 20
    assert {prime.bit_length() for prime in primes} == {62}


def test_the_extent_of_an_entry():
    # At position v end 2^v paths, the longest of v edges. Four sides fall into at most two blocks.
    extents = Extents(complete_dag(4), [3])
    assert extents.of_entry((2, 3, 3, 3), moments=False) == (11 + 1, (2**11).bit_length())
    assert extents.of_entry((2, 3, 3, 3), moments=True) == (11 + 2, (24 * 2**11).bit_length())


def test_the_extent_of_a_minor(monkeypatch):
    # Without edges an entry has degree 1 and one term; a determinant of order 3 and size 4 has 24² < 2¹⁰.
    monkeypatch.setattr(modular, "zero_test", lambda graph, value, extent, **_: extent)
    minor = st.Minor.of(st.Graph(vertices=[1, 2, 3, 4]), digits("1234 1234 1234"))
    assert modular.evaluate_minor(minor, budget=Budget()) == (4, 4 + 10)


def test_the_arithmetic_of_bounds():
    bounds, f, g = Bounds(complete_dag(2), []), Bound(1, 2, 3), Bound(4, 5, 6)
    assert f.extent == (1, 2 + 3)
    assert bounds.number(Fraction(-5, 3)) == (0, 3, 2)
    assert bounds.number(Fraction(1, 4)) == (0, 1, 2)
    assert bounds.variable(st.Parameter.lam(1, 2)) == (1, 0, 0)
    assert bounds.variable(st.Parameter.phi(*[1] * 6)) == (3, 6 * 3, 0)  # at most 6⁶ < 8⁶ partitions
    assert bounds.sum([f, g]) == (4, 5 + 9 + 2, 9)  # over the product of the denominators
    assert bounds.product([f, g]) == (5, 7, 9)
    assert bounds.power(f, 5) == (5, 10, 15)
    assert bounds.power(f, 0) == (0, 0, 3)  # the denominator is still used
    # The slices add up to (4, 12, 6), (2, 1, 0) and (1, 6, 3), and there are at most (2²)³ < 2¹² terms.
    assert bounds.any_minor([[g], [Bound(2, 0, 0)], [f]], 2, 4) == (4 + 2, 12 + 6 + 12, 9)
    assert bounds.determinant([Bound(1, 0, 0)] * 4 + [Bound(3, 0, 0)] * 4, 2, 3) == (1 + 3, 3 + 3 + 8, 0)


def test_the_chance_of_a_false_zero_among_moments():
    # Degree 5·(6·29 + 3). Coefficients are below 5!⁵·(6!·2¹⁷⁴)⁵ < 2⁹⁵², so 32 primes of 30 bits may divide.
    assert chance_of_false_zero(30, 6, 5, moments=True) == Fraction(885, 2**29) + Fraction(32, 26_207_278)
    # Degree 12·(4 + 1), and coefficients below 12!³·2⁴⁸ < 2¹³⁵.
    assert chance_of_false_zero(2, 4, 12, moments=False) == Fraction(60, 2**29) + Fraction(4, 26_207_278)
