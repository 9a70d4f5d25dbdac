import itertools
import math
import pickle
import subprocess
from collections import Counter

import networkx
import numpy as np
import pytest
from support import needs

from symtrek.conjectures.claim import claim
from symtrek.conjectures.enumeration import all_graphs, iter_graphs, iter_sides, side_choices
from symtrek.errors import QueryError
from symtrek.graphs import orderly
from symtrek.graphs.choices import SideChoices
from symtrek.graphs.graph import Graph


def subsets(items):
    return [chosen for size in range(len(items) + 1) for chosen in itertools.combinations(items, size)]


def shape(vertices, edges, multidirected, latent):
    """The same value for isomorphic graphs, and only for those."""
    return min(
        (
            tuple(sorted((new[u - 1], new[v - 1]) for u, v in edges)),
            tuple(sorted(tuple(sorted(new[v - 1] for v in edge)) for edge in multidirected)),
            tuple(sorted(new[v - 1] for v in latent)),
        )
        for new in itertools.permutations(range(vertices))
    )


def by_brute_force(graph_class, vertices):
    names = range(1, vertices + 1)
    families = [()]
    if graph_class == "mixed":
        families = [
            family
            for family in subsets([set(edge) for edge in subsets(names) if len(edge) > 1])
            if not any(a < b for a in family for b in family)
        ]
    if graph_class in ("admgs", "dmgs"):
        families = subsets(list(itertools.combinations(names, 2)))
    pairs = itertools.permutations if graph_class in ("digraphs", "dmgs") else itertools.combinations
    return {
        shape(vertices, edges, family, latent)
        for edges in subsets(list(pairs(names, 2)))
        for family in families
        for latent in (subsets(names) if graph_class == "latent" else [()])
    }


@pytest.mark.parametrize(
    ("graph_class", "counts"),
    [
        ("dags", [1, 2, 6, 31, 302, 5984, 243668]),  # OEIS A003087
        ("polytrees", [1, 1, 3, 8, 27, 91, 350, 1376]),  # OEIS A000238
        ("digraphs", [1, 3, 16, 218, 9608, 1540944]),  # OEIS A000273
    ],
)
def test_published_counts(graph_class, counts):
    assert [len(all_graphs(graph_class, p)) for p in range(1, len(counts) + 1)] == counts


def edges_of(graphs):
    return Counter(graphs.edge_counts().tolist())


@needs("nauty-directg")
@pytest.mark.parametrize(("graph_class", "vertices", "options"), [("digraphs", 5, []), ("dags", 6, ["-a"])])
def test_counts_by_edges_are_those_of_nauty(graph_class, vertices, options):
    skeletons = subprocess.check_output(["nauty-geng", "-q", str(vertices)])
    lines = subprocess.check_output(["nauty-directg", "-q", "-T", *options], input=skeletons).splitlines()
    assert edges_of(all_graphs(graph_class, vertices)) == Counter(int(line.split()[1]) for line in lines)


def orbits(pairs, new, kind):
    def orbit(pair):
        found = set()
        while kind(pair) not in found:
            found.add(kind(pair))
            pair = [new[v] for v in pair]
        return frozenset(found)

    return list(set(map(orbit, pairs)))


def test_graphs_with_bidirected_edges_are_as_many_as_burnsides_lemma_says():
    pairs, labellings = list(itertools.permutations(range(5), 2)), list(itertools.permutations(range(5)))
    dags = {
        frozenset((new[u], new[v]) for u, v in edges)
        for edges in subsets(list(itertools.combinations(range(5), 2)))
        for new in labellings
    }
    by_cycle_type = {}
    for new in labellings:
        lengths = tuple(sorted(map(len, orbits([(v,) for v in range(5)], new, tuple))))
        by_cycle_type.setdefault(lengths, []).append(new)
    fixed = Counter()
    for new, *others in by_cycle_type.values():
        bidirected = (1 + len(others)) << len(orbits(pairs, new, frozenset))
        fixed["dmgs"] += bidirected << len(orbits(pairs, new, tuple))
        fixed["admgs"] += bidirected * sum(all((new[u], new[v]) in dag for u, v in dag) for dag in dags)
    assert {name: len(all_graphs(name, 5)) * math.factorial(5) for name in fixed} == fixed


@pytest.mark.parametrize(("vertices", "acyclic", "cyclic"), [(4, 715, 718), (5, 103_670, 348_175)])
def test_the_graphs_in_the_census_of_foygel_draisma_and_drton(vertices, acyclic, cyclic):
    most = math.comb(vertices, 2)
    assert len(all_graphs("admgs", vertices, most)) == acyclic
    parents, counts = np.unique(all_graphs("dmgs", vertices, most).parents, axis=0, return_counts=True)
    adjacency = (parents[:, :, None] >> np.arange(vertices) & 1).astype(int)
    has_long_walks = np.linalg.matrix_power(adjacency, vertices).any(axis=(1, 2))
    assert (counts[~has_long_walks].sum(), counts[has_long_walks].sum()) == (acyclic, cyclic)


def test_the_first_graphs_come_before_the_others_are_found(monkeypatch):
    tested, is_greatest = [], orderly._is_greatest
    monkeypatch.setattr(orderly, "_is_greatest", lambda rows: tested.append(len(rows)) or is_greatest(rows))
    graphs = list(iter_graphs("dags", vertices=np.int64(8), max_edges=np.int64(2)))
    assert [len(graph.edges) for graph in graphs] == [0, 1, 2, 2, 2, 2]  # chain, fork, collider, two apart
    assert next(iter_graphs("dags", 8)) == graphs[0]
    assert sum(tested) < 1000


@pytest.mark.parametrize("graph_class", ["mixed", "latent", "dmgs"])
def test_the_graphs_are_in_every_field_those_that_the_constructor_gives(graph_class):
    for graph in iter_graphs(graph_class, 3):
        built = pickle.loads(pickle.dumps(graph))
        assert all(getattr(graph, field) == getattr(built, field) for field in Graph.__slots__)
        assert graph.is_acyclic == networkx.is_directed_acyclic_graph(graph.to_networkx())


@pytest.mark.parametrize(
    ("graph_class", "vertices"),
    [
        *itertools.product(["dags", "mixed", "latent", "admgs", "digraphs"], [1, 2, 3, 4]),
        *itertools.product(["dmgs"], [1, 2, 3]),
    ],
)
def test_each_isomorphism_class_comes_once_and_the_sparsest_first(graph_class, vertices):
    graphs = list(iter_graphs(graph_class, vertices))
    shapes = [shape(vertices, g.edges, g.multidirected, g.latent) for g in graphs]
    assert sorted(shapes) == sorted(by_brute_force(graph_class, vertices))
    edges = [len(g.edges) + len(g.multidirected) for g in graphs]
    assert edges == sorted(edges)
    assert {g.vertices for g in graphs} == {tuple(range(1, vertices + 1))}


def test_mixed_graphs_without_directed_edges_are_the_simplicial_complexes():
    # OEIS A006602: antichain covers of five unlabelled points.
    assert (~all_graphs("mixed", 5).parents.any(axis=1)).sum() == 180


@pytest.mark.parametrize(
    ("graph_class", "vertices"),
    [("dags", 12), ("mixed", 6), ("dmgs", 6), ("dags", 0), ("dags", 2.5), ("trees", 3), (["dags"], 3)],
)
def test_a_range_out_of_reach_is_refused(graph_class, vertices):
    with pytest.raises(QueryError, match="must be"):
        iter_graphs(graph_class, vertices)


@pytest.mark.parametrize(
    ("options", "order", "count"),
    [
        ({}, 2, 21),  # multisets of two of the 6 pairs
        ({}, 3, 6 * 21),  # the first side is not interchangeable
        ({}, 4, 126),
        ({"symmetry": "sets"}, 3, 6**3),
        ({"symmetry": "none"}, 2, 12**2),
        ({"disjoint": True}, 2, 3),  # the three tetrads
    ],
)
def test_sides_up_to_symmetry_among_the_observed(options, order, count):
    graph = Graph(vertices=range(1, 6), latent=[2])
    statement = claim(lambda vanishes: True, **options)
    choices = side_choices(statement, 5, order, 2)
    sides = [each for _, each in iter_sides(choices, graph, disjoint=statement.disjoint)]
    assert len(sides) == len(set(sides)) == count
    assert not any(graph.index(2) in side for choice in sides for side in choice)


@pytest.mark.parametrize("apart", [0, 1, 3])
def test_choices_are_numbered_in_the_order_of_iteration(apart):
    choices = SideChoices(vertices=4, order=3, size=2, apart=apart)
    rows = choices.rows()
    assert [tuple(choices.sides[side] for side in row) for row in rows] == list(choices)
    rows[:, apart:] = rows[:, apart:][:, ::-1]
    assert choices.number(rows).tolist() == list(range(choices.count))


@pytest.mark.parametrize(
    ("graph_class", "vertices"), [("dags", 5), ("digraphs", 4), ("dmgs", 3), ("latent", 3)]
)
def test_a_listed_graph_is_in_every_field_what_the_constructor_gives(graph_class, vertices):
    for graph in iter_graphs(graph_class, vertices):
        built = Graph(graph.edges, graph.multidirected, graph.vertices, graph.latent)
        assert all(getattr(graph, field) == getattr(built, field) for field in Graph.__slots__)
