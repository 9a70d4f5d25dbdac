"""Choosing what to draw, and in which format."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import Literal, TypeAlias

from symtrek.errors import QueryError, option
from symtrek.export.pictures.as_cairo import to_bytes
from symtrek.export.pictures.as_svg import to_svg
from symtrek.export.pictures.as_tikz import to_document, to_tikz
from symtrek.export.pictures.compose import Subject, compose
from symtrek.export.pictures.shapes import Picture
from symtrek.files import FilePath, write_atomically
from symtrek.graphs.graph import as_graph
from symtrek.graphs.minor import Minor, Sides
from symtrek.limits import TIMEOUT, Budget
from symtrek.treks.listing import iter_systems
from symtrek.treks.search import search_system
from symtrek.treks.separators import Separator, search_separator
from symtrek.treks.trek import TrekSystem

PictureFormat: TypeAlias = Literal["svg", "png", "pdf", "tikz", "latex", "tex"]
Witness: TypeAlias = TrekSystem | Separator | Minor  # a minor stands for its sides alone

MAX_SIZE = 6000  # as `layout.size_of` counts

_WRITERS: dict[str, Callable[[Picture], str | bytes]] = {
    "svg": to_svg,
    "png": lambda picture: to_bytes(picture, "png"),
    "pdf": lambda picture: to_bytes(picture, "pdf"),
    "tikz": to_tikz,
    "latex": to_tikz,  # the name that every other command has for a fragment
    "tex": to_document,
}
_SUFFIXES = (".svg", ".png", ".pdf", ".tikz", ".tex")


def svg(subject: Subject, *, max_size: int = MAX_SIZE) -> str:
    """A graph, a trek, a system, a separator, or the result of `check`, `identify` or a test on data as SVG.

    Parameters
    ----------
    subject : Graph, networkx.DiGraph, Trek, TrekSystem, Separator, Verdict, Identification or GoodnessOfFit
        A verdict is shown by its witness, or by its sides if it has none.
    max_size : int
        The largest picture to lay out, counting its vertices and each arrow once for each layer that it
        spans. A larger one raises `TooLarge`.

    Returns
    -------
    str
        A whole SVG document, with the names as text.

    Examples
    --------
    >>> import symtrek as st
    >>> svg(st.parse_graph("1 -> 2"))[:4]
    '<svg'
    """
    return to_svg(compose(subject, max_size))


def tikz(subject: Subject, *, max_size: int = MAX_SIZE) -> str:
    """A graph, a trek, a system, a separator, or the result of `check`, `identify` or a test on data in TikZ.

    Parameters
    ----------
    subject : Graph, networkx.DiGraph, Trek, TrekSystem, Separator, Verdict, Identification or GoodnessOfFit
        A verdict is shown by its witness, or by its sides if it has none.
    max_size : int
        The largest picture to lay out, counting its vertices and each arrow once for each layer that it
        spans. A larger one raises `TooLarge`.

    Returns
    -------
    str
        A `tikzpicture` environment, which needs the packages tikz and amsmath.

    Examples
    --------
    >>> import symtrek as st
    >>> "tikzpicture" in tikz(st.parse_graph("1 -> 2"))
    True
    """
    return to_tikz(compose(subject, max_size))


def draw(
    subject: Subject,
    path: FilePath,
    sides: Sides | None = None,
    *,
    format: PictureFormat | None = None,
    moments: bool = False,
    as_printed: bool = False,
    timeout: float | None = TIMEOUT,
    max_size: int = MAX_SIZE,
) -> Subject:
    """Draw a graph, a trek, a system, a separator, or the result of `check`, `identify` or a test on data.

    Parameters
    ----------
    subject : Graph, networkx.DiGraph, Trek, TrekSystem, Separator, Verdict, Identification or GoodnessOfFit
        A verdict is shown by its witness, or by its sides if it has none.
    path : str or path
        The file to write. An existing one is replaced in one step.
    sides : k >= 2 lists of n distinct vertices each, optional
        For a graph, show the first of these that exists: a system that `find_trek_system` accepts, a
        separator of total size below n, a system with its intersections, and the sides alone.
    format : "svg", "png", "pdf", "tikz", "latex" or "tex", optional
        By default the suffix of `path`. "tikz" and "latex" give a fragment, and "tex" a whole document.
    moments : bool
        Look for split-treks instead of treks.
    as_printed : bool
        Forbid intersections on every side, as the paper does, and not only on the signed sides.
    timeout : float or None
        Seconds for the search for a system or a separator. It does not limit the layout.
    max_size : int
        The largest picture to lay out, counting its vertices and each arrow once for each layer that it
        spans. A larger one raises `TooLarge`.

    Returns
    -------
    The subject; or with `sides` a TrekSystem, a Separator or a Minor
        What the picture shows. A `Minor` stands for the sides alone.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> import symtrek as st
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     graph = st.parse_graph("L -> {a b c d}")
    ...     draw(graph, pathlib.Path(folder, "tetrad.svg"), [["a", "b"], ["c", "d"]]).size
    1
    """
    write = writer_for(path, format)
    if sides is not None:
        minor = Minor.of(as_graph(subject), sides, moments=moments)
        subject = witness_of(minor, as_printed, Budget(timeout=timeout))
    write_atomically(path, write(compose(subject, max_size)))
    return subject


def writer_for(path: FilePath, format: str | None = None) -> Callable[[Picture], str | bytes]:
    """The function that writes a picture in this format, or else in that of the file's suffix."""
    if format is None:
        suffix = os.path.splitext(path)[1].lower()
        if suffix not in _SUFFIXES:
            raise QueryError(f"the name of a picture must end in one of {', '.join(_SUFFIXES)}, got {path}")
        format = suffix.removeprefix(".")
    if format not in _WRITERS:
        raise QueryError(f"{option('format')} must be one of {', '.join(_WRITERS)}, got {format!r}")
    return _WRITERS[format]


def witness_of(minor: Minor, as_printed: bool, budget: Budget) -> Witness:
    """What to show of some sides, in the order that `draw` describes."""
    search = search_system(minor, as_printed=as_printed, budget=budget)
    return (
        search.system
        or search.separator
        or search_separator(minor, as_printed=as_printed, budget=budget)
        or next(iter_systems(minor, budget=budget), minor)
    )
