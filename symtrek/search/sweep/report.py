"""What a sweep found, and how each figure is known."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from symtrek.claims.claim import WHOLE, GraphClass
from symtrek.display import Displayed
from symtrek.evidence import Evidence
from symtrek.graphs.json_format import graph_to_json
from symtrek.graphs.minor import Minor
from symtrek.graphs.names import quoted

_NOUNS: dict[GraphClass, tuple[str, str]] = {
    "dags": ("DAG", "DAGs"),
    "mixed": ("mixed graph", "mixed graphs"),
    "latent": ("DAG with latent marks", "DAGs with latent marks"),
    "polytrees": ("polytree", "polytrees"),
}


@dataclass(frozen=True)
class SweepReport(Displayed):
    """The result of `sweep`. Every case that it lists has been decided exactly."""

    claim: str  # its id
    graph_class: GraphClass
    order: int
    vertices: int
    size: int
    seed: int
    graphs: int
    cases: int
    undecided: int  # the cases in which a limit was reached
    counterexamples: int  # wrong with chance at most `count_error_bound`
    proved: int  # the counterexamples that rest on no zero at a random point
    parts: Mapping[str, int]  # the counterexamples to each part that fails
    points: int  # the random points at which a minor had to be zero; 0 if none were used
    error_bound: Fraction  # on the chance of misjudging any one given case, so of missing a counterexample
    smallest: tuple[Minor, ...]  # the few smallest of each part that fails: by edges, then by size
    smallest_by_part: Mapping[str, Minor]
    minimal: tuple[Minor, ...] | None  # None unless asked for

    @property
    def evidence(self) -> Evidence:
        if self.counterexamples:
            return Evidence.PROVED
        return Evidence.UNDECIDED if self.undecided else Evidence.NO_COUNTEREXAMPLE

    @property
    def count_error_bound(self) -> Fraction:
        """A bound on the chance of a wrong count. Any one case can spoil a count that is not zero."""
        return min(Fraction(1), self.cases * self.error_bound) if self.counterexamples else self.error_bound

    def to_json(self) -> dict[str, Any]:
        return {
            **vars(self),
            "evidence": self.evidence.value,
            "parts": dict(self.parts),
            "error_bound": _rounded_up(self.error_bound),
            "count_error_bound": _rounded_up(self.count_error_bound),
            "smallest": list(map(_case_to_json, self.smallest)),
            "smallest_by_part": {part: _case_to_json(case) for part, case in self.smallest_by_part.items()},
            "minimal": None if self.minimal is None else list(map(_case_to_json, self.minimal)),
        }

    def __str__(self) -> str:
        found = _some(self.counterexamples, "counterexample") if self.counterexamples else self.evidence.value
        graphs = _some(self.graphs, *_NOUNS[self.graph_class])
        lines = [
            f"{self.claim} at order {self.order}: {found}",
            f"range: {graphs} on {_some(self.vertices, 'vertex', 'vertices')}"
            f", sides of size up to {self.size}, {_some(self.cases, 'case')}",
            f"evidence: {self._how_known()}",
        ]
        if self.undecided:
            lines.append(f"undecided: {_some(self.undecided, 'case')} reached a limit")
        for part, case in self.smallest_by_part.items():
            label = "" if part == WHOLE else f'"{part}" fails in {_some(self.parts[part], "case")}; '
            lines.append(f"{label}smallest, decided exactly: {_case_to_text(case)}")
        if self.minimal:
            lines.append(f"{len(self.minimal):,} minimal up to isomorphism, each decided exactly:")
            lines += [f"  {_case_to_text(case)}" for case in self.minimal]
        return "\n".join(lines)

    __repr__ = __str__

    def _how_known(self) -> str:
        if not self.points:
            return f"every {'other ' if self.undecided else ''}case was decided exactly"
        points = f"{_some(self.points, 'random point')} (seed {self.seed})"
        if not self.counterexamples:
            chance = _rounded_up(self.error_bound)
            return f"zeros hold at {points}; the chance of missing a counterexample is at most {chance}"
        if self.proved == self.counterexamples:
            known = f"all are proved; the cases that hold rest on zeros at {points}"
        else:
            doubtful = self.counterexamples - self.proved
            known = f"those shown are proved; {doubtful:,} of those counted rest on zeros at {points}"
        return f"{known}; the chance of a wrong count is at most {_rounded_up(self.count_error_bound)}"


def _some(count: int, one: str, several: str | None = None) -> str:
    return f"{count:,} {one if count == 1 else several or one + 's'}"


def _rounded_up(bound: Fraction) -> str:
    """To a power of two.

    >>> _rounded_up(Fraction(1, 9)), _rounded_up(Fraction(2, 3)), _rounded_up(Fraction(0))
    ('2^-3', '1', '0')
    """
    if not bound:
        return "0"
    bits = (bound.denominator // bound.numerator).bit_length() - 1
    return f"2^-{bits}" if bits else "1"


def _case_to_text(case: Minor) -> str:
    """As the arguments of `symtrek check`."""
    return f'"{case.graph}" ' + " ".join(",".join(map(quoted, side)) for side in case.sides)


def _case_to_json(case: Minor) -> dict[str, Any]:
    return {"graph": graph_to_json(case.graph), "sides": list(map(list, case.sides))}
