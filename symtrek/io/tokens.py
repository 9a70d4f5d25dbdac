"""The words of graph text and of DOT, which share a grammar."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from symtrek.errors import GraphError, excerpt
from symtrek.io.draft import malformed
from symtrek.names import QUOTED, WORD

SKIPPED = r"\s++|(?://|\#)[^\n]*+|/\*[\s\S]*?\*/"

# Tetrad's circle marks, as in `a o-> b`. Only the spaces tell them from an edge at a vertex named o.
_CIRCLE_LINK = r'(?<=[\w"}][ \t]) (?: o-[->o] | [<-]-o ) (?=[ \t]+[\w"{])'

_TOKEN = re.compile(
    rf"""
    [ \t]*+ (?:
      (?P<skip> {SKIPPED} )
    | (?P<link> {_CIRCLE_LINK} | [<@]?--?[>@] | <--? | @?---? | [→←↔] )
    | (?P<number> (?<![\w."]) (?: -[0-9.]++(?:[eE][-+]?[0-9]++)? | (?<==)[0-9.]++[eE][-+][0-9]++ ) )
    | (?P<word> {WORD} )
    | (?P<string> {QUOTED} )
    | (?P<mark> [][{{}}();,=:+] )
    | (?P<other> [\s\S] )
    )
    """,
    re.VERBOSE,
)
_HASH_IN_NAME = re.compile(r"(?<=\w)#(?![ \t]++\w)")  # as in item#1 or C# -> x, unlike b# a comment
_ANGLE = re.compile("[<>]")


class Token(NamedTuple):
    kind: str  # "word", "string", "html", "number", "link", "end", or the punctuation mark itself
    text: str
    line: int

    @property
    def last_line(self) -> int:
        return self.line + self.text.count("\n")

    def unexpected(self, wanted: str) -> GraphError:
        found = "the end of the text" if self.kind == "end" else excerpt(self.text)
        return malformed(self.line, f"expected {wanted}, got {found}")


def iter_tokens(text: str, *, html: bool = False) -> Iterator[Token]:
    """The tokens, and then "end" for ever. With `html`, `<...>` is one token, as in DOT."""
    line, start = 1, 0
    while found := _TOKEN.match(text, start):
        kind = str(found.lastgroup)
        start, end = found.span(kind)
        if kind == "other":
            if not (html and text[start] == "<"):
                raise malformed(line, _stray(text, start))
            kind, end = "html", _end_of_html(text, start, line)
        piece = text[start:end]
        if kind != "skip":
            yield Token(piece if kind == "mark" else kind, piece, line)
        elif piece[0] == "#" and _HASH_IN_NAME.match(text, start):
            raise malformed(
                line,
                f"the # in {excerpt(_word_around(text, start))} could start a comment or belong to the name; "
                "put a space before it, or the name in double quotes",
            )
        line += piece.count("\n")
        start = end
    while True:
        yield Token("end", "", line)


def _end_of_html(text: str, start: int, line: int) -> int:
    depth = 0
    for angle in _ANGLE.finditer(text, start):
        depth += 1 if angle[0] == "<" else -1
        if not depth:
            return angle.end()
    raise malformed(line, "this < is never closed")


def _word_around(text: str, position: int) -> str:
    before = re.split(r"[\s;{}]", text[max(position - 20, 0) : position])[-1]
    return before + re.split(r"[\s;{}]", text[position : position + 20])[0]


def _stray(text: str, position: int) -> str:
    character = text[position]
    if character == '"':
        return "this double quote is never closed"
    if text.startswith("/*", position):
        return "this /* comment is never closed"
    if character in "“”„‘’":
        return f'{character} is a typographic quote; put a name in straight double quotes, as in "R&D cost"'
    return (
        f"unexpected {character!r} in {excerpt(_word_around(text, position))}; "
        "edges are written ->, <- or <->, "
        'and a name with other characters than letters, digits, _ and . needs double quotes, as in "b-c"'
    )
