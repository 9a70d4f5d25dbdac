"""Where the two routes meet: each answers by itself, and the answers are held against each other."""

from __future__ import annotations

from contextlib import suppress
from itertools import islice

from symtrek.algebra.decision import decide_minor, is_zero
from symtrek.errors import Contradiction, Undecided
from symtrek.evidence import UNDECIDED
from symtrek.graphs.graph import GraphLike
from symtrek.graphs.minor import Minor, Sides
from symtrek.limits import MAX_TERMS, TIMEOUT, WORTH_EXPANDING, Budget
from symtrek.polynomials.polynomial import Polynomial
from symtrek.treks.criterion import decide_criterion
from symtrek.treks.listing import iter_systems
from symtrek.treks.trek import TrekSystem
from symtrek.validation import check_whole_number
from symtrek.verdict import Cancellation, Verdict

_MOST_SYSTEMS = 500


def check(
    graph: GraphLike,
    sides: Sides,
    *,
    moments: bool = False,
    max_terms: int = WORTH_EXPANDING,
    timeout: float | None = TIMEOUT,
    seed: int = 0,
) -> Verdict:
    """Whether the determinant on these sides vanishes identically, by the algebra and by the criterion.

    A determinant of more than `max_terms` terms is evaluated instead of expanded. A route that reaches a
    limit is undecided, and the other still answers.

    >>> from symtrek.graphs.graph import Graph
    >>> verdict = check(Graph([(1, 2), (2, 3)]), [[2, 3], [1, 2], [1, 2]])
    >>> verdict.vanishes, verdict.predicted, verdict.predicted_as_printed
    (False, False, True)
    """
    minor = Minor.of(graph, sides, moments=moments)
    check_whole_number("max_terms", max_terms, 1)
    budget = Budget(max_terms=max(max_terms, MAX_TERMS), timeout=timeout)
    algebra = decide_minor(minor, max_terms=max_terms, seed=seed, budget=budget.within(share=0.5))
    criterion = decide_criterion(minor, as_printed=False, budget=budget)
    if {algebra.vanishes, criterion.vanishes} == {True, False}:
        raise Contradiction(f"the routes disagree on {minor}: the algebra has {algebra}, but {criterion}")

    # A system that meets nowhere, or the want of one on the signed sides, settles the printed criterion too.
    if criterion.system is None or not criterion.system.meets(as_printed=True):
        printed = criterion
    else:
        printed = decide_criterion(minor, as_printed=True, budget=budget)
        if printed.vanishes is False:
            criterion = printed  # the better witness, since it serves both
    cancels = algebra.vanishes is True and criterion.system is not None
    return Verdict(minor, algebra, criterion, printed, _cancellation(minor, budget) if cancels else None)


def vanishes(
    graph: GraphLike,
    sides: Sides,
    *,
    moments: bool = False,
    max_terms: int = MAX_TERMS,
    timeout: float | None = TIMEOUT,
) -> bool:
    """Whether the determinant vanishes identically, by the quickest route that proves it, else `Undecided`.

    >>> from symtrek.graphs.graph import Graph
    >>> vanishes(Graph([(1, 2), (2, 3)]), [[1, 2], [2, 3], [1, 2]])
    True
    """
    minor = Minor.of(graph, sides, moments=moments)
    budget = Budget(max_terms=max_terms, timeout=timeout)
    criterion = decide_criterion(minor, as_printed=False, budget=budget)
    return is_zero(minor, budget) if criterion.vanishes is UNDECIDED else criterion.vanishes


def _cancellation(minor: Minor, budget: Budget) -> Cancellation:
    by_monomial: dict[Polynomial, list[TrekSystem]] = {}
    complete = False
    with suppress(Undecided):
        systems = iter_systems(minor, avoid="signed", budget=budget)
        for system in islice(systems, _MOST_SYSTEMS):
            by_monomial.setdefault(system.monomial, []).append(system)
        complete = next(systems, None) is None
    groups = (sorted(group, key=lambda system: -system.sign) for group in by_monomial.values())
    kept = (group for group in groups if complete or sum(system.sign for system in group) == 0)
    return Cancellation(tuple(system for group in kept for system in group), complete)
