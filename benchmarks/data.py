"""The test on data: its level, its power, and its speed against dagitty and on many rows.

python -m benchmarks.data [MODELS DATA], where the folder MODELS holds semopy_holzinger.lav and
semopy_democracy.lav, and DATA holds holzinger.csv and democracy.csv, all from the examples of semopy.
dagitty is run by the program that the variable RSCRIPT names, or else by Rscript on the PATH.
"""

import argparse
import os
import random
import shutil
import statistics
import subprocess
import tempfile
import time
from itertools import combinations
from pathlib import Path

import pandas

import symtrek as st
from benchmarks.processes import SYMTREK, duration, run, run_python
from symtrek.inference import fit, statistic

ROWS = (100, 1000, 10_000)
NOISES = {
    "skewed": "skewed",
    "symmetric": "symmetric",
    "Gaussian": "gaussian",
    "heavy-tailed": "heavy-tailed",
    "binary": lambda source, rows: source.random(rows) < 0.15,
}
FACTOR = "L [latent]; L -> {a b c d}"
#: What is tested, as a name, a graph or expressions, and orders; then the graph that the data come from.
TRUE = [
    ("four independent variables", "a; b; c; d;", [2], None),
    ("one factor, four items", FACTOR, [2], None),
    ("Verma's graph", "a -> b -> c -> d; a -> c; b <-> d", [2], None),
    ("a → b", "a -> b", [2, 3], None),
    ("one factor, four items", FACTOR, [2, 3], None),
    ("a cycle with an instrument", "z -> a -> b -> c -> a", [2, 3], None),
    ("`C[a,b,c]`, with causes of pairs", ["C[a,b,c]"], [3], "a <-> b; b <-> c; a <-> c"),
    ("a → b, and c alone", "a -> b; c", [2, 3, 4], None),
]
FALSE = [
    ("one factor; the data also have a → b", FACTOR, [2], FACTOR + "; a -> b"),
    ("a → b; the data have b → a", "a -> b", [2, 3], "b -> a"),
    ("a → b; the data have b → a", "a -> b", [2, 4], "b -> a"),
    ("`C[a,b,c]`; the data have a common cause", ["C[a,b,c]"], [3], "L [latent]; L -> {a b c}"),
]
DAGITTY = """
suppressMessages(library(dagitty))
arguments <- commandArgs(TRUE)
graph <- dagitty(arguments[1])
data <- read.csv(arguments[2])[setdiff(names(graph), latents(graph))]
seconds <- function(tests) {
  spent <- system.time(for (i in 1:5) localTests(graph, data, type = "tetrads", tests = tests))
  (spent[["user.self"]] + spent[["sys.self"]]) / 5
}
for (tests in list(NULL, vanishingTetrads(graph))) cat(median(replicate(5, seconds(tests))), "")
"""


def rejections(models, rows, runs):
    """Print a table of the percentages of runs that reject, and return the highest."""
    print(f"| tested | orders | {' | '.join(NOISES)} |\n|---|---|{'--:|' * len(NOISES)}")
    highest = 0
    for name, model, orders, source in models:
        graph = st.parse_graph(source or model)
        model = st.parse_graph(model) if isinstance(model, str) else model
        cells = []
        for noise in NOISES.values():
            rates = [percent_rejected(model, orders, graph, count, noise, runs) for count in rows]
            cells.append(" / ".join(f"{rate:.1f}" for rate in rates))
            highest = max(highest, *rates)
        print(f"| {name} | {', '.join(map(str, orders))} | {' | '.join(cells)} |", flush=True)
    return highest


def percent_rejected(model, orders, graph, rows, noise, runs):
    samples = (st.simulate(graph, rows, seed=seed, noise=noise) for seed in range(runs))
    return 100 * sum(st.goodness_of_fit(model, data, orders=orders).rejected for data in samples) / runs


def dagitty_seconds(graph, path):
    """For a test that finds the tetrads, and for one that is given them. None without R or dagitty.

    A multidirected edge is written as its pairs, which is the same model at order 2.
    """
    if not (rscript := os.environ.get("RSCRIPT") or shutil.which("Rscript")):
        return None, None
    statements = [f"{vertex} [latent]" for vertex in graph.latent] + [f"{u} -> {v}" for u, v in graph.edges]
    statements += [f"{u} <-> {v}" for edge in graph.multidirected for u, v in combinations(edge, 2)]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "peer.R").write_text(DAGITTY)
        command = [rscript, Path(folder, "peer.R"), "dag { " + "; ".join(statements) + " }", path]
        done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    return (None, None) if done.returncode else tuple(map(float, done.stdout.split()))


def seconds_of_test(graph, data, *, afresh):
    times = []
    for _ in range(21):
        if afresh:
            fit._plan_for_graph.cache_clear()
            statistic._multipliers.cache_clear()
        start = time.process_time()
        st.goodness_of_fit(graph, data)
        times.append(time.process_time() - start)
    return statistics.median(times)


def public_models(models, folder):
    print(
        '\nAgainst dagitty\'s `localTests(type = "tetrads")`, as medians of processor time, without start-up '
        "or reading. In a first test both programs find the constraints. In a repeated one symtrek has kept "
        "them and the multipliers of its bootstrap, and dagitty is given them as `tests`. dagitty gives a "
        "p-value for each tetrad; symtrek also adjusts them, and counts the degrees of freedom.\n\n"
        "| model | rows | constraints | p | first test | dagitty | ratio | repeated | dagitty | ratio |\n"
        f"|---|{'--:|' * 9}"
    )
    for name, stem in [("Holzinger and Swineford", "holzinger"), ("Bollen", "democracy")]:
        graph, path = st.read_graph(Path(models, f"semopy_{stem}.lav")), Path(folder, f"{stem}.csv")
        data = pandas.read_csv(path)[list(graph.observed)]
        result = st.goodness_of_fit(graph, data)
        cells = [result.rows, len(result.constraints), f"{result.p_value:.2g}"]
        for afresh, peer in zip((True, False), dagitty_seconds(graph, path), strict=True):
            own = seconds_of_test(graph, data, afresh=afresh)
            cells += [duration(own), *([duration(peer), f"{peer / own:.0f}×"] if peer else ["not run", ""])]
        print(f"| {name} | {' | '.join(map(str, cells))} |")


def many_rows():
    print(
        "\n`symtrek test --orders 2,3` on a CSV file from a random DAG of 20 vertices, with start-up and "
        "reading.\n\n| rows | file | time | memory |\n|--:|--:|--:|--:|"
    )
    source = random.Random(0)
    edges = [edge for edge in combinations(range(20), 2) if source.random() < 0.15]
    with tempfile.TemporaryDirectory() as folder:
        st.write_graph(st.Graph(edges, vertices=range(20)), Path(folder, "graph.json"))
        for rows in (250_000, 500_000, 1_000_000):
            written = run_python(
                f"import numpy, symtrek as st; data = st.simulate(st.read_graph('graph.json'), {rows}); "
                "numpy.savetxt('data.csv', data, '%.6f', ',', header=','.join(map(str, data)), comments='')",
                folder,
            )
            done = run([*SYMTREK, "test", "graph.json", "data.csv", "--orders", "2,3"], folder)
            if written.status or done.status > 1:
                raise RuntimeError(written.err + done.err)
            size = Path(folder, "data.csv").stat().st_size / 1e6
            print(f"| {rows:,} | {size:.0f} MB | {duration(done.seconds)} | {done.megabytes:.0f} MB |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", metavar="MODELS DATA")
    parser.add_argument("--runs", type=int, default=1000, help="for each level; power takes a fifth of them")
    options = parser.parse_args()
    if len(options.folders) not in (0, 2):
        parser.error("give both folders, or neither")
    print(
        f"**Level.** The percentage of {options.runs:,} runs that reject a true model at the 5% level, with "
        f"{' / '.join(f'{rows:,}' for rows in ROWS)} rows. Each run has its own random weights. The noise is "
        "exponential, uniform, normal, Student's with 5 degrees of freedom, or 1 with probability 0.15 and "
        "otherwise 0.\n"
    )
    print(f"\nThe highest is {rejections(TRUE, ROWS, options.runs):.1f}%.\n")
    runs = max(options.runs // 5, 1)
    print(f"**Power.** The percentage of {runs:,} runs that reject a false model, with 300 / 3,000 rows.\n")
    rejections(FALSE, (300, 3000), runs)
    print("\n**Speed**, on one core.")
    if options.folders:
        public_models(*options.folders)
    many_rows()


if __name__ == "__main__":
    main()
