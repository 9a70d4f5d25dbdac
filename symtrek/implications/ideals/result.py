"""`ideal`: every constraint of a model up to a degree."""

from __future__ import annotations

import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import takewhile
from typing import Any

from symtrek.answers import Answer
from symtrek.display import Displayed
from symtrek.errors import TooLarge, Undecided, option
from symtrek.evidence import Evidence, record_error_bound, rounded_up
from symtrek.graphs.graph import Graph, GraphLike, as_graph
from symtrek.graphs.json_values import graph_to_json
from symtrek.implications.dimension import (
    Dimension,
    checked_orders,
    count_parameters,
    dimension_among,
    how_known,
    observed_positions,
    orders_in_words,
)
from symtrek.implications.ideals.coverage import Coverage
from symtrek.implications.ideals.generator import Generators, OfOneDegree
from symtrek.implications.ideals.polynomial_list import PolynomialList
from symtrek.implications.ideals.search import IdealSearch, Progress
from symtrek.implications.ideals.work import HIGHEST_DEGREE
from symtrek.limits import MAX_TERMS, TIMEOUT, Budget
from symtrek.validation import check_whole_number
from symtrek.wording import counted

# If no degree is given, the search stops before one that would take more than this share of the timeout.
_SHARE_OF_TIME = 1 / 4
_SHOWN = 20


@dataclass(frozen=True, repr=False, eq=False)
class Ideal(Answer, Displayed):
    """Minimal generators, up to a degree, of the ideal of the polynomials that vanish on a model.

    Once the generators vanish, it is proved that they generate every such polynomial up to `degree`, and that
    none can be left out. Nothing is claimed of higher degrees.

    Attributes
    ----------
    generators : sequence of Generator
        By degree, and within a degree the shortest first.
    counts : dict
        Their number in each degree from 1 to `degree`.
    degree : int
        The degree that was reached.
    covered, codimension : int
        The rank of the generators' Jacobian at a point of the model, and the model's degrees of freedom. Even
        if the two are equal, the ideal may need more generators.
    dimension : Dimension
        That of the model, with its own evidence.
    evidence : Evidence
        How it is known that the generators vanish.
    error_bound : Fraction
        A bound on the chance that any of them does not.
    limit : str or None
        If no degree was asked for, what ended the search before all degrees of freedom were covered.
    graph, orders
        The question.
    """

    dimension: Dimension
    degree: int
    generators: Generators = field(hash=False)
    counts: dict[int, int] = field(hash=False)
    covered: int
    error_bound: Fraction
    limit: str | None
    degree_was_given: bool = field(compare=False)

    _read_instead = ".generators or .counts"

    @property
    def graph(self) -> Graph:
        return self.dimension.graph

    @property
    def orders(self) -> tuple[int, ...]:
        return self.dimension.orders

    @property
    def codimension(self) -> int:
        return self.dimension.codimension

    @property
    def evidence(self) -> Evidence:
        return Evidence.PROBABLY_ZERO if self.error_bound else Evidence.PROVED

    @property
    def headline(self) -> str:
        """The answer and its evidence, to follow "the ideal has"."""
        count = len(self.generators)
        found = counted(count, "minimal generator") if count else "no generator"
        orders = orders_in_words(self.orders)
        return f"{found} up to degree {self.degree}, at {orders} ({how_known(self.error_bound)})"

    @property
    def remarks(self) -> dict[str, str]:
        """What is known and what is not, as sentences, each under a short heading."""
        said = {}
        if self.generators:
            counts = [f"{count:,} of degree {degree}" for degree, count in self.counts.items() if count]
            said["degrees"] = f"the list has {', '.join(counts)}"
            only_entries = self.counts[1] == len(self.generators)
            said["vanishing"] = "each is zero " + (
                "as it has no trek" if only_entries else "by exact expansion"
            )
            complete = f"they generate every constraint up to degree {self.degree}, and none is redundant"
            if self.error_bound:
                chance = f"chance of error at most {rounded_up(self.error_bound)}"
                said["vanishing"] = f"each is zero at fresh random points ({chance})"
                complete = f"if so, {complete}"
            said["complete"] = f"{complete} (proved)"
        if not self.codimension:
            return said | {"covered": "the model has no degrees of freedom, so no degree has a constraint"}
        freedom = f"{counted(self.codimension, 'degree')} of freedom"
        if self.dimension.error_bound and self.covered < self.codimension:  # if they are equal, it is proved
            freedom = f"probably {freedom}"
        said["covered"] = f"the list covers {self.covered:,} of the model's {freedom}"
        if self.limit:
            said["stopped"] = f"the search stopped at a limit: {self.limit}"
        elif not self.degree_was_given:
            said["stopped"] = "the search stopped because all degrees of freedom are covered"
        return said | {"beyond": "higher degrees were not searched, and may hold more generators"}

    def summary_json(self) -> dict[str, Any]:
        """The JSON without the generators."""
        return {
            "degree": self.degree,
            "counts": [{"degree": degree, "count": count} for degree, count in self.counts.items()],
            "evidence": self.evidence,
            "error_bound": rounded_up(self.error_bound),
            "covered": self.covered,
            "codimension": self.codimension,
            "dimension": self.dimension.value,
            "dimension_error_bound": rounded_up(self.dimension.error_bound),
            "limit": self.limit,
            "orders": list(self.orders),
            "graph": graph_to_json(self.graph),
        }

    def to_json(self) -> dict[str, Any]:
        """The result as a value that `json.dumps` takes."""
        return {"generators": [generator.to_json() for generator in self.generators], **self.summary_json()}

    def summary(self) -> str:
        """The text without the generators."""
        remarks = [f"  {heading:11}{words}" for heading, words in self.remarks.items()]
        return "\n".join([f"the ideal has {self.headline}", *remarks])

    def __repr__(self) -> str:
        lines = [generator.line for generator in self.generators[:_SHOWN]]
        if len(self.generators) > _SHOWN:
            lines.append(f"... and {len(self.generators) - _SHOWN:,} more in .generators")
        return "\n".join([*lines, self.summary()])


def ideal(
    graph: GraphLike,
    orders: Iterable[int] = (2,),
    degree: int | None = None,
    *,
    prove: bool = False,
    max_terms: int = MAX_TERMS,
    timeout: float | None = TIMEOUT,
    seed: int = 0,
) -> Ideal:
    """Find every polynomial constraint, up to a degree, that a graph puts on its observed cumulants.

    Parameters
    ----------
    graph : Graph or networkx.DiGraph
        It may have latent vertices, multidirected edges and cycles.
    orders : list of int
        The orders of the cumulants. One constraint may combine several.
    degree : int, optional
        The highest degree. One that is out of reach raises `TooLarge` at once. Without it, the search goes up
        until the generators cover all the degrees of freedom, or until the next degree is out of reach.
    prove : bool
        Expand each generator exactly, instead of only testing it at random points.
    max_terms : int
        The most monomials to search in one degree, and the most terms in a list or an expansion.
    timeout : float or None
        The seconds that the search may take. If `degree` is not reached by then, `Undecided` is raised.
    seed : int
        The seed of the points at which the generators are tested. The list does not depend on it.

    Returns
    -------
    Ideal
        `.generators` are the minimal generators, `.counts` their numbers by degree, and `.evidence` says how
        it is known that they vanish.

    Examples
    --------
    >>> import symtrek as st
    >>> found = st.ideal(st.parse_graph("1 -> 2"), orders=[2, 3], degree=3)
    >>> found.counts, found.covered, found.codimension
    ({1: 0, 2: 3, 3: 0}, 2, 2)
    >>> found.generators[0]
    C[1,1]*C[1,1,2] - C[1,2]*C[1,1,1]
    """
    budget = PausingBudget(max_terms=max_terms, timeout=timeout)
    question = IdealQuestion(as_graph(graph), orders, degree, prove=prove, seed=seed, budget=budget)
    while question.next_degree() is not None:
        pass
    return question.answer()


class PausingBudget(Budget):
    """A budget from which the time between two steps can be left out."""

    __slots__ = ()

    def postpone(self, seconds: float) -> None:
        self._deadline += seconds


class IdealQuestion:
    """One call of `ideal` in steps, so that the generators can be written while the search goes on."""

    def __init__(
        self,
        graph: Graph,
        orders: Iterable[int],
        degree: int | None,
        *,
        prove: bool,
        seed: int,
        budget: PausingBudget,
    ) -> None:
        checked, observed = checked_orders(orders), observed_positions(graph)
        self._degree = None if degree is None else check_whole_number(option("degree"), degree, 1)
        self._prove, self._budget = prove, budget
        self._search = IdealSearch(graph, observed, checked, seed=seed, budget=budget)
        self._observed, self._orders, self._seed = observed, checked, seed
        self._found: list[OfOneDegree] = []
        self._coverage: Coverage | None = None
        self._covered = 0
        self._limit: str | None = None
        if self._degree is not None:
            self._refuse_out_of_reach(self._degree)
        self._codimension = self._dimension.codimension
        self._last_step = time.perf_counter()

    def next_degree(self, progress: Progress | None = None) -> OfOneDegree | None:
        """The generators of the next degree, tested and perhaps proved, or None if the search is over."""
        if not self._goes_on():
            return None
        # Only the time spent here counts, so that a slow reader of the list does not change it.
        self._budget.postpone(time.perf_counter() - self._last_step)
        try:
            self._found.append(self._search_next_degree(progress))
        except Undecided as error:
            degree = len(self._found) + 1
            if self._degree is not None or degree == 1:
                raise type(error)(f"degree {degree} was not finished: {error}") from None
            self._limit = f"degree {degree} was not finished, as {error}"
            return None
        self._last_step = time.perf_counter()
        return self._found[-1]

    def answer(self) -> Ideal:
        """The result, as far as the search has gone."""
        is_probable = not self._prove and any(map(len, self._found[1:]))
        if error_bound := self._search.error_bound * is_probable:
            record_error_bound(error_bound)
        counts = {found.degree: len(found) for found in self._found}
        return Ideal(
            self._dimension,
            len(counts),
            Generators(self._found),
            counts,
            self._covered,
            error_bound,
            self._limit,
            self._degree is not None,
        )

    @cached_property
    def _dimension(self) -> Dimension:
        return dimension_among(self._search.graph, self._observed, self._orders, self._seed, self._budget)

    def _refuse_out_of_reach(self, degree: int) -> None:
        """Raise `TooLarge`, unless the nonzero cumulants are algebraically independent and need no search."""
        search, seconds = self._search, self._budget.timeout
        count, parameters = len(search.nonzero), count_parameters(search.graph, self._orders, self._budget)
        if degree <= HIGHEST_DEGREE and count <= parameters and count == self._dimension.value:
            return
        if why := search.obstacle(degree, seconds):
            fitting = takewhile(lambda lower: not search.obstacle(lower, seconds), range(1, degree))
            raise TooLarge(f"{why}; degree {max(fitting)} would fit")

    def _is_known_whole(self) -> bool:
        """Whether no higher degree can hold a generator.

        The zero entries aside, the ideal is prime. So it is principal if its height is at most 1.
        """
        height = len(self._search.nonzero) - self._dimension.value
        return bool(self._found) and height <= 1 and height == sum(map(len, self._found[1:]))

    def _goes_on(self) -> bool:
        if self._degree is not None:
            return len(self._found) < self._degree
        if self._found and self._covered == self._codimension:
            return False
        self._limit = self._search.obstacle(len(self._found) + 1, self._budget.timeout * _SHARE_OF_TIME)
        return self._limit is None

    def _search_next_degree(self, progress: Progress | None) -> OfOneDegree:
        search, degree = self._search, len(self._found) + 1
        if self._is_known_whole():
            return OfOneDegree(search.graph, [], PolynomialList.of([], degree))
        found = search.next_degree(progress)
        if self._prove and degree > 1:
            from symtrek.implications.ideals.proving import prove_vanishing

            prove_vanishing(found, self._budget, progress)
        if degree == 1:
            self._covered = len(found)
        elif len(found) and self._covered < self._codimension:
            zeros, variables = len(self._found[0]), search.variables
            self._coverage = self._coverage or Coverage(variables.model, variables.indices, self._budget)
            self._coverage.add(found.polynomials, self._codimension - zeros)
            self._covered = zeros + self._coverage.rank
        return found
