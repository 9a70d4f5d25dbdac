"""Random search for a counterexample."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import cache

from symtrek.conjectures.catalogue import find_claim
from symtrek.conjectures.claim import Claim
from symtrek.conjectures.decision import CERTAIN, CaseDecision, decide_case
from symtrek.conjectures.falsification import CaseCount, Falsification
from symtrek.conjectures.reports import no_room
from symtrek.conjectures.sampling.plan import MOST_VERTICES, SearchPlan
from symtrek.conjectures.sampling.run import run_search
from symtrek.conjectures.sampling.tally import SearchTally
from symtrek.conjectures.shrinking import shrunk_by_hypothesis, smallest
from symtrek.conjectures.sweeps.dispatch import check_one_place
from symtrek.conjectures.workers import count_workers
from symtrek.errors import QueryError, Undecided, option
from symtrek.files import FilePath
from symtrek.graphs.minor import Minor
from symtrek.limits import TIMEOUT, Budget
from symtrek.validation import check_whole_number

_SIZE = 3
_HIGHEST_ORDER = 5
_MOST_SIDES = 50
_MOST_CASES = 10**15


def falsify(
    claim: Claim | str,
    *,
    order: int | None = None,
    seed: int = 0,
    cases: int | None = None,
    vertices: int | None = None,
    size: int | None = None,
    timeout: float | None = TIMEOUT,
    workers: int | None = None,
    checkpoint: FilePath | None = None,
    scheduler: str | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Falsification:
    """Test a claim on random cases, and shrink the first counterexample.

    Hypothesis draws first. A claim of facts then gets millions of cases in batches,
    where minors are evaluated modulo random primes. A counterexample is always decided again, exactly.

    Parameters
    ----------
    claim : Claim or str
        A function under `@claim`, an id such as "theorem-18", or "file.py:name".
    order : int, optional
        The number of sides. By default all of the claim's orders are tried, or those from 2 to 5.
    seed : int
        The seed of every random choice.
    cases : int, optional
        How many cases to try. Up to 5,000, Hypothesis draws them all. By default there are as many as take a
        few seconds in batches, or 5,000 for a claim that gets none.
    vertices : int, optional
        The most vertices in a graph, up to 60. By default there is room for disjoint sides and two more
        vertices, and in batches for at least 14.
    size : int, optional
        The most vertices in one side; 3 by default.
    timeout : float or None
        Seconds for the whole search. After that it is undecided, unless it has found a counterexample.
    workers : int, optional
        The number of processes. By default the search runs in this one.
    checkpoint : path, optional
        A file in which progress is saved. If it exists, the search resumes from it.
    scheduler : str, optional
        The address of a Dask scheduler, whose workers are used in place of this machine's.
    progress : callable, optional
        Called as `progress(done, total)`, with counts of cases. Without `cases` the total is an estimate.

    Returns
    -------
    Falsification
        `.counterexample` has `.graph` and `.sides`, or is None. `.orders`, `.vertices` and `.size` give the
        range that was reached, which can be less than the one asked for.

    Raises
    ------
    QueryError
        If an option is malformed, or the claim's test raises an error or gives two answers in one case.
    FileError
        If the checkpoint is damaged, or belongs to another range or to an edited claim.

    Examples
    --------
    >>> import symtrek as st
    >>> print(st.falsify("theorem-18", order=3).counterexample.graph)
    1 -> 2; 2 -> 3
    """
    claim = find_claim(claim)
    orders = tuple(map(claim.check_order, claim.orders_up_to(_HIGHEST_ORDER) if order is None else [order]))
    if not claim.about_graph:
        check_whole_number(option("order"), max(orders), 1, _MOST_SIDES)
    elif size is not None:
        raise QueryError(f"{claim.id} is about a graph alone, so it takes no {option('size')}")
    size = _SIZE if size is None else check_whole_number(option("size"), size, 1, MOST_VERTICES)
    plan = SearchPlan(
        claim,
        orders,
        None if vertices is None else check_whole_number(option("vertices"), vertices, 1, MOST_VERTICES),
        1 if claim.about_graph else min(size, claim.max_size or size),
        check_whole_number(option("seed"), seed, 0),
        None if cases is None else check_whole_number(option("cases"), cases, 1, _MOST_CASES),
    )
    check_one_place(workers, scheduler)
    workers = 1 if workers is None else count_workers(workers)
    budget = Budget(timeout=timeout)

    with claim.imports():
        if plan.orders:
            tally = run_search(plan, budget, workers, scheduler, checkpoint, progress or (lambda *_: None))
        else:
            tally = SearchTally(limit=no_room(min(orders), plan.most_vertices(min(orders))))
        case, decision, is_fewest = None, CaseDecision(), False
        if tally.found is not None:
            case, decision, is_fewest = _shrink(plan, tally, tally.found, budget)
    error_bound = tally.test_error_bound + (decision.error_bound if case else tally.batch_error_bound)
    return Falsification(
        claim=claim,
        counts=tuple(
            CaseCount(*kind, count, count - tally.trivial[kind])
            for kind, count in sorted(tally.decided.items())
        ),
        seed=plan.seed,
        undecided=tally.undecided,
        batched=tally.batched,
        cross_checks=tally.cross_checks,
        error_bound=CERTAIN if decision.is_proved_counterexample else min(Fraction(1), error_bound),
        uses_probable_answers=bool(tally.test_error_bound),
        limit=tally.limit,
        counterexample=case,
        parts=tuple(decision.failures),
        swept_orders=orders if is_fewest else (),
    )


def _shrink(
    plan: SearchPlan, tally: SearchTally, case: Minor, budget: Budget
) -> tuple[Minor, CaseDecision, bool]:
    """The shrunk counterexample, its decision, and whether none has fewer vertices."""
    claim = plan.claim

    @cache
    def refutes(smaller: Minor) -> bool:
        if budget.seconds_left <= 0:
            return False
        decision = decide_case(claim, [smaller], budget=budget)
        tally.test_error_bound += decision.error_bound
        return bool(decision.failures)

    if tally.is_found_in_batch:
        case = shrunk_by_hypothesis(claim, case, refutes, plan.seed, budget)
    case, is_fewest = smallest(claim, case, refutes, plan.asked_orders, plan.seed, budget)
    decision = decide_case(claim, [case])
    if decision.is_undecided:
        raise Undecided(f"the counterexample {case.as_arguments()} is not confirmed: {decision.limit}")
    if not decision.failures:
        raise claim.inconsistent_on(case)
    return case, decision, is_fewest
