"""Have the tasks of a random search run, add up their results in order, and keep its checkpoint."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, nullcontext
from functools import partial
from itertools import islice

from symtrek.conjectures.claim import CYCLIC_CLASSES
from symtrek.conjectures.decision import CaseDecision
from symtrek.conjectures.sampling.batches import LocalSearch
from symtrek.conjectures.sampling.draws import run_draws
from symtrek.conjectures.sampling.plan import SearchPlan, SearchTask
from symtrek.conjectures.sampling.tally import SearchTally
from symtrek.conjectures.sweeps.checkpoint_file import CheckpointFile
from symtrek.conjectures.sweeps.claim_data import ClaimData
from symtrek.conjectures.sweeps.dispatch import run_tasks
from symtrek.conjectures.sweeps.engine import keep_freed_memory
from symtrek.conjectures.sweeps.fingerprint import digest, hash_sources, meaning_of
from symtrek.conjectures.sweeps.job import Job
from symtrek.files import FilePath
from symtrek.graphs.minor import Minor
from symtrek.limits import Budget

# A tally is a count of random cases, so it stays good even if later tasks are drawn in another way.
FORMAT, VERSION = "symtrek-falsify-checkpoint", 2

_SECONDS_BETWEEN_SAVES = 1.0


class SearchEngine:
    def __init__(self, plan: SearchPlan, budget: Budget | None = None) -> None:
        """On a worker there is no `budget`, and each task says how much time is left."""
        keep_freed_memory()
        self._plan, self._budget = plan, budget
        self._known: dict[Minor, CaseDecision] = {}

    def run(self, task: SearchTask) -> SearchTally:
        budget = self._budget or Budget(timeout=task.seconds)
        with self._plan.claim.imports():
            if task.shape is None:
                return run_draws(self._plan, task, budget, self._known)
            return LocalSearch(self._plan, task, budget).run()


def run_search(
    plan: SearchPlan,
    budget: Budget,
    workers: int,
    scheduler: str | None,
    checkpoint: FilePath | None,
    progress: Callable[[int, int], None],
) -> SearchTally:
    """Search until there is a counterexample, or the cases or the time are used up."""
    file, tally = None if checkpoint is None else _checkpoint_of(plan, checkpoint), SearchTally()
    if file and (stored := file.read()):
        if stored["version"] == 1 and plan.claim.graphs in CYCLIC_CLASSES:  # it had no batches for these
            stored["job"]["method"] = file.job["method"]
        file.check_same_job(stored)
        tally = SearchTally.from_json(stored["tally"])
    if file:
        file.write(tally.to_json())  # so that a file that cannot be written is known before the work
    tasks = 0 if plan.cases else sum(1 for _ in plan.iter_tasks())
    saved = time.monotonic()
    results = _iter_results(plan, tally, budget, workers, scheduler)
    with file.noting_data() if file else nullcontext(), closing(results):
        for result in results:
            if file and (result.found is not None or result.is_cut_short):
                file.write(tally.to_json())  # without this task, which a resumed search will run again
                file = None
            tally.add(result)
            if file and time.monotonic() > saved + _SECONDS_BETWEEN_SAVES:
                file.write(tally.to_json())
                saved = time.monotonic()
            progress(tally.attempts, plan.cases or max(1, tally.attempts * tasks // tally.tasks))
    if file:
        file.write(tally.to_json())
    if tally.is_cut_short and tally.limit and budget.seconds_left <= 0:
        tally.limit = str(budget.out_of_time())  # a worker knew only the time that was left
    return tally


def _iter_results(
    plan: SearchPlan, tally: SearchTally, budget: Budget, workers: int, scheduler: str | None
) -> Generator[SearchTally]:
    """The caller adds each result to the tally before it asks for the next."""
    engine, wanted = SearchEngine(plan, budget), plan.cases or math.inf

    def is_over() -> bool:
        return tally.found is not None or tally.is_cut_short or tally.is_exhausted or tally.attempts >= wanted

    def here(task: SearchTask) -> SearchTally:
        if tally.attempts + task.cases <= wanted:
            return engine.run(task)
        result = engine.run(task._replace(cases=int(wanted - tally.attempts)))
        result.is_cut_short |= tally.attempts + result.attempts == wanted
        return result

    def remaining() -> Iterator[SearchTask]:
        return islice(plan.iter_tasks(), tally.tasks, None)

    alone = workers == 1 and scheduler is None
    # Many claims fall to the first task, which is not worth the start of a worker.
    for task in remaining() if alone else islice(remaining(), 0 if tally.tasks else 1):
        if is_over():
            return
        yield here(task)
    if alone or is_over():
        return
    timed = (task._replace(seconds=max(budget.seconds_left, 1e-9)) for task in remaining())
    with closing(run_tasks(plan.claim, partial(SearchEngine, plan), timed, workers, scheduler)) as results:
        for task, result in zip(remaining(), results, strict=True):
            # Only now is it known how many cases the last task may take. Past the time limit it takes none.
            is_last = tally.attempts + result.attempts >= wanted or budget.seconds_left <= 0
            yield here(task) if is_last and result.found is None else result
            if is_over():
                return


def _checkpoint_of(plan: SearchPlan, path: FilePath) -> CheckpointFile:
    """The number of cases is no part of the job, so that a finished search can be taken further."""
    jobs = [Job(plan.claim, order, vertices=1, size=1) for order in plan.orders]
    known_by_code = None in map(meaning_of, jobs)
    description = {
        "claim": plan.claim.id,
        "order": ", ".join(map(str, plan.asked_orders)),
        "vertices": plan.vertices or "the default",
        "size": plan.size,
        "seed": plan.seed,
        "method": "batches" if plan.has_batches else "Hypothesis alone",
        "digest": list(map(digest, jobs)),
        "sources": hash_sources(plan.claim) if known_by_code else {},
    }
    data = ClaimData(plan.claim, path) if known_by_code else None
    return CheckpointFile(path, FORMAT, VERSION, "falsify", description, data)
