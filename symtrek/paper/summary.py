"""What `verify` found of the whole paper, on one screen."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator, Sequence
from itertools import groupby

from symtrek.conjectures.catalogue import is_correction
from symtrek.graphs.minor import Minor
from symtrek.paper.note import NOTE, proved_in
from symtrek.paper.verification import Statement, Status

_WIDTH = 100
_HEADINGS = ("REFUTED, by the smallest example", "order k", "correction", "its proof")
#: These extend a statement in a way that the paper does not consider, so only the table lists them.
_EXTENSIONS = ("conjecture-42-mixed",)

_Row = tuple[str, str, str, str]


def summary(statements: Sequence[Statement]) -> str:
    """The paper's own statements, the false ones first. A correction is named only if it is in doubt."""
    corrections = [each for each in statements if is_correction(each.claim)]
    own = [each for each in statements if not is_correction(each.claim) and each.id not in _EXTENSIONS]
    doubtful = [each for each in corrections if each.status.needs_attention]
    lines = [
        f"Robeva and Seby, arXiv:2001.10426v2. Results with letters are proved in {NOTE}.",
        *_refutations([each for each in (*own, *doubtful) if each.status is Status.REFUTED]),
        "",
    ]
    groups: dict[str, list[Statement]] = {}
    for status in Status.UNDECIDED, Status.NO_COUNTEREXAMPLE, Status.CONFIRMED:
        for each in sorted((*own, *doubtful), key=_vertices_covered, reverse=True):
            if each.status is status:
                groups.setdefault(_title(each), []).append(each)
    for title, some in groups.items():
        lines += textwrap.wrap(
            f"{title}: {_listed(some)}.", _WIDTH, subsequent_indent="  ", break_on_hyphens=False
        )
    sound = f"{len(corrections) - len(doubtful)}" if doubtful else "any"
    lines.append(f"The search finds no counterexample to {sound} of the {len(corrections)} corrected forms.")
    return "\n".join(lines)


def _refutations(statements: Sequence[Statement]) -> Iterator[str]:
    """One example often refutes several statements, so each is written once, above those that it refutes."""
    by_example: dict[str, list[_Row]] = {}
    for statement in statements:
        correction = statement.correction
        # The note of a claim that is searched speaks of its range, and is no correction.
        own_note = statement.claim.note if statement.claim.instances else ""
        for group in statement.order_groups():
            if group.status is Status.REFUTED:
                detail = statement.detail(group)
                example = detail.as_arguments() if isinstance(detail, Minor) else detail
                name = f"  {statement.id}{f', {group.part}' * bool(group.part)}"
                orders = group.orders_text or str(getattr(group.example, "order", ""))
                proof = correction and proved_in(correction)
                words = correction.note if correction else own_note or "none known"
                by_example.setdefault(example, []).append((name, orders, words, proof or ""))
    rows = [_HEADINGS, *(row for some in by_example.values() for row in some)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]

    def line(row: _Row) -> str:
        return "  ".join(map(str.ljust, row, widths)).rstrip()

    yield line(_HEADINGS)
    for example, some in by_example.items():
        yield example
        yield from map(line, some)


def _vertices_covered(statement: Statement) -> int:
    """At every order. It is 0 for a statement about particular cases."""
    return min(survey.vertices for survey in statement.surveys)


def _title(statement: Statement) -> str:
    if statement.status is not Status.NO_COUNTEREXAMPLE:
        return "UNDECIDED" if statement.status is Status.UNDECIDED else "Confirmed"
    if statement.claim.instances is not None:
        return f"No counterexample among {statement.claim.instances.description}"
    return f"No counterexample on ≤ {_vertices_covered(statement)} vertices"


def _listed(statements: Sequence[Statement]) -> str:
    """The ids, each run of them with the result that proves it, and then the numbers of the examples."""
    examples = [each.id.removeprefix("example-") for each in statements if each.id.startswith("example-")]
    others = (each for each in statements if not each.id.startswith("example-"))
    runs = [
        ", ".join(each.id for each in run) + (f" ({result})" if result else "")
        for result, run in groupby(others, key=lambda each: each.proved_in)
    ]
    return "; ".join(runs + [f"examples {', '.join(examples)}"] * bool(examples))
