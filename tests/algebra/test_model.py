"""The model at a point, held against the exact polynomials and their derivatives."""

import random
from itertools import combinations_with_replacement, pairwise, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as hs

import symtrek as st
from symtrek.algebra.model import Model
from symtrek.algebra.model_at import ModelAt, many_random_values, random_values
from symtrek.algebra.residue_vectors import LARGEST_PRIME as PRIME
from symtrek.algebra.residue_vectors import ResidueVector
from symtrek.limits import Budget
from symtrek.strategies import cyclic_graphs, mixed_graphs

GRAPHS = mixed_graphs(max_vertices=4) | cyclic_graphs(max_vertices=3, max_multidirected=1)


def indices(graph):
    return hs.lists(hs.sampled_from(range(len(graph.vertices))), min_size=2, max_size=3).map(tuple)


def test_the_parameters_follow_definition_30():
    model = Model(st.parse_graph("multi(1, 2, 3); 3 <-> 4; 5; 1 -> 5"))
    free = {(1, 2), (1, 3), (2, 3), (3, 4), (1, 2, 3), *((v,) for v in range(1, 6))}
    for order in 2, 3, 4:
        every = combinations_with_replacement(range(5), order)
        expected = [index for index in every if tuple(sorted({v + 1 for v in index})) in free]
        assert model.free_indices(order) == expected
    assert len(model.parameters([2, 3])) == 1 + (5 + 4) + (5 + 2 * 4 + 1)


@settings(max_examples=60)
@given(hs.data(), GRAPHS)
def test_entries_fibres_and_derivatives(data, graph):
    index, model = data.draw(indices(graph)), Model(graph)
    at = ModelAt(model, PRIME, random_values(random.Random(0), PRIME))
    parameters = model.parameters([len(index)])
    point = {parameter: at.value(parameter) for parameter in parameters}
    entry = st.cumulants(graph)[tuple(graph.vertices[v] for v in index)]
    assert at.cumulant(index) == entry.evaluate(point, modulus=PRIME)
    everything = graph.indexed.in_topological_order(range(len(graph.vertices)))
    assert at.fibre(index[:-1], everything)[index[-1]] == entry.evaluate(point, modulus=PRIME)
    derivatives = [entry.diff(parameter).evaluate(point, modulus=PRIME) for parameter in parameters]
    assert list(map(int, at.jacobian([index], parameters).entries())) == derivatives


@settings(max_examples=40)
@given(hs.data(), GRAPHS)
def test_many_points_give_what_each_gives_alone(data, graph):
    index, model = data.draw(indices(graph)), Model(graph)
    many = ModelAt(model, PRIME, many_random_values(random.Random(0), PRIME, 3))
    values = many.moment((*index, 0)) + ResidueVector(np.zeros(3, dtype=np.int64), PRIME)
    for i in range(3):
        one = ModelAt(model, PRIME, lambda parameter, i=i: int(many.value(parameter).reduced()[i]))
        assert values.reduced()[i] == one.moment((*index, 0))


def test_the_largest_residues_do_not_overflow():
    minus_one = ResidueVector(np.array([PRIME - 1]), PRIME)
    assert sum([minus_one * minus_one] * 9).reduced() == [9]
    assert sum([-(minus_one * (PRIME - 1))] * 9, -minus_one).reduced() == [PRIME - 8]


def test_a_pole_is_reported():
    with pytest.raises(ZeroDivisionError):
        ModelAt(Model(st.parse_graph("1 -> 2 -> 1")), 101, lambda _: 1).cumulant((0, 1))


def sides_of(graph):
    side = hs.lists(hs.sampled_from(range(len(graph.vertices))), min_size=1, max_size=3, unique=True)
    return hs.lists(side, min_size=2, max_size=4)


@settings(max_examples=60)
@given(hs.data(), GRAPHS)
def test_a_subtensor_has_the_entries_that_are_computed_one_by_one(data, graph):
    sides, model = data.draw(sides_of(graph)), Model(graph)
    at = ModelAt(model, 2**61 - 1, random_values(random.Random(0), 2**61 - 1))
    assert at.subtensor(sides) == list(map(at.cumulant, product(*sides)))


def test_a_subtensor_on_a_cycle():
    # With λ₁₂ = 2, λ₂₁ = 3, ε₁₁ = 5 and ε₂₂ = 7 the covariances are 68/25, 31/25 and 27/25.
    model = Model(st.parse_graph("1 -> 2 -> 1"))
    values = {model.weight(0, 1): 2, model.weight(1, 0): 3, model.noise((0, 0)): 5, model.noise((1, 1)): 7}
    cells = ModelAt(model, 101, values.__getitem__).subtensor([[0, 1], [1, 0]])
    assert [25 * cell % 101 for cell in cells] == [31, 68, 27, 31]


def test_prepared_entries_are_the_same_and_need_no_columns():
    model = Model(st.parse_graph("1 -> 2 -> 3 -> 4 -> 5 -> 6 -> 2; 1 <-> 5"))
    wanted = list(product([4, 0, 2], [1, 3, 5]))
    at = ModelAt(model, PRIME, random_values(random.Random(0), PRIME))
    at.prepare(wanted)
    remembered = at.items
    assert list(map(at.cumulant, wanted)) == list(map(ModelAt(model, PRIME, at.value).cumulant, wanted))
    assert at.items == remembered


def test_a_subtensor_is_refused_before_it_fills_the_memory():
    tensor = st.cumulants(st.Graph(pairwise(range(4_000))), max_terms=100_000)
    assert isinstance(tensor.evaluate(range(3_960, 4_000), range(40)), st.ZeroAtPoints)
    with pytest.raises(st.TooLarge, match="the evaluation"):
        tensor.evaluate(range(3_900, 4_000), range(100))


def test_a_subtensor_counts_the_noise_of_wide_edges():
    graph = st.Graph([(v, sink) for v in range(20) for sink in range(20, 60)], [range(20)])
    at = ModelAt(Model(graph), PRIME, random_values(random.Random(0), PRIME), Budget(max_terms=100_000))
    with pytest.raises(st.TooLarge, match="the evaluation"):
        at.subtensor([range(20, 60)] * 3)  # 20² pairs, with 1,600 coefficients each


def test_blocks_and_partners_come_in_order():
    model = Model(st.Graph(multidirected=[*((v, v + 20) for v in range(1, 8)), (8, 40), (9, 40)]))
    assert model.blocks_holding([16]) == [(7, 16), (8, 16)]
    assert model.partners([16]) == [7, 8, 16]
