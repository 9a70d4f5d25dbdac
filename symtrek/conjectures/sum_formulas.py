"""Whether one of the paper's sums equals the determinant, on one graph and for all sides at once.

A sum over trek systems has far too many terms to list on six vertices. But once the sources of its treks are
fixed, the paths on each side are chosen independently, so the sum factors, and can be evaluated at a point.

All sides are tested together. Each list s of n distinct vertices gets an indeterminate xⱼ[s] for each side j,
and both the sum and the determinant for (S₁, …, Sₖ) are multiplied by x₁[S₁]⋯xₖ[Sₖ] and added up. These
monomials are distinct, so the two totals are equal polynomials only if the formula holds for every choice of
sides, in every order. The totals are compared at random points modulo a prime.
"""

from __future__ import annotations

import itertools
import random
from collections.abc import Sequence
from fractions import Fraction
from functools import cache, cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from symtrek import reference
from symtrek.algebra.batch import Residues, chance_of_false_zero
from symtrek.algebra.error_bounds import SMALL_PRIMES, Extent, chance_of_zero
from symtrek.algebra.model import Model
from symtrek.algebra.model_at import ModelAt
from symtrek.conjectures.facts import Fact, SumIsDeterminant, literal_case
from symtrek.graphs.choices import multiset_of_each_tuple, multisets
from symtrek.graphs.graph import Graph
from symtrek.graphs.minor import Minor, is_signed
from symtrek.polynomials.parameters import Parameter

MOST_VERTICES = 8  # the complete DAG has 2^p − 1 paths, whose disjoint tuples are listed

_OVER_SYSTEMS = ("all-systems", "printed-systems", "corrected-systems", "definition-36")
_CAUCHY_BINET = ("lemma-14", "lemma-15", "lemma-15-corrected")
#: Not a sum of `reference.SUMS`: it equals a minor of B, on the first side as rows and the second as columns.
OVER_PATH_SYSTEMS = "lemma-16"


def is_sum_formula(fact: Fact) -> bool:
    """Whether the fact is an identity between polynomials that `formula_holds` can test."""
    known = (*_OVER_SYSTEMS, *_CAUCHY_BINET, OVER_PATH_SYSTEMS)
    return isinstance(fact, SumIsDeterminant) and fact.name in known and fact.sides is None


def count_cells(vertices: int, order: int, size: int) -> int:
    """The most residues in an array that `formula_holds` needs."""
    return int(vertices ** (order * max(1, size - 1)))


def chance_of_false_equality(vertices: int, order: int, size: int, *, moments: bool) -> Fraction:
    """At one point. The bounds of a minor hold for each sum too, and the xⱼ raise the degree by k."""
    chance = chance_of_false_zero(vertices, order, size, moments=moments)
    # The difference of two totals has coefficients twice as large, which allows one more prime factor.
    return chance + chance_of_zero(Extent(order, SMALL_PRIMES.bits), SMALL_PRIMES)


def formula_holds(fact: Fact, graph: Graph, order: int, size: int, *, point: str) -> bool:
    """Whether the totals agree at the point with this seed. If not, the formula fails for some sides."""
    assert isinstance(fact, SumIsDeterminant)
    at = _sums_at(graph, point)
    weights = [at.random_weights(size, side) for side in range(order)]
    if fact.name == OVER_PATH_SYSTEMS:
        signed = at.reordered(weights[1])
        return np.array_equal(at.along_each_axis(at.inverse, signed), at.over_paths(signed, disjoint=True))
    return at.total_of_sums(fact, weights) == at.total_of_minors(weights, moments=fact.moments)


class SumsAt:
    """The totals on one acyclic graph, at one point. The weights are the values of the xⱼ, with n axes."""

    def __init__(self, graph: Graph, seed: str) -> None:
        self._graph, self._seed, self._vertices = graph, seed, len(graph.vertices)
        self.prime = SMALL_PRIMES.draw(random.Random(seed))
        self._model = ModelAt(Model(graph), self.prime, self.value)
        # Without its directed edges, the tensors of the model are those of the noise.
        self._noise = ModelAt(Model(Graph((), graph.multidirected, graph.vertices)), self.prime, self.value)
        self._tensor = cache(self._dense)
        self._disjoint_paths = cache(self._list_disjoint_paths)

    def value(self, parameter: Parameter) -> int:
        return random.Random(f"{self._seed} {parameter.symbol_name}").randrange(self.prime)

    def random_weights(self, size: int, side: int) -> Residues:
        source = np.random.default_rng(random.Random(f"{self._seed} {size} {side}").getrandbits(128))
        drawn = source.integers(self.prime, size=(self._vertices,) * size, dtype=np.uint64)
        drawn[_repeats(self._vertices, size).max(axis=0) > 1] = 0
        return drawn

    def total_of_minors(self, weights: Sequence[Residues], *, moments: bool) -> int:
        """Σ x₁[S₁]⋯xₖ[Sₖ] det M[S₁, …, Sₖ], by Definition 9, for the cumulant or moment tensor M."""
        return self._contract(self._tensor(self._model, len(weights), moments), self._with_signs(weights))

    def total_of_sums(self, fact: SumIsDeterminant, weights: Sequence[Residues]) -> int:
        """The same total, with the fact's sum in place of each determinant."""
        order = len(weights)
        noise = self._tensor(self._noise, order, fact.moments)
        if fact.name in _OVER_SYSTEMS:
            if fact.name == "definition-36":  # every source is shared by two paths or more
                noise = noise * (_repeats(self._vertices, order).min(axis=0) > 1)
            counted = {"printed-systems": range(order), "corrected-systems": reference.signed_sides(order)}
            by_sources = [
                self.over_paths(each, disjoint=j in counted.get(fact.name, ()))
                for j, each in enumerate(self._with_signs(weights))
            ]
            return self._contract(noise, by_sources)
        # Each ascending list of rows R gets the weight Σ xⱼ[S] det B[R, S], and det E[R₁, …, Rₖ] is summed.
        by_rows = []
        for j, each in enumerate(weights):
            if fact.name == "lemma-14" and j != (fact.along or 0):  # here B is part of the first factor
                by_rows.append(self.along_each_axis(self.inverse, each))
            else:
                is_permanent = fact.name == "lemma-15-corrected" and not is_signed(j, order)
                minors = self.along_each_axis(self.inverse, self.reordered(each, signs=not is_permanent))
                by_rows.append(minors * (np.diff(np.indices(each.shape), axis=0) > 0).all(axis=0))
        return self._contract(noise, self._with_signs(by_rows))

    def reordered(self, weights: Residues, *, signs: bool = True) -> Residues:
        """The sum over all orders of the axes, each with its sign."""
        total = np.zeros_like(weights)
        for axes in itertools.permutations(range(weights.ndim)):
            is_negative = signs and reference.permutation_sign(axes) < 0
            total += (self.prime - weights if is_negative else weights).transpose(axes)
        return total % self.prime

    def along_each_axis(self, matrix: Residues, weights: Residues) -> Residues:
        """[r]: Σ weights[s] ∏ matrix[rᵢ, sᵢ]."""
        return self._multiplied(weights, [matrix.T] * weights.ndim).reshape(weights.shape)

    def over_paths(self, weights: Residues, *, disjoint: bool) -> Residues:
        """[sources]: the sum, over the tuples of paths from them, of their monomial times weights[ends]."""
        sources, ends, _, monomials = self._disjoint_paths(weights.ndim if disjoint else 1)
        if disjoint:
            total = np.zeros(weights.size, dtype=np.uint64)
            np.add.at(total, sources, monomials * weights.ravel()[ends] % self.prime)
            return total.reshape(weights.shape) % self.prime
        path_sums = np.zeros((self._vertices, self._vertices), dtype=np.uint64)
        np.add.at(path_sums, (sources, ends), monomials)
        return self.along_each_axis(path_sums % self.prime, weights)

    @cached_property
    def inverse(self) -> Residues:
        """B = (I − Λ)⁻¹, as the algebra computes it."""
        positions = range(self._vertices)
        return np.array([[self._model.column(v).get(u, 0) for v in positions] for u in positions], np.uint64)

    def _with_signs(self, weights: Sequence[Residues]) -> list[Residues]:
        """Definition 9 permutes every side but the first."""
        return [weights[0], *map(self.reordered, weights[1:])]

    def _contract(self, tensor: Residues, weights: Sequence[Residues]) -> int:
        """The sum, over n × k matrices of vertices, of ∏ tensor[i-th row] · ∏ weights[j][j-th column]."""
        order, later_rows = tensor.ndim, weights[0].ndim - 1
        table = self._multiplied(tensor, [each.reshape(self._vertices, -1) for each in weights])
        by_row = np.arange(order * later_rows).reshape(order, later_rows).T.ravel()
        table = table.reshape((self._vertices,) * len(by_row)).transpose(by_row)
        for _ in range(later_rows):
            table = (table.reshape(-1, tensor.size) * tensor.ravel() % self.prime).sum(axis=1) % self.prime
        return int(table.item())

    def _multiplied(self, table: Residues, matrices: Sequence[Residues]) -> Residues:
        """Each axis in turn is multiplied by its matrix. Eight products of residues fit in 64 bits."""
        for matrix in matrices:
            table = table.reshape(self._vertices, -1).T @ matrix % self.prime
        return table

    def _dense(self, model: ModelAt, order: int, moments: bool) -> Residues:
        entry = model.moment if moments else model.cumulant
        entries = np.array([entry(tuple(index)) for index in multisets(self._vertices, order).tolist()])
        return entries.astype(np.uint64)[multiset_of_each_tuple(self._vertices, order)]

    def _list_disjoint_paths(self, count: int) -> Residues:
        """[4, tuple of disjoint paths]: its sources and ends in base p, its vertices, and its monomial."""
        if count > 1:
            earlier, last = self._disjoint_paths(count - 1), self._disjoint_paths(1)
            some, others = np.nonzero(earlier[2][:, None] & last[2] == 0)
            a, b = earlier[:, some], last[:, others]
            return np.stack([*(a[:2] * self._vertices + b[:2]), a[2] | b[2], a[3] * b[3] % self.prime])
        literal, _ = literal_case(Minor(self._graph, ()))
        columns = []
        for source, sink in itertools.product(literal.vertices, repeat=2):
            for names in reference.paths(literal, source, sink):
                path, monomial = list(map(self._graph.index, names)), 1
                for edge in itertools.pairwise(path):
                    monomial = monomial * self._model.value(self._model.model.weight(*edge)) % self.prime
                columns.append([path[0], path[-1], sum(1 << vertex for vertex in path), monomial])
        return np.array(columns, dtype=np.uint64).T


_sums_at = lru_cache(maxsize=32)(SumsAt)


@lru_cache(maxsize=32)
def _repeats(vertices: int, length: int) -> NDArray[np.uint8]:
    """[place, tuple of vertices]: how often the vertex at that place occurs in the tuple."""
    tuples = np.indices((vertices,) * length, dtype=np.uint8)
    counts: NDArray[np.uint8] = (tuples[:, None] == tuples).sum(axis=1, dtype=np.uint8)
    return counts
