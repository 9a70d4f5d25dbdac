"""Exact quotients of polynomials: the entries of a graph with cycles, and the values of users' quotients."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import reduce
from typing import TYPE_CHECKING, Any, TypeAlias

from flint import fmpz_mpoly

from symtrek.errors import QueryError
from symtrek.limits import Budget
from symtrek.polynomials.operators import Operators
from symtrek.polynomials.parameters import Parameter
from symtrek.polynomials.polynomial import (
    Factor,
    Factorization,
    Number,
    Polynomial,
    factor_key,
    in_one_ring,
    residue,
    whole_exponent,
)
from symtrek.polynomials.ring import exact_quotient
from symtrek.polynomials.text import iter_text, shortened, text

if TYPE_CHECKING:
    import sympy


class RationalFunction(Operators):
    """An immutable quotient of polynomials in λ, ε and φ, in lowest terms.

    On a graph with cycles every entry and minor is one, and its denominator is a product of powers of the
    determinants of I − Λ on the strong components. It has the arithmetic of a `Polynomial`, and division.
    Its `len` is the number of terms of its numerator.

    Attributes
    ----------
    numerator : Polynomial
    denominator_factors : tuple of (Polynomial, int)
        The denominator as a product of powers, which is far shorter than its expansion.

    Examples
    --------
    >>> import symtrek as st
    >>> entry = st.cumulants(st.parse_graph("1 -> 2 -> 1"))[1, 2]
    >>> entry
    (λ₁₂ε₁₁ + λ₂₁ε₂₂)/(1 − λ₁₂λ₂₁)²
    >>> entry.subs({st.lam(2, 1): 0})
    λ₁₂ε₁₁
    """

    __slots__ = ("_factors", "_numerator")

    def __init__(self, numerator: Polynomial, factors: Iterable[Factor] = ()) -> None:
        """The factors must be distinct, primitive and prime to the numerator; users divide with `/`."""
        self._numerator = numerator
        self._factors = tuple(sorted(factors, key=lambda factor: factor_key(factor[0])))

    @classmethod
    def of(cls, value: Any) -> RationalFunction:
        """Convert a value.

        Parameters
        ----------
        value : RationalFunction, Polynomial, int, Fraction or SymPy expression
            An expression may hold the symbols of `lam`, `eps` and `phi`, and quotients.
        """
        if hasattr(value, "free_symbols"):
            from symtrek.expressions.sympy_bridge import from_sympy

            value = from_sympy(value)
        return value if isinstance(value, RationalFunction) else cls(Polynomial.of(value))

    @classmethod
    def sum(cls, parts: Iterable[Any], budget: Budget | None = None) -> RationalFunction:
        """The sum of `parts`, taken over one common denominator. `budget` replaces the default limits."""
        fractions = list(map(cls.of, parts))
        common: Counter[Polynomial] = Counter()
        for fraction in fractions:
            common |= Counter(dict(fraction._factors))
        numerators = (
            _times_powers(part._numerator, (common - Counter(dict(part._factors))).items(), budget)
            for part in fractions
        )
        return _in_lowest_terms(Polynomial.sum(numerators, budget), list(common.items()), budget)

    def times(self, other: Any, budget: Budget | None = None) -> RationalFunction:
        """`self * other`. `budget` replaces the default limits."""
        other = RationalFunction.of(other)
        left = _in_lowest_terms(self._numerator, list(other._factors), budget)
        right = _in_lowest_terms(other._numerator, list(self._factors), budget)
        factors = Counter(dict(left._factors)) + Counter(dict(right._factors))
        product = RationalFunction(left._numerator.times(right._numerator, budget), factors.items())
        mixed = factors and {"phi", "eps"} <= {parameter.kind for parameter in product.parameters}
        return product.in_cumulants() if mixed else product

    def power(self, exponent: int, budget: Budget | None = None) -> RationalFunction:
        """`self ** exponent`, for any whole exponent. `budget` replaces the default limits."""
        if (exponent := whole_exponent(exponent)) < 0:
            if self.is_zero:
                raise QueryError("the divisor is zero")
            numerator = _times_powers(Polynomial.of(1), self._factors, budget)
            return _in_lowest_terms(numerator, [(self._numerator, 1)], budget).power(-exponent, budget)
        factors = [(factor, power * exponent) for factor, power in self._factors if exponent]
        return RationalFunction(self._numerator.power(exponent, budget), factors)

    @property
    def numerator(self) -> Polynomial:
        return self._numerator

    @property
    def denominator_factors(self) -> tuple[Factor, ...]:
        return self._factors

    @property
    def denominator(self) -> Polynomial:
        """The denominator, expanded. Raises `TooLarge` past the default limit on terms."""
        return _times_powers(Polynomial.of(1), self._factors, None)

    @property
    def is_zero(self) -> bool:
        """Whether it is the zero function."""
        return self._numerator.is_zero

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        """The parameters that occur, above or below."""
        polynomials = [self._numerator, *(factor for factor, _ in self._factors)]
        return tuple(sorted({p for part in polynomials for p in part.parameters}, key=Parameter.sort_key))

    def evaluate(self, values: Mapping[Any, Number], *, modulus: int | None = None) -> Number:
        """The exact value at a point, where the denominator must not be zero.

        Parameters
        ----------
        values : mapping
            An integer or a fraction for every parameter, as for `Polynomial.evaluate`.
        modulus : int, optional
            Give the residue modulo this number instead.
        """
        below = math.prod(factor.evaluate(values) ** exponent for factor, exponent in self._factors)
        if not below:
            raise QueryError("the denominator is zero at these values")
        return residue(Fraction(self._numerator.evaluate(values)) / below, modulus)

    def subs(self, values: Mapping[Any, Any]) -> RationalFunction:
        """Replace some parameters, all at once. The denominator must not become zero.

        Parameters
        ----------
        values : mapping
            A number, a polynomial or a quotient for each parameter to replace, as for `Polynomial.subs`.
        """
        return self._with_each(lambda polynomial: polynomial.subs(values))

    def diff(self, parameter: Any) -> RationalFunction:
        """The partial derivative.

        Parameters
        ----------
        parameter : Parameter, or a symbol of `lam`, `eps` or `phi`
        """
        one = RationalFunction(Polynomial.of(1), self._factors)
        below = [self * factor.diff(parameter) * -exponent / factor for factor, exponent in self._factors]
        return RationalFunction.sum([one * self._numerator.diff(parameter), *below])

    def factor(self, **limits: Any) -> Factorization:
        """The factors that are irreducible over the rationals.

        Parameters
        ----------
        **limits
            `max_terms` and `timeout`, as for `Polynomial.factor`. They apply to the numerator, and to each
            factor of the denominator.

        Returns
        -------
        Factorization
            The factors of the numerator, and then those of the denominator with negative exponents.

        Examples
        --------
        >>> import symtrek as st
        >>> st.cumulants(st.parse_graph("1 -> 2 -> 1")).det([1, 2], [1, 2]).factor()
        Factorization(constant=1, factors=((ε₁₁, 1), (ε₂₂, 1), (λ₁₂λ₂₁ − 1, -2)))
        """
        above = self._numerator.factor(**limits)
        constant = Fraction(above.constant)
        below: Counter[Polynomial] = Counter()
        for polynomial, exponent in self._factors:
            found = polynomial.factor(**limits)
            constant /= Fraction(found.constant) ** exponent
            below.update({factor: power * exponent for factor, power in found.factors})
        factors = (*above.factors, *((factor, -below[factor]) for factor in sorted(below, key=factor_key)))
        return Factorization(residue(constant, None), factors)

    def in_cumulants(self) -> RationalFunction:
        """The same quantity with each noise moment φ rewritten in the noise cumulants ε."""
        return self._with_each(Polynomial.in_cumulants)

    def to_sympy(self) -> sympy.Expr:
        """The SymPy expression, in the symbols of `lam`, `eps` and `phi`, over a product of powers."""
        below = math.prod(factor.to_sympy() ** exponent for factor, exponent in self._factors)
        return self._numerator.to_sympy() / below

    def to_json(self) -> dict[str, Any]:
        """The count of the numerator's terms, and the text in the names of the SymPy symbols."""
        return {"terms": len(self), "text": "".join(iter_text(self, unicode=False))}

    def _with_each(self, change: Callable[[Polynomial], Expanded]) -> RationalFunction:
        """The quotient after the same change to its numerator and to each factor of its denominator."""
        above, below = change(self._numerator), [(change(f), exponent) for f, exponent in self._factors]
        if any(factor.is_zero for factor, _ in below):
            raise QueryError("the denominator is zero at these values")
        # A changed part may itself be a quotient, whose denominator then moves to the other side of the line.
        raised = [(f, e * exponent) for factor, exponent in below for f, e in factor.denominator_factors]
        factors = [*above.denominator_factors, *((factor.numerator, exponent) for factor, exponent in below)]
        return _in_lowest_terms(_times_powers(above.numerator, raised, None), factors, None)

    def __len__(self) -> int:
        return len(self._numerator)

    def __str__(self) -> str:
        return text(self)

    def __repr__(self) -> str:
        return shortened(self)

    def __eq__(self, other: object) -> bool:
        if not self._factors and not isinstance(other, RationalFunction):
            return self._numerator == other
        try:
            fraction = RationalFunction.of(other)
        except QueryError:
            return NotImplemented
        return (self - fraction).is_zero

    def __hash__(self) -> int:
        weights = tuple(parameter for parameter in self.parameters if parameter.kind == "lam")
        return hash(weights if self._factors else self._numerator)

    def __reduce__(self) -> tuple[Any, ...]:
        return RationalFunction, (self._numerator, self._factors)

    def __neg__(self) -> RationalFunction:
        return RationalFunction(-self._numerator, self._factors)

    def __add__(self, other: Any) -> RationalFunction:
        return RationalFunction.sum([self, other])

    def __mul__(self, other: Any) -> RationalFunction:
        return self.times(other)

    def __truediv__(self, other: Any) -> RationalFunction:
        return self.times(RationalFunction.of(other).power(-1))

    def __rtruediv__(self, other: Any) -> RationalFunction:
        return self.power(-1).times(other)

    def __pow__(self, exponent: int) -> RationalFunction:
        return self.power(exponent)


#: The exact value of an expression: a polynomial, unless the graph has a cycle or the expression divides.
Expanded: TypeAlias = Polynomial | RationalFunction


def _times_powers(polynomial: Polynomial, factors: Iterable[Factor], budget: Budget | None) -> Polynomial:
    powers = (factor.power(exponent, budget) for factor, exponent in factors)
    return reduce(lambda product, power: product.times(power, budget), powers, polynomial)


def _in_lowest_terms(numerator: Polynomial, factors: list[Factor], budget: Budget | None) -> RationalFunction:
    """Cancel by trial division, and split a factor where it shares only a part with the numerator."""
    if numerator.is_zero or not factors:
        return RationalFunction(numerator)
    ring, (numerator, *below) = in_one_ring([numerator, *(factor for factor, _ in factors)])
    _, above, scale = numerator.parts
    constant, pending = Fraction(1, scale), []
    for factor, (_, exponent) in zip(below, factors, strict=True):
        _, element, scale = factor.parts
        monomial = element.term_content()
        constant *= Fraction(scale, int(monomial.leading_coefficient())) ** exponent
        degrees = enumerate(map(int, monomial.degrees()))
        pending += [(ring.context.gen(i), degree * exponent) for i, degree in degrees if degree > 0]
        pending.append((element / monomial, exponent))
    kept: Counter[Polynomial] = Counter()
    while pending:
        element, exponent = pending.pop()
        if budget is not None:
            budget.check_time()
        if _is_negative(element):
            element, constant = -element, constant * (-1) ** exponent
        if element.is_one() or not exponent:
            continue
        if (quotient := exact_quotient(above, element)) is not None:
            above = quotient
            pending.append((element, exponent - 1))
        elif (common := above.gcd(element)).is_one():
            kept[Polynomial(ring, element)] += exponent
        else:
            pending += [(element / common, exponent), (common, exponent)]
    return RationalFunction(Polynomial(ring, above * constant.numerator, constant.denominator), kept.items())


def _is_negative(element: fmpz_mpoly) -> bool:
    """By its constant term if it has one, so that det(I − Λ) keeps its sign, and else by its first term."""
    last = len(element) - 1
    return bool(element.coefficient(0 if any(element.monomial(last)) else last) < 0)
