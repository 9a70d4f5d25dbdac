"""k-trek separators (Definition 21) and the smallest one at order 2 (Theorem 23)."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from symtrek.display import Displayed
from symtrek.errors import Contradiction, QueryError
from symtrek.graphs.bits import members
from symtrek.graphs.graph import Graph, GraphLike, Indexed, as_graph
from symtrek.graphs.json_values import vertices_to_json
from symtrek.graphs.minor import Minor, Sides, is_signed
from symtrek.limits import TIMEOUT, Budget
from symtrek.names import Vertex, quoted
from symtrek.treks.network import Cuts
from symtrek.treks.order_two import TrekFlow
from symtrek.treks.strategy import run_methods
from symtrek.treks.tops import find_splitting

Sets = tuple[tuple[Vertex, ...], ...]


@dataclass(frozen=True, slots=True, repr=False)
class Separator(Displayed):
    """Sets A₁, …, Aₖ such that every trek between the sides has, for some j, its j-th path blocked by Aⱼ.

    A vertex blocks the paths that contain it. On an unsigned side it blocks only those that end at it,
    unless `as_printed` is set. For a minor of moments the sets block every split-trek.

    Attributes
    ----------
    minor : Minor
        The graph and the sides.
    sets : k tuples of vertices
        They are all empty if no trek joins the sides. A separator is true in an `if` even then.
    as_printed : bool
    size : int
        The total size of the sets.

    Examples
    --------
    >>> import symtrek as st
    >>> separator = st.find_separator(st.parse_graph("{1 2} -> 3 -> {4 5}"), [[1, 2], [4, 5]])
    >>> separator.sets, separator.size
    (((), (3,)), 1)
    """

    minor: Minor
    sets: Sets
    as_printed: bool = False

    @property
    def size(self) -> int:
        return sum(map(len, self.sets))

    def __eq__(self, other: object) -> bool:
        if isinstance(other, tuple | list):
            raise TypeError("a Separator is not a tuple or a list; compare its .sets")
        if not isinstance(other, Separator):
            return NotImplemented
        return (self.minor, self.sets, self.as_printed) == (other.minor, other.sets, other.as_printed)

    def to_json(self) -> dict[str, Any]:
        """The sets, their total size and `as_printed`, as plain values for `json.dumps`."""
        return {
            "sets": [vertices_to_json(part) for part in self.sets],
            "size": self.size,
            "as_printed": self.as_printed,
        }

    def __repr__(self) -> str:
        parts = (f"{{{', '.join(map(quoted, part))}}}" if part else "∅" for part in self.sets)
        return f"({', '.join(parts)})"


def is_separator(
    graph: GraphLike, sides: Sides, sets: Sides, *, moments: bool = False, as_printed: bool = False
) -> bool:
    """Test whether the given sets block every trek between the sides.

    Parameters
    ----------
    graph : Graph or networkx.DiGraph
    sides : k >= 2 lists of vertices
        They may differ in size.
    sets : k lists of vertices
        The sets A1, ..., Ak, of any sizes. Aj blocks paths into the j-th side.
    moments : bool
        The sets must block every split-trek too.
    as_printed : bool
        Let a vertex block every path that contains it, as Definition 21 is printed. By default a vertex
        on the first side at odd order blocks only the paths that end at it.

    Returns
    -------
    bool

    Examples
    --------
    >>> import symtrek as st
    >>> chain, sides = st.parse_graph("1 -> 2 -> 3"), [[2, 3], [1, 2], [1, 2]]
    >>> st.is_separator(chain, sides, [[2], [], []], as_printed=True)
    True
    >>> st.is_separator(chain, sides, [[2], [], []])
    False
    """
    graph = as_graph(graph)
    ends = _indices(graph, "sides", sides)
    cuts = [set(part) for part in _indices(graph, "sets", sets)]
    if len(ends) < 2 or len(cuts) != len(ends):
        raise QueryError(
            f"there must be at least two sides and a set for each, got {len(ends)} sides and {len(cuts)} sets"
        )
    return _separates(graph.indexed, ends, cuts, moments=moments, as_printed=as_printed)


def is_trivial(minor: Minor) -> bool:
    """Whether some vertex of a side ends no trek between the sides, so that a whole slice is zero."""
    sides, nothing = minor.indices, [set[int]()] * minor.order
    return any(
        _separates(minor.graph.indexed, [*sides[:j], [end], *sides[j + 1 :]], nothing, moments=minor.moments)
        for j, side in enumerate(sides)
        for end in side
    )


def find_separator(
    graph: GraphLike, sides: Sides, *, as_printed: bool = False, timeout: float | None = TIMEOUT
) -> Separator | None:
    """Find sets of total size below n that block every trek between the sides.

    A separator proves that the minor of cumulants vanishes (Corollary 24), except at odd order with
    `as_printed`. From order 3 on, a minor can vanish without one (Remark 25).

    Parameters
    ----------
    graph : Graph or networkx.DiGraph
    sides : k >= 2 lists of n distinct vertices each
    as_printed : bool
        Let a vertex block every path that contains it, as Definition 21 is printed. By default a vertex
        on the first side at odd order blocks only the paths that end at it.
    timeout : float or None
        The seconds after which the search raises `Undecided`, or None for no limit.

    Returns
    -------
    Separator or None
        None means that there is provably none. The separator need not be a smallest one.

    Examples
    --------
    >>> import symtrek as st
    >>> st.find_separator(st.parse_graph("{1 2} -> 3 -> {4 5}"), [[1, 2], [4, 5]])
    (∅, {3})
    """
    return search_separator(Minor.of(graph, sides), as_printed=as_printed, budget=Budget(timeout=timeout))


def search_separator(minor: Minor, *, as_printed: bool = False, budget: Budget) -> Separator | None:
    """`find_separator` for a minor of either tensor. Raises `Undecided` when the budget runs out."""
    cuts = run_methods(minor, as_printed=as_printed, budget=budget, want_system=False).cuts
    return None if cuts is None else checked_separator(minor, cuts, as_printed=as_printed)


def smallest_separator(
    graph: GraphLike, left: Sequence[Vertex], right: Sequence[Vertex], *, timeout: float | None = TIMEOUT
) -> Sets:
    """Find two sets of the least total size that block every trek between `left` and `right`.

    That size is the generic rank of the covariance matrix on these rows and columns (Theorem 23).

    Parameters
    ----------
    graph : Graph or networkx.DiGraph
    left, right : lists of vertices
        They may differ in size.
    timeout : float or None
        The seconds after which the search raises `Undecided`, or None for no limit.

    Returns
    -------
    pair of tuples of vertices
        The first blocks paths into `left`, and the second paths into `right`.

    Examples
    --------
    >>> import symtrek as st
    >>> st.smallest_separator(st.parse_graph("{1 2} -> 3 -> {4 5}"), [1, 2], [3, 4, 5])
    ((), (3,))
    """
    graph = as_graph(graph)
    ends = _indices(graph, "sides", [left, right])
    flow = TrekFlow(graph.indexed, ends[0], ends[1], Budget(timeout=timeout))
    cuts = flow.cuts()
    if sum(map(len, cuts)) != flow.size or not _separates(graph.indexed, ends, cuts):
        raise Contradiction("a minimum cut is not a separator of the size of the maximum flow")
    return _labelled(graph, cuts)


def checked_separator(minor: Minor, cuts: Cuts, *, as_printed: bool) -> Separator:
    separator = Separator(minor, _labelled(minor.graph, cuts), as_printed)
    if separator.size >= minor.size or not _separates(
        minor.graph.indexed, minor.indices, cuts, moments=minor.moments, as_printed=as_printed
    ):
        raise Contradiction(f"the sets {separator} found for {minor} are not a small enough separator")
    return separator


def _indices(graph: Graph, what: str, groups: Sides) -> list[list[int]]:
    if not isinstance(groups, Iterable):
        raise QueryError(f"{what} must be a list of lists of vertices, got {groups!r}")
    indices = []
    for group in groups:
        if isinstance(group, str) or not isinstance(group, Iterable):
            raise QueryError(f"each of the {what} must be a list of vertices, got {group!r}")
        indices.append(sorted(set(map(graph.index, group))))
    return indices


def _labelled(graph: Graph, cuts: Cuts) -> Sets:
    return tuple([tuple([graph.vertices[v] for v in sorted(cut)]) for cut in cuts])


def _separates(
    graph: Indexed,
    sides: Sequence[Sequence[int]],
    cuts: Cuts,
    *,
    moments: bool = False,
    as_printed: bool = False,
) -> bool:
    """Whether the cuts block every trek, by reachability alone, so as to check the flows and the solver."""
    unblocked = []  # for each side, the sources of the paths that are not blocked
    for j, (side, cut) in enumerate(zip(sides, cuts, strict=True)):
        blocking = cut if as_printed or is_signed(j, len(sides)) else ()
        found = set(side) - cut
        queue = list(found)
        for vertex in queue:
            for parent in graph.parents[vertex]:
                if parent not in found and parent not in blocking:
                    found.add(parent)
                    queue.append(parent)
        if graph.multidirected:
            found.update([~edge for vertex in queue for edge in graph.multidirected_at[vertex]])
        unblocked.append(found)
    if set.intersection(*unblocked):
        return False
    return not moments or not find_splitting(
        len(sides), lambda block: set.intersection(*(unblocked[j] for j in members(block)))
    )
