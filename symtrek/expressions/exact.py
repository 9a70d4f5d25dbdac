"""An expression, expanded exactly."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import reduce

from symtrek.errors import QueryError, TooLarge
from symtrek.expressions.tree import Entry, Expression, bottom_up, compute
from symtrek.limits import Budget
from symtrek.polynomials.bounded import Bounded
from symtrek.polynomials.parameters import Parameter
from symtrek.polynomials.polynomial import Polynomial, in_one_ring
from symtrek.polynomials.rational import Expanded, RationalFunction
from symtrek.polynomials.ring import Ring

_WORK_PER_TERM = 40  # all steps together may handle this many times the limit on terms
_WORK_PER_STEP = 100  # what Python adds to each, in terms
_LEAST_WORK = 1_000_000
_TERMS_THAT_FIT = 2_000_000  # in memory, however low the limit
_HIGHEST_DEGREE = 1 << 62


class Exact:
    """Exact arithmetic that counts its work, so that many small steps meet the limit as a large one would."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self._work_left = max(budget.max_terms * _WORK_PER_TERM, _LEAST_WORK)
        self._memory = Budget(max_terms=2 * max(budget.max_terms, _TERMS_THAT_FIT))
        self._room = self._memory.max_terms  # the terms that the steps of this expression may still make

    def expand(self, expression: Expression) -> Expanded:
        """The leaves are first moved to one ring, since changing rings costs more than most steps."""
        leaves: dict[Expression, Expanded] = {}
        self._room = self._memory.max_terms

        def inner(part: Expression) -> Sequence[Expression]:
            if (leaf := self.leaf(part)) is None:
                return part.parts
            leaves[part] = leaf
            return ()

        for _ in bottom_up([expression], inner):
            self.budget.check_time()
        distinct = {id(part): part for leaf in leaves.values() for part in _polynomials_in(leaf)}
        if len(distinct) > 1:  # terms are wider in the common ring
            widest = Ring(parameter for leaf in distinct.values() for parameter in leaf.parameters)
            self._room = Bounded(widest, self._memory).capacity
            for leaf in distinct.values():
                self.held(leaf)
        moved = dict(zip(distinct, in_one_ring(list(distinct.values()))[1], strict=True))

        def in_common_ring(leaf: Expanded) -> Expanded:
            if isinstance(leaf, Polynomial):
                return moved[id(leaf)]
            factors = [(moved[id(factor)], exponent) for factor, exponent in leaf.denominator_factors]
            return RationalFunction(moved[id(leaf.numerator)], factors)

        return compute([expression], self, {part: in_common_ring(leaf) for part, leaf in leaves.items()})[0]

    def leaf(self, expression: Expression) -> Expanded | None:
        """The value, if it does not come from those of the parts."""
        if expression.parts:
            return None
        return (self.number if expression.operation == "number" else self.variable)(expression.detail)

    def number(self, number: Fraction) -> Expanded:
        return Polynomial.of(number)

    def variable(self, variable: Entry | Parameter) -> Expanded:
        if isinstance(variable, Entry):
            raise QueryError("C[...] and N[...] have no value without a graph; use expand(graph, ...)")
        return Polynomial.product([variable])

    def sum(self, parts: list[Expanded]) -> Expanded:
        self._spend(sum(map(len, parts)))
        kind = Polynomial if all(isinstance(part, Polynomial) for part in parts) else RationalFunction
        return self.held(kind.sum(parts, self.budget))

    def product(self, parts: list[Expanded]) -> Expanded:
        return reduce(self._multiply, sorted(parts, key=len))

    def power(self, base: Expanded, exponent: int) -> Expanded:
        if max(part.degree for part in _polynomials_in(base)) * abs(exponent) > _HIGHEST_DEGREE:
            raise TooLarge("a power in the expression is past the limit of degree 2^62")
        return self.held((RationalFunction.of(base) if exponent < 0 else base).power(exponent, self.budget))

    def determinant(self, cells: list[Expanded], size: int, order: int) -> Expanded:
        raise QueryError("a determinant is not expanded here; use expand(graph, ...) or hyperdeterminant")

    def held(self, polynomial: Expanded) -> Expanded:
        """Count a polynomial that may stay in memory to the end."""
        self._room -= len(polynomial)
        self._spend(len(polynomial))
        return polynomial

    def _multiply(self, left: Expanded, right: Expanded) -> Expanded:
        self._spend(len(left) * len(right))
        if isinstance(right, RationalFunction):
            left, right = right, left
        return self.held(left.times(right, self.budget))

    def _spend(self, work: int) -> None:
        self._work_left -= work + _WORK_PER_STEP
        if self._work_left < 0 or self._room < 0:
            raise self.budget.too_large("the expansion")
        self.budget.check_time()


def _polynomials_in(value: Expanded) -> list[Polynomial]:
    return [value.numerator, *(factor for factor, _ in value.denominator_factors)]
