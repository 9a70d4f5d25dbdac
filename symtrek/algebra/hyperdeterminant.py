"""Definition 9, by expansion along the first index. It needs only +, × and negation, so any ring serves."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from itertools import product
from operator import length_hint
from typing import Any, TypeAlias

from symtrek.limits import Budget

Rows: TypeAlias = tuple[int, ...]
Watch: TypeAlias = Callable[[Collection[Any]], None]  # is shown a growing table now and then, and may raise
_Entry: TypeAlias = tuple[int, int, tuple[Any, Any]]  # its rows and all later rows, as bits; ± its value
_Slice: TypeAlias = dict[int, _Entry]


def dense_determinant(cells: Sequence[Any], size: int, order: int, budget: Budget) -> Any:
    """The determinant of the array whose entries, in row-major order, are `cells`."""
    entries = {
        index: cell
        for index, cell in zip(product(range(size), repeat=order), cells, strict=True)
        if cell != 0
    }

    def watch(minors: Collection[Any]) -> None:
        terms = sum(map(length_hint, minors))  # none for a number
        budget.check_items(len(minors) + terms // 4, "the table of minors")

    everything = [tuple(range(size))]
    for _, minors in iter_minors(entries, everything, axes_for([everything] * (order - 1)), watch):
        return minors.popitem()[1]
    return cells[0] * 0


class Axis:
    """One index of a tensor, and the ascending tuples of its rows on which minors are wanted.

    Each row has a bit, from the bit `start` on, so that one integer holds a set of rows for every axis.
    """

    __slots__ = ("_holding", "barred", "bit", "end", "field", "wanted")

    def __init__(self, wanted: Collection[Rows], start: int) -> None:
        self.bit = {row: 1 << place for place, row in enumerate(sorted(set().union(*wanted)), start)}
        self.end = start + len(self.bit)
        self.field = (1 << self.end) - (1 << start)  # all its bits
        self.wanted = [sum(map(self.bit.__getitem__, rows)) for rows in wanted]  # as bits, in the given order
        self.barred: dict[int, int] = {}  # the results of `find_barred` so far
        self._holding: dict[int, list[int]] = {}  # for a row, the wanted tuples that hold it

    def find_barred(self, used: int) -> int:
        """The rows that cannot extend the rows `used` towards a wanted tuple, those rows included."""
        row = used & -used
        if row not in self._holding:
            self._holding[row] = [rows for rows in self.wanted if rows & row]
        allowed = 0
        for rows in self._holding[row]:
            if rows & used == used:
                allowed |= rows
        self.barred[used] = barred = self.field & ~allowed | used
        return barred


def axes_for(wanted: Iterable[Collection[Rows]]) -> list[Axis]:
    """An axis for each collection of tuples, with bits that no other has."""
    axes: list[Axis] = []
    for tuples in wanted:
        axes.append(Axis(tuples, axes[-1].end if axes else 0))
    return axes


def iter_minors(
    entries: Mapping[Rows, Any], first: Iterable[Rows], axes: Sequence[Axis], watch: Watch | None
) -> Iterator[tuple[Rows, dict[int, Any]]]:
    """The minors of a sparse tensor on each tuple in `first`, with a wanted tuple of each further axis.

    Yields each tuple of the first index, the least first, with its minors by the bits of their other rows.
    Only that tuple may hold repeats. Minors with no term at all are left out, and smaller minors are computed
    once.
    """
    slices: defaultdict[int, _Slice] = defaultdict(dict)
    numbered = list(enumerate(axes, start=1))
    for index, value in entries.items():
        bits = above = 0
        for j, axis in numbered:
            if (bit := axis.bit.get(index[j])) is None:
                break
            bits |= bit
            above |= axis.field & -bit
        else:
            slices[index[0]][bits] = bits, above, (value, -value)

    path: list[dict[int, Any]] = []  # the minors on each prefix of `rows`
    previous: Rows = ()
    for rows in sorted(first):
        while rows[: len(path)] != previous[: len(path)]:
            path.pop()
        previous = rows
        if not path:
            path.append({bits: values[0] for bits, _, values in slices[rows[0]].values()})
        while path[-1] and len(path) < len(rows):
            path.append(_add_slice(path[-1], slices[rows[len(path)]], axes, watch))
        if path[-1]:
            yield rows, path[-1]


def _add_slice(
    minors: dict[int, Any], entries: _Slice, axes: Sequence[Axis], watch: Watch | None
) -> dict[int, Any]:
    larger: dict[int, Any] = {}
    everything, all_entries = (1 << axes[-1].end) - 1, entries.values()
    due = 1
    for done, (used, minor) in enumerate(minors.items()):
        barred = 0
        for axis in axes:
            barred |= axis.barred.get(rows := used & axis.field) or axis.find_barred(rows)
        candidates: Iterable[_Entry] = all_entries
        free = barred ^ everything
        if free.bit_count() <= len(axes):  # at most one entry fits, so spare the scan
            candidates = [entries[free]] if free in entries else []
        for bits, above, values in candidates:
            if not bits & barred:
                # The sign changes once for each larger row that came before.
                term = minor * values[(used & above).bit_count() & 1]
                key = used | bits
                larger[key] = larger[key] + term if key in larger else term
        if watch and done == due:
            watch(larger.values())
            due += 2 + due // 4
    return larger
