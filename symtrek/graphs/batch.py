"""Many small graphs as arrays, for the kernels that treat them all at once."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symtrek.graphs.bits import members
from symtrek.graphs.graph import Graph, Indexed
from symtrek.names import Vertex

_ROWS_AT_ONCE = 1 << 12


@dataclass(frozen=True, eq=False)
class GraphBatch:
    """Graphs on the positions 0..p−1. A set of vertices is a bit mask."""

    parents: NDArray[np.uint8]  # [graph, vertex]: the set of its parents, so p is at most 8
    multidirected: NDArray[np.uint32]  # [graph]: bit s says that the set s is an edge, so s is below 32
    latent: NDArray[np.uint8]  # [graph]: the set of latent vertices

    @classmethod
    def of(
        cls,
        parents: NDArray[np.uint8],
        *,
        multidirected: NDArray[np.uint32] | None = None,
        latent: NDArray[np.uint8] | None = None,
    ) -> GraphBatch:
        """By default there are no multidirected edges and no latent vertices."""
        return cls(
            parents,
            np.zeros(len(parents), dtype=np.uint32) if multidirected is None else multidirected,
            np.zeros(len(parents), dtype=np.uint8) if latent is None else latent,
        )

    @classmethod
    def concatenate(cls, batches: Sequence[GraphBatch]) -> GraphBatch:
        def marks(columns: list[NDArray[Any]]) -> NDArray[Any]:
            if any(column.any() for column in columns):
                return np.concatenate(columns)
            return np.broadcast_to(columns[0].dtype.type(0), sum(map(len, columns)))  # this takes no memory

        return cls(
            np.concatenate([batch.parents for batch in batches]),
            marks([batch.multidirected for batch in batches]),
            marks([batch.latent for batch in batches]),
        )

    @property
    def vertices(self) -> int:
        return int(self.parents.shape[1])

    @property
    def is_ascending(self) -> bool:
        """Whether every edge goes from a lower position to a higher one, as in the acyclic classes."""
        tails = np.bitwise_or.reduce(self.parents, axis=0).tolist()
        return not any(mask >> head for head, mask in enumerate(tails))

    def __len__(self) -> int:
        return len(self.parents)

    def __getitem__(self, which: slice | NDArray[np.intp]) -> GraphBatch:
        return GraphBatch(self.parents[which], self.multidirected[which], self.latent[which])

    def __iter__(self) -> Iterator[Graph]:
        """The graphs, on the vertices 1..p."""
        for start in range(0, len(self), _ROWS_AT_ONCE):
            some = self[start : start + _ROWS_AT_ONCE]
            parents = map(tuple, some.parents.tolist())
            yield from map(graph_from_masks, parents, some.multidirected.tolist(), some.latent.tolist())

    def graph(self, index: int) -> Graph:
        """One of the graphs, on the vertices 1..p."""
        parents = tuple(self.parents[index].tolist())
        return graph_from_masks(parents, int(self.multidirected[index]), int(self.latent[index]))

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


def graph_from_masks(parents: tuple[int, ...], multidirected: int, latent: int) -> Graph:
    """The graph on 1..p with these parts, each given as in a `GraphBatch`.

    Many graphs share their directed part, or their other parts, so each part is built once.
    """
    arrows = _directed_part(parents)
    if not multidirected and not latent:
        return arrows
    first = arrows.indexed
    marks = _other_parts(len(parents), multidirected, latent)
    return _with_edges(marks, arrows.edges, first.parents, first.children, first.rank, first.component_of)


@lru_cache(maxsize=1 << 14)
def _directed_part(parents: tuple[int, ...]) -> Graph:
    """The same as `Graph` gives, but without its checks wherever the order of the components is plain."""
    count, above = len(parents), tuple(map(members, parents))
    children: list[list[int]] = [[] for _ in parents]
    for head, tails in enumerate(above):
        for tail in tails:
            children[tail].append(head)
    edges = tuple([(tail + 1, head + 1) for tail, heads in enumerate(children) for head in heads])
    if (components := _components_in_order(parents)) is None:
        return Graph(edges, vertices=range(1, count + 1))
    in_order = [vertex for component in components for vertex in component]
    rank = tuple(map(in_order.index, range(count)))
    component_of = {v: component for component in components if len(component) > 1 for v in component}
    return _with_edges(
        _other_parts(count, 0, 0), edges, above, tuple(map(tuple, children)), rank, component_of
    )


def _components_in_order(parents: tuple[int, ...]) -> list[tuple[int, ...]] | None:
    """The strong components, if every edge ascends or they have only one topological order."""
    if not any(mask >> vertex for vertex, mask in enumerate(parents)):
        return [(vertex,) for vertex in range(len(parents))]
    ancestors = [mask | 1 << vertex for vertex, mask in enumerate(parents)]
    for through in range(len(parents)):  # Warshall's transitive closure
        above = ancestors[through]
        ancestors = [mask | above if mask >> through & 1 else mask for mask in ancestors]
    steps = list(pairwise([0, *sorted(set(ancestors))]))
    return None if any(fewer & ~more for fewer, more in steps) else [members(a ^ b) for a, b in steps]


def _with_edges(
    marks: Graph,
    edges: tuple[tuple[Vertex, Vertex], ...],
    parents: tuple[tuple[int, ...], ...],
    children: tuple[tuple[int, ...], ...],
    rank: tuple[int, ...],
    component_of: Mapping[int, tuple[int, ...]],
) -> Graph:
    """A graph that has no directed edge, with these put in. The other arguments are those of `Indexed`."""
    graph, other = object.__new__(Graph), marks.indexed
    for field in Graph.__slots__:
        object.__setattr__(graph, field, getattr(marks, field))
    indexed = Indexed(parents, children, other.multidirected, other.multidirected_at, rank, component_of)
    object.__setattr__(graph, "indexed", indexed)
    object.__setattr__(graph, "edges", edges)
    return graph


@lru_cache(maxsize=1 << 13)
def _other_parts(vertices: int, multidirected: int, latent: int) -> Graph:
    edges = [[v + 1 for v in members(edge)] for edge in members(multidirected)]
    return Graph((), edges, range(1, vertices + 1), [v + 1 for v in members(latent)])


def pack(truths: NDArray[np.bool_]) -> NDArray[np.uint64]:
    """The last axis as bits, 64 graphs to a word, padded with zeros."""
    packed = np.zeros((*truths.shape[:-1], -(-truths.shape[-1] // 64) * 8), dtype=np.uint8)
    packed[..., : -(-truths.shape[-1] // 8)] = np.packbits(truths, axis=-1, bitorder="little")
    return packed.view(np.uint64)


def unpack(words: NDArray[np.uint64], graphs: int) -> NDArray[np.bool_]:
    """The inverse of `pack`."""
    packed = np.ascontiguousarray(words).view(np.uint8)
    return np.unpackbits(packed, axis=-1, count=graphs, bitorder="little").view(np.bool_)
