"""Constraints that the user wrote, as polynomials in the cumulants."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from math import lcm
from typing import Any

from symtrek.algebra.identity import expand
from symtrek.errors import QueryError, TooLarge
from symtrek.expressions import tree
from symtrek.expressions.conversion import as_expression
from symtrek.expressions.formal import FormalTerms
from symtrek.expressions.text import short_text, variable_text
from symtrek.expressions.tree import Entry, Expression, subtensor_sides, variables_in
from symtrek.graphs.graph import Graph
from symtrek.graphs.minor import Minor
from symtrek.implications.constraints import Constraint
from symtrek.inference.restriction import MOST_ENTRIES, Flattening, Restriction, form_of
from symtrek.names import name_key, name_of, quoted

_MOST_TERMS = 100_000
_HIGHEST_DEGREE = 20


def restrictions_of(given: Sequence[Any], timeout: float | None) -> list[Restriction]:
    """Each is an expression, an equation, a `Minor`, or what `constraints` or `ideal` gives."""
    expressions = list(map(_expression_of, given))
    entries = []
    for variable in variables_in(expressions):
        if not isinstance(variable, Entry):
            raise QueryError(
                f"{variable_text(variable)} is a parameter, which data do not give; "
                "write a constraint in C[...] and N[...] alone"
            )
        entries.append(variable)
    names = tuple(sorted({name for entry in entries for name in entry.names}, key=name_key))
    restrictions = []
    for value, expression in zip(given, expressions, strict=True):
        reason = value.reason if isinstance(value, Constraint) else None
        restrictions.append(Restriction(names, _form(expression, names, timeout), reason, written=expression))
    return restrictions


def _expression_of(value: Any) -> Expression:
    minor = value.minor if isinstance(value, Constraint) else value
    if isinstance(minor, Minor):
        return tree.minor([list(map(name_of, side)) for side in minor.sides], moments=minor.moments)
    return as_expression(getattr(value, "polynomial", value))


def _form(expression: Expression, names: tuple[str, ...], timeout: float | None) -> FormalTerms | Flattening:
    sides = subtensor_sides(expression)
    if sides and len(sides) == 2 and all(len(set(side)) == len(side) for side in sides):
        rows, columns = (tuple(map(names.index, side)) for side in sides)
        return form_of(rows, tuple(zip(columns)))
    terms = _numerator(expression, names, timeout)
    if not any(terms):
        raise QueryError(
            f"{short_text(expression)} is {'never zero' if terms else 'zero whatever the data'}, "
            "so there is nothing to test"
        )
    first, *others = (Counter(chain(*term)) for term in terms)
    for other in others:
        if uneven := (first - other) + (other - first):
            name = quoted(names[min(uneven)])
            raise QueryError(
                f"whether {short_text(expression)} is zero depends on the unit of {name}; "
                f"a test needs {name} to occur equally often in every term"
            )
    return terms


def _numerator(expression: Expression, names: tuple[str, ...], timeout: float | None) -> FormalTerms:
    """A quotient is zero where its numerator is, and the numerator stays tame if the denominator is small.

    On a graph with one multidirected edge and nothing else, each cumulant is its own free parameter.
    """
    used = {name for variable in variables_in([expression]) for name in variable.names}
    free = Graph(multidirected=[sorted(used)] if len(used) > 1 else [], vertices=sorted(used))
    too_large = TooLarge(
        f"{short_text(expression)} is too large to test: the limits are {_MOST_TERMS:,} terms, "
        f"{MOST_ENTRIES:,} different entries and degree {_HIGHEST_DEGREE}"
    )
    try:
        numerator = expand(free, expression, max_terms=_MOST_TERMS, timeout=timeout).in_cumulants().numerator
    except TooLarge:
        raise too_large from None
    if len(numerator.parameters) > MOST_ENTRIES or numerator.degree > _HIGHEST_DEGREE:
        raise too_large
    terms = list(numerator.terms())
    scale = lcm(*(coefficient.denominator for coefficient, _ in terms))
    index = {
        parameter: tuple(sorted(map(names.index, parameter.names))) for parameter in numerator.parameters
    }
    return {
        tuple(sorted(index[parameter] for parameter, power in powers for _ in range(power))): int(c * scale)
        for c, powers in terms
    }
