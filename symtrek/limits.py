"""Limits on time and size, checked between bounded steps."""

from __future__ import annotations

import math
import time
from numbers import Real

from symtrek.errors import QueryError, TooLarge, Undecided, option

MAX_TERMS = 15_000_000
WORTH_EXPANDING = 200_000  # past this, a question about vanishing is answered by evaluation
TIMEOUT = 60.0

_NO_LIMIT = 1 << 62
_TERMS_PER_ITEM = 10  # an item in a Python table weighs about as much as ten of FLINT's terms


class Budget:
    """What one question may spend. The clock starts when the budget is made; `None` means no time limit."""

    __slots__ = ("_deadline", "max_terms", "timeout")

    def __init__(self, *, max_terms: int = MAX_TERMS, timeout: float | None = TIMEOUT) -> None:
        if not _is_number(max_terms) or not max_terms >= 1 or min(max_terms, _NO_LIMIT) % 1:
            raise QueryError(f"{option('max_terms')} must be a whole number, at least 1, got {max_terms!r}")
        if timeout is not None and not (_is_number(timeout) and timeout > 0):
            raise QueryError(f"{option('timeout')} must be a positive number of seconds, got {timeout!r}")
        self.max_terms = int(min(max_terms, _NO_LIMIT))
        self.timeout = math.inf if timeout is None else float(timeout)
        # Before Python 3.13, `time.monotonic` ticks only every 16 ms on Windows.
        self._deadline = time.perf_counter() + self.timeout

    @classmethod
    def for_evaluation(cls, *, max_terms: int, timeout: float | None) -> Budget:
        """For a question whose `max_terms` says when to evaluate instead, and lowers no other limit."""
        budget = cls(max_terms=max_terms, timeout=timeout)
        budget.max_terms = max(budget.max_terms, MAX_TERMS)
        return budget

    @property
    def seconds_left(self) -> float:
        return self._deadline - time.perf_counter()

    def check_time(self) -> None:
        """Raise `Undecided` once the time is up."""
        if time.perf_counter() > self._deadline:
            raise self.out_of_time()

    def out_of_time(self) -> Undecided:
        return Undecided(
            f"the time limit of {self.timeout:g} s was reached; raise it with {option('timeout')}"
        )

    def check_items(self, count: int, what: str) -> None:
        """Raise `TooLarge` if a table of `count` items is past the limit, and check the time."""
        if count * _TERMS_PER_ITEM > max(self.max_terms, 100_000):
            raise self.too_large(what)
        self.check_time()

    def too_large(self, what: str) -> TooLarge:
        limit = f"the limit of {self.max_terms:,} terms (see {option('max_terms')})"
        return TooLarge(f"{what} is too large for {limit}")

    def within(self, *, max_terms: int | None = None, share: float = 1) -> Budget:
        """A tighter budget for one step, with at most a `share` of the time that is left."""
        terms = self.max_terms if max_terms is None else min(self.max_terms, max_terms)
        step = Budget(max_terms=terms, timeout=self.timeout)
        step._deadline = time.perf_counter() + self.seconds_left * share
        return step


def _is_number(value: object) -> bool:
    return type(value) in (int, float) or (isinstance(value, Real) and not isinstance(value, bool))
