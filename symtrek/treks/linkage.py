"""Maximum flow with unit vertex capacities, grown one path at a time.

Disjoint paths are kept as a matching. Every node has a slot, which it holds itself while no path visits
it, and which its predecessor holds otherwise. To route one more path, a start takes a slot, whoever held
that slot takes another, and so on until an end loses its own. No network of split vertices is built.
"""

from __future__ import annotations

from collections.abc import Container, Mapping, Sequence
from typing import TypeAlias

Route: TypeAlias = dict[int, int]  # the slots that change hands, with their new holders


class Linkage:
    """Disjoint paths from starts to `ends`.

    `moves[u]` lists the slots that u may take, the most promising last: its own and its successors'.
    A start has no slot of its own, and may send several paths.
    """

    __slots__ = ("ends", "holder", "moves", "size", "stuck")

    def __init__(self, moves: Mapping[int, Sequence[int]], ends: Container[int]) -> None:
        self.moves = moves
        self.ends = ends
        self.holder: dict[int, int] = {}
        self.stuck: set[int] = set()  # nodes with no route; adding paths never frees one
        self.size = 0

    def copy(self) -> Linkage:
        twin = Linkage(self.moves, self.ends)
        twin.holder, twin.stuck, twin.size = self.holder.copy(), self.stuck.copy(), self.size
        return twin

    def route(self, start: int) -> Route | None:
        """How to make room for one more path from `start`, if that is possible."""
        stuck = self.stuck
        if start in stuck:
            return None
        moves, ends, holder_of = self.moves, self.ends, self.holder.get
        evicted = {start: (start, start)}
        stack = [start]
        while stack:
            node = stack.pop()
            for slot in moves[node]:
                holder = holder_of(slot, slot)
                if holder in evicted or holder in stuck:
                    continue
                if holder in ends:
                    route = {slot: node}
                    while node != start:
                        slot, node = evicted[node]
                        route[slot] = node
                    return route
                evicted[holder] = slot, node
                stack.append(holder)
        stuck.update(evicted)
        return None

    def follow(self, route: Route) -> None:
        self.holder.update(route)
        self.size += 1

    def add(self, start: int) -> bool:
        route = self.route(start)
        if route is not None:
            self.follow(route)
        return route is not None

    def saturate(self, start: int) -> None:
        """Route paths from `start` until it is stuck, and so lies behind the cut."""
        while self.add(start):
            pass

    def cut(self) -> set[int]:
        """Nodes that meet every path from a stuck start: one for each path that those starts send."""
        return {slot for node in self.stuck for slot in self.moves[node]} - self.stuck

    def path_to(self, end: int) -> list[int]:
        """The path that ends here, with its start in front."""
        path = [end]
        while path[-1] in self.holder:
            path.append(self.holder[path[-1]])
        return path[::-1]
