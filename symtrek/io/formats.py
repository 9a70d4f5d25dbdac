"""The table of graph formats, and how a text's format is told.

Three kinds of evidence count, each only if the one before leaves a choice: the words with which a format
announces itself, the suffix of the file, and the look of the text. The order of the table plays no part.
A reader is imported only when it is needed, which keeps the start of a command quick.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cached_property
from importlib import import_module
from typing import Any, NamedTuple

from symtrek.errors import ON_COMMAND_LINE, GraphError, QueryError
from symtrek.graphs.graph import Graph
from symtrek.io.dot import is_dot
from symtrek.io.draft import ReadOptions, setting
from symtrek.io.tokens import SKIPPED
from symtrek.names import quoted

_START = rf"\A(?:{SKIPPED})*+"
_CHARACTERS_SEEN = 100_000  # for the look of a text; its reader still checks all of it


def _from_module(module: str, function: str) -> Any:
    return getattr(import_module(f"symtrek.io.{module}"), function)


class _Look:
    """What can be seen of a text without parsing it."""

    def __init__(self, text: str) -> None:
        self.text = text

    def has(self, pattern: str) -> bool:
        return bool(re.search(pattern, self.text, re.IGNORECASE))

    @cached_property
    def outline(self) -> str:
        """The first lines without their comments, and with a letter for each quoted name."""
        end = self.text.find("\n", self.text.find("\n", _CHARACTERS_SEEN) + 1)
        top = self.text[:end] if end > _CHARACTERS_SEEN else self.text
        quote_or_comment = r'("[^"\n]*+")|(?:#|//).*+|/\*[\s\S]*?(?:\*/|\Z)'
        return re.sub(quote_or_comment, lambda found: "x" if found[1] else "", top).strip()

    @cached_property
    def is_bracketed(self) -> bool:
        return self.has(rf'{_START}(?:\[|"\[[^\[\]]*+\]\[)')

    @cached_property
    def is_array(self) -> bool:
        opening = r"\A[\w\s=.(]*+\[[\s\[]*+[-+.0-9ntf]"
        return self.has(opening) and _from_module("cells", "is_printed_array")(self.text)

    @cached_property
    def has_formulas(self) -> bool:
        """Whether a statement starts as one of lavaan does. No other format has a tilde there."""
        formula = r"""(?:\A|[\n;])[ \t]*+\w[\w.+,*() \t]*+(?<!,)\s*+(?:[=<|]\s*+)?[~˜∼]\s*+[-~*\w.("']"""
        return any(tilde in self.text for tilde in "~˜∼") and bool(re.search(formula, self.outline))

    @cached_property
    def is_old_dagitty(self) -> bool:
        opening = r"\A\s*+[^\n;{<>~]{1,300}[ \t](?:[EOAUS]++|[0-9]++)(?:[ \t]++@\S*+)?[^\S\n]*+(?:\n|\Z)"
        return self.has(opening) and _from_module("old_dagitty", "is_old_dagitty")(self.text)

    @cached_property
    def has_statements(self) -> bool:
        """Whether there is an arrow, a group or an attribute, which no table has."""
        marks = r"->|<-|\w\s*+--\s*+\w|-@|@-|[{→←↔]|\[\s*+[^\W\d]|\bmulti\s*+\("
        # NetworkX ends each line of an edge list with a dict, which is no group.
        outline = re.sub(r"(?m)^([^{\n]++)(?<=[\s,;])\{(?:'.*)?\}$", r"\1", self.outline)
        is_other = self.is_bracketed or self.is_array or self.has_formulas
        return not is_other and bool(re.search(marks, outline))

    @cached_property
    def is_edge_list(self) -> bool:
        if self.is_bracketed or self.has_formulas or self.is_old_dagitty:
            return False
        # Cells may hold arrows or brackets. The first line is then a header, which graph text cannot have.
        header = r'\A\s*+[\w" .]*+(?:(?:[,\t][\w" .]*+)++\n|(?:;[\w" .]*+){2,}+\n.*;"?[-<o]{1,2}[->o]"?;)'
        is_plain = not self.has_statements or self.has(header)
        return is_plain and self.has(r"\n|\{") and _from_module("edge_list", "is_edge_list")(self.text)

    @cached_property
    def is_table(self) -> bool:
        """Whether there are several lines, and cells side by side. Those are never lone vertices."""
        return (
            "\n" in self.outline
            and not (self.is_bracketed or self.has_statements or self.has_formulas or self.is_old_dagitty)
            and bool(re.search(r"[^\s,;](?:[^\S\n]|[,;])++[^\s,;]", self.outline))
        )


class GraphFormat(NamedTuple):
    """One row of the table of formats."""

    name: str  # as `format=` takes it
    title: str  # as the summary of a graph says it
    reader: tuple[str, str]  # a module of this package, and its function
    suffixes: tuple[str, ...] = ()
    announced: Callable[[_Look], bool] = lambda look: False
    resembled: Callable[[_Look], bool] = lambda look: False
    #: Whether tools store an undirected edge of a CPDAG in it as two opposite edges. The reader of matrices
    #: looks for those itself, since there they may be edge marks too.
    hides_undirected: bool = False

    def parse(self, text: str, options: ReadOptions) -> Graph:
        graph: Graph = _from_module(*self.reader)(text, options)
        if self.hides_undirected and not options.two_cycles and not graph.is_acyclic:
            edges = set(graph.edges)
            for parent, child in (edge for edge in graph.edges if edge[::-1] in edges):
                raise GraphError(
                    f"there are edges in both directions between {quoted(parent)} and {quoted(child)}, which "
                    "could be an undirected edge of a CPDAG; if they are a cycle of two edges, "
                    f"give {setting('two_cycles', True)}"
                )
        return graph


_TEXT = GraphFormat(
    "text",
    "graph text",
    ("text", "parse_text"),
    announced=lambda look: look.has(rf'{_START}(?:p?dag|[mp]ag)\b\s*+(?:[\w.]++|"[^"]*+")?\s*+\{{'),
    resembled=lambda look: look.has_statements and not look.is_edge_list,
)
_MATRIX = GraphFormat(
    "matrix",
    "adjacency matrix",
    ("matrix", "parse_matrix"),
    (".csv", ".tsv"),
    resembled=lambda look: look.is_array or (look.is_table and not look.is_edge_list),
)
FORMATS = {
    row.name: row
    for row in (
        _TEXT,
        GraphFormat("dot", "DOT", ("dot", "parse_dot"), announced=lambda look: is_dot(look.text)),
        GraphFormat(
            "tetrad",
            "Tetrad text",
            ("tetrad", "parse_tetrad"),
            announced=lambda look: (
                "graph nodes:" in look.text.lower() and look.has(r"(?m)^[^\S\n]*+Graph Nodes:")
            ),
        ),
        GraphFormat(
            "bnlearn",
            "bnlearn model string",
            ("bnlearn", "parse_model_string"),
            (".modelstring",),
            resembled=lambda look: look.is_bracketed and not look.is_array,
        ),
        GraphFormat(
            "lavaan",
            "lavaan syntax",
            ("lavaan", "parse_lavaan"),
            (".lav", ".lavaan"),
            resembled=lambda look: look.has_formulas,
        ),
        _MATRIX,
        GraphFormat(
            "edgelist",
            "edge list",
            ("edge_list", "parse_edge_list"),
            (".csv", ".tsv", ".edgelist"),
            resembled=lambda look: look.is_edge_list,
            hides_undirected=True,
        ),
        GraphFormat(
            "gml",
            "GML",
            ("networkx_files", "parse_gml"),
            (".gml",),
            announced=lambda look: look.has(
                rf'{_START}(?:\w++\s++(?:"[^"]*+"|[0-9.]++)\s++)*+graph\s*+\[(?:{SKIPPED})*+\w++\s*+[-\["0-9]'
            ),
            hides_undirected=True,
        ),
        GraphFormat(
            "graphml",
            "GraphML",
            ("networkx_files", "parse_graphml"),
            (".graphml",),
            announced=lambda look: look.has(r"\A\s*+<(?:\?xml|graphml|!--)"),
            hides_undirected=True,
        ),
        GraphFormat(
            "old-dagitty",
            "dagitty's older format",
            ("old_dagitty", "parse_old_dagitty"),
            resembled=lambda look: look.is_old_dagitty,
        ),
        GraphFormat(
            "json",
            "JSON",
            ("json_format", "parse_json"),
            (".json",),
            announced=lambda look: look.has(r'\A\s*+\{\s*+"[^"]*+"\s*+:'),
        ),
    )
}

#: Files of graph text. They may hold another format, so these suffixes decide nothing.
TEXT_SUFFIXES = (".dag", ".dagitty", ".txt")
SUFFIXES = (*TEXT_SUFFIXES, ".dot", ".gv", *(suffix for row in FORMATS.values() for suffix in row.suffixes))


def format_named(name: str) -> GraphFormat:
    if not isinstance(name, str) or name.lower() not in FORMATS:
        keyword = "--input-format" if ON_COMMAND_LINE.get() else "format"
        raise QueryError(f"{keyword} must be one of {', '.join(FORMATS)}, got {name!r}")
    return FORMATS[name.lower()]


def format_of(text: str, suffix: str) -> GraphFormat:
    """The format of a text, from a file with this suffix."""
    look, rows = _Look(text), list(FORMATS.values())
    found = [row for row in rows if row.announced(look)] or [row for row in rows if suffix in row.suffixes]
    if len(found) != 1:
        # A text that resembles nothing goes to the most general reader, which will say what is wrong.
        general = _MATRIX if _MATRIX in found else _TEXT
        found = [row for row in found or rows if row.resembled(look)] or [general]
    if len(found) > 1:
        choices = " or ".join(setting("format", row.name) for row in found)
        raise GraphError(f"this could be {' or '.join(row.title for row in found)}; give {choices}")
    return found[0]


def describes_graph(argument: str) -> bool:
    """Whether a command's argument is the text of a graph, and not a path that may be mistyped."""
    look = _Look(argument)
    in_no_usual_path = r'[<>;"\n]|\A\s*+\{|\[\s*+(?:latent|l|u|unobserved)\b'
    if look.has(in_no_usual_path):
        return True
    is_path = look.has(r"\A[^\s(@→←↔~˜∼]*+\Z") and not look.is_bracketed  # such as run{2} or model[a]
    return any(row.announced(look) or (not is_path and row.resembled(look)) for row in FORMATS.values())
