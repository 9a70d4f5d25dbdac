"""Whether cumulants of more orders would determine more."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

from symtrek.graphs.graph import Graph
from symtrek.implications.dimension import orders_in_words
from symtrek.implications.identification.analysis import Analysis
from symtrek.implications.identification.setting import Setting
from symtrek.limits import Budget
from symtrek.wording import counted

_TERMS = 100_000  # which keeps the search to a moment
_SECONDS = 3.0
_HIGHEST_ORDER, _HIGHEST_WITH_LATENT = 4, 6


class OtherOrders(NamedTuple):
    """The outcome with more orders than were asked for. It is read off one random point.

    Attributes
    ----------
    orders : tuple of int
    dimension : int
        That of the weights that are left free.
    open_edges : int
        The number of edges that are not seen to have just one value.
    solutions : int, math.inf or None
        The number of solutions, or None if they are finitely many but were not counted.
    helps : bool
        Whether this is better than with the orders that were asked for.
    """

    orders: tuple[int, ...]
    dimension: int
    open_edges: int
    solutions: int | float | None
    helps: bool

    @property
    def sentence(self) -> str:
        """The outcome in words."""
        orders = orders_in_words(self.orders)
        if not self.helps:
            return f"{orders} would probably do no better"
        if self.dimension:
            edges = f"{counted(self.open_edges, 'edge')} unidentified"
            return f"{orders} would probably leave {edges}, with solutions of dimension {self.dimension:,}"
        if self.solutions == 1:
            return f"{orders} would probably identify every weight"
        count = "finitely many" if self.solutions is None else f"{self.solutions:,}"
        return f"{orders} would probably leave {count} solutions"

    def to_json(self) -> dict[str, Any]:
        """The outcome as a value that `json.dumps` takes."""
        return {**self._asdict(), "orders": list(self.orders), "solutions": count_to_json(self.solutions)}


def count_to_json(count: float | None) -> float | str | None:
    return "infinite" if count == math.inf else count


def try_more_orders(
    graph: Graph, scales: Mapping[int, int], seed: int, asked: OtherOrders, seconds: float
) -> OtherOrders | None:
    """The fewest orders that improve most on the outcome of those `asked` for, if that is cheap to find.

    Orders are added one at a time, until they help and leave finitely many solutions. The search takes at
    most the `seconds` that the question has left.
    """
    if seconds <= 0:
        return None
    budget = Budget(max_terms=_TERMS, timeout=min(_SECONDS, seconds))
    best = asked
    highest = max(_HIGHEST_WITH_LATENT if graph.latent else _HIGHEST_ORDER, asked.orders[-1] + 1)
    for order in sorted(set(range(2, highest + 1)).difference(asked.orders)):
        orders = tuple(sorted({*asked.orders, *range(2, order + 1)}))
        analysis = Analysis(Setting(graph, orders, scales, seed, budget))
        analysis.count()
        if (dimension := analysis.dimension) is None:
            break
        open_edges = sum(analysis.counts.get(edge) != 1 for edge in analysis.without_formula)
        found = OtherOrders(orders, dimension, open_edges, analysis.solutions, helps=True)
        if _shortfall(found) < _shortfall(best):
            best = found
        elif not best.helps and not analysis.limit:
            best = found._replace(helps=False)
        if analysis.limit or (best.helps and not dimension):
            break
    return None if best is asked else best


def _shortfall(outcome: OtherOrders) -> tuple[float, ...]:
    return outcome.dimension, outcome.open_edges, outcome.solutions or math.inf
