"""Observed vertices that can be exchanged, as the items of a factor model can.

Exchanging them permutes the ideal. So it is enough to search the monomials in which each of them occurs at
least as often as the next, the *sorted* monomials, and to carry the generators over to the others.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, combinations, groupby, pairwise, product

import numpy as np

from symtrek.algebra.large_residues import Integers
from symtrek.algebra.model import Index
from symtrek.graphs.graph import Graph
from symtrek.implications.ideals.polynomial_list import PolynomialList, boundaries, monomial_numbers
from symtrek.limits import Budget


def exchangeable_classes(graph: Graph, observed: Sequence[int]) -> list[list[int]]:
    """The classes of two or more observed vertices, any permutation of which is an automorphism."""
    indexed = graph.indexed
    edges = set(indexed.multidirected)

    def keeps_multidirected(u: int, v: int) -> bool:
        swap = {u: v, v: u}
        touched = (indexed.multidirected[i] for w in (u, v) for i in indexed.multidirected_at[w])
        return all(tuple(sorted([swap.get(w, w) for w in edge])) in edges for edge in touched)

    by_neighbours: dict[tuple[Index, Index], list[list[int]]] = {}
    for vertex in observed:
        classes = by_neighbours.setdefault((indexed.parents[vertex], indexed.children[vertex]), [])
        for members in classes:
            if keeps_multidirected(members[0], vertex):
                members.append(vertex)
                break
        else:
            classes.append([vertex])
    return [members for classes in by_neighbours.values() for members in classes if len(members) > 1]


def orbit_label(index: Index, first_of_class: dict[int, int]) -> Index:
    """The same for two cumulants exactly if an exchange takes one to the other."""
    return tuple(chain(*sorted([(first_of_class.get(v, v), n) for v, n in Counter(index).items()])))


class Symmetry:
    """The action of the exchanges on some cumulants, the variables, which they permute."""

    def __init__(self, classes: list[list[int]], indices: Sequence[Index]) -> None:
        self._vertices = list(chain(*classes))
        ends = np.cumsum([0, *map(len, classes)]).tolist()
        self._classes = [slice(start, end) for start, end in pairwise(ends)]
        self._place = {vertex: i for i, vertex in enumerate(self._vertices)}
        self.occurrences = np.zeros((len(indices), len(self._vertices)), dtype=np.int16)  # [variable, vertex]
        for variable, index in enumerate(indices):
            for vertex in self._place.keys() & index:
                self.occurrences[variable, self._place[vertex]] = index.count(vertex)
        # The most that one more factor, which is this variable or a later one, can add to each vertex.
        self._still_to_come = np.maximum.accumulate(self.occurrences[::-1])[::-1]
        self._most_in_one = int(self.occurrences.sum(axis=1).max())
        # An index is looked up as a monomial in the vertices, padded to one length with the vertex -1.
        self._positions = {v: i for i, v in enumerate(sorted({-1, *self._vertices, *chain(*indices)}))}
        length = max(map(len, indices))
        self._padded = np.array([[0] * (length - len(i)) + [self._positions[v] for v in i] for i in indices])
        self._numbers = monomial_numbers(self._padded, len(self._positions))
        self._order = self._numbers.argsort()

    def occurrences_in(self, monomials: Integers) -> Integers:
        """How often each exchangeable vertex (the columns) occurs in each monomial (the rows)."""
        total = np.zeros((len(monomials), len(self._vertices)), dtype=self.occurrences.dtype)
        for factors in monomials.T:
            total += self.occurrences[factors]
        return total

    def can_become_sorted(self, occurrences: Integers, last: Integers, factors: int) -> Integers:
        """The places of the monomials that so many more factors, from their `last` on, may make sorted."""
        needed = occurrences.T.copy()  # each vertex must occur as often as any later one of its class
        for members in self._classes:
            for j in range(members.stop - 2, members.start - 1, -1):
                np.maximum(needed[j], needed[j + 1], out=needed[j])
        lacking = needed - occurrences.T
        possible = np.flatnonzero(lacking.sum(axis=0) <= factors * self._most_in_one)
        return possible[(lacking.T[possible] <= factors * self._still_to_come[last[possible]]).all(axis=1)]

    def orbit_sizes(self, monomials: Integers) -> np.ndarray:
        """For each monomial, the number of ways to rearrange how often the vertices occur in it."""
        occurrences = self.occurrences_in(monomials)
        logarithms = np.zeros(len(monomials))
        for members in self._classes:
            ordered, run = np.sort(occurrences[:, members], axis=1), np.ones(len(monomials))
            for j in range(1, ordered.shape[1]):
                run = run * (ordered[:, j] == ordered[:, j - 1]) + 1
                logarithms += np.log((j + 1) / run)
        return np.exp(np.minimum(logarithms, 600))

    def carried_over(self, found: PolynomialList, budget: Budget) -> PolynomialList:
        """Polynomials in sorted monomials, with one copy for each rearrangement."""
        occurrences = self.occurrences_in(found.monomials[found.starts])
        order = np.lexsort(occurrences.T)
        by_pattern: dict[tuple[Index, ...], list[Integers]] = {}
        for chosen in np.split(order, boundaries(*occurrences[order].T)[1:-1]):
            counts = occurrences[chosen[0]].tolist()
            runs = (tuple([len(list(run)) for n, run in groupby(counts[c]) if n]) for c in self._classes)
            by_pattern.setdefault(tuple(runs), []).append(chosen)
        parts = {pattern: found.take(np.concatenate(chosen)) for pattern, chosen in by_pattern.items()}
        terms = sum(len(part.coefficients) * self._count_copies(pattern) for pattern, part in parts.items())
        if terms > budget.max_terms:
            raise budget.too_large(f"the list of generators of degree {found.degree}, with {terms:,} terms,")
        return PolynomialList.joined([self._copies(*item, budget) for item in parts.items()], found.degree)

    def _count_copies(self, pattern: tuple[Index, ...]) -> int:
        return math.prod(
            math.perm(members.stop - members.start, sum(runs)) // math.prod(map(math.factorial, runs))
            for members, runs in zip(self._classes, pattern, strict=True)
        )

    def _copies(self, pattern: tuple[Index, ...], part: PolynomialList, budget: Budget) -> PolynomialList:
        """`pattern` gives, for each class, the lengths of the runs of vertices that occur equally often."""
        budget.check_time()
        classes = [[self._positions[v] for v in self._vertices[members]] for members in self._classes]
        moved = [
            vertex for members, runs in zip(classes, pattern, strict=True) for vertex in members[: sum(runs)]
        ]
        choices = product(*map(_iter_arrangements, classes, pattern))
        targets = np.array([sum(choice, ()) for choice in choices], dtype=np.int32)  # [copy, moved vertex]
        images = np.tile(np.arange(len(self._positions), dtype=np.int32), (len(targets), 1))
        images[:, moved] = targets
        used, places = np.unique(part.monomials, return_inverse=True)
        indices = np.sort(images[:, self._padded[used]], axis=2).reshape(-1, self._padded.shape[1])
        found = self._numbers.searchsorted(
            monomial_numbers(indices, len(self._positions)), sorter=self._order
        )
        variables = self._order[found].astype(np.int32).reshape(len(targets), len(used))
        monomials = np.sort(variables[:, places.ravel()].reshape(-1, part.degree), axis=1)
        return PolynomialList(
            monomials, *(np.tile(a, len(targets)) for a in (part.coefficients, part.lengths))
        )


def _iter_arrangements(vertices: list[int], runs: Index) -> Iterator[Index]:
    """Each way to choose a set of vertices for each run, as the chosen vertices in a row."""
    if not runs:
        yield ()
        return
    for chosen in combinations(vertices, runs[0]):
        others = [vertex for vertex in vertices if vertex not in chosen]
        for rest in _iter_arrangements(others, runs[1:]):
            yield chosen + rest
