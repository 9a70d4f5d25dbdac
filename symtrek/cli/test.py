"""`symtrek test`."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import Annotated

import typer

from symtrek.cli import options
from symtrek.cli.formats import Format, Output, PaperFormat
from symtrek.cli.inputs import GraphOptions
from symtrek.cli.progress import progress_bar
from symtrek.errors import QueryError
from symtrek.limits import TIMEOUT
from symtrek.names import resembles_graph

_ENTRY = re.compile(r"\b[CN]\s*\[[^\]=]*[,;]")
_NEVER_DATA = (".lav", ".lavaan", ".dagitty", ".dot", ".gv", ".gml", ".graphml", ".json")


def test(
    model: Annotated[
        list[str],
        typer.Argument(
            metavar="GRAPH",
            help='A file, - for standard input, or graph text; or some expressions, such as "C[a,b,c]".',
        ),
    ],
    data: Annotated[
        Path, typer.Argument(metavar="DATA", help="A CSV or TSV file with a column for each observed vertex.")
    ],
    orders: options.Orders = "2",
    alpha: Annotated[float, typer.Option(help="The level at which to reject.")] = 0.05,
    plot: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Plot the worst constraints, as .svg, .png, .pdf, .tikz or .tex."),
    ] = None,
    draws: Annotated[int, typer.Option(help="The size of the bootstrap.")] = 2000,
    seed: options.Seed = 0,
    timeout: options.Timeout = TIMEOUT,
    json: options.Json = False,
    format: Format = PaperFormat.TEXT,
    *,
    reading: GraphOptions,
) -> None:
    """Test whether data violate a graph's constraints, and find which.

    The exit status is 1 if the model is rejected. Not rejecting a model does not confirm it.
    """
    from symtrek.inference.fit import goodness_of_fit

    output, asked = Output(format, json), options.parse_orders(orders)
    are_expressions = all(map(_is_expression, model))
    if len(model) > 1 and not are_expressions:
        raise QueryError("give one graph, in quotes if it is text, or some expressions; and then the data")
    if model[0].lower().endswith((".csv", ".tsv")) and data.suffix.lower() in _NEVER_DATA:
        raise QueryError(f"the graph comes first, and then the data: symtrek test {data} {model[0]}")
    if plot is not None:
        from symtrek.export.pictures import drawing

        drawing.writer_for(plot)  # refuses a bad name before any work
    with progress_bar("testing") as progress:
        result = goodness_of_fit(
            model if are_expressions else reading.load(model[0]),
            data,
            orders=asked,
            alpha=alpha,
            draws=draws,
            seed=seed,
            timeout=timeout,
            progress=progress,
        )
    if plot is not None:
        drawing.draw(result, plot)
    output.write_result(result)
    if result.rejected:
        raise typer.Exit(options.FOUND)
    if result.p_value is None and result.codimension:
        raise typer.Exit(options.UNDECIDED)


def _is_expression(argument: str) -> bool:
    return bool(_ENTRY.search(argument)) and not resembles_graph(argument) and not os.path.exists(argument)
