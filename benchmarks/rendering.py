"""Text, LaTeX and scripts for a large polynomial against FLINT and SymPy, and how `to_sympy` grows."""

import time
import tracemalloc
from functools import partial
from itertools import combinations

import sympy

import symtrek as st
from symtrek.polynomials.text import iter_text

SAMPLE = 2000  # the terms that SymPy is timed on


def seconds(work):
    start = time.process_time()
    work()
    return time.process_time() - start


def minor(names, *sides):
    graph = st.Graph(combinations(names, 2))
    return st.cumulants(graph).det(*([names[i - 1] for i in side] for side in sides))


def main():
    polynomials = {
        "numbered vertices": minor(range(1, 8), [6, 7], [6, 7], [6, 7]),
        "named vertices": minor([f"gene_{i}" for i in range(1, 8)], [6, 7], [6, 7], [6, 7]),
        "a wide ring": st.cumulants(
            st.Graph((u, v) for u in range(40) for v in range(u + 1, min(u + 3, 40)))
        )[14, 15],
        "all paths of K19": minor(range(1, 20), [1], [19]),
    }
    writers = {
        "text": st.text,
        "LaTeX": st.latex,
        "LaTeX, collected": partial(st.latex, form="collected"),
        "Macaulay2": partial(st.script, system="macaulay2"),
        "Singular": partial(st.script, system="singular"),
        "SymPy script": partial(st.script, system="sympy"),
    }
    print(f"| polynomial | terms | FLINT's `str` | {' | '.join(writers)} | `sympy.latex` |")
    print("|---|--:|--:|--:|" + "--:|" * len(writers))
    for name, polynomial in polynomials.items():
        sample = polynomial.head(SAMPLE).to_sympy()
        works = [
            partial(str, polynomial.parts[1]),
            *(partial(write, polynomial) for write in writers.values()),
        ]
        times = [min(seconds(work) for _ in range(3)) / len(polynomial) for work in works]
        cells = " | ".join(f"{taken * 1e6:.2f}" for taken in times)
        baseline = seconds(partial(sympy.latex, sample)) / SAMPLE
        print(f"| {name} | {len(polynomial):,} | {cells} | {baseline * 1e6:.0f} |")

    polynomial = polynomials["numbered vertices"]
    print("\n| terms | `to_sympy`, µs a term | memory held while text is written, kB |\n|--:|--:|--:|")
    for count in (1000, 10_000, 100_000):
        head = polynomial.head(count)
        taken = seconds(head.to_sympy)
        tracemalloc.start()
        sum(map(len, iter_text(head)))
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        print(f"| {count:,} | {taken / count * 1e6:.0f} | {peak / 1000:.0f} |")
    print(
        f"\nThe first table has microseconds of CPU time a term, the best of three runs. `sympy.latex` is "
        f"timed on the first {SAMPLE:,} terms, without the time to build its expression."
    )


if __name__ == "__main__":
    main()
