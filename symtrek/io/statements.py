"""The grammar that graph text shares with DOT: vertices, chains of edges, groups and attributes."""

from __future__ import annotations

import difflib
import re
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import product
from typing import ClassVar

from symtrek.errors import GraphError, excerpt
from symtrek.graphs.attributes import (
    EDGE_FLAGS,
    LATENT_KEYS,
    OBSERVED_KEYS,
    SELECTION,
    is_latent,
    marks_with,
    note,
    truth_of,
)
from symtrek.graphs.graph import Graph
from symtrek.io.draft import Draft, ReadOptions, malformed
from symtrek.io.tokens import Token
from symtrek.names import quoted

MAX_NESTING = 100
SETTING = "a statement key = value is no edge, and is ignored"
_LONE_LATENT = "a latent vertex has no edge, so its name may be misspelt"

Attributes = dict[str, str]

_HEADERS = ("dag", "digraph", "graph", "mag", "pag", "pdag")
_ROLES = ("selected", "adjusted", "exposure", "outcome", "source", "target")  # dagitty's
_FLAGS = frozenset({*LATENT_KEYS, *EDGE_FLAGS, *_ROLES})
_SETTINGS = ("bb", "rankdir")  # of the drawing; the first is the only one that dagitty writes
_TETRAD_WORD = re.compile(r"[dp]d|[np]l|[0-9]+\.")
_ASCII_ARROWS = {"→": "->", "←": "<-", "↔": "<->"}
_MOST_WORDS_SHOWN = 8


class Statements(ABC):
    """A recursive-descent parser. A subclass adds the names and statements of its own language.

    Inside a wrapper such as `dag { }` a space may end a statement, as in dagitty and Graphviz. Outside one
    only `;` and a line break do, so that text in some other language is not taken for a list of vertices.
    """

    #: The abbreviations of attributes that the language has.
    short_forms: ClassVar[Mapping[str, str]] = {}

    def __init__(self, tokens: Iterator[Token], options: ReadOptions) -> None:
        self.draft = Draft(options)
        self.notes: defaultdict[str, list[str]] = defaultdict(list)  # for each cause, what it concerns
        self.settings: list[str] = []  # the keys of the statements `key = value`
        self._tokens = tokens
        self.previous = self.token = next(tokens)
        self.following = next(tokens)
        self.is_wrapped = False
        self._depth = 0
        self._edge_statements = 0
        self._last_arrow: tuple[list[str], str] = [], ""  # the left ends and the arrow of the last edge

    @abstractmethod
    def name(self, wanted: str = "a vertex name") -> str:
        """Take a name or a value."""

    @abstractmethod
    def defaults(self) -> bool:
        """Take a statement such as `graph [...]`, if one starts here."""

    def take(self) -> Token:
        self.previous, self.token, self.following = self.token, self.following, next(self._tokens)
        return self.previous

    def accept(self, *kinds: str) -> bool:
        if self.token.kind not in kinds:
            return False
        self.take()
        return True

    def keyword(self) -> str:
        return self.token.text.lower() if self.token.kind == "word" else ""

    def parse(self) -> Graph:
        if self.token.kind == "end":
            raise malformed(1, "there is no graph in the text")
        if self.keyword() == "strict" and self.following.text.lower() in _HEADERS:
            self.take()
        if self.keyword() in _HEADERS and self.following.kind in ("{", "word", "string"):
            header, self.is_wrapped = self.take().text.lower(), True
            if header in ("mag", "pag"):
                self.notes["the edges are read as those of one mixed graph, not of a class"].append(header)
            if self.token.kind != "{":
                self.name()
            self.group()
            self.accept(";")
        elif (
            self.token.kind == "word"
            and self.following.kind == "{"
            and (self.following.line == self.token.line or _nearest_header(self.token.text))
        ):
            raise _unknown_header(self.token)
        else:
            self._statements()
        if self.token.kind != "end":
            raise self.token.unexpected("the end of the graph")
        return self.finish()

    def finish(self) -> Graph:
        graph = self.draft.graph()
        self.notes[_LONE_LATENT] += _iter_misspelt_latents(graph)
        for cause, names in self.notes.items():
            note(cause, names)
        return graph

    def group(self) -> list[str]:
        """Take `{...}`, and return the vertices in it."""
        line = self.token.line
        if not self.accept("{"):
            raise self.token.unexpected("'{'")
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise malformed(line, f"braces nest deeper than the limit of {MAX_NESTING}; flatten the groups")
        members = self._statements()
        if not self.accept("}"):
            raise malformed(line, "this { is never closed")
        self._depth -= 1
        return members

    def operand(self) -> list[str]:
        """Take a vertex or a group."""
        if self.token.kind == "{":
            return self.group()
        line, name = self.token.line, self.name()
        self.draft.vertex(name, line)
        return [name]

    def attributes(self) -> Attributes:
        """Take any number of `[key, key=value]`. A key alone has the value "true"."""
        found = {}
        while self.accept("["):
            while not self.accept("]"):
                key = self.name("an attribute or ']'").lower()
                key = self.short_forms.get(key, key)
                has_value = self.accept("=")
                found[key] = self._value() if has_value else "true"
                if key not in _FLAGS and (not has_value or _is_misspelt_latent(key)):
                    self.notes["an unknown attribute is ignored"].append(excerpt(key))
                self.accept(",", ";")
        return found

    def describe(self, name: str, attributes: Attributes, line: int) -> None:
        """Apply the attributes of a vertex."""
        try:
            latent, selected = is_latent(attributes), truth_of(attributes, "selected")
        except GraphError as error:
            raise malformed(line, f"for the vertex {quoted(name)}, {error}") from None
        if latent:
            self.draft.latent(name, line)
        if selected:
            self.notes[SELECTION].append(quoted(name))

    def connect(self, lefts: list[str], link: Token, rights: list[str], attributes: Attributes) -> None:
        self.draft.reserve(len(lefts) * len(rights), link.line)
        try:
            marks = marks_with(_ASCII_ARROWS.get(link.text, link.text), attributes)
        except GraphError as error:
            raise malformed(link.line, str(error)) from None
        for left, right in product(lefts, rights):
            self.draft.edge(left, marks, right, link.line)

    def _value(self) -> str:
        return self.take().text if self.token.kind == "number" else self.name("a value")

    def _statements(self) -> list[str]:
        members: list[str] = []
        while self.token.kind not in ("}", "end"):
            if not self.accept(";"):
                members += self._line()
        return list(dict.fromkeys(members))

    def _line(self) -> list[str]:
        """Take the statements up to the next `;`, line break or closing brace, and return their vertices."""
        members: list[str] = []
        bare: list[Token] = []  # the statements that are a name and nothing more
        edges_before, was_bare = self._edge_statements, None
        while True:
            first, has_comma = self.token, was_bare is not None and self.previous.kind == ","
            members += self._statement()
            is_bare = self.previous is first
            if is_bare:
                bare.append(first)
            if has_comma and is_bare != was_bare:
                raise _unclear_comma(first.line)
            was_bare = is_bare
            is_strict = not self.is_wrapped and not self._depth
            if self.token.kind == "," and is_strict:
                raise _unclear_comma(self.token.line)
            if not self.accept(",") and self.token.line > self.previous.last_line:
                break
            if self.token.kind in (";", "}", "end"):
                break
            if is_strict:
                raise self._leftover(first, after_edge=self._edge_statements > edges_before)
        self._check_bare_names(bare, beside_edge=self._edge_statements > edges_before)
        return members

    def _check_bare_names(self, bare: list[Token], *, beside_edge: bool) -> None:
        """A name that is a whole statement, but shares its line, may be meant as something else."""
        if bare and beside_edge:
            if not self.is_wrapped:
                raise malformed(
                    bare[0].line,
                    f"{excerpt(bare[0].text)} stands beside an edge; "
                    "quote a name with spaces, or separate the statements with ;",
                )
            cause = (
                "a word beside an edge is read as a vertex of its own; if it is part of a name, use quotes"
            )
            self.notes[cause] += (word.text for word in bare)
        elif len(bare) > 1 and any(word.text.lower() in LATENT_KEYS for word in bare):
            cause = "a latent vertex is written L [latent], so each of these words is read as a vertex"
            self.notes[cause] += (word.text for word in bare)

    def _leftover(self, first: Token, *, after_edge: bool) -> GraphError:
        """The refusal of what follows a whole statement, which began at `first`, with the likely remedies."""
        last, extra = self.previous, self.token
        words = [last.text]
        while self.token.kind == "word" and self.token.line == extra.line and len(words) < _MOST_WORDS_SHOWN:
            words.append(self.take().text)
        names = [word for word in words if word.lower() not in LATENT_KEYS]
        remedies = ["separate the statements with ; or a line break"]
        if first is last and self.token.kind == "{" and _nearest_header(first.text):
            return _unknown_header(first)
        if first is last and 0 < len(names) < len(words):
            remedies = [f"write a latent vertex as {names[0]} [latent]"]
        elif len(words) > 1 and any(map(_TETRAD_WORD.fullmatch, words)):
            remedies = ['the edges of Tetrad need the sections "Graph Nodes:" and "Graph Edges:" above them']
        elif len(words) > 1 and last.kind == "word":
            together = " ".join(words)
            lefts, arrow = self._last_arrow
            left = quoted(lefts[0]) if len(lefts) == 1 else "{...}"
            group = [f"group several vertices, as in {left} {arrow} {{{together}}}"] if after_edge else []
            remedies = [f'quote a name with spaces, as in "{together}"', *group, f"or {remedies[0]}"]
        return malformed(
            extra.line, f"unexpected {excerpt(extra.text)} after {excerpt(last.text)}: {'; '.join(remedies)}"
        )

    def _setting(self) -> None:
        """Take a setting of the drawing, such as `bb="0,0,1,1"`."""
        line, key = self.token.line, self.name()
        self.take()
        value = self._value()
        if key.lower() in _SETTINGS:
            return
        self.settings.append(key)
        if not self.is_wrapped:
            remedy = (
                "write a latent vertex as L [latent]"
                if key.lower() in LATENT_KEYS
                else "write an equation y = x as the edge x -> y"
            )
            raise malformed(line, f"{excerpt(f'{key} = {value}')} is no statement of graph text; {remedy}")

    def _statement(self) -> list[str]:
        if self.following.kind == "=":
            self._setting()
            return []
        if self.following.kind == "(" and self.keyword() == "multi":
            return self._multi()
        return [] if self.following.kind == "[" and self.defaults() else self._chain()

    def _multi(self) -> list[str]:
        line = self.take().line
        self.take()
        ends = []
        while not self.accept(")"):
            ends.append(self.name("a vertex name or ')'"))
            self.accept(",")
        self.attributes()
        self.draft.multidirected(ends, line)
        self._edge_statements += 1
        return ends

    def _chain(self) -> list[str]:
        line = self.token.line
        operands, links = [self.operand()], []
        while self.token.kind == "link":
            links.append(self.take())
            operands.append(self.operand())
        if links:
            self._edge_statements += 1
            self._last_arrow = operands[-2], links[-1].text
        attributes = self.attributes()
        if attributes and not links:
            for name in operands[0]:
                self.describe(name, attributes, line)
        elif attributes and not attributes.keys().isdisjoint(LATENT_KEYS):
            raise malformed(
                line, "an edge cannot be latent; mark a vertex on its own, as in L [latent]; L -> a"
            )
        for lefts, link, rights in zip(operands, links, operands[1:], strict=False):
            self.connect(lefts, link, rights, attributes)
        return [name for operand in operands for name in operand]


def _unclear_comma(line: int) -> GraphError:
    return malformed(
        line,
        "this comma could join vertices, make an edge or end a statement; write a -> {b c}, or a -> b; c",
    )


def _iter_misspelt_latents(graph: Graph) -> Iterator[str]:
    """Each latent vertex with no edge whose name is near that of an observed vertex with children."""
    indexed, latent = graph.indexed, set(map(graph.index, graph.latent))
    lone = [
        v for v in latent if not (indexed.children[v] or indexed.parents[v] or indexed.multidirected_at[v])
    ]
    causes = {
        name.casefold(): name for v, name in enumerate(graph.names) if indexed.children[v] and v not in latent
    }
    for vertex in sorted(lone)[:_MOST_WORDS_SHOWN]:
        if nearest := _nearest(graph.names[vertex].casefold(), causes, cutoff=0.6):
            yield f"{quoted(graph.names[vertex])} (for {quoted(causes[nearest])}?)"


def _nearest(word: str, known: Iterable[str], *, cutoff: float) -> str | None:
    return next(iter(difflib.get_close_matches(word, list(known), n=1, cutoff=cutoff)), None)


@lru_cache(maxsize=256)
def _is_misspelt_latent(key: str) -> bool:
    return key not in OBSERVED_KEYS and bool(_nearest(key, (*LATENT_KEYS, *OBSERVED_KEYS), cutoff=0.8))


def _nearest_header(word: str) -> str | None:
    return _nearest(word.lower(), _HEADERS, cutoff=0.65)


def _unknown_header(word: Token) -> GraphError:
    nearest = _nearest_header(word.text)
    remedy = (
        f"did you mean {nearest}?" if nearest else "a graph opens with dag or digraph, and an edge needs ->"
    )
    return malformed(word.line, f"unexpected '{{' after {excerpt(word.text)}; {remedy}")
