"""`symtrek draw`."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from json import dumps
from pathlib import Path
from typing import Annotated, Any

import typer

from symtrek.cli import options
from symtrek.cli.inputs import GraphOptions, parse_side
from symtrek.cli.output_file import OutputFile
from symtrek.errors import QueryError
from symtrek.export.pictures import drawing
from symtrek.export.pictures.compose import compose
from symtrek.files import write_atomically
from symtrek.graphs.graph import Graph
from symtrek.graphs.json_values import graph_to_json
from symtrek.graphs.minor import Minor
from symtrek.limits import TIMEOUT, Budget
from symtrek.treks.separators import Separator
from symtrek.treks.trek import TrekSystem
from symtrek.wording import tensor_name, trek_name


def draw(
    graph: options.GraphArgument,
    sides: Annotated[
        list[str] | None,
        typer.Argument(metavar="[SIDE...]", help="Sides whose trek system or separator to show."),
    ] = None,
    output_file: OutputFile = None,
    format: Annotated[
        drawing.PictureFormat | None,
        typer.Option(
            "--format", help="By default the suffix of FILE. tikz or latex is a fragment, and tex a document."
        ),
    ] = None,
    json: Annotated[
        bool, typer.Option("--json", help="Print what is drawn as JSON, with the picture if it has no file.")
    ] = False,
    moments: options.Moments = False,
    as_printed: Annotated[
        bool, typer.Option("--as-printed", help="Forbid intersections on every side, as the paper does.")
    ] = False,
    timeout: options.Timeout = TIMEOUT,
    max_size: Annotated[
        int, typer.Option(min=1, help="The most vertices and layers spanned by arrows to lay out.")
    ] = drawing.MAX_SIZE,
    *,
    reading: GraphOptions,
) -> None:
    """Draw a graph, with the trek system or the separator of some sides.

    The picture goes to the file of -o, or with --format alone to standard output.
    """
    is_inside_json = json if output_file is None else output_file.suffix.lower() == ".json"
    if is_inside_json:
        format = format or "svg"
    if format is None and output_file is None:
        raise QueryError("name a file for the picture, as in -o graph.png, or give --format to print it")
    if format in ("png", "pdf") and (is_inside_json or (output_file is None and sys.stdout.isatty())):
        raise QueryError(f"{format} is not text; send it to a file with -o graph.{format}")
    write = drawing.writer_for(output_file or "", format)

    model = reading.load(graph)
    minor = Minor.of(model, list(map(parse_side, sides)), moments=moments) if sides else None
    witness = None if minor is None else drawing.witness_of(minor, as_printed, Budget(timeout=timeout))
    picture = write(compose(model if witness is None else witness, max_size))
    answer = _to_json(model, minor, witness, as_printed)
    if is_inside_json:
        _send(dumps(answer | {"picture": picture}, ensure_ascii=False) + "\n", output_file)
        return
    _send(picture, output_file)
    if json:
        options.print_json(answer)
    elif witness is not None:
        for line in _iter_caption(witness, moments, as_printed):
            print(line, file=sys.stderr if output_file is None else sys.stdout)


def _send(content: str | bytes, file: Path | None) -> None:
    if file is not None:
        write_atomically(file, content)
    elif isinstance(content, bytes):
        sys.stdout.buffer.write(content)
    else:
        sys.stdout.write(content)


def _iter_caption(witness: drawing.Witness, moments: bool, as_printed: bool) -> Iterator[str]:
    system = f"{trek_name(moments)} system"
    if isinstance(witness, Separator):
        yield f"separator{' as printed' if as_printed else ''}: {witness}"
    elif isinstance(witness, TrekSystem):
        yield f"{system}: {witness}"
        if witness.meets(as_printed=as_printed):
            where = "some side" if as_printed else "a signed side"
            yield f"every {system} meets on {where}, though no separator is small enough"
    else:
        yield f"there is no {system}, and no separator is small enough: only the sides are marked"


def _to_json(
    graph: Graph, minor: Minor | None, witness: drawing.Witness | None, as_printed: bool
) -> dict[str, Any]:
    """The keys are those of `check --json`."""
    if minor is None:
        return {"graph": graph_to_json(graph)}
    return minor.to_json() | {
        "tensor": tensor_name(minor.moments),
        "as_printed": as_printed,
        "system": witness.to_json() if isinstance(witness, TrekSystem) else None,
        "separator": witness.to_json() if isinstance(witness, Separator) else None,
    }
