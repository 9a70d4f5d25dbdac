"""The kernels of the random batches, against the routes for a single case."""

import itertools
import random

import networkx as nx
import numpy as np
import pytest

import symtrek as st
from symtrek.algebra.pooled import PooledMinors
from symtrek.algebra.zero_test import NonzeroAt, evaluate_minor
from symtrek.conjectures.sampling.batches import pooled_truths
from symtrek.conjectures.sampling.generation import PoolGenerator
from symtrek.conjectures.sampling.plan import is_decided_singly
from symtrek.graphs.minor import Minor
from symtrek.graphs.pools import PooledGraphs, PoolShape
from symtrek.limits import Budget
from symtrek.treks.pooled import PooledTreks
from symtrek.treks.separators import is_trivial

SHAPES = [
    PoolShape(7, (3, 4), 2),
    PoolShape(18, (5, 4), 4, 3, 4),
    PoolShape(6, (3, 3, 4), 2, 2, 3),
    PoolShape(7, (4, 4, 3), 3),
    PoolShape(6, (4, 3, 4), 3, 1, 4),
    PoolShape(5, (3, 2, 3, 3), 2),
    PoolShape(6, (3, 4, 3, 4), 3),
    PoolShape(6, (2, 3, 3, 2), 2, 2, 3),
    PoolShape(6, (3, 2, 3, 2, 3), 2),
    PoolShape(6, (3, 2, 2, 2, 3), 2, 2, 2),
    PoolShape(7, (2, 1, 2, 1, 2, 2), 1, 1, 3),
    PoolShape(7, (3, 4), 2, cyclic=True),
    PoolShape(18, (4, 4), 3, 3, 2, cyclic=True),
    PoolShape(6, (3, 3, 4), 2, 2, 2, cyclic=True),
    PoolShape(7, (4, 4, 3), 3, 1, 2, cyclic=True),
    PoolShape(5, (3, 2, 3, 3), 2, 1, 2, cyclic=True),
]


def generator(shape, *, disjoint=False, moments=True, polytrees=False):
    return PoolGenerator(shape, 70, 1, disjoint=disjoint, moments=moments, polytrees=polytrees)


def sample(table, count=6):
    """Some cases in which it is true and some in which it is false."""
    source = random.Random(0)
    for truth in True, False:
        places = np.argwhere(table == truth).tolist()
        yield from source.sample(places, min(count, len(places)))


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_every_fact_is_that_of_the_single_case(shape):
    graphs, facts = generator(shape).fresh(), []
    for moments, sides in itertools.product((False, True), (None, (shape.order - 1, 0), (2, 0, 1))):
        if (sides is None or not moments) and max(sides or [0]) < shape.order:
            facts.append(st.Vanishes(moments=moments, sides=sides))
            for kind, printed in itertools.product((st.SystemExists, st.SeparatorExists), (False, True)):
                facts.append(kind(moments=moments, sides=sides, as_printed=printed))
    facts = [fact for fact in facts if not is_decided_singly(fact, shape)]
    tables = pooled_truths(graphs, PooledTreks(graphs), facts, 2, random.Random(0), Budget())
    assert tables[0].any() and not tables[0].all()
    for fact, table in zip(facts, tables, strict=True):
        for case, index in sample(table):
            minor = Minor(graphs.graph(index), graphs.indices(case, index))
            if shape.cyclic and type(fact) is st.Vanishes:  # an expansion would take too long
                single = not isinstance(evaluate_minor(fact.minor(minor), budget=Budget()), NonzeroAt)
            else:
                single = fact.decide(minor, Budget())
            assert single == table[case, index], (fact, minor.as_arguments())


@pytest.mark.parametrize("moments", [False, True])
@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_trivial_cases_are_those_of_the_single_case(shape, moments):
    graphs = generator(shape).fresh()
    table = PooledTreks(graphs).is_trivial(moments=moments).reshape(-1, len(graphs))
    for case, index in sample(table):
        assert (
            is_trivial(Minor(graphs.graph(index), graphs.indices(case, index), moments)) == table[case, index]
        )


def one_case(vertices, edges, sides):
    adjacency = np.zeros((vertices, vertices, 1), dtype=bool)
    for u, v in edges:
        adjacency[u - 1, v - 1] = True
    shape = PoolShape(vertices, tuple(map(len, sides)), len(sides[0]))
    return PooledGraphs(
        shape, adjacency, np.zeros((0, 2, 1), int), tuple(np.array(s)[:, None] - 1 for s in sides)
    )


@pytest.mark.parametrize(
    ("graphs", "moments", "zero", "system", "as_printed"),
    [
        (one_case(3, [(1, 2), (2, 3)], [(2, 3), (1, 2), (1, 2)]), False, False, True, False),
        (one_case(3, [(1, 2), (2, 3)], [(1, 2), (2, 3), (1, 2)]), False, True, False, False),
        (one_case(4, [(1, 2)], [(1, 2), (2, 3), (2, 4), (3, 4)]), True, True, True, True),
        (one_case(4, [], [(1, 2), (1, 2), (3, 4), (3, 4), (3, 4)]), True, True, True, True),
    ],
)
def test_the_examples_of_the_note(graphs, moments, zero, system, as_printed):
    sides, treks = range(graphs.shape.order), PooledTreks(graphs)
    assert (PooledMinors(graphs, random.Random(0)).residues(sides, moments=moments) == 0).item() is zero
    assert treks.has_system(sides, moments=moments, as_printed=False).item() is system
    assert treks.has_system(sides, moments=moments, as_printed=True).item() is as_printed


def test_most_graphs_have_a_cycle_if_they_may_and_none_has_a_loop():
    source = generator(PoolShape(10, (3, 3), 2, cyclic=True))
    graphs = source.fresh()
    for _ in range(3):
        assert sum(not graphs.graph(index).is_acyclic for index in range(70)) > 35
        assert not graphs.edges.diagonal().any()
        graphs = source.near(graphs, np.zeros(70, int), np.arange(70))


@pytest.mark.parametrize("polytrees", [False, True])
@pytest.mark.parametrize("disjoint", [False, True])
@pytest.mark.parametrize("vertices", [9, 12])
def test_graphs_and_sides_stay_in_their_class_as_they_change(vertices, disjoint, polytrees):
    source = generator(PoolShape(vertices, (3, 4, 2), 2), disjoint=disjoint, polytrees=polytrees)
    graphs = source.fresh()
    for _ in range(4):
        for index in range(len(graphs)):
            pools = [pool[:, index].tolist() for pool in graphs.pools]
            assert all(
                len(set(pool)) == len(pool) for pool in ([[*itertools.chain(*pools)]] if disjoint else pools)
            )
            assert not np.tril(graphs.edges[:, :, index]).any()
            assert not polytrees or nx.is_tree(nx.Graph(graphs.edges[:, :, index]))
        graphs = source.near(graphs, np.arange(70) % graphs.shape.cases, np.arange(70))
