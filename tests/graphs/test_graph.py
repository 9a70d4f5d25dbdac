"""Graphs, the names of their vertices, and minors."""

import pickle
import random
from itertools import pairwise

import networkx as nx
import pytest

from symtrek.errors import GraphError, QueryError
from symtrek.graphs.graph import Graph, as_graph
from symtrek.graphs.minor import Minor, is_signed
from symtrek.names import label_of, name_key, quoted

MIXED = Graph([(3, 1), (1, 2), ("L", 3)], multidirected=[(3, 2, 1)], vertices=["z"], latent=["L"])


def test_order_repeats_and_label_types_do_not_matter():
    other = Graph([("1", "2"), ("L", 3), (3, 1), (1, 2)], [(1, 2, 3), (2, 1, 3)], ["z"], ["L"])
    assert (other, hash(other)) == (MIXED, hash(MIXED))
    assert Graph(latent=[1]) != Graph(vertices=[1])


def test_the_indexed_form():
    assert (MIXED.names, MIXED.observed) == (("1", "2", "3", "L", "z"), (1, 2, 3, "z"))
    assert MIXED.indexed.parents == ((2,), (0,), (3,), (), ())
    assert MIXED.indexed.ancestors([0]) == {0, 2, 3}
    assert MIXED.indexed.in_topological_order([0, 1, 2, 3]) == [3, 2, 0, 1]


def test_copies_are_equal():
    assert pickle.loads(pickle.dumps(MIXED)) == MIXED
    assert as_graph(MIXED.to_networkx()) == MIXED


def test_a_graph_is_immutable():
    with pytest.raises(AttributeError, match="immutable"):
        MIXED.edges = ()


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (lambda: Graph([(1, 1.0), (1.0, True)]), "1 and 1.0 are equal but print differently"),
        (lambda: Graph([(1, 2.0), (2, 3)]), "equal but print differently"),
        (lambda: Graph([(1, float("nan"))]), "missing value"),
        (lambda: Graph([(1, [2, 3])]), "hashable"),
        (lambda: Graph([{1, 2}]), "no order"),
        (lambda: Graph([(1, "1")]), "self-loops"),
        (lambda: Graph(["ab"]), "must be a list"),
        (lambda: Graph([(1, 2, 3)]), "must be a pair"),
        (lambda: Graph(multidirected=[(1, 2, 1)]), "distinct"),
        (lambda: Graph(vertices=[""]), "must have a name"),
        (lambda: as_graph(nx.path_graph(2)), "must be directed"),
        (lambda: as_graph("1 -> 2"), "parse_graph reads text"),
    ],
)
def test_what_is_no_graph_is_refused(build, cause):
    with pytest.raises(GraphError, match=cause):
        build()


def test_names():
    assert sorted(["x10", "10", "x2", "2"], key=name_key) == ["2", "10", "x2", "x10"]
    assert list(map(label_of, ["0", "12", "012", "-1", "١"])) == [0, 12, "012", "-1", "١"]
    assert list(map(quoted, ["x.1", "a b", "DAG", 'a"'])) == ["x.1", '"a b"', '"DAG"', '"a\\""']
    assert "e\u0301" in Graph(vertices=["é"])


def test_a_minor_keeps_the_order_of_its_sides():
    minor = Minor.of(MIXED, [["3", 1], (1, 2), [2, "z"]], moments=True)
    assert (minor.sides, minor.order, minor.size) == (((3, 1), (1, 2), (2, "z")), 3, 2)
    assert str(minor) == "det N[3,1; 1,2; 2,z]"


def test_only_the_first_side_at_odd_order_is_unsigned():
    assert [(j, k) for k in range(2, 6) for j in range(k) if not is_signed(j, k)] == [(0, 3), (0, 5)]


@pytest.mark.parametrize(
    ("sides", "cause"),
    [
        ([["X"], ["y"]], "side 1: unknown vertex X; the nearest name is x"),
        ([["x"]], "at least two sides"),
        ([["x"], ["x", "y"]], r"equal sizes, got \(1, 2\)"),
        ([["x", "y"], ["y", "y"]], "side 2 repeats y"),
        ([[], []], "at least one vertex"),
        ([{"x", "y"}, ["x", "y"]], "the order sets the sign"),
        (["x", "y"], "side 1 must be a list"),
    ],
)
def test_malformed_sides_are_refused(sides, cause):
    with pytest.raises(QueryError, match=cause):
        Minor.of(Graph([("x", "y")]), sides)


@pytest.mark.parametrize("seed", range(5))
def test_relatives_are_those_of_networkx_with_or_without_cycles(seed):
    digraph = nx.gnm_random_graph(12, 8 + 4 * seed, seed=seed, directed=True)
    graph = Graph(digraph.edges, [(0, 1, 2)], digraph.nodes)
    assert graph.is_acyclic == nx.is_directed_acyclic_graph(digraph)
    for vertex in digraph:
        assert graph.parents(vertex) == tuple(sorted(digraph.predecessors(vertex)))
        assert graph.children(str(vertex)) == tuple(sorted(digraph.successors(vertex)))
        assert graph.ancestors(vertex) == tuple(sorted(nx.ancestors(digraph, vertex)))
        assert graph.descendants(vertex) == tuple(sorted(nx.descendants(digraph, vertex)))


def test_a_long_cycle_is_one_strong_component():
    graph = Graph([*pairwise(range(5000)), (4999, 0), (5000, 0)])
    assert graph.indexed.components(range(5001)) == [(5000,), tuple(range(5000))]


def test_strong_components_are_those_of_networkx_in_topological_order():
    rng = random.Random(0)
    for _ in range(200):
        size = rng.randint(2, 9)
        graph = Graph([rng.sample(range(size), 2) for _ in range(rng.randint(0, 2 * size))], (), range(size))
        components = graph.indexed.components(range(size))
        expected = nx.strongly_connected_components(graph.to_networkx())
        assert sorted(components) == sorted(tuple(sorted(component)) for component in expected)
        place = {vertex: i for i, component in enumerate(components) for vertex in component}
        assert all(place[tail] <= place[head] for tail, head in graph.edges)


def test_a_long_cycle_is_one_component():
    assert Graph((i, (i + 1) % 5000) for i in range(5000)).indexed.components([7]) == [tuple(range(5000))]
