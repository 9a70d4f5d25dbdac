"""What a stretch of graphs has shown. Tallies add, so the total is the same however the work is cut up."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple

SHOWN_PER_PART = 3
_KEPT_PER_PART = 500  # so that a resumed sweep knows the answers of many finished cases


class CaseNumber(NamedTuple):
    """Where a case stands in a sweep. These tuples sort with the smallest case first."""

    edges: int
    size: int
    graph: int  # in `all_graphs`
    choice: int  # in the job's `choices` of this size


@dataclass
class Tally:
    graphs: int = 0
    cases: int = 0
    undecided: int = 0
    counterexamples: int = 0
    proved: int = 0  # the counterexamples that rest on no zero at a random point
    parts: Counter[str] = field(default_factory=Counter)  # the counterexamples to each part that fails
    # For each part, its smallest few counterexamples, with none skipped.
    smallest: dict[str, list[CaseNumber]] = field(default_factory=dict)
    minimal: list[CaseNumber] = field(default_factory=list)
    test_error_bound: Fraction = Fraction(0)  # the largest, over the cases, from the test's probable answers
    version_1_graphs: int = 0  # the first graphs, if an older version did them without all their variants

    def add(self, later: Tally) -> None:
        self.graphs += later.graphs
        self.cases += later.cases
        self.undecided += later.undecided
        self.counterexamples += later.counterexamples
        self.proved += later.proved
        self.test_error_bound = max(self.test_error_bound, later.test_error_bound)
        for part, cases in later.smallest.items():
            self.add_failures(part, later.parts[part], cases)

    def add_failures(self, part: str, count: int, smallest: list[CaseNumber]) -> None:
        """Count more counterexamples to a part, given the smallest few of them in ascending order."""
        lists = [(self.smallest.get(part, []), self.parts[part]), (smallest, count)]
        ends = [cases[-1] for cases, total in lists if len(cases) < total]  # past these, some are unknown
        merged = sorted(case for cases, _ in lists for case in cases if all(case <= end for end in ends))
        self.smallest[part] = merged[:_KEPT_PER_PART]
        self.parts[part] += count

    def fails(self, part: str, case: CaseNumber) -> bool | None:
        """Whether a finished case refuted this part, or None if the tally does not say."""
        kept = self.smallest.get(part, [])
        return case in kept if len(kept) == self.parts[part] or case <= kept[-1] else None

    def to_json(self) -> dict[str, Any]:
        return {**vars(self), "test_error_bound": list(self.test_error_bound.as_integer_ratio())}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Tally:
        tally = cls(**stored)
        tally.parts = Counter(tally.parts)
        tally.smallest = {part: [CaseNumber(*case) for case in kept] for part, kept in tally.smallest.items()}
        tally.minimal = [CaseNumber(*case) for case in tally.minimal]
        tally.test_error_bound = Fraction(*stored.get("test_error_bound", (0, 1)))
        return tally
