"""The generators of an ideal as users see them."""

from __future__ import annotations

import operator
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, overload

from symtrek.algebra.model import Index
from symtrek.display import Displayed
from symtrek.expressions.formal import FormalTerms, Monomial, iter_formal
from symtrek.graphs.graph import Graph
from symtrek.graphs.json_values import vertices_to_json
from symtrek.implications.ideals.determinants import IndexMatrix, as_determinant
from symtrek.implications.ideals.polynomial_list import PolynomialList
from symtrek.names import Vertex, quoted

if TYPE_CHECKING:
    import sympy

_AT_ONCE = 4096
_SHOWN = 20


@dataclass(frozen=True, slots=True, repr=False, eq=False)
class Generator(Displayed):
    """A polynomial in the cumulants, with coprime integer coefficients, that vanishes on a graph's model.

    Its `str` is text that `identity` reads. It equals a SymPy expression, or a generator for any graph, that
    is the same polynomial.

    Attributes
    ----------
    polynomial : SymPy expression
        In `C[...]`.
    degree : int
    terms : dict
        The coefficient of each monomial. A monomial is a tuple of cumulants, each of which is a tuple of
        positions in `graph.vertices`.
    matrix : sympy.Matrix or None
        A matrix of cumulants with this determinant, if the generator is a minor of a flattening.
    graph : Graph
    """

    graph: Graph
    monomials: tuple[Monomial, ...]
    coefficients: tuple[int, ...]

    @property
    def degree(self) -> int:
        return len(self.monomials[0])

    @property
    def terms(self) -> FormalTerms:
        return dict(zip(self.monomials, self.coefficients, strict=True))

    @property
    def polynomial(self) -> sympy.Expr:
        from symtrek.expressions.symbols import formal_to_sympy

        return formal_to_sympy(self.terms, self.graph.names, moments=False)

    @property
    def matrix(self) -> sympy.Matrix | None:
        import sympy

        from symtrek.expressions.symbols import C

        if (cells := as_determinant(self.graph, self.terms)) is None:
            return None
        return sympy.Matrix([[C[self._labels(index)] if index else 0 for index in row] for row in cells])

    @property
    def cells(self) -> IndexMatrix | None:
        """The indices in `matrix`, where it is worth showing: a determinant of size 2 is plain to see."""
        return as_determinant(self.graph, self.terms) if self.degree > 2 else None

    @property
    def line(self) -> str:
        """The equation, with the determinant that it is, if any."""
        return f"{self} = 0" + (f"  is {text}" if (text := self.determinant_text) else "")

    @property
    def determinant_text(self) -> str | None:
        """`cells` as text that `identity` reads."""
        if (cells := self.cells) is None:
            return None
        rows = (", ".join([self._entry(index) if index else "0" for index in row]) for row in cells)
        return f"det([[{'], ['.join(rows)}]])"

    def to_json(self) -> dict[str, Any]:
        """The generator as a value that `json.dumps` takes."""
        terms = [
            {"coefficient": count, "cumulants": [vertices_to_json(self._labels(index)) for index in monomial]}
            for monomial, count in self.terms.items()
        ]
        text = self.determinant_text
        return {"degree": self.degree, "polynomial": str(self), "determinant": text, "terms": terms}

    def __repr__(self) -> str:
        return "".join(iter_formal(self.terms, self._entry))

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Generator):
            return self._named_terms() == other._named_terms()
        if hasattr(other, "as_expr"):  # a SymPy expression or Poly
            return bool((other.as_expr().doit() - self.polynomial).expand() == 0)
        return NotImplemented

    def __hash__(self) -> int:
        return hash(self._named_terms())

    def _named_terms(self) -> frozenset[tuple[tuple[str, ...], int]]:
        return frozenset([(tuple(map(self._entry, term)), count) for term, count in self.terms.items()])

    def _labels(self, index: Index) -> tuple[Vertex, ...]:
        return tuple([self.graph.vertices[vertex] for vertex in index])

    def _entry(self, index: Index) -> str:
        return entry_text(self.graph, index)


def entry_text(graph: Graph, index: Index) -> str:
    """A cumulant as a user writes it."""
    return _named_entry(tuple([graph.names[vertex] for vertex in index]))


@lru_cache(maxsize=1 << 16)
def _named_entry(names: tuple[str, ...]) -> str:
    return f"C[{','.join(map(quoted, names))}]"


@dataclass(frozen=True, eq=False)
class OfOneDegree:
    """The generators of one degree. They are kept in arrays, since there may be millions."""

    graph: Graph
    indices: Sequence[Index]  # the cumulant that each variable stands for
    polynomials: PolynomialList

    @property
    def degree(self) -> int:
        return self.polynomials.degree

    def __len__(self) -> int:
        return len(self.polynomials)

    def __iter__(self) -> Iterator[Generator]:
        for start in range(0, len(self), _AT_ONCE):
            yield from self.between(start, min(start + _AT_ONCE, len(self)))

    def between(self, start: int, end: int) -> list[Generator]:
        lengths = self.polynomials.lengths[start:end].tolist()
        first = int(self._starts[start])
        terms = slice(first, first + sum(lengths))
        factors = (map(self.indices.__getitem__, f) for f in self.polynomials.monomials[terms].T.tolist())
        monomials, counts = zip(*factors, strict=True), iter(self.polynomials.coefficients[terms].tolist())
        return [Generator(self.graph, tuple(islice(monomials, n)), tuple(islice(counts, n))) for n in lengths]

    @cached_property
    def _starts(self) -> Any:
        return self.polynomials.starts


class Generators(Sequence[Generator]):
    """A list of generators that cannot be changed. It equals any list or tuple of the same generators."""

    def __init__(self, parts: Sequence[OfOneDegree]) -> None:
        self._parts = tuple(parts)

    def __len__(self) -> int:
        return sum(map(len, self._parts))

    def __iter__(self) -> Iterator[Generator]:
        return chain.from_iterable(self._parts)

    @overload
    def __getitem__(self, place: int) -> Generator: ...
    @overload
    def __getitem__(self, place: slice) -> list[Generator]: ...
    def __getitem__(self, place: int | slice) -> Generator | list[Generator]:
        if isinstance(place, slice):
            return [self[i] for i in range(len(self))[place]]
        rest = operator.index(place) + len(self) * (place < 0)
        for part in self._parts:
            if 0 <= rest < len(part):
                return part.between(rest, rest + 1)[0]
            rest -= len(part)
        raise IndexError(f"there is no generator at {place}, as the list has {len(self):,}")

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Generators | list | tuple):
            return NotImplemented
        return len(self) == len(other) and all(map(operator.eq, self, other))

    def __hash__(self) -> int:
        return hash(tuple(self))

    def __repr__(self) -> str:
        rest = [f"... and {len(self) - _SHOWN:,} more"] * (len(self) > _SHOWN)
        return f"[{', '.join([*map(repr, self[:_SHOWN]), *rest])}]"
