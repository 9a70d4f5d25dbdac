import pickle
from fractions import Fraction

import numpy as np
import pytest
import sympy
from hypothesis import example, given
from hypothesis import strategies as hs
from support import complete_dag, digits

import symtrek as st
from symtrek.limits import Budget

P = st.Polynomial.of
X, Y, Z = st.lam(1, 2), st.lam(2, 3), st.eps(1, 1)
SYMBOLS = [X, Y, Z, st.eps(1, 2, 2), st.lam("x_1", "R&D"), st.lam(1, 12), st.lam(11, 2)]

monomials = hs.builds(
    lambda c, factors: sympy.Rational(c) * sympy.Mul(*factors),
    hs.fractions(-9, 9, max_denominator=3),
    hs.lists(hs.sampled_from(SYMBOLS), max_size=4),
)
expressions = hs.lists(monomials, max_size=4).map(lambda terms: sympy.Add(*terms))


@given(expressions, expressions, hs.integers(0, 6))
def test_arithmetic_agrees_with_sympy(f, g, exponent):
    assert (P(f) + P(g)).to_sympy() == f + g
    assert (P(f) - P(g)).to_sympy() == (f - P(g)).to_sympy() == f - g
    assert (P(f) * P(g)).to_sympy() == sympy.expand(f * g)
    assert (P(f) ** exponent).to_sympy() == sympy.expand(f**exponent)
    assert (P(f) / -3).to_sympy() == f / -3
    assert (P(f) == P(g)) is (f == g)


@given(expressions)
def test_a_polynomial_is_a_value(f):
    same = P(f) + P(st.eps(9, 9)) - P(st.eps(9, 9))
    assert same == P(f) == pickle.loads(pickle.dumps(same))
    assert hash(same) == hash(P(f))
    assert str(same) == str(P(f))
    assert len(same) == (len(sympy.Add.make_args(f)) if f else 0)
    assert {parameter.to_sympy() for parameter in same.parameters} == f.free_symbols


@given(expressions, hs.lists(hs.fractions(-5, 5, max_denominator=4), min_size=7, max_size=7))
def test_evaluation(f, values):
    point = dict(zip(SYMBOLS, values, strict=True))
    expected = f.subs(point)
    assert P(f).evaluate(point) == expected
    assert P(f).evaluate(point, modulus=101) == expected.p * pow(expected.q, -1, 101) % 101


def test_factoring():
    constant, factors = P(-3 * X**2 * (Y + Z) * (Y - Z) / 2).factor()
    assert abs(constant) == Fraction(3, 2)
    assert factors[0] == (X, 2)
    assert constant * factors[1][0] * factors[2][0] == -3 * (Y**2 - Z**2) / 2
    assert P(0).factor() == (0, ())
    with pytest.raises(st.TooLarge, match="3 terms are past the limit of 2"):
        P(X + Y + Z).factor(max_terms=2)


def test_moments_meet_cumulants():
    graph = st.parse_graph("1 -> 2 -> 3; 1 -> 3")
    C, N = st.cumulants(graph), st.moments(graph)
    assert N[2, 3] == C[2, 3]
    assert hash(N[2, 3]) == hash(C[2, 3])
    assert (N[3, 3, 3, 3] - C[3, 3, 3, 3] - 3 * C[3, 3] ** 2).is_zero
    assert N[3, 3, 3, 3] != C[3, 3, 3, 3]
    k = {order: st.eps(*[1] * order) for order in range(2, 7)}
    assert N[(1,) * 6].in_cumulants().to_sympy() == k[6] + 15 * k[4] * k[2] + 10 * k[3] ** 2 + 15 * k[2] ** 3
    assert {parameter.kind for parameter in (N[2, 3] * N[1, 1] + 1).parameters} == {"lam", "phi"}


def test_wide_rings_combine():
    path = [st.Parameter.lam(i, i + 1) for i in range(300)]
    halves = st.Polynomial.product(path[:200]) * st.Polynomial.product(path[100:])
    assert halves == st.Polynomial.product(path + path[100:200])


@given(hs.lists(hs.text(min_size=1), min_size=2, max_size=3))
@example(["]", "]", '","'])
def test_a_symbol_names_its_parameter(names):
    for parameter in st.Parameter.lam(*names[:2]), st.Parameter.eps(*names), st.Parameter.phi(*names[:1] * 3):
        assert st.Parameter.from_symbol(parameter.to_sympy()) == parameter


def test_symbols_keep_vertices_apart():
    assert len({st.lam(1, 12), st.lam(11, 2), st.lam("1_1", 2), st.lam(1, "1_2"), st.lam(2, 11)}) == 5
    assert st.eps(10, "2", 2) == st.eps(2, 2, 10)


def test_text():
    assert str(P(2 * X * Z - Y**12 + sympy.Rational(1, 2))) == "2·λ₁₂ε₁₁ − λ₂₃¹² + 1/2"
    assert str(P(st.lam(1, 12) * st.eps("R&D cost", 1) ** 2)) == 'λ[1,12]·ε[1,"R&D cost"]²'
    assert (str(P(0)), str(P(-1)), str(P(-X))) == ("0", "−1", "−λ₁₂")
    assert P(2 * X**2 * Z - 1).to_json() == {"terms": 2, "text": "2*lambda_1_2**2*epsilon_1_1 - 1"}
    assert repr(st.cumulants(complete_dag(6)).det(*digits("456 356 246"))).endswith("(2,899 more terms)")


def test_a_product_in_portions():
    base = P((X + Y + Z + 1) ** 6)
    assert base.times(base, Budget(max_terms=500)) == sympy.expand((X + Y + Z + 1) ** 12)  # 455 terms
    with pytest.raises(st.TooLarge):
        base.times(base, Budget(max_terms=400))


@pytest.mark.parametrize("base", [X + Y, 2 * X, X / 2, X + Y + Z + 1])
def test_a_huge_power_is_refused(base):
    with pytest.raises(st.TooLarge):
        P(base) ** 10**12
    assert (P(X) ** 10**12).degree == 10**12


@pytest.mark.parametrize(
    ("action", "complaint"),
    [
        (lambda: P(X) * 0.5, "exact"),
        (lambda: P(0.5 * X), "exact"),
        (lambda: P(X) / 0, "divisor is zero"),
        (lambda: P(X).power(-1), "exponent"),
        (lambda: P(X) ** 0.5, "exponent"),
        (lambda: P(X) ** Fraction(1, 2), "exponent"),
        (lambda: P(1 / X), "is not a polynomial"),
        (lambda: P(sympy.Symbol("x")), "not a parameter"),
        (lambda: P(X * Y).evaluate({X: 1}), "lambda_2_3 has none"),
        (lambda: P(X).evaluate({X: 0.5}), "integer or a fraction"),
        (lambda: P(X / 2).evaluate({X: 1}, modulus=4), "prime to the denominators"),
        (lambda: P(X).evaluate([1]), "must be a dictionary"),
        (lambda: P(X).evaluate({X: 1}, modulus=2.5), "modulus must be a whole number"),
        (lambda: P(X + Y).head(-1), "count must be"),
        (lambda: st.eps(1), "two or more"),
        (lambda: st.phi(1, 2), "one vertex"),
    ],
)
def test_bad_input(action, complaint):
    with pytest.raises(st.QueryError, match=complaint):
        action()


def test_fractions_are_kept_in_lowest_terms():
    assert P(X / 2) != P(X)
    assert P(X / 2) + P(X / 2) == P(X)
    assert P(X / 6) * 4 == P(2 * X / 3)


def test_the_least_modulus():
    assert P(X + 2).evaluate({X: 1}, modulus=2) == 1
    with pytest.raises(st.QueryError, match="2 or more"):
        P(X).evaluate({X: 1}, modulus=1)


def test_what_has_cancelled_is_gone():
    assert (P(X + Y) - Y).parameters == (st.Parameter.lam(1, 2),)
    assert (P(X) - X) ** 7 == 0


def test_rings_of_one_width_are_not_confused():
    assert ((P(X + Y) - X) * P(Y + Z)).to_sympy() == Y**2 + Y * Z
    assert ((P(Z + Y) - Z) * P(Y + X)).to_sympy() == Y**2 + Y * X
    assert ((P(Z + X) - Z) * P(Y + X)).to_sympy() == X**2 + Y * X


def test_a_constant_behaves_as_its_number():
    assert hash(P(3)) == hash(3)
    assert {type(term.coefficient) for term in P(X / 2 + Y).terms()} == {Fraction, int}


def test_factors_with_large_coefficients():
    small, large = P(X**2 + 3), P(3 * X**2 + 2**70)
    assert (-2 * small * large).factor() == (-2, ((small, 1), (large, 1)))


def test_a_product_of_fractions_rewrites_moments_that_meet_cumulants():
    product = (1 / P(st.phi(3, 3))) * (1 / P(st.eps(2, 2)))
    assert product.evaluate({st.eps(2, 2): 2, st.eps(3, 3): 3}) == Fraction(1, 6)


def test_a_deep_continued_fraction():
    value = st.expand(st.parse_graph("1 -> 2"), "1/(l[1,2] + " * 40 + "0" + ")" * 40)
    assert value.evaluate({st.lam(1, 2): 1}) == Fraction(
        102_334_155, 165_580_141
    )  # Fibonacci numbers 40 and 41


@pytest.mark.parametrize("number", [np.uint8(3), np.int8(-128), np.uint64(2**63)])
def test_numpy_integers_do_not_overflow(number):
    assert P(X) - number == X - int(number)
    assert 1 / P(X) - number == 1 / X - int(number)
    assert (1 / P(X)) ** np.int8(-128) == X**128


def test_quotients_are_operands():
    assert P(X) + 1 / Y == 1 / Y + P(X) == (X * Y + 1) / Y
    assert P(X) * (1 / Y) == (1 / Y) * P(X) == X / Y
    assert P(X) - 1 / Y == (X * Y - 1) / Y
    assert P(X + 1) ** -2 == 1 / (X + 1) ** 2
    assert type(P(X) * ((Y**2 - 1) / (Y - 1))) is type(P(X) ** 0) is st.Polynomial


@pytest.mark.parametrize("f", [X**2 * Y + Z / 2, (X + Z) / (X * Y - 1) ** 2, Z / X, X / (X + Y) / Y**3])
@pytest.mark.parametrize("values", [{X: 1 / Y}, {X: (Y + 2) / Z**2, Y: X}, {X: Y / (1 + X), Y: 3 / X}])
def test_quotients_are_substituted(f, values):
    if (X * Y - 1) ** -2 in f.args and values == {X: 1 / Y}:
        with pytest.raises(st.QueryError, match="denominator is zero"):
            st.RationalFunction.of(f).subs(values)
        return
    found = (P if f.is_polynomial() else st.RationalFunction.of)(f).subs(values)
    assert sympy.cancel(found.to_sympy() - f.subs(values, simultaneous=True)) == 0
    assert sympy.gcd(found.numerator.to_sympy(), found.denominator.to_sympy()).is_number


def test_moments_are_evaluated_at_the_point_of_a_proof():
    tensor, sides = st.moments(st.parse_graph("1 -> 2")), [[1, 2]] * 4
    proof = tensor.evaluate(*sides)
    assert tensor.det(*sides).evaluate(proof.point, modulus=proof.prime) == proof.value
    with pytest.raises(st.QueryError, match="phi_2_2 has none"):
        P(st.phi(1, 1) * st.phi(2, 2)).evaluate({st.phi(1, 1): 1, st.eps(1, 1): 2, st.eps(2, 2): 3})


def test_a_value_that_would_not_fit_is_refused():
    assert (P(X) ** 10**12).evaluate({X: -1}) == 1
    with pytest.raises(st.TooLarge, match="bits"):
        (P(X) ** 10**12).evaluate({X: 2})


def test_a_determinant_beyond_the_floats():
    with pytest.raises(st.QueryError, match="too large for a float"):
        st.hyperdeterminant([[1e200, 0], [0, -1e200]])
    assert st.hyperdeterminant([[10**200, 0], [0, 10**200]]) == 10**400


def test_cumulants_as_variables_of_a_moment():
    k2, k4, fourth = st.eps(1, 1), st.eps(1, 1, 1, 1), P(st.phi(1, 1, 1, 1))  # φ₁₁₁₁ = κ₄ + 3κ₂²
    assert (fourth.diff(k2), fourth.subs({k4: 0})) == (6 * k2, 3 * k2**2)
    assert (fourth.diff(st.phi(1, 1, 1, 1)), fourth.subs({st.phi(1, 1, 1, 1): X})) == (1, X)
    for mixed in lambda: P(k2).diff(st.phi(1, 1)), lambda: fourth.subs({k2: 1, st.phi(1, 1): 2}):
        with pytest.raises(st.QueryError, match="use eps in place of phi"):
            mixed()


def test_the_type_of_a_result_follows_the_operands():
    assert type(P(X) / 2) is type(P(X).subs({X: Y})) is st.Polynomial
    assert P(X * Y).subs({X: 2, Y: 1 / Z}) == 2 / Z
    assert P(X).factor(max_terms=1) == (1, ((X, 1),))
