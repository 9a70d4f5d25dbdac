"""Which constraints of a graph to test. The choice depends on the graph and the orders, never on the data."""

from __future__ import annotations

import math
import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, combinations, islice, product
from typing import NamedTuple

from symtrek.algebra.model import Index, Model
from symtrek.algebra.model_at import ModelAt, random_values
from symtrek.algebra.support import Support
from symtrek.errors import TooLarge, option
from symtrek.evidence import Evidence
from symtrek.graphs.graph import Graph
from symtrek.graphs.minor import Minor
from symtrek.implications.candidates import Candidates
from symtrek.implications.constraints import Reason, constraints
from symtrek.implications.dimension import (
    count_cumulants,
    dimension_among,
    list_cumulants,
    observed_positions,
)
from symtrek.inference.gradient_span import GradientSpan
from symtrek.inference.nearby import iter_nearby
from symtrek.inference.restriction import MOST_ENTRIES, Restriction
from symtrek.inference.separated import iter_separated
from symtrek.limits import Budget

MAX_CUMULANTS = 12_000

# The limits on the search are counts and estimates, never the clock, so every machine makes the same choice.
_MOST_TETRADS = 10_000  # far more than cover the model, since a basis alone has much less power
_MOST_CELLS = 600_000  # the minors of one order and size, times the square of the size
_MOST_EXAMINED = 20_000  # constraints of one kind
_PATIENCE = (2, 30)  # in each round, a separator is left when so many sets of rows in succession add nothing
_SECONDS_FOR_A_DEGREE = 1.0  # of the ideal, as its search estimates them
_HIGHEST_DEGREE = 12
_PRIME = 2**61 - 1

_OF_IDEAL = Reason("ideal", Evidence.PROBABLY_ZERO, "a generator of the ideal")


class Choice(NamedTuple):
    restrictions: list[Restriction]
    covered: int
    codimension: int


def choose(graph: Graph, orders: tuple[int, ...], timeout: float | None) -> Choice:
    """Every zero entry, every tetrad or a sample of them, and whatever covers more degrees of freedom.

    Order 2 is covered first. Minors come before the generators of the ideal, and small minors before large.
    """
    observed = observed_positions(graph)
    if (ambient := count_cumulants(len(observed), orders)) > MAX_CUMULANTS:
        raise TooLarge(
            f"{len(observed)} observed vertices have {ambient:,} cumulants of these orders, past the limit "
            f"of {MAX_CUMULANTS:,}; lower {option('orders')}, or test some constraints as expressions"
        )
    budget = Budget(timeout=timeout)
    codimension = dimension_among(graph, observed, orders, 0, budget).codimension
    if not codimension:
        return Choice([], 0, 0)
    at = ModelAt(Model(graph), _PRIME, random_values(random.Random(0), _PRIME), budget)
    span = GradientSpan(at, list_cumulants(observed, orders))
    higher = tuple([order for order in orders if order > 2])
    chosen: list[Restriction] = []

    def take_all(restrictions: list[Restriction], goal: int) -> None:
        chosen.extend(restrictions)
        for restriction in span.in_quick_order(restrictions):
            if span.rank < goal:
                span.grows_by(restriction)

    def take_new(candidates: Iterator[Restriction], goal: int) -> bool:
        """Take those that raise the rank, until it reaches the goal, and say whether there was any."""
        before = span.rank
        while span.rank < goal and (candidate := next(candidates, None)):
            budget.check_time()
            if span.grows_by(candidate):
                chosen.append(candidate)
        return span.rank > before

    def take_separated(of_orders: Sequence[int], goal: int) -> None:
        by_separator = list(iter_separated(at, of_orders)) if span.rank < goal else []
        for patience in _PATIENCE:
            for by_rows in by_separator:
                in_vain = 0
                while span.rank < goal and in_vain < patience and (minors := next(by_rows, None)):
                    in_vain = 0 if take_new(minors, goal) else in_vain + 1

    if 2 in orders:
        goal = dimension_among(graph, observed, (2,), 0, budget).codimension if higher else codimension
        tetrads, are_all = _tetrads(at, observed)
        take_all(list(_iter_zero_entries(at.model, list_cumulants(observed, [2]))), goal)
        if are_all:
            take_all(tetrads, goal)
        take_separated([2], goal)
        if not are_all:  # the gradients of a sample take long to eliminate, so they come second
            taken = {restriction.entries for restriction in chosen}
            take_all([tetrad for tetrad in tetrads if tetrad.entries not in taken], goal)
        for size in range(3, len(observed)):
            take_new(_iter_minors(graph, 2, size, budget), goal)
        take_new(iter_nearby(at, observed), goal)
    if higher:
        take_all(list(_iter_zero_entries(at.model, list_cumulants(observed, higher))), codimension)
        take_separated(orders, codimension)
        for order in higher:
            take_new(_iter_minors(graph, order, 2, budget), codimension)
    take_new(_iter_generators(graph, observed, orders, budget), codimension)
    return Choice(chosen, span.rank, codimension)


def _iter_zero_entries(model: Model, entries: Iterable[Index]) -> Iterator[Restriction]:
    graph, support = model.graph, Support(model)
    for index in entries:
        if not support.is_nonzero(index):
            reason = Reason("separator", Evidence.PROVED, "no trek joins these vertices", ((),) * len(index))
            yield Restriction(graph.names, {(index,): 1}, reason, Minor(graph, tuple(zip(index))))


def _tetrads(at: ModelAt, observed: Sequence[int]) -> tuple[list[Restriction], bool]:
    """The vanishing minors of order 2 and size 2 with no zero entry, or a sample; and whether that is all.

    Each is zero at a random point of 61 bits. Its separator, which proves it, is found when it is asked for.
    """
    blocks = list(_iter_blocks_of_rank_one(at, observed))
    step = math.ceil(sum(math.comb(len(columns), 2) for _, columns in blocks) / _MOST_TETRADS) or 1
    every = chain.from_iterable(product([rows], combinations(columns, 2)) for rows, columns in blocks)
    # A minor and its transpose are the same, so the rows are the earlier pair.
    sampled = [(rows, columns) for rows, columns in islice(every, 0, None, step) if rows < columns]
    return [Restriction.of_minor(Minor(at.model.graph, sides)) for sides in sampled], step == 1


def _iter_blocks_of_rank_one(at: ModelAt, observed: Sequence[int]) -> Iterator[tuple[Index, list[int]]]:
    """Two rows, and columns in which their covariances have one ratio. No column precedes the first row."""
    prime = at.prime
    values = {row: [at.cumulant((row, column)) for column in observed] for row in observed}
    for place, second in enumerate(observed):
        inverses = [value and pow(value, -1, prime) for value in values[second]]
        for first in observed[:place]:
            by_ratio = defaultdict(list)
            for column, value, inverse in zip(observed, values[first], inverses, strict=True):
                if value and inverse and column >= first:
                    by_ratio[value * inverse % prime].append(column)
            yield from (((first, second), columns) for columns in by_ratio.values() if len(columns) > 1)
        at.budget.check_time()


def _iter_minors(graph: Graph, order: int, size: int, budget: Budget) -> Iterator[Restriction]:
    if Candidates(len(graph.observed), order, size, disjoint=False).count() * size**2 > _MOST_CELLS:
        return
    for constraint in islice(constraints(graph, order, size, timeout=budget.timeout), _MOST_EXAMINED):
        yield Restriction.of_minor(constraint.minor, constraint.reason)


def _iter_generators(
    graph: Graph, observed: Sequence[int], orders: Sequence[int], budget: Budget
) -> Iterator[Restriction]:
    from symtrek.implications.ideals.search import iter_degrees

    degrees = iter_degrees(graph, observed, orders, seconds=_SECONDS_FOR_A_DEGREE, seed=0, budget=budget)
    with suppress(TooLarge):
        for generators in islice(degrees, 1, _HIGHEST_DEGREE):
            for generator in islice(generators, _MOST_EXAMINED):
                restriction = Restriction(graph.names, generator.terms, _OF_IDEAL)
                if len(restriction.entries) <= MOST_ENTRIES:
                    yield restriction
