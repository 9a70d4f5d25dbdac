"""How quickly `falsify` searches, how reliably it finds the known failures, and how long `verify` takes.

`python -m benchmarks.searches 100` makes only the attempts on the known failures, with 100 seeds.
"""

import statistics
import sys
import time
from dataclasses import replace

import symtrek as st
from benchmarks.processes import SYMTREK, duration, run

SEEDS = 20
DRAWN = 1_000

#: A true claim, the order, the most vertices, and whether the sides are disjoint.
RANGES = [
    ("theorem-18-corrected", 3, 12, False),
    ("theorem-18-corrected", 5, 14, False),
    ("theorem-18-corrected", 4, 14, True),
    ("theorem-32-corrected", 3, 14, False),
    ("corollary-24-corrected", 3, 14, False),
    ("theorem-18-cyclic-corrected", 3, 14, False),
    ("conjecture-42-corrected", 4, 14, False),
    ("conjecture-42-corrected", 5, 14, False),
]

#: The claim, the order, whether the sides are disjoint, and the vertices of its smallest counterexample.
KNOWN = [
    ("conjecture-42", 4, False, 4),
    ("theorem-18", 3, False, 3),
    ("conjecture-42", 4, True, 8),
    ("theorem-18", 5, True, 10),
    ("proposition-43", 5, True, 10),
]


def timed(claim, disjoint, **options):
    start = time.process_time()
    result = st.falsify(replace(st.find_claim(claim), disjoint=disjoint), **options)
    return result, time.process_time() - start


def named(claim, disjoint):
    return claim + ", disjoint sides" * disjoint


def print_rates():
    print("| claim | order | vertices | Hypothesis alone | trivial | with batches | trivial | ratio |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|")
    for claim, order, vertices, disjoint in RANGES:
        cells, rates = [named(claim, disjoint), order, f"≤ {vertices}"], []
        for cases in DRAWN, None:
            result, seconds = timed(claim, disjoint, order=order, vertices=vertices, cases=cases)
            if result.evidence != "no counterexample":
                raise RuntimeError(result)
            rates.append(result.cases / seconds)
            cells += [f"{float(f'{rates[-1]:.2g}'):,.0f}", f"{result.trivial / result.cases:.0%}"]
        print("|", " | ".join(map(str, [*cells, f"{float(f'{rates[1] / rates[0]:.2g}'):,.0f}×"])), "|")
    print(
        "\nThe rates are cases for each second of processor time, over a whole call with sides of size up "
        f"to 3. Hypothesis alone is `cases={DRAWN}`. In a batch, hundreds of cases share a graph.\n"
    )


def print_refutations(seeds):
    print("| claim | order | seeds that refute | on the fewest vertices | cases, median and most | time |")
    print("|---|--:|--:|--:|--:|--:|")
    for claim, order, disjoint, fewest in KNOWN:
        attempts = [timed(claim, disjoint, order=order, seed=seed) for seed in range(seeds)]
        found = [len(each.counterexample.graph.vertices) for each, _ in attempts if each.counterexample]
        cases = [each.cases for each, _ in attempts]
        print(
            f"| {named(claim, disjoint)} | {order} | {len(found)} of {seeds} | {found.count(fewest)} "
            f"| {statistics.median(cases):,.0f} and {max(cases):,} "
            f"| {duration(statistics.median(seconds for _, seconds in attempts))} |",
            flush=True,
        )
    print("\n`falsify` has its default settings, and the time is the median of the processor time.")


def main():
    print_rates()
    print_refutations(SEEDS)
    whole = run([*SYMTREK, "verify"])
    if whole.status:
        raise RuntimeError(whole.err)
    print(f"`symtrek verify` takes {whole.seconds:.0f} s on all cores.")


if __name__ == "__main__":
    print_refutations(int(sys.argv[1])) if sys.argv[1:] else main()
