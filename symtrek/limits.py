"""Limits on time and size, checked between bounded steps."""

from __future__ import annotations

import math
import time

from symtrek.errors import QueryError, Undecided

MAX_TERMS = 20_000_000
TIMEOUT = 60.0


class Budget:
    """What one question may spend. The clock starts when the budget is made; `None` means no time limit."""

    __slots__ = ("_deadline", "max_terms", "timeout")

    def __init__(self, *, max_terms: int = MAX_TERMS, timeout: float | None = TIMEOUT) -> None:
        if not max_terms >= 1:
            raise QueryError(f"max_terms must be at least 1, got {max_terms}")
        if timeout is not None and not timeout > 0:
            raise QueryError(f"timeout must be a positive number of seconds, got {timeout}")
        self.max_terms = max_terms
        self.timeout = math.inf if timeout is None else timeout
        self._deadline = time.monotonic() + self.timeout

    @property
    def seconds_left(self) -> float:
        return self._deadline - time.monotonic()

    def check_time(self) -> None:
        """Raise `Undecided` once the time is up."""
        if time.monotonic() > self._deadline:
            raise self.out_of_time()

    def out_of_time(self) -> Undecided:
        return Undecided(f"the time limit of {self.timeout:g} s was reached; raise it with --timeout")
