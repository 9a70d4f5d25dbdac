"""Random graphs with pools for their sides, and random small changes to them.

Sides that are drawn without regard to a sparse graph are nearly always trivial, and on a dense graph hardly
any minor vanishes. So the graphs have every density, and their sides are the ends of random treks.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from symtrek.graphs.choices import IndexArray
from symtrek.graphs.pools import PooledGraphs, PoolShape

_FEWEST_EXTRA_PARENTS = 0.02  # on average, for each vertex beyond its first
_FEWEST_CLOSING_EDGES = 0.7  # on average, in a graph that may have cycles


class PoolGenerator:
    """Every graph of the shape, with any pools that hold the ends of treks, has a chance to be drawn."""

    def __init__(
        self, shape: PoolShape, count: int, seed: int, *, disjoint: bool, moments: bool, polytrees: bool
    ) -> None:
        self._shape, self._count = shape, count
        self._disjoint, self._polytrees = disjoint, polytrees
        self._blocks = shape.order // 2 if moments else 1  # the most in one split-trek
        self._random = np.random.default_rng(seed)
        self._vertices, self._graphs = np.arange(shape.vertices)[:, None], np.arange(count)
        self._ascending = self._vertices[:, None] < self._vertices  # [u, v, 1]

    def fresh(self) -> PooledGraphs:
        shape = self._shape
        usual = min(shape.vertices, shape.size * self._blocks + 1)
        sources = 1 + self._below(np.where(self._chance(0.9), usual, shape.vertices))
        inner = sources + self._below(shape.vertices + 1 - sources)  # only so many vertices have children
        edges = self._polytree_edges() if self._polytrees else self._edges(sources, inner)
        multidirected = self._below(inner, shape.multidirected, shape.edge_order)
        unused = self._chance(0.3, shape.multidirected, 1)
        multidirected = np.where(unused, multidirected[:, :1], multidirected)

        reach = edges | (self._vertices[:, None] == self._vertices)
        for v in range(shape.vertices):
            reach[:v, v] = (reach[:v, :v] & edges[:v, v]).any(axis=1)
        starts = self._starts(sources, inner, multidirected)
        pools = self._filled([[] for _ in shape.widths], reach[starts, :, self._graphs].swapaxes(-1, -2))
        if shape.cyclic:
            edges |= self._closing_edges(reach & self._ascending)
        return PooledGraphs(shape, edges, multidirected, pools)

    def near(self, parents: PooledGraphs, cases: IndexArray, graphs: IndexArray) -> PooledGraphs:
        """For each of these cases, its graph with an edge more or less, and pools around its sides."""
        shape, columns = self._shape, self._graphs
        edges, multidirected = parents.edges[:, :, graphs], parents.multidirected[:, :, graphs]
        label = self._new_positions(edges)
        first, second = self._below(shape.vertices, 2) * self._chance(0.25)
        exchanged = label.copy()  # two vertices may change places in the sides
        exchanged[first, columns], exchanged[second, columns] = label[second, columns], label[first, columns]
        sides = [list(exchanged[side, columns]) for side in parents.sides(cases, graphs)]
        edges, multidirected = self._moved(edges, label), label[multidirected, columns]
        if not self._polytrees:
            cells = edges.reshape(-1, self._count)
            cells[self._one_of(cells), columns] &= self._chance(0.5)
            ends = self._below(shape.vertices, 2)
            ends = ends if shape.cyclic else np.sort(ends, axis=0)
            edges[*ends, columns] |= self._chance(0.5) & (ends[0] != ends[1])
            changed = self._chance(0.3 / max(1, multidirected[..., 0].size), *multidirected.shape[:2])
            multidirected = np.where(changed, self._below(shape.vertices, *changed.shape[:2]), multidirected)
        return PooledGraphs(shape, edges, multidirected, self._filled(sides, None))

    def _edges(self, sources: IndexArray, inner: IndexArray) -> NDArray[np.bool_]:
        """A forest, and further edges whose number is uniform on a logarithmic scale."""
        count = self._shape.vertices
        candidates = np.clip(self._vertices, 1, inner)  # [v, graph]: how many vertices can be its parents
        extra = np.exp(self._random.uniform(np.log(_FEWEST_EXTRA_PARENTS), np.log(count / 2), self._count))
        edges = self._chance(np.minimum(extra / candidates, 0.9), count, count)
        edges |= self._vertices[:, None] == self._below(candidates, count)
        edges &= self._ascending & (self._vertices >= sources) & (self._vertices[:, None] < inner)
        return edges

    def _closing_edges(self, paths: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """Edges from the end of a path back to its start. Their number is uniform on a logarithmic scale."""
        count = self._shape.vertices
        wanted = np.exp(self._random.uniform(np.log(_FEWEST_CLOSING_EDGES), np.log(count), self._count))
        return paths.swapaxes(0, 1) & self._chance(wanted / paths.sum(axis=(0, 1)).clip(1), count, count)

    def _polytree_edges(self) -> NDArray[np.bool_]:
        """A random tree. Some of its vertices move to random positions, which turns edges round."""
        count = self._shape.vertices
        tree = (self._vertices[:, None] == self._below(self._vertices, count)) & self._ascending
        moved = self._chance(self._random.random(self._count), count)
        label = np.where(moved, self._below(count, count), self._vertices).argsort(axis=0, kind="stable")
        edges: NDArray[np.bool_] = self._moved(tree | tree.swapaxes(0, 1), label) & self._ascending
        return edges

    def _starts(self, sources: IndexArray, inner: IndexArray, multidirected: IndexArray) -> IndexArray:
        """[side, trek, graph]: where the paths of as many random treks as a side has vertices start."""
        shape, treks = self._shape, np.arange(self._shape.size)[:, None]
        ranks = self._random.random((shape.order, shape.size, self._count)).argsort(axis=0)
        block = np.minimum(ranks // 2, self._blocks - 1) * self._chance(0.75, shape.size) * shape.size + treks
        blocks = self._blocks * shape.size
        spread = np.arange(blocks)[:, None] % sources
        tops = np.where(self._chance(0.7), spread, self._below(inner, blocks))
        starts: IndexArray = tops[block, self._graphs]
        if shape.multidirected:
            edge = self._below(2 * shape.multidirected, blocks)[block, self._graphs]  # half are no edge
            place = self._below(shape.edge_order, shape.order, shape.size)
            on_edge = multidirected[edge % shape.multidirected, place, self._graphs]
            starts = np.where(edge < shape.multidirected, on_edge, starts)
        return starts

    def _filled(
        self, pools: list[list[IndexArray]], preferred: NDArray[np.bool_] | None
    ) -> tuple[IndexArray, ...]:
        """Add random vertices until each pool is full, among the `preferred[side, trek]` if one is free."""
        shape = self._shape
        free = np.ones((1 if self._disjoint else shape.order, shape.vertices, self._count), dtype=np.bool_)
        for j, pool in enumerate(pools):
            for member in pool:
                free[j % len(free), member, self._graphs] = False
        for place in range(len(pools[0]), max(shape.widths)):
            for j in self._random.permutation(np.flatnonzero(np.array(shape.widths) > place)):
                allowed = free[j % len(free)]
                wanted = allowed if preferred is None else allowed & preferred[j, place % shape.size]
                pools[j].append(self._one_of(wanted | allowed & ~wanted.any(axis=0)))
                allowed[pools[j][-1], self._graphs] = False
        return tuple(map(np.array, pools))

    def _new_positions(self, edges: NDArray[np.bool_]) -> IndexArray:
        """[vertex, graph]: its place in a random topological order, so that later edges can go either way."""
        times = self._random.exponential(size=edges.shape[1:]).astype(np.float32) + np.float32(0.01)
        for v in range(1, len(times)):
            times[v] += (times[:v] * edges[:v, v]).max(axis=0)
        return times.argsort(axis=0).argsort(axis=0)

    def _moved(self, edges: NDArray[np.bool_], label: IndexArray) -> NDArray[np.bool_]:
        moved = np.zeros(edges.shape, dtype=np.bool_)
        u, v, graph = np.nonzero(edges)
        moved[label[u, graph], label[v, graph], graph] = True
        return moved

    def _one_of(self, allowed: NDArray[np.bool_]) -> IndexArray:
        """For each graph, a random row that is true, if it has any."""
        ranks = self._random.integers(1, 1 << 16, size=allowed.shape, dtype=np.uint16)
        chosen: IndexArray = (ranks * allowed).argmax(axis=0)
        return chosen

    def _below(self, bound: int | IndexArray, *shape: int) -> IndexArray:
        return (self._random.random((*shape, self._count)) * bound).astype(np.intp)

    def _chance(self, chance: float | NDArray[np.float64], *shape: int) -> NDArray[np.bool_]:
        return self._random.random((*shape, self._count), dtype=np.float32) < chance
