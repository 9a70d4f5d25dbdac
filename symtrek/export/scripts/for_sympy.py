"""Python that needs only SymPy. Its symbols are those of `lam`, `eps`, `phi`, `C` and `N`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from operator import attrgetter
from typing import Any

from flint import fmpz

from symtrek.algebra.parametrization import Parametrization
from symtrek.export.scripts import common
from symtrek.export.scripts.common import Variable, wrapped
from symtrek.names import label_of, name_of
from symtrek.polynomials.forms import Style, in_blocks, iter_form
from symtrek.polynomials.parameters import Parameter
from symtrek.polynomials.polynomial import Polynomial
from symtrek.polynomials.rational import Expanded
from symtrek.wording import tensor_letter

_LONGEST_DECIMAL = 4000  # Python refuses a much longer one

_identifier = attrgetter("identifier")


def polynomial(value: Expanded) -> Iterator[str]:
    yield f"# {common.LEGEND}\nfrom sympy import Add, Rational, Symbol\n\n"
    yield from _symbols(common.parameters_of([value]))
    yield "\nf = "
    yield from common.over_denominator(value, _sum, "**")


def model(value: Parametrization) -> Iterator[str]:
    letter = tensor_letter(value.moments)
    yield f"# {common.LEGEND}\nfrom sympy import Add, IndexedBase, Rational, Symbol\n\n"
    yield from _symbols(common.parameters_of(value.entries.values()))
    yield f"\n{letter} = IndexedBase({letter!r})\nparametrization = {{\n"
    for index, entry in value.entries.items():
        yield f"    {_entry(letter, map(name_of, index))}: "
        yield from common.over_denominator(entry, _sum, "**")
        yield ",\n"
    yield "}"


def ideal(value: common.Equations) -> Iterator[str]:
    letter = tensor_letter(value.moments)
    yield f"# I lists {value.meaning}\nfrom sympy import IndexedBase, Symbol\n\n"
    yield f"{letter} = IndexedBase({letter!r})\n"
    yield from (f"{v.identifier} = {_entry(letter, v.names)}\n" for v in value.coordinates())
    yield "I = ["
    for generator in value.iter_sums(_identifier):
        yield f"\n    {generator.replace('^', '**')},"
    yield "\n]"


def _entry(letter: str, names: Iterable[str]) -> str:
    labels = map(label_of, names)
    indices = (str(label) if isinstance(label, int) else f"Symbol({label!a})" for label in labels)
    return f"{letter}[{', '.join(indices)}]"


def _symbols(parameters: list[Parameter]) -> Iterator[str]:
    identifiers = [Variable.of(parameter).identifier for parameter in parameters]
    for identifier, parameter in zip(identifiers, parameters, strict=True):
        yield f"{identifier} = Symbol({parameter.symbol_name!a})\n"
    yield f"parameters = [{wrapped(identifiers)}]\n"


def _sum(value: Polynomial) -> Iterator[str]:
    """SymPy sorts a sum anew at every `+`, so the terms are given to it all at once."""
    terms = iter_form(value, _STYLE)
    if len(value) <= 1:
        yield next(terms) if value.parameters else f"Rational({next(terms)})"
    else:
        yield "Add("
        yield from in_blocks(f"\n        {term.lstrip()}," for term in terms)
        yield "\n    )"


def _number(value: Any) -> str:
    parts = [hex(int(fmpz(part))) if len(part) > _LONGEST_DECIMAL else part for part in str(value).split("/")]
    return parts[0] if len(parts) == 1 else f"Rational({', '.join(parts)})"


_STYLE = Style(
    common.speller(_identifier, "**"),
    longest_product=common.LONGEST_CHAIN,
    number=_number,
    plus=" ",
    minus=" -",
)
