"""The noise tensors: which entries are not zero (Definition 30), and what they are."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import combinations, product
from operator import itemgetter
from typing import Any

from flint import fmpz_mpoly

from symtrek.graphs.graph import Graph, Indexed
from symtrek.limits import Budget
from symtrek.polynomials.moment_formula import MomentFormula
from symtrek.polynomials.parameters import Kind, Parameter
from symtrek.polynomials.ring import Ring

Index = tuple[int, ...]
Ranges = tuple[frozenset[int], ...]

_WHAT = "the noise tensor"


class Noise:
    """The entries of the noise tensor at some ascending indices, and the parameters in them."""

    def __init__(self, graph: Graph, indices: Iterable[Index], *, moments: bool, budget: Budget) -> None:
        self._graph = graph
        self._moments = moments
        self._budget = budget
        self._kind: Kind = "phi" if moments and not graph.multidirected else "eps"
        self._parameters: dict[Index, Parameter] = {}
        self._indices = list(filter(self._formula(self._enrol), indices))

    @property
    def parameters(self) -> Iterable[Parameter]:
        return self._parameters.values()

    def entries(self, ring: Ring) -> dict[Index, fmpz_mpoly]:
        """Those that are not zero."""
        generators = {block: ring.gen(parameter) for block, parameter in self._parameters.items()}
        entry = self._formula(lambda block: generators.get(block, 0))
        return {index: entry(index) for index in self._indices}

    def _formula(self, parameter: Callable[[Index], Any]) -> Callable[[Index], Any]:
        if not self._moments:
            return parameter
        if self._kind == "eps":
            return MomentFormula(parameter, self._budget)
        return lambda index: math.prod([parameter((v,) * count) for v, count in Counter(index).items()])

    def _enrol(self, block: Index) -> int:
        """1 if the block has a parameter, and 0 if the model makes it zero."""
        if block not in self._parameters:
            edges_at = self._graph.indexed.multidirected_at
            joined = block[0] == block[-1] or set.intersection(*(set(edges_at[v]) for v in block))
            if len(block) < 2 or not joined:
                return 0
            self._parameters[block] = Parameter(self._kind, tuple([self._graph.names[v] for v in block]))
        return 1


def support(dag: Indexed, ranges: Sequence[Iterable[int]], *, moments: bool, budget: Budget) -> set[Index]:
    """The indices, the j-th in `ranges[j]`, at which the noise tensor is not zero."""

    @cache
    def joint(ranges: Ranges) -> set[Index]:
        """A cumulant is free at one vertex throughout, and at vertices of one multidirected edge."""
        found = {(vertex,) * len(ranges) for vertex in frozenset.intersection(*ranges)}
        for edge in {edge for vertex in min(ranges, key=len) for edge in dag.multidirected_at[vertex]}:
            ends = [allowed.intersection(dag.multidirected[edge]) for allowed in ranges]
            budget.check_items(len(found) + math.prod(map(len, ends)), _WHAT)
            found.update(product(*ends))
        return found

    @cache
    def split(ranges: Ranges) -> set[Index]:
        """A moment is not zero if the positions split into blocks that each have a free cumulant."""
        order = len(ranges)
        budget.check_items(2**order, _WHAT)
        found = set(joint(ranges))
        for size in range(1, order - 2):
            for partners in combinations(range(1, order), size):
                block = (0, *partners)
                rest = [position for position in range(order) if position not in block]
                if heads := joint(itemgetter(*block)(ranges)):
                    tails = split(itemgetter(*rest)(ranges))
                    budget.check_items(len(found) + len(heads) * len(tails), _WHAT)
                    in_place = itemgetter(*sorted(range(order), key=[*block, *rest].__getitem__))
                    found.update([in_place(head + tail) for head in heads for tail in tails])
        return found

    return (split if moments else joint)(tuple(map(frozenset, ranges)))


def work_of_support(dag: Indexed, ranges: Sequence[set[int]], *, moments: bool) -> int:
    """Roughly how many steps `support` takes."""
    order, vertices = len(ranges), set().union(*ranges)
    edges = [dag.multidirected[e] for e in {edge for v in vertices for edge in dag.multidirected_at[v]}]
    joint = sum(math.prod(len(allowed.intersection(edge)) for allowed in ranges) for edge in edges)
    pairings = min(math.prod(map(len, ranges)), (order * len(vertices)) ** (order // 2))
    return int(joint + moments * (2**order + pairings))
