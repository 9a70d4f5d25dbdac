"""The question that both routes answer: a graph, k sides, and which tensor."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass
from typing import Any, TypeAlias

from symtrek.errors import QueryError
from symtrek.graphs.graph import Graph, GraphLike, as_graph
from symtrek.graphs.json_values import graph_to_json, vertices_to_json
from symtrek.names import BARE_NAME, Vertex, quoted
from symtrek.shell import shell_word
from symtrek.wording import tensor_letter

Sides: TypeAlias = Sequence[Sequence[Vertex]]
Indices: TypeAlias = tuple[tuple[int, ...], ...]  # sides, with each vertex as its position in some list


def is_signed(side: int, order: int) -> bool:
    """Whether swapping two vertices of this side (counted from 0) negates the determinant.

    Definition 9 fixes the first index, so at odd order the first side behaves like a permanent.
    """
    return side > 0 or order % 2 == 0


@dataclass(frozen=True, slots=True)
class Minor:
    """The subtensor of cumulants or moments on k ordered sides of one size. Make one with `of`.

    Attributes
    ----------
    graph : Graph
    sides : tuple of tuples of vertices
    order, size : int
        The number k of sides, and the number n of vertices on each.
    moments : bool
        Whether the tensor is that of the moments.

    Examples
    --------
    >>> print(Minor.of(Graph([(1, 2), (2, 3)]), [[2, 3], [1, 2], [1, 2]]))
    det C[2,3; 1,2; 1,2]
    """

    graph: Graph
    indices: Indices  # the sides, as positions in `graph.vertices`
    moments: bool = False

    @classmethod
    def of(cls, graph: GraphLike, sides: Sides, *, moments: bool = False) -> Minor:
        """Name a minor, after checking its sides.

        Parameters
        ----------
        graph : Graph or networkx.DiGraph
        sides : k >= 2 lists of n distinct vertices each
            The index sets S1, ..., Sk of the subtensor. Their order can change the sign.
        moments : bool
            Use the moment tensor N instead of the cumulant tensor C.

        Returns
        -------
        Minor

        Examples
        --------
        >>> Minor.of(Graph([(1, 2), (2, 3)]), [[2, 3], [1, 2], [1, 2]]).order
        3
        """
        graph = as_graph(graph)
        indices = tuple(_side(graph, j, side) for j, side in enumerate(_ordered("sides", sides), start=1))
        if len(indices) < 2:
            raise QueryError(f"there must be at least two sides, got {len(indices)}")
        sizes = tuple(map(len, indices))
        if len(set(sizes)) > 1:
            raise QueryError(f"sides must have equal sizes, got {sizes}")
        return cls(graph, indices, bool(moments))

    @property
    def sides(self) -> tuple[tuple[Vertex, ...], ...]:
        return tuple(tuple(self.graph.vertices[v] for v in side) for side in self.indices)

    @property
    def order(self) -> int:
        return len(self.indices)

    @property
    def size(self) -> int:
        return len(self.indices[0])

    def restricted_to(self, kept: Set[Vertex]) -> Minor:
        """The same minor on the subgraph of some vertices, renamed 1, 2, …. They must include the sides."""
        graph = self.graph
        label = {vertex: i for i, vertex in enumerate((v for v in graph.vertices if v in kept), start=1)}

        def renamed(groups: Sides, least: int) -> list[list[int]]:
            parts = ([label[vertex] for vertex in group if vertex in label] for group in groups)
            return [part for part in parts if len(part) >= least]

        edges, multidirected = renamed(graph.edges, 2), renamed(graph.multidirected, 2)
        latent = [label[vertex] for vertex in graph.latent if vertex in label]
        smaller = Graph(edges, multidirected, label.values(), latent)
        return Minor.of(smaller, renamed(self.sides, 0), moments=self.moments)

    def to_json(self) -> dict[str, Any]:
        """The question as a value that `json.dumps` takes."""
        return {
            "graph": graph_to_json(self.graph),
            "sides": list(map(vertices_to_json, self.sides)),
        }

    def as_arguments(self) -> str:
        """The graph and the sides, to be pasted after `symtrek check` in bash, cmd.exe or PowerShell.

        Moments need their option from order 4 on, where they differ from the cumulants. If a name needs
        double quotes of its own, the text is for this system's shell: bash or cmd.exe.
        """
        graph = str(self.graph)
        if BARE_NAME.fullmatch(graph):  # a lone name would be taken for that of a file
            graph += ";"
        words = map(shell_word, [graph, *(",".join(map(quoted, side)) for side in self.sides)])
        return " ".join(words) + " --moments" * (self.moments and self.order > 3)

    def __str__(self) -> str:
        sides = [",".join(map(quoted, side)) for side in self.sides]
        letter = tensor_letter(self.moments)
        return f"{letter}[{','.join(sides)}]" if self.size == 1 else f"det {letter}[{'; '.join(sides)}]"


def _ordered(what: str, items: Any) -> list[Any]:
    if isinstance(items, str | bytes | Set) or not isinstance(items, Iterable):
        raise QueryError(f"{what} must be a list or a tuple, since the order sets the sign, got {items!r}")
    return list(items)


def _side(graph: Graph, number: int, side: Sequence[Vertex]) -> tuple[int, ...]:
    vertices = _ordered(f"side {number}", side)
    try:
        indices = tuple(map(graph.index, vertices))
    except QueryError as error:
        raise QueryError(f"side {number}: {error}") from None
    if not indices:
        raise QueryError(f"side {number} must hold at least one vertex, got none")
    if len(set(indices)) < len(indices):
        repeated = graph.names[Counter(indices).most_common(1)[0][0]]
        raise QueryError(f"side {number} repeats {quoted(repeated)}; the vertices of a side must be distinct")
    return indices
