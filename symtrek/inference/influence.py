"""Sample cumulants, their influence functions, and the covariances that a linear model predicts for them.

Let M(t) be the moment generating function, and K = log M. The influence function of the cumulant at an index
I is the Appell polynomial A_I(x), the coefficient at I of exp(t·x)/M(t). That allows for the estimated mean.

The covariances of these polynomials have the generating function exp(K(s + t) − K(s) − K(t)) − 1. So
Cov(A_I, A_J) is a sum of products of cumulants, over the partitions of I and J together whose every block
meets both. The partition with one block contributes the cumulant of I and J together. In the variance of a
constraint of a linear model those contributions add up to zero, since they are the noise cumulants of that
order times derivatives of the constraint by noise cumulants, and the constraint holds whatever these are. The
*model covariance* leaves that partition out. At order 2 it is Wishart's formula.

From order 3 on, the other partitions hold joint cumulants that must be estimated too. Each is a covariance
less a sum of products, and in a sample that misses the rare coincidences of large values it is too small by
as much as that sum. So a share of the sum, the *doubt*, is given back. It tends to zero as the rows grow.
"""

from __future__ import annotations

from itertools import combinations_with_replacement

import numpy as np

from symtrek.inference.moments import Floats, MomentSums, Monomials, Places

_ENTRIES_AT_ONCE = 128


class Influence:
    """The cumulants of the empirical distribution at the places of `monomials`, and how they vary."""

    def __init__(self, monomials: Monomials, sums: MomentSums, doubt: float = 0) -> None:
        self._monomials = monomials
        self._reciprocal = np.ones(len(sums.means))  # the coefficients of 1/M(t)
        self.cumulants = np.zeros(len(sums.means))
        for order, places in monomials.all_by_order.items():
            divisors = monomials.divisors[places, : 1 << order]
            terms = sums.means[divisors] * self._reciprocal[divisors[:, ::-1]]
            self._reciprocal[places] = -terms[:, 1:].sum(axis=1)  # as M · 1/M = 1
            self.cumulants[places] = terms[:, 1::2].sum(axis=1)  # as K' = M' · 1/M
        lower = np.arange(monomials.lower)
        appell = self.appell(lower, lower)
        self._covariance = appell @ sums.products @ appell.T
        self._joint = self._covariance.copy()  # the cumulant of two lower indices together
        higher = [(order, places) for order, places in monomials.lower_by_order.items() if order > 1]
        for left_order, left in higher:
            for right_order, right in higher:
                self._joint[left[:, None], right] -= self._split(left, left_order, right, right_order)
        self._joint += doubt * (self._covariance - self._joint)

    def appell(self, places: Places, divisors: Places) -> Floats:
        """The coefficients of the Appell polynomials at `places`. Their monomials are in `divisors`."""
        monomials = self._monomials
        coefficients = np.zeros((len(places), len(divisors)))
        for order, where in monomials.by_order(places).items():
            parts = monomials.divisors[places[where], : 1 << order]
            cells = where[:, None], divisors.searchsorted(parts)
            np.add.at(coefficients, cells, self._reciprocal[parts[:, ::-1]])
        return coefficients

    def model_covariance(self, places: Places) -> Floats:
        """The model covariance of these entries in a sample of one row.

        It is to be used only between two gradients of a constraint.
        """
        covariance = np.empty((len(places), len(places)))
        by_order = self._monomials.by_order(places).items()
        for (left_order, whole), (right_order, right) in combinations_with_replacement(by_order, 2):
            for start in range(0, len(whole), _ENTRIES_AT_ONCE):
                left = whole[start : start + _ENTRIES_AT_ONCE]
                block = self._split(places[left], left_order, places[right], right_order)
                covariance[left[:, None], right], covariance[right[:, None], left] = block, block.T
        return covariance

    def _split(self, left: Places, left_order: int, right: Places, right_order: int) -> Floats:
        """The sum over the partitions with several blocks, by the block that holds the first left vertex."""
        lefts = self._monomials.divisors[left, : 1 << left_order]
        rights = self._monomials.divisors[right, 1 : (1 << right_order) - 1].T
        total = np.zeros((len(left), len(right)))
        for mask in range(1, (1 << left_order) - 1, 2):
            block = self._joint[lefts[:, mask]].take(rights, axis=1)
            rest = self._covariance[lefts[:, -1 - mask]].take(rights[::-1], axis=1)
            total += np.einsum("ikj,ikj->ij", block, rest)
        return total
