"""The minors that vanish on a graph, each once, with the reason."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import compress, islice
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np

from symtrek.algebra.decision import decide_minor
from symtrek.algebra.error_bounds import ZeroAtPoints
from symtrek.algebra.screen import Screen
from symtrek.algebra.zero_test import evaluate_minor
from symtrek.display import Displayed
from symtrek.errors import Contradiction, QueryError, Undecided, option
from symtrek.evidence import UNDECIDED, Evidence, unrecorded
from symtrek.expressions.formal import formal_terms
from symtrek.graphs.graph import Graph, GraphLike, as_graph
from symtrek.graphs.json_values import vertices_to_json
from symtrek.graphs.minor import Indices, Minor
from symtrek.implications.candidates import Candidates
from symtrek.limits import MAX_TERMS, TIMEOUT, WORTH_EXPANDING, Budget
from symtrek.names import Vertex
from symtrek.treks.criterion import decide_criterion
from symtrek.treks.reach import Reach
from symtrek.treks.separators import Separator, Sets, search_separator

if TYPE_CHECKING:
    import sympy

_SEPARATORS_KEPT = 1 << 13  # each is a bit in integers that are combined for every minor
_CORES_KEPT = 1 << 16


@dataclass(frozen=True)
class Reason:
    """Why a minor vanishes. Many minors share one reason.

    Attributes
    ----------
    method : str
        "separator", or the search or the algebra that decided it.
    evidence : Evidence
    text : str
        The reason in words.
    sets : tuple of tuples of vertices, or None
        The separator, if there is one.
    """

    method: str
    evidence: Evidence
    text: str
    sets: Sets | None = None

    def to_json(self) -> dict[str, Any]:
        """The reason as a value that `json.dumps` takes."""
        sets = None if self.sets is None else list(map(vertices_to_json, self.sets))
        return {"evidence": self.evidence, "method": self.method, "separator": sets}

    def __hash__(self) -> int:
        return hash(self.text)

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True, slots=True, repr=False)
class Constraint(Displayed):
    """A minor that vanishes identically.

    Attributes
    ----------
    minor : Minor
    sides : tuple of tuples of vertices
    reason : Reason
        Why it vanishes.
    evidence : Evidence
        How that is known.
    """

    minor: Minor
    reason: Reason

    @property
    def sides(self) -> tuple[tuple[Vertex, ...], ...]:
        return self.minor.sides

    @property
    def evidence(self) -> Evidence:
        return self.reason.evidence

    @property
    def separator(self) -> Separator | None:
        """None if the minor vanishes without one, as it can from order 3 on."""
        return None if self.reason.sets is None else Separator(self.minor, self.reason.sets)

    @property
    def polynomial(self) -> sympy.Expr:
        """The minor as a SymPy polynomial in `C[...]` or `N[...]`."""
        from symtrek.expressions.symbols import formal_to_sympy

        return formal_to_sympy(
            formal_terms(self.minor.indices), self.minor.graph.names, moments=self.minor.moments
        )

    def to_json(self) -> dict[str, Any]:
        """The constraint as a value that `json.dumps` takes."""
        return {"sides": list(map(vertices_to_json, self.sides)), **self.reason.to_json()}

    def __repr__(self) -> str:
        return f"{self.minor} = 0  {self.reason}"


class Constraints(Iterator[Constraint]):
    """The vanishing minors of a graph, found as they are asked for. Like any iterator, it can be read once.

    Attributes
    ----------
    graph, order, moments
        What was asked.
    vertices : tuple of vertices
        Those from which the sides are taken.
    """

    def __init__(
        self, graph: Graph, among: Sequence[int], order: int, moments: bool, found: Iterator[Constraint]
    ) -> None:
        self.graph = graph
        self.vertices = tuple([graph.vertices[vertex] for vertex in among])
        self.order = order
        self.moments = moments
        self._found = found

    def __iter__(self) -> Iterator[Constraint]:
        return self._found

    def __next__(self) -> Constraint:
        return next(self._found)

    def __bool__(self) -> NoReturn:
        raise TypeError("constraints are found lazily; use list(...), or next(..., None) for the first one")

    def __eq__(self, other: object) -> bool:
        return bool(self) if isinstance(other, Collection) else self is other

    def __repr__(self) -> str:
        return "<constraints, found lazily; list(...) gives them all>"


def constraints(
    graph: GraphLike,
    order: int = 2,
    size: int = 2,
    *,
    disjoint: bool = False,
    moments: bool = False,
    among: Iterable[Vertex] | None = None,
    max_terms: int = MAX_TERMS,
    timeout: float | None = TIMEOUT,
) -> Constraints:
    """List, lazily, the minors of one order and size that vanish on a graph's model.

    Each comes once, whatever the order within its sides and among those sides that can be interchanged.

    Parameters
    ----------
    graph : Graph or networkx.DiGraph
    order : int
        The number of sides, at most 10.
    size : int
        The number of vertices on each side. Size 1 gives the entries that are zero.
    disjoint : bool
        List only minors with no vertex on two sides. At order 2 and size 2 those are the tetrads.
    moments : bool
        Use the moment tensor N instead of the cumulant tensor C.
    among : list of vertices, optional
        Take the sides from these vertices, latent or not, instead of from all the observed ones.
    max_terms : int
        The most terms in a polynomial on the way.
    timeout : float or None
        The longest wait for the next minor, in seconds, after which `Undecided` is raised.

    Returns
    -------
    iterator of Constraint
        Each has its `.sides`, its `.reason` and its `.polynomial` in the entries.

    Examples
    --------
    >>> list(constraints(Graph([("a", "x"), ("b", "x"), ("x", "y")]), disjoint=True))
    [det C[a,b; x,y] = 0  separated by (∅, {x})]
    """
    graph = as_graph(graph)
    vertices = chosen_vertices(graph, among)
    candidates = Candidates(len(vertices), order, size, disjoint=disjoint)
    fresh_budget = partial(Budget, max_terms=max_terms, timeout=timeout)
    fresh_budget()  # bad limits are refused now, and not at the first step
    found = iter_vanishing(graph, vertices, candidates, moments=moments, fresh_budget=fresh_budget)
    return Constraints(
        graph,
        vertices,
        candidates.order,
        moments,
        (Constraint(Minor(graph, sides, moments), reason) for sides, reason in found),
    )


def chosen_vertices(graph: Graph, among: Iterable[Vertex] | None) -> list[int]:
    if isinstance(among, str):
        raise QueryError(f"{option('among')} must be a list of vertices, got {among!r}")
    return sorted(set(map(graph.index, graph.observed if among is None else among)))


def iter_vanishing(
    graph: Graph,
    among: Sequence[int],
    candidates: Candidates,
    *,
    moments: bool,
    fresh_budget: Callable[[], Budget],
) -> Iterator[tuple[Indices, Reason]]:
    """The sides, as positions in the graph, and the reason; in the order of `candidates`.

    A value at one point rules out the minors that do not vanish. Each of the rest is looked up among the
    answers met so far, and only failing that is searched.
    """
    if candidates.is_empty:
        return
    screen = Screen(graph, among, moments=moments)
    reach = Reach(graph, among, candidates.order, moments=moments)
    known = _Separators(candidates.order, len(graph.vertices))
    inseparable: dict[Hashable, Reason] = {}  # the minors that vanish with no separator, by their cores
    positions = np.array(among, dtype=np.intp)
    place_of = {vertex: place for place, vertex in enumerate(among)}
    budget, answered = fresh_budget(), False
    for batch in candidates.iter_batches():
        if answered:
            budget, answered = fresh_budget(), False
        counts, suspects, screened = screen.suspects(batch, budget)
        last_sides = zip(*positions.take(suspects).tolist(), strict=True)
        for (places, _), count in compress(zip(batch, counts, strict=True), counts):
            sides = tuple([tuple([among[place] for place in side]) for side in places])
            fitting = known.fitting(sides)
            for last in islice(last_sides, count):
                holding = fitting
                for vertex in last:
                    holding &= known.last[vertex]
                if holding:
                    answered = True
                    yield (*sides, last), known.reasons[holding.bit_length() - 1]
                    continue
                if answered:
                    budget, answered = fresh_budget(), False
                ends = [*places, [place_of[vertex] for vertex in last]]
                core = reach.core(ends)
                minor = Minor(graph, (*sides, last), moments)
                reason = inseparable.get(core) or explain(minor, budget)
                if reason is None:
                    if screened:
                        _confirm_nonzero(minor, budget)
                    continue
                if reason.sets is None:
                    if len(inseparable) == _CORES_KEPT:
                        inseparable.clear()
                    inseparable[core] = reason
                else:
                    cuts = [frozenset(map(graph.index, part)) for part in reason.sets]
                    known.add(reason, [[among[end] for end in side] for side in reach.widen(ends, cuts)])
                    fitting = known.fitting(sides)
                answered = True
                yield (*sides, last), reason


def explain(minor: Minor, budget: Budget) -> Reason | None:
    """Why the minor vanishes, or None if it does not."""
    if separator := search_separator(minor, budget=budget):
        return Reason("separator", Evidence.PROVED, f"separated by {separator}", separator.sets)
    criterion = decide_criterion(minor, as_printed=False, budget=budget)
    if criterion.vanishes is not UNDECIDED:
        text = f"no separator, but {criterion}"
        return Reason(criterion.method, Evidence.PROVED, text) if criterion.vanishes else None
    algebra = decide_minor(minor, max_terms=WORTH_EXPANDING, budget=budget)
    if algebra.vanishes is UNDECIDED:
        raise Undecided(f"{minor}: {algebra.limit}")
    text = "no separator, but 0 by exact expansion" if algebra.evidence is Evidence.PROVED else str(algebra)
    return Reason(algebra.method, algebra.evidence, text) if algebra.vanishes else None


def _confirm_nonzero(minor: Minor, budget: Budget) -> None:
    """The screen found a zero where `explain` finds none. Its small prime allows that by chance."""
    with unrecorded():
        found = evaluate_minor(minor, budget=budget)
    if isinstance(found, ZeroAtPoints):
        raise Contradiction(f"{minor} does not vanish by the criterion, but is {found.sentence}")


class _Separators:
    """The separators met so far, each as one bit of a mask.

    For each side and vertex, the mask has the separators that still separate if that side holds the vertex.
    """

    def __init__(self, order: int, vertices: int) -> None:
        self.reasons: list[Reason] = []
        self._holding = [[0] * vertices for _ in range(order)]
        self.last = self._holding[-1]

    def add(self, reason: Reason, ends: list[list[int]]) -> None:
        if len(self.reasons) == _SEPARATORS_KEPT:  # later minors seldom need the older half
            del self.reasons[: _SEPARATORS_KEPT // 2]
            for holding in self._holding:
                holding[:] = [bits >> _SEPARATORS_KEPT // 2 for bits in holding]
        bit = 1 << len(self.reasons)
        self.reasons.append(reason)
        for holding, side in zip(self._holding, ends, strict=True):
            for vertex in side:
                holding[vertex] |= bit

    def fitting(self, sides: Indices) -> int:
        """Those that allow these first sides."""
        bits = -1
        for holding, side in zip(self._holding, sides, strict=False):
            for vertex in side:
                bits &= holding[vertex]
        return bits
