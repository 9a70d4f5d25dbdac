"""Graphviz's DOT language.

Graphviz's own reader prints its errors and keeps their lines to itself, so it serves only in the tests.
"""

from __future__ import annotations

import re
from collections import defaultdict
from itertools import product

from symtrek.errors import excerpt, option
from symtrek.graphs.attributes import (
    EDGE_FLAGS,
    INVISIBLE,
    KIND_KEYS,
    LATENT_KEYS,
    OBSERVED_KEYS,
    is_latent,
    note,
    says_latent,
)
from symtrek.graphs.graph import Graph
from symtrek.io.draft import ReadOptions, malformed
from symtrek.io.statements import SETTING, Attributes, Statements
from symtrek.io.tokens import SKIPPED, Token, iter_tokens
from symtrek.names import QUOTED, name_of, quoted

_HEADER = re.compile(
    rf"(?:{SKIPPED})*+(?:strict\s++)?(?:di)?graph\b(?:{SKIPPED}|[\w.]++|{QUOTED})*+\{{", re.IGNORECASE
)
_ESCAPE = re.compile(r"\\[\s\S]")
_ESCAPED = {'\\"': '"', "\\\n": ""}
# The attributes that bear on the model, and so the only defaults worth carrying from scope to scope.
_DRAWING_KEYS = ("arrowhead", "arrowtail", "dir", "shape", "style")
_INHERITED = frozenset({*LATENT_KEYS, *OBSERVED_KEYS, *KIND_KEYS, *EDGE_FLAGS, *_DRAWING_KEYS, "selected"})
# Path diagrams, such as semopy's, draw what is observed in a box and what is latent in a circle.
_BOXES = ("box", "rect", "rectangle", "square")
_CIRCLES = ("", "circle", "ellipse", "oval")


def is_dot(text: str) -> bool:
    return bool(_HEADER.match(text))


def parse_dot(text: str, options: ReadOptions) -> Graph:
    if not is_dot(text):
        raise malformed(1, "DOT opens with digraph {")
    return _Dot(text, options).parse()


def _drawn_as_latent(attributes: Attributes, has_boxes: bool) -> str | None:
    """What in the drawing of a vertex suggests that it is latent, if anything does."""
    if "dashed" in attributes.get("style", ""):
        return "a dashed vertex"
    if has_boxes and attributes.get("shape", "").lower() in _CIRCLES:
        return "a circle among boxes"
    return "a vertex whose label calls it latent" if says_latent(attributes.get("label", "")) else None


class _Scope:
    """A graph or a subgraph: its vertices, and the defaults that it sets for each kind of statement."""

    def __init__(self) -> None:
        self.vertices: dict[str, None] = {}
        self.defaults: dict[str, Attributes] = {"graph": {}, "node": {}, "edge": {}}


class _Dot(Statements):
    def __init__(self, text: str, options: ReadOptions) -> None:
        super().__init__(iter_tokens(text, html=True), options)
        self._declared_latent = options.latent
        self._scopes = [_Scope()]  # the graph, and the subgraphs that are open within it
        self._vertices: dict[str, Attributes] = {}
        self._lines: dict[str, int] = {}  # where each vertex was last given attributes
        self._subgraphs: defaultdict[str, _Scope] = defaultdict(_Scope)

    def name(self, wanted: str = "a vertex name") -> str:
        if self.token.kind in ("word", "number"):
            return self.take().text
        if self.token.kind == "html":
            return self.take().text[1:-1]
        if self.token.kind != "string":
            raise self.token.unexpected(wanted)
        pieces = [self.take().text[1:-1]]
        while self.following.kind == "string" and self.accept("+"):
            pieces.append(self.take().text[1:-1])
        return _ESCAPE.sub(lambda escape: _ESCAPED.get(escape[0], escape[0]), "".join(pieces))

    def defaults(self) -> bool:
        kind = self.keyword()
        own = self._scopes[-1].defaults
        if kind not in own:
            return False
        self.take()
        own[kind] |= {key: value for key, value in self.attributes().items() if key in _INHERITED}
        return True

    def _defaults_for(self, kind: str) -> Attributes:
        return {key: value for scope in self._scopes for key, value in scope.defaults[kind].items()}

    def group(self, scope: _Scope | None = None) -> list[str]:
        self._scopes.append(scope or _Scope())
        members = super().group()
        self._scopes.pop()
        return members

    def operand(self) -> list[str]:
        if self.keyword() == "subgraph":
            return self._subgraph()
        if self.token.kind == "{":
            return self.group()
        names = [self._vertex()]
        while self.following.kind in ("word", "number", "string", "html") and self.accept(","):
            names.append(self._vertex())
        return names

    def _subgraph(self) -> list[str]:
        self.take()
        if self.token.kind == "{":
            return self.group()
        # A subgraph may be opened again. It keeps its defaults, and an edge to it reaches all its vertices.
        scope = self._subgraphs[self.name()]
        scope.vertices |= dict.fromkeys(self.group(scope))
        self.draft.reserve(len(scope.vertices), self.token.line)
        return list(scope.vertices)

    def _vertex(self) -> str:
        line, name = self.token.line, self.name()
        while self.accept(":"):
            self.name("a port")
        if name not in self._vertices:
            self.draft.vertex(name, line)
            self._vertices[name] = self._defaults_for("node")
        return name

    def describe(self, name: str, attributes: Attributes, line: int) -> None:
        """A later attribute overrides an earlier one, so they count only at the end."""
        self._vertices.setdefault(name, {}).update(attributes)
        self._lines[name] = line

    def finish(self) -> Graph:
        has_boxes = any(each.get("shape", "").lower() in _BOXES for each in self._vertices.values())
        advice = f"is read as observed unless it has latent=true or the option {option('latent')} names it"
        for name, attributes in self._vertices.items():
            if attributes:
                super().describe(name, attributes, self._lines.get(name, self.token.line))
            drawn = _drawn_as_latent(attributes, has_boxes)
            if drawn and not is_latent(attributes) and name_of(name) not in self._declared_latent:
                self.notes[f"{drawn} {advice}"].append(quoted(name))
            label = attributes.get("label", name)
            if label not in (name, "", r"\N") and (name.isdecimal() or label in self._vertices):
                shown = f"{quoted(name)} (labelled {excerpt(label)})"
                self.notes["a vertex is known by its name, not by its label"].append(shown)
        self.notes[SETTING] += (quoted(key) for key in self.settings if key in self._vertices)
        graph = super().finish()
        if not graph.edges and not graph.multidirected:
            note(
                "this DOT graph has no edge (an edge is written a -> b)",
                list(map(quoted, graph.names)) or ["it has no vertex either"],
            )
        return graph

    def connect(self, lefts: list[str], link: Token, rights: list[str], attributes: Attributes) -> None:
        attributes = self._defaults_for("edge") | attributes
        if "invis" not in attributes.get("style", ""):
            super().connect(lefts, link, rights, attributes)
            return
        self.draft.reserve(len(lefts) * len(rights), link.line)
        self.notes[INVISIBLE] += (
            f"{quoted(left)} {link.text} {quoted(right)}" for left, right in product(lefts, rights)
        )
