"""The grammar that graph text shares with DOT: vertices, chains of edges, groups and attributes."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator
from itertools import product
from typing import ClassVar

from symtrek.graphs.draft import Draft, malformed
from symtrek.graphs.graph import Graph
from symtrek.graphs.tokens import Token

MAX_NESTING = 100

Attributes = dict[str, str]


class Statements(ABC):
    """A recursive-descent parser. A subclass says what the names, edges and attributes of its language mean."""

    headers: ClassVar[frozenset[str]]

    def __init__(self, tokens: Iterator[Token], max_edges: int) -> None:
        self.draft = Draft(max_edges)
        self.header = ""
        self._tokens = tokens
        self.token = next(tokens)
        self.following = next(tokens)
        self._depth = 0

    @abstractmethod
    def name(self, wanted: str = "a vertex name") -> str:
        """Take a name or a value."""

    @abstractmethod
    def vertex(self, name: str, attributes: Attributes, line: int) -> None: ...

    @abstractmethod
    def edge(self, left: str, link: Token, right: str, attributes: Attributes) -> None: ...

    @abstractmethod
    def special_statement(self) -> list[str] | None:
        """Take a statement that only this language has, if one starts here, and return its vertices."""

    def take(self) -> Token:
        taken, self.token, self.following = self.token, self.following, next(self._tokens)
        return taken

    def accept(self, *kinds: str) -> bool:
        if self.token.kind not in kinds:
            return False
        self.take()
        return True

    def expect(self, kind: str) -> None:
        if not self.accept(kind):
            raise self.token.unexpected(repr(kind))

    def keyword(self) -> str:
        return self.token.text.lower() if self.token.kind == "word" else ""

    def parse(self) -> Graph:
        if self.token.kind == "end":
            raise malformed(1, "there is no graph in the text")
        if self.keyword() == "strict" and self.following.text.lower() in self.headers:
            self.take()
        if self.keyword() in self.headers and self.following.kind in ("{", "word", "string"):
            self.header = self.take().text.lower()
            if self.token.kind != "{":
                self.name()
            self.group()
            self.accept(";")
        else:
            self._statements()
        if self.token.kind != "end":
            raise self.token.unexpected("the end of the graph")
        return self.draft.graph()

    def group(self) -> list[str]:
        """Take `{...}`, and return the vertices in it."""
        line = self.token.line
        self.expect("{")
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
        self.vertex(name, {}, line)
        return [name]

    def attributes(self) -> Attributes:
        """Take any number of `[key, key=value]`. A key alone has the value "true"."""
        found = {}
        while self.accept("["):
            while not self.accept("]"):
                key = self.name("an attribute or ']'")
                found[key] = self.value() if self.accept("=") else "true"
                self.accept(",", ";")
        return found

    def value(self) -> str:
        return self.take().text if self.token.kind == "number" else self.name("a value")

    def _statements(self) -> list[str]:
        members: list[str] = []
        while self.token.kind not in ("}", "end"):
            if self.accept(";", ","):
                continue
            if self.following.kind == "=":  # a setting of the drawing, such as bb="0,0,1,1"
                self.name()
                self.take()
                self.value()
                continue
            special = self.special_statement()
            members += self._chain() if special is None else special
        return list(dict.fromkeys(members))

    def _chain(self) -> list[str]:
        line = self.token.line
        operands, links = [self.operand()], []
        while self.token.kind == "link":
            links.append(self.take())
            operands.append(self.operand())
        attributes = self.attributes()
        if attributes and not links:
            for name in operands[0]:
                self.vertex(name, attributes, line)
        for lefts, link, rights in zip(operands, links, operands[1:], strict=False):
            self.draft.reserve(len(lefts) * len(rights), link.line)
            for left, right in product(lefts, rights):
                self.edge(left, link, right, attributes)
        return [name for operand in operands for name in operand]
