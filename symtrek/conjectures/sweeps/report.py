"""What a sweep found, and how each figure is known."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from symtrek.conjectures.claim import CLASS_NAMES, WHOLE, GraphClass
from symtrek.conjectures.reports import SearchResult, no_room
from symtrek.conjectures.variants import NESTED_EDGES
from symtrek.display import Displayed
from symtrek.evidence import Evidence, rounded_up
from symtrek.graphs.minor import Minor
from symtrek.wording import counted


@dataclass(frozen=True, repr=False, eq=False)
class SweepReport(SearchResult, Displayed):
    """The result of `sweep`.

    Attributes
    ----------
    claim, statement, graph_class, order, vertices, disjoint, seed
        The claim's id and its words, and the range. The order is None for a claim about a graph alone.
    size : int or None
        The largest sides that were reached: 0 if the range holds no case, and None for a graph alone.
    labellings : int or None
        Under how many labellings each case was tried; None if the claim cannot depend on them.
    nested_edges : str or None
        On mixed graphs, how multidirected edges inside others were treated: "all", "sampled", "skipped", or
        "irrelevant" if they change no fact of the claim.
    graphs, cases, undecided, counterexamples : int
        Counts up to isomorphism. A case is undecided if it reached a limit.
    proved : int
        The counterexamples that rest on no zero at a random point.
    parts : mapping
        The count of counterexamples to each part of the claim that fails.
    evidence : Evidence
        "proved" if a counterexample is, "probably zero" if they all rest on merely probable answers inside
        the claim's test, "no counterexample", or "undecided".
    points : int
        The random points at which a minor had to be zero; 0 if the sweep itself used none.
    error_bound, count_error_bound : Fraction
        Bounds on the chance of misjudging any one given case, and on the chance of a wrong count.
    smallest, smallest_by_part, minimal
        Counterexamples, each a `Minor`: the few smallest of each part, by edges and then by size; the first
        of each part; and, if asked for, those that contain no other.
    probable : tuple of Minor
        Those of the listed counterexamples that rest on a probable answer. All others were decided exactly.
    version_1_graphs : int
        How many of the graphs were taken from an older checkpoint, which had not tried all their variants.
    """

    claim: str
    statement: str
    graph_class: GraphClass
    order: int | None
    vertices: int
    size: int | None
    disjoint: bool
    labellings: int | None
    nested_edges: str | None
    seed: int
    graphs: int
    cases: int
    undecided: int
    counterexamples: int
    proved: int
    parts: Mapping[str, int]
    points: int
    error_bound: Fraction
    smallest: tuple[Minor, ...]
    smallest_by_part: Mapping[str, Minor]
    minimal: tuple[Minor, ...] | None
    probable: tuple[Minor, ...]
    version_1_graphs: int = field(compare=False)

    _ask_instead = ".counterexamples or .evidence"

    @property
    def evidence(self) -> Evidence:
        if self.counterexamples:
            is_proved = self.proved or not set(self.smallest) <= set(self.probable)
            return Evidence.PROVED if is_proved else Evidence.PROBABLY_ZERO
        return Evidence.UNDECIDED if self.undecided or not self.cases else Evidence.NO_COUNTEREXAMPLE

    @property
    def count_error_bound(self) -> Fraction:
        """A bound on the chance of a wrong count. Any one case can spoil a count that is not zero."""
        return min(Fraction(1), self.cases * self.error_bound) if self.counterexamples else self.error_bound

    def to_json(self) -> dict[str, Any]:
        return {
            **vars(self),
            "evidence": self.evidence.value,
            "parts": dict(self.parts),
            "error_bound": rounded_up(self.error_bound),
            "count_error_bound": rounded_up(self.count_error_bound),
            "smallest": list(map(Minor.to_json, self.smallest)),
            "smallest_by_part": {part: case.to_json() for part, case in self.smallest_by_part.items()},
            "minimal": None if self.minimal is None else list(map(Minor.to_json, self.minimal)),
            "probable": list(map(Minor.to_json, self.probable)),
        }

    def __repr__(self) -> str:
        lines = [f"{self.claim}{f' at order {self.order}' if self.order else ''}: {self.headline}"]
        lines += [f"{topic}: {text}" if topic else text for topic, text in self.remarks()]
        lines += [f"{words}: {case.as_arguments()}" for words, case in self.captions()]
        if self.minimal:
            lines.append(f"{self.minimal_caption}:")
            lines += [
                f"  {each.as_arguments()}{' (not proved)' * (each in self.probable)}" for each in self.minimal
            ]
        return "\n".join(lines)

    @property
    def headline(self) -> str:
        noun = "counterexample" if self.evidence is Evidence.PROVED else "probable counterexample"
        return counted(self.counterexamples, noun) if self.counterexamples else self.evidence.value

    def remarks(self) -> Iterator[tuple[str, str]]:
        """The range and the evidence, by topic, in the words that text and LaTeX share."""
        if self.order and not self.cases:
            yield "", no_room(self.order, self.vertices)
            return
        yield from self._range()
        yield "evidence", self._how_known()
        if self.undecided:
            yield "undecided", f"{counted(self.undecided, 'case')} reached a limit"

    def captions(self) -> Iterator[tuple[str, Minor]]:
        """The smallest counterexample to each part, with the words that introduce it."""
        for part, case in self.smallest_by_part.items():
            label = "" if part == WHOLE else f'"{part}" fails in {counted(self.parts[part], "case")}; '
            yield f"{label}smallest, {'not proved' if case in self.probable else 'decided exactly'}", case

    @property
    def minimal_caption(self) -> str:
        how = "" if self.probable else ", each decided exactly"
        return f"{len(self.minimal or ()):,} minimal up to isomorphism{how}"

    def _range(self) -> Iterator[tuple[str, str]]:
        graphs = counted(self.graphs, *CLASS_NAMES[self.graph_class])
        sides = (
            f", {'disjoint ' * self.disjoint}sides of size up to {self.size}, {counted(self.cases, 'case')}"
        )
        yield "range", f"{graphs} on {counted(self.vertices, 'vertex', 'vertices')}{sides * bool(self.order)}"
        if self.labellings is not None:
            every = math.factorial(self.vertices)
            some = f"{self.labellings:,} of its {every:,} labellings; reads_labels=True tries all"
            tried = "every labelling" if self.labellings == every else some
            yield "labels", f"each case was tried under {tried}"
        if self.nested_edges is not None:
            yield "nested edges", NESTED_EDGES[self.nested_edges]
        if self.version_1_graphs:
            first = f"for the first {counted(self.version_1_graphs, 'graph')}, from an older checkpoint"
            yield (
                "resumed",
                f"{first}, other labellings, nested edges and error bounds come from a sample only",
            )

    def _how_known(self) -> str:
        if not self.error_bound:
            return f"every {'other ' if self.undecided else ''}case was decided exactly"
        zeros = f"{counted(self.points, 'random point')} (seed {self.seed})"
        basis = f"zeros at {zeros}" if self.points else "probable answers inside the test"
        if not self.counterexamples:
            known = f"zeros hold at {zeros}" if self.points else "the test uses probable answers"
            return (
                f"{known}; the chance of missing a counterexample is at most {rounded_up(self.error_bound)}"
            )
        if self.proved == self.counterexamples:
            known = f"all are proved; the cases that hold rest on {basis}"
        else:
            shown = "" if self.probable else "those shown are proved; "
            known = f"{shown}{self.counterexamples - self.proved:,} of those counted rest on {basis}"
        return f"{known}; the chance of a wrong count is at most {rounded_up(self.count_error_bound)}"
