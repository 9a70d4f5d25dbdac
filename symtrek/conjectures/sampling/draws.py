"""One task of cases that Hypothesis draws, each decided exactly."""

from __future__ import annotations

import hashlib
import itertools
from collections.abc import Callable
from typing import Any

import hypothesis
from hypothesis import strategies as hs

from symtrek import strategies
from symtrek.conjectures.claim import CYCLIC_CLASSES, GraphClass
from symtrek.conjectures.decision import CaseDecision, decide_case
from symtrek.conjectures.sampling.plan import FEW_VERTICES, SearchPlan, SearchTask
from symtrek.conjectures.sampling.tally import CaseKind, SearchTally
from symtrek.graphs.graph import Graph
from symtrek.graphs.minor import Minor
from symtrek.limits import Budget
from symtrek.treks.separators import is_trivial

_MOST_SHRINKING_ATTEMPTS = 300  # what is left to do after so many, `shrinking.smallest` does sooner
_TINY = 3  # on so few vertices Hypothesis can run out of cases
_MOST_EXTRA_EDGES = 3  # of a sparse graph, beyond those of a forest
_MOST_ON_AN_EDGE: dict[GraphClass, int] = {"mixed": 4, "admgs": 2, "dmgs": 2}


class _Refuted(Exception):
    """Tells Hypothesis to shrink this case."""


class _Stop(BaseException):
    """Ends the search at once. Hypothesis lets through only what is not an `Exception`."""


def find_with_hypothesis(
    cases: hs.SearchStrategy[Minor], refutes: Callable[[Minor], bool], count: int, seed: int, budget: Budget
) -> Minor | None:
    """Try up to so many cases while there is time, and shrink the first that refutes."""
    found: list[Minor] = []
    errors: list[Exception] = []
    attempts = itertools.count()

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=count,
        database=None,
        deadline=None,
        derandomize=False,
        phases=[hypothesis.Phase.generate, hypothesis.Phase.shrink],
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
        report_multiple_bugs=False,
    )
    @hypothesis.given(cases)
    def holds(case: Minor) -> None:
        if budget.seconds_left <= 0 or (found and next(attempts) == _MOST_SHRINKING_ATTEMPTS):
            raise _Stop
        try:
            refuted = refutes(case)
        except Exception as error:  # Hypothesis would try again, and an error that came once would be lost
            errors.append(error)
            raise _Stop from None
        if refuted:
            found.append(case)
            raise _Refuted

    try:
        holds()
    except (_Stop, hypothesis.errors.Unsatisfiable):
        pass
    except (_Refuted, hypothesis.errors.Flaky):
        if not found:  # otherwise the caller decides it again, and so catches a random test
            raise
    if errors:
        raise errors[0]
    return found[-1] if found else None  # Hypothesis runs its smallest last


def run_draws(
    plan: SearchPlan, task: SearchTask, budget: Budget, known: dict[Minor, CaseDecision]
) -> SearchTally:
    """The counts are those of the cases up to the first counterexample.

    `known` keeps the decisions of a claim about a graph alone, so that its test runs once for each graph.
    """
    claim, tally = plan.claim, SearchTally()

    def refutes(case: Minor) -> bool:
        if (decision := known.get(case)) is None:
            decision = decide_case(claim, [case], budget=budget)
            tally.test_error_bound += decision.error_bound
            if claim.about_graph:
                known[case] = decision
        if tally.found is None:
            _count(tally, case, decision)
            tally.found = case if decision.failures else None
        return bool(decision.failures)

    cases = _cases(plan).map(lambda pair: claim.case(*pair))
    tally.found = find_with_hypothesis(cases, refutes, task.cases, plan.seed + (task.number << 64), budget)
    if budget.seconds_left <= 0 and (tally.draws < task.cases or tally.limit):
        tally.limit, tally.is_cut_short = str(budget.out_of_time()), True
    elif not tally.draws:
        tally.limit = f"no random graph had room for the sides of {claim.id}"
    # Hypothesis also stops early if it must reject many draws, which is no reason to leave out the batches.
    is_tiny = (plan.vertices or FEW_VERTICES) <= _TINY
    tally.is_exhausted = tally.draws < task.cases and (is_tiny or not plan.has_batches)
    return tally


def _count(tally: SearchTally, case: Minor, decision: CaseDecision) -> None:
    kind = None if decision.is_undecided else CaseKind.of(case)
    tally.draws += 1
    if kind is None:
        tally.limit = decision.limit
    if not case.order:
        tally.graphs[hashlib.blake2b(str(case.graph).encode(), digest_size=8).hexdigest()] = kind
    elif kind is None:
        tally.undecided += 1
    else:
        tally.decided[kind] += 1
        tally.trivial[kind] += is_trivial(case)


def _cases(plan: SearchPlan) -> hs.SearchStrategy[tuple[Graph, Any]]:
    """Graphs of every density on as many vertices as were asked for.

    In the default range those have few vertices, and the larger graphs are sparse: a claim's test may expand
    polynomials, and on a large dense graph that would not end. If batches follow, the larger graphs are
    left to them.
    """
    claim = plan.claim

    def with_sides(graphs: hs.SearchStrategy[Graph], order: int, least: int) -> hs.SearchStrategy[Any]:
        if claim.about_graph:
            return hs.tuples(graphs)
        return strategies.cases(graphs, order, min_size=least, max_size=plan.size, disjoint=claim.disjoint)

    def at_order(order: int) -> hs.SearchStrategy[Any]:
        least, most = plan.fewest_vertices(order, 1), plan.most_vertices(order)
        dense = plan.vertices or max(FEW_VERTICES, least)
        small = with_sides(strategies.graphs(claim.graphs, min_vertices=least, max_vertices=dense), order, 1)
        if dense == most or plan.has_batches:
            return small
        large = [
            with_sides(_sparse_graphs(claim.graphs, max(needed, dense + 1), most, needed), order, size)
            for size in plan.sizes(order)[1:] or [1]
            for needed in [plan.fewest_vertices(order, size)]
        ]
        # Few vertices leave disjoint sides no room to grow.
        kinds = [small] * (1 if claim.disjoint else 7) + [hs.one_of(large)]
        return hs.sampled_from(range(len(kinds))).flatmap(kinds.__getitem__)

    by_order = {order: at_order(order) for order in plan.orders}
    return hs.sampled_from(plan.orders).flatmap(by_order.__getitem__)


@hs.composite
def _sparse_graphs(draw: hs.DrawFn, graph_class: GraphClass, least: int, most: int, observed: int) -> Graph:
    """A forest with a few more edges of the kinds that the class allows, and so many observed vertices."""
    if graph_class == "polytrees":
        return draw(strategies.polytrees(min_vertices=least, max_vertices=most))
    count = draw(hs.integers(least, most))

    def groups(largest: int) -> list[list[int]]:
        group = hs.lists(hs.integers(0, count - 1), min_size=2, max_size=largest, unique=True)
        return draw(hs.lists(group, max_size=_MOST_EXTRA_EDGES))

    edges = {(draw(hs.integers(0, v - 1)), v) for v in range(draw(hs.integers(1, 4)), count)}
    edges |= {(u, v) if graph_class in CYCLIC_CLASSES else (min(u, v), max(u, v)) for u, v in groups(2)}
    joined = groups(_MOST_ON_AN_EDGE[graph_class]) if graph_class in _MOST_ON_AN_EDGE else []
    hidden = draw(hs.integers(0, min(count - observed, count // 2))) if graph_class == "latent" else 0
    label = draw(hs.permutations(range(1, count + 1)))
    multidirected = [[label[v] for v in edge] for edge in joined]
    return Graph([(label[u], label[v]) for u, v in edges], multidirected, label, label[:hidden])
