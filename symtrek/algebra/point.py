"""The model at one random point, modulo one random prime."""

from __future__ import annotations

import random
from collections.abc import Iterable
from functools import cache
from itertools import repeat
from operator import mul

from flint import fmpz

from symtrek.graphs.graph import Graph
from symtrek.limits import Budget
from symtrek.polynomials.moment_formula import MomentFormula
from symtrek.polynomials.parameters import Parameter

PRIME_BITS = 61  # the prime is uniform among those from 2⁶¹ to 2⁶²,
PRIME_COUNT_BITS = 55  # of which there are more than 2⁵⁵

Index = tuple[int, ...]
Vector = dict[int, int]


class Point:
    """Uniform values of λ and ε, each drawn when it is first needed, and the entries that they give.

    Indices are positions in `graph.vertices`. Moments come from the cumulants, so φ needs no values.
    """

    def __init__(self, graph: Graph, source: random.Random, budget: Budget) -> None:
        self._graph = graph
        self._source = source
        self._budget = budget
        self._items = 0
        self.prime = 0
        while not fmpz(self.prime).is_prime():
            self.prime = source.getrandbits(PRIME_BITS) | 1 << PRIME_BITS | 1
        self._weights: dict[int, list[tuple[int, int]]] = {}
        self._noise: dict[Index, int] = {}
        self._products: dict[Index, tuple[Vector, dict[Index, int]]] = {}
        self._cumulants: dict[Index, int] = {}
        self._column = cache(self._find_column)
        self._partners = cache(self._find_partners)
        self._last_index = cache(self._find_last_index)
        self._moment = MomentFormula(self.cumulant, budget)

    def values(self) -> dict[Parameter, int]:
        """The coordinates drawn so far. No other has had any effect."""
        names = self._graph.names
        noise = {Parameter("eps", tuple([names[v] for v in at])): value for at, value in self._noise.items()}
        return noise | {
            Parameter("lam", (names[tail], names[head])): value
            for head, weights in self._weights.items()
            for tail, value in weights
        }

    def weights(self, head: int) -> list[tuple[int, int]]:
        """Each parent of `head`, with the weight of its edge."""
        if head not in self._weights:
            draw = self._source.randrange
            self._weights[head] = [(tail, draw(self.prime)) for tail in self._graph.indexed.parents[head]]
        return self._weights[head]

    def noise(self, index: Index) -> int:
        """The noise cumulant at an ascending index that the graph leaves free."""
        if index not in self._noise:
            self._noise[index] = self._source.randrange(self.prime)
        return self._noise[index]

    def cumulant(self, index: Index) -> int:
        """Lemma 1, contracted one index at a time. Entries that begin alike share the work."""
        key = tuple(sorted(index))
        if key not in self._cumulants:
            short, long = sorted((self._last_index(index[:-1]), self._column(index[-1])), key=len)
            total = sum(map(mul, short.values(), map(long.get, short, repeat(0))))
            self._cumulants[key] = total % self.prime
            self._budget.check_time()
        return self._cumulants[key]

    def moment(self, index: Index) -> int:
        return int(self._moment(tuple(sorted(index)))) % self.prime

    def _find_column(self, sink: int) -> Vector:
        """A column of (I − Λ)⁻¹, by back substitution."""
        dag = self._graph.indexed
        order = dag.in_topological_order(dag.ancestors([sink]))
        column = dict.fromkeys(order, 0)
        column[sink] = 1
        for head in reversed(order):
            value = column[head] = column[head] % self.prime
            for tail, weight in self.weights(head):
                column[tail] += weight * value
        self._spend(len(column))
        return column

    def _product(self, index: Index) -> tuple[Vector, dict[Index, int]]:
        """The symmetric product of these columns, at the multisets of rows that can have a noise cumulant.

        Vertices on no multidirected edge occur only alone, and are kept apart since that is much quicker.
        """
        shared = self._graph.indexed.multidirected_at
        known = next((length for length in range(len(index), 0, -1) if index[:length] in self._products), 0)
        for length in range(known + 1, len(index) + 1):
            column = self._column(index[length - 1])
            joint: dict[Index, int]
            if length == 1:
                alone = {vertex: value for vertex, value in column.items() if not shared[vertex]}
                joint = {(vertex,): value for vertex, value in column.items() if shared[vertex]}
            else:
                alone, earlier = self._products[index[: length - 1]]
                alone = {v: value * column[v] % self.prime for v, value in alone.items() if v in column}
                joint = {}
                for rows, value in earlier.items():
                    for vertex, longer in self._partners(rows):
                        if vertex in column:
                            joint[longer] = (joint.get(longer, 0) + value * column[vertex]) % self.prime
            self._products[index[:length]] = alone, joint
            self._spend(len(alone) + len(joint))
        return self._products[index]

    def _find_last_index(self, index: Index) -> Vector:
        """The noise tensor contracted with these columns, which leaves one index."""
        alone, joint = self._product(index)
        order = len(index) + 1
        vector = {vertex: value * self.noise((vertex,) * order) for vertex, value in alone.items()}
        for rows, value in joint.items():
            for vertex, longer in self._partners(rows):
                vector[vertex] = vector.get(vertex, 0) + value * self.noise(longer)
        return vector

    def _find_partners(self, rows: Index) -> list[tuple[int, Index]]:
        """The vertices that lie on one multidirected edge with all of `rows`, and `rows` with each put in."""
        dag = self._graph.indexed
        edges: Iterable[int] = set.intersection(*(set(dag.multidirected_at[vertex]) for vertex in rows))
        partners = sorted({vertex for edge in edges for vertex in dag.multidirected[edge]})
        self._spend(len(partners))
        return [(vertex, tuple(sorted((*rows, vertex)))) for vertex in partners]

    def _spend(self, items: int) -> None:
        self._items += items
        self._budget.check_items(self._items // 2, "the evaluation")
