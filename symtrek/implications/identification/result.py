"""The result of `identify`, for the whole graph and for each edge."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any

from symtrek.answers import Answer
from symtrek.display import Displayed
from symtrek.errors import QueryError
from symtrek.evidence import Evidence, rounded_up
from symtrek.expressions import tree
from symtrek.expressions.text import expression_text
from symtrek.expressions.tree import Expression
from symtrek.graphs.graph import Graph
from symtrek.graphs.json_values import graph_to_json, vertices_to_json
from symtrek.implications.dimension import orders_in_words
from symtrek.implications.identification.higher_orders import OtherOrders, count_to_json, try_more_orders
from symtrek.implications.identification.report import Report
from symtrek.implications.identification.scales import without_fixed_scales
from symtrek.names import Vertex, quoted
from symtrek.polynomials.parameters import Parameter

if TYPE_CHECKING:
    import sympy

_WIDEST_EDGE = 30  # characters, up to which the column of edges is aligned


class Identifiability(StrEnum):
    """The status of a graph or of an edge. Each member equals its text, such as "identified".

    `IDENTIFIED` means one value, with a formula. `FINITE` means several values, and `NOT_IDENTIFIED`
    infinitely many. `UNDECIDED` means that a limit was reached. `FIXED` is the status of an edge whose weight
    is set to 1 to give a latent vertex its scale, and never that of a graph.
    """

    IDENTIFIED = "identified"
    FINITE = "finite"
    NOT_IDENTIFIED = "not identified"
    UNDECIDED = "undecided"
    FIXED = "fixed"


@dataclass(frozen=True, repr=False, eq=False)
class EdgeIdentification(Answer, Displayed):
    """What the cumulants determine about the weight of one edge.

    Attributes
    ----------
    edge : (parent, child)
    status : Identifiability
    solutions : int, math.inf or None
        The number of values of the weight over the complex numbers, for generic parameters. None if unknown.
    is_finite : bool or None
        Whether the values are finitely many, which may be known even if the status is undecided.
    evidence : Evidence
        How the status and the number of values are known.
    formula : SymPy expression or None
        If the weight is identified, its value in terms of `C[...]` and of the weights identified before it.
    polynomial : SymPy expression or None
        If there are several values, a short polynomial of that degree that they solve. It is proved.
    equation : sympy.Eq or None
        The formula or the polynomial as it is printed: an equation that `identity` confirms. With latent
        vertices it holds whatever their scales, since it shows the fixed weights. A fixed edge has none.
    """

    edge: tuple[Vertex, Vertex]
    status: Identifiability
    solutions: int | float | None
    is_finite: bool | None
    evidence: Evidence
    _graph: Graph
    _scales: Mapping[int, int] = field(hash=False)
    _build: Callable[[], Expression] | None = field(default=None, compare=False)

    _read_instead = ".status"

    @property
    def tree(self) -> Expression | None:
        """The formula or the polynomial, with the scales fixed. It is not kept, as it may be large."""
        return None if self._build is None else self._build()

    @property
    def statement(self) -> Expression | None:
        """That the weight equals its formula, or that its polynomial is zero, whatever the scales are."""
        return self._statement_of(self.tree)

    def _statement_of(self, built: Expression | None) -> Expression | None:
        if self.status is Identifiability.FIXED or built is None:
            return None
        if self.status is Identifiability.FINITE:
            equation = tree.equation(built, tree.number(0))
        else:
            equation = tree.equation(tree.variable(Parameter.lam(*self.edge)), built)
        return without_fixed_scales(equation, self._graph, self._scales)

    @cached_property
    def formula(self) -> sympy.Expr | None:
        return None if self.status is Identifiability.FINITE else _in_sympy(self.tree)

    @cached_property
    def polynomial(self) -> sympy.Expr | None:
        return _in_sympy(self.tree) if self.status is Identifiability.FINITE else None

    @property
    def equation(self) -> sympy.Eq | None:
        return _in_sympy(self.statement)

    @property
    def headline(self) -> str:
        """The status in words, with its evidence unless it is proved."""
        if self.status is Identifiability.FINITE:
            words = f"finite, {self.solutions:,} values"
        elif self.status is Identifiability.FIXED:
            words = "fixed to 1"
        elif self.status is Identifiability.UNDECIDED and self.solutions == 1:
            words = "undecided, probably one value but no formula"
        elif self.status is Identifiability.UNDECIDED and self.is_finite:
            words = "undecided, finitely many values but not counted"
        else:
            words = self.status.value
        return words + " (probable)" * (self.evidence is Evidence.PROBABLE)

    def to_json(self) -> dict[str, Any]:
        """The result as a value that `json.dumps` takes. Expressions are text that `identity` reads."""
        text = expression_text(built) if (built := self.tree) else None
        has_several = self.status is Identifiability.FINITE
        statement = self._statement_of(built)
        return {
            "edge": vertices_to_json(self.edge),
            "status": self.status,
            "solutions": count_to_json(self.solutions),
            "is_finite": self.is_finite,
            "evidence": self.evidence,
            "formula": None if has_several else text,
            "polynomial": text if has_several else None,
            "equation": statement and expression_text(statement),
        }

    def line(self, width: int = 0) -> str:
        """The edge, padded to this width, with its status and its formula."""
        statement = f": {expression_text(equation)}" if (equation := self.statement) else ""
        return f"{' -> '.join(map(quoted, self.edge)):{width}}  {self.headline}{statement}"

    def __repr__(self) -> str:
        return self.line()


@dataclass(frozen=True, repr=False, eq=False)
class Identification(Answer, Displayed):
    """Which edge weights the cumulants of the observed vertices determine, for generic parameters.

    `result[parent, child]` is the `EdgeIdentification` of one edge.

    Attributes
    ----------
    status : Identifiability
        That of all the weights together.
    solutions : int, math.inf or None
        The number of ways to choose all the weights, over the complex numbers. None if unknown.
    dimension : int or None
        That of the set of weights that fit the cumulants. None if unknown.
    edges : tuple of EdgeIdentification
        The fixed edges, the identified ones in an order in which their formulas can be evaluated, the rest.
    scales : tuple of edges
        For each latent vertex with an observed descendant, the edge whose weight is set to 1.
    evidence : Evidence
        How the status, the number of solutions and the dimension are known. Each edge has its own.
    error_bound : Fraction
        A bound on the chance that anything in the result is wrong. It is 1, which is no bound, if the values
        of some weight were counted from equations that are too large for one.
    limit : str or None
        The limit that was reached, if some edge is undecided.
    more_orders : OtherOrders or None
        What more orders would give, if these do not identify the graph and that is cheap to find.
    graph : Graph
    orders : tuple of int
    """

    graph: Graph
    orders: tuple[int, ...]
    status: Identifiability
    solutions: int | float | None
    dimension: int | None
    edges: tuple[EdgeIdentification, ...]
    evidence: Evidence
    error_bound: Fraction
    limit: str | None
    _scales: Mapping[int, int] = field(hash=False)
    _seed: int = field(compare=False)
    _max_terms: int = field(compare=False)
    _timeout: float = field(compare=False)
    _seconds_left: float = field(compare=False)

    _read_instead = ".status"

    __iter__ = None  # indexing takes edges, so Python must not try 0, 1, 2, …

    def __getitem__(self, edge: tuple[Vertex, Vertex]) -> EdgeIdentification:
        if not isinstance(edge, tuple) or len(edge) != 2:
            raise QueryError(f"index the result by an edge, as in result[parent, child], got {edge!r}")
        tail, head = map(self.graph.index, edge)
        if (tail, head) not in self._by_positions:
            raise QueryError(
                f"the graph has no edge {' -> '.join(map(quoted, edge))}; the parent comes first"
            )
        return self._by_positions[tail, head]

    @cached_property
    def _by_positions(self) -> dict[tuple[int, ...], EdgeIdentification]:
        return {tuple(map(self.graph.index, found.edge)): found for found in self.edges}

    @property
    def scales(self) -> tuple[tuple[Vertex, Vertex], ...]:
        return tuple(found.edge for found in self.edges if found.status is Identifiability.FIXED)

    @cached_property
    def more_orders(self) -> OtherOrders | None:
        if self.solutions == 1 or self.dimension is None or self.limit:
            return None
        open_edges = sum(found.solutions != 1 for found in self.edges)
        asked = OtherOrders(self.orders, self.dimension, open_edges, self.solutions, False)
        return try_more_orders(self.graph, self._scales, self._seed, asked, self._seconds_left)

    @property
    def headline(self) -> str:
        """The status of the whole graph and its evidence, in words."""
        orders = f"at {orders_in_words(self.orders)}"
        if self.status is Identifiability.UNDECIDED:
            settled = sum(found.status is not Identifiability.UNDECIDED for found in self.edges)
            finite = ", and finitely many solutions" * (self.dimension == 0)
            return f"undecided {orders}, with {settled:,} of {len(self.edges):,} edges settled{finite}"
        detail = {
            Identifiability.FINITE: f", with {self.solutions or 0:,} solutions",
            Identifiability.NOT_IDENTIFIED: f", with solutions of dimension {self.dimension or 0:,}",
        }
        return f"{self.status} {orders}{detail.get(self.status, '')} ({self.evidence})"

    @property
    def notes(self) -> dict[str, str]:
        """What the reader must know beside the statuses, by topic, as clauses that text and LaTeX share."""
        graph, notes = self.graph, {}
        if self.limit:
            notes["limit"] = self.limit
        if self._scales:
            notes["scale"] = "a latent vertex has no scale of its own, so weights are relative to a fixed one"
        if unseen := [quoted(vertex) for vertex in graph.latent if graph.index(vertex) not in self._scales]:
            notes["unseen"] = f"no observed vertex descends from {', '.join(unseen)}"
        if self.more_orders:
            notes["orders"] = self.more_orders.sentence
        if (bound := rounded_up(self.error_bound)) == "1":
            notes["probable"] = (
                "what is probable was found at a random point, from equations too large for a bound on the "
                "error; another seed gives an independent check"
            )
        elif self.error_bound:
            notes["probable"] = f"what is probable rests on random points (chance of error at most {bound})"
        notes["generic"] = "this holds for almost all values of the parameters"
        if any(found.status is Identifiability.FINITE for found in self.edges):
            notes["generic"] += ", and counts complex solutions"
        if higher := [order for order in self.orders if order > 2]:
            notes["assumes"] = (
                f"the noise is not Gaussian, and at {orders_in_words(higher)} its "
                "cumulants are generic within a vertex or a multidirected edge, and zero elsewhere"
            )
        return notes

    def to_json(self) -> dict[str, Any]:
        """The result as a value that `json.dumps` takes."""
        report = Report(self)
        return {
            "status": self.status,
            "graph": graph_to_json(self.graph),
            "orders": list(self.orders),
            "solutions": count_to_json(self.solutions),
            "dimension": self.dimension,
            "evidence": self.evidence,
            "error_bound": rounded_up(self.error_bound),
            "limit": self.limit,
            "scales": list(map(vertices_to_json, self.scales)),
            "edges": [written for _, written in report.iter_edges(EdgeIdentification.to_json)],
            "more_orders": self.more_orders and self.more_orders.to_json(),
            "notes": report.notes,
        }

    def __repr__(self) -> str:
        widths = (len(" -> ".join(map(quoted, found.edge))) for found in self.edges)
        width = max((width for width in widths if width <= _WIDEST_EDGE), default=0)
        report = Report(self)
        lines = [line for _, line in report.iter_edges(lambda found: found.line(width))]
        notes = [f"{topic:9} {note}" for topic, note in report.notes.items()]
        return "\n  ".join([self.headline, *(lines or ["the graph has no directed edge"]), *notes])


def _in_sympy(expression: Expression | None) -> Any:
    from symtrek.implications.identification.as_sympy import formula_to_sympy

    return expression and formula_to_sympy(expression)
