"""Fast attempts by flows alone. What they return is right; when they return nothing, nothing is known."""

from __future__ import annotations

import random
from collections.abc import Sequence
from itertools import combinations

from symtrek.graphs.bits import members
from symtrek.treks.linkage import Linkage, Route
from symtrek.treks.network import Cuts, Network, Paths
from symtrek.treks.order_two import TrekFlow
from symtrek.treks.tops import find_splitting


class Packing:
    """Treks without intersection, held as their hubs, and added for as long as one fits."""

    def __init__(self, network: Network) -> None:
        self.network = network
        self.linkages = network.linkages()
        self.treks: list[list[int]] = []  # each trek's hub on each side

    def fill(self, hubs: Sequence[int]) -> None:
        """Add ordinary treks from these hubs, in this order."""
        network = self.network
        asked = self.linkages.copy()  # the side that last refused comes first
        for hub in hubs:
            while len(self.treks) < network.size:
                routes: list[Route] = []
                for linkage in asked:
                    if hub in linkage.stuck:
                        break
                else:
                    network.budget.check_time()
                    for linkage in asked:
                        route = linkage.route(hub)
                        if route is None:
                            asked.insert(0, asked.pop(len(routes)))
                            break
                        routes.append(route)
                if len(routes) < network.order:
                    break
                for linkage, route in zip(asked, routes, strict=True):
                    linkage.follow(route)
                self.treks.append([hub] * network.order)
                if hub < 0:
                    break

    def fill_with_split_treks(self) -> None:
        while len(self.treks) < self.network.size and (hubs := open_top(self.network, self.linkages, True)):
            for linkage, hub in zip(self.linkages, hubs, strict=True):
                linkage.add(hub)
            self.treks.append(hubs)

    def system(self) -> Paths | None:
        return self.network.paths(self.linkages, self.treks) if len(self.treks) == self.network.size else None


def open_top(network: Network, linkages: Sequence[Linkage], split: bool) -> list[int] | None:
    """For each side, the hub of a trek or split-trek that every linkage has room for."""
    found: dict[int, int | None] = {}

    def is_open(block: int) -> bool:
        network.budget.check_time()
        if block not in found:
            found[block] = _open_hub(network, [linkages[side] for side in members(block)], block)
        return found[block] is not None

    everything = network.everything
    blocks = find_splitting(network.order, is_open) if split else [everything] * is_open(everything)
    hubs = {side: hub for b in blocks or () for side in members(b) if (hub := found[b]) is not None}
    return [hubs[side] for side in range(network.order)] if hubs else None


def _open_hub(network: Network, linkages: list[Linkage], block: int) -> int | None:
    for hub in network.hubs(block):
        for linkage in linkages:
            if hub in linkage.stuck:
                break
        else:
            network.budget.check_time()
            for i, linkage in enumerate(linkages):
                if linkage.route(hub) is None:
                    linkages.insert(0, linkages.pop(i))
                    break
            else:
                return hub
    return None


def repack(packing: Packing, rounds: int) -> Paths | None:
    """Force in a hub that was left out, refill around it, and keep the result unless it is smaller."""
    network = packing.network
    hubs = network.hubs(network.everything).copy()
    chance = random.Random(0)
    for attempt in range(rounds if hubs else 0):
        kept = [trek[0] for trek in packing.treks]
        chance.shuffle(kept)
        chance.shuffle(hubs)
        trial = Packing(network)
        trial.fill([hubs[0], *kept[attempt % 3 :], *hubs])
        if system := trial.system():
            return system
        if len(trial.treks) >= len(packing.treks) - (attempt % 16 == 15):
            packing = trial
    return None


def cut_one_side(network: Network, split: bool) -> Cuts | None:
    """A separator that lies on one side."""
    blocks = [network.everything]
    if split:
        blocks = [1 << a | 1 << b for a, b in combinations(range(network.order), 2)]
    for side, linkage in enumerate(network.linkages()):
        for hub in (hub for block in blocks if block >> side & 1 for hub in network.hubs(block)):
            if hub not in linkage.stuck:
                network.budget.check_time()
                linkage.saturate(hub)
                if linkage.size == network.size:
                    break
        else:
            return [linkage.cut() if j == side else set() for j in range(network.order)]
    return None


def cut_two_sides(network: Network) -> Cuts | None:
    """A separator that lies on two sides, by Menger's theorem on the hubs that reach all sides."""
    hubs = set(network.hubs(network.everything))
    for a, b in combinations(range(network.order), 2):
        left, right = network.sides[a], network.sides[b]
        flow = TrekFlow(network.graph, left, right, network.budget, hubs, left_disjoint=network.disjoint[a])
        if flow.size < network.size:
            cuts: Cuts = [set() for _ in network.sides]
            cuts[a], cuts[b] = flow.cuts()
            return cuts
    return None


def cut_where_stuck(packing: Packing) -> Cuts | None:
    """A separator on any sides, read off a packing to which no trek can be added.

    Each hub is then stuck on some side. Those with the fewest such sides are cut off first.
    """
    network = packing.network
    free = [network.hubs_with_room(side, linkage) for side, linkage in enumerate(packing.linkages)]
    hubs = network.hubs(network.everything)[::-1]
    stuck_on = {hub: [side for side, room in enumerate(free) if hub not in room] for hub in hubs}
    linkages = network.linkages()
    for hub in sorted(hubs, key=lambda hub: len(stuck_on[hub])):
        options = [linkages[side] for side in stuck_on[hub]]
        if any(hub in linkage.stuck for linkage in linkages):
            continue
        network.budget.check_time()
        if all(linkage.route(hub) for linkage in (*options, *linkages)):
            options[0].saturate(hub)
            if sum(linkage.size for linkage in linkages) >= network.size:
                return None
    return [linkage.cut() for linkage in linkages]
