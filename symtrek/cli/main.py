"""The `symtrek` command: finds the subcommand, and turns every failure into one line and an exit status."""

from __future__ import annotations

import io
import os
import signal
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from typing import Annotated, TextIO

import typer

from symtrek.cli.options import BAD_INPUT, FOUND, UNDECIDED
from symtrek.errors import Contradiction, FileError, SymtrekError, Undecided

#: Each is a function of that name in the module of that name.
COMMANDS = (
    "verify",
    "check",
    "expand",
    "parametrize",
    "identity",
    "constraints",
    "compare",
    "falsify",
    "sweep",
    "recheck",
    "draw",
)


def main() -> None:
    # Python's own handler would wait for FLINT or a solver to return.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(write_through=False)  # results come in millions of short pieces
    sys.exit(run(sys.argv[1:]))


def run(arguments: Sequence[str]) -> int:
    """Run one command line, and return its exit status."""
    try:
        with warnings.catch_warnings(), _writing():
            warnings.showwarning = lambda message, *_: print(f"symtrek: note: {message}", file=sys.stderr)
            status = _application(arguments)(arguments or ["--help"], "symtrek", standalone_mode=False)
    except Undecided as error:
        return _fail(f"undecided: {error}", UNDECIDED)
    except MemoryError:
        return _fail("undecided: the machine ran out of memory; lower --max-terms or ask for less", UNDECIDED)
    except SymtrekError as error:
        return _fail(str(error), FOUND if isinstance(error, Contradiction) else BAD_INPUT)
    except typer.TyperException as error:
        return _fail(f"{error.format_message()} (see --help)", BAD_INPUT)
    return status or 0


@contextmanager
def _writing() -> Iterator[None]:
    try:
        yield
        sys.stdout.flush()
    except OSError as error:
        if error.filename is None:
            _discard(sys.stdout)
        raise FileError(f"cannot write {error.filename or 'the output'}: {error.strerror}") from None


def _discard(stream: TextIO) -> None:
    """Or Python would try to write to it again as it exits, and change the status."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _fail(message: str, status: int) -> int:
    try:
        print("symtrek:", " ".join(message.splitlines()), file=sys.stderr, flush=True)
    except OSError:
        _discard(sys.stderr)
    return status


def _application(arguments: Sequence[str]) -> typer.Typer:
    """Only the command that is run gets imported, which keeps small questions quick.

    An expression for `identity` may begin with a minus sign, so there an unknown option is an argument.
    """
    application = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
    application.callback()(_symtrek)
    for name in [name for name in arguments[:1] if name in COMMANDS] or COMMANDS:
        command = getattr(import_module(f"symtrek.cli.{name}"), name)
        register = application.command(
            name,
            short_help=(command.__doc__ or "").partition("\n")[0],
            context_settings={"ignore_unknown_options": name == "identity"},
        )
        register(_writing()(command))  # typer itself would end silently on a closed pipe
    return application


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"symtrek {version('symtrek')}")
        raise typer.Exit


def _symtrek(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """A symbolic verifier for multi-trek separation in linear structural equation models.

    Exit status: 0 answered; 1 a counterexample or a rejection; 2 bad input; 3 undecided.
    """
