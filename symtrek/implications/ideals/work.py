"""The size of the search in one degree, estimated beforehand from a sample of its monomials."""

from __future__ import annotations

import math
import random
from typing import NamedTuple

import numpy as np

from symtrek.errors import option
from symtrek.implications.ideals.blocks import CELLS_PER_TERM
from symtrek.implications.ideals.polynomial_list import counts_below
from symtrek.implications.ideals.variables import Variables

HIGHEST_DEGREE = 60

_ALWAYS_WITHIN_REACH = 1_000  # monomials
_LOW_DEGREE = 5
_SAMPLE = (1_000, 100_000)  # the least and the greatest size
# The seconds that a block of M monomials takes, as the coefficients of M, M² and M³. They are fixed numbers,
# so that the same question reaches the same degree on every machine.
_SECONDS = (2e-6, 1.5e-7, 2e-10)


class Work(NamedTuple):
    monomials: int  # of the degree, in all
    searched: float = 0  # those that are left after symmetry, weighted by the square of the degree past 5
    largest_block: float = 0
    seconds: float = 0

    def obstacle(self, max_terms: int, seconds: float) -> str | None:
        """Why this is out of reach, to follow the degree in a sentence. None if it is within reach."""
        size = f"has {_rounded(self.monomials)} monomials"
        if self.searched > max_terms or self.monomials >> 62:
            return f"{size}, past the limit that {option('max_terms')} sets"
        if self.largest_block:
            size += f", in blocks of up to about {_rounded(self.largest_block)}"
        if self.largest_block**2 > CELLS_PER_TERM * max_terms:
            return f"{size}, past the limit that {option('max_terms')} sets"
        if self.seconds > seconds:
            return f"{size}, and would take about {_rounded(self.seconds)} s (see {option('timeout')})"
        return None


def is_small(variables: int, degree: int) -> bool:
    """Whether the degree is within reach whatever its blocks."""
    return math.comb(variables + degree - 1, degree) <= _ALWAYS_WITHIN_REACH


def is_hopeless(cumulants: int, max_terms: int) -> bool:
    """Whether so many cumulants, not counting parameters, are too many even to find their grading."""
    return math.comb(cumulants, 2) > 10 * max_terms


def estimate_work(variables: Variables, degree: int) -> Work:
    """Estimate the work from a random sample of the monomials.

    A block of M monomials takes a time that is cubic in M. The pairs and the triples of the sample that lie
    in one block estimate the sums of M² and of M³ over all blocks.
    """
    total = math.comb(len(variables) + degree - 1, degree)
    if is_small(len(variables), degree) or total >> 62:
        return Work(total)
    size = min(max(total // 100, _SAMPLE[0]), _SAMPLE[1])
    sample = _random_monomials(len(variables), degree, total, size)
    _, firsts, counts = np.unique(variables.degrees_of(sample), return_index=True, return_counts=True)
    shares = (
        1 / variables.symmetry.orbit_sizes(sample[firsts]) if variables.symmetry else np.ones(len(firsts))
    )
    scale = total / size
    sums = [float(shares @ counts) * scale]
    searched = sums[0] * max(degree / _LOW_DEGREE, 1) ** 2
    if variables.is_toric:  # no block needs a matrix
        return Work(total, searched, 0, _SECONDS[0] * searched)
    sums.append(float(shares @ (counts * (counts - 1.0))) * scale**2)
    sums.append(float(shares @ (counts * (counts - 1.0) * (counts - 2.0))) * scale**3)
    typical = sums[2] / sums[1] if sums[2] else sums[1] / sums[0] + 1
    most = int(counts.max())
    largest = max(typical, (most - 3 * math.sqrt(most) - 3) * scale)  # the sample overstates the largest
    seconds = sum(cost * count for cost, count in zip(_SECONDS, [searched, *sums[1:]], strict=True))
    return Work(total, searched, largest, seconds)


def _random_monomials(variables: int, degree: int, total: int, size: int) -> np.ndarray:
    """Uniform monomials, each read off from its place among all of them."""
    numbers = np.frombuffer(random.Random(0).randbytes(8 * size), dtype="<u8") % np.uint64(total)
    rest = numbers.astype(np.int64)
    monomials = np.empty((size, degree), dtype=np.int64)
    for j in range(degree, 0, -1):
        below = counts_below(variables, j)
        monomials[:, j - 1] = below.searchsorted(rest, "right") - 1
        rest -= below[monomials[:, j - 1]]
    return monomials


def _rounded(number: float) -> str:
    return f"{round(number):,}" if number < 10**15 else f"over 10^{len(str(int(number))) - 1}"
