"""Complete searches over the hubs, which settle small cases in less time than a solver takes to load."""

from __future__ import annotations

from collections.abc import Iterator

from symtrek.graphs.bits import members
from symtrek.treks.greedy import open_top
from symtrek.treks.linkage import Linkage
from symtrek.treks.network import Cuts, Network, Paths

_Used = tuple[tuple[int, ...], ...]  # for each side, its hubs so far, sorted
_Step = tuple[_Used, int, int, int]  # the hubs after a step, the sides left to join, the step's block and hub


class TooManySteps(Exception):
    """The search was given up, and a solver must take over."""


def branch_for_system(network: Network, split: bool, steps: int) -> Paths | None:
    """Try every choice of hubs. What can follow depends only on the hubs that each side has so far."""
    everything, n = network.everything, network.size
    linked: list[dict[tuple[int, ...], Linkage]] = [{(): empty} for empty in network.linkages()]
    extended: list[dict[tuple[tuple[int, ...], int], tuple[int, ...]]] = [{} for _ in linked]
    seen: set[_Used] = set()

    def extend(side: int, hubs: tuple[int, ...], hub: int) -> tuple[int, ...]:
        """The hubs with one more, or none if the side cannot link them all."""
        more = tuple(sorted((*hubs, hub)))
        if more not in linked[side]:
            route = linked[side][hubs].route(hub)
            if route is None:
                return ()
            grown = linked[side][more] = linked[side][hubs].copy()
            grown.follow(route)
        return more

    def next_steps(used: _Used, left: int) -> Iterator[_Step]:
        nonlocal steps
        for block in network.blocks(left) if split else [everything]:
            network.budget.check_time()
            steps -= len(network.hubs(block))
            if steps < 0:
                raise TooManySteps
            sides = members(block)
            for hub in network.hubs(block):
                after = list(used)
                for side in sides:
                    key = used[side], hub
                    if key not in extended[side]:
                        extended[side][key] = extend(side, *key)
                    after[side] = extended[side][key]
                    if not after[side]:
                        break
                else:
                    if (state := tuple(after)) not in seen:
                        seen.add(state)
                        yield state, left ^ block or everything, block, hub

    taken: list[tuple[int, int]] = []
    stack = [next_steps(((),) * network.order, everything)]
    while stack:
        del taken[len(stack) - 1 :]
        step = next(stack[-1], None)
        if step is None:
            stack.pop()
            continue
        used, left, block, hub = step
        taken.append((block, hub))
        if left == everything and len(used[0]) == n:
            by_side = ([hub for block, hub in taken if block >> side & 1] for side in range(network.order))
            linkages = [linked[side][hubs] for side, hubs in enumerate(used)]
            return network.paths(linkages, zip(*by_side, strict=True))
        stack.append(next_steps(used, left))
    return None


def branch_for_separator(network: Network, split: bool, steps: int) -> Cuts | None:
    """Take a trek that is not yet blocked, and cut its hub off on each side in turn.

    Every such step raises the size of a minimum cut, so the search is less than n deep.
    """
    stack = [(network.linkages(), 0)]
    while stack:
        linkages, size = stack.pop()
        steps -= len(linkages)
        if steps < 0:
            raise TooManySteps
        hubs = open_top(network, linkages, split)
        if hubs is None:
            return [linkage.cut() for linkage in linkages]
        for side, hub in enumerate(hubs if size + 1 < network.size else ()):
            grown = linkages.copy()
            grown[side] = linkages[side].copy()
            grown[side].saturate(hub)
            if (larger := size + grown[side].size - linkages[side].size) < network.size:
                stack.append((grown, larger))
    return None
