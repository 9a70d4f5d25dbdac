"""Running a user's code: keeping its imports apart, wording its errors, and pickling it."""

from __future__ import annotations

import functools
import io
import pickle
import pkgutil
import site
import sys
import sysconfig
import threading
from collections.abc import Callable, Iterable
from contextlib import redirect_stdout
from importlib.machinery import PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

import symtrek
from symtrek.conjectures.opened_files import OpenedFiles
from symtrek.errors import ON_COMMAND_LINE, Contradiction, QueryError, Undecided
from symtrek.evidence import IN_USER_CODE

_T = TypeVar("_T")
_LONGEST_DESCRIPTION = 200
_IMPORT_LOCK = threading.Lock()


class ClaimError(QueryError):
    """A function that belongs to a claim raised an error, or gave two answers to one question."""


def call(function: Callable[[], _T], describe: Callable[[str], str]) -> _T:
    """Call a user's function. Any error, `sys.exit()` included, becomes one line that `describe` words."""
    try:
        return run_user_code(function)
    except (Undecided, Contradiction, ClaimError, MemoryError, KeyboardInterrupt):
        raise
    except BaseException as error:
        raise ClaimError(describe(briefly(error))) from error


def run_user_code(function: Callable[[], _T]) -> _T:
    """On the command line, what the code prints goes to standard error, and so not into the result."""
    token = IN_USER_CODE.set(True)
    try:
        if not ON_COMMAND_LINE.get():
            return function()
        with redirect_stdout(sys.stderr):
            return function()
    finally:
        IN_USER_CODE.reset(token)


def briefly(value: object) -> str:
    """The value's `repr`, on one short line."""
    text = " ".join(repr(value).split())
    return text if len(text) <= _LONGEST_DESCRIPTION else f"{text[:_LONGEST_DESCRIPTION]}..."


class ClaimFolder:
    """The folder of a file of claims. Within a `with` block, imports find the modules of that folder.

    Between such blocks those modules are kept here and not in `sys.modules`, so that two folders can each
    have a `helpers.py`. The same goes for any folder that the file itself adds to `sys.path`.
    """

    def __init__(self, folders: Iterable[str]) -> None:
        self._folders = list(folders)
        self._modules: dict[str, ModuleType] = {}
        self._depth = 0
        self.opened = OpenedFiles()  # by the file, as it was loaded

    def __reduce__(self) -> tuple[Any, ...]:
        return ClaimFolder, (self._folders,)

    def __enter__(self) -> None:
        with _IMPORT_LOCK:
            self._depth += 1
            if self._depth == 1:
                self._bring_in()

    def __exit__(self, *_: object) -> None:
        with _IMPORT_LOCK:
            self._depth -= 1
            if self._depth == 0:
                self._take_out()

    @functools.cached_property
    def _names(self) -> set[str]:
        return {module.name for module in pkgutil.iter_modules(self._folders)} - {"__main__"}

    @functools.cached_property
    def _hides_a_library(self) -> bool:
        """Whether it holds a file such as `statistics.py`, which must not take the library's place."""
        libraries = list(map(str, _library_folders()))
        return any(
            name in sys.stdlib_module_names or PathFinder.find_spec(name, libraries) for name in self._names
        )

    def _bring_in(self) -> None:
        self._outer_path = list(sys.path)
        at = len(sys.path) if self._hides_a_library else 0
        sys.path[at:at] = self._folders
        self._displaced = {
            name: sys.modules.pop(name)
            for name, module in list(sys.modules.items())
            if name.partition(".")[0] in self._names and is_users(module) and not self._holds(module)
        }
        self._outer_names = set(sys.modules)
        sys.modules.update(
            {name: module for name, module in self._modules.items() if name not in sys.modules}
        )

    def _take_out(self) -> None:
        self._folders = [each for each in sys.path if each in self._folders or each not in self._outer_path]
        new = [name for name in sys.modules.keys() - self._outer_names if self._holds(sys.modules[name])]
        self._modules |= {name: sys.modules.pop(name) for name in new}
        sys.modules.update(self._displaced)
        sys.path[:] = self._outer_path

    def _holds(self, module: object) -> bool:
        """Whether this is the module that its name stands for in one of the folders."""
        location = location_of(module)
        if location is None or is_installed(location):
            return False
        top = getattr(module, "__name__", "").partition(".")[0]
        homes = (_resolved(str(folder)) / top for folder in self._folders)
        return any(location.is_relative_to(home) or location.with_suffix("") == home for home in homes)


def location_of(module: object) -> Path | None:
    """A module's file, or the folder of a package that has none."""
    attributes = getattr(module, "__dict__", {})  # `getattr` would wake a module that loads lazily
    location = attributes.get("__file__")
    if location is None and "." not in attributes.get("__name__", "."):
        location = next(iter(attributes.get("__path__", ())), None)
    return _resolved(location) if isinstance(location, str) else None


def folder_of(function: Callable[..., object]) -> Path:
    """The folder of the file that defines a function or, if there is no such file, the current one."""
    file = getattr(function, "__globals__", {}).get("__file__")
    return _resolved(file).parent if file else Path.cwd()


def is_users(module: object) -> bool:
    """Whether a module comes from the user's own files, and not from Python or an installed package."""
    location = location_of(module)
    return location is not None and not is_installed(location)


@functools.cache
def is_installed(path: Path) -> bool:
    return any(map(path.is_relative_to, _library_folders()))


@functools.cache
def _resolved(file: str) -> Path:
    return Path(file).resolve()


@functools.cache
def _library_folders() -> list[Path]:
    folders = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
    installed = [each for each in sys.path if Path(each).name in ("site-packages", "dist-packages")]
    return [Path(folder).resolve() for folder in (*folders, *installed, *symtrek.__path__)]


def pickle_with_code(value: object, test: Callable[..., object]) -> bytes:
    """A value that holds a claim, with the code of its test and of the user's modules in the test's folder.

    So a worker, or whoever loads a result, does not need the file in which the claim was defined.
    """
    import cloudpickle

    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, item: Any) -> Any:
            # A claim's own `__reduce__` leads here, so it must not be called again.
            by_fields = getattr(type(item), "_reduce_by_fields", None)
            return by_fields(item) if by_fields else super().reducer_override(item)

    home = folder_of(test)
    registered = cloudpickle.list_registry_pickle_by_value()
    beside = [
        module
        for name, module in list(sys.modules.items())
        if name not in registered and is_users(module) and vars(module).get("__name__") == name
        if (location := location_of(module)) and location.suffix == ".py" and location.is_relative_to(home)
    ]
    for module in beside:
        cloudpickle.register_pickle_by_value(module)
    try:
        stream = io.BytesIO()
        Pickler(stream, pickle.HIGHEST_PROTOCOL).dump(value)
        return stream.getvalue()
    finally:
        for module in beside:
            cloudpickle.unregister_pickle_by_value(module)
