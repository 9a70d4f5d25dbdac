"""The order in which the methods are tried, the cheapest first. Whichever answers is exact."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import count, cycle
from typing import NamedTuple

from symtrek.evidence import Unknown
from symtrek.graphs.minor import Minor
from symtrek.limits import Budget
from symtrek.treks.branching import TooManySteps, branch_for_separator, branch_for_system
from symtrek.treks.exchange import Exchange
from symtrek.treks.greedy import Packing, cut_one_side, cut_two_sides, cut_where_stuck
from symtrek.treks.network import Cuts, Network, Paths
from symtrek.treks.order_two import TrekFlow

# Effort is counted in steps, never in seconds, so that every machine gives the same witness.
SMALL = 16  # with at most so many ancestors a side, branching comes first, except for large sides of moments
BRANCHING_WORK = 10**9  # steps times ancestors squared: larger graphs have dearer steps and less to gain
EXCHANGES = 70  # in one turn of the local search, or four for each trek if that is fewer
MATCHING_BATCHES = 150  # of the search for a matching, before the solver is loaded
MOST_MATCHING_TOPS = 20_000  # past this, that search could need too much memory
GROWTH = 6  # of the effort, from one round to the next


class Decision(NamedTuple):
    """A system, a separator, or neither if what was asked for does not exist."""

    method: str
    paths: Paths | None = None
    cuts: Cuts | None = None


def run_methods(minor: Minor, *, as_printed: bool, budget: Budget, want_system: bool) -> Decision:
    """Whether a system exists or, without `want_system`, a separator. Either one rules out the other."""
    if minor.order == 2:
        flow = TrekFlow(minor.graph.indexed, minor.indices[0], minor.indices[1], budget)
        if flow.size < minor.size:
            return Decision("flow", cuts=flow.cuts())
        return Decision("flow", flow.paths() if want_system else None)

    network = Network(minor, as_printed=as_printed, budget=budget)
    packing = Packing(network)
    packing.fill(network.tops(network.everything))
    if network.split:
        packing.fill_with_split_treks()
    if len(packing.treks) == minor.size:
        return Decision("greedy", packing.system() if want_system else None)
    if cuts := cut_one_side(network):
        return Decision("flow", cuts=cuts)

    ancestors = network.count_ancestors()
    exchange, single_ends = Exchange(packing), None
    if ancestors > SMALL * minor.order or (network.split and minor.size > 3):
        if not network.split:
            if cuts := cut_where_stuck(network, packing.tops_with_room()) or cut_two_sides(network):
                return Decision("flow", cuts=cuts)
            single_ends = network.single_ends() if want_system else None
        if not single_ends and (decision := _exchange(exchange, turns=1)):
            return decision
    with suppress(TooManySteps):
        if ancestors <= SMALL * minor.order or minor.size <= 4:
            return _branch(network, BRANCHING_WORK // ancestors**2, want_system)
    if not want_system:
        return _in_rounds(_exchanges(exchange), _solver_for_separator(network))
    if single_ends and len(single_ends) <= MOST_MATCHING_TOPS:
        methods = [_matchings(network, single_ends), _solver_for_system(exchange)]
        # Each batch adds one trek, so for a large n the first turn would end before the last trek.
        return _in_rounds(*(methods if minor.size < MATCHING_BATCHES else reversed(methods)))
    return _in_rounds(_exchanges(exchange), _solver_for_system(exchange))


def _exchange(exchange: Exchange, turns: int) -> Decision | None:
    if exchange.search(turns * min(EXCHANGES, 4 * exchange.packing.network.size)):
        return Decision("exchange", exchange.packing.system())
    if cuts := exchange.separator():
        return Decision("exchange", cuts=cuts)
    return None


def _branch(network: Network, steps: int, want_system: bool) -> Decision:
    if want_system and (paths := branch_for_system(network, steps)):
        return Decision("exhaustive search", paths)
    try:
        return Decision("exhaustive search", cuts=branch_for_separator(network, steps // 4))
    except TooManySteps:
        if want_system:  # the answer stands without its witness
            return Decision("exhaustive search")
        raise


def _in_rounds(*methods: Iterator[Decision | None]) -> Decision:
    """Let the methods take ever longer turns until one decides. Each yields None after a turn in vain."""
    return next(filter(None, map(next, cycle(methods))))


def _efforts() -> Iterator[int]:
    return (GROWTH**turn for turn in count())


def _exchanges(exchange: Exchange) -> Iterator[Decision | None]:
    for effort in _efforts():
        yield _exchange(exchange, turns=max(1, effort // 3))


def _matchings(network: Network, single_ends: dict[int, tuple[int, ...]]) -> Iterator[Decision | None]:
    from symtrek.treks.matching import MatchingSearch

    matching = MatchingSearch(network, single_ends)
    for effort in _efforts():
        matching.search(MATCHING_BATCHES * effort)
        if matching.finished:
            treks = [[top] * network.order for top in matching.tops or ()]
            yield Decision("exhaustive search", network.link(treks) if treks else None)
        yield None


def _solver_for_system(exchange: Exchange) -> Iterator[Decision | None]:
    from symtrek.treks.solver_models import SystemModel, bounds_forbid_system

    network, model = exchange.packing.network, None
    for effort in _efforts():
        bounds = [] if network.split else list(exchange.bounds())
        if bounds and bounds_forbid_system(network, bounds):
            yield Decision("exact solver")
        model = model or SystemModel(network)
        paths = model.solve(effort)
        yield None if isinstance(paths, Unknown) else Decision("exact solver", paths)


def _solver_for_separator(network: Network) -> Iterator[Decision | None]:
    from symtrek.treks.solver_models import SeparatorModel

    for cuts in map(SeparatorModel(network).solve, _efforts()):
        yield None if isinstance(cuts, Unknown) else Decision("exact solver", cuts=cuts)
