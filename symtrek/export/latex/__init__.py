"""Results as LaTeX."""

from __future__ import annotations

from symtrek.export.latex.names import math_name
from symtrek.polynomials.parameters import Parameter
from symtrek.polynomials.polynomial import Polynomial
from symtrek.polynomials.text import iter_terms

_LETTERS = {"lam": r"\lambda", "eps": r"\mathcal{E}", "phi": r"\Phi"}


def latex(value: Polynomial, *, mode: str = "fragment") -> str:
    """A fragment to paste between paragraphs or, with `mode="math"`, the bare formula."""
    compact = all(len(name) == 1 for parameter in value.parameters for name in parameter.names)

    def spell(parameter: Parameter, exponent: int) -> str:
        weight = parameter.kind == "lam"
        index = ("" if weight and compact else ",").join(map(math_name, parameter.names))
        order = "" if weight else f"^{{({len(parameter.names)})}}"
        symbol = f"{_LETTERS[parameter.kind]}{order}_{{{index}}}"
        return symbol if exponent == 1 else f"{symbol if weight else f'({symbol})'}^{{{exponent}}}"

    formula = "".join(iter_terms(value, spell, times="", between=""))
    return formula if mode == "math" else rf"\[ {formula} \]"
