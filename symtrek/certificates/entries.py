"""A constructor for each kind of fact. They record what they are given, and only a recheck confirms it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

from symtrek.certificates.sums import check_sum_name
from symtrek.errors import QueryError
from symtrek.graphs.json_values import vertices_to_json
from symtrek.names import name_key
from symtrek.polynomials.polynomial import Polynomial
from symtrek.polynomials.rational import RationalFunction
from symtrek.wording import tensor_name

if TYPE_CHECKING:
    from symtrek import reference
    from symtrek.algebra.zero_test import NonzeroAt
    from symtrek.polynomials.rational import Expanded
    from symtrek.treks.separators import Separator
    from symtrek.treks.trek import TrekSystem

JsonObject: TypeAlias = dict[str, Any]
SidePositions: TypeAlias = Sequence[int] | None


def determinant_equals(
    value: Expanded | reference.Polynomial,
    *,
    moments: bool = False,
    sides: SidePositions = None,
    latent_copies: int | None = None,
) -> JsonObject:
    """State that the determinant of Definition 9 has this value.

    Parameters
    ----------
    value : Polynomial or RationalFunction
        The determinant. It can have a denominator only on a graph with a cycle.
    moments : bool
        The fact is about the moment tensor N and split-treks, instead of the cumulant tensor C and treks.
    sides : list of int, optional
        The fact is about the certificate's sides at these positions, counted from 0, instead of all of them.
    latent_copies : int, optional
        The fact is about the canonical DAG with this many latent vertices for each multidirected edge.

    Returns
    -------
    dict
        One entry for the `facts` of a certificate.

    Examples
    --------
    >>> import symtrek as st
    >>> determinant_equals(st.cumulants(st.parse_graph("1 -> 2")).det([1], [2]))
    {'fact': 'determinant', 'tensor': 'cumulant', 'equals': [[1, ['eps', 1, 1], ['lam', 1, 2]]]}
    """
    if isinstance(value, dict) or not (fraction := RationalFunction.of(value)).denominator_factors:
        content = {"equals": _terms(value)}
    else:
        content = {"equals": _terms(fraction.numerator), "over": _terms(fraction.denominator)}
    return _fact("determinant", moments, sides, latent_copies, **content)


def nonzero_at(evaluation: NonzeroAt, *, moments: bool = False, sides: SidePositions = None) -> JsonObject:
    """State that the determinant has a nonzero value at a point, modulo a prime.

    Parameters
    ----------
    evaluation : NonzeroAt
        The point, the prime and the value, as `Tensor.evaluate` returns them.
    moments : bool
        The fact is about the moment tensor N and split-treks, instead of the cumulant tensor C and treks.
    sides : list of int, optional
        The fact is about the certificate's sides at these positions, counted from 0, instead of all of them.

    Returns
    -------
    dict
        One entry for the `facts` of a certificate.

    Examples
    --------
    >>> import symtrek as st
    >>> list(nonzero_at(st.cumulants(st.parse_graph("1 -> 2")).evaluate([1], [2])))
    ['fact', 'tensor', 'modulus', 'value', 'point']
    """
    point = _terms({((p.kind, *p.names),): int(x) for p, x in evaluation.point.items() if x})
    modulus, value = int(evaluation.prime), int(evaluation.value)
    return _fact("nonzero", moments, sides, None, modulus=modulus, value=value, point=point)


def sum_equals(
    name: str,
    value: Polynomial | reference.Polynomial,
    *,
    along: int | None = None,
    moments: bool = False,
    sides: SidePositions = None,
    latent_copies: int | None = None,
) -> JsonObject:
    """State that one of the sums which the paper equates with a determinant has this value.

    Parameters
    ----------
    name : str
        A name from the table of sums in docs/certificates.md, such as "printed-systems".
    value : Polynomial
        The sum, which `named_sum` computes.
    along : int, optional
        For the sum "lemma-14" and no other: the side, counted from 0, along which it is taken.
    moments : bool
        The fact is about the moment tensor N and split-treks, instead of the cumulant tensor C and treks.
    sides : list of int, optional
        The fact is about the certificate's sides at these positions, counted from 0, instead of all of them.
    latent_copies : int, optional
        The fact is about the canonical DAG with this many latent vertices for each multidirected edge.

    Returns
    -------
    dict
        One entry for the `facts` of a certificate.

    Examples
    --------
    >>> import symtrek as st
    >>> sum_equals("lemma-15", st.Polynomial.of(0))
    {'fact': 'sum', 'tensor': 'cumulant', 'name': 'lemma-15', 'equals': []}
    """
    check_sum_name(name, along)
    index = {} if along is None else {"along": along + 1}
    return _fact("sum", moments, sides, latent_copies, name=name, **index, equals=_terms(value))


def system_is_valid(
    system: TrekSystem, *, as_printed: bool = False, sides: SidePositions = None
) -> JsonObject:
    """State that these treks are a system with no intersection on a signed side.

    Parameters
    ----------
    system : TrekSystem
        A system of treks or, for a minor of moments, of split-treks.
    as_printed : bool
        Count intersections on every side, as the paper does, instead of on the signed sides only.
    sides : list of int, optional
        The fact is about the certificate's sides at these positions, counted from 0, instead of all of them.

    Returns
    -------
    dict
        One entry for the `facts` of a certificate.

    Examples
    --------
    >>> import symtrek as st
    >>> system_is_valid(st.find_trek_system(st.parse_graph("1 -> 2"), [[1], [2]]))
    {'fact': 'system', 'tensor': 'cumulant', 'criterion': 'corrected', 'treks': [[[1], [1, 2]]]}
    """
    treks = [trek.to_json() for trek in system.treks]
    return _fact("system", system.minor.moments, sides, None, criterion=_criterion(as_printed), treks=treks)


def no_system(
    *,
    as_printed: bool = False,
    moments: bool = False,
    sides: SidePositions = None,
    latent_copies: int | None = None,
) -> JsonObject:
    """State that every system has an intersection on a signed side.

    Parameters
    ----------
    as_printed : bool
        Count intersections on every side, as the paper does, instead of on the signed sides only.
    moments : bool
        The fact is about the moment tensor N and split-treks, instead of the cumulant tensor C and treks.
    sides : list of int, optional
        The fact is about the certificate's sides at these positions, counted from 0, instead of all of them.
    latent_copies : int, optional
        The fact is about the canonical DAG with this many latent vertices for each multidirected edge.

    Returns
    -------
    dict
        One entry for the `facts` of a certificate.

    Examples
    --------
    >>> no_system(as_printed=True)
    {'fact': 'no-system', 'tensor': 'cumulant', 'criterion': 'printed'}
    """
    return _fact("no-system", moments, sides, latent_copies, criterion=_criterion(as_printed))


def sets_separate(separator: Separator, *, sides: SidePositions = None) -> JsonObject:
    """State that these sets have total size below n and separate the sides.

    Parameters
    ----------
    separator : Separator
        The sets. It also says which tensor and which criterion are meant.
    sides : list of int, optional
        The fact is about the certificate's sides at these positions, counted from 0, instead of all of them.

    Returns
    -------
    dict
        One entry for the `facts` of a certificate.

    Examples
    --------
    >>> import symtrek as st
    >>> sets_separate(st.find_separator(st.parse_graph("1; 2"), [[1], [2]]))
    {'fact': 'separator', 'tensor': 'cumulant', 'criterion': 'corrected', 'sets': [[], []]}
    """
    criterion, sets = _criterion(separator.as_printed), list(map(vertices_to_json, separator.sets))
    return _fact("separator", separator.minor.moments, sides, None, criterion=criterion, sets=sets)


def no_separator(
    *,
    as_printed: bool = False,
    moments: bool = False,
    sides: SidePositions = None,
    latent_copies: int | None = None,
) -> JsonObject:
    """State that no sets of total size below n separate the sides.

    Parameters
    ----------
    as_printed : bool
        Use Definition 21 as printed. Corrected, a vertex on the unsigned side blocks only paths ending there.
    moments : bool
        The fact is about the moment tensor N and split-treks, instead of the cumulant tensor C and treks.
    sides : list of int, optional
        The fact is about the certificate's sides at these positions, counted from 0, instead of all of them.
    latent_copies : int, optional
        The fact is about the canonical DAG with this many latent vertices for each multidirected edge.

    Returns
    -------
    dict
        One entry for the `facts` of a certificate.

    Examples
    --------
    >>> no_separator(sides=[0, 2])
    {'fact': 'no-separator', 'tensor': 'cumulant', 'on_sides': [1, 3], 'criterion': 'corrected'}
    """
    return _fact("no-separator", moments, sides, latent_copies, criterion=_criterion(as_printed))


def _fact(
    kind: str, moments: bool, sides: SidePositions, latent_copies: int | None, **content: Any
) -> JsonObject:
    fact: JsonObject = {"fact": kind, "tensor": tensor_name(moments)}
    if sides is not None:
        fact["on_sides"] = [int(position) + 1 for position in sides]
    if latent_copies is not None:
        fact["latent_copies"] = int(latent_copies)
    return fact | content


def _criterion(as_printed: bool) -> str:
    return "printed" if as_printed else "corrected"


def _terms(value: Any) -> list[list[Any]]:
    """List the terms of a `Polynomial`, or of a polynomial of `reference`, in one fixed order."""
    if not isinstance(value, dict):
        value = {
            tuple((p.kind, *p.names) for p, exponent in powers for _ in range(exponent)): coefficient
            for coefficient, powers in Polynomial.of(value).terms()
        }
    for coefficient in value.values():
        if coefficient % 1:
            raise QueryError(f"the coefficients in a certificate must be integers, got {coefficient}")
    terms = sorted((sorted(map(_parameter, monomial)), c) for monomial, c in value.items())
    return [[c, *([kind, *vertices_to_json(names)] for kind, *names in monomial)] for monomial, c in terms]


def _parameter(parameter: tuple[str, ...]) -> tuple[str, ...]:
    kind, *names = parameter
    return parameter if kind == "lam" else (kind, *sorted(names, key=name_key))
