"""The two kinds of graphs whose numbers of solutions follow from a theorem, and need no random point."""

from __future__ import annotations

import math
from collections import Counter
from fractions import Fraction
from typing import NamedTuple

from symtrek.expressions import tree
from symtrek.expressions.tree import Expression
from symtrek.implications.identification.formulas import Vocabulary, product_of, sum_of
from symtrek.implications.identification.setting import Arc, Setting, cycles_of


class ValueCounts(NamedTuple):
    """For some weights that are solved for together: the values of each, and of all of them as a tuple."""

    each: dict[Arc, int]
    jointly: int
    error_bound: Fraction = Fraction(0)


def is_independent_component_model(setting: Setting) -> bool:
    """Whether all variables are observed, all noise terms independent, and some order above 2 is known."""
    return not setting.latent and not setting.graph.multidirected and setting.orders[-1] > 2


def counts_of_reorderings(setting: Setting) -> ValueCounts:
    """The counts of all the weights in an independent component model.

    A cumulant of order 3 or more is a sum of powers of independent linear forms, which by Kruskal's theorem
    it determines up to order and scale. So another solution permutes the columns of I − Λ. A column is not
    zero at a vertex and at its parents, and so it can take the place only of one with the same such family.
    """
    families = [frozenset((vertex, *parents)) for vertex, parents in enumerate(setting.parents)]
    alike = Counter(families)
    each = {(p, v): alike[family] for v, family in enumerate(families) for p in setting.parents[v]}
    return ValueCounts(each, math.prod(map(math.factorial, alike.values())))


def plain_cycles(setting: Setting) -> list[list[Arc]]:
    """At order 2, the cycles of three or more observed vertices with no other parent and no confounding.

    Each has exactly two solutions, which differ in every weight. With K the inverse of its covariance matrix
    and d_v = 1/ω_v, an edge u -> v has the weight −K_uv/d_v, and d_u = K_uu − K_uv²/d_v. Around the cycle
    these compose to a Möbius map, whose multiplier is the squared product of the weights, so it has two fixed
    points. The rest of the graph depends only on the cycle's covariances, and so not on the choice.
    """
    if setting.orders != (2,):
        return []
    indexed = setting.graph.indexed
    return [
        [(setting.parents[vertex][0], vertex) for vertex in component]
        for component in cycles_of(setting.graph)
        if len(component) > 2
        and setting.latent.isdisjoint(component)
        and all(len(setting.parents[v]) == 1 and not indexed.multidirected_at[v] for v in component)
    ]


def quadratic_of_cycle(vocabulary: Vocabulary, following: dict[int, int], parent: int) -> Expression:
    """The polynomial that the weight λ of p -> v solves, on a plain cycle that goes on with v -> a -> b.

    Let y_u = C_uv − λ·C_up be the covariance of X_u with the noise of v. Then y_v·X_a − y_a·X_v and
    y_a·X_b − y_b·X_a are multiples of the noise of a and of b, and the polynomial is their covariance. Its
    leading coefficient is not zero, since it is −C_pv·C_pb·ω_a where the weight of a -> b is zero.
    """
    v = following[parent]
    a, b = following[v], following[following[v]]
    weight = vocabulary.weight((parent, v))
    covariance = [(1, v, a, (a, b)), (-1, v, b, (a, a)), (-1, a, a, (v, b)), (1, a, b, (v, a))]  # ±y·y·C
    powers = []
    for degree, ends in (2, [(parent, parent)]), (1, [(parent, v), (v, parent)]), (0, [(v, v)]):
        monomials: Counter[tuple[Arc, ...]] = Counter()
        for sign, first, second, entry in covariance:
            for i, j in ends:
                indices = sorted((min(pair), max(pair)) for pair in [(first, i), (second, j), entry])
                monomials[tuple(indices)] += sign * (-1) ** degree
        terms = [product_of([tree.number(c), *map(vocabulary.entry, m)]) for m, c in monomials.items() if c]
        powers.append(product_of([sum_of(terms), *[weight] * degree]))
    return tree.total(powers)
