"""Reading a graph from a file, in whichever format it has."""

from __future__ import annotations

from symtrek.errors import GraphError
from symtrek.files import MAX_BYTES, FilePath, read_text
from symtrek.graphs.graph import Graph
from symtrek.graphs.text import parse_graph

SUFFIXES = (".csv", ".dag", ".dagitty", ".dot", ".gv", ".json", ".modelstring", ".tsv", ".txt")


def read_graph(path: FilePath, *, parents: str | None = None, max_bytes: int = MAX_BYTES) -> Graph:
    """The graph in a file."""
    return parse_any(read_text(path, max_bytes=max_bytes), str(path), parents=parents, max_bytes=max_bytes)


def parse_any(text: str, source: str, *, parents: str | None = None, max_bytes: int = MAX_BYTES) -> Graph:
    try:
        return parse_graph(text)
    except GraphError as error:
        raise GraphError(f"{source}: {error}") from None
