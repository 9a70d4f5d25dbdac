"""The exact determinant of a subtensor, without forming its entries.

By Lemma 1 the tensor is the noise tensor E contracted with B = (I − Λ)⁻¹ along every index, so Cauchy–Binet
gives det = Σ det E[R₁,…,R_k] · ∏ⱼ det B[Rⱼ,Sⱼ]. At odd order the first factor is symmetric instead of
alternating, and R₁ may hold repeats. This is multilinear algebra, and assumes nothing about treks.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from itertools import chain

from flint import fmpz_mpoly

from symtrek.algebra.columns import Columns, Edge, RowsOfB, Weights
from symtrek.algebra.contraction import ByRows, Coefficients, with_any_noise, with_diagonal_noise
from symtrek.algebra.feedback import Feedback, as_fraction, feedback_in, parameters_within
from symtrek.algebra.hyperdeterminant import Rows
from symtrek.algebra.model import Index, Model
from symtrek.algebra.noise import Noise, support, work_of_support
from symtrek.algebra.zero_test import confirm_zero
from symtrek.graphs.minor import Minor
from symtrek.limits import Budget
from symtrek.polynomials.bounded import Bounded, capacity
from symtrek.polynomials.polynomial import Polynomial
from symtrek.polynomials.rational import Expanded, RationalFunction
from symtrek.polynomials.ring import Ring

_ZERO = Polynomial.of(0)
_MOST_IN_A_SHORT_ENTRY = 32  # terms in the product of its columns
_MOST_BY_HORNER = 500_000  # terms; longer polynomials are slow to copy, since each takes fresh memory


def expand_minor(minor: Minor, budget: Budget) -> Expanded:
    """A polynomial if the graph is acyclic, and otherwise a reduced fraction."""
    expansion = _Expansion(minor, budget)
    value = expansion.value()
    if value.is_zero and expansion.has_terms:
        confirm_zero(minor, "exact expansion", budget)
    return value if minor.graph.is_acyclic else RationalFunction.of(value)


class _Expansion:
    """One minor, on an acyclic graph of *nodes* that are numbered with parents before children.

    A vertex on no cycle is one node. A vertex on a cycle is two, its inlet and its outlet (see `feedback`).
    The rows of B are inlets, and its columns outlets.
    """

    _bounded: Bounded  # these three are set by `_make_ring`
    _weights: Weights
    _feedback: dict[int, Feedback]  # by the least vertex of each cycle

    def __init__(self, minor: Minor, budget: Budget) -> None:
        self._minor = minor
        self._budget = budget
        self.has_terms = True  # if not, the minor is zero whatever the signs are
        self._model = Model(minor.graph)
        indexed = minor.graph.indexed
        self._ancestors = [indexed.ancestors(side) for side in minor.indices]
        self._vertices: list[int] = []  # by node
        self._parents: list[Sequence[int]] = []  # by node
        self._inlet: dict[int, int] = {}
        self._outlet: dict[int, int] = {}
        self._minors_of: dict[Columns, ByRows] = {}
        self._cycles: list[tuple[int, ...]] = []
        vertices, parents, inlet, outlet = self._vertices, self._parents, self._inlet, self._outlet
        for component in indexed.components(set().union(*self._ancestors)):
            for v in component:
                inlet[v] = len(vertices)
                vertices.append(v)
                parents.append(sorted([outlet[u] for u in indexed.parents[v] if u in outlet]))
            if len(component) == 1:
                outlet[v] = inlet[v]
                continue
            budget.check_items(len(component) ** 2, f"the inverse on a cycle of {len(component):,} vertices")
            self._cycles.append(component)
            inlets = [inlet[v] for v in component]
            for v in component:
                outlet[v] = len(vertices)
                vertices.append(v)
                parents.append(inlets)

    def value(self) -> Expanded:
        minor = self._minor
        if minor.size == 1 and minor.order > 4:
            if not self._cycles and self._fewest_terms_of_entry() > self._budget.max_terms:
                raise self._budget.too_large("the polynomial")
            multisets = math.comb(2 * len(self._inlet) + minor.order - 1, minor.order)
            if multisets < work_of_support(self._model, self._ancestors, moments=minor.moments):
                return self._entry()
        return self._determinant()

    def _determinant(self) -> Expanded:
        minor, budget = self._minor, self._budget
        indices = support(self._model, self._ancestors, moments=minor.moments, budget=budget)
        if not indices:
            self.has_terms = False
            return _ZERO
        if minor.size == 1 and not self._cycles:
            # A vertex with m ancestors, itself included, ends at most 2^(m − 1) paths.
            most_terms = 2 ** (sum(map(len, self._ancestors)) - minor.order)
            if most_terms <= min(_MOST_IN_A_SHORT_ENTRY, budget.max_terms):
                return self._entry()
        rows = [tuple(map(self._inlet.__getitem__, vertices)) for vertices in zip(*indices, strict=True)]
        sides = self._sides(rows)
        smallest_first = sorted(dict.fromkeys(sides), key=lambda side: side.bound)
        if not smallest_first[0].bound:
            self.has_terms = False
            return _ZERO
        ascending = [tuple(sorted(index)) for index in indices]
        noise = Noise(self._model, set(ascending), moments=minor.moments, budget=budget)
        edges = self._edges_to(smallest_first)
        most_terms = capacity(len(edges) + len(noise.parameters), budget)
        bounded = self._make_ring(noise, edges) if self._cycles else None
        for side in smallest_first:  # one may show the minor to be zero before another is refused
            side.substitute(most_terms, budget)
            if not (self._minors(side) if self._cycles else side.terms):  # only on a cycle can terms cancel
                return _ZERO
        bounded = bounded or self._make_ring(noise, edges)  # a zero or a refusal needs no ring

        # The sums over the sides are nested, with the side of most terms outermost. The determinant is the
        # same in any order of the signed sides, but the minors of a general E need an unsigned side first.
        is_diagonal = rows.count(rows[0]) == minor.order
        inner = sorted(range(minor.order), key=lambda j: sum(sides[j].terms.values()))
        outer = inner.pop(-1 if is_diagonal or minor.order % 2 == 0 else inner.index(0))
        factors = [self._minors(sides[j]) for j in inner]
        bounded.admit(len(indices) // 8)
        values = map(noise.entries(bounded.ring).__getitem__, ascending)
        if is_diagonal:
            diagonal = dict(zip(rows[0], values, strict=True))
            coefficients = with_diagonal_noise(diagonal, sides[outer].terms, factors, bounded)
        else:
            reordered = zip(*[rows[j] for j in [outer, *inner]], strict=True)
            entries = dict(zip(reordered, values, strict=True))
            coefficients = with_any_noise(entries, sides[outer].terms, factors, bounded)
        return self._sum(coefficients, sides[outer], is_diagonal=is_diagonal)

    def _sides(self, rows: Sequence[Rows]) -> list[Columns]:
        """The columns of B on each side, with the given rows. Equal sides are one object."""
        # Exchanging two slices of the first index composes each of the other k − 1 permutations with a
        # transposition. The criterion has its own rule for signs, so that one fault cannot mislead both.
        order = self._minor.order
        signs = [(-1) ** (order - 1), *[-1] * (order - 1)]
        row_sets = list(map(frozenset, rows))
        matrices = {row_set: RowsOfB(row_set, self._parents) for row_set in set(row_sets)}
        sides: dict[object, Columns] = {}
        keys = list(zip(self._minor.indices, row_sets, signs, strict=True))
        for side, row_set, sign in set(keys):
            columns = [self._outlet[v] for v in side]
            sides[side, row_set, sign] = Columns(columns, matrices[row_set], signed=sign < 0)
        return [sides[key] for key in keys]

    def _entry(self) -> Expanded:
        """An entry as one sum over multisets of rows, since E is symmetric.

        At high order that has far fewer summands. For a short entry it spares the setting up of each side.
        """
        minor = self._minor
        matrix = RowsOfB(set(self._inlet.values()), self._parents)
        side = Columns([self._outlet[v] for (v,) in minor.indices], matrix, signed=False)
        side.substitute(self._budget.max_terms, self._budget)
        ascending: dict[Rows, Index] = {
            rows: tuple(sorted([self._vertices[row] for row in rows])) for rows in sorted(side.terms)
        }
        noise = Noise(self._model, ascending.values(), moments=minor.moments, budget=self._budget)
        values = noise.entries(self._make_ring(noise, self._edges_to([side])).ring)
        coefficients = ((rows, values[index]) for rows, index in ascending.items() if index in values)
        return self._sum(coefficients, side)

    def _fewest_terms_of_entry(self) -> int:
        """Nothing cancels in an entry, and for a common ancestor r it has a part with the factor B[r,s]^m.

        The exponents in B[r,s] span as many dimensions d as there are independent cycles between r and s, so
        that power has at least C(m + d, d) terms.
        """
        common = set.intersection(*self._ancestors)
        if not common:
            return 0
        ((side, times),) = Counter(self._minor.indices).most_common(1)
        top, ancestors = min(map(self._inlet.__getitem__, common)), self._minor.graph.indexed.ancestors(side)
        paths = RowsOfB([top], self._parents).paths
        between = {self._inlet[v] for v in ancestors if paths[self._inlet[v]]}
        edges = sum(len(between.intersection(self._parents[node])) for node in between)
        return math.comb(times + edges - len(between) + 1, times)

    def _edges_to(self, sides: list[Columns]) -> set[Edge]:
        """The edges that lead to these sides and end at an inlet, so that their weights are parameters."""
        edges = {edge for side in sides for edge in side.edges()}
        return {edge for edge in edges if self._inlet[self._vertices[edge[1]]] == edge[1]}

    def _make_ring(self, noise: Noise, edges: set[Edge]) -> Bounded:
        """The ring of only those parameters that the minor touches, and the weight of each edge of nodes."""
        model, vertices = self._model, self._vertices
        parameters = {(tail, head): model.weight(vertices[tail], vertices[head]) for tail, head in edges}
        within = [parameter for cycle in self._cycles for parameter in parameters_within(model, cycle)]
        ring = Ring([*noise.parameters, *parameters.values(), *within])
        self._bounded = Bounded(ring, self._budget)
        self._feedback = feedback = {
            cycle[0]: Feedback(model, cycle, self._bounded) for cycle in self._cycles
        }

        def weight(edge: Edge) -> fmpz_mpoly:
            if edge in parameters:
                return ring.gen(parameters[edge])
            tail, head = vertices[edge[0]], vertices[edge[1]]
            return feedback[model.indexed.component_of[head][0]].entry(tail, head)

        self._weights = Weights(weight, self._bounded)
        return self._bounded

    def _minors(self, side: Columns) -> ByRows:
        """The minors of B on this side, which are held from now on. In a true determinant, Δ may cancel."""
        if side in self._minors_of:
            return self._minors_of[side]
        bounded = self._bounded
        minors = side.minors(self._weights, bounded, monomial_weights=not self._cycles)
        if side.signed and self._minor.size > 1 and (blocks := list(self._feedback.values())):
            for rows, value in minors.items():
                for block in feedback_in(value, blocks, bounded, 2):
                    minors[rows] = block.simplified(minors[rows])
            minors = {rows: value for rows, value in minors.items() if value}
        bounded.hold(sum(map(len, minors.values())))
        self._minors_of[side] = minors
        return minors

    def _sum(self, coefficients: Coefficients, side: Columns, *, is_diagonal: bool = False) -> Expanded:
        """Σ coefficient[R] · det B[R,S]: by Horner's rule if that is quick, and else product by product."""
        bounded = self._bounded
        gathered: dict[Rows, fmpz_mpoly] = {}
        if not self._cycles:
            terms = 0  # before like ones merge
            for rows, coefficient in coefficients:
                self._budget.check_time()
                gathered[rows] = coefficient
                terms += len(coefficient) * side.terms[rows]
                if terms > _MOST_BY_HORNER or not bounded.fits(3 * terms):  # a sum, and its two summands
                    break
            else:
                if side.suits_horner(gathered):
                    return Polynomial(bounded.ring, side.by_horner(gathered, self._weights, self._budget))
        minors = self._minors(side)
        pairs = chain(((rows, gathered.pop(rows)) for rows in list(gathered)), coefficients)
        products = ((rows, bounded.multiply(value, minors[rows])) for rows, value in pairs if rows in minors)
        if is_diagonal:  # each product has its own monomial in the noise, and the ring sorts terms by that
            vertex_of = self._vertices.__getitem__
            total = bounded.concatenation((sorted(map(vertex_of, rows)), part) for rows, part in products)
        else:
            total = bounded.total(part for _, part in products)
        if self._feedback:
            return as_fraction(total, list(self._feedback.values()), bounded)
        return Polynomial(bounded.ring, total)
