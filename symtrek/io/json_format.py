"""symtrek's own JSON for graphs."""

from __future__ import annotations

import json
from collections import Counter
from typing import Any

from symtrek.errors import GraphError, excerpt
from symtrek.graphs.graph import Graph
from symtrek.graphs.json_values import graph_to_json, vertices_to_json
from symtrek.io.draft import ReadOptions, is_unicode, malformed
from symtrek.names import label_of, quoted

FORMAT = "symtrek-graph"
VERSION = 1

_KEYS = ("format", "version", "vertices", "edges", "multidirected", "latent")


def format_json(graph: Graph) -> str:
    """The text of a graph file: the bare object under a format and a version, one key a line."""
    fields = {"format": FORMAT, "version": VERSION, **graph_to_json(graph)}
    lines = [f'  "{key}": {json.dumps(value, ensure_ascii=False)}' for key, value in fields.items()]
    return "{\n" + ",\n".join(lines) + "\n}\n"


def parse_json(text: str, options: ReadOptions) -> Graph:
    """A graph file, a bare graph object, or a result that holds one, such as that of `falsify --json`."""
    try:
        value = json.loads(text, object_pairs_hook=_object, parse_int=label_of)
    except json.JSONDecodeError as error:
        raise malformed(error.lineno, f"not valid JSON at column {error.colno}: {error.msg}") from None
    except RecursionError:
        raise GraphError("the JSON nests too deeply to be a graph, which needs three levels") from None
    if isinstance(value, dict) and "counterexample" in value:
        value = value["counterexample"]
        if value is None:
            raise GraphError("this result has no counterexample, and so no graph")
    if isinstance(value, dict) and isinstance(value.get("graph"), dict) and "edges" in value["graph"]:
        value = value["graph"]
    return graph_from_json(value)


def graph_from_json(value: Any) -> Graph:
    """The inverse of `graph_to_json`."""
    if not isinstance(value, dict) or not ("vertices" in value or "edges" in value):
        raise GraphError(f'a graph in JSON is an object with "vertices" and "edges", got {_shown(value)}')
    if value.get("format", FORMAT) != FORMAT:
        raise GraphError(f'"format" must be "{FORMAT}", got {_shown(value["format"])}')
    if (version := value.get("version", VERSION)) != VERSION:
        remedy = "write it without quotes" if version == str(VERSION) else "a later one needs a later symtrek"
        raise GraphError(f'"version" must be the number {VERSION}, got {_shown(version)}; {remedy}')
    for key in value:
        if key not in _KEYS:
            raise GraphError(f"unknown key {excerpt(key)}; a graph in JSON has only {', '.join(_KEYS)}")
    edges, multidirected = (
        [_vertices(edge, f"{key}[{i}]") for i, edge in enumerate(_list(value.get(key, []), key))]
        for key in ("edges", "multidirected")
    )
    vertices, latent = (_vertices(value.get(key, []), key) for key in ("vertices", "latent"))
    if listed := set(vertices):
        for key, groups in {"edges": edges, "multidirected": multidirected, "latent": [latent]}.items():
            for vertex in (vertex for group in groups for vertex in group if vertex not in listed):
                raise GraphError(
                    f'"{key}" has {quoted(vertex)}, which is not among the "vertices"; '
                    "where vertices are listed, every other key must use their names and not their positions"
                )
    return Graph(edges, multidirected, vertices, latent)


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        repeated = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise GraphError(f"the key {excerpt(repeated)} appears twice in one object")
    return fields


def _list(value: Any, where: str) -> list[Any]:
    if not isinstance(value, list):
        raise GraphError(f"{where} must be a list, got {_shown(value)}")
    return value


def _vertices(value: Any, where: str) -> list[int | str]:
    for vertex in _list(value, where):
        if type(vertex) is not int and not (isinstance(vertex, str) and is_unicode(vertex)):
            raise GraphError(f"{where}: a vertex must be a string or a whole number, got {_shown(vertex)}")
    return vertices_to_json(value)


def _shown(value: Any) -> str:
    if isinstance(value, dict):
        return f"an object with the keys {excerpt(', '.join(value))}"
    return (
        "a list"
        if isinstance(value, list)
        else excerpt(value if isinstance(value, str) else json.dumps(value))
    )
