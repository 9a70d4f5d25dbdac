"""The result of `identify` as a worked example."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby

from symtrek.evidence import Evidence
from symtrek.export.typesetting.breaks import NEXT, Formula, joined
from symtrek.export.typesetting.expressions import Expressions
from symtrek.export.typesetting.layout import Block, Lines, Prose
from symtrek.export.typesetting.notation import Notation
from symtrek.export.typesetting.worked_example import graph_blocks, sentence
from symtrek.implications.identification.report import Report
from symtrek.implications.identification.result import EdgeIdentification, Identifiability, Identification
from symtrek.polynomials.parameters import Parameter


def identification_blocks(result: Identification, notation: Notation) -> Iterator[Block]:
    notation = replace(notation, commas=not notation.is_compact(result.graph.names))
    yield from graph_blocks(result.graph, notation)
    yield Prose(
        sentence(f"its weights are {result.headline}".replace("are finite", "are not unique"), notation)
    )
    report, writer = Report(result), Expressions([], notation)
    written = report.iter_edges(lambda edge: writer.lines(stated) if (stated := edge.statement) else [])
    for heading, group in groupby(written, key=lambda pair: _heading(pair[0])):
        yield from _under_heading(heading, group, notation)
    yield Prose(" ".join(sentence(_in_prose(topic, note), notation) for topic, note in report.notes.items()))


def edge_blocks(edge: EdgeIdentification, notation: Notation) -> Iterator[Block]:
    lines = Expressions([stated], notation).lines(stated) if (stated := edge.statement) else []
    return _under_heading(_heading(edge), [(edge, lines)], notation)


def _heading(edge: EdgeIdentification) -> str:
    probably = " probably" * (edge.evidence is Evidence.PROBABLE)
    if edge.status is Identifiability.FINITE:
        return f"each weight below{probably} has {edge.solutions:,} possible values"
    if edge.status is Identifiability.NOT_IDENTIFIED:
        return f"each weight below{probably} has infinitely many possible values, so is not identified"
    return f"each weight below is {edge.headline}"


def _in_prose(topic: str, note: str) -> str:
    return f"it is assumed that {note}" if topic == "assumes" else note


def _under_heading(
    heading: str, edges: Iterable[tuple[EdgeIdentification, list[Formula]]], notation: Notation
) -> Iterator[Block]:
    """Edges with one status, each with the lines of its equation. Those with none share the last line."""

    def iter_lines() -> Iterator[Formula]:
        bare: list[Formula] = []
        for edge, lines in edges:
            yield from lines
            if not lines:
                weight = Parameter.lam(*edge.edge)
                bare.append([notation.parameter(weight, compact=notation.is_compact(weight.names))])
        if bare:
            yield joined(bare, NEXT)

    yield Prose(sentence(heading, notation, ":"))
    yield Lines(iter_lines())
