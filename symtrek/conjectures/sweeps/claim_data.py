"""What a checkpoint records of the data that a claim uses: files, and the values that its test names."""

from __future__ import annotations

import ast
import functools
import hashlib
import inspect
import os
import sys
import textwrap
import time
from collections.abc import Iterator, Mapping, Set
from contextlib import suppress
from numbers import Number
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from symtrek.conjectures.claim import Claim
from symtrek.conjectures.opened_files import OpenedFiles
from symtrek.conjectures.sweeps.fingerprint import function_of, hash_code, hash_text, names_in, values_named
from symtrek.conjectures.user_code import folder_of, is_installed, is_users
from symtrek.files import FilePath
from symtrek.graphs.graph import Graph

_BESIDE = "<claim>/"  # stands for the folder of the claim's file, so that the folder can be moved
_SYSTEM_FOLDERS = ("/dev/", "/proc/", "/sys/")
_CHANGING_METHODS = {"add", "append", "clear", "discard", "extend", "pop", "remove", "setdefault", "update"}


class ClaimData:
    """Hashes of a claim's data. The search enters in `opened` the files that the claim opens as it runs."""

    def __init__(self, claim: Claim, checkpoint: FilePath) -> None:
        self.opened = OpenedFiles()
        if claim.folder:
            self.opened.add(claim.folder.opened)
        self._folder, self._started = folder_of(function_of(claim)), time.time()
        self._values = _hash_values(claim)
        self._files: dict[str, str] = {}
        self._checkpoint, self._seen = Path(checkpoint).resolve(), set[str]()

    def to_json(self) -> dict[str, dict[str, str]]:
        """A file is hashed when it is first seen, so that an edit during the search is a change too."""
        for path in (self.opened.read | self.opened.missing) - self.opened.written - self._seen:
            self._seen.add(path)
            if self._is_data(path):
                self._files.setdefault(self._name_of(path), _hash_file(path))
        if self._files:
            for path in self.opened.written:  # a log or a cache of the claim's own
                self._files.pop(self._name_of(path), None)
        return {"files": self._files, "values": self._values}

    def find_change(self, stored: Mapping[str, Mapping[str, str]]) -> str | None:
        """What differs from the stored data, in words. If nothing does, the stored files stay on record."""
        for name, theirs in stored["files"].items():
            path = str(self._folder / name.removeprefix(_BESIDE)) if name.startswith(_BESIDE) else name
            if _hash_file(path) != theirs:
                return f"the file {path}, which it reads"
        for name, theirs in stored["values"].items():
            if self._values.get(name, theirs) != theirs:
                return f"the value of {name}"
        self._files |= stored["files"]
        return None

    def _name_of(self, path: str) -> str:
        if os.path.isabs(path) and (resolved := Path(path).resolve()).is_relative_to(self._folder):
            return _BESIDE + resolved.relative_to(self._folder).as_posix()
        return path

    def _is_data(self, path: str) -> bool:
        """Not a file of Python's or of the system, and not one that has come or gone during the search."""
        resolved = Path(path).resolve()
        if path.endswith(".pyc") or path.startswith(_SYSTEM_FOLDERS):
            return False
        if resolved == self._checkpoint or is_installed(resolved):
            return False
        if not os.path.isfile(path):
            return path in self.opened.missing
        with suppress(OSError):
            return not self._started < os.path.getmtime(path) <= time.time()
        return False


def _hash_file(path: str) -> str:
    try:
        if not os.path.isfile(path):
            return "missing"
        with open(path, "rb") as file:
            if path.endswith(".py"):
                return hash_code(file.read())
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return "unreadable"


def _hash_values(claim: Claim) -> dict[str, str]:
    """By name, the plain data that the test reads, itself or through the user's other functions.

    A script or a notebook has loaded these before the search begins. What the functions change as they run,
    such as a cache, is left out.
    """
    test = claim.test
    named = [("its arguments", (test.args, test.keywords))] if isinstance(test, functools.partial) else []
    values: list[tuple[str, Any]] = [*named, ("", function_of(claim))]
    functions, changed = set(), set[str]()
    for _, value in values:  # the list grows as functions are met
        function = inspect.unwrap(value) if callable(value) and hasattr(value, "__wrapped__") else value
        if _is_users_function(function) and function not in functions:
            functions.add(function)
            found = dict(_iter_named(function))
            values += found.items()
            changed |= _names_changed_by(function, unless_known=found.keys())
    hashes: dict[str, str] = {}
    for name, value in values:
        if name.rpartition(".")[2] not in changed:
            with suppress(RecursionError):  # it holds itself
                if text := _as_text(value):
                    hashes[name] = hash_text(hashes.get(name, "") + text)  # two modules can use one name
    return hashes


def _is_users_function(value: object) -> bool:
    return isinstance(value, FunctionType) and not (
        isinstance(file := value.__globals__.get("__file__"), str) and is_installed(Path(file).resolve())
    )


def _iter_named(function: FunctionType) -> Iterator[tuple[str, object]]:
    """The values that a function names, also as attributes of the user's modules."""
    for name, value in values_named(function).items():
        yield name, value
        if isinstance(value, ModuleType) and is_users(value):
            for attribute in sorted(vars(value).keys() & names_in(function.__code__)):
                yield f"{name}.{attribute}", vars(value)[attribute]


def _names_changed_by(function: FunctionType, *, unless_known: Set[str]) -> set[str]:
    """The names that it assigns to, adds to or stores in. Without its source that could be any of them."""
    try:
        tree = ast.parse(textwrap.dedent(inspect.getsource(function)))
    except (OSError, SyntaxError):
        return {name.rpartition(".")[2] for name in unless_known}
    changed = set()
    for node in ast.walk(tree):
        match node:
            case ast.Global() | ast.Nonlocal():
                changed.update(node.names)
            case ast.Subscript(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
                changed.add(_name_in(node))
            case ast.Attribute() if node.attr in _CHANGING_METHODS:
                changed.add(_name_in(node.value))
    return changed


def _name_in(target: ast.expr) -> str:
    """For `memo`, `memo[i][j]` or `helpers.memo[i]`, this is "memo"."""
    while isinstance(target, ast.Subscript):
        target = target.value
    return str(getattr(target, "id", None) or getattr(target, "attr", ""))


def _as_text(value: object) -> str:
    """Text that is the same in every process for equal data. It is empty for an object of another kind."""
    if isinstance(value, str):
        return "" if os.path.isabs(value) else repr(value)  # a path changes when its folder is moved
    if isinstance(value, int):
        return hex(value)
    if value is None or isinstance(value, Number | bytes | np.generic):
        return repr(value)
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_as_text, value))}]"
    if isinstance(value, set | frozenset | dict):
        members = value.items() if isinstance(value, dict) else value
        return f"{{{', '.join(sorted(map(_as_text, members)))}}}"
    if isinstance(value, Graph):
        return str(value)
    if isinstance(value, np.ndarray):
        if value.dtype.hasobject:
            return _as_text(value.tolist())
        return f"{value.shape} {hashlib.sha256(value.tobytes()).hexdigest()}"
    if (pandas := sys.modules.get("pandas")) and isinstance(value, pandas.DataFrame | pandas.Series):
        return str(value.to_csv(lineterminator="\n"))
    return ""
