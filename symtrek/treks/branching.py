"""Complete searches over the hubs, which settle small cases without loading a solver."""

from __future__ import annotations

from collections.abc import Iterator

from symtrek.treks.linkage import Linkage
from symtrek.treks.network import Cuts, Network, Paths
from symtrek.treks.tops import find_splitting, members


def branch_for_system(network: Network, *, split: bool) -> Paths | None:
    everything = network.everything
    State = tuple[list[Linkage], int, tuple[tuple[int, ...], ...]]
    seen = set()

    def successors(linkages: list[Linkage], left: int, used: tuple[tuple[int, ...], ...]) -> Iterator[State]:
        for block in network.blocks(left) if split else [everything]:
            sides = members(block)
            for hub in network.hubs(block):
                network.budget.check_time()
                more = tuple((*hubs, hub) if j in sides else hubs for j, hubs in enumerate(used))
                key = tuple(tuple(sorted(hubs)) for hubs in more)
                if key not in seen:
                    seen.add(key)
                    grown = [one.copy() if j in sides else one for j, one in enumerate(linkages)]
                    if all(grown[j].add(hub) for j in sides):
                        yield grown, left ^ block or everything, more

    stack = [successors(network.linkages(), everything, ((),) * network.order)]
    while stack:
        state = next(stack[-1], None)
        if state is None:
            stack.pop()
        elif all(one.size == network.size for one in state[0]):
            return network.paths(state[0], zip(*state[2], strict=True))
        else:
            stack.append(successors(*state))
    return None


def open_top(network: Network, linkages: list[Linkage], *, split: bool) -> list[int] | None:
    found = {}

    def is_open(block: int) -> bool:
        for hub in network.hubs(block):
            if all(linkages[j].route(hub) for j in members(block)):
                found[block] = hub
                return True
        return False

    everything = network.everything
    blocks = find_splitting(network.order, is_open) if split else [everything] * is_open(everything)
    return [found[b] for j in range(network.order) for b in blocks if b >> j & 1] if blocks else None


def branch_for_separator(network: Network, *, split: bool) -> Cuts | None:
    stack = [network.linkages()]
    while stack:
        network.budget.check_time()
        linkages = stack.pop()
        hubs = open_top(network, linkages, split=split)
        if hubs is None:
            return [linkage.cut() for linkage in linkages]
        for side, hub in enumerate(hubs):
            grown = [linkage.copy() for linkage in linkages]
            grown[side].saturate(hub)
            if sum(linkage.size for linkage in grown) < network.size:
                stack.append(grown)
    return None
