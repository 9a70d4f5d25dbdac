"""The paper's symbols: parameters, tensor entries, minors and polynomials."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import chain, islice
from typing import Any, TypeVar

from symtrek.errors import QueryError
from symtrek.export.typesetting.breaks import (
    COMMA,
    MINUS,
    NEXT,
    PLUS,
    TIMES,
    WIDEST,
    WITHIN,
    Formula,
    unmarked,
    width,
)
from symtrek.export.typesetting.names import name_pieces
from symtrek.graphs.minor import Minor, Sides
from symtrek.names import Vertex, name_of
from symtrek.polynomials.forms import (
    Form,
    FractionPart,
    Style,
    check_first,
    iter_form,
    more,
    shown_parameters,
    slashed,
)
from symtrek.polynomials.parameters import Parameter
from symtrek.polynomials.rational import Expanded
from symtrek.wording import tensor_letter

T = TypeVar("T")

LETTERS = {"lam": r"\lambda", "eps": r"\mathcal{E}", "phi": r"\Phi", "C": r"\mathcal{C}", "N": r"\mathcal{N}"}

_LETTER_KEY = re.compile("lam|(eps|phi|C|N)([2-9]|[1-9][0-9]+)?")
_ONE_SYMBOL = re.compile(r"[A-Za-z]|\\[A-Za-z]+(\{[A-Za-z]\})?")
_LONGEST_NUMERAL = 20
_MOST_PIECES_STACKED = 200  # far more than fit on one line
_DIGITS = re.compile(f"[0-9]{{1,{_LONGEST_NUMERAL}}}")
_SEPARATOR = re.compile(r",(?!\})")  # a comma of a name stands in a group of its own
_WIDEST_NAME = WIDEST * 0.8  # brackets and a letter go with it


@dataclass(frozen=True)
class Notation:
    """The choices that hold throughout one piece of LaTeX."""

    letters: Mapping[str, str] = field(default_factory=dict)
    commas: bool = False  # even where every name is one character
    form: Form = "expanded"
    first: int | None = None
    column: float = 229.0  # the points that a matrix may count on: one column of two
    web: bool = False  # for MathJax and KaTeX

    def __post_init__(self) -> None:
        check_first(self.first)
        for key, letter in self.letters.items():
            if not _LETTER_KEY.fullmatch(str(key)):
                raise QueryError(
                    f"a letter can be chosen for {', '.join(LETTERS)}, or one order, as in C3, got {key!r}"
                )
            bare = re.sub(r"\\.", "", letter)
            if not letter.strip() or not letter.isascii() or not letter.isprintable() or not _balanced(bare):
                raise QueryError(
                    rf"the letter for {key} must be a LaTeX symbol such as \omega, got {letter!r}"
                )

    def uncut(self) -> Notation:
        return replace(self, first=None)

    def letter(self, key: str) -> str:
        if key not in self.letters:
            return LETTERS[key]
        letter = self.letters[key]
        return letter if _ONE_SYMBOL.fullmatch(letter) else f"{{{letter}}}"

    def name(self, vertex: Vertex) -> str:
        return _name(str(vertex), self.web)

    def names(self, vertices: Iterable[Vertex], separator: str = NEXT) -> str:
        return separator.join(map(self.name, vertices))

    def set(self, vertices: Sequence[Vertex]) -> str:
        return rf"\{{{self.names(vertices)}\}}" if vertices else r"\emptyset"

    def is_compact(self, names: Iterable[str]) -> bool:
        """Whether these names can stand side by side with no comma."""
        return not self.commas and all(len(name) == 1 and name.isascii() and name.isalnum() for name in names)

    def indexed(self, key: str, order: int | None, index: str, exponent: int = 1) -> str:
        """A letter with its index, which goes on the line, in brackets, if it is too wide for a subscript."""
        if f"{key}{order}" in self.letters:  # the letter itself tells the order
            key, order = f"{key}{order}", None
        letter = self.letter(key) + ("" if order is None else f"^{{({order})}}")
        symbol = f"{letter}_{{{index.replace(WITHIN, '')}}}"
        if not self.web and width(symbol) > WIDEST:
            symbol = f"{letter}[{_SEPARATOR.sub(',' + WITHIN, index)}]"
        if exponent == 1:
            return symbol
        return f"{symbol}^{{{exponent}}}" if order is None else f"({symbol})^{{{exponent}}}"

    def parameter(self, parameter: Parameter, exponent: int = 1, *, compact: bool) -> str:
        if parameter.kind == "lam":
            return self.indexed("lam", None, self.names(parameter.names, "" if compact else ","), exponent)
        return self._of_order(parameter.kind, parameter.names, exponent, compact=compact)

    def entry(self, vertices: Sequence[Vertex], *, moments: bool, exponent: int = 1) -> str:
        compact = self.is_compact(map(name_of, vertices))
        return self._of_order(tensor_letter(moments), vertices, exponent, compact=compact)

    def _of_order(self, key: str, vertices: Sequence[Vertex], exponent: int, *, compact: bool) -> str:
        """The paper puts commas in the index. A letter that tells the order goes without, as in s_{12}."""
        separator = "" if compact and f"{key}{len(vertices)}" in self.letters else ","
        return self.indexed(key, len(vertices), self.names(vertices, separator), exponent)

    def subtensor(self, minor: Minor) -> str:
        if minor.size == 1:
            return self.entry([side[0] for side in minor.sides], moments=minor.moments)
        return self.block(minor.sides, moments=minor.moments)

    def block(self, sides: Sides, *, moments: bool) -> str:
        """The subtensor on these sides."""
        if self.is_compact(name_of(vertex) for side in sides for vertex in side):
            written = [WITHIN.join(map(self.name, side)) for side in sides]
        else:
            written = [f"({self.names(side, ',')})" for side in sides]
        return self.indexed(tensor_letter(moments), len(sides), ",".join(written))

    def minor(self, minor: Minor) -> str:
        return self.subtensor(minor) if minor.size == 1 else rf"\det {self.subtensor(minor)}"

    def polynomial(self, value: Expanded, names: Iterable[str] | None = None) -> Iterator[str]:
        """`names` are all that stand nearby, so that neighbouring formulas agree about commas."""
        if names is None:
            names = [name for p in shown_parameters(value, self.form, self.first) for name in p.names]
        return iter_form(value, self.style(names), self.form, self.first)

    def first_lines(self, items: Iterator[T], write: Callable[[T], Formula], noun: str) -> Iterator[Formula]:
        """A line for each item, up to `first`, and the count of the rest."""
        yield from map(write, islice(items, self.first))
        if rest := sum(1 for _ in items):
            yield [omitted(rest, noun)]

    def style(self, names: Iterable[str]) -> Style:
        compact = self.is_compact(names)
        return Style(
            lambda parameter, exponent: self.parameter(parameter, exponent, compact=compact),
            _separator,
            scaling=scaling,
            number=number,
            raised="^{{{}}}".format,
            omitted=_omitted,
            times=TIMES,
            plus=PLUS,
            minus=MINUS,
            fraction=fraction,
        )


@lru_cache(maxsize=1 << 16)
def _name(text: str, web: bool) -> str:
    """A line may break within a name only if it is very long."""
    pieces = name_pieces(name_of(text), web)
    return ("" if sum(map(width, pieces)) <= _WIDEST_NAME else WITHIN).join(pieces)


def fraction(above: FractionPart, below: FractionPart) -> Iterator[str]:
    """One part over the other. TeX cannot break that, so a wide fraction is written with a slash."""
    streams = [iter(part.pieces) for part in (above, below)]
    starts = ["".join(islice(stream, _MOST_PIECES_STACKED)) for stream in streams]
    if all(len(start) < _MOST_PIECES_STACKED * 10 and width(start) <= WIDEST for start in starts):
        return iter([rf"\dfrac{{{unmarked(starts[0])}}}{{{unmarked(starts[1])}}}"])
    above, below = (
        FractionPart(chain([start], stream), part.compound)
        for part, start, stream in zip((above, below), starts, streams, strict=True)
    )
    return slashed(above, below, r"\,\big/\," + COMMA)


def product(factors: list[str]) -> str:
    return _separator(factors).join(factors)


def _separator(factors: list[str]) -> str:
    """A line may break within a product only if it must."""
    return "" if sum(map(width, factors)) <= WIDEST else TIMES


def scaling(coefficient: str) -> str:
    return coefficient if len(coefficient) < 4 else coefficient + TIMES


def number(value: Any) -> str:
    """A rational number that is not negative."""
    if (text := str(value)).isdigit() and len(text) <= _LONGEST_NUMERAL:
        return text
    above, _, below = (WITHIN.join(_DIGITS.findall(part)) for part in text.partition("/"))
    if not below:
        return above
    return f"({above}/{WITHIN}{below})" if WITHIN in above + below else rf"\tfrac{{{above}}}{{{below}}}"


def omitted(count: int, noun: str) -> str:
    return _omitted(more(count, noun))


def _omitted(words: str) -> str:
    return rf"\cdots\ \text{{({words})}}"


def _balanced(source: str) -> bool:
    depth = 0
    for character in source:
        depth += (character == "{") - (character == "}")
        if depth < 0 or character in "$%#&\\":
            return False
    return depth == 0
