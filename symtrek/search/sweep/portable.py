"""A user's claim away from where it was defined: as bytes for a worker, and as a digest for a checkpoint."""

from __future__ import annotations

import dataclasses
import functools
import hashlib
import pickle
import re
import site
import sys
import sysconfig
from collections.abc import Iterator, Mapping, Set
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType

import numpy as np

import symtrek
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
    return hashlib.sha256("\0".join(_words((declared, claim.test), job, set(), {})).encode()).hexdigest()


def _words(value: object, job: Job, names: Set[str], seen: dict[int, object]) -> Iterator[str]:
    """`names` are those that the nearest code mentions, so all that it can read of a module."""
    yield type(value).__qualname__
    parts: list[object] = []
    if isinstance(value, FunctionType | type):
        yield value.__qualname__
        own = value.__module__ == job.claim.test.__module__ or _is_own(value.__module__, job)
        if not own or id(value) in seen:
            return
        seen[id(value)] = value
    if isinstance(value, FunctionType):
        names = _names(value.__code__)
        read = {name: value.__globals__[name] for name in sorted(names & value.__globals__.keys())}
        cells = [cell.cell_contents for cell in value.__closure__ or ()]
        parts = [value.__code__, value.__defaults__, value.__kwdefaults__, cells, read]
    elif isinstance(value, CodeType):
        parts = [value.co_code, value.co_consts, value.co_names, value.co_varnames]
    elif isinstance(value, type):
        parts = [
            value.__bases__,
            {k: v for k, v in vars(value).items() if callable(v) or not k.startswith("_")},
        ]
    elif isinstance(value, ModuleType):
        yield value.__name__
        if _is_own(value.__name__, job):
            parts = [vars(value)[name] for name in sorted(names & vars(value).keys())]
            names = names - {name for name in names if isinstance(vars(value).get(name), ModuleType)}
    elif isinstance(value, functools.partial):
        parts = [value.func, value.args, value.keywords]
    elif isinstance(value, MethodType):
        parts = [value.__func__, value.__self__]
    elif isinstance(value, Mapping):
        parts = list(value.items())
    elif isinstance(value, list | tuple):
        parts = list(value)
    elif isinstance(value, Set):
        parts = sorted(value, key=repr)
    elif isinstance(value, np.ndarray):
        parts = [value.tolist()]
    elif callable(value) and hasattr(value, "__wrapped__"):
        parts = [value.__wrapped__]
    elif dataclasses.is_dataclass(value):
        parts = [type(value), *(getattr(value, field.name) for field in dataclasses.fields(value))]
    elif _is_own(type(value).__module__, job) and id(value) not in seen:
        seen[id(value)] = value
        parts = [type(value), getattr(value, "__dict__", None)]
    else:
        yield re.sub(r" at 0x[0-9a-fA-F]+", "", repr(value))
    yield str(len(parts))
    for part in parts:
        yield from _words(part, job, names, seen)


def _names(code: CodeType) -> set[str]:
    return set(code.co_names).union(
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
