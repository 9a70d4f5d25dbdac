"""An expression with the model put in, expanded exactly."""

from __future__ import annotations

from dataclasses import dataclass

from symtrek.algebra.expander import expand_minor
from symtrek.algebra.hyperdeterminant import dense_determinant
from symtrek.algebra.model import Model
from symtrek.expressions.exact import Exact
from symtrek.expressions.tree import Entry, Expression, subtensor_sides
from symtrek.graphs.minor import Minor
from symtrek.limits import Budget
from symtrek.polynomials.parameters import Parameter
from symtrek.polynomials.polynomial import Polynomial
from symtrek.polynomials.rational import Expanded


class Substitution(Exact):
    """Exact arithmetic in which an entry is its polynomial, or its rational function, under a model.

    Several substitutions for one model may share the dictionary `expanded` of the entries expanded so far.
    """

    def __init__(
        self, model: Model, budget: Budget, expanded: dict[Entry | Parameter, Expanded] | None = None
    ) -> None:
        super().__init__(budget)
        self._model = model
        self._variables = {} if expanded is None else expanded

    def leaf(self, expression: Expression) -> Expanded | None:
        """The determinant of a subtensor is far quicker to expand whole than from its entries."""
        sides = subtensor_sides(expression)
        if sides and all(len(set(side)) == len(side) for side in sides):
            return self._minor(sides, moments=expression.parts[0].detail.moments)
        return super().leaf(expression)

    def variable(self, variable: Entry | Parameter) -> Expanded:
        if variable not in self._variables:
            self._variables[variable] = (
                self._minor([[name] for name in variable.names], moments=variable.moments)
                if isinstance(variable, Entry)
                else Polynomial.product([variable], int(self._model.has(variable)))
            )
        return self._variables[variable]

    def determinant(self, cells: list[Expanded], size: int, order: int) -> Expanded:
        counted = [0 if cell.is_zero else _Counted(cell, self) for cell in cells]
        value = dense_determinant(counted, size, order, self.budget)
        return value.polynomial if isinstance(value, _Counted) else Polynomial.of(0)

    def _minor(self, sides: list[list[str]], *, moments: bool) -> Expanded:
        return self.held(expand_minor(Minor.of(self._model.graph, sides, moments=moments), self.budget))


@dataclass(frozen=True, slots=True, eq=False)
class _Counted:
    """A cell of a determinant, whose operators work under the limits."""

    polynomial: Expanded
    arithmetic: Substitution

    def __add__(self, other: _Counted) -> _Counted:
        return _Counted(self.arithmetic.sum([self.polynomial, other.polynomial]), self.arithmetic)

    def __mul__(self, other: _Counted | int) -> _Counted:
        factor = other.polynomial if isinstance(other, _Counted) else Polynomial.of(other)
        return _Counted(self.arithmetic.product([self.polynomial, factor]), self.arithmetic)

    def __neg__(self) -> _Counted:
        return _Counted(-self.polynomial, self.arithmetic)
