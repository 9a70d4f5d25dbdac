"""The exact determinant of a subtensor, without forming its entries.

By Lemma 1 the tensor is the noise tensor E contracted with B = (I − Λ)⁻¹ along every index, so Cauchy–Binet
gives det = Σ det E[R₁,…,R_k] · ∏ⱼ det B[Rⱼ,Sⱼ]. At odd order the first factor is symmetric instead of
alternating, and R₁ may hold repeats. This is multilinear algebra, and assumes nothing about treks.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from flint import fmpz_mpoly

from symtrek.algebra.columns import Columns, Weights
from symtrek.algebra.hyperdeterminant import Rows, iter_minors
from symtrek.algebra.noise import Index, Noise, support, work_of_support
from symtrek.graphs.minor import Minor, is_signed
from symtrek.limits import Budget
from symtrek.polynomials.bounded import Bounded
from symtrek.polynomials.parameters import Parameter
from symtrek.polynomials.polynomial import Polynomial
from symtrek.polynomials.ring import Ring

_TERMS_UNWATCHED = 10_000  # below this, looking at the clock costs more than the arithmetic


def expand_minor(minor: Minor, budget: Budget) -> Polynomial:
    dag = minor.graph.indexed
    ancestors = [dag.ancestors(side) for side in minor.indices]
    expansion = _Expansion(minor, ancestors, budget)
    if minor.size == 1 and minor.order > 4:
        if expansion.fewest_terms_of_entry() > budget.max_terms:
            raise budget.too_large("the polynomial")
        multisets = math.comb(2 * len(expansion.number) + minor.order - 1, minor.order)
        if multisets < work_of_support(dag, ancestors, moments=minor.moments):
            return expansion.entry()
    return expansion.determinant()


class _Expansion:
    """Within it a vertex goes by its `number`, children before parents, as `Columns` wants."""

    def __init__(self, minor: Minor, ancestors: list[set[int]], budget: Budget) -> None:
        self._minor = minor
        self._ancestors = ancestors
        self._budget = budget
        self._vertices = minor.graph.indexed.in_topological_order(set().union(*ancestors))[::-1]
        self.number = {vertex: i for i, vertex in enumerate(self._vertices)}

    def determinant(self) -> Polynomial:
        minor, number, budget = self._minor, self.number, self._budget
        indices = support(minor.graph.indexed, self._ancestors, moments=minor.moments, budget=budget)
        if not indices:
            return Polynomial.of(0)
        sides = [
            self._columns(side, self._ancestors[j], set(rows), signed=is_signed(j, minor.order))
            for j, (side, rows) in enumerate(zip(minor.indices, zip(*indices, strict=True), strict=True))
        ]
        ascending = {index: tuple(sorted(index)) for index in indices}
        noise = Noise(minor.graph, set(ascending.values()), moments=minor.moments, budget=budget)
        bounded, weights = self._ring(noise, sides)

        factors: list[dict[Rows, fmpz_mpoly]] = [{} for _ in sides]
        for j in sorted(range(minor.order), key=lambda j: sides[j].bound):
            factors[j] = sides[j].minors(weights, bounded)
            if not factors[j]:
                return Polynomial.of(0)
            bounded.hold(sum(map(len, factors[j].values())))

        bounded.admit(len(indices) // 8)
        values = noise.entries(bounded.ring)
        entries = {tuple([number[v] for v in index]): values[key] for index, key in ascending.items()}

        def watch(minors: Collection[fmpz_mpoly]) -> None:
            budget.check_items(len(minors), "the polynomial")
            bounded.admit(sum(map(len, minors)))

        # The earliest rows come first. They give the largest parts, so what is too large is soon known.
        parts = (
            bounded.multiply(_contract(minors, factors[1:], bounded), factors[0][rows])
            for rows, minors in iter_minors(entries, factors, watch)
        )
        return Polynomial(bounded.ring, bounded.total(parts))

    def entry(self) -> Polynomial:
        """E is symmetric, so an entry of high order is far shorter as a sum over multisets of rows."""
        minor = self._minor
        side = self._columns([v for (v,) in minor.indices], self._vertices, self._vertices, signed=False)
        ascending: dict[Rows, Index] = {
            rows: tuple(sorted(self._vertices[row] for row in rows))
            for rows in side.possible_rows(self._budget)
        }
        noise = Noise(minor.graph, ascending.values(), moments=minor.moments, budget=self._budget)
        bounded, weights = self._ring(noise, [side])
        values = noise.entries(bounded.ring)
        parts = (
            bounded.multiply(values[ascending[rows]], factor)
            for rows, factor in side.minors(weights, bounded).items()
            if ascending[rows] in values
        )
        return Polynomial(bounded.ring, bounded.total(parts))

    def fewest_terms_of_entry(self) -> int:
        """Nothing cancels in an entry, and for a common ancestor r it has a part with the factor B[r,s]^m.

        The exponents in B[r,s] span as many dimensions d as there are independent cycles between r and s, so
        that power has at least C(m + d, d) terms.
        """
        common = set.intersection(*self._ancestors)
        if not common:
            return 0
        ((side, times),) = Counter(self._minor.indices).most_common(1)
        top, ancestors = max(common, key=self.number.__getitem__), self._minor.graph.indexed.ancestors(side)
        parents = self._columns(side, ancestors, [top], signed=False).parents.values()
        return math.comb(times + sum(map(len, parents)) - len(parents) + 1, times)

    def _columns(
        self, side: Sequence[int], ancestors: Iterable[int], rows: Iterable[int], *, signed: bool
    ) -> Columns:
        number, dag = self.number, self._minor.graph.indexed
        parents = {
            number[v]: [number[u] for u in dag.parents[v]] for v in dag.in_topological_order(ancestors)
        }
        return Columns([number[v] for v in side], {number[v] for v in rows}, parents, signed=signed)

    def _ring(self, noise: Noise, sides: list[Columns]) -> tuple[Bounded, Weights]:
        names = [self._minor.graph.names[vertex] for vertex in self._vertices]
        edges = {(tail, head) for side in sides for head, tails in side.parents.items() for tail in tails}
        weights = {(tail, head): Parameter("lam", (names[tail], names[head])) for tail, head in edges}
        ring = Ring([*noise.parameters, *weights.values()])
        return Bounded(ring, self._budget), lambda tail, head: ring.gen(weights[tail, head])


def _contract(
    table: dict[tuple[Rows, ...], fmpz_mpoly], factors: list[dict[Rows, fmpz_mpoly]], bounded: Bounded
) -> fmpz_mpoly:
    """Σ table[R₂,…,R_k] · ∏ factors[j][Rⱼ], summing over one side at a time."""
    multiply, unwatched = bounded.multiply, min(bounded.capacity, _TERMS_UNWATCHED)
    for factor in reversed(factors):
        smaller: dict[tuple[Rows, ...], fmpz_mpoly] = {}
        held = 0
        for rows, value in table.items():
            term = multiply(value, factor[rows[-1]])
            if (earlier := smaller.get(key := rows[:-1])) is not None:
                held -= len(earlier)
                term += earlier
            smaller[key] = term
            held += len(term)
            if held > unwatched:
                bounded.admit(held)
        table = smaller
    return table[()]
