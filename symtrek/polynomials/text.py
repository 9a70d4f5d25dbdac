"""Polynomials as readable text."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from symtrek.errors import QueryError, TooLarge
from symtrek.names import quoted
from symtrek.polynomials.forms import Form, Style, check_first, in_blocks, iter_form, shown_parameters
from symtrek.polynomials.parameters import Parameter
from symtrek.validation import check_whole_number

if TYPE_CHECKING:
    from symtrek.polynomials.rational import Expanded

MAX_CHARACTERS = 500_000_000
TERMS_SHOWN = 12
_TERMS_SAMPLED = 20
_SURELY_SHORT = 1_000  # terms
_LONGEST_SHOWN = 2000  # characters; one term along a deep chain can fill a screen
_TERMS_ON_SCREEN = 1000
_FACTORS_ON_SCREEN = 50_000
_STEPS_TO_DOUBLE = 16
_LETTERS = {"lam": "λ", "eps": "ε", "phi": "φ"}
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_DIGITS = frozenset("0123456789")


def iter_text(
    polynomial: Expanded, *, unicode: bool = True, form: Form = "expanded", first: int | None = None
) -> Iterator[str]:
    """`2·λ₁₂ε₁₁` if every name is one digit, else `2·λ[1,12]·ε[1,1]`; or `2*lambda_1_2*epsilon_1_1`."""
    check_first(first)
    if not unicode:
        return iter_form(polynomial, _PYTHON, form, first)
    digits = all(_DIGITS.issuperset(p.names) for p in shown_parameters(polynomial, form, first))
    return iter_form(polynomial, _SUBSCRIPTED if digits else _BRACKETED, form, first)


def text(
    polynomial: Expanded,
    *,
    form: Form = "expanded",
    first: int | None = None,
    max_characters: int = MAX_CHARACTERS,
) -> str:
    """Write a polynomial or a rational function as text.

    Parameters
    ----------
    polynomial : Polynomial or RationalFunction
    form : "expanded", "collected" or "factored"
        The collected form gathers the terms that have the same noise monomial.
    first : int, optional
        Stop each sum after so many terms, and say how many are left out.
    max_characters : int
        A text that would be longer, judged by a sample of its terms, raises `TooLarge`. Python needs five
        bytes for each character that it prints, but `symtrek expand -o FILE` writes any length as it goes.

    Returns
    -------
    str

    Examples
    --------
    >>> from symtrek import cumulants, parse_graph
    >>> entry = cumulants(parse_graph("1 -> 2 -> 3; 1 -> 3"))[1, 3]
    >>> print(text(entry, form="collected"), text(entry, first=1), sep="\\n")
    (λ₁₂λ₂₃ + λ₁₃)ε₁₁
    λ₁₂λ₂₃ε₁₁ + … (1 more term)
    """
    if not hasattr(polynomial, "denominator_factors"):
        raise QueryError(f"text takes a Polynomial or a RationalFunction, got {type(polynomial).__name__}")
    check_whole_number("max_characters", max_characters, 1)
    if first is None and form != "factored" and (length := _likely_length(polynomial)) > max_characters:
        raise TooLarge(
            f"a text of about {length:,} characters is past the limit of {max_characters:,}; ask text() "
            "for the first terms or raise its max_characters, or use `symtrek expand -o FILE`"
        )
    return concatenated(iter_text(polynomial, form=form, first=first))


def _likely_length(value: Expanded) -> int:
    """The length of the text, from evenly spaced terms; or 0 if there are too few terms for it to matter."""
    if len(value) <= _SURELY_SHORT:
        return 0
    places = range(len(value) // _TERMS_SAMPLED // 2, len(value), len(value) // _TERMS_SAMPLED)
    sample = [len("".join(iter_text(value.numerator.portion(i, i + 1)))) + len(" + ") for i in places]
    return sum(sample) * len(value) // len(sample)


def iter_json(value: Expanded) -> Iterator[str]:
    """The JSON text of `value.to_json()` in pieces, so that it can be written as it is made."""
    yield f'{{"terms": {len(value)}, "text": "'
    for block in in_blocks(iter_text(value, unicode=False)):
        yield json.dumps(block, ensure_ascii=False)[1:-1]
    yield '"}'


def concatenated(pieces: Iterator[str]) -> str:
    """`"".join`, which would hold all the pieces beside the result, in little more than half the memory.

    Python mostly extends a string in place, but copies it under a debugger, so the steps grow with the text.
    """
    whole, waiting, length = "", [], 0
    try:
        for block in in_blocks(pieces):
            waiting.append(block)
            if (length := length + len(block)) > len(whole) // _STEPS_TO_DOUBLE:
                whole += "".join(waiting)
                waiting, length = [], 0
        whole += "".join(waiting)
    except MemoryError:
        raise TooLarge(
            "the text does not fit in memory; ask for the first terms, or use `symtrek expand -o FILE`"
        ) from None
    return whole


def screenful(value: Expanded) -> int:
    """How many terms a terminal or a notebook takes without stalling."""
    if len(value) <= TERMS_SHOWN:
        return TERMS_SHOWN
    return min(_TERMS_ON_SCREEN, max(TERMS_SHOWN, _FACTORS_ON_SCREEN // value.numerator.degree))


def shortened(value: Expanded) -> str:
    """The leading terms, and the count of those left out."""
    shown = ""
    for piece in iter_text(value, first=TERMS_SHOWN):
        if len(shown := shown + piece) > _LONGEST_SHOWN:
            return f"{shown[:_LONGEST_SHOWN]} … (cut short; {len(value):,} terms in all)"
    return shown


def _raised(exponent: int) -> str:
    return "" if exponent == 1 else str(exponent).translate(_SUPERSCRIPTS)


def _subscripted(parameter: Parameter, exponent: int) -> str:
    return _LETTERS[parameter.kind] + "".join(parameter.names).translate(_SUBSCRIPTS) + _raised(exponent)


def _bracketed(parameter: Parameter, exponent: int) -> str:
    return f"{_LETTERS[parameter.kind]}[{','.join(map(quoted, parameter.names))}]{_raised(exponent)}"


def _as_python(parameter: Parameter, exponent: int) -> str:
    return parameter.symbol_name if exponent == 1 else f"{parameter.symbol_name}**{exponent}"


_SUBSCRIPTED = Style(
    _subscripted, lambda _: "", scaling="{}·".format, raised=_raised, times="", minus=" − ", negative="−"
)
_BRACKETED = replace(_SUBSCRIPTED, spell=_bracketed, separator=lambda _: "·", times="·")
_PYTHON = Style(_as_python, raised="**{}".format)
