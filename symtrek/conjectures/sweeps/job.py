"""What a sweep is asked to do, and what follows from that before any graph is seen."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from symtrek.algebra.batch import chance_of_false_zero
from symtrek.conjectures.claim import CYCLIC_CLASSES, Claim, GraphCase
from symtrek.conjectures.enumeration import check_vertices, side_choices
from symtrek.conjectures.facts import Fact, SeparatorExists, SystemExists, Vanishes
from symtrek.conjectures.sweeps.truth_table import TruthTable
from symtrek.conjectures.variants import count_labellings
from symtrek.errors import QueryError
from symtrek.graphs.batch import GraphBatch
from symtrek.graphs.choices import IndexArray, SideChoices, count_multisets, supports, widest_split
from symtrek.graphs.graph import Graph
from symtrek.graphs.minor import Indices, Minor, is_signed
from symtrek.treks.batch_separators import count_cuts

MAX_ORDER = 10
MAX_TABLE_BYTES = 600_000_000
ERROR_BOUND = Fraction(1, 2**40)

_STEPS_PER_TASK = 300_000_000  # a step is one product of residues, so a task takes under a second
_STEPS_PER_EXACT_FACT = 200_000
_GRAPH_TESTS_PER_TASK = 800  # one such test can compute an ideal, so it may take long
_MOST_GRAPHS_PER_TASK = 1 << 14
_BITS_PER_TASK = 1 << 28
_MOST_CUTS = 10_000  # past so many candidates for a separator, a search in each case is quicker


def fewest_points(chances: Sequence[Fraction]) -> tuple[int, Fraction]:
    """How many points bring the chance of any false zero within `ERROR_BOUND`, and that chance.

    `chances` are those at one point. A polynomial misleads only if it is zero at every point.
    """
    points = 0
    while (bound := sum((chance**points for chance in chances), Fraction(0))) > ERROR_BOUND:
        points += 1
    return points, bound


class FactTable(NamedTuple):
    """One vectorized computation. It serves every fact that differs only in the sides that it reads."""

    kind: type[Fact]
    order: int
    moments: bool
    as_printed: bool

    @classmethod
    def of(cls, fact: Fact, order: int) -> FactTable:
        order = len(fact.positions(order))
        as_printed = getattr(fact, "as_printed", False) and not is_signed(0, order)
        return cls(type(fact), order, fact.moments, as_printed)

    @property
    def vanishing(self) -> bool:
        return self.kind is Vanishes

    def choices(self, vertices: int, size: int) -> SideChoices:
        return SideChoices(
            vertices, self.order, size, int(not self.as_printed and not is_signed(0, self.order))
        )


class SideTable:
    """The choices of sides of one size as arrays, and which of them are cases of the claim."""

    def __init__(self, choices: SideChoices, *, disjoint: bool) -> None:
        self.choices, self.rows = choices, choices.rows()
        side_sets = supports(np.array(choices.sides, dtype=np.uint8))
        self.vertex_sets: IndexArray = np.bitwise_or.reduce(side_sets[self.rows], axis=1)  # as bit masks
        self.excluded = disjoint & (np.bitwise_count(self.vertex_sets) < choices.order * choices.size)
        self.allowed: IndexArray = np.flatnonzero(~self.excluded).astype(np.int32)

    def __getitem__(self, choice: int) -> Indices:
        return tuple(self.choices.sides[side] for side in self.rows[choice])

    def allowed_without(self, latent: int) -> IndexArray:
        """The allowed choices that avoid this set of vertices."""
        return self.allowed[self.vertex_sets[self.allowed] & latent == 0] if latent else self.allowed


def count_cases(graphs: GraphBatch, tables: Sequence[SideTable]) -> int:
    """The choices of sides in these tables that avoid the latent vertices, added up over the graphs."""
    marks, counts = np.unique(graphs.latent, return_counts=True)
    return sum(
        count * len(table.allowed_without(latent))
        for latent, count in zip(marks.tolist(), counts.tolist(), strict=True)
        for table in tables
    )


@dataclass(frozen=True)
class Job:
    """A claim about a graph alone has the order 0 and the size 1: on each graph, one choice of no sides."""

    claim: Claim
    order: int
    vertices: int
    size: int
    exact: bool = False
    minimal: bool = False
    seed: int = 0
    labellings: int = 1  # under how many each case is tried
    cross_checks: int = 0  # how many cases of a vectorized sweep are decided again singly

    def with_labellings(self, graphs: int, *, work: int) -> Job:
        """The job with as many labellings as its claim needs on so many graphs, or as `work` tests allow."""
        count = count_labellings(
            self.claim, vertices=self.vertices, graphs=graphs, choices=self.choice_count, work=work
        )
        return replace(self, labellings=count)

    def case(self, graph: Graph, sides: Indices) -> Minor:
        return GraphCase(graph) if self.claim.about_graph else Minor(graph, sides, self._reads_moments)

    @cached_property
    def _reads_moments(self) -> bool:
        return self.claim.reads_moments(self.order)

    def check(self) -> None:
        """Refuse a range that is out of reach, or whose tables would not fit a worker."""
        check_vertices(self.claim.graphs, self.vertices)
        advice = "lower the order, the vertices or the size, or sample this range with falsify"
        if self.order > MAX_ORDER:
            raise QueryError(f"the order of a sweep must be at most {MAX_ORDER}, got {self.order}; {advice}")
        if self._table_bytes() > MAX_TABLE_BYTES:
            raise QueryError(
                f"the {self.choice_count:,} choices of sides on each graph need about "
                f"{self._table_bytes() // 10**6:,} MB of tables, past the limit of "
                f"{MAX_TABLE_BYTES // 10**6} MB; {advice}"
            )

    @cached_property
    def facts(self) -> dict[str, Fact]:
        return dict(self.claim.facts(self.order)) if self.claim.facts else {}

    @cached_property
    def vectorized(self) -> bool:
        """Whether whole batches are judged at once, and not each case alone."""
        kinds = set(map(type, self.facts.values()))
        if self.exact or not kinds or not kinds <= {Vanishes, SystemExists, SeparatorExists}:
            return False
        return not self.reads_separators or (
            count_cuts(self.vertices, self.order, len(self.choices) or 1) <= _MOST_CUTS
            and TruthTable(self.claim, list(self.facts)).is_complete
        )

    @property
    def reads_separators(self) -> bool:
        return any(isinstance(fact, SeparatorExists) for fact in self.facts.values())

    @cached_property
    def tables(self) -> list[FactTable]:
        facts = self.facts.values() if self.vectorized else ()
        return list(dict.fromkeys(FactTable.of(fact, self.order) for fact in facts))

    @cached_property
    def choices(self) -> list[SideChoices]:
        """By size, as far as the claim has cases."""
        room = self.vertices // self.order if self.claim.disjoint else self.vertices
        largest = min(self.size, room, self.claim.max_size or room)
        return [side_choices(self.claim, self.vertices, self.order, n) for n in range(1, largest + 1)]

    @cached_property
    def choice_count(self) -> int:
        return sum(choices.count for choices in self.choices)

    @property
    def points(self) -> int:
        """At how many random points a minor must be zero to be taken as zero."""
        return self._points_and_error_bound[0]

    @property
    def error_bound(self) -> Fraction:
        """A bound on the chance that any one given case is misjudged."""
        return self._points_and_error_bound[1]

    @cached_property
    def _points_and_error_bound(self) -> tuple[int, Fraction]:
        if not (self.vectorized and self.choices):
            return 0, Fraction(0)
        tables = [FactTable.of(fact, self.order) for fact in self.facts.values()]
        size, cyclic = len(self.choices), self.claim.graphs in CYCLIC_CLASSES
        chances = [
            chance_of_false_zero(self.vertices, table.order, size, moments=table.moments, cyclic=cyclic)
            for table in tables
            if table.vanishing
        ]
        return fewest_points(chances)

    @cached_property
    def graphs_per_task(self) -> int:
        choices = max(1, self.choice_count)
        if self.claim.about_graph:
            return max(1, _GRAPH_TESTS_PER_TASK // self.labellings)
        if not self.vectorized:
            tests = choices * self.labellings * max(1, len(self.facts))
            return max(1, _STEPS_PER_TASK // (_STEPS_PER_EXACT_FACT * tests))
        steps = choices * max(1, len(self.facts) - 8) + sum(map(self._count_steps, self.tables))
        bits = choices + sum(self._most_rows(table) for table in self.tables)
        graphs = min(_STEPS_PER_TASK // steps, _BITS_PER_TASK // bits, _MOST_GRAPHS_PER_TASK)
        return 64 * max(1, graphs // 64)

    def _count_steps(self, table: FactTable) -> int:
        """What a table costs for each graph. The combinatorics treats 64 graphs in one operation."""
        if table.kind is not SeparatorExists:
            return (
                self._count_terms(table) * self.points if table.vanishing else self._count_terms(table) // 8
            )
        cuts = sum(
            table.choices(self.vertices, n).count * count_cuts(self.vertices, table.order, n)
            for n in range(1, len(self.choices) + 1)
        )
        return cuts * table.order * self.vertices * (table.order if table.moments else 1) // 64

    def _count_terms(self, table: FactTable) -> int:
        """The terms in the expansions of all of a table's minors and entries."""
        entries = count_multisets(self.vertices, table.order) << (table.order - 1)
        sizes = range(1, len(self.choices) + 1)
        return entries + sum(
            table.choices(self.vertices, n).count * int(n ** (table.order - 1)) for n in sizes
        )

    def _most_rows(self, table: FactTable) -> int:
        """The most rows in any array that is used to compute a table."""
        if table.vanishing:
            return widest_split(self.vertices, table.order)
        sets = math.comb(self.vertices, min(len(self.choices), self.vertices // 2))
        if table.kind is SeparatorExists:  # one for each top, set of ends, and cut on one side
            cuts = sum(math.comb(self.vertices, n) for n in range(len(self.choices)))
            return 2 * cuts * sets * self.vertices
        apart = table.choices(self.vertices, 1).apart
        return int(sets**apart) * widest_split(sets, table.order - apart)

    def _table_bytes(self) -> int:
        per_choice = 8 * self.order + 4 * len(self.facts) + 64
        per_row = {True: 24 * self.vertices, False: 32}
        return self.choice_count * per_choice + sum(
            12 * self._count_terms(table) * (table.kind is not SeparatorExists)
            + per_row[table.vanishing] * self._most_rows(table)
            for table in self.tables
        )
