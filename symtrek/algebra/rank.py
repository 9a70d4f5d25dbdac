"""The generic rank of a matrix of expressions in the model's entries and parameters."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import total_ordering
from itertools import product
from typing import Any

from flint import nmod_mat

from symtrek.algebra.echelon import pivot_columns
from symtrek.algebra.error_bounds import ZeroAtPoints, points_needed
from symtrek.algebra.evaluation import bounds_for, check_expressions, residues
from symtrek.algebra.model import Model
from symtrek.algebra.substitution import Substitution
from symtrek.algebra.zero_test import iter_random_points
from symtrek.answers import Answer
from symtrek.display import Displayed
from symtrek.errors import TooLarge
from symtrek.evidence import Evidence, record_error_bound
from symtrek.expressions.conversion import as_matrix
from symtrek.expressions.tree import Entry, Matrix, compute, determinant, shape_of, variable
from symtrek.graphs.graph import Graph, GraphLike, as_graph
from symtrek.limits import MAX_TERMS, TIMEOUT, Budget

_RELATIONS = {"=": operator.eq, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


@total_ordering
@dataclass(frozen=True, repr=False, eq=False)
class Rank(Displayed):
    """The generic rank of a matrix on a graph's model. It compares with numbers as its `value` does.

    Attributes
    ----------
    value : int
        The rank. It is always proved as a lower bound, and `evidence` says how the upper bound is known.
    shape : pair of int
        The numbers of rows and columns of the matrix.
    rows, columns : tuple of int
        The places, counted from 0, of a minor of that size which is not zero.
    evaluation : ZeroAtPoints or None
        The evidence that the larger minors vanish, unless that is proved.
    graph : Graph
    """

    graph: Graph
    matrix: Matrix = field(repr=False)
    rows: tuple[int, ...] = ()
    columns: tuple[int, ...] = ()
    evaluation: ZeroAtPoints | None = None

    @property
    def shape(self) -> tuple[int, int]:
        return shape_of(self.matrix)

    @property
    def value(self) -> int:
        return len(self.rows)

    @property
    def evidence(self) -> Evidence:
        """How the upper bound is known: "probably zero" is said of the larger minors."""
        return Evidence.PROVED if self.evaluation is None else Evidence.PROBABLY_ZERO

    @property
    def method(self) -> str:
        """The computation that gave the upper bound."""
        if self.value == min(self.shape):
            return "full rank at a point"
        return "exact expansion" if self.evaluation is None else "rank at random points"

    @property
    def headline(self) -> str:
        """The answer and its evidence."""
        return f"rank {self.value} ({'proved' if self.evaluation is None else 'probable'})"

    @property
    def reasons(self) -> dict[str, str]:
        """Why the rank is "at least" and "at most" its value, in the words that text and LaTeX share."""
        reasons = {}
        if self.value:
            rows, columns = (",".join(str(i + 1) for i in chosen) for chosen in (self.rows, self.columns))
            plural = "s" * (self.value > 1)
            reasons["at least"] = f"the minor on row{plural} {rows} and column{plural} {columns} is not zero"
        if self.value == min(self.shape):
            above = f"the matrix is {self.shape[0]} × {self.shape[1]}"
        else:
            how = "zero, by exact expansion" if self.evaluation is None else self.evaluation.sentence
            above = f"every larger minor is {how}"
        return {**reasons, "at most": above}

    def to_json(self) -> dict[str, Any]:
        """The result as a value that `json.dumps` takes. Rows and columns count from 1, as in text."""
        return {
            "rank": self.value,
            "evidence": self.evidence,
            "method": self.method,
            "shape": list(self.shape),
            "rows": [i + 1 for i in self.rows],
            "columns": [j + 1 for j in self.columns],
            "evaluation": None if self.evaluation is None else self.evaluation.to_json(),
        }

    def __index__(self) -> int:
        return self.value

    def __bool__(self) -> bool:
        return self.value > 0

    def __eq__(self, other: object) -> bool:
        return self.value == (other.value if isinstance(other, Rank) else other)

    def __lt__(self, other: Any) -> Any:
        return self.value < (other.value if isinstance(other, Rank) else other)

    def __hash__(self) -> int:
        return hash(self.value)

    def __repr__(self) -> str:
        return "\n".join([self.headline, *(f"  {bound:11}{why}" for bound, why in self.reasons.items())])


@dataclass(frozen=True, repr=False, eq=False)
class RankRelation(Answer, Displayed):
    """A rank held against a number, as in `rank(...) <= 1`."""

    rank: Rank
    relation: str
    bound: int

    _read_instead = ".holds"

    @property
    def holds(self) -> bool:
        return self._holds_for(self.rank.value)

    @property
    def evidence(self) -> Evidence:
        """The lower bound on the rank is always proved, and may settle the matter alone."""
        possible = range(self.rank.value, min(self.rank.shape) + 1)
        return Evidence.PROVED if len(set(map(self._holds_for, possible))) == 1 else self.rank.evidence

    @property
    def headline(self) -> str:
        how = "proved" if self.evidence is Evidence.PROVED else "probable"
        return f"rank {self.relation} {self.bound} is {str(self.holds).lower()} ({how})"

    def _holds_for(self, rank: int) -> bool:
        return bool(_RELATIONS[self.relation](rank, self.bound))

    def to_json(self) -> dict[str, Any]:
        question = {"relation": self.relation, "bound": self.bound}
        return {"holds": self.holds, "evidence": self.evidence, **question, "matrix": self.rank.to_json()}

    def __repr__(self) -> str:
        return f"{self.headline}\n{self.rank}"


def rank(
    graph: GraphLike,
    matrix: Any,
    *,
    prove: bool = False,
    max_terms: int = MAX_TERMS,
    timeout: float | None = TIMEOUT,
    seed: int = 0,
) -> Rank:
    """Find the rank that a matrix of cumulants has for almost all values of the parameters.

    The rank at a random point is a proved lower bound, and a probable upper bound.

    Parameters
    ----------
    graph : Graph or networkx.DiGraph
    matrix : SymPy matrix, list of rows, or text
        Its entries are expressions in `C[...]`, `N[...]` and the parameters. An entry of a list may itself be
        a matrix, which makes a block. The text `C[1,2; 1,2,3; 1,2,3]` is a flattening, as is `C.flattening`.
    prove : bool
        Prove the upper bound too, by expanding the larger minors. At a limit this raises `Undecided`.
    max_terms : int
        The most terms in a polynomial on the way.
    timeout : float or None
        The seconds after which `Undecided` is raised.
    seed : int
        The seed of the random points.

    Returns
    -------
    Rank
        `.value` is the rank, and `.evidence` says how it is known. It compares with numbers directly.

    Examples
    --------
    >>> import symtrek as st
    >>> st.rank(st.parse_graph("1 -> 2"), "[[C[1,1], C[1,2]], [C[1,1,1], C[1,1,2]]]", prove=True) == 1
    True
    """
    budget = Budget(max_terms=max_terms, timeout=timeout)
    return rank_of_expressions(as_graph(graph), as_matrix(matrix), prove=prove, seed=seed, budget=budget)


def rank_of_entries(
    graph: Graph,
    rows: Sequence[Sequence[Sequence[int]]],
    *,
    moments: bool = False,
    prove: bool = False,
    seed: int = 0,
    budget: Budget,
) -> Rank:
    """The rank of a matrix of entries, each given by its indices as positions in `graph.vertices`.

    >>> chain = Graph([(1, 2), (2, 3)])
    >>> rank_of_entries(chain, [[(0, 1), (0, 2)], [(1, 1), (1, 2)]], prove=True, budget=Budget()).value
    1
    """
    names = graph.names
    matrix = [[variable(Entry.of([names[v] for v in at], moments=moments)) for at in row] for row in rows]
    return rank_of_expressions(graph, matrix, prove=prove, seed=seed, budget=budget)


def rank_of_expressions(graph: Graph, matrix: Matrix, *, prove: bool, seed: int, budget: Budget) -> Rank:
    model, shape = Model(graph), shape_of(matrix)
    cells = [cell for row in matrix for cell in row]
    check_expressions(model, cells, seed=seed, budget=budget)
    points = iter_random_points(model, seed, budget)

    def after_a_point(best: Rank) -> Rank:
        """The larger of the rank so far and the rank at the next point."""
        at = next(points)
        with suppress(ZeroDivisionError):  # a pole says nothing, which the error bound allows for
            values = nmod_mat(*shape, residues(cells, at), at.prime)
            if values.rank() > best.value:
                rows, columns = pivot_columns(values.transpose()), pivot_columns(values)
                return Rank(graph, matrix, tuple(rows), tuple(columns))
        return best

    best = after_a_point(Rank(graph, matrix))
    if best.value == min(shape):
        return best
    if prove:
        return _proved(best, budget)
    bounds = bounds_for(model, cells)
    needed = points_needed(bounds.any_minor([compute(row, bounds) for row in matrix], min(shape), 2).extent)
    for _ in range(needed.points - 1):
        best = after_a_point(best)
    if best.value == min(shape):
        return best
    record_error_bound(needed.error_bound)
    return replace(best, evaluation=needed)


def _proved(rank: Rank, budget: Budget) -> Rank:
    """The rank is the size of a nonzero minor if every minor that adds a row and a column to it is zero."""
    substitution = Substitution(Model(rank.graph), budget)
    while True:
        other_rows = [i for i in range(rank.shape[0]) if i not in rank.rows]
        other_columns = [j for j in range(rank.shape[1]) if j not in rank.columns]
        for row, column in product(other_rows, other_columns):
            rows, columns = tuple(sorted((*rank.rows, row))), tuple(sorted((*rank.columns, column)))
            minor = determinant([rank.matrix[i][j] for i in rows for j in columns], len(rows))
            try:
                if not substitution.expand(minor).is_zero:  # it was zero only at the point
                    rank = replace(rank, rows=rows, columns=columns)
                    break
            except TooLarge as error:
                raise TooLarge(f"{error}; the rank by evaluation needs no expansion") from None
        else:
            return rank
