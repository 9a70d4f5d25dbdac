"""Determinants that may tell two graphs apart although they are too large for a search of all minors.

Regress a vertex v on its parents P in one of the graphs. In a DAG the residual is the noise of v, so it is
independent of every u that does not descend from v. Its joint cumulant with k − 1 copies of u, times
det C[P; P], is the determinant with the rows P and v, and the columns P and (u, …, u).

At order 2 these minors are the local Markov property, so they tell apart any two DAGs that are not Markov
equivalent. At order 3 they also show the direction of an edge. On other graphs they are only worth a try.
"""

from __future__ import annotations

import random
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from symtrek.algebra.error_bounds import LARGE_PRIMES
from symtrek.algebra.large_residues import Integers, from_flint, matrix_product, to_flint
from symtrek.algebra.model import Model
from symtrek.algebra.model_at import ModelAt, random_values
from symtrek.graphs.graph import Graph
from symtrek.limits import Budget


class Regression(NamedTuple):
    """A determinant that is zero at a point of one model only. Vertices are positions in that graph."""

    vanishes_on: int
    parents: tuple[int, ...]
    vertex: int
    other: int


def find_regression(
    graphs: Sequence[Graph],
    positions: Sequence[Sequence[int]],
    order: int,
    source: random.Random,
    budget: Budget,
) -> Regression | None:
    """One with the fewest parents. `positions` lists the common vertices in each graph, in the same order."""
    prime, regressions = LARGE_PRIMES.draw(source), set()
    tables = []
    for graph, among in zip(graphs, positions, strict=True):
        place = {vertex: i for i, vertex in enumerate(among)}
        for vertex in among:
            parents = tuple([place[parent] for parent in graph.indexed.parents[vertex] if parent in place])
            regressions.add((parents, place[vertex]))
        at = ModelAt(Model(graph), prime, random_values(source, prime), budget)
        tables.append([_cumulants_of_pairs(at, among, k) for k in sorted({2, order})])
    for parents, vertex in sorted(regressions, key=lambda pair: (len(pair[0]), pair)):
        budget.check_time()
        first, second = (_are_zero(each[0], each[-1], list(parents), vertex, prime) for each in tables)
        for other in np.flatnonzero(first != second)[:1].tolist():
            which = int(second[other])
            among = positions[which]
            return Regression(which, tuple([among[i] for i in parents]), among[vertex], among[other])
    return None


def _cumulants_of_pairs(at: ModelAt, among: Sequence[int], order: int) -> Integers:
    """C[w,u,…,u], with a row for each w and a column for each u."""
    indexed = at.model.indexed
    ancestral, columns = indexed.in_topological_order(indexed.ancestors(among)), []
    for vertex in among:
        at.budget.check_time()
        columns.append(np.array(list(map(at.fibre((vertex,) * (order - 1), ancestral).get, among))))
    return np.array(columns).T


def _are_zero(
    covariances: Integers, cumulants: Integers, parents: list[int], vertex: int, prime: int
) -> np.ndarray:
    """For each column of `cumulants`, whether the residual of the vertex on these parents gives zero."""
    inverse = to_flint(covariances[np.ix_(parents, parents)], prime).inv()
    coefficients = from_flint(
        to_flint(covariances[[vertex]][:, parents], prime) * inverse, 1, range(len(parents))
    )
    are_zero: np.ndarray = matrix_product(coefficients, cumulants[parents], prime)[0] == cumulants[vertex]
    return are_zero
