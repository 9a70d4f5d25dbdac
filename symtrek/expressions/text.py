"""An expression as text that the parser reads back. Nothing is expanded."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache

from flint import fmpq

from symtrek.expressions.tree import Entry, Expression, signed, split_quotient, subtensor_sides
from symtrek.names import quoted
from symtrek.polynomials.parameters import Parameter
from symtrek.wording import tensor_letter

_LETTERS = {"lam": "l", "eps": "E", "phi": "phi"}
_LONGEST_SHORT_TEXT = 200


def expression_text(expression: Expression) -> str:
    """The whole text.

    >>> from symtrek.expressions.parser import parse_expression
    >>> expression_text(parse_expression("λ₂₃ = C[3,1] / (2 * C[1,2])"))
    'l[2,3] = C[1,3]/(2*C[1,2])'
    """
    return "".join(_pieces(expression))


def short_text(expression: Expression) -> str:
    """The beginning of the text, for a message."""
    text = ""
    for piece in _pieces(expression):
        if len(text := text + piece) > _LONGEST_SHORT_TEXT:
            return text[:_LONGEST_SHORT_TEXT] + " …"
    return text


def variable_text(variable: Entry | Parameter) -> str:
    letter = tensor_letter(variable.moments) if isinstance(variable, Entry) else _LETTERS[variable.kind]
    return f"{letter}[{','.join(map(quoted, variable.names))}]"


def _pieces(expression: Expression) -> Iterator[str]:
    """A stack stands in for recursion, since SymPy input may nest without limit."""
    stack: list[str | Expression] = [expression]
    while stack:
        if isinstance(item := stack.pop(), str):
            yield item
        else:
            stack += reversed(list(_outermost(item)))


def _outermost(expression: Expression) -> Iterator[str | Expression]:
    match expression.operation:
        case "number":
            yield _number(expression.detail)
        case "variable":
            yield variable_text(expression.detail)
        case "sum":
            for i, (negative, term) in enumerate(map(signed, expression.parts)):
                yield (" - " if negative else " + ") if i else "-" * negative
                yield from _bracketed(term, negative and term.operation == "sum")
        case "equation":
            yield from (expression.parts[0], " = ", expression.parts[1])
        case "determinant":
            yield from _determinant(expression)
        case "power" if expression.detail >= 0:
            yield from _bracketed(expression.parts[0], expression.parts[0].operation != "variable")
            yield f"^{expression.detail}"
        case _:
            negative, size = signed(expression)
            above, below = split_quotient(size)
            yield "-" * negative + ("" if above else "1")
            for i, factor in enumerate(above):
                yield "*" if i else ""
                yield from _bracketed(factor, factor.operation == "sum")
            for factor in below:
                yield "/"
                yield from _bracketed(factor, factor.operation in ("sum", "product") or _divides(factor))


def _divides(expression: Expression) -> bool:
    return expression.operation == "power" and expression.detail < 0


def _determinant(expression: Expression) -> Iterator[str | Expression]:
    if sides := subtensor_sides(expression):
        listed = "; ".join(",".join(map(quoted, side)) for side in sides)
        yield f"det({tensor_letter(expression.parts[0].detail.moments)}[{listed}])"
        return
    size = expression.detail[0]
    for i, cell in enumerate(expression.parts):
        yield "det([[" if not i else ", " if i % size else "], ["
        yield _written_if_flat(cell)
    yield "]])"


@lru_cache(maxsize=1 << 14)  # the determinants of Cramer's rule share most of their cells
def _written_if_flat(cell: Expression) -> str | Expression:
    is_flat = not any(factor.parts for term in cell.parts for factor in term.parts)
    return expression_text(cell) if is_flat else cell


def _bracketed(expression: Expression, needed: bool) -> list[str | Expression]:
    return ["(", expression, ")"] if needed else [expression]


def _number(number: Fraction) -> str:
    return str(fmpq(number.numerator, number.denominator))  # unlike int, FLINT prints any length
