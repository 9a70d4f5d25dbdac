"""Writing out a result within the limits of its question, since the formulas of a dense graph are vast."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, TypeVar

from symtrek.errors import Undecided
from symtrek.limits import Budget
from symtrek.wording import counted

if TYPE_CHECKING:
    from symtrek.implications.identification.result import EdgeIdentification, Identification

Written = TypeVar("Written")

_CHARACTERS_PER_ITEM = 50  # so that the default limit on terms allows 75 million characters


class Report:
    """One writing of a result, as text, JSON or LaTeX. Past a limit, edges go without their formulas."""

    def __init__(self, result: Identification) -> None:
        self._result = result
        self._limit: str | None = None
        self._left_out = 0

    def iter_edges(
        self, write: Callable[[EdgeIdentification], Written]
    ) -> Iterator[tuple[EdgeIdentification, Written]]:
        """Each edge, with what `write` makes of it."""
        budget, characters = Budget(max_terms=self._result._max_terms, timeout=self._result._timeout), 0
        for found in self._result.edges:
            is_left_out = self._limit and found._build and found.status != "fixed"
            self._left_out += bool(is_left_out)
            yield found, (written := write(replace(found, _build=None) if is_left_out else found))
            if not self._limit:
                characters += len(str(written))
                try:
                    budget.check_items(characters // _CHARACTERS_PER_ITEM, "the report")
                except Undecided as error:
                    self._limit = str(error)

    @property
    def notes(self) -> dict[str, str]:
        """Those of the result, after one on the formulas that have been left out, if any."""
        if not self._left_out:
            return self._result.notes
        missing = f"{counted(self._left_out, 'formula is', 'formulas are')} not shown, since {self._limit}"
        return {"omitted": missing, **self._result.notes}
