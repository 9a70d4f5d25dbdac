"""Passing quickly over the cases in which a claim of facts holds, when not all its facts are vectorized.

Minors are still evaluated for all graphs and sides at once. The other facts are decided singly, and only
where the claim's truth depends on them. A case that may fail is then decided exactly, as in any search.
"""

from __future__ import annotations

import itertools
import random
from collections.abc import Container, Iterator

import numpy as np
from numpy.typing import NDArray

from symtrek.algebra.batch import BatchMinors, chance_of_false_zero, random_point
from symtrek.algebra.model import Model
from symtrek.algebra.model_at import ModelAt, random_values
from symtrek.conjectures.claim import CYCLIC_CLASSES
from symtrek.conjectures.decision import CaseDecision, decide_case
from symtrek.conjectures.facts import Vanishes, VanishesOnCanonicalDag
from symtrek.conjectures.sweeps.cross_check import compare_facts
from symtrek.conjectures.sweeps.engine import rows_in_table
from symtrek.conjectures.sweeps.job import FactTable, Job, SideTable, count_cases, fewest_points
from symtrek.conjectures.sweeps.truth_table import PartialRow, TruthTable
from symtrek.errors import Undecided
from symtrek.graphs.batch import GraphBatch, unpack
from symtrek.graphs.canonical import canonical_dag
from symtrek.graphs.choices import multisets
from symtrek.graphs.minor import Minor
from symtrek.limits import Budget


def iter_screened(job: Job, graphs: GraphBatch, refuted: Container[str]) -> Iterator[CaseDecision]:
    """Every case on these graphs, in order. Failures of the `refuted` parts may be left out."""
    if not len(graphs) or not job.choices:
        return
    names, tables = list(job.facts), _ZeroTables(job, graphs)
    truth, budget = TruthTable(job.claim, names), Budget(timeout=None)
    total = count_cases(graphs, tables.sides)
    sampled = set(random.Random(f"cross-check {job.seed}").sample(range(total), min(total, job.cross_checks)))
    numbers = itertools.count()

    def may_fail(row: PartialRow) -> bool:
        return not all(part in refuted for part in truth.may_fail(row))

    def holds(case: Minor, row: PartialRow) -> bool:
        while may_fail(row):
            if (i := truth.next_fact(row)) is None:
                return False
            try:
                row = (*row[:i], job.facts[names[i]].decide(case, budget), *row[i + 1 :])
            except Undecided:
                return False
        return True

    for index, graph in enumerate(graphs):
        for sides in tables.sides:
            for choice, row in tables.iter_rows(sides, index):
                case = job.case(graph, sides[choice])
                is_passed = holds(case, row)
                if next(numbers) in sampled or not is_passed:
                    compare_facts(job, case, {a: b for a, b in zip(names, row, strict=True) if b is not None})
                if is_passed:
                    bound = (
                        tables.error_bound + truth.error_bound if truth.error_bound else tables.error_bound
                    )
                    yield CaseDecision(truth.parts, error_bound=bound)
                else:
                    yield decide_case(job.claim, [case])


class _ZeroTables:
    """For each fact that says that a minor vanishes, whether it is zero at random points, in every case."""

    def __init__(self, job: Job, graphs: GraphBatch) -> None:
        self._job, self._graphs, self._source = job, graphs, random.Random(job.seed)
        self.sides = [SideTable(choices, disjoint=job.claim.disjoint) for choices in job.choices]
        facts = {
            name: fact
            for name, fact in job.facts.items()
            if type(fact) is Vanishes or type(fact) is VanishesOnCanonicalDag
        }
        size, cyclic = len(job.choices), job.claim.graphs in CYCLIC_CLASSES
        self._points, self.error_bound = fewest_points(
            [
                chance_of_false_zero(
                    self._most_vertices(fact),
                    len(fact.positions(job.order)),
                    size,
                    moments=fact.moments,
                    cyclic=cyclic,
                )
                for fact in facts.values()
            ]
        )
        self._zeros = {name: self._tabulate(fact) for name, fact in facts.items()}

    def iter_rows(self, sides: SideTable, graph: int) -> Iterator[tuple[int, PartialRow]]:
        """Each choice of sides on one graph, with its facts. Those without a table are None."""
        allowed = sides.allowed_without(int(self._graphs.latent[graph]))
        columns = [
            self._zeros[name][sides.choices.size - 1][allowed, graph].tolist()
            if name in self._zeros
            else [None] * len(allowed)
            for name in self._job.facts
        ]
        return zip(allowed.tolist(), zip(*columns, strict=True), strict=True)

    def _most_vertices(self, fact: Vanishes | VanishesOnCanonicalDag) -> int:
        """Those of a graph whose path sums are at least as large as any that the fact meets.

        In a canonical DAG, m latent roots make a path one edge longer, and the paths m + 1 times as many.
        """
        if isinstance(fact, Vanishes):
            return self._job.vertices
        edges = int(np.bitwise_count(self._graphs.multidirected).max())
        return self._job.vertices + 1 + (edges * fact.copies_for(len(self.sides))).bit_length()

    def _tabulate(self, fact: Vanishes | VanishesOnCanonicalDag) -> list[NDArray[np.bool_]]:
        """By size, [choice of the job, graph]."""
        job, graphs = self._job, self._graphs
        table = FactTable(Vanishes, len(fact.positions(job.order)), fact.moments, as_printed=False)
        kernel = BatchMinors(job.vertices, table.order, len(self.sides), moments=fact.moments)
        points = [random_point(job.vertices, table.order, self._source) for _ in range(self._points)]
        if isinstance(fact, Vanishes):
            zeros = [unpack(words, len(graphs)) for words in kernel.zeros(graphs, points)]
        else:
            copies = [fact.copies_for(sides.choices.size) for sides in self.sides]
            primes = [point.prime for point in points]
            by_copies = {each: self._on_canonical_dags(kernel, each, primes) for each in sorted(set(copies))}
            zeros = [by_copies[each][n] for n, each in enumerate(copies)]
        return [
            each[rows_in_table(job, fact, table, sides)]
            for each, sides in zip(zeros, self.sides, strict=True)
        ]

    def _on_canonical_dags(
        self, kernel: BatchMinors, copies: int, primes: list[int]
    ) -> list[NDArray[np.bool_]]:
        dags = [canonical_dag(graph, copies=copies) for graph in self._graphs]
        # The observed vertices keep their positions, since numbers sort before the names of the latent ones.
        indices = list(map(tuple, multisets(self._job.vertices, kernel.order).tolist()))
        zeros = [np.ones((choices.count, len(dags)), dtype=np.bool_) for choices in kernel.choices]
        for prime in primes:
            models = (ModelAt(Model(dag), prime, random_values(self._source, prime)) for dag in dags)
            entries = [list(map(at.moment if kernel.moments else at.cumulant, indices)) for at in models]
            for table, minors in zip(
                zeros, kernel.minors(np.array(entries, np.uint64).T, prime), strict=True
            ):
                table &= minors == 0
        return zeros
