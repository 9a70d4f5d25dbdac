"""The named facts that a claim can read. Each is true or false of a graph and its sides."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeAlias

from symtrek.algebra.decision import is_zero
from symtrek.errors import QueryError
from symtrek.graphs.minor import Minor
from symtrek.limits import Budget
from symtrek.treks.search import search_system
from symtrek.treks.separators import search_separator


@dataclass(frozen=True, kw_only=True)
class _OfMinor:
    moments: bool = False
    sides: tuple[int, ...] | None = None  # which sides, counted from 0 and in this order; None is all

    def __post_init__(self) -> None:
        if self.sides is not None:
            object.__setattr__(self, "sides", tuple(self.sides))

    def positions(self, order: int) -> tuple[int, ...]:
        if self.sides is None:
            return tuple(range(order))
        if len(self.sides) < 2 or not all(side in range(order) for side in self.sides):
            raise QueryError(f"a fact's sides must be two or more of 0..{order - 1}, got {self.sides}")
        return self.sides

    def minor(self, case: Minor) -> Minor:
        """The minor that this fact is about, within a case."""
        return Minor(case.graph, tuple(case.indices[j] for j in self.positions(case.order)), self.moments)


@dataclass(frozen=True, kw_only=True)
class Vanishes(_OfMinor):
    """The determinant is identically zero. The algebra alone decides this."""

    def decide(self, case: Minor, budget: Budget) -> bool:
        return is_zero(self.minor(case), budget)


@dataclass(frozen=True, kw_only=True)
class SystemExists(_OfMinor):
    """Some trek system (split-trek system, for moments) has no intersection on a signed side.

    With `as_printed`, it has none on any side.
    """

    as_printed: bool = False

    def decide(self, case: Minor, budget: Budget) -> bool:
        return search_system(self.minor(case), as_printed=self.as_printed, budget=budget).system is not None


@dataclass(frozen=True, kw_only=True)
class SeparatorExists(_OfMinor):
    """Sets of total size below n trek-separate the sides: by Definition 21 with `as_printed`, else corrected."""

    as_printed: bool = False

    def decide(self, case: Minor, budget: Budget) -> bool:
        return search_separator(self.minor(case), as_printed=self.as_printed, budget=budget) is not None


Fact: TypeAlias = Vanishes | SystemExists | SeparatorExists

#: The facts that a claim's function gets by naming a parameter after one.
STANDARD_FACTS: dict[str, Fact] = {
    "vanishes": Vanishes(),
    "system": SystemExists(),
    "system_as_printed": SystemExists(as_printed=True),
    "separator": SeparatorExists(),
    "separator_as_printed": SeparatorExists(as_printed=True),
    "moment_vanishes": Vanishes(moments=True),
    "split_system": SystemExists(moments=True),
    "split_system_as_printed": SystemExists(moments=True, as_printed=True),
}
