"""`compare` beyond minors. Its search for minors is tested with `constraints`."""

import json
import pickle
import random
import sys
from itertools import combinations, pairwise
from types import SimpleNamespace

import pytest
from support import run_cli

import symtrek as st
from symtrek import C
from symtrek.evidence import collecting_error_bounds
from symtrek.implications import compare
from symtrek.implications.ideals.difference import IdealComparison
from symtrek.implications.regressions import find_regression
from symtrek.limits import Budget

FORWARD, BACKWARD = st.parse_graph("1 -> 2"), st.parse_graph("2 -> 1")
VERMA = st.parse_graph("1 -> 2 -> 3 -> 4; 1 -> 3; 2 <-> 4")
SATURATED = st.parse_graph("multi(1, 2, 3, 4)")


@pytest.mark.parametrize(
    "texts",
    [
        ("1 -> 2", "2 -> 1"),
        ("1 -> 2 -> 3; 1 -> 3", "3 -> 2 -> 1; 3 -> 1"),
        ("1 -> 2", "0 [latent]; 0 -> {1 2}"),
    ],
)
def test_the_direction_of_an_edge_shows_at_order_three(texts):
    graphs = list(map(st.parse_graph, texts))
    found = st.compare(*graphs)
    assert found.polynomial == C[1, 1] * C[1, 1, 2] - C[1, 2] * C[1, 1, 1]
    assert (found.differ, found.vanishes_on, found.evidence, found.constraint) == (True, 0, "proved", None)
    assert found.nonzero.vanishes is False and found.degrees == {2: 5, 3: 1}
    assert found == pickle.loads(pickle.dumps(found)) and hash(found) == hash(st.compare(*graphs))


def test_vertices_are_matched_by_name_in_either_graph():
    found = st.compare(st.parse_graph("0 [latent]; 0 -> {1 2}"), FORWARD)
    assert (found.vanishes_on, str(found.generator)) == (1, "C[1,1]*C[1,1,2] - C[1,2]*C[1,1,1]")
    hidden = st.parse_graph("1 [latent]; 1 -> 2")
    assert st.compare(hidden, BACKWARD, among=[1, 2]).vanishes_on == 0


def test_verma_differs_from_the_saturated_model_in_no_minor():
    found = st.compare(SATURATED, VERMA, order=2)
    assert (found.vanishes_on, found.generator.degree, found.searched, found.degrees) == (
        1,
        4,
        {2: 4},
        {2: 3},
    )
    assert [each.value for each in found.dimensions] == [10, 9]


def test_dimensions_tell_the_models_apart_where_the_degree_is_too_low():
    found = st.compare(SATURATED, VERMA, order=2, degree=3)
    assert (found.differ, found.evidence, found.polynomial, found.vanishes_on) == (True, "proved", None, None)
    assert "different dimensions (proved)" in str(found) and "dimensions 10 and 9" in str(found)
    report = json.loads(run_cli("compare", SATURATED, VERMA, "--order", 2, "--degree", 3, "--json").out)
    assert [each["dimension"] for each in report["dimensions"]] == [10, 9]
    assert report["degrees"] == [{"order": 2, "degree": 3}]


@pytest.mark.parametrize("options", [{"degree": 0}, {"moments": True}, {"disjoint": True}])
def test_a_search_of_minors_alone_says_so(options):
    found = st.compare(FORWARD, BACKWARD, order=3, **options)
    assert (found.differ, found.degrees, found.dimensions) == (False, {}, None)
    assert all("ther polynomials were not searched" in form for form in (str(found), st.latex(found)))


def test_a_degree_that_cannot_be_searched():
    with pytest.raises(st.QueryError, match="minors only"):
        st.compare(FORWARD, BACKWARD, moments=True, degree=2)
    with pytest.raises(st.QueryError, match="degree"):
        st.compare(FORWARD, BACKWARD, degree=-1)
    chain = st.Graph(pairwise(range(6)))
    found = st.compare(chain, chain, order=3, size=1, degree=3, max_terms=10_000)
    assert (found.differ, found.degrees) == (st.UNDECIDED, {2: 3, 3: 2})
    assert "at orders 2 and 3, degree 3 has" in found.limit


def test_an_agreement_at_points_carries_its_error_bound():
    chain, reverse = st.parse_graph("1 -> 2 -> 3"), st.parse_graph("3 -> 2 -> 1")
    with collecting_error_bounds() as bounds:
        found = st.compare(chain, reverse, order=2)
    assert (found.differ, found.evidence, bounds) == (False, "no counterexample", [found.error_bound])
    assert 0 < found.error_bound < 2**-60


def test_minors_of_moments_at_points_agree_with_their_proofs(monkeypatch):
    source, pairs = random.Random(0), list(combinations(range(4), 2))
    edge = st.Graph([(0, 1)], vertices=range(4))  # on it a minor of order 4 vanishes by cancellation alone
    others = [st.Graph(source.sample(pairs, source.randint(0, 3)), vertices=range(4)) for _ in range(6)]
    monkeypatch.setattr(
        compare,
        "_iter_sizes",
        lambda _, k, *__, **___: [compare.Candidates(4, 4, 2, disjoint=False)] * (k == 4),
    )
    quick = [st.compare(edge, other, size=2, moments=True) for other in [edge, *others]]
    monkeypatch.setattr(compare, "_LARGEST_TENSOR", 0)
    proved = [st.compare(edge, other, size=2, moments=True) for other in [edge, *others]]
    assert [each.constraint for each in quick] == [each.constraint for each in proved]
    assert quick[0].error_bound and not proved[0].error_bound and any(each.differ for each in quick)


def test_large_dags_differ_in_a_minor_past_the_sizes_that_are_searched():
    """Without 99 -> 101, vertex 101 is independent of the others given 97, 98 and 100."""
    edges = [(u, v) for v in range(102) for u in range(max(v - 4, 0), v) if (u, v) != (99, 101)]
    first, second = st.Graph([*edges, (99, 101)]), st.Graph(edges)
    found = st.compare(first, second)
    assert (found.vanishes_on, found.evidence, found.searched) == (1, "proved", {2: 1})
    assert found.constraint.sides == ((0, 97, 98, 100), (97, 98, 100, 101))
    for options in {"size": 1}, {"disjoint": True}:
        assert st.compare(first, second, order=2, degree=0, **options).differ is False


def test_large_dags_differ_in_the_direction_of_one_edge():
    """The first edge of a chain can be turned within its Markov equivalence class."""
    first, second = st.Graph(pairwise(range(60))), st.Graph([(1, 0), *pairwise(range(1, 60))])
    found = st.compare(first, second, order=3, max_terms=200_000)
    assert (found.differ, found.evidence, found.constraint) == (True, "proved", None)
    answers = [st.identity(graph, found.polynomial).vanishes for graph in found.graphs]
    assert answers == [found.vanishes_on == 0, found.vanishes_on == 1]
    assert found.headline in st.latex(found) and 3 not in found.degrees


@pytest.mark.parametrize("seed", range(30))
def test_regressions_decide_markov_equivalence_and_equality(seed):
    """Two DAGs are Markov equivalent if they have one skeleton and the same unshielded colliders."""
    source = random.Random(seed)
    edges = {pair for pair in combinations(range(6), 2) if source.random() < 0.5}
    order = list(range(6))
    for i in source.sample(range(5), source.randint(0, 3)):
        order[i : i + 2] = order[i + 1], order[i]
    turned = {tuple(sorted(edge, key=order.index)) for edge in edges}

    def colliders(arcs):
        pairs = combinations(range(6), 2)
        return {
            (a, b, c) for a, b in pairs for c in range(6) if {(a, c), (b, c)} <= arcs and (a, b) not in edges
        }

    graphs = [st.Graph(edges, vertices=range(6)), st.Graph(turned, vertices=range(-1, 6), latent=[-1])]
    positions = [list(map(graph.index, range(6))) for graph in graphs]
    at_two, at_three = (find_regression(graphs, positions, k, source, Budget()) for k in (2, 3))
    assert (at_two is None, at_three is None) == (colliders(edges) == colliders(turned), edges == turned)
    if at_two:
        which, parents, *ends = at_two
        sides = [[graphs[which].vertices[v] for v in (*parents, end)] for end in ends]
        assert [st.vanishes(graph, sides) for graph in graphs] == [which == 0, which == 1]


def test_dimensions_are_compared_where_the_cumulants_are_too_many_for_polynomials():
    loadings = [(factor, item) for factor in "FGH" for item in range(120)]
    two, three = (
        st.Graph([e for e in loadings if e[0] != "H"], latent=["F", "G"]),
        st.Graph(loadings, latent=["F", "G", "H"]),
    )
    found = st.compare(two, three, order=2)
    assert (found.differ, found.evidence, found.degrees) == (True, "proved", {})
    assert [each.value for each in found.dimensions] == [3 * 120 - 1, 4 * 120 - 3]
    assert found.remarks["left out"] == "other polynomials were not searched"


def test_a_regression_of_order_three_is_a_polynomial_in_distinct_cumulants():
    """On the second graph, the residual of 1 on its parent 0 is independent of 0."""
    others = list(range(3, 40))
    found = st.compare(*(st.Graph([edge], vertices=others) for edge in [(1, 0), (0, 1)]), order=3)
    assert found.generator == C[0, 0] * C[0, 0, 1] - C[0, 1] * C[0, 0, 0]
    assert all(index == tuple(sorted(index)) for monomial in found.generator.terms for index in monomial)


def test_the_ideals_are_compared_from_their_zero_entries_on():
    """Each model fills the space of its nonzero cumulants, so neither is searched past degree 1."""
    graphs = st.parse_graph("1 -> 2; 3; 4"), st.parse_graph("1 -> 2; 3 -> 4")
    ideals = IdealComparison(graphs, [range(4)] * 2, [2], [5, 6], 0, Budget())
    which, generator = ideals.next_degree()
    assert (which, generator) == (0, C[3, 4])


def test_a_degree_that_is_asked_for_may_take_the_whole_timeout(monkeypatch):
    monkeypatch.setattr(compare, "_SECONDS_PER_DEGREE", 0)
    chain = st.Graph(pairwise(range(6)))
    assert st.compare(chain, chain, order=2, size=3).degrees == {2: 2}  # quadrics are too few to estimate
    assert st.compare(chain, chain, order=2, size=1, degree=3).degrees == {2: 3}


def test_a_generator_is_reported_only_after_a_second_test(monkeypatch):
    module, real = sys.modules[st.identity.__module__], st.identity
    monkeypatch.setattr(module, "identity", lambda _, **options: real(FORWARD, **options))
    with pytest.raises(st.Contradiction, match="second test disagrees"):
        st.compare(FORWARD, BACKWARD)
    monkeypatch.setattr(module, "identity", lambda *_, **__: SimpleNamespace(vanishes=st.UNDECIDED))
    found = st.compare(FORWARD, BACKWARD)
    assert found.differ is st.UNDECIDED and "time limit" in found.limit


def test_the_text_of_an_agreement():
    assert str(st.compare(FORWARD, BACKWARD, order=2)).splitlines() == [
        "no minor or polynomial in this range tells the graphs apart",
        "  agree at   order 2, every size",
        "             order 2, all polynomials up to degree 5",
        "  dimension  at order 2 both have dimension 3 (proved)",
        "  vertices   1, 2",
    ]


def test_latex_shows_both_graphs_in_the_words_of_the_text():
    found = st.compare(FORWARD, BACKWARD)
    source = st.latex(found)
    assert source.index(r"1 \to 2") < source.index(r"2 \to 1") < source.index(found.headline)
    assert all(f"at {orders} ({extent})" in source for orders, extent in found.ranges)
    assert all(words[1:] in source for words in found.remarks.values())
    assert found.headline in found._repr_mimebundle_()["text/markdown"]


def test_orders_without_constraints_do_not_put_a_degree_out_of_reach():
    """Both graphs are complete, so each fits every covariance matrix."""
    forward = [(u, v) for v in range(4) for u in range(v)]
    first, second = st.Graph(forward), st.Graph([(1, 0), *forward[1:]])
    found = st.compare(first, second, order=3, degree=40)
    assert (found.differ, found.generator.degree, found.degrees) == (True, 2, {2: 40, 3: 1})
    assert "past the limit of 60" in st.compare(first, second, order=2, degree=10**9).limit
