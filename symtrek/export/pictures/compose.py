"""A whole picture: the graph once, or one panel for each side over a legend."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, TypeAlias, cast

from symtrek.errors import TooLarge, option
from symtrek.export.pictures.curves import straight
from symtrek.export.pictures.edge_styles import StyledGraph, styled_by_status
from symtrek.export.pictures.layout import lay_out, size_of
from symtrek.export.pictures.marks import (
    Marks,
    marks_of_separator,
    marks_of_sides,
    marks_of_styles,
    marks_of_system,
)
from symtrek.export.pictures.panel import SIDE_FILL, badge, iter_panel, ring, trek_pen
from symtrek.export.pictures.shapes import (
    BLACK,
    WHITE,
    Ellipse,
    Pen,
    Picture,
    Shape,
    Stroke,
    Text,
    moved,
    text_width,
)
from symtrek.graphs.graph import Graph, GraphLike, as_graph
from symtrek.graphs.minor import Minor
from symtrek.treks.separators import Separator
from symtrek.treks.trek import Trek, TrekSystem
from symtrek.validation import check_whole_number

if TYPE_CHECKING:
    from symtrek.implications.identification.result import Identification
    from symtrek.inference.report import GoodnessOfFit
    from symtrek.verdict import Verdict

Subject: TypeAlias = (
    "GraphLike | StyledGraph | Minor | Trek | TrekSystem | Separator | Verdict | Identification"
    " | GoodnessOfFit"
)
LegendKey: TypeAlias = tuple[list[Shape], str]  # in the legend: a symbol around the origin, and its meaning

_MOST_SHOWN_WHOLE = 40
_MARGIN = 14.0
_LINE = 20.0
_TITLE_SIZE, _KEY_SIZE = 11.5, 10.0
_ROW_WIDTH = 720.0  # panels and the legend wrap beyond this
_SYMBOL_WIDTH = 44.0
_KEY_RADII = 5.5 + 5.5j


def compose(subject: Subject, max_size: int) -> Picture:
    """Results are told by the names of their types, so that a plain graph does not wait for their modules."""
    max_size = check_whole_number(option("max_size"), max_size, 1)
    result = cast(Any, subject)
    match type(result).__name__:
        case "GoodnessOfFit":
            from symtrek.export.pictures.fit_plot import fit_picture

            return fit_picture(result)
        case "Identification":
            subject = styled_by_status(result)
        case "Verdict":
            subject = result.minor if result.witness is None else result.witness
    return _panels_over_legend(*_marked(subject), max_size)


def _panels_over_legend(graph: Graph, panels: list[Marks], description: str, max_size: int) -> Picture:
    vertices = _shown(graph, panels, max_size)
    layout = lay_out(graph, vertices)
    latent = set(map(graph.index, graph.latent))
    heading = _LINE if len(panels) > 1 else 0
    cell = 2 * _MARGIN * (1 + 1j) + complex(
        max(layout.corner.real, text_width(panels[0].title, _TITLE_SIZE)), layout.corner.imag + heading
    )
    rows = math.ceil(len(panels) / max(1, _ROW_WIDTH // cell.real))
    columns = math.ceil(len(panels) / rows)
    keys = _keys(panels)
    if len(vertices) < len(graph.vertices):
        keys.append(([], f"{len(vertices):,} of {len(graph.vertices):,} vertices shown"))
    width = max([columns * cell.real, *(_width([key]) + _MARGIN for key in keys)])
    legend = _wrapped(keys, width)
    floor = (len(legend) + 0.25) * _LINE if legend else 0

    shapes: list[Shape] = []
    for j, marks in enumerate(panels):
        row, column = divmod(j, columns)
        middle = complex(
            width / 2 + (column - (columns - 1) / 2) * cell.real, floor + (rows - 1 - row) * cell.imag
        )
        origin = middle + complex(-layout.corner.real / 2, _MARGIN)
        shapes += (moved(shape, origin) for shape in iter_panel(layout, marks, latent))
        if marks.title:
            shapes.append(Text(middle + 1j * (cell.imag - _MARGIN), marks.title, _TITLE_SIZE))
        if column:
            foot = middle - cell.real / 2 + 1j * _MARGIN
            shapes.append(
                Stroke(straight(foot, foot + 1j * (cell.imag - 1.5 * _MARGIN)), Pen(SIDE_FILL, 0.6))
            )
    shapes += _iter_legend(legend, width, floor)
    return Picture(complex(width, floor + rows * cell.imag), shapes, description)


def _iter_legend(lines: list[list[LegendKey]], width: float, top: float) -> Iterator[Shape]:
    """Each line is centred, except that lines of one key each are flush with each other."""
    widths = list(map(_width, lines))
    is_column = all(len(line) == 1 for line in lines)
    for i, line in enumerate(lines):
        at = complex((width - (max(widths) if is_column else widths[i])) / 2, top - (i + 0.4) * _LINE)
        for symbol, meaning in line:
            yield from (moved(shape, at + _SYMBOL_WIDTH - 10) for shape in symbol)
            start = at + (_SYMBOL_WIDTH if symbol else _SYMBOL_WIDTH / 2)
            yield Text(start, meaning, _KEY_SIZE, flush_left=True)
            at += _width([(symbol, meaning)])


def _marked(subject: Subject) -> tuple[Graph, list[Marks], str]:
    match subject:
        case Trek():
            minor = Minor.of(subject.graph, [[end] for end in subject.ends], moments=subject.moments)
            return subject.graph, marks_of_system(TrekSystem(minor, (subject,))), f"The trek {subject}"
        case TrekSystem():
            return subject.minor.graph, marks_of_system(subject), f"The system {subject} of {subject.minor}"
        case Separator():
            return (
                subject.minor.graph,
                marks_of_separator(subject),
                f"The separator {subject} of {subject.minor}",
            )
        case StyledGraph():
            return subject.graph, marks_of_styles(subject), f"The graph {subject.graph}"
        case Minor():
            return subject.graph, marks_of_sides(subject), f"The sides of {subject}"
    graph = as_graph(subject)
    return graph, [Marks()], f"The graph {graph}"


def _shown(graph: Graph, panels: list[Marks], max_size: int) -> list[int]:
    """The first that fits: a small or unmarked graph whole, the ancestors of the marks, the marks alone."""
    marked = set().union(*(marks.vertices for marks in panels))
    choices = [graph.indexed.ancestors(marked), marked] if marked else []
    if not marked or len(graph.vertices) <= _MOST_SHOWN_WHOLE:
        choices.insert(0, set(range(len(graph.vertices))))
    for vertices in map(sorted, choices):
        size = size_of(graph, vertices)
        if size <= max_size:
            return vertices
    raise TooLarge(
        f"the picture has a size of {size:,} (vertices, and layers spanned by arrows), "
        f"past the limit of {max_size:,}; raise it with {option('max_size')}, at the cost of a slow layout"
    )


def _keys(panels: list[Marks]) -> list[LegendKey]:
    keys: list[LegendKey] = []
    for trek in range(sum(map(len, panels[0].sources.values()))):
        keys.append(([Stroke(straight(-14, 6), trek_pen(trek)), *badge(-18, trek)], f"trek {trek + 1}"))
    for style in dict.fromkeys(panels[0].styles.values()):
        keys.append(([Stroke(straight(-20, 6), style.pen)], style.meaning))
    if panels[0].side:
        keys.append(([Ellipse(0, _KEY_RADII, SIDE_FILL, Pen())], "in the side"))
    if any(marks.meetings for marks in panels):
        keys.append(
            ([ring(0, _KEY_RADII - 2 - 2j), Ellipse(0, _KEY_RADII - 2 - 2j, WHITE, Pen())], "intersection")
        )
    if any(marks.blocking for marks in panels):
        keys.append(([Ellipse(0, _KEY_RADII, BLACK, None)], "in the separator"))
    return keys


def _width(keys: list[LegendKey]) -> float:
    return sum(_SYMBOL_WIDTH + text_width(meaning, _KEY_SIZE) for _, meaning in keys)


def _wrapped(keys: list[LegendKey], width: float) -> list[list[LegendKey]]:
    lines: list[list[LegendKey]] = []
    for key in keys:
        if not lines or _width([*lines[-1], key]) > width - _MARGIN:
            lines.append([])
        lines[-1].append(key)
    return lines
