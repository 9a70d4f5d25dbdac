"""Time and peak memory of what users call, on tiny, usual and ten times the usual input."""

import sys
import tempfile
import time
from itertools import combinations, islice

import symtrek as st
from benchmarks.processes import SYMTREK, duration, run, run_python, write_graphs
from benchmarks.shapes import chain, complete, cycle, factor_model, last_sides, one_edge, sparse, star


def covariances(n):
    return [[st.C[i, j] for j in range(n + 1, 2 * n + 1)] for i in range(1, n + 1)]


def complete_with_edges(edges):
    return complete(round((2 * edges) ** 0.5 + 0.5))


def with_data(graph, rows=1000):
    return graph, st.simulate(graph, rows)


#: What grows, its three sizes, what to prepare, and the call that is timed.
CALLS = [
    (
        "`parse_graph`",
        "vertices",
        (10, 2000, 20000),
        lambda p: str(sparse(p)),
        lambda text, p: st.parse_graph(text),
    ),
    ("entry, ends of a chain", "vertices", (10, 2000, 20000), chain, lambda g, p: st.cumulants(g)[1, p]),
    (
        "entry near the top of a sparse graph",
        "vertices",
        (10, 2000, 20000),
        sparse,
        lambda g, p: st.cumulants(g)[5, 6, 7],
    ),
    ("entry under a wide star", "leaves", (10, 300, 3000), star, lambda g, p: st.cumulants(g)["a", "b"]),
    (
        "cumulant of high order",
        "order",
        (3, 20, 200),
        lambda k: complete(3),
        lambda g, k: st.cumulants(g)[(3,) * k],
    ),
    ("moment of high order", "order", (3, 8, 80), lambda k: chain(2), lambda g, k: st.moments(g)[(2,) * k]),
    (
        "minor with large sides",
        "size",
        (2, 10, 100),
        complete,
        lambda g, n: st.cumulants(g).det(g.vertices, g.vertices),
    ),
    ("`check`, chain", "vertices", (10, 2000, 20000), chain, lambda g, p: st.check(g, last_sides(p, 3, 2))),
    ("`check`, star", "leaves", (10, 2000, 20000), star, lambda g, p: st.check(g, [["a", "b"]] * 4)),
    (
        "`check`, complete DAG",
        "edges",
        (10, 435, 4371),
        complete_with_edges,
        lambda g, e: st.check(g, last_sides(len(g.vertices), 3, 3)),
    ),
    (
        "`check`, sparse, order 2, size 30",
        "vertices",
        (100, 1000, 10000),
        sparse,
        lambda g, p: st.check(g, last_sides(p, 2, 30)),
    ),
    (
        "`check`, sparse with cycles, order 2, size 10",
        "vertices",
        (100, 1000, 10000),
        lambda p: st.Graph(
            [*sparse(p).edges, *((v + d, v + 1 - d) for v in range(1, p, 200) for d in (0, 1))]
        ),
        lambda g, p: st.check(g, last_sides(p, 2, 10)),
    ),
    (
        "`check`, sparse mixed, order 4, size 3",
        "vertices",
        (10, 1000, 10000),
        lambda p: sparse(p, mixed=True),
        lambda g, p: st.check(g, last_sides(p, 4, 3)),
    ),
    (
        "`check`, moments, order 4, size 3",
        "vertices",
        (10, 1000, 10000),
        sparse,
        lambda g, p: st.check(g, last_sides(p, 4, 3), moments=True),
    ),
    (
        "`check`, order 6, size 30",
        "vertices",
        (100, 1000, 10000),
        sparse,
        lambda g, p: st.check(g, last_sides(p, 6, 30)),
    ),
    (
        "`check`, size 2",
        "order",
        (2, 5, 50),
        lambda k: sparse(30),
        lambda g, k: st.check(g, last_sides(30, k, 2)),
    ),
    (
        "`check`, one multidirected edge",
        "its order",
        (4, 100, 1000),
        one_edge,
        lambda g, p: st.check(g, last_sides(p, 3, 3)),
    ),
    (
        "`vanishes`, order 3, size 10",
        "vertices",
        (40, 1000, 10000),
        sparse,
        lambda g, p: st.vanishes(g, last_sides(p, 3, 10)),
    ),
    (
        "`find_separator`, order 3, size 10",
        "vertices",
        (40, 1000, 10000),
        sparse,
        lambda g, p: st.find_separator(g, last_sides(p, 3, 10)),
    ),
    (
        "`rank`",
        "entries",
        (4, 400, 3969),
        lambda e: (sparse(200), covariances(round(e**0.5))),
        lambda pair, e: st.rank(*pair),
    ),
    (
        "`identity`, a list of tetrads",
        "expressions",
        (3, 300, 3000),
        lambda n: [f"det C[{a},{b}; {c},{d}]" for a, b, c, d in islice(combinations(range(3, 91, 3), 4), n)],
        lambda tetrads, n: st.identity(factor_model(90), tetrads),
    ),
    (
        "`parametrization`, factor model",
        "entries",
        (6, 465, 4656),
        lambda e: factor_model(round((2 * e) ** 0.5 - 0.5)),
        lambda g, e: st.parametrization(g),
    ),
    (
        "`certificate_of`, order 3, size 3",
        "vertices",
        (10, 1000, 10000),
        lambda p: st.check(sparse(p), last_sides(p, 3, 3)),
        lambda verdict, p: st.certificate_of(verdict),
    ),
    (
        "`constraints`, all tetrads",
        "candidates",
        (45, 82215, 812175),
        lambda c: factor_model({45: 6, 82215: 30, 812175: 52}[c]),
        lambda g, c: sum(1 for _ in st.constraints(g, disjoint=True)),
    ),
    (
        "`compare`, a sparse DAG with one edge less",
        "vertices",
        (10, 100, 1000),
        lambda p: (sparse(p), st.Graph(sparse(p).edges[:-1], vertices=range(1, p + 1))),
        lambda pair, p: st.compare(*pair),
    ),
    ("`dimension`, factor model", "items", (9, 150, 1500), factor_model, lambda g, p: st.dimension(g)),
    (
        "`dimension`, sparse, a tenth latent",
        "vertices",
        (20, 100, 1000),
        lambda p: st.Graph(sparse(p).edges, latent=range(5, p, 10)),
        lambda g, p: st.dimension(g),
    ),
    (
        "`ideal`, quadrics of a chain at orders 2 and 3",
        "generators",
        (29, 31383, 252892),
        lambda n: chain({29: 3, 31383: 11, 252892: 16}[n]),
        lambda g, n: st.ideal(g, [2, 3], 2),
    ),
    (
        "`identify`, sparse mixed, as text",
        "vertices",
        (10, 100, 1000),
        lambda p: sparse(p, mixed=True),
        lambda g, p: str(st.identify(g)),
    ),
    ("`identify`, one cycle, as text", "vertices", (10, 100, 1000), cycle, lambda g, p: str(st.identify(g))),
    (
        "`identify`, complete DAG, as LaTeX",
        "edges",
        (10, 435, 4371),
        complete_with_edges,
        lambda g, e: st.latex(st.identify(g)),
    ),
    (
        "`identify`, factor model, orders 2 and 3, as JSON",
        "items",
        (12, 200, 2000),
        factor_model,
        lambda g, p: st.identify(g, [2, 3]).to_json(),
    ),
    (
        "`simulate`, 1,000 rows",
        "vertices",
        (10, 1000, 10000),
        sparse,
        lambda g, p: st.simulate(g, weights=0.3),
    ),
    (
        "`goodness_of_fit`, factor model",
        "items",
        (6, 12, 120),
        lambda p: with_data(factor_model(p)),
        lambda pair, p: st.goodness_of_fit(*pair),
    ),
    (
        "`goodness_of_fit`, chain of 8, orders 2 to 4",
        "rows",
        (100, 10_000, 100_000),
        lambda n: with_data(chain(8), n),
        lambda pair, n: st.goodness_of_fit(*pair, orders=[2, 3, 4]),
    ),
    (
        "`census`, directed graphs on 6 vertices",
        "graphs",
        (7, 388, 4673),
        {7: 2, 388: 5, 4673: 7}.get,
        lambda e, n: st.census(
            lambda graph: graph.is_acyclic, "digraphs", vertices=6, max_edges=e, workers=1
        ),
    ),
    (
        "`falsify`, with cycles",
        "cases",
        (10**4, 10**5, 10**6),
        lambda n: None,
        lambda _, n: st.falsify("theorem-18-cyclic-corrected", order=3, cases=n),
    ),
    (
        "`falsify`, a true claim",
        "cases",
        (10, 300, 3000),
        lambda n: None,
        lambda _, n: st.falsify("theorem-18-corrected", cases=n),
    ),
    ("`draw`", "vertices", (5, 30, 300), sparse, lambda g, p: st.draw(g, "graph.svg")),
]

#: The arguments after the file of a sparse graph on p vertices.
COMMANDS = [
    ("expand", lambda p: ["5,6", "6,7", "4,7"]),
    ("check", lambda p: [",".join(map(str, side)) for side in last_sides(p, 3, 3)]),
    ("identity", lambda p: [f"C[{p},{p - 1}]*C[{p - 2},{p - 3}] - C[{p},{p - 2}]*C[{p - 1},{p - 3}]"]),
    ("constraints", lambda p: ["--among", ",".join(str(p - i) for i in range(8))]),
    ("dimension", lambda p: []),
    ("identify", lambda p: []),
]
COMMAND_SIZES = (10, 1000, 10000)


def measure(number, size):
    """In a process of its own. A first call on the tiny input does the imports."""
    _, _, sizes, prepare, call = CALLS[number]
    call(prepare(sizes[0]), sizes[0])
    given = prepare(size)
    start = time.perf_counter()
    result = call(given, size)
    print(time.perf_counter() - start)
    if getattr(result, "evidence", None) == "undecided":
        sys.exit(f"undecided: {result}")


def row(name, unit, sizes, runs, seconds):
    for each in runs:
        if each.status:
            raise RuntimeError(f"{name}: {each.err[-2000:]}")
    times = list(map(seconds, runs))
    cells = [f"{duration(t)}, {each.megabytes:.0f} MB" for t, each in zip(times, runs, strict=True)]
    counts = " / ".join(f"{size:,}" for size in sizes)
    print(f"| {name} | {counts} {unit} | {' | '.join(cells)} | {times[2] / times[1]:.1f}× |", flush=True)


def main(only=""):
    print(
        "Each cell is a process of its own, with its time and peak memory. A Python call is timed alone, "
        "and a command as a whole process. The last column is the growth in time over the last step.\n"
    )
    print(
        "Growth passes ten where the result itself grows faster (high orders, large sides), where FLINT's "
        "byte a variable makes each term longer (chains, stars), where every pair of vertices counts "
        "(`compare`, `dimension`, `goodness_of_fit`), in Graphviz's layout, and where the smaller case "
        "happens to be settled early.\n"
    )
    print("| work | sizes | tiny | usual | ten times | growth |\n|---|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for number, (name, unit, sizes, _, _) in enumerate(CALLS):
            if only in name:
                code = "from benchmarks.scaling import measure"
                runs = [run_python(f"{code}; measure({number}, {n})", folder) for n in sizes]
                row(name, unit, sizes, runs, lambda each: float(each.out))
        write_graphs(folder, {p: f"sparse({p})" for p in COMMAND_SIZES})
        for command, arguments in COMMANDS:
            if only in (name := f"`symtrek {command}`"):
                runs = [run([*SYMTREK, command, f"{p}.json", *arguments(p)], folder) for p in COMMAND_SIZES]
                row(name, "vertices", COMMAND_SIZES, runs, lambda each: each.seconds)


if __name__ == "__main__":
    main(*sys.argv[1:])
