"""The fast code against `reference` on random minors: `python tests/differential.py --cases N --seed S`."""

import argparse
import math
import random
import sys
from collections import Counter
from itertools import combinations, product

from support import literal_graph, literal_polynomial, literal_sides, tensor_of

import symtrek as st
from symtrek import reference
from symtrek.limits import Budget
from symtrek.treks.separators import search_separator

STEPS = 30_000  # of brute force on one case; a heavier case is skipped, and counted apart
SIZES = {2: [1, 2, 2, 2, 3, 3, 4], 3: [1, 2, 2, 2, 2, 2, 3], 4: [1, 2, 2, 2], 5: [1, 2, 2], 6: [1, 2]}
LABELS = [*range(1, 13), "a", "b", "x1", "x10"]
CRITERIA = {"corrected": False, "printed": True}


def random_minor(source):
    """The labels say nothing about the order of the vertices, and the sides are ordered and may overlap."""
    order = source.choice([2] * 4 + [3] * 7 + [4] * 4 + [5] * 2 + [6])
    size = source.choice(SIZES[order])
    vertices = source.sample(LABELS, source.randint(max(size, 3), {2: 6, 3: 5}.get(order, 4)))
    density = source.uniform(0.15, 0.8 if order < 4 else 0.55)
    edges = [edge for edge in combinations(vertices, 2) if source.random() < density]
    count = source.choice([0, 0, 0, 1, 1, 2])
    multidirected = [source.sample(vertices, source.choice([2, 2, 3])) for _ in range(count)]
    sides = [source.sample(vertices, size)]
    while len(sides) < order:  # unrelated sides of high order mostly give a zero slice
        sides.append(source.sample(source.choice(sides) if source.random() < 0.2 else vertices, size))
    source.shuffle(sides)
    return st.Minor.of(st.Graph(edges, multidirected, vertices), sides, moments=source.random() < 0.5)


def by_definition(minor):
    """The answers of `reference`, and whether the subtensor has a zero slice."""
    graph, sides = literal_graph(minor.graph), literal_sides(minor.sides)
    graph.budget = reference.Budget(STEPS)
    answers = {"polynomial": reference.minor(graph, sides, minor.moments)}
    for name, as_printed in CRITERIA.items():
        answers[f"{name} system"] = reference.has_system(graph, sides, minor.moments, as_printed)
        answers[f"{name} separator"] = reference.has_separator(graph, sides, minor.moments, as_printed)
    graph.budget = reference.UNLIMITED
    slices = ([*sides[:j], [v], *sides[j + 1 :]] for j, side in enumerate(sides) for v in side)
    zero_slice = not answers["polynomial"] and any(
        not any(reference.entry(graph, index, minor.moments) for index in product(*part)) for part in slices
    )
    return answers, zero_slice


def residue(polynomial, found):
    """The value of a polynomial of `reference` at a point, whose unlisted coordinates must have no effect."""
    point = {(kind, *(ns if kind == "lam" else sorted(ns))): x for (kind, ns), x in found.point.items()}

    def value(parameter):
        if parameter[0] != "phi":
            return point.get(parameter, 7)
        return sum(math.prod(value(("eps", *b)) for b in p) for p in reference.partitions(parameter[1:]))

    values = {parameter: value(parameter) for parameter in set().union(*polynomial)}
    return sum(c * math.prod(map(values.get, term)) for term, c in polynomial.items()) % found.prime


def disagreements(minor, expected, seed):
    graph, sides, moments = minor.graph, minor.sides, minor.moments
    tensor, zero = tensor_of(graph, moments), not expected["polynomial"]
    found, verdict = tensor.evaluate(*sides, seed=seed), st.check(graph, sides, moments=moments)
    agree = {
        "polynomial": literal_polynomial(tensor.det(*sides)) == expected["polynomial"],
        "point": zero
        if isinstance(found, st.ZeroAtPoints)
        else found.value == residue(expected["polynomial"], found),
        "vanishes": st.vanishes(graph, sides, moments=moments) is verdict.vanishes is zero,
        "corrected prediction": verdict.predicted is not expected["corrected system"],
        "printed prediction": verdict.predicted_as_printed is not expected["printed system"],
    }
    for name, as_printed in CRITERIA.items():
        system = st.find_trek_system(graph, sides, moments=moments, as_printed=as_printed)
        separator = search_separator(minor, as_printed=as_printed, budget=Budget())
        agree[f"{name} system"] = (system is not None) == expected[f"{name} system"]
        agree[f"{name} separator"] = (separator is not None) == expected[f"{name} separator"]
    return [what for what, same in agree.items() if not same]


def kinds(minor, expected, zero_slice):
    zero = not expected["polynomial"]
    holds = {
        "cases": True,
        "mixed": bool(minor.graph.multidirected),
        "nonzero": not zero,
        "zero, no zero slice": zero and not zero_slice,
        "printed criterion wrong": zero == expected["printed system"],
        "cancelling": zero and expected["corrected system"],
        "no system, no separator": not (expected["corrected system"] or expected["corrected separator"]),
    }
    return {kind: int(count) for kind, count in holds.items()}


def run(cases, seed):
    """Counts by tensor and order, and a line for each disagreement."""
    source, counts, failures, done = random.Random(seed), {}, [], 0
    while done < cases:
        minor = random_minor(source)
        row = counts.setdefault(f"{'moments' if minor.moments else 'cumulants'} {minor.order}", Counter())
        try:
            expected, zero_slice = by_definition(minor)
        except reference.OutOfSteps:
            row["skipped"] += 1
            continue
        done += 1
        row.update(kinds(minor, expected, zero_slice))
        try:
            wrong = disagreements(minor, expected, done)
        except st.SymtrekError as error:
            wrong = [repr(error)]
        if wrong:
            failures.append(f"case {done}, {minor} on {minor.graph}: {', '.join(wrong)}")
    return counts, failures


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    counts, failures = run(options.cases, options.seed)
    total = Counter()
    for row in counts.values():
        total.update(row)
    columns = sorted(total, key=lambda column: column == "skipped")
    print(f"| tensor and order | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    for name, row in [*sorted(counts.items()), ("all", total)]:
        print(f"| {name} | {' | '.join(f'{row[column]:,}' for column in columns)} |")
    print("", *failures, f"{len(failures)} disagreements with seed {options.seed}", sep="\n")
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main())
