"""Deciding whether a trek system without sided intersection exists."""

from __future__ import annotations

from dataclasses import dataclass

from symtrek.errors import Contradiction
from symtrek.graphs.graph import GraphLike
from symtrek.graphs.minor import Minor, Sides
from symtrek.limits import TIMEOUT, Budget
from symtrek.treks.network import Paths
from symtrek.treks.separators import Separator, checked_separator
from symtrek.treks.strategy import decide
from symtrek.treks.trek import Trek, TrekSystem, disjoint_sides, is_trek_system


@dataclass(frozen=True, slots=True)
class Search:
    """A system, or else that none exists; a separator comes with that where the search met one.

    `method` is "trek system", "separator", "exhaustive search" or "exact solver". The last two are
    refutations with no witness.
    """

    system: TrekSystem | None
    separator: Separator | None
    method: str


def find_trek_system(
    graph: GraphLike,
    sides: Sides,
    *,
    moments: bool = False,
    as_printed: bool = False,
    timeout: float | None = TIMEOUT,
) -> TrekSystem | None:
    """A system with no intersection on a signed side, or None if there is none.

    With `as_printed` no side may hold an intersection, as in Theorem 18. With `moments` the system is
    one of split-treks. Raises `Undecided` at the time limit.

    >>> from symtrek.graphs.graph import Graph
    >>> chain, sides = Graph([(1, 2), (2, 3)]), [[2, 3], [1, 2], [1, 2]]
    >>> find_trek_system(chain, sides).meets(as_printed=True)
    True
    >>> print(find_trek_system(chain, sides, as_printed=True))
    None
    """
    minor = Minor.of(graph, sides, moments=moments)
    return search_system(minor, as_printed=as_printed, budget=Budget(timeout=timeout)).system


def search_system(minor: Minor, *, as_printed: bool = False, budget: Budget) -> Search:
    """`find_trek_system` for a minor, with how the answer is known."""
    route, paths, cuts = decide(minor, as_printed=as_printed, budget=budget, want_system=True)
    if paths:
        return Search(_checked_system(minor, paths, as_printed=as_printed), None, "trek system")
    if cuts:
        return Search(None, checked_separator(minor, cuts, as_printed=as_printed), "separator")
    return Search(None, None, route)


def _checked_system(minor: Minor, paths: Paths, *, as_printed: bool) -> TrekSystem:
    paths.sort(key=lambda trek: minor.indices[0].index(trek[0][-1]))
    system = TrekSystem(minor, tuple([Trek.from_indices(minor, trek) for trek in paths]))
    if not is_trek_system(system, disjoint=disjoint_sides(minor.order, as_printed=as_printed)):
        raise Contradiction(f"the treks {system} found for {minor} are not a system without intersection")
    return system
