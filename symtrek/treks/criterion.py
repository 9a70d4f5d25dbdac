"""What the search for a system says about the determinant."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from symtrek.answers import Answer
from symtrek.errors import Undecided
from symtrek.evidence import UNDECIDED, Evidence, Unknown, truth_to_json
from symtrek.graphs.minor import Minor
from symtrek.limits import Budget
from symtrek.treks.search import search_system
from symtrek.treks.separators import Separator
from symtrek.treks.trek import TrekSystem, is_trek_system
from symtrek.wording import trek_name


@dataclass(frozen=True, eq=False)
class CriterionResult(Answer):
    """What the search for a trek system found. It is neither true nor false: ask for `vanishes`.

    Attributes
    ----------
    minor : Minor
        The graph and the sides.
    system : TrekSystem or None
        A system with no intersection on a signed side, if there is one.
    separator : Separator or None
        A witness that there is no such system, if the search met one.
    method : str
        "trek system", "separator", "exhaustive search" or "exact solver"; "none" if undecided.
    limit : str or None
        The limit that stopped the search, if one did.
    predicted, vanishes : bool or UNDECIDED
        Whether every system has an intersection, and what follows for the determinant.

    Examples
    --------
    >>> import symtrek as st
    >>> result = st.check(st.parse_graph("{1 2} -> 3 -> {4 5}"), [[1, 2], [4, 5]]).criterion
    >>> result.vanishes, result.method, result.separator
    (True, 'separator', (∅, {3}))
    """

    minor: Minor
    system: TrekSystem | None = None
    separator: Separator | None = None
    method: str = "none"
    limit: str | None = None

    _read_instead = ".vanishes"

    @property
    def predicted(self) -> bool | Unknown:
        """Whether every system has an intersection."""
        return UNDECIDED if self.limit else self.system is None

    @property
    def vanishes(self) -> bool | Unknown:
        """What follows for the determinant. Split-treks can cancel, so a nonzero one takes ordinary treks."""
        if self.system is not None and self.minor.moments:
            ordinary = replace(self.system, minor=replace(self.minor, moments=False))
            return False if is_trek_system(ordinary) else UNDECIDED
        return self.predicted

    @property
    def evidence(self) -> Evidence:
        return Evidence.UNDECIDED if self.vanishes is UNDECIDED else Evidence.PROVED

    def to_json(self) -> dict[str, Any]:
        """The answer and its witness, as plain values for `json.dumps`."""
        return {
            "vanishes": truth_to_json(self.vanishes),
            "evidence": self.evidence,
            "method": self.method,
            "system": None if self.system is None else self.system.to_json(),
            "separator": None if self.separator is None else self.separator.to_json(),
            "limit": self.limit,
        }

    def __str__(self) -> str:
        return self.sentence(str(self.separator))

    def sentence(self, separator: str) -> str:
        """The result in words, with no capital and no full stop, for text and LaTeX alike.

        Parameters
        ----------
        separator : str
            The separator, already written out. It is used only if the result has one.

        Returns
        -------
        str
            Apart from `separator`, its only mathematics is plain numbers and `<`.

        Examples
        --------
        >>> import symtrek as st
        >>> result = st.check(st.parse_graph("{1 2} -> 3 -> {4 5}"), [[1, 2], [4, 5]]).criterion
        >>> result.sentence("A")
        'every trek system has a sided intersection, since A separates the sides and 1 < 2'
        """
        if self.limit:
            return f"undecided: {self.limit}"
        kind = trek_name(self.minor.moments)
        where = "on a signed side" if self.minor.order % 2 else "on any side"
        if self.vanishes is UNDECIDED:
            return f"a split-trek system has no intersection {where}, which does not decide a moment"
        if self.system is not None:
            return f"a trek system has no intersection {where}"
        meets = "an intersection on a signed side" if self.minor.order % 2 else "a sided intersection"
        if self.separator is None:
            return f"every {kind} system has {meets}, by {self.method} (which leaves no witness)"
        sizes = f"{self.separator.size} < {self.minor.size}"
        return f"every {kind} system has {meets}, since {separator} separates the sides and {sizes}"


def decide_criterion(minor: Minor, *, as_printed: bool, budget: Budget) -> CriterionResult:
    try:
        search = search_system(minor, as_printed=as_printed, budget=budget)
    except Undecided as error:
        return CriterionResult(minor, limit=str(error))
    found = CriterionResult(minor, search.system, search.separator, search.method)
    if found.vanishes is UNDECIDED:  # the system has split-treks, but another may not
        ordinary = decide_criterion(
            replace(minor, moments=False), as_printed=as_printed, budget=budget
        ).system
        if ordinary is not None:
            treks = tuple(replace(trek, moments=True) for trek in ordinary.treks)
            return replace(found, system=TrekSystem(minor, treks))
    return found
