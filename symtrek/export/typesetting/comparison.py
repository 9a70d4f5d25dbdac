"""The result of `compare` as a worked example."""

from __future__ import annotations

from collections.abc import Iterator

from symtrek.export.typesetting import treks
from symtrek.export.typesetting.breaks import EQUALS
from symtrek.export.typesetting.constraint_list import constraint_lines
from symtrek.export.typesetting.expressions import Expressions
from symtrek.export.typesetting.layout import Block, Lines, Prose
from symtrek.export.typesetting.notation import Notation
from symtrek.export.typesetting.worked_example import algebra_blocks, kind_of, sentence, worked_example
from symtrek.implications.comparison import GRAPHS, Comparison
from symtrek.implications.ideals.proving import as_tree
from symtrek.verdict import Verdict
from symtrek.wording import listed


def comparison_blocks(comparison: Comparison, notation: Notation) -> Iterator[Block]:
    for opening, graph in zip(("Compare the", "with the"), comparison.graphs, strict=True):
        yield Prose(f"{opening} {kind_of(graph)}")
        yield Lines(treks.graph_lines(graph, notation))
    yield Prose("on the vertices")
    yield Lines([[notation.set(comparison.vertices)]])
    yield from _difference(comparison, notation)
    said, minors = [], len(comparison.searched)
    if minors:
        where = _where(comparison.ranges[:minors])
        said.append(f"the same minors {comparison.kind} vanish on both graphs {where}")
    if comparison.degrees:
        said.append(f"they also have the same constraints {_where(comparison.ranges[minors:])}")
    said += comparison.remarks.values()
    if said:
        yield Prose(" ".join(sentence(words, notation) for words in said))


def _where(ranges: list[tuple[str, str]]) -> str:
    return listed(f"at {orders} ({extent})" for orders, extent in ranges)


def _difference(comparison: Comparison, notation: Notation) -> Iterator[Block]:
    which, zero, nonzero = comparison.vanishes_on, comparison.zero, comparison.nonzero
    if which is None or nonzero is None:
        yield Prose(sentence(comparison.headline, notation))
    elif comparison.constraint is not None and isinstance(nonzero, Verdict):
        yield Prose(f"On the {GRAPHS[which]} graph,")
        yield Lines(constraint_lines(iter([comparison.constraint]), notation, expanded=False))
        yield Prose(f"Now take the {GRAPHS[1 - which]} graph.")
        yield from worked_example(nonzero, notation, with_graph=False)
        yield Prose(f"So this minor {comparison.headline}.")
    elif zero is not None and comparison.generator is not None:
        polynomial = as_tree(comparison.generator.terms, comparison.generator.graph)
        yield Prose("The polynomial")
        yield Lines(Expressions([polynomial], notation).lines(polynomial, "f" + EQUALS))
        yield Prose(f"{comparison.headline}. Take the {GRAPHS[which]} graph.")
        yield from algebra_blocks(zero.algebra, "f", notation, zero.graph.names)
        yield Prose(f"Now take the {GRAPHS[1 - which]} graph.")
        yield from algebra_blocks(nonzero.algebra, "f", notation, comparison.graphs[1 - which].names)
