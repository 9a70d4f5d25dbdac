"""Cut a sweep into tasks, have them run, add up the results in order, and confirm what is reported."""

from __future__ import annotations

import time
from collections.abc import Callable, Generator
from contextlib import closing
from fractions import Fraction
from functools import cache, partial

from symtrek.conjectures.catalogue import find_claim
from symtrek.conjectures.claim import Claim
from symtrek.conjectures.decision import CaseDecision, decide_case
from symtrek.conjectures.enumeration import all_graphs
from symtrek.conjectures.sweeps.case_by_case import decide_numbered
from symtrek.conjectures.sweeps.cross_check import disagreement, sample_graphs
from symtrek.conjectures.sweeps.dispatch import check_one_place, run_tasks
from symtrek.conjectures.sweeps.engine import SweepTask, TaskResult, engine_for
from symtrek.conjectures.sweeps.job import Job, SideTable
from symtrek.conjectures.sweeps.minimal import MinimalFilter
from symtrek.conjectures.sweeps.report import SweepReport
from symtrek.conjectures.sweeps.tally import SHOWN_PER_PART, CaseNumber, Tally
from symtrek.conjectures.variants import nested_edges_tried
from symtrek.conjectures.workers import count_workers
from symtrek.errors import QueryError, Undecided, option
from symtrek.files import FilePath
from symtrek.graphs.batch import GraphBatch
from symtrek.graphs.minor import Minor
from symtrek.validation import check_whole_number

CROSS_CHECKS = 100

_LABELLING_WORK = 12_000  # a range that needs no more tests than this is tried under every labelling
_SECONDS_BETWEEN_SAVES = 1.0


def sweep(
    claim: Claim | str,
    *,
    order: int | None = None,
    vertices: int,
    size: int | None = None,
    workers: int | None = None,
    exact: bool = False,
    minimal: bool = False,
    checkpoint: FilePath | None = None,
    scheduler: str | None = None,
    seed: int = 0,
    progress: Callable[[int, int], None] | None = None,
) -> SweepReport:
    """Test a claim on every graph of its class with this many vertices, and all sides up to this size.

    Graphs count up to isomorphism, and sides up to the claim's symmetry. Minors are evaluated modulo random
    primes: if the range holds a counterexample, the chance of reporting none is at most 2⁻⁴⁰. A test that
    takes the graph itself is also run under other labellings, and the report says under how many. A test of
    `graph` alone takes neither `order` nor `size`.

    Parameters
    ----------
    claim : Claim or str
        A function under `@claim`, an id such as "theorem-18", or "file.py:name".
    order : int
        The number of sides, from 2 to 10.
    vertices : int
        The number of vertices in each graph.
    size : int
        The most vertices in one side.
    workers : int, optional
        The number of processes. By default there is one for each core.
    exact : bool
        Expand every minor, in place of evaluating it at random points. This is thousands of times slower.
    minimal : bool
        Also list the counterexamples that contain no other, one from each isomorphism class.
    checkpoint : path, optional
        A file in which progress is saved. If it exists, the sweep resumes from it.
    scheduler : str, optional
        The address of a Dask scheduler, whose workers are used in place of this machine's.
    seed : int
        The seed of the random primes, points and samples.
    progress : callable, optional
        Called as `progress(done, total)`, with counts of graphs.

    Returns
    -------
    SweepReport
        `.counterexamples` is their count, `.smallest` lists a few, and `.evidence` says how that is known.

    Raises
    ------
    QueryError
        If the range is malformed or out of reach, or the claim's test raises an error.
    FileError
        If the checkpoint is damaged, or belongs to another range or to an edited claim.

    Examples
    --------
    >>> import symtrek as st
    >>> report = st.sweep("theorem-18", order=3, vertices=3, size=2)
    >>> report.graphs, report.cases, list(report.parts)
    (6, 216, ['if'])
    """
    claim = find_claim(claim)
    check_one_place(workers, scheduler)
    workers = count_workers(workers)
    with claim.imports():
        job = Job(
            claim,
            claim.check_order(order),
            check_whole_number(option("vertices"), vertices, 1),
            _check_size(claim, size),
            exact=bool(exact),
            minimal=bool(minimal),
            seed=check_whole_number(option("seed"), seed, 0),
            cross_checks=CROSS_CHECKS,
        )
        job.check()
        graphs = all_graphs(claim.graphs, job.vertices)
        job = job.with_labellings(len(graphs), work=_LABELLING_WORK)
        return run_job(job, graphs, workers, scheduler, checkpoint, progress)


def _check_size(claim: Claim, size: int | None) -> int:
    if claim.about_graph:
        if size is not None:
            raise QueryError(f"{claim.id} is about a graph alone, so it takes no {option('size')}")
        return 1
    if size is None:
        raise QueryError(f"{claim.id} is about a graph with sides, so it needs {option('size')}")
    return check_whole_number(option("size"), size, 1)


def run_job(
    job: Job,
    graphs: GraphBatch,
    workers: int = 1,
    scheduler: str | None = None,
    checkpoint: FilePath | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> SweepReport:
    """Run a job that has been checked, on all the graphs of its range."""
    progress = progress or (lambda done, total: None)
    if checkpoint is None:
        return _report(job, graphs, _finish(job, graphs, Tally(), workers, scheduler, None, progress))
    from symtrek.conjectures.sweeps.checkpoint import Checkpoint

    store = Checkpoint(checkpoint, job)
    with store.noting_data():
        tally = store.load(graphs)
        if tally.graphs < len(graphs):
            store.save(tally)  # so that a file that cannot be written is known before the work
        return _report(job, graphs, _finish(job, graphs, tally, workers, scheduler, store.save, progress))


def _finish(
    job: Job,
    graphs: GraphBatch,
    tally: Tally,
    workers: int,
    scheduler: str | None,
    save: Callable[[Tally], None] | None,
    progress: Callable[[int, int], None],
) -> Tally:
    """Add to the tally all the graphs that it does not yet count."""
    filters = [MinimalFilter(graphs, choices, tally.minimal) for choices in job.choices if job.minimal]
    progress(tally.graphs, len(graphs))
    saved = time.monotonic()
    with closing(_results(job, graphs, tally.graphs, workers, scheduler)) as results:
        for result in results:
            for each, failing in zip(filters, result.failing, strict=True):
                tally.minimal += each.iter_minimal(tally.graphs, result.tally.graphs, failing)
            tally.add(result.tally)
            if save and (tally.graphs == len(graphs) or time.monotonic() > saved + _SECONDS_BETWEEN_SAVES):
                save(tally)
                saved = time.monotonic()
            progress(tally.graphs, len(graphs))
    return tally


def _results(
    job: Job, graphs: GraphBatch, done: int, workers: int, scheduler: str | None
) -> Generator[TaskResult]:
    step, sampled = job.graphs_per_task, list(enumerate(sample_graphs(job, len(graphs))))
    starts = range(done, len(graphs), step)
    tasks = (
        SweepTask(
            start,
            graphs[start : start + step],
            [(draw, graph - start) for draw, graph in sampled if start <= graph < start + step],
        )
        for start in starts
    )
    return run_tasks(job.claim, partial(engine_for, job), tasks, min(workers, len(starts)), scheduler)


def _report(job: Job, graphs: GraphBatch, tally: Tally) -> SweepReport:
    claim = job.claim
    sides = cache(lambda size: SideTable(job.choices[size - 1], disjoint=claim.disjoint))
    proved = 0 if job.vectorized and tally.test_error_bound else tally.proved
    probable: dict[Minor, None] = {}

    def listed(decision: CaseDecision, part: str) -> Minor:
        case = decision.failures[part]
        assert isinstance(case, Minor)
        # A test that caches its probable answers shows no bound when it is run again, but the tally has it.
        if part in decision.probable or (tally.test_error_bound and not proved):
            probable[case] = None
        return case

    def confirmed(number: CaseNumber, part: str | None) -> Minor:
        """Decide a counterexample again, singly, and return the variant of it that fails."""
        case = job.case(graphs.graph(number.graph), sides(number.size)[number.choice])
        decision = decide_numbered(job, number, case)
        if failing := [name for name in decision.failures if part in (name, None)]:
            return listed(decision, failing[0])
        if decision.limit is not None:
            raise Undecided(f"the counterexample {case.as_arguments()} is not confirmed: {decision.limit}")
        if job.vectorized:
            raise disagreement(case, f"a counterexample to {claim.id}", "it is none")
        raise claim.inconsistent_on(case)

    def trimmed(case: Minor) -> Minor:
        """Without the vertices that no edge or side touches, unless the claim depends on them."""
        used = {v for group in (*case.graph.edges, *case.graph.multidirected, *case.sides) for v in group}
        if len(used) < len(case.graph.vertices) and not claim.about_graph:
            decision = decide_case(claim, [case.restricted_to(used)], expand=job.exact)
            if decision.failures:
                return listed(decision, next(iter(decision.failures)))
        return case

    smallest = {
        part: [(number, confirmed(number, part)) for number in tally.smallest[part][:SHOWN_PER_PART]]
        for part in sorted(tally.parts)
    }
    in_order = sorted((pair for pairs in smallest.values() for pair in pairs), key=lambda pair: pair[0])
    minimal = [trimmed(confirmed(number, None)) for number in sorted(tally.minimal)]
    minimal.sort(key=lambda case: len(case.graph.vertices))
    return SweepReport(
        claim=claim.id,
        statement=claim.statement,
        graph_class=claim.graphs,
        order=None if claim.about_graph else job.order,
        vertices=job.vertices,
        size=None if claim.about_graph else len(job.choices),
        disjoint=claim.disjoint,
        labellings=None if job.facts or claim.reads_labels is False else job.labellings,
        nested_edges=nested_edges_tried(claim, job.order, job.vertices),
        seed=job.seed,
        graphs=tally.graphs,
        cases=tally.cases,
        undecided=tally.undecided,
        counterexamples=tally.counterexamples,
        proved=proved,
        parts=dict(sorted(tally.parts.items())),
        points=job.points,
        error_bound=min(Fraction(1), job.error_bound + tally.test_error_bound),
        smallest=tuple(dict.fromkeys(case for _, case in in_order)),
        smallest_by_part={part: pairs[0][1] for part, pairs in smallest.items()},
        minimal=tuple(minimal) if job.minimal else None,
        probable=tuple(probable),
        version_1_graphs=tally.version_1_graphs,
    )
