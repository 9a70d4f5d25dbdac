"""The parts of a mixed graph, from a NetworkX graph or from a library that builds on one."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping
from typing import Any

from symtrek.errors import GraphError
from symtrek.graphs.attributes import (
    INVISIBLE,
    LATENT_KEYS,
    SELECTION,
    is_latent,
    link_of,
    marks_with,
    note,
    text_of,
    truth_of,
    why_no_edge,
)
from symtrek.names import Vertex, name_of, quoted

# Where subclasses of DiGraph keep edges of other kinds, such as pgmpy's PDAG and SEMGraph.
_OTHER_EDGES = ("undirected_edges", "bidirected_edges", "bi_edges", "err_graph")


def _is_y0_graph(value: object) -> bool:
    """Whether this is y0's mixed graph, whose `undirected` part holds its bidirected edges."""
    return any(kind.__name__ == "NxMixedGraph" for kind in type(value).__mro__)


def parts_of(digraph: Any) -> tuple[list[Any], list[Any], list[Vertex], list[Vertex]]:
    """The directed edges, multidirected edges, vertices and latent vertices, as `Graph` takes them."""
    multidirected: list[Any] = []
    if _is_y0_graph(digraph):
        multidirected += digraph.undirected.edges()
        digraph = digraph.directed
    _check_type(digraph)
    for key in ("multidirected", "bidirected"):
        multidirected += _list_of_edges(key, digraph.graph.get(key, ()))

    # NetworkX takes 2.0 for the node 2, and then reports the edge with 2.0 at its end.
    own = {node: node for node in digraph.nodes}
    _check_names_differ(own)
    edges, invisible = [], []
    for left, right, attributes in _iter_edges(digraph):
        left, right = own[left], own[right]
        if not attributes:
            edges.append((left, right))
            continue
        if "invis" in text_of(attributes, "style"):
            invisible.append(f"{quoted(left)} -> {quoted(right)}")
            continue
        try:
            marks = marks_with("->", attributes)
        except GraphError as error:
            raise GraphError(f"the edge {quoted(left)} -> {quoted(right)}: {error}") from None
        match marks:
            case "tail", "arrow":
                edges.append((left, right))
            case "arrow", "tail":
                edges.append((right, left))
            case "arrow", "arrow":
                multidirected.append((left, right))
            case _:
                raise GraphError(why_no_edge(left, marks, right))

    latent, selected = list(getattr(digraph, "latents", ())), []  # pgmpy has this set in every version
    for key in LATENT_KEYS:
        latent += _list_of_nodes(key, digraph.graph.get(key, ()), own)
    for node, attributes in digraph.nodes(data=True):
        try:
            if is_latent(attributes):
                latent.append(node)
            if truth_of(attributes, "selected"):
                selected.append(quoted(node))
        except GraphError as error:
            raise GraphError(f"the node {quoted(node)}: {error}") from None
    note(INVISIBLE, invisible)
    note(SELECTION, selected)
    multidirected = [[own.get(end, end) for end in edge] for edge in multidirected]
    return edges, multidirected, list(own), [own.get(node, node) for node in latent]


def _check_type(digraph: Any) -> None:
    import networkx

    kind = f"{type(digraph).__module__.partition('.')[0]}.{type(digraph).__name__}".removeprefix("builtins.")
    advice = "list its edges in Graph(edges, multidirected=..., latent=...)"
    if not isinstance(digraph, networkx.Graph) or not isinstance(digraph.graph, Mapping):
        raise GraphError(f"graph must be a Graph or a networkx.DiGraph, got {kind}; {advice}")
    if not digraph.is_directed():
        raise GraphError(f"a NetworkX graph must be directed, got {kind}: the model has no undirected edges")
    for field in _OTHER_EDGES:
        edges = getattr(digraph, field, None)
        if edges() if callable(edges) else edges:
            remedy = "orient them, since the model has none" if field == "undirected_edges" else advice
            raise GraphError(f"this {kind} has {field} beside its directed edges; {remedy}")


def _iter_edges(digraph: Any) -> Iterator[tuple[Vertex, Vertex, Mapping[str, Any]]]:
    """The edges with their attributes. In a multigraph, a key such as "bidirected" gives the type."""
    if not digraph.is_multigraph():
        yield from digraph.edges(data=True)
        return
    for left, right, key, attributes in digraph.edges(keys=True, data=True):
        is_type = isinstance(key, str) and link_of(key.lower())
        yield left, right, {"type": key, **attributes} if is_type else attributes


def _is_list(value: object) -> bool:
    return hasattr(value, "__iter__") and not isinstance(value, str | bytes | Mapping)


def _list_of_nodes(key: str, nodes: Any, known: Mapping[Vertex, Vertex]) -> list[Vertex]:
    listed = list(nodes) if _is_list(nodes) else [nodes]
    if all(isinstance(node, Hashable) and not isinstance(node, bool) and node in known for node in listed):
        return listed
    raise GraphError(f"the graph attribute {key} must be a list of the graph's nodes, got {nodes!r}")


def _list_of_edges(key: str, edges: Any) -> list[Any]:
    if hasattr(edges, "__iter__") and all(map(_is_list, listed := list(edges))):
        return listed
    raise GraphError(f"the graph attribute {key} must be a list of lists of nodes, got {edges!r}")


def _check_names_differ(nodes: Mapping[Vertex, Vertex]) -> None:
    by_name: dict[str, Vertex] = {}
    for node in nodes:
        other = by_name.setdefault(name_of(node), node)
        if other is not node:
            raise GraphError(
                f"the nodes {other!r} and {node!r} differ in NetworkX but print alike, "
                "so they would be one vertex; rename or merge them"
            )
