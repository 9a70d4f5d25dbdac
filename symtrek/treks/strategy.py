"""The order in which the methods are tried, the cheapest first. The last is always exact."""

from __future__ import annotations

from contextlib import suppress
from typing import NamedTuple

from symtrek.graphs.minor import Minor
from symtrek.limits import Budget
from symtrek.treks.branching import TooManySteps, branch_for_separator, branch_for_system
from symtrek.treks.greedy import Packing, cut_one_side, cut_two_sides, cut_where_stuck, repack
from symtrek.treks.network import Cuts, Network, Paths
from symtrek.treks.order_two import TrekFlow

# Effort is counted in steps, never in seconds, so that every machine gives the same witness.
SMALL = 16  # ancestors a side, up to which branching comes before the flows
BRANCHING_WORK = 10**9  # steps times ancestors squared: larger graphs have dearer steps and less to gain


class Outcome(NamedTuple):
    """A system, a separator, or neither if what was asked for does not exist."""

    route: str
    paths: Paths | None = None
    cuts: Cuts | None = None


def decide(minor: Minor, *, as_printed: bool, budget: Budget, want_system: bool) -> Outcome:
    """Whether a system exists or, without `want_system`, a separator. Either one rules out the other."""
    if minor.order == 2:
        flow = TrekFlow(minor.graph.indexed, minor.indices[0], minor.indices[1], budget)
        if flow.size < minor.size:
            return Outcome("flow", cuts=flow.cuts())
        return Outcome("flow", flow.paths() if want_system else None)

    network = Network(minor, as_printed=as_printed, budget=budget)
    split = minor.moments and minor.order > 3  # below that, a split-trek is a trek
    packing = Packing(network)
    packing.fill(network.hubs(network.everything))
    if split:
        packing.fill_with_split_treks()
    if len(packing.treks) == minor.size:
        return Outcome("greedy", packing.system() if want_system else None)
    if cuts := cut_one_side(network, split):
        return Outcome("flow", cuts=cuts)

    ancestors = sum(map(len, network.ancestors))
    if ancestors > SMALL * minor.order and not split:
        if cuts := cut_where_stuck(packing) or cut_two_sides(network):
            return Outcome("flow", cuts=cuts)
        # The larger the graph, the more the solver would cost, and so the longer repacking may try.
        if paths := repack(packing, min(ancestors // (3 * minor.size), 4 * minor.size)):
            return Outcome("repacking", paths)
    with suppress(TooManySteps):
        if ancestors <= SMALL * minor.order or minor.size <= 4:
            return _branch(network, split, BRANCHING_WORK // ancestors**2, want_system)

    from symtrek.treks.solver import solve_for_separator, solve_for_system

    if want_system:
        return Outcome("exact solver", solve_for_system(network, split))
    return Outcome("exact solver", cuts=solve_for_separator(network, split))


def _branch(network: Network, split: bool, steps: int, want_system: bool) -> Outcome:
    if want_system and (paths := branch_for_system(network, split, steps)):
        return Outcome("exhaustive search", paths)
    try:
        return Outcome("exhaustive search", cuts=branch_for_separator(network, split, steps // 4))
    except TooManySteps:
        if want_system:  # the answer stands without its witness
            return Outcome("exhaustive search")
        raise
