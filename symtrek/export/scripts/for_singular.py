"""Singular."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from symtrek.algebra.parametrization import Parametrization
from symtrek.errors import QueryError
from symtrek.export.scripts import common
from symtrek.export.scripts.common import Variable, wrapped
from symtrek.polynomials.forms import Style
from symtrek.polynomials.parameters import Parameter
from symtrek.polynomials.polynomial import Polynomial

_MOST_VARIABLES = 32767
_CHAIN = 1000


def polynomial(value: Polynomial) -> Iterator[str]:
    ring = _ring("R", list(map(Variable.of, common.parameters_of([value]))))
    yield f"// {common.LEGEND}\n{ring}poly "
    yield from _assigned("f", value)


def model(value: Parametrization) -> Iterator[str]:
    coordinates = common.coordinates_of(value)
    rings = _ring("S", coordinates)
    rings += _ring("R", list(map(Variable.of, common.parameters_of(value.entries.values()))))
    yield f"// {common.model_legend(value)}\n{rings}ideal images;\n"
    for i, (coordinate, entry) in enumerate(zip(coordinates, value.entries.values(), strict=True), start=1):
        yield from _assigned(f"images[{i}]", entry)
        yield f" // {coordinate.identifier}\n"
    yield "map parametrization = S, images;\n"
    yield "// The ideal of the model: setring S; ideal I = kernel(R, parametrization);"


def _ring(name: str, variables: list[Variable]) -> str:
    if len(variables) > _MOST_VARIABLES:
        raise QueryError(
            f"Singular takes at most {_MOST_VARIABLES:,} variables, got {len(variables):,}; "
            "try a lower order, a smaller graph or another system"
        )
    # A ring cannot do without a variable.
    return (
        f"ring {name} = 0, ({wrapped([variable.identifier for variable in variables] or ['unused'])}), dp;\n"
    )


def _assigned(target: str, value: Polynomial) -> Iterator[str]:
    for i, chain in enumerate(common.iter_chains(value, _STYLE, _CHAIN)):
        yield f"\n{target} = {target} + ({chain});" if i else f"{target} = {chain};"


def _power(parameter: Parameter, exponent: int) -> str:
    return Variable.of(parameter).identifier + ("" if exponent == 1 else f"^{exponent}")


def _number(value: Any) -> str:
    """Between integers, `/` would drop the remainder."""
    above, _, below = str(value).partition("/")
    return f"number({above})/{below}" if below else above


_STYLE = Style(_power, common.short_product, number=_number)
