"""Treks, systems and separators as values, on examples small enough to work out from the definitions."""

import copy
import pickle
from itertools import combinations, islice, pairwise, permutations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as hs
from support import complete_dag, digits, literal_graph, literal_sides

from symtrek import reference
from symtrek.errors import Contradiction, QueryError, Undecided
from symtrek.graphs.graph import Graph
from symtrek.graphs.minor import Minor
from symtrek.limits import Budget
from symtrek.strategies import mixed_graphs
from symtrek.treks.criterion import decide_criterion
from symtrek.treks.listing import iter_systems, iter_trek_systems, iter_treks
from symtrek.treks.search import find_trek_system
from symtrek.treks.separators import find_separator, is_separator, smallest_separator
from symtrek.treks.trek import Intersection, Trek, TrekSystem, is_trek_system

CHAIN = Graph([(1, 2), (2, 3)])
MINOR = Minor.of(CHAIN, digits("23 12 12"))


def system(*treks):
    return TrekSystem(MINOR, tuple(Trek(CHAIN, tuple(map(tuple, digits(trek)))) for trek in treks))


def test_a_system_that_meets_only_on_the_unsigned_side():
    found = system("12 1 1", "23 2 2")
    assert str(found) == "{(1 → 2, 1, 1), (2 → 3, 2, 2)}"
    assert found.intersections == (Intersection(side=0, vertex=2, treks=(0, 1), signed=False),)
    assert found.meets(as_printed=True) and not found.meets()
    assert found.to_json() == {
        "treks": [[[1, 2], [1], [1]], [[2, 3], [2], [2]]],
        "sign": 1,
        "intersections": [{"side": 1, "vertex": 2, "treks": [1, 2], "signed": False}],
    }
    assert is_trek_system(found, disjoint=[False, True, True])
    assert not is_trek_system(found, disjoint=[True, True, True])


@pytest.mark.parametrize(
    "treks",
    [
        ["12 1 1"],  # too few treks
        ["12 1 1", "23 2"],  # too few paths
        ["23 2 2", "12 1 1"],  # out of order
        ["2 2 2", "13 1 1"],  # not an edge
        ["12 1 1", "3 2 2"],  # no common top
        ["12 1 1", "123 1 12"],  # an end is used twice
    ],
)
def test_damaged_systems_are_invalid(treks):
    assert not is_trek_system(system(*treks))


def test_a_separator_in_text_and_json():
    separator = find_separator(Graph([("a", "R&D"), ("R&D", "y"), ("R&D", "z")]), [["a", "R&D"], ["y", "z"]])
    assert str(separator) in ('({"R&D"}, ∅)', '(∅, {"R&D"})')
    assert sorted(separator.to_json()["sets"]) == [[], ["R&D"]]


def test_a_multidirected_edge_is_not_cut_as_a_latent_vertex_is():
    assert find_separator(Graph(multidirected=[(1, 2, 3, 4)]), digits("12 34")) is None
    assert find_separator(Graph([(0, v) for v in (1, 2, 3, 4)]), digits("12 34")).size == 1


@given(mixed_graphs(max_edge_order=6), hs.data())
def test_the_smallest_separator_is_smallest(graph, data):
    sides = [data.draw(hs.lists(hs.sampled_from(graph.vertices), unique=True, max_size=3)) for _ in range(2)]
    sets = smallest_separator(graph, *sides)
    literal, size = literal_graph(graph), sum(map(len, sets))
    assert reference.separates(literal, literal_sides(sides), literal_sides(sets))
    if size:  # then `size` treks with no sided intersection show that nothing smaller separates
        left, right = (list(combinations(side, size)) for side in literal_sides(sides))
        assert any(reference.has_system(literal, [a, b]) for a in left for b in right)


def test_lists_are_lazy_and_keep_to_the_budget():
    graph = complete_dag(60)
    assert len(set(islice(iter_treks(graph, [58, 59, 60]), 100))) == 100
    assert not next(iter_trek_systems(graph, [[59, 60], [57, 58], [55, 56]], avoid="any")).intersections
    with pytest.raises(Undecided):
        list(iter_systems(Minor.of(graph, [[59, 60], [57, 58]]), budget=Budget(timeout=0.05)))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: iter_treks(CHAIN, "12"), "ends must be a list"),
        (lambda: iter_treks(CHAIN, 1), "ends must be a list"),
        (lambda: iter_treks(CHAIN, [1, 7]), "unknown vertex 7"),
        (lambda: iter_trek_systems(CHAIN, digits("1 2"), avoid="all"), "avoid must be"),
        (lambda: is_separator(CHAIN, digits("1 2"), [[1]]), "a set for each"),
        (lambda: is_separator(CHAIN, [[1]], [[1]]), "at least two sides"),
        (lambda: is_separator(CHAIN, digits("1 2"), [1, 2]), "list of vertices"),
        (lambda: is_separator(CHAIN, digits("1 2"), ["12", []]), "list of vertices"),
    ],
)
def test_bad_input_is_refused_at_the_call(call, message):
    with pytest.raises(QueryError, match=message):
        call()


def test_json_names_a_vertex_as_the_graph_does():
    graph = Graph([("1", -2)])
    assert Trek(graph, (("1", -2), ("1",))).to_json() == [[1, "-2"], [1]]
    assert Minor.of(graph, [[-2], ["1"]]).to_json()["graph"]["edges"] == [[1, "-2"]]


def test_a_system_that_meets_on_signed_sides():
    found = system("12 1 1", "123 12 12")
    assert found.meets()
    assert [(meeting.side, meeting.vertex) for meeting in found.intersections] == [
        (0, 1),
        (0, 2),
        (1, 1),
        (2, 1),
    ]


def test_intersections_are_listed_by_side():
    graph = Graph([(0, 1), (0, 2), (1, 3), (1, 4), (2, 5), (2, 6), (0, 7)])
    paths = [((0, 7), (0, 1, 3)), ((0, 2, 5), (0, 1, 4)), ((0, 2, 6), (0, 7))]
    found = TrekSystem(Minor.of(graph, digits("756 347")), tuple(Trek(graph, trek) for trek in paths))
    assert [(m.side, m.vertex) for m in found.intersections] == [(0, 0), (0, 2), (1, 0), (1, 1)]


def test_an_empty_path_is_invalid():
    treks = Trek(CHAIN, ((1, 2), (), (1,))), Trek(CHAIN, ((2, 3), (2,), (2,)))
    assert not is_trek_system(TrekSystem(MINOR, treks))


def test_the_top_is_in_the_order_of_the_vertices():
    assert Trek(Graph(multidirected=[range(9)]), ((8,), (1,))).top == (1, 8)


def test_a_trek_is_listed_once_however_many_edges_join_its_sources():
    assert len(list(iter_treks(Graph(multidirected=[(1, 2, 3), (1, 2, 4)]), [1, 2]))) == 1


def test_wide_multidirected_edges_carry_their_own_treks_only():
    """Each edge joins the vertices a and b to five parents of both x and y."""
    edges = [(f"{i}p{j}", f"{i}{end}") for i in range(3) for j in range(5) for end in "xy"]
    graph = Graph(edges, [[f"{i}a", f"{i}b", *(f"{i}p{j}" for j in range(5))] for i in range(3)])
    for i, j in product(range(3), repeat=2):
        sides = [[f"{i}a", f"{i}b"], [f"{j}x", f"{j}y"]]
        assert bool(find_trek_system(graph, sides)) is (i == j)
        assert sum(map(len, smallest_separator(graph, *sides))) == 2 * (i == j)
    for i, j in permutations(range(3), 2):
        assert find_separator(graph, [[f"{i}a", f"{i}b"], [f"{i}x", f"{j}y"]]).size == 1
        assert find_trek_system(graph, [[f"{i}a", f"{j}b"], [f"{i}x", f"{j}y"]])
        assert not find_trek_system(graph, [[f"{i}a", f"{i}b", f"{j}a"], [f"{i}x", f"{j}x", f"{j}y"]])


@pytest.mark.parametrize("graph", [CHAIN, Graph(multidirected=[(1, 3), (2, 3)])])
def test_no_source_of_a_split_trek_stands_alone(graph):
    minor = Minor.of(graph, digits("1 1 1 2"), moments=True)
    assert not is_trek_system(TrekSystem(minor, (Trek(graph, ((1,), (1,), (1,), (2,)), moments=True),)))


def test_a_separator_is_in_the_order_of_the_vertices():
    assert smallest_separator(Graph(vertices=range(9)), [8, 1], [8, 1]) in [((1, 8), ()), ((), (1, 8))]


def test_results_survive_copying_and_refuse_misleading_comparisons():
    result = decide_criterion(MINOR, as_printed=False, budget=Budget())
    empty = find_separator(Graph(vertices=[1, 2]), [[1], [2]])
    assert empty and empty.size == 0
    trek = result.system.treks[0]
    for value, lookalike in (result, False), (result.system, [trek]), (trek, trek.paths), (empty, ((), ())):
        for twin in pickle.loads(pickle.dumps(value)), copy.deepcopy(value):
            assert twin == value and hash(twin) == hash(value)
        with pytest.raises(TypeError, match=r"(compare|read) its"):
            _ = value == lookalike
        with pytest.raises(TypeError):
            len(value)
    with pytest.raises(TypeError, match="vanishes"):
        bool(result)


def test_numpy_integers_name_vertices():
    sides = np.array([[2, 3], [1, 2], [1, 2]])
    assert find_trek_system(CHAIN, sides) == find_trek_system(CHAIN, sides.tolist())
    assert is_separator(CHAIN, sides, [np.array([2]), [], []], as_printed=True)
    assert sum(map(len, smallest_separator(CHAIN, *sides[:2]))) == 1
    assert len(list(iter_treks(CHAIN, sides[0]))) == 2


def test_a_wrong_system_is_never_listed(monkeypatch):
    monkeypatch.setattr("symtrek.treks.listing._iter_tops", lambda *_: iter([(0, 1)]))
    with pytest.raises(Contradiction):
        next(iter_treks(CHAIN, [1, 2]))


def test_a_list_of_systems_does_not_begin_with_dead_ends():
    """Over 2^38 first treks pass through 40, and no second trek goes with any of them."""
    complete = [(u, v) for v in range(1, 41) for u in range(1, v)]
    budget = Budget(timeout=20)
    stranded = Minor.of(Graph(complete, vertices=[41]), [[40, 41], [39, 38]])
    assert list(iter_systems(stranded, budget=budget)) == []
    detour = [*range(101, 110), "a"]  # its top is further from the ends than any other, so it is tried last
    narrow = Graph([*complete, (101, "c"), (40, "a"), (40, "c"), (40, "b"), (40, "d"), *pairwise(detour)])
    system = next(iter_systems(Minor.of(narrow, [["a", "b"], ["c", "d"]]), avoid="any", budget=budget))
    assert system.treks[0].paths == (tuple(detour), (101, "c"))
