"""How an answer is known."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from enum import Enum, StrEnum
from fractions import Fraction
from typing import Final, NoReturn

from symtrek.errors import Undecided


class Evidence(StrEnum):
    """How an answer is known. Each member equals its text, such as "proved".

    `PROVED` rests on exact computation or on a theorem. `PROBABLY_ZERO` rests on zeros at random points, and
    comes with a bound on the chance of error. `NO_COUNTEREXAMPLE` speaks only of the range that was searched.
    `PROBABLE` is a rank or a count read off a random point; its error bound is 1 where none is known.
    `STATISTICAL` rests on a test on data. `UNDECIDED` means that a limit was reached.
    """

    PROVED = "proved"
    PROBABLY_ZERO = "probably zero"
    PROBABLE = "probable"
    NO_COUNTEREXAMPLE = "no counterexample"
    STATISTICAL = "statistical"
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


def rounded_up(chance: Fraction) -> str:
    """A chance as text, rounded up to a power of two. Every report writes its error bound in this way.

    >>> rounded_up(Fraction(1, 9)), rounded_up(Fraction(2, 3)), rounded_up(Fraction(0))
    ('2^-3', '1', '0')
    """
    if not chance:
        return "0"
    bits = (chance.denominator // chance.numerator).bit_length() - 1
    return f"2^-{bits}" if bits else "1"


#: Whether a claim, or other code that a search runs for a user, is running.
IN_USER_CODE: ContextVar[bool] = ContextVar("in a user's code", default=False)

_COLLECTORS: ContextVar[tuple[list[Fraction], ...]] = ContextVar("collectors of error bounds", default=())


@contextmanager
def collecting_error_bounds() -> Iterator[list[Fraction]]:
    """A list of the error bounds of all the merely probable answers that are given within the block.

    Whatever is concluded from those answers is wrong with a chance of at most the sum of the list.
    """
    bounds: list[Fraction] = []
    token = _COLLECTORS.set((*_COLLECTORS.get(), bounds))
    try:
        yield bounds
    finally:
        _COLLECTORS.reset(token)


def record_error_bound(bound: Fraction) -> None:
    """Tell every enclosing `collecting_error_bounds` that an answer is wrong with at most this chance."""
    for bounds in _COLLECTORS.get():
        bounds.append(bound)


@contextmanager
def unrecorded() -> Iterator[None]:
    """Keep the probable answers within the block from every collector, as nothing rests on them."""
    token = _COLLECTORS.set(())
    try:
        yield
    finally:
        _COLLECTORS.reset(token)
