"""All the minors of B = (I − Λ)⁻¹ on one set of columns.

B = I + BΛ says that column v is the unit vector at v plus Σ λ_uv · column u over the parents u of v. Putting
that in for the latest column, again and again, expands the exterior product of the columns in the unit
vectors; the coefficients are the minors. The symmetric product gives the permanents in the same way.
"""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Callable, Collection, Mapping, Sequence
from heapq import heappop, heappush
from itertools import combinations
from typing import Any, TypeAlias

from symtrek.polynomials.bounded import Bounded

Rows: TypeAlias = tuple[int, ...]

_LAST = 1 << 29  # ends each tuple of columns, so that every step moves to a later tuple


class Columns:
    """One side, and the rows that its minors may use. Vertices are numbered with children before parents."""

    def __init__(
        self, side: Sequence[int], rows: Collection[int], parents: Mapping[int, list[int]], *, signed: bool
    ) -> None:
        self._side = side
        self._rows = rows
        self._signed = signed
        self.parents: dict[int, list[int]] = {}  # only those whose column is not zero on `rows`
        paths: dict[int, int] = {}
        for vertex, above in parents.items():  # parents first
            reached = [parent for parent in above if parent in paths]
            if reached or vertex in rows:
                self.parents[vertex] = reached
                paths[vertex] = (vertex in rows) + sum(map(paths.__getitem__, reached))
        self.bound = math.prod(paths.get(vertex, 0) for vertex in side)  # on the terms of all minors together

    def minors(self, weight: Callable[[int, int], Any], bounded: Bounded) -> dict[Rows, Any]:
        """Each minor that is not zero, by its ascending rows. Unsigned, the rows may repeat."""
        if self.bound > bounded.capacity:
            self._rehearse(bounded)
        one = bounded.ring.context.constant(1)
        return self._expand(weight, one, self._signed, lambda *_: bounded.budget.check_time())

    def _rehearse(self, bounded: Bounded) -> None:
        """Run the expansion on counts of terms, to refuse at once what would be refused in the end."""
        terms = items = 1

        def watch(counts: dict[Rows, int], copies: int) -> None:
            nonlocal terms, items
            terms += sum(counts.values()) * (copies - 1)
            items += len(counts) * copies
            bounded.admit(terms)
            bounded.budget.check_items(items - len(self.parents), "the polynomial")

        self._expand(lambda tail, head: 1, 1, False, watch)

    def _expand(
        self, weight: Callable[[int, int], Any], one: Any, signs: bool, watch: Callable[[Any, int], None]
    ) -> dict[Rows, Any]:
        if not self.bound:
            return {}
        if signs and sum(a > b for a, b in combinations(self._side, 2)) % 2:
            one = -one
        start = (*sorted(self._side), _LAST)
        waiting: dict[Rows, dict[Rows, Any]] = {start: {(): one}}  # by columns left, then by rows taken
        queue = [start]
        while queue:
            columns = heappop(queue)
            group = waiting.pop(columns)
            vertex, rest = columns[0], columns[1:]
            if vertex == _LAST:
                return group
            moves = []
            if vertex in self._rows:
                moves.append((rest, {(*rows, vertex): value for rows, value in group.items()}))
            for parent in self.parents[vertex]:
                place = bisect_left(rest, parent)
                if not (self._signed and rest[place] == parent):  # equal columns: the determinant is zero
                    factor = -weight(parent, vertex) if signs and place % 2 else weight(parent, vertex)
                    moved = {rows: value * factor for rows, value in group.items()}
                    moves.append(((*rest[:place], parent, *rest[place:]), moved))
            watch(group, len(moves))
            for target, moved in moves:
                present = waiting.setdefault(target, moved)
                if present is moved:
                    heappush(queue, target)
                    continue
                for rows, value in moved.items():
                    present[rows] = present[rows] + value if rows in present else value
        return {}
