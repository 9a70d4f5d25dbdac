"""The steps of the search for an ideal, on inputs that small models seldom give them."""

import math
from collections import Counter
from itertools import combinations, combinations_with_replacement, islice, pairwise

import numpy as np
import pytest

import symtrek as st
from symtrek.evidence import collecting_error_bounds
from symtrek.implications.ideals import blocks, lifting, search, work
from symtrek.implications.ideals.determinants import as_determinant, determinant_terms
from symtrek.implications.ideals.multiples import SparseRows
from symtrek.limits import Budget

PRIMES = [1_000_000_007, 998_244_353, 1_000_000_009, 999_999_937, 1_000_000_021]


class LinearPoints:
    """Points modulo one prime after another, whose variables are given combinations of free values."""

    def __init__(self, combinations_by_prime, place=0):
        self.prime, self._all, self._place = PRIMES[place], combinations_by_prime, place

    def values(self, count):
        rows = np.array(self._all[min(self._place, len(self._all) - 1)], dtype=object)
        free = np.random.default_rng(self._place).integers(self.prime, size=(rows.shape[1], count))
        return (rows @ free.astype(object) % self.prime).astype(np.int64)

    def modulo_another_prime(self):
        return LinearPoints(self._all, self._place + 1)


def searching(graph, orders, **limits):
    return search.IdealSearch(
        graph, list(map(graph.index, graph.observed)), orders, seed=0, budget=Budget(**limits)
    )


def one_factor(items):
    return st.Graph([("L", item) for item in range(items)], latent=["L"])


@pytest.mark.parametrize("special", [[], [[[1, 0], [1, 0], [1, 0]]], [[[1, 0], [0, 1], [0, 1]]]])
def test_large_coefficients_take_several_primes(special):
    """z = ax + by. A prime at which there are other relations is passed over."""
    a, b = 123_457, -7_654_321
    usual = [[1, 0], [0, 1], [a, b]]
    points, residues = LinearPoints([usual, *special, usual]), [c % PRIMES[0] for c in (a, b, -1)]
    assert lifting.lifted(np.arange(3)[:, None], residues, points, 10) == [a, b, -1]


def test_a_relation_modulo_one_prime_only_is_left_to_the_test_at_fresh_points():
    independent = LinearPoints([np.identity(3, dtype=int)])
    assert lifting.lifted(np.arange(3)[:, None], [1, 271_828_182, 314_159_265], independent, 10) == [1, 1, 1]


def test_equal_monomials_give_a_generator_unless_the_multiples_imply_it():
    """a = b follows from the multiples a + c + d and b + c + d. In the second block, e = f is new."""
    points = LinearPoints([[[-1, -1], [-1, -1], [1, 0], [0, 1], [2, 3], [2, 3]]])
    known = SparseRows(*np.array([[0, 0, 0, 1, 1, 1], [0, 2, 3, 1, 2, 3], [1] * 6]))
    equal, in_block = np.arange(6), np.array([0, 0, 0, 0, 1, 1])
    new = blocks._new_binomials(np.arange(6)[:, None], in_block, equal, known, points, Budget())
    assert ([part.tolist() for part in new], equal.tolist()) == ([[5], [4]], [0, 0, 2, 3, 4, 4])


@pytest.mark.parametrize("sign", [1, -1])
def test_a_determinant_is_recognized_with_either_sign(sign):
    terms = {((0, 2), (1, 3)): sign, ((0, 3), (1, 2)): -sign}
    assert determinant_terms(as_determinant(one_factor(4), terms)) == terms


def test_on_a_polytree_every_cumulant_is_a_monomial():
    assert searching(st.parse_graph("{1 2} -> 3 -> {4 5}; 6 -> 5"), [2, 3]).variables.is_toric
    assert not searching(st.parse_graph("1 -> {2 3} -> 4"), [2, 3]).variables.is_toric


@pytest.mark.parametrize("degree", [2, 3])
def test_the_sorted_monomials_of_a_large_class(degree):
    variables = searching(one_factor(8), [2]).variables

    def is_sorted(monomial):
        occurrences = Counter(vertex for variable in monomial for vertex in variables.indices[variable])
        return all(occurrences[u] >= occurrences[v] for u, v in pairwise(range(8)))

    expected = filter(is_sorted, combinations_with_replacement(range(len(variables)), degree))
    assert list(map(tuple, variables.monomials(degree, Budget()).tolist())) == list(expected)


def test_the_limits_on_monomials_and_on_terms(monkeypatch):
    chain = searching(st.Graph(pairwise(range(5))), [2, 3])
    count = math.comb(len(chain.variables) + 1, 2)
    assert len(chain.variables.monomials(2, Budget(max_terms=count))) == count
    with pytest.raises(st.TooLarge, match="the list of monomials of degree 2"):
        chain.variables.monomials(2, Budget(max_terms=count - 1))
    monkeypatch.setattr(search, "_MONOMIALS_AT_ONCE", 50)
    chain.next_degree()
    blocks_of_quadrics = chain._blocks(2)
    terms = 2 * int((blocks_of_quadrics[1] - 1).sum())  # the monomials of a block are all equal
    chain.budget.max_terms = terms
    assert len(chain._generators(*blocks_of_quadrics, 10, None).coefficients) == terms
    chain.budget.max_terms = terms - 1
    with pytest.raises(st.TooLarge, match="the list of generators of degree 2"):
        chain._generators(*blocks_of_quadrics, 10, None)


def test_copies_under_symmetry_are_counted_beforehand():
    """Each factor has 2·C(9, 4) tetrads of its own, and there are C(9, 2)² across. Three items and one
    of the other factor add 2 for each of 2·9·C(9, 3) choices. Each has two terms."""
    graph = st.Graph([("F", "G"), *(("FG"[item // 9], item) for item in range(18))], latent=["F", "G"])
    terms = 2 * (2 * 2 * math.comb(9, 4) + math.comb(9, 2) ** 2 + 2 * 2 * 9 * math.comb(9, 3))
    with pytest.raises(st.TooLarge, match=f"with {terms:,} terms"):
        st.ideal(graph, degree=2, max_terms=terms - 1)


@pytest.mark.parametrize(
    "graph", [st.Graph(combinations(range(5), 2)), st.parse_graph("1 -> 2 -> {3 4 5}; 2 -> 1")]
)
def test_the_estimate_of_the_work_is_near_the_truth(graph, monkeypatch):
    monkeypatch.setattr(work, "_SAMPLE", (20_000, 20_000))
    variables = searching(graph, [2, 3]).variables
    sizes = np.unique(variables.degrees_of(variables.monomials(3, Budget())), return_counts=True)[1]
    for power in 1, 2, 3:
        monkeypatch.setattr(work, "_SECONDS", np.identity(3)[power - 1])
        found = work.estimate_work(variables, 3)
        assert found.seconds == pytest.approx((sizes**power).sum(), rel=0.2)
    assert found.monomials == math.comb(len(variables) + 2, 3)
    assert sizes.max() / 3 < found.largest_block <= sizes.max()


def test_what_puts_a_degree_out_of_reach():
    estimate = work.Work(monomials=1_000, searched=50, largest_block=20, seconds=3)
    assert estimate.obstacle(max_terms=200, seconds=3) is None
    assert "blocks of up to about 20, past the limit" in estimate.obstacle(max_terms=199, seconds=3)
    assert "would take about 3 s" in estimate.obstacle(max_terms=200, seconds=2.9)
    chain = searching(st.Graph(pairwise(range(250))), [2])
    assert f"has {math.comb(math.comb(251, 2) + 1, 2):,} monomials" in chain.obstacle(2, 60)


def test_the_degrees_end_at_the_first_that_is_out_of_reach():
    """With no time to spend, only degrees with at most 1,000 monomials are searched."""
    chain = st.parse_graph("1 -> 2 -> 3")
    with collecting_error_bounds() as bounds:
        degrees = list(
            islice(search.iter_degrees(chain, range(3), [2], seconds=0, seed=0, budget=Budget()), 30)
        )
    variables = len(searching(chain, [2]).variables)
    assert (
        math.comb(variables + len(degrees) - 1, len(degrees))
        <= 1_000
        < math.comb(variables + len(degrees), len(degrees) + 1)
    )
    assert bounds == [2**-64]
