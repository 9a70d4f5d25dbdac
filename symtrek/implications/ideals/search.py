"""The search for the minimal generators of a model's ideal, one degree after another."""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property

import numpy as np

from symtrek.algebra.large_residues import Integers
from symtrek.algebra.model import Model
from symtrek.errors import Contradiction
from symtrek.evidence import record_error_bound
from symtrek.graphs.graph import Graph
from symtrek.implications.ideals.blocks import generators_in
from symtrek.implications.ideals.fresh_points import ERROR_BOUND, FreshPoints
from symtrek.implications.ideals.generator import OfOneDegree
from symtrek.implications.ideals.multiples import Divisors
from symtrek.implications.ideals.polynomial_list import (
    PolynomialList,
    boundaries,
    monomial_numbers,
    ranges,
)
from symtrek.implications.ideals.relations import UnluckyPoints
from symtrek.implications.ideals.variables import Points, Variables, split_off_zeros
from symtrek.implications.ideals.work import HIGHEST_DEGREE, Work, estimate_work, is_hopeless, is_small
from symtrek.limits import Budget
from symtrek.validation import check_whole_number

Progress = Callable[[int, int], None]  # takes the work that is done, and the whole of it

_ATTEMPTS = 4  # for each degree; with at most 60 degrees, that is within the 256 lists of `ERROR_BOUND`
_MARGIN_BITS = 10  # that rational reconstruction must leave unused; each further attempt adds as many
_MONOMIALS_AT_ONCE = 30_000
_CELLS_AT_ONCE = 3_000_000


class IdealSearch:
    """The generators in the cumulants of the `observed` vertices, given as ascending positions in the graph.

    The search always takes the same points, so its list does not depend on the `seed`. That chooses the fresh
    points and primes at which the finished polynomials are tested.

    >>> search = IdealSearch(Graph([(1, 2)]), [0, 1], [2, 3], seed=0, budget=Budget())
    >>> [len(search.next_degree()) for _ in range(3)]
    [0, 3, 0]
    """

    def __init__(
        self, graph: Graph, observed: Sequence[int], orders: Sequence[int], *, seed: int, budget: Budget
    ) -> None:
        self.graph = graph
        self.budget = budget
        self.degree = 0  # up to which the generators have been found
        self._observed = observed
        self._zeros, self.nonzero = split_off_zeros(graph, observed, orders, budget)
        self._lower: list[Divisors] = []
        self._test_source = random.Random(f"test {check_whole_number('seed', seed, 0)}")

    @cached_property
    def variables(self) -> Variables:
        return Variables(self.graph, self._observed, self.nonzero, self.budget)

    @property
    def error_bound(self) -> Fraction:
        """A bound on the chance that any of the generators found so far does not vanish."""
        return ERROR_BOUND * bool(self._lower)

    def obstacle(self, degree: int, seconds: float) -> str | None:
        """Why a degree is out of reach in so many seconds, or None if it seems within reach."""
        if degree > HIGHEST_DEGREE:
            return f"degree {degree} is past the limit of {HIGHEST_DEGREE}"
        if degree == 1 or is_small(len(self.nonzero), degree):
            return None
        if is_hopeless(self._count_dependent, self.budget.max_terms):
            work = Work(math.comb(len(self.nonzero) + degree - 1, degree), math.inf)
        else:
            work = estimate_work(self.variables, degree)
        why = work.obstacle(self.budget.max_terms, seconds)
        return why and f"degree {degree} {why}"

    def next_degree(self, progress: Progress | None = None) -> OfOneDegree:
        """The minimal generators of the next degree."""
        degree = self.degree + 1
        if degree == 1:
            ones = np.ones(len(self._zeros), dtype=np.int64)
            found = OfOneDegree(
                self.graph, self._zeros, PolynomialList(np.arange(len(ones))[:, None], ones, ones)
            )
        else:
            found = OfOneDegree(self.graph, self.variables.indices, self._tested_generators(degree, progress))
            if len(found):
                self._lower.append(Divisors(found.polynomials, len(self.variables)))
        self.degree = degree
        return found

    @cached_property
    def _count_dependent(self) -> int:
        """The cumulants that are not zero, and at whose indices the noise is not free."""
        return len(self.nonzero) - sum(map(Model(self.graph).is_free, self.nonzero))

    @cached_property
    def _points(self) -> Points:
        return Points(self.variables, random.Random(0), self.budget)

    @cached_property
    def _fresh_points(self) -> FreshPoints:
        return FreshPoints(self.graph, self.variables.indices, self._test_source, self.budget)

    def _tested_generators(self, degree: int, progress: Progress | None) -> PolynomialList:
        monomials, sizes = self._blocks(degree)
        if not len(sizes):
            return PolynomialList.of([], degree)
        for attempt in range(1, _ATTEMPTS + 1):
            with suppress(UnluckyPoints):
                found = self._generators(monomials, sizes, attempt * _MARGIN_BITS, progress)
                if not len(found) or not self._fresh_points.are_nonzero(found).any():
                    return found
            self._points = self._points.modulo_another_prime()
        raise Contradiction(f"polynomials of degree {degree} vanish at some random points and not at others")

    def _blocks(self, degree: int) -> tuple[Integers, Integers]:
        """The monomials that are not alone in their blocks, block by block, and the sizes of the blocks."""
        variables = self.variables
        if not len(variables):
            return np.zeros((0, degree), dtype=np.int64), np.zeros(0, dtype=np.int64)
        monomials = variables.monomials(degree, self.budget)
        degrees = variables.degrees_of(monomials)
        order = np.lexsort((monomial_numbers(monomials, len(variables)), degrees))
        ends = boundaries(degrees[order])
        sizes = ends[1:] - ends[:-1]
        return monomials[order[ranges(ends[:-1][sizes > 1], sizes[sizes > 1])]], sizes[sizes > 1]

    def _generators(
        self, monomials: Integers, sizes: Integers, margin: int, progress: Progress | None
    ) -> PolynomialList:
        degree, parts, done, terms = monomials.shape[1], [], 0, 0
        chunks = self._chunks(sizes)
        ends = np.cumsum([chunk.sum() for chunk in chunks])
        pairs = zip(chunks, np.split(monomials, ends[:-1]), strict=True)
        # The largest blocks come first, so that one which is past the limit is met at once.
        for chunk, own in sorted(pairs, key=lambda pair: -pair[0].max()):
            if progress:
                progress(done, len(monomials))
            blocks = np.arange(len(chunk)).repeat(chunk)
            parts.append(generators_in(own, blocks, self._lower, self._points, margin, self.budget))
            done += len(own)
            if (terms := terms + len(parts[-1].coefficients)) > self.budget.max_terms:
                raise self.budget.too_large(f"the list of generators of degree {degree}")
        found = PolynomialList.joined(parts, degree)
        if self.variables.symmetry and len(found):
            found = self.variables.symmetry.carried_over(found, self.budget)
        return found.in_standard_form(len(self.variables))

    def _chunks(self, sizes: Integers) -> list[Integers]:
        """The sizes of the blocks, in runs that are each a moment's work."""
        work = sizes / _MONOMIALS_AT_ONCE + (0 if self.variables.is_toric else sizes**2 / _CELLS_AT_ONCE)
        return np.split(sizes, boundaries(work.cumsum().astype(np.int64))[1:-1])


def iter_degrees(
    graph: Graph, observed: Sequence[int], orders: Sequence[int], *, seconds: float, seed: int, budget: Budget
) -> Iterator[OfOneDegree]:
    """The generators of degree 1, 2, …, lazily, until a degree would take more than so many seconds.

    Iterate over an item for its `Generator`s. The budget's limits raise `Undecided`.
    """
    search = IdealSearch(graph, observed, orders, seed=seed, budget=budget)
    while not search.obstacle(search.degree + 1, seconds):
        before, found = search.error_bound, search.next_degree()
        if search.error_bound > before:
            record_error_bound(search.error_bound)
        yield found
