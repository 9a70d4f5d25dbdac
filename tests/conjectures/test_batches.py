"""The two routes on whole batches of graphs, each held against the literal definitions."""

import random
from fractions import Fraction
from itertools import chain, repeat

import numpy as np
import pytest
from flint import nmod_mat

from symtrek import reference
from symtrek.algebra.batch import (
    BatchMinors,
    BatchPoint,
    chance_of_false_zero,
    random_point,
    sums_of_products,
)
from symtrek.conjectures.enumeration import all_graphs
from symtrek.graphs.batch import unpack
from symtrek.graphs.choices import multisets, number_multisets
from symtrek.graphs.minor import Minor
from symtrek.limits import Budget
from symtrek.treks.batch import BatchSystems
from symtrek.treks.batch_separators import BatchSeparators
from symtrek.treks.separators import search_separator

# The class, vertices, order, size, moments, and how many cases of each size to draw.
RANGES = [
    ("dags", 5, 2, 4, False, 60),
    ("dags", 5, 3, 3, False, 40),
    ("dags", 4, 4, 2, False, 60),
    ("dags", 4, 4, 2, True, 40),
    ("dags", 3, 4, 3, True, 4),
    ("dags", 4, 5, 2, True, 20),
    ("dags", 3, 6, 2, True, 10),
    ("mixed", 4, 2, 3, False, 60),
    ("mixed", 4, 3, 2, False, 60),
    ("mixed", 3, 3, 3, True, 20),
    ("mixed", 4, 4, 2, True, 20),
    ("mixed", 3, 5, 2, True, 6),
]
CYCLIC_RANGES = [
    ("digraphs", 5, 2, 3, False, 40),
    ("digraphs", 4, 3, 2, False, 40),
    ("dmgs", 4, 3, 2, False, 20),
    ("dmgs", 3, 4, 2, True, 10),
]


def drawn(graph_class, vertices, source):
    """Seventy graphs, so more than one word, from the sparser half, where minors of both kinds occur."""
    graphs = all_graphs(graph_class, vertices)
    return graphs[np.array([source.randrange(len(graphs) // 2 + 1) for _ in range(70)])]


def literal(batch, index, sides):
    graph = batch.graph(index)
    names = [[str(v + 1) for v in side] for side in sides]
    return reference.Graph(graph.vertices, graph.edges, graph.multidirected), names


def value(polynomial, point):
    def parameter(kind, *names):
        at = [int(name) - 1 for name in names]
        if kind == "lam":
            return int(point.weights[at[0], at[1]])
        if kind == "phi":  # a vertex's own noise moment, from its cumulants
            blocks = [p for p in reference.partitions(names) if all(len(block) > 1 for block in p)]
            return sum(product(("eps", *block) for block in partition) for partition in blocks)
        return int(point.noise[len(at)][number_multisets(len(point.weights), np.array([at]))[0]])

    def product(parameters):
        result = 1
        for each in parameters:
            result *= parameter(*each)
        return result

    return sum(coefficient * product(term) for term, coefficient in polynomial.items()) % point.prime


@pytest.mark.parametrize(("graph_class", "vertices", "order", "size", "moments", "draws"), RANGES)
def test_residues_are_the_values_of_definition_9(graph_class, vertices, order, size, moments, draws):
    source = random.Random(1)
    batch, point = drawn(graph_class, vertices, source), random_point(vertices, order, source)
    minors = BatchMinors(vertices, order, size, moments=moments)
    tables = zip(minors.choices, minors.residues(batch, point), minors.zeros(batch, [point]), strict=True)
    for choices, residues, zeros in tables:
        assert np.array_equal(unpack(zeros, len(batch)), residues == 0)
        sides = list(choices)
        for _ in range(draws):
            choice, index = source.randrange(len(sides)), source.randrange(len(batch))
            expected = value(reference.minor(*literal(batch, index, sides[choice]), moments), point)
            assert residues[choice, index] == expected


@pytest.mark.parametrize(("graph_class", "vertices"), [("digraphs", 5), ("dmgs", 4)])
def test_with_cycles_the_covariances_are_scaled_by_the_square_of_the_determinant(graph_class, vertices):
    source = random.Random(1)
    batch, point = drawn(graph_class, vertices, source), random_point(vertices, 2, source)
    (residues,) = BatchMinors(vertices, 2, 1, moments=False).residues(batch, point)
    pairs = multisets(vertices, 2).tolist()
    assert not all(graph.is_acyclic for graph in batch)
    for index, graph in enumerate(batch):
        difference, noise = (nmod_mat(vertices, vertices, point.prime) for _ in range(2))
        for (u, v), residue in zip(pairs, point.noise[2].tolist(), strict=True):
            difference[u, u] = 1
            noise[u, v] = noise[v, u] = residue * (u == v or (u + 1, v + 1) in graph.multidirected)
        for u, v in graph.edges:
            difference[u - 1, v - 1] = -int(point.weights[u - 1, v - 1])
        scaled = difference.inv().transpose() * noise * difference.inv() * difference.det() ** 2
        assert residues[:, index].tolist() == [int(scaled[u, v]) for u, v in pairs]


@pytest.mark.parametrize("as_printed", [False, True])
@pytest.mark.parametrize(
    ("graph_class", "vertices", "order", "size", "moments", "draws"), RANGES + CYCLIC_RANGES
)
def test_systems_exist_where_the_definition_has_one(
    graph_class, vertices, order, size, moments, draws, as_printed
):
    source = random.Random(2)
    batch = drawn(graph_class, vertices, source)
    systems = BatchSystems(vertices, order, size, moments=moments, as_printed=as_printed)
    for choices, words in zip(systems.choices, systems.exist(batch), strict=True):
        sides, exist = list(choices), unpack(words, len(batch))
        for answer in (False, True):
            cases = np.argwhere(exist == answer).tolist()
            for choice, index in source.sample(cases, min(draws, len(cases))):
                assert (
                    reference.has_system(*literal(batch, index, sides[choice]), moments, as_printed) == answer
                )


def test_the_largest_residues_do_not_overflow():
    # Every parameter is −1, so the entries are small integers of both signs, whatever the prime.
    def residues(prime):
        noise = {k: np.full(len(multisets(4, k)), prime - 1, dtype=np.uint64) for k in range(2, 7)}
        point = BatchPoint(prime, np.full((4, 4), prime - 1, dtype=np.uint64), noise)
        *_, minors = BatchMinors(4, 6, 2, moments=False).residues(all_graphs("dags", 4), point)
        return (minors.astype(np.int64) + prime // 2) % prime - prime // 2

    assert residues(2**30 - 35).any()
    assert np.array_equal(residues(2**30 - 35), residues(1_000_003))


def test_a_zero_must_hold_at_every_point():
    good = random_point(2, 2, random.Random(0))
    unlucky = BatchPoint(good.prime, np.zeros_like(good.weights), good.noise)
    edge, minors = all_graphs("dags", 2)[1:], BatchMinors(2, 2, 1, moments=False)
    assert minors.zeros(edge, [unlucky])[0].ravel().tolist() == [0, 1, 0]  # C[1,2] = λ₁₂ε₁₁
    assert not minors.zeros(edge, [unlucky, good])[0].any()
    assert not minors.zeros(edge, [good, unlucky])[0].any()


def test_primes_are_random_and_have_30_bits():
    from flint import fmpz

    primes = {random_point(2, 2, random.Random(seed)).prime for seed in range(50)}
    assert len(primes) == 50
    assert all(prime.bit_length() == 30 and fmpz(prime).is_prime() for prime in primes)


def test_the_chance_of_a_false_zero_counts_the_degree_and_the_prime():
    # Degree 3·(3·5 + 1) = 48. Coefficients are below 36·2^45 < 2^58, so one prime of 30 bits can divide one.
    assert chance_of_false_zero(6, 3, 3, moments=False) == Fraction(48, 2**29) + Fraction(1, 26_207_278)


def test_an_unlucky_first_point_changes_nothing_at_any_size():
    source, graphs = random.Random(0), all_graphs("dags", 4)[-3:]
    good, minors = random_point(4, 2, source), BatchMinors(4, 2, 3, moments=False)
    unlucky = BatchPoint(good.prime, np.zeros_like(good.weights), good.noise)
    for found, expected in zip(
        minors.zeros(graphs, [unlucky, good]), minors.zeros(graphs, [good]), strict=True
    ):
        assert np.array_equal(found, expected)


def test_a_product_of_two_large_primes_is_not_taken_for_a_prime(monkeypatch):
    source, draws = random.Random(0), chain([32_749**2, 2**30 - 35], repeat(0))
    monkeypatch.setattr(source, "randrange", lambda *_: next(draws))
    assert random_point(2, 2, source).prime == 2**30 - 35


def test_long_sums_of_products_are_reduced_in_groups():
    prime = 2**30 - 35
    minus_one = np.full((1, 1), prime - 1, dtype=np.uint64)
    for terms in range(1, 300):
        rows = np.zeros((terms, 1), dtype=np.intp)
        assert sums_of_products(minus_one, rows, minus_one, rows, prime).tolist() == [[terms]]


@pytest.mark.parametrize("as_printed", [False, True])
@pytest.mark.parametrize(
    ("graph_class", "vertices", "order", "size", "moments"), [each[:5] for each in RANGES + CYCLIC_RANGES]
)
def test_separators_are_those_of_the_single_case(graph_class, vertices, order, size, moments, as_printed):
    source = random.Random(3)
    graphs = drawn(graph_class, vertices, source)
    kernel = BatchSeparators(vertices, order, size, moments=moments, as_printed=as_printed)
    for choices, bits in zip(kernel.choices, kernel.exist(graphs), strict=True):
        table, sides = unpack(bits, len(graphs)), list(choices)
        for truth in True, False:
            places = np.argwhere(table == truth).tolist()
            for choice, index in source.sample(places, min(25, len(places))):
                minor = Minor(graphs.graph(index), sides[choice], moments)
                assert (search_separator(minor, as_printed=as_printed, budget=Budget()) is not None) is truth


def test_the_chance_of_a_false_zero_with_cycles_is_that_of_the_manual():
    # With p = 8, k = 3 and n = 3 the degree is 3 · (3 · 7 + 1) = 66, and H = 2 · 6² · (8 · 7⁷)⁹ has 211 bits.
    expected = Fraction(66, 2**29) + Fraction(210 // 29, 26_207_278)
    assert chance_of_false_zero(8, 3, 3, moments=False, cyclic=True) == expected


def test_tables_so_large_that_a_step_takes_few_graphs_give_the_same_zeros(monkeypatch):
    source = random.Random(4)
    graphs, points = drawn("dags", 5, source), [random_point(5, 2, source) for _ in range(2)]
    whole = BatchMinors(5, 2, 2, moments=False).zeros(graphs, points)
    monkeypatch.setattr("symtrek.algebra.batch._CELLS_IN_CACHE", 1)
    monkeypatch.setattr("symtrek.algebra.batch._MOST_CELLS", 300)
    in_steps = BatchMinors(5, 2, 2, moments=False).zeros(graphs, points)
    assert all(map(np.array_equal, whole, in_steps))
