"""Whether a function of the parameters is zero, by evaluation modulo a prime and with no expansion."""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import count, product
from typing import Any

from flint import nmod_mat

from symtrek.algebra.error_bounds import (
    LARGE_PRIMES,
    Bounds,
    Extent,
    ZeroAtPoints,
    bound_of_minor,
    points_needed,
)
from symtrek.algebra.hyperdeterminant import dense_determinant
from symtrek.algebra.model import Model
from symtrek.algebra.model_at import ModelAt, random_values
from symtrek.answers import Answer
from symtrek.errors import Contradiction, Undecided
from symtrek.evidence import record_error_bound
from symtrek.graphs.minor import Minor
from symtrek.limits import Budget
from symtrek.polynomials.parameters import Parameter
from symtrek.validation import check_whole_number

_CONFIRMING_PRIME = 2**61 - 1
_CONFIRMING_STEPS = 20_000  # a confirmation that would take more than a few milliseconds is skipped


@dataclass(frozen=True, eq=False)
class NonzeroAt(Answer):
    """A proof that a polynomial or a rational function is not zero: its value at one point.

    Attributes
    ----------
    prime : int
        The prime modulo which everything was computed.
    value : int
        The value, which is not zero.
    point : mapping from Parameter to int
        The coordinates. A parameter that is not listed has no effect.
    """

    prime: int
    value: int
    point: Mapping[Parameter, int] = field(repr=False, hash=False)

    _read_instead = ".value"

    @property
    def sentence(self) -> str:
        """The proof in words."""
        return f"its value at a point is {self.value} modulo {self.prime}"

    def to_json(self) -> dict[str, Any]:
        """The proof as a value that `json.dumps` takes. Its numbers are text, being too long for JSON."""
        point = {parameter.symbol_name: str(value) for parameter, value in self.point.items()}
        return {"prime": str(self.prime), "value": str(self.value), "point": point}


def iter_random_points(model: Model, seed: int, budget: Budget) -> Iterator[ModelAt]:
    """The model at independent random points, each modulo a large random prime of its own, without end."""
    source = random.Random(seed := check_whole_number("seed", seed, 0))
    for number in count():
        prime = _prime(seed, number)
        yield ModelAt(model, prime, random_values(source, prime), budget)


@lru_cache(maxsize=64)
def _prime(seed: int, number: int) -> int:
    """It is remembered, since finding a prime takes longer than evaluating a small minor."""
    return LARGE_PRIMES.draw(random.Random(f"prime {number} of seed {seed:x}"))


def zero_test(
    value: Callable[[ModelAt], int], extent: Callable[[], Extent], points: Iterator[ModelAt]
) -> NonzeroAt | ZeroAtPoints:
    """Evaluate at random points until a value is not zero or the chance of error is small enough.

    The extent is asked for only after the first zero, since a nonzero value needs no bound.
    """
    evidence, zeros = None, 0
    while evidence is None or zeros < evidence.points:
        at = next(points)
        with suppress(ZeroDivisionError):  # a pole counts as a zero, which the extent allows for
            if residue := value(at) % at.prime:
                return NonzeroAt(at.prime, residue, at.point)
        zeros += 1
        if evidence is None:
            evidence = points_needed(extent())
    record_error_bound(evidence.error_bound)
    return evidence


def check_determinant(size: int, order: int, budget: Budget) -> None:
    """Raise `TooLarge` if a determinant of residues of this shape is past the limit."""
    steps = size**2 if order == 2 else sum((math.comb(size, i) * size) ** (order - 1) for i in range(size))
    if steps > budget.max_terms:
        raise budget.too_large(f"even at a point, a determinant of order {order} and size {size}")


def residue_determinant(cells: list[int], size: int, order: int, prime: int, budget: Budget) -> int:
    """Definition 9 on an array of residues, given in row-major order."""
    if order == 2:
        return int(nmod_mat(size, size, cells, prime).det())
    return int(cells[0] if size == 1 else dense_determinant(cells, size, order, budget)) % prime


def minor_at(minor: Minor, at: ModelAt) -> int:
    """Definition 9 on the residues of the entries."""
    check_determinant(minor.size, minor.order, at.budget)
    if minor.size == 1 or (minor.moments and minor.order > 3):  # up to order 3, moments are cumulants
        cells = list(map(at.moment if minor.moments else at.cumulant, product(*minor.indices)))
    else:
        cells = at.subtensor(minor.indices)
    return residue_determinant(cells, minor.size, minor.order, at.prime, at.budget)


def evaluate_minor(minor: Minor, *, seed: int = 0, budget: Budget) -> NonzeroAt | ZeroAtPoints:
    """The zero test of a minor."""
    points = iter_random_points(Model(minor.graph), seed, budget)
    return zero_test(partial(minor_at, minor), partial(extent_of_minor, minor), points)


def extent_of_minor(minor: Minor) -> Extent:
    bounds = Bounds(minor.graph, {vertex for side in minor.indices for vertex in side})
    diagonal = [bounds.entry(index, moments=minor.moments) for index in zip(*minor.indices, strict=True)]
    return bound_of_minor(diagonal, minor.order).extent


def confirm_zero(minor: Minor, method: str, budget: Budget) -> None:
    """Raise `Contradiction` if a minor that `method` found to be zero is not zero at a point.

    Evaluation takes Definition 9 literally, and knows nothing of signed sides or of Cauchy–Binet. It serves
    here as a guard against a fault in those, and not as evidence, so one fixed point is enough.
    """
    ancestors = minor.graph.indexed.ancestors(vertex for side in minor.indices for vertex in side)
    if len(ancestors) * minor.size**minor.order > _CONFIRMING_STEPS:
        return
    values = random_values(random.Random(0), _CONFIRMING_PRIME)
    at = ModelAt(Model(minor.graph), _CONFIRMING_PRIME, values, budget.within(max_terms=_CONFIRMING_STEPS))
    with suppress(Undecided, ZeroDivisionError):
        if minor_at(minor, at):
            raise Contradiction(f"{minor} is zero by {method}, but its value at a point is not")
