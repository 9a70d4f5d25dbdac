"""The model at one random point, and linear combinations of the observed variables."""

from __future__ import annotations

import math
import random
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import product
from typing import NamedTuple, TypeAlias

from flint import nmod_mat

from symtrek.algebra.error_bounds import LARGE_PRIMES
from symtrek.algebra.model import Model
from symtrek.algebra.model_at import ModelAt
from symtrek.algebra.support import Support
from symtrek.errors import Undecided, option
from symtrek.graphs.graph import Graph
from symtrek.implications.identification.sparse import connected_groups
from symtrek.limits import Budget

Arc: TypeAlias = tuple[int, int]  # a directed edge, as the positions of its parent and its child


class MatrixMinor(NamedTuple):
    """A minor of the covariance matrix, or of the slice of a higher cumulant at some fixed indices."""

    rows: tuple[int, ...]
    columns: tuple[int, ...]
    fixed: tuple[int, ...]


#: A variable, its sign, and the factors of its coefficient, where an edge stands for its weight.
Summand: TypeAlias = tuple[int, int, tuple[Arc | MatrixMinor, ...]]


@dataclass(slots=True, eq=False)
class Combination:
    """A linear combination of observed variables, whose coefficients are known from the cumulants.

    On the model it equals a combination of the noise terms of the vertices in `noise` and of the variables in
    `through`. `blocks` has a bit for each noise block that it depends on. A cumulant of combinations that
    have no block in common is zero on the whole model.
    """

    terms: tuple[Summand, ...]
    noise: tuple[int, ...]
    through: tuple[int, ...]
    blocks: int

    def minus(self, others: Iterable[tuple[Arc, Combination]]) -> tuple[Summand, ...]:
        """The terms that result from subtracting each other combination, times the weight of its edge."""
        return self.terms + tuple(
            (vertex, -sign, (edge, *edges)) for edge, other in others for vertex, sign, edges in other.terms
        )


@lru_cache(maxsize=16)
def _prime_for(seed: int) -> int:
    return LARGE_PRIMES.draw(random.Random(seed))


class Setting:
    """What every stage shares: the graph, the orders, the fixed scales and the random point.

    Attributes
    ----------
    blocks : list of tuples
        The noise blocks. A set of them is an int with one bit for each.
    own, above : list of int
        For each vertex, the blocks that hold it, and the blocks that hold it or one of its ancestors.
    """

    def __init__(
        self, graph: Graph, orders: tuple[int, ...], scales: Mapping[int, int], seed: int, budget: Budget
    ) -> None:
        self.graph, self.orders, self.scales, self.budget = graph, orders, scales, budget
        self.model = Model(graph)
        self.parents = graph.indexed.parents
        self.latent = frozenset(map(graph.index, graph.latent))
        self.prime = prime = _prime_for(seed)
        self.source = source = random.Random(2 * seed + 1 << 64)  # not the stream that gave the prime
        fixed = {self.model.weight(*edge) for edge in scales.items()}
        self._values = cache(lambda parameter: 1 if parameter in fixed else source.randrange(prime))
        self.at = ModelAt(self.model, prime, self._values, budget)

        vertices = range(len(graph.vertices))
        support = Support(self.model)
        self.blocks, self.own, self.above = support.blocks, support.holding, support.above
        self.order = graph.indexed.in_topological_order(vertices)
        self.variables = [Combination(((v, 1, ()),), (), (v,), self.above[v]) for v in vertices]
        self._cumulants: dict[tuple[Combination, ...], int] = {}
        self._factors: dict[Arc | MatrixMinor, int] = {}

    def forget(self) -> None:
        """Free the memory of the cumulants that have been computed. The point stays the same."""
        self.at = ModelAt(self.model, self.prime, self._values, self.budget)
        self._cumulants.clear()

    def blocks_of(self, noise: Iterable[int], variables: Iterable[int] = ()) -> int:
        """The blocks on which these noise terms and these variables depend."""
        blocks = 0
        for vertex in noise:
            blocks |= self.own[vertex]
        for vertex in variables:
            blocks |= self.above[vertex]
        return blocks

    def weight(self, edge: Arc) -> int:
        """The weight of an edge at the point."""
        return int(self.at.value(self.model.weight(*edge)))

    def _factor(self, factor: Arc | MatrixMinor) -> int:
        if factor not in self._factors:
            if isinstance(factor, MatrixMinor):
                rows, columns, fixed = factor
                cells = [[self.at.cumulant((*fixed, u, v)) for v in columns] for u in rows]
                self._factors[factor] = int(nmod_mat(cells, self.prime).det())
            else:
                self._factors[factor] = self.weight(factor)
        return self._factors[factor]

    def cumulant(self, combinations: tuple[Combination, ...]) -> int:
        """The joint cumulant of these combinations at the point."""
        if combinations not in self._cumulants:
            total = 0
            if len(combinations) > 2:
                self.budget.check_items(math.prod([len(c.terms) for c in combinations]), "a cumulant")
            for terms in product(*[combination.terms for combination in combinations]):
                value = self.at.cumulant(tuple([vertex for vertex, _, _ in terms]))
                for _, sign, factors in terms:
                    for factor in factors:
                        value *= self._factor(factor)
                    value *= sign
                total += value
            self._cumulants[combinations] = total % self.prime
            self.budget.check_items(len(self._cumulants) // 2, "the system of equations")
        return self._cumulants[combinations]

    def is_nonzero(self, combinations: tuple[Combination, ...]) -> bool:
        """Whether their joint cumulant is seen not to vanish. For variables, a trek is enough to show it."""
        are_variables = all(len(combination.terms) == 1 for combination in combinations)
        return bool(common_blocks(combinations) and (are_variables or self.cumulant(combinations)))

    @property
    def bits_of_minor(self) -> int:
        """A minor of I − Λ has at most 2 to this power terms, as each takes one entry from each column."""
        return sum(len(parents).bit_length() for parents in self.parents)

    @cached_property
    def district_of(self) -> dict[int, list[int]]:
        """For each vertex, all those that a chain of multidirected edges joins to it."""
        districts = connected_groups(range(len(self.parents)), self.blocks)
        return {vertex: district for district in districts for vertex in district}

    @cached_property
    def latent_part(self) -> ModelAt:
        """The same point on the graph that keeps only the edges out of latent vertices."""
        graph = self.graph
        edges = [edge for edge in graph.edges if graph.index(edge[0]) in self.latent]
        return ModelAt(Model(Graph(edges, vertices=graph.vertices)), self.prime, self._values, self.budget)

    def sources(self, vertex: int) -> Mapping[int, int]:
        """The noise terms, with their coefficients, that reach an observed vertex through no other one."""
        return (
            {vertex: 1} if self.latent.isdisjoint(self.parents[vertex]) else self.latent_part.column(vertex)
        )


def cycles_of(graph: Graph) -> list[tuple[int, ...]]:
    """The strong components with more than one vertex."""
    return [component for vertex, component in graph.indexed.component_of.items() if vertex == component[0]]


def not_generic() -> Undecided:
    return Undecided(f"the random point is not generic; try another {option('seed')}")


def common_blocks(combinations: Sequence[Combination]) -> int:
    """The noise blocks on which all these combinations depend."""
    blocks = -1
    for combination in combinations:
        blocks &= combination.blocks
    return blocks
