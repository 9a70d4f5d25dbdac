"""The algebra's answer to whether a polynomial vanishes: by expansion if it is small, else by evaluation."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from symtrek.algebra.expander import expand_minor
from symtrek.algebra.modular import NonzeroAt, ZeroAtPoints, evaluate_minor
from symtrek.errors import Undecided
from symtrek.evidence import UNDECIDED, Evidence, Unknown, truth_to_json
from symtrek.graphs.minor import Minor
from symtrek.limits import Budget
from symtrek.polynomials.polynomial import Polynomial

_CHEAPER_THAN_A_POINT = 5_000  # terms


@dataclass(frozen=True)
class AlgebraResult:
    """What the algebra found. With neither a polynomial nor an evaluation, it is undecided."""

    polynomial: Polynomial | None = None
    evaluation: NonzeroAt | ZeroAtPoints | None = None
    limit: str | None = None  # the limit that stopped the expansion, or else the evaluation

    @property
    def vanishes(self) -> bool | Unknown:
        if self.polynomial is not None:
            return self.polynomial.is_zero
        return UNDECIDED if self.evaluation is None else isinstance(self.evaluation, ZeroAtPoints)

    @property
    def evidence(self) -> Evidence:
        if self.vanishes is UNDECIDED:
            return Evidence.UNDECIDED
        return Evidence.PROBABLY_ZERO if isinstance(self.evaluation, ZeroAtPoints) else Evidence.PROVED

    @property
    def method(self) -> str:
        if self.polynomial is not None:
            return "exact expansion"
        if self.evaluation is None:
            return "none"
        return (
            "nonzero value at a point" if isinstance(self.evaluation, NonzeroAt) else "zero at random points"
        )

    def to_json(self) -> dict[str, Any]:
        return {
            "vanishes": truth_to_json(self.vanishes),
            "evidence": self.evidence,
            "method": self.method,
            "polynomial": None if self.polynomial is None else self.polynomial.to_json(),
            "evaluation": None if self.evaluation is None else self.evaluation.to_json(),
            "limit": self.limit,
        }

    def __str__(self) -> str:
        if self.polynomial is not None:
            return f"{self.polynomial!r}, by exact expansion"
        if isinstance(found := self.evaluation, NonzeroAt):
            return f"not expanded ({self.limit}); its value at a point is {found.value} modulo {found.prime}"
        if found is None:
            return f"undecided: {self.limit}"
        return (
            f"not expanded ({self.limit}); probably zero, being zero at {found.points} random points "
            f"(chance of error at most 2^-{found.error_bits})"
        )


def expand_or_evaluate(
    expand: Callable[[Budget], Polynomial],
    evaluate: Callable[[Budget], NonzeroAt | ZeroAtPoints],
    *,
    max_terms: int,
    budget: Budget,
) -> AlgebraResult:
    """Expand within `max_terms` and half the time; failing that, evaluate."""
    try:
        return AlgebraResult(polynomial=expand(budget.within(max_terms=max_terms, share=0.5)))
    except Undecided as error:
        limit = str(error)
    try:
        return AlgebraResult(evaluation=evaluate(budget), limit=limit)
    except Undecided as error:
        return AlgebraResult(limit=str(error))


def decide_minor(minor: Minor, *, max_terms: int, seed: int = 0, budget: Budget) -> AlgebraResult:
    return expand_or_evaluate(
        lambda budget: expand_minor(minor, budget),
        lambda budget: evaluate_minor(minor, seed=seed, budget=budget),
        max_terms=max_terms,
        budget=budget,
    )


def is_zero(minor: Minor, budget: Budget) -> bool:
    """Whether the determinant vanishes, with proof, by the algebra alone. Raises `Undecided` at a limit."""
    result = decide_minor(minor, max_terms=_CHEAPER_THAN_A_POINT, budget=budget)
    return (
        bool(result.vanishes) if result.evidence is Evidence.PROVED else expand_minor(minor, budget).is_zero
    )
