"""Products, sums and powers of FLINT polynomials that stop before they exhaust memory or time."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable
from operator import itemgetter

from flint import fmpz_mpoly

from symtrek.limits import Budget
from symtrek.polynomials.ring import Ring, portion

_BYTES_PER_TERM = 72  # the limit on terms assumes this; wider terms count for more
_BYTES_BESIDE_EXPONENTS = 16  # on which FLINT spends a byte for each variable, in every term
_FREE_BYTES = 1 << 25
_MOST_COLLISIONS = 40  # a product with more pairs of terms than this many times the limit is not attempted
_SMALL = 100_000  # terms, which take at most about a tenth of a second
_PORTIONS = 4
_POWER_BY_PRODUCTS = 4


def capacity(variables: int, budget: Budget) -> int:
    """The most terms that a polynomial in so many variables may have."""
    return min(budget.max_terms, _most_bytes(budget) // (_BYTES_BESIDE_EXPONENTS + variables))


def _most_bytes(budget: Budget) -> int:
    return max(budget.max_terms * _BYTES_PER_TERM, _FREE_BYTES)


class Bounded:
    """Arithmetic in one ring under one budget."""

    __slots__ = ("_bytes", "_held", "_width", "budget", "capacity", "ring")

    def __init__(self, ring: Ring, budget: Budget) -> None:
        self.ring = ring
        self.budget = budget
        self._width = _BYTES_BESIDE_EXPONENTS + len(ring.parameters)
        self._bytes = _most_bytes(budget)
        self._held = 0  # the terms that unfinished work keeps in memory
        self.capacity = capacity(len(ring.parameters), budget)

    def fits(self, terms: int) -> bool:
        """Whether a polynomial is within the limit, and has room beside what is held."""
        return terms <= self.capacity and (terms + self._held) * self._width <= self._bytes

    def is_small(self, terms: int) -> bool:
        """Whether work on so many terms in all may go on with no look at the limits between its steps."""
        return terms <= _SMALL and self.fits(terms)

    def admit(self, terms: int) -> None:
        """Refuse a polynomial that is past the limit, or that would not fit beside what is held."""
        if not self.fits(terms):
            raise self.budget.too_large("the polynomial")
        self.budget.check_time()

    def admit_table(self, table: Collection[fmpz_mpoly]) -> None:
        """Refuse a table of polynomials that are too many, or too large together."""
        self.budget.check_items(len(table), "the polynomial")
        self.admit(sum(map(len, table)))

    def hold(self, terms: int) -> None:
        self._held += terms

    def multiply(self, left: fmpz_mpoly, right: fmpz_mpoly) -> fmpz_mpoly:
        pairs = len(left) * len(right)
        if self.fits(pairs):
            return left * right
        short, long = sorted((left, right), key=len)
        if pairs > self.capacity * _MOST_COLLISIONS:
            raise self.budget.too_large("the polynomial")
        step = max(self.capacity // _PORTIONS // max(len(long), 1), 1)
        self.hold(len(long))
        self.admit(len(long))
        product = self.total(long * portion(short, i, i + step) for i in range(0, len(short), step))
        self.hold(-len(long))
        return product

    def total(self, parts: Iterable[fmpz_mpoly]) -> fmpz_mpoly:
        """The sum. Parts of like size are merged first, so that no term is copied often."""
        stack: list[fmpz_mpoly] = []
        below = 0
        for part in parts:
            self.hold(-below)
            while stack and (len(stack[-1]) <= 2 * len(part) or below + len(part) > self.capacity):
                below -= len(stack[-1])
                part = stack.pop() + part
            stack.append(part)
            below += len(part)
            self.admit(below)
            self.hold(below)
        self.hold(-below)
        while len(stack) > 1:
            stack.append(stack.pop() + stack.pop())
        return stack[0] if stack else self.ring.context.constant(0)

    def concatenation(self, parts: Iterable[tuple[list[int], fmpz_mpoly]]) -> fmpz_mpoly:
        """The sum of parts that each come with a key, where a part's terms follow those of all smaller keys.

        FLINT appends such a part in place, so that a term is copied once, and not once for each merge.
        The parts are used up.
        """
        kept, terms = [], 0
        for key, part in parts:
            self.hold(-terms)
            self.admit(terms := terms + len(part))
            self.hold(terms)
            kept.append((key, part))
        self.hold(-terms)
        kept.sort(key=itemgetter(0), reverse=True)
        total = kept.pop()[1] if kept else self.ring.context.constant(0)
        while kept:
            total.iadd(kept.pop()[1])
        return total

    def power(self, base: fmpz_mpoly, exponent: int) -> fmpz_mpoly:
        if exponent <= _POWER_BY_PRODUCTS:
            result = self.ring.context.constant(1)
            for _ in range(exponent):
                result = self.multiply(result, base)
            return result
        if not base:
            return base
        self.admit(len(base) * _POWER_BY_PRODUCTS)
        bits = exponent * (int(sum(map(abs, base.coeffs()))) - 1).bit_length()
        self.admit(bits // 8)
        choose = min(len(base) - 1, exponent)
        multisets = math.comb(len(base) - 1 + exponent, choose) if choose < 200 else math.inf
        terms = min(multisets, math.prod(exponent * int(degree) + 1 for degree in base.degrees()))
        if terms > self.capacity or terms * (self._width + bits // 8) > self._bytes:
            raise self.budget.too_large("the power")
        return base**exponent
