"""How an answer is known."""

from __future__ import annotations

from enum import Enum, StrEnum
from fractions import Fraction
from typing import Final, NoReturn

from symtrek.errors import Undecided


class Evidence(StrEnum):
    PROVED = "proved"
    PROBABLY_ZERO = "probably zero"
    NO_COUNTEREXAMPLE = "no counterexample"
    UNDECIDED = "undecided"


class Unknown(Enum):
    """The type of `UNDECIDED`, which stands where a bool would and refuses to be read as one."""

    UNDECIDED = "undecided"

    def __bool__(self) -> NoReturn:
        raise Undecided("this answer is undecided, so it is neither true nor false")

    def __repr__(self) -> str:
        return "undecided"

    __str__ = __repr__


UNDECIDED: Final = Unknown.UNDECIDED


def truth_to_json(truth: bool | Unknown) -> bool | str:
    return truth.value if isinstance(truth, Unknown) else truth


def describe_vanishing(vanishes: bool | Unknown, evidence: Evidence, proof: str = "proved") -> str:
    """The answer and its evidence, to follow the name of a polynomial."""
    if vanishes is UNDECIDED:
        return "is undecided"
    if evidence is Evidence.PROBABLY_ZERO:
        return "is probably zero"
    return f"{'vanishes' if vanishes else 'does not vanish'} ({proof})"


def rounded_up(chance: Fraction) -> str:
    """To a power of two.

    >>> rounded_up(Fraction(1, 9)), rounded_up(Fraction(2, 3)), rounded_up(Fraction(0))
    ('2^-3', '1', '0')
    """
    if not chance:
        return "0"
    bits = (chance.denominator // chance.numerator).bit_length() - 1
    return f"2^-{bits}" if bits else "1"
