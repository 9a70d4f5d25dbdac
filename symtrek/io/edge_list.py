"""Lists of edges: a table with a column for the parents and one for the children, or NetworkX's own."""

from __future__ import annotations

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import islice, pairwise
from typing import NamedTuple

from symtrek.errors import GraphError, excerpt, option
from symtrek.graphs.attributes import DIRECTIONS, LATENT_KEYS, link_of, marks_with, note, note_similar_names
from symtrek.graphs.graph import Graph
from symtrek.io.cells import TableRow, is_zero, iter_rows
from symtrek.io.draft import Draft, ReadOptions, malformed
from symtrek.names import name_of, quoted

#: The usual names of the column of parents and of the column of children.
_ENDS = (
    ("from", "to"),
    ("source", "target"),
    ("cause", "effect"),
    ("parent", "child"),
    ("tail", "head"),
    ("src", "dst"),
    ("src", "dest"),
    ("source", "destination"),
    ("origin", "destination"),
    ("start", "end"),
    ("predictor", "outcome"),
)
_AFFIX = re.compile(r"[\W_]|node|vertex|variable|(?<=.)(?:name|id)\Z")  # as in from_node and SourceID
_WEIGHTS = (
    "weight",
    "value",
    "score",
    "strength",
    "coef",
    "coefficient",
    "estimate",
    "est",
    "effect",
    "beta",
)
# The columns that say whether a pair is an edge at all, as in a matrix that was melted into a list.
_PRESENCE = ("present", "exists", "isedge", "hasedge", "adjacent", "adjacency", "connected", "freq", "count")
_WHOLE_NUMBER = re.compile(r"[-+]?[0-9]++(?:\.0*+)?")
# What R, pandas, databases and spreadsheets leave in place of a value. Na and na may be names.
_MISSING = re.compile(r"|NA|NaN|nan|<NA>|#?[Nn]/[Aa]|NULL|-|#[A-Z/0]++[!?]")
_MOST_COLUMNS = 200  # a wider table is a matrix
_LINES_SEARCHED = 30  # for the header, which may stand under a title
# A line of NetworkX's `write_edgelist`, with the attributes as a dict, or of `write_weighted_edgelist`.
_NETWORKX_LINE = re.compile(
    r'(?P<parent>[^\s,;"{]++)(?:[ \t]++|[,;](?=.*\{))(?P<child>[^\s,;"{]++)'
    r"(?:[\s,;]++(?:(?P<attributes>\{.*\})|(?P<weight>[-+]?[0-9.]++(?:[eE][-+]?[0-9]++)?)))?"
)
_ATTRIBUTE = re.compile(r"""['"](\w++)['"]: *+(?:np\.\w++\()?['"]?([^'",})]*+)""")
_FLOAT = re.compile(r"\d{1,18}(?:[.,]\d{0,30})?(?:[eE][-+]?\d\d?)?")


class _ListedEdge(NamedTuple):
    line: int
    parent: str
    child: str
    attributes: dict[str, str]


class _Header(NamedTuple):
    row: TableRow
    parent: int  # the position of a column
    child: int


def is_edge_list(text: str) -> bool:
    """Whether a table is a list of edges rather than a matrix."""
    top = "\n".join(text.lstrip().split("\n", _LINES_SEARCHED)[:_LINES_SEARCHED])
    rows = list(iter_rows(top))
    header = _header_in(rows)
    if not header:
        return _is_networkx_list(top, text)
    # The vertices of a matrix may be called cause and effect. Read as a list, it would have a loop at 0.
    width = len(header.row.cells)
    below = [row.cells for row in rows if row.line > header.row.line and len(row.cells) == width]
    has_loop = any(is_zero(cells[header.parent]) and is_zero(cells[header.child]) for cells in below)
    return len(below) > width or not has_loop


def _is_networkx_list(top: str, text: str) -> bool:
    """Whether the lines at the top are edges as NetworkX writes them, and can be nothing else."""
    found = [_NETWORKX_LINE.fullmatch(content) for _, content in _iter_lines(top)]
    lines = [line for line in found if line]
    if any(line["attributes"] for line in lines):
        return True
    if len(lines) < max(len(found), 2):
        return False
    # A matrix on two or three vertices has this shape too, but with zeros on its diagonal.
    if lines[-1]["weight"]:
        if len(lines) <= 3 and is_zero(lines[-1]["weight"]):
            return False
    elif len(lines) <= 3 and is_zero(lines[-2]["parent"]) and is_zero(lines[-1]["child"]):
        return False
    # A first line whose names never come again could be a header with other words than the usual ones.
    first = lines[0].group("parent", "child")
    later = (name for _, content in islice(_iter_lines(text), 1, None) for name in content.split()[:2])
    return all(map(str.isdecimal, first)) or not set(first).isdisjoint(later)


def _is_number(cell: str) -> bool:
    return not cell.strip("+-.eE0123456789")


def parse_edge_list(text: str, options: ReadOptions) -> Graph:
    """Each row is a directed edge, unless it names another kind of edge or has the weight zero."""
    draft = Draft(options)
    draft.reserve(text.count("\n") - _LINES_SEARCHED, 1)  # before the rows take a kilobyte each
    rows = list(iter_rows(text))
    header = _header_in(rows[:_LINES_SEARCHED])
    edges = list(_iter_table(header, rows) if header else _iter_headless(text, rows))
    if not edges:
        raise malformed(header.row.line if header else 1, "there is no edge in the list")
    names = {name for edge in edges for name in (edge.parent, edge.child)}
    if (
        header
        and not re.search("[,;\t]", text)
        and {header.row.cells[j] for j in (header.parent, header.child)} & names
    ):
        raise malformed(
            header.row.line, "this line could be the header or an edge; use CSV with the header from,to"
        )
    spelled = _spellings(names)

    absent = []
    for line, parent, child, attributes in edges:
        parent, child = spelled[parent], spelled[child]
        if attributes and _says_no_edge(attributes):
            draft.vertex(parent, line)
            draft.vertex(child, line)
            absent.append(f"{quoted(parent)} -> {quoted(child)}")
            continue
        try:
            _check_meaning(attributes, options)
            marks = marks_with(_link(attributes), attributes)
        except GraphError as error:
            raise malformed(line, str(error)) from None
        draft.edge(parent, marks, child, line)
    graph = draft.graph()
    note("a row with the weight zero is no edge", absent)
    return graph


def _says_no_edge(attributes: dict[str, str]) -> bool:
    return any(
        is_zero(value) or value.lower() in ("false", "no")
        for key, value in attributes.items()
        if key in _WEIGHTS or key in _PRESENCE
    )


def _check_meaning(attributes: dict[str, str], options: ReadOptions) -> None:
    """Refuse a row that says more about the model than an edge between its two names can."""
    for key, value in attributes.items():
        if key in LATENT_KEYS and value.lower() in ("true", "yes", "t", "1") and not options.latent:
            raise GraphError(
                f"the column {key} does not say which end is latent; name the vertices in {option('latent')}"
            )
        if key == "lag" and _WHOLE_NUMBER.fullmatch(value) and not is_zero(value):
            raise GraphError(
                f"this edge has the lag {value}, and the model has no time; "
                "give each variable a name of its own at each time, and drop the column"
            )


def _spellings(names: set[str]) -> dict[str, str]:
    """The vertex that each cell means. pandas and NumPy may write the vertex 2 as 2.0 or 2.000e+00."""
    numbers = {name: Decimal(name.replace(",", ".")) for name in names if _FLOAT.fullmatch(name)}
    spelled = {name: name for name in names}
    if all(number == int(number) for number in numbers.values()):  # otherwise 1.0 and 1.1 are just names
        spelled |= {
            name: str(int(n)) for name, n in numbers.items() if not (name.isascii() and name.isdecimal())
        }
    note_similar_names(set(map(name_of, spelled.values())))
    return spelled


def _link(attributes: dict[str, str]) -> str:
    """The kind of edge that some column states. Such a column has many names, so its values tell it."""
    links = (
        link_of(value.lower()) or (DIRECTIONS.get(value.lower()) if key == "direction" else None)
        for key, value in attributes.items()
    )
    return next((link for link in links if link and link != "->"), "->")


def _key(cell: str) -> str:
    return _AFFIX.sub("", cell.lower())


def _header_in(rows: list[TableRow]) -> _Header | None:
    """The first row that names both ends, unless it is wider than the table, as a title may be."""
    for i, row in enumerate(rows):
        if len(row.cells) > _MOST_COLUMNS or row.filled[-1].endswith("}"):
            return None
        keys = list(map(_key, row.cells))
        for parent, child in _ENDS:
            if parent in keys and child in keys:
                header = _Header(row, keys.index(parent), keys.index(child))
                if all(max(header.parent, header.child) < len(after.cells) for after in rows[i + 1 : i + 2]):
                    return header
    return None


def _rows_below(header: TableRow, rows: list[TableRow]) -> list[TableRow]:
    """The rows of edges, without comments, repeats of the header, a note at the foot and R's row names."""
    for row in rows:
        if row.line < header.line and len(row.filled) == len(header.filled) and not row.is_comment:
            raise malformed(row.line, "this row stands above the header, and could be an edge or a title")
    below = [row for row in rows if row.line > header.line and not row.is_comment]
    note(
        "the header comes again, and is skipped", (f"line {r.line}" for r in below if r.cells == header.cells)
    )
    below = [row for row in below if row.cells != header.cells]
    names = {cell for row in below if len(row.filled) > 1 for cell in row.cells}
    while below and len(last := below[-1].filled) == 1 and " " in last[0] and last[0] not in names:
        below.pop()
    # write.table starts each row with its number, and gives that column no heading.
    is_numbered = all(len(row.filled) == len(header.cells) + 1 and row.cells[0].isdecimal() for row in below)
    if is_numbered and all(int(a.cells[0]) < int(b.cells[0]) for a, b in pairwise(below)):
        return [row._replace(cells=row.cells[1:]) for row in below]
    return below


def _iter_table(header: _Header, rows: list[TableRow]) -> Iterator[_ListedEdge]:
    titles, ends = header.row.cells, (header.parent, header.child)
    keys = list(map(_key, titles))
    for j in ends:
        if keys.count(keys[j]) > 1:
            raise malformed(header.row.line, f"two columns are called {keys[j]}; keep the one with the names")
    others = [j for j in range(len(keys)) if j not in ends]
    for line, cells, _ in _rows_below(header.row, rows):
        if any(cells[len(keys) :]):
            raise malformed(
                line,
                f"this row has {len(cells)} cells, and the header {len(keys)}; "
                "a name that holds the delimiter needs quotes",
            )
        cells = cells + [""] * (len(keys) - len(cells))
        for j in ends:
            if _MISSING.fullmatch(cells[j]):
                raise malformed(
                    line, f"the column {excerpt(titles[j])} has no vertex; each row must be an edge"
                )
        attributes = {keys[j] or str(j): cells[j] for j in others}
        yield _ListedEdge(line, cells[header.parent], cells[header.child], attributes)


def _iter_headless(text: str, rows: list[TableRow]) -> Iterator[_ListedEdge]:
    """NetworkX's lines, or else rows of two cells with perhaps a weight."""
    cells_at = {row.line: row.filled for row in rows}
    for line, content in _iter_lines(text):
        cells = cells_at.get(line, [])
        if found := _NETWORKX_LINE.fullmatch(content):
            attributes = dict(_ATTRIBUTE.findall(found["attributes"] or ""))
            attributes |= {"weight": found["weight"]} if found["weight"] else {}
            yield _ListedEdge(line, found["parent"], found["child"], attributes)
        elif "{" not in content and (
            len(cells) == 2 or (len(cells) == 3 and _is_number(cells[2].replace(",", ".")))
        ):
            yield _ListedEdge(line, cells[0], cells[1], dict(zip(["weight"], cells[2:], strict=False)))
        else:
            raise malformed(
                line,
                f"expected an edge as two names, got {excerpt(content)}; "
                "for names with spaces or more columns, use CSV with the header from,to",
            )


def _iter_lines(text: str) -> Iterator[tuple[int, str]]:
    for line, content in enumerate(text.split("\n"), start=1):
        content = content.strip()
        if "#" in content and "{" not in content:
            content = re.sub(r"(?:\A|\s++)#.*", "", content)
        if content:
            yield line, content
