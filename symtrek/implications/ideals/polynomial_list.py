"""Many polynomials of one degree in numbered variables, held in three arrays."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, pairwise

import numpy as np
from numpy.typing import NDArray

from symtrek.algebra.large_residues import Integers

_TERMS_AT_ONCE = 1 << 15


def reduced(values: Integers, prime: int) -> Integers:
    """The residues, in place. NumPy divides by a constant several times faster than it takes a remainder."""
    values -= values // prime * prime
    return values


def ranges(starts: Integers, lengths: Integers) -> Integers:
    """The ranges with these starts and lengths, one after another.

    >>> ranges(np.array([5, 0]), np.array([2, 3])).tolist()
    [5, 6, 0, 1, 2]
    """
    shifted: Integers = np.repeat(starts - lengths.cumsum() + lengths, lengths)
    return shifted + np.arange(len(shifted))


def boundaries(*keys: Integers) -> Integers:
    """Where each run of equal keys starts, and then where the last one ends."""
    changes = np.ones(len(keys[0]) + 1, dtype=bool)
    changes[1:-1] = keys[0][1:] != keys[0][:-1]
    for key in keys[1:]:
        changes[1:-1] |= key[1:] != key[:-1]
    return changes.nonzero()[0]


def monomial_numbers(monomials: Integers, variables: int) -> Integers:
    """The place of each monomial among all of its degree, in the lexicographic order with x₀ < x₁ < ….

    A monomial is a row that lists its variables in ascending order.
    """
    numbers = monomials[:, 0].astype(np.int64)
    for j in range(1, monomials.shape[1]):
        numbers += counts_below(variables, j + 1)[monomials[:, j]]
    return numbers


@lru_cache(maxsize=256)
def counts_below(variables: int, degree: int) -> Integers:
    """For each variable, the number of monomials of this degree in the variables before it."""
    return np.array([math.comb(count + degree - 1, degree) for count in range(variables)], dtype=np.int64)


def monomial_values(monomials: Integers, values: Integers, prime: int) -> Integers:
    """The monomials at one point or, if each variable has a row of values, at several."""
    product: Integers = values[monomials[..., 0]]
    for j in range(1, monomials.shape[-1]):
        product *= values[monomials[..., j]]
        reduced(product, prime)
    return product


@dataclass(frozen=True, eq=False)
class PolynomialList:
    """The terms of all the polynomials, one polynomial after another. No polynomial is zero."""

    monomials: Integers  # [term, factor]
    coefficients: Integers
    lengths: Integers  # the number of terms in each polynomial

    @classmethod
    def of(cls, polynomials: Sequence[tuple[Integers, Sequence[int]]], degree: int) -> PolynomialList:
        """From the monomials and the coefficients of each."""
        monomials = np.concatenate([np.empty((0, degree), dtype=np.int32), *(m for m, _ in polynomials)])
        coefficients = np.fromiter(chain.from_iterable(c for _, c in polynomials), dtype=np.int64)
        return cls(monomials, coefficients, np.array([len(c) for _, c in polynomials], dtype=np.int64))

    @classmethod
    def joined(cls, parts: Iterable[PolynomialList], degree: int) -> PolynomialList:
        filled = [part for part in parts if len(part)] or [cls.of([], degree)]
        if len(filled) == 1:
            return filled[0]
        arrays = zip(*((part.monomials, part.coefficients, part.lengths) for part in filled), strict=True)
        return cls(*map(np.concatenate, arrays))

    def __len__(self) -> int:
        return len(self.lengths)

    @property
    def degree(self) -> int:
        return int(self.monomials.shape[1])

    @property
    def starts(self) -> Integers:
        """The first term of each polynomial."""
        ends: Integers = self.lengths.cumsum()
        return ends - self.lengths

    @property
    def owners(self) -> Integers:
        """The polynomial of each term."""
        return np.repeat(np.arange(len(self)), self.lengths)

    def take(self, chosen: Integers | NDArray[np.bool_]) -> PolynomialList:
        lengths = self.lengths[chosen]
        terms = ranges(self.starts[chosen], lengths)
        return PolynomialList(self.monomials[terms], self.coefficients[terms], lengths)

    def iter_parts(self) -> Iterator[PolynomialList]:
        """The list in order, in parts that are small enough to be turned into Python objects."""
        starts = np.append(self.starts, len(self.coefficients))
        for first, end in pairwise(boundaries(starts[:-1] // _TERMS_AT_ONCE).tolist()):
            terms = slice(starts[first], starts[end])
            yield PolynomialList(self.monomials[terms], self.coefficients[terms], self.lengths[first:end])

    def sums(self, of_terms: Integers, prime: int) -> Integers:
        """For each polynomial, the sum of these residues of its terms, times their coefficients."""
        weighted = reduced(of_terms * (self.coefficients % prime), prime)
        return reduced(np.add.reduceat(weighted, self.starts), prime)

    def in_standard_form(self, variables: int) -> PolynomialList:
        """Each with its terms in descending order and a positive first one, and the short ones first."""
        if not len(self):
            return self
        numbers, starts = monomial_numbers(self.monomials, variables), self.starts
        order = np.lexsort((-numbers, self.owners))
        coefficients = self.coefficients[order]
        coefficients *= np.repeat(np.sign(coefficients[starts]), self.lengths)
        each_sorted = PolynomialList(self.monomials[order], coefficients, self.lengths)
        return each_sorted.take(np.lexsort((numbers[order[starts]], self.lengths)))
