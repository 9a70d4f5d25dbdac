"""Checking the labels and the lists of edges from which a graph is built."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import Any

from symtrek.errors import GraphError
from symtrek.names import Vertex, name_of, quoted

_PLAIN_LABELS = (str, int)
_UNDIRECTED_VIEWS = ("EdgeView", "EdgeDataView", "MultiEdgeView", "MultiEdgeDataView")  # of NetworkX

#: Dots that stand for vertices left out, as in `{x1 ... x5}` or `x1..x5`. As a name they need quotes.
ELLIPSIS = re.compile(r"\.{2,}+|([^\W\d]*+)[0-9]++\.{2,}+\1[0-9]++")


def written(vertex: Vertex) -> str:
    """The name as graph text has it."""
    name = quoted(vertex)
    return f'"{name}"' if ".." in name and ELLIPSIS.fullmatch(name) else name


class LabelRegister:
    """The labels that a new graph has met so far."""

    def __init__(self) -> None:
        self.labels: dict[str, Vertex] = {}  # for each name, the first label that had it
        self._names: dict[Vertex, str] = {}
        self._plain: dict[Vertex, str] = {}  # the same for each str and int, which need checking only once

    def names_of(self, what: str, group: Iterable[Vertex]) -> list[str]:
        return [
            (type(label) in _PLAIN_LABELS and self._plain.get(label)) or self._add(label)
            for label in as_list(what, group)
        ]

    def names_of_edge(self, edge: Iterable[Vertex]) -> tuple[str, str]:
        """The names of the parent and the child."""
        if type(edge) is not tuple:
            _check_is_ordered(edge)
        elif len(edge) == 2 and type(edge[0]) in _PLAIN_LABELS and type(edge[1]) in _PLAIN_LABELS:
            tail, head = self._plain.get(edge[0]), self._plain.get(edge[1])
            if tail and head and tail != head:  # as for most edges of a large graph
                return tail, head
        ends = self.names_of("an edge", edge)
        if len(ends) != 2:
            raise GraphError(f"an edge must be a pair (parent, child), got ({', '.join(map(quoted, ends))})")
        if ends[0] == ends[1]:
            raise GraphError(f"self-loops are not allowed, got {quoted(ends[0])} -> {quoted(ends[1])}")
        return ends[0], ends[1]

    def _add(self, label: Vertex) -> str:
        name = name_of(label)
        try:
            first = self._names.setdefault(label, name)
        except TypeError:
            raise GraphError(f"a vertex must be hashable, like a number or a str, got {label!r}") from None
        if first != name:
            raise GraphError(
                f"the labels {first} and {name} are equal but print differently, "
                "so they could be one vertex or two; write each vertex in one way"
            )
        self.labels.setdefault(name, label)
        if type(label) in _PLAIN_LABELS:
            self._plain[label] = name
        return name


def check_containers(edges: object, latent: object) -> None:
    """Refuse the containers that give something else than is meant when one iterates over them."""
    if hasattr(edges, "is_directed"):
        raise GraphError("edges must be a list of pairs; Graph.from_networkx takes a NetworkX graph")
    if type(edges).__name__ in _UNDIRECTED_VIEWS:
        raise GraphError("edges must be directed, got the edges of an undirected NetworkX graph")
    if type(latent) is dict and not all(latent.values()):
        raise GraphError("latent must list the latent vertices only, got a dict that has others too")


def as_list(what: str, group: Any) -> list[Any]:
    if isinstance(group, (str, bytes)) or not hasattr(group, "__iter__"):
        raise GraphError(f"{what} must be a list or a tuple, got {group!r}")
    return list(group)


def _check_is_ordered(edge: object) -> None:
    if isinstance(edge, (set, frozenset)):
        raise GraphError(f"an edge must be a pair (parent, child), got the set {edge!r}, which has no order")
    if isinstance(edge, Mapping):
        raise GraphError(f"an edge must be a pair (parent, child), got the dict {edge!r}")


def checked_multidirected(ends: list[str]) -> list[str]:
    if len(ends) < 2 or len(set(ends)) < len(ends):
        shown = ", ".join(map(quoted, ends))
        raise GraphError(
            f"a multidirected edge must join two or more distinct vertices, with no self-loop, got ({shown})"
        )
    return ends
