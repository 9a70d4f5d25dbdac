"""The arguments and options that several commands share, and how they are read."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from symtrek.errors import QueryError, excerpt
from symtrek.validation import check_orders

GraphArgument = Annotated[
    str,
    typer.Argument(
        metavar="GRAPH", help='A file, - for standard input, figure-3b, or text such as "1 -> 2 -> 3".'
    ),
]
SidesArgument = Annotated[
    list[str], typer.Argument(metavar="SIDE...", help="Two or more comma-separated lists of vertices.")
]
Moments = Annotated[bool, typer.Option("--moments", help="Use moments instead of cumulants.")]
Disjoint = Annotated[bool, typer.Option("--disjoint", help="Only minors with no vertex on two sides.")]
Among = Annotated[
    str | None, typer.Option(metavar="VERTICES", help="Use these vertices instead of all the observed ones.")
]
Orders = Annotated[
    str,
    typer.Option(metavar="K,...", help="The orders of the cumulants, such as 2,3. Order 2 assumes least."),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
MaxBytes = Annotated[int, typer.Option(min=1, help="The largest file to read.")]
MaxTerms = Annotated[
    int, typer.Option(min=1, help="The most terms in a polynomial, on the way or at the end.")
]
Timeout = Annotated[float, typer.Option(help="Seconds before the answer is undecided; inf for no limit.")]
CheckpointOption = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Save progress here, and resume from it.")
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run on the workers of this Dask scheduler.")
]
Seed = Annotated[int, typer.Option(min=0, help="The seed of every random choice.")]

FOUND = 1  # a counterexample, a rejected certificate, or a failed corrected statement
BAD_INPUT = 2
UNDECIDED = 3
FAULT = 4  # two computations that must agree do not, or symtrek raised an error that it did not mean to


def parse_orders(text: str) -> tuple[int, ...]:
    """The value of `--orders`."""
    parts = text.replace(",", " ").split()
    if not parts or not all(part.isascii() and part.isdigit() and len(part) < 10 for part in parts):
        raise QueryError(f"--orders must be whole numbers with commas, such as 2,3, got {excerpt(text)}")
    return check_orders(map(int, parts))


def print_json(value: Any) -> None:
    print(json.dumps(value, ensure_ascii=False))


def print_result(result: Any, *, as_json: bool) -> None:
    if as_json:
        print_json(result.to_json())
    else:
        print(result)
