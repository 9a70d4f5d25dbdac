"""The cumulants of data."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from functools import cache, reduce
from typing import Any

import numpy as np

from symtrek.algebra.model import Index
from symtrek.errors import QueryError, TooLarge
from symtrek.inference.moments import Floats
from symtrek.inference.sample import Sample, complete_rows, sample_of
from symtrek.io.data import column_name, column_positions
from symtrek.names import Vertex, quoted
from symtrek.polynomials.moment_formula import splits
from symtrek.wording import counted

_HIGHEST_ORDER = 100
_MOST_STEPS = 2_000_000


class SampleCumulants:
    """The joint cumulants of some columns. Index it by their names, in any order.

    Attributes
    ----------
    names : tuple of str
        The columns.
    rows : int
        The number of rows. A cumulant leaves out those that lack a value in one of its own columns.
    """

    __iter__ = None  # indexing takes names, so Python must not try 0, 1, 2, …

    def __init__(self, sample: Sample) -> None:
        self.names, self.rows = sample.names, sample.columns.shape[1]
        self._means = sample.columns.sum(axis=1) / max(self.rows, 1)  # NaN if a value is missing
        self._centred = sample.columns
        self._centred -= np.nan_to_num(self._means)[:, None]

    def __getitem__(self, index: Vertex | tuple[Vertex, ...]) -> float:
        vertices = index if isinstance(index, tuple) else (index,)
        if not vertices or any(isinstance(vertex, list | slice | set) for vertex in vertices):
            raise QueryError(f"each index is the name of one column, got {index!r}")
        names = sorted(map(column_name, vertices))
        own = tuple(dict.fromkeys(names))
        positions = column_positions(self.names, own, "the numeric data")
        means, centred = self._means[positions], [self._centred[position] for position in positions]
        if self.rows < 2 or np.isnan(means).any():
            columns = complete_rows(Sample(own, self._centred[positions]), 2, "a sample cumulant").columns
            means = columns.mean(axis=1)
            centred = list(columns - means[:, None])
        return float(means[0]) if len(names) == 1 else _cumulant(centred, tuple(map(own.index, names)))

    def __eq__(self, other: object) -> bool:
        raise TypeError("sample cumulants have no end, so compare their entries")

    def __repr__(self) -> str:
        return f"<sample cumulants of {', '.join(map(quoted, self.names))}, from {self.rows:,} rows>"


def _cumulant(centred: list[Floats], whole: Index) -> float:
    """The central moment, less each lower cumulant that holds the first index times the rest's moment."""
    steps = math.prod(math.comb(count + 2, 2) for count in Counter(whole).values())
    if len(whole) > _HIGHEST_ORDER or steps > _MOST_STEPS:
        raise TooLarge(
            f"a sample cumulant of order {len(whole):,} in {counted(len(centred), 'column')} is too large: "
            f"the limit is order {_HIGHEST_ORDER} in one, and falls to 13 if all the columns differ"
        )

    @cache
    def moment(index: Index) -> float:
        *others, last = (centred[position] for position in index)
        return float(reduce(np.multiply, others) @ last) / len(last)

    @cache
    def cumulant(index: Index) -> float:
        ways_to_split = splits(tuple(map(index.index, index)))
        return moment(index) - sum(
            ways * cumulant(block(index)) * moment(rest(index)) for block, rest, ways in ways_to_split
        )

    return cumulant(whole)


def sample_cumulants(
    data: Any, *, columns: Sequence[Vertex] | None = None, names: Sequence[Vertex] | None = None
) -> SampleCumulants:
    """The cumulants of data, of any order up to 100, each computed when it is asked for.

    They are the cumulants of the empirical distribution: the plug-in estimates, which divide by the number
    of rows n. Fisher's unbiased k-statistics differ from them by terms of order 1/n. One index gives a mean.

    Parameters
    ----------
    data : DataFrame, dict of columns, array, or the path of a CSV or TSV file
    columns : list of names, optional
        Use only these columns, and only the rows that are complete in all of them, as a test does. Otherwise
        each cumulant uses the rows that are complete in its own columns.
    names : list of names, optional
        The names of the columns of an array.

    Returns
    -------
    SampleCumulants
        Index it by the names of columns.

    Examples
    --------
    >>> cumulants = sample_cumulants({"a": [0, 0, 3], "b": [1, 2, 6]})
    >>> cumulants["a", "a"], cumulants["a", "a", "b"]
    (2.0, 3.0)
    """
    if isinstance(columns, str):
        raise QueryError(f"columns must be a list of names, got {columns!r}")
    if columns is None:
        return SampleCumulants(sample_of(data, None, names))
    sample = sample_of(data, list(dict.fromkeys(map(column_name, columns))), names)
    return SampleCumulants(complete_rows(sample, 2, "a sample cumulant"))
