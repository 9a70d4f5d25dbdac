"""The count of solutions at a random point, and the bound on its error."""

import random
from fractions import Fraction
from itertools import permutations, product

import pytest
import sympy
from flint import nmod_mat, nmod_mpoly_ctx

import symtrek as st
from symtrek.algebra.error_bounds import Extent
from symtrek.implications.identification import counting
from symtrek.implications.identification.equations import FibreEquations
from symtrek.implications.identification.groebner import GroebnerBasis
from symtrek.implications.identification.setting import Setting
from symtrek.limits import Budget

PRIME = 536_870_909
RING = nmod_mpoly_ctx.get(("x", "y", "z"), modulus=PRIME, ordering="degrevlex")
X, Y, Z = RING.gens()
PLANE = [(0, 0), (1, 0), (0, 1), (2, 0), (1, 1), (0, 2)]
STAR = "1 -> {2 3 4}; 1 <-> 2; 1 <-> 3; 1 <-> 4"


def monomials(degree):
    return [m for m in product(range(degree + 1), repeat=3) if sum(m) <= degree]


def is_in_macaulay_span(polynomial, generators, degree):
    multiples = [RING.term(1, m) * g for g in generators for m in monomials(degree - g.total_degree())]
    rows = [[int(p[m]) for m in monomials(degree)] for p in [*multiples, polynomial]]
    return nmod_mat(rows, PRIME).rank() == nmod_mat(rows[:-1], PRIME).rank()


@pytest.mark.parametrize("seed", range(12))
def test_the_sugar_bounds_the_degree_of_the_multiples_that_give_the_basis(seed):
    source = random.Random(seed)
    first, second, factor = (
        RING.from_dict({m: source.randint(1, 99) for m in [(a, b, 0) for a, b in source.sample(PLANE, 3)]})
        for _ in range(3)
    )
    basis = GroebnerBasis(RING, Budget())
    basis.extend([first, second])
    basis.invert([factor], Z)
    for member in basis._basis:
        assert is_in_macaulay_span(member.polynomial, [first, second, factor * Z - 1], member.sugar)


@pytest.mark.parametrize(
    ("generators", "factor", "fall", "rows"),
    [
        # Already a basis. The standard monomials are 1, x, y, xy, so the degree is 3, with 20 monomials.
        ([X**2 - 4, Y**2 - 9], RING.constant(1), 0, 2 * 21 * 2 * 4 * 3),
        # The S-polynomials may reach the degree 5, with 56 monomials. The standard ones are 1, x, x².
        ([X**3 - 8, Y - 1], RING.constant(1), 0, 2 * 57 * 2 * 3 * 2),
        # y − 3 comes from multiples of degree 2, as the generator is, so the degree is 2 + 1. With one
        # standard monomial there is no subdiscriminant, and what counts is a minor for each degree.
        ([X - 2, X * Y - 6], RING.constant(1), 1, 2 * (1 + 4 + 10 + 20 + 1)),
        # z − 1/8 comes from x³z − 1, so the degree is 4 + 3, with 120 monomials.
        ([X - 2, Y - 3], X**3, 3, 2 * (1 + 4 + 10 + 20 + 35 + 56 + 84 + 120 + 1)),
    ],
)
def test_the_size_of_the_minors_that_certify_a_count(generators, factor, fall, rows):
    basis = GroebnerBasis(RING, Budget())
    basis.extend(generators)
    basis.invert([factor], Z)
    assert (basis.fall_in_degree, basis.rows_of_minors(functions=2)) == (fall, rows)


def test_the_bound_for_the_coefficients_and_their_minors():
    """On 4 vertices, of which 3 have one parent, a quantity has the degree 15 and 3·3 + 9 bits."""
    setting = Setting(st.parse_graph(STAR), (2,), {}, 0, Budget())
    coefficient = counting._extent_of_coefficients(setting, [{(0, 1, 2): -3, (0,): 2}, {(1,): 1}])
    assert coefficient == Extent(3 * 15, 3 * 18 + 3)
    at_order_three = Setting(setting.graph, (2, 3), {}, 0, Budget())
    assert counting._extent_of_coefficients(at_order_three, [{(0,): 1}]) == Extent(20, 4 * 3 + 13 + 1)
    # With 100 rows the degree is 4,500, and the 100·(57 + 7) bits hold at most 104 primes of 62 bits.
    assert counting._chance_of_zero_minor(coefficient, 100) == Fraction(104, 2**55) + Fraction(4500, 2**61)


def test_the_size_of_the_minors_that_certify_linear_solutions():
    """Two rounds look at the 2 coefficients. The first has one unknown, and so two minors of size 1."""
    system = FibreEquations(Setting(st.parse_graph("1 -> 2"), (2,), {}, 0, Budget()), ())
    assert counting._without_linear_solutions(system, system.among([1])) == ([], 2 * 2 + 2)


def test_a_point_with_infinitely_many_solutions_gives_no_count():
    system = FibreEquations(Setting(st.parse_graph("1 -> 2"), (2,), {}, 0, Budget()), ())
    with pytest.raises(st.Undecided, match="not generic"):
        counting._solved(system, [system.weight((0, 1))], [], [])


def test_the_divisions_stop_at_the_limit_even_if_the_basis_stays_small():
    basis = GroebnerBasis(RING, Budget(max_terms=10))
    with pytest.raises(st.TooLarge):
        basis.extend([X - 1, *(X**power - 1 for power in range(2, 300))])


def test_a_count_from_too_large_a_system_says_that_it_has_no_bound(monkeypatch):
    def vast(_, functions):
        assert functions == 4  # each weight, and a mixture of them
        return 2**70

    monkeypatch.setattr(GroebnerBasis, "rows_of_minors", vast)
    result = st.identify(st.parse_graph(STAR))
    assert (result.solutions, result.evidence, result.error_bound) == (2, "probable", 1)
    assert "too large for a bound on the error" in str(result)


def test_a_wide_star_has_two_solutions():
    """The weights out of the centre are the loadings of one factor, which are known up to a common sign."""
    spokes = [(0, leaf) for leaf in range(1, 25)]
    result = st.identify(st.Graph(spokes, spokes), max_terms=100_000)
    assert (result.solutions, result.limit) == (2, None) and result.error_bound < 2**-10


def test_the_determinant_of_a_strong_component():
    source = random.Random(0)
    for _ in range(10):
        edges = {*source.sample(list(permutations(range(5), 2)), 5), *((v, (v + 1) % 5) for v in range(5))}
        weights = {edge: source.randint(2, 99) for edge in sorted(edges)}
        matrix = sympy.Matrix(5, 5, lambda i, j, weights=weights: int(i == j) - weights.get((i, j), 0))
        determinant = counting._determinant({e: w * X for e, w in weights.items()}, RING, Budget())
        assert int(determinant(1, 0, 0)) == matrix.det() % PRIME
