"""Macaulay2, with the variables of its GraphicalModels package: `l_(i,j)`, `p_(i,j)` and `s_(i,j)`."""

from __future__ import annotations

from collections.abc import Iterator

from symtrek.algebra.parametrization import Parametrization
from symtrek.export.scripts import common
from symtrek.export.scripts.common import LONGEST_CHAIN, Variable, wrapped
from symtrek.expressions.script_names import macaulay2_index
from symtrek.names import name_key
from symtrek.polynomials.forms import Style
from symtrek.polynomials.polynomial import Polynomial
from symtrek.polynomials.rational import Expanded


def polynomial(value: Expanded) -> Iterator[str]:
    yield f"-- {common.LEGEND}\n"
    yield _ring("R", list(map(Variable.of, common.parameters_of([value]))))
    yield "f = "
    yield from common.over_denominator(value, _sum, "^")
    yield ";"


def model(value: Parametrization) -> Iterator[str]:
    yield f"-- {common.model_legend(value)}\n"
    yield _ring("R", list(map(Variable.of, common.parameters_of(value.entries.values()))))
    coordinates = common.coordinates_of(value)
    yield _ring("S", coordinates)
    yield f"parametrization = map({'R' if value.graph.is_acyclic else 'frac R'}, S, {{"
    for i, (coordinate, entry) in enumerate(zip(coordinates, value.entries.values(), strict=True)):
        yield f"{',' if i else ''}\n  {_variable(coordinate)} => "
        yield from common.over_denominator(entry, _sum, "^")
    yield "\n});\n-- The ideal of the model: I = kernel parametrization"


def ideal(value: common.Equations) -> Iterator[str]:
    yield f"-- {value.legend}\n{_ring('S', value.coordinates())}I = ideal("
    count = 0
    for count, generator in enumerate(value.iter_sums(_variable), start=1):
        yield f"{',' if count > 1 else ''}\n  {generator}"
    yield "\n);" if count else "0_S);"


def _ring(name: str, variables: list[Variable]) -> str:
    """A letter that already has a value could not name a variable, so each is cleared first."""
    letters = dict.fromkeys(variable.letter for variable in variables)
    cleared = " ".join(f"{letter} = symbol {letter};" for letter in letters)
    return f"{cleared}\n{name} = QQ[{wrapped(list(map(_variable, variables)))}];\n".lstrip()


def _sum(value: Polynomial) -> Iterator[str]:
    chains = common.iter_chains(value, _STYLE)
    if not value.parameters:
        yield f"promote({next(chains)}, R)"
    elif len(value) <= LONGEST_CHAIN:
        chain = next(chains)
        yield f"({chain})" if "\n" in chain else chain
    else:
        yield "sum {"
        yield from (f"{',' if i else ''}\n    {chain}" for i, chain in enumerate(chains))
        yield "}"


def _variable(variable: Variable) -> str:
    """A symmetric index is in the order of GraphicalModels, and Macaulay2 sorts strings without case."""
    names = variable.names
    if variable.letter != "l":
        names = tuple(sorted(names, key=lambda name: name_key(name.lower())))
    return f"{variable.letter}_({','.join(map(macaulay2_index, names))})"


_STYLE = Style(common.speller(_variable, "^"), longest_product=LONGEST_CHAIN)
