"""The z of each constraint, and the distribution of the largest |z| if all of them hold."""

from __future__ import annotations

import math
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from symtrek.errors import Contradiction
from symtrek.inference.batches import iter_batches
from symtrek.inference.influence import Influence
from symtrek.inference.moments import Floats, MomentSums, Monomials, RowProgress, moment_sums
from symtrek.inference.restriction import Restriction

_CELLS_KEPT = 20_000_000  # of monomials or constraints, times groups of rows
_FEWEST_GROUPS = 2000
_CELLS_DRAWN_AT_ONCE = 1 << 20
_FEWEST_DRAWN_AT_ONCE = 200
_ROUNDING = 1e-12  # a standard error below this, relative to the gradient, is an artefact of floating point
_STANDARD_ERRORS = 3  # about the shortfall that it takes to reject
_RIDGES = (1e-14, 1e-12, 1e-10)  # they let Cholesky factor singular correlations, and only add variance


class Scores(NamedTuple):
    """For each constraint its z and adjusted p-value, and the sorted draws of the largest |z|."""

    z: Floats
    adjusted: Floats
    maxima: Floats

    def critical(self, alpha: float) -> float:
        """The |z| beyond which the adjusted p-value is at most `alpha`."""
        allowed = math.floor(alpha * (1 + len(self.maxima)))
        simulated = float(self.maxima[-allowed]) if allowed else math.inf
        alone, bonferroni = (-NormalDist().inv_cdf(alpha / 2 / count) for count in (1, len(self.z)))
        return min(max(simulated, alone), bonferroni)


class MaxTest:
    """The test of some constraints, prepared once for any number of data sets on these `variables`."""

    def __init__(self, restrictions: Sequence[Restriction], variables: Sequence[int]) -> None:
        self._monomials = Monomials({i for each in restrictions for i in each.entries}, variables)
        self._batches = list(iter_batches(restrictions, self._monomials))
        self._degrees = np.array([restriction.degree for restriction in restrictions])
        self._own_squares = np.array([restriction.own_squares_in_variance for restriction in restrictions])

    def run(self, columns: Floats, draws: int, seed: int, progress: RowProgress | None = None) -> Scores:
        """`columns` holds one standardized variable in each of its rows."""
        most_groups = max(_CELLS_KEPT // max(len(self._degrees), len(self._monomials.place)), _FEWEST_GROUPS)
        sums = moment_sums(self._monomials, columns, most_groups, seed, progress)
        z, influences = self._studentized(sums, _doubt(columns) if self._monomials.highest > 2 else 0)
        maxima = _largest_of_multiplier_sums(influences, draws, seed)
        exceeding = draws - maxima.searchsorted(abs(z))
        alone = np.array(list(map(math.erfc, (abs(z) / math.sqrt(2)).tolist())))
        # The chance that is simulated lies between that for one constraint and Bonferroni's bound.
        return Scores(z, np.clip((1 + exceeding) / (1 + draws), alone, len(z) * alone), maxima)

    def _studentized(self, sums: MomentSums, doubt: float) -> tuple[Floats, Floats]:
        """Each z, and for each constraint a unit vector. Their inner products are the correlations.

        The variance is the larger of two estimates, which agree in the limit if the model holds. The
        empirical one is too small in the many samples that miss a rare coincidence of large values. The
        model's allows for those, but is too small in a sample that has one.

        A minor of order 2 loses the part of its variance that is a multiple of its own square, and so is zero
        if the model holds. With that part, no data of 40 rows could give a tetrad a z above 3.1.
        """
        count, rows = len(self._degrees), sums.rows
        influence, deviations = Influence(self._monomials, sums, doubt), _compressed(sums.deviations)
        z, influences = np.empty(count), np.empty((count, deviations.shape[1]))
        start = 0
        for batch in self._batches:
            here = slice(start, start := start + batch.count)
            covariance = influence.model_covariance(batch.places)
            values, gradients, biases = batch.evaluate(influence.cumulants[batch.places], covariance)
            weights = gradients @ influence.appell(batch.places, batch.divisors)
            np.matmul(weights, deviations[batch.divisors], out=influences[here])
            squares = np.einsum("ij,ij->i", influences[here], influences[here])
            variances = np.maximum(squares / rows, np.einsum("ij,ij->i", gradients @ covariance, gradients))
            variances = np.maximum(variances - self._own_squares[here] * values**2, 0)
            errors = np.sqrt(variances / (rows - self._degrees[here]))
            errors = np.maximum(errors, _ROUNDING * abs(gradients).sum(axis=1))
            # Only what the bias cannot explain counts. That matters where the gradient is nearly zero.
            excess = np.clip(values - biases / rows, np.minimum(values, 0), np.maximum(values, 0))
            z[here] = np.divide(excess, errors, out=np.zeros(batch.count), where=errors > 0)
            influences[here] /= np.sqrt(np.where(squares > 0, squares, 1))[:, None]
        return z, influences


def _compressed(deviations: Floats) -> Floats:
    """Vectors with the same inner products, and no more coordinates than there are vectors.

    The multipliers are then drawn in the space of the monomials, and not one for each row. Each vector is
    first given a sign of its own, so that the draws stay the same when a variable changes its sign.
    """
    count, groups = deviations.shape
    if groups <= count:
        return deviations
    products = deviations @ deviations.T
    lengths = np.sqrt(products.diagonal())
    scales = np.copysign(np.where(lengths > 0, lengths, 1), deviations[:, :count] @ np.sin(np.arange(count)))
    correlations = products / scales / scales[:, None]
    for ridge in _RIDGES:
        with suppress(np.linalg.LinAlgError):
            return scales[:, None] * np.linalg.cholesky(correlations + ridge * count * np.eye(count))
    raise Contradiction("a matrix of inner products has a negative eigenvalue")


def _doubt(columns: Floats) -> float:
    """By what share of their expected number the coincidences of large values may fall short in a sample.

    A variable of kurtosis K is large in about one row of K. Two such coincide in n/K² of n rows, a count
    whose relative standard error is K/√n. K is the largest among the variables and their residuals on all
    the others, which come closer to the noise.
    """
    rows = columns.shape[1]
    kurtosis = 0.0
    for series in (columns, np.linalg.inv(columns @ columns.T) @ columns):
        for squares in map(np.square, series):
            kurtosis = max(kurtosis, rows * (squares @ squares) / squares.sum() ** 2)
    return min(_STANDARD_ERRORS * kurtosis / math.sqrt(rows), 1)


def _largest_of_multiplier_sums(influences: Floats, draws: int, seed: int) -> Floats:
    """The Gaussian multiplier bootstrap. Single precision is far finer than its own error."""
    factor = influences.astype(np.float32)
    step = max(_CELLS_DRAWN_AT_ONCE // max(factor.shape), _FEWEST_DRAWN_AT_ONCE)
    maxima = []
    for done in range(0, draws, step):
        sums = factor @ _multipliers(seed, done, (factor.shape[1], min(step, draws - done)))
        maxima.append(np.abs(sums, out=sums).max(axis=0))
    return np.sort(np.concatenate(maxima)).astype(np.float64)


@lru_cache(maxsize=4)
def _multipliers(seed: int, part: int, shape: tuple[int, int]) -> NDArray[np.float32]:
    """They are kept, since tests of one model on many data sets would spend most of their time here."""
    return np.random.default_rng([seed, part]).standard_normal(shape, dtype=np.float32)
