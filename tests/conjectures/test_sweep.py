import itertools
import json
import pickle
import re
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from functools import cache
from pathlib import Path

import pytest
from support import digits, literal_graph, literal_sides, run_cli

from symtrek import reference
from symtrek.algebra.batch import BatchMinors
from symtrek.conjectures.catalogue import find_claim
from symtrek.conjectures.claim import claim
from symtrek.conjectures.enumeration import iter_graphs, iter_sides, side_choices
from symtrek.conjectures.facts import SeparatorExists, SystemExists, Vanishes
from symtrek.conjectures.sweeps import job, sweep
from symtrek.errors import Contradiction, QueryError, TooLarge
from symtrek.evidence import Evidence
from symtrek.graphs.graph import Graph
from symtrek.graphs.minor import Minor


def run(claim, order, vertices, size, **options):
    return sweep(claim, order=order, vertices=vertices, size=size, workers=1, **options)


def every_case(claim, order, vertices, size):
    for graph in iter_graphs(claim.graphs, vertices):
        for n in range(1, min(size, claim.max_size or size) + 1):
            for _, sides in iter_sides(
                side_choices(claim, vertices, order, n), graph, disjoint=claim.disjoint
            ):
                yield Minor(graph, sides)


@cache
def failing_parts(claim, order, vertices, size):
    """For every case, by the exact routes."""
    cases = every_case(claim, order, vertices, size)
    return {case: [part for part, holds in claim.outcome(case).items() if not holds] for case in cases}


def varied(name, **changes):
    return replace(find_claim(name), **changes)


@claim(facts={"turned": Vanishes(sides=(1, 2, 0)), "pair": SystemExists(sides=(2, 0))})
def on_some_sides(vanishes, turned, pair):
    return {"turning": vanishes == turned, "pairs": pair or vanishes, "never": True}


@claim(disjoint=True, graphs="latent")
def no_constraints(vanishes):
    return not vanishes


@pytest.mark.parametrize(
    ("statement", "order", "vertices", "size"),
    [
        (find_claim("theorem-18"), 3, 3, 3),
        (find_claim("theorem-18"), 5, 3, 2),
        (find_claim("theorem-32"), 3, 3, 2),
        (find_claim("conjecture-42"), 4, 4, 2),
        (find_claim("conjecture-42-mixed"), 5, 2, 2),
        (varied("theorem-18", symmetry="none"), 3, 3, 2),
        (varied("theorem-18", graphs="polytrees"), 3, 4, 2),
        (varied("theorem-18", graphs="admgs"), 3, 3, 2),
        (varied("theorem-18", graphs="digraphs"), 3, 3, 3),
        (varied("conjecture-42", graphs="dmgs"), 4, 2, 2),
        (varied("theorem-18", graphs="latent", max_size=2), 3, 3, 3),
        (on_some_sides, 3, 3, 2),
        (no_constraints, 2, 4, 3),
    ],
    ids=lambda value: getattr(value, "id", value),
)
def test_the_vectorized_counts_are_those_of_a_loop_over_the_cases(statement, order, vertices, size):
    cases = failing_parts(statement, order, vertices, size)
    failing = {case: parts for case, parts in cases.items() if parts}
    report = run(statement, order, vertices, size)
    assert (report.cases, report.counterexamples) == (len(cases), len(failing))
    assert report.parts == Counter(itertools.chain(*failing.values()))
    for part, smallest in report.smallest_by_part.items():
        candidates = [case for case in failing if part in failing[case]]
        least = min(
            candidates, key=lambda case: (len(case.graph.edges + case.graph.multidirected), case.size)
        )
        assert (smallest.graph, smallest.sides) == (least.graph, least.sides)


def test_exact_mode_agrees_and_has_no_error():
    fast, exact = (run("theorem-32", 3, 3, 2, exact=exact, minimal=True) for exact in (False, True))
    assert fast.counterexamples > 0
    assert (exact.points, exact.error_bound, exact.count_error_bound) == (0, 0, 0)
    assert replace(fast, points=0, error_bound=0) == exact


def test_a_claim_of_many_facts_is_judged_by_the_rows_that_occur():
    # On isolated vertices the smallest counterexample to Proposition 43 is known, at every order from 5.
    report = run("proposition-43", 5, 4, 2)
    assert report.smallest[0] == Minor.of(Graph(vertices=range(1, 5)), digits("12 12 34 34 34"), moments=True)
    assert report.error_bound <= Fraction(1, 2**40)

    names = [f"copy{i}" for i in range(40)]
    facts = dict.fromkeys(names, Vanishes()) | {"system": SystemExists(as_printed=True)}
    padded = claim(lambda system, **copies: copies["copy0"] != system, facts=lambda order: facts)
    assert run(padded, 3, 4, 2).counterexamples == run("theorem-18", 3, 4, 2).counterexamples


@pytest.mark.parametrize(
    ("name", "order", "vertices", "size"),
    [
        *(("theorem-18-corrected", order, 5, 3) for order in (2, 3, 4)),
        *(("theorem-32-corrected", order, 4, 3) for order in (2, 3, 4, 5)),
        *(("conjecture-42-mixed-corrected", order, 4, 2) for order in (3, 4, 5)),
        ("proposition-43", 4, 5, 3),
    ],
)
def test_the_corrected_statements_hold(name, order, vertices, size):
    report = run(name, order, vertices, size)
    assert (report.evidence, report.counterexamples) == (Evidence.NO_COUNTEREXAMPLE, 0)
    assert 0 < report.error_bound <= Fraction(1, 2**40)


def test_the_known_smallest_counterexamples_are_found():
    theorem = run("theorem-18", 3, 3, 2)
    assert theorem.smallest[0] == Minor.of(Graph([(1, 2), (2, 3)]), digits("23 12 12"))
    assert theorem.proved == theorem.counterexamples  # each rests on a nonzero residue
    assert run("conjecture-42", 4, 3, 3).counterexamples == 0
    conjecture = run("conjecture-42", 4, 4, 2)
    one_edge = Graph([(1, 2)], vertices=[3, 4])
    assert conjecture.smallest[0] == Minor.of(one_edge, digits("12 23 24 34"), moments=True)
    assert (list(conjecture.parts), conjecture.proved) == (["only if"], 0)
    assert conjecture.count_error_bound == conjecture.cases * conjecture.error_bound
    assert pickle.loads(pickle.dumps(conjecture)) == conjecture


def test_the_report_does_not_depend_on_how_the_work_is_cut(monkeypatch):
    whole = run("theorem-18", 3, 5, 2, minimal=True)
    monkeypatch.setattr(job, "_MOST_GRAPHS_PER_TASK", 64)
    seen = []
    assert run("theorem-18", 3, 5, 2, minimal=True, progress=lambda *at: seen.append(at)) == whole
    assert seen == [(done, 302) for done in (0, 64, 128, 192, 256, 302)]


def shape(case, signed):
    """The same value for isomorphic cases, whatever vertices stand idle."""
    graph, free = case.graph, len(case.sides) - signed
    used = sorted({v for group in (*graph.edges, *graph.multidirected, *case.sides) for v in group})

    def under(labels):
        new = dict(zip(used, labels, strict=True))
        sides = [sorted(map(new.get, side)) for side in case.sides]
        edges = sorted((new[u], new[v]) for u, v in graph.edges)
        forks = sorted(sorted(map(new.get, edge)) for edge in graph.multidirected)
        return str((edges, forks, sides[:free], sorted(sides[free:])))

    return min(map(under, itertools.permutations(range(len(used)))))


@pytest.mark.parametrize(
    ("name", "order", "vertices", "signed"),
    [("conjecture-42", 4, 4, 4), ("theorem-32", 3, 3, 2), (varied("theorem-32", graphs="dmgs"), 3, 3, 2)],
)
def test_minimal_counterexamples_are_those_with_no_failing_subgraph(name, order, vertices, signed):
    statement = find_claim(name)

    def failing_subgraphs(case):
        graph = case.graph
        for kept in itertools.product((True, False), repeat=len(graph.edges + graph.multidirected)):
            edges = itertools.compress(graph.edges, kept)
            forks = itertools.compress(graph.multidirected, kept[len(graph.edges) :])
            if not all(kept):
                yield not statement(Graph(edges, forks, graph.vertices), case.sides)

    failing = [case for case, parts in failing_parts(statement, order, vertices, 2).items() if parts]
    expected = {shape(case, signed) for case in failing if not any(failing_subgraphs(case))}
    minimal = run(statement, order, vertices, 2, minimal=True).minimal
    assert sorted(shape(case, signed) for case in minimal) == sorted(expected) != []


def test_minimal_counterexamples_lose_their_idle_vertices():
    assert run("theorem-18", 3, 4, 2, minimal=True).minimal[0].graph == Graph([(1, 2), (2, 3)])


def test_a_claim_of_the_graph_runs_case_by_case():
    @claim(max_size=1)
    def covariances_are_monomials(graph, sides):
        return len(reference.minor(literal_graph(graph), literal_sides(sides))) < 2

    report = run(covariances_are_monomials, 2, 2, 5)
    assert (report.cases, report.counterexamples, report.proved, report.points) == (8, 1, 1, 0)
    assert report.smallest[0].sides == ((2,), (2,))  # ε₂₂ + λ₁₂²ε₁₁
    assert run("corollary-24-corrected", 3, 3, 2).evidence == Evidence.NO_COUNTEREXAMPLE


@pytest.mark.parametrize("graphs", ["dags", "latent", "mixed", "digraphs"])
def test_separators_on_batches_give_the_counts_of_single_cases(graphs):
    @claim(graphs=graphs, facts={"pair": SeparatorExists(sides=(2, 0))})
    def alike(separator, separator_as_printed, pair):
        return {"printed": separator == separator_as_printed, "pair": pair == separator}

    quick, exact = run(alike, 3, 3, 2), run(alike, 3, 3, 2, exact=True)
    assert (quick.cases, quick.parts, quick.smallest) == (exact.cases, exact.parts, exact.smallest)
    assert len(quick.parts) == 2


def test_a_test_of_separators_may_raise_on_truths_that_no_case_has():
    @claim(orders=[2])
    def careful(vanishes, separator):
        assert vanishes == separator  # Theorem 23
        return True

    assert run(careful, 2, 3, 2).evidence == Evidence.NO_COUNTEREXAMPLE


def test_an_undecided_case_is_never_counted_as_holding():
    @claim
    def too_hard(graph, sides):
        if graph.edges:
            raise TooLarge("a limit")
        return True

    report = run(too_hard, 2, 2, 1)
    assert (report.cases, report.undecided, report.evidence) == (8, 4, Evidence.UNDECIDED)


def test_a_claim_of_systems_alone_needs_no_random_point():
    report = run(claim(lambda system, system_as_printed: system or not system_as_printed), 3, 5, 2)
    assert (report.counterexamples, report.points, report.error_bound) == (0, 0, 0)


def test_a_false_counterexample_is_caught_by_the_exact_route(monkeypatch):
    zeros = BatchMinors.zeros
    monkeypatch.setattr(BatchMinors, "zeros", lambda *arguments: [~table for table in zeros(*arguments)])
    with pytest.raises(Contradiction, match="decided singly"):
        run("theorem-18-corrected", 3, 3, 2)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("theorem-18 --order 3 --vertices 12 --size 2", "at most 8.*falsify"),
        ("theorem-32 --order 3 --vertices 6 --size 2", "at most 5.*falsify"),
        ("theorem-18 --order 50 --vertices 4 --size 2", "at most 10.*falsify"),
        ("proposition-43 --order 50 --vertices 4 --size 2", "at most 10.*falsify"),
        ("theorem-18 --order 9 --vertices 8 --size 4", "MB of tables.*falsify"),
        (
            "theorem-18 --order 1 --vertices 4 --size 2",
            "order for theorem-18 must be a whole number, 2 or more",
        ),
        ("theorem-18 --order 3 --vertices 0 --size 2", "vertices must be a whole number, 1 or more"),
        ("theorem-18 --order 3 --vertices 3 --size 0", "size must be a whole number, 1 or more"),
        ("theorem-18 --order 3 --vertices 3 --size 2 --workers 0", "workers must be"),
        ("theorem-18 --order 3 --vertices 3 --size 2 --workers 2 --scheduler tcp://127.0.0.1:1", "not both"),
        ("theorem-81 --order 3 --vertices 3 --size 2", "unknown claim"),
    ],
)
def test_bad_ranges_are_refused_in_one_line(arguments, message):
    status, out, err = run_cli("sweep", *arguments.split())
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert re.search(message, err)


def test_a_size_must_be_an_integer():
    with pytest.raises(QueryError, match="size must be a whole number"):
        run("theorem-18", 3, 3, "2")


def test_the_command_reports_counts_and_its_status():
    status, out, _ = run_cli("sweep", "theorem-18", "--order", 3, "--vertices", 3, "--size", 2, "--json")
    report = json.loads(out)
    assert (status, report["graphs"], report["cases"], report["evidence"]) == (1, 6, 6 * 2 * 3 * 6, "proved")
    assert report["smallest"][0]["sides"] == digits("23 12 12")
    status, out, _ = run_cli("sweep", "theorem-18-corrected", "--order", 3, "--vertices", 3, "--size", 99)
    assert status == 0
    assert "no counterexample" in out and "222 cases" in out and "at most 2^-" in out


def test_the_record_of_minimal_counterexamples_is_current():
    record = Path(__file__).parents[2] / "proofs/conjecture-42-minimal.txt"
    assert record.read_text(encoding="utf-8") == f"{run('conjecture-42', 4, 5, 5, minimal=True)}\n"
