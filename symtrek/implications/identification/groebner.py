"""A small solver for polynomial systems modulo a prime that have finitely many solutions.

Each polynomial carries its sugar: a bound on the degrees of the multiples of the generators that add up to
it. That bounds the linear algebra which the computation stands for, and so the chance that it is not generic.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from operator import sub
from typing import Any, NamedTuple, TypeAlias

from flint import nmod_mat, nmod_poly

from symtrek.limits import Budget

_Exponents: TypeAlias = tuple[int, ...]
_WHAT = "the Gröbner basis of the remaining equations"
_WORK_PER_TERM = 400  # all the divisions together may read this many times the limit on terms


class _Element(NamedTuple):
    """A monic member of the basis."""

    lead: _Exponents
    bits: int  # of the leading monomial
    polynomial: Any
    sugar: int


class _Pair(NamedTuple):
    """Two members, with the least common multiple of their leading monomials."""

    lcm: _Exponents
    bits: int
    members: tuple[_Element, _Element]


class GroebnerBasis:
    """Buchberger's algorithm with the criteria of Gebauer and Möller, on FLINT's `nmod_mpoly`.

    >>> from flint import nmod_mpoly_ctx
    >>> ring = nmod_mpoly_ctx.get(("x", "y"), modulus=101, ordering="degrevlex")
    >>> x, y = ring.gens()
    >>> basis = GroebnerBasis(ring, Budget())
    >>> basis.extend([x * x - 4, (y - 3) ** 2])
    >>> basis.count_values(x), basis.count_values(y)
    (2, 1)
    """

    def __init__(self, ring: Any, budget: Budget) -> None:
        self._ring, self._budget = ring, budget
        self._basis: list[_Element] = []
        self._pairs: list[_Pair] = []
        self._highest_generator = 0  # degree
        self._work = self._terms = 0

    def extend(self, polynomials: Iterable[Any]) -> None:
        """Add generators to the ideal, and complete the basis.

        They bring in one variable after another, and what follows from them in low degree is found at once.
        That keeps the basis small where there are far more equations than unknowns.
        """
        for polynomial in sorted(polynomials, key=lambda p: (p.total_degree(), p.degrees())):
            self._highest_generator = max(self._highest_generator, degree := int(polynomial.total_degree()))
            self._insert(polynomial, degree)
            self._complete(up_to=degree + 1)
        self._complete()

    def invert(self, factors: Iterable[Any], variable: Any) -> None:
        """Make a variable the inverse of a product, which removes the solutions where a factor is zero."""
        product, degree, sugar = variable, 1, 1
        for factor in factors:
            growth = int(factor.total_degree())
            product, sugar = self._reduce(product * factor, sugar + growth)
            degree += growth
        self._highest_generator = max(self._highest_generator, degree)
        self._insert(product - 1, sugar)
        self._complete()

    @property
    def is_zero_dimensional(self) -> bool:
        pure = {lead.index(sum(lead)) for lead, *_ in self._basis if sum(lead) in lead}
        return len(pure) == int(self._ring.nvars())

    def count_values(self, function: Any) -> int:
        """How many distinct values a polynomial takes on the solutions, over the algebraic closure."""
        prime, powers = self._ring.modulus(), [self._reduce(self._ring.constant(1))[0]]
        while True:
            for _ in range(len(powers) + 1):
                powers.append(self._reduce(powers[-1] * function)[0])
            columns = [power.to_dict() for power in powers]
            monomials = {monomial for column in columns for monomial in column}
            self._budget.check_items(len(monomials) * len(columns) // 4, _WHAT)
            cells = [int(column.get(monomial, 0)) for monomial in monomials for column in columns]
            echelon, degree = nmod_mat(len(monomials), len(columns), cells, prime).rref()
            if degree < len(columns):
                minimal = nmod_poly([*(-int(echelon[i, degree]) % prime for i in range(degree)), 1], prime)
                return int(degree - minimal.gcd(minimal.derivative()).degree())

    def rows_of_minors(self, functions: int) -> int:
        """A bound on the total size of some minors that certify the counts of so many linear functions.

        Let the coefficients of the generators be values of polynomials at a point. For each R there are
        minors in those polynomials, of total size at most R, with this property: at a point where the result
        is at most R and no minor is zero, the counts are the generic ones.

        The Macaulay matrix of a degree lists the multiples of the generators up to it. Take one minor for
        each degree up to D, so that each generic echelon form specializes to that at the point, and one for
        the leading coefficient in `invert`. Then each member of the basis lifts to a generic one with the
        same leading monomial and sugar. D is so large that their multiples reduce the S-polynomials, the
        generators, and a variable times a standard monomial within the matrix of degree D. There no standard
        monomial leads, so the lifts are a Gröbner basis, and the entries of the matrix of multiplication by a
        function are quotients of minors. With d standard monomials, its eigenvalues stay distinct unless a
        subdiscriminant of degree at most d(d − 1) in those entries is zero.

        D and d are read off the point, and a special point may have a higher D and a lower d. So the minors
        for the degrees and those for the subdiscriminants each get only half of R.
        """
        standard, variables = self._standard_monomials(), int(self._ring.nvars())
        highest_lead = max(sum(element.lead) for element in self._basis)
        to_reduce = max(self._highest_generator, 2 * highest_lead - 1, max(map(sum, standard)) + 1)
        degree, d = to_reduce + self.fall_in_degree, len(standard)
        monomials = [math.comb(variables + each, variables) for each in range(degree + 1)]
        return 2 * max(sum(monomials) + 1, (monomials[-1] + 1) * functions * d * (d - 1))

    @property
    def fall_in_degree(self) -> int:
        """Each member of the basis is a sum of multiples of generators of at most this much higher degree."""
        return max(element.sugar - sum(element.lead) for element in self._basis)

    def _standard_monomials(self) -> list[_Exponents]:
        """Those that no leading monomial divides. They are a basis of the quotient by the ideal."""
        monomials = [(0,) * int(self._ring.nvars())]
        for i in range(len(monomials[0])):
            leads = [element.bits for element in self._basis if element.lead[i]]
            for monomial in monomials:  # the list grows on the way
                larger = (*monomial[:i], monomial[i] + 1, *monomial[i + 1 :])
                if not _is_multiple(_bits(larger), leads):
                    monomials.append(larger)
                    self._budget.check_items(len(monomials), _WHAT)
        return monomials

    def _complete(self, up_to: float = math.inf) -> None:
        """Reduce the S-polynomials up to a degree, the lowest first."""
        while self._pairs:
            self._pairs.sort(key=lambda pair: (-pair.bits.bit_count(), pair.lcm[::-1]))
            if self._pairs[-1].bits.bit_count() > up_to:
                return
            common, _, two = self._pairs.pop()
            first, second = (self._ring.term(1, tuple(map(sub, common, e.lead))) * e.polynomial for e in two)
            self._insert(first - second, sum(common) + max(e.sugar - sum(e.lead) for e in two))

    def _reduce(self, polynomial: Any, sugar: int = 0) -> tuple[Any, int]:
        """The remainder of a polynomial on division by the basis, and its sugar."""
        while polynomial:
            before = polynomial
            for divisor in self._basis:
                polynomial, sugar = _divided(polynomial, sugar, divisor)
            self._work += (len(before) + 20) * len(self._basis)
            if self._work > _WORK_PER_TERM * self._budget.max_terms:
                raise self._budget.too_large(_WHAT)
            self._budget.check_time()
            if polynomial == before:
                break
        return polynomial, sugar

    def _insert(self, polynomial: Any, sugar: int) -> None:
        polynomial, sugar = self._reduce(polynomial, sugar)
        if not polynomial:
            return
        polynomial *= pow(int(polynomial.leading_coefficient()), -1, self._ring.modulus())
        lead = tuple(map(int, polynomial.monomial(0)))
        new = _Element(lead, bits := _bits(lead), polynomial, sugar)
        self._terms += len(polynomial) * (1 + len(lead) // 16)
        if self._terms > self._budget.max_terms:
            raise self._budget.too_large(_WHAT)
        self._pairs = [
            pair
            for pair in self._pairs
            if bits & ~pair.bits or any(member.bits | bits == pair.bits for member in pair.members)
        ]
        # A pair is needless if another's least common multiple divides its own, or if its leading monomials
        # are coprime. Among equal multiples a coprime pair comes first, so that it rules out the others.
        minimal: list[int] = []
        for old in sorted(self._basis, key=lambda old: ((old.bits | bits).bit_count(), old.bits.bit_count())):
            if not _is_multiple(common := old.bits | bits, minimal):
                minimal.append(common)
                if old.bits & bits:
                    self._pairs.append(_Pair(tuple(map(max, old.lead, lead)), common, (old, new)))
        kept = [old for old in self._basis if bits & ~old.bits]
        self._basis = [
            *(_Element(old.lead, old.bits, *_divided(old.polynomial, old.sugar, new)) for old in kept),
            new,
        ]


def _divided(polynomial: Any, sugar: int, divisor: _Element) -> tuple[Any, int]:
    """The remainder on division by one element, and its sugar."""
    quotient, remainder = divmod(polynomial, divisor.polynomial)
    return remainder, max(sugar, int(quotient.total_degree()) + divisor.sugar) if quotient else sugar


def _bits(monomial: _Exponents) -> int:
    """A bit for each power of a variable that divides the monomial.

    So the bits count its degree, those of a divisor are a subset, and those of an lcm are the union.
    """
    size = len(monomial)
    return sum(1 << power * size + i for i, exponent in enumerate(monomial) for power in range(exponent))


def _is_multiple(bits: int, divisors: list[int]) -> bool:
    return any(divisor | bits == bits for divisor in divisors)
