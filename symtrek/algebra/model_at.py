"""The model at given values of its parameters, modulo a prime: B = (I − Λ)⁻¹, entries, and derivatives."""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import product, repeat
from operator import mul
from typing import TYPE_CHECKING, Any, TypeAlias

from flint import nmod_mat, nmod_poly

from symtrek.algebra.model import Index, Model
from symtrek.limits import Budget
from symtrek.polynomials.moment_formula import MomentFormula
from symtrek.polynomials.parameters import Parameter

if TYPE_CHECKING:
    from symtrek.algebra.residue_vectors import ResidueVector

Residue: TypeAlias = Any  # an int for one point, or a ResidueVector with one place for each of many points
ParameterValues: TypeAlias = Callable[[Parameter], Residue]
ByVertex: TypeAlias = dict[int, Residue]  # a vector, without some of its zeros
# A symmetric product of columns of B, at the multisets of rows where the noise is free. A vertex on no
# multidirected edge occurs only with itself. Those rows come first, by vertex, since that is much quicker.
_Product: TypeAlias = tuple[ByVertex, dict[Index, Residue]]

_FEWEST_TOGETHER = 8  # entries; fewer are computed one by one
_MOST_UNWANTED = 8  # a subtensor is computed whole if it has at most so many entries for each that is wanted


def random_values(source: random.Random, prime: int) -> Callable[[Parameter], int]:
    """One point, whose coordinates are independent and uniform modulo the prime."""
    return lambda _: source.randrange(prime)


def many_random_values(
    source: random.Random, prime: int, points: int
) -> Callable[[Parameter], ResidueVector]:
    """As many independent and uniform points as `points` says, modulo a prime of at most 31 bits."""
    import numpy as np

    from symtrek.algebra.residue_vectors import ResidueVector

    generator = np.random.default_rng(source.getrandbits(128))
    return lambda _: ResidueVector(generator.integers(prime, size=points), prime)


class ModelAt:
    """A model at one point or at many, modulo a prime. Everything is computed when it is first needed.

    `values` is asked once for each parameter that has an effect, and `point` keeps its answers. Moments come
    from the cumulants, so φ needs no values. Where det(I − Λ) is zero, `ZeroDivisionError` is raised.

    >>> from symtrek import Graph
    >>> model = Model(Graph([(1, 2)]))
    >>> values = {model.weight(0, 1): 2, model.noise((0, 0)): 3, model.noise((1, 1)): 5}
    >>> ModelAt(model, 101, values.__getitem__).cumulant((1, 1))  # λ₁₂²ε₁₁ + ε₂₂
    17
    """

    def __init__(
        self, model: Model, prime: int, values: ParameterValues, budget: Budget | None = None
    ) -> None:
        self.model = model
        self.prime = prime
        self.budget = budget or Budget()
        self.point: dict[Parameter, Residue] = {}
        self.items = 0  # the residues that are remembered
        self._values = values
        self._component_of = model.indexed.component_of
        self._entering: dict[int, list[tuple[int, Residue]]] = {}
        self._noise: dict[Index, Residue] = {}
        self._inverses: dict[int, nmod_mat | list[list[Residue]]] = {}
        self._columns: dict[int, ByVertex] = {}
        self._products: dict[Index, _Product] = {}
        self._extensions: dict[Index, list[tuple[int, Index]]] = {}
        self._noise_fibres: dict[Index, list[tuple[int, Residue]]] = {}
        self._contractions: dict[Index, ByVertex] = {}
        self._cumulants: dict[Index, Residue] = {}
        self._moments: MomentFormula[int] | None = None

    def value(self, parameter: Parameter) -> Residue:
        """The value of a parameter that the model has."""
        if parameter not in self.point:
            self.point[parameter] = self._values(parameter)
        return self.point[parameter]

    def noise(self, index: Index) -> Residue:
        """The noise cumulant at an ascending index that is free."""
        if index not in self._noise:
            self._noise[index] = self.value(self.model.noise(index))
        return self._noise[index]

    def column(self, sink: int) -> ByVertex:
        """The column of B at a vertex: for each ancestor, the sum over its paths."""
        if sink not in self._columns:
            self._columns[sink] = self._back_substitution({sink: 1}, self.prime)
            self._remember(len(self._columns[sink]))
        return self._columns[sink]

    def cumulant(self, index: Index) -> Residue:
        """An entry, by Lemma 1, contracted one index at a time. Entries that begin alike share the work."""
        key = tuple(sorted(index))
        if key not in self._cumulants:
            short, long = sorted((self._contraction(index[:-1]), self.column(index[-1])), key=len)
            total = sum(map(mul, short.values(), map(long.get, short, repeat(0))))
            self._cumulants[key] = total % self.prime
            self.budget.check_time()
        return self._cumulants[key]

    def moment(self, index: Index) -> Residue:
        """An entry of the moment tensor."""
        self._moments = self._moments or MomentFormula(self.cumulant, self.budget)
        return self._moments(tuple(sorted(index))) % self.prime

    def fibre(self, index: Index, ancestral: Sequence[int]) -> ByVertex:
        """The cumulants at `index` followed by each vertex of `ancestral`, by forward substitution.

        `ancestral` is in topological order, and holds the parents of all its vertices.
        """
        return self._forward_substitution(self._contraction(index), ancestral, self.prime)

    def subtensor(self, sides: Sequence[Sequence[int]]) -> list[int]:
        """At one point, the cumulants on sides of distinct vertices, in row-major order.

        Cumulants are multilinear. So each side but the first is replaced by one combination of its variables,
        with powers of an indeterminate t as coefficients, chosen so that each entry gets a power of its own.
        One substitution for each side then gives all entries, and FLINT runs the loops over them.
        """
        indexed, (first, *others) = self.model.indexed, sides
        ancestors = len(indexed.ancestors(vertex for side in sides for vertex in side))
        t, stride, width = nmod_poly([0, 1], self.prime), 1, math.prod(map(len, others))
        modulus = t**width  # reducing by it changes no polynomial here, and turns the integer 0 into one
        columns: _Product | None = None
        for side in reversed(others):
            rows = ancestors + sum(map(len, map(self._free_extensions, columns[1] if columns else ())))
            self.budget.check_items(rows * (width + 16) // 32, "the evaluation")  # 32 coefficients an item
            column = self._back_substitution({v: t ** (i * stride) for i, v in enumerate(side)}, modulus)
            columns = self._times_column(columns, column, modulus)
            stride *= len(side)
        assert columns is not None
        noise = self._contracted(columns, len(sides))
        fibre = self._forward_substitution(
            noise, indexed.in_topological_order(indexed.ancestors(first)), modulus
        )
        return [int(fibre[vertex][power]) for vertex in first for power in range(width)]

    def prepare(self, indices: Collection[Index]) -> None:
        """At one point, compute cumulants of one order together, if they fill enough of a subtensor."""
        wanted = [index for index in indices if index not in self._cumulants]
        sides = [sorted(set(side)) for side in zip(*wanted, strict=True)]
        if len(wanted) >= _FEWEST_TOGETHER and math.prod(map(len, sides)) <= _MOST_UNWANTED * len(wanted):
            cells = dict(zip(product(*sides), self.subtensor(sides), strict=True))
            self._cumulants.update({tuple(sorted(index)): cells[index] for index in wanted})

    def gradient(self, index: Index) -> dict[Parameter, Residue]:
        """The partial derivatives of a cumulant, by those parameters on which it can depend.

        Since ∂B[r,s]/∂λ_uv = B[r,u]·B[v,s], the derivative by λ_uv is the sum, over the places j of the
        index, of B[v, index[j]] times the cumulant with u in that place. It is linear in the noise.
        """
        model = self.model
        derivatives: dict[Parameter, Residue] = {}
        for place, sink in enumerate(index):
            others = (*index[:place], *index[place + 1 :])
            for head, paths in self.column(sink).items():
                for tail in model.indexed.parents[head]:
                    weight, term = model.weight(tail, head), paths * self.cumulant((*others, tail))
                    derivatives[weight] = (derivatives.get(weight, 0) + term) % self.prime
        alone, joint = self._product(index)
        derivatives.update({model.noise((vertex,) * len(index)): value for vertex, value in alone.items()})
        derivatives.update({model.noise(rows): value for rows, value in joint.items()})
        return derivatives

    def jacobian(self, indices: Iterable[Index], parameters: Sequence[Parameter]) -> nmod_mat:
        """At one point, the derivatives of these cumulants (the rows) by these parameters (the columns)."""
        gradients = list(map(self.gradient, indices))
        cells = [gradient.get(parameter, 0) for gradient in gradients for parameter in parameters]
        return nmod_mat(len(gradients), len(parameters), cells, self.prime)

    def _back_substitution(self, vector: ByVertex, modulus: Any) -> ByVertex:
        """B times a vector, on the ancestors of its vertices."""
        indexed, component_of = self.model.indexed, self._component_of
        order = indexed.in_topological_order(indexed.ancestors(vector))
        column = dict.fromkeys(order, 0) | vector
        for head in reversed(order):
            if head in component_of and head == component_of[head][-1]:
                self._solve(component_of[head], column, modulus, transposed=False)
            value = column[head] = column[head] % modulus
            for tail, weight in self._entering.get(head) or self._entering_edges(head):
                column[tail] += weight * value
        return column

    def _forward_substitution(self, vector: ByVertex, ancestral: Sequence[int], modulus: Any) -> ByVertex:
        """The transpose of B times a vector, on the vertices of `ancestral`."""
        component_of = self._component_of
        fibre: ByVertex = {}
        for head in ancestral:
            total = vector.get(head, 0)
            for tail, weight in self._entering_edges(head):
                total += weight * fibre[tail]
            fibre[head] = total % modulus
            if head in component_of and head == component_of[head][-1]:
                self._solve(component_of[head], fibre, modulus, transposed=True)
        return fibre

    def _entering_edges(self, head: int) -> list[tuple[int, Residue]]:
        """Each parent outside the strong component of `head`, with the weight of its edge."""
        if head not in self._entering:
            model, tails = self.model, self.model.indexed.parents[head]
            if head in self._component_of:
                tails = tuple(sorted(set(tails).difference(self._component_of[head])))
            self._entering[head] = [(tail, self.value(model.weight(tail, head))) for tail in tails]
        return self._entering[head]

    def _solve(self, component: tuple[int, ...], vector: ByVertex, modulus: Any, *, transposed: bool) -> None:
        """Multiply the part of a vector on a strong component by that block of B, or by its transpose."""
        if component[0] not in self._inverses:
            self._remember(len(component) ** 2)
            self._inverses[component[0]] = self._inverse(component)
        inverse = self._inverses[component[0]]
        part = [vector[vertex] for vertex in component]
        if not isinstance(inverse, nmod_mat):  # at many points
            rows = zip(*inverse, strict=True) if transposed else inverse
            solved = [sum(map(mul, row, part)) % modulus for row in rows]
        elif isinstance(modulus, nmod_poly):  # a column for each power of t
            polynomials, powers = [value % modulus for value in part], range(modulus.degree())
            cells = nmod_mat([[polynomial[i] for i in powers] for polynomial in polynomials], self.prime)
            rows = ((inverse.transpose() if transposed else inverse) * cells).tolist()
            solved = [nmod_poly(row, self.prime) for row in rows]
        else:
            cells = nmod_mat(1, len(part), part, modulus)
            solved = list(
                map(int, (cells * inverse if transposed else inverse * cells.transpose()).entries())
            )
        vector.update(zip(component, solved, strict=True))

    def _inverse(self, component: tuple[int, ...]) -> nmod_mat | list[list[Residue]]:
        """The block of B on a strong component, which is the inverse of that block of I − Λ."""
        model, place = self.model, {vertex: i for i, vertex in enumerate(component)}
        edges = [(tail, head) for head in component for tail in model.indexed.parents[head] if tail in place]

        def at_one_point(weights: Iterable[int]) -> nmod_mat:
            block = nmod_mat(len(component), len(component), self.prime)
            for i in range(len(component)):
                block[i, i] = 1
            for (tail, head), weight in zip(edges, weights, strict=True):
                block[place[tail], place[head]] = -weight
            return block.inv()

        weights = [self.value(model.weight(tail, head)) for tail, head in edges]
        if isinstance(weights[0], int):
            return at_one_point(weights)
        import numpy as np

        from symtrek.algebra.residue_vectors import ResidueVector

        points = zip(*(weight.reduced().tolist() for weight in weights), strict=True)
        blocks = np.array([list(map(int, at_one_point(point).entries())) for point in points], np.int64)
        cells = np.ascontiguousarray(blocks.T).reshape(len(component), len(component), -1)
        return [[ResidueVector(cell, self.prime) for cell in row] for row in cells]

    def _product(self, index: Index) -> _Product:
        """The symmetric product of these columns of B. It starts from the longest one that is known."""
        known = next((length for length in range(len(index), 0, -1) if index[:length] in self._products), 0)
        columns = self._products[index[:known]] if known else None
        for length in range(known + 1, len(index) + 1):
            columns = self._times_column(columns, self.column(index[length - 1]), self.prime)
            self._products[index[:length]] = columns
            self._remember(len(columns[0]) + len(columns[1]))
        return self._products[index]

    def _times_column(self, columns: _Product | None, column: ByVertex, modulus: Any) -> _Product:
        """A symmetric product with one more column. None stands for the product of no columns."""
        if columns is None:
            on_edge = self.model.indexed.multidirected_at
            alone = {vertex: value for vertex, value in column.items() if not on_edge[vertex]}
            return alone, {(vertex,): value for vertex, value in column.items() if on_edge[vertex]}
        joint: dict[Index, Residue] = {}
        for rows, value in columns[1].items():
            for vertex, longer in self._extensions.get(rows) or self._free_extensions(rows):
                if vertex in column:
                    joint[longer] = (joint.get(longer, 0) + value * column[vertex]) % modulus
        return {v: value * column[v] % modulus for v, value in columns[0].items() if v in column}, joint

    def _contraction(self, index: Index) -> ByVertex:
        """The noise tensor contracted with these columns of B, which leaves one index."""
        if index not in self._contractions:
            self._contractions[index] = self._contracted(self._product(index), len(index) + 1)
        return self._contractions[index]

    def _contracted(self, columns: _Product, order: int) -> ByVertex:
        """The noise tensor of this order, contracted with a symmetric product of one column fewer."""
        alone, joint = columns
        vector = {vertex: value * self.noise((vertex,) * order) for vertex, value in alone.items()}
        for rows, value in joint.items():
            for vertex, noise in self._noise_fibres.get(rows) or self._noise_fibre(rows):
                vector[vertex] = vector.get(vertex, 0) + value * noise
        return vector

    def _noise_fibre(self, rows: Index) -> list[tuple[int, Residue]]:
        """Each vertex that makes a free index together with `rows`, and the noise cumulant there."""
        fibre = [(vertex, self.noise(longer)) for vertex, longer in self._free_extensions(rows)]
        self._noise_fibres[rows] = fibre
        return fibre

    def _free_extensions(self, rows: Index) -> list[tuple[int, Index]]:
        """Each vertex that makes a free index together with `rows`, and that index in ascending order."""
        if rows not in self._extensions:
            partners = self.model.partners(rows)
            self._remember(len(partners))
            self._extensions[rows] = [(vertex, tuple(sorted((*rows, vertex)))) for vertex in partners]
        return self._extensions[rows]

    def _remember(self, items: int) -> None:
        self.items += items
        self.budget.check_items(self.items // 2, "the evaluation")
