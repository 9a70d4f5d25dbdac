"""`symtrek constraints`."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache, partial
from json import dumps
from typing import Annotated

import typer

from symtrek.cli import formats, options
from symtrek.cli.inputs import GraphOptions, parse_side
from symtrek.errors import Undecided
from symtrek.expressions.formal import formal_text
from symtrek.graphs.graph import Graph
from symtrek.graphs.json_values import vertices_to_json
from symtrek.implications import constraints as search
from symtrek.limits import MAX_TERMS, TIMEOUT
from symtrek.names import quoted
from symtrek.wording import counted, tensor_letter, tensor_name

_remembered = lru_cache(maxsize=1 << 16)  # millions of lines are made of few sides and reasons
_json = partial(dumps, ensure_ascii=False)


def constraints(
    graph: options.GraphArgument,
    order: Annotated[int, typer.Option(metavar="K", help="The number of sides.")] = 2,
    size: Annotated[int, typer.Option(metavar="N", help="The number of vertices on each side.")] = 2,
    disjoint: options.Disjoint = False,
    moments: options.Moments = False,
    among: options.Among = None,
    polynomials: Annotated[
        bool, typer.Option("--polynomials", help="Write each minor out as a polynomial in the entries.")
    ] = False,
    format: formats.FormatOrScript = formats.AnyFormat.TEXT,
    letters: formats.Letters = None,
    json: options.Json = False,
    max_terms: options.MaxTerms = MAX_TERMS,
    timeout: Annotated[
        float, typer.Option(help="Seconds to wait for the next one; inf for no limit.")
    ] = TIMEOUT,
    *,
    reading: GraphOptions,
) -> None:
    """List the vanishing minors of the observed vertices."""
    output = formats.Output(format, json, letters=letters)
    model = reading.load(graph)
    found = search.constraints(
        model,
        order,
        size,
        disjoint=disjoint,
        moments=moments,
        among=None if among is None else parse_side(among),
        max_terms=max_terms,
        timeout=timeout,
    )
    if output.is_latex:
        replace(output, form=formats.PolynomialForm.EXPANDED if polynomials else None).write_latex(found)
        return
    if output.is_script:
        output.write_script(found)
        return
    letter = tensor_letter(moments)
    if json:
        head = {"tensor": tensor_name(moments), "order": order, "size": size, "disjoint": disjoint}
        _print_json(head, _iter_objects(model, found, letter, polynomials=polynomials))
        return
    count = 0
    for line in _iter_lines(model, found, letter, polynomials=polynomials or size == 1):
        sys.stdout.write(line)
        count += 1
    sys.stdout.flush()
    print(f"{counted(count, 'vanishing minor')} of order {order} and size {size}", file=sys.stderr)


def _iter_lines(
    graph: Graph, found: Iterable[search.Constraint], letter: str, *, polynomials: bool
) -> Iterator[str]:
    names = list(map(quoted, graph.names))
    side: Callable[[tuple[int, ...]], str] = _remembered(lambda side: ",".join([names[v] for v in side]))
    for constraint in found:
        sides = constraint.minor.indices
        left = (
            formal_text(sides, names, letter)
            if polynomials
            else f"det {letter}[{'; '.join(map(side, sides))}]"
        )
        yield f"{left} = 0  {constraint.reason.text}\n"


def _iter_objects(
    graph: Graph, found: Iterable[search.Constraint], letter: str, *, polynomials: bool
) -> Iterator[str]:
    names, labels = list(map(quoted, graph.names)), vertices_to_json(graph.names)
    side: Callable[[tuple[int, ...]], str] = _remembered(lambda side: _json([labels[v] for v in side]))
    reason = _remembered(lambda reason: _json(reason.to_json())[1:-1])
    for constraint in found:
        sides = constraint.minor.indices
        written = f', "polynomial": {_json(formal_text(sides, names, letter))}' if polynomials else ""
        yield f'{{"sides": [{", ".join(map(side, sides))}], {reason(constraint.reason)}{written}}}'


def _print_json(head: Mapping[str, object], objects: Iterator[str]) -> None:
    """One document, written as the list grows and closed even if a limit cuts the list short."""
    count = 0
    sys.stdout.write(_json(head)[:-1] + ', "constraints": [')
    try:
        for item in objects:
            sys.stdout.write((",\n" if count else "\n") + item)
            count += 1
    except Undecided:
        print(f'\n], "count": {count}, "complete": false}}')
        raise
    print(f'\n], "count": {count}, "complete": true}}')
