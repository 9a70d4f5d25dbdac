"""Minors and the criterion against `reference`, and minors too large for it against their values."""

import math
from contextlib import suppress
from itertools import combinations, combinations_with_replacement, product

from support import literal_graph, literal_polynomial, literal_sides, tensor_of

import symtrek as st
from cross_checks.case import SECONDS, Skipped
from cross_checks.plain_model import PRIME, Point
from cross_checks.random_graphs import LABELS, random_graph
from cross_checks.reading import printed_value
from symtrek import reference
from symtrek.limits import Budget
from symtrek.treks.separators import search_separator

STEPS = 30_000  # of brute force on one case; a heavier case is skipped, and counted apart
SIZES = {2: [1, 2, 2, 2, 3, 3, 4], 3: [1, 2, 2, 2, 2, 2, 3], 4: [1, 2, 2, 2], 5: [1, 2, 2], 6: [1, 2]}
CRITERIA = {"corrected": False, "printed": True}


def random_minor(source, cyclic):
    """The labels say nothing about the order of the vertices, and the sides are ordered and may overlap."""
    order = source.choice([2] * 4 + [3] * 7 + [4] * 4 + [5] * 2 + [6])
    size = source.choice(SIZES[order])
    vertices = source.sample(LABELS, source.randint(max(size, 3), {2: 6, 3: 5}.get(order, 4)))
    density = source.uniform(0.15, 0.8 if order < 4 else 0.55)
    edges = [edge for edge in combinations(vertices, 2) if source.random() < density]
    if cyclic:  # keep the graph sparse, or nearly every minor is nonzero
        cycle = source.sample(vertices, source.randint(2, min(len(vertices), 4)))
        edges = [edge[:: source.choice([1, 1, -1])] for edge in edges if source.random() < 0.5]
        edges += zip(cycle, cycle[1:] + cycle[:1], strict=True)
    count = source.choice([0, 0, 0, 1, 1, 2])
    multidirected = [source.sample(vertices, source.choice([2, 2, 3])) for _ in range(count)]
    sides = [source.sample(vertices, size)]
    while len(sides) < order:  # unrelated sides of high order mostly give a zero slice
        sides.append(source.sample(source.choice(sides) if source.random() < 0.2 else vertices, size))
    source.shuffle(sides)
    return st.Minor.of(st.Graph(edges, multidirected, vertices), sides, moments=source.random() < 0.5)


def at_point(minor, value):
    """The graph of `reference` in which each parameter has the value that this function gives it."""
    graph = literal_graph(minor.graph)
    names = [("lam", *edge) for edge in graph.edges]
    for group, order in product(graph.groups, range(2, minor.order + 1)):
        names += [("eps", *index) for index in combinations_with_replacement(sorted(group), order)]
    graph.point = {name: value(name) for name in names}
    return graph


def by_definition(minor, source):
    """The answers of `reference`, and whether the subtensor has a zero slice.

    With cycles most numerators are too long for brute force. There the exact value at a random point decides.
    """
    graph, sides, moments = literal_graph(minor.graph), literal_sides(minor.sides), minor.moments
    graph.budget = reference.Budget(STEPS)
    answers = {"at": at_point(minor, lambda _: source.randrange(PRIME))}
    for name, as_printed in CRITERIA.items():
        answers[f"{name} system"] = reference.has_system(graph, sides, moments, as_printed)
        answers[f"{name} separator"] = reference.has_separator(graph, sides, moments, as_printed)
    with suppress(*[] if graph.is_acyclic else [reference.OutOfSteps]):
        answers["numerator"] = reference.minor(graph, sides, moments)
    answers["zero"] = not answers.get("numerator", value_by_definition(minor, answers["at"], PRIME))
    slices = ([*sides[:j], [v], *sides[j + 1 :]] for j, side in enumerate(sides) for v in side)
    zero_slice = answers["zero"] and any(
        not any(reference.entry(answers["at"], index, moments) for index in product(*part)) for part in slices
    )
    return answers, zero_slice


def value_by_definition(minor, at, prime):
    numerator = reference.minor(at, literal_sides(minor.sides), minor.moments).get((), 0)
    return numerator * pow(reference.denominator(at)[()], -minor.size * minor.order, prime) % prime


def residue(polynomial, at):
    """The value of a polynomial in the form of `reference` at the point of a graph, modulo PRIME."""

    def value(name):
        return reference.noise(at, name[1:], moments=True)[()] if name[0] == "phi" else at.point[name]

    values = {name: value(name) % PRIME for name in set().union(*polynomial)}
    return sum(c * math.prod(map(values.get, term)) for term, c in polynomial.items()) % PRIME


def expansion_agrees(minor, value, expected):
    """Whether the expansion is that of the reference: at a point and, where it is known, exactly."""
    if minor.graph.is_acyclic:
        return literal_polynomial(value) == expected["numerator"]
    above, below, at = (
        literal_polynomial(value.numerator),
        literal_polynomial(value.denominator),
        expected["at"],
    )
    if (residue(above, at) - residue(below, at) * value_by_definition(minor, at, PRIME)) % PRIME:
        return False
    if "numerator" not in expected:
        return True
    power = reference.denominator(literal_graph(minor.graph), minor.size * minor.order)
    return reference.multiply([above, power]) == reference.multiply([below, expected["numerator"]])


def evaluation_agrees(minor, found, expected):
    """The parameters that the point does not list must have no effect, so they are all set to 7."""
    if isinstance(found, st.ZeroAtPoints):
        return expected["zero"]
    point = {(kind, *(ns if kind == "lam" else sorted(ns))): x for (kind, ns), x in found.point.items()}
    at = at_point(minor, lambda name: point.get(name, 7))
    return not expected["zero"] and found.value == value_by_definition(minor, at, found.prime)


def agreements(minor, expected, seed):
    graph, sides, moments = minor.graph, minor.sides, minor.moments
    tensor, verdict = tensor_of(graph, moments), st.check(graph, sides, moments=moments)
    agree = {
        "polynomial": expansion_agrees(minor, tensor.det(*sides), expected),
        "point": evaluation_agrees(minor, tensor.evaluate(*sides, seed=seed), expected),
        "vanishes": st.vanishes(graph, sides, moments=moments) is verdict.vanishes is expected["zero"],
        "corrected prediction": verdict.predicted is not expected["corrected system"],
        "printed prediction": verdict.predicted_as_printed is not expected["printed system"],
    }
    try:
        concludes = st.certificate_of(verdict, max_steps=STEPS)["concludes"]
        agree["certificate"] = concludes["vanishes"] is expected["zero"]
    except st.Undecided:
        pass  # it needs more brute force than this run spends
    except st.Contradiction:
        agree["certificate"] = False
    for name, as_printed in CRITERIA.items():
        system = st.find_trek_system(graph, sides, moments=moments, as_printed=as_printed)
        separator = search_separator(minor, as_printed=as_printed, budget=Budget())
        agree[f"{name} system"] = (system is not None) == expected[f"{name} system"]
        agree[f"{name} separator"] = (separator is not None) == expected[f"{name} separator"]
    return agree


def kinds(minor, expected, zero_slice):
    zero = expected["zero"]
    return {
        "compared at points only": "numerator" not in expected,
        "moments": minor.moments,
        "nonzero": not zero,
        "zero, no zero slice": zero and not zero_slice,
        "printed criterion wrong": zero == expected["printed system"],
        "cancelling": zero and expected["corrected system"],
        "no system, no separator": not (expected["corrected system"] or expected["corrected separator"]),
    }


def check_minor(case):
    drawn = random_minor(case.source, cyclic=case.source.random() < 0.5)
    graph = case.about(drawn.graph, sides=drawn.sides, moments=drawn.moments)
    minor = st.Minor.of(graph, drawn.sides, moments=drawn.moments)
    try:
        expected, zero_slice = by_definition(minor, case.source)
    except reference.OutOfSteps:
        raise Skipped from None
    case.count(kinds(minor, expected, zero_slice))
    for what, agrees in agreements(minor, expected, case.seed).items():
        case.expect(what, agrees)


def check_expansion(case):
    """The expander chooses its method by the size of the work, so it must meet long polynomials too."""
    source = case.source
    order, moments = source.choice([2, 2, 3, 3, 3, 4, 4, 5]), source.random() < 0.4
    size = max(source.randint(1, {2: 5, 3: 4, 4: 3, 5: 2}[order]) for _ in range(2))
    graph = random_graph(source, source.randint(size + 2, {2: 11, 3: 8, 4: 7, 5: 6}[order]))
    if source.random() < 0.5:  # a denser graph without cycles
        vertices, density = source.sample(graph.vertices, len(graph.vertices)), source.uniform(0.4, 0.9)
        edges = [edge for edge in combinations(vertices, 2) if source.random() < density]
        graph = st.Graph(edges, graph.multidirected, vertices)
    sides = [source.sample(graph.vertices, size) for _ in range(order)]
    graph = case.about(graph, sides=sides, moments=moments)
    at = Point(graph, source)
    found = tensor_of(graph, moments, max_terms=100_000, timeout=SECONDS).det(*sides)
    value, terms = at.minor(literal_sides(sides), moments), len(found.numerator)
    case.expect("value", at.value_of(found), value)
    if terms <= 3000:
        form = case.question["form"] = source.choice(["expanded", "expanded", "collected", "factored"])
        case.expect("text", printed_value(st.text(found, form=form), at), value)
    case.count({"moments": moments, "nonzero": not found.is_zero, "over 1,000 terms": terms > 1000})
