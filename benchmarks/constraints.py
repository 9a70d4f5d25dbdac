"""Listing constraints, against one NetworkX max flow for each candidate.

python -m benchmarks.constraints [FOLDER], where the folder holds adjmat_hepar2.csv.
"""

import math
import random
import subprocess
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

import networkx

import symtrek as st

SAMPLE = 1000
FIRST = 500_000
# How many of hepar2's 70 vertices have 1, 2, … parents; the other nine have none.
IN_DEGREES = {1: 28, 2: 17, 3: 8, 4: 4, 5: 3, 6: 1}


def network(folder: str | None) -> tuple[str, st.Graph]:
    if folder is not None:
        return "the hepar2 network", st.read_graph(Path(folder, "adjmat_hepar2.csv"), parents="rows")
    source = random.Random(0)
    degrees = [degree for degree, count in IN_DEGREES.items() for _ in range(count)]
    source.shuffle(degrees)
    edges = [(u, v) for v, degree in enumerate(degrees, start=9) for u in source.sample(range(v), degree)]
    return "a generated network with the in-degrees of hepar2", st.Graph(edges, vertices=range(70))


def flow_network(graph: st.Graph) -> networkx.DiGraph:
    """Treks as paths that go up and then down, through vertices of capacity one."""
    flows = networkx.DiGraph()
    for v in graph.vertices:
        flows.add_edge(("up", v, "in"), ("up", v, "out"), capacity=1)
        flows.add_edge(("down", v, "in"), ("down", v, "out"), capacity=1)
        flows.add_edge(("up", v, "out"), ("down", v, "in"))
    for u, v in graph.edges:
        flows.add_edge(("up", v, "out"), ("up", u, "in"))
        flows.add_edge(("down", u, "out"), ("down", v, "in"))
    return flows


def seconds_per_flow(graph: st.Graph) -> float:
    """With the quicker of two NetworkX algorithms. Each answer is held against symtrek's list."""
    source, flows = random.Random(0), flow_network(graph)
    samples = [source.sample(graph.vertices, 4) for _ in range(SAMPLE)]
    expected = [
        {a, b}
        in [
            set(side)
            for found in st.constraints(graph, disjoint=True, among=[a, b, c, d])
            for side in found.sides
        ]
        for a, b, c, d in samples
    ]
    times = []
    for algorithm in (networkx.flow.edmonds_karp, networkx.flow.preflow_push):
        start = time.process_time()
        for (a, b, c, d), vanishes in zip(samples, expected, strict=True):
            flows.add_edges_from([("source", ("up", v, "in")) for v in (a, b)])
            flows.add_edges_from([(("down", v, "out"), "sink") for v in (c, d)])
            if (networkx.maximum_flow_value(flows, "source", "sink", flow_func=algorithm) < 2) != vanishes:
                sys.exit(f"NetworkX and symtrek disagree on {a},{b}; {c},{d}")
            flows.remove_nodes_from(["source", "sink"])
        times.append((time.process_time() - start) / SAMPLE)
    return min(times)


def library(graph: st.Graph, order: int, size: int, most: int | None) -> tuple[int, float]:
    start = time.process_time()
    count = sum(1 for _ in islice(st.constraints(graph, order, size, disjoint=True), most))
    return count, time.process_time() - start


def command_line(graph: st.Graph) -> tuple[int, float]:
    with tempfile.TemporaryFile() as listing:
        command = [sys.executable, "-m", "symtrek", "constraints", "-", "--disjoint"]
        start = time.perf_counter()
        subprocess.run(
            command, input=str(graph).encode(), stdout=listing, stderr=subprocess.DEVNULL, check=True
        )
        seconds = time.perf_counter() - start
        listing.seek(0)
        return sum(1 for _ in listing), seconds


def main(folder: str | None = None) -> None:
    name, graph = network(folder)
    candidates = 3 * math.comb(len(graph.vertices), 4)
    baseline = seconds_per_flow(graph) * candidates
    print("| task | listed | seconds | listed per second | NetworkX, seconds | ratio |")
    print("|---|--:|--:|--:|--:|--:|")
    for route, (count, seconds) in [
        ("library", library(graph, 2, 2, None)),
        ("command line", command_line(graph)),
    ]:
        ours = f"{count:,} | {seconds:.1f} | {count / seconds:,.0f}"
        print(f"| all tetrads, {route} | {ours} | {baseline:,.0f} | {baseline / seconds:,.0f}× |")
    for order, size in [(2, 3), (3, 2), (3, 3), (4, 2)]:
        count, seconds = library(graph, order, size, FIRST)
        ours = f"{count:,} | {seconds:.1f} | {count / seconds:,.0f}"
        print(f"| the first of order {order} and size {size}, library | {ours} | | |")
    print(
        f"\nOn {name} ({len(graph.vertices)} vertices, {len(graph.edges)} edges), with disjoint sides. "
        f"NetworkX runs one max flow per candidate on a prebuilt network; {SAMPLE:,} random candidates are "
        f"timed, and scaled to all {candidates:,}. "
        "The command line is wall time with start-up, the rest CPU time."
    )


if __name__ == "__main__":
    main(*sys.argv[1:2])
