"""Whole sweeps against a loop that expands each case on FLINT and searches its treks; and listing graphs."""

import json
import os
import random
import shutil
import subprocess
import sys
import time
from typing import NamedTuple

from symtrek.conjectures.catalogue import find_claim
from symtrek.conjectures.census import census
from symtrek.conjectures.decision import decide_case
from symtrek.conjectures.enumeration import all_graphs
from symtrek.conjectures.sweeps.job import Job
from symtrek.graphs.minor import Minor

SAMPLE_SECONDS = 3
CASES_PER_GRAPH = 20

# The claim, order, vertices and size.
RANGES = [
    ("theorem-18-corrected", 3, 6, 3),
    ("theorem-18", 3, 6, 3),
    ("theorem-18-corrected", 4, 6, 3),
    ("conjecture-42-corrected", 4, 6, 3),
    ("corollary-24-corrected", 3, 6, 3),
    ("theorem-32-cyclic-corrected", 3, 4, 3),
    ("theorem-32-corrected", 3, 5, 2),
]
# The class, the vertices, and the options with which nauty's directg lists the same graphs.
CLASSES = [("dags", 7, "-a"), ("digraphs", 6, ""), ("admgs", 5, None), ("dmgs", 5, None)]


class Run(NamedTuple):
    cases: int
    seconds: float
    megabytes: float


def whole_process(claim: str, order: int, vertices: int, size: int, workers: int) -> Run:
    options = f"--order {order} --vertices {vertices} --size {size} --workers {workers} --json".split()
    start = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, "-m", "symtrek", "sweep", claim, *options], stdout=subprocess.PIPE
    ) as process:
        report = json.load(process.stdout)
        _, _, usage = os.wait4(process.pid, 0)
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Run(report["cases"], time.perf_counter() - start, peak / 1e6)


def best_of_three(*job, workers: int) -> Run:
    return min((whole_process(*job, workers=workers) for _ in range(3)), key=lambda run: run.seconds)


def cases_per_second_one_by_one(claim: str, order: int, vertices: int, size: int) -> float:
    job = Job(find_claim(claim), order, vertices, size)
    graphs, source = all_graphs(job.claim.graphs, vertices), random.Random(0)
    choices = [sides for of_one_size in job.choices for sides in of_one_size]
    decide_case(job.claim, [Minor(graphs.graph(0), choices[-1])], expand=True)  # so that no import is timed
    cases, start = 0, time.perf_counter()
    while (seconds := time.perf_counter() - start) < SAMPLE_SECONDS:
        graph = graphs.graph(source.randrange(len(graphs)))
        for sides in source.choices(choices, k=CASES_PER_GRAPH):
            decide_case(job.claim, [Minor(graph, sides)], expand=True)
        cases += CASES_PER_GRAPH
    return cases / seconds


def seconds_of(function, *arguments, **options) -> float:
    start = time.perf_counter()
    function(*arguments, **options)
    return time.perf_counter() - start


def print_listing() -> None:
    print("\n| class | vertices | graphs | listed in | nauty |\n|---|--:|--:|--:|--:|")
    for name, vertices, options in CLASSES:
        ours, peer = min(seconds_of(all_graphs, name, vertices) for _ in range(3)), ""
        if options is not None and shutil.which("nauty-directg"):
            command = f"nauty-geng -q {vertices} | nauty-directg -q -u {options}"
            peer = (
                f"{min(seconds_of(subprocess.run, command, shell=True, check=True) for _ in range(3)):.2f} s"
            )
        print(f"| {name} | {vertices} | {len(all_graphs(name, vertices)):,} | {ours:.2f} s | {peer} |")
    idle = seconds_of(census, lambda graph: graph.is_acyclic, "dmgs", vertices=5, max_edges=10, workers=1)
    print(
        "\nThe graphs are listed as arrays, and nauty's `geng | directg -u` only counts them. A census of "
        f"the `dmgs` on 5 vertices with at most 10 edges takes {idle:.1f} s on one core, beside its function."
    )


def main() -> None:
    print("| claim | order | vertices | size | cases | sweep | peak memory | one by one | speed-up |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|--:|")
    for each in RANGES:
        run = best_of_three(*each, workers=1)
        loop = max(cases_per_second_one_by_one(*each) for _ in range(3))
        print(
            f"| {' | '.join(map(str, each))} | {run.cases:,} | {run.seconds:.2f} s | {run.megabytes:.0f} MB "
            f"| {loop:,.0f} cases/s | {run.cases / run.seconds / loop:,.0f}× |"
        )
    pair = best_of_three(*RANGES[-1], workers=2)
    print(
        "\nEach sweep is a whole process with one worker, start-up and enumeration included. "
        f"One by one is what `--exact` does, timed for {SAMPLE_SECONDS} s on random cases of the same range. "
        f"On the last range two workers take {pair.seconds:.2f} s, "
        f"{run.seconds / pair.seconds:.2f}× the speed of one. Each figure is the best of three runs."
    )
    print_listing()


if __name__ == "__main__":
    main()
