"""The answer of `check`, in Python, text and JSON."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from symtrek.algebra.decision import AlgebraResult
from symtrek.answers import Answer
from symtrek.display import Displayed
from symtrek.evidence import UNDECIDED, Evidence, Unknown, truth_to_json
from symtrek.graphs.minor import Minor
from symtrek.names import quoted
from symtrek.treks.criterion import CriterionResult
from symtrek.treks.separators import Separator
from symtrek.treks.trek import TrekSystem
from symtrek.wording import counted, describe_vanishing, tensor_name

_SYSTEMS_SHOWN = 12
_LONGEST_TREK = 400  # characters
_INTERSECTIONS_SHOWN = 5


class Cancellation(NamedTuple):
    """Split-trek systems that do not meet on a signed side and whose signed monomials add up to zero."""

    systems: tuple[TrekSystem, ...]  # those with equal monomials stand together
    complete: bool  # whether these are all such systems


@dataclass(frozen=True, repr=False, eq=False)
class Verdict(Answer, Displayed):
    """What `check` found about one minor.

    Attributes
    ----------
    vanishes : bool or UNDECIDED
        The best-supported answer.
    evidence : Evidence
        How it is known.
    witness : TrekSystem, Separator or None
    minor : Minor
        The question.
    algebra : AlgebraResult
    criterion : CriterionResult
        What each route found by itself.
    cancellation : Cancellation or None
        For moments of an acyclic graph that vanish in spite of a system: the systems that cancel.
    """

    minor: Minor
    algebra: AlgebraResult
    criterion: CriterionResult
    _printed: CriterionResult  # the search under the printed criterion, which proves nothing at odd order
    cancellation: Cancellation | None

    _read_instead = ".vanishes"

    @property
    def _best(self) -> AlgebraResult | CriterionResult:
        ranking = [Evidence.PROVED, Evidence.PROBABLY_ZERO, Evidence.UNDECIDED]
        routes: list[AlgebraResult | CriterionResult] = [self.algebra, self.criterion]
        return min(routes, key=lambda route: ranking.index(route.evidence))

    @property
    def vanishes(self) -> bool | Unknown:
        """The best-supported answer; `evidence` says how it is known."""
        return self._best.vanishes

    @property
    def evidence(self) -> Evidence:
        return self._best.evidence

    @property
    def witness(self) -> TrekSystem | Separator | None:
        return self.criterion.separator if self.criterion.system is None else self.criterion.system

    @property
    def predicted(self) -> bool | Unknown:
        """Whether every system meets on a signed side. For moments, False proves nothing."""
        return self.criterion.predicted

    @property
    def predicted_as_printed(self) -> bool | Unknown:
        """Whether every system meets on some side, which is the paper's criterion."""
        return self._printed.predicted

    @property
    def headline(self) -> str:
        """The answer and its evidence, to follow the name of the minor."""
        if self.algebra.evidence is self.criterion.evidence:
            how = "both routes"
        elif self._best is self.algebra:
            how = "the algebra alone"
        else:
            how = "the criterion" + (
                " alone" if self.algebra.vanishes is UNDECIDED else "; the algebra agrees"
            )
        return describe_vanishing(self.vanishes, self.evidence, f"proved by {how}")

    @property
    def paper_note(self) -> str | None:
        """One line, if the graph is acyclic and the paper's printed criterion gives the other answer."""
        if {self.vanishes, self.predicted_as_printed} != {True, False} or not self.minor.graph.is_acyclic:
            return None
        mixed = bool(self.minor.graph.multidirected)
        if self.minor.moments:
            number = "Theorem 41" if self.minor.order == 3 else "Conjecture 42"
        else:
            number = "Theorem 32" if mixed else "Theorem 18"
        statement = f"{number} as printed (arXiv v2)"
        if mixed and self.minor.moments:
            statement += ", with split-treks extended to multidirected edges,"
        if self.vanishes:
            probably = "probably " * (self.evidence is Evidence.PROBABLY_ZERO)
            return f"{statement} predicts a nonzero determinant, but the systems {probably}cancel"
        return f"{statement} predicts 0, but at odd order an intersection on side 1 does not cancel"

    def to_json(self) -> dict[str, Any]:
        """The verdict as a value that `json.dumps` takes."""
        cancelling = None
        if self.cancellation is not None:
            systems = [{**s.to_json(), "monomial": s.monomial.to_json()} for s in self.cancellation.systems]
            cancelling = {"systems": systems, "complete": self.cancellation.complete}
        return {
            **self.minor.to_json(),
            "tensor": tensor_name(self.minor.moments),
            "vanishes": truth_to_json(self.vanishes),
            "evidence": self.evidence,
            "algebra": self.algebra.to_json(),
            "criterion": self.criterion.to_json(),
            "predicted": truth_to_json(self.predicted),
            "predicted_as_printed": truth_to_json(self.predicted_as_printed),
            "paper_note": self.paper_note,
            "cancellation": cancelling,
        }

    def __repr__(self) -> str:
        lines = [
            f"{self.minor} {self.headline}",
            f"  algebra    {self.algebra}",
            f"  criterion  {self.criterion}",
        ]
        if self.cancellation is not None:
            lines += _labelled("cancel", _cancellation_lines(self.cancellation))
        elif self.criterion.system is not None:
            lines += _labelled("witness", _system_lines(self.criterion.system))
        if self.paper_note:
            lines.append(f"  paper      {self.paper_note}")
        elif self.predicted_as_printed is UNDECIDED and self.predicted is not UNDECIDED:
            lines.append(f"  paper      the printed criterion is {self._printed}")
        return "\n".join(lines)


def _labelled(label: str, lines: Iterator[str]) -> list[str]:
    return [f"  {'' if i else label:11}{line}" for i, line in enumerate(lines)]


def _system_lines(system: TrekSystem) -> Iterator[str]:
    for trek in map(str, system.treks):
        yield (
            trek if len(trek) <= _LONGEST_TREK else f"{trek[:_LONGEST_TREK]} … (cut short; JSON has it whole)"
        )
    meetings = [quoted(meeting.vertex) for meeting in system.intersections]
    shown = ", ".join(meetings[:_INTERSECTIONS_SHOWN]) + (", …" if meetings[_INTERSECTIONS_SHOWN:] else "")
    yield f"sign {system.sign:+}" + (
        f"; on side 1, which is unsigned, the paths meet at {shown}" if shown else ""
    )


def _cancellation_lines(cancellation: Cancellation) -> Iterator[str]:
    for system in cancellation.systems[:_SYSTEMS_SHOWN]:
        monomial = system.monomial
        shown = f"({monomial!r})" if len(monomial) > 1 else monomial
        yield f"{'+' if system.sign > 0 else '−'} {shown}  {system}"
    hidden = len(cancellation.systems[_SYSTEMS_SHOWN:])
    if not cancellation.complete:
        yield "… there are too many systems to list"
    elif hidden:
        yield f"… and {counted(hidden, 'more system')}"
