"""Start-up, the largest results, and work that cannot finish, all under a 4 GB cap."""

import sys
import tempfile
from pathlib import Path

from benchmarks.processes import SYMTREK, duration, run, run_python, write_graphs

_TEN_MILLION = (
    "import symtrek as st, itertools; graph = st.Graph(itertools.combinations(range(1, 10), 2));"
    "print(len(st.cumulants(graph).det([8, 9], [7, 9], [4, 8])))"
)

GRAPHS = {
    "K3": "complete(3)",
    "K13": "complete(13)",
    "K30": "complete(30)",
    "chain": "chain(20_000)",
    "short_chain": "chain(1000)",
    "all_edges": "st.Graph([(u, v) for u in range(30) for v in range(30) if u != v])",
    "star": "star(5000)",
    "edge": "one_edge(40)",
}

UNDER_AN_EDGE = f"1 -> 2; multi({','.join(map(str, range(1, 41)))})"

HOPELESS = [
    ("a minor of K30", ["expand", "K30.json", "29,30", "27,28"]),
    (
        "a minor of K13 at order 4, with small sides and a vast product",
        ["expand", "K13.json", "12,13", "11,13", "11,12", "10,13"],
    ),
    ("moments under 5,000 parents", ["expand", "star.json", "a,b", "a,b", "a,b", "a,b", "--moments"]),
    (
        "a fourth moment at the end of a chain of 20,000",
        ["expand", "chain.json", "20000", "20000", "20000", "20000", "--moments"],
    ),
    (
        "size 20 on one edge of order 40",
        ["expand", "edge.json", *(",".join(map(str, range(a, a + 20))) for a in (1, 21))],
    ),
    ("order 50, moments", ["expand", "K3.json", *["2,3"] * 50, "--moments"]),
    ("order 50, an entry of K13", ["expand", "K13.json", *["13"] * 50]),
    ("order 50, an entry of K6", ["expand", "K13.json", *["6"] * 50]),
    ("a huge power", ["identity", "K3.json", "(C[1,2] + C[2,3])^9^9^9"]),
    ("the parametrization of a chain of 1,000", ["parametrize", "short_chain.json"]),
    (
        "the dimension under 5,000 parents, at orders 2 and 3",
        ["dimension", "star.json", "--latent", "a", "--orders", "2,3"],
    ),
    ("the ideal of K30 up to degree 5", ["ideal", "K30.json", "--orders", "2,3", "--degree", 5]),
    ("the ideal of a chain of 20,000", ["ideal", "chain.json"]),
    ("identifying at order 50, under one edge of order 40", ["identify", UNDER_AN_EDGE, "--orders", "2,50"]),
    ("identifying all 870 edges on 30 vertices, given 2 s", ["identify", "all_edges.json", "--timeout", 2]),
    ("a test of 30 variables up to order 4", ["test", "K30.json", "data.csv", "--orders", "2,3,4"]),
    ("a sweep of 12 vertices", ["sweep", "theorem-18", "--order", 3, "--vertices", 12, "--size", 3]),
    ("a sweep at order 50", ["sweep", "theorem-18", "--order", 50, "--vertices", 4, "--size", 2]),
    ("the constraints at order 50", ["constraints", "K13.json", "--order", 50, "--size", 3]),
    ("graph text nested 100,000 deep", ["check", "nested.txt", "a", "a"]),
    ("JSON nested 100,000 deep", ["check", "nested.json", "a", "a"]),
    ("a list of 3 million edges", ["check", "long.edgelist", "a", "a"]),
    ("a file of 1 GB", ["check", "huge.txt", "a", "a"]),
]


def main(only=""):
    small = [*SYMTREK, "check", "1 -> 2 -> 3", "2,3", "1,2", "1,2"]
    imports = [sys.executable, "-c", "import sympy, networkx"]
    ours, theirs = (min(run(command).seconds for _ in range(7)) for command in (small, imports))
    large = run_python(_TEN_MILLION)
    print(
        f"A small `symtrek check` takes {duration(ours)} as a whole process, {ours / theirs:.2f} of the "
        f"time of `import sympy, networkx`. Under a cap of 4 GB, a minor of K9 with {int(large.out):,} terms "
        f"takes {duration(large.seconds)} and {large.megabytes:,.0f} MB. Work that cannot finish ends thus:\n"
    )
    print("| work | exit status | time | memory |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        write_graphs(folder, GRAPHS)
        run_python("from benchmarks.shapes import *; st.simulate(chain(30)).to_csv('data.csv')", folder)
        Path(folder, "long.edgelist").write_text("a b\n" * 3_000_000)
        Path(folder, "nested.txt").write_text("{" * 100_000 + "a" + "}" * 100_000)
        Path(folder, "nested.json").write_text('{"vertices": ' + "[" * 100_000)
        with open(Path(folder, "huge.txt"), "wb") as huge:
            huge.truncate(10**9)
        for name, arguments in HOPELESS:
            if only in name:
                ended = run([*SYMTREK, *arguments], folder)
                is_brief = ended.err.count("\n") <= 2  # summaries of the graph and the data, and the cause
                if ended.status not in (2, 3) or not is_brief:
                    raise RuntimeError(f"{name}: status {ended.status}: {ended.err[-999:]}{ended.out[-999:]}")
                print(
                    f"| {name} | {ended.status} | {duration(ended.seconds)} | {ended.megabytes:,.0f} MB |",
                    flush=True,
                )


if __name__ == "__main__":
    main(*sys.argv[1:])
