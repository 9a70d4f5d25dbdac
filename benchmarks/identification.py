"""Identification: against Macaulay2, on the census of five vertices, and on large graphs.

python -m benchmarks.identification [FILE], where the file lists graphs with their known answers, as JSON:
[{"graph": "1 -> 2; 1 <-> 2", "solutions": "infinite", "edges_with_finitely_many_values": 0}, ...].
"""

import json
import math
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from itertools import combinations, pairwise
from pathlib import Path

import symtrek as st
from benchmarks.processes import duration, run_python
from symtrek.algebra.evaluation import residues
from symtrek.algebra.model import Model
from symtrek.algebra.zero_test import iter_random_points
from symtrek.limits import Budget

SAMPLE = 12
PEER_LIMIT = 10
# The acyclic graphs on five vertices with at most ten edges, by their number of solutions. The census is that
# of Foygel, Draisma and Drton (arXiv:1107.5552); these counts were found with Jacobians and Singular.
CENSUS = {1: 32_378, 2: 1_117, 3: 42, 4: 7, math.inf: 70_126}
LARGE = {
    "1,000 vertices, 2,000 directed and 500 bidirected edges": "sparse(1000, 2000, 500)",
    "the same, with half the directed edges confounded too": "sparse(1000, 2000, 500, bows=0.5)",
    "1,000 vertices, 1,100 directed edges and cycles, 300 bidirected": "sparse(1000, 1100, 300, cycles=True)",
    "a chain of 200 factors with four items each": "factors(200, 4)",
    "one directed cycle of 1,000 vertices": "cycle(1000)",
}
_MACAULAY2 = """needsPackage "GraphicalModels";
R = gaussianRing mixedGraph(digraph({vertices}, {edges}), bigraph {bidirected});
start = cpuTime(); alarm {limit};
try (identifyParameters R; alarm 0; print(cpuTime() - start)) else print {limit};
exit 0
"""


def sparse(vertices, directed, bidirected, *, cycles=False, bows=0.0):
    """A random graph, in which a share `bows` of the directed edges have a bidirected edge beside them."""
    source = random.Random(0)
    pairs = [source.sample(range(1, vertices + 1), 2) for _ in range(directed + bidirected)]
    edges = pairs[:directed] if cycles else list(map(sorted, pairs[:directed]))
    confounded = [edge for edge in edges if source.random() < bows]
    return st.Graph(edges, pairs[directed:] + confounded, range(1, vertices + 1))


def cycle(vertices):
    return st.Graph((v, v % vertices + 1) for v in range(1, vertices + 1))


def factors(count, items):
    names = [f"F{i}" for i in range(count)]
    loadings = [(name, f"x{i * items + j}") for i, name in enumerate(names) for j in range(items)]
    return st.Graph([*loadings, *pairwise(names)], latent=names)


def generated(count):
    """Acyclic graphs on ten vertices, in which each directed and each bidirected edge has the chance 1/5."""
    source, pairs = random.Random(0), list(combinations(range(1, 11), 2))
    chosen = ([pair for pair in pairs if source.random() < 0.2] for _ in range(2 * count))
    return [st.Graph(edges, next(chosen), range(1, 11)) for edges in chosen]


def with_formulas(graph):
    """The result, and its equations, which are otherwise built only when they are read."""
    result = st.identify(graph)
    return result, [statement for edge in result.edges if (statement := edge.statement)]


def check_at_true_parameters(graph, statements):
    """At a point that the search has not seen. A denominator that is zero there raises an error."""
    if statements and any(residues(statements, next(iter_random_points(Model(graph), 1, Budget())))):
        raise AssertionError(f"a formula is wrong on {graph}")


def macaulay2_seconds(graph):
    def braces(value):
        return json.dumps(value).replace("[", "{").replace("]", "}")

    lists = {"vertices": graph.vertices, "edges": graph.edges, "bidirected": graph.multidirected}
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder, "identify.m2")
        script.write_text(_MACAULAY2.format(limit=PEER_LIMIT, **{k: braces(v) for k, v in lists.items()}))
        try:
            done = subprocess.run(
                ["M2", "--script", script], capture_output=True, text=True, check=True, timeout=PEER_LIMIT + 5
            )
        except subprocess.TimeoutExpired:
            return PEER_LIMIT
    return min(float(done.stdout.split()[-1]), PEER_LIMIT)


def ten_vertices(path):
    cases = json.loads(Path(path).read_text(encoding="utf-8")) if path else []
    graphs = [st.parse_graph(case["graph"]) for case in cases] or generated(1000)
    with_formulas(graphs[0])
    start = time.process_time()
    found = list(map(with_formulas, graphs))
    seconds = time.process_time() - start
    for graph, (_, statements) in zip(graphs, found, strict=True):
        check_at_true_parameters(graph, statements)
    for case, (result, _) in zip(cases, found, strict=False):
        solutions = "infinite" if result.solutions == math.inf else result.solutions
        finite = sum(edge.is_finite for edge in result.edges)
        if (solutions, finite) != (case["solutions"], case["edges_with_finitely_many_values"]):
            raise AssertionError(f"the answer differs from the file's on {case['graph']}")
    start = time.process_time()
    formulas = [edge.formula for result, _ in found for edge in result.edges if edge.status == "identified"]
    in_sympy = time.process_time() - start
    statuses = Counter(result.status for result, _ in found)
    origin = "of the study by Hollering, Misra and Sturma" if cases else "drawn at random"
    print(
        f"\nThe {len(graphs):,} graphs on ten vertices {origin} take {duration(seconds)} in all, formulas "
        f"included: {', '.join(f'{count:,} {status}' for status, count in statuses.most_common())}. "
        f"Every formula holds at true parameters{', and every answer is the known one' * bool(cases)}. "
        f"Converting all {len(formulas):,} formulas to SymPy takes another {duration(in_sympy)}."
    )
    if shutil.which("M2"):
        sample = random.Random(0).sample(graphs, min(SAMPLE, len(graphs)))
        start = time.process_time()
        for graph in sample:
            with_formulas(graph)
        ours = time.process_time() - start
        theirs = list(map(macaulay2_seconds, sample))
        print(
            f"\nOn {len(sample)} of them, drawn at random, symtrek takes {duration(ours)} and Macaulay2's "
            f"`identifyParameters` {duration(sum(theirs))}, or {sum(theirs) / ours:,.0f} times as long. "
            f"Macaulay2 is stopped after {PEER_LIMIT} s, which counts as {PEER_LIMIT} s, and was stopped on "
            f"{theirs.count(PEER_LIMIT)}. Its start-up is not counted."
        )


def census(vertices=5, expected=CENSUS):
    counts, proved, seconds = Counter(), Counter(), Counter()
    formulas = 0
    for graph in st.iter_graphs("admgs", vertices=vertices, max_edges=math.comb(vertices, 2)):
        start = time.process_time()
        result, statements = with_formulas(graph)
        seconds[result.solutions] += time.process_time() - start
        identified = [edge for edge in result.edges if edge.status == "identified"]
        if result.limit or any(edge.evidence != "proved" for edge in identified):
            raise AssertionError(f"an edge is undecided, or its formula is not proved, on {graph}")
        check_at_true_parameters(graph, statements)
        formulas += len(identified)
        counts[result.solutions] += 1
        proved[result.solutions] += result.evidence == "proved"
    if counts != expected:
        raise AssertionError(f"the census gives {dict(counts)}")
    print(
        f"\nThe census of all {counts.total():,} acyclic graphs on {vertices} vertices with at most "
        f"{math.comb(vertices, 2)} edges, at order 2, takes {duration(seconds.total())}. No edge is "
        f"undecided, and all {formulas:,} formulas are proved and hold at true parameters.\n"
    )
    print("| solutions | graphs | proved, and not only probable | time for each |\n|---|--:|--:|--:|")
    for solutions, count in sorted(counts.items()):
        name = "infinitely many" if solutions == math.inf else solutions
        print(f"| {name} | {count:,} | {proved[solutions]:,} | {duration(seconds[solutions] / count)} |")


def report_on(graph):
    start = time.process_time()
    result, _ = with_formulas(graph)
    seconds = time.process_time() - start
    statuses = Counter(edge.status for edge in result.edges).most_common()
    print(f"{', '.join(f'{count:,} {status}' for status, count in statuses)} | {duration(seconds)}")


def large_graphs():
    print("| graph | edges | time, with formulas | memory |\n|---|---|--:|--:|")
    for name, code in LARGE.items():
        done = run_python(f"from benchmarks.identification import *; report_on({code})")
        if done.status:
            raise RuntimeError(done.err)
        print(f"| {name} | {done.out} | {done.megabytes:,.0f} MB |")


if __name__ == "__main__":
    large_graphs()  # first, since a child's peak memory is never reported below its parent's
    ten_vertices(sys.argv[1] if len(sys.argv) > 1 else None)
    census()
