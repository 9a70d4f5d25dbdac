"""Which tuples of sources make a trek (Definition 28) or a split-trek (Definition 36).

A set of sides is a bit mask, called a block where those sides share one trek.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import combinations

from symtrek.graphs.bits import members
from symtrek.graphs.graph import Indexed


@lru_cache(maxsize=1 << 12)
def small_blocks(sides: int) -> tuple[int, ...]:
    return tuple(iter_blocks(sides, 3))


def iter_blocks(sides: int, largest: int) -> Iterator[int]:
    """The blocks of two to `largest` sides that hold the first of `sides` and leave no side alone."""
    first, *others = (1 << side for side in members(sides))
    for count in range(1, min(largest - 1, len(others)) + 1):
        if count != len(others) - 1:
            for partners in combinations(others, count):
                yield first + sum(partners)


def find_splitting(order: int, is_trek: Callable[[int], object]) -> list[int] | None:
    """Blocks that partition the sides and all pass `is_trek`.

    Part of a trek is a trek, so blocks of two and three sides suffice.
    """
    everything = (1 << order) - 1
    stack: list[tuple[int, list[int]]] = [(everything, [])]
    seen = set()
    while stack:
        left, blocks = stack.pop()
        if not left:
            return blocks
        for block in small_blocks(left):
            if left ^ block not in seen and is_trek(block):
                seen.add(left ^ block)
                stack.append((left ^ block, [*blocks, block]))
    return None


def are_joined(graph: Indexed, sources: Sequence[int]) -> bool:
    """Whether the sources coincide or lie on one multidirected edge."""
    first, *others = set(sources)
    return not others or bool(
        set(graph.multidirected_at[first]).intersection(*(graph.multidirected_at[v] for v in others))
    )


def split_sources(graph: Indexed, sources: Sequence[int]) -> list[int] | None:
    """Blocks of sides, each of whose sources are joined."""
    return find_splitting(len(sources), lambda block: are_joined(graph, [sources[j] for j in members(block)]))


def is_top(graph: Indexed, sources: Sequence[int], *, moments: bool) -> bool:
    if are_joined(graph, sources):
        return True
    if not moments:
        return False
    if all(sources.count(source) > 1 for source in sources):
        return True
    return bool(graph.multidirected and split_sources(graph, sources))
