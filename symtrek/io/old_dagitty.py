"""dagitty's older format: a line for each vertex, an empty line, and then each parent with its children."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from itertools import dropwhile, takewhile
from urllib.parse import unquote

from symtrek.errors import excerpt
from symtrek.graphs.attributes import SELECTION, note
from symtrek.graphs.graph import Graph
from symtrek.io.draft import Draft, ReadOptions, malformed
from symtrek.names import name_of, quoted

# A name, its status (exposure, outcome, adjusted, unobserved, selected, or 1 for none), and its position.
_VERTEX = re.compile(r"(.*?\S)\s++([EOAUS]++|[0-9]++)(\s++@\S*+)?")
_MOST_WORDS = 10  # in one name


def is_old_dagitty(text: str) -> bool:
    """Without positions the lines of vertices could be edges, so the names below must match them."""
    vertices, rest = _sections(text)
    found = [_VERTEX.fullmatch(content) for _, content in vertices]
    declared = [vertex for vertex in found if vertex]
    if not declared or len(declared) < len(found):
        return False
    if any(vertex[3] for vertex in declared):
        return True
    words = {word for vertex in declared for word in vertex[1].split()}
    return (
        bool(rest)
        and all(vertex[2] == "1" or vertex[2].isalpha() for vertex in declared)
        and not all(map(str.isdecimal, words))
        and (_is_matrix(rest) or all(words.issuperset(content.split()) for _, content in rest))
    )


def parse_old_dagitty(text: str, options: ReadOptions) -> Graph:
    """In the lists, an edge in both directions is bidirected, as dagitty reads and writes it."""
    vertices, rest = _sections(text)
    draft, selected = Draft(options), []
    names: dict[str, None] = {}
    for line, content in vertices:
        vertex = _VERTEX.fullmatch(content)
        if not vertex:
            raise malformed(
                line, f'expected a vertex and its status, as in "x E @0,1", got {excerpt(content)}'
            )
        name = _decoded(vertex[1].split())
        if name in names:
            raise malformed(line, f"{quoted(name)} is listed twice; an empty line must come before the edges")
        names[name] = None
        (draft.latent if "U" in vertex[2] else draft.vertex)(name, line)
        if "S" in vertex[2]:
            selected.append(quoted(name))
    if not names:
        raise malformed(1, "there is no graph in the text")

    is_matrix = _is_matrix(rest) and names.keys().isdisjoint("01")
    edges = {}
    for edge, line in _iter_matrix(rest, list(names)) if is_matrix else _iter_lists(rest, names):
        draft.reserve(1, line)
        edges[edge] = line
    for (parent, child), line in edges.items():
        if (child, parent) in edges and not is_matrix:
            draft.multidirected((parent, child), line)
        else:
            draft.directed(parent, child, line)
    graph = draft.graph()
    note(SELECTION, selected)
    return graph


def _sections(text: str) -> tuple[list[tuple[int, str]], list[tuple[int, str]]]:
    """The numbered lines before and after the first empty one."""
    numbered = enumerate(map(str.strip, text.split("\n")), start=1)
    lines = dropwhile(lambda line: not line[1], numbered)
    vertices = list(takewhile(lambda line: line[1], lines))
    return vertices, [line for line in lines if line[1]]


def _decoded(words: list[str]) -> str:
    """A name is written as in a URL, with %20 for a space, though dagitty reads a plain space too."""
    return name_of(unquote(" ".join(words)))


def _is_matrix(lines: list[tuple[int, str]]) -> bool:
    return bool(lines) and all(set(content.split()) <= {"0", "1"} for _, content in lines)


def _iter_matrix(lines: list[tuple[int, str]], names: list[str]) -> Iterator[tuple[tuple[str, str], int]]:
    entries = [(line, entry) for line, content in lines for entry in content.split()]
    if len(entries) != len(names) ** 2:
        raise malformed(lines[0][0], f"the matrix has {len(entries)} entries for {len(names)} vertices")
    for position, (line, entry) in enumerate(entries):
        if entry == "1":
            yield (names[position // len(names)], names[position % len(names)]), line


def _iter_lists(
    lines: list[tuple[int, str]], names: Collection[str]
) -> Iterator[tuple[tuple[str, str], int]]:
    for line, content in lines:
        listed: list[str] = []
        words: list[str] = []
        for word in content.split():
            if not word.startswith("@"):  # that is where the edge bends
                words.append(word)
                if (name := _decoded(words)) in names:
                    listed.append(name)
                    words = []
            if len(words) > _MOST_WORDS:
                break
        if words:
            raise malformed(line, f"the vertex {excerpt(words[0])} is not listed above the empty line")
        yield from (((listed[0], child), line) for child in listed[1:])
