"""`identify`: published examples, formulas at true parameters, the census of four vertices, and limits."""

import copy
import json
import math
import pickle
import random
from collections import Counter
from itertools import combinations, pairwise, product

import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as hs

import symtrek as st
from symtrek import C, lam
from symtrek.algebra.substitution import Substitution
from symtrek.evidence import collecting_error_bounds
from symtrek.implications.identification import analysis, elimination, instruments
from symtrek.implications.identification.analysis import Analysis
from symtrek.implications.identification.instruments import LinearSteps
from symtrek.implications.identification.setting import Setting
from symtrek.limits import Budget
from symtrek.strategies import cyclic_graphs, dmgs, latent_graphs, mixed_graphs

INSTRUMENT = "1 -> 2 -> 3; 2 <-> 3"
CONFOUNDED_PAIR = "L [latent]; L -> {1 2}; 1 -> 2"
NO_LINEAR_STEP = "1 -> {2 3 4}; 4 -> 5; 1 <-> 2; 1 <-> 3; 1 <-> 4; 1 <-> 5"
TEN_SOLUTIONS = "1 -> {2 4 5}; 2 -> {3 5}; 3 -> {1 4}; 4 -> 2; 5 -> 1; 1 <-> 2"
TWO_SOLUTIONS = "1 -> {2 3 4 5}; {2 3 4} -> 5; 1 <-> 2; 1 <-> 3; 1 <-> 4"
TWO_FACTORS = "A [latent]; B [latent]; "
# The examples of Foygel, Draisma and Drton (arXiv:1107.5552), with the counts that Singular gives.
PUBLISHED = {
    "1 -> {2 3}; 2 -> 3 -> 4; 2 <-> 4": 1,
    "1 -> 2 -> 3 -> 4 -> 5; 1 <-> 3; 1 <-> 4; 2 <-> 4; 2 <-> 5": 1,
    NO_LINEAR_STEP: 1,
    "1 -> 2 -> 3 -> 4 -> 5; 3 -> 2; 1 <-> 2; 1 <-> 4; 1 <-> 5; 3 <-> 4": 1,
    "1 -> {2 3}; 2 -> {3 4 5}; 3 -> 4 -> 5; 1 <-> 4; 2 <-> 3; 2 <-> 5": 1,
    "1 -> {2 3 4 5}; 2 -> {3 4}; 3 -> {4 5}; 2 <-> 3; 2 <-> 5": math.inf,
    "1 -> {2 3}; {2 3 4 5} -> 1; 1 <-> 2": math.inf,
    "1 -> {4 5}; 2 -> {3 5}; 3 -> {1 2 4}; 4 -> 5 -> 2; 4 <-> 5": math.inf,
    TWO_SOLUTIONS: 2,
    "1 -> 2 -> 3 -> 4 -> 5 -> 1": 2,
    TEN_SOLUTIONS: 10,
}
# Graphs on which elimination meets a coefficient or a minor that is zero on the model, though it has terms.
HIDDEN_ZEROS = [
    "1 -> {2 3 5}; 2 -> 3; 4 -> 5; 1 <-> 4; 1 <-> 5; 2 <-> 3; 3 <-> 4; 4 <-> 5",
    "1 -> {2 3 5}; 2 -> {3 5}; 3 -> {4 5}; 4 -> 5; 1 <-> 5; 2 <-> 3",
    "1 -> {2 3}; 2 -> {3 4 5}; 4 -> 5; 1 <-> 3; 2 <-> 3; 2 <-> 5; 4 <-> 5",
]


def identify(text, *arguments, **options):
    return st.identify(st.parse_graph(text), *arguments, **options)


class TrueModel:
    """Random whole numbers as parameters, with the cumulants straight from the definition."""

    def __init__(self, graph, scales):
        self.graph, self.source, self.noise = graph, random.Random(1), {}
        self.weights = {edge: 1 if edge in scales else self.source.randint(2, 10**6) for edge in graph.edges}
        matrix = sympy.eye(len(graph.vertices))
        for (parent, child), weight in self.weights.items():
            matrix[graph.index(parent), graph.index(child)] = -weight
        self.paths = matrix.inv()
        self.blocks = [[v] for v in graph.vertices] + list(graph.multidirected)

    def cumulant(self, entry):
        graph, ends = self.graph, [self.graph.index(str(index)) for index in entry.indices]
        assert not {graph.vertices[end] for end in ends} & set(graph.latent)
        free = {top for block in self.blocks for top in product(map(graph.index, block), repeat=len(ends))}
        return sum(
            self.noise.setdefault(tuple(sorted(top)), self.source.randint(1, 10**6))
            * math.prod(self.paths[start, end] for start, end in zip(top, ends, strict=True))
            for top in sorted(free)
        )

    def value(self, expression, edges):
        """The value of an expression that may hold no weights but those of these edges."""
        values = {entry: self.cumulant(entry) for entry in expression.atoms(sympy.Indexed)}
        return expression.xreplace(values | {lam(*edge): self.weights[edge] for edge in edges}).doit()


def assert_formulas_hold(result):
    model, before = TrueModel(result.graph, result.scales), []
    for found in result.edges:
        assert (found.formula is not None) == (found.status in ("identified", "fixed"))
        if found.formula is not None:
            assert {entry.rank for entry in found.formula.atoms(sympy.Indexed)} <= set(result.orders)
            assert model.value(found.formula, before) == model.weights[found.edge]
            before.append(found.edge)
        elif found.polynomial is not None:
            assert model.value(found.polynomial, [*before, found.edge]) == 0
            in_the_weight = model.value(found.polynomial, before)
            assert sympy.degree(in_the_weight, lam(*found.edge)) == found.solutions


@pytest.mark.parametrize(("text", "solutions"), PUBLISHED.items())
def test_published_examples(text, solutions):
    result = identify(text)
    status = {1: "identified", math.inf: "not identified"}.get(solutions, "finite")
    assert (result.status, result.solutions, result.limit) == (status, solutions, None)
    assert result.dimension == (solutions == math.inf)
    assert_formulas_hold(result)


def test_the_formulas_that_a_person_would_write():
    assert identify(INSTRUMENT)[2, 3].formula == C[1, 3] / C[1, 2]
    assert identify("{1 2} -> 3")[1, 3].formula == C[1, 3] / C[1, 1]
    regression = (C[1, 3] * C[2, 2] - C[1, 2] * C[2, 3]) / (C[1, 1] * C[2, 2] - C[1, 2] ** 2)
    assert identify("{1 2} -> 3; 1 <-> 2")[1, 3].formula == regression
    large = identify("1 -> 2 -> 3; {1 2 3} -> 4")[3, 4]
    assert len(large.formula.atoms(sympy.Determinant)) == 2
    assert "l[3,4] = det(C[1,2,3; 1,2,4])/det(C[1,2,3; 1,2,3])" in repr(large)


def test_the_census_of_four_vertices():
    results = [st.identify(graph) for graph in st.iter_graphs("admgs", vertices=4, max_edges=6)]
    assert Counter(result.solutions for result in results) == {1: 343, 2: 4, math.inf: 368}
    assert all(result.evidence == "proved" for result in results if result.status != "finite")
    assert not any(result.limit for result in results)


@settings(max_examples=120)
@given(
    dmgs(max_vertices=4) | mixed_graphs(max_vertices=5) | cyclic_graphs(max_vertices=4) | latent_graphs(),
    hs.sampled_from([[2], [2], [2, 3], [3]]),
)
def test_true_parameters_satisfy_every_formula(graph, orders):
    result = st.identify(graph, orders, max_terms=50_000)
    assert sorted(map(str, graph.edges)) == sorted(str(found.edge) for found in result.edges)
    assert_formulas_hold(result)


@pytest.mark.parametrize(
    "text", [*HIDDEN_ZEROS, NO_LINEAR_STEP, "L [latent]; L -> {1 2 3 4 5}; 1 -> 2 -> 3; 4 -> 5"]
)
def test_identity_proves_each_equation_as_sympy_and_as_text(text):
    result = identify(text)
    assert not result.limit
    assert_formulas_hold(result)
    for found in result.edges:
        if found.status == "identified":
            assert found.evidence == "proved"
            assert st.identity(result.graph, found.equation).vanishes is True
            assert st.identity(result.graph, found.to_json()["equation"]).vanishes is True


def test_a_formula_whose_assumption_is_not_proved_is_not_called_proved(monkeypatch):
    def too_large(*_):
        raise Budget().too_large("the expansion")

    monkeypatch.setattr(Substitution, "expand", too_large)
    result = identify(HIDDEN_ZEROS[0])
    assert (result[1, 2].evidence, result[4, 5].evidence) == ("proved", "probable")
    assert 0 < result.error_bound < 2**-60 and "identified (probable)" in repr(result)


def test_a_polynomial_that_is_not_proved_is_not_shown(monkeypatch):
    monkeypatch.setattr(Analysis, "_proves", lambda *_: False)
    found = identify("1 -> {2 3 4}; 1 <-> 2; 1 <-> 3; 1 <-> 4")[1, 2]
    assert (found.solutions, found.polynomial) == (2, None)


def test_the_lines_of_a_report():
    result = identify("L [latent]; L -> {a b c}; 1 -> 2 -> 3 -> 1; cause -> y; cause <-> y")
    lines = str(result).splitlines()
    assert (lines[1], lines[7]) == ("  L -> a      fixed to 1", "  cause -> y  not identified")
    assert lines[-1].endswith("and counts complex solutions") and "complex" not in str(identify(INSTRUMENT))
    assert [found.is_finite for found in result.edges] == [True] * 6 + [False]


def test_an_edge_is_identified_beside_two_that_one_trek_bottleneck_leaves_free():
    """The instruments reach a and b only through m, so a minor vanishes though no entry of it does."""
    result = identify("{z w} -> m -> {a b}; {z w} -> x; {a b x} -> y; a <-> y; b <-> y; x <-> y; m <-> y")
    assert [result[parent, "y"].status for parent in "abx"] == ["not identified"] * 2 + ["identified"]
    assert (result.dimension, result.evidence, result["x", "y"].evidence) == (1, "proved", "proved")
    assert_formulas_hold(result)


@pytest.mark.parametrize(
    ("text", "treks"),
    [
        ("{z w} -> m -> {a b}", 1),
        ("{z w} -> m -> {a b}; w -> b", 2),
        ("z <-> a; w <-> m; m -> b", 2),
        ("m -> {z w a b}", 1),
        ("z -> w; a -> b", 0),
    ],
)
def test_the_rank_that_proves_such_a_formula_is_the_most_disjoint_treks(text, treks):
    graph = st.parse_graph(text)
    setting = Setting(graph, (2,), {}, 0, Budget())
    chosen = [(setting.variables[graph.index(vertex)],) for vertex in "zw"]
    assert LinearSteps(setting)._rank_bound(chosen, list(map(graph.index, "ab"))) == treks


def test_a_factor_model_needs_no_elimination():
    result = identify(TWO_FACTORS + "A -> {1 2 3 B}; B -> {4 5 6}", max_terms=1)
    assert (result.status, result.evidence) == ("identified", "proved")
    assert_formulas_hold(result)


def test_an_edge_with_one_value_is_identified_in_a_graph_with_two_solutions():
    result = identify(TWO_SOLUTIONS)
    assert {found.edge for found in result.edges if found.status == "finite"} == {(1, 2), (1, 3), (1, 4)}
    assert result[1, 5].status == "identified" and result[1, 2].formula is None
    assert result[1, 2].polynomial is not None


def test_cycles_get_formulas_from_the_inverse_covariance_matrix():
    result = identify("1 -> {2 3}; 2 -> {3 4}; 3 -> 5; 4 -> 2; 5 -> {1 4}")
    assert (result.status, result.evidence) == ("identified", "proved")
    assert_formulas_hold(result)


@pytest.mark.parametrize(
    ("text", "solutions"),
    [("1 -> 2 -> 3 -> 1", 1), ("1 -> 2 -> 1", 2), ("1 -> {2 3}; 2 -> {1 3}; 3 -> {1 2}", 6)],
)
def test_with_independent_noise_the_solutions_reorder_the_equations(text, solutions):
    """A complete graph has one solution for each way to assign its equations to its vertices."""
    result = identify(text, [2, 3])
    assert (result.solutions, result.evidence, result.error_bound) == (solutions, "proved", 0)
    assert_formulas_hold(result)


@pytest.mark.parametrize("orders", [[2, 3], [3], [4], [2, 4]])
@pytest.mark.parametrize("below", ["", "; {1 2 3} -> 5; 5 <-> 6; 6 <-> 4"])
def test_a_cycle_without_instruments_at_order_two_has_them_at_a_higher_order(orders, below):
    result = identify("1 -> {2 3}; 2 -> {1 4}; 3 -> {1 4}; 4 -> {2 3}" + below, orders, max_terms=1)
    assert (result.status, result.evidence) == ("identified", "proved")
    assert_formulas_hold(result)


def test_independent_parts_multiply_their_solutions():
    result = identify("1 -> 2 -> 3 -> 1; a -> b -> c -> a")
    assert (result.solutions, result[1, 2].solutions) == (4, 2)


def test_a_long_plain_cycle_has_two_solutions():
    result = st.identify(st.Graph([(i, (i + 1) % 2000) for i in range(2000)]), max_terms=1)
    assert (result.status, result.solutions, result.evidence, result.limit) == ("finite", 2, "proved", None)
    assert {found.solutions for found in result.edges} == {2} and result.dimension == 0


@pytest.mark.parametrize("length", [3, 4, 6])
def test_each_weight_of_a_plain_cycle_has_its_quadratic(length):
    result = st.identify(st.Graph([(i, (i - 1) % length) for i in range(length)]))
    assert all(found.polynomial is not None for found in result.edges)
    assert_formulas_hold(result)


def test_a_plain_cycle_is_an_instrument_for_equations_that_are_not_linear():
    result = identify(f"{NO_LINEAR_STEP}; a -> b -> c -> a; {{a b}} -> {{1 2 5}}")
    assert (result.solutions, result.evidence, result.limit) == (2, "proved", None)
    assert_formulas_hold(result)


def test_each_edge_has_the_evidence_of_its_own_count():
    result = identify(f"{TWO_SOLUTIONS}; a -> b -> c -> a")
    assert (result.solutions, result.evidence) == (4, "probable")
    assert (result["a", "b"].evidence, result[1, 2].evidence) == ("proved", "probable")


@pytest.mark.parametrize(
    "text",
    [
        "1 -> 2 -> 3 -> 4 -> 5 -> 6 -> 1",
        "1 -> 2 -> 1",
        "1 -> 2 -> 3 -> 4 -> 1; 1 <-> 3",
        "1 -> 2 -> 3 -> 4 -> 1; 1 -> 3",
        "1 -> 2 -> 3 -> 1; 3 -> x -> y; x <-> y; y -> z; y <-> z; x -> z",
        "L [latent]; 1 -> 2 -> 3 -> 1; 1 -> L -> {a b}",
        "L [latent]; 1 -> 2 -> 3 -> L -> 1",
    ],
)
def test_the_rule_for_plain_cycles_agrees_with_the_count_at_a_point(text, monkeypatch):
    by_rule = [found.solutions for found in identify(text).edges]
    monkeypatch.setattr(analysis, "plain_cycles", lambda _: ())
    assert by_rule == [found.solutions for found in identify(text).edges]


def test_a_graph_keeps_its_two_solutions_if_another_part_gets_formulas_but_no_count(monkeypatch):
    def out_of_time(*_):
        raise Budget().out_of_time()

    monkeypatch.setattr(analysis, "iter_counts", out_of_time)
    result = identify(f"{NO_LINEAR_STEP}; a -> b -> c -> a")
    assert (result[1, 2].status, result["a", "b"].status) == ("identified", "finite")
    assert (result.status, result.solutions, result.limit) == ("finite", 2, None)


def test_no_resultant_passes_the_size_that_is_safe_whatever_the_user_allows(monkeypatch):
    monkeypatch.setattr(elimination, "_MOST_EXPONENTS", 1)
    result = identify(NO_LINEAR_STEP, max_terms=10**15)
    assert (result.status, result[1, 2].solutions) == ("undecided", 1)
    assert result[1, 2].headline == "undecided, probably one value but no formula"
    assert result.limit.startswith("the search for a formula is too large")


def test_the_search_for_more_orders_keeps_to_the_timeout(monkeypatch):
    monkeypatch.setattr(Budget, "seconds_left", 0.0)
    assert identify("1 -> 2; 1 <-> 2").more_orders is None


def test_a_count_at_a_point_is_probable_with_a_bound():
    with collecting_error_bounds() as bounds:
        result = identify(TWO_SOLUTIONS)
    assert (result.evidence, bounds) == ("probable", [result.error_bound])
    assert 0 < result.error_bound < 2**-30
    assert f"chance of error at most {result.to_json()['error_bound']}" in repr(result)


def test_a_rank_that_paths_do_not_prove_is_probable_with_a_bound():
    """Two factors on the same items can be rotated into each other."""
    result = identify(TWO_FACTORS + "{A B} -> {1 2 3 4 5}")
    assert (result.status, result.dimension, result.evidence) == ("not identified", 1, "probable")
    assert 0 < result.error_bound < 2**-40


def test_a_higher_order_tells_a_multidirected_edge_from_bidirected_ones():
    pairs = "1 -> 2; 1 <-> 2; 1 <-> 3; 2 <-> 3"
    assert identify(pairs).status == "not identified"
    assert identify(pairs).more_orders[:4] == ((2, 3), 0, 0, 1)
    assert identify(pairs, [2, 3])[1, 2].formula == C[1, 2, 3] / C[1, 1, 3]
    assert "not Gaussian" in repr(identify(pairs, [2, 3])) and "Gaussian" not in repr(identify(pairs))
    together = identify("1 -> 2; multi(1, 2, 3)", [2, 3])
    assert together.status == "not identified" and not together.more_orders.helps


def test_more_orders_help_if_they_settle_a_cycle_beside_a_weight_that_stays_free():
    result = identify("1 -> 2 -> 3 -> 1; x -> y; x <-> y")
    assert "orders 2 and 3 would probably leave 1 edge unidentified" in repr(result)


def test_a_confounded_pair_is_finite_from_order_four_on():
    for orders, dimension in ([2], 2), ([2, 3], 1):
        result = identify(CONFOUNDED_PAIR, orders)
        assert (result[1, 2].status, result.dimension) == ("not identified", dimension)
        assert "orders 2, 3 and 4 would probably leave 2 solutions" in repr(result)
    result = identify(CONFOUNDED_PAIR, [2, 3, 4])
    assert (result.status, result[1, 2].solutions) == ("finite", 2)
    assert result[1, 2].polynomial is not None
    assert st.identity(result.graph, result[1, 2].equation).vanishes is True
    assert_formulas_hold(result)


def test_one_factor_has_the_textbook_loadings():
    result = identify("L [latent]; L -> {1 2 3}")
    assert result.scales == (("L", 1),) and result["L", 1].status == "fixed"
    assert [result["L", item].formula for item in (1, 2, 3)] == [1, C[2, 3] / C[1, 3], C[2, 3] / C[1, 2]]
    assert result["L", 2].equation == sympy.Eq(lam("L", 2) / lam("L", 1), C[2, 3] / C[1, 3])
    assert identify("L [latent]; L -> {1 2 3}", scale=[("L", 3)])["L", 1].formula == C[1, 2] / C[2, 3]


@pytest.mark.parametrize(
    ("text", "orders", "solutions"),
    [
        ("L [latent]; L -> {1 2}", [2], math.inf),
        ("L [latent]; L -> {1 2}", [2, 3], 1),
        ("L [latent]; x -> L -> y", [2], 1),
        ("L [latent]; x -> L; x -> y", [2], math.inf),
        ("U [latent]; z -> x -> y; U -> {x y}", [2], math.inf),
        ("U [latent]; x -> m -> y; U -> {x y}", [2], math.inf),
        (TWO_FACTORS + "A -> {1 2}; B -> {3 4}; A <-> B", [2], 1),
        (TWO_FACTORS + "A -> {1 2 3 B}; B -> {4 5 6}; 1 <-> 4; 2 <-> 5", [2], 1),
        (TWO_FACTORS + "D [latent]; G [latent]; G -> {A B D}; A -> {1 2}; B -> {3 4}; D -> {5 6}", [2], 1),
        (TWO_FACTORS + "A -> {1 2 B}; B -> {3 4 A}; x -> A; y -> B", [2], 1),
        (TWO_FACTORS + "A -> {1 2 3 4 5}; B -> {2 3 4 5}", [2], 1),
        (TWO_FACTORS + "{A B} -> {1 2 3}", [2, 3], 2),  # the two factors can trade places
        (TWO_FACTORS + "A -> {1 2 3 B}; B -> {4 5 6 A}", [2, 3], 2),  # the cycle can be reversed
    ],
)
def test_latent_vertices(text, orders, solutions):
    result = identify(text, orders)
    assert (result.solutions, result.limit) == (solutions, None)
    assert_formulas_hold(result)


def test_a_latent_confounder_leaves_the_instrument_and_the_front_door():
    assert identify("U [latent]; z -> x -> y; U -> {x y}")["x", "y"].formula == C["y", "z"] / C["x", "z"]
    assert identify("U [latent]; x -> m -> y; U -> {x y}")["m", "y"].status == "identified"


def test_a_latent_vertex_that_nothing_measures_has_no_scale():
    result = identify(TWO_FACTORS + "x -> A -> B")
    assert (result.scales, result.dimension) == ((), 2)
    assert "no observed vertex descends from A, B" in repr(result)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"orders": 2}, "orders must be a list"),
        ({"orders": [1]}, "each of orders"),
        ({"orders": [10**6]}, "orders"),
        ({"seed": -1}, "seed"),
        ({"scale": "A"}, "list of edges"),
        ({"scale": ("A", 1)}, "list of edges"),
        ({"scale": [(1, 2)]}, "from latent vertices"),
        ({"scale": [("A", 2)]}, "edges of the graph"),
        ({"scale": [("A", 1), ("A", "B")]}, "one edge for each"),
        ({"scale": [("A", "B"), ("B", "A")]}, "to an observed one"),
    ],
)
def test_bad_options_are_refused_by_name(options, message):
    with pytest.raises(st.QueryError, match=message):
        identify(TWO_FACTORS + "A -> {1 B}; B -> {2 A}; 1 -> 2", **options)


def test_a_limit_keeps_the_edges_that_are_settled():
    result = identify(f"{TEN_SOLUTIONS}; z -> x -> y; x <-> y", max_terms=100)
    assert (result.status, result.solutions, result.evidence) == ("undecided", None, "undecided")
    assert "max_terms" in result.limit and result.limit in repr(result)
    assert result["x", "y"].formula == C["y", "z"] / C["x", "z"]
    assert (result[1, 2].status, result[1, 2].is_finite) == ("undecided", True)
    assert result.headline.endswith("finitely many solutions") and result.error_bound == 0


def test_no_time_at_all_is_undecided_and_not_an_error():
    result = identify(INSTRUMENT, timeout=1e-9)
    assert (result.status, result.dimension, result[2, 3].is_finite) == ("undecided", None, None)
    assert "timeout" in result.limit


@pytest.mark.parametrize("confounded", [[], list(pairwise(range(2, 400)))])
def test_regressions_and_single_instruments_need_no_memory_for_a_point(confounded):
    edges = [*pairwise(range(1, 400)), *((v - 2, v) for v in range(3, 400) if not confounded)]
    assert st.identify(st.Graph(edges, confounded), max_terms=1).status == "identified"


def test_a_deep_graph_frees_its_memory_and_goes_on(monkeypatch):
    """Two chains with crossing edges, whose instruments lie two steps back."""
    edges = [(f"{u}{i}", f"{v}{i + 1}") for i in range(100) for u, v in product("xy", repeat=2)]
    graph = st.Graph(edges, [(f"{u}{i}", f"{u}{i + 1}") for i in range(1, 100) for u in "xy"])
    assert "the evaluation is too large" in st.identify(graph, max_terms=100).limit
    monkeypatch.setattr(instruments, "_TERMS_PER_FRESH_START", 10)
    assert str(st.identify(graph, max_terms=100)) == str(st.identify(graph))


def test_a_report_past_its_size_omits_formulas_and_keeps_every_status():
    graph = st.Graph([*combinations(range(1, 61), 2), ("L", "a"), ("L", "b"), ("L", "c")], latent=["L"])
    result = st.identify(graph, max_terms=1)
    text, edges = str(result), result.to_json()["edges"]
    missing = text.count("  identified\n")
    assert 500_000 < len(text) < 600_000 and text.count("  identified") == len(graph.edges) - 1
    assert f"omitted   {missing:,} formulas are not shown, since the report is too large" in text
    assert edges[1]["formula"] and (edges[-1]["status"], edges[-1]["formula"]) == ("identified", None)
    assert "max_terms" in result.to_json()["notes"]["omitted"]
    assert "formulas are not shown" in st.latex(result)
    assert result.edges[-1].equation is not None and "omitted" not in result.notes


def test_a_report_keeps_to_the_timeout(monkeypatch):
    def out_of_time(budget):
        raise budget.out_of_time()

    result = identify(TWO_FACTORS + "A -> {1 2}; B -> {3 4}; A <-> B", timeout=7)
    monkeypatch.setattr(Budget, "check_time", out_of_time)
    assert "2 formulas are not shown, since the time limit of 7 s" in str(result)
    assert [edge["formula"] for edge in result.to_json()["edges"]] == ["1", "1", None, None]


def test_a_long_chain_needs_no_recursion():
    latent = [f"L{i}" for i in range(1200)]
    graph = st.Graph([("x", "L0"), *zip(latent, [*latent[1:], "y"], strict=True)], latent=latent)
    assert st.identify(graph)["x", "L0"].formula == C["x", "y"] / C["x", "x"]


@pytest.mark.parametrize("text", [INSTRUMENT, NO_LINEAR_STEP, CONFOUNDED_PAIR, "1 -> 2 -> 3 -> 1"])
def test_the_result_sets_no_traps(text):
    result = identify(text)
    for value, again in (result, identify(text, np.array([2]))), (result[1, 2], identify(text)["1", "2"]):
        copies = [again, pickle.loads(pickle.dumps(value)), copy.deepcopy(value)]
        assert all(other == value and hash(other) == hash(value) for other in copies)
        assert {json.dumps(other.to_json()) for other in copies} == {json.dumps(value.to_json())}
        for use in bool, len, list, lambda answer: answer == "identified", lambda answer: (1, 2) in answer:
            with pytest.raises(TypeError):
                use(value)
    for edge in (2, 1), 1, (1, "nobody"):
        with pytest.raises(st.QueryError):
            result[edge]
