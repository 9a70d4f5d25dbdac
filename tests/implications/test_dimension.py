import copy
import json
import math
import pickle
import random
from itertools import combinations, combinations_with_replacement, pairwise

import pytest
from support import complete_dag, run_cli

import symtrek as st
from symtrek.algebra import jacobian_rank
from symtrek.algebra.model import Model
from symtrek.algebra.model_at import ModelAt, random_values
from symtrek.evidence import collecting_error_bounds
from symtrek.implications import dimension

PRIME = 2**61 - 1


def factors(count, items):
    latent = [f"L{i}" for i in range(count)]
    return st.Graph([(factor, item) for factor in latent for item in range(items)], latent=latent)


def hidden_chain(length):
    latent = [f"L{i}" for i in range(length)]
    return st.Graph([*pairwise(latent), *zip(latent, range(length), strict=True)], latent=latent)


@pytest.mark.parametrize(
    ("graph", "orders", "value", "parameters", "ambient"),
    [
        ("1 -> 2", [2, 3], 5, 5, 7),
        ("1 -> {2 3} -> 4", [2, 3], 12, 12, 30),
        (complete_dag(6), [2, 3], 27, 27, 77),
        ("L [latent]; L -> {1 2}; 1 -> 2", [2, 3, 4], 11, 12, 12),
        ("1 -> 2 -> 3 -> 4; 1 -> 3; 2 <-> 4", [2], 9, 9, 10),
        ("1 -> 2 -> 1", [2], 3, 4, 3),
        ("1 -> 2 -> 1", [2, 3], 6, 6, 7),
        ("1 -> 2 -> 3 -> 1", [2, 3], 9, 9, 16),
        ("1 -> {2 3}; {2 3 4 5} -> 1; 1 <-> 2", [2], 11, 12, 15),
        ("1 -> {2 3 4 5}; 2 -> {3 4}; 3 -> {4 5}; 2 <-> {3 5}", [2], 14, 15, 15),
        (factors(2, 6), [2], 17, 20, 21),
        (factors(3, 7), [2], 25, 31, 28),
        (factors(2, 5), [2, 3], 22, 24, 50),
    ],
    ids=str,
)
def test_known_dimensions(graph, orders, value, parameters, ambient):
    found = st.dimension(st.parse_graph(str(graph)), orders)
    assert (found.value, found.parameters, found.ambient) == (value, parameters, ambient)
    assert found.codimension == ambient - value


@pytest.mark.parametrize(("count", "items"), [(7, 60), (2, 400), (25, 60)])
def test_factor_analysis_on_many_items(count, items):
    """The loadings are determined up to a rotation."""
    found = st.dimension(factors(count, items))
    assert (found.value, found.evidence) == (items * (count + 1) - math.comb(count, 2), "proved")
    assert "rotation of the factors" in str(found)


def test_a_long_hidden_chain():
    """Each item has a variance, and C[i,j] = a_i·b_j for i < j, which is 2(n − 1) numbers less one scale."""
    assert st.dimension(hidden_chain(120)).value == 120 + 2 * 119 - 1


def random_graph(source, count, density):
    cyclic = source.random() < 0.3
    pairs = [(u, v) for u in range(count) for v in range(count) if u < v or (cyclic and u != v)]
    forks = [
        source.sample(range(count), source.randint(2, min(count, 3)))
        for _ in range(source.choice([0, 1, 3, 8]))
    ]
    latent = source.sample(range(count), source.choice([0, 0, 1, 3]) % count)
    edges = [pair for pair in pairs if source.random() < density]
    children = source.sample(range(count), source.randint(1, count))
    shared = range(count, count + source.choice([0, 0, 0, 2, 3]))  # factors with the same children
    edges += [(factor, child) for factor in shared for child in children]
    return st.Graph(edges, forks, range(count), [*latent, *shared])


def assert_is_rank_of_whole_jacobian(graph, orders, source):
    model, observed = Model(graph), list(map(graph.index, graph.observed))
    indices = [index for k in orders for index in combinations_with_replacement(observed, k)]
    jacobian = ModelAt(model, PRIME, random_values(source, PRIME)).jacobian(indices, model.parameters(orders))
    found = st.dimension(graph, orders)
    expected = jacobian.rank(), jacobian.nrows(), jacobian.ncols()
    assert (found.value, found.ambient, found.parameters) == expected, graph


@pytest.mark.parametrize(
    ("small", "fewest"), [(0, 24), (0, 1), (10**9, 24)], ids=["by elimination", "few columns first", "whole"]
)
def test_against_the_whole_jacobian(small, fewest, monkeypatch):
    monkeypatch.setattr(dimension, "_SMALL_JACOBIAN", small)
    monkeypatch.setattr(jacobian_rank, "_FEWEST_COMBINATIONS", fewest)
    monkeypatch.setattr(jacobian_rank, "_GROWTH", 2)
    source = random.Random(small + fewest)
    for _ in range(70):
        orders = source.choice([[2], [2], [2], [3], [2, 3], [2, 4]])
        graph = random_graph(source, source.randint(2, 11 if orders == [2] else 5), source.random())
        assert_is_rank_of_whole_jacobian(graph, orders, source)


@pytest.mark.parametrize(("orders", "count"), [([2], 26), ([2, 3], 10), ([4], 7)])
def test_sparse_graphs_against_the_whole_jacobian(orders, count, monkeypatch):
    """They have so many more cumulants than parameters that the columns are evaluated at points."""
    evaluate, calls = jacobian_rank._Jacobian._columns_at_points, []
    monkeypatch.setattr(
        jacobian_rank._Jacobian, "_columns_at_points", lambda *given: calls.append(1) or evaluate(*given)
    )
    monkeypatch.setattr(jacobian_rank, "_FEWEST_COMBINATIONS", 1)
    source = random.Random(count)
    for _ in range(14):
        assert_is_rank_of_whole_jacobian(random_graph(source, count, 2.5 / count), orders, source)
    assert len(calls) >= 5


@pytest.mark.parametrize(
    ("graph", "value", "why"),
    [
        ("1 -> 2 -> 3", 5, "parameters"),
        ("L [latent]; 1 -> {2 L}; 3", 4, "cumulants that are not zero"),
        ("L [latent]; 1 -> 2 -> {3 L}", 5, "parameters that have an effect"),
        (factors(1, 4), 8, "parameters, once the scale of each latent vertex is fixed"),
        (factors(2, 3), 6, "cumulants"),
        (
            factors(2, 5),
            14,
            "parameters, once the scale of each latent vertex and the rotation of the factors are fixed",
        ),
    ],
    ids=str,
)
def test_a_bound_from_counting_proves_the_dimension(graph, value, why):
    with collecting_error_bounds() as bounds:
        found = st.dimension(st.parse_graph(str(graph)))
    assert (found.value, found.evidence, bounds) == (value, "proved", [])
    assert found.reasons["at most"] == f"there are no more {why}"


def test_any_other_dimension_is_probable():
    with collecting_error_bounds() as bounds:
        found = st.dimension(hidden_chain(5))
    assert (found.value, found.evidence, bounds) == (12, "probably zero", [found.error_bound])
    assert 0 < found.error_bound <= 2**-64 and "(probable)" in str(found)


def test_only_factors_with_the_same_children_rotate():
    """Two unrelated factors with three items each have the six parameters of one, twice."""
    found = st.dimension(st.parse_graph("F [latent]; G [latent]; F -> {1 2 3}; G -> {4 5 6}"))
    assert found.value == 12 and "rotation" not in str(found)


def test_a_high_order_beside_a_low_one():
    graph = st.parse_graph("L [latent]; M [latent]; L -> {1 2 M}; M -> {2 3 4}; 1 -> 2; 3 <-> 4")
    assert_is_rank_of_whole_jacobian(graph, [2, 8], random.Random(0))


def test_the_polynomial_behind_the_error_bound():
    """On 1 -> 2 an entry of order 2 has degree 3 and 2² terms.

    Each of three rows adds 3·(1 + 2) to the degree, and 4 bits. The two divisors have degree 4 and 8 bits.
    """
    assert dimension._extent_of_minor(st.parse_graph("1 -> 2"), [0, 1], [2], 3) == (3 * 12 + 4, 3 * 6 + 8)
    # On three vertices the entry is the same, and the divisors have degree 6 and 12 bits.
    assert dimension._extent_of_minor(st.parse_graph("1 -> 2; 3"), [0, 1], [2], 6) == (6 * 12 + 6, 6 * 7 + 12)


def test_a_rank_above_the_count_is_a_fault(monkeypatch):
    monkeypatch.setattr(jacobian_rank, "jacobian_rank", lambda *_: 2 * 30 + 1)
    with pytest.raises(st.Contradiction, match="more than counting allows"):
        st.dimension(factors(1, 30))


def test_the_limit_on_cells_is_twice_that_on_terms():
    """The table of derivatives has a row for each of 202 vertices, and a column for each of 200 items."""
    assert st.dimension(factors(2, 200), max_terms=20_200).value == 599
    with pytest.raises(st.TooLarge, match="40,400 cells"):
        st.dimension(factors(2, 200), max_terms=20_199)


def test_a_dimension_sets_no_traps():
    found = st.dimension(factors(2, 5))
    assert (
        found
        == st.dimension(factors(2, 5), seed=3)
        == pickle.loads(pickle.dumps(found))
        == copy.deepcopy(found)
    )
    for use in (bool, lambda each: each == 14):
        with pytest.raises(TypeError, match=r"read its \.value"):
            use(found)


def test_limits():
    assert st.dimension(st.Graph(pairwise(range(3_000))), max_terms=100_000).value == 2_999 + 3_000
    assert st.dimension(st.Graph(pairwise(range(3_000))), [2, 3, 4]).value == 2_999 + 3 * 3_000
    with pytest.raises(st.TooLarge, match="max_terms"):
        st.dimension(factors(1, 3_000), [2, 3])
    with pytest.raises(st.TooLarge, match="the Jacobian, with 54,000 cells"):  # 30² for each item's edges
        st.dimension(factors(30, 60), max_terms=10_000)
    with pytest.raises(st.TooLarge, match=r"would take about \d+ s \(see timeout\)"):
        st.dimension(st.Graph(pairwise([*range(2_000), 0]), latent=[0]), timeout=2)
    late = run_cli("dimension", st.Graph(combinations(range(60), 2), latent=range(9)), "--timeout", 1e-6)
    assert late.status == 3 and "--timeout" in late.err


def test_every_form_holds_the_numbers():
    graph = factors(2, 6)
    found = st.dimension(graph, [2])
    assert run_cli("dimension", graph) == (0, f"{found}\n", "")
    report = json.loads(run_cli("dimension", graph, "--json").out)
    assert [report[key] for key in ("dimension", "parameters", "ambient", "codimension")] == [17, 20, 21, 4]
    for source in (
        run_cli("dimension", graph, "--format", "latex").out,
        found._repr_mimebundle_()["text/markdown"],
    ):
        assert (
            "dimension 17 at order 2 (proved)" in source and "21 cumulants and 4 degrees of freedom" in source
        )
    assert run_cli("dimension", graph, "--orders", "1").status == 2


def test_a_very_high_order_is_refused_before_it_fills_the_memory():
    with pytest.raises(st.TooLarge, match="the Jacobian, with"):
        st.dimension(factors(1, 4), [100], timeout=20)
