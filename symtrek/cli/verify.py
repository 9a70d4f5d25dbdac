"""`symtrek verify`."""

from __future__ import annotations

import sys
from collections import Counter
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from symtrek.certificates import write_certificate
from symtrek.cli import formats, options
from symtrek.cli.progress import progress_bar
from symtrek.errors import QueryError
from symtrek.paper import verify as verifier
from symtrek.paper.story import story
from symtrek.paper.verification import Status, Verification

_LEGEND = """
These findings concern arXiv:2001.10426v2. "No counterexample" covers only the range shown, where n is the
size of a side and a span varies with the order. A range says so if it leaves out multidirected edges inside
others where that could matter. A counterexample is shown for the lowest order, as the arguments of
`symtrek check`. `symtrek verify theorem-18` shows one statement in full; --effort widens the ranges."""
_NEXT_STEPS = """\
An example is the arguments of `symtrek check`. Every side is signed, except the first at odd order.
`symtrek verify theorem-18` tells one statement in full, and --table gives every range."""


def verify(
    statements: Annotated[
        list[str] | None,
        typer.Argument(metavar="[STATEMENT...]", help="Ids such as theorem-18, or file.py:name; else all."),
    ] = None,
    table: Annotated[
        bool, typer.Option("--table", help="List every part and order, with the range that was covered.")
    ] = False,
    effort: Annotated[
        int, typer.Option(min=1, help="Widen the ranges: do up to this many times the work.")
    ] = 1,
    certificates: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Write a certificate of each refutation there.")
    ] = None,
    format: formats.Format = formats.PaperFormat.TEXT,
    json: options.Json = False,
    workers: Annotated[
        int | None, typer.Option(min=1, help="Processes to use.  [default: all cores]")
    ] = None,
    seed: options.Seed = 0,
) -> None:
    """Check the paper, statement by statement."""
    output = formats.Output(format, json)
    if table and json:
        raise QueryError("choose one of --json and --table")
    if certificates is not None:
        certificates.mkdir(parents=True, exist_ok=True)
    run = partial(verifier.verify, effort=effort, workers=workers, seed=seed)
    with progress_bar("verify") as progress:
        report = run(*statements or (), progress=progress)
        asked = {statement.id for statement in report}
        missing = [each.correction for each in report if each.correction and each.correction.id not in asked]
        corrections = run(*missing) if missing and not (json or table or output.is_latex) else ()
    told = [*report, *corrections]
    if json or output.is_latex:
        output.write_result(report)
    elif table:
        counts = Counter(statement.status for statement in report)
        total = ", ".join(f"{counts[status]} {status.words}" for status in Status if counts[status])
        print(report.table(), "", total + _LEGEND * (not statements), sep="\n")
    elif statements:
        print(*map(story, told), sep="\n\n")
    else:
        print(report, _NEXT_STEPS, sep="\n")
    if certificates is not None:
        _write_certificates(report, certificates)
    if any(statement.is_unexpectedly_refuted for statement in told):
        raise typer.Exit(options.FOUND)
    if any(statement.status is Status.UNDECIDED for statement in told):
        raise typer.Exit(options.UNDECIDED)


def _write_certificates(report: Verification, folder: Path) -> None:
    """Claims from two files can have one id, so a name that is taken gets a number."""
    taken: Counter[str] = Counter()
    for statement in report:
        written = statement.certificates()
        if len(written) < len(statement.smallest()):
            print(f"note: {statement.id} gets no certificate: it reads no named facts", file=sys.stderr)
        for name, certificate in written.items():
            stem = name.replace("/", "-")
            taken[stem] += 1
            write_certificate(folder / f"{stem}{f'-{taken[stem]}' * (taken[stem] > 1)}.json", certificate)
