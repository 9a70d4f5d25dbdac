"""`symtrek parametrize`."""

from __future__ import annotations

from itertools import chain
from typing import Annotated

import typer

from symtrek.algebra.parametrization import parametrization
from symtrek.cli import formats, options
from symtrek.cli.inputs import GraphOptions
from symtrek.limits import MAX_TERMS, TIMEOUT
from symtrek.polynomials.text import TERMS_SHOWN, iter_text

_TERMS_ON_SCREEN = 10_000


def parametrize(
    graph: options.GraphArgument,
    order: Annotated[int, typer.Option(min=2, metavar="K", help="The highest order.")] = 2,
    moments: options.Moments = False,
    format: formats.FormatOrScript = formats.AnyFormat.TEXT,
    form: formats.FormOption = None,
    first: formats.First = None,
    letters: formats.Letters = None,
    json: options.Json = False,
    max_terms: options.MaxTerms = MAX_TERMS,
    timeout: options.Timeout = TIMEOUT,
    *,
    reading: GraphOptions,
) -> None:
    """Print every entry up to an order, or a script that defines the model's map."""
    output = formats.Output(format, json, form, first, letters)
    loaded = reading.load(graph)
    model = parametrization(loaded, order, moments=moments, max_terms=max_terms, timeout=timeout)
    entries = model.entries
    if (terms := sum(map(len, entries.values()))) > _TERMS_ON_SCREEN:
        output = output.for_screen(terms, TERMS_SHOWN)
    if json:
        formats.write(model.iter_json())
    elif output.is_latex:
        output.write_latex(model)
    elif output.is_script:
        output.write_script(model)
    else:
        for label, entry in zip(model.labels(), entries.values(), strict=True):
            pieces = iter_text(entry, form=output.polynomial_form, first=output.first)
            formats.write(chain([label, " = "], pieces))
