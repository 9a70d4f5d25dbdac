"""What tells the models of two graphs apart: a minor, another polynomial, or their dimensions."""

from __future__ import annotations

import random
from collections.abc import Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import zip_longest
from typing import TYPE_CHECKING, Any

import numpy as np

from symtrek.algebra.same_zeros import MomentsAtPoints, chance_of_missed_difference
from symtrek.algebra.screen import count_products
from symtrek.checker import check
from symtrek.errors import Contradiction, QueryError, TooLarge, Undecided, option
from symtrek.evidence import UNDECIDED, record_error_bound
from symtrek.graphs.graph import Graph, GraphLike, as_graph
from symtrek.graphs.minor import Indices, Minor
from symtrek.implications.candidates import Candidates
from symtrek.implications.comparison import Comparison
from symtrek.implications.constraints import Constraint, Reason, chosen_vertices, explain, iter_vanishing
from symtrek.implications.dimension import count_cumulants, dimension_among, orders_in_words
from symtrek.limits import MAX_TERMS, TIMEOUT, Budget
from symtrek.names import Vertex, name_of
from symtrek.validation import check_whole_number
from symtrek.verdict import Verdict

if TYPE_CHECKING:
    from symtrek.implications.ideals.generator import Generator

HIGHEST_ORDER = 4
_TERMS_SHOWN = 1_000

# How far the search of minors goes unless a size is asked for.
_MOST_MINORS = 3_000_000  # of one order and size
_MOST_PRODUCTS = 100_000_000  # that it takes to evaluate them
# How far the search of polynomials goes unless a degree is asked for.
_HIGHEST_DEGREE = 5
_MOST_CUMULANTS = 6_000  # with more, only the dimensions are compared, under the next limit
_TERMS_FOR_DIMENSIONS = 1_000_000
_MOST_PARENTS = 5  # in a regression of order 3, whose determinant is written out
_SECONDS_PER_DEGREE = 0.3  # by the estimate, which is the same on every machine
# Which minors of moments are compared at random points first.
_LARGEST_TENSOR = 1_000_000
_MOST_PRODUCTS_PER_MINOR = 10_000


def compare(
    first: GraphLike,
    second: GraphLike,
    *,
    order: int = HIGHEST_ORDER,
    size: int | None = None,
    degree: int | None = None,
    disjoint: bool = False,
    moments: bool = False,
    among: Iterable[Vertex] | None = None,
    max_terms: int = MAX_TERMS,
    timeout: float | None = TIMEOUT,
    seed: int = 0,
) -> Comparison:
    """Find a polynomial in the cumulants that vanishes on one graph's model and not on the other's.

    Minors come first, by order and then by size. If none tells the graphs apart, the search goes on to all
    polynomials, by their highest order and then by degree, and compares the dimensions of the two models.
    Unless `size` is given, it also tries the determinants that come from regressing a vertex on its parents,
    which tell large DAGs apart.

    Parameters
    ----------
    first, second : Graph or networkx.DiGraph
        Their vertices are matched by name.
    order : int
        The highest order.
    size : int, optional
        The largest size of a minor. Without it, each order goes as far as it can in a few seconds' work.
    degree : int, optional
        The highest degree of another polynomial. Without it, the search goes as far as is quick, up to `size`
        or else 5. With 0, only minors are compared.
    disjoint : bool
        Compare only the minors with no vertex on two sides, and nothing else.
    moments : bool
        Compare only the minors of the moment tensors, and nothing else.
    among : list of vertices, optional
        Use these vertices, latent or not, instead of all that both graphs observe.
    max_terms : int
        The most terms in a polynomial on the way, and the most monomials to search in one degree.
    timeout : float or None
        The seconds after which the answer is undecided.
    seed : int
        The seed of the random points.

    Returns
    -------
    Comparison
        `.differ` is the answer. `.constraint` is the minor that was found, or `.generator` the other
        polynomial, and `.searched` and `.degrees` say how far the graphs agree.

    Examples
    --------
    >>> triangle = Graph(multidirected=[(1, 2), (1, 3), (2, 3)])
    >>> compare(triangle, Graph(multidirected=[(1, 2, 3)])).constraint
    C[1,2,3] = 0  separated by (∅, ∅, ∅)
    >>> compare(Graph([(1, 2)]), Graph([(2, 1)])).generator
    C[1,1]*C[1,1,2] - C[1,2]*C[1,1,1]
    """
    graphs = as_graph(first), as_graph(second)
    if among is None:
        observed = set(map(name_of, graphs[1].observed))
        among = [vertex for vertex in graphs[0].observed if name_of(vertex) in observed]
    vertices = tuple([graphs[0].vertices[v] for v in chosen_vertices(graphs[0], among)])
    if not vertices:
        raise QueryError("the graphs have no observed vertex in common; vertices are matched by name")
    Candidates(len(vertices), order, 1 if size is None else size, disjoint=disjoint)  # refuses a bad range
    degree = None if degree is None else check_whole_number(option("degree"), degree, 0)
    if degree and (moments or disjoint):
        restriction = option("moments" if moments else "disjoint")
        raise QueryError(f"{restriction} compares minors only, so it cannot go with {option('degree')}")
    search = _Search(
        Comparison(graphs, vertices, moments, disjoint),
        check_whole_number("seed", seed, 0),
        Budget(max_terms=max_terms, timeout=timeout),
    )
    try:
        search.minors(order, size)
        if search.result.constraint is None and not (moments or disjoint or degree == 0):
            highest_degree = degree or min(size or _HIGHEST_DEGREE, _HIGHEST_DEGREE)
            search.polynomials(order, highest_degree, asked=degree is not None)
            if search.result.generator is None and order > 2 and size is None and degree is None:
                search.regressions(3)
    except Undecided as error:
        search.note(limit=str(error))
    if search.result.error_bound:
        record_error_bound(search.result.error_bound)
    return search.result


class _Search:
    """A comparison in progress. `result` always says how far it has got."""

    def __init__(self, question: Comparison, seed: int, budget: Budget) -> None:
        self.result = question
        self._graphs = question.graphs
        self._positions = [chosen_vertices(graph, question.vertices) for graph in question.graphs]
        self._seed = seed
        self._source = random.Random(seed)
        self._budget = budget

    def note(self, **findings: Any) -> None:
        self.result = replace(self.result, **findings)

    def minors(self, highest: int, largest: int | None) -> None:
        """Search the minors up to the `highest` order and the `largest` size, or as far as is quick."""
        vertices, disjoint = len(self.result.vertices), self.result.disjoint
        for order in range(2, highest + 1):
            for candidates in _iter_sizes(vertices, order, largest, disjoint=disjoint):
                if (chance := self._agreement_at_points(candidates)) is not None:
                    self.note(error_bound=self.result.error_bound + chance)
                elif found := _first_difference(
                    self._graphs,
                    self._positions,
                    candidates,
                    moments=self.result.moments,
                    budget=self._budget,
                ):
                    self._note_minor(*found)
                    return
                self.note(searched={**self.result.searched, order: candidates.size})
            if order == 2 and largest is None and not disjoint and self.result.searched[2] < vertices:
                self.regressions(2)
                if self.result.constraint is not None:
                    return

    def regressions(self, order: int) -> None:
        """Try the determinants of the regressions of each vertex on its parents, at order 2 or 3."""
        from symtrek.implications.regressions import find_regression

        try:
            found = find_regression(self._graphs, self._positions, order, self._source, self._budget)
        except (TooLarge, ZeroDivisionError):  # no answer claims that these were tried
            return
        if found is None:
            return
        which, parents, vertex, other = found
        graph, rows = self._graphs[which], tuple(sorted((*parents, vertex)))
        if order == 2:
            minor = Minor(graph, tuple(sorted([rows, tuple(sorted((*parents, other)))])), self.result.moments)
            if reason := explain(minor, self._budget):
                self._note_minor(which, Constraint(minor, reason))
        elif len(parents) <= _MOST_PARENTS:
            from symtrek.implications.ideals.determinants import determinant_terms
            from symtrek.implications.ideals.generator import Generator

            columns = [*zip(parents), (other,) * (order - 1)]
            terms = determinant_terms([[tuple(sorted((row, *column))) for column in columns] for row in rows])
            self._confirm(which, Generator(graph, tuple(terms), tuple(terms.values())))

    def _note_minor(self, which: int, constraint: Constraint) -> None:
        nonzero = _nonzero(self._graphs[1 - which], constraint, self._budget)
        self.note(constraint=constraint, vanishes_on=which, nonzero=nonzero)

    def _agreement_at_points(self, candidates: Candidates) -> Fraction | None:
        """The chance of error if these minors of moments agree at random points, and otherwise None.

        From order 4 on they can vanish by cancellation, and to prove that of each on both graphs is slow.
        """
        order, size = candidates.order, candidates.size
        if not self.result.moments or order < 4 or size < 2 or candidates.is_empty:
            return None
        if (
            candidates.vertices**order > _LARGEST_TENSOR
            or count_products(order, size) > _MOST_PRODUCTS_PER_MINOR
        ):
            return None
        first, second = (
            MomentsAtPoints(graph, among, order, size, self._source, self._budget)
            for graph, among in zip(self._graphs, self._positions, strict=True)
        )
        return chance_of_missed_difference(first, second, _iter_side_arrays(candidates))

    def polynomials(self, highest: int, degree: int, *, asked: bool) -> None:
        """Search all polynomials. Unless the degree was `asked` for, what is too large is left out."""
        for order in range(2, highest + 1):
            orders = tuple(range(2, order + 1))
            try:
                if asked or count_cumulants(len(self.result.vertices), orders) <= _MOST_CUMULANTS:
                    dimensions = self._compare_dimensions(orders, self._budget)
                    self._compare_ideals(orders, dimensions, degree, asked=asked)
                elif self.result.differ is not True:
                    self._compare_dimensions(orders, self._budget.within(max_terms=_TERMS_FOR_DIMENSIONS))
            except TooLarge:
                if asked:
                    raise
                return
            if self.result.generator is not None:
                return

    def _compare_dimensions(self, orders: tuple[int, ...], budget: Budget) -> list[int]:
        """The two dimensions, which are reported unless those at lower orders already differ."""
        pairs = zip(self._graphs, self._positions, strict=True)
        dimensions = tuple([dimension_among(*pair, orders, self._seed, budget) for pair in pairs])
        if self.result.differ is not True:
            self.note(dimensions=dimensions)
        return [dimension.value for dimension in dimensions]

    def _compare_ideals(
        self, orders: tuple[int, ...], dimensions: list[int], highest: int, *, asked: bool
    ) -> None:
        from symtrek.implications.ideals.difference import IdealComparison

        ideals = IdealComparison(self._graphs, self._positions, orders, dimensions, self._seed, self._budget)
        chance_before = self.result.error_bound
        for degree in range(1, highest + 1):
            if why := ideals.obstacle(degree, self._budget.timeout if asked else _SECONDS_PER_DEGREE):
                if asked:
                    raise TooLarge(f"at {orders_in_words(orders)}, {why}")
                return
            if found := ideals.next_degree():
                self._confirm(*found)
                return
            degrees = {**self.result.degrees, orders[-1]: degree}
            self.note(degrees=degrees, error_bound=chance_before + ideals.error_bound)

    def _confirm(self, which: int, generator: Generator) -> None:
        """Put the generator to each graph as a user's own polynomial, which proves it where that is quick."""
        from symtrek.algebra.identity import identity
        from symtrek.implications.ideals.proving import as_tree

        seconds = max(self._budget.seconds_left, 1)
        ask = partial(
            identity, expression=as_tree(generator.terms, generator.graph), timeout=seconds, seed=self._seed
        )
        zero, nonzero = ask(self._graphs[which]), ask(self._graphs[1 - which], max_terms=_TERMS_SHOWN)
        if zero.vanishes is UNDECIDED or nonzero.vanishes is UNDECIDED:
            raise self._budget.out_of_time()
        if nonzero.vanishes or not zero.vanishes:
            raise Contradiction(
                f"{generator} seemed to vanish on one graph only, but a second test disagrees"
            )
        self.note(generator=generator, vanishes_on=which, zero=zero, nonzero=nonzero)


def _iter_side_arrays(candidates: Candidates) -> Iterator[np.ndarray]:
    """The minors in batches, each as an array [side, place in the side, minor]."""
    for batch in candidates.iter_batches():
        widths = [block.shape[1] for _, block in batch]
        earlier = np.array([sides for sides, _ in batch]).transpose(1, 2, 0).repeat(widths, axis=2)
        yield np.concatenate([earlier, np.hstack([block for _, block in batch])[None]])


def _iter_sizes(vertices: int, order: int, largest: int | None, *, disjoint: bool) -> Iterator[Candidates]:
    """The minors of each size up to the `largest`, or else until they are too many."""
    for size in range(1, min(vertices, largest or vertices) + 1):
        candidates = Candidates(vertices, order, size, disjoint=disjoint)
        if largest is None and (order, size) != (2, 1):
            minors = candidates.count()
            if minors > _MOST_MINORS or max(minors, 1_000) * count_products(order, size) > _MOST_PRODUCTS:
                return
        yield candidates


def _first_difference(
    graphs: tuple[Graph, Graph],
    positions: list[list[int]],
    candidates: Candidates,
    *,
    moments: bool,
    budget: Budget,
) -> tuple[int, Constraint] | None:
    """The first minor that vanishes on one graph only, and which graph that is.

    The two lists of vanishing minors are sorted. Where they first differ, the earlier minor is the answer.
    """
    lists = [
        iter_vanishing(graph, among, candidates, moments=moments, fresh_budget=lambda: budget)
        for graph, among in zip(graphs, positions, strict=True)
    ]
    in_first = dict(zip(positions[1], positions[0], strict=True)).__getitem__
    same_positions = positions[0] == positions[1]

    def translated(sides: Indices) -> Indices:
        return sides if same_positions else tuple([tuple(map(in_first, side)) for side in sides])

    found: tuple[Indices, Reason]
    for left, right in zip_longest(*lists):
        if left is None or right is None or left[0] != translated(right[0]):
            which = int(left is None or (right is not None and translated(right[0]) < left[0]))
            found = right if which else left
            return which, Constraint(Minor(graphs[which], found[0], moments), found[1])
    return None


def _nonzero(graph: Graph, constraint: Constraint, budget: Budget) -> Verdict:
    moments, seconds = constraint.minor.moments, max(budget.seconds_left, 1)
    verdict = check(graph, constraint.sides, moments=moments, max_terms=_TERMS_SHOWN, timeout=seconds)
    if verdict.vanishes is UNDECIDED:
        raise budget.out_of_time()
    if verdict.vanishes:
        raise Contradiction(f"{constraint.minor} vanishes on both graphs, but was listed for only one")
    return verdict
