"""Graph text: the language of dagitty, with `multi(a, b, c)` for a multidirected edge."""

from __future__ import annotations

import re

from symtrek.errors import GraphError, QueryError
from symtrek.graphs.draft import CIRCLE, MAX_EDGES, UNDIRECTED, excerpt, malformed, note
from symtrek.graphs.graph import Graph
from symtrek.graphs.names import Vertex, label_of, name_of, quoted
from symtrek.graphs.statements import Attributes, Statements
from symtrek.graphs.tokens import QUOTED, Token, iter_tokens

_LATENT = frozenset({"latent", "l", "unobserved", "u"})
_SELECTED = frozenset({"selected", "s"})
_ESCAPE = re.compile(r"\\(\r?\n|.)")
_ESCAPED = {"\\": "\\", '"': '"', "n": "\n", "r": "\r", "\n": "", "\r\n": ""}
_SIDE_ITEM = re.compile(rf'\s*+(?:({QUOTED})\s*+|([^,"]++))(,|\Z)')


def parse_graph(text: str, *, max_edges: int = MAX_EDGES) -> Graph:
    """The graph that this graph text describes. Plain numerals become ints.

    >>> parse_graph("1 -> {2 3}; L [latent]; L -> 2; multi(1, 2, 3)")
    Graph([(1, 2), (1, 3), ('L', 2)], multidirected=[(1, 2, 3)], latent=['L'])
    """
    if not isinstance(text, str):
        raise GraphError(f"graph text must be a str, got {type(text).__name__}; read_graph reads files")
    parser = _GraphText(text.removeprefix("\ufeff"), max_edges)
    graph = parser.parse()
    note("selection is not modelled, so a selected vertex is read as an ordinary one", parser.selected)
    return graph


def parse_side(text: str) -> list[Vertex]:
    """The vertices of a comma-separated list. A name needs quotes only if it holds a comma or a quote.

    >>> parse_side('2, x, "a,b"')
    [2, 'x', 'a,b']
    """
    side: list[Vertex] = []
    start = 0
    while item := _SIDE_ITEM.match(text, start):
        side.append(label_of(name_of(_unquoted(item[1]) if item[1] else item[2].rstrip())))
        if not item[3]:
            return side
        start = item.end()
    raise QueryError(f'a side must be vertex names separated by commas, as in 1,x,"a b", got {excerpt(text)}')


def _unquoted(string: str) -> str:
    return _ESCAPE.sub(lambda escape: _ESCAPED.get(escape[1], escape[0]), string[1:-1])


class _GraphText(Statements):
    headers = frozenset({"dag", "digraph", "graph", "mag", "pag", "pdag"})

    def __init__(self, text: str, max_edges: int) -> None:
        super().__init__(iter_tokens(text), max_edges)
        self.selected: list[str] = []

    def name(self, wanted: str = "a vertex name") -> str:
        if self.token.kind == "word":
            return self.take().text
        if self.token.kind == "string":
            return _unquoted(self.take().text)
        raise self.token.unexpected(wanted)

    def special_statement(self) -> list[str] | None:
        if self.keyword() != "multi" or self.following.kind != "(":
            return None
        line = self.take().line
        self.take()
        ends = []
        while not self.accept(")"):
            ends.append(self.name("a vertex name or ')'"))
            self.accept(",")
        self.attributes()
        self.draft.multidirected(ends, line)
        return ends

    def vertex(self, name: str, attributes: Attributes, line: int) -> None:
        self.draft.vertex(name, line)
        flags = {
            key.lower() for key, value in attributes.items() if value.lower() not in ("false", "0", "no")
        }
        if flags & _LATENT:
            self.draft.latent(name, line)
        if flags & _SELECTED:
            self.selected.append(quoted(name))

    def edge(self, left: str, link: Token, right: str, attributes: Attributes) -> None:
        match link.text:
            case "->" | "-->":
                self.draft.directed(left, right, link.line)
            case "<-" | "<--":
                self.draft.directed(right, left, link.line)
            case "<->" | "<-->":
                self.draft.multidirected((left, right), link.line)
            case _:
                cause = CIRCLE if "@" in link.text else UNDIRECTED
                raise malformed(link.line, f"the edge {quoted(left)} {link.text} {quoted(right)} {cause}")
