"""Adjacency matrices, as R, pandas, NumPy and spreadsheets save them."""

from __future__ import annotations

import re
from collections import Counter
from typing import Literal, NamedTuple

from symtrek.errors import GraphError, excerpt
from symtrek.graphs.graph import Graph
from symtrek.io.cells import TableRow, is_printed_array, is_zero, read_table
from symtrek.io.draft import Draft, ReadOptions, malformed, setting
from symtrek.names import name_of, quoted

CellKind = Literal["zero", "edge", "nan", "blank"]

_NUMBER = re.compile(r"[-+−]?(?=[.,]?[0-9])[0-9]*+[.,]?[0-9]*+(?:[eE][-+]?[0-9]++)?")
_WORDS: dict[str, CellKind] = {"": "blank", "false": "zero", "true": "edge", "nan": "nan"}
_IF_EDGES = "a list of edges needs a header such as from,to"
_NO_DIAGONAL = frozenset({"na", "-", "–", "—"})


class _Matrix(NamedTuple):
    columns: list[str]  # the vertex of each column
    names: list[str]  # the vertex of each row
    rows: list[TableRow]  # entries only


def parse_matrix(text: str, options: ReadOptions) -> Graph:
    """A nonzero entry is an edge. A pair of `nan` is a bidirected edge, as LiNGAM writes it."""
    matrix = _printed_array(text) if is_printed_array(text) else _labelled(_table(text))
    draft = Draft(options)
    entries = _entries(matrix, draft)
    if options.parents is None:
        raise GraphError(
            "are the rows or the columns of this matrix the parents? Tools differ, so give "
            f"{setting('parents', 'rows')} or {setting('parents', 'columns')}"
        )
    for name, row in zip(matrix.names, matrix.rows, strict=True):
        draft.vertex(name, row.line)
    for (of_row, of_column), (entry, line) in entries.items():
        mirror, _ = entries.get((of_column, of_row), ("zero", 0))
        if of_row == of_column:
            raise malformed(
                line,
                f"self-loops are not allowed, but the entry for {quoted(of_row)} on the diagonal is not zero"
                + (f"; {_IF_EDGES}" if len(matrix.names) <= 3 else ""),
            )
        if entry == mirror == "nan":
            draft.multidirected((of_row, of_column), line)
        elif "nan" in (entry, mirror):
            pair = f"{quoted(of_row)} and {quoted(of_column)}"
            raise malformed(line, f"only one entry between {pair} is nan, and a bidirected edge needs both")
        elif mirror == "edge" and not options.two_cycles:
            pair = f"{quoted(of_row)} and {quoted(of_column)}"
            raise malformed(
                line,
                f"both entries between {pair} are nonzero, which could be an undirected edge of a CPDAG or a "
                f"pair of edge marks; if it is a cycle of two edges, give {setting('two_cycles', True)}",
            )
        elif options.parents == "rows":
            draft.directed(of_row, of_column, line)
        else:
            draft.directed(of_column, of_row, line)
    return draft.graph()


def _entry(cell: str) -> CellKind | None:
    if _NUMBER.fullmatch(cell):
        return "zero" if is_zero(cell) else "edge"
    return _WORDS.get(cell.lower())


def _entries(matrix: _Matrix, draft: Draft) -> dict[tuple[str, str], tuple[CellKind, int]]:
    """The edges and `nan`s, each with its line, by the vertices of its row and its column."""
    found: dict[tuple[str, str], tuple[CellKind, int]] = {}
    position = {name: j for j, name in enumerate(matrix.columns)}
    blank, has_zeros = None, False
    for name, (line, cells, _) in zip(matrix.names, matrix.rows, strict=True):
        diagonal = cells[position[name]]
        if _entry(diagonal) in ("zero", "blank", "nan") or diagonal.lower() in _NO_DIAGONAL:
            others = [*cells[: position[name]], *cells[position[name] + 1 :]]
            columns = [*matrix.columns[: position[name]], *matrix.columns[position[name] + 1 :]]
        else:
            others, columns = cells, matrix.columns
        kinds = {cell: _entry(cell) for cell in set(others)}
        has_zeros = has_zeros or "zero" in kinds.values()
        before = len(found)
        for column, cell in [pair for pair in zip(columns, others, strict=True) if kinds[pair[1]] != "zero"]:
            entry = kinds[cell]
            if entry is None:
                raise malformed(line, f"the entry for {quoted(column)} must be a number, got {excerpt(cell)}")
            if entry != "blank":
                found[name, column] = entry, line
            elif blank is None:
                blank = line, column
        draft.reserve(len(found) - before, line)
    # pandas writes nan as an empty cell. Those come in pairs, so a blank opposite an edge shows a zero.
    if blank and (has_zeros or all((column, name) in found for name, column in found)):
        raise malformed(
            blank[0],
            f"the entry for {quoted(blank[1])} is empty, which could be a zero or a lost nan; "
            "write 0 for no edge, or nan in both entries for a bidirected edge",
        )
    return found


def _table(text: str) -> list[TableRow]:
    rows = read_table(text)
    if len(rows) > 1 and all(
        len(row.cells) in (2, 3) and not any(map(_entry, row.cells[:2])) for row in rows
    ):
        raise malformed(
            rows[0].line,
            f"these rows of names are no adjacency matrix; {_IF_EDGES}, "
            f"or {setting('format', 'edgelist')} if the first row is an edge too",
        )
    return rows


def _printed_array(text: str) -> _Matrix:
    """A matrix as NumPy, Python or MATLAB prints it. It has no names, and its rows may be wrapped."""
    body = text[text.index("[") : text.rindex("]")]
    line, rows = text.count("\n", 0, text.index("[")) + 1, []
    for piece in re.split(r"(?<=\])" if "]" in body else r"(?<=[;\n])", body):
        if cells := re.findall(r"[^][\s,;]+", piece):
            rows.append(TableRow(line + piece.count("\n", 0, piece.index(cells[0])), cells))
        line += piece.count("\n")
    if "..." in body:
        raise GraphError("the array was printed with ... in place of some entries; save it whole, as CSV")
    for row in rows:
        if len(row.cells) != len(rows):
            raise _not_square([row] * len(rows))
    return _unnamed(rows)


def _unnamed(rows: list[TableRow]) -> _Matrix:
    names = [f"x{i}" for i in range(len(rows))]
    return _Matrix(names, names, rows)


def _check_columns(header: TableRow, rows: list[TableRow]) -> None:
    """Refuse a column of remarks by its name, before it makes the shape look wrong."""
    columns = list(zip(*(row.cells for row in rows), strict=True))
    if len(columns) != len(header.cells) or (len(columns) <= 3 and not _entry(columns[0][0])):
        return  # a list of edges is refused for its shape
    for name, cells in zip(header.cells[1:], columns[1:], strict=True):
        filled = (cell for cell in cells if cell and cell.lower() not in _NO_DIAGONAL)
        text = next(filled, None)
        if text and not _entry(text) and not any(map(_entry, filled)):
            raise malformed(
                header.line,
                f"the column {excerpt(name)} holds text such as {excerpt(text)}, not entries; "
                "remove it, or put it first if it names the rows",
            )


def _labelled(rows: list[TableRow]) -> _Matrix:
    """Tell the names from the entries by the shape, since names may be numbers too."""
    first, *rest = rows
    width = len(rows[-1].cells)
    for row in rest:
        if len(row.cells) != len(rest[0].cells):
            raise malformed(
                row.line, f"this row has {len(row.cells)} cells, and the one above {len(rest[0].cells)}"
            )
    _check_columns(first, rest)
    if len(first.cells) == width - 1 == len(rest):  # write.table leaves out the corner
        return _with_both_names(TableRow(first.line, ["", *first.cells]), rest)
    if len(first.cells) != width:
        raise malformed(first.line, f"this row has {len(first.cells)} cells, and the one below {width}")
    if len(rows) == width + 1:
        names = _names([(first.line, cell) for cell in first.cells], rows)
        return _Matrix(names, names, rest)
    if len(rows) == width - 1:
        names = _names([(row.line, row.cells[0]) for row in rows], rows)
        return _Matrix(names, names, _without_first_cell(rows))
    if len(rows) != width:
        raise _not_square(rows)
    if rest and _entry(first.cells[0]) in ("blank", None) and _are_names(first.cells[1:]):
        return _with_both_names(first, rest)
    return _unnamed(rows)


def _with_both_names(header: TableRow, rows: list[TableRow]) -> _Matrix:
    corner, *cells = header.cells
    columns = _names([(header.line, cell) for cell in cells], [header, *rows])
    names = [name_of(row.cells[0]) for row in rows]
    numbered = _is_numbering(names) and (not corner or len(names) > 2)
    if sorted(names) == sorted(columns):
        if numbered and names != columns:
            raise malformed(
                header.line,
                "the first column could name the rows or only count them, and the header has another order; "
                "put both in one order",
            )
    elif numbered:
        names = columns
    elif len(set(names)) == len(names) and (
        _is_numbering([column.removeprefix("V") for column in columns]) or columns == list(map(_in_r, names))
    ):
        columns = names
    elif corner and all(map(_entry, names)) and len(set(names)) < len(names):
        raise malformed(
            header.line,
            f"the header has {len(header.cells)} names for {len(rows)} rows; "
            f"either a row is missing, or a column such as {excerpt(cells[-1])} is no vertex",
        )
    else:
        known = Counter(columns)
        for name, row in zip(names, rows, strict=True):
            known[name] -= 1
            if known[name] < 0:
                raise malformed(
                    row.line,
                    f"the row name {excerpt(name)} is repeated or not in the header; "
                    "the rows and the columns of a matrix must have the same vertices",
                )
    return _Matrix(columns, names, _without_first_cell(rows))


def _without_first_cell(rows: list[TableRow]) -> list[TableRow]:
    return [TableRow(line, cells[1:]) for line, cells, _ in rows]


def _is_numbering(names: list[str]) -> bool:
    """Whether these are the labels that pandas or R gives where there are no names."""
    return any(names == [str(start + i) for i in range(len(names))] for start in (0, 1))


def _in_r(name: str) -> str:
    """The column name that R's data frames make of a name."""
    return re.sub(r"[^\w.]", ".", name if name[:1].isalpha() or name[:1] == "." else f"X{name}")


def _are_names(cells: list[str]) -> bool:
    """Whether these cannot be entries, or are distinct whole numbers."""
    return any(_entry(cell) is None for cell in cells) or (
        all(map(str.isdecimal, cells)) and len(set(cells)) == len(cells)
    )


def _names(cells: list[tuple[int, str]], rows: list[TableRow]) -> list[str]:
    if not _are_names([cell for _, cell in cells]) or not cells[0][1]:
        raise _not_square(rows)
    names: dict[str, None] = {}
    for line, cell in cells:
        if not cell:
            raise malformed(line, "a name is missing, or the matrix is not square")
        if name_of(cell) in names:
            raise malformed(line, f"the name {quoted(cell)} appears twice")
        names[name_of(cell)] = None
    return list(names)


def _not_square(rows: list[TableRow]) -> GraphError:
    width = len(rows[-1].cells)
    hint = f"; {_IF_EDGES}" if width in (2, 3) else ""
    if len(rows) == width + 1:
        hint = "; remove any row of totals or units, or add the missing column"
    return malformed(
        rows[0].line,
        f"an adjacency matrix must be square, got {len(rows)} × {width} cells with any names{hint}",
    )
