"""Expressions as text. The text is only ever read: no part of it is run, and SymPy never sees it."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from typing import NamedTuple, TypeVar

from flint import fmpz

from symtrek.errors import QueryError, TooLarge, excerpt
from symtrek.expressions import tree
from symtrek.expressions.blocks import assembled, flattening, transposed
from symtrek.expressions.script_names import MACAULAY2_INDEX, decoded, name_in_macaulay2_index
from symtrek.expressions.tree import Entry, Expression, Matrix
from symtrek.names import QUOTED, WORD, name_of, unquoted
from symtrek.polynomials.parameters import Parameter

MAX_NESTING = 100
MAX_CELLS = 100_000  # of the subtensors in one expression

Parsed = TypeVar("Parsed")

_SPACE = re.compile(r"\s*+")
_NUMBER = re.compile(r"(?:[0-9]++\.?|\.[0-9])[0-9]*+(?:[eE][-+]?[0-9]++)?")
_IDENTIFIER = re.compile(r"[^\W\d][^\W⁰¹²³⁴-⁹]*+")
_NAME = re.compile(f"{QUOTED}|{WORD}")
_RAISED = re.compile("[⁰¹²³⁴-⁹]++")
_SUBSCRIPTED = re.compile("([λεφ])([₀-₉]++)")
_SUBSCRIPT = re.compile(r"(?:[A-Za-z0-9]|__(?:10[0-9a-f]{4}|[0-9a-f]{1,5})__)++")
_SUBSCRIPTS = re.compile(rf"{_SUBSCRIPT.pattern}(?:_{_SUBSCRIPT.pattern})*+")
_BRACKET_AS_FACTOR = re.compile(r"(?<=[)₀-₉⁰¹²³⁴-⁹])\(")
_LIST_OF_ROWS = re.compile(r"\[\s*+\[")
_INDICES = rf'[CN]\s*+\[(?:{QUOTED}|[^\]"|;]++)*+'
_BLOCK = re.compile(rf"\[|[Mm]atrix|{_INDICES}[;|]")
_FLATTENING_WITH_BAR = re.compile(rf'{_INDICES}(?:{QUOTED}|[^\]"|]++)*+\|')
_RELATION = re.compile("[<>=]=?|[≤≥]")
_RELATIONS = {"==": "=", "≤": "<=", "≥": ">="}
_PLUS, _MINUS, _TIMES, _POWER = ("+",), ("-", "−", "–"), ("*", "·", "×", "⋅"), ("**", "^")
_KINDS = {
    **dict.fromkeys(["l", "lam", "lambda", "λ"], "lam"),
    **dict.fromkeys(["E", "eps", "epsilon", "ε"], "eps"),
    **dict.fromkeys(["phi", "φ"], "phi"),
}
_EXPORTED = {"s": "C", "m": "N", "p": "eps", "q": "phi"}  # the letters of scripts for other systems
_OPERANDS = "a number, C[...], N[...], l[i,j], E[...], phi[...] or det(...)"


class RankQuestion(NamedTuple):
    """`rank(matrix)`, perhaps held against a number."""

    matrix: Matrix
    relation: str | None = None  # one of = < <= > >=
    bound: int = 0


def parse_expression(text: str) -> Expression | RankQuestion:
    """A polynomial, where `lhs = rhs` stands for their difference; or a question about a rank."""
    reader = Reader(text)
    return reader.whole(reader.rank) if reader.takes("rank") else reader.whole(reader.equation)


def parse_matrix(text: str) -> Matrix:
    reader = Reader(text)
    return reader.whole(reader.matrix)


class Reader:
    """A recursive descent parser, with one method for each kind of phrase."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._at = 0
        self._depth = 0
        self._cells = 0
        self._move_to(0)

    def whole(self, read: Callable[[], Parsed]) -> Parsed:
        item = read()
        self.takes(";", ",")  # as when one line is copied out of a script
        if self._at < len(self._text):
            raise self._unexpected("an operator, such as * for a product, or the end")
        return item

    def rank(self) -> RankQuestion:
        matrix = self._argument()
        if not (relation := self._match(_RELATION)):
            return RankQuestion(matrix)
        bound = self._sum()
        if bound.operation != "number" or bound.detail.denominator != 1:
            raise QueryError("a rank can be compared only with a whole number")
        return RankQuestion(matrix, _RELATIONS.get(relation[0], relation[0]), int(bound.detail))

    def equation(self) -> Expression:
        left = self._sum()
        return tree.equation(left, self._sum()) if self.takes("==", "=") else left

    def matrix(self) -> Matrix:
        """A flattening such as `C[1,2; 3,4]`, or brackets with rows or blocks; either perhaps transposed."""
        with self._nested():
            if letter := self.takes("C", "N"):
                matrix = self._flattening(letter)
            elif self.takes("Matrix", "matrix"):
                matrix = self._argument()
            else:
                matrix = self._blocks()
        return transposed(matrix) if self.takes("^T", "'", ".T", "ᵀ") else matrix

    def _flattening(self, letter: str) -> Matrix:
        self._expect("[")
        sides = self._separated(self._side, ";")
        rows = len(sides) if self.takes("|") else 0
        sides += self._separated(self._side, ";") if rows else []
        self._expect("]")
        if len(sides) < 2:
            raise QueryError("a matrix has two or more sides, as in C[1,2; 3,4], got 1")
        self._admit(sides)
        return [list(map(tree.variable, row)) for row in flattening(sides, rows or 1, moments=letter == "N")]

    def _blocks(self) -> Matrix:
        """`[[a, b], [c, d]]` lists rows, as Python does. So does `[a, b; c, d]`, as MATLAB does."""
        if _LIST_OF_ROWS.match(self._text, self._at):
            return assembled(self._bracketed(lambda: self._bracketed(self._block)))
        return assembled(self._bracketed(lambda: self._separated(self._block, ",", "|"), separator=";"))

    def _block(self) -> Matrix:
        return self.matrix() if _BLOCK.match(self._text, self._at) else [[self._sum()]]

    def _sum(self) -> Expression:
        terms = [self._product()]
        while sign := self.takes(*_PLUS, *_MINUS):
            terms.append(self._product() if sign in _PLUS else tree.negative(self._product()))
        return tree.total(terms)

    def _product(self) -> Expression:
        factors = [self._signed_power()]
        divided = False
        while operator := self.takes(*_TIMES, "/") or self._is_juxtaposed():
            if operator is True and divided:
                raise self._unexpected("brackets around the whole denominator, or * before this factor")
            factor = self._signed_power()
            factors.append(tree.power(factor, tree.number(-1)) if operator == "/" else factor)
            divided = operator == "/" and factor.operation != "number"
        return tree.times(factors)

    def _is_juxtaposed(self) -> bool:
        """Printed polynomials put no sign between λ₁₂ and ε₁₁, or between either and a bracket."""
        return bool(
            _SUBSCRIPTED.match(self._text, self._at) or _BRACKET_AS_FACTOR.match(self._text, self._at)
        )

    def _signed_power(self) -> Expression:
        with self._nested():
            negated = False
            while sign := self.takes(*_PLUS, *_MINUS):
                negated ^= sign in _MINUS
            value = self._operand()
            if raised := self._match(_RAISED):
                value = tree.power(value, _whole_number(unicodedata.normalize("NFKC", raised[0])))
            elif self.takes(*_POWER):
                value = tree.power(value, self._signed_power())
        return tree.negative(value) if negated else value

    @contextmanager
    def _nested(self) -> Iterator[None]:
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise QueryError(
                f"the expression is nested past the limit of {MAX_NESTING} levels; build it in SymPy"
            )
        yield
        self._depth -= 1

    def _operand(self) -> Expression:
        if self.takes("("):
            value = self._sum()
            self._expect(")")
            return value
        if number := self._match(_NUMBER):
            return _whole_number(number[0])
        if found := self._match(_SUBSCRIPTED):
            return _parameter(found[1], list(unicodedata.normalize("NFKC", found[2])))
        start = self._at
        word = found[0] if (found := self._match(_IDENTIFIER)) else ""
        if word in ("det", "Determinant"):
            return self._determinant()
        if word in ("C", "N"):
            return tree.variable(Entry.of(self._bracketed(self._name), moments=word == "N"))
        if word in _KINDS:
            brackets = "()" if self._text.startswith("(", self._at) else "[]"
            return _parameter(word, self._bracketed(self._name, brackets))
        head, _, tail = word.partition("_")
        if head in _KINDS or head in _EXPORTED:
            if word == head + "_" and self._text.startswith("(", self._at):
                return _exported(head, self._bracketed(self._macaulay2_name, "()"))
            if _SUBSCRIPTS.fullmatch(tail):
                return _exported(head, list(map(decoded, _names_in(tail))))
        if word == "rank":
            raise QueryError(
                "rank(...) must come first, alone or compared with a number, as in rank(...) <= 1"
            )
        self._at = start
        raise self._unexpected(_OPERANDS)

    def _determinant(self) -> Expression:
        wrapped = self.takes("(")
        if not _FLATTENING_WITH_BAR.match(self._text, self._at) and (letter := self.takes("C", "N")):
            sides = self._bracketed(self._side, separator=";")
            if len(sides) < 2:
                raise QueryError("a determinant takes two or more sides, as in det C[1,2; 3,4]")
            _check_square([len(side) for side in sides])
            self._admit(sides)
            value = tree.minor(sides, moments=letter == "N")
        else:
            rows = self.matrix()
            _check_square(list(tree.shape_of(rows)))
            value = tree.determinant([cell for row in rows for cell in row], len(rows))
        if wrapped:
            self._expect(")")
        return value

    def _argument(self) -> Matrix:
        wrapped = self.takes("(")
        matrix = self.matrix()
        if wrapped:
            self._expect(")")
        return matrix

    def _side(self) -> list[str]:
        return self._separated(self._name, ",")

    def _admit(self, sides: list[list[str]]) -> None:
        cells = 1
        for side in sides:
            cells *= len(side)
            if self._cells + cells > MAX_CELLS:
                raise TooLarge(f"the subtensors are past the limit of {MAX_CELLS:,} entries; try `check`")
        self._cells += cells

    def _name(self) -> str:
        if not (name := self._match(_NAME)):
            raise self._unexpected('a vertex name, in double quotes if it is like "b-c"')
        return name_of(unquoted(name[0]) if name[0].startswith('"') else name[0])

    def _macaulay2_name(self) -> str:
        if not (index := self._match(MACAULAY2_INDEX)):
            raise self._unexpected("a vertex name")
        return name_in_macaulay2_index(index[0])

    def _bracketed(
        self, read: Callable[[], Parsed], brackets: str = "[]", separator: str = ","
    ) -> list[Parsed]:
        self._expect(brackets[0])
        items = self._separated(read, separator)
        if not self.takes(brackets[1]):
            hint = '; a name such as "b-c" needs double quotes' if read == self._name else ""
            hint = "; a subtensor needs det before it" if self._text.startswith(";", self._at) else hint
            raise self._unexpected(f"'{separator}' or '{brackets[1]}'", hint)
        return items

    def _separated(self, read: Callable[[], Parsed], *separators: str) -> list[Parsed]:
        items = [read()]
        while self.takes(*separators) and not self._text.startswith("]", self._at):  # it may end in a comma
            items.append(read())
        return items

    def takes(self, *options: str) -> str:
        """The first of these that stands next, which is then passed; else the empty text."""
        if not self._text.startswith(options, self._at):
            return ""
        found = next(option for option in options if self._text.startswith(option, self._at))
        self._move_to(self._at + len(found))
        return found

    def _expect(self, mark: str) -> str:
        if not self.takes(mark):
            raise self._unexpected(f"'{mark}'")
        return mark

    def _match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self._text, self._at):
            self._move_to(found.end())
        return found

    def _move_to(self, position: int) -> None:
        space = _SPACE.match(self._text, position)
        self._at = space.end() if space else position

    def _unexpected(self, wanted: str, hint: str = "") -> QueryError:
        rest = self._text[self._at : self._at + 20]
        return QueryError(
            f"the expression, at character {self._at + 1}: expected {wanted}, "
            f"got {excerpt(rest) if rest else 'the end'}{hint}"
        )


def _check_square(shape: list[int]) -> None:
    if len(set(shape)) > 1:
        raise QueryError(f"a determinant needs sides of one size, got {' × '.join(map(str, shape))}")


def _whole_number(digits: str) -> Expression:
    if not digits.isdigit():
        raise QueryError(f"coefficients must be exact, got {excerpt(digits)}; write a fraction, such as 3/2")
    return tree.number(Fraction(int(fmpz(digits))))  # unlike int, FLINT reads any length


def _names_in(subscripts: str) -> Iterator[str]:
    """Each match is tried right after an underscore that separates, so that a code point is never split."""
    start = 0
    while name := _SUBSCRIPT.match(subscripts, start):
        yield name[0]
        start = name.end() + 1


def _exported(letter: str, names: list[str]) -> Expression:
    word = _EXPORTED.get(letter, letter)
    return (
        tree.variable(Entry.of(names, moments=word == "N")) if word in ("C", "N") else _parameter(word, names)
    )


def _parameter(word: str, names: list[str]) -> Expression:
    kind = _KINDS[word]
    if kind == "lam" and len(names) != 2:
        raise QueryError(f"an edge weight takes two vertices, got {len(names)}")
    return tree.variable(getattr(Parameter, kind)(*names))
