"""Exhaustive search from the smallest graphs upwards, as far as a fixed amount of work reaches.

Work is counted, not timed, so the range is the same on every machine.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction

from symtrek.conjectures import sum_formulas
from symtrek.conjectures.claim import Claim, Instance
from symtrek.conjectures.decision import CERTAIN, CaseDecision, decide_case
from symtrek.conjectures.enumeration import MAX_VERTICES, all_graphs
from symtrek.conjectures.facts import SumVanishes
from symtrek.conjectures.formula_search import FormulaSearch, reads_only_sum_formulas
from symtrek.conjectures.screening import iter_screened
from symtrek.conjectures.sweeps.case_by_case import iter_decisions
from symtrek.conjectures.sweeps.job import Job
from symtrek.conjectures.sweeps.run import run_job
from symtrek.conjectures.variants import nested_edges_tried, samples_labellings
from symtrek.errors import QueryError
from symtrek.limits import Budget

LARGEST_SIZE = 3

# What one claim may spend at one order, with an effort of 1. Each amount takes a fraction of a second.
_VECTORIZED_WORK = 60_000_000  # terms of expansions
_CASE_BY_CASE_WORK = 1_700  # cases
_FORMULA_WORK = 1 << 16  # residues in one array, for a sum formula on the complete graph
_FORMULA_VERTICES = 6  # each further unit of effort allows one more
_LABELLING_WORK = 3_000  # tests, for trying all the labellings of the graphs on one number of vertices


@dataclass
class Survey:
    """What is known of one claim at one order."""

    order: int | None  # None for a claim with instances of its own, and 0 for one about a graph alone
    first_only: bool = False  # whether one counterexample to any part ends the search
    parts: list[str] = field(default_factory=list)
    counterexamples: dict[str, Instance] = field(default_factory=dict)  # the smallest, by part
    probable: set[str] = field(default_factory=set)  # the parts whose counterexample is not proved
    sizes: dict[int, int] = field(default_factory=dict)  # by vertices: sides up to this size were all tried
    sampled_labellings: list[int] = field(default_factory=list)  # the vertices on which not all were tried
    nested_edges: dict[int, str] = field(default_factory=dict)  # by vertices, as `nested_edges_tried` says
    by_complete_graph: bool = False  # whether the range was covered through its complete graph
    wider: dict[str, Survey] = field(default_factory=dict)  # for some parts, a search of their own
    cases: int = 0
    undecided: int = 0
    error_bound: Fraction = CERTAIN  # on the chance of misjudging any one given case

    @property
    def vertices(self) -> int:
        return max(self.sizes, default=0)

    @property
    def size(self) -> int:
        """The largest sides tried on the largest graphs."""
        return self.sizes.get(self.vertices, 0)

    @property
    def finished(self) -> bool:
        return len(self.counterexamples) >= (1 if self.first_only else max(len(self.parts), 1))

    def is_exhaustive(self, vertices: int, size: int) -> bool:
        """Whether every labelled graph on so many vertices was tried, with all sides up to this size."""
        return (
            self.sizes.get(vertices, 0) >= (size if self.order else 1)
            and vertices not in self.sampled_labellings
            and self.nested_edges.get(vertices) not in ("sampled", "skipped")
        )

    def enter(self, decisions: Iterable[CaseDecision], budget: Budget) -> bool:
        """Count cases until the search is finished or the time is up. Return whether it should go on."""
        for decision in decisions:
            self.cases += 1
            self.undecided += decision.is_undecided
            if decision.error_bound is not self.error_bound:  # fractions are slow to compare
                self.error_bound = max(decision.error_bound, self.error_bound)
            self.parts += [part for part in decision.parts if part not in self.parts]
            for part, case in decision.failures.items():
                if part not in self.counterexamples:
                    self.counterexamples[part] = case
                    self.probable |= decision.probable & {part}
            if self.finished or budget.seconds_left <= 0:
                return False
        return True

    def mark_covered(self, job: Job) -> None:
        self.sizes[job.vertices] = len(job.choices)
        if job.choices and samples_labellings(job.claim, job.vertices, job.labellings):
            self.sampled_labellings.append(job.vertices)
        if job.choices and (nested := nested_edges_tried(job.claim, job.order, job.vertices)):
            self.nested_edges[job.vertices] = nested


def survey(
    claim: Claim,
    order: int | None,
    *,
    effort: int = 1,
    most_vertices: int | None = None,
    first_only: bool = False,
    seed: int = 0,
    cross_checks: int = 0,
    budget: Budget | None = None,
) -> Survey:
    """Cases come by vertices and then by edges, so a part's first counterexample is the smallest in range.

    On each number of vertices, `cross_checks` cases of a vectorized search are decided again singly.
    """
    found, budget = Survey(order, first_only), budget or Budget(timeout=None)
    with claim.imports():
        if order is None:
            instances = claim.instances.items if claim.instances else ()
            found.enter((decide_case(claim, [each]) for each in instances), budget)
            return found
        if reads_only_sum_formulas(claim, order):
            most = min(_FORMULA_VERTICES + effort - 1, sum_formulas.MOST_VERTICES)
            most = most if most_vertices is None else min(most, most_vertices)
            job = Job(claim, order, most, LARGEST_SIZE, seed=seed)
            cells, cases = effort * _FORMULA_WORK, effort * _CASE_BY_CASE_WORK
            FormulaSearch(found, job, cells=cells, cases=cases).run(budget)
            return found
        most = MAX_VERTICES[claim.graphs]
        levels = (
            [
                Job(claim, order, vertices, size, seed=seed, cross_checks=cross_checks)
                for size in ((1, 1) if claim.about_graph else (LARGEST_SIZE, LARGEST_SIZE - 1))
            ]
            for vertices in range(1, 1 + (most if most_vertices is None else min(most, most_vertices)))
        )
        if is_vectorized(claim, order):
            _search_vectorized(found, levels, effort * _VECTORIZED_WORK)
        else:
            _search_case_by_case(found, levels, effort, budget)
    return found


def is_vectorized(claim: Claim, order: int) -> bool:
    """Separators are left to screening, which seeks one only where the claim's truth depends on it."""
    job = Job(claim, order, vertices=1, size=1)
    return not job.reads_separators and job.vectorized


def _search_vectorized(found: Survey, levels: Iterator[list[Job]], work: int) -> None:
    count, growth = 1, 1
    for jobs in levels:
        claim = jobs[0].claim
        found.parts = found.parts or list(claim.judge(dict.fromkeys(jobs[0].facts, False)))
        # The ratio of one count of graphs to the last more than doubles with each vertex. This estimate from
        # below spares listing graphs that there is no work left for.
        if found.finished or count * growth * 2 * _terms_per_graph(jobs[-1]) > work:
            return
        graphs = all_graphs(claim.graphs, jobs[0].vertices)
        count, growth = len(graphs), len(graphs) // count
        job = next((job for job in jobs if count * _terms_per_graph(job) <= work), None)
        if job is None:
            return
        try:
            job.check()
        except QueryError:
            if not found.cases:
                raise
            return  # the tables would not fit
        report = run_job(job, graphs)
        found.mark_covered(job)
        found.cases += report.cases
        found.error_bound = max(found.error_bound, report.error_bound)
        found.parts += [part for part in report.parts if part not in found.parts]
        for part, case in report.smallest_by_part.items():
            if part not in found.counterexamples:
                found.counterexamples[part] = case
                found.probable |= {part} if case in report.probable else set()


def _terms_per_graph(job: Job) -> int:
    """The terms in an expansion of each case along its first index."""
    return sum(choices.count * choices.size ** (job.order - 1) for choices in job.choices)


def _search_case_by_case(found: Survey, levels: Iterator[list[Job]], effort: int, budget: Budget) -> None:
    work = effort * _CASE_BY_CASE_WORK
    for larger, smaller in levels:
        graphs = all_graphs(larger.claim.graphs, larger.vertices)
        job = larger if len(graphs) * _work_per_graph(larger) <= work // 4 else smaller
        job = job.with_labellings(len(graphs), work=effort * _LABELLING_WORK)
        affordable = work // max(_work_per_graph(job), 1)
        if affordable < len(graphs):  # a level that cannot be finished gets only its sparsest graphs
            affordable //= 2
        if job.facts:
            decisions = iter_screened(job, graphs[:affordable], found.counterexamples)
        else:
            decisions = (decision for _, decision in iter_decisions(job, graphs[:affordable], start=0))
        if not found.enter(decisions, budget) or affordable < len(graphs):
            return
        found.mark_covered(job)
        work -= len(graphs) * _work_per_graph(job)


def _work_per_graph(job: Job) -> int:
    """Its cases. Brute force also pays for the terms of Definition 9, and for split-treks."""
    if job.claim.about_graph:
        return 1
    literal = any(isinstance(fact, SumVanishes) for fact in job.facts.values())
    splittings = 2 ** max(job.order - 3, 0) if literal and job.claim.reads_moments(job.order) else 1
    return splittings * sum(
        choices.count * (1 + literal * math.factorial(choices.size) ** (job.order - 1) // 12)
        for choices in job.choices
    )
