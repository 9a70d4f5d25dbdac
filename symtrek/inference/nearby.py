"""Vanishing minors of order 2 in graphs that are too large for a list of all minors.

Take as columns the vertices that are far from a vertex v. If its row of covariances is a combination of the
rows of a few vertices near it, then those rows have vanishing minors. This finds separators that have
vertices on both sides, or that lie further back than the parents, as on a long cycle or in a panel with
latent traits.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain
from operator import mul

from flint import nmod_mat

from symtrek.algebra.echelon import echelon_form
from symtrek.algebra.model import Index
from symtrek.algebra.model_at import ModelAt
from symtrek.graphs.graph import Indexed
from symtrek.graphs.minor import Minor
from symtrek.inference.restriction import Restriction
from symtrek.inference.separated import iter_dependent_columns

_MOST_ROWS = 24
_MOST_CELLS = 150_000  # of all the minors together
_LEFT_OUT = (1, 2, 3, 4, 6, 8, 12, 16, 24)  # how many of the nearest vertices are no columns


def iter_nearby(at: ModelAt, observed: Sequence[int]) -> Iterator[Restriction]:
    """The smallest first. Each is zero at the point, and its separator is found when it is asked for."""
    graph = at.model.graph
    covariance = {row: {column: at.cumulant((row, column)) for column in observed} for row in observed}
    found: dict[Index, list[Index]] = {}
    for vertex in observed:
        near = [other for other in _by_distance(graph.indexed, vertex) if other in covariance]
        below = graph.indexed.descendants([vertex])
        for count in _LEFT_OUT:
            at.budget.check_time()
            for far in (near[count:], [other for other in near[count:] if other not in below]):
                weights = _dependence(covariance, [*near[1:_MOST_ROWS], vertex], far, at.prime)
                if 1 < len(weights) <= len(far) and (rows := tuple(sorted(weights))) not in found:
                    found[rows] = [
                        (column,)
                        for column in near
                        if not sum(map(mul, weights.values(), map(covariance[column].get, weights)))
                        % at.prime
                    ]
    cells = 0
    for rows in sorted(found, key=len):
        for columns in iter_dependent_columns(at, rows, found[rows]):
            if (cells := cells + len(rows) ** 2) > _MOST_CELLS:
                return
            yield Restriction.of_minor(Minor(graph, (rows, tuple(chain(*columns)))))


def _dependence(
    covariance: dict[int, dict[int, int]], rows: list[int], columns: list[int], prime: int
) -> dict[int, int]:
    """The weights with which the last row and the earliest others add up to zero. Empty if there are none."""
    cells = [covariance[column][row] for column in columns for row in rows]
    reduced, pivots = echelon_form(nmod_mat(len(columns), len(rows), cells, prime))
    if len(rows) - 1 in pivots:
        return {}
    weights = {rows[pivot]: int(reduced[i, len(rows) - 1]) for i, pivot in enumerate(pivots)}
    return {rows[-1]: -1} | {row: weight for row, weight in weights.items() if weight}


def _by_distance(indexed: Indexed, start: int) -> list[int]:
    """The vertices that edges of any kind and direction join to this one, itself first."""
    met, seen = [start], {start}
    for vertex in met:
        joined = (indexed.multidirected[edge] for edge in indexed.multidirected_at[vertex])
        for other in chain(indexed.parents[vertex], *joined, indexed.children[vertex]):
            if other not in seen:
                seen.add(other)
                met.append(other)
    return met
