import json
import pickle
import time
from itertools import combinations, islice, pairwise, product

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as hs
from support import complete_dag, literal_graph, literal_sides, run_cli

import symtrek as st
from symtrek import C, reference
from symtrek.algebra import screen
from symtrek.expressions.formal import formal_terms
from symtrek.implications import candidates
from symtrek.implications import constraints as listing
from symtrek.limits import Budget
from symtrek.paper.figures import figure
from symtrek.strategies import dags, mixed_graphs
from symtrek.treks.reach import Reach

FACTOR = "L [latent]; L -> {a b c d}"
COLLIDER = st.parse_graph("1 -> 3 <- 2; 3 -> 4")


def graphs(most):
    return dags(min_vertices=3, max_vertices=most) | mixed_graphs(min_vertices=3, max_vertices=most)


def choices(vertices, order, size, disjoint=False):
    fixed = 1 if order % 2 and size > 1 else 0
    return [
        sides
        for sides in product(combinations(vertices, size), repeat=order)
        if all(a <= b for a, b in pairwise(sides[fixed:]))
        and not (disjoint and len(set().union(*sides)) < order * size)
    ]


def by_expansion(graph, order, size, *, disjoint=False, moments=False):
    tensor = st.Tensor(graph, moments)
    return [sides for sides in choices(graph.observed, order, size, disjoint) if tensor.det(*sides).is_zero]


def listed(*arguments, **options):
    return [constraint.sides for constraint in st.constraints(*arguments, **options)]


@pytest.mark.parametrize(
    ("text", "count"),
    [  # the test values of dagitty
        (FACTOR, 3),
        ("{a b} -> x -> y", 1),
        ("x [latent]; y [latent]; x -> {x1 x2 x3 x4}; y -> {y1 y2 y3 y4}; x <-> y", 138),
        (
            "f [latent]; g [latent]; h [latent]; f <-> g <-> h <-> f; "
            "f -> {1 2 3}; g -> {4 5 6}; h -> {7 8 9}",
            162,
        ),
        ("xi [latent]; e1 [latent]; e2 [latent]; xi -> {e1 e2 X1 X2}; e1 -> {e2 Y1 Y2}; e2 -> {Y3 Y4}", 15),
    ],
)
def test_published_tetrad_counts(text, count):
    graph = st.parse_graph(text)
    found = listed(graph, disjoint=True)
    assert len(found) == count
    assert all(set(graph.latent).isdisjoint(left + right) for left, right in found)
    assert len(run_cli("constraints", text, "--disjoint").out.splitlines()) == count


@pytest.mark.parametrize(
    ("order", "size", "most", "moments"),
    [
        (2, 1, 6, False),
        (2, 2, 6, False),
        (2, 3, 6, False),
        (3, 1, 5, True),
        (3, 2, 5, False),
        (3, 3, 4, False),
        (4, 2, 4, False),
        (4, 1, 5, True),
        (4, 2, 4, True),
        (5, 1, 4, True),
    ],
)
@settings(max_examples=12)
@given(data=hs.data())
def test_the_list_is_that_of_expanding_every_minor(order, size, most, moments, data):
    graph = data.draw(graphs(most))
    hidden = data.draw(hs.lists(hs.sampled_from(graph.vertices), max_size=1))
    graph = st.Graph(graph.edges, graph.multidirected, graph.vertices, hidden)
    expected = by_expansion(graph, order, size, moments=moments)
    found = list(st.constraints(graph, order, size, moments=moments))
    assert [constraint.sides for constraint in found] == expected
    apart = [sides for sides in expected if len(set().union(*sides)) == order * size]
    assert listed(graph, order, size, moments=moments, disjoint=True) == apart
    for constraint in found:
        assert constraint.evidence == "proved"
        if separator := constraint.separator:
            assert separator.size < size
            assert st.is_separator(graph, constraint.sides, separator.sets, moments=moments)
        else:
            assert not reference.has_separator(literal_graph(graph), literal_sides(constraint.sides), moments)


@pytest.mark.parametrize(
    "changes",
    [
        [(screen, "PRIME", 3)],
        [(screen, "_MOST_PRODUCTS", 0)],
        [
            (screen, "_ITEMS_PER_POINT", 0),
            (candidates, "_CELLS_AT_ONCE", 1),
            (candidates, "_FEWEST_AT_ONCE", 3),
        ],
        [(candidates, "_CELLS_KEPT", 6), (listing, "_SEPARATORS_KEPT", 2)],
    ],
)
def test_neither_false_zeros_nor_small_caches_change_the_list(monkeypatch, changes):
    for change in changes:
        monkeypatch.setattr(*change)
    graph = st.parse_graph("1 -> 3 <- 2; 3 -> 4 <-> 5")
    for order in (2, 3):
        assert listed(graph, order) == by_expansion(graph, order, 2)


@pytest.mark.parametrize(
    ("vertices", "order", "size"), [(5, 2, 2), (4, 3, 1), (4, 3, 2), (4, 3, 3), (4, 4, 2), (3, 5, 2)]
)
def test_every_polynomial_in_the_entries_comes_once_and_none_is_zero(vertices, order, size):
    def up_to_a_factor(sides):
        terms = formal_terms(sides)
        return frozenset((term, sympy.Rational(count, terms[min(terms)])) for term, count in terms.items())

    every = {up_to_a_factor(sides) for sides in product(combinations(range(vertices), size), repeat=order)}
    once = candidates.Candidates(vertices, order, size, disjoint=False)
    polynomials = [
        up_to_a_factor((*sides, tuple(last)))
        for batch in once.iter_batches()
        for sides, block in batch
        for last in block.T.tolist()
    ]
    assert frozenset() not in every
    assert set(polynomials) == every
    assert len(polynomials) == len(every) == once.count()


@pytest.mark.parametrize(("order", "size"), [(3, 2), (3, 3), (4, 2)])
@settings(max_examples=10)
@given(data=hs.data())
def test_minors_with_one_core_vanish_together(order, size, data):
    graph = data.draw(graphs(7))
    among = sorted(data.draw(hs.permutations(range(len(graph.vertices))))[:4])
    reach, answers = Reach(graph, among, order, moments=False), {}
    for places in choices(range(len(among)), order, size):
        sides = [[graph.vertices[among[place]] for place in side] for side in places]
        answer = st.vanishes(graph, sides), st.find_separator(graph, sides) is None
        assert answers.setdefault(reach.core(places), answer) == answer


@pytest.mark.parametrize(
    ("order", "size", "moments"), [(2, 2, False), (3, 2, False), (3, 1, False), (4, 1, True)]
)
def test_the_screen_leaves_just_the_minors_that_vanish(order, size, moments):
    at_a_point, left = screen.Screen(COLLIDER, range(4), moments=moments), 0
    for batch in candidates.Candidates(4, order, size, disjoint=False).iter_batches():
        left += sum(at_a_point.suspects(batch, Budget())[0])
    assert left == len(by_expansion(COLLIDER, order, size, moments=moments))


@pytest.mark.parametrize("kept", [2, 4, 6])
def test_each_reason_holds_when_few_are_remembered(kept, monkeypatch):
    monkeypatch.setattr(listing, "_SEPARATORS_KEPT", kept)
    monkeypatch.setattr(listing, "_CORES_KEPT", 1)
    tree = st.parse_graph("1 -> 2 -> {3 4}; 4 -> {5 6}; 7 -> 6")
    for graph, order in (tree, 2), (COLLIDER, 3):
        found = list(st.constraints(graph, order))
        assert [constraint.sides for constraint in found] == by_expansion(graph, order, 2)
        assert all(st.is_separator(graph, c.sides, c.separator.sets) for c in found if c.separator)


def test_a_separator_is_searched_for_only_once(monkeypatch):
    """One factor separates all the tetrads of its items."""
    search, calls = listing.search_separator, []
    monkeypatch.setattr(listing, "search_separator", lambda *a, **k: calls.append(1) or search(*a, **k))
    assert len(listed(st.parse_graph("L [latent]; L -> {1 2 3 4 5 6 7 8}"), disjoint=True)) == 3 * 70
    assert len(calls) < 70


def test_at_odd_order_the_first_side_stands_apart():
    found = listed(st.Graph([(1, 2), (2, 3)]), 3)
    assert ((1, 2), (1, 2), (2, 3)) in found
    assert ((2, 3), (1, 2), (1, 2)) not in found


def test_minors_that_vanish_without_a_separator():
    (spread,) = [c for c in st.constraints(COLLIDER, 3) if c.sides == ((2, 4), (1, 4), (3, 4))]
    assert (spread.separator, spread.evidence) == (None, "proved")
    graph, sides = st.Graph([(1, 2)], vertices=[3, 4]), ((1, 2), (2, 3), (2, 4), (3, 4))
    (cancelled,) = [c for c in st.constraints(graph, 4, moments=True) if c.sides == sides]
    assert cancelled.reason.method == "exact expansion"


def test_a_record():
    first = next(st.constraints(st.parse_graph(FACTOR), disjoint=True))
    assert first.polynomial == C["a", "c"] * C["b", "d"] - C["a", "d"] * C["b", "c"]
    assert (
        first
        == next(st.constraints(st.parse_graph(FACTOR), disjoint=True))
        == pickle.loads(pickle.dumps(first))
    )
    with pytest.raises(AttributeError):
        first.reason = None


@pytest.mark.parametrize("moments", [False, True])
def test_what_is_printed_reads_back_as_the_minor(moments):
    graph, other = st.parse_graph('"a b" -> "{0}" -> c'), st.parse_graph('multi("a b", "{0}", c)')
    question = ["constraints", graph, "--order", 3, *["--moments"] * moments]
    found = list(st.constraints(graph, 3, moments=moments))
    assert run_cli(*question).out.splitlines() == list(map(str, found))
    written = run_cli(*question, "--polynomials").out.splitlines()
    report = json.loads(run_cli(*question, "--polynomials", "--json").out)
    assert (report["count"], report["complete"]) == (len(found), True)
    for constraint, line, item in zip(found, written, report["constraints"], strict=True):
        polynomial = item.pop("polynomial")
        assert item == constraint.to_json()
        assert line.startswith(f"{polynomial} = 0")
        expected = st.Tensor(other, moments).det(*constraint.sides)
        for form in (polynomial, constraint.polynomial, str(constraint.minor)):
            assert st.expand(other, form) == expected


def test_the_list_is_lazy():
    for vertices, order, size in [(3000, 2, 2), (60, 2, 25), (300, 4, 3)]:
        chain = st.Graph(pairwise(range(vertices)))
        for constraint in islice(st.constraints(chain, order, size), 3):
            assert st.is_separator(chain, constraint.sides, constraint.separator.sets)


def test_the_time_limit_bounds_the_wait_and_not_the_reader(monkeypatch):
    found = st.constraints(COLLIDER, 3, timeout=30)
    sides, clock = [next(found).sides], time.perf_counter
    monkeypatch.setattr(time, "perf_counter", lambda: clock() + 1000)
    assert sides + [constraint.sides for constraint in found] == by_expansion(COLLIDER, 3, 2)
    saturated = st.Graph(multidirected=combinations(range(40), 2))
    run = run_cli("constraints", saturated, "--size", 5, "--timeout", 0.05, "--json")
    assert (run.status, json.loads(run.out)["complete"]) == (3, False)


@pytest.mark.parametrize(("module", "name"), [(candidates, "_CELLS_AT_ONCE"), (screen, "_MOST_PRODUCTS")])
def test_the_time_limit_still_holds_after_an_answer(module, name, monkeypatch):
    """Only the first pair is uncorrelated. The clock gains a second whenever it is read."""
    monkeypatch.setattr(candidates, "_FEWEST_AT_ONCE", 1)
    monkeypatch.setattr(module, name, 0)
    graph, seconds = st.Graph([(u, v) for u in (0, 1) for v in range(2, 16)]), iter(range(10**6))
    monkeypatch.setattr(time, "perf_counter", seconds.__next__)
    found = st.constraints(graph, size=1, timeout=60)
    assert next(found).sides == ((0,), (1,))
    with pytest.raises(st.Undecided, match="time limit"):
        next(found)


def test_among_and_empty_ranges():
    graph = st.parse_graph(FACTOR)
    assert listed(graph, among=["a", "L", "b"]) == [
        (("L", "a"), ("L", "b")),
    ]
    assert listed(graph, size=5) == listed(graph, 3, disjoint=True) == listed(st.Graph()) == []


@pytest.mark.parametrize(
    "options",
    [
        {"order": 1},
        {"order": 2.0},
        {"order": 999},
        {"size": 0},
        {"among": ["z"]},
        {"among": "12"},
        {"timeout": 0},
    ],
)
def test_bad_questions_are_refused_before_the_first_step(options):
    with pytest.raises(st.QueryError):
        st.constraints(COLLIDER, **options)
    with pytest.raises(st.QueryError):
        st.compare(COLLIDER, COLLIDER, **options)


def test_figures_1b_and_1c_differ_in_an_entry_of_order_three():
    found = st.compare(figure("1b"), figure("1c"))
    assert (found.differ, found.vanishes_on, found.evidence) == (True, 0, "proved")
    assert found.constraint.sides == ((4,), (6,), (7,))
    assert found.nonzero.vanishes is False
    assert found.searched == {2: 5}
    run = run_cli("compare", figure("1c"), figure("1b"))
    assert run.status == 0
    assert run.out.startswith("C[4,6,7] vanishes on the second graph only (proved)")


@settings(max_examples=25)
@given(graphs(4), hs.data())
def test_compare_finds_the_first_difference(first, data):
    turned = [edge[::-1] for edge in first.edges] if data.draw(hs.booleans()) else first.edges
    confounded = data.draw(hs.lists(hs.sampled_from(first.vertices), max_size=2))
    hidden = [("00", vertex) for vertex in confounded]  # it sorts early, which shifts the others' positions
    second = st.Graph([*turned, *hidden], first.multidirected, first.vertices, ["00"])
    found = st.compare(first, second, order=3, size=2, degree=0)
    for order, size in product((2, 3), (1, 2)):
        zeros = [set(by_expansion(graph, order, size)) for graph in (first, second)]
        if differences := zeros[0] ^ zeros[1]:
            assert found.constraint.sides == min(differences)
            assert found.constraint.sides in zeros[found.vanishes_on]
            return
    assert (found.differ, found.evidence, found.searched) == (False, "no counterexample", {2: 2, 3: 2})


def test_compare_states_its_range():
    factor, renamed = st.parse_graph(FACTOR), st.parse_graph("z [latent]; z -> {a b c d e}")
    found = st.compare(factor, renamed)
    assert (found.differ, found.vertices, found.searched) == (False, tuple("abcd"), {2: 4, 3: 4, 4: 4})
    report = json.loads(run_cli("compare", factor, renamed, "--order", 2, "--size", 3, "--json").out)
    assert (report["differ"], report["searched"]) == (False, [{"order": 2, "size": 3}])
    late = run_cli("compare", complete_dag(30), complete_dag(30), "--size", 9, "--timeout", 0.1)
    assert (late.status, late.out.startswith("undecided")) == (3, True)
    assert "no observed vertex in common" in run_cli("compare", "a -> b", "A -> B").err


def test_a_comparison_states_which_minors_it_searched():
    """Only a minor with a vertex on both sides tells a chain from a triangle."""
    graphs = st.parse_graph("1 -> 2 -> 3"), complete_dag(3)
    assert st.compare(*graphs, order=2).differ
    same = st.compare(*graphs, order=2, disjoint=True, moments=True)
    assert not same.differ and "of moments with disjoint sides" in str(same)
    assert same.to_json()["tensor"] == "moment" and same.to_json()["disjoint"]
