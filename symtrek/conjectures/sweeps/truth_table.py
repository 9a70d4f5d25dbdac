"""A claim's test, applied to the bits of many cases at once through its truth table."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from fractions import Fraction
from functools import cache, cached_property, lru_cache
from typing import TypeAlias

import numpy as np

from symtrek.conjectures.claim import Claim
from symtrek.conjectures.user_code import ClaimError
from symtrek.errors import Contradiction, Undecided
from symtrek.evidence import collecting_error_bounds
from symtrek.graphs.batch import pack, unpack
from symtrek.treks.batch import Bits

_MOST_FACTS_TABULATED = 8
_MOST_TRUTHS_REMEMBERED = 1 << 22
_FACTS_PER_KEY = 32
# Stands for the failing parts of a row on which the test gave no answer. No search refutes a part of this
# name, so a case with such a row is always decided in full.
_NO_ANSWER = frozenset([""])

PartialRow: TypeAlias = tuple[bool | None, ...]  # the truth of each fact, or None if it is not known


class TruthTable:
    def __init__(self, claim: Claim, names: Sequence[str]) -> None:
        self._claim, self._names = claim, names
        self.error_bound = Fraction(0)  # the largest for any row so far, if the test uses probable answers
        self.tabulated = len(names) <= _MOST_FACTS_TABULATED
        remembering = lru_cache(_MOST_TRUTHS_REMEMBERED // max(32, len(names)))
        self._judge = remembering(self._run_test)
        self.parts: list[str] = []  # those that the test has named in answer to `may_fail`
        self.may_fail, self.next_fact = cache(self._may_fail), cache(self._next_fact)

    def _may_fail(self, row: PartialRow) -> frozenset[str]:
        """The parts that fail for some values of the unknown facts."""
        if row.count(None) > _MOST_FACTS_TABULATED:
            return _NO_ANSWER
        if None in row:
            low, high = self._both_ways(row, row.index(None))
            return low | high
        try:
            truths = self._judge(tuple(map(bool, row)))
        except (ClaimError, Undecided):  # perhaps no case has this row
            return _NO_ANSWER
        self.parts += [part for part in truths if part not in self.parts]
        return frozenset(part for part, holds in truths.items() if not holds)

    def _next_fact(self, row: PartialRow) -> int | None:
        """An unknown fact, if possible one whose value changes which parts may fail."""
        unknown = [i for i, truth in enumerate(row) if truth is None]
        return max(unknown, key=lambda i: len(set(self._both_ways(row, i))), default=None)

    def _both_ways(self, row: PartialRow, fact: int) -> list[frozenset[str]]:
        return [self.may_fail((*row[:fact], truth, *row[fact + 1 :])) for truth in (False, True)]

    def _run_test(self, row: tuple[bool, ...]) -> dict[str, bool]:
        with collecting_error_bounds() as bounds:
            truths = self._claim.judge(dict(zip(self._names, row, strict=True)))
        if bounds:
            self.error_bound = max(self.error_bound, sum(bounds, Fraction(0)))
        return truths

    def cross_check(self, row: Sequence[bool]) -> None:
        """Raise `Contradiction` unless `failures` gives, for one row, what the test itself says."""
        failures = self.failures([pack(np.array([[truth]])) for truth in row])
        found = {part for part, bits in failures.items() if unpack(bits, 1).all()}
        if found != {part for part, holds in self._judge(tuple(row)).items() if not holds}:
            raise Contradiction(
                f"the truth table of {self._claim.id} differs from its test where "
                f"{dict(zip(self._names, row, strict=True))}; this is a fault in symtrek"
            )

    def failures(self, facts: Sequence[Bits]) -> dict[str, Bits]:
        """For each part of the claim, the cases in which it is false."""
        if not self.tabulated:
            return self._by_distinct_rows(facts)
        known: dict[tuple[bool, ...], Bits] = {}
        return {part: _select(column, facts, known) for part, column in self.columns.items()}

    @cached_property
    def columns(self) -> dict[str, tuple[bool, ...]]:
        """For each part, whether it fails in each row."""
        return self._failing(list(itertools.product((False, True), repeat=len(self._names))))

    @property
    def is_complete(self) -> bool:
        """Whether the test answers in every row, even in those that no case has."""
        return self.tabulated and not self.may_fail((None,) * len(self._names)) >= _NO_ANSWER

    def _failing(self, rows: Sequence[tuple[bool, ...]]) -> dict[str, tuple[bool, ...]]:
        outcomes = [self._judge(row) for row in rows]
        parts = {part for outcome in outcomes for part in outcome}
        return {part: tuple(not outcome.get(part, True) for outcome in outcomes) for part in parts}

    def _by_distinct_rows(self, facts: Sequence[Bits]) -> dict[str, Bits]:
        """With many facts the whole table is out of reach, but few of its rows occur."""
        columns = [unpack(fact, 64 * fact.shape[-1]).ravel() for fact in facts]
        row_of = np.zeros(len(columns[0]), dtype=np.int64)
        for start in range(0, len(columns), _FACTS_PER_KEY):
            keys = row_of
            for column in columns[start : start + _FACTS_PER_KEY]:
                keys += keys
                keys += column
            distinct, row_of = np.unique(keys, return_inverse=True)
        example = np.empty(len(distinct), dtype=np.intp)
        example[row_of] = np.arange(len(row_of))
        rows = list(zip(*(column[example].tolist() for column in columns), strict=True))
        return {
            part: pack(np.array(failing)[row_of].reshape(len(facts[0]), -1))
            for part, failing in self._failing(rows).items()
        }


def _select(column: tuple[bool, ...], facts: Sequence[Bits], known: dict[tuple[bool, ...], Bits]) -> Bits:
    """The cases whose row is true in this column of 2ᵐ rows, which depends on the last m facts.

    This is Shannon expansion on the first of those facts. `known` holds the columns that are already done.
    """
    if column not in known:
        low, high = column[: len(column) // 2], column[len(column) // 2 :]
        if all(column) or not any(column):
            known[column] = np.full_like(facts[0], 2**64 - 1 if column[0] else 0)
        elif low == high:
            known[column] = _select(low, facts, known)
        else:
            fact, otherwise = facts[-len(low).bit_length()], _select(low, facts, known)
            known[column] = otherwise ^ (fact & (otherwise ^ _select(high, facts, known)))
    return known[column]
