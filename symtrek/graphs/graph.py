"""The immutable mixed graph of Section 4, here with directed cycles allowed."""

from __future__ import annotations

import graphlib
import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from typing import TYPE_CHECKING, Any, NoReturn, TypeAlias

from symtrek.display import Displayed
from symtrek.errors import GraphError, QueryError
from symtrek.graphs.labels import (
    LabelRegister,
    as_list,
    check_containers,
    checked_multidirected,
    written,
)
from symtrek.names import Vertex, name_key, name_of, quoted, resembles_graph

if TYPE_CHECKING:
    import networkx

GraphLike: TypeAlias = "Graph | networkx.DiGraph"

_MOST_IN_REPR = 500  # vertices and edges


@dataclass(frozen=True, slots=True)
class Indexed:
    """A graph as the algorithms read it: each vertex is its position in `Graph.vertices`."""

    parents: tuple[tuple[int, ...], ...]
    children: tuple[tuple[int, ...], ...]
    multidirected: tuple[tuple[int, ...], ...]
    multidirected_at: tuple[tuple[int, ...], ...]  # for each vertex, positions in `multidirected`
    # Each vertex's place in a topological order of the strong components. A parent ranks lower than its
    # child unless they lie on one cycle, and the vertices of one component stand together.
    rank: tuple[int, ...]
    # For each vertex on a cycle, its strong component in ascending order. Empty if the graph is acyclic.
    component_of: Mapping[int, tuple[int, ...]]

    def ancestors(self, vertices: Iterable[int]) -> set[int]:
        """The vertices with a directed path into `vertices`, these included."""
        return _reachable(vertices, self.parents)

    def descendants(self, vertices: Iterable[int]) -> set[int]:
        """The vertices with a directed path from `vertices`, these included."""
        return _reachable(vertices, self.children)

    def in_topological_order(self, vertices: Iterable[int]) -> list[int]:
        """Parents before children, except within a strong component."""
        return sorted(vertices, key=self.rank.__getitem__)

    def components(self, vertices: Iterable[int]) -> list[tuple[int, ...]]:
        """The strong components that meet these vertices, in topological order, single vertices included."""
        ordered = self.in_topological_order(vertices)
        if not self.component_of:
            return [(vertex,) for vertex in ordered]
        by_least = {self.component_of.get(vertex, (vertex,))[0]: None for vertex in ordered}
        return [self.component_of.get(least, (least,)) for least in by_least]


def _reachable(vertices: Iterable[int], neighbours: tuple[tuple[int, ...], ...]) -> set[int]:
    found = set(vertices)
    stack = list(found)
    while stack:
        for neighbour in neighbours[stack.pop()]:
            if neighbour not in found:
                found.add(neighbour)
                stack.append(neighbour)
    return found


class Graph(Displayed):
    """A graph with directed edges, multidirected edges and declared latent vertices.

    A graph is immutable. Directed cycles are allowed, and self-loops are not. A vertex may have any hashable
    label, and is known by how that label prints, so `1` and `"1"` are one vertex. Repeated edges merge.

    Parameters
    ----------
    edges : list of pairs
        The directed edges, each as (parent, child).
    multidirected : list of lists of vertices
        Each joins two or more vertices whose noise terms may depend on each other. A bidirected edge has two.
    vertices : list of vertices
        Any vertices that no edge mentions. Others may be listed too.
    latent : list of vertices
        The vertices that are not observed. A latent parent and a multidirected edge are different models.

    Attributes
    ----------
    vertices, edges, multidirected, latent : tuple
        The same, in the natural order of the names: 2 before 10 before x2 before x10.
    names : tuple of str
        The printed name of each vertex.

    Examples
    --------
    >>> g = Graph([(2, 3), (1, 2)], multidirected=[(3, 1)], latent=["L"])
    >>> g.vertices, g.edges, g.multidirected
    ((1, 2, 3, 'L'), ((1, 2), (2, 3)), ((1, 3),))
    >>> print(g)
    L [latent]; 1 -> 2; 2 -> 3; 1 <-> 3
    """

    __slots__ = ("_positions", "edges", "indexed", "latent", "multidirected", "names", "vertices")

    vertices: tuple[Vertex, ...]
    edges: tuple[tuple[Vertex, Vertex], ...]
    multidirected: tuple[tuple[Vertex, ...], ...]
    latent: tuple[Vertex, ...]
    names: tuple[str, ...]
    indexed: Indexed
    _positions: dict[str, int]

    def __init__(
        self,
        edges: Iterable[Iterable[Vertex]] = (),
        multidirected: Iterable[Iterable[Vertex]] = (),
        vertices: Iterable[Vertex] = (),
        latent: Iterable[Vertex] = (),
    ) -> None:
        check_containers(edges, latent)
        register = LabelRegister()
        labels = register.labels
        register.names_of("vertices", vertices)
        arrows = list(map(register.names_of_edge, as_list("edges", edges)))
        joined = [
            checked_multidirected(register.names_of("a multidirected edge", edge))
            for edge in as_list("multidirected", multidirected)
        ]
        hidden = set(register.names_of("latent", latent))
        if "" in labels:
            raise GraphError("a vertex must have a name, got the empty text")
        for missing in ("nan", "None", "<NA>"):
            if not isinstance(labels.get(missing, ""), str):
                raise GraphError(f"a vertex must have a name, got the missing value {missing}")

        names = tuple(sorted(labels, key=name_key))
        position = {name: i for i, name in enumerate(names)}
        pairs = sorted({(position[tail], position[head]) for tail, head in arrows})
        indexed = _index(names, pairs, sorted({tuple(sorted(position[v] for v in edge)) for edge in joined}))
        label = tuple(labels[name] for name in names)
        for field, value in {
            "vertices": label,
            "edges": tuple((label[tail], label[head]) for tail, head in pairs),
            "multidirected": tuple(tuple(label[v] for v in edge) for edge in indexed.multidirected),
            "latent": tuple(labels[name] for name in names if name in hidden),
            "names": names,
            "indexed": indexed,
            "_positions": position,
        }.items():
            object.__setattr__(self, field, value)

    @property
    def observed(self) -> tuple[Vertex, ...]:
        """The vertices that are not latent, in the order of `vertices`."""
        hidden = set(map(self.index, self.latent))
        return tuple(vertex for i, vertex in enumerate(self.vertices) if i not in hidden)

    @property
    def is_acyclic(self) -> bool:
        """Whether the directed edges form no cycle."""
        return not self.indexed.component_of

    def index(self, vertex: Vertex) -> int:
        """The position of a vertex in `vertices`.

        Parameters
        ----------
        vertex : vertex
            Its label or its printed name. An unknown one raises `QueryError`, which gives the nearest name.

        Returns
        -------
        int

        Examples
        --------
        >>> Graph([(10, 2)]).index("10")
        1
        """
        name = name_of(vertex)
        if name in self._positions:
            return self._positions[name]
        import difflib

        folded = {known.casefold(): known for known in reversed(self.names)}
        nearest = difflib.get_close_matches(name.casefold(), folded, n=1, cutoff=0)
        hint = f"the nearest name is {quoted(folded[nearest[0]])}" if nearest else "the graph is empty"
        raise QueryError(f"unknown vertex {quoted(name)}; {hint}")

    def parents(self, vertex: Vertex) -> tuple[Vertex, ...]:
        """The vertices with a directed edge to a vertex.

        Parameters
        ----------
        vertex : vertex
            Its label or its printed name.

        Returns
        -------
        tuple of vertices
            In the order of `vertices`. A multidirected edge makes no parent.

        Examples
        --------
        >>> Graph([(1, 3), (2, 3)]).parents(3)
        (1, 2)
        """
        return self._labels(self.indexed.parents[self.index(vertex)])

    def children(self, vertex: Vertex) -> tuple[Vertex, ...]:
        """The vertices with a directed edge from a vertex.

        Parameters
        ----------
        vertex : vertex
            Its label or its printed name.

        Returns
        -------
        tuple of vertices
            In the order of `vertices`. A multidirected edge makes no child.

        Examples
        --------
        >>> Graph([(1, 2), (1, 3)]).children(1)
        (2, 3)
        """
        return self._labels(self.indexed.children[self.index(vertex)])

    def ancestors(self, vertex: Vertex) -> tuple[Vertex, ...]:
        """The other vertices with a directed path to a vertex.

        Parameters
        ----------
        vertex : vertex
            Its label or its printed name.

        Returns
        -------
        tuple of vertices
            In the order of `vertices`. As in NetworkX, a vertex is never its own ancestor, even on a cycle.

        Examples
        --------
        >>> Graph([(1, 2), (2, 3), (3, 2)]).ancestors(3)
        (1, 2)
        """
        position = self.index(vertex)
        return self._labels(self.indexed.ancestors([position]) - {position})

    def descendants(self, vertex: Vertex) -> tuple[Vertex, ...]:
        """The other vertices with a directed path from a vertex.

        Parameters
        ----------
        vertex : vertex
            Its label or its printed name.

        Returns
        -------
        tuple of vertices
            In the order of `vertices`. As in NetworkX, a vertex is never its own descendant, even on a cycle.

        Examples
        --------
        >>> Graph([(1, 2), (2, 3)]).descendants(1)
        (2, 3)
        """
        position = self.index(vertex)
        return self._labels(self.indexed.descendants([position]) - {position})

    def _labels(self, positions: Iterable[int]) -> tuple[Vertex, ...]:
        return tuple(self.vertices[position] for position in sorted(positions))

    def __contains__(self, vertex: Vertex) -> bool:
        return name_of(vertex) in self._positions

    @classmethod
    def from_networkx(cls, digraph: networkx.DiGraph) -> Graph:
        """The graph that a directed NetworkX graph stands for. Every function also takes one directly.

        Parameters
        ----------
        digraph : networkx.DiGraph or networkx.MultiDiGraph
            A node is latent if its attribute `latent`, `unobserved` or `hidden` (y0) is true, if `observed`
            is "no" (DoWhy), or if it is among pgmpy's `latents`. An edge is bidirected if it has
            `dir="both"` (DOT) or `type="bidirected"` (pgmpy's ADMG). The graph attribute `multidirected`
            lists further multidirected edges. y0's `NxMixedGraph` is read too.

        Returns
        -------
        Graph
            Its vertices are the nodes themselves. Two opposite edges are a cycle, not an undirected edge.

        Examples
        --------
        >>> import networkx
        >>> digraph = networkx.DiGraph([("U", "a"), ("a", "b", {"dir": "both"})])
        >>> digraph.nodes["U"]["observed"] = "no"
        >>> print(Graph.from_networkx(digraph))
        U [latent]; U -> a; a <-> b
        """
        from symtrek.graphs.from_networkx import parts_of

        return cls(*parts_of(digraph))

    def to_networkx(self) -> networkx.DiGraph:
        """The graph in NetworkX, in a form that `from_networkx` reads back.

        Returns
        -------
        networkx.DiGraph
            It has the directed edges. Latent nodes have `latent=True`, and the multidirected edges are in the
            graph attribute `multidirected`, where the algorithms of NetworkX do not see them.

        Examples
        --------
        >>> digraph = Graph([(1, 2)], multidirected=[(2, 3)]).to_networkx()
        >>> list(digraph.edges), digraph.graph
        ([(1, 2)], {'multidirected': ((2, 3),)})
        """
        import networkx

        digraph = networkx.DiGraph(multidirected=self.multidirected)
        digraph.add_nodes_from(self.vertices)
        digraph.add_nodes_from(self.latent, latent=True)
        digraph.add_edges_from(self.edges)
        return digraph

    def _key(self) -> tuple[object, ...]:
        return self.names, self.indexed.parents, self.indexed.multidirected, tuple(map(name_of, self.latent))

    def __eq__(self, other: object) -> bool:
        return self._key() == other._key() if isinstance(other, Graph) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._key())

    def __setattr__(self, name: str, value: object = None) -> NoReturn:
        raise AttributeError("a Graph is immutable; build a new one")

    __delattr__ = __setattr__

    def __reduce__(self) -> tuple[Any, ...]:
        return Graph, (self.edges, self.multidirected, self.vertices, self.latent)

    def _isolated(self) -> list[Vertex]:
        """The observed vertices that no edge mentions."""
        mentioned = {name_of(v) for group in (*self.edges, *self.multidirected, self.latent) for v in group}
        return [vertex for vertex in self.vertices if name_of(vertex) not in mentioned]

    def statements(self) -> list[str]:
        """The graph as statements of graph text.

        Returns
        -------
        list of str
            One for each latent vertex, each edge and each isolated vertex.

        Examples
        --------
        >>> Graph([(1, 2)], vertices=[3]).statements()
        ['1 -> 2', '3']
        """
        statements = [f"{written(vertex)} [latent]" for vertex in self.latent]
        statements += [f"{written(tail)} -> {written(head)}" for tail, head in self.edges]
        for edge in self.multidirected:
            ends = list(map(written, edge))
            statements.append(" <-> ".join(ends) if len(ends) == 2 else f"multi({', '.join(ends)})")
        return [*statements, *map(written, self._isolated())]

    def __str__(self) -> str:
        """Graph text, which `parse_graph` reads back."""
        text = "; ".join(self.statements())
        is_bare = not self.edges and not self.multidirected
        return f"dag {{{text}}}" if is_bare and (not text or any(map(resembles_graph, self.names))) else text

    def __repr__(self) -> str:
        if len(self.vertices) + len(self.edges) > _MOST_IN_REPR:
            edges = len(self.edges) + len(self.multidirected)
            return f"<Graph with {len(self.vertices):,} vertices and {edges:,} edges>"
        options = {"multidirected": self.multidirected, "vertices": self._isolated(), "latent": self.latent}
        arguments = [f"{option}={list(value)!r}" for option, value in options.items() if value]
        return f"Graph({', '.join([repr(list(self.edges)), *arguments])})"


def as_graph(graph: GraphLike) -> Graph:
    """The graph itself, or the `Graph` of a NetworkX graph."""
    if isinstance(graph, Graph):
        return graph
    if isinstance(graph, str | bytes | os.PathLike):
        raise GraphError(
            f"graph must be a Graph or a networkx.DiGraph, got {type(graph).__name__}; "
            "parse_graph reads text and read_graph reads files"
        )
    return Graph.from_networkx(graph)


def _index(
    names: tuple[str, ...], pairs: list[tuple[int, int]], multidirected: list[tuple[int, ...]]
) -> Indexed:
    parents: list[list[int]] = [[] for _ in names]
    children: list[list[int]] = [[] for _ in names]
    multidirected_at: list[list[int]] = [[] for _ in names]
    for tail, head in pairs:
        parents[head].append(tail)
        children[tail].append(head)
    for i, edge in enumerate(multidirected):
        for vertex in edge:
            multidirected_at[vertex].append(i)
    components = _strong_components(parents, children)
    rank = [0] * len(names)
    for place, vertex in enumerate(chain.from_iterable(components)):
        rank[vertex] = place
    return Indexed(
        tuple(map(tuple, parents)),
        tuple(map(tuple, children)),
        tuple(multidirected),
        tuple(map(tuple, multidirected_at)),
        tuple(rank),
        {vertex: component for component in components if len(component) > 1 for vertex in component},
    )


def _strong_components(parents: list[list[int]], children: list[list[int]]) -> list[tuple[int, ...]]:
    """In topological order. NetworkX has this too, but importing it takes longer than most questions."""
    if all(not below or vertex < below[0] for vertex, below in enumerate(children)):
        return [(vertex,) for vertex in range(len(parents))]
    with suppress(graphlib.CycleError):
        return [(vertex,) for vertex in graphlib.TopologicalSorter(dict(enumerate(parents))).static_order()]
    # Kosaraju's algorithm: the last vertex that a depth-first search leaves lies in a component that no edge
    # enters, so that component is the set of its ancestors. Remove it, and repeat.
    placed: set[int] = set()
    components = []
    for vertex in reversed(_postorder(children)):
        if vertex not in placed:
            component = [vertex]
            placed.add(vertex)
            for member in component:
                found = [parent for parent in parents[member] if parent not in placed]
                placed.update(found)
                component += found
            components.append(tuple(sorted(component)))
    return components


def _postorder(children: list[list[int]]) -> list[int]:
    """The vertices in the order in which a depth-first search leaves them, trying the last ones first."""
    order: list[int] = []
    seen: set[int] = set()
    stack = [(vertex, False) for vertex in range(len(children))]
    while stack:
        vertex, is_finished = stack.pop()
        if is_finished:
            order.append(vertex)
        elif vertex not in seen:
            seen.add(vertex)
            stack.append((vertex, True))
            stack += ((child, False) for child in children[vertex])
    return order
