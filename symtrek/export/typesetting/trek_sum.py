"""The sum over trek systems (Propositions 13 and 40), with the pairs that cancel."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain, islice

from symtrek.errors import QueryError, TooLarge
from symtrek.export.typesetting import treks
from symtrek.export.typesetting.breaks import COMMA, EQUALS, Formula, words
from symtrek.export.typesetting.layout import Block, Lines, Prose
from symtrek.export.typesetting.notation import Notation, omitted
from symtrek.graphs.minor import Minor
from symtrek.limits import Budget
from symtrek.polynomials.polynomial import Polynomial
from symtrek.treks.listing import iter_systems
from symtrek.treks.trek import TrekSystem
from symtrek.wording import trek_name

MOST_SYSTEMS = 10_000


def sum_over_systems(minor: Minor, notation: Notation, budget: Budget) -> list[Block]:
    """The total is added up from the systems themselves."""
    if not minor.graph.is_acyclic:
        raise QueryError(
            "with a cycle the determinant is not a finite sum over systems; ask for another form"
        )
    systems = list(islice(iter_systems(minor, budget=budget), MOST_SYSTEMS + 1))
    kind = trek_name(minor.moments)
    if len(systems) > MOST_SYSTEMS:
        raise TooLarge(
            f"{minor} has more than the {MOST_SYSTEMS:,} {kind} systems that can be listed; "
            "ask for its expansion or its verdict"
        )
    terms = [system.sign * system.monomial for system in systems]
    total = Polynomial.sum(terms, budget)
    result = Lines([chain([notation.minor(minor), EQUALS], notation.polynomial(total, minor.graph.names))])
    if not systems:
        return [Prose(f"There is no {kind} system between the sides, so"), result]
    return [
        Prose(f"Each {kind} system between the sides contributes its sign times its monomial:"),
        Lines(signed_lines(systems, notation)),
        Prose("The contributions add up to"),
        result,
    ]


def signed_lines(systems: Sequence[TrekSystem], notation: Notation) -> Iterator[Formula]:
    """Two lines a system: those that survive, then the pairs that cancel."""
    survivors, pairs = cancelling_pairs(systems)
    ordered = [*survivors, *chain.from_iterable(pairs)]
    shown = ordered[: notation.first]
    for i, system in enumerate(shown):
        name = f"T_{{{i + 1}}}"
        yield [name, EQUALS, treks.system(system, notation)]
        term = notation.polynomial(system.sign * system.monomial, system.minor.graph.names)
        note = []
        if i >= len(survivors):
            partner = i - 1 if (i - len(survivors)) % 2 else i + 1
            note = [r"\quad " + COMMA, rf"\text{{(cancels with }}T_{{{partner + 1}}}\text{{)}}"]
        yield chain([r"\quad ", words("gives"), r"\mathopen{}"], term, note)
    if len(shown) < len(ordered):
        yield [omitted(len(ordered) - len(shown), "system")]


def cancelling_pairs(
    systems: Sequence[TrekSystem],
) -> tuple[list[TrekSystem], list[tuple[TrekSystem, TrekSystem]]]:
    """The systems left over, and the pairs with one monomial and opposite signs.

    Those that meet on a signed side cancel among themselves, by an exchange of tails, and are paired so.
    """
    groups: dict[object, dict[int, list[TrekSystem]]] = {}
    for system in systems:
        key = tuple(system.monomial.terms()), system.meets()
        groups.setdefault(key, {1: [], -1: []})[system.sign].append(system)
    survivors: list[TrekSystem] = []
    pairs: list[tuple[TrekSystem, TrekSystem]] = []
    for group in groups.values():
        pairs += zip(group[1], group[-1], strict=False)
        survivors += group[1][len(group[-1]) :] + group[-1][len(group[1]) :]
    return survivors, pairs
