"""The base of the results that hold an answer together with its evidence."""

from __future__ import annotations

import dataclasses
from numbers import Number
from typing import Any, ClassVar, NoReturn

from symtrek.evidence import Unknown


class Answer:
    """A frozen dataclass, declared with `eq=False`, that must not be mistaken for the answer inside it.

    Python would take any object for true, and for unequal to True, False and 0. Either would turn a true
    claim into a false one in silence, so both raise `TypeError` and name the attribute to read.
    """

    __slots__ = ()

    _read_instead: ClassVar[str]

    @property
    def _advice(self) -> str:
        return f"read its {self._read_instead}"

    def _compared(self: Any) -> list[tuple[dataclasses.Field[Any], Any]]:
        return [(field, getattr(self, field.name)) for field in dataclasses.fields(self) if field.compare]

    def __bool__(self) -> NoReturn:
        name = type(self).__name__
        article = "an" if name[0] in "AEIOU" else "a"
        raise TypeError(f"{article} {name} is neither true nor false; {self._advice}")

    def __eq__(self, other: object) -> bool:
        if (
            isinstance(other, Number | str | Unknown)
            or hasattr(other, "dtype")
            or hasattr(other, "is_number")
        ):
            raise TypeError(f"{type(self).__name__} cannot be compared with {other!r}; {self._advice}")
        return self._compared() == other._compared() if type(other) is type(self) else NotImplemented

    def __hash__(self) -> int:
        return hash(tuple(value for field, value in self._compared() if field.hash is not False))
