"""One task of a sweep: every case on a batch of graphs, vectorized or case by case."""

from __future__ import annotations

import random
from collections import defaultdict
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from symtrek.algebra.batch import BatchMinors, random_point
from symtrek.conjectures.facts import Fact, SystemExists
from symtrek.conjectures.sweeps import cross_check
from symtrek.conjectures.sweeps.case_by_case import iter_decisions
from symtrek.conjectures.sweeps.job import FactTable, Job, SideTable
from symtrek.conjectures.sweeps.tally import SHOWN_PER_PART, CaseNumber, Tally
from symtrek.conjectures.sweeps.truth_table import TruthTable
from symtrek.graphs.batch import GraphBatch, pack, unpack
from symtrek.graphs.choices import IndexArray
from symtrek.graphs.minor import Minor
from symtrek.treks.batch import BatchSystems, Bits
from symtrek.treks.batch_separators import BatchSeparators

_WORDS_AT_ONCE = 1 << 16  # of all the facts together


class SweepTask(NamedTuple):
    start: int  # where its graphs begin in `all_graphs`
    graphs: GraphBatch
    cross_checks: list[tuple[int, int]]  # the number of each draw, and its graph as a position in `graphs`


class TaskResult(NamedTuple):
    tally: Tally
    failing: list[Bits]  # by size, [choice, packed graphs], if the minimal counterexamples are wanted


class CaseByCaseEngine:
    def __init__(self, job: Job) -> None:
        self._job = job

    def run(self, task: SweepTask) -> TaskResult:
        job, tally = self._job, Tally(graphs=len(task.graphs))
        failing = [np.zeros((each.count, len(task.graphs)), np.bool_) for each in job.choices if job.minimal]
        by_part = defaultdict[str, list[CaseNumber]](list)
        with job.claim.imports():
            for number, decision in iter_decisions(job, task.graphs, start=task.start):
                tally.cases += 1
                tally.undecided += decision.is_undecided
                tally.counterexamples += bool(decision.failures)
                tally.proved += decision.is_proved_counterexample
                tally.test_error_bound = max(tally.test_error_bound, decision.error_bound)
                for part in decision.failures:
                    by_part[part].append(number)
                if job.minimal and decision.failures:
                    failing[number.size - 1][number.choice, number.graph - task.start] = True
        for part, numbers in by_part.items():
            tally.add_failures(part, len(numbers), sorted(numbers))
        return TaskResult(tally, list(map(pack, failing)))


class VectorizedEngine:
    """Holds what a job needs for every batch. Threads can share one engine."""

    def __init__(self, job: Job) -> None:
        keep_freed_memory()
        self._job = job
        self._sides = [SideTable(choices, disjoint=job.claim.disjoint) for choices in job.choices]
        self._fact_rows = [_fact_rows(job, sides) for sides in self._sides]
        self._truth = TruthTable(job.claim, list(job.facts))
        source = random.Random(job.seed)
        order = max(table.order for table in job.tables)
        self._points = [random_point(job.vertices, order, source) for _ in range(job.points)]
        self._kernels = {table: _kernel(job, table) for table in job.tables if job.choices}

    def run(self, task: SweepTask) -> TaskResult:
        graphs = task.graphs
        tables = {
            table: kernel.zeros(graphs, self._points)
            if isinstance(kernel, BatchMinors)
            else kernel.exist(graphs)
            for table, kernel in self._kernels.items()
        }
        result = TaskResult(Tally(graphs=len(graphs)), [])
        with self._job.claim.imports():
            self._cross_check(task, tables)
            for sides in self._sides:
                self._judge(task, sides, tables, result)
        result.tally.test_error_bound = self._truth.error_bound
        return result

    def _judge(
        self, task: SweepTask, sides: SideTable, tables: dict[FactTable, list[Bits]], result: TaskResult
    ) -> None:
        """Enter in the result every case with sides of one size."""
        size, reads = sides.choices.size, self._fact_rows[sides.choices.size - 1]
        # [set, packed graphs]: whether the set holds no latent vertex.
        observed = pack(np.arange(1 << self._job.vertices, dtype=np.uint8)[:, None] & task.graphs.latent == 0)
        cases = observed[sides.vertex_sets]
        cases[sides.excluded] = 0
        step = max(1, _WORDS_AT_ONCE // (cases.shape[1] * max(8, len(reads))))
        failing = []
        for start in range(0, len(cases), step):
            some = slice(start, start + step)
            facts = [tables[table][size - 1].take(rows[some], axis=0) for table, rows in reads]
            failures = {part: bits & cases[some] for part, bits in self._truth.failures(facts).items()}
            counterexamples = _count_failures(result.tally, task, size, start, failures)
            result.tally.cases += _ones(cases[some])
            if self._job.minimal:
                failing.append(counterexamples.copy())
            if counterexamples.any():
                result.tally.counterexamples += _ones(counterexamples)
                for fact, (table, _) in zip(facts, reads, strict=True):
                    if table.vanishing:  # a zero at random points is not proved
                        counterexamples &= ~fact
                result.tally.proved += _ones(counterexamples)
        if self._job.minimal:
            result.failing.append(np.concatenate(failing))

    def _cross_check(self, task: SweepTask, tables: dict[FactTable, list[Bits]]) -> None:
        job, names, done = self._job, list(self._job.facts), set()
        for draw, graph in task.cross_checks:
            source = random.Random(f"cross-check {job.seed} {draw}")
            size = cross_check.choose_size(job, source)
            sides = self._sides[size - 1]
            candidates = sides.allowed[source.choices(range(len(sides.allowed)), k=cross_check.CANDIDATES)]
            truths = np.array(
                [
                    _bit(tables[table][size - 1], rows[candidates], graph)
                    for table, rows in self._fact_rows[size - 1]
                ]
            )
            candidate, facts = cross_check.choose_case(truths, source)
            case = Minor(task.graphs.graph(graph), sides[int(candidates[candidate])])
            if case not in done:
                done.add(case)
                cross_check.compare_facts(job, case, {names[i]: bool(truths[i, candidate]) for i in facts})
                self._truth.cross_check(truths[:, candidate].tolist())


def keep_freed_memory() -> None:
    """Once glibc has freed a block this large, it keeps smaller ones for reuse (see mallopt(3)).

    Otherwise every batch faults its pages in again, which takes a quarter of the time.
    """
    np.empty(30 << 20, dtype=np.uint8)


def engine_for(job: Job) -> CaseByCaseEngine | VectorizedEngine:
    return VectorizedEngine(job) if job.vectorized else CaseByCaseEngine(job)


def _fact_rows(job: Job, sides: SideTable) -> list[tuple[FactTable, IndexArray]]:
    """For each fact: its table, and the row of that table for each choice of sides."""
    tables = [(fact, FactTable.of(fact, job.order)) for fact in job.facts.values()]
    return [(table, rows_in_table(job, fact, table, sides)) for fact, table in tables]


def rows_in_table(job: Job, fact: Fact, table: FactTable, sides: SideTable) -> IndexArray:
    numbering = table.choices(job.vertices, sides.choices.size)
    as_set = np.array([numbering.sides.index(tuple(sorted(s))) for s in sides.choices.sides], np.int8)
    return numbering.number(as_set[sides.rows[:, fact.positions(job.order)]]).astype(np.int32)


def _kernel(job: Job, table: FactTable) -> BatchMinors | BatchSystems | BatchSeparators:
    shape = job.vertices, table.order, len(job.choices)
    if table.vanishing:
        return BatchMinors(*shape, moments=table.moments)
    kernel = BatchSystems if table.kind is SystemExists else BatchSeparators
    return kernel(*shape, moments=table.moments, as_printed=table.as_printed)


def _count_failures(tally: Tally, task: SweepTask, size: int, start: int, failures: dict[str, Bits]) -> Bits:
    """Tally each part's failures among the choices from `start` on, and return their union."""
    counterexamples = np.zeros_like(next(iter(failures.values())))
    for part, failing in failures.items():
        if not failing.any():
            continue
        counterexamples |= failing
        # The sparsest graphs come first, so the smallest cases lie on the first graphs that have any.
        first = np.flatnonzero(unpack(np.bitwise_or.reduce(failing), len(task.graphs)))[:SHOWN_PER_PART]
        smallest = [
            CaseNumber(edges, size, task.start + graph, start + choice)
            for graph, edges in zip(first.tolist(), task.graphs[first].edge_counts().tolist(), strict=True)
            for choice in choices_on(failing, graph)[:SHOWN_PER_PART].tolist()
        ]
        tally.add_failures(part, _ones(failing), smallest[:SHOWN_PER_PART])
    return counterexamples


def choices_on(bits: Bits, graph: int) -> IndexArray:
    """The choices whose bit is set for one graph."""
    return np.flatnonzero(_bit(bits, slice(None), graph))


def _bit(bits: Bits, rows: slice | IndexArray, graph: int) -> NDArray[np.bool_]:
    column: NDArray[np.bool_] = bits.view(np.uint8)[rows, graph // 8] >> (graph % 8) & 1 == 1
    return column


def _ones(bits: Bits) -> int:
    return int(np.bitwise_count(bits).sum())
