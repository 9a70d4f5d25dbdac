"""Testing the constraints of a graph, or the user's own, on data."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice
from numbers import Real
from typing import Any

import numpy as np

from symtrek.errors import QueryError, TooLarge, option
from symtrek.graphs.graph import Graph, as_graph
from symtrek.inference.choice import MAX_CUMULANTS, choose
from symtrek.inference.gaussianity import looks_gaussian
from symtrek.inference.moments import RowProgress, proper_divisors
from symtrek.inference.own_constraints import restrictions_of
from symtrek.inference.report import GoodnessOfFit, ScoredConstraint
from symtrek.inference.restriction import Restriction
from symtrek.inference.sample import Sample, complete_rows, sample_of
from symtrek.inference.standardization import standardize
from symtrek.inference.statistic import MaxTest
from symtrek.limits import TIMEOUT, Budget
from symtrek.names import Vertex, name_of, resembles_graph
from symtrek.threads import on_one_core
from symtrek.validation import check_orders, check_whole_number
from symtrek.wording import counted

DRAWS = 2000

#: By the highest order. The level has not been measured on fewer rows, or at higher orders.
FEWEST_ROWS = {2: 30, 3: 50, 4: 100}
_ROWS_FOR_A_VARIABLE = 2
_MOST_DRAWS = 10_000_000
_MOST_LOWER_MOMENTS = 4000  # the mean product of every two is kept


@dataclass(frozen=True)
class _TestPlan:
    """What does not depend on the data."""

    orders: tuple[int, ...]
    restrictions: list[Restriction]
    test: MaxTest | None
    covered: int | None = None
    codimension: int | None = None


@on_one_core()
def goodness_of_fit(
    model: Any,
    data: Any,
    *,
    orders: Iterable[int] = (2,),
    alpha: float = 0.05,
    names: Sequence[Vertex] | None = None,
    draws: int = DRAWS,
    seed: int = 0,
    timeout: float | None = TIMEOUT,
    progress: RowProgress | None = None,
) -> GoodnessOfFit:
    """Test whether data violate the constraints of a graph, and find which.

    The sample cumulants are put into each constraint, and the value is divided by its standard error. The
    largest |z| is calibrated by a Gaussian multiplier bootstrap. The rows must be independent. The result
    does not depend on units, means or the order of the columns.

    Parameters
    ----------
    model : Graph, networkx.DiGraph, Ideal, or list of expressions
        For a graph, constraints are chosen so as to cover its degrees of freedom. An expression is text or
        SymPy in `C[...]` and the central moments `N[...]`, and is tested for being zero. It must have each
        variable equally often in every term, once denominators are cleared.
    data : DataFrame, dict of columns, array, or the path of a CSV or TSV file
        Columns are matched to the observed vertices by name, and others are ignored. Rows with missing
        values are dropped. Order 2 needs 30 rows, order 3 needs 50 and order 4 needs 100, and there must be
        two rows for each variable.
    orders : list of int
        The orders of the cumulants of a graph, from 2 to 4. Expressions bring their own.
    alpha : float
        The level at which to reject.
    names : list of names, optional
        The names of the columns of an array.
    draws : int
        The size of the bootstrap.
    seed : int
        The seed of the bootstrap.
    timeout : float or None
        The seconds for choosing the constraints, after which `Undecided` is raised.
    progress : function, optional
        It is called now and then with the work done and the work in all.

    Returns
    -------
    GoodnessOfFit
        With `.p_value`, `.rejected`, the `.constraints` from the worst on, `.covered` and `.codimension`.

    Examples
    --------
    >>> import symtrek as st
    >>> data = st.simulate(st.parse_graph("b -> a"), rows=3000)
    >>> goodness_of_fit(st.parse_graph("a -> b"), data, orders=[2, 3]).rejected
    True
    >>> goodness_of_fit(st.parse_graph("b -> a"), data, orders=[2, 3]).rejected
    False
    """
    orders = check_orders(orders)
    if not isinstance(alpha, Real) or not 0 < float(alpha) < 1:
        raise QueryError(f"{option('alpha')} must be a number between 0 and 1, such as 0.05, got {alpha!r}")
    draws = check_whole_number(option("draws"), draws, 100, _MOST_DRAWS)
    seed = check_whole_number(option("seed"), seed, 0)
    Budget(timeout=timeout)  # refuses a bad limit, whether or not the constraints are already chosen
    if isinstance(model, Graph) or hasattr(model, "is_directed"):
        graph = as_graph(model)
        _check_highest(orders)
        sample = _checked_sample(data, list(map(name_of, graph.observed)), names, orders, progress)
        plan = _plan_for_graph(graph, graph.vertices, orders, timeout)
    else:
        graph, given = None, _listed(model)
        is_text = all(isinstance(each, str) for each in given)  # only then can it be the key of a cache
        plan = (_plan_for_expressions if is_text else _plan_for_expressions.__wrapped__)(given, timeout)
        sample = _checked_sample(data, plan.restrictions[0].names, names, plan.orders, progress)
    untested = GoodnessOfFit(
        graph=graph,
        orders=plan.orders,
        alpha=float(alpha),
        draws=draws,
        seed=seed,
        rows=sample.columns.shape[1],
        dropped=sample.dropped,
        covered=plan.covered,
        codimension=plan.codimension,
    )
    if plan.test is None:
        return untested
    scores = plan.test.run(sample.columns, draws, seed, _part_of(progress, 1))
    scored = list(map(ScoredConstraint, plan.restrictions, scores.z.tolist(), scores.adjusted.tolist()))
    # Rounding keeps in their order the constraints that differ only by floating point.
    worst_first = tuple([scored[i] for i in np.argsort(-abs(scores.z).round(8), kind="stable").tolist()])
    telling = {k for each in scored if each.p_value <= untested.alpha for k in each.restriction.orders}
    return replace(
        untested,
        p_value=worst_first[0].p_value,
        critical_z=scores.critical(untested.alpha),
        constraints=worst_first,
        uninformative_orders=tuple(
            [k for k in plan.orders if k > 2 and k not in telling and looks_gaussian(sample.columns, k)]
        ),
    )


def _listed(model: Any) -> tuple[Any, ...]:
    if isinstance(model, os.PathLike) or (
        isinstance(model, str) and (resembles_graph(model) or os.path.isfile(model))
    ):
        raise QueryError(
            "the model is a graph or expressions; give a graph as parse_graph(text) or read_graph(path)"
        )
    if hasattr(model, "columns"):
        raise QueryError("the model comes first, and then the data")
    model = getattr(model, "generators", model)  # of an ideal
    several = isinstance(model, Iterable) and not isinstance(model, str)
    given = tuple(islice(model, MAX_CUMULANTS + 1)) if several else (model,)
    if not given:
        raise QueryError("there is no expression to test")
    if len(given) > MAX_CUMULANTS:
        raise TooLarge(f"a test takes at most {MAX_CUMULANTS:,} expressions")
    return given


def _check_highest(orders: Sequence[int]) -> None:
    if orders[-1] not in FEWEST_ROWS:
        raise QueryError(
            f"a test takes cumulants of order at most {max(FEWEST_ROWS)}, got order {orders[-1]}; "
            "beyond that its level is not known"
        )


def _check_size(restrictions: Sequence[Restriction]) -> None:
    """A graph within the limit on cumulants is within these, but expressions may spread over more columns."""
    entries = {index for each in restrictions for index in each.entries}
    if len(entries) > MAX_CUMULANTS:
        raise TooLarge(
            f"the expressions hold {len(entries):,} different cumulants, past the limit of {MAX_CUMULANTS:,}"
        )
    if (moments := len(proper_divisors(entries))) > _MOST_LOWER_MOMENTS:
        raise TooLarge(
            f"the standard errors of the expressions need {moments:,} moments of lower order, past the limit "
            f"of {_MOST_LOWER_MOMENTS:,}; test fewer expressions or fewer variables at once"
        )


@lru_cache(maxsize=8)
def _plan_for_graph(
    graph: Graph, _labels: tuple[Vertex, ...], orders: tuple[int, ...], timeout: float | None
) -> _TestPlan:
    """Equal graphs may label their vertices differently, so the labels are a part of the cache's key."""
    restrictions, covered, codimension = choose(graph, orders, timeout)
    test = MaxTest(restrictions, list(map(graph.index, graph.observed))) if restrictions else None
    return _TestPlan(orders, restrictions, test, covered, codimension)


@lru_cache(maxsize=8)
def _plan_for_expressions(given: tuple[Any, ...], timeout: float | None) -> _TestPlan:
    restrictions = restrictions_of(given, timeout)
    orders = tuple(sorted({order for each in restrictions for order in each.orders}))
    _check_highest(orders)
    _check_size(restrictions)
    return _TestPlan(orders, restrictions, MaxTest(restrictions, range(len(restrictions[0].names))))


def _checked_sample(
    data: Any,
    wanted: Sequence[str],
    names: Sequence[Vertex] | None,
    orders: Sequence[int],
    progress: RowProgress | None,
) -> Sample:
    if not wanted:
        raise QueryError("the graph has no observed vertex")
    fewest = max(FEWEST_ROWS[orders[-1]], _ROWS_FOR_A_VARIABLE * len(wanted))
    purpose = f"a test of {counted(len(wanted), 'variable')} at order {orders[-1]}"
    sample = complete_rows(sample_of(data, wanted, names, _part_of(progress, 0)), fewest, purpose)
    standardize(sample)
    return sample


def _part_of(progress: RowProgress | None, half: int) -> RowProgress | None:
    """Reading a file counts as the first half of the work, and the pass over the rows as the second."""
    return progress and (lambda done, total: progress(500 * half + 500 * done // total, 1000))
