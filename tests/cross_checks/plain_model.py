"""A graph's cumulants, moments and Jacobian at a random point, straight from the definitions."""

import math
from functools import cache
from itertools import combinations_with_replacement, permutations, product

import flint

from cross_checks.case import names
from symtrek import reference

PRIME = 2**61 - 1


class Field:
    """The integers modulo a prime or, without one, the rational numbers."""

    def __init__(self, prime=None):
        self.prime = prime

    def __call__(self, integer):
        return flint.nmod(integer, self.prime) if self.prime else flint.fmpq(integer)

    def random(self, source):
        return self(source.randrange(1, self.prime or 10**12))

    def matrix(self, rows):
        return flint.nmod_mat(rows, self.prime) if self.prime else flint.fmpq_mat(rows)


RESIDUES, RATIONALS = Field(PRIME), Field()


def rank(rows):
    return RESIDUES.matrix(rows).rank() if rows and rows[0] else 0


def indices(vertices, orders):
    """The distinct entries of the symmetric tensors of these orders."""
    return [index for k in orders for index in combinations_with_replacement(sorted(names(vertices)), k)]


@cache
def signed_permutations(size):
    return [(reference.permutation_sign(order), order) for order in permutations(range(size))]


class Tensors:
    """Symmetric tensors C and N with random entries. A polynomial that is zero at them is formally zero."""

    def __init__(self, source, field=RESIDUES):
        self.source, self.field, self.known = source, field, {}

    def entry(self, index, moments=False):
        key = tuple(sorted(index)), moments
        if key not in self.known:
            self.known[key] = self.new_entry(*key)
        return self.known[key]

    def new_entry(self, index, moments):
        return self.field.random(self.source)

    def minor(self, sides, moments=False):
        """Definition 9, term by term."""
        total = self.field(0)
        for chosen in product(signed_permutations(len(sides[0])), repeat=len(sides) - 1):
            term = math.prod(sign for sign, _ in chosen)
            for i, first in enumerate(sides[0]):
                others = [side[order[i]] for side, (_, order) in zip(sides[1:], chosen, strict=True)]
                term *= self.entry([first, *others], moments)
            total += term
        return total


class Point(Tensors):
    """The tensors of a graph's model at random parameters. A vertex is its printed name.

    The edges in `fixed` have the weight 1.
    """

    def __init__(self, graph, source, field=RESIDUES, fixed=()):
        super().__init__(source, field)
        self.vertices, self.observed = names(graph.vertices), names(graph.observed)
        self.groups = [[v] for v in self.vertices] + [names(edge) for edge in graph.multidirected]
        self.weights = {names(edge): field.random(source) for edge in graph.edges}
        self.weights |= {names(edge): field(1) for edge in fixed}
        rows = [[(u == v) - self.weight(u, v) for v in self.vertices] for u in self.vertices]
        inverse = field.matrix(rows).inv().entries()
        self.B = dict(zip(product(self.vertices, repeat=2), inverse, strict=True))
        self.noise_by_order, self.tops_by_order = {}, {}

    def weight(self, tail, head):
        return self.weights.get((tail, head), self.field(0))

    def noise(self, order):
        """The free noise cumulants: those within one vertex, or within one multidirected edge."""
        if order not in self.noise_by_order:
            free = sorted({index for group in self.groups for index in indices(group, [order])})
            self.noise_by_order[order] = {index: self.field.random(self.source) for index in free}
            self.tops_by_order[order] = {index: set(permutations(index)) for index in free}
        return self.noise_by_order[order]

    def parameter(self, kind, index):
        """The value of a λ, an ε or a φ. One that the graph lacks is zero."""
        if kind == "lam":
            return self.weight(*index)
        if kind == "eps":
            return self.noise(len(index)).get(tuple(sorted(index)), self.field(0))
        return self.moment_from(lambda block: self.parameter("eps", block), index)

    def moment_from(self, cumulant, index):
        """The moment–cumulant formula, for centred variables."""
        return sum((math.prod(map(cumulant, split)) for split in reference.partitions(index)), self.field(0))

    def coefficient(self, noise_index, index):
        """That of one free noise cumulant in C[index], which is the noise tensor times B along each index."""
        tops = self.tops_by_order[len(index)][noise_index]
        return sum(math.prod([self.B[pair] for pair in zip(top, index, strict=True)]) for top in tops)

    def new_entry(self, index, moments):
        if moments:
            return self.moment_from(self.entry, index)
        return sum(value * self.coefficient(free, index) for free, value in self.noise(len(index)).items())

    def jacobian(self, orders, among=None):
        """The derivatives of the cumulants, as columns: a dict of those by weights, a list of those by noise.

        The first follow from the product rule, since ∂B[s,i]/∂λ[u,v] = B[s,u]·B[v,i].
        """
        rows = indices(among or self.observed, orders)

        def by_weight(u, v, index):
            return sum(
                self.B[v, i] * self.entry([*index[:j], u, *index[j + 1 :]]) for j, i in enumerate(index)
            )

        return {edge: [by_weight(*edge, index) for index in rows] for edge in self.weights}, [
            [self.coefficient(free, index) if len(index) == order else 0 for index in rows]
            for order in orders
            for free in self.noise(order)
        ]

    def dimension(self, orders, among=None):
        by_weights, by_noise = self.jacobian(orders, among)
        return rank([*by_weights.values(), *by_noise])

    def value_of(self, expanded):
        """The value of a Polynomial or a RationalFunction of symtrek, modulo the prime."""
        values = {parameter: int(self.parameter(*parameter)) for parameter in expanded.parameters}
        return self.field(int(expanded.evaluate(values, modulus=self.field.prime)))
