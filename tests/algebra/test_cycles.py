"""Graphs with cycles: exact fractions, held against matrix inversion, the reference and published values."""

import json
import pickle
import random
from fractions import Fraction
from itertools import combinations, pairwise, product

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as hs
from support import digits, literal_sides, run_cli, tensor_of

import symtrek as st
from symtrek import C, reference
from symtrek.algebra.feedback import Feedback, as_fraction, parameters_within
from symtrek.algebra.model import Model
from symtrek.limits import Budget
from symtrek.polynomials.bounded import Bounded
from symtrek.polynomials.ring import Ring
from symtrek.strategies import cases, cyclic_graphs

TWO, THREE = st.parse_graph("1 -> 2 -> 1"), st.parse_graph("1 -> 2 -> 3 -> 1")
SPIRTES = st.parse_graph("1 -> 3; 2 -> 4; 3 -> 4; 4 -> 3")
D2 = "C[1,1]*C[1,1,2] - C[1,2]*C[1,1,1]"
D3 = "det([[C[1,1],C[1,2],C[2,2]], [C[1,1,1],C[1,1,2],C[1,2,2]], [C[1,1,2],C[1,2,2],C[2,2,2]]])"


@pytest.mark.parametrize(
    ("graph", "expression", "value"),
    [
        (TWO, "C[1,2]", "(l[1,2]*E[1,1] + l[2,1]*E[2,2])/(1 - l[1,2]*l[2,1])^2"),
        (TWO, D2, "l[2,1]*(l[2,1]*E[1,1]*E[2,2,2] - E[1,1,1]*E[2,2])/(1 - l[1,2]*l[2,1])^4"),
        (TWO, D3, "0"),
        (THREE, D3, "0"),
        (SPIRTES, "det C[1,3,4; 2,3,4]", "0"),
        (SPIRTES, "det C[1,2; 3,4]", "l[1,3]*l[2,4]*E[1,1]*E[2,2]/(1 - l[3,4]*l[4,3])"),
    ],
)
def test_known_values(graph, expression, value):
    assert st.expand(graph, expression) == st.expand(graph, value)
    for max_terms, evidence in (10**6, "proved"), (1, "probably zero"):
        found = st.identity(graph, f"{expression} + C[2,2] = {value} + C[2,2]", max_terms=max_terms)
        assert (found.vanishes, found.evidence) == (True, evidence)


def test_a_quadric_of_the_chain_fails_on_the_cycle():
    assert st.identity(THREE, D2).vanishes is False


def test_the_covariances_are_those_of_the_inverse_matrix():
    graph = st.parse_graph("1 -> 2 -> 3 -> 1; 3 -> 2; 3 -> 4 -> 5 -> 4; 1 <-> 5")
    weights = sympy.Matrix(5, 5, lambda i, j: st.lam(i + 1, j + 1) if (i + 1, j + 1) in graph.edges else 0)
    noise = sympy.Matrix(5, 5, lambda i, j: st.eps(i + 1, j + 1) if i == j or {i, j} == {0, 4} else 0)
    point = {symbol: i + 2 for i, symbol in enumerate(sorted((weights + noise).free_symbols, key=str))}
    inverse = (sympy.eye(5) - weights.subs(point)).inv()
    expected = inverse.T * noise.subs(point) * inverse
    for i, j in product(range(5), repeat=2):
        assert st.cumulants(graph)[i + 1, j + 1].evaluate(point) == Fraction(str(expected[i, j]))


@settings(max_examples=150)
@given(
    cases(cyclic_graphs(max_vertices=4, max_multidirected=1), hs.integers(2, 4), max_size=2),
    hs.booleans(),
)
def test_both_routes_agree_with_the_definition(case, moments):
    graph, sides = case
    source = random.Random(1)
    point = {p: source.randrange(2, 10**6) for p in Model(graph).parameters(range(2, len(sides) + 1))}
    literal = {(p.kind, *(p.names if p.kind == "lam" else sorted(p.names))): x for p, x in point.items()}
    at = reference.Graph(graph.vertices, graph.edges, graph.multidirected, point=literal)
    expected = reference.minor(at, literal_sides(sides), moments).get((), 0)
    scale = reference.denominator(at, len(sides) * len(sides[0]))[()]

    verdict = st.check(graph, sides, moments=moments, max_terms=5_000)
    assert verdict.vanishes == (expected == 0)
    assert isinstance(tensor_of(graph, moments).evaluate(*sides), st.ZeroAtPoints) == (expected == 0)
    if (value := verdict.algebra.polynomial) is not None:
        assert value.in_cumulants().evaluate(point) == Fraction(expected) / scale
        for factor, _ in value.denominator_factors:  # reduced
            assert (value.numerator / factor).denominator_factors


def test_an_entry_of_high_order():
    denominator = (1 - st.lam(1, 2) * st.lam(2, 1)) ** 9
    expected = (st.eps(*[1] * 9) + st.lam(2, 1) ** 9 * st.eps(*[2] * 9)) / denominator
    assert st.cumulants(TWO)[(1,) * 9] == expected


def test_the_type_follows_the_graph():
    assert type(st.cumulants(SPIRTES)[1, 1]) is type(st.expand(SPIRTES, 1)) is st.RationalFunction
    assert type(st.cumulants(st.parse_graph("1 -> 2"))[1, 1]) is st.Polynomial


def test_a_fraction_is_printed_as_one_and_can_be_pasted_back():
    entry = st.cumulants(TWO)[1, 2]
    assert str(entry) == "(λ₁₂ε₁₁ + λ₂₁ε₂₂)/(1 − λ₁₂λ₂₁)²"
    assert st.latex(entry, mode="math", letters={"eps2": "w"}) == (
        r"\dfrac{\lambda_{12}w_{11} + \lambda_{21}w_{22}}{(1 - \lambda_{12}\lambda_{21})^{2}}"
    )
    for text in "1 -> 2 -> 1; 2 -> 3 -> 4 -> 3", "a1 -> b -> a1; b -> c -> d -> c":
        graph = st.parse_graph(text)
        entry = st.cumulants(graph)[graph.vertices[0], graph.vertices[3]]
        forms = [st.text(entry, form=form) for form in ("expanded", "collected", "factored")]
        for written in *forms, entry.to_json()["text"], entry.to_sympy():
            assert st.expand(graph, written) == entry
        assert pickle.loads(pickle.dumps(entry)) == entry


def test_ranks_constraints_and_comparisons():
    assert st.rank(SPIRTES, "C[1,3,4; 2,3,4]", prove=True) == 2
    subsets = list(combinations(range(1, 5), 3))
    zero = [(a, b) for a in subsets for b in subsets if a <= b and st.cumulants(SPIRTES).det(a, b).is_zero]
    assert (
        [constraint.sides for constraint in st.constraints(SPIRTES, size=3)]
        == zero
        == [((1, 3, 4), (2, 3, 4))]
    )
    found = st.compare(SPIRTES, st.parse_graph("1 -> 3 -> 4 <- 2"))
    assert found.differ and found.vanishes_on == 1


def test_ten_thousand_vertices_with_small_cycles():
    graph = st.Graph([*pairwise(range(10_000)), *((v + 1, v) for v in range(0, 10_000, 4))])
    verdict = st.check(graph, [[0, 1], [9_998, 9_999]], max_terms=1)
    assert (verdict.algebra.evidence, verdict.criterion.vanishes) == ("probably zero", True)
    assert isinstance(st.cumulants(graph).evaluate([0], [9_999], [9_998]), st.NonzeroAt)


def test_the_command_line():
    assert run_cli("expand", "1 -> 2 -> 1", 1, 2).out == "(λ₁₂ε₁₁ + λ₂₁ε₂₂)/(1 − λ₁₂λ₂₁)²\n"
    verdict = json.loads(run_cli("check", SPIRTES, "1,3,4", "2,3,4", "--json").out)
    assert (verdict["vanishes"], verdict["evidence"]) == (True, "proved")


def test_a_sum_over_systems_is_refused():
    with pytest.raises(st.QueryError, match="cycle"):
        st.latex(st.Minor.of(TWO, digits("1 2")), form="systems")


def test_quotients():
    instrument = st.parse_graph("1 -> 2 -> 3; 2 <-> 3; 4")
    assert st.expand(instrument, C[1, 3] / C[1, 2]) == st.lam(2, 3)
    assert st.identity(instrument, "l[2,3] = C[2,3]/C[2,2]").vanishes is False
    for ask in st.expand, st.identity, lambda graph, text: st.rank(graph, f"[[{text}]]"):
        for text in "0*C[1,3]/C[1,4]", "1/(1 + 1/(l[2,3] - C[1,3]/C[1,2]))", "(C[1,3]/C[1,4])^0":
            with pytest.raises(st.QueryError, match=r"the denominator .* vanishes"):
                ask(instrument, text)
    with pytest.raises(st.QueryError, match="brackets around the whole denominator"):
        st.expand(instrument, "1/λ₁₂λ₂₃")


def test_a_minor_with_paths_through_a_cycle_and_past_it():
    """With the sources r and s as one side, this is det B[r,s; x,y] times their variances."""
    graph = st.parse_graph("r -> a -> x; s -> b -> y; a -> b -> a; r -> x; s -> y")
    delta = "(1 - l[a,b]*l[b,a])"
    upper, lower = "l[r,a]*l[a,x]", "l[s,b]*l[b,y]"
    through = f"({upper}*{lower} + {upper}*l[s,y] + l[r,x]*{lower})/{delta}"
    expected = st.expand(graph, f"E[r,r]*E[s,s]*(l[r,x]*l[s,y] + {through})")
    assert st.cumulants(graph).det(["r", "s"], ["x", "y"]) == expected


def test_a_denominator_may_cancel_only_once_another_is_cleared():
    """With t = 1/Δ and u = 1/Δ′, the coefficient of t² in t²(Δ + Δ′u − 1) is Δ only because Δ′u = 1."""
    model, cycles = Model(st.parse_graph("1 -> 2 -> 1; 3 -> 4 -> 3")), [(0, 1), (2, 3)]
    bounded = Bounded(Ring(p for cycle in cycles for p in parameters_within(model, cycle)), Budget())
    first, second = blocks = [Feedback(model, cycle, bounded) for cycle in cycles]
    t, u = first.entry(0, 0), second.entry(2, 2)
    delta = st.expand(model.graph, "1 - l[1,2]*l[2,1]")
    for power in 1, 2:
        element = t**power * (first.determinant + second.determinant * u - 1)
        fraction = as_fraction(element, blocks, bounded)
        assert [exponent for _, exponent in fraction.denominator_factors] == [1] * (power - 1)
        assert fraction * delta ** (power - 1) == 1
