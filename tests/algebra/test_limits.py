"""Each limit refuses what is just past it, and nothing within it."""

import subprocess
from fractions import Fraction
from itertools import pairwise

import pytest
from support import complete_dag

import symtrek as st
from symtrek.algebra.columns import Columns, RowsOfB, Weights
from symtrek.algebra.contraction import with_any_noise
from symtrek.algebra.hyperdeterminant import dense_determinant
from symtrek.algebra.model import Model
from symtrek.algebra.noise import support
from symtrek.algebra.zero_test import check_determinant
from symtrek.expressions.formal import formal_terms
from symtrek.limits import Budget
from symtrek.polynomials import factoring
from symtrek.polynomials.bounded import Bounded
from symtrek.polynomials.moment_formula import MomentFormula
from symtrek.polynomials.ring import Ring

LEAST = 1  # under this limit on terms, a table may still hold 10,000 items
X, Y, Z = (st.Polynomial.product([st.Parameter.lam(0, v)]) for v in (1, 2, 3))


def ring(parameters):
    return Ring(st.Parameter.lam(0, v) for v in range(1, parameters + 1))


@pytest.mark.parametrize(("size", "order", "steps"), [(10, 2, 10**2), (3, 3, 3**2 + 9**2 + 9**2)])
def test_a_determinant_at_a_point(size, order, steps):
    check_determinant(size, order, Budget(max_terms=steps))
    with pytest.raises(st.TooLarge, match="even at a point"):
        check_determinant(size, order, Budget(max_terms=steps - 1))


def test_the_tables_of_an_evaluation():
    """They may hold 20,000 residues. An entry of order k on this chain needs k vectors of 8,000."""
    tensor = st.cumulants(st.Graph(pairwise(range(8_000))), max_terms=LEAST)
    assert isinstance(tensor.evaluate(*[[7_999]] * 2), st.NonzeroAt)
    with pytest.raises(st.TooLarge, match="the evaluation"):
        tensor.evaluate(*[[7_999]] * 3)
    tensor = st.cumulants(st.Graph([(v, "x") for v in range(150)], [range(150)]), max_terms=LEAST)
    with pytest.raises(st.TooLarge, match="the evaluation"):
        tensor.evaluate(["x"], ["x"])  # 150² noise cumulants


def test_the_support_of_the_noise():
    def count(graph, vertices, order, moments):
        ranges = [range(vertices)] * order
        return len(support(Model(graph), ranges, moments=moments, budget=Budget(max_terms=LEAST)))

    joined, apart = st.Graph(multidirected=[range(22)]), st.Graph(vertices=range(60))
    assert count(joined, 21, 3, False) == 21**3
    assert count(apart, 57, 4, True) == 3 * 57 * 56 + 57
    assert count(apart, 1, 9, True) == 1
    for case in (joined, 22, 3, False), (apart, 60, 4, True), (apart, 1, 14, True):
        with pytest.raises(st.TooLarge, match="the noise tensor"):
            count(*case)


def test_the_table_of_minors():
    cells = [1] * 10**3  # the minors of size 4 number 210²
    with pytest.raises(st.TooLarge, match="table of minors"):
        dense_determinant(cells, 10, 3, Budget(max_terms=LEAST))


def test_the_moment_formula():
    def moment(indices):
        return MomentFormula(lambda block: int(len(block) == 2), Budget(max_terms=LEAST))(tuple(indices))

    assert moment([1]) == 0  # the noise is centred
    assert moment(range(8)) == 7 * 5 * 3  # in 3⁷ steps
    with pytest.raises(st.TooLarge, match="order 10"):
        moment(range(10))
    with pytest.raises(st.TooLarge, match="order 2000"):
        MomentFormula(lambda block: 1, Budget(max_terms=10**9))((1,) * 2000)


def test_wide_terms_count_for_more():
    """The limit assumes 72 bytes a term, and a term takes 16 and one for each parameter."""
    assert Bounded(ring(128), Budget(max_terms=10**6)).capacity == 10**6 // 2
    assert Bounded(ring(128), Budget(max_terms=1_000)).capacity == 1_000  # the first 32 MB are free


def test_what_is_held_leaves_less_room():
    bounded = Bounded(ring(16), Budget(max_terms=100))
    x, y = bounded.ring.context.gens()[:2]
    bounded.hold(2**25 // 32 - 50)
    assert bounded.multiply((1 + x) ** 9, (1 + x) ** 9) == (1 + x) ** 18
    assert bounded.total([(1 + x) ** 9, y, x * y]) == (1 + x) ** 9 + y + x * y
    bounded.admit(50)
    for action in lambda: bounded.admit(51), lambda: bounded.multiply((1 + x) ** 7, (1 + y) ** 7):
        with pytest.raises(st.TooLarge):
            action()


@pytest.mark.parametrize(("base", "terms"), [(X + Y + Z, 66), (1 + X + X**2, 21)], ids=["sparse", "dense"])
def test_a_power(base, terms):
    assert len(base.power(10, Budget(max_terms=terms))) == terms
    with pytest.raises(st.TooLarge):
        base.power(10, Budget(max_terms=terms - 1))


def test_a_power_with_huge_coefficients():
    for base in 2 * X, Fraction(1, 2) * X:
        assert len(base.power(800, Budget(max_terms=100))) == 1  # 100 bytes
        with pytest.raises(st.TooLarge):
            base.power(808, Budget(max_terms=100))


def test_factoring_at_the_limit():
    assert (X + Y).factor(max_terms=2) == (1, ((X + Y, 1),))


def test_a_sum():
    powers = [X**i for i in range(20)]
    assert len(st.Polynomial.sum(powers, Budget(max_terms=20))) == 20
    with pytest.raises(st.TooLarge):
        st.Polynomial.sum(powers, Budget(max_terms=19))


def test_a_concatenation():
    def concatenation(max_terms):
        bounded = Bounded(ring(2), Budget(max_terms=max_terms))
        x, y = bounded.ring.context.gens()
        return bounded.concatenation([([1], y + 2), ([0], x * y - x)]), x * y - x + y + 2

    found, expected = concatenation(4)
    assert found == expected
    with pytest.raises(st.TooLarge):
        concatenation(3)


def test_the_coefficients_of_a_power_count_as_memory():
    budget = Budget(max_terms=400_000)  # 32 MB, which n terms of n bits pass at about n = 16,000
    assert len((1 + X).power(4_000, budget)) == 4_001
    with pytest.raises(st.TooLarge, match="the power"):
        (1 + X).power(17_000, budget)


def test_a_moment_with_too_many_partitions_is_not_rewritten():
    with pytest.raises(st.TooLarge, match="the polynomial"):
        st.Polynomial.product([st.Parameter.phi(*[1] * 100)]).in_cumulants()


def test_a_minor_written_out_in_entries():
    with pytest.raises(st.TooLarge, match="1,000,000"):
        formal_terms(((0, 1),) * 21)  # 2²⁰ products


def test_factoring_in_a_process_of_its_own(monkeypatch):
    monkeypatch.setattr(factoring, "_SMALL", 0)
    product = -6 * X**2 * (X * Y + Z) * (Y**2 + Z**2 + 1) ** 2
    assert product.factor() == (-6, ((X, 2), (X * Y + Z, 1), (Y**2 + Z**2 + 1, 2)))
    with pytest.raises(st.Undecided, match="time limit"):
        product.factor(timeout=1e-3)


def test_a_factoring_that_aborts_is_undecided(monkeypatch):
    aborted = subprocess.CompletedProcess([], -6, "FLINT exception: Unable to allocate memory", "")
    monkeypatch.setattr(factoring, "_SMALL", 0)
    monkeypatch.setattr(subprocess, "run", lambda *_, **__: aborted)
    with pytest.raises(st.TooLarge, match="Unable to allocate"):
        (X + Y).factor()


def test_the_sum_over_all_paths_is_irreducible():
    _, factors = st.cumulants(complete_dag(14))[1, 14].factor()
    assert [(len(factor), exponent) for factor, exponent in factors] == [(1, 1), (2**12, 1)]


def test_a_text_past_the_limit_is_refused():
    entry = st.cumulants(complete_dag(14))[1, 14]
    whole = str(entry)
    assert st.text(entry, max_characters=2 * len(whole)) == whole
    with pytest.raises(st.TooLarge, match="max_characters"):
        st.text(entry, max_characters=len(whole) // 2)


def side_of(vertices, columns, signed=True):
    """Columns of B on the complete DAG on 0, 1, …, whose column v has 2^v terms."""
    parents = [range(v) for v in range(vertices)]
    return Columns(columns, RowsOfB(range(vertices), parents), signed=signed)


def test_the_terms_of_a_side_are_counted_before_any_is_made():
    side = side_of(11, [10])
    side.substitute(2**10, Budget())
    assert side.terms == {(10,): 1} | {(row,): 2 ** (9 - row) for row in range(10)}
    with pytest.raises(st.TooLarge):
        side_of(11, [10]).substitute(2**10 - 1, Budget())
    side = side_of(4, [2, 3], signed=False)
    side.substitute(2**2 * 2**3, Budget())
    assert sum(side.terms.values()) == 2**2 * 2**3


def test_the_substitutions_count_as_a_table():
    """One column on p vertices has a summand for each of the C(p, 2) edges."""
    side_of(140, [139]).substitute(2**200, Budget(max_terms=LEAST))
    with pytest.raises(st.TooLarge):
        side_of(150, [149]).substitute(2**200, Budget(max_terms=LEAST))


def test_the_minors_of_a_side_are_watched_where_weights_have_many_terms():
    """Rows 0, 1 and 2 of column 2 are w + w², w and 1: with w = x + y, 5 + 2 + 1 terms."""

    def minors(max_terms):
        bounded, side = Bounded(ring(2), Budget(max_terms=max_terms)), side_of(3, [2])
        side.substitute(4, Budget())
        weights = Weights(lambda edge: sum(bounded.ring.context.gens()), bounded)
        return side.minors(weights, bounded, monomial_weights=False)

    assert sum(map(len, minors(9).values())) == 8  # two terms of w² merge only afterwards
    with pytest.raises(st.TooLarge):
        minors(8)


def test_the_sums_over_a_side_are_limited_together():
    """Each of the two sums over the second side has 3 terms, and the whole has 6."""

    def whole(max_terms):
        bounded = Bounded(ring(5), Budget(max_terms=max_terms))
        x, y, z, u, v = bounded.ring.context.gens()
        entries, factors = {(0, 0, 0): u, (0, 0, 1): v}, [{(0,): x + y + z}, {(0,): u**0, (1,): -(u**0)}]
        return dict(with_any_noise(entries, [(0,)], factors, bounded)) == {(0,): (x + y + z) * (u - v)}

    assert whole(6)
    with pytest.raises(st.TooLarge):
        whole(5)


def test_a_sum_gives_back_the_room_that_it_held():
    bounded = Bounded(ring(16), Budget(max_terms=100))
    x, y = bounded.ring.context.gens()[:2]
    bounded.hold(2**25 // 32 - 6)
    bounded.concatenation([([0], x**2 + x), ([1], y**2 + y), ([2], x**0 + 0)])
    bounded.total([x**2 + x, y**2 + y])
    assert bounded.fits(6)
    assert not bounded.fits(7)
    assert not bounded.is_small(7)
