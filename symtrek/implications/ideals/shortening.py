"""Short relations that generate a block together with the multiples of lower generators.

To find the shortest is NP-hard. The rows of an echelon form are relations from which no term can be left out,
but which ones depends on the pivots. So the search walks from one choice of pivots to the next, for many
blocks at once, and keeps the shortest rows that it meets. The walk is the same in every run.
"""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from symtrek.algebra.large_residues import Integers, independent_rows
from symtrek.implications.ideals.polynomial_list import boundaries, reduced
from symtrek.implications.ideals.relations import UnluckyPoints, iter_batches
from symtrek.limits import Budget

_STEPS_PER_ROW = 16
_MOST_CELL_STEPS = 100_000_000  # for one batch, which is about half a second
_LENGTH_SHIFT = 47
_SHORTEST = 3  # a relation of two terms has been found beforehand


class Quotient(NamedTuple):
    """The relations of one block modulo the known ones, all modulo a prime."""

    relations: Integers  # a basis in echelon form
    classes: Integers  # the coordinates of each in the quotient


def iter_short_bases(
    quotients: Sequence[Quotient], prime: int, budget: Budget
) -> Iterator[tuple[int, Integers]]:
    """For each quotient, by its place in the list, short relations whose classes are a basis."""
    to_walk: list[tuple[int, Integers, Quotient, int]] = []
    for place, (relations, classes) in enumerate(quotients):
        if len(relations) == 1:
            yield place, relations
            continue
        lengths = (relations != 0).sum(axis=1)
        order = lengths.argsort(kind="stable")
        chosen = order[_first_basis(classes[order], prime)]
        if lengths[chosen[-1]] <= _SHORTEST:
            yield place, relations[chosen]
        else:
            used = np.flatnonzero(relations.any(axis=0))
            to_walk.append((place, used, Quotient(relations[:, used], classes), int(lengths[chosen[-1]])))
    cells = np.array([quotient.relations.size + quotient.classes.size for *_, quotient, _ in to_walk])
    for batch in iter_batches(cells):
        places, used_columns, parts, longest = zip(*[to_walk[i] for i in batch], strict=True)
        for place, used, (relations, classes) in zip(
            places, used_columns, _iter_met(parts, np.array(longest), prime, budget), strict=True
        ):
            basis = np.zeros((classes.shape[1], quotients[place].relations.shape[1]), dtype=np.int64)
            basis[:, used] = relations[_first_basis(classes, prime)]
            yield place, basis


def _first_basis(vectors: Integers, prime: int) -> list[int]:
    """The rows that are independent of the earlier ones. Unless the prime is special, they span the space."""
    size = vectors.shape[1]
    pivots = vectors.nonzero()[0][:1].tolist() if size == 1 else independent_rows(vectors, prime)
    if len(pivots) < size:
        raise UnluckyPoints
    return list(pivots)


def _iter_met(
    quotients: Sequence[Quotient], longest: Integers, prime: int, budget: Budget
) -> Iterator[Quotient]:
    """For each quotient, the new relations of at most its `longest` length on the walk, shortest first."""
    count = len(quotients)
    widths = np.array([quotient.relations.shape[1] for quotient in quotients])
    height, width = max(len(quotient.relations) for quotient in quotients), int(widths.max())
    depth = max(quotient.classes.shape[1] for quotient in quotients)
    table = np.zeros((count, height, width + depth), dtype=np.int64)
    for cells, (relations, classes) in zip(table, quotients, strict=True):
        cells[: len(relations), : relations.shape[1]] = relations
        cells[: len(relations), width : width + classes.shape[1]] = classes

    source, everyone = random.Random(0), np.arange(count)
    steps = min(_STEPS_PER_ROW * height, _MOST_CELL_STEPS // table.size)
    # One sum over the terms of a row gives its length, in the high bits, and tells it from other rows.
    marks = (1 << _LENGTH_SHIFT) + _random_words(source, width)
    keys = (table[:, :, :width] != 0) @ marks
    blocks, rows = np.nonzero(keys)
    changed = table[blocks, rows]
    limits, met = longest + 1 << _LENGTH_SHIFT, []
    for step in range(steps + 1):
        budget.check_time()
        good = (keys[blocks, rows] < limits[blocks]) & changed[:, width:].any(axis=1)
        met.append((blocks[good], keys[blocks[good], rows[good]], changed[good].astype(np.int32)))
        if step == steps:
            break
        limits = longest << _LENGTH_SHIFT
        columns = _random_words(source, count) % widths
        factors = table[everyone, :, columns]
        noise = _random_words(source, count * height).reshape(count, height) >> 24
        pivot_rows = np.where(factors != 0, (keys >> _LENGTH_SHIFT) * (noise + 128), 1 << 62).argmin(axis=1)
        pivots = factors[everyone, pivot_rows]
        factors[everyone, pivot_rows] = 0
        blocks, rows = np.nonzero(factors)
        changed = table[blocks, rows] * pivots[blocks, None]
        changed -= table[blocks, pivot_rows[blocks]] * factors[blocks, rows, None]
        table[blocks, rows] = reduced(changed, prime)
        keys[blocks, rows] = (changed[:, :width] != 0) @ marks

    blocks, keys, found = map(np.concatenate, zip(*met, strict=True))
    order = np.lexsort((keys, blocks))
    order = order[boundaries(blocks[order], keys[order])[:-1]]
    ends = boundaries(blocks[order]).tolist()
    for start, end, (relations, classes) in zip(ends, ends[1:], quotients, strict=False):
        own = found[order[start:end]].astype(np.int64)
        yield Quotient(own[:, : relations.shape[1]], own[:, width : width + classes.shape[1]])


def _random_words(source: random.Random, count: int) -> Integers:
    """Numbers of 32 bits from Python's generator, whose sequence is the same in every version."""
    return np.frombuffer(source.randbytes(4 * count), dtype="<u4").astype(np.int64)
