"""The exact polynomial that users receive."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache
from numbers import Rational
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx, fmpz, fmpz_mpoly

from symtrek.errors import QueryError, TooLarge
from symtrek.limits import TIMEOUT, Budget
from symtrek.polynomials.bounded import Bounded
from symtrek.polynomials.factoring import irreducible_factors
from symtrek.polynomials.moment_formula import MomentFormula
from symtrek.polynomials.operators import Operators
from symtrek.polynomials.parameters import Parameter
from symtrek.polynomials.ring import Power, Ring, portion
from symtrek.polynomials.text import iter_text, shortened, text
from symtrek.validation import check_whole_number

if TYPE_CHECKING:
    import sympy

    from symtrek.polynomials.rational import Expanded

Number: TypeAlias = int | Fraction
Operand: TypeAlias = "Polynomial | Number | sympy.Expr"
Factor: TypeAlias = tuple["Polynomial", int]  # with its exponent

_MOST_FACTORED = 500_000  # terms, which take FLINT several seconds
_MOST_BITS = 1 << 27  # of a value at a point


class Term(NamedTuple):
    """One term of a polynomial: its `coefficient`, and its `powers` as pairs of a parameter and an exponent.

    The noise parameters come first, and then the edge weights.
    """

    coefficient: Number
    powers: tuple[Power, ...]


class Factorization(NamedTuple):
    """A `constant` times the `factors`: pairs of a polynomial, irreducible over ℚ, and its exponent."""

    constant: Number
    factors: tuple[Factor, ...]


class Polynomial(Operators):
    """An immutable polynomial in λ, ε and φ with rational coefficients. Its `len` is its number of terms.

    Polynomials of any graphs and orders combine, with each other, with integers and fractions, and with
    SymPy expressions in the parameters. Where φ would meet ε, φ is first rewritten in ε. The quotient of two
    is a `RationalFunction`.

    Examples
    --------
    >>> import symtrek as st
    >>> C, N = st.cumulants(st.parse_graph("1 -> 2")), st.moments(st.parse_graph("1 -> 2"))
    >>> (st.lam(1, 2) + 1) * C[1, 2]
    λ₁₂²ε₁₁ + λ₁₂ε₁₁
    >>> N[1, 1, 1, 1] - 3 * C[1, 1] ** 2
    ε₁₁₁₁
    """

    __slots__ = ("_denominator", "_numerator", "_ring")

    def __init__(self, ring: Ring, numerator: fmpz_mpoly, denominator: int = 1) -> None:
        if denominator != 1 and (common := math.gcd(int(numerator.primitive()[0]), denominator)) > 1:
            numerator, denominator = numerator / common, denominator // common
        self._ring = ring
        self._numerator = numerator
        self._denominator = denominator

    @classmethod
    def product(cls, parameters: Iterable[Parameter], coefficient: Number = 1) -> Polynomial:
        """The monomial in which each parameter occurs as often as it is listed."""
        return cls.from_terms([(coefficient, [(parameter, 1) for parameter in parameters])])

    @classmethod
    def from_terms(cls, terms: Iterable[tuple[Number, Sequence[Power]]]) -> Polynomial:
        """The inverse of `terms`. The monomials must differ from each other."""
        terms = list(terms)
        ring = Ring(parameter for _, powers in terms for parameter, _ in powers)
        denominator = math.lcm(*(coefficient.denominator for coefficient, _ in terms))
        numerator = ring.from_terms((int(coefficient * denominator), powers) for coefficient, powers in terms)
        return cls(ring, numerator, denominator)

    @classmethod
    def of(cls, value: Operand) -> Polynomial:
        """Convert a value.

        Parameters
        ----------
        value : Polynomial, int, Fraction or SymPy expression
            An expression must be a polynomial in the symbols of `lam`, `eps` and `phi`.
        """
        if isinstance(value, Polynomial):
            return value
        if isinstance(value, Rational):
            return cls.product([], Fraction(int(value.numerator), int(value.denominator)))
        exact = _from_sympy(value)
        if not isinstance(exact, Operators):
            raise QueryError(f"a polynomial must be exact: an integer, a fraction or SymPy, got {value!r}")
        if exact.denominator_factors:
            raise QueryError(f"{exact!r} is not a polynomial; RationalFunction.of takes quotients")
        return exact.numerator

    @classmethod
    def sum(cls, parts: Iterable[Operand], budget: Budget | None = None) -> Polynomial:
        """The sum of `parts`, far quicker than by `+`. `budget` replaces the default limits."""
        ring, polynomials = in_one_ring(list(map(cls.of, parts)))
        denominator = math.lcm(*(part._denominator for part in polynomials))
        scaled = (part._numerator * (denominator // part._denominator) for part in polynomials)
        return cls(ring, Bounded(ring, budget or Budget()).total(scaled), denominator)

    def times(self, other: Operand, budget: Budget | None = None) -> Polynomial:
        """`self * other`. `budget` replaces the default limits."""
        ring, (left, right) = in_one_ring([self, Polynomial.of(other)])
        numerator = Bounded(ring, budget or Budget()).multiply(left._numerator, right._numerator)
        return Polynomial(ring, numerator, left._denominator * right._denominator)

    def power(self, exponent: int, budget: Budget | None = None) -> Polynomial:
        """`self ** exponent`, for an exponent of 0 or more. `budget` replaces the default limits."""
        if (exponent := whole_exponent(exponent)) < 0:
            raise QueryError(f"the exponent must be 0 or more, got {exponent}; ** takes negative ones too")
        bounded = Bounded(self._ring, budget or Budget())
        bounded.admit(exponent * (self._denominator - 1).bit_length() // 8)
        return Polynomial(self._ring, bounded.power(self._numerator, exponent), self._denominator**exponent)

    @property
    def parts(self) -> tuple[Ring, fmpz_mpoly, int]:
        """The ring, the numerator and the denominator, for the kernels that work on FLINT directly."""
        return self._ring, self._numerator, self._denominator

    @property
    def numerator(self) -> Polynomial:
        """The polynomial itself, so that code for a `RationalFunction` serves for a polynomial too."""
        return self

    @property
    def denominator(self) -> Polynomial:
        """The polynomial 1."""
        return Polynomial.of(1)

    @property
    def denominator_factors(self) -> tuple[Factor, ...]:
        """The empty product."""
        return ()

    @property
    def is_zero(self) -> bool:
        """Whether it is the zero polynomial."""
        return self._numerator.is_zero()

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        """The parameters that occur."""
        degrees = zip(self._ring.parameters, self._numerator.degrees(), strict=False)
        return tuple(parameter for parameter, degree in degrees if degree > 0)

    @property
    def degree(self) -> int:
        """The total degree; -1 for zero."""
        return int(self._numerator.total_degree())

    def terms(self) -> Iterator[Term]:
        """The terms, in an order that keeps those with one noise monomial together."""
        for coefficient, powers in self._ring.terms(self._numerator):
            yield Term(_number(coefficient, self._denominator), tuple(powers))

    def head(self, count: int) -> Polynomial:
        """The first `count` terms, at a cost that does not depend on the rest."""
        count = check_whole_number("count", count, 0)
        return self if count >= len(self) else self.portion(0, count)

    def portion(self, start: int, stop: int) -> Polynomial:
        """The terms from place `start`, counted from 0, up to and without place `stop`."""
        return Polynomial(self._ring, portion(self._numerator, start, stop), self._denominator)

    def evaluate(self, values: Mapping[Any, Number], *, modulus: int | None = None) -> Number:
        """The exact value at a point.

        Parameters
        ----------
        values : mapping
            An integer or a fraction for every parameter that occurs. The keys are the symbols of `lam`, `eps`
            and `phi`, or `Parameter`s. If they hold noise cumulants and no noise moment, φ is first rewritten
            in ε.
        modulus : int, optional
            Give the residue modulo this number instead.

        Returns
        -------
        int or Fraction
        """
        point = {}
        for parameter, value in _by_parameter(values).items():
            if not isinstance(value, Rational):
                name = parameter.symbol_name
                raise QueryError(f"the value of {name} must be an integer or a fraction, got {value!r}")
            point[parameter] = fmpq(int(value.numerator), int(value.denominator))
        bits = 0
        for parameter, degree in zip(
            self._ring.parameters, map(int, self._numerator.degrees()), strict=False
        ):
            if parameter in point:
                bits += (point[parameter].height_bits() - 1) * degree
            elif degree > 0:
                if parameter.kind == "phi" and {given.kind for given in point} - {"lam"} == {"eps"}:
                    return self.in_cumulants().evaluate(values, modulus=modulus)
                raise QueryError(f"every parameter needs a value, and {parameter.symbol_name} has none")
        if bits > _MOST_BITS:
            raise TooLarge(f"the exact value at this point would pass the limit of {_MOST_BITS:,} bits")
        rationals = fmpq_mpoly_ctx.from_context(self._ring.context)
        coordinates = [point.get(parameter, fmpq(0)) for parameter in self._ring.parameters] or [fmpq(0)]
        result = fmpq_mpoly(self._numerator, rationals)(*coordinates) / self._denominator
        return residue(Fraction(int(result.p), int(result.q)), modulus)

    def subs(self, values: Mapping[Any, Any]) -> Expanded:
        """Replace some parameters, all at once.

        Parameters
        ----------
        values : mapping
            For each parameter to replace, an integer, a fraction, a polynomial or a quotient of polynomials.
            The keys are the symbols of `lam`, `eps` and `phi`, or `Parameter`s. If one is a noise cumulant, φ
            is first rewritten in ε.

        Returns
        -------
        Polynomial or RationalFunction
            A rational function if one of the values is a quotient.

        Examples
        --------
        >>> import symtrek as st
        >>> st.cumulants(st.parse_graph("1 -> 2"))[2, 2].subs({st.lam(1, 2): 2, st.eps(2, 2): st.eps(1, 1)})
        5·ε₁₁
        >>> st.cumulants(st.parse_graph("1 -> 2"))[1, 2].subs({st.lam(1, 2): 1 / st.eps(2, 2)})
        ε₁₁/ε₂₂
        """
        replacements = {parameter: _expanded(value) for parameter, value in _by_parameter(values).items()}
        return self._written_in(replacements)._replaced(replacements)

    def diff(self, parameter: Any) -> Polynomial:
        """The partial derivative.

        Parameters
        ----------
        parameter : Parameter, or a symbol of `lam`, `eps` or `phi`
            If it is a noise cumulant, φ is first rewritten in ε.

        Examples
        --------
        >>> import symtrek as st
        >>> st.cumulants(st.parse_graph("1 -> 2"))[2, 2].diff(st.lam(1, 2))
        2·λ₁₂ε₁₁
        """
        variable = Parameter.of(parameter)
        ring, numerator, denominator = self._written_in([variable]).parts
        if variable not in ring.position:
            return Polynomial.of(0)
        return Polynomial(ring, numerator.derivative(ring.position[variable]), denominator)

    def factor(self, *, max_terms: int = _MOST_FACTORED, timeout: float | None = TIMEOUT) -> Factorization:
        """The factors that are irreducible over the rationals, smallest first.

        Parameters
        ----------
        max_terms : int
            A polynomial with more terms raises `TooLarge`, as does one whose factoring needs over 3 GB.
        timeout : float or None
            The seconds after which `Undecided` is raised.

        Returns
        -------
        Factorization
            The `constant`, and the `factors` with their exponents.
        """
        if len(self) > check_whole_number("max_terms", max_terms, 1):
            raise TooLarge(
                f"{len(self):,} terms are past the limit of {max_terms:,} for factoring; "
                "use the collected form, or factor(max_terms=...) in Python"
            )
        factors = irreducible_factors(self._numerator, Budget(timeout=timeout))
        leading = math.prod(int(factor.leading_coefficient()) ** exponent for factor, exponent in factors)
        constant = _number(int(self._numerator.leading_coefficient()) // leading, self._denominator)
        found = [(Polynomial(self._ring, factor), exponent) for factor, exponent in factors]
        return Factorization(constant, tuple(sorted(found, key=lambda pair: factor_key(pair[0]))))

    def in_cumulants(self) -> Polynomial:
        """The same quantity with each noise moment φ rewritten in the noise cumulants ε."""
        moments = [parameter for parameter in self.parameters if parameter.kind == "phi"]
        if not moments:
            return self
        cumulants = [Parameter("eps", p.names[:k]) for p in moments for k in range(2, len(p.names) + 1)]
        ring = Ring([*cumulants, *(p for p in self.parameters if p.kind != "phi")])
        bounded = Bounded(ring, Budget())
        bounded.admit(sum(_partitions(len(parameter.names)) for parameter in ring.parameters))
        moment = MomentFormula[str](cache(lambda names: ring.gen(Parameter("eps", names))), bounded.budget)
        return self._replaced({p: Polynomial(ring, moment(p.names)) for p in moments}, ring).numerator

    def to_sympy(self) -> sympy.Expr:
        """The SymPy expression, in the symbols of `lam`, `eps` and `phi`."""
        from symtrek.expressions.sympy_bridge import to_sympy

        return to_sympy(self)

    def _written_in(self, parameters: Iterable[Parameter]) -> Polynomial:
        """The polynomial with φ rewritten in ε, if one of these parameters is a noise cumulant ε."""
        kinds = {parameter.kind for parameter in parameters}
        if "phi" in kinds and ("eps" in kinds or any(p.kind == "eps" for p in self.parameters)):
            raise QueryError(
                "the noise moments φ are polynomials in the noise cumulants ε, so they cannot vary while "
                "those stay fixed; use eps in place of phi"
            )
        return self.in_cumulants() if "eps" in kinds else self

    def _replaced(self, values: Mapping[Parameter, Expanded], ring: Ring | None = None) -> Expanded:
        """The terms are grouped by the powers to be replaced. `ring` must hold the parameters that stay."""
        ring = ring or self._ring
        groups: dict[tuple[Power, ...], list[tuple[int, list[Power]]]] = defaultdict(list)
        for coefficient, powers in self._ring.terms(self._numerator):
            replaced = tuple([power for power in powers if power[0] in values])
            groups[replaced].append((coefficient, [power for power in powers if power[0] not in values]))
        budget = Budget()
        raised = cache(lambda parameter, exponent: values[parameter].power(exponent, budget))
        kind = next((type(value) for value in values.values() if _is_quotient(value)), Polynomial)
        parts = []
        for replaced, terms in groups.items():
            part: Any = kind.of(Polynomial(ring, ring.from_terms(terms), self._denominator))
            for power in replaced:
                part = part.times(raised(*power), budget)
            parts.append(part)
            budget.check_time()
        return kind.sum(parts, budget)

    def to_json(self) -> dict[str, Any]:
        """The count of terms, and the text in the names of the SymPy symbols."""
        return {"terms": len(self), "text": "".join(iter_text(self, unicode=False))}

    def __len__(self) -> int:
        return len(self._numerator)

    def __str__(self) -> str:
        return text(self)

    def __repr__(self) -> str:
        return shortened(self)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, float):
            return self._numerator.is_constant() and self.evaluate({}) == other
        try:
            _, (left, right) = in_one_ring([self, Polynomial.of(other)])
        except QueryError:
            return NotImplemented
        return left._denominator == right._denominator and left._numerator == right._numerator

    def __hash__(self) -> int:
        # `==` may rewrite φ in ε, so the hash must not depend on the noise parameters.
        if self._numerator.is_constant():
            return hash(self.evaluate({}))
        return hash(tuple(parameter for parameter in self.parameters if parameter.kind == "lam"))

    def __reduce__(self) -> tuple[Any, ...]:
        return Polynomial.from_terms, (list(self.terms()),)

    def __neg__(self) -> Polynomial:
        return Polynomial(self._ring, -self._numerator, self._denominator)

    def __add__(self, other: Any) -> Any:
        other = _expanded(other)
        return other + self if _is_quotient(other) else Polynomial.sum([self, other])

    def __mul__(self, other: Any) -> Any:
        other = _expanded(other)
        return other * self if _is_quotient(other) else self.times(other)

    def __truediv__(self, divisor: Any) -> Any:
        """A polynomial if the divisor is a number, and otherwise a `RationalFunction`."""
        if isinstance(divisor, Rational) and divisor:
            return self * Fraction(int(divisor.denominator), int(divisor.numerator))
        from symtrek.polynomials.rational import RationalFunction

        return RationalFunction(self) / divisor

    def __rtruediv__(self, dividend: Any) -> Any:
        from symtrek.polynomials.rational import RationalFunction

        return RationalFunction.of(dividend) / self

    def __pow__(self, exponent: int) -> Any:
        """A `RationalFunction` if the exponent is negative."""
        exponent = whole_exponent(exponent)
        return self.power(exponent) if exponent >= 0 else (1 / self).power(-exponent)


def whole_exponent(exponent: object) -> int:
    if not isinstance(exponent, Rational) or exponent.denominator != 1:
        raise QueryError(f"an exponent must be a whole number, got {exponent}")
    return int(exponent.numerator)


def residue(value: Fraction, modulus: int | None) -> Number:
    """The value modulo a number or, without one, the value itself: as an int if it is whole."""
    if modulus is None:
        return _number(value.numerator, value.denominator)
    modulus = check_whole_number("modulus", modulus, 2)
    if math.gcd(value.denominator, modulus) > 1:
        raise QueryError(f"modulus must be prime to the denominators, got {modulus}")
    return value.numerator * pow(value.denominator, -1, modulus) % modulus


def _by_parameter(values: Mapping[Any, Any]) -> dict[Parameter, Any]:
    if not isinstance(values, Mapping):
        raise QueryError(f"values must be a dictionary from parameters to values, got {values!r}")
    return {Parameter.of(key): value for key, value in values.items()}


def _from_sympy(value: Any) -> Any:
    """A SymPy expression as a polynomial if it is one, or else as a quotient. Other values are unchanged."""
    if not hasattr(value, "free_symbols"):
        return value
    from symtrek.expressions.sympy_bridge import from_sympy

    exact = from_sympy(value)
    return exact if exact.denominator_factors else exact.numerator


def _expanded(value: Any) -> Any:
    """An operand as a `Polynomial` or a `RationalFunction`."""
    exact = _from_sympy(value)
    return exact if isinstance(exact, Operators) else Polynomial.of(exact)


def _is_quotient(value: object) -> bool:
    """Whether it is a `RationalFunction`, which then does the arithmetic."""
    return isinstance(value, Operators) and not isinstance(value, Polynomial)


def _number(numerator: int, denominator: int) -> Number:
    if denominator == 1:
        return numerator
    return Fraction(numerator, denominator) if numerator % denominator else numerator // denominator


def factor_key(factor: Polynomial) -> tuple[Any, ...]:
    """The order in which factors are listed. FLINT's own changes with its version."""
    return len(factor), [p.sort_key() for p in factor.parameters], list(factor.head(20).terms())


def _partitions(number: int) -> int:
    return int(fmpz(number).partitions_p())


def in_one_ring(polynomials: list[Polynomial]) -> tuple[Ring, list[Polynomial]]:
    """A ring that holds all these polynomials, and each as its element. If φ meets ε, it is rewritten."""
    rings = {id(polynomial._ring): polynomial._ring for polynomial in polynomials}
    if len(rings) == 1:
        return polynomials[0]._ring, polynomials
    used = {parameter for polynomial in polynomials for parameter in polynomial.parameters}
    if {"phi", "eps"} <= {parameter.kind for parameter in used}:
        return in_one_ring([polynomial.in_cumulants() for polynomial in polynomials])
    largest = max(polynomials, key=len, default=None)
    ring = largest._ring if largest is not None and used <= largest._ring.position.keys() else Ring(used)
    return ring, [Polynomial(ring, ring.adopt(p._numerator, p._ring), p._denominator) for p in polynomials]
