import json
from dataclasses import replace
from itertools import groupby

import networkx as nx
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as hs
from support import complete_dag, digits

import symtrek as st
from symtrek import checker
from symtrek.algebra.decision import AlgebraResult, is_zero
from symtrek.limits import Budget
from symtrek.strategies import cases, dags, mixed_graphs
from symtrek.treks.criterion import CriterionResult

CHAIN = st.parse_graph("1 -> 2 -> 3")
ONE_EDGE = st.parse_graph("1 -> 2; 3; 4")


GRAPHS = {
    "dags": dags(min_vertices=3, max_vertices=5),
    "mixed": mixed_graphs(min_vertices=3, max_vertices=5, max_multidirected=2, max_edge_order=3),
}


def criterion_property(graphs, order, *, as_printed, examples):
    @settings(max_examples=examples, phases=[Phase.generate])
    @given(cases(GRAPHS[graphs], order, min_size=2, max_size=3 if order < 5 else 2))
    def holds(case):
        graph, sides = case
        system = st.find_trek_system(graph, sides, as_printed=as_printed)
        assert st.cumulants(graph).det(*sides).is_zero == (system is None)

    return holds


@pytest.mark.parametrize("order", range(2, 7))
@pytest.mark.parametrize("graphs", GRAPHS)
def test_the_algebra_obeys_the_corrected_criterion(graphs, order):
    criterion_property(graphs, order, as_printed=False, examples=500 if order % 2 else 100)()


@pytest.mark.parametrize("order", [3, 5])
@pytest.mark.parametrize("graphs", GRAPHS)
def test_the_same_property_fails_with_the_printed_criterion(graphs, order):
    with pytest.raises(AssertionError):  # it stops at the first failure, mostly within 500 examples
        criterion_property(graphs, order, as_printed=True, examples=5000)()


@settings(max_examples=200)
@given(cases(mixed_graphs(max_vertices=4, max_edge_order=3), hs.integers(2, 5), max_size=2), hs.booleans())
def test_check_and_vanishes_give_the_truth(case, moments):
    graph, sides = case
    truth = (st.moments if moments else st.cumulants)(graph).det(*sides).is_zero
    verdict = st.check(graph, sides, moments=moments)
    assert verdict.vanishes is st.vanishes(graph, sides, moments=moments) is truth
    assert verdict.evidence is st.Evidence.PROVED
    printed = st.find_trek_system(graph, sides, moments=moments, as_printed=True) is None
    assert verdict.predicted_as_printed is printed
    assert (verdict.criterion.vanishes is False) is (st.find_trek_system(graph, sides) is not None)
    assert (verdict.paper_note is None) is (printed is truth)
    assert st.check(graph, sides, moments=moments, max_terms=1).vanishes is truth
    assert json.loads(json.dumps(verdict.to_json()))["vanishes"] is truth


def test_the_smallest_counterexample():
    verdict = st.check(nx.DiGraph([(1, 2), (2, 3)]), digits("23 12 12"))
    assert [(meeting.side, meeting.vertex) for meeting in verdict.witness.intersections] == [(0, 2)]
    assert (verdict.algebra.method, verdict.cancellation) == ("exact expansion", None)
    assert st.vanishes(CHAIN, digits("23 12 12")) is False
    for words in "does not vanish (proved by both routes)", "2·λ₁₂λ₂₃ε₁₁₁ε₂₂₂", "meet at 2", "Theorem 18":
        assert words in str(verdict)
    with pytest.raises(TypeError, match="vanishes"):
        bool(verdict)


@pytest.mark.parametrize(
    ("graph", "sides", "moments", "statement"),
    [
        ("1 -> 2; 1 <-> 3", "12 13 13", False, "Theorem 32"),
        ("1 -> 2 -> 3", "23 12 12", True, "Theorem 41"),
        ("1 -> 2 -> 3", "23 12 12 12 12", True, "Conjecture 42"),
    ],
)
def test_the_note_names_the_statement(graph, sides, moments, statement):
    note = st.check(st.parse_graph(graph), digits(sides), moments=moments).paper_note
    assert note.startswith(f"{statement} as printed (arXiv v2) predicts 0")


def test_the_note_owns_up_to_our_split_treks():
    note = st.check(st.parse_graph("1; 2; 3 <-> 4"), digits("12 13 23 34"), moments=True).paper_note
    assert "with split-treks extended to multidirected edges, predicts a nonzero" in note


def test_cancelling_systems_are_shown():
    verdict = st.check(ONE_EDGE, digits("12 23 24 34"), moments=True)
    assert verdict.criterion.vanishes is st.UNDECIDED
    assert verdict.predicted is False
    assert verdict.cancellation.complete
    assert [(system.sign, str(system)) for system in verdict.cancellation.systems] == [
        (1, "{(1, 1 → 2, 4, 4), (2, 3, 2, 3)}"),
        (-1, "{(1, 3, 1 → 2, 3), (2, 2, 4, 4)}"),
    ]
    assert "proved by the algebra alone" in str(verdict)
    assert "− λ₁₂φ₁₁φ₂₂φ₃₃φ₄₄  {(1, 3, 1 → 2, 3)" in str(verdict)


def test_a_cut_list_of_systems_still_cancels(monkeypatch):
    monkeypatch.setattr(checker, "_MOST_SYSTEMS", 1)
    verdict = st.check(st.Graph(vertices=[1, 2, 3, 4]), digits("12 12 34 34 34"), moments=True)
    assert not verdict.cancellation.complete
    assert sum(system.sign * system.monomial for system in verdict.cancellation.systems) == 0
    assert "too many systems" in str(verdict)


def test_a_large_determinant_is_evaluated():
    verdict = st.check(complete_dag(30), [[29, 30], [27, 28]])
    assert verdict.algebra.polynomial is None
    assert (verdict.algebra.vanishes, verdict.algebra.evidence) == (False, "proved")
    assert "not expanded" in str(verdict)


def test_zero_at_points_is_only_probable():
    graph = st.Graph([*complete_dag(30).edges, (30, "a"), (30, "b")])
    verdict = st.check(graph, [["a", "b"], [28, 29]])
    assert (verdict.algebra.vanishes, verdict.algebra.evidence) == (True, "probably zero")
    assert (verdict.vanishes, verdict.evidence, verdict.witness.sets) == (True, "proved", ((30,), ()))
    assert "the criterion; the algebra agrees" in str(verdict)


def test_one_route_alone_is_said():
    side = list(range(1, 21))
    graph = st.Graph([(u, v) for u in range(21, 61) for v in side])
    verdict = st.check(graph, [side] * 4)
    assert verdict.algebra.vanishes is st.UNDECIDED
    assert verdict.algebra.method == "none"
    assert verdict.vanishes is False
    assert "proved by the criterion alone" in str(verdict)


def test_undecided_is_never_false():
    verdict = st.check(complete_dag(40), [[38, 39, 40]] * 3, timeout=1e-9)
    assert (verdict.evidence, verdict.headline) == ("undecided", "is undecided")
    assert verdict.to_json()["vanishes"] == verdict.to_json()["predicted"] == "undecided"
    with pytest.raises(st.Undecided):
        bool(verdict.vanishes)
    with pytest.raises(st.Undecided):
        st.vanishes(complete_dag(40), [[38, 39, 40]] * 3, timeout=1e-9)


def test_routes_that_disagree_are_not_hidden(monkeypatch):
    monkeypatch.setattr(checker, "decide_minor", lambda *_, **__: AlgebraResult(st.Polynomial.of(0)))
    with pytest.raises(st.Contradiction, match="disagree"):
        st.check(CHAIN, digits("23 12 12"))


def test_a_proof_never_rests_on_zeros_at_points():
    graph, sides = st.Graph([*complete_dag(30).edges, (30, "a"), (30, "b")]), [["a", "b"], [28, 29]]
    with pytest.raises(st.TooLarge):
        is_zero(st.Minor.of(graph, sides), Budget(max_terms=10_000))
    assert is_zero(st.Minor.of(graph, [[29, 30], [27, 28]]), Budget(max_terms=10_000)) is False
    assert st.vanishes(graph, sides, max_terms=10_000) is True  # by the separator
    found = st.check(graph, sides, max_terms=100).to_json()
    assert (found["algebra"]["method"], found["algebra"]["evidence"]) == (
        "zero at random points",
        "probably zero",
    )
    assert (found["algebra"]["polynomial"], found["algebra"]["evaluation"]["points"]) == (None, 2)


def test_the_json_of_a_verdict_holds_its_witness():
    zero = st.check(CHAIN, digits("12 23"), moments=True).to_json()
    assert (zero["tensor"], zero["cancellation"], zero["criterion"]["system"]) == ("moment", None, None)
    assert zero["criterion"]["separator"] == {"sets": [[], [2]], "size": 1, "as_printed": False}
    assert (zero["algebra"]["method"], zero["algebra"]["polynomial"]["text"]) == ("exact expansion", "0")
    nonzero = st.check(CHAIN, digits("1 2")).to_json()
    assert (nonzero["tensor"], nonzero["cancellation"]) == ("cumulant", None)
    assert (nonzero["criterion"]["system"]["treks"], nonzero["criterion"]["separator"]) == (
        [[[1], [1, 2]]],
        None,
    )
    cancelling = st.check(ONE_EDGE, digits("12 23 24 34"), moments=True).to_json()["cancellation"]
    assert ([system["sign"] for system in cancelling["systems"]], cancelling["complete"]) == ([1, -1], True)


def test_a_cut_list_keeps_the_monomials_that_cancel(monkeypatch):
    graph, sides = st.parse_graph("1 -> 4; 2 -> 3"), digits("34 24 14 34 34")
    *listed, last = st.iter_trek_systems(graph, sides, moments=True, avoid="signed")
    monkeypatch.setattr(checker, "_MOST_SYSTEMS", len(listed))
    cancellation = st.check(graph, sides, moments=True).cancellation
    assert not cancellation.complete
    assert set(cancellation.systems) == {s for s in listed if s.monomial != last.monomial} != set()


def test_systems_of_a_mixed_graph_may_cancel_across_monomials():
    graph, sides = st.parse_graph("3 -> 4; 1 <-> 4; 2 <-> 4"), digits("24 13 24 24")
    cancellation = st.check(graph, sides, moments=True).cancellation
    assert cancellation.complete
    assert set(cancellation.systems) == set(st.iter_trek_systems(graph, sides, moments=True, avoid="signed"))
    for _, group in groupby(cancellation.systems, lambda system: system.monomial):
        signs = [system.sign for system in group]
        assert signs == sorted(signs, reverse=True)


def test_a_list_that_the_clock_has_cut_is_not_complete(monkeypatch):
    def out_of_time(minor, avoid, budget):
        raise budget.out_of_time()

    monkeypatch.setattr(checker, "iter_systems", out_of_time)
    assert st.check(ONE_EDGE, digits("12 23 24 34"), moments=True).cancellation == ((), False)


def test_ordinary_treks_decide_a_moment_when_the_first_system_has_split_treks():
    """The top c is tried first, and blocks the tops a and b; its only partner is a split-trek."""
    edges = "a -> {p1 q1 r1 s1}; b -> {p2 q2 r2 s2}; c -> {p1 q1 r2 s2}; d -> {p2 q2}; e -> {r1 s1}"
    graph, sides = st.parse_graph(edges), [[f"{side}1", f"{side}2"] for side in "pqrs"]
    assert any(len(trek.top) > 1 for trek in st.find_trek_system(graph, sides, moments=True).treks)
    criterion = st.check(graph, sides, moments=True).criterion
    assert criterion.vanishes is False
    assert [(trek.top, trek.moments) for trek in criterion.system.treks] == [(("a",), True), (("b",), True)]


def test_a_probable_zero_alone_is_not_called_a_proof():
    verdict = st.check(CHAIN, digits("12 23"))
    algebra = AlgebraResult(evaluation=st.ZeroAtPoints(2, 10, 114))
    verdict = replace(verdict, algebra=algebra, criterion=CriterionResult(verdict.minor, limit="time"))
    assert (verdict.vanishes, verdict.evidence, verdict.headline) == (
        True,
        "probably zero",
        "is probably zero",
    )


def test_the_limit_on_terms_is_a_whole_number():
    with pytest.raises(st.QueryError, match="max_terms"):
        st.check(CHAIN, digits("1 2"), max_terms=2.5)
