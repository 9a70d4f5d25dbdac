"""Holding the vectorized routes against the routes for a single case, on a sample of each sweep.

Both vectorized routes read one `GraphBatch`, so a fault in it could make them agree on a wrong answer. Hence
each fact is compared, and not only the claim's truth. Such a fault loses treks or invents them, so the sample
takes true and false facts equally often, and favours sparse graphs, on which one edge decides the answer.
"""

from __future__ import annotations

import math
import random
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from symtrek.algebra.zero_test import NonzeroAt, evaluate_minor
from symtrek.conjectures.facts import Vanishes
from symtrek.conjectures.sweeps.job import Job
from symtrek.errors import Contradiction, Undecided
from symtrek.graphs.minor import Minor
from symtrek.limits import Budget

CANDIDATES = 64  # the choices of sides among which one with the wanted truth value is sought

_CHEAP_TERMS = 250
_FACTS_PER_CASE = 3
_SECONDS_PER_CASE = 2.0


def sample_graphs(job: Job, count: int) -> list[int]:
    """For each cross-check, one of so many graphs: by turns uniformly, and uniformly on a log scale."""
    source = random.Random(f"cross-check {job.seed}")
    return [
        source.randrange(count) if draw % 2 else min(count, int((count + 1) ** source.random())) - 1
        for draw in range(job.cross_checks if job.vectorized and job.choices else 0)
    ]


def choose_size(job: Job, source: random.Random) -> int:
    """A size whose minors have very many terms in Definition 9 is slow to decide singly, and comes seldom."""
    sizes = [choices.size for choices in job.choices]
    weights = [max(0.05, min(1, _CHEAP_TERMS / math.factorial(n) ** (job.order - 1))) for n in sizes]
    return source.choices(sizes, weights)[0]


def choose_case(truths: NDArray[np.bool_], source: random.Random) -> tuple[int, list[int]]:
    """Given the truths [fact, candidate], pick one candidate and the facts to decide again in it."""
    facts = source.sample(range(len(truths)), min(len(truths), _FACTS_PER_CASE))
    return int(np.argmax(truths[facts[0]] == (source.random() < 0.5))), facts


def compare_facts(job: Job, case: Minor, vectorized: Mapping[str, bool]) -> None:
    """Raise `Contradiction` unless these facts come out the same when they are decided singly."""
    budget = Budget(timeout=_SECONDS_PER_CASE)
    for name, truth in vectorized.items():
        fact = job.facts[name]
        try:
            if isinstance(fact, Vanishes) and not truth and _is_nonzero_at_a_point(fact.minor(case), budget):
                continue
            single = fact.decide(case, budget)
        except Undecided:
            continue
        if single != truth:
            raise disagreement(case, f"{name} to be {truth}", f"it is {single}")


def _is_nonzero_at_a_point(minor: Minor, budget: Budget) -> bool:
    """This proof is far cheaper than an expansion at high order."""
    return isinstance(evaluate_minor(minor, seed=0, budget=budget), NonzeroAt)


def disagreement(case: Minor, found: str, singly: str) -> Contradiction:
    return Contradiction(
        f"on {case.as_arguments()} a batch found {found}, but decided singly {singly}; "
        "if another seed gives the same, this is a fault in symtrek"
    )
