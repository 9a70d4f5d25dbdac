"""A user's claim away from where it was defined: as bytes for a worker, and as a digest for a checkpoint."""

from __future__ import annotations

import functools
import hashlib
import pickle
import re
import site
import sys
import sysconfig
from collections.abc import Mapping, Set
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType

import numpy as np

import symtrek
from symtrek.claims.claim import Claim
from symtrek.errors import QueryError
from symtrek.search.sweep.engine import Engine, Result, Task
from symtrek.search.sweep.job import Job


def pack_job(job: Job) -> bytes:
    """The job with the code of its claim, and of the modules beside it, which a worker need not have."""
    import cloudpickle

    registered = cloudpickle.list_registry_pickle_by_value()
    own = [
        module for name, module in list(sys.modules.items()) if name not in registered and _is_own(name, job)
    ]
    own = [module for module in own if sys.modules.get(module.__name__) is module]
    for module in set(own):
        cloudpickle.register_pickle_by_value(module)
    try:
        return bytes(cloudpickle.dumps(job))
    except (pickle.PicklingError, TypeError) as error:
        raise QueryError(
            f"{job.claim.id} cannot be sent to a worker ({error}); run it with one worker"
        ) from None
    finally:
        for module in set(own):
            cloudpickle.unregister_pickle_by_value(module)


def run_packed(job: bytes, task: Task) -> Result:
    """What a worker does, on this machine or on a cluster."""
    return _engine(job).run(task)


@functools.lru_cache(maxsize=1)
def _engine(job: bytes) -> Engine:
    return Engine(pickle.loads(job))


def digest(job: Job) -> str:
    """Changes with the claim's declaration, its code, and the helpers and values that the code names."""
    claim = job.claim
    declared = claim.graphs, claim.max_size, claim.disjoint, claim.symmetry_at(job.order), job.facts
    words = hashlib.sha256()
    seen: dict[tuple[int, frozenset[str]], tuple[int, object]] = {}  # holds each value, so ids stay unique
    pending: list[tuple[object, frozenset[str]]] = [((declared, claim.test), frozenset())]
    while pending:
        value, names = pending.pop()
        if isinstance(value, FunctionType):
            names = _names(value.__code__)
        key = id(value), names if isinstance(value, ModuleType) else frozenset()
        word, parts = (f"again {seen[key][0]}", []) if key in seen else _describe(value, job, names)
        if parts and not isinstance(value, tuple | frozenset):  # which constants are shared is an accident
            seen[key] = len(seen), value
        words.update(ascii((type(value).__qualname__, word, len(parts))).encode())
        pending += [(part, names) for part in parts]
    return words.hexdigest()


def _describe(value: object, job: Job, names: frozenset[str]) -> tuple[str, list[object]]:
    """A word for the value, and its parts. Of a module, the nearest code reads only its `names`."""
    match value:
        case FunctionType() | type() if value.__module__ != job.claim.test.__module__ and not _is_own(
            value.__module__, job
        ):
            return f"{value.__module__}.{value.__qualname__}", []
        case FunctionType():
            read = {name: value.__globals__[name] for name in sorted(names & value.__globals__.keys())}
            cells = [cell.cell_contents for cell in value.__closure__ or ()]
            return "", [value.__code__, value.__defaults__, value.__kwdefaults__, cells, read]
        case CodeType():
            return "", [value.co_code, value.co_consts, value.co_names, value.co_varnames]
        case type():
            own = {name: part for name, part in vars(value).items() if callable(part) or name[:2] != "__"}
            return value.__qualname__, [value.__bases__, own]
        case ModuleType():
            used = sorted(names & vars(value).keys()) if _is_own(value.__name__, job) else []
            return value.__name__, [vars(value)[name] for name in used]
        case functools.partial():
            return "", [value.func, value.args, value.keywords]
        case MethodType():
            return "", [value.__func__, value.__self__]
        case property():
            return "", [value.fget]
        case Mapping():
            return "", list(value.items())
        case list() | tuple():
            return "", list(value)
        case Set():
            return "", sorted(value, key=repr)
        case np.ndarray():
            return "", [value.tolist()]
    if hasattr(value, "__wrapped__"):
        return "", [value.__wrapped__]
    shown = re.sub(r" at 0x[0-9a-fA-F]+", "", repr(value))
    if (
        type(value).__repr__ is object.__repr__
        or _is_own(type(value).__module__, job)
        or isinstance(value, Claim)
    ):
        return shown, [type(value), getattr(value, "__dict__", None)]
    return shown, []


def _names(code: CodeType) -> frozenset[str]:
    return frozenset(code.co_names).union(
        *(_names(inner) for inner in code.co_consts if isinstance(inner, CodeType))
    )


def _is_own(module: str, job: Job) -> bool:
    """Whether the module is the user's: not installed, and the claim's own or in the same folder or below."""
    file = getattr(sys.modules.get(module), "__dict__", {}).get("__file__")
    if not isinstance(file, str):
        return module in ("__main__", job.claim.test.__module__)
    home = getattr(job.claim.test, "__globals__", {}).get("__file__")
    folder = _resolved(home).parent if home else Path.cwd()
    path = _resolved(file)
    return (
        path.suffix == ".py"
        and path.is_relative_to(folder)
        and not any(map(path.is_relative_to, _installed()))
    )


@functools.cache
def _resolved(file: str) -> Path:
    return Path(file).resolve()


@functools.cache
def _installed() -> list[Path]:
    folders = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
    return [Path(folder).resolve() for folder in (*folders, *symtrek.__path__)]
