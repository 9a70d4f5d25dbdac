"""The linear steps: the weights into one vertex, from instruments for it.

The equation of a vertex says that X_v − Σ λ_pv X_p is noise. An instrument is a combination of observed
variables, or at order k a tuple of k − 1 of them, that has no noise block in common with that noise. Its
cumulant with the equation is then zero on the whole model, which is linear in the weights. The parents of an
unconfounded vertex are instruments for it, and give the regression. Each weight that is found gives new
instruments, since a variable less the known effects of its parents depends on less of the noise. On a
cycle, higher orders have another kind: the residual of a variable's regression on all the others.

A latent vertex either counts as noise, or is replaced by the child that fixes its scale, whose own noise then
joins that of the equation. These are Bollen's model-implied instrumental variables.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, combinations_with_replacement, islice
from typing import NamedTuple, TypeAlias

from flint import nmod_mat

from symtrek.algebra.echelon import pivot_columns
from symtrek.errors import TooLarge
from symtrek.expressions.tree import Expression
from symtrek.graphs.bits import members, union_of
from symtrek.implications.identification.formulas import LinearSystem, Regressor, Vocabulary
from symtrek.implications.identification.linkage import DisjointPaths
from symtrek.implications.identification.setting import (
    Arc,
    Combination,
    MatrixMinor,
    Setting,
    common_blocks,
)

Instrument: TypeAlias = tuple[Combination, ...]
LazyFormula: TypeAlias = Callable[[], Expression]

_MOST_REGRESSIONS = 20  # that are tried for one vertex, and the most variables in one
_TERMS_PER_FRESH_START = 500_000  # so the default limit lets the memory be filled and freed 30 times
_LONGEST_PROXY = 1_000  # terms; proxies that rest on each other can double at each step


class _VertexEquation(NamedTuple):
    """response − Σ λ · regressor is a combination of noise terms, which lie in the blocks `error`."""

    response: Combination
    unknown: list[Regressor]
    known: list[Regressor]
    error: int


class LinearSteps:
    """The weights that are known so far, and the search for more.

    Attributes
    ----------
    known : set of edges
        The edges that fix a scale, and those whose weights are identified.
    formulas : dict
        For each identified edge, in the order of discovery, a function that builds its formula.
    skipped : set of edges
        Those that are known to have several values, and so are not tried.
    """

    def __init__(self, setting: Setting, assumed: Iterable[Arc] = ()) -> None:
        self.setting = setting
        self.vocabulary = Vocabulary(setting.graph.names, setting.above)
        self.known: set[Arc] = {*setting.scales.items(), *assumed}
        self.formulas: dict[Arc, LazyFormula] = {}
        self.skipped: set[Arc] = set()
        # An observed combination that equals the variable at a vertex, plus noise if the vertex is latent.
        self._proxies = {
            v: variable for v, variable in enumerate(setting.variables) if v not in setting.latent
        }
        self._residuals: dict[int, Combination | None] = {}
        self._add_proxies()

    def learn(self, edge: Arc, formula: LazyFormula) -> None:
        self.known.add(edge)
        self.formulas[edge] = formula
        self._residuals.pop(edge[1], None)
        if self.setting.latent and edge[1] in self.setting.scales.values():
            self._add_proxies()

    def unknown_edges(self) -> list[Arc]:
        setting = self.setting
        edges = ((p, v) for v in setting.order for p in setting.parents[v])
        return [edge for edge in edges if edge not in self.known and edge not in self.skipped]

    def run(self) -> None:
        """Take linear steps until none is left. A higher order is used only when the lower ones are stuck."""
        orders, fresh_starts = self.setting.orders, self.setting.budget.max_terms // _TERMS_PER_FRESH_START
        for count in range(1, len(orders) + 1):
            before = -1
            while before < len(self.known):
                before = len(self.known)
                for vertex in dict.fromkeys(head for _, head in self.unknown_edges()):
                    try:
                        self._step(vertex, orders[:count])
                    except TooLarge:  # a vertex seldom needs the cumulants of those far above it
                        if not fresh_starts:
                            raise
                        fresh_starts -= 1
                        self.setting.forget()
                        self._step(vertex, orders[:count])

    def _step(self, vertex: int, orders: Sequence[int]) -> None:
        self.setting.budget.check_time()
        for equation in self._equations_of(vertex):
            self._solve(equation, orders)

    def _add_proxies(self) -> None:
        """A latent vertex gets a proxy once all else is known about the child that fixes its scale."""
        setting, before = self.setting, -1
        while before < len(self._proxies):
            before = len(self._proxies)
            for vertex, child in setting.scales.items():
                if vertex in self._proxies or not (start := self._proxies.get(child)):
                    continue
                others = [(p, child) for p in setting.parents[child] if p != vertex]
                known = self._regressors([edge for edge in others if edge in self.known])
                if len(known) == len(others):
                    noise = tuple({child, *start.noise, *(u for _, proxy in known for u in proxy.noise)})
                    terms = start.minus(known)
                    if len(terms) <= _LONGEST_PROXY:
                        blocks = setting.blocks_of(noise, [vertex])
                        self._proxies[vertex] = Combination(terms, noise, (vertex,), blocks)
                        self._residuals.clear()

    def _regressors(self, edges: Iterable[Arc]) -> list[Regressor]:
        """Those of the edges whose parents have a proxy, other than through the edge itself."""
        scales = self.setting.scales
        return [Regressor(e, x) for e in edges if scales.get(e[0]) != e[1] and (x := self._proxies.get(e[0]))]

    def _split(self, vertex: int, regressors: list[Regressor]) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """The noise terms and the parents that remain when these regressors are taken from a vertex."""
        taken = {edge[0] for edge, _ in regressors}
        proxies = [self._proxies.get(vertex), *(proxy for _, proxy in regressors)]
        noise = (vertex, *(u for proxy in proxies if proxy for u in proxy.noise))
        return noise, tuple([p for p in self.setting.parents[vertex] if p not in taken])

    def _residual(self, vertex: int) -> Combination | None:
        """The variable less the known effects of its parents, if any is known."""
        if vertex not in self._residuals:
            edges = [(p, vertex) for p in self.setting.parents[vertex] if (p, vertex) in self.known]
            known, start = self._regressors(edges), self._proxies.get(vertex)
            self._residuals[vertex] = None
            if known and start:
                noise, rest = self._split(vertex, known)
                blocks = self.setting.blocks_of(noise, rest)
                self._residuals[vertex] = Combination(start.minus(known), noise, rest, blocks)
        return self._residuals[vertex]

    def _equations_of(self, vertex: int) -> Iterator[_VertexEquation]:
        """The equation of a vertex with its latent parents as noise, and then with their proxies."""
        setting, response = self.setting, self._proxies.get(vertex)
        if response is None:
            return
        parents = setting.parents[vertex]
        observed = tuple([p for p in parents if p not in setting.latent])
        for chosen in dict.fromkeys([observed, parents]):
            regressors = self._regressors([(p, vertex) for p in chosen])
            if unknown := [regressor for regressor in regressors if regressor.edge not in self.known]:
                known = [regressor for regressor in regressors if regressor.edge in self.known]
                yield _VertexEquation(
                    response, unknown, known, setting.blocks_of(*self._split(vertex, regressors))
                )

    def _iter_instruments(self, equation: _VertexEquation, orders: Sequence[int]) -> Iterator[Instrument]:
        """The instruments that may be correlated with an unknown regressor, the simplest first."""
        setting, error = self.setting, equation.error
        parents = [edge[0] for edge, _ in equation.unknown]
        wanted = setting.blocks_of((), parents) & ~error
        # Without latent vertices, it is enough to take the variables whose own noise is correlated.
        relevant = setting.above if setting.latent else setting.own
        for order in orders:
            if order > 2:
                yield from self._iter_tuples(wanted, error, order - 1)
                if (head := equation.unknown[0].edge[1]) in setting.graph.indexed.component_of:
                    fixed = (head,) * (orders[0] - 2)
                    for residual in self._iter_regression_residuals(head, parents, wanted, fixed):
                        for other in (setting.variables[u] for u in residual.noise):
                            if not residual.blocks & other.blocks & error:
                                yield residual, *[other] * (order - 2)
                continue
            later = []
            for vertex in self._iter_nearest_first(parents):
                if relevant[vertex] & wanted and not setting.own[vertex] & error:
                    if setting.above[vertex] & error or vertex in setting.latent:
                        later.append(vertex)
                    else:
                        yield (setting.variables[vertex],)
            yield from ((z,) for z in map(self._residual, later) if z and not z.blocks & error)

    def _iter_nearest_first(self, start: list[int]) -> Iterator[int]:
        """These vertices, then their parents, their children, and all the others."""
        indexed, seen = self.setting.graph.indexed, set()
        near = (u for side in (indexed.parents, indexed.children) for vertex in start for u in side[vertex])
        for vertex in chain(start, near, range(len(indexed.parents))):
            if vertex not in seen:
                seen.add(vertex)
                yield vertex

    def _iter_tuples(self, wanted: int, error: int, size: int) -> Iterator[Instrument]:
        """Instruments of a higher order: tuples that have a wanted block in common, and none of the error."""
        setting = self.setting
        for block in members(wanted):
            vertices = dict.fromkeys(setting.blocks[block])
            for vertex in setting.latent.intersection(vertices):
                vertices |= dict.fromkeys(setting.graph.indexed.children[vertex])
            plain = [setting.variables[vertex] for vertex in vertices if vertex not in setting.latent]
            for instrument in combinations_with_replacement(
                [*plain, *filter(None, map(self._residual, vertices))], size
            ):
                setting.budget.check_time()
                if not common_blocks(instrument) & error:
                    yield instrument

    def _iter_regression_residuals(
        self, head: int, parents: list[int], wanted: int, fixed: tuple[int, ...]
    ) -> Iterator[Combination]:
        """For the vertices near these parents, the residual of a regression on all the others that matter.

        The residuals are C⁻¹ times the variables, which is (I − Λ) Ω⁻¹ times the noise. So the one at a
        vertex holds only the noise in the districts of the vertex and of its children. Its row of C⁻¹ is zero
        outside those districts and their parents, so it is a multiple of the cofactors of the covariances of
        these few. All this holds within any set of vertices that contains their ancestors. It holds as well
        for the slice of a higher cumulant at `fixed` indices, if no noise of that set is independent of them.
        """
        setting, children = self.setting, self.setting.graph.indexed.children
        for vertex in islice(self._iter_nearest_first(parents), _MOST_REGRESSIONS):
            outside = ~setting.blocks_of((), fixed or (head, vertex))
            heads = [u for u in (vertex, *children[vertex]) if not setting.above[u] & outside]
            noise = sorted(
                {w for u in heads for w in setting.district_of[u] if not setting.above[w] & outside}
            )
            blanket = sorted({w for u in noise for w in (u, *setting.parents[u])})
            blocks = setting.blocks_of(noise)
            if (
                1 < len(blanket) <= _MOST_REGRESSIONS
                and blocks & wanted
                and setting.latent.isdisjoint(blanket)
            ):
                without = {u: tuple([other for other in blanket if other != u]) for u in blanket}
                cofactors = [MatrixMinor(without[vertex], without[u], fixed) for u in blanket]
                terms = tuple((u, (-1) ** i, (cofactors[i],)) for i, u in enumerate(blanket))
                yield Combination(terms, tuple(noise), (), blocks)

    def _solve(self, equation: _VertexEquation, orders: Sequence[int]) -> None:
        setting, unknown = self.setting, equation.unknown
        size = len(unknown)
        if orders[0] == 2 and not any(x.noise or x.blocks & equation.error for _, x in unknown):
            self._regress(equation)
            return
        candidates = self._iter_instruments(equation, orders)
        if size == 1:
            if instrument := next((z for z in candidates if setting.is_nonzero((*z, unknown[0][1]))), None):
                self._record(equation, [instrument], [0], [0])
            return
        instruments: list[Instrument] = []
        rows: list[list[int]] = []
        count = size
        while len(rows) < size and (batch := list(islice(candidates, count))):
            instruments += batch
            rows += [[setting.cumulant((*z, x)) for _, x in unknown] for z in batch]
            chosen = pivot_columns(nmod_mat(rows, setting.prime).transpose())
            instruments, rows, count = [instruments[i] for i in chosen], [rows[i] for i in chosen], 2 * count
        if rows:
            self._solve_determined(equation, instruments, rows)

    def _regress(self, equation: _VertexEquation) -> None:
        """The parents are their own instruments. This needs no point, since no principal minor of C is zero.

        Groups of parents that are uncorrelated with each other have separate regressions.
        """
        groups: dict[int, list[Regressor]] = {}  # by the blocks on which they depend
        every_block = 0
        for regressor in equation.unknown:
            blocks, group = regressor.combination.blocks, [regressor]
            for other in [other for other in groups if other & blocks] if blocks & every_block else ():
                blocks, group = blocks | other, groups.pop(other) + group
            groups[blocks] = group
            every_block |= blocks
        for group in sorted(groups.values(), key=len):
            unknown, columns = sorted(group, key=lambda regressor: regressor.edge), list(range(len(group)))
            self._record(equation._replace(unknown=unknown), [(x,) for _, x in unknown], columns, columns)

    def _solve_determined(
        self, equation: _VertexEquation, instruments: list[Instrument], rows: list[list[int]]
    ) -> None:
        """Solve for each weight that these independent equations determine, from the few that it needs."""
        unknown, size = equation.unknown, len(equation.unknown)
        bordered = [row + [int(i == j) for j in range(len(rows))] for i, row in enumerate(rows)]
        needs: dict[int, int] = {}  # for each determined column, the equations that combine to give it
        for row in nmod_mat(bordered, self.setting.prime).rref()[0].tolist():
            held = [j for j in range(size) if row[j]]
            if len(held) == 1:
                needs[held[0]] = union_of(1 << i for i, value in enumerate(row[size:]) if value)
        holds = [
            sum(1 << j for j, (_, x) in enumerate(unknown) if x.blocks & shared)
            for shared in map(common_blocks, instruments)
        ]

        def closure(column: int) -> tuple[int, int] | None:
            """A square system around a column, whose equations hold no other column."""
            columns, used, todo = 0, 0, 1 << column
            while todo:
                columns |= todo
                if not needs.keys() >= set(members(todo)):
                    return None
                new = union_of(needs[j] for j in members(todo)) & ~used
                used |= new
                todo = union_of(holds[i] for i in members(new)) & ~columns
            return columns, used

        solved = spent = 0
        for columns, used in sorted(
            set(filter(None, map(closure, needs))), key=lambda c: (c[0].bit_count(), c)
        ):
            block = list(members(columns & ~solved))
            self._record(equation, [instruments[i] for i in members(used & ~spent)], block, block)
            solved, spent = solved | columns, spent | used
        for column, used in needs.items():
            if not solved >> column & 1:
                chosen = list(members(used & ~spent))
                others = list(members(union_of(holds[i] for i in chosen) & ~solved & ~(1 << column)))
                part = [instruments[i] for i in chosen]
                if self._rank_bound(part, [unknown[j].edge[0] for j in others]) < len(chosen):
                    columns_first = [column, *others]
                    matrix = nmod_mat(
                        [[rows[i][j] for j in columns_first] for i in chosen], self.setting.prime
                    )
                    self._record(equation, part, [columns_first[j] for j in pivot_columns(matrix)], [column])
                    return

    def _record(
        self, equation: _VertexEquation, instruments: list[Instrument], columns: list[int], solved: list[int]
    ) -> None:
        """Keep the square system on these columns as the formula for the first of them, the `solved` ones."""
        known = [regressor for regressor in equation.known + equation.unknown if regressor.edge in self.known]
        unknown = [equation.unknown[j] for j in columns]
        system = LinearSystem(self.vocabulary, instruments, equation.response, unknown, known)
        for place, column in enumerate(solved):
            self.learn(equation.unknown[column].edge, partial(system.formula, place))

    def _rank_bound(self, instruments: list[Instrument], parents: list[int]) -> int:
        """A proved bound on the rank of the cumulants of instruments with parents: the most disjoint treks.

        If it is less than the number of instruments, one combination of their equations is free of all these
        parents. Cramer's rule on a basis of them then holds for the one weight that remains.
        """
        setting, indexed = self.setting, self.setting.graph.indexed
        ancestors, sinks = indexed.ancestors(parents), set(parents)

        def successors(node: tuple[str, int]) -> Iterator[Hashable]:
            kind, place = node
            if kind == "instrument" and len(instruments[place]) > 1:
                blocks = common_blocks(instruments[place])
                yield from (("down", u) for u in ancestors if setting.own[u] & blocks)
            elif kind == "instrument":
                yield from (("noise", u) for u in instruments[place][0].noise)
                yield from (("up", u) for u in instruments[place][0].through)
            elif kind == "up":
                yield "noise", place
                yield from (("up", u) for u in indexed.parents[place])
            elif kind == "noise":
                yield from (("down", u) for u in setting.model.partners([place]) if u in ancestors)
            elif kind == "down":
                yield from [("parent", place)] * (place in sinks)
                yield from (("down", u) for u in indexed.children[place] if u in ancestors)

        paths = DisjointPaths(successors, lambda node: node[0] == "parent", setting.budget)
        return sum(paths.add(("instrument", i)) for i in range(len(instruments)))
