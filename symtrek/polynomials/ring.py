"""FLINT's integer polynomials in a chosen set of parameters."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cache

from flint import fmpz, fmpz_mpoly, fmpz_mpoly_ctx

from symtrek.polynomials.parameters import Parameter

Power = tuple[Parameter, int]

_TERM = re.compile(r"(-?) ?([0-9x][^ ]*)")
_WIDEST_PROJECTION = 20_000  # FLINT moves a term between rings through a full matrix, one cell per pair


@cache
def _context(variables: int) -> fmpz_mpoly_ctx:
    return fmpz_mpoly_ctx.get(("x", max(variables, 1)), "lex")


class Ring:
    """The parameters that one question touches, in an order that all rings share."""

    __slots__ = ("context", "parameters", "position")

    def __init__(self, parameters: Iterable[Parameter]) -> None:
        self.parameters = tuple(sorted(set(parameters), key=Parameter.sort_key))
        self.position = {parameter: i for i, parameter in enumerate(self.parameters)}
        self.context = _context(len(self.parameters))

    def gen(self, parameter: Parameter) -> fmpz_mpoly:
        return self.context.gen(self.position[parameter])

    def terms(self, element: fmpz_mpoly) -> Iterator[tuple[int, list[Power]]]:
        """Each coefficient with its powers.

        FLINT's own text lists only the variables present, so reading it is several times faster than asking
        for exponent vectors, and thousands of times faster in a wide ring.
        """
        powers: dict[str, Power] = {}
        for term in _TERM.finditer(str(element) if element else ""):
            sign, body = term.groups()
            factors = body.split("*")
            coefficient = 1 if body[0] == "x" else int(fmpz(factors.pop(0)))
            try:
                monomial = [powers[factor] for factor in factors]
            except KeyError:
                for factor in factors:
                    variable, _, exponent = factor[1:].partition("^")
                    powers[factor] = self.parameters[int(variable)], int(exponent or 1)
                monomial = [powers[factor] for factor in factors]
            yield -coefficient if sign else coefficient, monomial

    def from_terms(self, terms: Iterable[tuple[int, Iterable[Power]]]) -> fmpz_mpoly:
        """The inverse of `terms`. The monomials must differ from each other."""
        coefficients = {}
        for coefficient, powers in terms:
            exponents = [0] * self.context.nvars()
            for parameter, exponent in powers:
                exponents[self.position[parameter]] += exponent
            coefficients[tuple(exponents)] = coefficient
        return self.context.from_dict(coefficients)

    def adopt(self, element: fmpz_mpoly, home: Ring) -> fmpz_mpoly:
        """The same polynomial in this ring, which must hold every parameter that occurs in it."""
        if home.parameters == self.parameters:
            return element
        cells = len(home.parameters) * len(self.parameters)
        if home.context is self.context or not 0 < cells <= _WIDEST_PROJECTION:
            return self.from_terms(home.terms(element))
        places: dict[str | int, str | int] = {
            i: self.position.get(parameter, 0) for i, parameter in enumerate(home.parameters)
        }
        return element.project_to_context(self.context, places)


def portion(element: fmpz_mpoly, start: int, stop: int) -> fmpz_mpoly:
    """The terms from `start` up to `stop`, at a cost that does not depend on the others."""
    places = range(start, min(stop, len(element)))
    return element.context().from_dict({element.monomial(i): element.coefficient(i) for i in places})
