"""Polynomials and parametrizations as scripts for other algebra systems."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal

from symtrek.algebra.parametrization import Parametrization
from symtrek.errors import QueryError
from symtrek.export.scripts import for_macaulay2, for_singular, for_sympy
from symtrek.polynomials.polynomial import Polynomial

_SYSTEMS = {"macaulay2": for_macaulay2, "singular": for_singular, "sympy": for_sympy}


def script(value: Polynomial | Parametrization, system: Literal["macaulay2", "singular", "sympy"]) -> str:
    """A script that defines a polynomial as `f`, or a model's map as `parametrization`, and prints nothing.

    >>> from symtrek import Graph, cumulants
    >>> print(script(cumulants(Graph([(1, 2)]))[1, 2], "singular"))
    // l: edge weights; p: noise cumulants; q: noise moments
    ring R = 0, (l_1_2, p_1_1), dp;
    poly f = l_1_2*p_1_1;
    """
    return "".join(iter_script(value, system))


def iter_script(value: Polynomial | Parametrization, system: str) -> Iterator[str]:
    """`script` in pieces of bounded length."""
    if system not in _SYSTEMS:
        raise QueryError(f"system must be one of {', '.join(_SYSTEMS)}, got {system!r}")
    if not isinstance(value, Polynomial | Parametrization):
        raise QueryError(f"a script holds a Polynomial or a Parametrization, got {type(value).__name__}")
    writer = _SYSTEMS[system]
    pieces: Iterator[str] = writer.polynomial(value) if isinstance(value, Polynomial) else writer.model(value)
    return pieces
