"""Hold symtrek's answers against plain computations, on seeded random graphs.

Each disagreement is printed at once, on a graph from which no edge can be removed without losing it.
`--kinds K --seed S --first N --cases 1` repeats the case that is printed as "K S N".
"""

import argparse
import sys
import time
import traceback
from collections import Counter

from cross_checks import constraints, expressions, ideals, identification, minors
from cross_checks.case import Case, Skipped

import symtrek as st

CHECKS = {
    "minor": minors.check_minor,
    "expansion": minors.check_expansion,
    "identity": expressions.check_identity,
    "rank": expressions.check_rank,
    "constraints": constraints.check_constraints,
    "compare": constraints.check_compare,
    "dimension": ideals.check_dimension,
    "ideal": ideals.check_ideal,
    "identify": identification.check_identify,
    "larger-dimension": ideals.check_larger_dimension,
    "larger-ideal": ideals.check_larger_ideal,
    "larger-identify": identification.check_larger_identify,
}


def run_case(kind, seed, number, graph=None):
    case = Case(f"{kind} {seed} {number}", graph)
    case.count({"cases": True})
    try:
        CHECKS[kind](case)
    except Skipped:
        case.count({"skipped": True})
    except st.Undecided:
        case.count({"undecided": True})
    except Exception as error:
        case.wrong[type(error).__name__] = traceback.format_exc(limit=-3)
    return case


def iter_smaller(graph):
    for gone in graph.edges:
        edges = [edge for edge in graph.edges if edge != gone]
        yield st.Graph(edges, graph.multidirected, graph.vertices, latent=graph.latent)
    for gone in graph.multidirected:
        multidirected = [edge for edge in graph.multidirected if edge != gone]
        yield st.Graph(graph.edges, multidirected, graph.vertices, latent=graph.latent)


def shrunk(case, kind, seed, number):
    """Remove edges for as long as the same thing goes wrong."""
    for graph in iter_smaller(case.graph):
        smaller = run_case(kind, seed, number, graph)
        if smaller.wrong.keys() & case.wrong.keys():
            return shrunk(smaller, kind, seed, number)
    return case


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kinds", nargs="+", choices=CHECKS, default=list(CHECKS))
    parser.add_argument("--cases", type=int, default=1000, help="the most cases of each kind")
    parser.add_argument("--seconds", type=float, default=float("inf"), help="the most time for each kind")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--first", type=int, default=0, help="the number of the first case")
    options = parser.parse_args(arguments)
    disagreements = 0
    for kind in options.kinds:
        counts, deadline = Counter(), time.monotonic() + options.seconds
        for number in range(options.first, options.first + options.cases):
            case = run_case(kind, options.seed, number)
            counts.update(case.counts)
            if case.wrong:
                disagreements += 1
                print(shrunk(case, kind, options.seed, number), flush=True)
            if time.monotonic() > deadline:
                break
        print(f"{kind}: {'; '.join(f'{count:,} {name}' for name, count in counts.items())}", flush=True)
    print(f"disagreements with seed {options.seed}: {disagreements}")
    return int(disagreements > 0)


if __name__ == "__main__":
    sys.exit(main())
