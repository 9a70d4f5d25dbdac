"""An expression with the model put in, at a point."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import reduce

from symtrek.algebra.error_bounds import Bounds, Extent, ZeroAtPoints
from symtrek.algebra.model import Model
from symtrek.algebra.model_at import ModelAt
from symtrek.algebra.zero_test import (
    NonzeroAt,
    check_determinant,
    iter_random_points,
    residue_determinant,
    zero_test,
)
from symtrek.errors import QueryError
from symtrek.expressions.text import short_text
from symtrek.expressions.tree import Entry, Expression, compute, divisors_in, variables_in
from symtrek.limits import Budget
from symtrek.polynomials.moment_formula import MomentFormula
from symtrek.polynomials.parameters import Parameter
from symtrek.validation import check_whole_number

_FEWEST_VERTICES_TO_PREPARE = 50  # on a smaller graph, entries are as quick one by one


def evaluate_expression(
    model: Model, expression: Expression, *, seed: int, budget: Budget
) -> NonzeroAt | ZeroAtPoints:
    """The zero test of an expression whose divisors are known not to vanish."""
    return evaluate_at(model, expression, iter_random_points(model, seed, budget))


def evaluate_at(model: Model, expression: Expression, points: Iterator[ModelAt]) -> NonzeroAt | ZeroAtPoints:
    """The same test at random points that the caller has drawn, and that other expressions may share."""

    def extent() -> Extent:
        return compute([expression], bounds_for(model, [expression]))[0].extent

    return zero_test(lambda at: residues([expression], at)[0], extent, points)


def residues(expressions: Sequence[Expression], at: ModelAt) -> list[int]:
    """The values at one point. Raises `ZeroDivisionError` if a denominator is zero there."""
    if len(at.model.graph.vertices) >= _FEWEST_VERTICES_TO_PREPARE:
        by_order = defaultdict(list)
        for entry in variables_in(expressions):
            if isinstance(entry, Entry) and not entry.moments:
                by_order[len(entry.names)].append(tuple(map(at.model.graph.index, entry.names)))
        for indices in by_order.values():
            at.prepare(indices)
    return compute(expressions, _Residues(at))


def bounds_for(model: Model, expressions: Sequence[Expression]) -> Bounds:
    """The arithmetic of error bounds for these expressions."""
    names = {name for variable in variables_in(expressions) for name in variable.names}
    return Bounds(model.graph, map(model.graph.index, names))


def check_expressions(model: Model, expressions: Sequence[Expression], *, seed: int, budget: Budget) -> None:
    """Refuse an unknown vertex, a weight written backwards, and a divisor that vanishes on the model.

    A value that is not zero proves that a divisor does not vanish. Inner divisors are tested first.
    """
    check_whole_number("seed", seed, 0)
    variables = variables_in(expressions)
    for name in dict.fromkeys(name for variable in variables for name in variable.names):
        model.graph.index(name)
    for variable in variables:
        if isinstance(variable, Parameter):
            model.has(variable)
    for divisor in divisors_in(expressions):
        if isinstance(found := evaluate_expression(model, divisor, seed=seed, budget=budget), ZeroAtPoints):
            raise QueryError(
                f"the denominator {short_text(divisor)} vanishes on this graph's model, so the quotient is "
                f"not defined; it is {found.sentence}"
            )


class _Residues:
    """The arithmetic of values at one point."""

    def __init__(self, at: ModelAt) -> None:
        self._at = at
        self._prime = at.prime
        self._noise_moment = MomentFormula(at.noise, at.budget)

    def number(self, number: Fraction) -> int:
        return number.numerator * self.power(number.denominator, -1) % self._prime

    def variable(self, variable: Entry | Parameter) -> int:
        at = self._at
        index = tuple(map(at.model.graph.index, variable.names))
        if isinstance(variable, Entry):
            return int(at.moment(index) if variable.moments else at.cumulant(index))
        if not at.model.has(variable):
            return 0
        return int(self._noise_moment(index) if variable.kind == "phi" else at.value(variable)) % self._prime

    def sum(self, parts: list[int]) -> int:
        return sum(parts) % self._prime

    def product(self, parts: list[int]) -> int:
        return reduce(lambda left, right: left * right % self._prime, parts)

    def power(self, base: int, exponent: int) -> int:
        if exponent < 0 and not base % self._prime:
            raise ZeroDivisionError
        return pow(base, exponent, self._prime)

    def determinant(self, cells: list[int], size: int, order: int) -> int:
        check_determinant(size, order, self._at.budget)
        return residue_determinant(cells, size, order, self._prime, self._at.budget)
