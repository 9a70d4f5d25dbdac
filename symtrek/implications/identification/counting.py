"""The number of values of each weight that has finitely many, at a random point.

Free weights that can be chosen at will are algebraically independent of the cumulants, so fixing them changes
no other weight's number of values. That leaves a system with finitely many solutions.

Each step of the count is the generic one unless some minor in the coefficients of that system is zero at the
point by accident. The total size of those minors gives the bound on the chance of error.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from fractions import Fraction
from typing import Any

from flint import nmod_mpoly_ctx

from symtrek.algebra.error_bounds import LARGE_PRIMES, Extent, chance_of_zero, extent_of_product
from symtrek.implications.identification.equations import FibreEquations, SparsePolynomial, exponent_vectors
from symtrek.implications.identification.exact_counts import ValueCounts
from symtrek.implications.identification.groebner import GroebnerBasis
from symtrek.implications.identification.instruments import LinearSteps
from symtrek.implications.identification.setting import Arc, Setting, cycles_of, not_generic
from symtrek.implications.identification.sparse import ReducedEchelon, connected_groups
from symtrek.implications.identification.tangent import Tangent
from symtrek.limits import Budget


def iter_counts(
    setting: Setting, settled: Collection[Arc], tangent: Tangent, budget: Budget
) -> Iterator[ValueCounts]:
    """The counts for the finite weights, in independent groups, the smallest first.

    They do not depend on the values that the `settled` weights take.
    """
    steps = LinearSteps(setting, [*settled, *tangent.basis])
    if tangent.basis:
        steps.run()
    yield ValueCounts({edge: 1 for edge in tangent.finite if edge in steps.known}, 1, tangent.error_bound)
    if steps.known.issuperset(tangent.finite):
        return
    # The first point has shaped the system, so the bound needs another.
    setting = Setting(setting.graph, setting.orders, setting.scales, setting.source.getrandbits(64), budget)
    system = FibreEquations(setting, steps.known, tangent.noise_basis)
    equations = system.among(system.unsolved)
    coefficient = _extent_of_coefficients(setting, equations)
    equations, linear_rows = _without_linear_solutions(system, equations)
    wanted = {system.weight(edge): edge for edge in tangent.finite if edge not in steps.known}
    error_bound = tangent.error_bound + _chance_of_zero_minor(coefficient, linear_rows)
    solved = [edge for i, edge in wanted.items() if not system.quantities[i].is_unknown]
    yield ValueCounts(dict.fromkeys(solved, 1), 1, error_bound)

    cycles = _cycles(system)
    unknown = [i for i, quantity in enumerate(system.quantities) if quantity.is_unknown]
    held = [{i for monomial in equation for i in monomial} for equation in equations]
    in_cycles = [{i for i in cycle.values() if system.quantities[i].is_unknown} for cycle in cycles]
    groups = [g for g in connected_groups(unknown, held + in_cycles) if not wanted.keys().isdisjoint(g)]
    for group in sorted(groups, key=len):
        inside = set(group)
        own = [equation for equation, places in zip(equations, held, strict=True) if places <= inside]
        met = [cycle for cycle in cycles if not inside.isdisjoint(cycle.values())]
        basis, variables = _solved(system, group, own, met)
        weights = {wanted[i]: variable for i, variable in variables.items() if i in wanted}
        mixture = sum(setting.source.randrange(setting.prime) * weight for weight in weights.values())
        jointly = basis.count_values(mixture)
        each = {edge: 1 if jointly == 1 else basis.count_values(x) for edge, x in weights.items()}
        # The size is read off the point, so each group may have only its share of the bound.
        rows = len(groups) * basis.rows_of_minors(functions=len(weights) + 1)
        yield ValueCounts(each, jointly, error_bound + _chance_of_zero_minor(coefficient, rows))


def _solved(
    system: FibreEquations,
    unknowns: list[int],
    equations: list[SparsePolynomial],
    cycles: list[dict[Arc, int]],
) -> tuple[GroebnerBasis, dict[int, Any]]:
    """The Gröbner basis of the solutions with det(I − Λ) ≠ 0, and the variable for each unknown."""
    budget = system.setting.budget
    position = {place: i for i, place in enumerate([*unknowns, -1])}  # the last is for 1/det(I − Λ)
    budget.check_items(sum(map(len, equations)) * len(position) // 20, "the system of equations")
    ring = nmod_mpoly_ctx.get(("x", len(position)), modulus=system.setting.prime, ordering="degrevlex")
    variables = {place: ring.gen(position[place]) for place in unknowns}

    def value(place: int) -> Any:
        return variables[place] if place in variables else ring.constant(system.quantities[place].value)

    basis = GroebnerBasis(ring, budget)
    basis.extend(ring.from_dict(exponent_vectors(equation, position)) for equation in equations)
    determinants = (_determinant({e: value(i) for e, i in cycle.items()}, ring, budget) for cycle in cycles)
    basis.invert(determinants, ring.gen(position[-1]))
    if not basis.is_zero_dimensional:
        raise not_generic()
    return basis, variables


def _without_linear_solutions(
    system: FibreEquations, equations: list[SparsePolynomial]
) -> tuple[list[SparsePolynomial], int]:
    """The equations at the point. An unknown that their linear ones determine becomes known, repeatedly.

    The number is the total size of the minors on which this rests: in each round every coefficient, and one
    minor for the rank of the linear equations with all their unknowns, and with all but each one.
    """
    coefficients, rows = sum(map(len, equations)), 0
    while True:
        equations = list(filter(None, map(system.at_point, equations)))
        echelon = ReducedEchelon(system.setting.prime)
        unknowns: set[int] = set()
        for equation in equations:
            system.setting.budget.check_time()
            if all(len(monomial) < 2 for monomial in equation):
                row = {monomial[0]: value for monomial, value in equation.items() if monomial}
                echelon.add(row)
                unknowns.update(row)
        rows += coefficients + len(unknowns) * (len(unknowns) + 1)
        determined = [place for place, rest in echelon.rows.items() if not rest]
        if not determined:
            return equations, rows
        for place in determined:
            system.quantities[place] = system.quantities[place]._replace(is_unknown=False)


def _extent_of_coefficients(setting: Setting, equations: list[SparsePolynomial]) -> Extent:
    """A bound for each coefficient of an equation, as a polynomial in the parameters of the model.

    The denominator of a quantity divides det(I − Λ)ᵏ times that determinant for the latent part. Over it, a
    cumulant of combinations has at most n²ᵏ terms, each with k weights, a noise cumulant and k + 1 minors.
    """
    vertices, order = len(setting.parents), setting.orders[-1]
    bits = (order + 1) * setting.bits_of_minor + (vertices ** (2 * order)).bit_length()
    quantity = Extent((order + 1) * vertices + order + 1, bits)
    factors = max((len(monomial) for equation in equations for monomial in equation), default=1)
    size = max((sum(map(abs, equation.values())) for equation in equations), default=1)
    return extent_of_product([extent_of_product([quantity], factors), Extent(0, size.bit_length())])


def _chance_of_zero_minor(coefficient: Extent, rows: int) -> Fraction:
    """For minors in the coefficients with so many rows in all. One of size s has s! ≤ sˢ terms."""
    return chance_of_zero(extent_of_product([coefficient, Extent(0, rows.bit_length())], rows), LARGE_PRIMES)


def _cycles(system: FibreEquations) -> list[dict[Arc, int]]:
    """The weights within each strong component, of the graph and of its latent part."""
    setting = system.setting
    components = cycles_of(setting.graph) + (
        cycles_of(setting.latent_part.model.graph) if setting.latent else []
    )
    return [
        {(p, v): system.weight((p, v)) for v in inside for p in setting.parents[v] if p in inside}
        for inside in map(set, dict.fromkeys(components))
    ]


def _determinant(weights: dict[Arc, Any], ring: Any, budget: Budget) -> Any:
    """det(I − Λ), by Bareiss's elimination on the cells that are not zero. No principal minor is zero."""
    vertices = sorted({head for _, head in weights})
    cells = {edge: -weight for edge, weight in weights.items()}
    cells |= {(vertex, vertex): ring.constant(1) for vertex in vertices}
    previous = ring.constant(1)
    for k in vertices:
        pivot = cells.pop((k, k))
        budget.check_items(max(map(len, cells.values()), default=0) ** 2 + len(pivot) ** 2, "det(I − Λ)")
        column = {i: cells.pop((i, k)) for i in vertices if (i, k) in cells}
        row = {j: cells.pop((k, j)) for j in vertices if (k, j) in cells}
        for i, j in {*cells, *((i, j) for i in column for j in row)}:
            budget.check_time()
            cross = column[i] * row[j] if i in column and j in row else 0
            cells[i, j] = (cells.get((i, j), 0) * pivot - cross) / previous
        previous = pivot
    return previous
