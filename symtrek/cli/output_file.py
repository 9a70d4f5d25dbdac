"""The option `-o FILE`, which every command has."""

from __future__ import annotations

import inspect
import io
import os
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from symtrek.cli.option_groups import parameters_of, with_parameters
from symtrek.errors import FileError, Undecided
from symtrek.files import replacing

OutputFile = Annotated[
    Path | None,
    typer.Option(
        "--output", "-o", metavar="FILE", help="Write the result here. The suffix may tell the format."
    ),
]

_FORMAT_OF_SUFFIX = {".tex": "tex", ".m2": "macaulay2", ".sing": "singular", ".py": "sympy"}


def with_output_file(command: Callable[..., None]) -> Callable[..., None]:
    """The command with what it prints sent to the file of `-o`, unless it takes `output_file` itself."""
    parameters = parameters_of(command)
    writes_it_itself = any(parameter.name == "output_file" for parameter in parameters)

    def run(context: typer.Context, output_file: Path | None, **values: Any) -> None:
        if output_file == Path("-"):
            output_file = None
        _check_no_file_is_named_twice(values | {"output_file": output_file})
        if writes_it_itself:
            command(output_file=output_file, **values)
        elif output_file is None:
            command(**values)
        else:
            values |= _format_told_by(output_file, context, values)
            _run_into(output_file, lambda: command(**values))

    keyword = inspect.Parameter.KEYWORD_ONLY
    parameters.append(inspect.Parameter("context", keyword, annotation=typer.Context))
    if not writes_it_itself:
        parameters.append(inspect.Parameter("output_file", keyword, default=None, annotation=OutputFile))
    return with_parameters(run, parameters)


def _format_told_by(path: Path, context: typer.Context, values: dict[str, Any]) -> dict[str, Any]:
    """The option that a name such as `result.json` or `result.tex` stands for, if no format was chosen."""
    source = context.get_parameter_source("format")
    if source is None or source.name != "DEFAULT" or values["json"]:
        return {}
    suffix = path.suffix.lower()
    if suffix == ".json":
        return {"json": True}
    offered: type[StrEnum] = type(values["format"])
    told = _FORMAT_OF_SUFFIX.get(suffix, "")
    return {"format": offered(told)} if told in list(offered) else {}


def _check_no_file_is_named_twice(values: dict[str, Any]) -> None:
    """No result, certificate or checkpoint may replace the graph, the data, the claim or another of them.

    A parameter that the command writes to is a `Path`. Two that are text may name one file, as in `compare`.
    """
    earlier: set[str] = set()
    for value in sorted(values.values(), key=lambda value: isinstance(value, Path)):
        files = {os.path.realpath(file) for file in _iter_files(value)}
        if isinstance(value, Path) and files & earlier:
            raise FileError(f"writing {value} would overwrite a file that this command uses; name another")
        earlier |= files


def _iter_files(value: object) -> Iterator[str | Path]:
    for item in value if isinstance(value, list) else [value]:
        if isinstance(item, Path):
            yield item
        elif isinstance(item, str):
            yield from filter(os.path.isfile, (item, item.rpartition(":")[0]))  # a claim is file.py:name


def _run_into(path: Path, command: Callable[[], None]) -> None:
    """Replace the file by what the command prints, unless it fails or stops with nothing to show."""
    ending = None
    with replacing(path) as stream:
        text = io.TextIOWrapper(stream, encoding="utf-8", errors="backslashreplace", newline="\n")
        try:
            with redirect_stdout(text):
                command()
        except (typer.Exit, Undecided) as error:
            text.flush()
            if stream.seekable() and not stream.tell():
                raise
            ending = error
        finally:
            text.detach()
    if ending is not None:
        raise ending
