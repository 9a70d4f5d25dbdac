"""All the minors of B = (I − Λ)⁻¹ on one set of columns, and linear combinations of them.

B = I + BΛ says that column v is the unit vector at v plus Σ λ_uv · column u over the parents u of v. Putting
that in for the latest column, again and again, expands the exterior product of the columns in the unit
vectors; the coefficients are the minors. The symmetric product gives the permanents in the same way.

The substitutions are first listed, with no polynomials. Carried out forwards, they give every minor. Carried
out backwards, they give Σ c_R · det B[R,S] by Horner's rule, which multiplies by nothing but edge weights.
FLINT does that several times faster, term for term, than it multiplies two polynomials.
"""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Callable, Collection, Mapping, Sequence
from heapq import heappop, heappush
from itertools import combinations, starmap
from operator import gt
from typing import TypeAlias

from flint import fmpz_mpoly

from symtrek.algebra.hyperdeterminant import Rows
from symtrek.limits import Budget
from symtrek.polynomials.bounded import Bounded

Edge: TypeAlias = tuple[int, int]  # tail and head
_SignedEdge: TypeAlias = tuple[int, int, bool]  # and whether its weight is negated

# Each product of columns and unit vectors has a numbered *slot* for its coefficient. For each parent, a
# substitution has a *summand*: the slot of the new product, and the edge whose weight it gains.
_Summand: TypeAlias = tuple[int, _SignedEdge]
# The slot of the old product, its summands, whether there is a product with the unit vector, which then keeps
# that slot, and how many slots there were before.
_Substitution: TypeAlias = tuple[int, list[_Summand], bool, int]

_MOST_COPIES = 8  # Horner's rule is the slower way if it copies the average term more often than this
_SUMMANDS_PER_COPY = 16  # a long sum is added up one summand after another, and is copied each time
_FREE_COPIES = 30  # for each coefficient, since a product by itself has a fixed cost too
_END = 1  # ends each tuple of columns, so that dropping a column also gives a greater tuple
_SUMMANDS_UNWATCHED = 200


class Weights(dict[_SignedEdge, fmpz_mpoly]):
    """The weights of edges, each made when it is asked for. They are kept while they take little memory."""

    def __init__(self, weight: Callable[[Edge], fmpz_mpoly], bounded: Bounded) -> None:
        self._weight = weight
        self._terms, self._most_terms = 0, bounded.capacity // 100
        self.one = bounded.ring.context.constant(1)

    def __missing__(self, key: _SignedEdge) -> fmpz_mpoly:
        tail, head, is_negated = key
        value = -self[tail, head, False] if is_negated else self._weight((tail, head))
        if self._terms > self._most_terms:
            self.clear()
            self._terms = 0
        self[key] = value
        self._terms += len(value)
        return value


class RowsOfB:
    """B with all but some rows set to zero, on a graph whose vertices are 0, 1, …, parents first."""

    def __init__(self, rows: Collection[int], parents: Sequence[Sequence[int]]) -> None:
        self.rows = rows
        self.parents: list[list[int]] = []  # only those whose column is not zero
        self.paths: list[int] = []  # for each vertex, the number of terms in its column
        for vertex, above in enumerate(parents):
            paths, kept = int(vertex in rows), []
            for parent in above:
                if self.paths[parent]:
                    paths += self.paths[parent]
                    kept.append(parent)
            self.paths.append(paths)
            self.parents.append(kept)


class Columns:
    """The columns of one side. Call `substitute` before asking for minors."""

    def __init__(self, side: Sequence[int], matrix: RowsOfB, *, signed: bool) -> None:
        self._side = side
        self._matrix = matrix
        self.signed = signed
        self._is_odd = signed and sum(starmap(gt, combinations(side, 2))) % 2 == 1  # the sign of sorting them
        self._substitutions: list[_Substitution] = []
        self._slots = 0
        self._slot_of: dict[Rows, int] = {}
        self.bound = math.prod([matrix.paths[vertex] for vertex in side])  # on the terms of all minors
        self.terms: dict[Rows, int] = {}  # for each minor that is not zero, its terms before like ones merge

    def edges(self) -> list[Edge]:
        """The edges on the paths from the rows to these columns."""
        edges, reached = [], set(self._side)
        for head in range(max(reached), 0, -1):
            if head in reached:
                for tail in self._matrix.parents[head]:
                    edges.append((tail, head))
                    reached.add(tail)
        return edges

    def substitute(self, most_terms: int, budget: Budget) -> None:
        """List the substitutions, and so find `terms`. Unsigned, the rows of a minor may repeat.

        The columns of a product are written as negative numbers in ascending order, with the latest first. So
        every substitution leads to a greater tuple and, taking the least first, no product is met twice.
        """
        start = (*sorted([-vertex for vertex in self._side]), _END)
        waiting: dict[Rows, dict[Rows, int]] = {start: {(): 0}}  # slots, by columns and then by unit vectors
        queue = [start]
        terms = [1]  # of the coefficient in each slot
        held, listed, due = 1, -len(self._matrix.parents), _SUMMANDS_UNWATCHED
        is_exact = len(set(self._side)) == len(self._side)  # if columns repeat, the terms are far fewer
        signed, parents, unit_vectors = self.signed, self._matrix.parents, self._matrix.rows
        while queue and (columns := heappop(queue))[0] != _END:
            vertex, rest = -columns[0], columns[1:]
            with_parents = []  # the products to which this column's summands lead
            for parent in parents[vertex]:
                place = bisect_left(rest, -parent)  # its column moves past so many others
                if signed and rest[place] == -parent:
                    continue  # a determinant with two equal columns
                moved = rest[:place] + (-parent,) + rest[place:]  # noqa: RUF005 (quicker than unpacking)
                if not (products := waiting.setdefault(moved, {})):
                    heappush(queue, moved)
                with_parents.append((products, (parent, vertex, signed and place % 2 == 1)))
            is_kept = vertex in unit_vectors
            if is_kept and not (with_unit := waiting.setdefault(rest, {})):
                heappush(queue, rest)
            growth = len(with_parents) + is_kept - 1
            for rows, slot in waiting.pop(columns).items():
                summands: list[_Summand] = []
                slots_before, count = len(terms), terms[slot]
                for products, edge in with_parents:
                    if (target := products.get(rows)) is None:
                        products[rows] = target = len(terms)
                        terms.append(count)
                    else:
                        terms[target] += count
                    summands.append((target, edge))
                if is_kept:  # any other way to this product starts from a greater tuple, and comes later
                    with_unit[(vertex,) + rows] = slot  # noqa: RUF005
                self._substitutions.append((slot, summands, is_kept, slots_before))
                held += count * growth
                listed += growth + 1
                if held > most_terms and is_exact:
                    raise budget.too_large("the polynomial")
                if listed > due:
                    budget.check_items(listed, "the polynomial")
                    due += _SUMMANDS_UNWATCHED
        self._slots = len(terms)
        self._slot_of = waiting.get((_END,), {})
        self.terms = {rows: terms[slot] for rows, slot in self._slot_of.items()}

    def minors(self, weights: Weights, bounded: Bounded, *, monomial_weights: bool) -> dict[Rows, fmpz_mpoly]:
        """Each minor, by its ascending rows. With monomial weights, `bound` tells how much work that is."""
        is_watched = not (monomial_weights and bounded.is_small(self.bound))
        values = {0: -weights.one if self._is_odd else weights.one}
        terms = 1
        for slot, summands, is_kept, _ in self._substitutions:
            value = values[slot] if is_kept else values.pop(slot)
            if is_watched:
                bounded.budget.check_time()
                terms -= 0 if is_kept else len(value)
            for target, edge in summands:
                if is_watched and (terms := terms + len(value) * len(weights[edge])) > bounded.capacity:
                    raise bounded.budget.too_large("the polynomial")
                term = value * weights[edge]
                values[target] = values[target] + term if target in values else term
        return {rows: values[slot] for rows, slot in self._slot_of.items()}

    def suits_horner(self, coefficients: Mapping[Rows, fmpz_mpoly]) -> bool:
        """Whether `by_horner` is quick. On long paths, or with many parents, it copies terms too often."""
        terms = [0] * self._slots
        for rows, coefficient in coefficients.items():
            terms[self._slot_of[rows]] = len(coefficient)
        copied = 0
        for slot, summands, _, _ in reversed(self._substitutions):
            for target, _ in summands:
                terms[slot] += terms[target]
            copied += terms[slot] * (1 + len(summands) // _SUMMANDS_PER_COPY)
        return copied <= _MOST_COPIES * terms[0] + _FREE_COPIES * len(coefficients)

    def by_horner(
        self, coefficients: Mapping[Rows, fmpz_mpoly], weights: Weights, budget: Budget
    ) -> fmpz_mpoly:
        """Σ coefficients[R] · det B[R,S]. The slots never hold more terms than these products have."""
        values: list[fmpz_mpoly | None] = [None] * self._slots
        for rows, coefficient in coefficients.items():
            values[self._slot_of[rows]] = coefficient
        for slot, summands, _, slots_before in reversed(self._substitutions):
            value = values[slot]
            for target, edge in summands:
                if (term := values[target]) is not None:
                    value = term * weights[edge] if value is None else value + term * weights[edge]
            values[slot] = value
            del values[slots_before:]
            budget.check_time()
        total = values[0] or weights.one * 0
        return -total if self._is_odd else total
