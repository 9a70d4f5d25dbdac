"""Formulas and polynomials for the weights that no linear step reaches, by exact elimination.

The equations have integer coefficients, and the cumulants stay symbols. A resultant of two equations holds on
the whole model, as they do. So does its one factor that is zero at the random point, since the model is
irreducible and the other factors are seen not to vanish. Whatever else is taken from the point, such as that
a coefficient is zero, is recorded as an assumption, which the caller must prove.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any, NamedTuple

from flint import fmpz_mpoly_ctx, nmod_mat, nmod_poly

from symtrek.algebra.echelon import pivot_columns
from symtrek.errors import Contradiction, TooLarge
from symtrek.expressions import tree
from symtrek.expressions.tree import Expression
from symtrek.implications.identification.equations import FibreEquations, SparsePolynomial, exponent_vectors
from symtrek.implications.identification.formulas import (
    Vocabulary,
    by_cramers_rule,
    product_of,
    quotient,
    sum_of,
)
from symtrek.implications.identification.setting import Arc
from symtrek.implications.identification.sparse import ReducedEchelon
from symtrek.polynomials.factoring import irreducible_factors
from symtrek.polynomials.ring import context_of

_MOST_EQUATIONS = 40  # that one pivot is combined with, the shortest first
_PRODUCTS_PER_TERM = 100  # a resultant is tried if a crude bound on its terms is within this factor
# FLINT cannot be stopped within a resultant, and aborts if memory runs out. So whatever the user allows, an
# equation has at most so many terms, and so many exponents, of which each term has one for every variable.
_MOST_TERMS, _MOST_EXPONENTS = 20_000, 2_000_000


class Effort(NamedTuple):
    """Limits on one search. They count terms and not seconds, so that its result is always the same."""

    terms: int  # in one equation
    orderings: int  # of the unknowns that are tried


class Derived(NamedTuple):
    """A formula for a weight, or a polynomial that it solves, valid if each of the assumptions is zero."""

    expression: Expression
    assumptions: list[Expression]
    terms: int


@dataclass(frozen=True, slots=True, eq=False)
class _Consequence:
    """A polynomial that is zero on the model if its assumptions are."""

    polynomial: Any
    at_point: dict[tuple[int, ...], int]  # with only the unknowns left as variables
    degrees: tuple[int, ...]  # in the unknowns
    varies_with: list[int]  # the unknowns by which its derivative is not zero at the point
    assumptions: tuple[Any, ...]


class Eliminator:
    """Eliminates unknowns from the equations among some vertices. `free` lists the weights that are free."""

    def __init__(
        self, system: FibreEquations, vertices: Sequence[int], free: Collection[Arc], vocabulary: Vocabulary
    ) -> None:
        self._system, self._vocabulary = system, vocabulary
        self._budget = budget = system.setting.budget
        self._prime = system.setting.prime
        equations = self._independent(system.among(vertices))
        places = {place for equation in equations for monomial in equation for place in monomial}
        ordered = sorted(places, key=lambda place: (not system.quantities[place].is_unknown, place))
        budget.check_items(sum(map(len, equations)) * len(ordered) // 20, "the system of equations")
        self._quantities = [system.quantities[place] for place in ordered]
        self._values = [quantity.value for quantity in self._quantities]
        self._unknowns = sum(quantity.is_unknown for quantity in self._quantities)
        self._known_values = dict(list(enumerate(self._values))[self._unknowns :])
        unknown = self._quantities[: self._unknowns]
        self._weights = {q.which: i for i, q in enumerate(unknown) if q.kind == "weight"}
        self._free = [i for i, q in enumerate(unknown) if q.kind != "weight" or q.which in free]
        self._ring = fmpz_mpoly_ctx.get(("x", max(len(ordered), 1)), "lex")
        self._most_terms = min(_MOST_TERMS, _MOST_EXPONENTS // max(len(ordered), 1))
        self._symbols: dict[int, Expression] = {}
        self._resultants: dict[
            tuple[frozenset[_Consequence], int], tuple[int, list[_Consequence] | None]
        ] = {}
        self._terms_kept = 0  # roughly, in `_resultants`
        position = {place: i for i, place in enumerate(ordered)}
        polynomials = [self._ring.from_dict(exponent_vectors(equation, position)) for equation in equations]
        self._equations = [c for polynomial in polynomials for c in self._simplified(polynomial, ())]

    def formula(self, edge: Arc, effort: Effort) -> Derived | None:
        """A formula for a weight that has one value, if the search finds one."""
        if not (univariate := self._univariate(edge, 1, effort)):
            return None
        target = self._weights[edge]
        by_determinants = self._common_root(univariate, target)
        linear = self._greatest_common_divisor(univariate, target, 1, effort)
        if linear is None or len(linear.polynomial) > by_determinants.terms:
            return by_determinants
        constant, slope = self._coefficients(linear.polynomial, target)
        formula = quotient(self._factored(-constant), self._factored(slope))
        return self._derived(formula, [linear], len(linear.polynomial))

    def polynomial(self, edge: Arc, degree: int, effort: Effort) -> Derived | None:
        """A polynomial of this degree that a weight solves, if the search finds one."""
        if not (univariate := self._univariate(edge, degree, effort)):
            return None
        target = self._weights[edge]
        if not (found := self._greatest_common_divisor(univariate, target, degree, effort)):
            return None
        sign = 1 if found.polynomial.leading_coefficient() > 0 else -1
        coefficients = enumerate(self._coefficients(sign * found.polynomial, target))
        terms = [product_of([self._factored(c), *[self._symbol(target)] * i]) for i, c in coefficients]
        return self._derived(tree.total(terms[::-1]), [found], len(found.polynomial))

    def _independent(self, equations: list[SparsePolynomial]) -> list[SparsePolynomial]:
        """The shortest equations that are linearly independent at the point."""
        echelon = ReducedEchelon(self._prime)
        columns: defaultdict[tuple[int, ...], int] = defaultdict(count().__next__)
        chosen = []
        for equation in sorted(equations, key=len):
            self._budget.check_time()
            if echelon.add({columns[m]: value for m, value in self._system.at_point(equation).items()}):
                chosen.append(equation)
        return chosen

    def _univariate(self, edge: Arc, degree: int, effort: Effort) -> list[_Consequence]:
        """Equations in one weight alone, whose greatest common divisor at the point has this degree.

        The list is empty if the search fails.
        """
        if edge not in self._weights:
            return []
        target = self._weights[edge]
        found: list[_Consequence] = []
        divisor = nmod_poly([], self._prime)
        for ordering in range(effort.orderings):
            equations, choice = self._equations, ordering
            while equations:
                for equation in equations:
                    if equation.degrees[target] == sum(equation.degrees):
                        smaller = divisor.gcd(self._univariate_at_point(equation, target))
                        if smaller != divisor:
                            divisor = smaller
                            found.append(equation)
                            if divisor.degree() == degree:
                                return found
                equations = [e for e in equations if e.degrees[target] < sum(e.degrees)]
                pivots = self._pivots(equations, target)[:3]
                if not pivots:
                    break
                choice, turn = divmod(choice, len(pivots))  # the digits of `ordering` pick the pivots
                equations = self._eliminate(equations, *pivots[turn], effort)
            if choice:  # digits are left over, so this ordering and all later ones repeat earlier ones
                break
        return []

    def _pivots(self, equations: list[_Consequence], target: int) -> list[tuple[int, _Consequence]]:
        """The unknowns other than the target, each with an equation to eliminate it by, cheapest first."""
        ranked = []
        for unknown in range(self._unknowns):
            holding = [equation for equation in equations if equation.degrees[unknown]]
            if unknown != target and holding:
                growth = sum(equation.degrees[unknown] for equation in holding) - 1
                for i, pivot in enumerate(e for e in holding if unknown in e.varies_with):
                    others = max(sum(m) - m[unknown] for m in pivot.at_point if m[unknown])
                    cost = (pivot.degrees[unknown], others, len(pivot.polynomial) * growth)
                    ranked.append(((growth > 0, *cost, unknown, i), unknown, pivot))
        ranked.sort(key=lambda option: option[0])
        is_forced = bool(ranked) and not ranked[0][0][0]  # an unknown in one equation only takes it away
        return [(unknown, pivot) for _, unknown, pivot in ranked[: 1 if is_forced else None]]

    def _eliminate(
        self, equations: list[_Consequence], unknown: int, pivot: _Consequence, effort: Effort
    ) -> list[_Consequence]:
        kept = [equation for equation in equations if not equation.degrees[unknown]]
        others = [equation for equation in equations if equation.degrees[unknown] and equation is not pivot]
        for other in others[:_MOST_EQUATIONS]:
            kept += self._resultant(pivot, other, unknown, effort.terms)
        distinct: dict[frozenset[Any], _Consequence] = {}
        for equation in sorted(
            kept, key=lambda equation: (len(equation.polynomial), len(equation.assumptions))
        ):
            inverse = pow(next(iter(equation.at_point.values())), -1, self._prime)
            monic = frozenset((m, value * inverse % self._prime) for m, value in equation.at_point.items())
            distinct.setdefault(monic, equation)
        return list(distinct.values())

    def _resultant(
        self, first: _Consequence, second: _Consequence, unknown: int, most: int
    ) -> list[_Consequence]:
        """Nothing if it has more than `most` terms. Searches for different weights share many of these."""
        key, most = (frozenset((first, second)), unknown), min(most, self._most_terms)
        bound = (
            len(first.polynomial) ** second.degrees[unknown]
            * len(second.polynomial) ** first.degrees[unknown]
        )
        if bound > _PRODUCTS_PER_TERM * most:
            return []
        self._budget.check_time()
        terms, simplified = self._resultants.get(key, (0, None))
        if simplified is None and terms <= most:
            resultant = first.polynomial.resultant(second.polynomial, unknown)
            if (terms := len(resultant)) <= most:
                simplified = self._simplified(resultant, first.assumptions + second.assumptions)
                self._terms_kept += sum(len(equation.polynomial) + 100 for equation in simplified)
            if self._terms_kept > self._budget.max_terms // 10:
                self._resultants, self._terms_kept = {}, 0
            self._resultants[key] = terms, simplified
        return simplified if simplified and terms <= most else []

    def _simplified(self, polynomial: Any, assumptions: tuple[Any, ...]) -> list[_Consequence]:
        """The factor that vanishes, without the terms that are zero at the point. Nothing if all are."""
        if not polynomial:
            return []
        vanishing = [factor for factor, _ in self._factors(polynomial) if not self._value(factor)]
        if len(vanishing) > 1:  # it is not known which of them vanishes on the whole model
            return [c for factor in vanishing for c in self._simplified(factor, (factor,))]
        if not vanishing:
            raise Contradiction("an equation that was derived from the model does not hold at a point of it")
        polynomial = vanishing[0]
        terms = [
            (m[: self._unknowns], int(c % self._prime))
            for m, c in polynomial.subs(self._known_values).terms()
        ]
        at_point = {tuple(map(int, monomial)): value for monomial, value in terms if value}
        if not at_point:
            return []
        if len(at_point) < len(terms):
            parts = self._grouped(polynomial, range(self._unknowns))
            zeros = [parts[monomial] for monomial in parts if monomial not in at_point]
            rest = polynomial - sum(zeros)
            return self._simplified(rest, (*assumptions, *(zero / zero.term_content() for zero in zeros)))
        degrees = tuple(map(max, zip(*at_point, strict=True)))
        varies_with = [i for i, d in enumerate(degrees) if d and self._value(polynomial.derivative(i))]
        if free := [i for i in self._free if degrees[i] and i not in varies_with]:
            # An equation that holds for all values of its free weights holds coefficient by coefficient.
            parts = self._grouped(polynomial, free)
            if not any(map(self._value, parts.values())):
                return [c for part in parts.values() for c in self._simplified(part, (part,))]
        return [_Consequence(polynomial, at_point, degrees, varies_with, assumptions)]

    def _factors(self, polynomial: Any) -> list[tuple[Any, int]]:
        """The irreducible factors with their exponents, found in a ring of only the variables that occur."""
        occurring = [i for i, degree in enumerate(polynomial.degrees()) if degree > 0]
        if not occurring:
            return []
        places: dict[str | int, str | int] = dict(enumerate(occurring))
        smaller = polynomial.project_to_context(context_of(len(places)), {j: i for i, j in places.items()})
        try:
            factors = irreducible_factors(smaller, self._budget)
        except TooLarge:
            raise self._budget.too_large("the search for a formula") from None
        return [(factor.project_to_context(self._ring, places), power) for factor, power in factors]

    def _value(self, polynomial: Any) -> int:
        return int(polynomial(*self._values) % self._prime)

    def _grouped(self, polynomial: Any, variables: Sequence[int]) -> dict[tuple[int, ...], Any]:
        """The polynomial as a sum of parts, by their exponents in these variables."""
        groups: defaultdict[tuple[int, ...], dict[Any, Any]] = defaultdict(dict)
        for monomial, coefficient in polynomial.terms():
            groups[tuple([int(monomial[i]) for i in variables])][monomial] = coefficient
        return {exponents: self._ring.from_dict(terms) for exponents, terms in groups.items()}

    def _coefficients(self, polynomial: Any, target: int) -> list[Any]:
        """Those of the powers of one variable, from the constant upwards."""
        coefficients = []
        while polynomial:
            polynomial, remainder = divmod(polynomial, self._ring.gen(target))
            coefficients.append(remainder)
        return coefficients

    def _univariate_at_point(self, equation: _Consequence, target: int) -> Any:
        by_degree = {monomial[target]: value for monomial, value in equation.at_point.items()}
        return nmod_poly([by_degree.get(i, 0) for i in range(max(by_degree) + 1)], self._prime)

    def _greatest_common_divisor(
        self, equations: list[_Consequence], target: int, degree: int, effort: Effort
    ) -> _Consequence | None:
        """Euclid's algorithm down to this degree, unless it needs too many terms."""
        most = min(effort.terms, self._most_terms)
        while equations:
            low, *others = sorted(equations, key=lambda e: (e.degrees[target], len(e.polynomial)))
            if low.degrees[target] <= degree:
                return low
            if not others or len(low.polynomial) * len(others[0].polynomial) > 10 * most:
                break
            high = others.pop(0)
            shift = self._ring.gen(target) ** (high.degrees[target] - low.degrees[target])
            first, second = (self._coefficients(e.polynomial, target)[-1] for e in (low, high))
            remainder = first * high.polynomial - second * shift * low.polynomial
            if len(remainder) > most:
                break
            equations = [low, *others, *self._simplified(remainder, low.assumptions + high.assumptions)]
        return None

    def _common_root(self, equations: list[_Consequence], target: int) -> Derived:
        """The common root, by Cramer's rule on multiples of the equations, with its powers as unknowns."""
        for size in count(min(equation.degrees[target] for equation in equations)):
            multiples = [
                (e, shift) for shift in range(size) for e in equations if e.degrees[target] + shift <= size
            ]
            at_point = [self._univariate_at_point(e, target).left_shift(shift) for e, shift in multiples]
            cells = [int(row[power]) for power in range(1, size + 1) for row in at_point]
            chosen = [multiples[i] for i in pivot_columns(nmod_mat(size, len(multiples), cells, self._prime))]
            if len(chosen) == size:
                break
        rows, constants, zero = [], [], self._ring.constant(0)
        for equation, shift in chosen:
            row = [zero] * shift + self._coefficients(equation.polynomial, target) + [zero] * size
            rows.append(list(map(self._factored, row[1 : size + 1])))
            constants.append(self._factored(-row[0]))
        formula = by_cramers_rule(rows, 0, constants)
        terms = sum(len(equation.polynomial) for equation, _ in chosen)
        return self._derived(formula, [equation for equation, _ in chosen], terms * min(size, 2))

    def _derived(self, expression: Expression, used: Iterable[_Consequence], terms: int) -> Derived:
        assumptions = {id(zero): zero for equation in used for zero in equation.assumptions}
        return Derived(expression, list(map(self._expanded, assumptions.values())), terms)

    def _factored(self, polynomial: Any) -> Expression:
        factors = self._factors(polynomial)
        constant = polynomial / math.prod(factor**power for factor, power in factors)
        constant = constant.leading_coefficient()
        if constant < 0 and (sums := [i for i, (f, power) in enumerate(factors) if power == 1 < len(f)]):
            constant = -constant  # the first sum takes the minus sign
            factors.append((-factors.pop(sums[0])[0], 1))
        parts = [part for factor, power in factors for part in [self._expanded(factor)] * power]
        return product_of([tree.number(int(constant)), *parts])

    def _expanded(self, polynomial: Any) -> Expression:
        terms = []
        for monomial, coefficient in polynomial.terms():
            factors = [self._symbol(i) for i, power in enumerate(monomial) if power for _ in range(power)]
            terms.append(product_of([tree.number(int(coefficient)), *factors]))
        return sum_of(terms)

    def _symbol(self, place: int) -> Expression:
        if place not in self._symbols:
            self._symbols[place] = self._system.expression(self._quantities[place], self._vocabulary)
        return self._symbols[place]
