"""The public function `identify`."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import partial

from symtrek.errors import option
from symtrek.evidence import Evidence, record_error_bound
from symtrek.expressions import tree
from symtrek.graphs.graph import GraphLike, as_graph
from symtrek.implications.identification.analysis import Analysis
from symtrek.implications.identification.instruments import LazyFormula
from symtrek.implications.identification.result import EdgeIdentification, Identifiability, Identification
from symtrek.implications.identification.scales import choose_scales
from symtrek.implications.identification.setting import Arc, Setting
from symtrek.limits import MAX_TERMS, TIMEOUT, Budget
from symtrek.names import Vertex
from symtrek.validation import check_orders, check_whole_number

_HIGHEST_ORDER = 50
_SETTLED_BY_FORMULA = (Identifiability.FIXED, Identifiability.IDENTIFIED)


def identify(
    graph: GraphLike,
    orders: Iterable[int] = (2,),
    *,
    scale: Iterable[tuple[Vertex, Vertex]] = (),
    max_terms: int = MAX_TERMS,
    timeout: float | None = TIMEOUT,
    seed: int = 0,
) -> Identification:
    """Decide which edge weights the cumulants of the observed vertices determine, and by what formula.

    The answer is generic: it holds for all values of the parameters outside a proper algebraic subset.

    Parameters
    ----------
    graph : Graph or networkx.DiGraph
        It may have cycles, multidirected edges and latent vertices.
    orders : list of int
        The orders of the cumulants that are known, from 2 to 50. An order above 2 assumes that the noise is
        not Gaussian, and that its cumulants of that order are generic within a vertex or a multidirected edge
        and zero elsewhere.
    scale : list of edges
        A latent vertex has no scale, so the weight of one edge (latent vertex, child) is set to 1. For a
        vertex that is not listed here, that is the edge to its first child with the fewest parents.
    max_terms : int
        The limit on the size of the equations, and of the formulas in a report.
    timeout : float or None
        The seconds after which the edges that are not yet settled are undecided. Writing the formulas in a
        report may take as long again.
    seed : int
        The seed of the random point.

    Returns
    -------
    Identification
        `.status` and `.solutions` are about the whole graph, and `result[parent, child]` is about one edge,
        with its own `.status`, `.solutions` and `.formula`.

    Examples
    --------
    >>> import symtrek as st
    >>> result = st.identify(st.parse_graph("1 -> 2 -> 3; 2 <-> 3"))
    >>> result.status == "identified", result[2, 3].formula
    (True, C[1, 3]/C[1, 2])
    >>> st.identify(st.parse_graph("1 -> 2 -> 3 -> 4 -> 5 -> 1")).solutions
    2
    """
    graph, seed = as_graph(graph), check_whole_number("seed", seed, 0)
    budget = Budget(max_terms=max_terms, timeout=timeout)
    orders = check_orders(orders)
    check_whole_number(f"each of {option('orders')}", orders[-1], 2, _HIGHEST_ORDER)
    analysis = Analysis(Setting(graph, orders, choose_scales(graph, scale), seed, budget))
    analysis.count()
    analysis.find_formulas()
    result = _result(analysis, seed)
    if result.error_bound:
        record_error_bound(result.error_bound)
    return result


def _result(analysis: Analysis, seed: int) -> Identification:
    setting, tangent, budget = analysis.setting, analysis.tangent, analysis.setting.budget
    edges = tuple(_iter_edges(analysis))
    statuses = {found.status for found in edges}
    solutions, error_bound = analysis.solutions, _error_bound(analysis)
    evidence = _evidence(is_proved=not error_bound)
    if tangent and tangent.basis:
        status, evidence = Identifiability.NOT_IDENTIFIED, _evidence(is_proved=tangent.is_dimension_proved)
    elif statuses.issubset(_SETTLED_BY_FORMULA):
        status, solutions = Identifiability.IDENTIFIED, 1
    elif Identifiability.FINITE in statuses and solutions:
        status = Identifiability.FINITE
    else:
        status, solutions, evidence = Identifiability.UNDECIDED, None, Evidence.UNDECIDED
    limit = analysis.limit if Identifiability.UNDECIDED in statuses else None
    return Identification(
        setting.graph, setting.orders, status, solutions, analysis.dimension, edges, evidence, error_bound,
        limit, setting.scales, seed, budget.max_terms, budget.timeout, budget.seconds_left,
    )  # fmt: skip


def _error_bound(analysis: Analysis) -> Fraction:
    """The sum of the bounds for the formulas, and for the ranks and counts that no formula has replaced."""
    tangent, remaining = analysis.tangent, set(analysis.steps.unknown_edges())
    bounds = list(analysis.doubts.values())
    bounds += [group.error_bound for group in analysis.groups if not remaining.isdisjoint(group.each)]
    if tangent and remaining and not (tangent.is_dimension_proved and remaining <= tangent.proved):
        bounds.append(tangent.error_bound)
    return min(sum(bounds, Fraction(0)), Fraction(1))


def _evidence(*, is_proved: bool) -> Evidence:
    return Evidence.PROVED if is_proved else Evidence.PROBABLE


def _iter_edges(analysis: Analysis) -> Iterator[EdgeIdentification]:
    setting, tangent, graph = analysis.setting, analysis.tangent, analysis.setting.graph
    finite, free = (set(tangent.finite), set(tangent.free)) if tangent else (set(), set())

    def report(
        edge: Arc,
        status: Identifiability,
        count: float | None,
        evidence: Evidence,
        build: LazyFormula | None = None,
    ) -> EdgeIdentification:
        is_finite = count < math.inf if count else (edge in finite or None)
        ends = graph.vertices[edge[0]], graph.vertices[edge[1]]
        return EdgeIdentification(ends, status, count, is_finite, evidence, graph, setting.scales, build)

    for edge in sorted(setting.scales.items()):
        yield report(edge, Identifiability.FIXED, 1, Evidence.PROVED, partial(tree.number, 1))
    evidence = Evidence.PROVED
    for edge, build in analysis.steps.formulas.items():
        if edge in analysis.doubts:  # and later formulas may rest on this one
            evidence = Evidence.PROBABLE
        yield report(edge, Identifiability.IDENTIFIED, 1, evidence, build)
    probable = {edge for group in analysis.groups if group.error_bound for edge in group.each}
    for edge in sorted(analysis.without_formula, key=lambda edge: (edge in free, edge)):
        count = analysis.counts.get(edge)
        if tangent and edge in free:
            evidence = _evidence(is_proved=edge in tangent.proved)
            yield report(edge, Identifiability.NOT_IDENTIFIED, math.inf, evidence)
        elif count and count > 1:
            evidence = _evidence(is_proved=edge not in probable)
            yield report(edge, Identifiability.FINITE, count, evidence, analysis.polynomials.get(edge))
        else:
            yield report(edge, Identifiability.UNDECIDED, count, Evidence.UNDECIDED)
