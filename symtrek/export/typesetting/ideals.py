"""The results of `dimension` and `ideal`, each with its question."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import islice

from symtrek.export.typesetting.breaks import EQUALS, MINUS, PLUS, Formula
from symtrek.export.typesetting.expressions import Expressions
from symtrek.export.typesetting.layout import Block, Lines, Prose
from symtrek.export.typesetting.notation import Notation, number, omitted, product, scaling
from symtrek.export.typesetting.worked_example import graph_blocks, sentence
from symtrek.expressions import tree
from symtrek.implications.dimension import Dimension
from symtrek.implications.ideals.generator import Generator
from symtrek.implications.ideals.proving import as_tree
from symtrek.implications.ideals.result import Ideal
from symtrek.wording import counted


def dimension_blocks(dimension: Dimension, notation: Notation) -> Iterator[Block]:
    yield from graph_blocks(dimension.graph, notation)
    said = [
        f"the model has {dimension.headline}",
        f"it has {counted(dimension.parameters, 'parameter')}, {counted(dimension.ambient, 'cumulant')} and "
        f"{counted(dimension.codimension, 'degree')} of freedom",
    ]
    said += [
        f"the dimension is {bound} {dimension.value:,}, since {why}"
        for bound, why in dimension.reasons.items()
    ]
    yield Prose(" ".join(sentence(words, notation) for words in said))


def ideal_blocks(ideal: Ideal, notation: Notation) -> Iterator[Block]:
    yield from graph_blocks(ideal.graph, notation)
    yield Prose(sentence(f"the ideal has {ideal.headline}", notation, ":" if ideal.generators else "."))
    if ideal.generators:
        yield Lines(_lines(ideal.generators, notation))
    yield Prose(" ".join(sentence(words, notation) for words in ideal.remarks.values()))


def generators_blocks(generators: Sequence[Generator], notation: Notation) -> Iterator[Block]:
    yield Lines(_lines(generators, notation)) if generators else Prose("There are none.")


def generator_blocks(generator: Generator, notation: Notation) -> Iterator[Block]:
    polynomial = as_tree(generator.terms, generator.graph)
    yield Lines(Expressions([polynomial], notation).lines(polynomial))


def _lines(generators: Sequence[Generator], notation: Notation) -> Iterator[Formula]:
    """Each generator as an equation. `first` cuts the list, and never a generator."""
    uncut = notation.uncut()

    @cache
    def power(names: tuple[str, ...], exponent: int) -> str:
        return notation.entry(names, moments=False, exponent=exponent)

    for generator in islice(generators, notation.first):
        yield _determinant(generator, uncut) or [*_iter_terms(generator, power), EQUALS + "0"]
    if notation.first is not None and len(generators) > notation.first:
        yield [omitted(len(generators) - notation.first, "generator")]


def _determinant(generator: Generator, notation: Notation) -> Formula | None:
    """The equation as a determinant, if the generator is one and its matrix fits the column."""
    if (cells := generator.cells) is None:
        return None
    entries = [as_tree({(index,): 1} if index else {}, generator.graph) for row in cells for index in row]
    determinant = tree.determinant(entries, len(cells))
    matrix, *set_apart = Expressions([determinant], notation).lines(determinant, after=EQUALS + "0")
    return None if set_apart else matrix


def _iter_terms(generator: Generator, power: Callable[[tuple[str, ...], int], str]) -> Iterator[str]:
    """A list may be long, so its terms are written without building an expression of each."""
    names = generator.graph.names
    for i, (monomial, count) in enumerate(generator.terms.items()):
        sign = (MINUS if i else "-") if count < 0 else PLUS if i else ""
        coefficient = "" if abs(count) == 1 else scaling(number(abs(count)))
        powers = [
            power(tuple([names[v] for v in index]), monomial.count(index))
            for index in dict.fromkeys(monomial)
        ]
        yield sign + coefficient + product(powers)
