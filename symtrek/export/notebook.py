"""Rich forms for Jupyter. Each is cut to what a browser typesets at once, and shows the count left out."""

from __future__ import annotations

import html
from collections.abc import Iterable
from contextlib import suppress

from symtrek.algebra.parametrization import Parametrization
from symtrek.errors import Undecided
from symtrek.export.typesetting.blocks import blocks_of, is_report
from symtrek.export.typesetting.layout import as_markdown, as_math
from symtrek.export.typesetting.notation import Notation
from symtrek.export.typesetting.verify_table import HEADINGS
from symtrek.export.typesetting.worked_example import worked_example
from symtrek.graphs.graph import Graph
from symtrek.graphs.minor import Minor
from symtrek.implications.constraints import Constraint
from symtrek.limits import Budget
from symtrek.paper.verification import Statement, Verification
from symtrek.polynomials.operators import Operators
from symtrek.treks.separators import Separator
from symtrek.treks.trek import Trek, TrekSystem
from symtrek.verdict import Verdict

_NOTATION = Notation(first=30, web=True)
_LONGEST_MATH = 20_000  # characters
_LONGEST_TEXT = 20_000
_LONGEST_REPORT = 5_000
_LARGEST_PICTURE = 400  # as `pictures` counts; laid out in a blink, and still legible
_LARGEST_GRAPH = 50  # vertices and edges, for a graph that is typeset as sets
_MOST_EQUATIONS = 100
_ONE_LINE = 300


def mime_bundle(value: object) -> dict[str, str]:
    """Plain text and, unless it would be too large, one richer form."""
    plain = str(value) if isinstance(value, Trek | TrekSystem | Separator) else repr(value)
    if len(plain) > _LONGEST_TEXT:
        plain = f"{plain[:_LONGEST_TEXT]} … ({len(plain) - _LONGEST_TEXT:,} more characters)"
    return {"text/plain": plain, **_rich(value, plain)}


def _rich(value: object, plain: str) -> dict[str, str]:
    if isinstance(value, Graph):
        return _picture(value)
    if isinstance(value, Parametrization) and len(value.entries) > _MOST_EQUATIONS:
        return {}
    if isinstance(value, Operators | Trek | TrekSystem | Separator | Constraint | Verdict | Parametrization):
        return _mathematics(value)
    if isinstance(value, Verification) and not value.is_whole_paper:
        return {"text/html": _table(value)}
    if isinstance(value, Verification | Statement):
        return {"text/html": _report(plain)}
    if is_report(value) and len(plain) <= _LONGEST_REPORT and _has_small_graphs(value):
        with suppress(Undecided):
            markdown = as_markdown(blocks_of(value, _NOTATION, None, Budget()))
            if len(markdown) <= _LONGEST_MATH:
                return {"text/markdown": markdown}
    return {"text/html": _report(plain)}


def _has_small_graphs(report: object) -> bool:
    """A typeset report begins with its graph, which must not fill the page."""
    several = getattr(report, "graphs", ())  # a sweep and a census have a count by this name
    graphs = [getattr(report, "graph", None), *(several if isinstance(several, Iterable) else ())]
    return all(_is_small(graph) for graph in graphs if isinstance(graph, Graph))


def _is_small(graph: Graph) -> bool:
    return len(graph.vertices) + len(graph.edges) + len(graph.multidirected) <= _LARGEST_GRAPH


def _picture(graph: Graph) -> dict[str, str]:
    from symtrek.export.pictures import svg

    with suppress(Undecided):
        if 0 < len(graph.vertices) <= _LARGEST_PICTURE:
            return {"image/svg+xml": svg(graph, max_size=_LARGEST_PICTURE)}
    return {}


def _mathematics(value: object) -> dict[str, str]:
    """One short formula is LaTeX. Anything longer is Markdown, in which a line can break between terms."""
    if isinstance(value, Verdict):
        markdown = as_markdown(worked_example(value, _NOTATION, with_graph=_is_small(value.minor.graph)))
    else:
        markdown = as_markdown(blocks_of(value, _NOTATION, None, Budget()))
    if len(markdown) > _LONGEST_MATH:
        return {}
    if len(markdown) > _ONE_LINE or isinstance(value, Verdict | Parametrization):
        return {"text/markdown": markdown}
    return {"text/latex": rf"$\displaystyle {''.join(as_math(blocks_of(value, _NOTATION, None, Budget())))}$"}


def _table(report: Verification) -> str:
    rows = [_row("th", HEADINGS)]
    for statement in report:
        for name, status, orders, detail in statement.lines():
            words = "" if status is None else status.words
            contents = [
                ("&#8195;" if name[:1] == " " else "") + html.escape(name.strip()),
                f"<strong>{words}</strong>" if status and status.needs_attention else words,
                orders,
                f"<code>{html.escape(detail.as_arguments())}</code>"
                if isinstance(detail, Minor)
                else html.escape(detail),
            ]
            rows.append(_row("td", contents))
    return f'<table class="tex2jax_ignore mathjax_ignore">{"".join(rows)}</table>'


def _row(tag: str, contents: Iterable[str]) -> str:
    return "<tr>" + "".join(f'<{tag} style="text-align: left">{cell}</{tag}>' for cell in contents) + "</tr>"


def _report(plain: str) -> str:
    """MathJax leaves `pre` alone, so a dollar sign in a name stays one."""
    headline, newline, rest = html.escape(plain).partition("\n")
    return f'<pre style="white-space: pre-wrap"><strong>{headline}</strong>{newline}{rest}</pre>'
