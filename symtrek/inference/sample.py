"""Data as numbers: the columns that are wanted, checked, without the rows that lack a value."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from symtrek.errors import QueryError
from symtrek.inference.moments import Floats, RowProgress
from symtrek.io.data import column_name, column_positions, numbers_of, read_columns
from symtrek.names import Vertex, quoted

if TYPE_CHECKING:
    import pandas


class Sample(NamedTuple):
    names: tuple[str, ...]
    columns: Floats  # [variable, row], with NaN for a missing value
    dropped: int = 0


def sample_of(
    data: Any,
    wanted: Sequence[str] | None,
    names: Sequence[Vertex] | None,
    progress: RowProgress | None = None,
) -> Sample:
    """A copy of the wanted columns, or of all the numeric ones. `names` are those of an array's columns."""
    if isinstance(data, str | os.PathLike):
        if names is not None:
            raise QueryError("names is for an array; the columns of a file are named by its header")
        wanted, columns = read_columns(data, wanted, progress)
    else:
        frame = _with_index_as_columns(_as_frame(data, names), wanted or ())
        labels = list(map(column_name, frame.columns.tolist()))
        if wanted is None:
            wanted = [name for name, kind in zip(labels, frame.dtypes, strict=True) if kind.kind in "biuf"]
        positions = column_positions(labels, wanted, "the data")
        columns = numbers_of(frame.take(positions, axis=1), wanted, "the data")
    if not wanted:
        raise QueryError("the data have no numeric column")
    return Sample(tuple(wanted), columns)


def complete_rows(sample: Sample, fewest: int, purpose: str) -> Sample:
    """Without the rows that lack a value. `purpose` is what needs the `fewest` rows, for a message."""
    missing, total = np.isnan(sample.columns), sample.columns.shape[1]
    is_complete = ~missing.any(axis=0)
    if (rows := int(is_complete.sum())) < fewest:
        lacking = missing.sum(axis=1)
        cause = f"lacks {lacking.max():,} of its {total:,} values" if rows < total else f"has only {rows:,}"
        raise QueryError(
            f"too few rows: {purpose} needs {fewest:,} complete rows, and there are {rows:,} "
            f"(column {quoted(sample.names[lacking.argmax()])} {cause})"
        )
    if rows == total:
        return sample
    return Sample(sample.names, sample.columns.compress(is_complete, axis=1), total - rows)


def _as_frame(data: Any, names: Sequence[Vertex] | None) -> pandas.DataFrame:
    import pandas

    if isinstance(data, pandas.DataFrame | Mapping) or getattr(getattr(data, "dtype", None), "names", None):
        if names is not None:
            raise QueryError("names is for an array whose columns have none, and these data have their own")
        if isinstance(data, pandas.DataFrame):
            return data
    elif not isinstance(data, np.ndarray | list | tuple):
        raise QueryError(
            "data must be a pandas DataFrame, a dict of columns, an array with names or the path of a file, "
            f"got {type(data).__name__}"
        )
    elif names is None or isinstance(names, str):
        raise QueryError(f"an array needs names=[...], with a name for each of its columns, got {names!r}")
    try:
        return pandas.DataFrame(data, columns=None if names is None else list(names))
    except (TypeError, ValueError) as error:
        raise QueryError(f"the data are not a table with a name for each column: {error}") from None


def _with_index_as_columns(frame: pandas.DataFrame, wanted: Sequence[str]) -> pandas.DataFrame:
    """A named level of the index serves for a wanted column that is not there."""
    levels = [name for name in frame.index.names if name is not None and column_name(name) in wanted]
    levels = [name for name in levels if column_name(name) not in map(column_name, frame.columns)]
    return frame.reset_index(levels) if levels else frame
