"""Claims whose one parameter is `graph`."""

import json
import shutil
from fractions import Fraction
from pathlib import Path

import pytest
from support import run_cli

import symtrek as st
from symtrek.evidence import record_error_bound


@st.claim(graphs="digraphs")
def acyclic(graph):
    """No directed graph has a cycle."""
    return graph.is_acyclic


def recording(**options):
    seen = []
    return st.claim(lambda graph: seen.append(graph) or True, **options), seen


@pytest.mark.parametrize(("graph_class", "vertices", "count"), [("dags", 5, 302), ("admgs", 3, 40)])
def test_a_claim_that_reads_no_labels_is_run_once_on_each_graph(graph_class, vertices, count):
    claim, seen = recording(graphs=graph_class, reads_labels=False)
    report = st.sweep(claim, vertices=vertices, workers=1)
    assert seen == list(st.iter_graphs(graph_class, vertices))
    assert (report.graphs, report.cases, report.order, report.size) == (count, count, None, None)
    assert report.evidence == "no counterexample"
    assert "sides" not in str(report)
    assert "order" not in str(report)


def test_verify_runs_the_test_once_on_each_graph():
    claim, seen = recording(reads_labels=False)
    (statement,) = st.verify(claim)
    assert len(seen) == len(set(seen)) == statement.findings[0].survey.cases
    assert seen[:342] == [graph for p in range(1, 6) for graph in st.iter_graphs("dags", p)]


def test_each_failing_graph_counts_once_and_the_minimal_ones_are_the_cycles():
    report = st.sweep(acyclic, vertices=4, minimal=True, workers=1)
    assert report.counterexamples == report.proved == 218 - 31  # OEIS A000273 and A003087
    assert str(report.smallest[0].graph) == "1 -> 2; 2 -> 1; 3; 4"
    assert [len(case.graph.edges) for case in report.minimal] == [2, 3, 4]
    assert all(case.sides == () and not acyclic(case.graph) for case in report.minimal)


def test_verify_finds_the_smallest_graph():
    (statement,) = st.verify(acyclic)
    assert statement.status == "refuted"
    assert str(statement.findings[0].example.graph) == "1 -> 2; 2 -> 1"
    assert statement.to_json()["findings"][0]["order"] is None
    assert "1 -> 2; 2 -> 1" in str(statement)


def test_a_small_range_meets_every_labelled_graph_once():
    claim, seen = recording()
    report = st.sweep(claim, vertices=4, workers=1)
    assert len(seen) == len(set(seen)) == 543  # OEIS A003024
    assert report.cases == 31 and "every labelling" in str(report)


@pytest.mark.parametrize(("graph_class", "vertices", "count"), [("dags", 5, 302), ("mixed", 4, 2809)])
def test_a_large_range_takes_at_most_two_tests_a_graph_and_says_so(graph_class, vertices, count):
    claim, seen = recording(graphs=graph_class)
    report = st.sweep(claim, vertices=vertices, workers=1)
    assert report.cases == count < len(seen) <= 2 * count
    assert "under 2 of its" in str(report)


@pytest.mark.parametrize("vertices", [3, 4, 5])
@pytest.mark.parametrize(
    "test",
    [
        lambda graph: all(tail < head for tail, head in graph.edges),
        lambda graph: all(tail > head for tail, head in graph.edges),
        lambda graph: not graph.parents(1),
        lambda graph: (3, 2) not in graph.edges,
    ],
)
def test_a_claim_that_is_false_only_by_its_labels_is_refuted(test, vertices):
    report = st.sweep(st.claim(test), vertices=vertices, workers=1)
    assert report.evidence == "proved" and not test(report.smallest[0].graph)


def test_verify_and_falsify_mind_the_labels_of_small_graphs():
    claim = st.claim(lambda graph: graph.edges != ((3, 1),) and len(graph.edges) < 5)
    assert str(st.verify(claim)[0].findings[0].example.graph) == "3 -> 1; 2"
    assert str(st.falsify(claim, cases=300).counterexample.graph) == "3 -> 1; 2"


@pytest.mark.parametrize("vertices", [3, 4])
def test_a_claim_that_is_false_only_with_a_nested_edge_is_refuted(vertices):
    @st.claim(graphs="mixed")
    def none_nested(graph):
        return not any(set(a) < set(b) for a in graph.multidirected for b in graph.multidirected)

    assert st.sweep(none_nested, vertices=vertices, workers=1).evidence == "proved"


def resume_version_2(tmp_path, name):
    """Version 2 tried a graph alone without nested edges, and by default under one labelling."""
    stored = Path(__file__).parents[1] / "stored/version-2-graph-claims"
    claim = f"{shutil.copy(stored / 'claims.txt', tmp_path / 'claims.py')}:{name}"
    checkpoint = shutil.copy(stored / f"{name}.json", tmp_path)
    resumed = st.sweep(claim, vertices=3, workers=1, checkpoint=checkpoint)
    assert resumed == st.sweep(claim, vertices=3, workers=1)
    return resumed


@pytest.mark.parametrize("name", ["sparse", "labelled"])
def test_a_checkpoint_of_version_2_opens(tmp_path, name):
    assert resume_version_2(tmp_path, name).version_1_graphs == 46


def test_a_checkpoint_of_version_2_that_overlooked_labels_starts_again(tmp_path):
    with pytest.warns(st.SymtrekWarning, match="starts again"):
        assert resume_version_2(tmp_path, "ascending").counterexamples == 46 - 5  # those with an arrow


def test_a_checkpoint_of_version_3_opens(tmp_path):
    stored = Path(__file__).parents[1] / "stored"
    claim = f"{shutil.copy(stored / 'version-2-graph-claims/claims.txt', tmp_path / 'claims.py')}:sparse"
    checkpoint, done = shutil.copy(stored / "version-3/checkpoint.json", tmp_path), []
    resumed = st.sweep(claim, vertices=3, checkpoint=checkpoint, progress=lambda at, _: done.append(at))
    assert done == [46] and resumed == st.sweep(claim, vertices=3, workers=1)


def test_workers_and_a_checkpoint_give_the_same_report(tmp_path):
    alone = st.sweep(acyclic, vertices=5, workers=1)
    assert alone.counterexamples == 9608 - 302
    assert st.sweep(acyclic, vertices=5, workers=2, checkpoint=tmp_path / "saved.json") == alone
    assert st.sweep(acyclic, vertices=5, workers=1, checkpoint=tmp_path / "saved.json") == alone


def test_a_probable_answer_inside_the_test_is_carried_through():
    @st.claim(reads_labels=False)
    def few_edges(graph):
        record_error_bound(Fraction(1, 2**50))
        return len(graph.edges) < 3

    report = st.sweep(few_edges, vertices=3, workers=1)
    assert (report.counterexamples, report.proved, report.error_bound) == (1, 0, Fraction(1, 2**50))
    assert report.evidence == st.verify(few_edges)[0].findings[0].evidence == "probably zero"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: st.sweep(acyclic, vertices=3, order=2), "graph alone, so it takes no order"),
        (lambda: st.sweep(acyclic, vertices=3, size=2), "graph alone, so it takes no size"),
        (lambda: st.sweep("theorem-18", vertices=3, size=2), "needs order"),
        (lambda: st.sweep("theorem-18", vertices=3, order=2), "needs size"),
        (lambda: acyclic(st.parse_graph("1 -> 2"), [[1], [2]]), "takes no sides"),
        (lambda: st.claim(lambda graph: True, orders=[3]), "takes no orders"),
        (lambda: st.claim(lambda graph: True, disjoint=True), "takes no disjoint"),
        (lambda: st.claim(lambda graph: True)(st.parse_graph("1 -> 2 -> 1")), "no directed cycle"),
    ],
)
def test_what_does_not_apply_is_refused_by_name(call, message):
    with pytest.raises(st.QueryError, match=message):
        call()


def test_a_claim_may_ask_whether_the_weights_are_identified():
    @st.claim(graphs="admgs")
    def bow_free_is_identified(graph):
        """Λ is identified if and only if no pair has both kinds of edge. Brito and Pearl proved "if"."""
        has_bow = any(tuple(sorted(edge)) in graph.multidirected for edge in graph.edges)
        return st.iff(st.identify(graph).status == "identified", not has_bow)

    report = st.sweep(bow_free_is_identified, vertices=3, workers=1)
    assert list(report.parts) == ["only if"]
    # There λ₁₂ = C₂₃ / C₁₃.
    assert str(report.smallest[0].graph) == "1 -> 2; 1 <-> 2; 1 <-> 3"


def test_the_command_line(tmp_path):
    (tmp_path / "mine.py").write_text(
        "import symtrek as st\n@st.claim(graphs='digraphs')\ndef acyclic(graph): return graph.is_acyclic\n"
    )
    run = run_cli("sweep", tmp_path / "mine.py", "--vertices", 3, "--json")
    assert (run.status, json.loads(run.out)["counterexamples"]) == (1, 10)
    run = run_cli("sweep", tmp_path / "mine.py", "--vertices", 3, "--order", 2)
    assert run.status == 2 and "takes no --order" in run.err
    run = run_cli("verify", tmp_path / "mine.py")
    assert run.status == 1 and "The smallest counterexample found:\n  1 -> 2; 2 -> 1" in run.out
    assert run_cli("verify", "example-8", tmp_path / "mine.py", "--json").status == 1


def test_a_claim_may_ask_for_the_dimension_and_the_ideal():
    @st.claim
    def one_constraint_for_each_missing_edge(graph):
        """A Gaussian DAG model has p + |D| dimensions, and on three vertices its constraints are quadrics."""
        missing = 3 - len(graph.edges)
        return {
            "dimension": st.dimension(graph).value == 6 - missing,
            "ideal": st.ideal(graph, degree=2).covered == missing,
        }

    assert st.sweep(one_constraint_for_each_missing_edge, vertices=3).evidence == "no counterexample"


def test_a_graph_with_no_observed_vertex_does_not_end_a_search():
    positive = st.claim(lambda graph: st.dimension(graph).value > 0, graphs="latent")
    assert st.sweep(positive, vertices=2).evidence == "no counterexample"
    # One variance on three graphs; two variances; those and a covariance; and 1; 2 or 1 -> 2, wholly latent.
    counts = st.census(lambda graph: st.dimension(graph).value, "latent", vertices=2)
    assert counts == {1: 3, 2: 1, 3: 1, "no observed vertex": 2}
    with pytest.raises(st.QueryError, match="ZeroDivisionError"):
        st.sweep(st.claim(lambda graph: 1 / len(graph.observed) > 0, graphs="latent"), vertices=2)
