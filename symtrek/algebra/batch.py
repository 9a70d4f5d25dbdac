"""Definition 9 modulo a prime, for many graphs and every choice of sides at once.

Every table has the graphs on its last axis, so each step is a few long, contiguous integer operations.
The determinants of one size are expanded along their first index into those of the size before.
With cycles, adj(I − Λ) stands in for (I − Λ)⁻¹. That multiplies each minor by a power of det(I − Λ) and makes
it a polynomial, so nothing is divided and no point is exceptional.
"""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from symtrek.algebra.error_bounds import (
    SMALL_PRIMES,
    PathSums,
    bound_of_entry,
    bound_of_minor,
    chance_of_zero,
)
from symtrek.graphs.batch import GraphBatch, pack
from symtrek.graphs.choices import (
    IndexArray,
    SideChoices,
    count_multisets,
    multisets,
    number_multisets,
    peel,
    split_off_block,
    supports,
    widest_split,
    with_letter,
    without_last,
)

_TERMS_PER_REDUCTION = 1 << (64 - 2 * SMALL_PRIMES.bits)  # so many products and one residue fit in 64 bits
_PRODUCTS_AT_ONCE = 1 << 17  # enough to outweigh the cost of a call, and few enough to stay in cache
_CELLS_IN_CACHE = 1 << 20  # the residues in a table, unless 64 graphs need more
_MOST_CELLS = 1 << 22  # unless one graph needs more
_MOST_GRAPHS = 1024

Residues: TypeAlias = NDArray[np.uint64]
RowSelection: TypeAlias = slice | NDArray[np.intp]
_ALL = slice(None)


@dataclass(frozen=True, eq=False)
class BatchPoint:
    """A prime, and a residue for each parameter that any graph on these vertices can have."""

    prime: int
    weights: Residues  # [u, v]: λ_uv
    noise: dict[int, Residues]  # by order, [multiset of vertices]: the noise cumulant ε


def random_point(vertices: int, order: int, source: random.Random) -> BatchPoint:
    """The prime is uniform among those of 30 bits, and each residue is uniform below it."""
    prime = SMALL_PRIMES.draw(source)

    def residues(count: int) -> Residues:
        return np.array([source.randrange(prime) for _ in range(count)], dtype=np.uint64)

    noise = {length: residues(count_multisets(vertices, length)) for length in range(2, order + 1)}
    return BatchPoint(prime, residues(vertices**2).reshape(vertices, vertices), noise)


def chance_of_false_zero(
    vertices: int, order: int, size: int, *, moments: bool, cyclic: bool = False
) -> Fraction:
    """`chance_of_zero`, modulo a small prime, for any minor of any graph with so many vertices.

    Without cycles a column of B has a term for each path. With them a column of adj(I − Λ) is used, whose p
    cofactors each take one of at most p − 1 entries of I − Λ from each of p − 1 rows.
    """
    terms = vertices * (vertices - 1) ** (vertices - 1) if cyclic else 2 ** (vertices - 1)
    entry = bound_of_entry([PathSums(vertices - 1, terms)] * order, moments=moments)
    return chance_of_zero(bound_of_minor([entry] * size, order).extent, SMALL_PRIMES)


class BatchMinors:
    """The minors of one tensor, of sizes 1 to `size`. `choices[n - 1]` numbers those of size n."""

    def __init__(self, vertices: int, order: int, size: int, *, moments: bool) -> None:
        self.order, self.moments = order, moments
        apart = order % 2  # at odd order the first side cannot be exchanged with another
        self.choices = [SideChoices(vertices, order, n, apart) for n in range(1, size + 1)]
        self._entries = number_multisets(vertices, self.choices[0].rows())
        self._peelings = [peel(choices) for choices in self.choices[1:]]
        # The entries are listed twice, the second time negated, so that a sign costs no arithmetic.
        self._signed_entries = [
            peeling.taken
            + (peeling.places.sum(axis=1, keepdims=True) % 2 * len(self._entries)).astype(np.int32)
            for peeling in self._peelings
        ]
        rows = max(widest_split(vertices, order), *(choices.count for choices in self.choices))
        words = min(_MOST_GRAPHS, _CELLS_IN_CACHE // rows) // 64
        self._step = 64 * words or max(1, min(64, _MOST_CELLS // rows))

    def zeros(self, graphs: GraphBatch, points: Sequence[BatchPoint]) -> list[NDArray[np.uint64]]:
        """By size, [choice, packed graphs]: whether the minor is zero at every point."""
        words: list[list[NDArray[np.uint64]]] = []
        whole_words = max(64, self._step)
        for start in range(0, len(graphs), whole_words):
            block = graphs[start : start + whole_words]
            zeros = [np.ones((choices.count, len(block)), dtype=np.bool_) for choices in self.choices]
            for first in range(0, len(block), self._step):
                some = slice(first, first + self._step)
                self._strike_nonzero(block[some], points, [table[:, some] for table in zeros])
            words.append([pack(table) for table in zeros])
        return [np.concatenate(pieces, axis=1) for pieces in zip(*words, strict=True)]

    def residues(
        self, graphs: GraphBatch, point: BatchPoint, largest: RowSelection = _ALL
    ) -> Iterator[Residues]:
        """By size, [choice, graph]: the value of the minor. Of the last size, only the rows `largest`."""
        return self.minors(_tensor(graphs, self.order, point, moments=self.moments), point.prime, largest)

    def minors(self, tensor: Residues, prime: int, largest: RowSelection = _ALL) -> Iterator[Residues]:
        """`residues`, for any symmetric tensors, given as [multiset, graph]."""
        minors = entries = tensor[self._entries]
        yield entries if self._peelings else entries[largest]
        signed = np.concatenate([entries, np.uint64(prime) - entries])
        for taken, peeling in zip(self._signed_entries, self._peelings, strict=True):
            rows = largest if peeling is self._peelings[-1] else _ALL
            minors = sums_of_products(signed, taken[:, rows], minors, peeling.left[:, rows], prime)
            yield minors

    def _strike_nonzero(
        self, graphs: GraphBatch, points: Sequence[BatchPoint], zeros: list[NDArray[np.bool_]]
    ) -> None:
        """A nonzero residue is a proof, so a row of the last size is dropped once it has no zero left."""
        rows: RowSelection = _ALL
        for point in points:
            *smaller, largest = self.residues(graphs, point, rows)
            for table, minors in zip(zeros, smaller, strict=False):
                table &= minors == 0
            zeros[-1][rows] &= largest == 0
            rows = np.flatnonzero(zeros[-1].any(axis=1))


def _tensor(graphs: GraphBatch, order: int, point: BatchPoint, *, moments: bool) -> Residues:
    """[multiset, graph]: the noise tensor, multiplied by (I − Λ)⁻¹ along one index after another."""
    vertices, count = graphs.vertices, len(graphs)
    inverse = _inverse(graphs, point).reshape(-1, count)
    table = _noise(graphs, order, point, moments=moments)  # [(indices multiplied, indices left), graph]
    for done in range(1, order + 1):
        before, end = without_last(vertices, done)
        with_source = with_letter(vertices, order - done)
        stride = len(multisets(vertices, order - done + 1))
        cells = before[:, None] * stride + with_source[:, None, :]
        factors = np.repeat(np.arange(vertices)[:, None] * vertices + end, with_source.shape[1], axis=1)
        table = sums_of_products(inverse, factors, table, cells.reshape(vertices, -1), point.prime)
    return table


def _inverse(graphs: GraphBatch, point: BatchPoint) -> Residues:
    """[u, v, graph]: (I − Λ)⁻¹ times det(I − Λ). If all edges ascend, by substitution in B = I + BΛ."""
    weights = graphs.adjacency() * point.weights[:, :, None]
    if not graphs.is_ascending:
        return adjugate(weights, point.prime)
    inverse = np.zeros_like(weights)
    for v in range(graphs.vertices):
        inverse[:v, v] = reduce_modulo((inverse[:v, :v] * weights[:v, v]).sum(axis=1), point.prime)
        inverse[v, v] = 1
    return inverse


def adjugate(weights: Residues, prime: int) -> Residues:
    """[u, v, graph]: adj(I − Λ), by the recurrence of Faddeev and LeVerrier for the terms of adj(xI − Λ)."""
    diagonal = np.arange(len(weights))
    term = np.zeros_like(weights)
    term[diagonal, diagonal] = 1
    total = term.copy()
    for step in range(1, len(weights)):
        term = contract(weights.swapaxes(0, 1), term, prime)
        trace = reduce_modulo(term.trace(), prime)
        term[diagonal, diagonal] += reduce_modulo(trace * np.uint64(pow(-step, -1, prime)), prime)
        total += reduce_modulo(term, prime)
    return reduce_modulo(total, prime)


def _noise(graphs: GraphBatch, order: int, point: BatchPoint, *, moments: bool) -> Residues:
    """[multiset, graph]: the cumulants of the noise, or its moments by the moment–cumulant formula."""
    vertices, joined = graphs.vertices, graphs.joined()

    def cumulants(length: int) -> Residues:
        return np.multiply(joined[supports(multisets(vertices, length))], point.noise[length][:, None])

    if not moments:
        return cumulants(order)
    known: dict[int, Residues] = {}
    for length in (*range(2, order - 1), order):
        total = cumulants(length)
        for block in range(2, length - 1):  # the noise is centred, so no block has one member
            inside, outside = split_off_block(vertices, length, block)
            total += sums_of_products(cumulants(block), inside, known[length - block], outside, point.prime)
        known[length] = reduce_modulo(total, point.prime)
    return known[order]


def sums_of_products(
    a: Residues, a_rows: IndexArray, b: Residues, b_rows: IndexArray, prime: int
) -> Residues:
    """[i, graph]: the sum over t of a[a_rows[t, i], graph] · b[b_rows[t, i], graph]."""
    terms, count = a_rows.shape
    groups = -(-terms // _TERMS_PER_REDUCTION)
    group = -(-terms // groups)
    step = max(1, _PRODUCTS_AT_ONCE // (group * a.shape[1]))
    sums = np.empty((count, a.shape[1]), dtype=np.uint64)
    for start in range(0, count, step):
        rows = slice(start, start + step)
        for first in range(0, terms, group):
            products = a.take(a_rows[first : first + group, rows], axis=0)
            products *= b.take(b_rows[first : first + group, rows], axis=0)
            if first:
                products[0] += sums[rows]
            reduce_modulo(np.add.reduce(products, axis=0, out=sums[rows]), prime)
    return sums


def contract(a: Residues, b: Residues, prime: int) -> Residues:
    """[i, j, graph]: the sum over t of a[t, i, graph] · b[t, j, graph]."""
    total = np.zeros((a.shape[1], *b.shape[1:]), dtype=np.uint64)
    for start in range(0, len(a), _TERMS_PER_REDUCTION):
        some = slice(start, start + _TERMS_PER_REDUCTION)
        total += np.einsum("tig,tjg->ijg", a[some], b[some])
        reduce_modulo(total, prime)
    return total


def reduce_modulo(values: Residues, prime: int) -> Residues:
    """In place. NumPy divides by a constant several times faster than it takes a remainder."""
    modulus = np.uint64(prime)
    multiples = values // modulus
    multiples *= modulus
    values -= multiples
    return values
