"""The exact determinant of a subtensor, without forming its entries.

By Lemma 1 the tensor is the noise tensor E contracted with B = (I − Λ)⁻¹ along every index, so Cauchy–Binet
gives det = Σ det E[R₁,…,R_k] · ∏ⱼ det B[Rⱼ,Sⱼ]. At odd order the first factor is symmetric instead of
alternating, and R₁ may hold repeats. This is multilinear algebra, and assumes nothing about treks.
"""

from __future__ import annotations

from flint import fmpz_mpoly

from symtrek.algebra.columns import Columns, Rows
from symtrek.algebra.hyperdeterminant import iter_minors
from symtrek.algebra.noise import Noise
from symtrek.graphs.minor import Minor, is_signed
from symtrek.limits import Budget
from symtrek.polynomials.bounded import Bounded
from symtrek.polynomials.parameters import Parameter
from symtrek.polynomials.polynomial import Polynomial
from symtrek.polynomials.ring import Ring


def expand_minor(minor: Minor, budget: Budget) -> Polynomial:
    graph, dag = minor.graph, minor.graph.indexed
    ancestors = [dag.ancestors(side) for side in minor.indices]
    noise = Noise(graph, ancestors, moments=minor.moments, budget=budget)

    latest_first = dag.in_topological_order(set().union(*ancestors))[::-1]
    number = {vertex: i for i, vertex in enumerate(latest_first)}
    parents = {number[vertex]: [number[u] for u in dag.parents[vertex]] for vertex in latest_first}
    sides = [
        Columns(
            [number[vertex] for vertex in side],
            {number[index[j]] for index in noise.support},
            {v: parents[v] for v in sorted((number[vertex] for vertex in ancestors[j]), reverse=True)},
            signed=is_signed(j, minor.order),
        )
        for j, side in enumerate(minor.indices)
    ]
    names = [graph.names[vertex] for vertex in latest_first]
    edges = {(tail, head) for side in sides for head, tails in side.parents.items() for tail in tails}
    weights = {(tail, head): Parameter("lam", (names[tail], names[head])) for tail, head in edges}
    ring = Ring([*noise.parameters, *weights.values()])
    bounded = Bounded(ring, budget)

    factors: list[dict[Rows, fmpz_mpoly]] = [{} for _ in sides]
    for j in sorted(range(minor.order), key=lambda j: sides[j].bound):
        factors[j] = sides[j].minors(lambda tail, head: ring.gen(weights[tail, head]), bounded)
        if not factors[j]:
            return Polynomial.of(0)

    bounded.admit(len(noise.support) // 8)
    value = noise.values(ring)
    entries = {tuple([number[vertex] for vertex in index]): value(index) for index in noise.support}
    parts = (
        bounded.multiply(_contract(minors, factors[1:], bounded), factors[0][rows])
        for rows, minors in iter_minors(entries, factors, budget)
    )
    return Polynomial(ring, bounded.total(parts))


def _contract(
    table: dict[tuple[Rows, ...], fmpz_mpoly], factors: list[dict[Rows, fmpz_mpoly]], bounded: Bounded
) -> fmpz_mpoly:
    """Σ table[R₂,…,R_k] · ∏ factors[j][Rⱼ], summing over one side at a time."""
    for factor in reversed(factors):
        smaller: dict[tuple[Rows, ...], fmpz_mpoly] = {}
        held = 0
        for rows, value in table.items():
            term = bounded.multiply(value, factor[rows[-1]])
            key = rows[:-1]
            if key in smaller:
                held -= len(smaller[key])
                term = smaller[key] + term
            smaller[key] = term
            held += len(term)
            bounded.admit(held)
        table = smaller
    return table[()]
