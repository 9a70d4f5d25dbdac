"""`symtrek expand`."""

from __future__ import annotations

import sys

from symtrek.algebra.tensors import Tensor
from symtrek.cli import options
from symtrek.cli.inputs import load_graph, parse_side
from symtrek.evidence import Evidence
from symtrek.files import MAX_BYTES
from symtrek.limits import MAX_TERMS, TIMEOUT
from symtrek.polynomials.text import iter_text


def expand(
    graph: options.GraphArgument,
    sides: options.SidesArgument,
    moments: options.Moments = False,
    json: options.Json = False,
    parents: options.Parents = None,
    max_terms: options.MaxTerms = MAX_TERMS,
    timeout: options.Timeout = TIMEOUT,
    max_bytes: options.MaxBytes = MAX_BYTES,
) -> None:
    """Expand a determinant exactly; with one vertex a side, an entry."""
    tensor = Tensor(load_graph(graph, parents=parents, max_bytes=max_bytes), moments, max_terms, timeout)
    polynomial = tensor.det(*map(parse_side, sides))
    if json:
        answer = {"vanishes": polynomial.is_zero, "evidence": Evidence.PROVED, "method": "exact expansion"}
        options.print_json({**answer, "polynomial": polynomial.to_json()})
    else:
        sys.stdout.writelines(iter_text(polynomial))
        print()
