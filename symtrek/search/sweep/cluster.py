"""The same tasks on the workers of a dask.distributed scheduler."""

from __future__ import annotations

from collections import deque
from collections.abc import Generator, Iterable
from concurrent.futures import CancelledError
from typing import Any

from symtrek.errors import QueryError, Undecided
from symtrek.search.sweep.engine import Result, Task
from symtrek.search.sweep.portable import run_packed

_CONNECT_SECONDS = 10
_TASKS_AHEAD_PER_THREAD = 4


def run_on_cluster(job: bytes, tasks: Iterable[Task], address: str) -> Generator[Result]:
    """The results, in the order of the tasks. Dask hands the task of a worker that dies to another."""
    try:
        import distributed
    except ImportError:
        raise QueryError(
            'a scheduler needs dask.distributed; in a clone of symtrek, run: pip install ".[cluster]"'
        ) from None
    dask: Any = distributed
    if not address.strip():  # Dask would start a cluster of its own
        raise QueryError(f"scheduler must be an address such as tcp://127.0.0.1:8786, got {address!r}")
    try:
        client = dask.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise QueryError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    pending: deque[Any] = deque()
    with client:
        try:
            for task in tasks:
                pending.append(client.submit(run_packed, job, task, pure=False))
                # Workers come and go, so ask each time.
                while len(pending) > _TASKS_AHEAD_PER_THREAD * max(1, sum(client.nthreads().values())):
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        except dask.KilledWorker:
            raise Undecided("several Dask workers died on one task; each thread needs up to 1 GB") from None
        except (CancelledError, OSError) as error:
            raise Undecided(f"the Dask scheduler at {address} was lost ({type(error).__name__})") from None
