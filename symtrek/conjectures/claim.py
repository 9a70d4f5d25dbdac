"""One notion of a claim, for the paper's statements and for users' conjectures alike."""

from __future__ import annotations

import inspect
import os
import pickle
from collections.abc import Callable, Iterable, Mapping, Set
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal, NamedTuple, TypeAlias, overload

from symtrek.algebra.expander import expand_minor
from symtrek.certificates import JsonObject, certificate, rechecked, truth_shown
from symtrek.conjectures.claim_options import (
    SideSymmetry,
    at_order,
    check_facts,
    check_symmetry,
    facts_at,
    facts_read_by,
    parameters_of,
)
from symtrek.conjectures.facts import STANDARD_FACTS, Fact, Vanishes
from symtrek.conjectures.truth_values import TruthOfParts, truth_of_side, truths_by_part
from symtrek.conjectures.user_code import ClaimError, ClaimFolder, briefly, call, pickle_with_code
from symtrek.errors import Contradiction, QueryError, option
from symtrek.graphs.graph import GraphLike, as_graph
from symtrek.graphs.minor import Minor, Sides
from symtrek.limits import Budget
from symtrek.names import Vertex
from symtrek.validation import check_whole_number

GraphClass: TypeAlias = Literal["dags", "mixed", "latent", "polytrees", "admgs", "digraphs", "dmgs"]
#: What one graph of each class is called, and what several are.
CLASS_NAMES: dict[GraphClass, tuple[str, str]] = {
    "dags": ("DAG", "DAGs"),
    "mixed": ("mixed graph", "mixed graphs"),
    "latent": ("DAG with latent marks", "DAGs with latent marks"),
    "polytrees": ("polytree", "polytrees"),
    "admgs": ("ADMG", "ADMGs"),
    "digraphs": ("directed graph", "directed graphs"),
    "dmgs": ("directed mixed graph", "directed mixed graphs"),
}
#: The classes whose graphs may have directed cycles.
CYCLIC_CLASSES: tuple[GraphClass, ...] = ("digraphs", "dmgs")

#: What a test returns: one truth value, or one for each named part of the statement.
Truths: TypeAlias = bool | Mapping[str, bool]
Test: TypeAlias = Callable[..., Truths]

WHOLE = "statement"  # the name of the only part of a claim whose test returns a bool

_GENERAL_FACTS = {name: fact for name, fact in STANDARD_FACTS.items() if not name.startswith("separator")}


def iff(left: bool, right: bool) -> dict[str, bool]:
    """State that `left` holds if and only if `right` does, so that a search reports each direction apart.

    Parameters
    ----------
    left, right : bool
        The truth of the two statements in one case.

    Returns
    -------
    dict
        Whether "if" holds (`right` implies `left`), and whether "only if" does. As a truth value, it is true
        when both hold.

    Examples
    --------
    >>> import symtrek as st
    >>> st.iff(False, True)
    {'if': False, 'only if': True}
    """
    left, right = truth_of_side(left), truth_of_side(right)
    return TruthOfParts({"if": left or not right, "only if": right or not left})


@dataclass(frozen=True, slots=True)
class GraphCase(Minor):
    """A case of a claim about a graph alone. It has no sides, so its order and its size are 0."""

    indices: tuple[()] = ()

    @property
    def size(self) -> int:
        return 0

    def restricted_to(self, kept: Set[Vertex]) -> GraphCase:
        any_entry = Minor.of(self.graph, [[next(iter(kept))]] * 2)
        return GraphCase(any_entry.restricted_to(kept).graph)

    def __str__(self) -> str:
        return str(self.graph)


#: A graph with its sides, or the arguments of a test that is about something else.
Instance: TypeAlias = Minor | Mapping[str, Any]


class Instances(NamedTuple):
    """The range of a claim that is not about every graph of a class."""

    description: str
    items: tuple[Instance, ...] = ({},)
    complete: bool = True  # whether the statement speaks of these alone, so that checking them confirms it


@dataclass(frozen=True, repr=False, eq=False)
class Claim:
    """A statement, the cases that it ranges over, and a test of one case. The decorator `claim` builds one.

    Its attributes are the options of `claim`, with `statement` for the docstring and `test` for the function.
    Call it on a graph and sides to test that one case, or on a graph if `about_graph` says that it is about
    a graph alone.

    Examples
    --------
    >>> import symtrek as st
    >>> st.find_claim("theorem-18")(st.parse_graph("1 -> 2 -> 3"), [[2, 3], [1, 2], [1, 2]])
    False
    """

    id: str
    statement: str
    test: Test
    graphs: GraphClass
    orders: tuple[int, ...] | None  # None: every order from `min_order` on
    min_order: int
    max_size: int | None  # 1 for a statement about entries; None: sides of any size
    disjoint: bool  # whether only pairwise disjoint sides count
    symmetry: SideSymmetry | Callable[[int], SideSymmetry] | None  # None: whatever follows from its facts
    facts: Callable[[int], Mapping[str, Fact]] | None  # by order; None when the test takes graph and sides
    instances: Instances | None  # None: every graph of the class, with every choice of sides
    note: str  # a few words for the table of `verify`
    denies: Claim | None = None  # set if the statement is that this other claim has a counterexample
    reads_labels: bool | None = None  # None: it may, for all that is known
    folder: ClaimFolder | None = None  # set if it was loaded from a file
    about_graph: bool = False  # whether the test takes a graph alone; searches then use the order 0
    # Functions do not compare equal after pickling, so a claim and its copies are known by this token.
    _token: bytes = field(init=False, default_factory=partial(os.urandom, 16))

    def __eq__(self, other: object) -> bool:
        return self._token == other._token if isinstance(other, Claim) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._token)

    def __deepcopy__(self, memo: object) -> Claim:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        """`pickle` cannot find a function under a decorator by its name, so the code goes along."""
        with self.imports():
            return self._reduce_by_id() or (pickle.loads, (pickle_with_code(self, self.test),))

    def _reduce_by_fields(self) -> tuple[Any, ...]:
        return self._reduce_by_id() or (object.__new__, (Claim,), vars(self))

    def _reduce_by_id(self) -> tuple[Any, ...] | None:
        from symtrek.conjectures.catalogue import find_claim, is_from_paper

        return (find_claim, (self.id,)) if is_from_paper(self) else None

    def imports(self) -> AbstractContextManager[None]:
        """A block in which imports find the modules beside the claim's file."""
        return self.folder or nullcontext()

    def __call__(self, graph: GraphLike, sides: Sides = ()) -> bool:
        """Whether the claim holds for this graph and these sides."""
        self.check_order(None if self.about_graph else Minor.of(graph, sides).order)
        return all(self.outcome(self.case(graph, sides)).values())

    def __repr__(self) -> str:
        return f"<Claim {self.id}: {self.statement}>"

    def case(self, graph: GraphLike, sides: Sides = ()) -> Minor:
        if self.about_graph:
            if len(sides):
                raise QueryError(f"{self.id} is about a graph alone, so it takes no sides")
            return self._in_range(GraphCase(as_graph(graph)))
        return self._in_range(Minor.of(graph, sides, moments=self.reads_moments(len(sides))))

    def _in_range(self, case: Minor) -> Minor:
        if not case.graph.is_acyclic and self.graphs not in CYCLIC_CLASSES:
            raise QueryError(
                f"{self.id} is about {CLASS_NAMES[self.graphs][1]}, which have no directed cycle, "
                "and this graph has one"
            )
        return case

    def reads_moments(self, order: int) -> bool:
        """Whether moments are what its cases should be shown with."""
        return self.facts is not None and any(fact.moments for fact in self.facts(order).values())

    def symmetry_at(self, order: int) -> SideSymmetry:
        if self.symmetry is not None:
            given = self.symmetry
            return check_symmetry(at_order(given, "symmetry", self.id, order) if callable(given) else given)
        if self.facts is None:
            return "none"
        return "signed" if all(fact.is_symmetric for fact in self.facts(order).values()) else "sets"

    def orders_up_to(self, highest: int) -> tuple[int, ...]:
        """The orders that it lists or, if it lists none, those up to `highest`, and at least one."""
        if self.about_graph:
            return (0,)
        return self.orders or tuple(range(self.min_order, max(highest, self.min_order) + 1))

    def check_order(self, order: int | None) -> int:
        """The order as a plain int, if the claim speaks of every graph of its class at that order."""
        if self.denies is not None:
            raise QueryError(
                f"{self.id} says that {self.denies.id} has a counterexample; search that instead"
            )
        if self.instances is not None:
            raise QueryError(f"{self.id} is about {self.instances.description}; use verify for it")
        if self.about_graph:
            if order:
                raise QueryError(f"{self.id} is about a graph alone, so it takes no {option('order')}")
            return 0
        if order is None:
            raise QueryError(f"{self.id} is about a graph with sides, so it needs {option('order')}")
        order = check_whole_number(f"the order for {self.id}", order, self.min_order)
        if self.orders is not None and order not in self.orders:
            orders = " or ".join(map(str, self.orders))
            raise QueryError(f"order must be {orders} for {self.id}, got {order}")
        return order

    def judge(self, arguments: Mapping[str, Any]) -> dict[str, bool]:
        """Each part's truth, given the test's arguments. For a claim of facts, one row of its truth table."""

        def describe(error: str) -> str:
            given = ", ".join(f"{name}={value!r}" for name, value in arguments.items())
            return f"the test of {self.id} raised {error} on {given}"

        with self.imports():
            returned = call(lambda: self.test(**arguments), describe)
        return truths_by_part(returned, WHOLE, self.id)

    def inconsistent_on(self, case: Minor) -> ClaimError:
        """The error for a test that gave two answers in one case."""
        return ClaimError(
            f"the test of {self.id} failed on {case.as_arguments()} and held when it was run again; "
            "it must give the same answer each time"
        )

    def arguments(
        self, case: Instance, budget: Budget | None = None, *, expand: bool = False
    ) -> dict[str, Any]:
        """What the test reads of one case. Every fact is decided exactly, or `Undecided` is raised.

        With `expand`, a minor is expanded even where a nonzero value at a point would decide it.
        """
        if not isinstance(case, Minor):
            return dict(case)
        self._in_range(case)
        if self.about_graph:
            return {"graph": case.graph}
        if self.facts is None:
            return {"graph": case.graph, "sides": case.sides}
        budget = budget or Budget()
        return {
            name: expand_minor(fact.minor(case), budget).is_zero
            if expand and type(fact) is Vanishes
            else fact.decide(case, budget)
            for name, fact in self.facts(case.order).items()
        }

    def outcome(self, case: Instance, budget: Budget | None = None) -> dict[str, bool]:
        """Each part's truth in one case."""
        return self.judge(self.arguments(case, budget))

    def check_certifiable(self) -> None:
        """Refuse unless the claim reads named facts, since only then do any facts imply that it fails."""
        if self.facts is None:
            raise QueryError(
                f"a counterexample to {self.id} has no certificate, since its test may compute anything from "
                f"the graph{' and the sides' * (not self.about_graph)}; "
                "a claim that reads named facts, such as vanishes, has one"
            )

    def certificate(self, case: Minor, *, refutes: str | None = None) -> JsonObject:
        """The facts that the test reads in this case, with their witnesses.

        `refutes` names a part of the claim. The certificate is then given only if that part fails on the
        truth values that its entries show, and the rechecker confirms them. Without `refutes`, a test of the
        graph and sides themselves gets the determinants and the systems of both tensors.
        """
        self._in_range(case)
        if refutes is not None or self.about_graph:
            self.check_certifiable()
        facts = _GENERAL_FACTS if self.facts is None else self.facts(case.order)
        budget = Budget()
        shown = {name: fact.certify(case, budget) for name, fact in facts.items()}
        entries = {repr(entry): entry for some in shown.values() for entry in some}.values()
        if refutes is None:
            return certificate(case, entries)
        if self.judge({name: truth_shown(some) for name, some in shown.items()}).get(refutes, True):
            if self.outcome(case, budget).get(refutes, True):
                raise QueryError(f"{case} does not refute the part {refutes!r} of {self.id}")
            raise Contradiction(f"{case} refutes {self.id}, but the facts of its certificate do not")
        label = self.id if refutes == WHOLE else (self.id, refutes)
        return rechecked(certificate(case, entries, refutes=label))


@overload
def claim(test: Test, /, **options: Any) -> Claim: ...
@overload
def claim(**options: Any) -> Callable[[Test], Claim]: ...
def claim(  # type: ignore[misc]  # the overloads do not repeat the options
    test: Test | None = None,
    /,
    *,
    id: str | None = None,
    graphs: GraphClass = "dags",
    orders: Iterable[int] | None = None,
    min_order: int = 2,
    max_size: int | None = None,
    disjoint: bool = False,
    symmetry: SideSymmetry | Callable[[int], SideSymmetry] | None = None,
    facts: Mapping[str, Fact] | Callable[[int], Mapping[str, Fact]] | None = None,
    reads_labels: bool | None = None,
    instances: Instances | None = None,
    note: str = "",
) -> Any:
    """Turn a function into a `Claim`, for `falsify`, `sweep` and `verify`. Its docstring is the statement.

    Parameters
    ----------
    test : function
        Its parameters are `graph` alone, or `graph` and `sides`, or names of facts: `vanishes`, `system`,
        `separator`, `moment_vanishes`, `split_system`, the forms `system_as_printed`, `separator_as_printed`
        and `split_system_as_printed`, or the keys of `facts`. It returns a bool, or a dict with a bool for
        each part of the statement, as `iff` does. A test of `graph` alone takes no option about sides.
    id : str, optional
        Its name in reports. By default that of the function, with hyphens.
    graphs : {"dags", "mixed", "latent", "polytrees", "admgs", "digraphs", "dmgs"}
        The class of graphs that it speaks of, as in `iter_graphs`. The last two allow directed cycles.
    orders : list of int, optional
        The numbers of sides that it speaks of. By default, all from `min_order` on.
    min_order : int
        The lowest order, if `orders` is not given.
    max_size : int, optional
        The most vertices in a side: 1 for a statement about entries.
    disjoint : bool
        Whether only pairwise disjoint sides count.
    symmetry : {"none", "sets", "signed"} or a function of the order, optional
        What a sweep may skip: nothing, the order within a side, or that and exchanges of signed sides. By
        default, whatever is safe.
    facts : dict or a function of the order, optional
        Further facts by name, such as `{"last_two": Vanishes(sides=(1, 2))}`.
    reads_labels : bool, optional
        Whether the test depends on the labels of the vertices. An exhaustive search tries every labelling
        if True, and one if False. By default it tries all in a small range, and a sample in a large one.
    instances : Instances, optional
        For a statement about particular cases only, such as the paper's examples.
    note : str
        A few words for the table of `verify`.

    Returns
    -------
    Claim
        Or, if only options are given, a decorator that returns one.

    Examples
    --------
    >>> import symtrek as st
    >>> @st.claim(orders=[2, 4])
    ... def even_orders(vanishes, system_as_printed):
    ...     "At even order the printed criterion is right."
    ...     return st.iff(vanishes, not system_as_printed)
    >>> st.sweep(even_orders, order=4, vertices=3, size=2).counterexamples
    0
    """
    check_graph_class(graphs, "graphs")
    if symmetry is not None and not callable(symmetry):
        check_symmetry(symmetry)
    if orders is not None and not (isinstance(orders, Iterable) and (orders := tuple(orders))):
        raise QueryError(f"orders must be a list of whole numbers, 2 or more, got {orders!r}")
    listed = None if orders is None else tuple(check_whole_number("each of orders", k, 2) for k in orders)
    min_order = check_whole_number("min_order", min_order, 2)
    if max_size is not None:
        max_size = check_whole_number("max_size", max_size, 1)
    if facts is not None and (isinstance(facts, type) or not callable(facts)):
        facts = check_facts(facts)

    def build(function: Test) -> Claim:
        if not callable(function):
            raise QueryError(f"claim takes a function, and its options by keyword, got {briefly(function)}")
        name = id or getattr(function, "__name__", type(function).__name__).replace("_", "-")
        about_graph = instances is None and parameters_of(function) == ["graph"]
        if about_graph:
            about_sides = {
                "orders": listed,
                "min_order": min_order != 2,
                "max_size": max_size,
                "disjoint": disjoint,
                "symmetry": symmetry,
                "facts": facts,
            }
            if given := [keyword for keyword, value in about_sides.items() if value]:
                raise QueryError(f"{name} is about a graph alone, so it takes no {given[0]}")
            read: Callable[[int], Mapping[str, Fact]] | None = None
        elif callable(facts):
            read = partial(facts_at, facts, name, {})
        elif instances is None or isinstance(instances.items[0], Minor):
            read = facts_read_by(function, name, {**STANDARD_FACTS, **(facts or {})})
        else:
            read = None
        return Claim(
            id=name,
            statement=" ".join((inspect.getdoc(function) or name).split()),
            test=function,
            graphs=graphs,
            orders=listed,
            min_order=min_order,
            max_size=max_size,
            disjoint=bool(disjoint),
            symmetry=symmetry,
            facts=read,
            instances=instances,
            note=note,
            reads_labels=None if reads_labels is None else bool(reads_labels),
            about_graph=about_graph,
        )

    return build if test is None else build(test)


def check_graph_class(graph_class: GraphClass, keyword: str = "the class of graphs") -> GraphClass:
    if not isinstance(graph_class, str) or graph_class not in CLASS_NAMES:
        raise QueryError(f"{keyword} must be one of {', '.join(CLASS_NAMES)}, got {briefly(graph_class)}")
    return graph_class
