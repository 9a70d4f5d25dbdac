"""One task of random batches. The first is drawn afresh, and each later one near cases of the one before."""

from __future__ import annotations

import random
from collections.abc import Sequence
from functools import cache

import numpy as np

from symtrek.algebra.pooled import PooledMinors
from symtrek.algebra.zero_test import NonzeroAt, evaluate_minor
from symtrek.conjectures.decision import decide_case
from symtrek.conjectures.facts import Fact, SeparatorExists, SystemExists, Vanishes
from symtrek.conjectures.sampling.generation import PoolGenerator
from symtrek.conjectures.sampling.guidance import (
    ChosenCases,
    TruthArray,
    choose_evenly,
    choose_isolated_zeros,
    classify,
)
from symtrek.conjectures.sampling.plan import SearchPlan, SearchTask, is_decided_singly
from symtrek.conjectures.sampling.tally import CaseKind, SearchTally
from symtrek.conjectures.sweeps.cross_check import disagreement
from symtrek.errors import Undecided
from symtrek.evidence import collecting_error_bounds, unrecorded
from symtrek.graphs.choices import IndexArray
from symtrek.graphs.graph import Graph
from symtrek.graphs.minor import Minor
from symtrek.graphs.pools import PooledGraphs
from symtrek.limits import Budget
from symtrek.treks.pooled import PooledTreks

_KEEPS_TRIVIAL_CASES = 8  # one graph in so many; on the others they are passed over
_FACTS_PER_CROSS_CHECK = 3
_LONG_TASK = 12  # batches; in so many, the search for isolated zeros has time to arrive
_CHOSEN_EVENLY = 4  # in a long task, one case in so many


class LocalSearch:
    def __init__(self, plan: SearchPlan, task: SearchTask, budget: Budget) -> None:
        assert task.shape is not None
        self._claim, self._task, self._shape, self._budget = plan.claim, task, task.shape, budget
        self._facts = plan.facts(task.shape.order)
        self._moments = plan.claim.reads_moments(task.shape.order)
        self._points, self._error_bound = plan.points(task.shape)
        self._source = random.Random(f"batches {plan.seed} {task.number}")
        self._random = np.random.default_rng(self._source.getrandbits(128))
        self._tally = SearchTally()
        self._holds = cache(self._run_test)

    def run(self) -> SearchTally:
        task, tally = self._task, self._tally
        generator = PoolGenerator(
            self._shape,
            task.graphs,
            self._source.getrandbits(128),
            disjoint=self._claim.disjoint,
            moments=self._moments,
            polytrees=self._claim.graphs == "polytrees",
        )
        parents = None
        try:
            for _ in range(task.batches):
                if tally.found is not None or tally.cases == task.cases:
                    break
                self._budget.check_time()
                parents = self._search(generator.fresh() if parents is None else generator.near(*parents))
        except Undecided as error:
            tally.limit, tally.is_cut_short = str(error), True
        return tally

    def _search(self, graphs: PooledGraphs) -> tuple[PooledGraphs, IndexArray, IndexArray] | None:
        """Judge a batch. Return it with the cases, and their graphs, near which to search next."""
        treks = PooledTreks(graphs)
        trivial = treks.is_trivial(moments=self._moments).reshape(-1, len(graphs))
        truths = pooled_truths(
            graphs, treks, list(self._facts.values()), self._points, self._source, self._budget
        )
        classes, examples = classify([*truths, trivial])
        rows = list(zip(*(truth.ravel()[examples].tolist() for truth in truths), strict=True))

        self._judge(graphs, classes, list(map(self._holds, rows)), trivial)

        is_wanted = ~trivial.ravel()[examples]
        cases, owners = choose_evenly(classes, is_wanted | ~is_wanted.any(), self._random)
        self._cross_check(
            self._case(graphs, int(cases[0]), int(owners[0])), rows[classes[cases[0], owners[0]]]
        )
        if self._task.batches >= _LONG_TASK and (zeros := self._isolated_zeros(graphs, truths, trivial)):
            is_even = np.arange(len(graphs)) % _CHOSEN_EVENLY == 0
            cases, owners = np.where(is_even, (cases, owners), zeros)
        return (graphs, cases, owners) if is_wanted.any() else None

    def _isolated_zeros(
        self, graphs: PooledGraphs, truths: list[TruthArray], trivial: TruthArray
    ) -> ChosenCases | None:
        """If the claim reads whether a minor on all the sides vanishes: that of moments, if it reads both."""
        minors = {
            fact.moments: truth
            for fact, truth in zip(self._facts.values(), truths, strict=True)
            if isinstance(fact, Vanishes) and fact.sides is None
        }
        if not minors or not ((zero := minors[moments := max(minors)]) & ~trivial).any():
            return None
        is_cancelling = zero
        if moments and self._shape.order > 3:  # only the terms of split-treks can cancel
            apart = PooledMinors(graphs, self._source, weights_by_side=True)
            is_cancelling = apart.residues(range(self._shape.order), moments=True).reshape(zero.shape) != 0
        return choose_isolated_zeros(graphs, zero, trivial, is_cancelling, self._random)

    def _run_test(self, row: tuple[bool, ...]) -> bool | None:
        """Whether the claim holds where its facts have these truths, or None if its test is undecided."""
        try:
            with collecting_error_bounds() as bounds:
                truths = self._claim.judge(dict(zip(self._facts, row, strict=True)))
        except Undecided as error:
            self._tally.limit = str(error)
            return None
        self._tally.test_error_bound += sum(bounds)
        return all(truths.values())

    def _judge(
        self, graphs: PooledGraphs, classes: IndexArray, verdicts: list[bool | None], trivial: TruthArray
    ) -> None:
        """Count the cases that are tried, and confirm a counterexample among them."""
        tally, shape = self._tally, self._shape
        tried = ~trivial | (np.arange(len(graphs)) % _KEEPS_TRIVIAL_CASES == 0)
        if np.count_nonzero(tried) > (room := self._task.cases - tally.cases):
            tried.T.flat[np.flatnonzero(tried.T)[room:]] = False

        def where(verdict: bool | None) -> TruthArray:
            found: TruthArray = tried & np.array([each is verdict for each in verdicts])[classes]
            return found

        if False in verdicts and (failing := where(False)).any():
            self._confirm(graphs, failing)
        decided = tried & ~where(None) if None in verdicts else tried
        kind, count = CaseKind(shape.order, shape.size, shape.vertices), int(np.count_nonzero(tried))
        tally.batched += count
        tally.undecided += count - int(np.count_nonzero(decided))
        tally.decided[kind] += int(np.count_nonzero(decided))
        tally.trivial[kind] += int(np.count_nonzero(decided & trivial))
        tally.batch_error_bound = self._error_bound

    def _case(self, graphs: PooledGraphs, case: int, index: int) -> Minor:
        graph, indices = graphs.graph(index), graphs.indices(case, index)
        if self._claim.graphs == "latent":  # no fact depends on the marks
            hidden = set(graph.vertices) - {graph.vertices[v] for side in indices for v in side}
            graph = Graph(graph.edges, vertices=graph.vertices, latent=hidden)
        return Minor(graph, indices, self._moments)

    def _confirm(self, graphs: PooledGraphs, failing: TruthArray) -> None:
        """Decide exactly, by the routes for a single case, the counterexample with the fewest edges."""
        cases, owners = np.nonzero(failing)
        sparsest = graphs.edges.sum(axis=(0, 1))[owners].argmin()
        case = self._case(graphs, int(cases[sparsest]), int(owners[sparsest]))
        decision = decide_case(self._claim, [case], budget=self._budget)
        if decision.is_undecided:
            raise Undecided(f"the counterexample {case.as_arguments()} is not confirmed: {decision.limit}")
        if not decision.failures:
            row = tuple(self._claim.arguments(case, self._budget).values())
            if self._holds(row) is False:
                raise self._claim.inconsistent_on(case)
            raise disagreement(case, f"a counterexample to {self._claim.id}", "it is none")
        self._tally.found, self._tally.is_found_in_batch = case, True

    def _cross_check(self, case: Minor, row: tuple[bool, ...]) -> None:
        """Both kernels read the same arrays, so each fact is compared, and not only the claim's truth."""
        facts = list(zip(self._facts.items(), row, strict=True))
        for (name, fact), truth in self._source.sample(facts, min(len(facts), _FACTS_PER_CROSS_CHECK)):
            if isinstance(fact, Vanishes):  # an expansion could take minutes on so many vertices
                with unrecorded():
                    single = not isinstance(evaluate_minor(fact.minor(case), budget=self._budget), NonzeroAt)
            else:
                single = fact.decide(case, self._budget)
            if single != truth:
                raise disagreement(case, f"{name} to be {truth}", f"it is {single}")
        self._tally.cross_checks += 1


def pooled_truths(
    graphs: PooledGraphs,
    treks: PooledTreks,
    facts: Sequence[Fact],
    points: int,
    source: random.Random,
    budget: Budget,
) -> list[TruthArray]:
    """The truth of each fact in each case. A minor counts as zero if it is zero at so many random points."""
    shape = graphs.shape
    minors = [PooledMinors(graphs, source) for _ in range(points)]

    def singly(fact: Fact) -> TruthArray:
        truths = [
            [fact.decide(Minor(graph, graphs.indices(case, index)), budget) for case in range(shape.cases)]
            for index, graph in enumerate(map(graphs.graph, range(len(graphs))))
        ]
        return np.array(truths).T

    def at_once(fact: Fact) -> TruthArray:
        budget.check_time()
        sides = fact.positions(shape.order)
        if isinstance(fact, SystemExists):
            table = treks.has_system(sides, moments=fact.moments, as_printed=fact.as_printed)
        elif isinstance(fact, SeparatorExists):
            table = treks.has_separator(sides, moments=fact.moments, as_printed=fact.as_printed)
        else:
            table = np.logical_and.reduce([at.residues(sides, moments=fact.moments) == 0 for at in minors])
        table = np.expand_dims(table, tuple(range(len(sides), shape.order)))
        table = np.moveaxis(table, range(len(sides)), sides)
        return np.broadcast_to(table, (*shape.choices, len(graphs))).reshape(-1, len(graphs))

    return [singly(fact) if is_decided_singly(fact, shape) else at_once(fact) for fact in facts]
