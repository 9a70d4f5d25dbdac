"""Minors of flattenings that vanish because a few vertices separate their rows from their columns.

Take the matrix with a row for each vertex a of a set A, and a column for each index J of any length, whose
cells are the cumulants C[a, *J]. Suppose that in every trek between A and a column, the path to A passes
through the set S. Then each column is a combination of the rows of B at S, restricted to A, and so the rank
is at most |S|. With S the parents of a vertex, these minors say that a regression's residual has no cumulant
in common with what came before. They mix the orders, which no minor of one tensor does.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, combinations, combinations_with_replacement, islice, zip_longest

from flint import nmod_mat

from symtrek.algebra.echelon import pivot_columns
from symtrek.algebra.model import Index
from symtrek.algebra.model_at import ModelAt
from symtrek.graphs.bits import union_of
from symtrek.graphs.graph import Graph
from symtrek.graphs.minor import Minor
from symtrek.inference.restriction import Restriction, form_of, separated_by
from symtrek.treks.separators import Separator


def iter_separated(at: ModelAt, orders: Sequence[int]) -> Iterator[Iterator[Iterator[Restriction]]]:
    """For each set S, the smallest first, and for each of its sets A, the minors.

    The graph proves that each vanishes. The point only chooses among the columns.
    """
    graph = at.model.graph
    indexed, observed = graph.indexed, sorted(map(graph.index, graph.observed))
    reach = [_bits(indexed.descendants([vertex])) for vertex in range(len(graph.vertices))]
    columns = {c: _bits(c) for order in orders for c in combinations_with_replacement(observed, order - 1)}

    def iter_minors(cut: Index, rows: Index) -> Iterator[Restriction]:
        """The columns that all these minors share are taken from as near to S as they can be."""
        blocks = at.model.blocks_meeting(_unblocked_ancestors(graph, rows, cut))
        separated = list(columns)
        for reached in {union_of(reach[vertex] for vertex in block) for block in blocks}:
            separated = [column for column in separated if columns[column] & ~reached]
        inside, near = _bits(cut), _bits(chain(cut, *(indexed.children[vertex] for vertex in cut)))
        separated.sort(key=lambda c: (len(c), bool(columns[c] & ~inside), bool(columns[c] & ~near)))
        reasons = {}
        for chosen in iter_dependent_columns(at, rows, separated):
            minor, order = Minor(graph, (tuple(chain(*chosen)), rows)), len(chosen[-1]) + 1
            if order not in reasons:
                # The rows count as the last side, since at odd order a vertex blocks less on the first.
                sets = (*[()] * (order - 1), tuple([graph.vertices[vertex] for vertex in cut]))
                reasons[order] = separated_by(Separator(minor, sets))
            yield Restriction(
                graph.names, form_of(rows, chosen), reasons[order], minor if order == 2 else None
            )

    def iter_by_rows(cut: Index, sources: list[Iterator[Index]]) -> Iterator[Iterator[Restriction]]:
        """Each source has its turn, so that every vertex soon stands in some set A."""
        seen = set()
        for unsorted in filter(None, chain.from_iterable(zip_longest(*sources))):
            if (rows := tuple(sorted(unsorted))) not in seen:
                seen.add(rows)
                yield iter_minors(cut, rows)

    proposals = _proposals(graph)
    for cut in sorted(proposals, key=lambda cut: (len(cut), cut)):
        yield iter_by_rows(cut, proposals[cut])


def iter_dependent_columns(at: ModelAt, rows: Index, columns: Sequence[Index]) -> Iterator[tuple[Index, ...]]:
    """The columns of vanishing minors on these rows: the earliest basis, and each other column but zeros.

    There are none unless the rank is just one less than the number of rows. If it were lower still, the
    gradients of the minors would be zero.
    """
    cells = [at.cumulant((*column, row)) for row in rows for column in columns]
    pivots = pivot_columns(nmod_mat(len(rows), len(columns), cells, at.prime))
    if len(pivots) == len(rows) - 1:
        for j in range(len(columns)):
            if j not in pivots and any(cells[j :: len(columns)]):
                yield tuple(sorted([columns[k] for k in (*pivots, j)], key=lambda c: (len(c), c)))


def _proposals(graph: Graph) -> dict[Index, list[Iterator[Index]]]:
    """For each set S, some sources of sets A that are larger by one.

    S is a latent vertex, or the parents of any vertex. In A, an observed descendant stands for a latent one.
    """
    indexed, observed = graph.indexed, set(map(graph.index, graph.observed))

    def nearest_observed(start: int) -> list[int]:
        """Along latent vertices only. Those with the least else to disturb them come first."""
        met = [start]
        for vertex in met:
            if vertex not in observed:
                met += [child for child in indexed.children[vertex] if child not in met]
        return sorted(
            (vertex for vertex in met if vertex in observed),
            key=lambda vertex: len(indexed.parents[vertex]) + len(indexed.multidirected_at[vertex]),
        )

    proxies = list(map(nearest_observed, range(len(graph.vertices))))
    sources: dict[Index, list[Iterator[Index]]] = defaultdict(list)
    for vertex, parents in enumerate(indexed.parents):
        if vertex not in observed:
            sources[vertex,].append(combinations(proxies[vertex], 2))
        if cut := tuple([parent for parent in parents if proxies[parent]]):
            sources[cut].append(_iter_distinct([proxies[v] for v in (vertex, *cut)], len(sources[cut])))
    return sources


def _iter_distinct(choices: list[list[int]], offset: int) -> Iterator[Index]:
    """Some ways to take a different vertex from each list: at their beginnings, then past the offset."""
    for start in (0, *range(offset + 1, offset + 1 + max(map(len, choices)))):
        taken: list[int] = []
        for options in sorted(choices, key=len):
            rotated = (options[(start + i) % len(options)] for i in range(len(options)))
            taken += islice((vertex for vertex in rotated if vertex not in taken), 1)
        if len(taken) == len(choices):
            yield tuple(taken)


def _unblocked_ancestors(graph: Graph, rows: Index, cut: Index) -> set[int]:
    """The vertices with a path to one of the rows that avoids the cut."""
    found, frontier = set(cut), list(rows)
    for vertex in frontier:
        if vertex not in found:
            found.add(vertex)
            frontier += graph.indexed.parents[vertex]
    return found - set(cut)


def _bits(vertices: Iterable[int]) -> int:
    return union_of(1 << vertex for vertex in vertices)
