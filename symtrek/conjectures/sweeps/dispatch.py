"""Where the tasks of a search run: in this process, on workers of this machine, or on a Dask cluster."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable
from contextlib import closing, nullcontext
from functools import partial
from typing import Any

from symtrek.conjectures.opened_files import NOTED_IN, OpenedFiles, noting_files
from symtrek.conjectures.sweeps.portable import Engine, NamedTest, pack_job, run_packed
from symtrek.conjectures.workers import run_on_workers
from symtrek.errors import QueryError, option


def check_one_place(workers: int | None, scheduler: str | None) -> None:
    if workers is not None and scheduler is not None:
        raise QueryError(
            f"give {option('workers')} or {option('scheduler')}, not both: a scheduler has its own workers"
        )


def run_tasks(
    claim: NamedTest,
    build_engine: Callable[[], Engine],
    tasks: Iterable[Any],
    workers: int,
    scheduler: str | None,
) -> Generator[Any]:
    """The results, in the order of the tasks. Each process builds one engine for all its tasks."""
    if scheduler is None and workers <= 1:
        yield from map(build_engine().run, tasks) if workers else ()
        return
    noted = NOTED_IN.get()
    job = pack_job(claim, partial(_RemoteEngine, build_engine, notes_files=noted is not None))
    if scheduler is None:
        results = run_on_workers(partial(run_packed, job), tasks, workers)
    else:
        from symtrek.conjectures.sweeps.cluster import run_on_cluster

        results = run_on_cluster(job, tasks, scheduler)
    with closing(results):
        for result, opened in results:
            if noted is not None:
                noted.add(opened)
            yield result


class _RemoteEngine:
    """An engine in another process. With each result it reports the files that the claim opened, if asked."""

    def __init__(self, build_engine: Callable[[], Engine], *, notes_files: bool) -> None:
        self._engine, self._notes_files = build_engine(), notes_files

    def run(self, task: Any) -> tuple[Any, OpenedFiles]:
        opened = OpenedFiles()
        with noting_files(opened) if self._notes_files else nullcontext():
            return self._engine.run(task), opened
