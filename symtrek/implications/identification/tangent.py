"""Which weights have finitely many values: the Jacobian of the parametrization, and proofs of its rank.

Take from each observed variable the effects of the other observed ones. What remains is a combination of its
own noise and of latent noise. With a formal variable t_v for each observed vertex v, the noise term of a
vertex u enters these remainders as a linear form ℓ_u(t), and their cumulants of one order are the
coefficients of K = Σ ε_{u…w} ℓ_u ⋯ ℓ_w. To move the weight of p -> u is to add X_p to the noise of u, so its
column of the Jacobian is ℓ_u · Σ_a B[a,p] ∂K/∂ℓ_a. The free noise cumulants of observed vertices take up the
coefficients at their own indices, and those rows are left out. This form of the Jacobian is sparse.

The rank at the point is a lower bound. The columns are sums over paths, so `linkage` gives an upper bound.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement
from typing import Any

from symtrek.algebra.error_bounds import LARGE_PRIMES, Extent, chance_of_zero
from symtrek.algebra.model import Index
from symtrek.implications.identification.linkage import DisjointPaths
from symtrek.implications.identification.setting import Arc, Setting
from symtrek.implications.identification.sparse import ReducedEchelon, connected_groups

_WHAT = "the Jacobian"


@dataclass(frozen=True)
class Tangent:
    """What the Jacobian says about the weights that are still unknown."""

    finite: list[Arc]  # those with finitely many values
    free: list[Arc]  # the others
    basis: list[Arc]  # free weights that can be chosen at will, and leave finitely many values for the rest
    noise_basis: list[Index]  # latent noise cumulants that can then still be chosen at will
    proved: set[Arc]  # those for which being finite or free is proved
    is_dimension_proved: bool
    error_bound: Fraction  # for all that is not proved
    links: list[tuple[Index, list[Arc]]]  # a basis of the rows, each with the weights that occur in it


def tangent_space(setting: Setting, edges: list[Arc]) -> Tangent:
    """Classify these edges, given that the weights of all others are fixed or have finitely many values."""
    jacobian = _Jacobian(setting)
    noise = jacobian.latent_noise()
    columns = [*map(jacobian.product, noise), *map(jacobian.column, edges)]
    rows: defaultdict[Index, dict[int, int]] = defaultdict(dict)
    for j, column in enumerate(columns):
        for index, value in column.items():
            if not jacobian.is_free(index):
                rows[index][j] = value
    echelon, independent = ReducedEchelon(setting.prime), []
    for index, row in sorted(rows.items(), key=lambda pair: len(pair[1])):
        setting.budget.check_time()
        if echelon.add(row):
            independent.append(index)
            if len(independent) % 100 == 0:
                setting.budget.check_items(sum(map(len, echelon.rows.values())) // 4, _WHAT)

    first, pivots = len(noise), echelon.rows
    finite = {j for j, rest in pivots.items() if not rest}
    proved: set[int] = set()
    is_dimension_proved = True
    for group in connected_groups(range(len(columns)), rows.values()):
        if finite.issuperset(group):
            proved.update(group)
        elif group[-1] >= first:
            sources = {j: ("noise", noise[j]) if j < first else ("edge", edges[j - first]) for j in group}
            paths = DisjointPaths(jacobian.successors, lambda node: node[0] == "row", setting.budget)
            excess = {j: paths.add(source) - (j in pivots) for j, source in sources.items()}
            if not sum(excess.values()):
                proved.update(j for j in group if j not in finite or paths.is_needed(sources[j]))
            if sum(excess.values()) or sum(excess[j] for j in group if j < first):
                is_dimension_proved = False
    place = list(enumerate(edges, start=first))
    return Tangent(
        finite=[edge for j, edge in place if j in finite],
        free=[edge for j, edge in place if j not in finite],
        basis=[edge for j, edge in place if j not in pivots],
        noise_basis=[index for j, index in enumerate(noise) if j not in pivots],
        proved={edge for j, edge in place if j in proved},
        is_dimension_proved=is_dimension_proved,
        error_bound=_error_bound(setting, len(noise) + len(setting.graph.edges)),
        links=[(index, [edges[j - first] for j in rows[index] if j >= first]) for index in independent],
    )


def _error_bound(setting: Setting, columns: int) -> Fraction:
    """A bound on the chance that the point misleads about any rank that was read off it.

    Those are the ranks of the Jacobian, of its noise columns, and of all its columns but one. Each is right
    if one nonzero minor is not zero at the point. Over a common denominator, an entry of order k is a sum of
    at most (k!)²·nᵏ products of a noise cumulant and k + 1 minors of I − Λ.
    """
    vertices, order = len(setting.parents), setting.orders[-1]
    products = math.factorial(order) ** 2 * vertices**order
    bits = (order + 1) * setting.bits_of_minor + (products * columns).bit_length()
    minor = Extent(columns * ((order + 1) * vertices + 1), columns * bits)
    return min((columns + 2) * chance_of_zero(minor, LARGE_PRIMES), Fraction(1))


class _Jacobian:
    """Its columns, as polynomials in t. A coefficient is listed unless it is zero on the whole model."""

    def __init__(self, setting: Setting) -> None:
        self._setting = setting
        self._forms: defaultdict[int, dict[int, int]] = defaultdict(dict)
        for vertex in setting.order:
            if vertex not in setting.latent:
                for source, coefficient in setting.sources(vertex).items():
                    self._forms[source][vertex] = coefficient
        self._size = 0
        self._derivative = cache(self._derivative_by)

    def is_free(self, index: Index) -> bool:
        blocks, own = -1, self._setting.own
        for vertex in index:
            blocks &= own[vertex]
        return bool(blocks)

    def latent_noise(self) -> list[Index]:
        """The free noise indices that hold a latent vertex."""
        setting = self._setting
        if not setting.latent:
            return []
        indices = (i for order in setting.orders for i in setting.model.free_indices(order, setting.budget))
        return [index for index in indices if not setting.latent.isdisjoint(index)]

    def product(self, index: Index) -> dict[Index, int]:
        """The product of the forms ℓ_u of these vertices."""
        polynomial: dict[Index, int] = {(): 1}
        for vertex in index:
            polynomial = self._times_form(polynomial, vertex)
        return polynomial

    def column(self, edge: Arc) -> dict[Index, int]:
        total: defaultdict[Index, int] = defaultdict(int)
        for ancestor, paths in self._setting.at.column(edge[0]).items():
            for index, value in self._derivative(ancestor).items():
                total[index] += paths * value
        return self._times_form(total, edge[1])

    def successors(self, node: tuple[Any, ...]) -> Iterator[Hashable]:
        """The network of the columns. It has a copy of the graph, with the edges reversed, for each child."""
        if node[0] == "edge":
            yield "copy", *node[1]
        elif node[0] == "noise":
            yield from (("row", index) for index in self.product(node[1]) if not self.is_free(index))
        elif node[0] == "copy":
            _, ancestor, child = node
            for vertex in self._forms[child]:
                rows = (tuple(sorted((vertex, *index))) for index in self._derivative(ancestor))
                yield from (("row", index) for index in rows if not self.is_free(index))
            yield from (("copy", parent, child) for parent in self._setting.parents[ancestor])

    def _derivative_by(self, vertex: int) -> dict[Index, int]:
        """∂K/∂ℓ at this vertex, for all the orders, each up to a constant factor."""
        setting = self._setting
        rests: set[Index] = set()
        for block in setting.model.blocks_holding((vertex,)):
            for order in setting.orders:
                setting.budget.check_items(order * math.comb(len(block) + order - 2, order - 1), _WHAT)
                rests.update(combinations_with_replacement(block, order - 1))
        total: defaultdict[Index, int] = defaultdict(int)
        for rest in sorted(rests):
            orderings = math.factorial(len(rest)) // math.prod(map(math.factorial, Counter(rest).values()))
            noise = orderings * setting.at.noise(tuple(sorted((vertex, *rest))))
            for index, value in self.product(rest).items():
                total[index] += noise * value
        return total

    def _times_form(self, polynomial: dict[Index, int], vertex: int) -> dict[Index, int]:
        form, prime = self._forms[vertex], self._setting.prime
        self._size += len(polynomial) * len(form)
        self._setting.budget.check_items(self._size // 2, _WHAT)
        result: dict[Index, int] = {}
        for other, coefficient in form.items():
            for index, value in polynomial.items():
                longer = tuple(sorted((*index, other)))
                result[longer] = (result.get(longer, 0) + coefficient * value) % prime
        return result
