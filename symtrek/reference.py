"""The definitions of Robeva and Seby (arXiv:2001.10426v2), literally, and a checker of certificates.

This file needs only the standard library and shares no code with the rest of symtrek.
Run it as `python reference.py CERTIFICATE...`; docs/certificates.md describes the format.

A vertex is its printed name. A path is a tuple of distinct vertices, a trek a tuple of k paths, and a system
a tuple of n treks, of which the i-th ends at the i-th vertex of the first side. Sides count from 0.
A polynomial is a dict {monomial: nonzero int}, and a monomial a sorted tuple, with repeats, of parameters
such as ("lam", "1", "2"), ("eps", "1", "1", "3") and ("phi", "2", "2").

B = (I − Λ)⁻¹ is adj(I − Λ) / D with D = det(I − Λ), which is 1 unless the graph has a cycle. So `entry`
and `minor` return numerators: over D^k for an entry of order k, and over D^(nk) for a minor of size n.

>>> minor(Graph("123", ["12"]), ["2", "1"])
{(('eps', '1', '1'), ('lam', '1', '2')): 1}
"""

from __future__ import annotations

import argparse
import glob
import json
import math
import os
import sys
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from graphlib import CycleError, TopologicalSorter
from itertools import combinations, islice, pairwise, permutations, product
from typing import Any

Path = tuple[str, ...]
Trek = tuple[Path, ...]
System = tuple[Trek, ...]
Sides = Sequence[Sequence[str]]
Polynomial = dict[tuple[tuple[str, ...], ...], int]

FORMAT, VERSIONS = "symtrek-certificate", (1, 2)  # version 2 adds cycles, `nonzero` facts and `concludes`
MAX_STEPS = 10_000_000
MAX_BYTES = 20_000_000


class Rejected(Exception):
    """Something is malformed or false."""


class OutOfSteps(Exception):
    """Brute force has used up its budget, so nothing is known."""


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise Rejected(complaint)


def show(names: Iterable[str], joint: str = ",") -> str:
    return joint.join(name if name.isalnum() else repr(name) for name in names)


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
    """A mixed graph, and the budget that pays for all brute force on it.

    With a `point`, each weight and noise cumulant is the integer given there, or else 0, and not a symbol.
    """

    def __init__(
        self,
        vertices: Iterable[Any],
        edges: Iterable[Iterable[Any]] = (),
        multidirected: Iterable[Iterable[Any]] = (),
        budget: Budget = UNLIMITED,
        point: dict[tuple[str, ...], int] | None = None,
    ) -> None:
        self.vertices = [str(v) for v in vertices]
        self.edges = [(str(u), str(v)) for u, v in edges]
        self.multidirected = [frozenset(map(str, edge)) for edge in multidirected]
        self.budget, self.point = budget, point
        self.noise_moments: dict[tuple[str, ...], Polynomial] = {}  # a cache for `noise`
        # Definitions 4, 28 and 30: noise is shared within one vertex or within one multidirected edge.
        self.groups = [frozenset([v]) for v in self.vertices] + self.multidirected
        self.parents: dict[str, set[str]] = {v: set() for v in self.vertices}
        for u, v in self.edges:
            self.parents[v].add(u)
        self.is_acyclic = False
        with suppress(CycleError):
            TopologicalSorter(self.parents).prepare()
            self.is_acyclic = True

    def parameter(self, *name: str) -> Polynomial:
        return monomial(name) if self.point is None else add([{(): self.point.get(name, 0)}])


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
        budget.spend((result.get((), 0).bit_length() // 1024) ** 2)  # the integers at a point grow long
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
        return graph.parameter("eps", *sorted(sources)) if shared else {}
    if not graph.multidirected and graph.point is None:  # independent and centred
        counts = Counter(sources)
        return {} if 1 in counts.values() else monomial(*(("phi", *[v] * c) for v, c in counts.items()))
    if (index := tuple(sorted(sources))) not in graph.noise_moments:  # the moment-cumulant formula
        products = ([noise(graph, block) for block in blocks] for blocks in partitions(index, graph.budget))
        graph.noise_moments[index] = add(multiply(factors, 1, graph.budget) for factors in products)
    return graph.noise_moments[index]


def tops(graph: Graph, among: Sequence[Collection[str]], moments: bool = False) -> Iterator[tuple[str, ...]]:
    """The tuples of sources, the j-th from among[j], that a trek may have: the noise is nonzero there."""
    seen = set()
    can_split = moments and len(among) > 3  # fewer than four sources cannot form two blocks
    for group in [frozenset(graph.vertices)] if can_split else graph.groups:
        graph.budget.spend(len(group) * len(among))
        for sources in product(*(sorted(v for v in group if v in allowed) for allowed in among)):
            if noise(graph, sources, moments) and sources not in seen:
                seen.add(sources)
                yield sources


def laplace(graph: Graph, replaced: str | None = None, unit: str = "") -> Polynomial:
    """det(I − Λ) by Laplace expansion. For Cramer's rule, the column `replaced` becomes I[:, unit]."""
    minors = {frozenset[int](): monomial()}  # the minors on the columns so far, by their set of rows
    for v in graph.vertices:
        column = {v: monomial()} | {u: multiply([graph.parameter("lam", u, v)], -1) for u in graph.parents[v]}
        terms: dict[frozenset[int], list[Polynomial]] = {}
        for u, (rows, value) in product([unit] if v == replaced else column, minors.items()):
            graph.budget.spend(len(graph.vertices))
            if (i := graph.vertices.index(u)) not in rows:
                factors = [value] if v == replaced else [value, column[u]]
                term = multiply(factors, (-1) ** sum(row > i for row in rows), graph.budget)
                terms.setdefault(rows | {i}, []).append(term)
        minors = {rows: add(summands) for rows, summands in terms.items()}
    return add(minors.values())


def denominator(graph: Graph, exponent: int = 1) -> Polynomial:
    """A power of D = det(I − Λ)."""
    return monomial() if graph.is_acyclic else multiply([laplace(graph)] * exponent, 1, graph.budget)


def inverse_column(graph: Graph, sink: str) -> dict[str, Polynomial]:
    """The entries D·B[u, sink], by u: from Cramer's rule or, without cycles, from the series B = Σ Λ^m."""
    if not graph.is_acyclic:
        return {u: laplace(graph, u, sink) for u in sorted(ancestors(graph, [sink]))}
    column: dict[str, Polynomial] = {}
    power = {sink: monomial()}
    while power:
        following: dict[str, list[Polynomial]] = {}
        for v, value in power.items():
            column[v] = add([column.get(v, {}), value])
            for u in graph.parents[v]:
                step = multiply([graph.parameter("lam", u, v), value], 1, graph.budget)
                following.setdefault(u, []).append(step)
        power = {u: add(summands) for u, summands in following.items()}
    return column


def tucker(graph: Graph, columns: Sequence[dict[str, Polynomial]], moments: bool) -> Polynomial:
    """The noise tensor, multiplied along its j-th index by columns[j]."""

    def term(sources: Sequence[str]) -> Polynomial:
        weights = [column[u] for column, u in zip(columns, sources, strict=True)]
        return multiply([noise(graph, sources, moments), *weights], 1, graph.budget)

    return add(map(term, tops(graph, columns, moments)))


def entry(graph: Graph, index: Sequence[str], moments: bool = False) -> Polynomial:
    """Lemma 1 and Proposition 35: the Tucker product of the noise tensor with B, times D^k."""
    return tucker(graph, [inverse_column(graph, v) for v in index], moments)


def minor(graph: Graph, sides: Sides, moments: bool = False) -> Polynomial:
    """The determinant of the subtensor of cumulants or moments on these sides, times D^(nk)."""
    column = cache(lambda v: inverse_column(graph, v))
    return determinant(lambda *index: tucker(graph, list(map(column, index)), moments), sides, graph.budget)


# Paths, treks, systems and separators


def paths(graph: Graph, source: str, sink: str) -> list[Path]:
    found, unfinished = list[Path](), list[Path]([(sink,)])
    while unfinished:
        path = unfinished.pop()
        graph.budget.spend(len(path) * (1 + len(graph.parents[path[0]])))
        if path[0] == source:
            found.append(path)
        else:
            unfinished += [(u, *path) for u in sorted(graph.parents[path[0]]) if u not in path]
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
    """Definition 10: every system with no intersection on the sides in `disjoint_on`, each once."""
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
    """Whether some sets of total size below n separate. Larger sets block more, so try only size n - 1."""
    graph.budget.spend(len(sides) * len(graph.vertices))
    places = list(product(range(len(sides)), graph.vertices))
    for chosen in combinations(places, len(sides[0]) - 1):
        sets = [[v for i, v in chosen if i == j] for j in range(len(sides))]
        if separates(graph, sides, sets, moments, as_printed):
            return True
    return False


def canonical_dag(graph: Graph, copies: int = 1) -> Graph:
    """Replace the i-th multidirected edge by the parents Li_1, Li_2, ..., with more Ls if a name is taken."""
    graph.budget.spend(10 * (len(graph.groups + graph.edges) + copies * sum(map(len, graph.multidirected))))
    prefix = "L" * (1 + max((len(v) - len(v.lstrip("L")) for v in graph.vertices), default=0))
    numbered = enumerate(graph.multidirected, start=1)
    latent = {f"{prefix}{i}_{c + 1}": edge for i, edge in numbered for c in range(copies)}
    edges = [(u, v) for u, edge in latent.items() for v in sorted(edge)]
    return Graph([*graph.vertices, *latent], graph.edges + edges, [], graph.budget)


# The sums that the paper equates with a determinant

SUMS = {
    "all-systems": "the sum of sign(T) m_T over all systems",
    "printed-systems": "the sum of sign(T) m_T over the systems with no sided intersection",
    "corrected-systems": "the sum of sign(T) m_T over the systems with no intersection on a signed side",
    "definition-36": "the sum of sign(T) m_T over the systems whose treks have no source of one path only",
    "lemma-14": "the Cauchy-Binet sum of Lemma 14, taken along side {along},",
    "lemma-15": "the Cauchy-Binet sum (12) of Lemma 15",
    "lemma-15-corrected": "the sum (12) of Lemma 15, with a permanent on the first side at odd order,",
    "lemma-19": "the sum (14), which is zero exactly when the condition of Lemma 19 holds,",
}


def named_sum(graph: Graph, sides: Sides, name: str, moments: bool = False, along: int = 0) -> Polynomial:
    """The sum that `SUMS` describes under this name."""
    require(name in SUMS, f"there is no sum named {name!r}")
    require(graph.is_acyclic, "the named sums are defined only on graphs without a cycle")
    n, k, budget = len(sides[0]), len(sides), graph.budget
    if not name.startswith("lemma"):
        disjoint_on = {"printed-systems": range(k), "corrected-systems": signed_sides(k)}.get(name, ())
        chosen = systems(graph, sides, moments, disjoint_on)
        if name == "definition-36":
            chosen = (s for s in chosen if all(1 not in Counter(p[0] for p in t).values() for t in s))
        return system_sum(graph, sides, chosen, moments)

    column = cache(lambda v: inverse_column(graph, v))

    def path_minors(j: int) -> dict[Path, Polynomial]:
        """The nonzero det B[R, sides[j]], by the set R; a permanent where the correction asks for one."""
        permanent = name == "lemma-15-corrected" and j not in signed_sides(k)
        return {
            rows: value
            for rows in combinations(graph.vertices, n)
            if (value := determinant(lambda u, v: column(v).get(u, {}), [rows, sides[j]], budget, permanent))
        }

    def first_factor(*index: str) -> Polynomial:
        """The A of Lemma 14: B is applied along every index but one, so that AB is the subtensor."""
        columns = [{v: monomial()} if j == along else column(v) for j, v in enumerate(index)]
        return tucker(graph, columns, moments)

    def term(array: Callable[..., Polynomial], rows: Sides, *weights: Polynomial) -> Polynomial:
        return multiply([determinant(array, rows, budget), *weights], 1, budget)

    if name == "lemma-14":
        before, after = sides[:along], sides[along + 1 :]
        return add(term(first_factor, [*before, r, *after], b) for r, b in path_minors(along).items())
    minors = [path_minors(j) for j in range(k)]
    rows = ([r] * k for r in minors[0]) if name == "lemma-19" else product(*minors)
    return add(
        term(lambda *index: noise(graph, index, moments), r, *(minors[j].get(r[j], {}) for j in range(k)))
        for r in rows
    )


# Certificates. Every value is untrusted until one of the `read_` functions has returned it.

TENSORS = {"cumulant": "C", "moment": "N"}
FACTS = {  # each kind, with its further keys
    "determinant": "equals",
    "nonzero": "point modulus value",
    "sum": "name equals",
    "system": "criterion treks",
    "no-system": "criterion",
    "separator": "criterion sets",
    "no-separator": "criterion",
}


def read_object(value: Any, what: str, required: str, optional: str = "") -> dict[str, Any]:
    require(type(value) is dict, f"{what} must be an object")
    for key in [*required.split(), *value]:
        require(key in value, f"{what} lacks the key {key!r}")
        require(key in f"{required} {optional}".split(), f"{what} has the unknown key {key!r:.60}")
    return dict(value)


def read_list(value: Any, what: str, least: int = 0, most: float = math.inf) -> list[Any]:
    length = f"{least}" if least == most else f"at least {least}"
    require(type(value) is list, f"{what} must be a list")
    require(least <= len(value) <= most, f"{what} must have length {length}, got {len(value)}")
    return list(value)


def read_number(value: Any, what: str, most: float = math.inf) -> int:
    require(type(value) is int and 1 <= value <= most, f"{what} must be an integer from 1 to {most}")
    return int(value)


def read_word(value: Any, what: str, allowed: Collection[str]) -> str:
    require(type(value) is str and value in allowed, f"{what} must be one of {', '.join(allowed)}")
    return str(value)


def read_vertices(value: Any, what: str, known: Collection[str] | None, *length: int) -> Path:
    """A list of distinct vertices, each a string or an integer."""
    for v in read_list(value, what, *length):
        require(type(v) in (str, int) and v != "", f"{what} holds {v!r:.60}, which is not a name")
        require(known is None or str(v) in known, f"{what} holds the unknown vertex {v!r:.60}")
    require(len(set(map(str, value))) == len(value), f"{what} repeats a vertex")
    return tuple(map(str, value))


def read_graph(value: Any) -> Graph:
    fields = read_object(value, "graph", "vertices edges multidirected", "latent")
    vertices = dict.fromkeys(read_vertices(fields["vertices"], "vertices", None))
    read_vertices(fields.get("latent", []), "latent", vertices)
    edges = [read_vertices(e, "an edge", vertices, 2, 2) for e in read_list(fields["edges"], "edges")]
    listed = read_list(fields["multidirected"], "multidirected")
    multidirected = [frozenset(read_vertices(e, "a multidirected edge", vertices, 2)) for e in listed]
    require(len({*edges, *multidirected}) == len(edges) + len(listed), "the graph repeats an edge")
    return Graph(vertices, edges, multidirected, Budget())


def read_polynomial(value: Any, what: str, graph: Graph) -> Polynomial:
    polynomial: Polynomial = {}
    for term in read_list(value, what):
        coefficient, *factors = read_list(term, "a term", 1)
        require(type(coefficient) is int and coefficient, "a coefficient must be a nonzero integer")
        parameters = []
        for factor in factors:
            kind = read_word(read_list(factor, "a parameter", 3)[0], "its kind", ["lam", "eps", "phi"])
            names = [read_vertices([v], "a parameter", graph.parents)[0] for v in factor[1:]]
            parameters.append((kind, *(names if kind == "lam" else sorted(names))))
        require(tuple(sorted(parameters)) not in polynomial, f"{what} repeats a monomial")
        polynomial[tuple(sorted(parameters))] = coefficient
    return polynomial


def read_system(value: Any, graph: Graph, sides: Sides, moments: bool) -> System:
    n, k = len(sides[0]), len(sides)
    system = tuple(
        tuple(read_vertices(path, "a path", graph.parents, 1) for path in read_list(trek, "a trek", k, k))
        for trek in read_list(value, "treks", n, n)
    )
    for u, v in (edge for trek in system for path in trek for edge in pairwise(path)):
        require(u in graph.parents[v], f"{show([u, v], ' -> ')} is not an edge")
    for j, side in enumerate(sides):
        require({t[j][-1] for t in system} == set(side), f"the paths of side {j + 1} do not end at that side")
    for sources in ([path[0] for path in trek] for trek in system):
        require(noise(graph, sources, moments), f"no trek has the sources {show(sources)}")
    return system


def show_polynomial(polynomial: Polynomial) -> str:
    def term(parameters: Sequence[Sequence[str]], coefficient: int) -> str:
        powers = [f"{p[0]}[{show(p[1:])}]" + f"^{e}" * (e > 1) for p, e in Counter(parameters).items()]
        return " ".join(["+" if coefficient > 0 else "-", str(abs(coefficient)), *powers])

    if len(polynomial) > 8:
        return f"a polynomial of {len(polynomial):,} terms"
    return " ".join(term(*item) for item in sorted(polynomial.items())).removeprefix("+ ") or "0"


def check_fact(value: Any, graph: Graph, sides: Sides, version: int) -> str:
    """The fact in words if it is true; otherwise this raises `Rejected` or `OutOfSteps`."""
    require(type(value) is dict, "a fact must be an object")
    kind = read_word(value.get("fact"), "fact", [f for f in FACTS if version > 1 or f != "nonzero"])
    keys = f"fact tensor {FACTS[kind]}" + " along" * (value.get("name") == "lemma-14")
    optional = "on_sides latent_copies" + " over" * (kind == "determinant" and not graph.is_acyclic)
    fact = read_object(value, f"a {kind} fact", keys, optional)
    moments = read_word(fact["tensor"], "tensor", TENSORS) == "moment"
    printed = read_word(fact.get("criterion", "printed"), "criterion", ["printed", "corrected"]) == "printed"
    if "on_sides" in fact:
        numbers = [read_number(j, "a side", len(sides)) for j in read_list(fact["on_sides"], "on_sides", 2)]
        require(len(set(numbers)) == len(numbers), "on_sides repeats a side")
        sides = [sides[j - 1] for j in numbers]
    n, k = len(sides[0]), len(sides)
    graph.budget.spend(n * k)
    where = f"{TENSORS[fact['tensor']]}[{'; '.join(map(show, sides))}]"
    if "latent_copies" in fact:
        graph = canonical_dag(graph, read_number(fact["latent_copies"], "latent_copies"))
        where += f" on the canonical DAG with {fact['latent_copies']} latent per multidirected edge"

    if kind == "nonzero":
        modulus = read_number(fact["modulus"], "modulus")
        residue = read_number(fact["value"], "value", modulus - 1)
        terms = read_polynomial(fact["point"], "point", graph)
        require(all(len(t) == 1 and t[0][0] != "phi" for t in terms), "point must give values to lam and eps")
        point = {parameter: x for (parameter,), x in terms.items()}
        at = Graph(graph.vertices, graph.edges, graph.multidirected, graph.budget, point)
        above, below = minor(at, sides, moments).get((), 0), denominator(at, n * k).get((), 0)
        require(math.gcd(below, modulus) == 1, f"{where}: det(I - Lambda) has no inverse at the point")
        require((above - residue * below) % modulus == 0, f"{where}: the value at the point is not as stated")
        return f"{where}: at the stated point the determinant is {residue} modulo {modulus}"
    if kind in ("determinant", "sum"):
        stated = read_polynomial(fact["equals"], "equals", graph)
        over = read_polynomial(fact.get("over", [[1]]), "over", graph)
        require(over, "over must not be zero")
        if kind == "determinant":
            what, found = "the determinant", minor(graph, sides, moments)
        else:
            name, along = read_word(fact["name"], "name", SUMS), read_number(fact.get("along", 1), "along", k)
            what, found = SUMS[name].format(along=along), named_sum(graph, sides, name, moments, along - 1)
        if graph.is_acyclic:
            words = f"{where}: {what} equals {show_polynomial(found)}"
            require(found == stated, f"{words}, which is not the stated polynomial")
            return words
        crossed = multiply([stated, denominator(graph, n * k)], 1, graph.budget)
        require(multiply([found, over], 1, graph.budget) == crossed, f"{where}: {what} is not as stated")
        top, bottom = show_polynomial(stated), show_polynomial(over)
        return f"{where}: {what} equals {top if bottom == '1' else f'({top}) / ({bottom})'}"

    trek, signed = "split-trek" if moments else "trek", signed_sides(k, printed)
    meeting = "a sided intersection" if printed else "an intersection on a signed side"
    separate = f"{trek}-separate the sides, by Definition 21 {'as printed' if printed else 'corrected'}"
    if kind == "system":
        system = read_system(fact["treks"], graph, sides, moments)
        met = [j + 1 for j in sided_intersections(system) if j in signed]
        require(not met, f"{where}: the system has an intersection on the sides {met}")
        return f"{where}: the stated {trek} system is valid and does not have {meeting}"
    if kind == "no-system":
        require(not has_system(graph, sides, moments, printed), f"{where}: some system avoids {meeting}")
        return f"{where}: every {trek} system has {meeting}"
    if kind == "separator":
        sets = [read_vertices(a, "a set", graph.parents) for a in read_list(fact["sets"], "sets", k, k)]
        require(sum(map(len, sets)) < n, f"the sets must have total size below {n}")
        require(separates(graph, sides, sets, moments, printed), f"{where}: the sets do not {separate}")
        return f"{where}: the sets ({'; '.join('{' + show(a) + '}' for a in sets)}) {separate}"
    require(not has_separator(graph, sides, moments, printed), f"{where}: some small sets do {separate}")
    return f"{where}: no sets of total size below {n} {separate}"


def implies(fact: dict[str, Any], tensor: str, vanishes: bool, order: int) -> bool:
    """Whether this fact, if true, shows that the determinant on the certificate's sides vanishes, or not.

    For systems and separators this rests on the corrected criterion, proved in proofs/corrections.tex.
    """
    kind, same_tensor = str(fact["fact"]), bool(fact["tensor"] == tensor)
    if "on_sides" in fact or "latent_copies" in fact:
        return False
    if kind == "system":  # ordinary treks decide both tensors; split-treks can cancel and decide nothing
        return not vanishes and fact["tensor"] == "cumulant"
    if kind in ("no-system", "separator"):
        return vanishes and same_tensor and (fact["criterion"] == "corrected" or order % 2 == 0)
    if kind == "determinant":
        return same_tensor and vanishes is (fact["equals"] == [])
    return kind == "nonzero" and same_tensor and not vanishes


def check_conclusion(
    concludes: dict[str, Any], sides: Sides, facts: list[Any], results: list[dict[str, str]]
) -> dict[str, str]:
    tensor, vanishes = concludes["tensor"], concludes["vanishes"]
    words = f"det {TENSORS[tensor]}[{'; '.join(map(show, sides))}] {'vanishes' if vanishes else 'is nonzero'}"
    for status in ("confirmed", "undecided"):
        for i, (fact, result) in enumerate(zip(facts, results, strict=True), start=1):
            if result["status"] == status and implies(fact, tensor, vanishes, len(sides)):
                theorem = " and the corrected criterion" * ("criterion" in fact)
                return {"status": status, "text": f"{words}, by fact {i}{theorem}"}
    return {"status": "rejected", "text": f"no true fact implies that {words}"}


def recheck(certificate: Any, max_steps: int = MAX_STEPS) -> dict[str, Any]:
    """Recompute each fact of a certificate from the definitions, and see that they imply its conclusion.

    Parameters
    ----------
    certificate : dict
        A certificate, as `json.load` returns it.
    max_steps : int
        The steps of brute force to spend. The facts share them equally.

    Returns
    -------
    dict
        Its `status` is a key of `EXIT_STATUS`. Each of its `facts`, and its `conclusion` if one is stated,
        has a `status` and a `text`. If the facts could not be reached, there is a `reason` instead.

    Examples
    --------
    >>> graph = {"vertices": [1, 2], "edges": [], "multidirected": []}
    >>> fact = {"fact": "determinant", "tensor": "cumulant", "equals": []}
    >>> recheck(dict(format=FORMAT, version=1, graph=graph, sides=[[1], [2]], facts=[fact]))["facts"]
    [{'status': 'confirmed', 'text': 'C[1; 2]: the determinant equals 0'}]
    """
    header = [certificate.get(key) for key in ("format", "version")] if type(certificate) is dict else []
    if repr(header) not in [repr([FORMAT, version]) for version in VERSIONS]:  # as 1 == 1.0 == True
        reason = f"its format must be {FORMAT!r} and its version one of {VERSIONS}, got {header!r:.80}"
        return {"status": "unreadable", "reason": reason}
    version = certificate["version"]
    try:
        optional = "refutes" if version == 1 else "refutes concludes"
        fields = read_object(certificate, "the certificate", "format version graph sides facts", optional)
        if "concludes" in fields:
            concludes = read_object(fields["concludes"], "concludes", "tensor vanishes")
            read_word(concludes["tensor"], "tensor", TENSORS)
            require(type(concludes["vanishes"]) is bool, "vanishes must be true or false")
        if "refutes" in fields:
            label = read_object(fields["refutes"], "refutes", "statement", "direction")
            require(all(type(text) is str for text in label.values()), "refutes must hold strings")
        graph = read_graph(fields["graph"])
        require(graph.is_acyclic or version > 1, "the graph has a cycle, which version 1 does not allow")
        sides = [read_vertices(s, "a side", graph.parents, 1) for s in read_list(fields["sides"], "sides", 2)]
        require(len(set(map(len, sides))) == 1, "the sides must have equal sizes")
        facts = read_list(fields["facts"], "facts", 1)
    except Rejected as error:
        return {"status": "rejected", "reason": str(error)}
    results = []
    for fact in facts:
        graph.budget.left = max_steps // len(facts)
        try:
            results.append({"status": "confirmed", "text": check_fact(fact, graph, sides, version)})
        except Rejected as error:
            results.append({"status": "rejected", "text": str(error)})
        except OutOfSteps:
            text = f"{fact['fact']}: brute force passed its share of {max_steps:,} steps; raise --max-steps"
            results.append({"status": "undecided", "text": text})
        except MemoryError:  # left alone, it would end the program with the status of a rejection
            results.append({"status": "undecided", "text": f"{fact['fact']}: brute force ran out of memory"})
    last = {"conclusion": check_conclusion(concludes, sides, facts, results)} if "concludes" in fields else {}
    report = {"graph": fields["graph"], "facts": results, "label": fields.get("refutes"), **last}
    return {"status": worst([*results, *last.values()]), **report}


def recheck_file(path: str, max_steps: int = MAX_STEPS, max_bytes: int = MAX_BYTES) -> dict[str, Any]:
    """Read a certificate from a JSON file, and recheck it.

    Parameters
    ----------
    path : str
    max_steps, max_bytes : int
        The steps of brute force to spend, and the largest file to read.

    Returns
    -------
    dict
        The report of `recheck`, with the path under the key `file`.

    Examples
    --------
    >>> recheck_file("no-such-file.json")["status"]
    'unreadable'
    """

    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        for key, count in Counter(key for key, _ in pairs).items():
            require(count == 1, f"an object repeats the key {key!r:.60}")
        return dict(pairs)

    try:
        with open(path, "rb") as stream:
            megabytes = iter(lambda: stream.read(2**20), b"")  # one read would reserve all of `max_bytes`
            data = b"".join(islice(megabytes, max(max_bytes, 0) // 2**20 + 1))
        require(len(data) <= max_bytes, f"it is larger than {max_bytes:,} bytes; raise --max-bytes")
        certificate = json.loads(data, object_pairs_hook=without_repeats)
    except (OSError, Rejected) as error:
        return {"file": path, "status": "unreadable", "reason": getattr(error, "strerror", str(error))}
    except (ValueError, RecursionError) as error:
        return {"file": path, "status": "unreadable", "reason": f"it is not JSON in UTF-8: {error}"}
    return {"file": path, **recheck(certificate, max_steps)}


EXIT_STATUS = {"rejected": 1, "unreadable": 2, "undecided": 3, "confirmed": 0}  # worst first


def worst(reports: Sequence[dict[str, Any]]) -> str:
    return next(status for status in EXIT_STATUS if any(report["status"] == status for report in reports))


def matching_files(names: Sequence[str]) -> list[str]:
    """Expand patterns such as *.json, which the shells of Windows pass on as they are."""
    matches = {name: [] if os.path.exists(name) else sorted(glob.glob(name)) for name in names}
    return [path for name in names for path in matches[name] or [name]]


def describe(report: dict[str, Any]) -> str:
    if "reason" in report:
        return f"{report['file']}: {report['status']}: {report['reason']}"
    graph = report["graph"]
    edges = [show(map(str, edge), " -> ") for edge in graph["edges"]]
    edges += [f"multi({show(map(str, edge))})" for edge in graph["multidirected"]]
    drawn = "; ".join(edges) if 0 < len(edges) <= 30 else f"{len(edges):,} edges"
    lines = ["{file}: {status}".format_map(report), f"graph on {len(graph['vertices']):,} vertices: {drawn}"]
    lines += [f"fact {i} {fact['status']}: {fact['text']}" for i, fact in enumerate(report["facts"], start=1)]
    if "conclusion" in report:
        lines.append("conclusion {status}: {text}".format_map(report["conclusion"]))
    if report["label"]:
        lines.append(f"its own label, which is not checked: refutes {show(report['label'].values(), ', ')}")
    return "\n  ".join(lines)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Recheck symtrek certificates from the definitions.")
    parser.add_argument("files", nargs="+", metavar="FILE")
    parser.add_argument("--max-steps", type=int, default=MAX_STEPS, help="the brute force to spend on a file")
    parser.add_argument("--max-bytes", type=int, default=MAX_BYTES, help="the largest file to read")
    options = parser.parse_args()
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]  # cp1252 lacks most letters
    reports = [recheck_file(f, options.max_steps, options.max_bytes) for f in matching_files(options.files)]
    for report in reports:
        print(describe(report), file=sys.stderr if report["status"] == "unreadable" else sys.stdout)
    sys.exit(EXIT_STATUS[worst(reports)])
