"""The status of each statement, computed afresh."""

from __future__ import annotations

from collections.abc import Callable

from symtrek.claims.catalogue import find_claim, paper_claims
from symtrek.claims.claim import Claim
from symtrek.errors import QueryError
from symtrek.search.survey import Survey, is_wholesale, survey
from symtrek.search.verification import Statement, Verification

_HIGHEST_ORDER = 6
_HIGHEST_ORDER_ONE_BY_ONE = 5
_EFFORT_FOR_A_WITNESS = 12  # the search for one ends as soon as it is found


def verify(
    *claims: Claim | str,
    effort: int = 1,
    workers: int | None = None,
    seed: int = 0,
    progress: Callable[[int, int], None] | None = None,
) -> Verification:
    """Search for the smallest counterexample to each part of each claim, at each order.

    With no claims, those are the paper's statements and their corrected forms. The work grows with `effort`,
    and the range with it. `workers` defaults to all cores. `progress(done, total)` counts searches.

    >>> verify("example-8", "theorem-41").to_json()[1]["status"]
    'refuted'
    """
    if not isinstance(effort, int) or effort < 1:
        raise QueryError(f"effort must be a whole number, 1 or more, got {effort!r}")
    chosen = list(map(find_claim, claims)) or paper_claims()
    searches = [(i, order) for i, claim in enumerate(chosen) for order in _orders(claim)]
    progress = progress or (lambda done, total: None)
    progress(0, len(searches))
    found: list[list[Survey]] = [[] for _ in chosen]
    for done, (i, order) in enumerate(searches, start=1):
        found[i].append(_search(chosen[i], order, effort, seed))
        progress(done, len(searches))
    return Verification(tuple(map(Statement, chosen, map(tuple, found))))


def _orders(claim: Claim) -> tuple[int | None, ...]:
    if claim.instances is not None:
        return (None,)
    quick = is_wholesale(claim, claim.orders_up_to(2)[0])
    return claim.orders_up_to(_HIGHEST_ORDER if quick else _HIGHEST_ORDER_ONE_BY_ONE)


def _search(claim: Claim, order: int | None, effort: int, seed: int) -> Survey:
    if claim.denies is not None:
        return survey(claim.denies, order, effort=effort * _EFFORT_FOR_A_WITNESS, seed=seed)
    return survey(claim, order, effort=effort, seed=seed)
