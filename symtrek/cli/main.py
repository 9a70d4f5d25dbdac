"""The `symtrek` command: finds the subcommand, and turns every failure into one line and an exit status."""

from __future__ import annotations

import errno
import functools
import gc
import inspect
import io
import os
import signal
import sys
import traceback
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import copy_context
from importlib import import_module
from typing import Annotated, Any, TextIO

import typer

from symtrek.cli.option_groups import with_groups_spread
from symtrek.cli.options import BAD_INPUT, FAULT, UNDECIDED
from symtrek.cli.output_file import with_output_file
from symtrek.errors import ON_COMMAND_LINE, Contradiction, FileError, SymtrekError, Undecided

#: Each is a function of that name in the module of that name.
COMMANDS = (
    "verify",
    "check",
    "expand",
    "parametrize",
    "identity",
    "constraints",
    "ideal",
    "dimension",
    "compare",
    "identify",
    "test",
    "falsify",
    "sweep",
    "recheck",
    "draw",
)


def main() -> None:
    # Imports make many objects and little garbage. Searching them for it, now and at the exit, would take a
    # sixth of the time of a small question, so the collector waits for the command and then leaves them out.
    gc.disable()
    # Python's own handler would wait for FLINT or a solver to return.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if sys.stderr is None:  # it is closed, and `print(file=None)` would mix the notes into the result
        sys.stderr = io.StringIO()
    if sys.stdout is None:
        sys.exit(_fail("cannot write the output: standard output is closed", BAD_INPUT))
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(write_through=False)  # results come in millions of short pieces
    sys.exit(run(sys.argv[1:]))


def run(arguments: Sequence[str]) -> int:
    """Run one command line, and return its exit status."""
    context = copy_context()
    context.run(ON_COMMAND_LINE.set, True)
    return context.run(_run, arguments)


def _run(arguments: Sequence[str]) -> int:
    try:
        with warnings.catch_warnings(), _writing():
            warnings.showwarning = lambda message, *_: print(f"symtrek: note: {message}", file=sys.stderr)
            status = _application(arguments)(arguments or ["--help"], "symtrek", standalone_mode=False)
    except Undecided as error:
        return _fail(f"undecided: {error}", UNDECIDED)
    except MemoryError:
        return _fail("undecided: the machine ran out of memory; lower --max-terms or ask for less", UNDECIDED)
    except Contradiction as error:
        return _fail(f"fault: {error}", FAULT)
    except SymtrekError as error:
        return _fail(str(error), BAD_INPUT)
    except typer.TyperException as error:
        return _fail(f"{error.format_message()} (see --help)", BAD_INPUT)
    except Exception:  # Python's own status for this is 1, which here means a counterexample
        traceback.print_exc()
        return _fail("fault: this is an error in symtrek itself, and not an answer", FAULT)
    return status or 0


@contextmanager
def _writing() -> Iterator[None]:
    try:
        yield
        sys.stdout.flush()
    except OSError as error:
        if error.filename is None:
            _discard(sys.stdout)
        # Windows reports a closed pipe as an invalid argument.
        is_closed_pipe = sys.platform == "win32" and error.errno == errno.EINVAL and error.filename is None
        reason = os.strerror(errno.EPIPE) if is_closed_pipe else error.strerror
        raise FileError(f"cannot write {error.filename or 'the output'}: {reason}") from None


def _discard(stream: TextIO) -> None:
    """Drop what is unwritten. Python would otherwise try again as it exits, and change the status."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _fail(message: str, status: int) -> int:
    try:
        print("symtrek:", " ".join(message.splitlines()), file=sys.stderr, flush=True)
    except OSError:
        _discard(sys.stderr)
    return status


def _application(arguments: Sequence[str]) -> typer.Typer:
    """An expression for `identity` may begin with a minus sign, so there an unknown option is an argument."""
    application = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
    application.callback()(_symtrek)
    for name in _commands_needed(arguments):
        command = getattr(import_module(f"symtrek.cli.{name}"), name)
        register = application.command(
            name,
            help=inspect.getdoc(command),
            short_help=(command.__doc__ or "").partition("\n")[0],
            context_settings={"ignore_unknown_options": name == "identity"},
        )
        register(_guarded(with_output_file(with_groups_spread(command))))
    return application


def _commands_needed(arguments: Sequence[str]) -> Sequence[str]:
    """Only the command that is run gets imported, which keeps small questions quick."""
    first = arguments[0] if arguments else None
    return [first] if first in COMMANDS else [] if first == "--version" else COMMANDS


def _guarded(command: Callable[..., None]) -> Callable[..., None]:
    """The command, made to report a closed pipe, where Typer would end in silence."""

    @functools.wraps(command)
    def run(**values: Any) -> None:
        if not gc.isenabled():  # the start is over; see `main`
            gc.freeze()
            gc.enable()
        with _writing():
            command(**values)

    return run


def _print_version(wanted: bool) -> None:
    if wanted:
        from symtrek.version import __version__

        print(f"symtrek {__version__}")
        raise typer.Exit


def _symtrek(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """A symbolic verifier for multi-trek separation in linear structural equation models.

    Exit status: 0 answered; 1 a counterexample or a rejection; 2 bad input; 3 undecided; 4 a fault.
    """
