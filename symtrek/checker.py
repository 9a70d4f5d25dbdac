"""Where the two routes meet: each answers by itself, and the answers are held against each other."""

from __future__ import annotations

from contextlib import suppress
from itertools import islice

from symtrek.algebra.decision import decide_minor, is_zero
from symtrek.algebra.error_bounds import ZeroAtPoints
from symtrek.algebra.zero_test import confirm_zero
from symtrek.errors import Contradiction, Undecided
from symtrek.evidence import IN_USER_CODE, UNDECIDED, record_error_bound, unrecorded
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
    """Decide whether det C[S1; ...; Sk] is identically zero, by algebra and by trek systems.

    The two routes work independently, and their answers are held against each other. A route that reaches a
    limit is undecided, and the other still answers.

    Parameters
    ----------
    graph : Graph or networkx.DiGraph
    sides : k >= 2 lists of n distinct vertices each
        The index sets S1, ..., Sk of the subtensor. Their order can change the sign and, at odd k, it matters
        which of them is the first.
    moments : bool
        Use the moment tensor N instead of the cumulant tensor C.
    max_terms : int
        A determinant with more terms is evaluated at random points instead of expanded.
    timeout : float or None
        The seconds for both routes together.
    seed : int
        The seed of the random points.

    Returns
    -------
    Verdict
        `.vanishes` is the answer, `.evidence` says how it is known, and `.witness` is a trek system or a
        separator.

    Raises
    ------
    Contradiction
        If the routes disagree, which would be a fault in symtrek or in the corrected criterion.

    Examples
    --------
    >>> import symtrek as st
    >>> verdict = st.check(st.parse_graph("1 -> 2 -> 3"), [[2, 3], [1, 2], [1, 2]])
    >>> verdict.vanishes, verdict.predicted, verdict.predicted_as_printed
    (False, False, True)
    """
    minor = Minor.of(graph, sides, moments=moments)
    seed = check_whole_number("seed", seed, 0)
    budget = Budget.for_evaluation(max_terms=max_terms, timeout=timeout)
    with unrecorded():  # the criterion may yet prove what is only probable here
        algebra = decide_minor(minor, max_terms=max_terms, seed=seed, budget=budget.within(share=0.5))
    criterion = decide_criterion(minor, as_printed=False, budget=budget)
    if {algebra.vanishes, criterion.vanishes} == {True, False}:
        raise Contradiction(f"the routes disagree on {minor}: the algebra has {algebra}, but {criterion}")

    # The printed criterion needs its own search only if the system that was found meets on the unsigned side.
    if criterion.system is None or not criterion.system.meets(as_printed=True):
        printed = criterion
    else:
        printed = decide_criterion(minor, as_printed=True, budget=budget)
        if printed.vanishes is False:
            criterion = printed  # the better witness, since it serves both
    if isinstance(algebra.evaluation, ZeroAtPoints) and criterion.vanishes is UNDECIDED:
        record_error_bound(algebra.evaluation.error_bound)
    # With a cycle the determinant is not the sum over the systems, so they need not cancel among themselves.
    cancels = algebra.vanishes is True and criterion.system is not None and minor.graph.is_acyclic
    return Verdict(minor, algebra, criterion, printed, _cancellation(minor, budget) if cancels else None)


def vanishes(
    graph: GraphLike,
    sides: Sides,
    *,
    moments: bool = False,
    max_terms: int = MAX_TERMS,
    timeout: float | None = TIMEOUT,
) -> bool:
    """Whether det C[S1; ...; Sk] is identically zero, as a bare bool, by the quickest route that proves it.

    Within a claim the algebra alone decides, so that a claim about the criterion cannot confirm itself.

    Parameters
    ----------
    graph : Graph or networkx.DiGraph
    sides : k >= 2 lists of n distinct vertices each
        The index sets S1, ..., Sk of the subtensor. At odd k it matters which of them is the first.
    moments : bool
        Use the moment tensor N instead of the cumulant tensor C.
    max_terms : int
        The most terms to expand, where only the algebra can decide.
    timeout : float or None
        The seconds that it may take.

    Returns
    -------
    bool

    Raises
    ------
    Undecided
        If a limit is reached before there is a proof.

    Examples
    --------
    >>> import symtrek as st
    >>> st.vanishes(st.parse_graph("1 -> 2 -> 3"), [[1, 2], [2, 3], [1, 2]])
    True
    """
    minor = Minor.of(graph, sides, moments=moments)
    budget = Budget(max_terms=max_terms, timeout=timeout)
    if IN_USER_CODE.get():
        return is_zero(minor, budget)
    criterion = decide_criterion(minor, as_printed=False, budget=budget)
    if criterion.vanishes is True:
        confirm_zero(minor, "the criterion", budget)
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
