"""Matrices, and tensors as their slices."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import Any

from symtrek.algebra.tensors import Tensor
from symtrek.errors import QueryError
from symtrek.export.typesetting.breaks import EQUALS, Formula, unmarked, width
from symtrek.export.typesetting.notation import Notation
from symtrek.graphs.minor import Minor
from symtrek.wording import tensor_letter

_BESIDE = 32.0  # points, for the indent and the brackets
_GAP = 10.0
_LONGEST_CELL = 1000  # characters; a longer one is too wide without being measured
MOST_ROWS = 10  # also amsmath's limit on columns


def minor_slices(minor: Minor, entries: Tensor, notation: Notation) -> Iterator[Formula]:
    """One matrix for each choice of the third and later indices; rows follow side 1 and columns side 2."""
    sides = minor.sides
    names = minor.graph.names

    def label(index: Sequence[int | None]) -> str:
        free = [j for j, i in enumerate(index) if i is None]
        parts = [r"\bullet" if i is None else notation.name(sides[j][i]) for j, i in enumerate(index)]
        if len(free) == minor.order:
            return notation.subtensor(minor)
        return notation.indexed(tensor_letter(minor.moments), minor.order, ",".join(parts))

    return slices(
        entries.subtensor(*sides), lambda entry: notation.polynomial(entry, names), label, notation.column
    )


def positional(index: Sequence[int | None], letter: str = "T") -> str:
    """The label of an entry or a slice by its position, where None runs free. A whole matrix has none."""
    places = (r"\bullet" if i is None else str(i + 1) for i in index)
    return f"{letter}_{{{','.join(places)}}}" if set(index) != {None} else ""


def slices(
    nested: Sequence[Any],
    write: Callable[[Any], Formula],
    label: Callable[[Sequence[int | None]], str],
    column: float,
) -> Iterator[Formula]:
    """TeX cannot break a matrix, so if one would be too large, all the entries are listed instead."""
    shape, cells = _flattened(nested)
    written = dict(zip(product(*map(range, shape)), ("".join(write(cell)) for cell in cells), strict=True))
    layers = {
        rest: [[written[i, j, *rest] for j in range(shape[1])] for i in range(shape[0])]
        for rest in product(*map(range, shape[2:]))
    }
    if all(_fits(rows, column) for rows in layers.values()):
        for rest, rows in layers.items():
            name = label((None, None, *rest))
            body = r" \\[2pt] ".join(" & ".join(map(unmarked, row)) for row in rows)
            yield [name + EQUALS if name else "", rf"\begin{{pmatrix}} {body} \end{{pmatrix}}"]
    else:
        for index, entry in written.items():
            yield [label(index), EQUALS, entry]


def _fits(rows: list[list[str]], column: float) -> bool:
    if max(len(rows), len(rows[0])) > MOST_ROWS or any(
        len(cell) > _LONGEST_CELL for row in rows for cell in row
    ):
        return False
    return sum(_GAP + max(map(width, cells)) for cells in zip(*rows, strict=True)) + _BESIDE <= column


def _flattened(nested: Sequence[Any]) -> tuple[list[int], list[Any]]:
    shape: list[int] = []
    level: list[Any] = [nested]
    while any(isinstance(part, list | tuple) for part in level):
        lengths = {len(part) if isinstance(part, list | tuple) else 0 for part in level}
        if len(lengths) > 1 or 0 in lengths:
            raise QueryError("the nested lists of a tensor must be of equal lengths, and not empty")
        shape += lengths
        level = [member for part in level for member in part]
    return shape, level
