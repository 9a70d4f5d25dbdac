"""Columns of mean 0 and variance 1, from data that have passed the checks against common slips."""

from __future__ import annotations

import re

import numpy as np

from symtrek.errors import QueryError
from symtrek.inference.sample import Sample
from symtrek.names import quoted

_LEAST_SPREAD = 1e-15  # relative to the values; less is rounding
_LEAST_RESIDUAL = 1e-10  # of a standardized column's variance, after regression on the others
_ROUNDING_OF_A_TOTAL = 1e-3  # relative to the total
_CODE_FOR_MISSING = re.compile(r"[-9]9+")  # -9, 99, -99, 999 and so on


def standardize(sample: Sample) -> None:
    """Give each column mean 0 and variance 1, in place. Refuse one that the others determine."""
    columns = sample.columns
    least, greatest = columns.min(axis=1), columns.max(axis=1)
    sizes = np.maximum(-least, greatest)
    if (constant := greatest / 2 - least / 2 <= _LEAST_SPREAD * sizes).any():
        raise QueryError(
            f"column {quoted(sample.names[constant.argmax()])} is constant, so it cannot be tested"
        )
    _refuse_codes(sample, least.tolist(), greatest.tolist())
    np.ldexp(columns, -np.frexp(sizes)[1][:, None], out=columns)  # exact, and keeps the squares in range
    _refuse_totals(sample)
    columns -= columns.mean(axis=1, keepdims=True)
    columns -= columns.mean(axis=1, keepdims=True)  # what rounding left of a large mean
    columns /= np.sqrt(np.einsum("ij,ij->i", columns, columns) / columns.shape[1])[:, None]
    variances, directions = np.linalg.eigh(columns @ columns.T / columns.shape[1])
    if variances[0] < _LEAST_RESIDUAL:
        involved = np.flatnonzero(abs(directions[:, 0]) > 1e-4)
        *others, name = (quoted(sample.names[position]) for position in involved)
        raise QueryError(
            f"column {name} is a linear function of {', '.join(others)}, "
            "but in the model each variable has noise of its own"
        )


def _refuse_codes(sample: Sample, least: list[float], greatest: list[float]) -> None:
    """A run of nines is taken for a code if its gap to the column's other values exceeds their range."""
    for name, column, *ends in zip(sample.names, sample.columns, least, greatest, strict=True):
        codes = [end for end in ends if end.is_integer() and _CODE_FOR_MISSING.fullmatch(f"{end:.0f}")]
        for code in codes:
            others = column[~np.isin(column, codes)]
            if len(others) and abs(others - code).min() > np.ptp(others) > 0:
                raise QueryError(
                    f"column {quoted(name)} holds {code:.0f}, far from its other values ({others.min():g} to "
                    f"{others.max():g}), like a code for a missing value; replace it by NA or, if it is a "
                    "real value, add 0.5 to the whole column, which does not change the test"
                )


def _refuse_totals(sample: Sample) -> None:
    """A last row of totals would pass for one huge observation, whatever its label."""
    totals, last = sample.columns[:, :-1].sum(axis=1), sample.columns[:, -1]
    if len(last) > 1 and last.any() and (abs(totals - last) <= _ROUNDING_OF_A_TOTAL * abs(last)).all():
        raise QueryError("the last row holds the totals of the others, and is no observation; remove it")
