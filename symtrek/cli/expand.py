"""`symtrek expand`."""

from __future__ import annotations

from itertools import chain
from json import dumps

from symtrek.algebra.tensors import Tensor
from symtrek.cli import formats, options
from symtrek.cli.inputs import GraphOptions, parse_side
from symtrek.evidence import Evidence
from symtrek.limits import MAX_TERMS, TIMEOUT
from symtrek.polynomials.forms import in_blocks
from symtrek.polynomials.text import iter_json, iter_text, screenful


def expand(
    graph: options.GraphArgument,
    sides: options.SidesArgument,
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
    """Expand a determinant exactly; with one vertex a side, an entry."""
    output = formats.Output(format, json, form, first, letters)
    tensor = Tensor(reading.load(graph), moments, max_terms, timeout)
    polynomial = tensor.det(*map(parse_side, sides))
    output = output.for_screen(len(polynomial), screenful(polynomial))
    if json:
        answer = {"vanishes": polynomial.is_zero, "evidence": Evidence.PROVED, "method": "exact expansion"}
        opening = dumps(answer).removesuffix("}") + ', "polynomial": '
        formats.write(chain([opening], iter_json(polynomial), ["}"]))
    elif output.is_latex:
        output.write_latex(polynomial)
    elif output.is_script:
        output.write_script(polynomial)
    else:
        formats.write(in_blocks(iter_text(polynomial, form=output.polynomial_form, first=output.first)))
