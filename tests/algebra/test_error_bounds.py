"""The bounds behind "probably zero". One that is too small would go unnoticed by any random case."""

import random
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as hs
from support import complete_dag, digits, tensor_of

import symtrek as st
from symtrek.algebra import zero_test
from symtrek.algebra.batch import chance_of_false_zero
from symtrek.algebra.entry_bounds import bound_of_any_entry
from symtrek.algebra.error_bounds import LARGE_PRIMES, Bound, Bounds, Extent, Primes, points_needed
from symtrek.strategies import cyclic_graphs


@pytest.mark.parametrize(
    ("degree", "bits", "points", "bits_a_point"),
    [
        (0, 0, 2, 61),
        (16, 60, 2, 57),
        (17, 60, 2, 56),
        (0, 61, 2, 54),  # one of the 2⁵⁵ primes can divide a coefficient
        (64, 61, 2, 54),
        (65, 61, 2, 53),
        (2**30, 0, 3, 31),
        (2**53, 0, 8, 8),
    ],
)
def test_the_points_that_bring_the_error_below_2_to_the_minus_64(degree, bits, points, bits_a_point):
    assert points_needed(Extent(degree, bits)) == st.ZeroAtPoints(points, degree, points * bits_a_point)


def test_the_prime_has_62_bits():
    primes = {LARGE_PRIMES.draw(random.Random(seed)) for seed in range(20)}
    assert len(primes) == 20
    assert {prime.bit_length() for prime in primes} == {62}


def test_the_extent_of_an_entry():
    # At position v end 2^v paths, the longest of v edges. Four sides fall into at most two blocks.
    bounds = Bounds(complete_dag(4), [3])
    assert bounds.entry((2, 3, 3, 3), moments=False).extent == (11 + 1, 11)
    assert bounds.entry((2, 3, 3, 3), moments=True).extent == (11 + 2, 11 + 5)  # 4! ≤ 2⁵


def test_the_extent_of_a_minor():
    # Without edges an entry has degree 1 and one term; a determinant of order 3 and size 4 has 24² < 2¹⁰.
    minor = st.Minor.of(st.Graph(vertices=[1, 2, 3, 4]), digits("1234 1234 1234"))
    assert zero_test.extent_of_minor(minor) == (4, 10)


def test_the_arithmetic_of_bounds():
    bounds, f, g = (
        Bounds(complete_dag(2), []),
        Bound(Extent(1, 2), Extent(0, 3)),
        Bound(Extent(4, 5), Extent(2, 6)),
    )
    assert g.extent == (4 + 2, 5 + 6)
    assert bounds.number(Fraction(-5, 3)) == ((0, 3), (0, 2))
    assert bounds.number(Fraction(1, 4)) == ((0, 0), (0, 2))
    assert bounds.variable(st.Parameter.lam(1, 2)) == ((1, 0), (0, 0))
    assert bounds.variable(st.Parameter.phi(*[1] * 6)) == ((3, 10), (0, 0))  # at most 6! ≤ 2¹⁰ partitions
    assert bounds.sum([f, g]) == ((4 + 2, 5 + 9 + 1), (2, 9))  # over the product of the denominators
    assert bounds.product([f, g]) == ((5, 7), (2, 9))
    assert bounds.power(f, 5) == ((5, 10), (0, 15))
    assert bounds.power(g, 0) == ((2, 6), (2, 6))  # the denominator is still used
    assert bounds.power(g, -1) == ((4, 12), (6, 11))  # d²/(g·d)
    # The slices add up to (6, 11)/(2, 6), (2, 0)/1 and (1, 5)/(0, 3), and there are 2!³ terms.
    slices = [[g], [Bound(Extent(2, 0))], [f]]
    assert bounds.any_minor(slices, 2, 4) == ((6 + 2 + 2, 11 + 5 + 3 + 9), (2, 9))
    cells = [Bound(Extent(1, 0))] * 4 + [Bound(Extent(3, 0))] * 4
    assert bounds.determinant(cells, 2, 3) == ((1 + 3, 2 + 2 + 2), (0, 0))


@settings(max_examples=40)
@given(hs.data(), cyclic_graphs(max_vertices=4, max_multidirected=1), hs.booleans())
def test_the_bounds_hold_for_rational_functions(data, graph, moments):
    index = data.draw(hs.lists(hs.sampled_from(range(len(graph.vertices))), min_size=2, max_size=3))
    bound = Bounds(graph, index).entry(index, moments=moments)
    entry = tensor_of(graph, moments)[tuple(graph.vertices[v] for v in index)].in_cumulants()
    product = entry.numerator * entry.denominator
    assert product.degree <= bound.extent.degree
    assert sum(abs(term.coefficient) for term in product.terms()) <= 2**bound.extent.bits


def test_the_chance_of_a_false_zero_among_moments():
    # Degree 5·(6·29 + 3). Coefficients are below 5!⁵·(6!·2¹⁷⁴)⁵ < 2⁹⁵², so 32 primes of 30 bits may divide.
    assert chance_of_false_zero(30, 6, 5, moments=True) == Fraction(885, 2**29) + Fraction(32, 26_207_278)
    # Degree 12·(4 + 1), and coefficients below 12!³·2⁴⁸ < 2¹³⁵.
    assert chance_of_false_zero(2, 4, 12, moments=False) == Fraction(60, 2**29) + Fraction(4, 26_207_278)


def test_the_extent_of_an_entry_on_a_cycle():
    # Four vertices have one parent each. So a determinant has at most 2⁴ terms and degree 4, and the four
    # cofactors in a column have at most 2⁶ terms and degree 3.
    bounds = Bounds(st.parse_graph("1 -> 2 -> 3 -> 1; 3 -> 4"), [3])
    assert bounds.entry((3, 3), moments=False) == ((2 * 3 + 1, 2 * 6), (2 * 4, 2 * 4))


def test_one_bound_for_all_entries():
    # The last vertex has the most paths: 2³, the longest of 3 edges.
    assert bound_of_any_entry(complete_dag(4), [3, 1], 3, moments=False) == ((3 * 3 + 1, 3 * 3), (0, 0))


def test_the_error_bound_is_the_power_of_two():
    assert st.ZeroAtPoints(2, 1, 70).error_bound == Fraction(1, 2**70)


def test_every_prime_of_the_size_is_drawn_and_no_other():
    source = random.Random(0)
    assert {Primes(4, 2).draw(source) for _ in range(50)} == {11, 13}
