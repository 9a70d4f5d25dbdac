"""`symtrek parametrize`."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain
from json import dumps
from typing import Annotated

import typer

from symtrek.algebra.parametrization import Parametrization, parametrization
from symtrek.cli import formats, options
from symtrek.cli.inputs import GraphOptions
from symtrek.graphs.json_values import vertices_to_json
from symtrek.limits import MAX_TERMS, TIMEOUT
from symtrek.polynomials.forms import in_blocks
from symtrek.polynomials.text import TERMS_SHOWN, iter_text
from symtrek.wording import tensor_name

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
        formats.write(_iter_json(model))
    elif output.is_latex:
        output.write_latex(model)
    elif output.is_script:
        output.write_script(model)
    else:
        for label, entry in zip(model.labels(), entries.values(), strict=True):
            pieces = iter_text(entry, form=output.polynomial_form, first=output.first)
            formats.write(chain([label, " = "], pieces))


def _iter_json(model: Parametrization) -> Iterator[str]:
    """The text is written as it is made, since it takes far more memory than the polynomials."""
    yield f'{{"tensor": "{tensor_name(model.moments)}", "order": {model.order}, "entries": ['
    for i, (index, entry) in enumerate(model.entries.items()):
        vertices = dumps(vertices_to_json(index), ensure_ascii=False)
        yield ", " * (i > 0) + f'{{"index": {vertices}, "polynomial": {{"terms": {len(entry)}, "text": "'
        for block in in_blocks(iter_text(entry, unicode=False)):
            yield dumps(block, ensure_ascii=False)[1:-1]
        yield '"}}'
    yield "]}"
