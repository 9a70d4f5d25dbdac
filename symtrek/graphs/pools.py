"""Many graphs as arrays, each with its own family of sides, for the kernels of a random search."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from symtrek.graphs.choices import IndexArray
from symtrek.graphs.graph import Graph
from symtrek.graphs.minor import Indices


@dataclass(frozen=True)
class PoolShape:
    """What the graphs of one batch have in common."""

    vertices: int
    widths: tuple[int, ...]  # for each side, the number of vertices in its pool
    size: int
    multidirected: int = 0  # the most multidirected edges
    edge_order: int = 2  # the most vertices on one of them
    cyclic: bool = False  # whether there may be cycles; if not, each edge goes from lower to higher

    @property
    def order(self) -> int:
        return len(self.widths)

    @property
    def choices(self) -> tuple[int, ...]:
        """For each side, the number of ways to take it from its pool."""
        return tuple(math.comb(width, self.size) for width in self.widths)

    @property
    def cases(self) -> int:
        """On each graph."""
        return math.prod(self.choices)


@dataclass(frozen=True, eq=False)
class PooledGraphs:
    """Graphs on the positions 0..p−1, with a pool of vertices for each side.

    A case takes `size` vertices from each pool. So the cases on one graph share most of their entries and
    paths, and a table of results has the axes [choice of side 1, …, choice of side k, graph].
    """

    shape: PoolShape
    edges: NDArray[np.bool_]  # [u, v, graph]: whether u → v is an edge
    multidirected: IndexArray  # [edge, place, graph]: its vertices; they may repeat, and one alone is no edge
    pools: tuple[IndexArray, ...]  # by side, [member, graph]: distinct vertices

    def __len__(self) -> int:
        return int(self.edges.shape[-1])

    def graph(self, index: int) -> Graph:
        """One of the graphs, on the vertices 1..p."""
        joined = (frozenset(edge) for edge in (self.multidirected[:, :, index] + 1).tolist())
        return Graph(
            (np.argwhere(self.edges[:, :, index]) + 1).tolist(),
            [edge for edge in dict.fromkeys(joined) if len(edge) > 1],
            range(1, self.shape.vertices + 1),
        )

    def sides(self, cases: IndexArray, graphs: IndexArray) -> list[IndexArray]:
        """By side, [place, i]: the vertices of the case `cases[i]` on the graph `graphs[i]`."""
        choices = np.unravel_index(cases, self.shape.choices)
        return [
            pool[subsets(len(pool), self.shape.size)[choice].T, graphs]
            for pool, choice in zip(self.pools, choices, strict=True)
        ]

    def indices(self, case: int, graph: int) -> Indices:
        """The sides of one case."""
        return tuple(tuple(side[:, 0].tolist()) for side in self.sides(np.array([case]), np.array([graph])))


@lru_cache(maxsize=256)
def subsets(count: int, size: int) -> IndexArray:
    """[subset, place]: the subsets of range(count) with this size, in lexicographic order."""
    return np.array(list(combinations(range(count), size)), dtype=np.intp)
