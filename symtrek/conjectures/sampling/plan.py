"""What a random search is asked to do, and the numbered tasks that follow from it.

Work is counted and never timed, so the tasks are the same on every machine and for any number of workers.
"""

from __future__ import annotations

import itertools
import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import NamedTuple

from symtrek.algebra.batch import chance_of_false_zero
from symtrek.algebra.pooled import count_pooled_products
from symtrek.conjectures.claim import CYCLIC_CLASSES, Claim
from symtrek.conjectures.facts import Fact, SeparatorExists, SumVanishes, SystemExists, Vanishes
from symtrek.conjectures.sweeps.job import fewest_points
from symtrek.graphs.pools import PoolShape
from symtrek.treks.pooled import count_separator_operations, count_system_operations

DRAWN_CASES = 5_000  # by default without batches; and a search for no more cases than this uses none
FEW_VERTICES = 6
MOST_VERTICES = 60  # Hypothesis allows one example only so many choices

_FACTS_BEFORE_BATCHES = 400  # Hypothesis first draws this many cases, divided by the facts in each
_FEWEST_BEFORE_BATCHES = 20
_DRAWN_PER_TASK = 1_000
_SPARE_VERTICES = 2
_VERTICES_OF_BATCHES = 14
_VERTICES_OF_A_GRAPH_ALONE = 8
_HIGHEST_ORDER_OF_BATCHES = 8

# One unit of work is about one operation on 64 bits.
_DEFAULT_WORK = 12_000_000_000
_WORK_PER_BATCH = 40_000_000
_WORK_PER_PRODUCT = 2
_WORK_PER_CASE = 30
_WORK_PER_SINGLE_FACT = 3_000_000
_MOST_PRODUCTS = 1_000_000  # for one minor on one graph, with all its choices of sides
_MOST_OPERATIONS = 200_000_000  # for one combinatorial fact on 64 graphs

_CASES_PER_GRAPH = 256
_OPENING_CASES_PER_GRAPH = 1, 8, 32, 128
_GRAPHS_OF_A_SMALL_BATCH = 128
_MOST_CASES_PER_BATCH = 125_000
_BATCHES_PER_TASK = 3  # in the shortest tasks
_LONGEST_TASK = 64  # as a multiple of the shortest


class SearchTask(NamedTuple):
    number: int
    cases: int  # at most; a batch passes over some of its trivial cases
    shape: PoolShape | None = None  # None if Hypothesis draws the cases
    graphs: int = 0  # in each batch
    batches: int = 0
    work: int = 0
    seconds: float | None = None


@dataclass(frozen=True)
class SearchPlan:
    claim: Claim
    asked_orders: tuple[int, ...]
    vertices: int | None  # None: as many as follow from the claim
    size: int
    seed: int
    cases: int | None  # None: as many as a few seconds allow

    def most_vertices(self, order: int) -> int:
        if self.vertices is not None:
            return self.vertices
        if self.claim.about_graph:
            return _VERTICES_OF_A_GRAPH_ALONE
        if any(isinstance(fact, SumVanishes) for fact in self.facts(order).values()):
            return max(FEW_VERTICES, order * self.claim.disjoint)  # brute force reaches no further
        least = _VERTICES_OF_BATCHES if self._suits_batches(order) else FEW_VERTICES
        return min(max(least, order * self.size + _SPARE_VERTICES), MOST_VERTICES)

    def fewest_vertices(self, order: int, size: int) -> int:
        """On which there is room for the sides."""
        return max(1, size * order if self.claim.disjoint else size)

    def sizes(self, order: int) -> list[int]:
        most = self.most_vertices(order)
        return [size for size in range(1, self.size + 1) if self.fewest_vertices(order, size) <= most]

    def facts(self, order: int) -> dict[str, Fact]:
        return dict(self.claim.facts(order)) if self.claim.facts else {}

    @cached_property
    def orders(self) -> tuple[int, ...]:
        """Those at which the range holds a case."""
        return tuple(order for order in self.asked_orders if self.sizes(order))

    @cached_property
    def has_batches(self) -> bool:
        if self.cases is not None and self.cases <= DRAWN_CASES:
            return False
        return all(map(self._suits_batches, self.orders)) and bool(self.orders)

    def _suits_batches(self, order: int) -> bool:
        if order > _HIGHEST_ORDER_OF_BATCHES:
            return False
        kinds = set(map(type, self.facts(order).values()))
        return bool(kinds) and kinds <= {Vanishes, SystemExists, SeparatorExists}

    def iter_tasks(self) -> Iterator[SearchTask]:
        """Without end if a number of cases was asked for. Otherwise until the default effort is spent."""
        if not self.has_batches:
            numbers = itertools.count() if self.cases else range(DRAWN_CASES // _DRAWN_PER_TASK)
            yield from (SearchTask(number, _DRAWN_PER_TASK) for number in numbers)
            return
        facts = max(2, *(len(self.facts(order)) for order in self.orders))
        yield SearchTask(0, max(_FEWEST_BEFORE_BATCHES, _FACTS_BEFORE_BATCHES // facts))
        work = 0
        for number, task in enumerate(self._iter_batch_tasks(), start=1):
            if self.cases is None and work >= _DEFAULT_WORK:
                return
            work += task.work
            yield task._replace(number=number)

    def _iter_batch_tasks(self) -> Iterator[SearchTask]:
        """Round after round of one task for each order and size.

        The first rounds are one small batch each, with ever more cases on a graph, so that even a short
        search meets every order and size. After them the lengths of the tasks go as 1, 2, 1, 4, 1, 2, 1, 8,
        …, so that short and long local searches get equal shares of the work.
        """
        source, cyclic = random.Random(f"plan {self.seed}"), self.claim.graphs in CYCLIC_CLASSES
        for turn in itertools.count(1 - len(_OPENING_CASES_PER_GRAPH)):
            for order in self.orders:
                sizes, most = self.sizes(order), self.most_vertices(order)
                for size in sizes:
                    least = min(most, max(self.fewest_vertices(order, size), size + 2, FEW_VERTICES))
                    is_largest = turn in (1 - len(_OPENING_CASES_PER_GRAPH), 1) or source.random() < 0.25
                    vertices = most if is_largest else max(source.randint(least, most) for _ in range(2))
                    multidirected = self._multidirected(vertices, source)
                    shape = PoolShape(vertices, (size,) * order, size, *multidirected, cyclic=cyclic)
                    if not self._is_in_reach(shape):
                        continue
                    if turn > 0:
                        length = _BATCHES_PER_TASK * min(turn & -turn, _LONGEST_TASK)
                        shape = self._widened(shape, _CASES_PER_GRAPH)
                        yield self._task(shape, length, brief=size == 1 < sizes[-1])
                    else:
                        shape = self._widened(shape, _OPENING_CASES_PER_GRAPH[turn - 1])
                        yield self._task(shape, 1, brief=True)

    def _multidirected(self, vertices: int, source: random.Random) -> tuple[int, int]:
        """The most multidirected edges, and the most vertices on one."""
        if self.claim.graphs in ("admgs", "dmgs"):
            return source.randint(1, max(1, vertices // 2)), 2
        return (source.randint(1, 3), source.randint(2, 4)) if self.claim.graphs == "mixed" else (0, 2)

    def _widened(self, shape: PoolShape, cases: int) -> PoolShape:
        """Add a vertex to one pool after another, while there is room and the kernels can bear it."""
        for side in itertools.cycle(reversed(range(shape.order))):
            wider = replace(shape, widths=tuple(w + (j == side) for j, w in enumerate(shape.widths)))
            used = sum(wider.widths) if self.claim.disjoint else max(wider.widths)
            if shape.cases >= cases or used > shape.vertices or not self._is_in_reach(wider):
                break
            if any(is_decided_singly(fact, wider) for fact in self.facts(shape.order).values()):
                break
            shape = wider
        return shape

    def _task(self, shape: PoolShape, batches: int, *, brief: bool) -> SearchTask:
        """A brief task is one small batch."""
        facts, points = list(self.facts(shape.order).values()), self.points(shape)[0]
        inverting = shape.vertices ** (2 if shape.cyclic else 1)
        work = shape.vertices**2 * (100 + points * inverting) + shape.cases * _WORK_PER_CASE
        for fact in facts:
            if isinstance(fact, Vanishes):
                work += points * _WORK_PER_PRODUCT * _count_work(fact, shape)
            elif is_decided_singly(fact, shape):
                work += _WORK_PER_SINGLE_FACT
            else:
                work += _count_work(fact, shape) // 64
        graphs = min(_WORK_PER_BATCH // work, _MOST_CASES_PER_BATCH // shape.cases)
        if brief:
            graphs, batches = min(graphs, _GRAPHS_OF_A_SMALL_BATCH), 1
        if not any(is_decided_singly(fact, shape) for fact in facts):
            graphs = max(64, graphs // 64 * 64)
        graphs = max(1, graphs)
        cases, overhead = batches * graphs * shape.cases, _WORK_PER_BATCH // 4
        return SearchTask(0, cases, shape, graphs, batches, batches * (graphs * work + overhead))

    def _is_in_reach(self, shape: PoolShape) -> bool:
        minors = [fact for fact in self.facts(shape.order).values() if isinstance(fact, Vanishes)]
        return shape.size == shape.cases == 1 or all(
            _count_work(fact, shape) <= _MOST_PRODUCTS for fact in minors
        )

    def points(self, shape: PoolShape) -> tuple[int, Fraction]:
        """At how many points a minor must be zero, and the chance then of misjudging any one given case."""
        minors = [fact for fact in self.facts(shape.order).values() if isinstance(fact, Vanishes)]
        return fewest_points(
            [
                chance_of_false_zero(
                    shape.vertices,
                    len(fact.positions(shape.order)),
                    shape.size,
                    moments=fact.moments,
                    cyclic=shape.cyclic,
                )
                for fact in minors
            ]
        )


def is_decided_singly(fact: Fact, shape: PoolShape) -> bool:
    """Whether the tables for a combinatorial fact would cost more than a search in each case."""
    return not isinstance(fact, Vanishes) and _count_work(fact, shape) > _MOST_OPERATIONS


@lru_cache(maxsize=4096)
def _count_work(fact: Fact, shape: PoolShape) -> int:
    count = {
        Vanishes: count_pooled_products,
        SystemExists: count_system_operations,
        SeparatorExists: count_separator_operations,
    }[type(fact)]
    return count(shape, fact.positions(shape.order), moments=fact.moments)
