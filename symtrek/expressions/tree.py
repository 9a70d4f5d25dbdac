"""An expression as it was written, not yet expanded, and the one walk that computes it in any arithmetic."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from typing import Any, Literal, NamedTuple, Protocol, TypeAlias, TypeVar

from symtrek.errors import QueryError, TooLarge
from symtrek.names import Vertex, name_key, name_of
from symtrek.polynomials.parameters import Parameter
from symtrek.wording import tensor_name

MAX_NUMBER_BITS = 1 << 16

Value = TypeVar("Value")
Item = TypeVar("Item")


class Entry(NamedTuple):
    """An entry of the cumulant or moment tensor, of no graph in particular."""

    names: tuple[str, ...]
    moments: bool

    @classmethod
    def of(cls, vertices: Sequence[Vertex], *, moments: bool = False) -> Entry:
        if len(vertices) < 2:
            raise QueryError(f"a {tensor_name(moments)} takes two or more vertices, got {len(vertices)}")
        return cls(tuple(sorted(map(name_of, vertices), key=name_key)), moments)


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Expression:
    """One operation on earlier expressions. Build it with the functions below, which fold constants."""

    operation: Literal["number", "variable", "sum", "product", "power", "determinant", "equation"]
    parts: tuple[Expression, ...] = ()
    detail: Any = None  # the number; the Entry or Parameter; the exponent; the size and the order
    sides: tuple[tuple[str, ...], ...] = ()  # of a determinant that was written as that of a subtensor


Matrix: TypeAlias = Sequence[Sequence[Expression]]


class Arithmetic(Protocol[Value]):
    """The operations of expressions on some kind of value: polynomials, residues or bounds."""

    def number(self, number: Fraction) -> Value: ...
    def variable(self, variable: Entry | Parameter) -> Value: ...
    def sum(self, parts: list[Value]) -> Value: ...
    def product(self, parts: list[Value]) -> Value: ...
    def power(self, base: Value, exponent: int) -> Value: ...
    def determinant(self, cells: list[Value], size: int, order: int) -> Value: ...


def number(value: int | Fraction) -> Expression:
    _admit_bits(_bits(value))
    return Expression("number", detail=Fraction(value))


def variable(which: Entry | Parameter) -> Expression:
    return Expression("variable", detail=which)


def total(parts: Sequence[Expression]) -> Expression:
    return _folded("sum", parts, 0, Fraction.__add__)


def times(parts: Sequence[Expression]) -> Expression:
    return _folded("product", parts, 1, Fraction.__mul__)


def negative(expression: Expression) -> Expression:
    return times([number(-1), expression])


def power(base: Expression, exponent: Expression) -> Expression:
    """A whole power. A negative one is a division."""
    if exponent.operation != "number" or exponent.detail.denominator != 1:
        raise QueryError("an exponent must be a whole number")
    count = int(exponent.detail)
    if base.operation != "number":
        return Expression("power", (base,), count)
    if count < 0 and not base.detail:
        raise QueryError("the expression divides by zero")
    _admit_bits(abs(count) * (_bits(base.detail) - 1))
    return number(base.detail**count)


def equation(left: Expression, right: Expression) -> Expression:
    """Its value is the difference of the two sides."""
    return Expression("equation", (left, right))


def determinant(cells: Sequence[Expression], size: int, order: int = 2) -> Expression:
    """Definition 9 on an array whose cells are in row-major order."""
    return cells[0] if size == 1 else Expression("determinant", tuple(cells), (size, order))


def minor(sides: Sequence[Sequence[str]], *, moments: bool = False) -> Expression:
    """The determinant of the subtensor on these sides, which have one size."""
    cells = [variable(Entry.of(index, moments=moments)) for index in product(*sides)]
    if len(cells) == 1:
        return cells[0]
    return Expression("determinant", tuple(cells), (len(sides[0]), len(sides)), tuple(map(tuple, sides)))


def from_terms(terms: Iterable[tuple[int | Fraction, Iterable[tuple[Entry | Parameter, int]]]]) -> Expression:
    """The sum of these coefficients times these powers."""

    def factor(which: Entry | Parameter, exponent: int) -> Expression:
        return variable(which) if exponent == 1 else power(variable(which), number(exponent))

    return total([times([number(c), *(factor(*each) for each in powers)]) for c, powers in terms])


def shape_of(matrix: Sequence[Sequence[object]]) -> tuple[int, int]:
    widths = sorted({len(row) for row in matrix})
    if len(widths) > 1:
        raise QueryError(f"the rows of a matrix must have one length, got {widths[0]} and {widths[-1]}")
    return len(matrix), widths[0] if widths else 0


def subtensor_sides(expression: Expression) -> list[list[str]] | None:
    """The sides, if this is the determinant of a subtensor of one tensor."""
    if expression.operation != "determinant":
        return None
    if expression.sides:
        return list(map(list, expression.sides))
    size, order = expression.detail
    entries = [cell.detail for cell in expression.parts]
    if not all(isinstance(entry, Entry) and len(entry.names) == order for entry in entries):
        return None
    corner = Counter(entries[0].names)
    sides = []
    for axis in range(order):  # a step along one axis from the corner trades one vertex for another
        steps = [Counter(entries[i * size ** (order - 1 - axis)].names) for i in range(1, size)]
        side = [*(corner - steps[0]), *(name for step in steps for name in step - corner)]
        if not len(side) == len(set(side)) == size:
            return None
        sides.append(side)
    expected = [Entry.of(names, moments=entries[0].moments) for names in product(*sides)]
    return sides if entries == expected else None


def variables_in(expressions: Sequence[Expression]) -> list[Entry | Parameter]:
    """The entries and parameters that occur, each once."""
    return list(
        {part.detail: None for part in bottom_up(expressions, _parts) if part.operation == "variable"}
    )


def divisors_in(expressions: Sequence[Expression]) -> list[Expression]:
    """Whatever stands in a denominator, each after the divisors within it."""
    parts = bottom_up(expressions, _parts)
    return list({part.parts[0]: None for part in parts if part.operation == "power" and part.detail < 0})


def signed(term: Expression) -> tuple[bool, Expression]:
    """Whether a term is written with a minus sign, and what follows the sign."""
    factors = term.parts if term.operation == "product" else (term,)
    if factors[0].operation == "number" and factors[0].detail < 0:
        return True, times([number(-factors[0].detail), *factors[1:]])
    return False, term


def split_quotient(term: Expression) -> tuple[list[Expression], list[Expression]]:
    """The factors of a product that stand above the line of a fraction, and those that stand below it."""
    above, below = [], []
    for factor in term.parts if term.operation == "product" else (term,):
        if factor.operation == "power" and factor.detail < 0:
            base = factor.parts[0]
            below.append(base if factor.detail == -1 else power(base, number(-factor.detail)))
        else:
            above.append(factor)
    return above, below


def _parts(expression: Expression) -> Sequence[Expression]:
    return expression.parts


def bottom_up(roots: Iterable[Item], parts: Callable[[Item], Sequence[Item]]) -> Iterator[Item]:
    """Each object once, after its parts, however deep the nesting."""
    seen: dict[int, Item] = {}
    stack = [(root, False) for root in roots][::-1]
    while stack:
        item, ready = stack.pop()
        if ready:
            yield item
        elif id(item) not in seen:
            seen[id(item)] = item
            if inner := parts(item):
                stack.append((item, True))
                stack += [(part, False) for part in reversed(inner)]
            else:
                yield item


def compute(
    expressions: Sequence[Expression],
    arithmetic: Arithmetic[Value],
    known: Mapping[Expression, Value] | None = None,
) -> list[Value]:
    """The value of each expression. The walk does not look inside those that are `known`."""
    values = dict(known or {})
    for expression in bottom_up(
        expressions, lambda expression: () if expression in values else expression.parts
    ):
        if expression in values:
            continue
        parts = [values[part] for part in expression.parts]
        match expression.operation:
            case "number":
                values[expression] = arithmetic.number(expression.detail)
            case "variable":
                values[expression] = arithmetic.variable(expression.detail)
            case "sum":
                values[expression] = arithmetic.sum(parts)
            case "product":
                values[expression] = arithmetic.product(parts)
            case "power":
                values[expression] = arithmetic.power(parts[0], expression.detail)
            case "equation":
                opposite = arithmetic.product([arithmetic.number(Fraction(-1)), parts[1]])
                values[expression] = arithmetic.sum([parts[0], opposite])
            case "determinant":
                values[expression] = arithmetic.determinant(parts, *expression.detail)
    return [values[expression] for expression in expressions]


def _folded(
    operation: Literal["sum", "product"],
    parts: Sequence[Expression],
    neutral: int,
    combine: Callable[[Fraction, Fraction], Fraction],
) -> Expression:
    if len(parts) == 1:
        return parts[0]
    constant = number(neutral)
    kept = []
    for part in parts:
        if part.operation == "number":
            constant = number(combine(constant.detail, part.detail))
        else:
            kept.append(part)
    if constant.detail != neutral or not kept:
        kept.insert(0, constant)
    return kept[0] if len(kept) == 1 else Expression(operation, tuple(kept))


def _bits(value: int | Fraction) -> int:
    return max(abs(value.numerator), value.denominator).bit_length()


def _admit_bits(bits: int) -> None:
    if bits > MAX_NUMBER_BITS:
        digits = int(MAX_NUMBER_BITS * math.log10(2))
        raise TooLarge(f"a number in the expression is past the limit of {digits:,} digits; scale it down")
