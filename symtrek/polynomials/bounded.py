"""Products, sums and powers of FLINT polynomials that stop before they exhaust memory or time."""

from __future__ import annotations

import math
from collections.abc import Iterable

from flint import fmpz_mpoly

from symtrek.limits import Budget
from symtrek.polynomials.ring import Ring, portion

_BYTES_PER_TERM = 72  # the limit on terms assumes this; wider terms count for more
_FREE_BYTES = 1 << 25
_MOST_COLLISIONS = 40  # a product with more pairs of terms than this many times the limit is not attempted
_POWER_BY_PRODUCTS = 4


class Bounded:
    """Arithmetic in one ring under one budget."""

    __slots__ = ("_bytes", "_width", "budget", "capacity", "ring")

    def __init__(self, ring: Ring, budget: Budget) -> None:
        self.ring = ring
        self.budget = budget
        self._width = 16 + len(ring.parameters)  # FLINT spends a byte a variable on every term
        self._bytes = max(budget.max_terms * _BYTES_PER_TERM, _FREE_BYTES)
        self.capacity = min(budget.max_terms, self._bytes // self._width)

    def admit(self, terms: int) -> None:
        if terms > self.capacity:
            raise self.budget.too_large("the polynomial")
        self.budget.check_time()

    def multiply(self, left: fmpz_mpoly, right: fmpz_mpoly) -> fmpz_mpoly:
        pairs = len(left) * len(right)
        if pairs <= self.capacity:
            return left * right
        short, long = sorted((left, right), key=len)
        self.admit(max(len(long), pairs // _MOST_COLLISIONS))
        step = max(self.capacity // len(long) // 2, 1)
        return self.total(long * portion(short, i, i + step) for i in range(0, len(short), step))

    def total(self, parts: Iterable[fmpz_mpoly]) -> fmpz_mpoly:
        """The sum. Parts of like size are merged first, so that no term is copied often."""
        stack: list[fmpz_mpoly] = []
        held = 0
        for part in parts:
            held += len(part)
            while stack and (len(stack[-1]) <= 2 * len(part) or held > self.capacity):
                held -= len(stack[-1]) + len(part)
                part = stack.pop() + part
                held += len(part)
            self.admit(held)
            stack.append(part)
        while len(stack) > 1:
            stack.append(stack.pop() + stack.pop())
        return stack[0] if stack else self.ring.context.constant(0)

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
