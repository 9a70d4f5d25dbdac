"""A formula with the model put in, expanded exactly."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce

from symtrek.algebra.expander import expand_minor
from symtrek.algebra.hyperdeterminant import dense_determinant
from symtrek.graphs.graph import Graph
from symtrek.graphs.minor import Minor
from symtrek.limits import Budget
from symtrek.polynomials.formula import Entry, Formula, bottom_up, compute, subtensor_sides
from symtrek.polynomials.parameters import Parameter
from symtrek.polynomials.polynomial import Polynomial, _in_one_ring

_WORK_PER_TERM = 40  # all steps together may handle this many times the limit on terms
_WORK_PER_STEP = 200  # what Python adds to each, in terms
_LEAST_WORK = 1_000_000


def has_parameter(graph: Graph, parameter: Parameter) -> bool:
    """Whether the model leaves it free. The others are zero, as in the matrix Λ and in Definition 30."""
    dag = graph.indexed
    vertices = list(map(graph.index, parameter.names))
    if parameter.kind == "lam":
        return vertices[0] in dag.parents[vertices[1]]
    members = set(vertices)
    edges = dag.multidirected_at[vertices[0]]
    return len(members) == 1 or any(members.issubset(dag.multidirected[edge]) for edge in edges)


class Substitution:
    """Exact arithmetic that counts its work, so that many small steps meet the limit as a large one would."""

    def __init__(self, graph: Graph, budget: Budget) -> None:
        self._graph = graph
        self._budget = budget
        self._work_left = max(budget.max_terms * _WORK_PER_TERM, _LEAST_WORK)
        self._variables: dict[Entry | Parameter, Polynomial] = {}

    def expand(self, formula: Formula) -> Polynomial:
        # The determinant of a subtensor is far quicker to expand whole than from its entries.
        leaves: dict[Formula, Polynomial] = {}

        def unexpanded_parts(part: Formula) -> Sequence[Formula]:
            if sides := subtensor_sides(part):
                leaves[part] = self._minor(sides, moments=part.parts[0].detail.moments)
            elif not part.parts:
                (leaves[part],) = compute([part], self)
            return () if part in leaves else part.parts

        for _ in bottom_up([formula], unexpanded_parts):
            self._budget.check_time()
        distinct = {id(leaf): leaf for leaf in leaves.values()}
        moved = dict(zip(distinct, _in_one_ring(list(distinct.values()))[1], strict=True))
        return compute([formula], self, {part: moved[id(leaf)] for part, leaf in leaves.items()})[0]

    def number(self, number: Fraction) -> Polynomial:
        return Polynomial.of(number)

    def variable(self, variable: Entry | Parameter) -> Polynomial:
        if variable not in self._variables:
            self._variables[variable] = (
                self._minor([[name] for name in variable.names], moments=variable.moments)
                if isinstance(variable, Entry)
                else Polynomial.product([variable], int(has_parameter(self._graph, variable)))
            )
        return self._variables[variable]

    def sum(self, parts: list[Polynomial]) -> Polynomial:
        self._spend(sum(map(len, parts)))
        return Polynomial.sum(parts, self._budget)

    def product(self, parts: list[Polynomial]) -> Polynomial:
        return reduce(self._multiply, sorted(parts, key=len))

    def power(self, base: Polynomial, exponent: int) -> Polynomial:
        result = base.power(exponent, self._budget)
        self._spend(len(result))
        return result

    def determinant(self, cells: list[Polynomial], size: int, order: int) -> Polynomial:
        counted = [0 if cell.is_zero else _Counted(cell, self) for cell in cells]
        value = dense_determinant(counted, size, order, self._budget)
        return value.polynomial if isinstance(value, _Counted) else Polynomial.of(0)

    def _multiply(self, left: Polynomial, right: Polynomial) -> Polynomial:
        self._spend(len(left) * len(right))
        return left.times(right, self._budget)

    def _minor(self, sides: list[list[str]], *, moments: bool) -> Polynomial:
        polynomial = expand_minor(Minor.of(self._graph, sides, moments=moments), self._budget)
        self._spend(len(polynomial) * _WORK_PER_TERM)  # these are all held at once
        return polynomial

    def _spend(self, work: int) -> None:
        self._work_left -= work + _WORK_PER_STEP
        if self._work_left < 0:
            raise self._budget.too_large("the expansion")
        self._budget.check_time()


@dataclass(frozen=True, slots=True, eq=False)
class _Counted:
    """A cell of a determinant, whose operators work under the limits."""

    polynomial: Polynomial
    arithmetic: Substitution

    def __add__(self, other: _Counted) -> _Counted:
        return _Counted(self.arithmetic.sum([self.polynomial, other.polynomial]), self.arithmetic)

    def __mul__(self, other: _Counted | int) -> _Counted:
        factor = other.polynomial if isinstance(other, _Counted) else Polynomial.of(other)
        return _Counted(self.arithmetic.product([self.polynomial, factor]), self.arithmetic)

    def __neg__(self) -> _Counted:
        return _Counted(-self.polynomial, self.arithmetic)
