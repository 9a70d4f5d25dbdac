"""Definition 9 modulo a prime, for many graphs and every choice of sides from their pools.

Unlike `batch`, this forms only the entries between the pools, so its work grows slowly with the vertices.
"""

from __future__ import annotations

import math
import random
from collections.abc import Sequence
from functools import lru_cache, reduce
from itertools import combinations

import numpy as np

from symtrek.algebra.batch import Residues, adjugate, contract, reduce_modulo, sums_of_products
from symtrek.algebra.error_bounds import SMALL_PRIMES
from symtrek.algebra.residue_vectors import ResidueVector
from symtrek.graphs.choices import IndexArray, count_multisets, multiset_of_each_tuple
from symtrek.graphs.pools import PooledGraphs, PoolShape
from symtrek.limits import Budget
from symtrek.polynomials.moment_formula import MomentFormula


class PooledMinors:
    """The minors of a batch at one point: a uniform prime of 30 bits, and uniform residues below it.

    With `weights_by_side`, each side has its own edge weights. The values are then no longer those of the
    model, but they tell a search which zeros depend on the sides having the same weights.
    """

    def __init__(self, graphs: PooledGraphs, source: random.Random, *, weights_by_side: bool = False) -> None:
        self._graphs = graphs
        self._prime = SMALL_PRIMES.draw(source)
        self._generator = np.random.default_rng(source.getrandbits(128))
        shared = None if weights_by_side else self._inverse()
        self._columns = [  # by side, [vertex, member, graph]
            np.take_along_axis(self._inverse() if shared is None else shared, pool[None], axis=1)
            for pool in graphs.pools
        ]
        self._noise: dict[int, tuple[Residues, Residues]] = {}
        self._cumulants: dict[tuple[int, ...], ResidueVector] = {}

    def residues(self, sides: Sequence[int], *, moments: bool) -> Residues:
        """[choice of each of these sides, graph]: the minor on these sides, taken in this order."""
        shape, ascending = self._graphs.shape, tuple(sorted(sides))
        entry = MomentFormula(self._cumulant, Budget(timeout=None)) if moments else self._cumulant
        tensor = np.moveaxis(entry(ascending).reduced().view(np.uint64), sides, range(len(sides)))
        minors = entries = tensor.reshape(-1, len(self._graphs))
        signed = np.concatenate([entries, np.uint64(self._prime) - entries])
        for taken, left in _expansions(tuple(shape.widths[j] for j in sides), shape.size):
            minors = sums_of_products(signed, taken, minors, left, self._prime)
        return minors.reshape(*(shape.choices[j] for j in sides), -1)

    def _random(self, *shape: int) -> Residues:
        return self._generator.integers(self._prime, size=shape, dtype=np.uint64)

    def _inverse(self) -> Residues:
        """[u, v, graph]: B = (I − Λ)⁻¹, by substitution in B = I + ΛB. With cycles, adj(I − Λ) stands in."""
        count = self._graphs.shape.vertices
        weights = self._graphs.edges * self._random(count, count, 1)
        if self._graphs.shape.cyclic:
            return adjugate(weights, self._prime)
        inverse = np.zeros_like(weights)
        for u in reversed(range(count)):
            later = slice(u + 1, None)
            inverse[u, later] = self._contract(weights[u, later, None], inverse[later, later])[0]
            inverse[u, u] = 1
        return inverse

    def _cumulant(self, sides: tuple[int, ...]) -> ResidueVector:
        """The entries between the pools of these sides, by Lemma 1. Every other side has an axis of length 1.

        A multiset that lies in several multidirected edges gets the sum of their independent uniform
        residues, which is again uniform and independent of the other noise cumulants.
        """
        if sides not in self._cumulants:
            graphs, half = self._graphs, len(sides) // 2
            columns = [self._columns[j] for j in sides]
            diagonal, on_edges = self._noise_of_order(len(sides))
            left, right = reduce(self._outer, columns[:half], diagonal), reduce(self._outer, columns[half:])
            total = self._contract(left, right).reshape(-1, len(graphs))
            for edge, noise in zip(graphs.multidirected, on_edges, strict=True):
                table = np.broadcast_to(noise[:, None], (len(noise), len(graphs)))
                for column in columns:  # the first index is multiplied by B, and becomes the last
                    rows = np.take_along_axis(column, edge[:, None], axis=0)
                    table = self._contract(table.reshape(len(edge), -1, len(graphs)), rows)
                total = reduce_modulo(total + table.reshape(total.shape), self._prime)
            axes = [width if j in sides else 1 for j, width in enumerate(graphs.shape.widths)]
            self._cumulants[sides] = ResidueVector(total.reshape(*axes, -1).view(np.int64), self._prime)
        return self._cumulants[sides]

    def _noise_of_order(self, order: int) -> tuple[Residues, Residues]:
        """That of each vertex, and for each multidirected edge a symmetric tensor on its places."""
        if order not in self._noise:
            shape = self._graphs.shape
            on_edges = self._random(shape.multidirected, count_multisets(shape.edge_order, order))
            self._noise[order] = (
                self._random(shape.vertices, 1, 1),
                on_edges[:, multiset_of_each_tuple(shape.edge_order, order).ravel()],
            )
        return self._noise[order]

    def _outer(self, a: Residues, b: Residues) -> Residues:
        """[t, (i, j), graph]: a[t, i, graph] · b[t, j, graph]."""
        return reduce_modulo(a[:, :, None] * b[:, None], self._prime).reshape(len(b), -1, b.shape[-1])

    def _contract(self, a: Residues, b: Residues) -> Residues:
        return contract(a, b, self._prime)


def count_pooled_products(shape: PoolShape, sides: Sequence[int], *, moments: bool) -> int:
    """About how many products of residues `PooledMinors.residues` takes for each graph."""
    first, *others = widths = [shape.widths[j] for j in sides]
    terms = sum(
        math.comb(first - shape.size + n, n) * math.prod(math.comb(width, n) * n for width in others)
        for n in range(2, shape.size + 1)
    )
    on_edges = shape.multidirected * len(sides) * math.prod(max(shape.edge_order, w) for w in widths)
    blocks = 2 ** len(sides) if moments and len(sides) > 3 else 0
    return terms + math.prod(widths) * (shape.vertices // 2 + blocks) + on_edges * (3 if blocks else 2)


@lru_cache(maxsize=32)
def _expansions(widths: tuple[int, ...], size: int) -> list[tuple[IndexArray, IndexArray]]:
    """For each size from 2 on, the expansion of every minor along the first vertex of its first side.

    Both arrays are [term, minor]. One has the entry, counted past all the entries if it is negated, and the
    other the smaller minor. On the first side, only the sets that end a set of the full size are needed.
    """
    expansions = []
    smaller: list[list[tuple[int, ...]]] = [[(member,) for member in range(width)] for width in widths]
    for n in range(2, size + 1):
        larger = [list(combinations(range(0 if j else size - n, w), n)) for j, w in enumerate(widths)]
        taken = left = swaps = np.zeros((1, 1), dtype=np.int32)
        for j, width in enumerate(widths):
            number, places = {rows: i for i, rows in enumerate(smaller[j])}, range(n if j else 1)
            taken = _append(taken * width, [[rows[i] for rows in larger[j]] for i in places])
            left = _append(
                left * len(number), [[number[rows[:i] + rows[i + 1 :]] for rows in larger[j]] for i in places]
            )
            swaps = _append(swaps, [[i] * len(larger[j]) for i in places])
        expansions.append((taken + swaps % 2 * math.prod(widths), left))
        smaller = larger
    return expansions


def _append(table: IndexArray, side: list[list[int]]) -> IndexArray:
    """[(term, place), (minor, set)]: table[term, minor] + side[place, set]."""
    sums = table[:, None, :, None] + np.array(side, dtype=np.int32)[:, None]
    return sums.reshape(len(table) * len(side), -1)
