"""Drawing the directed edges of a graph in several styles, with a legend that says what each means."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from symtrek.export.pictures.shapes import Pen
from symtrek.graphs.graph import Graph
from symtrek.names import Vertex

if TYPE_CHECKING:
    from symtrek.implications.identification.result import Identification

# Four pens that differ in their dashes, so that they can be told apart without colour. They also differ from
# the thin black line of an edge with no style. The colours are Okabe and Ito's.
SOLID = Pen("#0072b2", 1.9)
DASHED = Pen("#009e73", 1.9, (5.5, 2.6))
DOTTED = Pen("#d55e00", 1.9, (1.6, 2.0))
DASH_DOTTED = Pen("#6b6b6b", 1.1, (5.5, 1.8, 1.1, 1.8))


class EdgeStyle(NamedTuple):
    """How to draw an edge, and its entry in the legend, in plain words of ASCII letters."""

    pen: Pen
    meaning: str


class StyledGraph(NamedTuple):
    """A graph with a style for some directed edges (parent, child), as `draw`, `svg` and `tikz` take it.

    The legend has each style that is used, in the order in which `styles` first gives it.

    >>> from symtrek.export.pictures import svg
    >>> ">identified<" in svg(StyledGraph(Graph([(1, 2)]), {(1, 2): EdgeStyle(SOLID, "identified")}))
    True
    """

    graph: Graph
    styles: Mapping[tuple[Vertex, Vertex], EdgeStyle]


_BY_STATUS = {
    "identified": EdgeStyle(SOLID, "identified"),
    "finite": EdgeStyle(DASHED, "finitely many values"),
    "not identified": EdgeStyle(DOTTED, "not identified"),
    "undecided": EdgeStyle(DASH_DOTTED, "undecided"),
    "fixed": EdgeStyle(Pen(), "fixed to 1"),
}


def styled_by_status(result: Identification) -> StyledGraph:
    """The graph of a result of `identify`, with each directed edge in the style of its status."""
    by_status = sorted(result.edges, key=lambda found: list(_BY_STATUS).index(found.status))
    return StyledGraph(result.graph, {found.edge: _BY_STATUS[found.status] for found in by_status})
