"""What a checkpoint records of the code of a claim, to tell whether it is still the same one."""

from __future__ import annotations

import ast
import functools
import hashlib
import inspect
import json
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib.machinery import PathFinder
from importlib.util import resolve_name
from pathlib import Path
from types import CodeType, FunctionType

from symtrek.conjectures.catalogue import is_from_paper
from symtrek.conjectures.claim import Claim
from symtrek.conjectures.sweeps.job import Job
from symtrek.conjectures.sweeps.truth_table import TruthTable
from symtrek.conjectures.user_code import is_installed


def meaning_of(job: Job) -> object | None:
    """What fixes the claim's answers whatever its code: its id in the paper, or its whole truth table."""
    if is_from_paper(job.claim):
        return job.claim.id
    table = TruthTable(job.claim, list(job.facts))
    # Stored checkpoints know a claim about separators by its code.
    return table.columns if not job.reads_separators and job.vectorized and table.tabulated else None


def digest(job: Job) -> str:
    """Of the claim's options, facts and meaning. Stored checkpoints hold it, so it must never change."""
    claim = job.claim
    facts = [
        (type(fact).__name__, fact.moments, fact.positions(job.order), getattr(fact, "as_printed", False))
        for fact in job.facts.values()
    ]
    declared = claim.graphs, claim.max_size, claim.disjoint, claim.symmetry_at(job.order), facts
    return hash_text(json.dumps([declared, meaning_of(job)], sort_keys=True))


def function_of(claim: Claim) -> Callable[..., object]:
    """The function that holds the code of a claim's test, under any decorators and `partial`."""
    test = inspect.unwrap(claim.test)
    while isinstance(test, functools.partial):
        test = test.func
    return test if inspect.isroutine(test) else type(test).__call__


def hash_sources(claim: Claim) -> dict[str, str]:
    """A hash of the file of the claim's test, and of each of the user's modules that it imports in turn."""
    function = function_of(claim)
    scope = getattr(function, "__globals__", {})
    hashes: dict[str, str] = {}
    if isinstance(file := scope.get("__file__"), str) and Path(file).is_file():
        _hash_module("its file", Path(file).read_bytes(), scope.get("__package__"), hashes)
    elif isinstance(function, FunctionType):
        _hash_function(function, hashes)
    return hashes


def hash_code(source: bytes | str) -> str:
    """Comments, layout and the options in a call of `sweep` are left out, since they change no answer."""
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):
        return hash_text(repr(source))
    for node in ast.walk(tree):
        match node:
            case ast.Call(func=ast.Name(id="sweep") | ast.Attribute(attr="sweep")):
                node.keywords = []
    return hash_text(ast.unparse(tree))


def _hash_module(name: str, source: bytes | str, package: str | None, hashes: dict[str, str]) -> None:
    hashes[name] = hash_code(source)
    imported = []
    with suppress(SyntaxError, ValueError):
        for node in ast.walk(ast.parse(source)):
            match node:
                case ast.Import():
                    imported += [alias.name for alias in node.names]
                case ast.ImportFrom() if package or not node.level:
                    with suppress(ImportError):
                        base = resolve_name("." * node.level + (node.module or ""), package)
                        imported += [f"{base}.{alias.name}" for alias in node.names]
    for module in imported:
        _hash_imported(module, hashes)


def _hash_imported(dotted: str, hashes: dict[str, str]) -> None:
    """The user's own files along a dotted name. They are found without being run."""
    parts, path = dotted.split("."), list(sys.path)
    for end, part in enumerate(parts, start=1):
        spec = PathFinder.find_spec(part, path)
        if spec is None or (spec.origin and is_installed(Path(spec.origin).resolve())):
            return
        path = list(spec.submodule_search_locations or ())
        name = ".".join(parts[:end])
        if spec.origin and spec.origin.endswith(".py") and f"the module {name}" not in hashes:
            package = name if path else name.rpartition(".")[0]
            _hash_module(f"the module {name}", Path(spec.origin).read_bytes(), package, hashes)


def _hash_function(function: FunctionType, hashes: dict[str, str]) -> None:
    """A notebook has no file, so hash the function, and the functions, modules and constants it names."""
    try:
        source = inspect.getsource(function)
    except OSError:  # typed at a prompt
        source = ""
    _hash_module(f"the function {function.__name__}", source, None, hashes)
    for name, value in values_named(function).items():
        if isinstance(value, int | float | str):
            hashes[f"the value of {name}"] = hash_text(repr(value))
        elif isinstance(value, FunctionType) and value.__globals__ is function.__globals__:
            if f"the function {value.__name__}" not in hashes:
                _hash_function(value, hashes)
        elif module := inspect.getmodule(value):
            _hash_imported(module.__name__, hashes)


def values_named(function: FunctionType) -> dict[str, object]:
    """The variables outside a function that its code names, with their values."""
    scope = dict(function.__globals__)
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # it has no value yet
            scope[name] = cell.cell_contents
    return {name: scope[name] for name in sorted(scope.keys() & names_in(function.__code__))}


def names_in(code: CodeType) -> set[str]:
    inner = (names_in(constant) for constant in code.co_consts if isinstance(constant, CodeType))
    return {*code.co_names, *code.co_freevars}.union(*inner)


def hash_text(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()
