"""Reading a graph from a file, in whichever format it has."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence

from symtrek.errors import GraphError, QueryError, option
from symtrek.files import MAX_BYTES, FilePath, read_text
from symtrek.graphs.graph import Graph
from symtrek.io.draft import MAX_EDGES, ReadOptions, malformed, normalized
from symtrek.io.formats import GraphFormat, format_named, format_of
from symtrek.names import Vertex, name_of
from symtrek.validation import check_whole_number
from symtrek.wording import counted


def read_graph(
    path: FilePath,
    *,
    format: str | None = None,
    latent: Iterable[Vertex] = (),
    parents: str | None = None,
    two_cycles: bool = False,
    max_bytes: int = MAX_BYTES,
) -> Graph:
    """The graph in a file.

    Parameters
    ----------
    path : str or path
        A file in UTF-8.
    format : str, optional
        One of "text" (graph text and dagitty), "dot", "tetrad", "bnlearn", "lavaan" (and semopy),
        "matrix", "edgelist", "gml", "graphml", "old-dagitty" and "json".
        By default the content and the suffix tell the format.
    latent : list of vertices
        Vertices to make latent, besides those that the file marks. Many formats cannot mark any.
    parents : "rows" or "columns"
        Where an adjacency matrix has the parents. Tools differ, so a matrix is not read without it.
        Other formats ignore it.
    two_cycles : bool
        Read two opposite edges as a cycle. Without it they are refused in a matrix, an edge list, GML and
        GraphML, since that is also how an undirected edge of a CPDAG is stored there.
    max_bytes : int
        The size of the largest file to read.

    Returns
    -------
    Graph

    Raises
    ------
    GraphError
        If some of the file is not understood, or says what the model cannot express.
    FileError
        If the file cannot be read, is too large or is not UTF-8.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "model.dot")
    ...     _ = path.write_text("digraph { f -> {a b} }")
    ...     print(read_graph(path, latent=["f"]))
    f [latent]; f -> a; f -> b
    """
    if not isinstance(path, str | os.PathLike):
        raise QueryError(f"path must be a str or a path, got {type(path).__name__}")
    if isinstance(latent, str | bytes) or not isinstance(latent, Iterable):
        raise QueryError(f"latent must be a list of vertices, got {latent!r}")
    latent, source = list(latent), os.fspath(path)
    options = read_options(latent, parents, two_cycles, max_bytes)
    graph, _ = parse_any(read_text(source, max_bytes=max_bytes), source, options, format)
    return with_latent(graph, latent)


def read_options(
    latent: Iterable[Vertex], parents: str | None, two_cycles: bool, max_bytes: int
) -> ReadOptions:
    """The options of `read_graph`, checked, as the readers take them."""
    if parents not in (None, "rows", "columns"):
        raise QueryError(f'{option("parents")} must be "rows" or "columns", got {parents!r}')
    max_bytes = check_whole_number(option("max_bytes"), max_bytes, 1)
    max_edges = MAX_EDGES * max(max_bytes, MAX_BYTES) // MAX_BYTES
    return ReadOptions(parents, bool(two_cycles), frozenset(map(name_of, latent)), max_edges)


def parse_any(
    text: str, source: str, options: ReadOptions, format: str | None = None
) -> tuple[Graph, GraphFormat]:
    """The graph in a text, and its format. `source` names the text in messages, and may have a suffix."""
    text = normalized(text)
    try:
        if not text.strip():
            raise malformed(1, "there is no graph in the text, which is empty")
        found = (
            format_of(text, os.path.splitext(source)[1].lower()) if format is None else format_named(format)
        )
        return found.parse(text, options), found
    except GraphError as error:
        raise GraphError(f"{source}{',' if str(error).startswith('line ') else ':'} {error}") from None


def with_latent(graph: Graph, latent: Sequence[Vertex]) -> Graph:
    """The graph with these of its vertices latent too."""
    try:
        vertices = [graph.vertices[graph.index(vertex)] for vertex in latent]
    except QueryError as error:
        raise QueryError(f"{option('latent')}: {error}") from None
    if not vertices:
        return graph
    return Graph(graph.edges, graph.multidirected, graph.vertices, [*graph.latent, *vertices])


def summary_of(graph: Graph, found: GraphFormat) -> str:
    """One line from which a user can see that a file was read as it was meant."""
    multidirected = len(graph.multidirected)
    return (
        f"{found.title}, "
        f"{counted(len(graph.vertices) - len(graph.latent), 'observed vertex', 'observed vertices')}, "
        f"{counted(len(graph.latent), 'latent vertex', 'latent vertices')}, "
        f"{counted(len(graph.edges) + multidirected, 'edge')}"
        + (f" ({multidirected:,} multidirected)" if multidirected else "")
        + ("" if graph.is_acyclic else ", with a cycle")
    )
