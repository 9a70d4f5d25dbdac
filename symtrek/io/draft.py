"""What every reader fills in: a graph under construction, whose refusals name the line."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from symtrek.errors import ON_COMMAND_LINE, GraphError, excerpt, option
from symtrek.graphs.attributes import EndMark, why_no_edge
from symtrek.graphs.graph import Graph
from symtrek.names import QUOTED, label_of, name_of, quoted, resembles_graph, unquoted

MAX_EDGES = 2_000_000

_SURROGATE = re.compile("[\ud800-\udfff]")
# A string as R or Python prints it, or as a script assigns it: `[1] "..."` or `model <- '...'`.
_STRING = re.compile(
    r"(?:\s++|#.*+)*+(?:\[1\]|[\w.]++\s*+(?:<-|=))?\s*+"
    rf"""(?:(\"{{3}}|'{{3}})([\s\S]*)\1|({QUOTED}|'[^']*+'))\s*+\Z"""
)
_FENCE = re.compile(r"\A(\s*+)```.*+\n([\s\S]*)```\s*+\Z")  # around a block of Markdown


class ReadOptions(NamedTuple):
    """What the user has said about a text, beyond the text itself. `read_graph` explains them."""

    parents: str | None = None
    two_cycles: bool = False
    latent: frozenset[str] = frozenset()
    max_edges: int = MAX_EDGES
    limit_keyword: str = "max_bytes"  # the option that raises `max_edges`


def malformed(line: int, cause: str) -> GraphError:
    return GraphError(f"line {line}: {cause}")


def setting(keyword: str, value: str | bool) -> str:
    """An option with its value, as its user types it: `parents="rows"` or `--parents rows`."""
    if not ON_COMMAND_LINE.get():
        return f'{keyword}="{value}"' if isinstance(value, str) else f"{keyword}={value}"
    name = option("input_format" if keyword == "format" else keyword)
    return f"{name} {value}" if isinstance(value, str) else name


def normalized(text: str) -> str:
    """The text with Unix line breaks, and without the quotes or the fence around a whole graph."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    text = _FENCE.sub(r"\1\n\2", text)
    string = _STRING.match(text)
    if string and resembles_graph(content := string[2] or unquoted(string[3] or "")):
        lines_above = text.count("\n", 0, string.start(2 if string[2] else 3))
        return "\n" * lines_above + content  # so that a message names the line of the file
    return text


def is_unicode(name: str) -> bool:
    """False for the lone surrogates that stand for undecodable bytes, and that cannot be printed."""
    return not _SURROGATE.search(name)


class Draft:
    """Vertices and edges by name, as a reader finds them."""

    def __init__(self, options: ReadOptions) -> None:
        self._labels: dict[str, int | str] = {}
        self._edges: list[tuple[int | str, int | str]] = []
        self._multidirected: list[list[int | str]] = []
        self._latent: list[int | str] = []
        self._options = options
        self._room = options.max_edges

    def vertex(self, name: str, line: int) -> int | str:
        label = self._labels.get(name)
        if label is None:
            if not name:
                raise malformed(line, "a vertex must have a name, got the empty text")
            if not is_unicode(name):
                raise malformed(line, f"the name {excerpt(name)} is not Unicode text")
            label = self._labels[name] = label_of(name_of(name))
        return label

    def latent(self, name: str, line: int) -> None:
        self._latent.append(self.vertex(name, line))

    def directed(self, parent: str, child: str, line: int) -> None:
        edge = self.vertex(parent, line), self.vertex(child, line)
        if edge[0] == edge[1]:
            raise malformed(line, f"self-loops are not allowed, got {quoted(parent)} -> {quoted(child)}")
        self._edges.append(edge)

    def edge(self, left: str, marks: tuple[EndMark, EndMark], right: str, line: int) -> None:
        match marks:
            case "tail", "arrow":
                self.directed(left, right, line)
            case "arrow", "tail":
                self.directed(right, left, line)
            case "arrow", "arrow":
                self.multidirected((left, right), line)
            case _:
                raise malformed(line, why_no_edge(left, marks, right))

    def multidirected(self, names: Sequence[str], line: int) -> None:
        ends = [self.vertex(name, line) for name in names]
        if len(ends) < 2 or len(set(ends)) < len(ends):
            raise malformed(
                line,
                "a multidirected edge must join two or more distinct vertices, with no self-loop, "
                f"got {excerpt(', '.join(names))}",
            )
        self._multidirected.append(ends)

    def reserve(self, edges: int, line: int) -> None:
        """Refuse before a short text, such as `{...} -> {...}`, is multiplied out into too many edges."""
        self._room -= edges
        if self._room < 0:
            raise malformed(
                line,
                f"the graph has more than the limit of {self._options.max_edges:,} edges; "
                f"the limit grows with {option(self._options.limit_keyword)}",
            )

    def graph(self) -> Graph:
        return Graph(self._edges, self._multidirected, self._labels.values(), self._latent)
