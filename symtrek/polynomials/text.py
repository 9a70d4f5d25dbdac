"""Polynomials as readable text."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache
from typing import TYPE_CHECKING

from flint import fmpq

from symtrek.graphs.names import quoted
from symtrek.polynomials.parameters import Parameter
from symtrek.polynomials.ring import Power

if TYPE_CHECKING:
    from symtrek.polynomials.polynomial import Polynomial

TERMS_SHOWN = 12
_LONGEST_SHOWN = 2000  # characters; one term along a deep chain can fill a screen
_LETTERS = {"lam": "λ", "eps": "ε", "phi": "φ"}
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_DIGITS = frozenset("0123456789")


def iter_terms(
    polynomial: Polynomial,
    spell: Callable[[Parameter, int], str],
    *,
    times: str,
    between: str,
    minus: str = "-",
) -> Iterator[str]:
    """The sum in any linear notation, a term at a time: `times` follows a number, `between` joins the powers."""
    if polynomial.is_zero:
        yield "0"
    spelled = cache(lambda power: spell(*power))
    signs = "", minus
    for coefficient, powers in polynomial.terms():
        text = between.join(map(spelled, weights_first(powers)))
        if (size := abs(coefficient)) != 1 or not text:
            number = fmpq(size.numerator, size.denominator)  # unlike int, it prints at any length
            text = f"{number}{times}{text}" if text else str(number)
        yield signs[coefficient < 0] + text
        signs = " + ", f" {minus} "


def weights_first(powers: tuple[Power, ...]) -> tuple[Power, ...]:
    noise = 0
    for parameter, _ in powers:
        if parameter.kind == "lam":
            break
        noise += 1
    return powers[noise:] + powers[:noise]


def iter_text(polynomial: Polynomial, *, unicode: bool = True) -> Iterator[str]:
    """`2·λ₁₂ε₁₁` if every name is one digit, else `2·λ[1,12]·ε[1,1]`; or `2*lambda_1_2*epsilon_1_1`."""
    if not unicode:
        return iter_terms(polynomial, _as_python, times="*", between="*")
    if all(_DIGITS.issuperset(parameter.names) for parameter in polynomial.parameters):
        return iter_terms(polynomial, _subscripted, times="·", between="", minus="−")
    return iter_terms(polynomial, _bracketed, times="·", between="·", minus="−")


def shortened(polynomial: Polynomial, terms: int = TERMS_SHOWN) -> str:
    """The leading terms, and the count of those left out."""
    text = str(polynomial.head(terms))
    if len(text) > _LONGEST_SHOWN:
        return f"{text[:_LONGEST_SHOWN]} … (cut short; {len(polynomial):,} terms in all)"
    return f"{text} + … ({len(polynomial) - terms:,} more terms)" if len(polynomial) > terms else text


def _raised(exponent: int) -> str:
    return "" if exponent == 1 else str(exponent).translate(_SUPERSCRIPTS)


def _subscripted(parameter: Parameter, exponent: int) -> str:
    return _LETTERS[parameter.kind] + "".join(parameter.names).translate(_SUBSCRIPTS) + _raised(exponent)


def _bracketed(parameter: Parameter, exponent: int) -> str:
    return f"{_LETTERS[parameter.kind]}[{','.join(map(quoted, parameter.names))}]{_raised(exponent)}"


def _as_python(parameter: Parameter, exponent: int) -> str:
    return parameter.symbol_name if exponent == 1 else f"{parameter.symbol_name}**{exponent}"
