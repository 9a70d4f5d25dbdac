"""Certificates of answers. Each holds facts that imply its answer, and has passed the rechecker."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from symtrek import reference
from symtrek.algebra.tensors import cumulants, moments
from symtrek.algebra.zero_test import NonzeroAt
from symtrek.certificates.document import certificate
from symtrek.certificates.entries import (
    JsonObject,
    determinant_equals,
    no_system,
    nonzero_at,
    sets_separate,
    system_is_valid,
)
from symtrek.checker import check
from symtrek.errors import Contradiction, QueryError, Undecided
from symtrek.evidence import Evidence
from symtrek.graphs.minor import Minor
from symtrek.polynomials.rational import Expanded
from symtrek.treks.separators import Separator
from symtrek.treks.trek import TrekSystem, is_trek_system
from symtrek.validation import check_whole_number
from symtrek.verdict import Verdict
from symtrek.wording import tensor_name

# The rechecker spends about so many steps on each factor of each term of a polynomial. A longer polynomial
# than that allows is not written out, which also keeps the file within the size that the rechecker reads.
_STEPS_PER_FACTOR = 50


def certificate_of(result: Any, *, max_steps: int = reference.MAX_STEPS) -> JsonObject:
    """Build a certificate whose facts imply a result, and confirm it with the rechecker.

    Parameters
    ----------
    result : Verdict, Constraint, TrekSystem, Separator, or the result of `falsify`
        A verdict or a constraint gets a certificate that concludes whether its minor vanishes. A trek system
        or a separator gets one that states its validity, and a counterexample one that refutes the claim.
    max_steps : int
        The steps of brute force that the rechecker may need for a verdict, a constraint or a witness.
        If you raise this, recheck the file with the same `--max-steps`.

    Returns
    -------
    dict
        The certificate, for `write_certificate`.

    Raises
    ------
    Undecided
        If the result was not proved, or no fact that implies it can be rechecked within `max_steps`.
    QueryError
        If results of this kind have no certificate.

    Examples
    --------
    >>> import symtrek as st
    >>> found = st.certificate_of(st.check(st.parse_graph("1 -> 2 -> 3"), [[1, 2], [2, 3], [1, 2]]))
    >>> found["concludes"], [fact["fact"] for fact in found["facts"]]
    ({'tensor': 'cumulant', 'vanishes': True}, ['determinant', 'separator'])
    """
    max_steps = check_whole_number("max_steps", max_steps, 1)
    if isinstance(result, Verdict):
        return _of_verdict(result, max_steps)
    if isinstance(result, TrekSystem | Separator):
        return _of_witness(result, max_steps)
    # Constraints and counterexamples are defined in layers above this one, so they go by their attributes.
    if hasattr(result, "reason") and isinstance(minor := getattr(result, "minor", None), Minor):
        return _of_verdict(check(minor.graph, minor.sides, moments=minor.moments), max_steps)
    if hasattr(result, "counterexample") and hasattr(result, "certificate"):
        return dict(result.certificate())
    raise QueryError(
        "result must be a verdict of check, a constraint, a trek system, a separator or the result of "
        f"falsify, got {type(result).__name__}; a statement of verify has .certificates(), and a case that "
        "sweep found is certified by claim.certificate(case)"
    )


def rechecked(document: JsonObject, max_steps: int = reference.MAX_STEPS) -> JsonObject:
    """Return a certificate that symtrek has built, provided that the rechecker confirms all of it.

    Parameters
    ----------
    document : dict
        The certificate.
    max_steps : int
        The steps of brute force to spend, past which `Undecided` is raised.

    Returns
    -------
    dict
        The same certificate. If it is rejected, symtrek has a fault, and `Contradiction` is raised.

    Examples
    --------
    >>> import symtrek as st
    >>> case = st.Minor.of(st.parse_graph("1; 2"), [[1], [2]])
    >>> rechecked(certificate(case, [no_system()], vanishes=True))["version"]
    2
    """
    if _confirmed_facts(document, max_steps) != document["facts"]:
        raise Undecided(f"no certificate is given, since rechecking it takes over {max_steps:,} steps")
    return document


def truth_shown(entries: Sequence[JsonObject]) -> bool:
    """Read the truth value of a claim's fact off the entries that certify it.

    Parameters
    ----------
    entries : list of dict
        One entry, or a determinant and a sum.

    Returns
    -------
    bool
        Whether the system or the separator exists, the polynomial is zero, or the two polynomials are equal.

    Examples
    --------
    >>> truth_shown([no_system()]), truth_shown([determinant_equals({})])
    (False, True)
    """
    first, *others = entries
    if "equals" in first:
        return bool(first["equals"] == (others[0]["equals"] if others else []))
    return first["fact"] in ("system", "separator")


def _of_verdict(verdict: Verdict, max_steps: int) -> JsonObject:
    """State everything that was proved and can be rechecked, as long as some of it implies the answer."""
    minor, vanishes = verdict.minor, verdict.vanishes is True
    if verdict.evidence is not Evidence.PROVED:
        raise Undecided(f"there is nothing to certify: the answer for {minor} is {verdict.evidence}")

    def is_decisive(fact: JsonObject) -> bool:
        return reference.implies(fact, tensor_name(minor.moments), vanishes, minor.order)

    def attempts() -> Iterator[list[JsonObject]]:
        """All the facts, and then each decisive one alone, since facts share the rechecker's steps."""
        facts = list(_proved_facts(verdict, max(max_steps, reference.MAX_STEPS) // _STEPS_PER_FACTOR))
        yield facts
        if not vanishes:
            yield _value_at_a_point(verdict)
        if len(facts) > 1:
            yield from ([fact] for fact in reversed(facts))

    for facts in attempts():
        while any(map(is_decisive, facts)):
            document = certificate(minor, facts, vanishes=vanishes)
            if (confirmed := _confirmed_facts(document, max_steps)) == facts:
                return document
            facts = confirmed
    raise Undecided(
        f"no certificate is given: {minor} {'vanishes' if vanishes else 'is nonzero'}, but every fact that "
        f"implies this takes the rechecker over {max_steps:,} steps; in Python, certificate_of has max_steps"
    )


def _proved_facts(verdict: Verdict, most_factors: int) -> Iterator[JsonObject]:
    of_moments, criterion, value = verdict.minor.moments, verdict.criterion, verdict.algebra.polynomial
    if value is not None and _factors_when_written(value) <= most_factors:
        yield determinant_equals(value, moments=of_moments)
    if criterion.system is not None:
        yield _witness_fact(criterion.system)
        if verdict.predicted_as_printed is True:
            yield no_system(as_printed=True, moments=of_moments)
    elif criterion.separator is not None:
        yield _witness_fact(criterion.separator)
    elif verdict.predicted is True:
        yield no_system(moments=of_moments)


def _factors_when_written(value: Expanded) -> int:
    """A bound on the factors in all terms together, with the denominator multiplied out."""
    below = value.denominator_factors
    terms = math.prod(math.comb(len(factor) + exponent - 1, exponent) for factor, exponent in below)
    degree = sum(factor.degree * exponent for factor, exponent in below)
    return len(value) * value.numerator.degree + terms * degree


def _value_at_a_point(verdict: Verdict) -> list[JsonObject]:
    """The fact that a nonzero minor is nonzero at a point, or no fact if evaluation reaches a limit."""
    minor, found = verdict.minor, verdict.algebra.evaluation
    if found is None:
        with suppress(Undecided):
            found = (moments if minor.moments else cumulants)(minor.graph).evaluate(*minor.sides)
    return [nonzero_at(found, moments=minor.moments)] if isinstance(found, NonzeroAt) else []


def _of_witness(witness: TrekSystem | Separator, max_steps: int) -> JsonObject:
    minor, vanishes = witness.minor, isinstance(witness, Separator)
    if isinstance(witness, TrekSystem) and witness.meets():
        raise QueryError(f"the system {witness} has an intersection on a signed side, so it shows nothing")
    if isinstance(witness, Separator) and witness.size >= minor.size:
        raise QueryError(f"the sets {witness} have total size {minor.size} or more, so they show nothing")
    fact = _witness_fact(witness)
    is_decisive = reference.implies(fact, tensor_name(minor.moments), vanishes, minor.order)
    return rechecked(certificate(minor, [fact], vanishes=vanishes if is_decisive else None), max_steps)


def _witness_fact(witness: TrekSystem | Separator) -> JsonObject:
    """Split-treks that are all ordinary treks are stated as such, since only then do they decide a moment."""
    if isinstance(witness, Separator):
        return sets_separate(witness)
    ordinary = replace(witness, minor=replace(witness.minor, moments=False))
    system = ordinary if is_trek_system(ordinary) else witness
    return system_is_valid(system, as_printed=not system.meets(as_printed=True))


def _confirmed_facts(document: JsonObject, max_steps: int) -> list[JsonObject]:
    """The facts that the rechecker confirms within `max_steps`. A rejection is a fault of symtrek's."""
    report = reference.recheck(document, max_steps)
    if report["status"] not in ("confirmed", "undecided"):
        raise Contradiction(reference.describe({"file": "symtrek's own certificate", **report}))
    results = zip(document["facts"], report["facts"], strict=True)
    return [fact for fact, result in results if result["status"] == "confirmed"]
