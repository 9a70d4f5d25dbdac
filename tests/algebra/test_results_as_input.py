"""One result serves as the input of the next question."""

import math

import pytest

import symtrek as st


def test_a_generator_is_an_expression():
    (generator,) = st.ideal(st.parse_graph("1 -> 2 -> 3"), degree=2).generators
    assert st.identity(st.parse_graph("1 <- 2 -> 3"), generator).vanishes is True
    assert st.identity(st.parse_graph("1 -> 2 <- 3"), generator).vanishes is False


@pytest.mark.parametrize("sides", [[[1, 2], [3, 4]], [[1], [3]], [[3], [3], [4]], [[1], [2]], [[1], [1]]])
def test_the_factors_of_a_fraction_multiply_to_it(sides):
    minor = st.cumulants(st.parse_graph("1 -> 3; 2 -> 4; 3 -> 4 -> 3")).det(*sides)
    constant, factors = minor.factor()
    assert minor == constant * math.prod(f**exponent for f, exponent in factors)


def test_a_denominator_is_split_into_irreducible_factors():
    weight = st.Polynomial.of(st.lam(1, 2))
    constant, factors = (weight / (2 - 2 * weight**2)).factor()
    assert 2 * constant == -1
    assert dict(factors) == {weight: 1, weight - 1: -1, weight + 1: -1}


def test_what_one_graph_implies_is_tested_on_another():
    chain, fork, collider = map(st.parse_graph, ["1 -> 2 -> 3", "1 <- 2 -> 3", "1 -> 2 <- 3"])
    ideal = st.ideal(chain, degree=2)
    for implied in lambda: ideal, lambda: ideal.generators, lambda: st.constraints(chain):
        assert st.identity(fork, implied()).vanishes is True
        assert st.identity(collider, implied()).vanishes is False


def test_a_constraint_keeps_its_tensor():
    apart, sides = st.parse_graph("1; 2; 3; 4"), ((1,), (2,), (3,), (4,))
    for moments, value in (False, 0), (True, st.eps(1, 2) * st.eps(3, 4)):
        (constraint,) = (c for c in st.constraints(apart, 4, 1, moments=moments) if c.sides == sides)
        assert st.expand(st.parse_graph("1 <-> 2; 3 <-> 4"), constraint) == value
