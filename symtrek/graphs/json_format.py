"""symtrek's own JSON for graphs."""

from __future__ import annotations

from typing import Any

from symtrek.graphs.graph import Graph
from symtrek.graphs.names import Vertex, label_of, name_of


def vertex_to_json(vertex: Vertex) -> int | str:
    """A number if the name is a plain numeral, and otherwise the name."""
    return label_of(name_of(vertex))


def graph_to_json(graph: Graph) -> dict[str, Any]:
    """The bare object, as it appears inside other JSON.

    >>> graph_to_json(Graph([(1, "x")]))
    {'vertices': [1, 'x'], 'edges': [[1, 'x']], 'multidirected': [], 'latent': []}
    """
    return {
        "vertices": list(map(vertex_to_json, graph.vertices)),
        "edges": [list(map(vertex_to_json, edge)) for edge in graph.edges],
        "multidirected": [list(map(vertex_to_json, edge)) for edge in graph.multidirected],
        "latent": list(map(vertex_to_json, graph.latent)),
    }
