"""The words that every form of a result shares, so that text, JSON and LaTeX cannot drift apart."""

from __future__ import annotations

from collections.abc import Iterable

from symtrek.evidence import UNDECIDED, Evidence, Unknown


def tensor_letter(moments: bool) -> str:
    return "N" if moments else "C"


def tensor_name(moments: bool) -> str:
    return "moment" if moments else "cumulant"


def trek_name(moments: bool) -> str:
    return "split-trek" if moments else "trek"


def describe_vanishing(vanishes: bool | Unknown, evidence: Evidence, proof: str = "proved") -> str:
    """The answer and its evidence, to follow the name of a polynomial."""
    if vanishes is UNDECIDED:
        return "is undecided"
    if evidence is Evidence.PROBABLY_ZERO:
        return "is probably zero"
    return f"{'vanishes' if vanishes else 'does not vanish'} ({proof})"


def listed(items: Iterable[str]) -> str:
    """One or more items as they stand in a sentence.

    >>> listed(["a"]), listed(["a", "b", "c"])
    ('a', 'a, b and c')
    """
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last


def counted(count: int, one: str, several: str | None = None) -> str:
    """A count with its noun.

    >>> counted(1, "case"), counted(1200, "vertex", "vertices")
    ('1 case', '1,200 vertices')
    """
    return f"{count:,} {one if count == 1 else several or one + 's'}"
