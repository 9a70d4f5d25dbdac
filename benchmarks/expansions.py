"""The expander against the fastest general algebra system, and against one FLINT multiplication."""

import argparse
import random
import statistics
import time
from itertools import combinations

from flint import fmpz_mpoly_ctx

import symtrek as st
from benchmarks.peers import fastest_peer

CAP = 60

STANDARD = [
    ("K8", "cumulant", "5678 3478"),
    ("K6", "cumulant", "456 356 246"),
    ("K7", "cumulant", "567 467 357"),
    ("K6", "cumulant", "456 356 246 345"),
    ("K6 mixed", "cumulant", "56 46 35 45"),
    ("K5 mixed", "cumulant", "345 245 235 145"),
    ("K6", "moment", "56 46 35 45"),
    ("K5", "moment", "345 245 235 145"),
    ("K6", "moment", "456 356 246 134"),
]
LARGE = [
    ("K9", "cumulant", "89 78 56"),
    ("K8", "cumulant", "678 578 468"),
    ("K9", "cumulant", "9 9 9 8"),
    ("K7 mixed", "cumulant", "67 57 46 56"),
    ("K7", "moment", "67 57 46 56"),
]


def named_minors(rows):
    for name, tensor, sides in rows:
        multidirected = [(1, 2, 4), (3, 5)] if "mixed" in name else []
        graph = st.Graph(combinations(range(1, int(name[1]) + 1), 2), multidirected)
        yield name, st.Minor.of(graph, [list(side) for side in sides.split()], moments=tensor == "moment")


def random_minors(seed):
    """For each shape, the first random case whose determinant has from 1,000 to 200,000 terms."""
    source = random.Random(seed)
    for order, size, mixed, moments in [
        (2, 3, True, False),
        (3, 2, False, False),
        (3, 3, True, False),
        (4, 2, True, True),
        (5, 2, False, True),
        (6, 2, False, False),
    ]:
        terms = 0
        while terms < 1000:
            vertices = source.sample(range(1, 10), source.randint(5, 9))
            edges = [edge for edge in combinations(vertices, 2) if source.random() < 0.7]
            graph = st.Graph(edges, [source.sample(vertices, n) for n in (2, 3) if mixed], vertices)
            minor = st.Minor.of(graph, [source.sample(vertices, size) for _ in range(order)], moments=moments)
            try:
                terms = len(expand(minor, max_terms=200_000))
            except st.TooLarge:
                continue
        yield f"random{' mixed' * mixed}, {len(vertices)} vertices", minor


def expand(minor, **limits):
    return (st.moments if minor.moments else st.cumulants)(minor.graph, **limits).det(*minor.sides)


def least_seconds(work, repeats=7):
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def one_multiplication(polynomial, repeats=7):
    """The time of one product of two like factors that has as many terms, in as many variables."""
    count, source = len(polynomial.parameters), random.Random(0)
    context = fmpz_mpoly_ctx.get(("x", count), "lex")
    left, right = (
        context.from_dict(
            {tuple(source.choices(range(9), k=count)): 1 for _ in range(round(len(polynomial) ** 0.5))}
        )
        for _ in range(2)
    )
    return least_seconds(lambda: left * right, repeats)


def first_cells(name, minor, polynomial, seconds):
    sides = " ".join("".join(map(str, side)) for side in minor.sides)
    tensor = "moment" if minor.moments else "cumulant"
    return [name, tensor, sides, f"{len(polynomial):,}", f"{seconds * 1000:,.1f} ms"]


def table_of_large_minors():
    print("| graph | tensor | sides | terms | symtrek | against one multiplication |")
    print("|---|---|---|--:|--:|--:|")
    for name, minor in named_minors(LARGE):
        polynomial = expand(minor)
        seconds = least_seconds(lambda minor=minor: expand(minor), 3)
        multiple = seconds / one_multiplication(polynomial, 3)
        print(f"| {' | '.join(first_cells(name, minor, polynomial, seconds))} | {multiple:.1f}× as long |")
    print()


def table(minors):
    """Print a table, and return its last column."""
    print("| graph | tensor | sides | terms | symtrek | fastest peer | ratio | against one multiplication |")
    print("|---|---|---|--:|--:|---|--:|--:|")
    ratios, multiples = [], []
    for name, minor in minors:
        polynomial = expand(minor)
        seconds = least_seconds(lambda minor=minor: expand(minor))
        limit = one_multiplication(polynomial)
        peer, peer_seconds = fastest_peer(minor, len(polynomial), CAP)
        ratios.append(peer_seconds / seconds)
        multiples.append(seconds / limit)
        cells = [
            *first_cells(name, minor, polynomial, seconds),
            f"{peer}, {peer_seconds:.2f} s" if peer else f"none within {CAP} s",
            f"{ratios[-1]:,.0f}×",
            f"{multiples[-1]:.1f}× as long",
        ]
        print(f"| {' | '.join(cells)} |", flush=True)
    print(f"\nGeometric mean {statistics.geometric_mean(ratios):,.0f}×; least {min(ratios):,.0f}×.\n")
    return multiples


def main(seed=0):
    print(
        "The baseline is Definition 9 term by term, with cached entries, on the fastest of python-flint, "
        "Singular, Macaulay2 and SymPy; at order 2 also their own determinants. Times are taken inside each "
        f"system, without start-up, and a peer past {CAP} s counts as {CAP} s. Kp is the complete DAG on "
        '1..p; "mixed" adds the multidirected edges {1,2,4} and {3,5}. The last column sets the expander '
        "beside one FLINT multiplication that yields as many terms in as many variables.\n"
    )
    multiples = table(named_minors(STANDARD))
    print(f"Random minors (seed {seed}):\n")
    multiples += table(random_minors(seed))
    print(
        f"Over all {len(multiples)} minors, the geometric mean of the last column is "
        f"{statistics.geometric_mean(multiples):.1f}× as long as one multiplication. A small minor "
        "takes hundreds or thousands of operations on short polynomials, and python-flint spends as long on "
        "calling each as on a dozen terms of a product. Large minors, with no peer run, come closer:\n"
    )
    table_of_large_minors()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    main(parser.parse_args().seed)
