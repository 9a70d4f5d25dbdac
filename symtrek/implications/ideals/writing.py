"""Long lists of generators as lines of text or of JSON, without a Python object for each term.

The lines are those that `Generator.line` and `Generator.to_json` give one at a time.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import pairwise, repeat

import numpy as np

from symtrek.algebra.large_residues import Integers
from symtrek.graphs.json_values import vertices_to_json
from symtrek.implications.ideals.generator import OfOneDegree, entry_text
from symtrek.implications.ideals.polynomial_list import PolynomialList

_json = partial(json.dumps, ensure_ascii=False)


def iter_lines(generators: OfOneDegree) -> Iterator[str]:
    """Each generator as an equation, with the determinant that it is, if any."""
    for text, determinant in _iter_texts(generators):
        yield f"{text} = 0  is {determinant}" if determinant else f"{text} = 0"


def iter_json(generators: OfOneDegree) -> Iterator[str]:
    """Each generator as a JSON object."""

    def coefficient(count: int, is_first: bool) -> str:
        return ("" if is_first else "]}, ") + f'{{"coefficient": {count}, "cumulants": ['

    def power(variable: int, exponent: int) -> str:
        vertices = [generators.graph.vertices[vertex] for vertex in generators.indices[variable]]
        return ", ".join([_json(vertices_to_json(vertices))] * exponent)

    quote, start = (
        json.JSONEncoder(ensure_ascii=False).encode,
        f'{{"degree": {generators.degree}, "polynomial": ',
    )
    lists_of_terms = _iter_joined(generators.polynomials, coefficient, power, ", ")
    for (text, determinant), terms in zip(_iter_texts(generators), lists_of_terms, strict=True):
        matrix = quote(determinant) if determinant else "null"
        yield f'{start}{quote(text)}, "determinant": {matrix}, "terms": [{terms}]}}]}}'


def _iter_texts(generators: OfOneDegree) -> Iterator[tuple[str, str | None]]:
    def coefficient(count: int, is_first: bool) -> str:
        sign = "" if is_first else " - " if count < 0 else " + "  # the first coefficient is positive
        return sign if abs(count) == 1 else f"{sign}{abs(count)}*"

    def power(variable: int, exponent: int) -> str:
        entry = entry_text(generators.graph, generators.indices[variable])
        return entry if exponent == 1 else f"{entry}^{exponent}"

    determinants = (each.determinant_text for each in generators) if generators.degree > 2 else repeat(None)
    return zip(_iter_joined(generators.polynomials, coefficient, power, "*"), determinants, strict=False)


def _iter_joined(
    polynomials: PolynomialList,
    coefficient: Callable[[int, bool], str],
    power: Callable[[int, int], str],
    times: str,
) -> Iterator[str]:
    """Each polynomial, put together from the texts of its coefficients and of the powers of its variables."""
    width = polynomials.degree + 1  # a term is its coefficient and its factors

    @cache
    def factor(key: int) -> str:
        variable, exponent = divmod(key >> 1, width)
        return times * (key & 1) + power(variable, exponent) if exponent else ""

    for part in polynomials.iter_parts():
        is_first = np.zeros(len(part.coefficients), dtype=np.int64)
        is_first[part.starts] = 1
        pieces = np.empty((len(is_first), width), dtype=object)
        pieces[:, 0] = _spelled(part.coefficients << 1 | is_first, lambda k: coefficient(k >> 1, bool(k & 1)))
        keys = part.monomials.astype(np.int64) * width + _exponents(part.monomials) << 1
        keys[:, 1:] |= 1  # these follow another factor
        pieces[:, 1:] = _spelled(keys, factor)
        flat = pieces.ravel().tolist()
        for start, end in pairwise([0, *(part.lengths.cumsum() * width).tolist()]):
            yield "".join(flat[start:end])


def _exponents(monomials: Integers) -> Integers:
    """The exponent of each variable at its first place in a monomial, and 0 at its other places.

    >>> _exponents(np.array([[4, 4, 7], [1, 5, 5]])).tolist()
    [[2, 0, 1], [1, 2, 0]]
    """
    exponents = np.ones(monomials.shape, dtype=np.int64)
    for j in range(monomials.shape[1] - 1, 0, -1):
        moved = exponents[:, j] * (monomials[:, j] == monomials[:, j - 1])
        exponents[:, j - 1] += moved
        exponents[:, j] -= moved
    return exponents


def _spelled(keys: Integers, spell: Callable[[int], str]) -> np.ndarray:
    """The text of each key, which is asked for once for each distinct key."""
    distinct, places = np.unique(keys.ravel(), return_inverse=True)
    return np.array(list(map(spell, distinct.tolist())), dtype=object)[places].reshape(keys.shape)
