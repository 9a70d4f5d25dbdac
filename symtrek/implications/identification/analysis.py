"""The stages of identification, in order. What one has settled is kept if a later one reaches a limit."""

from __future__ import annotations

import math
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import islice

from symtrek.errors import TooLarge, Undecided
from symtrek.evidence import unrecorded
from symtrek.expressions import tree
from symtrek.expressions.tree import Expression
from symtrek.implications.identification.counting import iter_counts
from symtrek.implications.identification.elimination import Effort
from symtrek.implications.identification.exact_counts import (
    ValueCounts,
    counts_of_reorderings,
    is_independent_component_model,
    plain_cycles,
    quadratic_of_cycle,
)
from symtrek.implications.identification.instruments import LazyFormula, LinearSteps
from symtrek.implications.identification.neighbourhoods import Neighbourhoods
from symtrek.implications.identification.scales import without_fixed_scales
from symtrek.implications.identification.setting import Arc, Setting, not_generic
from symtrek.implications.identification.tangent import Tangent, tangent_space

_FOR_POLYNOMIALS = Effort(terms=200, orderings=2)
_LONGEST_POLYNOMIAL = 100  # terms
_SPARE_FAILURES = 2
_RIVALS = 4  # of the weights that could get the next formula, the shortest among so many is taken


class Analysis:
    """What is known about the weights of one graph.

    Attributes
    ----------
    steps : LinearSteps
        The identified weights, with their formulas.
    tangent : Tangent or None
        Which of the others have finitely many values. None if that was not needed, or not reached.
    counts : dict
        The number of values of finite weights.
    groups : list of ValueCounts
        The same counts, by the groups of weights that were counted together, each with its error bound.
    polynomials : dict
        For some weights with several values, a function that builds a proved polynomial which they solve.
    doubts : dict
        For each formula that rests on something too large to prove, a bound on the chance that it is wrong.
    limit : str or None
        The limit that left some weight undecided.
    """

    def __init__(self, setting: Setting) -> None:
        self.setting = setting
        self.steps = LinearSteps(setting)
        self.tangent: Tangent | None = None
        self.counts: dict[Arc, int] = {}
        self.groups: list[ValueCounts] = []
        self.polynomials: dict[Arc, LazyFormula] = {}
        self.doubts: dict[Arc, Fraction] = {}
        self.limit: str | None = None

    @property
    def without_formula(self) -> list[Arc]:
        """The edges that are neither fixed nor identified."""
        return [*self.steps.skipped, *self.steps.unknown_edges()]

    @property
    def dimension(self) -> int | None:
        """That of the set of weights that fit the cumulants, if it is known."""
        if self.tangent:
            return len(self.tangent.basis)
        return 0 if self.counts.keys() >= set(self.without_formula) else None

    @property
    def solutions(self) -> float | None:
        """The number of values of all the weights together, if it is known."""
        if self.dimension:
            return math.inf
        is_complete = self.counts.keys() >= set(self.without_formula)
        return math.prod(group.jointly for group in self.groups) if is_complete else None

    def count(self) -> None:
        """Take the linear steps, and find how many values each other weight has."""
        setting, steps = self.setting, self.steps
        if is_independent_component_model(setting):
            self._add(counts_of_reorderings(setting))
        for cycle in plain_cycles(setting):
            self._add(ValueCounts(dict.fromkeys(cycle, 2), 2))
            steps.skipped.update(cycle)
            quadratic = partial(quadratic_of_cycle, steps.vocabulary, dict(cycle))
            self.polynomials |= {edge: partial(quadratic, edge[0]) for edge in cycle}
        try:
            steps.run()
            if edges := steps.unknown_edges():
                self.tangent = tangent_space(setting, edges)
            if self.tangent and not self.counts.keys() >= set(self.tangent.finite):
                budget = setting.budget.within(share=0.6)  # the rest is for formulas, which need no count
                for counts in iter_counts(setting, steps.known | steps.skipped, self.tangent, budget):
                    self._add(counts)
        except Undecided as error:
            self.limit = str(error)

    def _add(self, counts: ValueCounts) -> None:
        self.counts |= counts.each
        self.groups.append(counts)

    def find_formulas(self) -> None:
        """Find a formula for each weight that has one value, and a polynomial for those with several."""
        if not (tangent := self.tangent):
            return
        near = Neighbourhoods(self.steps, tangent)
        try:
            for effort in self._efforts():
                while self._find_next_formula(self._wanting_formulas(tangent), near, effort):
                    near = Neighbourhoods(self.steps, tangent)
                    self.steps.run()
            if self._wanting_formulas(tangent):
                self.limit = self.limit or str(self.setting.budget.too_large("the search for a formula"))
        except Undecided as error:
            self.limit = self.limit or str(error)
        with suppress(Undecided):
            self._find_polynomials(near)

    def _efforts(self) -> list[Effort]:
        most = self.setting.budget.max_terms // 1_500
        return [Effort(min(300, most), 2), Effort(min(3_000, most), 9), Effort(most, 27)]

    def _wanting_formulas(self, tangent: Tangent) -> list[Arc]:
        known = self.steps.known
        return [edge for edge in tangent.finite if edge not in known and self.counts.get(edge, 1) == 1]

    def _find_next_formula(self, edges: list[Arc], near: Neighbourhoods, effort: Effort) -> bool:
        """Learn the formula of one of these edges, and tell whether one was found."""
        by_size = (list(islice(near.iter_formulas(edges, size, effort), _RIVALS)) for size in near.sizes)
        if not (found := next(filter(None, by_size), None)):
            return False
        found.sort(key=lambda pair: pair[1].terms)
        proved = next((pair for pair in found if self._proves(pair[1].assumptions)), None)
        edge, derived = proved or found[0]
        if not proved:
            self.doubts[edge] = self._chance_of_error(edge, derived.expression)
        self.steps.learn(edge, partial(tree.total, [derived.expression]))
        return True

    def _find_polynomials(self, near: Neighbourhoods) -> None:
        """Only short ones are wanted, so the search is brief, and ends once it has failed a few times."""
        failures_left = _SPARE_FAILURES
        several = [edge for edge in self.steps.unknown_edges() if self.counts.get(edge, 1) > 1]
        for count, edge in sorted((self.counts[edge], edge) for edge in several):
            eliminators = islice(
                (each for size in near.sizes for each in near.iter_eliminators(edge, size)), 2
            )
            found = (eliminator.polynomial(edge, count, _FOR_POLYNOMIALS) for eliminator in eliminators)
            short = (derived for derived in found if derived and derived.terms <= _LONGEST_POLYNOMIAL)
            if proved := next((derived for derived in short if self._proves(derived.assumptions)), None):
                self.polynomials[edge] = partial(tree.total, [proved.expression])
            failures_left += 1 if proved else -1
            if failures_left < 0:
                return

    def _proves(self, assumptions: list[Expression]) -> bool:
        """Whether each of these expands to zero on the model, within the limits."""
        if not assumptions:
            return True
        from symtrek.algebra.substitution import Substitution

        setting = self.setting
        budget = setting.budget.within(max_terms=max(setting.budget.max_terms // 15, 1))
        with suppress(TooLarge):
            on_model = (without_fixed_scales(zero, setting.graph, setting.scales) for zero in assumptions)
            return all(Substitution(setting.model, budget).expand(zero).is_zero for zero in on_model)
        return False

    def _chance_of_error(self, edge: Arc, formula: Expression) -> Fraction:
        """Test a formula that could not be proved at new random points."""
        from symtrek.algebra.error_bounds import ZeroAtPoints
        from symtrek.algebra.evaluation import evaluate_expression

        setting = self.setting
        equation = tree.equation(self.steps.vocabulary.weight(edge), formula)
        on_model = without_fixed_scales(equation, setting.graph, setting.scales)
        seed = setting.source.getrandbits(64)
        with unrecorded():  # the result records the sum of its bounds
            found = evaluate_expression(setting.model, on_model, seed=seed, budget=setting.budget)
        if not isinstance(found, ZeroAtPoints):
            raise not_generic()
        return found.error_bound
