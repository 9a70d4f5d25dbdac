"""Quotients of polynomials, held against SymPy and against their normal form."""

from fractions import Fraction

import pytest

import symtrek as st
from symtrek.limits import Budget

P, R = st.Polynomial.of, st.RationalFunction.of
X, Y, E, PHI = st.lam(1, 2), st.lam(2, 3), st.eps(1, 1), st.phi(1, 1)


@pytest.mark.parametrize(
    ("value", "numerator", "factors"),
    [
        (lambda: R(1 / (X - 1)), -1, {1 - X: 1}),  # the constant term is positive, as in det(I − Λ)
        (lambda: R(1 / (X * Y - 1)) ** 2, 1, {1 - X * Y: 2}),
        (lambda: R(1 / (Y - X)), -1, {X - Y: 1}),  # without one, the first term is
        (lambda: R(1 / (X**2 - Y)), 1, {X**2 - Y: 1}),
        (lambda: R(1 / (1 - X) ** 2).subs({X: Y + 2}), 1, {Y + 1: 2}),
        (lambda: R(1 / (1 - X) ** 3).subs({X: Y + 2}), -1, {Y + 1: 3}),
        (lambda: P(1 + X) / P(1 - X**2), 1, {1 - X: 1}),
        (lambda: P(1 + X) * R(1 / (1 - X**2)) ** 2, 1, {1 - X: 2, 1 + X: 1}),
        (lambda: P(3 * X) / P(6 * X**2 * Y + 6 * X**3), Fraction(1, 2), {X: 1, X + Y: 1}),
        (lambda: 2 / R(X / Y), 2 * Y, {X: 1}),
        (lambda: R(X / Y) ** 0, 1, {}),
        (lambda: R(0) ** 0, 1, {}),
        (lambda: R(0) / Y, 0, {}),
    ],
)
def test_the_normal_form(value, numerator, factors):
    found = value()
    assert found.numerator == numerator
    assert dict(found.denominator_factors) == {P(factor): exponent for factor, exponent in factors.items()}


def test_moments_are_rewritten_only_where_they_meet_cumulants():
    assert (R(PHI / X) * Y).parameters == P(PHI * X * Y).parameters
    assert (R(1 / PHI) * R(1 / st.eps(2, 2))).parameters == P(E * st.eps(2, 2)).parameters


def test_equal_values_have_one_hash():
    equal = [R(X / (PHI + Y)), R(X / (E + Y)), R(X * (1 + X) / (E + Y)) / (1 + X)]
    assert len(set(equal)) == 1
    assert len({R(X + 2), P(X + 2)}) == len({R(Fraction(1, 2)), Fraction(1, 2), 0.5}) == 1
    assert R(X / Y) != 0.5


def test_a_pole_in_one_factor():
    value = R(1 / (1 - X)) * R(1 / Y)
    for action in value.evaluate, value.subs:
        with pytest.raises(st.QueryError, match="the denominator is zero"):
            action({X: 1, Y: 2})


def test_the_constant_of_a_denominator_that_is_not_in_normal_form():
    assert st.RationalFunction(P(1), [(P(2 * X + 2), 3)]).factor() == (Fraction(1, 8), ((X + 1, -3),))


def test_json_has_the_names_of_the_symbols():
    assert R(E / X).to_json() == {"terms": 1, "text": "epsilon_1_1/lambda_1_2"}


def test_cancelling_looks_at_the_clock():
    with pytest.raises(st.Undecided, match="time limit"):
        R(X).times(R(1 / Y), Budget(timeout=1e-9))
