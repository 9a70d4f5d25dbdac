"""The rank of the Jacobian of a large model at one random point, without forming the Jacobian.

Write the cumulants of one order as the coefficients of a form K(y) = P(Ay), where P has the noise cumulants
as its coefficients. Choose the coordinates y so that the rows of A at the observed vertices are the identity.
A row of the Jacobian is then a monomial in y, and a column is a polynomial in y.

- The column of a noise cumulant of observed vertices is one monomial. It adds 1 to the rank.
- The column of the edge u → v is (Ay)_v · D_u, where D_u = Σ_r B[r,u] · (∂_r P)(Ay). For an observed v that
  is y_v · D_u, which meets only the monomials that hold v.

So the edges into each observed vertex are eliminated in turn, by monomials in which that vertex is the
latest. What is left, with the columns of the latent vertices, is the Schur complement. If it has many rows,
its columns are evaluated at random values of y instead. If it has many columns, a few random combinations of
them are tried first. Neither step can raise its rank, and each lowers it only by a small chance.
"""

from __future__ import annotations

import math
import random
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import chain, combinations_with_replacement, filterfalse
from typing import NamedTuple

import numpy as np

from symtrek.algebra.echelon import echelon_form
from symtrek.algebra.large_residues import (
    Integers,
    from_flint,
    independent_rows,
    matrix_product,
    plus,
    random_residues,
    rank_of,
    times,
    to_flint,
)
from symtrek.algebra.model import Index, Model
from symtrek.errors import TooLarge, option
from symtrek.limits import Budget
from symtrek.threads import on_one_core

_CELLS_PER_TERM = 2  # a matrix may have this many cells for each term that the limit allows
_CELLS_PER_MONOMIAL = 20  # the memory of a tuple in a dictionary
_SECONDS_PER_PRODUCT = 6e-10  # in an elimination, which cannot be interrupted and so is estimated beforehand
_FEWEST_COMBINATIONS = 24
_GROWTH = 8  # of the number of combinations, from one attempt to the next


@on_one_core()
def jacobian_rank(
    model: Model,
    observed: Sequence[int],
    noise: Sequence[Index],
    source: random.Random,
    prime: int,
    budget: Budget,
) -> int:
    """A lower bound on the generic rank. `noise` lists the free indices that have any effect.

    `ZeroDivisionError` is raised at a point where A or B is not defined.
    """
    jacobian = _Jacobian(model, observed, noise, source, prime, budget)
    return jacobian.eliminated + jacobian.rank_of_complement()


class _Monomials:
    """Some monomials of one degree in y. A form is held as the vector of its coefficients at them.

    `lower` has all the monomials of one degree less. A *cofactor* is a monomial without one of its factors.
    """

    def __init__(self, monomials: list[Index], lower: _Monomials | None) -> None:
        self.monomials, self.lower = monomials, lower
        self.degree: int = 0 if lower is None else lower.degree + 1
        if lower is not None:
            self.factors = np.array(monomials, dtype=np.int64).reshape(-1, self.degree).T  # [place, monomial]
            cofactors = [[lower.place[m[:j] + m[j + 1 :]] for m in monomials] for j in range(self.degree)]
            self.cofactors = np.array(cofactors, dtype=np.int64)
            self.is_distinct = np.diff(self.factors, axis=0, prepend=-1) != 0  # from the factor before it

    def __len__(self) -> int:
        return len(self.monomials)

    @cached_property
    def place(self) -> dict[Index, int]:
        return {monomial: i for i, monomial in enumerate(self.monomials)}

    def times_linear(self, forms: Integers, linear: Integers, prime: int) -> Integers:
        """Each of these forms of one degree less, times a linear form."""
        total = np.zeros((len(forms), len(self)), dtype=np.int64)
        for coefficients, cofactors in zip(
            linear[self.factors] * self.is_distinct, self.cofactors, strict=True
        ):
            total = plus(total, times(forms[:, cofactors], coefficients, prime), prime)
        return total

    def product_of(self, linear: Integers, prime: int) -> Integers:
        """The product of as many linear forms as the degree, as a matrix of one row."""
        if self.lower is None:
            return np.ones((1, 1), dtype=np.int64)
        return self.times_linear(self.lower.product_of(linear[:-1], prime), linear[-1], prime)


class _IncomingEdges(NamedTuple):
    """How the columns of the edges into one observed vertex are eliminated."""

    head: int
    pivots: list[Index]  # independent rows of these columns, in each of which `head` is the latest vertex
    # It takes the multiples of the columns without a pivot, and then what the pivot rows hold so far, to the
    # multiples of all these columns that clear those rows.
    solver: Integers


class _Rows:
    """Some rows of the Jacobian: monomials of each order, one order after another."""

    def __init__(self, monomials: Sequence[Index], lower: Mapping[int, _Monomials], vertices: int) -> None:
        self.by_order = {k: _Monomials([m for m in monomials if len(m) == k], lower[k]) for k in lower}
        self.place = {m: i for i, m in enumerate(chain(*(part.monomials for part in self.by_order.values())))}
        cells, rows_before, cofactors_before = [], 0, 0
        for order, part in self.by_order.items():
            places, rows = part.is_distinct.nonzero()
            cofactors = part.cofactors[places, rows]
            cells.append([part.factors[places, rows], rows_before + rows, cofactors_before + cofactors])
            rows_before, cofactors_before = rows_before + len(part), cofactors_before + len(lower[order])
        table = np.hstack(cells)
        table = table[:, table[0].argsort(kind="stable")]
        #: For each vertex, the rows that hold it, and their cofactors of it among those of all orders.
        self.holding = np.split(table[1:], table[0].searchsorted(range(1, vertices)), axis=1)


class _Jacobian:
    """The Jacobian at one point. The observed vertices are numbered first, in a topological order."""

    def __init__(
        self,
        model: Model,
        observed: Sequence[int],
        noise: Sequence[Index],
        source: random.Random,
        prime: int,
        budget: Budget,
    ) -> None:
        self._source, self._prime, self._budget = source, prime, budget
        indexed, ancestors = model.indexed, model.indexed.ancestors(observed)
        vertices = [*indexed.in_topological_order(observed), *sorted(ancestors.difference(observed))]
        number = {vertex: i for i, vertex in enumerate(vertices)}
        self._observed = len(observed)
        self._components = [[number[v] for v in component] for component in indexed.components(ancestors)]
        self._parents = [[number[parent] for parent in indexed.parents[vertex]] for vertex in vertices]
        self._tails = set(chain(*self._parents))
        self._weights = [{tail: source.randrange(prime) for tail in tails} for tails in self._parents]
        noise = sorted([tuple(sorted([number[v] for v in index])) for index in noise], key=len)
        self._observed_noise = [index for index in noise if index[-1] < len(observed)]
        self._latent_noise = [index for index in noise if index[-1] >= len(observed)]
        self._lower = self._list_cofactors(sorted(set(map(len, noise))))
        self._cofactors = list(chain(*(lower.monomials for lower in self._lower.values())))
        self._mixing = self._find_mixing()
        self._by_tail = self._find_derivatives(noise)
        self._incoming = self._find_pivots()
        #: The rank of the columns that have been eliminated.
        self.eliminated = len(self._observed_noise) + sum(len(edges.pivots) for edges in self._incoming)

    def rank_of_complement(self) -> int:
        """The rank of the Schur complement."""
        height = sum(math.comb(self._observed + k - 1, k) for k in self._lower) - self.eliminated
        columns = sum(map(len, self._parents)) + len(self._observed_noise) + len(self._latent_noise)
        columns -= self.eliminated
        if not (highest := min(height, columns)):
            return 0
        evaluated = height > self.eliminated + 2 * len(self._observed_noise) + 2 * highest
        if evaluated:  # only the rows that have to be cleared are needed
            monomials = [*self._observed_noise, *chain(*(edges.pivots for edges in self._incoming))]
        else:
            every = chain(*(combinations_with_replacement(range(self._observed), k) for k in self._lower))
            monomials = list(filterfalse(set(self._observed_noise).__contains__, every))
        rows = _Rows(monomials, self._lower, self._observed)
        latent = self._latent_columns(rows)
        widths = [highest]
        while widths[0] >= _GROWTH * _FEWEST_COMBINATIONS:
            widths.insert(0, widths[0] // _GROWTH)
        for width in widths:
            self._check_cells(width * (len(monomials) + evaluated * (columns + len(self._cofactors))))
            self._check_seconds(width**2 * (width // 3 + evaluated * len(monomials)))
            if (rank := rank_of(self._complement(rows, latent, width, evaluated), self._prime)) < width:
                break
        return rank

    def _list_cofactors(self, orders: list[int]) -> dict[int, _Monomials]:
        """For each order, all the monomials of one degree less."""
        counts = [math.comb(self._observed + degree - 1, degree) for degree in range(orders[-1])]
        self._check_cells(sum((_CELLS_PER_MONOMIAL + 2 * d) * count for d, count in enumerate(counts)))
        self._check_cells(len(self._parents) * sum(counts[order - 1] for order in orders))
        by_degree = [_Monomials([()], None)]
        for degree in range(1, orders[-1]):
            monomials = list(combinations_with_replacement(range(self._observed), degree))
            by_degree.append(_Monomials(monomials, by_degree[-1]))
            self._budget.check_time()
        return {order: by_degree[order - 1] for order in orders}

    def _find_mixing(self) -> Integers:
        """A. The row of a latent vertex is the sum of those of its children, times the weights."""
        leaving: list[dict[int, int]] = [{} for _ in self._parents]
        for head, weights in enumerate(self._weights):
            for tail, weight in weights.items():
                leaving[tail][head] = weight
        latent = [[v for v in component if v >= self._observed] for component in reversed(self._components)]
        return self._substituted(np.eye(len(leaving), self._observed, dtype=np.int64), leaving, latent)

    def _find_derivatives(self, noise: Sequence[Index]) -> Integers:
        """D_u for each vertex u that has a child, at random noise cumulants, with the orders side by side."""
        prime, starts = self._prime, np.cumsum([0, *map(len, self._lower.values())])
        table = np.zeros((len(self._parents), starts[-1]), dtype=np.int64)
        by_order = dict(zip(self._lower, np.split(table, starts[1:-1], axis=1), strict=True))
        for index in noise:
            cumulant, lower, partials = (
                self._source.randrange(prime),
                self._lower[len(index)],
                by_order[len(index)],
            )
            for vertex in self._tails.intersection(index):
                j, coefficient = index.index(vertex), cumulant * index.count(vertex) % prime
                rest = index[:j] + index[j + 1 :]
                if rest[-1] < self._observed:
                    cell = vertex, lower.place[rest]
                    partials[cell] = (int(partials[cell]) + coefficient) % prime
                else:
                    product = lower.product_of(self._mixing[list(rest)], prime)[0]
                    partials[vertex] = plus(
                        partials[vertex], times(product, np.array([coefficient]), prime), prime
                    )
                    self._budget.check_time()
        with_children = [component for component in self._components if component[0] in self._tails]
        return self._substituted(table, self._weights, with_children)

    def _substituted(
        self, table: Integers, weights: list[dict[int, int]], blocks: list[list[int]]
    ) -> Integers:
        """Solve x_v = table[v] + Σ_u weights[v][u] · x_u in place, one block of vertices after another."""
        prime = self._prime

        def matrix(rows: list[int], columns: list[int]) -> Integers:
            return np.array([[weights[v].get(u, 0) for u in columns] for v in rows], dtype=np.int64)

        for block in blocks:
            self._budget.check_time()
            if others := sorted(set(chain(*(weights[v] for v in block))).difference(block)):
                table[block] = plus(
                    table[block], matrix_product(matrix(block, others), table[others], prime), prime
                )
            if (size := len(block)) > 1:
                self._check_seconds(size**3)
                inverse = to_flint(np.identity(size, dtype=np.int64) - matrix(block, block), prime).inv()
                table[block] = matrix_product(from_flint(inverse, size, range(size)), table[block], prime)
        return table

    def _find_pivots(self) -> list[_IncomingEdges]:
        self._check_cells(sum(len(tails) ** 2 for tails in self._parents[: self._observed]))
        latest = np.concatenate([lower.factors[-1] for lower in self._lower.values()])
        place = {cofactor: i for i, cofactor in enumerate(self._cofactors)}
        taken: list[list[int]] = [[] for _ in range(self._observed)]  # rows that are pivots of the noise
        for index in self._observed_noise:
            taken[index[-1]].append(place[index[:-1]])
        found = []
        for head, tails in enumerate(self._parents[: self._observed]):
            if tails:
                self._budget.check_time()
                cells = self._by_tail[tails]
                is_candidate = (latest <= head) & cells.any(axis=0)
                is_candidate[taken[head]] = False
                candidates = is_candidate.nonzero()[0]
                chosen = candidates[independent_rows(cells[:, candidates].T, self._prime)]
                pivots = [(*self._cofactors[i], head) for i in chosen]
                found.append(_IncomingEdges(head, pivots, _solver(cells[:, chosen].T, self._prime)))
        return found

    def _latent_columns(self, rows: _Rows) -> Integers:
        """The columns of the edges into latent vertices, and then of the noise at such vertices."""
        heads = range(self._observed, len(self._parents))
        edges = sum(len(self._parents[head]) for head in heads)
        self._check_cells(len(rows.place) * (edges + len(self._latent_noise)))
        columns = np.zeros((edges + len(self._latent_noise), len(rows.place)), dtype=np.int64)
        by_order = np.split(columns, np.cumsum([*map(len, rows.by_order.values())])[:-1], axis=1)
        by_tail = np.split(self._by_tail, np.cumsum([*map(len, self._lower.values())])[:-1], axis=1)
        for part, cells, derivatives in zip(rows.by_order.values(), by_order, by_tail, strict=True):
            start = 0
            for head in heads:
                self._budget.check_time()
                if tails := self._parents[head]:
                    products = part.times_linear(derivatives[tails], self._mixing[head], self._prime)
                    cells[start : (start := start + len(tails))] = products
            for i, index in enumerate(self._latent_noise, edges):
                self._budget.check_time()
                if len(index) == part.degree:
                    cells[i] = part.product_of(self._mixing[list(index)], self._prime)
        return columns.T

    def _complement(self, rows: _Rows, latent: Integers, width: int, evaluated: bool) -> Integers:
        """The first `width` columns of the Schur complement, each plus random multiples of the later ones."""
        prime, used = self._prime, latent.shape[1]
        multiples = [self._multiples(0, used, width)]
        table = np.zeros((len(latent), width), dtype=np.int64)
        table[:, :used] = latent[:, :width]
        if used > width:
            table = plus(table, matrix_product(latent[:, width:], multiples[0][width:], prime), prime)
        for head, pivots, solver in self._incoming:
            self._budget.check_time()
            free = len(solver) - len(pivots)
            given = np.vstack([self._multiples(used, free, width), table[[rows.place[m] for m in pivots]]])
            used += free
            if given.any():  # the columns from `used` on are still zero
                given[:, :used] = matrix_product(solver, given[:, :used], prime)
                holding, cofactors = rows.holding[head]
                cells = self._by_tail[np.ix_(self._parents[head], cofactors)].T
                change = matrix_product(cells, given[:, :used], prime)
                table[holding, :used] = plus(table[holding, :used], change, prime)
            if evaluated:
                multiples.append(given)
        if not evaluated:
            return table
        multiples.append(-table[[rows.place[index] for index in self._observed_noise]] % prime)
        return matrix_product(self._columns_at_points(width).T, np.vstack(multiples), prime)

    def _multiples(self, start: int, count: int, width: int) -> Integers:
        """Some rows of a matrix of this width that is the identity on top, and random below."""
        multiples = np.eye(count, width, start, dtype=np.int64)
        if (random_rows := min(start + count - width, count)) > 0:
            multiples[-random_rows:] = random_residues(self._source, self._prime, random_rows, width)
        return multiples

    def _columns_at_points(self, points: int) -> Integers:
        """Each column at so many random values of y, in the order of their multiples in `_complement`."""
        prime, observed = self._prime, self._observed
        y = random_residues(self._source, prime, observed, points)
        mixed = np.vstack([y, matrix_product(self._mixing[observed:], y, prime)])  # Ay

        def values_of(monomials: Sequence[Index]) -> list[Integers]:
            by_degree = []
            for degree in sorted(set(map(len, monomials))):
                first, *others = np.array([m for m in monomials if len(m) == degree]).T
                by_degree.append(mixed[first])
                for factors in others:
                    by_degree[-1] = times(by_degree[-1], mixed[factors], prime)
                    self._budget.check_time()
            return by_degree

        by_tail, tails = np.zeros_like(mixed), sorted(self._tails)
        by_tail[tails] = matrix_product(self._by_tail[tails], np.vstack(values_of(self._cofactors)), prime)

        def edges_into(heads: range) -> Integers:
            ends = np.array([(u, v) for v in heads for u in self._parents[v]], dtype=np.int64).reshape(-1, 2)
            return times(by_tail[ends[:, 0]], mixed[ends[:, 1]], prime)

        of_latent = [edges_into(range(observed, len(mixed))), *values_of(self._latent_noise)]
        return np.vstack([*of_latent, edges_into(range(observed)), *values_of(self._observed_noise)])

    def _check_cells(self, cells: int) -> None:
        if cells > _CELLS_PER_TERM * self._budget.max_terms:
            raise self._budget.too_large(f"the Jacobian, with {cells:,} cells to hold,")

    def _check_seconds(self, products: int) -> None:
        if (seconds := products * _SECONDS_PER_PRODUCT) > self._budget.timeout:
            raise TooLarge(
                f"the Jacobian's rank would take about {math.ceil(seconds):,} s (see {option('timeout')})"
            )


def _solver(equations: Integers, prime: int) -> Integers:
    """The matrix that takes the free part of x, and c, to the x with `equations` · x + c = 0.

    The equations are independent.
    """
    rank, unknowns = equations.shape
    reduced, pivots = echelon_form(to_flint(np.hstack([equations, np.identity(rank, dtype=np.int64)]), prime))
    free = sorted(set(range(unknowns)).difference(pivots))
    solver = np.zeros((unknowns, unknowns), dtype=np.int64)
    solver[free, range(len(free))] = 1
    solver[pivots] = from_flint(-reduced, rank, [*free, *range(unknowns, unknowns + rank)])
    return solver
