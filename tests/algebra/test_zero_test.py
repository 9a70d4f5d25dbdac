"""Minors and expressions at a point, on cases small enough to work out from the definitions."""

import random
from fractions import Fraction
from itertools import islice, pairwise

import pytest
from support import digits, tensor_of

import symtrek as st
from symtrek.algebra.evaluation import residues
from symtrek.algebra.model import Model
from symtrek.algebra.model_at import ModelAt, random_values
from symtrek.algebra.zero_test import confirm_zero, iter_random_points, minor_at
from symtrek.evidence import collecting_error_bounds
from symtrek.expressions.parser import parse_expression, parse_matrix
from symtrek.limits import Budget

PRIME = 1009
EDGE = st.parse_graph("1 -> 2")


def at_a_point(graph, budget=None):
    """Every weight is 2, and every noise cumulant is its order plus its first vertex."""
    return ModelAt(
        Model(graph), PRIME, lambda p: 2 if p.kind == "lam" else len(p.names) + int(p.names[0]), budget
    )


@pytest.mark.parametrize(
    ("graph", "sides", "moments", "value"),
    [
        ("1 -> 2", "12 12", False, 3 * 4),  # ε₁₁ε₂₂
        ("1 -> 2", "12 21", True, -3 * 4),
        ("1 -> 2", "1 2 2", False, 2**2 * 4),  # λ₁₂²ε₁₁₁
        ("1 -> 2 -> 3", "23 12 12", False, 2 * 2 * 2 * 4 * 5),  # 2λ₁₂λ₂₃ε₁₁₁ε₂₂₂
        ("1 -> 2 -> 3", "12 23 12", True, 0),
        ("1", "1 1 1 1", False, 5),
        ("1", "1 1 1 1", True, 5 + 3 * 3**2),  # κ₄ + 3κ₂²
        ("1; 2", "12 12 12 12", False, 5 * 6),
        ("1; 2", "12 12 12 12", True, (5 + 3 * 3**2) * (6 + 3 * 4**2) + 3 * (3 * 4) ** 2),
    ],
)
def test_a_minor_at_a_point(graph, sides, moments, value):
    minor = st.Minor.of(st.parse_graph(graph), digits(sides), moments=moments)
    assert minor_at(minor, at_a_point(minor.graph)) == value % PRIME


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("3/2 * C[1,2]", 9),
        ("C[2,2] / E[2,2]^2", 1),
        ("(C[1,1] - 3)^0", 1),
        ("det [[1, 2], [3, C[1,2]]]", 0),
        ("N[1,1,1,1] - phi[1,1,1,1] + E[1,2]", 0),
    ],
)
def test_an_expression_at_a_point(text, value):
    assert residues([parse_expression(text)], at_a_point(EDGE)) == [value]


@pytest.mark.parametrize("text", ["1/(C[1,1] - 3)", f"C[1,1]/{PRIME}"])
def test_a_pole_of_an_expression(text):
    with pytest.raises(ZeroDivisionError):
        residues([parse_expression(text)], at_a_point(EDGE))


def test_a_block_of_a_large_graph_needs_no_table_of_columns():
    """On a chain C[i,j] = λ^(j − i)·C[i,i], and the columns at 40 vertices would pass the limit."""
    chain, last = st.Graph(pairwise(range(1_000))), range(960, 1_000)
    rows, columns = (",".join(map(str, side)) for side in (last[:20], last[20:]))
    cells = [cell for row in parse_matrix(f"C[{rows}; {columns}]") for cell in row]
    others = [parse_expression(text) for text in ("l[0,1]", "N[0,0,0,0]")]
    *found, weight, moment = residues([*cells, *others], at_a_point(chain, Budget(max_terms=100_000)))
    variances = [sum(4 ** (i - r) * (2 + r) for r in range(i + 1)) for i in last[:20]]
    pairs = zip(last[:20], variances, strict=True)
    assert found == [2 ** (j - i) * variance % PRIME for i, variance in pairs for j in last[20:]]
    assert (weight, moment) == (2, 4 + 3 * 2**2)


def test_a_zero_at_points_records_its_bound():
    with collecting_error_bounds() as bounds:
        st.cumulants(EDGE).evaluate([1], [2])
        assert bounds == []
        found = st.cumulants(st.parse_graph("1; 2")).evaluate([1], [2])
    assert bounds == [found.error_bound] == [Fraction(1, 2**122)]  # degree 1 over 2⁶¹, twice


def test_each_point_and_each_seed_has_its_own_prime():
    def primes(seed):
        return [at.prime for at in islice(iter_random_points(Model(EDGE), seed, Budget()), 3)]

    assert len({*primes(0), *primes(1), *primes(2**20_000)}) == 9
    assert primes(1) == primes(1)


@pytest.mark.parametrize("moments", [False, True])
def test_a_determinant_past_the_limit_is_refused(moments):
    sides = [range(12)] * 3
    with pytest.raises(st.TooLarge, match="even at a point"):
        tensor_of(st.Graph(vertices=range(12)), moments).evaluate(*sides)


def test_a_false_zero_is_caught_unless_that_is_slow():
    with pytest.raises(st.Contradiction, match="zero by a guess"):
        confirm_zero(st.Minor.of(EDGE, digits("12 12 12")), "a guess", Budget())
    long = st.Graph(pairwise(range(2_600)))  # 2,600 ancestors times 8 entries
    assert confirm_zero(st.Minor.of(long, [[2_598, 2_599]] * 3), "a guess", Budget()) is None


def test_a_large_strong_component_is_refused():
    def entry(vertices):
        cycle = st.Graph(pairwise([*range(vertices), 0]))
        return st.cumulants(cycle, max_terms=100_000).evaluate([0], [1])

    assert isinstance(entry(130), st.NonzeroAt)  # its inverse may have 20,000 entries
    with pytest.raises(st.TooLarge, match="the evaluation"):
        entry(150)


def test_the_noise_of_a_wide_edge_is_refused():
    model, budget = Model(st.Graph(multidirected=[range(140)])), Budget(max_terms=100_000)
    assert len(model.free_indices(2, budget)) == 140 * 141 // 2  # of at most 10,000
    with pytest.raises(st.TooLarge, match="the noise tensor"):
        Model(st.Graph(multidirected=[range(100), range(100, 200)])).free_indices(2, budget)


def test_evaluation_looks_at_the_clock():
    at = ModelAt(Model(EDGE), PRIME, random_values(random.Random(0), PRIME))
    at.cumulant((0, 0)), at.column(1)
    at.budget = Budget(timeout=1e-9)
    with pytest.raises(st.Undecided, match="time limit"):
        at.cumulant((0, 1))


@pytest.mark.parametrize("ask", [st.identity, st.expand, lambda graph, text: st.rank(graph, [[text]])])
def test_bad_input_is_refused_whatever_the_rest_would_be(ask):
    hopeless = "(C[2,2] + 1)^(10^9) * det C[" + "; ".join(["1,2"] * 14) + "]"
    with pytest.raises(st.QueryError, match=r"write l\[1,2\]"):
        ask(EDGE, f"{hopeless} + l[2,1]")
    with pytest.raises(st.QueryError, match="unknown vertex 3"):
        ask(EDGE, f"{hopeless} + C[1,3]")


def test_a_bad_seed_is_refused_even_if_no_point_is_needed():
    with pytest.raises(st.QueryError, match="seed must be"):
        st.identity(EDGE, "C[1,2]", seed=-1)
