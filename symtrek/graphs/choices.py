"""Every choice of sides, numbered, so that a kernel can keep one row of an array for each."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import Any, TypeAlias
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

from symtrek.graphs.minor import Indices

IndexArray: TypeAlias = NDArray[np.signedinteger[Any]]


def count_multisets(letters: int, length: int) -> int:
    return math.comb(letters + length - 1, length) if letters else int(length == 0)


def widest_split(letters: int, length: int) -> int:
    """The most pairs of multisets of lengths i and `length` − i, over all i. The maximum is at the middle."""
    return count_multisets(letters, length // 2) * count_multisets(letters, length - length // 2)


@lru_cache(maxsize=64)
def multisets(letters: int, length: int) -> IndexArray:
    """The nondecreasing rows over range(letters), in lexicographic order.

    >>> multisets(2, 2).tolist()
    [[0, 0], [0, 1], [1, 1]]
    """
    rows = itertools.combinations_with_replacement(range(letters), length)
    flat = np.fromiter(itertools.chain.from_iterable(rows), dtype=np.int32)
    return flat.reshape(count_multisets(letters, length), length)


def number_multisets(letters: int, rows: IndexArray) -> IndexArray:
    """Where each row, once sorted, stands in `multisets`."""
    length = rows.shape[-1]
    rows = np.sort(rows, axis=-1)
    numbers = np.full(rows.shape[:-1], count_multisets(letters, length) - 1)
    for place in range(length):
        numbers -= _later(letters, length - place)[rows[..., place]]
    return numbers


@lru_cache(maxsize=32)
def multiset_of_each_tuple(letters: int, length: int) -> IndexArray:
    """With one axis for each place of a tuple: where the tuple, once sorted, stands in `multisets`."""
    return number_multisets(letters, np.moveaxis(np.indices((letters,) * length), 0, -1))


@cache
def _later(letters: int, length: int) -> IndexArray:
    """For each letter, how many multisets of this length use only later ones."""
    return np.array([count_multisets(letters - 1 - letter, length) for letter in range(letters)])


@lru_cache(maxsize=64)
def with_letter(letters: int, length: int) -> IndexArray:
    """[letter, multiset]: the number of the multiset that is longer by this letter."""
    rows = multisets(letters, length)
    longer = (np.column_stack([rows, np.full(len(rows), letter)]) for letter in range(letters))
    return np.stack([number_multisets(letters, each) for each in longer])


@lru_cache(maxsize=64)
def without_last(letters: int, length: int) -> tuple[IndexArray, IndexArray]:
    """For each multiset: the number of what precedes its last letter, and that letter."""
    rows = multisets(letters, length)
    return number_multisets(letters, rows[:, :-1]), rows[:, -1]


@dataclass(frozen=True)
class SideChoices:
    """The choices of `order` sides of one size, in lexicographic order.

    The first `apart` sides are chosen freely. The others are interchangeable, and come sorted.

    >>> list(SideChoices(vertices=2, order=3, size=1, apart=1))[:4]
    [((0,), (0,), (0,)), ((0,), (0,), (1,)), ((0,), (1,), (1,)), ((1,), (0,), (0,))]
    """

    vertices: int
    order: int
    size: int
    apart: int
    ordered: bool = False  # whether the orderings of one side count as different sides

    @cached_property
    def sides(self) -> list[tuple[int, ...]]:
        """What one side can be."""
        choose = itertools.permutations if self.ordered else itertools.combinations
        return list(choose(range(self.vertices), self.size))

    @property
    def count(self) -> int:
        sides = (math.perm if self.ordered else math.comb)(self.vertices, self.size)
        return int(sides**self.apart * count_multisets(sides, self.order - self.apart))

    def __iter__(self) -> Iterator[Indices]:
        for free in itertools.product(self.sides, repeat=self.apart):
            for rest in itertools.combinations_with_replacement(self.sides, self.order - self.apart):
                yield free + rest

    def rows(self) -> IndexArray:
        """[choice, j]: the j-th side, as a position in `sides`."""
        rest = multisets(len(self.sides), self.order - self.apart)
        rows = np.empty((*[len(self.sides)] * self.apart, len(rest), self.order), dtype=np.int32)
        for j, free in enumerate(np.indices(rows.shape[:-1], sparse=True)[:-1]):
            rows[..., j] = free
        rows[..., self.apart :] = rest
        return rows.reshape(self.count, self.order)

    def number(self, rows: IndexArray) -> IndexArray:
        """The inverse of `rows`. The interchangeable sides may come in any order."""
        letters = len(self.sides)
        numbers = number_multisets(letters, rows[..., self.apart :])
        stride = count_multisets(letters, self.order - self.apart)
        for j in reversed(range(self.apart)):
            numbers += stride * rows[..., j].astype(np.int64)
            stride *= letters
        return numbers


@dataclass(frozen=True, eq=False)
class Peeling:
    """The terms in the Laplace expansion of each minor along its first index.

    Each way takes the first vertex off the first side, and any one vertex off each other side.
    """

    places: IndexArray  # [way, j]: the place within side j of the vertex taken
    taken: IndexArray  # [way, choice]: the vertices taken, as a choice of sides of size 1
    left: IndexArray  # [way, choice]: what remains, as a choice of sides that are one shorter


# They are large, so each is kept only while it is in use.
_peelings: WeakValueDictionary[SideChoices, Peeling] = WeakValueDictionary()


def peel(choices: SideChoices) -> Peeling:
    if known := _peelings.get(choices):
        return known
    single, shorter = (
        SideChoices(choices.vertices, choices.order, size, choices.apart) for size in (1, choices.size - 1)
    )
    position = {side: i for i, side in enumerate(shorter.sides)}
    vertex = np.array(choices.sides, dtype=np.int32)
    remainder = np.array(
        [[position[side[:i] + side[i + 1 :]] for i in range(choices.size)] for side in choices.sides],
        dtype=np.int32,
    )
    places = np.array(
        [(0, *rest) for rest in itertools.product(range(choices.size), repeat=choices.order - 1)]
    )
    rows = choices.rows()
    taken, left = np.empty((2, len(places), len(rows)), dtype=np.int32)
    step = max(1, (1 << 16) // len(rows))
    for start in range(0, len(places), step):
        ways = slice(start, start + step)
        taken[ways] = single.number(vertex[rows, places[ways, None]])
        left[ways] = shorter.number(remainder[rows, places[ways, None]])
    return _peelings.setdefault(choices, Peeling(places, taken, left))


@lru_cache(maxsize=32)
def split_off_block(vertices: int, order: int, block: int) -> tuple[IndexArray, IndexArray]:
    """Split each multiset in every way into a block of this size, which holds its first member, and the rest.

    The result is two arrays [way, multiset]: the number of the block, and the number of the rest.
    """
    rows = multisets(vertices, order)
    blocks = [(0, *others) for others in itertools.combinations(range(1, order), block - 1)]
    inside = np.stack([rows[:, places] for places in blocks])
    outside = np.stack([np.delete(rows, places, axis=1) for places in blocks])
    return number_multisets(vertices, inside), number_multisets(vertices, outside)


def supports(rows: IndexArray) -> IndexArray:
    """The set of the vertices in each row, as a bit mask."""
    masks: IndexArray = np.bitwise_or.reduce(1 << rows, axis=-1)
    return masks
