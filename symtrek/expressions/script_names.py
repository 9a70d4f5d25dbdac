"""Vertex names inside the variables of Macaulay2, Singular and Python, and the way back.

A character that cannot stand there becomes its code point between double underscores, as in `x__5f__1`.
"""

from __future__ import annotations

import re
from functools import lru_cache

from symtrek.names import QUOTED, label_of, name_of

_CODE_POINT = re.compile(r"__(10[0-9a-f]{4}|[0-9a-f]{1,5})__")

# Macaulay2 prints a string in an index without its quotes, as in `s_(R&D cost,log(y))`. Such a name ends at
# the first comma or closing bracket that is not inside brackets of its own.
_UNQUOTED = r'(?:[^,()"\n]|\([^()"\n]*+\))++'
MACAULAY2_INDEX = re.compile(f"{QUOTED}|{_UNQUOTED}")

_NOT_IN_IDENTIFIER = re.compile(r"[^A-Za-z0-9]")
_LOST_IN_PRINT = re.compile(r'[\x00-\x1f\x7f\\"]|\A\s|\s\Z')
_LOST_IN_PRINT_OR_AMBIGUOUS = re.compile(rf"{_LOST_IN_PRINT.pattern}|[,()_]")
_OCTAL = re.compile(r"\\([0-3][0-7]{2})")


@lru_cache(maxsize=1 << 16)
def identifier_part(name: str) -> str:
    """The name in ASCII letters, digits and code points.

    >>> identifier_part("x_1")
    'x__5f__1'
    """
    return _NOT_IN_IDENTIFIER.sub(_code_point, name)


@lru_cache(maxsize=1 << 16)
def macaulay2_index(name: str) -> str:
    """A numeral, or a string that can be read back even without its quotes. A symbol might be `pi` or `l`.

    >>> print(*map(macaulay2_index, ["12", "log(y)", "a,b"]))
    12 "log(y)" "a__2c__b"
    """
    if isinstance(label_of(name), int):
        return name
    if not re.fullmatch(_UNQUOTED, name) or _LOST_IN_PRINT.search(name) or _CODE_POINT.search(name):
        name = _LOST_IN_PRINT_OR_AMBIGUOUS.sub(_code_point, name)
    return f'"{name}"'


def name_in_macaulay2_index(index: str) -> str:
    """The vertex of a match of `MACAULAY2_INDEX`. A string may have Macaulay2's escapes in octal.

    >>> [name_in_macaulay2_index(index) for index in ("R&D cost", "a__2c__b", '"age"')]
    ['R&D cost', 'a,b', 'age']
    """
    if index.startswith('"'):
        return decoded(_OCTAL.sub(lambda escape: chr(int(escape[1], 8)), index[1:-1]))
    return decoded(index.strip())


def decoded(text: str) -> str:
    """The name with each code point replaced by its character."""
    return name_of(_CODE_POINT.sub(lambda found: chr(int(found[1], 16)), text))


def _code_point(character: re.Match[str]) -> str:
    return f"__{ord(character[0]):x}__"
