import random
from itertools import combinations

import pytest
from gradients import covered_by

import symtrek as st
from symtrek.expressions.formal import formal_terms
from symtrek.inference import choice, nearby
from symtrek.inference.choice import choose


def random_graph(seed):
    source = random.Random(seed)
    pairs = list(combinations(range(5), 2))
    edges = [pair if source.random() < 0.9 else pair[::-1] for pair in pairs if source.random() < 0.4]
    return st.Graph(edges, [pair for pair in pairs if source.random() < 0.12], range(5), range(seed % 2))


@pytest.mark.parametrize("seed", range(12))
def test_each_constraint_holds_and_they_cover_what_is_said(seed):
    graph, orders = random_graph(seed), [(2,), (2, 3), (3,)][seed % 3]
    restrictions, covered, _ = choose(graph, orders, None)
    for restriction in restrictions:
        assert st.expand(graph, str(restriction)).is_zero
    assert covered == covered_by(graph, [restriction.terms() for restriction in restrictions])


@pytest.mark.parametrize("seed", range(6))
def test_each_separator_blocks_the_treks_of_every_entry(seed):
    graph = random_graph(seed)
    for restriction in choose(graph, (2, 3), None).restrictions:
        if restriction.minor is not None and restriction.reason.sets is not None:
            assert st.is_separator(graph, restriction.minor.sides, restriction.reason.sets)
        elif restriction.reason.sets is not None:
            cut = restriction.reason.sets[-1]
            for index in restriction.entries:
                sides = [[[v] for v in (*index[i:], *index[:i])] for i in range(len(index))]
                assert any(st.is_separator(graph, s, [*[()] * (len(index) - 1), cut]) for s in sides)


@pytest.mark.parametrize(
    ("text", "orders", "freedom", "reasons"),
    [
        ("a -> b", (2,), 0, set()),
        ("a -> b", (2, 3), 3 + 4 - 5, {"separator"}),
        ("a -> b -> d; a -> c -> d", (2, 3, 4), 10 + 20 + 35 - (4 + 3 * 4), {"separator"}),
        ("L [latent]; L -> {a b c d e}", (2,), 15 - 10, {"separator"}),
        ("a -> b -> c -> d; a -> c; b <-> d", (2,), 10 - 9, {"ideal"}),  # Verma's constraint
        ("L [latent]; M [latent]; {L M} -> {a b c d e}", (2,), 1, {"ideal"}),  # the pentad
    ],
)
def test_known_models_are_covered(text, orders, freedom, reasons):
    restrictions, covered, codimension = choose(st.parse_graph(text), orders, None)
    assert covered == codimension == freedom
    assert {restriction.reason.method for restriction in restrictions} == reasons


@pytest.mark.parametrize(
    "text", ["L [latent]; M [latent]; L -> {M a b c}; M -> {d e f}; a <-> d; e -> f", "a -> {b c d e}"]
)
def test_the_tetrads_are_those_that_constraints_lists(text):
    graph = st.parse_graph(text)
    chosen = {each.minor for each in choose(graph, (2,), None).restrictions if each.degree == 2}
    assert chosen == {constraint.minor for constraint in st.constraints(graph)} != set()


def test_a_dag_of_twenty_vertices_is_covered_at_orders_two_and_three():
    source = random.Random(0)
    edges = [pair for pair in combinations(range(20), 2) if source.random() < 0.2]
    _, covered, codimension = choose(st.Graph(edges, vertices=range(20)), (2, 3), None)
    assert covered == codimension == 210 + 1540 - len(edges) - 2 * 20


def factors(count, items):
    """Correlated factors, each with items of its own."""
    latent = [f"F{i}" for i in range(count)]
    return st.Graph([(f, f"x{f}_{j}") for f in latent for j in range(items)], [latent], latent=latent)


def test_every_tetrad_of_a_usual_factor_model_is_tested():
    """Four items of one factor have 3 tetrads, as have three and another item. Two and two others have 1."""
    within, three_and_one, two_and_two, two_and_one_and_one = 3 * 3, 3 * 4 * 8 * 3, 3 * 6 * 6, 3 * 6 * 16
    restrictions = choose(factors(3, 4), (2,), None).restrictions
    assert len(restrictions) == within + three_and_one + two_and_two + two_and_one_and_one


def test_of_too_many_tetrads_a_sample_is_tested_beside_a_basis(monkeypatch):
    monkeypatch.setattr(choice, "_MOST_TETRADS", 300)
    graph = factors(3, 4)
    restrictions, covered, codimension = choose(graph, (2,), None)
    assert covered == codimension == 78 - 2 * 12 - 3
    assert 200 < len({each.entries for each in restrictions}) == len(restrictions) <= 300 + covered
    assert all(st.vanishes(graph, each.minor.sides) for each in restrictions[::10])


def test_a_correlated_residual_is_found_with_few_rows():
    graph = factors(3, 5)
    truth = st.Graph([*graph.edges, ("xF0_1", "xF2_2")], graph.multidirected, latent=graph.latent)
    samples = (st.simulate(truth, 250, seed=seed, noise="gaussian") for seed in range(10))
    assert sum(st.goodness_of_fit(graph, data, draws=200).rejected for data in samples) >= 9


LOADINGS = [(f"F{i}", j) for i in range(4) for j in range(20)]
PATH = [(f"F{i}", f"F{j}") for i in range(6) for j in range(i + 1, min(i + 3, 6))]
ITEMS = [(f"F{i}", 3 * i + j) for i in range(6) for j in range(3)]
WAVES = [(4 * t + i, 4 * t + 4 + j) for t in range(4) for i in range(4) for j in range(4)]


@pytest.mark.parametrize(
    ("graph", "freedom", "largest"),
    [
        (st.Graph([(i, (i + 1) % 20) for i in range(20)]), 210 - 2 * 20, 3),
        (st.Graph(LOADINGS, latent=[f"F{i}" for i in range(4)]), 210 - (5 * 20 - 6), 5),
        (st.Graph(PATH + ITEMS, latent=[f"F{i}" for i in range(6)]), 171 - 2 * 18 - 9, 3),
        (st.Graph(WAVES, [range(4 * t, 4 * t + 4) for t in range(5)]), 210 - 64 - 5 * 10, 5),
    ],
    ids=["a cycle", "four factors with every loading", "a path of factors", "a panel"],
)
def test_a_model_with_too_many_minors_to_list_is_covered_by_small_ones(graph, freedom, largest, monkeypatch):
    monkeypatch.setattr(choice, "_MOST_CELLS", 0)
    monkeypatch.setattr(choice, "_MOST_TETRADS", 1)
    restrictions, covered, codimension = choose(graph, (2,), None)
    assert covered == codimension == freedom
    assert max(each.degree for each in restrictions) == largest
    assert all(st.is_separator(graph, each.minor.sides, each.reason.sets) for each in restrictions[::5])


def test_nearby_rows_cover_as_much_as_all_minors_of_size_three_in_a_chain_with_a_trait(monkeypatch):
    """The past reaches the future only through the trait and the latest value, so the rank is 2."""
    monkeypatch.setattr(choice, "_MOST_CELLS", 0)
    monkeypatch.setattr(choice, "_HIGHEST_DEGREE", 1)
    graph = st.Graph([(t, t + 1) for t in range(7)] + [("T", t) for t in range(8)], latent=["T"])
    restrictions, covered, _ = choose(graph, (2,), None)
    assert covered == covered_by(graph, [each.terms() for each in restrictions])
    assert covered >= covered_by(graph, [formal_terms(c.minor.indices) for c in st.constraints(graph, 2, 3)])


@pytest.mark.parametrize(
    ("text", "orders", "sides"),
    [
        # Only the two neighbours of a vertex on the cycle separate it from the others.
        ("a -> b -> c -> d -> a", (2,), (2, 3)),
        ("a -> b -> c -> d -> a", (2, 3), (2, 3)),
        ("{a b} -> c; a <-> d; b <-> c", (3,), (3, 2)),
    ],
)
def test_the_list_of_minors_serves_where_no_parents_separate(text, orders, sides, monkeypatch):
    monkeypatch.setattr(choice, "iter_nearby", lambda *_: iter(()))
    monkeypatch.setattr(choice, "_HIGHEST_DEGREE", 1)
    restrictions = choose(st.parse_graph(text), orders, None).restrictions
    assert sides in {(each.minor.order, each.minor.size) for each in restrictions if each.minor}


def test_the_constraints_of_order_two_are_the_same_beside_higher_orders():
    graph = st.Graph([(i, (i + 1) % 6) for i in range(6)] + [(0, 6), (1, 6)])
    alone, beside = (choose(graph, orders, None).restrictions for orders in [(2,), (2, 3)])
    assert beside[: len(alone)] == alone


def test_a_minor_is_conditioned_on_the_separator_itself():
    """So it is a partial covariance. With an instrument in its place it would have less power."""
    graph = st.parse_graph("{a b} -> {x y}; {x y} -> z; x -> y")
    minors = [each.minor.sides for each in choose(graph, (2,), None).restrictions if each.degree == 3]
    assert minors
    assert all({"x", "y"} < set(side) for sides in minors for side in sides)


def test_a_latent_vertex_separates_two_children_that_have_other_parents(monkeypatch):
    monkeypatch.setattr(choice, "_tetrads", lambda *_: ([], True))
    specific = [(group, item) for group, items in [("A", "ab"), ("B", "cd"), ("C", "ef")] for item in items]
    graph = st.Graph(specific + [("G", item) for item in "abcdef"], latent=list("ABCG"))
    first = next(each for each in choose(graph, (2,), None).restrictions if "a" in each.minor.sides[1])
    assert (first.degree, first.reason.sets) == (2, ((), ("G",)))


def test_the_search_near_each_vertex_has_a_limit(monkeypatch):
    monkeypatch.setattr(choice, "_MOST_CELLS", 0)
    monkeypatch.setattr(choice, "_HIGHEST_DEGREE", 1)
    monkeypatch.setattr(nearby, "_MOST_CELLS", 4 * 9)
    assert choose(st.Graph([(i, (i + 1) % 12) for i in range(12)]), (2,), None).covered == 4
