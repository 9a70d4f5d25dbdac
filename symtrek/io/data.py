"""Columns of numbers, from a DataFrame or from a CSV or TSV file. pandas is imported when it is needed."""

from __future__ import annotations

import csv
import os
import re
import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from symtrek.errors import FileError, QueryError, TooLarge, excerpt
from symtrek.files import FilePath
from symtrek.names import name_of, quoted

if TYPE_CHECKING:
    import pandas

_DELIMITERS = "\t;, "
_LINES_SAMPLED = 1000
_LONGEST_LINE = 1 << 20
_LINES_ABOVE_HEADER = 30
_CELLS_AT_ONCE = 1 << 21
_NAMES_LISTED = 12
_MISSING = ["", ".", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None", "<NA>"]
_DECIMAL_COMMA = re.compile(r"[-+−]?[0-9]*,[0-9]+(?:[eE][-+]?[0-9]+)?")
_GROUPED = re.compile(r"[-+−]?[1-9][0-9]{0,2},[0-9]{3}")  # such as 1,234, which may be a thousand and more
_NUMBER = re.compile(r"[-+−]?[0-9.,]+(?:[eE][-+]?[0-9]+)?")
_SUMMARY = r"(?i)\s*(?:(?:grand |sub)?totals?|sum|mean|average)\s*:?\s*"


class _DataLayout(NamedTuple):
    header_line: int  # counted from 1
    delimiter: str
    labels: list[str]  # for each cell of a row
    rows: list[list[str]]  # the first of them


def column_name(label: object) -> str:
    """The name of the vertex that a column stands for."""
    return name_of(label).strip()


def column_positions(labels: Sequence[str], wanted: Sequence[str], source: str) -> list[int]:
    """Where each wanted name stands among the labels."""
    position, copies = {label: j for j, label in enumerate(labels)}, Counter(labels)
    if absent := [name for name in wanted if name.strip() not in position]:
        there = [label for label in labels if label]
        in_other_case = absent[0].casefold() in map(str.casefold, there)
        raise QueryError(
            f"there is no column {_listed(absent)} in {source}, only {_listed(there) or 'unnamed ones'}; "
            + ("upper and lower case differ" if in_other_case else "only a latent vertex needs no column")
        )
    for name in wanted:
        if copies[name.strip()] > 1:
            raise QueryError(f"there are {copies[name.strip()]} columns {quoted(name)} in {source}")
    return [position[name.strip()] for name in wanted]


def _listed(names: Sequence[str]) -> str:
    shown = ", ".join(quoted(name[:40]) for name in names[:_NAMES_LISTED])
    return shown + (f" and {len(names) - _NAMES_LISTED:,} more" if len(names) > _NAMES_LISTED else "")


def numbers_of(
    frame: pandas.DataFrame, names: Sequence[str], source: str, *, place: str = "row", decimal: str = "."
) -> NDArray[np.float64]:
    """A new array with each column as a row, and NaN where a value is missing.

    Anything else that is not a number is refused. `place` is what the frame's index counts.
    """
    if all(isinstance(kind, np.dtype) and kind.kind in "biuf" for kind in frame.dtypes.tolist()):
        values = np.array(frame.to_numpy(dtype=np.float64).T, order="C")
        if not np.isinf(values).any():
            return values
    return np.array(
        [_numbers_in(frame.iloc[:, j], name, source, place, decimal) for j, name in enumerate(names)]
    )


def _numbers_in(
    column: pandas.Series, name: str, source: str, place: str, decimal: str
) -> NDArray[np.float64]:
    import pandas

    def refusal(bad: Any, what: str) -> QueryError:
        position = int(np.argmax(bad))
        value = str(column.iloc[position])
        if _NUMBER.fullmatch(value.strip()) and re.search("[.,]", value):
            what += "; write numbers with one kind of decimal mark, and no marks between thousands"
        where = f"{source}, {place} {column.index[position]}"
        return QueryError(f"{where}: column {quoted(name)} holds {excerpt(value)}, which is {what}")

    numbers = column
    if column.dtype.kind not in "biuf":
        text = column.astype("string").str.strip().str.replace("−", "-")
        text = text.mask(text.isin(_MISSING)).replace({"True": "1", "False": "0", "TRUE": "1", "FALSE": "0"})
        if decimal == ",":
            text = text.str.translate(str.maketrans(",.", ".,"))
        numbers = pandas.to_numeric(text, errors="coerce")
        if (unread := numbers.isna() & text.notna()).any():
            raise refusal(unread, "not a number")
    values: NDArray[np.float64] = numbers.to_numpy(dtype=np.float64, na_value=np.nan)
    if (infinite := np.isinf(values)).any():
        raise refusal(infinite, "not finite")
    return values


def read_columns(
    path: FilePath, wanted: Sequence[str] | None, progress: Callable[[int, int], None] | None = None
) -> tuple[Sequence[str], NDArray[np.float64]]:
    """The wanted columns of a file, or all that are named and numeric, each as a row of an array.

    The header is the line that holds the most of the wanted names, which also tells the delimiter.
    """
    import pandas

    source = os.fspath(path)
    try:
        layout = _layout(source, wanted)
        if wanted is None:
            wanted = _numeric_labels(layout)
        positions = column_positions(layout.labels, wanted, source)
        decimal = _decimal_mark(layout, positions)
        blocks = [np.empty((len(wanted), 0))]
        with warnings.catch_warnings():
            warnings.simplefilter("error", pandas.errors.ParserWarning)  # of cells that it would drop
            for chunk in _iter_chunks(source, layout, decimal, progress):
                blocks.append(numbers_of(chunk[positions], wanted, source, place="line", decimal=decimal))
        return wanted, np.concatenate(blocks, axis=1)
    except MemoryError:
        raise TooLarge(f"the numbers in {source} do not fit in memory; use fewer rows") from None
    except OSError as error:
        raise FileError(f"cannot read {source}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise FileError(f"{source} is not text in UTF-8; save it as CSV in UTF-8") from None
    except (csv.Error, pandas.errors.ParserError, pandas.errors.ParserWarning) as error:
        detail = " ".join(str(error).rpartition("C error:")[2].split())
        raise FileError(f"{source} is not a table with one cell for each column: {detail}") from None


def _layout(source: str, wanted: Sequence[str] | None) -> _DataLayout:
    if os.path.exists(source) and not os.path.isfile(source) and not os.path.isdir(source):
        raise FileError(f"cannot read {source}: the data must be in a file, and not in a pipe or a device")
    with open(source, encoding="utf-8-sig") as stream:
        lines = list(islice(iter(lambda: stream.readline(_LONGEST_LINE), ""), _LINES_SAMPLED))
    if not any(line.strip() for line in lines):
        raise FileError(f"{source} is empty")

    def split(some: list[str], delimiter: str) -> list[list[str]]:
        stripped = (line.strip() if delimiter == " " else line for line in some)
        return list(csv.reader(stripped, delimiter=delimiter, skipinitialspace=True))

    def header(number: int, delimiter: str) -> list[str]:
        return list(map(column_name, split([lines[number].removeprefix("# ")], delimiter)[0]))

    def likeness(choice: tuple[int, str]) -> tuple[int, bool]:
        labels = set(header(*choice)) - {""}
        several = len(labels) > 1 and choice[1] != " "
        if wanted is None:
            return several, len(labels) > 1
        return len(labels.intersection(name.strip() for name in wanted)), several

    filled = [number for number, line in enumerate(lines[:_LINES_ABOVE_HEADER]) if line.strip()] or [0]
    choices = [(number, mark) for number in filled for mark in _DELIMITERS]
    if wanted and all(map(_NUMBER.fullmatch, wanted)):
        # A row of data may hold these names too, so no line above the header may be wide enough for them.
        wide = [choice for choice in choices if sum(map(bool, header(*choice))) >= len(wanted)]
        choices = [(n, mark) for n, mark in choices if not any((m, mark) in wide for m in range(n))]
    number, delimiter = max(choices, key=likeness)
    labels = header(number, delimiter)
    rows = [row for row in split(lines[number + 1 :], delimiter) if any(row)]
    if rows and all(len(row) == len(labels) + 1 for row in rows) and any(row[-1].strip() for row in rows):
        if len({row[0] for row in rows}) < len(rows):
            raise FileError(f"{source}: each row has one cell more than the header, and it is no row name")
        labels = ["", *labels]  # R's write.table gives the row names no heading
    return _DataLayout(number + 1, delimiter, labels, rows)


def _numeric_labels(layout: _DataLayout) -> list[str]:
    def is_number(cell: str) -> bool:
        return bool(_NUMBER.fullmatch(cell.strip())) and cell.count(".") < 2  # 01.02.2024 is a date

    return [
        label
        for j, label in enumerate(layout.labels)
        if label and any(is_number(row[j]) for row in layout.rows if j < len(row))
    ]


def _decimal_mark(layout: _DataLayout, positions: Sequence[int]) -> str:
    """The comma, if a cell or the semicolons between cells show that it does not group thousands."""
    cells = (row[j].strip() for row in layout.rows for j in positions if j < len(row))
    with_comma = filter(_DECIMAL_COMMA.fullmatch, cells)
    return "," if any(layout.delimiter == ";" or not _GROUPED.fullmatch(c) for c in with_comma) else "."


def _iter_chunks(
    source: str, layout: _DataLayout, decimal: str, progress: Callable[[int, int], None] | None
) -> Iterator[pandas.DataFrame]:
    """The rows that hold something, labelled by their lines. Progress is counted in bytes."""
    import pandas

    width, by_spaces = len(layout.labels), layout.delimiter == " "
    # These cells keep their "NA", which tells a missing value from an empty line or a row that ends early.
    kept_as_text = (0, width - 1) if by_spaces else (0,)
    with open(source, "rb") as stream:
        size = os.fstat(stream.fileno()).st_size
        for chunk in pandas.read_csv(
            stream,
            encoding="utf-8-sig",
            sep=r"\s+" if by_spaces else layout.delimiter,
            decimal=decimal,
            skiprows=layout.header_line,
            names=range(width + 1),
            index_col=False,
            na_values={j: [""] if j in kept_as_text else _MISSING for j in range(width + 1)},
            keep_default_na=False,
            skipinitialspace=True,
            skip_blank_lines=False,
            low_memory=False,
            chunksize=max(_CELLS_AT_ONCE // (width + 1), 1),
        ):
            chunk.index += layout.header_line + 1
            if (line := chunk[width].first_valid_index()) is not None:
                raise FileError(f"{source}, line {line}: there are more cells than the header has names")
            chunk = chunk.dropna(how="all")
            if by_spaces and (short := chunk[width - 1].isna()).any():
                raise FileError(
                    f"{source}, line {short.idxmax()}: a cell is lacking, and between spaces it is not clear "
                    "which; write NA for a missing value"
                )
            _refuse_summary(chunk, source)
            yield chunk
            if progress:
                progress(stream.tell(), size)


def _refuse_summary(chunk: pandas.DataFrame, source: str) -> None:
    """A row of totals would pass for one huge observation."""
    first = chunk[0]
    if first.dtype.kind not in "biuf":
        found = first[first.astype("string").str.fullmatch(_SUMMARY, na=False)]
        if 0 < len(found) == found.nunique():
            raise FileError(
                f"{source}, line {found.index[0]}: the row {excerpt(found.iloc[0])} is a summary "
                "and not an observation; remove it"
            )
