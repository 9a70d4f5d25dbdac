"""What `verify` found, as data, as a table and as JSON."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from fractions import Fraction
from typing import Any, NamedTuple, SupportsIndex, overload

from symtrek.certificates import JsonObject
from symtrek.conjectures.catalogue import correction_of, is_correction, is_from_paper, paper_claims
from symtrek.conjectures.claim import CLASS_NAMES, WHOLE, Claim, Instance
from symtrek.conjectures.reports import SearchResult
from symtrek.conjectures.survey import Survey
from symtrek.display import Displayed
from symtrek.errors import QueryError
from symtrek.evidence import Evidence, rounded_up
from symtrek.graphs.minor import Minor
from symtrek.paper.note import NOTE, proved_in

#: The columns of the table, in text, in LaTeX and in a notebook.
COLUMNS = ("statement", "status", "order k", "range covered, or the smallest example in it")


class Status(StrEnum):
    """From the worst to the best; a statement has the worst status of its parts."""

    REFUTED = "refuted"
    UNDECIDED = "undecided"
    NO_COUNTEREXAMPLE = "no-counterexample"
    CONFIRMED = "confirmed"

    @property
    def words(self) -> str:
        return self.value.replace("-", " ")

    @property
    def needs_attention(self) -> bool:
        """Whether a table stresses it."""
        return self in (Status.REFUTED, Status.UNDECIDED)

    def __eq__(self, other: object) -> bool:
        """It also equals its words, since "no counterexample" is how reports print it."""
        return str(other) in (self.value, self.words) if isinstance(other, str) else NotImplemented

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = StrEnum.__hash__


@dataclass(frozen=True, eq=False)
class Finding(SearchResult):
    """What `verify` found of one part of a statement, at one order.

    Attributes
    ----------
    part : str
        Such as "if", or "statement" if there is only one.
    status : Status
        "refuted", "undecided", "no-counterexample" or "confirmed".
    survey : Survey
        The search: its `.order`, its count of `.cases`, and in `.sizes` the largest sides that were covered
        on each number of vertices.
    """

    part: str
    survey: Survey
    status: Status

    _ask_instead = ".status"

    @property
    def evidence(self) -> Evidence:
        """It is "probably zero" if an example or a confirmation rests on a merely probable answer."""
        if self.status in (Status.NO_COUNTEREXAMPLE, Status.UNDECIDED):
            return Evidence(self.status.words)
        probable = self.survey.error_bound if self.example is None else self.part in self.survey.probable
        return Evidence.PROBABLY_ZERO if probable else Evidence.PROVED

    @property
    def error_bound(self) -> Fraction:
        """A bound on the chance that the status is wrong. Any case could have given a false example."""
        if self.evidence is Evidence.PROVED:
            return Fraction(0)
        return min(Fraction(1), self.survey.error_bound * (1 if self.example is None else self.survey.cases))

    @property
    def words(self) -> str:
        return "probably " * (self.evidence is Evidence.PROBABLY_ZERO) + self.status.words

    @property
    def example(self) -> Instance | None:
        """The smallest counterexample or, for a statement that one exists, the smallest witness."""
        return self.survey.counterexamples.get(self.part)


class OrderGroup(NamedTuple):
    """The orders at which a part has one status. `part` is empty where all parts agree."""

    part: str
    status: Status
    orders: tuple[int, ...]
    example: Instance | None  # at the lowest of these orders
    covered: str  # the range, in words
    error_bound: Fraction  # not zero if that example, or the confirmation, is merely probable

    @property
    def orders_text(self) -> str:
        orders = self.orders
        if len(orders) > 2 and orders[-1] - orders[0] == len(orders) - 1:
            return f"{orders[0]}–{orders[-1]}"
        return ",".join(map(str, orders))


@dataclass(frozen=True, repr=False, eq=False)
class Statement(SearchResult):
    """One claim, with what `verify` found of it.

    Attributes
    ----------
    claim : Claim
    findings : list of Finding
        One for each part of the claim at each order.
    status : Status
        The worst status among the findings.
    correction : Claim or None
        The corrected form, if this is a statement of the paper that was refuted.
    proved_in : str or None
        The result of the note proofs/corrections.tex that proves it, such as "Theorem I". This is a
        reference: it is not computed, and `status` does not depend on it.
    """

    claim: Claim
    surveys: tuple[Survey, ...]

    _ask_instead = ".status"

    @property
    def id(self) -> str:
        return self.claim.id

    @property
    def findings(self) -> list[Finding]:
        parts = dict.fromkeys(part for survey in self.surveys for part in survey.parts) or [WHOLE]
        searches = [(part, each.wider.get(part, each)) for part in parts for each in self.surveys]
        return [Finding(part, each, self._status(part, each)) for part, each in searches]

    @property
    def status(self) -> Status:
        return min((finding.status for finding in self.findings), key=list(Status).index)

    @property
    def words(self) -> str:
        """Its status, with "probably" unless some finding proves it."""
        status = self.status
        return min((finding.words for finding in self.findings if finding.status is status), key=len)

    @property
    def correction(self) -> Claim | None:
        """The corrected form, if this one was refuted."""
        return correction_of(self.claim) if self.status is Status.REFUTED else None

    @property
    def proved_in(self) -> str | None:
        return proved_in(self.claim)

    @property
    def is_unexpectedly_refuted(self) -> bool:
        """Whether it is refuted, and is a user's claim or a correction, not a statement as printed."""
        return self.status is Status.REFUTED and (is_correction(self.claim) or not is_from_paper(self.claim))

    @property
    def remark(self) -> str:
        """The correction in a few words, or else the claim's own note."""
        if self.correction is not None:
            return f"correction: {self.correction.note}"
        return "" if is_correction(self.claim) else self.claim.note

    def _status(self, part: str, survey: Survey) -> Status:
        if self.claim.denies is not None:
            return Status.CONFIRMED if part in survey.counterexamples else Status.UNDECIDED
        if part in survey.counterexamples:
            return Status.REFUTED
        if survey.undecided or not survey.cases:
            return Status.UNDECIDED
        complete = self.claim.instances is not None and self.claim.instances.complete
        return Status.CONFIRMED if complete else Status.NO_COUNTEREXAMPLE

    def smallest(self) -> dict[str, Instance]:
        """For each part that has one, the counterexample or witness of the lowest order."""
        found: dict[str, Instance] = {}
        for finding in self.findings:
            if finding.example is not None:
                found.setdefault(finding.part, finding.example)
        return found

    def certificates(self) -> dict[str, JsonObject]:
        """A certificate for each of those, by a name fit for a file. Only claims of named facts have any."""
        tested = self.claim.denies or self.claim
        return {
            "-".join([self.id, *part.split()] if part != WHOLE else [self.id]): tested.certificate(
                case, refutes=part
            )
            for part, case in self.smallest().items()
            if isinstance(case, Minor) and tested.facts is not None
        }

    def order_groups(self) -> list[OrderGroup]:
        findings = self.findings
        if not any(each.counterexamples or each.wider for each in self.surveys):  # all parts fare alike
            findings = [replace(finding, part=WHOLE) for finding in findings[: len(self.surveys)]]
        groups: dict[tuple[str, Status], list[Finding]] = {}
        for finding in findings:
            groups.setdefault((finding.part, finding.status), []).append(finding)
        parts = [finding.part for finding in findings]
        return [
            OrderGroup(
                "" if part == WHOLE else part,
                status,
                tuple(finding.survey.order for finding in group if finding.survey.order),
                group[0].example,
                self.covered([finding.survey for finding in group]),
                group[0].error_bound if group[0].evidence is Evidence.PROBABLY_ZERO else Fraction(0),
            )
            for (part, status), group in sorted(
                groups.items(), key=lambda item: (parts.index(item[0][0]), list(Status).index(item[0][1]))
            )
        ]

    def covered(self, surveys: Sequence[Survey]) -> str:
        """The largest graphs, and the sizes searched on all of them: a span, if that varies by order."""
        if self.claim.instances is not None:
            return self.claim.instances.description
        if not any(survey.size for survey in surveys):
            return "no range was completed" if any(survey.cases for survey in surveys) else "no case in reach"
        vertices, sizes = (
            "–".join(map(str, sorted({min(bounds), max(bounds)})))
            for bounds in zip(*((survey.vertices, survey.size) for survey in surveys), strict=True)
        )
        noun = "vertex" if vertices == "1" else "vertices"
        text = f"{CLASS_NAMES[self.claim.graphs][1]} on ≤ {vertices} {noun}"
        if not self.claim.about_graph:
            text += ", entries" if self.claim.max_size == 1 else f", n ≤ {sizes}"
        nested = {how for survey in surveys for how in survey.nested_edges.values()}
        remarks = {
            "by the complete graph": all(survey.by_complete_graph for survey in surveys),
            "disjoint sides": self.claim.disjoint,
            "labellings sampled": any(survey.sampled_labellings for survey in surveys),
            "nested edges sampled": "sampled" in nested,
            "no nested edges": "skipped" in nested,
        }
        return ", ".join([text, *(remark for remark, applies in remarks.items() if applies)])

    def detail(self, group: OrderGroup) -> Minor | str:
        """The example that a search found or, if there is none, the range."""
        is_searched = self.claim.instances is None
        return group.example if isinstance(group.example, Minor) and is_searched else group.covered

    def lines(self) -> Iterator[tuple[str, Status | None, str, Minor | str]]:
        """Its lines in a table: a name, which is indented for a part, the status, the orders and a detail."""
        order_groups = self.order_groups()
        if order_groups[0].part:
            yield self.id, self.status, "", ""
        for i, group in enumerate(order_groups):
            name = f"  {group.part}" if i or group.part else self.id
            yield name, group.status, group.orders_text, self.detail(group)
            if group.error_bound:
                chance = rounded_up(group.error_bound)
                yield (
                    "",
                    None,
                    "",
                    f"not proved: it rests on probable answers, with chance of error ≤ {chance}",
                )
        if self.remark:
            yield "", None, "", self.remark
        if self.proved_in:
            yield "", None, "", f"for a proof see {self.proved_in} of {NOTE}"

    def to_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "status": self.status,
            "statement": self.claim.statement,
            "range": self.claim.instances.description if self.claim.instances else self.claim.graphs,
            "correction": self.correction and self.correction.id,
            "findings": list(map(_finding_to_json, self.findings)),
        }

    def __repr__(self) -> str:
        return str(Verification((self,)))


@dataclass(frozen=True, repr=False, eq=False)
class Verification(SearchResult, Displayed):
    """The result of `verify`: a `Statement` for each claim, in the order asked for.

    Iterate over it, or index it by an id or a position. It prints as its `table()` or, if it is about the
    whole paper, as a summary that fills one screen.
    """

    statements: tuple[Statement, ...]

    _ask_instead = "the .status of each statement"

    def __iter__(self) -> Iterator[Statement]:
        return iter(self.statements)

    def __len__(self) -> int:
        return len(self.statements)

    def __contains__(self, item: object) -> bool:
        """Whether it holds this statement, or one with this id or claim."""
        if isinstance(item, Statement):
            return item in self.statements
        return any(item in (statement.id, statement.claim) for statement in self.statements)

    @overload
    def __getitem__(self, key: SupportsIndex | str | Claim) -> Statement: ...
    @overload
    def __getitem__(self, key: slice) -> Verification: ...
    def __getitem__(self, key: SupportsIndex | str | Claim | slice) -> Statement | Verification:
        if isinstance(key, slice):
            return Verification(self.statements[key])
        if not isinstance(key, str | Claim):
            return self.statements[key]
        found = {each.claim: each for each in self.statements if key in (each.id, each.claim)}
        if len(found) > 1:
            raise QueryError(f"{len(found)} of the statements verified have the id {key}; use a position")
        if not found:
            raise QueryError(f"{key} is not among the statements verified")
        return next(iter(found.values()))

    def to_json(self) -> list[dict[str, Any]]:
        return [statement.to_json() for statement in self.statements]

    @property
    def is_whole_paper(self) -> bool:
        return [statement.claim for statement in self.statements] == paper_claims()

    def __repr__(self) -> str:
        from symtrek.paper.summary import summary

        return summary(self.statements) if self.is_whole_paper else self.table()

    def table(self) -> str:
        """Every statement, part and order as text, with the range covered or the smallest example.

        Returns
        -------
        str

        Examples
        --------
        >>> import symtrek as st
        >>> st.verify("example-8").table().splitlines()[1].split()
        ['example-8', 'confirmed', 'Figure', '3b']
        """
        lines = [COLUMNS]
        for statement in self.statements:
            for name, status, orders, detail in statement.lines():
                text = detail.as_arguments() if isinstance(detail, Minor) else detail
                lines.append((name, _stressed(status) if status else "", orders, text))
        widths = [max(len(line[i]) for line in lines) for i in range(3)]
        return "\n".join("  ".join([*map(str.ljust, line, widths), line[3]]).rstrip() for line in lines)


def _stressed(status: Status) -> str:
    return status.words.upper() if status.needs_attention else status.words


def _finding_to_json(finding: Finding) -> dict[str, Any]:
    survey, example = finding.survey, finding.example
    return {
        "part": finding.part,
        "order": survey.order or None,
        "status": finding.status,
        "witness" if finding.status is Status.CONFIRMED else "counterexample": (
            example.to_json() if isinstance(example, Minor) else example
        ),
        "covered": [{"vertices": vertices, "size": size} for vertices, size in survey.sizes.items()],
        "sampled_labellings": survey.sampled_labellings,
        "nested_edges": survey.nested_edges.get(survey.vertices),
        "cases": survey.cases,
        "undecided": survey.undecided,
        "evidence": finding.evidence,
        "error_bound": rounded_up(finding.error_bound),
    }
