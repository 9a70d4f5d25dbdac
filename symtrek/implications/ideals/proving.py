"""Expanding generators exactly, to prove that they vanish."""

from __future__ import annotations

import math
from collections import Counter

import numpy as np
from flint import fmpz_mpoly

from symtrek.algebra.model import Index, Model
from symtrek.algebra.substitution import Substitution
from symtrek.errors import Contradiction
from symtrek.expressions import tree
from symtrek.expressions.formal import FormalTerms
from symtrek.graphs.graph import Graph
from symtrek.implications.ideals.generator import OfOneDegree
from symtrek.implications.ideals.search import Progress
from symtrek.limits import Budget
from symtrek.polynomials.polynomial import Polynomial, in_one_ring
from symtrek.polynomials.rational import Expanded

_FEW_TERMS = 20_000
_MOST_EXPONENTS = 100_000_000  # FLINT holds a byte for each parameter in each term


def as_tree(terms: FormalTerms, graph: Graph) -> tree.Expression:
    """A polynomial in the cumulants as an expression, as if a user had written it."""

    def entry(index: Index) -> tree.Entry:
        return tree.Entry(tuple([graph.names[vertex] for vertex in index]), False)

    return tree.from_terms((count, Counter(map(entry, term)).items()) for term, count in terms.items())


def prove_vanishing(generators: OfOneDegree, budget: Budget, progress: Progress | None) -> None:
    """Put the model into each generator. A limit raises `Undecided`.

    Most generators of a long list are short products of short entries. Those go straight to FLINT, since they
    cannot come near a limit, and keeping count would take ten times as long as the arithmetic.
    """
    graph, polynomials = generators.graph, generators.polynomials
    substitution = Substitution(Model(graph), budget)
    used = [generators.indices[variable] for variable in np.unique(polynomials.monomials).tolist()]
    short = _short_entries({index: substitution.expand(as_tree({(index,): 1}, graph)) for index in used})
    sizes = {index: len(short[index]) if index in short else math.inf for index in used}
    for done, generator in enumerate(generators):
        budget.check_time()
        if progress:
            progress(done, len(generators))
        terms = generator.terms
        if sum([math.prod(map(sizes.__getitem__, monomial)) for monomial in terms]) <= _FEW_TERMS:
            products = [math.prod(map(short.__getitem__, monomial), start=c) for monomial, c in terms.items()]
            is_zero = sum(products) == 0
        else:
            is_zero = substitution.expand(as_tree(terms, graph)).is_zero
        if not is_zero:
            raise Contradiction(f"{generator} is zero at random points, but not by exact expansion")


def _short_entries(entries: dict[Index, Expanded]) -> dict[Index, fmpz_mpoly]:
    """Those that are short polynomials, in one ring, unless that would have too many parameters."""
    short = {
        i: entry for i, entry in entries.items() if isinstance(entry, Polynomial) and len(entry) <= _FEW_TERMS
    }
    parameters = {parameter for entry in short.values() for parameter in entry.parameters}
    if len(parameters) * max(sum(map(len, short.values())), _FEW_TERMS) > _MOST_EXPONENTS:
        return {}
    moved = in_one_ring(list(short.values()))[1]
    return {index: entry.parts[1] for index, entry in zip(short, moved, strict=True)}
