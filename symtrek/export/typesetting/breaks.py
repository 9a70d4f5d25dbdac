r"""Where a formula may break, and how wide its parts are.

TeX itself breaks the lines, so a fragment fits whatever column it is pasted into. A formula is a stream of
strings in which control characters, which no name can produce, mark the places outside all groups where a
line may end. Whatever stands between two marks is at most about `WIDEST` points wide.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import TypeAlias

Formula: TypeAlias = Iterable[str]

OPERATOR = "\x01"  # follows an operator or a relation
COMMA = "\x02"
TIMES = "\x03"  # within a product
WITHIN = "\x04"  # within a name or a number: the last resort

PLUS = " +" + OPERATOR
MINUS = " -" + OPERATOR
EQUALS = " =" + OPERATOR
NEXT = ", " + COMMA

WIDEST = 170.0  # points in 10-point type; one column of two is 229

_TOKEN = re.compile(r"\\[A-Za-z]+|\\?.", re.DOTALL)
_ORDER = re.compile(r"\^\{\([0-9]\)\}(?=_)")  # it stands above a wider subscript
_SCRIPT_SCALE = 0.83
_WIDTHS = {
    **dict.fromkeys(f"{{}}^_ {OPERATOR}{COMMA}{TIMES}{WITHIN}", 0.0),
    **dict.fromkeys("0123456789", 5.0),
    **dict.fromkeys("abcdeghknopqsuvxyz", 5.6),
    **dict.fromkeys("fijlrt,.()[]", 4.2),
    **dict.fromkeys("mwMW", 10.8),
    **dict.fromkeys("+-=", 13.4),
    **dict.fromkeys([r"\to", r"\leftrightarrow", r"\det", r"\cdots", r"\neq"], 16.0),
    **dict.fromkeys([r"\mathrm", r"\mathcal", r"\mathsf", r"\mathtt", r"\text", r"\textnormal"], 0.0),
    r"\lambda": 6.0,
    r"\ ": 3.4,
    "\\": 4.3,  # the start of the thin space `\,`
}


@lru_cache(maxsize=1 << 12)
def width(source: str) -> float:
    """An estimate from above, in points of 10-point type.

    The formulas of a long list all differ, but the stretches between their commas repeat.
    """
    stretches = source.split(",")
    total, scales = _measured(stretches[0], (1.0,))
    for stretch in stretches[1:]:
        points, scales = _measured("," + stretch, scales)
        total += points
    return total


@lru_cache(maxsize=1 << 16)
def _measured(stretch: str, scales: tuple[float, ...]) -> tuple[float, tuple[float, ...]]:
    """The width, and the scale of the type in each group that is still open, given those open before."""
    total, before = 0.0, ""
    for token in _TOKEN.findall(_ORDER.sub("", stretch)):
        if token == "{":
            scales += (_SCRIPT_SCALE if before in ("_", "^") else scales[-1],)
        elif token == "}":
            scales = scales[:-1]
        total += _WIDTHS.get(token, 8.5) * scales[-1]
        before = token
    return total, scales


def unmarked(source: str) -> str:
    return source.replace(OPERATOR, " ").replace(COMMA, "").replace(TIMES, "").replace(WITHIN, "")


def joined(formulas: Iterable[Formula], separator: str) -> Iterator[str]:
    for i, formula in enumerate(formulas):
        if i:
            yield separator
        yield from formula


def words(text: str) -> str:
    """A few plain words within a formula, with room to break after them."""
    return rf"\text{{{text}}}\ {COMMA}"
