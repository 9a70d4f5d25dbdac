"""A polynomial written out a term at a time, in any linear notation: expanded, collected or factored."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, groupby, islice, repeat
from operator import itemgetter
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias, get_args

from flint import fmpq

from symtrek.errors import QueryError
from symtrek.polynomials.packed import PackedTerms, Remembered
from symtrek.polynomials.parameters import Parameter
from symtrek.validation import check_whole_number

if TYPE_CHECKING:
    from symtrek.polynomials.polynomial import Factorization, Polynomial
    from symtrek.polynomials.rational import Expanded

Form: TypeAlias = Literal["expanded", "collected", "factored"]

FORMS: tuple[Form, ...] = get_args(Form)
_FEW_TERMS = 300
_TERMS_AT_ONCE = 100
_FACTORS_AT_ONCE = 10_000


class FractionPart(NamedTuple):
    """A numerator or a denominator in pieces, and whether it needs brackets on one line with the other."""

    pieces: Iterable[str]
    compound: bool

    def bracketed(self) -> Iterable[str]:
        return chain("(", self.pieces, ")") if self.compound else self.pieces


def slashed(above: FractionPart, below: FractionPart, slash: str = "/") -> Iterator[str]:
    """A fraction on one line."""
    return chain(above.bracketed(), [slash], below.bracketed())


@dataclass(frozen=True)
class Style:
    """How one notation writes the parts of a polynomial."""

    spell: Callable[[Parameter, int], str]  # a parameter with its exponent
    separator: Callable[[list[str]], str] = lambda _: "*"  # between the factors of a product like this one
    longest_product: float = math.inf  # a product of more factors is put in nested brackets
    scaling: Callable[[str], str] = "{}*".format  # a number as it stands before a product
    number: Callable[[Any], str] = str  # given FLINT's numbers, which unlike int print at any length
    raised: Callable[[int], str] = "^{}".format
    omitted: Callable[[str], str] = "… ({})".format
    times: str = "*"  # next to a bracket
    plus: str = " + "
    minus: str = " - "
    negative: str = "-"  # before the first term
    fraction: Callable[[FractionPart, FractionPart], Iterator[str]] = slashed

    def product(self, factors: list[str]) -> str:
        separator = self.separator(factors)
        while len(factors) > self.longest_product:
            step = int(self.longest_product)
            factors = [f"({separator.join(factors[i : i + step])})" for i in range(0, len(factors), step)]
        return separator.join(factors)


def iter_form(
    value: Expanded, style: Style, form: Form = "expanded", first: int | None = None
) -> Iterator[str]:
    """The text in short pieces. With `first`, each sum stops after so many terms and counts the rest.

    Of a fraction, the form is that of the numerator, and the denominator is a product of powers.
    """
    polynomial = value.numerator
    if value.denominator_factors:
        above = FractionPart(iter_form(polynomial, style, form, first), len(polynomial) > 1)
        return style.fraction(above, _denominator(value, style, first))
    if form not in FORMS:
        raise QueryError(f"the form of a polynomial must be one of {', '.join(FORMS)}, got {form!r}")
    check_first(first)
    if form == "factored" and len(polynomial) > 1:
        return iter_product(polynomial.factor(), style, first)
    shown = polynomial if first is None else polynomial.head(first)
    pieces = _collected(shown, style) if form == "collected" and shown else _expanded(shown, style)
    if len(shown) == len(polynomial):
        return pieces
    return chain(pieces, [style.plus + style.omitted(more(len(polynomial) - len(shown), "term"))])


def _denominator(value: Expanded, style: Style, first: int | None) -> FractionPart:
    """The product of powers: the single parameters, and then each sum in brackets."""
    factors = sorted(value.denominator_factors, key=lambda pair: pair[0].parameters[0].kind != "lam")
    powers = [style.spell(factor.parameters[0], exponent) for factor, exponent in factors if len(factor) == 1]
    sums = [(_constant_first(f, style, first), exponent) for f, exponent in factors if len(f) > 1]
    if not powers and [exponent for _, exponent in sums] == [1]:
        return FractionPart(sums[0][0], compound=True)
    pieces: list[Iterable[str]] = [[style.product(powers)]]
    for i, (terms, exponent) in enumerate(sums):
        closing = ")" if exponent == 1 else ")" + style.raised(exponent)
        pieces += [[style.times + "(" if i or powers else "("], terms, [closing]]
    return FractionPart(chain.from_iterable(pieces), compound=len(factors) > 1)


def _constant_first(factor: Polynomial, style: Style, first: int | None) -> Iterator[str]:
    """A short sum with a constant term begins with it, as det(I − Λ) is usually written."""
    if len(factor) > (first or _FEW_TERMS) or factor.portion(len(factor) - 1, len(factor)).degree:
        return iter_form(factor, style, first=first)
    return _as_sum(reversed(list(_signed_terms(factor, style))), style)


def shown_parameters(value: Expanded, form: Form, first: int | None) -> list[Parameter]:
    """The parameters in the terms that `iter_form` writes."""
    parts = [value.numerator, *(factor for factor, _ in value.denominator_factors)]
    whole = first is None or form == "factored"
    return [p for part in parts for p in (part if whole else part.head(first or 0)).parameters]


def check_first(first: int | None) -> None:
    if first is not None:
        check_whole_number("first", first, 1)


def more(count: int, noun: str) -> str:
    return f"{count:,} more {noun}{'s' * (count != 1)}"


def in_blocks(pieces: Iterable[str]) -> Iterator[str]:
    """The same text in fewer and longer pieces, for a reader that spends time on each."""
    rest = iter(pieces)
    while some := list(islice(rest, _TERMS_AT_ONCE)):
        yield "".join(some)


class _Coefficients:
    """The coefficients of one polynomial as text, each with the sign that joins it to the term before."""

    def __init__(self, style: Style, denominator: int) -> None:
        def written(numerator: int, *, alone: bool) -> str:
            size, sign = fmpq(abs(numerator), denominator), style.minus if numerator < 0 else style.plus
            return sign + (
                style.number(size) if alone else "" if size == 1 else style.scaling(style.number(size))
            )

        self._alone = Remembered(lambda numerator: written(numerator, alone=True))
        self._before_product = Remembered(lambda numerator: written(numerator, alone=False))

    def signed(self, terms: Iterable[tuple[int, str]]) -> list[str]:
        """Each term, from the numerator of its coefficient and the text of its product, if it has one."""
        alone, before = self._alone, self._before_product
        return [before[number] + product if product else alone[number] for number, product in terms]


def _as_sum(terms: Iterator[str], style: Style) -> Iterator[str]:
    """Terms that each begin with a joining sign, as a sum that begins with the first of them."""
    first = next(terms, "0")
    leading = style.negative + first[len(style.minus) :] if first.startswith(style.minus) else first
    return chain([leading.removeprefix(style.plus)], terms)


def _expanded(polynomial: Polynomial, style: Style) -> Iterator[str]:
    return _as_sum(_signed_terms(polynomial, style), style)


def _signed_terms(polynomial: Polynomial, style: Style) -> Iterator[str]:
    coefficients = _Coefficients(style, polynomial.parts[2])
    batches = _products(polynomial, style, [(True, False)])
    return chain.from_iterable(coefficients.signed(zip(*batch, strict=True)) for batch in batches)


def _collected(polynomial: Polynomial, style: Style) -> Iterator[str]:
    coefficients = _Coefficients(style, polynomial.parts[2])
    batches = _products(polynomial, style, [(True,), (False,)])
    terms = chain.from_iterable(zip(*batch, strict=True) for batch in batches)

    def signed(members: Iterator[tuple[int, str, str]]) -> Iterator[list[str]]:
        while some := coefficients.signed(map(itemgetter(0, 1), islice(members, _TERMS_AT_ONCE))):
            yield some

    def groups() -> Iterator[Iterable[str]]:
        for noise, group in groupby(terms, itemgetter(2)):
            start = list(islice(group, 2))
            if len(start) == 1:
                number, weights, _ = start[0]
                yield coefficients.signed([(number, style.product(list(filter(None, [weights, noise]))))])
                continue
            members = chain.from_iterable(signed(chain(start, group)))  # noqa: B031
            closing = ")" + style.times + noise
            yield chain([style.plus + "("], _as_sum(members, style), [closing]) if noise else members

    return _as_sum(chain.from_iterable(groups()), style)


def _products(polynomial: Polynomial, style: Style, kinds: list[tuple[bool, ...]]) -> Iterator[list[Any]]:
    """In batches: the numerators of the coefficients, and for each of `kinds` a product for each term.

    A kind lists what its product holds, in order: True for the edge weights, and False for the noise.
    """
    ring, numerator, _ = polynomial.parts
    if len(polynomial) > _FEW_TERMS and (
        len(ring.parameters) <= style.longest_product or polynomial.degree <= style.longest_product
    ):
        yield from _products_by_words(polynomial, style, kinds)
        return
    terms, spell = ring.terms(numerator), cache(style.spell) if len(polynomial) > 3 else style.spell
    while some := list(islice(terms, 1 + _FACTORS_AT_ONCE // max(len(ring.parameters), 1))):
        batch: list[Any] = [[number for number, _ in some]]
        for kind in kinds:
            factors = (
                [spell(p, e) for is_weight in kind for p, e in powers if (p.kind == "lam") is is_weight]
                for _, powers in some
            )
            batch.append(list(map(style.product, factors)))
        yield batch


def _products_by_words(
    polynomial: Polynomial, style: Style, kinds: list[tuple[bool, ...]]
) -> Iterator[list[Any]]:
    """The same, spelling each word of packed exponents once. So all products have one separator."""
    ring, numerator, _ = polynomial.parts
    packed, parameters, spell = PackedTerms(numerator), ring.parameters, cache(style.spell)
    highest = [spell(p, int(e)) for p, e in zip(parameters, numerator.degrees(), strict=True) if e > 0]
    widest = [max(highest, key=len)] * len(highest)
    separator = style.separator(widest)
    # FLINT is slow to find the degree, and mostly that of the first term settles the matter.
    if separator != style.separator(widest[: polynomial.head(1).degree]):
        separator = style.separator(widest[: polynomial.degree])
    without_first_separator = itemgetter(slice(len(separator), None))

    @cache
    def spellings(place: int, is_weight: bool) -> Remembered[str] | None:
        wanted = {v for v in packed.variables_at(place) if (parameters[v].kind == "lam") is is_weight}

        def spelled(word: int) -> str:
            return "".join(
                [separator + spell(parameters[v], e) for v, e in packed.powers(place, word) if v in wanted]
            )

        return Remembered(spelled) if wanted else None

    for coefficients, words in packed.batches():
        batch: list[Any] = [coefficients]
        for kind in kinds:
            tables = [(spellings(place, is_weight), words[place]) for is_weight in kind for place in words]
            parts = _spelled_columns([(table, column) for table, column in tables if table is not None])
            products = map("".join, zip(*parts, strict=True)) if parts else repeat("", len(coefficients))
            batch.append(map(without_first_separator, products) if separator else products)
        yield batch


def _spelled_columns(columns: list[tuple[Remembered[str], Sequence[int]]]) -> list[Iterable[str]]:
    """The text of each word. Early words seldom change, so neighbours that do not are joined just once."""
    parts: list[Iterable[str]] = []
    for constant, run in groupby(columns, lambda pair: pair[1][1:] == pair[1][:-1]):
        tables, words = zip(*run, strict=True)
        if constant:
            parts.append(
                repeat(
                    "".join([table[word[0]] for table, word in zip(tables, words, strict=True)]),
                    len(words[0]),
                )
            )
        else:
            parts += [map(table.__getitem__, word) for table, word in zip(tables, words, strict=True)]
    return parts


def iter_product(factorization: Factorization, style: Style, first: int | None = None) -> Iterator[str]:
    """The number and the single parameters as one term, then each sum in brackets."""
    constant, factors = factorization
    powers = [(factor.parameters[0], exponent) for factor, exponent in factors if len(factor) == 1]
    sums = [(factor, exponent) for factor, exponent in factors if len(factor) > 1]
    bare = bool(sums) and not powers and abs(constant) == 1
    if bare and [exponent for _, exponent in sums] == [1]:
        yield from iter_form(sums[0][0] * constant, style, first=first)
        return
    if not bare:
        powers.sort(key=lambda power: (power[0].kind != "lam", power[0].sort_key()))
        term = constant.numerator, style.product([style.spell(*power) for power in powers])
        yield from _as_sum(iter(_Coefficients(style, constant.denominator).signed([term])), style)
    elif constant < 0:
        yield style.negative
    for i, (factor, exponent) in enumerate(sums):
        yield "(" if bare and not i else style.times + "("
        yield from iter_form(factor, style, first=first)
        yield ")" if exponent == 1 else ")" + style.raised(exponent)
