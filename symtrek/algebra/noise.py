"""The noise tensors: which entries are not zero (Definition 30), and what they are."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import combinations, product
from operator import itemgetter

from flint import fmpz_mpoly

from symtrek.graphs.graph import Graph
from symtrek.limits import Budget
from symtrek.polynomials.moment_formula import MomentFormula
from symtrek.polynomials.parameters import Kind, Parameter
from symtrek.polynomials.ring import Ring

Index = tuple[int, ...]
Ranges = tuple[frozenset[int], ...]

_WHAT = "the noise tensor"


class Noise:
    """The part of the noise tensor in which the j-th index lies in `ranges[j]`."""

    def __init__(
        self, graph: Graph, ranges: Sequence[Iterable[int]], *, moments: bool, budget: Budget
    ) -> None:
        self._graph = graph
        self._budget = budget
        self._moments = moments
        self._kind: Kind = "phi" if moments and not graph.multidirected else "eps"
        self._blocks: set[Index] = set()
        self._joint = cache(self._joint_indices)
        self._split = cache(self._split_indices)
        frozen = tuple(map(frozenset, ranges))
        self.support = self._split(frozen) if moments else self._joint(frozen)
        self._parameters = {block: self._parameter(block) for block in self._blocks}

    @property
    def parameters(self) -> Iterable[Parameter]:
        return self._parameters.values()

    def values(self, ring: Ring) -> Callable[[Index], fmpz_mpoly]:
        """The entry at an index of the support."""

        def own(block: Index) -> fmpz_mpoly | int:
            return ring.gen(self._parameters[block]) if block in self._parameters else 0

        def independent(index: Index) -> fmpz_mpoly | int:
            return math.prod(own((vertex,) * count) for vertex, count in Counter(index).items())

        if not self._moments:
            entry = cache(own)
        else:
            entry = cache(independent if self._kind == "phi" else MomentFormula(own, self._budget))
        return lambda index: entry(tuple(sorted(index)))  # type: ignore[return-value]

    def _parameter(self, block: Index) -> Parameter:
        return Parameter(self._kind, tuple([self._graph.names[vertex] for vertex in block]))

    def _joint_indices(self, ranges: Ranges) -> set[Index]:
        """Where a noise cumulant is free: one vertex throughout, or vertices of one multidirected edge."""
        dag = self._graph.indexed
        found = {(vertex,) * len(ranges) for vertex in frozenset.intersection(*ranges)}
        for edge in {edge for vertex in min(ranges, key=len) for edge in dag.multidirected_at[vertex]}:
            ends = [allowed.intersection(dag.multidirected[edge]) for allowed in ranges]
            self._budget.check_items(len(found) + math.prod(map(len, ends)), _WHAT)
            found.update(product(*ends))
        self._blocks.update(tuple(sorted(index)) for index in found)
        return found

    def _split_indices(self, ranges: Ranges) -> set[Index]:
        """Where a noise moment is not zero: the positions split into blocks that each have a free cumulant."""
        order = len(ranges)
        self._budget.check_items(2**order, _WHAT)
        found = set(self._joint(ranges))
        for size in range(1, order - 2):
            for partners in combinations(range(1, order), size):
                block = (0, *partners)
                rest = [position for position in range(order) if position not in block]
                if heads := self._joint(itemgetter(*block)(ranges)):
                    tails = self._split(itemgetter(*rest)(ranges))
                    self._budget.check_items(len(found) + len(heads) * len(tails), _WHAT)
                    in_place = itemgetter(*sorted(range(order), key=[*block, *rest].__getitem__))
                    found.update([in_place(head + tail) for head in heads for tail in tails])
        return found
