"""The one pass over the rows: sums of monomials in the standardized variables."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from itertools import combinations
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from symtrek.algebra.model import Index

Floats: TypeAlias = NDArray[np.float64]
Places: TypeAlias = NDArray[np.intp]
RowProgress: TypeAlias = Callable[[int, int], None]  # called with the rows done, and the rows in all

_CELLS_AT_ONCE = 1 << 19


class Monomials:
    """The monomials of some entries, and all their divisors. Each has a place in one list.

    The first `lower` places hold the proper divisors, beginning with the monomial 1. For the monomial at a
    place, `divisors[place, mask]` is the place of the product of the factors that the bits of `mask` choose.
    `variables` are the vertices of the data's columns, in order.
    """

    def __init__(self, entries: Collection[Index], variables: Sequence[int]) -> None:
        lower = proper_divisors(entries)
        indices = [*sorted(lower, key=_by_order), *sorted(set(entries) - lower, key=_by_order)]
        self.place = {index: place for place, index in enumerate(indices)}
        self.lower = len(lower)
        self.orders = np.array(list(map(len, indices)))
        self.highest = int(self.orders.max())
        self.divisors = np.zeros((len(indices), 1 << self.highest), dtype=np.intp)
        for place, index in enumerate(indices):
            parts: list[Index] = [()]
            for vertex in index:
                parts += [(*part, vertex) for part in parts]
            self.divisors[place, : len(parts)] = [self.place[part] for part in parts]
        column = {vertex: place for place, vertex in enumerate(variables)}
        self.last_factor = np.array([column[index[-1]] if index else 0 for index in indices])
        self.other_factors = np.array([self.place[index[:-1]] for index in indices])
        self.all_by_order = self.by_order(np.arange(len(indices)))
        self.lower_by_order = self.by_order(np.arange(self.lower))

    def by_order(self, places: Places) -> dict[int, Places]:
        """For each order from 1 on, where in this array the monomials of that order stand."""
        found = {order: np.flatnonzero(self.orders[places] == order) for order in range(1, self.highest + 1)}
        return {order: where for order, where in found.items() if len(where)}


def proper_divisors(entries: Collection[Index]) -> set[Index]:
    return {part for index in entries for size in range(len(index)) for part in combinations(index, size)}


def _by_order(index: Index) -> tuple[int, Index]:
    return len(index), index


class MomentSums(NamedTuple):
    """All that the test needs to know of the rows."""

    rows: int
    means: Floats  # [monomial]
    deviations: Floats  # [monomial, group]: the sum, over a group of rows, of the monomial less its mean
    products: Floats  # [lower monomial, lower monomial]: the mean of their product


def moment_sums(
    monomials: Monomials,
    columns: Floats,
    most_groups: int,
    seed: int,
    progress: RowProgress | None = None,
) -> MomentSums:
    """Each row is a group by itself, unless that makes too many. Then the rows are dealt out at random."""
    variables, rows = columns.shape
    size = -(-rows // most_groups)
    groups = -(-rows // size)
    lower, tops = monomials.lower, slice(monomials.lower, None)
    others, last = monomials.other_factors, monomials.last_factor
    shuffled = np.random.default_rng(seed).permutation(rows) if size > 1 else None
    sums, products = np.empty((len(others), groups)), np.zeros((lower, lower))
    step = max(_CELLS_AT_ONCE // (lower * max(size, variables if size > 1 else 1)), 1)
    for first in range(0, groups, step):
        if progress:
            progress(first * size, rows)
        chunk = slice(first * size, (first + step) * size)
        x = columns[:, chunk] if shuffled is None else columns.take(shuffled[chunk], axis=1)
        low = np.ones((lower, x.shape[1]))
        if missing := -x.shape[1] % size:  # the last group is filled up with zeros
            x, low = np.pad(x, ((0, 0), (0, missing))), np.pad(low, ((0, 0), (0, missing)))
        for places in monomials.lower_by_order.values():
            low[places] = low[others[places]] * x[last[places]]
        products += low @ low.T
        here = sums[:, first : first + step]
        if size == 1:
            here[:lower] = low
            np.multiply(low[others[tops]], x[last[tops]], out=here[tops])
        else:
            grouped, factors = low.reshape(lower, -1, size), x.reshape(variables, -1, size)
            here[:lower] = grouped.sum(axis=2)
            by_group = grouped.transpose(1, 0, 2) @ factors.transpose(1, 2, 0)
            here[tops] = by_group[:, others[tops], last[tops]].T
    if progress:
        progress(rows, rows)
    means = sums.sum(axis=1) / rows
    sums -= means[:, None] * (sums[0] if size > 1 else 1)
    return MomentSums(rows, means, sums, products / rows)
