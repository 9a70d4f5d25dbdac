"""How reliably `falsify` finds the known failures, and how long `verify` takes."""

import statistics
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import symtrek as st
from benchmarks.processes import SYMTREK, duration, run

SEEDS = 100

#: The claim, the order, and the vertices and edges of its smallest counterexample.
KNOWN = [("conjecture-42", 4, (4, 1)), ("theorem-18", 3, (3, 2))]


def attempt(claim, order, seed):
    start = time.process_time()
    found = st.falsify(claim, order=order, seed=seed)
    graph = found.counterexample and found.counterexample.graph
    return graph and (len(graph.vertices), len(graph.edges)), found.cases, time.process_time() - start


def main():
    print("| claim | order | seeds that reach the smallest case | cases tried, median and most | time |")
    print("|---|--:|--:|--:|--:|")
    with ProcessPoolExecutor() as pool:
        for claim, order, smallest in KNOWN:
            shapes, cases, seconds = zip(*pool.map(partial(attempt, claim, order), range(SEEDS)), strict=True)
            print(
                f"| {claim} | {order} | {shapes.count(smallest)} of {SEEDS} "
                f"| {statistics.median(cases):,.0f} and {max(cases):,} "
                f"| {duration(statistics.median(seconds))} |"
            )
    whole = run([*SYMTREK, "verify"])
    if whole.status:
        raise RuntimeError(whole.err)
    print(
        "\n`falsify` has its default settings, and the time is the median of the processor time. "
        f"`symtrek verify` takes {whole.seconds:.0f} s on all cores."
    )


if __name__ == "__main__":
    main()
