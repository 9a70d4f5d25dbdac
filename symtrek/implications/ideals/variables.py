"""The cumulants that are the variables of an ideal, their monomials, and their values on the model."""

from __future__ import annotations

import random
from collections.abc import Sequence
from contextlib import suppress
from itertools import filterfalse

import numpy as np

from symtrek.algebra.error_bounds import SMALL_PRIMES
from symtrek.algebra.large_residues import Integers
from symtrek.algebra.model import Index, Model
from symtrek.algebra.model_at import ModelAt, many_random_values, random_values
from symtrek.algebra.support import Support
from symtrek.graphs.graph import Graph
from symtrek.implications.dimension import count_cumulants, list_cumulants
from symtrek.implications.ideals.grading import MODULUS, find_grading
from symtrek.implications.ideals.polynomial_list import ranges, reduced
from symtrek.implications.ideals.symmetry import Symmetry, exchangeable_classes, orbit_label
from symtrek.limits import Budget

_CELLS_AT_ONCE = 1 << 22
_FEWEST_POINTS = 40  # so many cost hardly more than one


def split_off_zeros(
    graph: Graph, observed: Sequence[int], orders: Sequence[int], budget: Budget
) -> tuple[list[Index], list[Index]]:
    """The cumulants that are zero, and the others.

    No two cumulants scale alike when the variables are rescaled, so there is no other linear constraint.
    """
    count = count_cumulants(len(observed), orders)
    budget.check_items(count, f"a model with {count:,} cumulants")
    is_nonzero, indices = Support(Model(graph)).is_nonzero, list_cumulants(observed, orders)
    return list(filterfalse(is_nonzero, indices)), list(filter(is_nonzero, indices))


class Variables:
    """Those of the `nonzero` cumulants that can occur in a generator, numbered as in `indices`."""

    def __init__(self, graph: Graph, observed: Sequence[int], nonzero: list[Index], budget: Budget) -> None:
        self.model = Model(graph)
        degrees, unconstrained, self.is_toric = find_grading(self.model, Support(self.model), nonzero, budget)
        classes = exchangeable_classes(graph, observed)
        if classes:  # the exchanges must permute the variables that are kept
            first = {vertex: members[0] for members in classes for vertex in members}
            orbits = {orbit_label(index, first) for index in unconstrained.intersection(nonzero)}
            unconstrained = {index for index in nonzero if orbit_label(index, first) in orbits}
        kept = [i for i, index in enumerate(nonzero) if index not in unconstrained]
        self.indices = [nonzero[i] for i in kept]
        self.symmetry = Symmetry(classes, self.indices) if classes and kept else None
        self._degrees = degrees[kept]

    def __len__(self) -> int:
        return len(self.indices)

    def degrees_of(self, monomials: Integers) -> Integers:
        """The degree of each monomial in the fine grading. Those of one degree make a *block*."""
        total = self._degrees[monomials[:, 0]]
        for factors in monomials.T[1:]:
            total += self._degrees[factors]
        return reduced(total, MODULUS)

    def monomials(self, degree: int, budget: Budget) -> Integers:
        """All the monomials of a degree or, if vertices can be exchanged, the sorted ones."""
        symmetry, usable = self.symmetry, np.arange(len(self))
        if symmetry:  # a sorted monomial of low degree holds only the first few vertices of a large class
            usable = symmetry.can_become_sorted(symmetry.occurrences, np.zeros_like(usable), degree - 1)
        count = len(usable)
        step = _CELLS_AT_ONCE // (count * (degree + (symmetry.occurrences.shape[1] if symmetry else 0))) + 1
        found = np.zeros((1, 0), dtype=np.int32)
        for length in range(1, degree + 1):
            parts, total = [np.zeros((0, length), dtype=np.int32)], 0
            for start in range(0, len(found), step):
                shorter = found[start : start + step]
                first = usable.searchsorted(shorter[:, -1]) if length > 1 else np.zeros(1, dtype=np.int64)
                last, sources = (
                    usable[ranges(first, count - first)],
                    np.arange(len(first)).repeat(count - first),
                )
                if symmetry:
                    occurrences = symmetry.occurrences_in(shorter)[sources] + symmetry.occurrences[last]
                    kept = symmetry.can_become_sorted(occurrences, last, degree - length)
                    last, sources = last[kept], sources[kept]
                parts.append(np.concatenate([shorter[sources], last[:, None]], axis=1, dtype=np.int32))
                budget.check_time()
                if (total := total + len(last)) > budget.max_terms:
                    raise budget.too_large(f"the list of monomials of degree {degree}")
            found = np.concatenate(parts)
        return found


class Points:
    """Random points of the model, all modulo one random prime."""

    def __init__(self, variables: Variables, source: random.Random, budget: Budget) -> None:
        self.prime = SMALL_PRIMES.draw(source)
        self.variables = variables
        self._source = source
        self._budget = budget
        self._values = np.zeros((len(variables), 0), dtype=np.int64)

    def values(self, count: int) -> Integers:
        """The variables (the rows) at so many points (the columns)."""
        while (missing := count - self._values.shape[1]) > 0:
            values = many_random_values(self._source, self.prime, max(missing, _FEWEST_POINTS, count // 2))
            at = ModelAt(self.variables.model, self.prime, values, self._budget)
            with suppress(ZeroDivisionError):
                more = np.array([at.cumulant(index).reduced() for index in self.variables.indices])
                self._values = np.hstack([self._values, more])
        return self._values[:, :count]

    def modulo_another_prime(self) -> Points:
        return Points(self.variables, self._source, self._budget)


def values_at_one_point(
    model: Model, indices: Sequence[Index], source: random.Random, budget: Budget
) -> tuple[Integers, int]:
    """These cumulants at a uniform point, and its own uniform prime. A pole raises `ZeroDivisionError`."""
    prime = SMALL_PRIMES.draw(source)
    at = ModelAt(model, prime, random_values(source, prime), budget)
    return np.array(list(map(at.cumulant, indices)), dtype=np.int64), prime
