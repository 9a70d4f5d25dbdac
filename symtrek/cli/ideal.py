"""`symtrek ideal`."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from itertools import chain, count, islice
from json import dumps
from typing import TYPE_CHECKING, Annotated

import typer

from symtrek.cli import formats, options
from symtrek.cli.inputs import GraphOptions
from symtrek.cli.progress import progress_bar
from symtrek.errors import Undecided
from symtrek.limits import MAX_TERMS, TIMEOUT

if TYPE_CHECKING:
    from symtrek.implications.ideals.generator import OfOneDegree
    from symtrek.implications.ideals.result import IdealQuestion


def ideal(
    graph: options.GraphArgument,
    orders: options.Orders = "2",
    degree: Annotated[
        int | None,
        typer.Option(
            metavar="D", help="The highest degree; by default, until all degrees of freedom are covered."
        ),
    ] = None,
    prove: Annotated[bool, typer.Option("--prove", help="Expand each generator exactly.")] = False,
    format: formats.FormatOrScript = formats.AnyFormat.TEXT,
    first: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Write only the first N generators, and count the rest."),
    ] = None,
    letters: formats.Letters = None,
    json: options.Json = False,
    max_terms: Annotated[
        int,
        typer.Option(min=1, help="The most monomials in one degree, and terms in a list or an expansion."),
    ] = MAX_TERMS,
    timeout: Annotated[
        float, typer.Option(help="Seconds that the search may take, without the writing; inf for no limit.")
    ] = TIMEOUT,
    seed: options.Seed = 0,
    *,
    reading: GraphOptions,
) -> None:
    """List every constraint of a model up to a degree: the minimal generators of its ideal."""
    from symtrek.implications.ideals.result import IdealQuestion, PausingBudget

    output, parsed = formats.Output(format, json, None, first, letters), options.parse_orders(orders)
    model, budget = reading.load(graph), PausingBudget(max_terms=max_terms, timeout=timeout)
    question = IdealQuestion(model, parsed, degree, prove=prove, seed=seed, budget=budget)
    if json:
        _write_json(question)
    elif format == "text":
        _write_text(question, first)
    else:
        list(_iter_degrees(question))
        output.write_result(question.answer())


def _iter_degrees(question: IdealQuestion) -> Iterator[OfOneDegree]:
    for degree in count(1):
        sys.stdout.flush()
        with progress_bar(f"degree {degree}") as update:
            found = question.next_degree(update)
        if found is None:
            return
        yield found


def _write_text(question: IdealQuestion, first: int | None) -> None:
    """Each degree as soon as it is finished, and then what is known of the whole list."""
    from symtrek.implications.ideals.writing import iter_lines

    degrees = _iter_degrees(question)
    sys.stdout.writelines(
        f"{line}\n" for line in islice(chain.from_iterable(map(iter_lines, degrees)), first)
    )
    list(degrees)  # those after the first so many are still counted
    answer = question.answer()
    if first is not None and len(answer.generators) > first:
        print(f"... and {len(answer.generators) - first:,} more")
    print(answer.summary())


def _write_json(question: IdealQuestion) -> None:
    """One document, written as the list grows and closed even if a limit cuts the list short."""
    from symtrek.implications.ideals.writing import iter_json

    sys.stdout.write('{"generators": [')
    try:
        for i, line in enumerate(chain.from_iterable(map(iter_json, _iter_degrees(question)))):
            sys.stdout.write((",\n" if i else "\n") + line)
    except Undecided as error:
        _close_json(question.answer().summary_json() | {"evidence": "undecided", "limit": str(error)})
        raise
    _close_json(question.answer().summary_json())


def _close_json(summary: dict[str, object]) -> None:
    print("\n], " + dumps(summary, ensure_ascii=False)[1:])
