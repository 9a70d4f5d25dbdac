"""Random primes and points for batches, and the chance that they hide a nonzero minor."""

from __future__ import annotations

import math
import random
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from symtrek.graphs.choices import count_multisets

Residues = NDArray[np.uint64]

PRIME_BITS = 30
_LEAST = 1 << (PRIME_BITS - 1)
_PRIMES = 26_207_278  # how many have exactly 30 bits


@dataclass(frozen=True, eq=False)
class Point:
    """A prime, and a residue for each parameter that any graph on these vertices can have."""

    prime: int
    weights: Residues  # [u, v]: λ_uv
    noise: dict[int, Residues]  # by order, [multiset of vertices]: the noise cumulant ε


def random_point(vertices: int, order: int, source: random.Random) -> Point:
    """The prime is uniform among those of 30 bits, and each residue is uniform below it."""
    divisors = np.arange(3, math.isqrt(2 * _LEAST) + 1, 2, dtype=np.uint32)
    while not (np.uint32(prime := source.randrange(_LEAST + 1, 2 * _LEAST, 2)) % divisors).all():
        pass

    def residues(count: int) -> Residues:
        return np.array([source.randrange(prime) for _ in range(count)], dtype=np.uint64)

    noise = {length: residues(count_multisets(vertices, length)) for length in range(2, order + 1)}
    return Point(prime, residues(vertices**2).reshape(vertices, vertices), noise)


def chance_of_false_zero(vertices: int, order: int, size: int, *, moments: bool) -> Fraction:
    """A bound on the chance that a given nonzero minor is zero at one `random_point`.

    Either the prime divides a given nonzero coefficient, which few primes of this size can, or the
    polynomial survives the reduction, and by the Schwartz–Zippel lemma vanishes with chance degree / prime.
    """
    # A term of an entry has k paths of under p edges, and one noise cumulant for each block of the k sides.
    degree = size * (order * (vertices - 1) + (order // 2 if moments else 1))
    # At most 2^(p−1) paths end at a vertex, and k sides fall into blocks in at most k! ways.
    entry_terms = 2 ** (order * (vertices - 1)) * (math.factorial(order) if moments else 1)
    largest_coefficient = math.factorial(size) ** (order - 1) * entry_terms**size
    prime_divisors = largest_coefficient.bit_length() // (PRIME_BITS - 1)
    return Fraction(prime_divisors, _PRIMES) + Fraction(degree, _LEAST)
