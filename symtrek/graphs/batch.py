"""Many small graphs as arrays, for the kernels that treat them all at once."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from symtrek.graphs.bits import members
from symtrek.graphs.graph import Graph


@dataclass(frozen=True, eq=False)
class GraphBatch:
    """Graphs on the positions 0..p−1, each edge from lower to higher. A set of vertices is a bit mask."""

    parents: NDArray[np.uint8]  # [graph, vertex]: the set of its parents, so p is at most 8
    multidirected: NDArray[np.uint32]  # [graph]: bit s says that the set s is an edge, so s is below 32
    latent: NDArray[np.uint8]  # [graph]: the set of latent vertices

    @property
    def vertices(self) -> int:
        return int(self.parents.shape[1])

    def __len__(self) -> int:
        return len(self.parents)

    def __getitem__(self, which: slice | NDArray[np.intp]) -> GraphBatch:
        return GraphBatch(self.parents[which], self.multidirected[which], self.latent[which])

    def graph(self, index: int) -> Graph:
        """One of the graphs, on the vertices 1..p."""
        return Graph(
            [(u + 1, v + 1) for v, mask in enumerate(self.parents[index].tolist()) for u in members(mask)],
            [[v + 1 for v in members(edge)] for edge in members(int(self.multidirected[index]))],
            range(1, self.vertices + 1),
            [v + 1 for v in members(int(self.latent[index]))],
        )

    def edge_counts(self) -> NDArray[np.uint8]:
        """[graph]: the number of edges, directed and multidirected."""
        directed: NDArray[np.uint8] = np.bitwise_count(self.parents).sum(axis=1, dtype=np.uint8)
        return directed + np.bitwise_count(self.multidirected)

    def adjacency(self) -> NDArray[np.bool_]:
        """[u, v, graph]: whether u → v is an edge."""
        tails = np.arange(self.vertices, dtype=np.uint8)[:, None, None]
        return np.ascontiguousarray(self.parents.T >> tails & 1, dtype=np.bool_)

    def joined(self) -> NDArray[np.bool_]:
        """[set, graph]: whether the set is a single vertex or lies within a multidirected edge."""
        sets, edges = np.arange(1 << self.vertices)[:, None], np.arange(32, dtype=np.uint32)
        around = ((sets & ~edges == 0) << edges).sum(axis=1, keepdims=True, dtype=np.uint32)
        joined: NDArray[np.bool_] = (np.bitwise_count(sets) == 1) | (around & self.multidirected != 0)
        return joined


def pack(truths: NDArray[np.bool_]) -> NDArray[np.uint64]:
    """The last axis as bits, 64 graphs to a word, padded with zeros."""
    packed = np.zeros((*truths.shape[:-1], -(-truths.shape[-1] // 64) * 8), dtype=np.uint8)
    packed[..., : -(-truths.shape[-1] // 8)] = np.packbits(truths, axis=-1, bitorder="little")
    return packed.view(np.uint64)


def unpack(words: NDArray[np.uint64], graphs: int) -> NDArray[np.bool_]:
    """The inverse of `pack`."""
    packed = np.ascontiguousarray(words).view(np.uint8)
    return np.unpackbits(packed, axis=-1, count=graphs, bitorder="little").view(np.bool_)
