"""Which blocks each kind of value becomes. What only some kinds need is imported when one turns up."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from importlib import import_module
from itertools import chain
from numbers import Rational
from typing import Any, cast

from symtrek.algebra.parametrization import Parametrization
from symtrek.algebra.tensors import Tensor
from symtrek.errors import QueryError
from symtrek.export.typesetting import treks
from symtrek.export.typesetting.breaks import EQUALS, Formula
from symtrek.export.typesetting.layout import Block, Lines, Prose
from symtrek.export.typesetting.notation import Notation
from symtrek.export.typesetting.slices import minor_slices, positional, slices
from symtrek.export.typesetting.trek_sum import sum_over_systems
from symtrek.export.typesetting.worked_example import worked_example
from symtrek.graphs.graph import Graph, as_graph
from symtrek.graphs.minor import Minor
from symtrek.limits import Budget
from symtrek.polynomials.forms import FORMS, iter_product
from symtrek.polynomials.polynomial import Factorization, Polynomial
from symtrek.polynomials.rational import RationalFunction
from symtrek.treks.separators import Separator
from symtrek.treks.trek import Trek, TrekSystem
from symtrek.verdict import Verdict

MINOR_FORMS = (*FORMS, "slices", "systems")

#: For each type of result, the module and the function that typeset it. None is imported before it is needed.
_REPORTS = {
    "Census": "sweep_report.census_blocks",
    "Comparison": "comparison.comparison_blocks",
    "Dimension": "ideals.dimension_blocks",
    "Generator": "ideals.generator_blocks",
    "Generators": "ideals.generators_blocks",
    "Ideal": "ideals.ideal_blocks",
    "EdgeIdentification": "identification.edge_blocks",
    "Falsification": "falsification.falsification_blocks",
    "Identification": "identification.identification_blocks",
    "GoodnessOfFit": "goodness_of_fit.fit_blocks",
    "Identity": "reports.identity_blocks",
    "Rank": "reports.rank_blocks",
    "RankRelation": "reports.rank_blocks",
    "Statement": "verify_table.statement_table",
    "SweepReport": "sweep_report.sweep_blocks",
    "Verification": "verify_table.verify_table",
}


def blocks_of(value: Any, notation: Notation, form: str | None, budget: Budget) -> Iterable[Block]:
    allowed = MINOR_FORMS if isinstance(value, Minor) else FORMS
    if form not in (None, *allowed):
        raise QueryError(f"form must be one of {', '.join(allowed)} for this value, got {form!r}")
    if form in FORMS:
        notation = replace(notation, form=form)
    match value:
        case Polynomial() | RationalFunction():
            return _one(notation.polynomial(value))
        case Factorization():
            names = (name for factor, _ in value.factors for p in factor.parameters for name in p.names)
            return _one(iter_product(value, notation.style(names), notation.first))
        case Trek():
            return _one([treks.trek(value, notation)])
        case TrekSystem():
            return _one([treks.system(value, notation)])
        case Separator():
            return _one([treks.separator(value.sets, notation)])
        case Minor():
            return _minor(value, notation, form, budget)
        case Verdict():
            return worked_example(value, notation)
        case Parametrization():
            return [Lines(_equations(value, notation))] if value.entries else [Prose("There is no entry.")]
    if isinstance(value, Graph) or hasattr(value, "is_directed"):
        return [Lines(treks.graph_lines(as_graph(value), notation))]
    if hasattr(value, "free_symbols"):
        from symtrek.export.typesetting.from_sympy import sympy_lines

        return [Lines(sympy_lines(value, notation))]
    if isinstance(value, Rational):
        return _one(notation.polynomial(Polynomial.of(cast(int, value))))
    if isinstance(value, Iterator) or type(value) in (list, tuple):
        return _list(iter(value), notation, form, budget)
    if type(value).__name__ == "Constraint":
        return _list(iter([value]), notation, form, budget)
    return _report(value, notation)


def _report(value: object, notation: Notation) -> Iterable[Block]:
    if not is_report(value):
        raise QueryError(
            "latex takes a polynomial, an expression, a graph, a minor, a trek, a system, a separator, "
            f"a list of these, or the result of a question such as check, got {type(value).__name__}"
        )
    module, function = _REPORTS[type(value).__name__].split(".")
    blocks: Iterable[Block] = getattr(import_module(f"{__package__}.{module}"), function)(value, notation)
    return blocks


def is_report(value: object) -> bool:
    """Whether the value is a result that is typeset as a worked example."""
    return type(value).__name__ in _REPORTS and type(value).__module__.startswith("symtrek.")


def _one(formula: Formula) -> list[Block]:
    return [Lines([formula])]


def _minor(minor: Minor, notation: Notation, form: str | None, budget: Budget) -> list[Block]:
    if form is None:
        return _one([notation.minor(minor)])
    if form == "systems":
        return sum_over_systems(minor, notation, budget)
    tensor = Tensor(minor.graph, minor.moments, budget.max_terms, budget.timeout)
    if form == "slices":
        return [Lines(minor_slices(minor, tensor, notation))]
    polynomial = notation.polynomial(tensor.det(*minor.sides), minor.graph.names)
    return _one(chain([notation.minor(minor), EQUALS], polynomial))


def _equations(model: Parametrization, notation: Notation) -> Iterator[Formula]:
    notation = replace(notation, commas=not notation.is_compact(model.graph.names))
    for index, entry in model.entries.items():
        yield chain([notation.entry(index, moments=model.moments), EQUALS], notation.polynomial(entry))


def _list(items: Iterator[Any], notation: Notation, form: str | None, budget: Budget) -> Iterable[Block]:
    from symtrek.export.typesetting.constraint_list import constraint_lines
    from symtrek.implications.constraints import Constraint

    try:
        start = next(items)
    except StopIteration:
        return [Prose("There are none.")]
    items = chain([start], items)
    if isinstance(start, Constraint):
        return [Lines(constraint_lines(items, notation, expanded=form == "expanded"))]

    def formula(item: Any) -> Formula:
        only, *others = blocks_of(item, notation, form, budget)
        lines = list(only.formulas) if isinstance(only, Lines) and not others else []
        if len(lines) != 1:
            raise QueryError(f"each member of a list must be one formula, got {type(item).__name__}")
        return lines[0]

    if type(start) in (list, tuple):
        return [Lines(slices(list(items), formula, positional, notation.column))]
    return [Lines(notation.first_lines(items, formula, "line"))]
