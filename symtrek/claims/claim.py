"""One notion of a claim, for the paper's statements and for users' conjectures alike."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias, get_args

from symtrek.claims.facts import STANDARD_FACTS, Fact
from symtrek.errors import QueryError
from symtrek.graphs.minor import Minor
from symtrek.limits import Budget

GraphClass: TypeAlias = Literal["dags", "mixed", "latent", "polytrees"]

#: Which changes of the sides leave a claim's truth alone, beside relabelling the graph.
#: "none": no change. "sets": reordering the vertices of a side. "signed": that, and exchanging signed sides.
Symmetry: TypeAlias = Literal["none", "sets", "signed"]

#: What a test returns: one truth value, or one for each named part of the statement.
Outcome: TypeAlias = bool | Mapping[str, bool]
Test: TypeAlias = Callable[..., Outcome]

WHOLE = "statement"  # the name of the only part of a claim whose test returns a bool


def iff(left: bool, right: bool) -> dict[str, bool]:
    """`left` if and only if `right`, with the two directions kept apart.

    >>> iff(False, True)
    {'if': False, 'only if': True}
    """
    return {"if": left or not right, "only if": right or not left}


@dataclass(frozen=True)
class Claim:
    """A statement about every graph of a class and every choice of sides. `claim` builds one."""

    id: str
    statement: str
    test: Test
    graphs: GraphClass
    orders: tuple[int, ...] | None  # None: every order from 2
    max_size: int | None  # 1 for a statement about entries; None: sides of any size
    disjoint: bool  # whether only pairwise disjoint sides count
    symmetry: Symmetry | None  # None: whatever follows from the facts that it reads
    facts: Callable[[int], Mapping[str, Fact]] | None  # by order; None when the test takes graph and sides

    def symmetry_at(self, order: int) -> Symmetry:
        if self.symmetry is not None:
            return self.symmetry
        if self.facts is None:
            return "none"
        return "signed" if all(fact.sides is None for fact in self.facts(order).values()) else "sets"

    def check_order(self, order: int) -> None:
        if order < 2:
            raise QueryError(f"order must be at least 2, got {order}")
        if self.orders is not None and order not in self.orders:
            raise QueryError(
                f"{self.id} speaks of the orders {', '.join(map(str, self.orders))}, got {order}"
            )

    def judge(self, **values: Any) -> dict[str, bool]:
        """Each part's truth, given the test's arguments. For a claim of facts, one row of its truth table."""
        try:
            outcome = self.test(**values)
        except AssertionError:
            outcome = False
        parts = dict(outcome) if isinstance(outcome, Mapping) else {WHOLE: outcome}
        if not parts or not all(truth in (True, False) for truth in parts.values()):
            raise QueryError(f"the test of {self.id} must return True, False or iff(...), got {outcome!r}")
        return {part: bool(truth) for part, truth in parts.items()}

    def arguments(self, case: Minor, budget: Budget | None = None) -> dict[str, Any]:
        """What the test reads of one case. Every fact is decided exactly, or `Undecided` is raised."""
        if self.facts is None:
            return {"graph": case.graph, "sides": case.sides}
        budget = budget or Budget()
        return {name: fact.decide(case, budget) for name, fact in self.facts(case.order).items()}

    def outcome(self, case: Minor, budget: Budget | None = None) -> dict[str, bool]:
        """Each part's truth in one case, exactly."""
        return self.judge(**self.arguments(case, budget))


def claim(
    test: Test | None = None,
    /,
    *,
    id: str | None = None,
    graphs: GraphClass = "dags",
    orders: Iterable[int] | None = None,
    max_size: int | None = None,
    disjoint: bool = False,
    symmetry: Symmetry | None = None,
    facts: Mapping[str, Fact] | Callable[[int], Mapping[str, Fact]] | None = None,
) -> Any:
    """Turn a function into a `Claim`. Its docstring is the statement.

    The parameters are either `graph` and `sides`, or names of facts: the standard ones, or those in `facts`.

    >>> @claim(orders=[2, 4])
    ... def even_orders(vanishes, system_as_printed):
    ...     "At even order the printed criterion is right."
    ...     return iff(vanishes, not system_as_printed)
    >>> even_orders.id, even_orders.symmetry_at(4)
    ('even-orders', 'signed')
    """
    for option, value, allowed in (
        ("graphs", graphs, get_args(GraphClass)),
        ("symmetry", symmetry or "none", get_args(Symmetry)),
    ):
        if value not in allowed:
            raise QueryError(f"{option} must be one of {', '.join(allowed)}, got {value!r}")

    def build(function: Test) -> Claim:
        name = id or function.__name__.replace("_", "-")
        return Claim(
            id=name,
            statement=" ".join((inspect.getdoc(function) or name).split()),
            test=function,
            graphs=graphs,
            orders=None if orders is None else tuple(orders),
            max_size=max_size,
            disjoint=disjoint,
            symmetry=symmetry,
            facts=facts if callable(facts) else _facts_read_by(function, {**STANDARD_FACTS, **(facts or {})}),
        )

    return build if test is None else build(test)


def _facts_read_by(test: Test, known: Mapping[str, Fact]) -> Callable[[int], Mapping[str, Fact]] | None:
    names = list(inspect.signature(test).parameters)
    if sorted(names) == ["graph", "sides"]:
        return None
    if not names or not set(names) <= known.keys():
        raise QueryError(
            f"the parameters of {test.__name__} must be (graph, sides) or facts among {', '.join(known)}, "
            f"got ({', '.join(names)})"
        )
    read = {name: known[name] for name in names}
    return lambda order: read
