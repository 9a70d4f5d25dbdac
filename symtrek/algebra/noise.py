"""The noise tensors as polynomials: which entries are not zero, and what they are."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import reduce
from itertools import groupby
from operator import itemgetter, mul
from typing import Any

from flint import fmpz_mpoly

from symtrek.algebra.model import Index, Model
from symtrek.limits import Budget
from symtrek.polynomials.moment_formula import MomentFormula, splits
from symtrek.polynomials.parameters import Kind, Parameter
from symtrek.polynomials.ring import Ring

Ranges = tuple[frozenset[int], ...]

_WHAT = "the noise tensor"


class Noise:
    """The entries of the noise tensor at some ascending indices, and the parameters in them."""

    def __init__(self, model: Model, indices: Iterable[Index], *, moments: bool, budget: Budget) -> None:
        self._model = model
        self._moments = moments
        self._budget = budget
        self._kind: Kind = "phi" if moments and not model.graph.multidirected else "eps"
        self._parameters: dict[Index, Parameter] = {}
        self._indices = list(filter(self._formula(self._collect), indices))

    @property
    def parameters(self) -> Collection[Parameter]:
        return self._parameters.values()

    def entries(self, ring: Ring) -> dict[Index, fmpz_mpoly]:
        """The entries that are not zero."""
        generators = {block: ring.gen(parameter) for block, parameter in self._parameters.items()}
        entry = self._formula(lambda block: generators.get(block, 0))
        return {index: entry(index) for index in self._indices}

    def _formula(self, parameter: Callable[[Index], Any]) -> Callable[[Index], Any]:
        if not self._moments:
            return parameter
        if self._kind == "eps":
            return MomentFormula(parameter, self._budget)
        return lambda index: reduce(mul, [parameter(tuple(block)) for _, block in groupby(index)])

    def _collect(self, block: Index) -> int:
        """Note the parameter at this index. With 1 for each parameter, an entry is 0 only if it vanishes."""
        if block not in self._parameters:
            if not self._model.is_free(block):
                return 0
            self._parameters[block] = self._model.noise(block, self._kind)
        return 1


def support(model: Model, ranges: Sequence[Iterable[int]], *, moments: bool, budget: Budget) -> set[Index]:
    """The indices, the j-th vertex in `ranges[j]`, at which the noise tensor is not zero."""
    if not moments:
        return model.free_tuples(tuple(map(frozenset, ranges)), budget)
    joint: dict[Ranges, set[Index]] = {}
    split: dict[Ranges, set[Index]] = {}

    def of_cumulants(ranges: Ranges) -> set[Index]:
        if ranges not in joint:
            joint[ranges] = model.free_tuples(ranges, budget)
        return joint[ranges]

    def of_moments(ranges: Ranges) -> set[Index]:
        """A moment is not zero if the positions split into blocks that each have a free cumulant."""
        if len(ranges) < 4:
            return of_cumulants(ranges)
        if ranges not in split:
            budget.check_items(2 ** len(ranges), _WHAT)
            positions = tuple(range(len(ranges)))
            found = set(of_cumulants(ranges))
            for block, rest, _ in splits(positions):
                if (heads := of_cumulants(block(ranges))) and (tails := of_moments(rest(ranges))):
                    budget.check_items(len(found) + len(heads) * len(tails), _WHAT)
                    in_place = itemgetter(*map((block(positions) + rest(positions)).index, positions))
                    found.update([in_place(head + tail) for head in heads for tail in tails])
            split[ranges] = found
        return split[ranges]

    return of_moments(tuple(map(frozenset, ranges)))


def work_of_support(model: Model, ranges: Sequence[set[int]], *, moments: bool) -> int:
    """Roughly how many steps `support` takes."""
    order, vertices = len(ranges), set().union(*ranges)
    edges = [block for block in model.blocks_meeting(vertices) if len(block) > 1]
    joint = sum(math.prod(len(allowed.intersection(edge)) for allowed in ranges) for edge in edges)
    pairings = min(math.prod(map(len, ranges)), (order * len(vertices)) ** (order // 2))
    return int(joint + moments * (2**order + pairings))
