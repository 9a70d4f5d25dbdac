"""The model strings of bnlearn: `[A][B|A][C|A:B]`."""

from __future__ import annotations

import re

from symtrek.errors import GraphError, excerpt
from symtrek.graphs.graph import Graph
from symtrek.io.draft import Draft, ReadOptions, malformed
from symtrek.io.tokens import SKIPPED
from symtrek.names import quoted

# R prints a string as `[1] "..."`, and people paste it so.
_OPENING = re.compile(rf'(?:{SKIPPED})*+(?:(?:\[1\]\s*+)?"(?=\[))?')
_FAMILY = re.compile(rf'\[([^\[\]|]*+)(?:\|([^\[\]|]*+))?\](?:{SKIPPED}|")*+')
# Punctuation, a quoted or bracketed item, or a row of numbers: the brackets are those of some list.
_NO_NAME = re.compile(r"""[,;:"{}<>=~\n→←↔]|--|\A['(]|\A[-+0-9.eE]++(?:\s++[-+0-9.eE]++)++\Z""")
_OTHER_LISTS = "a bnlearn model string has [vertex|parent:parent]; write a list of edges as a -> b; b -> c"


def parse_model_string(text: str, options: ReadOptions) -> Graph:
    opening = _OPENING.match(text)
    start = opening.end() if opening else 0
    line = text.count("\n", 0, start) + 1
    draft = Draft(options)
    families: dict[str, tuple[list[str], int]] = {}
    while start < len(text) or not families:
        family = _FAMILY.match(text, start)
        if not family:
            raise malformed(
                line, f"expected a vertex in brackets, got {excerpt(text[start:])}; {_OTHER_LISTS}"
            )
        child = family[1].strip()
        if child in families:
            raise malformed(
                line, f"{quoted(child)} has two brackets, and a model string gives each vertex one"
            )
        parents = [] if family[2] is None else [name.strip() for name in family[2].split(":")]
        families[child] = parents, line
        draft.reserve(len(parents), line)
        for name in filter(_NO_NAME.search, [child, *parents]):
            raise malformed(line, f"{excerpt(name)} is not the name of a vertex; {_OTHER_LISTS}")
        line += family[0].count("\n")
        start = family.end()
    for child, (parents, line) in families.items():
        draft.vertex(child, line)
        for parent in parents:
            draft.directed(parent, child, line)
            if parent not in families:
                raise malformed(
                    line, f"the parent {quoted(parent)} of {quoted(child)} has no bracket of its own"
                )
    graph = draft.graph()
    if not graph.edges:
        for name in (name for name in graph.names if " " in name):
            raise GraphError(f"{excerpt(name)} could be one vertex or several; {_OTHER_LISTS}")
    if not graph.is_acyclic:
        cycle = ", ".join(quoted(graph.names[v]) for v in min(graph.indexed.component_of.values())[:5])
        raise GraphError(
            f"a model string describes an acyclic graph, but this one has a cycle through {cycle}; "
            "write a graph with feedback as graph text"
        )
    return graph
