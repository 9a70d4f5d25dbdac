"""A verdict as a worked example: the graph, what each route found, and the conclusion."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain

from symtrek.algebra.decision import AlgebraResult
from symtrek.export.typesetting import treks
from symtrek.export.typesetting.breaks import EQUALS, NEXT, Formula, joined
from symtrek.export.typesetting.layout import Block, Lines, Prose
from symtrek.export.typesetting.notation import Notation
from symtrek.export.typesetting.prose import escaped
from symtrek.export.typesetting.trek_sum import signed_lines
from symtrek.graphs.graph import Graph
from symtrek.verdict import Verdict


def worked_example(verdict: Verdict, notation: Notation, *, with_graph: bool = True) -> Iterator[Block]:
    minor = verdict.minor
    if with_graph:
        sides = (
            [f"S_{{{j}}}", EQUALS, f"({notation.names(side)})"] for j, side in enumerate(minor.sides, start=1)
        )
        lines: list[Formula] = [*treks.graph_lines(minor.graph, notation), joined(sides, NEXT)]
        yield Prose(f"Consider the {kind_of(minor.graph)} and the sides")
        yield Lines(lines)
    yield from algebra_blocks(verdict.algebra, notation.minor(minor), notation, minor.graph.names)
    yield from _criterion(verdict, notation)
    subject = "entry" if minor.size == 1 else "determinant"
    conclusion = f"The {subject} {verdict.headline}."
    if verdict.paper_note:
        conclusion += f" Robeva and Seby's {verdict.paper_note}."
    yield Prose(escaped(conclusion, web=notation.web))


def graph_blocks(graph: Graph, notation: Notation) -> Iterator[Block]:
    """The beginning of a sentence that states a question about this graph."""
    yield Prose(f"Consider the {kind_of(graph)}")
    yield Lines(treks.graph_lines(graph, notation))


def kind_of(graph: Graph) -> str:
    return "mixed graph" if graph.multidirected else "DAG" if graph.is_acyclic else "directed graph"


def algebra_blocks(
    algebra: AlgebraResult, name: str, notation: Notation, names: Iterable[str] | None = None
) -> Iterator[Block]:
    """What the algebra found about the quantity called `name`. `names` are the vertices that stand nearby."""
    if algebra.polynomial is not None:
        yield Prose(sentence(algebra.how, notation, ","))
        yield Lines([chain([name, EQUALS], notation.polynomial(algebra.polynomial, names))])
    elif algebra.evaluation is None:
        yield Prose(sentence(f"the algebra is {algebra.how}", notation))
    else:
        yield Prose(sentence(f"the quantity below is {algebra.how}", notation, ", so"))
        yield Lines([[name, " = 0" if algebra.vanishes else r" \neq 0"]])


def sentence(words: str, notation: Notation, end: str = ".") -> str:
    """The words of a result's text form as a sentence of a paragraph."""
    return escaped(words[0].upper() + words[1:], web=notation.web) + end


def _criterion(verdict: Verdict, notation: Notation) -> Iterator[Block]:
    minor, criterion = verdict.minor, verdict.criterion
    sets = ",".join(f"A_{{{j + 1}}}" for j in range(minor.order))
    named = f"({sets})" if minor.order <= 4 else rf"(A_{{1}},\dots,A_{{{minor.order}}})"
    words = ("the criterion is " if criterion.limit else "") + criterion.sentence("SEPARATOR")
    said = sentence(words, notation, "").replace("SEPARATOR", f"${named}$")
    signed = " At odd order every side but the first is signed." if "signed" in words else ""
    if (cancellation := verdict.cancellation) is not None:
        listed = "Such systems cancel:" if cancellation.complete else "Such systems cancel, too many to list."
        among = " Among them are" if cancellation.systems and not cancellation.complete else ""
        yield Prose(f"{said}.{signed} {listed}{among}")
        if cancellation.systems:
            yield Lines(signed_lines(cancellation.systems, notation))
    elif criterion.system is not None:
        yield Prose(f"{said}.{signed} The system below has the sign ${criterion.system.sign:+}$:")
        yield Lines(treks.system_lines(criterion.system, notation))
    elif criterion.separator is not None:
        yield Prose(f"{said}.{signed} Here")
        yield Lines([[named, EQUALS, treks.separator(criterion.separator.sets, notation)]])
    else:
        yield Prose(f"{said}.{signed}")
