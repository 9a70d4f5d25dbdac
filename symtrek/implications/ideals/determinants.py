"""Recognizing a polynomial in the cumulants as a minor of a flattening.

The rows and the columns of such a matrix are labelled by multisets of vertices, and each cell is the cumulant
of the two labels together. Any term of its determinant can be made the diagonal. So it is enough to split
each factor of one term into two labels, in every way that keeps the cells among the polynomial's cumulants.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import chain, combinations, islice, product
from typing import TypeAlias

import numpy as np

from symtrek.algebra.large_residues import Integers
from symtrek.algebra.model import Index, Model
from symtrek.algebra.support import Support
from symtrek.expressions.formal import FormalTerms, Monomial
from symtrek.graphs.graph import Graph

IndexMatrix: TypeAlias = list[list[Index]]  # a cumulant that is zero on the model is the empty index

_LARGEST = 7
_HIGHEST_ORDER = 10
_MOST_TRIED = 200  # matrices whose determinant is expanded


def as_determinant(graph: Graph, terms: FormalTerms) -> IndexMatrix | None:
    """A matrix of size 2 to 7 whose determinant is exactly this polynomial, if one is quickly found."""
    diagonal = next(iter(terms))
    size = len(diagonal)
    if not 2 <= size <= _LARGEST or max(map(len, diagonal)) > _HIGHEST_ORDER:
        return None
    occurring = set(chain.from_iterable(terms))
    if sum(map(abs, terms.values())) > math.factorial(size) or len(occurring) > size**2:
        return None
    support = _support_of(graph)

    def cell(row: Index, column: Index) -> Index | None:
        index = tuple(sorted(row + column))
        return index if index in occurring else None if support.is_nonzero(index) else ()

    def iter_labels(rows: list[Index], columns: list[Index]) -> Iterator[tuple[list[Index], list[Index]]]:
        if len(rows) == size:
            yield rows, columns
            return
        for row, column in _splittings(diagonal[len(rows)]):
            if row in rows or column in columns or (not rows and len(row) > len(column)):
                continue
            if all(
                cell(row, c) is not None and cell(r, column) is not None
                for r, c in zip(rows, columns, strict=True)
            ):
                yield from iter_labels([*rows, row], [*columns, column])

    for labels in islice(iter_labels([], []), _MOST_TRIED):
        rows, columns = (sorted(side, key=lambda label: (len(label), label)) for side in labels)
        matrix = [[cell(row, column) or () for column in columns] for row in rows]
        if occurring.issubset(chain.from_iterable(matrix)):
            expanded = determinant_terms(matrix)
            if expanded == terms:
                return matrix
            if {monomial: -count for monomial, count in expanded.items()} == terms:
                return [*matrix[:-2], matrix[-1], matrix[-2]]
    return None


def restore_determinants(
    cubics: list[tuple[Integers, list[int]]], monomials: Integers, equal: Integers
) -> None:
    """Where terms of a cubic can be exchanged for `equal` ones so that it is a determinant, do so in place.

    The three positive terms of a determinant of size 3 have the same product as the three negative ones.
    """
    order = equal.argsort(kind="stable")
    ends = equal[order].searchsorted(np.arange(len(equal) + 1))

    def iter_products(terms: list[int]) -> Iterator[tuple[Index, Index]]:
        for choice in islice(product(*map(choices, terms)), _MOST_TRIED):
            places, factors = zip(*choice, strict=True)
            yield tuple(sorted(chain(*factors))), places

    @cache
    def choices(term: int) -> list[tuple[int, list[int]]]:
        places = order[ends[term] : ends[term + 1]]
        return list(zip(places.tolist(), monomials[places].tolist(), strict=True))

    for terms, coefficients in cubics:
        if sorted(coefficients) == [-1, -1, -1, 1, 1, 1]:
            by_sign = np.argsort(coefficients)
            negative = dict(iter_products(terms[by_sign[:3]].tolist()))
            for factors, positive in iter_products(terms[by_sign[3:]].tolist()):
                if factors in negative:
                    terms[by_sign] = negative[factors] + positive
                    break


@lru_cache(maxsize=4)
def _support_of(graph: Graph) -> Support:
    return Support(Model(graph))


@lru_cache(maxsize=1 << 12)
def _splittings(index: Index) -> list[tuple[Index, Index]]:
    parts = sorted(
        {part for n in range(len(index) + 1) for part in combinations(index, n)}, key=lambda p: (len(p), p)
    )
    return [(part, tuple((Counter(index) - Counter(part)).elements())) for part in parts]


def determinant_terms(matrix: IndexMatrix) -> dict[Monomial, int]:
    """The determinant as a polynomial in the cumulants."""
    partial: list[tuple[int, Monomial, Index]] = [(1, (), tuple(range(len(matrix))))]
    for row in matrix:
        partial = [
            (-sign if j % 2 else sign, (*factors, row[column]), left[:j] + left[j + 1 :])
            for sign, factors, left in partial
            for j, column in enumerate(left)
            if row[column]
        ]
    terms: Counter[Monomial] = Counter()
    for sign, factors, _ in partial:
        terms[tuple(sorted(sorted(factors), key=len))] += sign
    return {monomial: count for monomial, count in terms.items() if count}
