"""Singular."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from itertools import chain
from operator import attrgetter
from typing import Any

from symtrek.algebra.parametrization import Parametrization
from symtrek.errors import QueryError
from symtrek.export.scripts import common
from symtrek.export.scripts.common import Variable, wrapped
from symtrek.polynomials.forms import Style
from symtrek.polynomials.polynomial import Polynomial
from symtrek.polynomials.rational import Expanded

_MOST_VARIABLES = 32767
_USUAL_EXPONENT = 32767
_HIGHEST_EXPONENT = 2**31 - 1
_TERMS_IN_A_STATEMENT = 1000

_identifier = attrgetter("identifier")


def polynomial(value: Expanded) -> Iterator[str]:
    """Singular's polynomials have no quotients, so a fraction is `f` over `denominator_of_f`."""
    ring = _ring("R", list(map(Variable.of, common.parameters_of([value]))), _highest_exponent([value]))
    yield f"// {common.LEGEND}\n{ring}poly "
    yield from _assigned("f", value.numerator)
    if value.denominator_factors:
        yield "\npoly denominator_of_f = 1; poly factor_of_f;"
    for factor, exponent in value.denominator_factors:
        yield from chain("\n", _assigned("factor_of_f", factor))
        yield f"\ndenominator_of_f = denominator_of_f * factor_of_f^{exponent};"


def model(value: Parametrization) -> Iterator[str]:
    """With cycles, the variables u_1, u_2, … are the reciprocals of the denominators, in a quotient ring."""
    coordinates, entries = common.coordinates_of(value), value.entries.values()
    factors = dict.fromkeys(factor for entry in entries for factor, _ in entry.denominator_factors)
    reciprocals = {factor: Variable("u", (str(i),)) for i, factor in enumerate(factors, start=1)}
    variables = [*map(Variable.of, common.parameters_of(entries)), *reciprocals.values()]
    rings = _ring("S", coordinates) + _ring("P" if factors else "R", variables, _highest_exponent(entries))
    yield f"// {common.model_legend(value)}\n{rings}"
    if factors:
        yield "// u: the reciprocals of the determinants of I - Lambda on the cycles\nideal reciprocals;\n"
        for i, factor in enumerate(factors, start=1):
            yield from _assigned(f"reciprocals[{i}]", factor)
            yield f" reciprocals[{i}] = u_{i} * reciprocals[{i}] - 1;\n"
        yield "qring R = std(reciprocals);\n"
    yield "ideal images;\n"
    for i, (coordinate, entry) in enumerate(zip(coordinates, entries, strict=True), start=1):
        yield from _assigned(f"images[{i}]", entry.numerator)
        for factor, exponent in entry.denominator_factors:
            yield f" images[{i}] = images[{i}] * {reciprocals[factor].identifier}^{exponent};"
        yield f" // {coordinate.identifier}\n"
    yield "map parametrization = S, images;\n"
    yield "// The ideal of the model: setring S; ideal I = kernel(R, parametrization);"


def ideal(value: common.Equations) -> Iterator[str]:
    yield f"// {value.legend}\n{_ring('S', value.coordinates())}ideal I;"
    for i, generator in enumerate(value.iter_sums(_identifier), start=1):
        yield f"\nI[{i}] = {generator};"


def _highest_exponent(values: Collection[Expanded]) -> int:
    def highest(polynomial: Polynomial) -> int:
        return int(max(polynomial.parts[1].degrees()))

    below = (sum(highest(f) * exponent for f, exponent in value.denominator_factors) for value in values)
    return max([*(highest(value.numerator) for value in values), *below], default=0)


def _ring(name: str, variables: list[Variable], exponent: int = 0) -> str:
    """Singular fixes the room for exponents when a ring is made, and must be told if they are high."""
    if exponent > _HIGHEST_EXPONENT:
        raise QueryError(f"Singular takes exponents up to {_HIGHEST_EXPONENT:,}, got {exponent:,}")
    ordering = "dp" if exponent <= _USUAL_EXPONENT else f"(dp, L({exponent}))"
    if len(variables) > _MOST_VARIABLES:
        raise QueryError(
            f"Singular takes at most {_MOST_VARIABLES:,} variables, got {len(variables):,}; "
            "try a lower order, a smaller graph or another system"
        )
    # A ring cannot do without a variable.
    identifiers = [variable.identifier for variable in variables] or ["unused"]
    return f"ring {name} = 0, ({wrapped(identifiers)}), {ordering};\n"


def _assigned(target: str, value: Polynomial) -> Iterator[str]:
    for i, terms in enumerate(common.iter_chains(value, _STYLE, _TERMS_IN_A_STATEMENT)):
        yield f"\n{target} = {target} + ({terms});" if i else f"{target} = {terms};"


def _number(value: Any) -> str:
    """Between integers, `/` would drop the remainder."""
    above, _, below = str(value).partition("/")
    return f"number({above})/{below}" if below else above


_STYLE = Style(common.speller(_identifier, "^"), longest_product=common.LONGEST_CHAIN, number=_number)
