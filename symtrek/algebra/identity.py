"""Users' own expressions in `C[...]`, `N[...]` and the parameters: expanded, or tested for zero."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial
from itertools import tee
from typing import Any

from symtrek.algebra.decision import AlgebraResult, expand_or_evaluate
from symtrek.algebra.error_bounds import ZeroAtPoints
from symtrek.algebra.evaluation import check_expressions, evaluate_at, evaluate_expression
from symtrek.algebra.model import Model
from symtrek.algebra.rank import Rank, RankRelation, rank_of_expressions
from symtrek.algebra.substitution import Substitution
from symtrek.algebra.zero_test import NonzeroAt, iter_random_points
from symtrek.answers import Answer
from symtrek.display import Displayed
from symtrek.errors import TooLarge, Undecided
from symtrek.evidence import UNDECIDED, Evidence, Unknown
from symtrek.expressions.conversion import as_expression, as_expressions
from symtrek.expressions.exported import is_script
from symtrek.expressions.parser import RankQuestion, parse_expression
from symtrek.expressions.text import expression_text
from symtrek.expressions.tree import Entry, Expression, divisors_in
from symtrek.graphs.graph import Graph, GraphLike, as_graph
from symtrek.limits import MAX_TERMS, TIMEOUT, WORTH_EXPANDING, Budget
from symtrek.polynomials.parameters import Parameter
from symtrek.polynomials.rational import Expanded, RationalFunction
from symtrek.wording import describe_vanishing


@dataclass(frozen=True, repr=False, eq=False)
class Identity(Answer, Displayed):
    """Whether an expression, or each of a list of them, is zero on a graph's model.

    Attributes
    ----------
    vanishes : bool or UNDECIDED
        The answer. For an equation it is about the difference of the two sides.
    evidence : Evidence
        How the answer is known.
    algebra : AlgebraResult
        The expansion, or the evaluation.
    graph : Graph
    expression : str
        The question, as text that `identity` reads. Of a list, it is the member that `algebra` is about: the
        first that does not vanish or, if all do, the one for which that is least certain.
    place : int
        The place of that member in the list, counted from 0.
    """

    algebra: AlgebraResult
    graph: Graph
    trees: tuple[Expression, ...] = field(compare=False)
    place: int = 0

    _read_instead = ".vanishes"

    @property
    def vanishes(self) -> bool | Unknown:
        return self.algebra.vanishes

    @property
    def evidence(self) -> Evidence:
        return self.algebra.evidence

    @property
    def expression(self) -> str:
        return expression_text(self.trees[self.place])

    @property
    def headline(self) -> str:
        """The answer and its evidence."""
        subject, count = "the expression", len(self.trees)
        if count > 1:
            one = f"expression {self.place + 1:,} of {count:,}"
            subject = f"each of the {count:,} expressions" if self.vanishes is True else one
        return f"{subject} {describe_vanishing(self.vanishes, self.evidence)}"

    @property
    def divisors_note(self) -> str | None:
        """That the quotients are defined, if there are any."""
        if self.evidence is Evidence.UNDECIDED or not divisors_in(self.trees):
            return None
        return "no denominator vanishes, since each has a nonzero value at a point"

    def to_json(self) -> dict[str, Any]:
        """The result as a value that `json.dumps` takes."""
        listed = {"expressions": len(self.trees), "about": self.place + 1} if len(self.trees) > 1 else {}
        return {**self.algebra.to_json(), **listed}

    def __eq__(self, other: Any) -> bool:
        """Trees compare by identity, so the questions are compared as text."""
        same = super().__eq__(other)
        if same is not True:
            return same
        return list(map(expression_text, self.trees)) == list(map(expression_text, other.trees))

    __hash__ = Answer.__hash__

    def __repr__(self) -> str:
        note = f"\n  quotient   {self.divisors_note}" if self.divisors_note else ""
        return f"{self.headline}\n  algebra    {self.algebra}{note}"


def expand(
    graph: GraphLike, expression: Any, *, max_terms: int = MAX_TERMS, timeout: float | None = TIMEOUT
) -> Expanded:
    """Put a graph's model into an expression, and expand it exactly.

    Parameters
    ----------
    graph : Graph or networkx.DiGraph
    expression : SymPy expression or text
        In `C[...]`, `N[...]` and the parameters. A parameter that the graph lacks is zero, but the weight of
        an edge that the graph has only in the other direction is refused, as is a denominator that vanishes.
    max_terms : int
        The most terms in a polynomial, on the way or at the end. More raise `TooLarge`.
    timeout : float or None
        The seconds after which `Undecided` is raised.

    Returns
    -------
    Polynomial or RationalFunction
        A rational function if the graph has a cycle or the expression has a quotient.

    Examples
    --------
    >>> import symtrek as st
    >>> st.expand(st.parse_graph("1 -> 2"), st.C[1, 1] * st.C[2, 2] - st.C[1, 2] ** 2)
    ε₁₁ε₂₂
    """
    model, tree = Model(as_graph(graph)), as_expression(expression)
    budget = Budget(max_terms=max_terms, timeout=timeout)
    check_expressions(model, [tree], seed=0, budget=budget)
    try:
        return _expanded(model, tree, budget)
    except TooLarge as error:
        raise TooLarge(f"{error}; `identity` tells whether it vanishes without expanding it") from None


def identity(
    graph: GraphLike,
    expression: Any,
    *,
    max_terms: int = WORTH_EXPANDING,
    timeout: float | None = TIMEOUT,
    seed: int = 0,
) -> Identity:
    """Decide whether an expression is zero for all values of a graph's parameters.

    Parameters
    ----------
    graph : Graph or networkx.DiGraph
    expression : SymPy expression or equation, text, or a list of these
        In `C[...]`, `N[...]` and the parameters, with quotients and determinants. A denominator that vanishes
        on the model is refused, as is the weight of an edge that the graph has only in the other direction.
        The text may also be a polynomial or an ideal as `script` writes it for Macaulay2 or Singular.
        What `constraints` and `ideal` found for another graph serves as a list.
    max_terms : int
        An expression that needs more terms is evaluated at random points instead of expanded.
    timeout : float or None
        The seconds after which the answer is undecided.
    seed : int
        The seed of the random points.

    Returns
    -------
    Identity
        `.vanishes` is the answer, and `.evidence` says how it is known.

    Examples
    --------
    >>> import symtrek as st
    >>> st.identity(st.parse_graph("1 -> 2 -> 3; 2 <-> 3"), "l[2,3] = C[1,3]/C[1,2]").vanishes
    True
    """
    model, trees = Model(as_graph(graph)), tuple(as_expressions(expression))
    budget = Budget.for_evaluation(max_terms=max_terms, timeout=timeout)
    try:
        check_expressions(model, trees, seed=seed, budget=budget)
    except Undecided as error:
        return Identity(AlgebraResult(limit=str(error)), model.graph, trees)
    return max(_iter_results(model, trees, max_terms, seed, budget), key=_doubt)


def answer(
    graph: GraphLike, text: str, *, prove: bool, max_terms: int | None, timeout: float | None, seed: int
) -> Identity | Rank | RankRelation:
    """Whatever the text asks. With `prove`, an answer that would be only probable is proved or undecided."""
    question = text if is_script(text) else parse_expression(text)
    if not isinstance(question, RankQuestion):
        terms = max_terms or (MAX_TERMS if prove else WORTH_EXPANDING)
        found = identity(graph, question, max_terms=terms, timeout=timeout, seed=seed)
        if prove and found.evidence is Evidence.PROBABLY_ZERO:
            return replace(
                found, algebra=AlgebraResult(limit=f"{found.algebra.limit}, though it is probably zero")
            )
        return found
    budget = Budget(max_terms=max_terms or MAX_TERMS, timeout=timeout)
    value = rank_of_expressions(as_graph(graph), question.matrix, prove=prove, seed=seed, budget=budget)
    return value if question.relation is None else RankRelation(value, question.relation, question.bound)


def _iter_results(
    model: Model, trees: tuple[Expression, ...], max_terms: int, seed: int, budget: Budget
) -> Iterator[Identity]:
    """The result for each expression, up to the first that does not vanish.

    Once one is only probably zero, so is the list at best. The others are then evaluated first, at points
    that they share, and only one that is not zero there is worth expanding.
    """
    entries: dict[Entry | Parameter, Expanded] = {}
    points, not_expanded = iter_random_points(model, seed, budget), None
    for place, tree in enumerate(trees):
        if not_expanded:
            points, copy = tee(points)
            try:
                if isinstance(found := evaluate_at(model, tree, copy), ZeroAtPoints):
                    yield Identity(AlgebraResult(None, found, not_expanded), model.graph, trees, place)
                    continue
            except Undecided:  # the points may have remembered too much of the earlier expressions
                points = iter_random_points(model, seed, budget)
        if sum(map(len, entries.values())) > max_terms:
            entries.clear()
        algebra = expand_or_evaluate(
            partial(_expanded, model, tree, entries=entries),
            partial(_evaluated, model, tree, seed),
            max_terms=max_terms,
            budget=budget,
        )
        yield Identity(algebra, model.graph, trees, place)
        if algebra.vanishes is False:
            return
        if algebra.evidence is Evidence.PROBABLY_ZERO:
            not_expanded = f"for expression {place + 1:,}, {algebra.limit}"


def _expanded(
    model: Model, tree: Expression, budget: Budget, entries: dict[Entry | Parameter, Expanded] | None = None
) -> Expanded:
    value = Substitution(model, budget, entries).expand(tree)
    return value if model.graph.is_acyclic else RationalFunction.of(value)


def _evaluated(model: Model, tree: Expression, seed: int, budget: Budget) -> NonzeroAt | ZeroAtPoints:
    return evaluate_expression(model, tree, seed=seed, budget=budget)


def _doubt(result: Identity) -> Fraction:
    """How much a member of a list speaks against the whole list vanishing."""
    evaluation = result.algebra.evaluation
    if isinstance(evaluation, ZeroAtPoints):
        return evaluation.error_bound
    return Fraction({True: 0, UNDECIDED: 1, False: 2}[result.vanishes])
