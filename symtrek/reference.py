"""The definitions of Robeva and Seby (arXiv:2001.10426v2), literally, and a checker of certificates.

This file needs only the standard library and shares no code with the rest of symtrek.

A vertex is its printed name. A path is a tuple of vertices, a trek a tuple of k paths, and a system a
tuple of n treks, of which the i-th ends at the i-th vertex of the first side. Sides count from 0.
A polynomial is a dict {monomial: nonzero int}, and a monomial a sorted tuple, with repeats, of parameters
such as ("lam", "1", "2"), ("eps", "1", "1", "3") and ("phi", "2", "2").

>>> minor(Graph("123", ["12"]), ["2", "1"])
{(('eps', '1', '1'), ('lam', '1', '2')): 1}
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cache
from graphlib import CycleError, TopologicalSorter
from itertools import combinations, pairwise, permutations, product
from typing import Any

Path = tuple[str, ...]
Trek = tuple[Path, ...]
System = tuple[Trek, ...]
Sides = Sequence[Sequence[str]]
Polynomial = dict[tuple[tuple[str, ...], ...], int]


class Rejected(Exception):
    """Something is malformed or false."""


class OutOfSteps(Exception):
    """Brute force has used up its budget, so nothing is known."""


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise Rejected(complaint)


class Budget:
    """Counts steps, not seconds, so that every machine gives the same answer."""

    def __init__(self, steps: float = math.inf) -> None:
        self.left = steps

    def spend(self, steps: int) -> None:
        self.left -= steps
        if self.left < 0:
            raise OutOfSteps


UNLIMITED = Budget()


class Graph:
    """An acyclic mixed graph, with the budget that all work on it draws from."""

    def __init__(
        self,
        vertices: Iterable[Any],
        edges: Iterable[Iterable[Any]] = (),
        multidirected: Iterable[Iterable[Any]] = (),
        budget: Budget = UNLIMITED,
    ) -> None:
        self.vertices = [str(v) for v in vertices]
        self.edges = [(str(u), str(v)) for u, v in edges]
        self.multidirected = [frozenset(map(str, edge)) for edge in multidirected]
        self.budget = budget
        # Definitions 4, 28 and 30: noise is shared within one vertex or within one multidirected edge.
        self.groups = [frozenset([v]) for v in self.vertices] + self.multidirected
        self.parents: dict[str, set[str]] = {v: set() for v in self.vertices}
        for u, v in self.edges:
            self.parents[v].add(u)
        try:
            TopologicalSorter(self.parents).prepare()
        except CycleError:
            raise Rejected("the graph has a cycle or a self-loop") from None


# Polynomials and determinants


def monomial(*parameters: tuple[str, ...]) -> Polynomial:
    return {tuple(sorted(parameters)): 1}


def add(summands: Iterable[Polynomial]) -> Polynomial:
    total: Polynomial = {}
    for summand in summands:
        for term, coefficient in summand.items():
            total[term] = total.get(term, 0) + coefficient
    return {term: coefficient for term, coefficient in total.items() if coefficient}


def multiply(factors: Sequence[Polynomial], scale: int = 1, budget: Budget = UNLIMITED) -> Polynomial:
    budget.spend(len(factors))
    if not all(factors):
        return {}
    result: Polynomial = {(): scale}
    for factor in factors:
        budget.spend(len(result) * len(factor) * (1 + max(map(len, result)) + max(map(len, factor))))
        result = add({tuple(sorted(s + t)): b * c for t, c in factor.items()} for s, b in result.items())
    return result


def permutation_sign(order: Sequence[int]) -> int:
    return -1 if sum(a > b for a, b in combinations(order, 2)) % 2 else 1


def determinant(
    entry: Callable[..., Polynomial],
    sides: Sequence[Sequence[Any]],
    budget: Budget = UNLIMITED,
    permanent: bool = False,
) -> Polynomial:
    """Definition 9, term by term, for the array entry(i1, ..., ik). A permanent drops the signs."""
    n, k, entry = len(sides[0]), len(sides), cache(entry)
    for _ in range(k - 1):
        budget.spend(math.factorial(min(n, 100)))
    budget.spend(math.factorial(n) ** (k - 1) * n * k)

    def term(sigmas: Sequence[Sequence[int]]) -> Polynomial:
        columns = [[side[i] for i in sigma] for side, sigma in zip(sides[1:], sigmas, strict=True)]
        factors = [entry(*index) for index in zip(sides[0], *columns, strict=True)]
        return multiply(factors, 1 if permanent else math.prod(map(permutation_sign, sigmas)), budget)

    return add(map(term, product(permutations(range(n)), repeat=k - 1)))


# The tensors


def partitions(items: Sequence[str], budget: Budget = UNLIMITED) -> list[list[tuple[str, ...]]]:
    """Every way to split the positions of `items` into blocks of two or more."""
    found: list[list[tuple[str, ...]]] = [[]]
    for item in items:
        budget.spend(len(found) * len(items) ** 2)
        joined = [[*p[:i], (*p[i], item), *p[i + 1 :]] for p in found for i in range(len(p))]
        found = joined + [[*p, (item,)] for p in found]
    return [p for p in found if all(len(block) > 1 for block in p)]


def noise(graph: Graph, sources: Sequence[str], moments: bool = False) -> Polynomial:
    """An entry of the noise's cumulant tensor (Definitions 4 and 30) or of its moment tensor."""
    graph.budget.spend(len(sources) + len(graph.multidirected))
    if not moments:
        shared = len(set(sources)) == 1 or any(edge.issuperset(sources) for edge in graph.multidirected)
        return monomial(("eps", *sorted(sources))) if shared else {}
    if not graph.multidirected:  # independent and centred
        counts = Counter(sources)
        return {} if 1 in counts.values() else monomial(*(("phi", *[v] * c) for v, c in counts.items()))
    splits = partitions(sources, graph.budget)  # the moment-cumulant formula
    return add(multiply([noise(graph, block) for block in blocks], 1, graph.budget) for blocks in splits)


def tops(graph: Graph, among: Sequence[Collection[str]], moments: bool = False) -> Iterator[tuple[str, ...]]:
    """The k sources, the j-th from among[j], that a trek or a split-trek may have: those of nonzero noise."""
    seen = set()
    for group in [frozenset(graph.vertices)] if moments else graph.groups:
        graph.budget.spend(len(group) * len(among))
        for sources in product(*(sorted(v for v in group if v in allowed) for allowed in among)):
            if noise(graph, sources, moments) and sources not in seen:
                seen.add(sources)
                yield sources


def inverse_column(graph: Graph, sink: str) -> dict[str, Polynomial]:
    """The nonzero entries B[u, sink] of B = I + Λ + Λ² + ..., by u."""
    column: dict[str, Polynomial] = {}
    power = {sink: monomial()}
    while power:
        following: dict[str, list[Polynomial]] = {}
        for v, value in power.items():
            column[v] = add([column.get(v, {}), value])
            for u in graph.parents[v]:
                step = multiply([monomial(("lam", u, v)), value], 1, graph.budget)
                following.setdefault(u, []).append(step)
        power = {u: add(summands) for u, summands in following.items()}
    return column


def entry(graph: Graph, index: Sequence[str], moments: bool = False) -> Polynomial:
    """Lemma 1 and Proposition 35: the Tucker product of the noise tensor with B."""
    columns = [inverse_column(graph, v) for v in index]

    def term(sources: Sequence[str]) -> Polynomial:
        weights = [column[u] for column, u in zip(columns, sources, strict=True)]
        return multiply([noise(graph, sources, moments), *weights], 1, graph.budget)

    return add(map(term, tops(graph, columns, moments)))


def minor(graph: Graph, sides: Sides, moments: bool = False) -> Polynomial:
    """The determinant of the subtensor of cumulants or moments on these sides."""
    return determinant(lambda *index: entry(graph, index, moments), sides, graph.budget)


# Paths, treks, systems and separators


def paths(graph: Graph, source: str, sink: str) -> list[Path]:
    found, unfinished = list[Path](), list[Path]([(sink,)])
    while unfinished:
        path = unfinished.pop()
        graph.budget.spend(len(path) * (1 + len(graph.parents[path[0]])))
        if path[0] == source:
            found.append(path)
        else:
            unfinished += [(u, *path) for u in sorted(graph.parents[path[0]])]
    return found


def ancestors(graph: Graph, sinks: Iterable[str], avoiding: Collection[str] = ()) -> set[str]:
    """The sources of the paths that end in `sinks` and hold no vertex of `avoiding`."""
    found, waiting = set(), list(sinks)
    while waiting:
        graph.budget.spend(1)
        if (v := waiting.pop()) not in found and v not in avoiding:
            found.add(v)
            waiting += graph.parents[v]
    return found


def treks(graph: Graph, ends: Sequence[str], moments: bool = False) -> list[Trek]:
    """Definitions 5 and 28, or with `moments` the split-treks."""
    return [trek for (trek,) in systems(graph, [[v] for v in ends], moments)]


def signed_sides(order: int, as_printed: bool = False) -> range:
    """The sides on which an intersection counts: all as printed; corrected, not the first at odd order."""
    return range(0 if as_printed else order % 2, order)


def disjoint(some_paths: Iterable[Path]) -> bool:
    vertices = [v for path in some_paths for v in path]
    return len(set(vertices)) == len(vertices)


def sided_intersections(system: System) -> list[int]:
    """Definition 10: the sides on which two paths of the system share a vertex."""
    return [j for j, side in enumerate(zip(*system, strict=True)) if not disjoint(side)]


def systems(
    graph: Graph, sides: Sides, moments: bool = False, disjoint_on: Collection[int] = ()
) -> Iterator[System]:
    """Definition 10: each system once, less those with an intersection on a side in `disjoint_on`."""
    n, k = len(sides[0]), len(sides)
    between = cache(lambda source, sink: paths(graph, source, sink))

    @cache
    def choices(j: int, sources: tuple[str, ...]) -> list[tuple[Path, ...]]:
        """The n paths that a system with these sources may have on side j."""
        found = []
        for ends in permutations(sides[j]) if j else [tuple(sides[0])]:
            graph.budget.spend(n)
            for chosen in product(*map(between, sources, ends)):
                graph.budget.spend(sum(map(len, chosen)))
                if j not in disjoint_on or disjoint(chosen):
                    found.append(chosen)
        return found

    later = [ancestors(graph, side) for side in sides[1:]]
    for chosen_tops in product(*(tops(graph, [ancestors(graph, [v]), *later], moments) for v in sides[0])):
        graph.budget.spend(n * k)
        for by_side in product(*map(choices, range(k), zip(*chosen_tops, strict=True))):
            graph.budget.spend(n * k)
            yield tuple(zip(*by_side, strict=True))


def has_system(graph: Graph, sides: Sides, moments: bool = False, as_printed: bool = False) -> bool:
    """Whether some system has no intersection on a signed side or, as printed, on any side."""
    return any(systems(graph, sides, moments, signed_sides(len(sides), as_printed)))


def system_sign(system: System, sides: Sides) -> int:
    orders = [[side.index(trek[j][-1]) for trek in system] for j, side in enumerate(sides)]
    return math.prod(map(permutation_sign, orders[1:]))


def system_monomial(graph: Graph, system: System, moments: bool = False) -> Polynomial:
    """The m_T of Propositions 13 and 40, without its sign. For moments on a mixed graph it is a sum."""
    weights = monomial(*(("lam", u, v) for trek in system for path in trek for u, v in pairwise(path)))
    noises = [noise(graph, [path[0] for path in trek], moments) for trek in system]
    return multiply([*noises, weights], 1, graph.budget)


def system_sum(graph: Graph, sides: Sides, chosen: Iterable[System], moments: bool = False) -> Polynomial:
    """The sum of sign(T) m_T over the chosen systems."""
    return add(multiply([system_monomial(graph, t, moments)], system_sign(t, sides)) for t in chosen)


def separates(
    graph: Graph, sides: Sides, sets: Sides, moments: bool = False, as_printed: bool = False
) -> bool:
    """Definition 21: no trek avoids sets[j] on side j for every j.

    Corrected, a vertex on the unsigned side blocks only the paths that end at it.
    """
    signed = signed_sides(len(sides), as_printed)
    unblocked = [
        ancestors(graph, set(side) - set(blocked), set(blocked) if j in signed else ())
        for j, (side, blocked) in enumerate(zip(sides, sets, strict=True))
    ]
    return not any(tops(graph, unblocked, moments))


def has_separator(graph: Graph, sides: Sides, moments: bool = False, as_printed: bool = False) -> bool:
    """Whether some sets of total size below n separate. Larger sets block more, so size n - 1 decides."""
    graph.budget.spend(len(sides) * len(graph.vertices))
    places = list(product(range(len(sides)), graph.vertices))
    for chosen in combinations(places, len(sides[0]) - 1):
        sets = [[v for i, v in chosen if i == j] for j in range(len(sides))]
        if separates(graph, sides, sets, moments, as_printed):
            return True
    return False


def canonical_dag(graph: Graph, copies: int = 1) -> Graph:
    """Replace the i-th multidirected edge by the parents Li_1, Li_2, ..., with more Ls if a name is taken."""
    graph.budget.spend(copies * sum(map(len, graph.multidirected)))
    prefix = "L" * (1 + max((len(v) - len(v.lstrip("L")) for v in graph.vertices), default=0))
    numbered = enumerate(graph.multidirected, start=1)
    latent = {f"{prefix}{i}_{c + 1}": edge for i, edge in numbered for c in range(copies)}
    edges = [(u, v) for u, edge in latent.items() for v in sorted(edge)]
    return Graph([*graph.vertices, *latent], graph.edges + edges, [], graph.budget)
