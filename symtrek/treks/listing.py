"""Lazy lists of treks and systems. Their length can grow with the number of paths; deciding does not."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, product
from typing import Literal, TypeAlias, TypeVar

from symtrek.errors import Contradiction, QueryError
from symtrek.graphs.bits import members
from symtrek.graphs.graph import GraphLike, Indexed
from symtrek.graphs.minor import Minor, Sides
from symtrek.limits import Budget
from symtrek.names import Vertex
from symtrek.treks.search import search_system
from symtrek.treks.separators import is_trivial
from symtrek.treks.tops import iter_blocks
from symtrek.treks.trek import Trek, TrekSystem, disjoint_sides, is_trek_system

Avoid: TypeAlias = Literal["signed", "any"] | None
IndexPath: TypeAlias = tuple[int, ...]
Onward: TypeAlias = dict[int, list[int]]  # each vertex that can reach an end, with its children that can

_Choice = TypeVar("_Choice")


def iter_treks(graph: GraphLike, ends: Sequence[Vertex], *, moments: bool = False) -> Iterator[Trek]:
    """List the treks with the given ends, lazily and each once.

    No path repeats a vertex. On a graph with cycles the cumulant also counts walks, so it is not the
    sum of these treks' monomials.

    Parameters
    ----------
    graph : Graph or networkx.DiGraph
    ends : k >= 2 vertices
        The j-th path ends at the j-th of them. They need not be distinct.
    moments : bool
        List split-treks (Definition 36) instead of treks.

    Returns
    -------
    iterator of Trek

    Examples
    --------
    >>> import symtrek as st
    >>> print(*st.iter_treks(st.parse_graph("1 -> 4 -> 5"), [4, 5]))
    (4, 4 → 5) (1 → 4, 1 → 4 → 5)
    """
    if isinstance(ends, str) or not isinstance(ends, Iterable):
        raise QueryError(f"ends must be a list or a tuple of vertices, got {ends!r}")
    systems = iter_trek_systems(graph, [[end] for end in ends], moments=moments)
    return (system.treks[0] for system in systems)


def iter_trek_systems(
    graph: GraphLike, sides: Sides, *, moments: bool = False, avoid: Avoid = None
) -> Iterator[TrekSystem]:
    """List the trek systems between the sides, lazily and each once.

    No path repeats a vertex. On a graph with cycles the signed sum of these systems' monomials is
    therefore not the determinant.

    Parameters
    ----------
    graph : Graph or networkx.DiGraph
    sides : k >= 2 lists of n distinct vertices each
        The ends of the n treks on each side.
    moments : bool
        List systems of split-treks (Definition 36) instead of treks.
    avoid : None, "signed" or "any"
        Keep only the systems with no intersection on a signed side, or on any side.

    Returns
    -------
    iterator of TrekSystem

    Examples
    --------
    >>> import symtrek as st
    >>> chain, sides = st.parse_graph("1 -> 2 -> 3"), [[2, 3], [1, 2], [1, 2]]
    >>> print(*st.iter_trek_systems(chain, sides, avoid="signed"), sep="\\n")
    {(2, 2, 2), (1 → 2 → 3, 1, 1)}
    {(1 → 2, 1, 1), (2 → 3, 2, 2)}
    """
    return iter_systems(Minor.of(graph, sides, moments=moments), avoid=avoid, budget=Budget(timeout=None))


def iter_systems(minor: Minor, *, avoid: Avoid = None, budget: Budget) -> Iterator[TrekSystem]:
    """`iter_trek_systems` for a minor. Raises `Undecided` when the budget runs out."""
    if avoid not in (None, "signed", "any"):
        raise QueryError(f'avoid must be None, "signed" or "any", got {avoid!r}')
    return _iter_systems(minor, avoid, budget)


def _iter_systems(minor: Minor, avoid: Avoid, budget: Budget) -> Iterator[TrekSystem]:
    disjoint = disjoint_sides(minor.order, as_printed=avoid == "any") if avoid else [False] * minor.order
    known: list[tuple[IndexPath, ...]] = []
    if avoid:
        if (found := search_system(minor, as_printed=avoid == "any", budget=budget).system) is None:
            return
        known = [tuple(tuple(map(minor.graph.index, path)) for path in trek.paths) for trek in found.treks]
    elif minor.size > 1 and is_trivial(minor):  # the search would learn this again for each first trek
        return

    def known_trek_first(earlier: list[tuple[IndexPath, ...]]) -> Iterator[tuple[IndexPath, ...]]:
        """Most choices of the early treks lead to no system, so begin with those that are known to."""
        if not known or earlier != known[: len(earlier)]:
            return next_treks(earlier)
        trek = known[len(earlier)]
        return chain([trek], (other for other in next_treks(earlier) if other != trek))

    def next_treks(earlier: list[tuple[IndexPath, ...]]) -> Iterator[tuple[IndexPath, ...]]:
        ends, onward = [], []
        for j, side in enumerate(minor.indices):
            taken = [trek[j] for trek in earlier]
            free = set(side).difference(path[-1] for path in taken) if j else {side[len(earlier)]}
            forbidden = set(side).union(*taken) if disjoint[j] else set()
            ends.append(free)
            onward.append(_onward(minor.graph.indexed, free, forbidden))
        for sources in _iter_tops(minor, onward, budget):
            yield from _iter_path_tuples(sources, onward, ends, budget)

    for treks in _iter_sequences(minor.size, known_trek_first, budget):
        system = TrekSystem(minor, tuple([Trek.from_indices(minor, paths) for paths in treks]))
        if not is_trek_system(system, disjoint=disjoint):
            raise Contradiction(f"the treks {system} listed for {minor} are not a system of the kind wanted")
        yield system


def _iter_sequences(
    length: int, choices: Callable[[list[_Choice]], Iterator[_Choice]], budget: Budget
) -> Iterator[tuple[_Choice, ...]]:
    """Every sequence in which each item is one of the `choices` after the items before it."""
    chosen: list[_Choice] = []
    stack = [choices([])]
    while stack:
        budget.check_time()
        del chosen[len(stack) - 1 :]
        item = next(stack[-1], None)
        if item is None:
            stack.pop()
        elif len(stack) == length:
            yield (*chosen, item)
        else:
            chosen.append(item)
            stack.append(choices(chosen.copy()))


def _onward(graph: Indexed, ends: set[int], forbidden: set[int]) -> Onward:
    queue = sorted(ends)
    onward: Onward = {end: [] for end in queue}
    for vertex in queue:
        for parent in graph.parents[vertex]:
            if parent not in forbidden:
                if parent not in onward:
                    onward[parent] = []
                    queue.append(parent)
                onward[parent].append(vertex)
    return onward


def _iter_path_tuples(
    sources: IndexPath, onward: list[Onward], ends: list[set[int]], budget: Budget
) -> Iterator[tuple[IndexPath, ...]]:
    def paths(earlier: list[IndexPath]) -> Iterator[IndexPath]:
        side = len(earlier)
        return _iter_paths(sources[side], onward[side], ends[side], budget)

    return _iter_sequences(len(sources), paths, budget)


def _iter_paths(source: int, onward: Onward, ends: set[int], budget: Budget) -> Iterator[IndexPath]:
    """Every path from `source` to one of `ends` that repeats no vertex.

    On a cycle a path can cut off its own way to the ends. A vertex from which no end was found stays
    blocked until the search backs out of an earlier vertex from which one was, as in Johnson's listing of
    circuits. So the time between two paths is polynomial.
    """
    path: list[int] = []
    blocked: dict[int, None] = {}  # the path and the dead ends, in the order in which they were entered
    children = [iter([source])]
    fruitful = 0  # an end was found from this many vertices at the beginning of the path
    while True:
        for vertex in children[-1]:
            if vertex not in blocked:
                blocked[vertex] = None
                path.append(vertex)
                children.append(iter(onward[vertex]))
                if vertex in ends:
                    fruitful = len(path)
                    yield tuple(path)
                break
        else:
            if len(path) == 1:
                return
            children.pop()
            vertex = path.pop()
            if fruitful <= len(path):
                budget.check_time()
                continue
            fruitful = len(path)
            while vertex in blocked:
                blocked.popitem()


def _iter_tops(minor: Minor, onward: list[Onward], budget: Budget) -> Iterator[IndexPath]:
    """Each tuple of sources once, however many multidirected edges or splittings account for it."""
    graph = minor.graph.indexed

    def joined(block: int) -> Iterator[tuple[int, IndexPath]]:
        reach = [onward[side] for side in members(block)]
        for vertex in reach[0]:
            if all(vertex in others for others in reach):
                yield block, (vertex,) * len(reach)
        for edge in sorted({edge for vertex in reach[0] for edge in graph.multidirected_at[vertex]}):
            for top in product(*([v for v in graph.multidirected[edge] if v in side] for side in reach)):
                if len(set(top)) > 1:
                    yield block, top

    def next_blocks(left: int, earlier: list[tuple[int, IndexPath]]) -> Iterator[tuple[int, IndexPath]]:
        tops = [set(top) for _, top in earlier]
        for block in iter_blocks(left, minor.order) if minor.moments else [left]:
            budget.check_time()
            # Two blocks on the same sources are met again as one block.
            yield from (part for part in joined(block) if set(part[1]) not in tops)

    seen = set()
    left = (1 << minor.order) - 1
    stack: list[tuple[int, list[tuple[int, IndexPath]], Iterator[tuple[int, IndexPath]]]]
    stack = [(left, [], next_blocks(left, []))]
    while stack:
        budget.check_time()
        left, earlier, choices = stack[-1]
        part = next(choices, None)
        if part is None:
            stack.pop()
            continue
        left, parts = left ^ part[0], [*earlier, part]
        if left:
            stack.append((left, parts, next_blocks(left, parts)))
            continue
        source = {side: v for block, top in parts for side, v in zip(members(block), top, strict=True)}
        sources = tuple([source[side] for side in range(minor.order)])
        if sources not in seen:
            seen.add(sources)
            yield sources
