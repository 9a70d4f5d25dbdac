"""`falsify` past the range of sweeps: its default range, batches, counts, workers and checkpoints."""

import json
import shutil
import subprocess
from dataclasses import replace
from operator import attrgetter
from pathlib import Path

import numpy as np
import pytest
from support import run_cli

import symtrek as st
from symtrek import reference
from symtrek.algebra.pooled import PooledMinors
from symtrek.conjectures.sampling.guidance import choose_evenly, choose_isolated_zeros
from symtrek.conjectures.shrinking import shrunk_by_hypothesis
from symtrek.graphs.pools import PooledGraphs, PoolShape
from symtrek.limits import Budget
from symtrek.treks.pooled import PooledTreks

TRUE = "theorem-18-corrected"
SHORT = {"order": 3, "cases": 40_000}


def on_disjoint_sides(claim):
    return replace(st.find_claim(claim), disjoint=True)


@pytest.mark.parametrize(
    ("claim", "order", "vertices"),
    [("conjecture-42", 4, 8), ("theorem-18", 5, 10), ("proposition-43", 5, 10), ("corollary-24", 3, 6)],
)
def test_refutations_on_disjoint_sides(claim, order, vertices):
    result = st.falsify(on_disjoint_sides(claim), order=order)
    ends = [vertex for side in result.counterexample.sides for vertex in side]
    assert len(result.counterexample.graph.vertices) == len(set(ends)) == len(ends) == vertices
    assert (result.evidence, result.error_bound) == ("proved", 0)
    assert reference.recheck(result.certificate())["status"] == "confirmed"


@pytest.mark.parametrize("graphs", ["mixed", "admgs", "latent", "polytrees"])
def test_a_counterexample_from_a_batch_is_in_the_class(graphs):
    result = st.falsify(replace(on_disjoint_sides("conjecture-42"), graphs=graphs), order=4)
    graph = result.counterexample.graph
    assert result.batched and graph.is_acyclic
    assert not set(graph.latent) & {vertex for side in result.counterexample.sides for vertex in side}
    assert all(len(edge) <= {"mixed": 4, "admgs": 2}.get(graphs, 0) for edge in graph.multidirected)
    assert graphs != "polytrees" or len(graph.edges) == len(graph.vertices) - 1


def test_the_counts_add_up_and_few_cases_are_trivial():
    seen = []
    result = st.falsify(TRUE, cases=123_456, progress=lambda *pair: seen.append(pair))
    assert (result.cases, result.evidence, seen[-1]) == (123_456, "no counterexample", (123_456, 123_456))
    assert (result.sizes, result.vertices) == ({2: 3, 3: 3, 4: 3, 5: 3}, 17)
    assert 0 < result.trivial < result.cases / 5 and 0 < result.error_bound <= 2**-40
    assert result.cross_checks and 0 < result.cases - result.batched < 1_000
    report = result.to_json()
    assert sum(count["cases"] for count in report["counts"]) == report["cases"] == 123_456
    assert sum(count["nontrivial"] for count in report["counts"]) == 123_456 - report["trivial"]
    assert str(result).splitlines()[-1].split()[-1] == f"{result.nontrivial:,}"


def test_the_range_that_is_asked_for_is_kept():
    result = st.falsify(on_disjoint_sides(TRUE), order=4, vertices=9, cases=6_000)
    assert (result.vertices, result.size, result.cases) == (9, 2, 6_000)


@pytest.mark.parametrize("graphs", ["dags", "mixed", "latent", "polytrees", "admgs", "digraphs", "dmgs"])
def test_the_default_range_has_room_for_disjoint_sides(graphs):
    short = st.claim(lambda graph, sides: len(sides[0]) < 3, orders=[4], disjoint=True, graphs=graphs)
    result = st.falsify(short)
    assert (len(result.counterexample.graph.vertices), result.batched) == (12, 0)


@pytest.mark.parametrize("graphs", ["digraphs", "dmgs"])
def test_classes_with_cycles(graphs):
    result = st.falsify(replace(st.find_claim(TRUE), graphs=graphs), order=3, cases=60)
    assert (result.evidence, result.cases, result.batched) == ("no counterexample", 60, 0)
    found = st.falsify(st.claim(lambda graph: graph.is_acyclic, graphs=graphs))
    assert (str(found.counterexample.graph), found.fewest_vertices) == ("1 -> 2; 2 -> 1", True)
    assert "order" not in str(found) and "st.check" not in found.snippet


@pytest.mark.parametrize("graphs", ["digraphs", "dmgs"])
def test_batches_have_cycles_too(graphs):
    result = st.falsify(replace(st.find_claim(TRUE), graphs=graphs), order=3, cases=20_000)
    assert (result.evidence, result.vertices) == ("no counterexample", 14) and result.batched > 19_000
    apart = replace(st.find_claim("conjecture-42"), graphs=graphs, disjoint=True)
    assert not apart(*attrgetter("graph", "sides")(st.falsify(apart, order=4).counterexample))


def test_a_checkpoint_of_version_1_with_cycles_goes_on_in_batches(tmp_path):
    file = shutil.copy(Path(__file__).parents[1] / "stored/version-1-falsify/cycles.json", tmp_path)
    result = st.falsify("theorem-18-cyclic-corrected", order=2, cases=6_000, checkpoint=file)
    assert (result.cases, result.batched) == (6_000, 5_000)


def test_a_claim_about_a_graph_runs_once_for_each_graph():
    seen = []
    claim = st.claim(lambda graph: not seen.append(graph))
    result = st.falsify(claim, vertices=3, cases=2_000)
    assert result.cases == len(seen) == len(set(seen)) == 1 + 3 + 25  # labelled DAGs, OEIS A003024
    assert (result.orders, result.size) == ((), None)
    for option in "size", "order":
        with pytest.raises(st.QueryError, match=f"takes no {option}"):
            st.falsify(claim, **{option: 2})


@pytest.mark.parametrize("claim", [TRUE, st.claim(lambda vanishes, system: vanishes or system or True)])
@pytest.mark.parametrize(("kernel", "method"), [(PooledMinors, "residues"), (PooledTreks, "has_system")])
def test_a_fault_in_a_kernel_is_caught_and_never_reported_as_a_counterexample(
    monkeypatch, claim, kernel, method
):
    real = getattr(kernel, method)
    monkeypatch.setattr(kernel, method, lambda *given, **options: np.zeros_like(real(*given, **options)))
    with pytest.raises(st.Contradiction, match="decided singly"):
        st.falsify(claim, **SHORT)


def test_the_test_sees_only_facts_that_can_occur():
    def strict(vanishes, system):
        assert vanishes != system
        return True

    assert st.falsify(st.claim(strict), **SHORT).evidence == "no counterexample"


def test_hypothesis_shrinks_a_case_that_it_did_not_draw():
    claim = st.find_claim("theorem-18")
    case = claim.case(st.parse_graph("1 -> 2 -> 3 -> 4 -> 5; 1 -> 5; 6"), [[2, 3], [1, 2], [1, 2]])
    shrunk = shrunk_by_hypothesis(claim, case, lambda part: not claim(part.graph, part.sides), 0, Budget())
    assert str(shrunk.graph) == "1 -> 2; 2 -> 3"


def test_a_rare_class_is_chosen_as_often_as_a_common_one():
    classes = np.zeros((10, 400), dtype=int)
    classes[3, 7], classes[4] = 1, 2
    chosen = classes[choose_evenly(classes, np.array([True, True, False]), np.random.default_rng(0))]
    assert 150 < np.count_nonzero(chosen == 1) < 250 and 2 not in chosen


def test_an_isolated_zero_is_preferred():
    graphs = PooledGraphs(PoolShape(3, (3, 3), 2), np.zeros((3, 3, 2), bool), np.zeros((0, 2, 2), int), ())
    zero = np.zeros((9, 2), dtype=bool)
    zero[[0, 1, 5], 0] = True  # in the table of 3 × 3 choices, only the last is alone in its row and column
    trivial = np.zeros_like(zero)
    zero[:, 1], trivial[1:, 1] = True, True  # trivial zeros are neighbours too, so this one is not isolated
    cases, owners = choose_isolated_zeros(graphs, zero, trivial, zero, np.random.default_rng(0))
    assert (cases.tolist(), owners.tolist()) == ([5, 5], [0, 0])


def test_workers_give_the_same_result():
    assert st.falsify(TRUE, **SHORT, workers=2) == st.falsify(TRUE, **SHORT)
    claim = on_disjoint_sides("conjecture-42")
    assert st.falsify(claim, order=4, workers=2) == st.falsify(claim, order=4)
    with pytest.raises(st.QueryError, match="not both"):
        st.falsify(TRUE, workers=2, scheduler="tcp://127.0.0.1:1")


def test_a_claim_about_a_graph_takes_workers_and_a_checkpoint(tmp_path):
    claim = st.claim(lambda graph: graph.is_acyclic, graphs="admgs")
    options = {"cases": 1_100, "checkpoint": tmp_path / "search.json"}
    result = st.falsify(claim, workers=2, **options)
    stored = json.loads(options["checkpoint"].read_text())["tally"]
    assert stored["draws"] == 1_000 and len(stored["graphs"]) < result.cases <= 1_100
    assert st.falsify(claim, **options).cases > len(stored["graphs"])


def test_a_dask_cluster_gives_the_same_result(tmp_path):
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "local_directory": str(tmp_path)}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=2, **options) as cluster:
        assert st.falsify(TRUE, **SHORT, scheduler=cluster.scheduler_address) == st.falsify(TRUE, **SHORT)


def test_a_search_resumes_and_can_be_taken_further(tmp_path):
    file, seen = tmp_path / "search.json", []
    assert st.falsify(TRUE, **SHORT, checkpoint=file, timeout=0.01).evidence == "undecided"
    assert st.falsify(TRUE, order=3, cases=20_000, checkpoint=file).cases == 20_000
    resumed = st.falsify(TRUE, **SHORT, checkpoint=file, progress=lambda done, total: seen.append(done))
    assert resumed == st.falsify(TRUE, **SHORT) and seen[0] > 10_000


def test_a_resumed_search_finds_its_counterexample_again(tmp_path):
    claim, options = on_disjoint_sides("conjecture-42"), {"order": 4, "checkpoint": tmp_path / "search.json"}
    first = st.falsify(claim, **options)
    assert first.counterexample is not None and st.falsify(claim, **options) == first


def test_the_checkpoint_of_another_search_is_refused_and_kept(tmp_path):
    file = tmp_path / "search.json"
    options = {"order": 2, "cases": 5, "checkpoint": file}
    st.falsify(st.claim(lambda vanishes: True, id="mine"), **options)
    stored = file.read_text()
    for claim, more, complaint in [
        (st.claim(lambda vanishes: vanishes, id="mine"), {}, "the claim has changed"),
        (st.claim(lambda vanishes: True, id="mine"), {"seed": 1}, "its seed is 0, not 1"),
        (st.claim(lambda vanishes: True, id="mine"), {"vertices": 9}, "its vertices is the default, not 9"),
    ]:
        with pytest.raises(st.FileError, match=complaint):
            st.falsify(claim, **options, **more)
    with pytest.raises(st.FileError, match="not the checkpoint of a sweep"):
        st.sweep(TRUE, order=2, vertices=2, size=1, checkpoint=file)
    assert file.read_text() == stored
    file.write_text(json.dumps(json.loads(stored) | {"version": 99}))
    with pytest.raises(st.FileError, match="version 99"):
        st.falsify(TRUE, **options)


def test_a_checkpoint_of_version_1_opens(tmp_path):
    file = Path(shutil.copy(Path(__file__).parents[1] / "stored/version-1-falsify/checkpoint.json", tmp_path))
    kinds = json.loads(file.read_text())["tally"]["kinds"]
    result = st.falsify(TRUE, order=3, cases=5_001, checkpoint=file)
    assert result.cases == sum(count for *_, count, _ in kinds) > 5_001


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["theorem-18", "--order", 3], 1, r"Counterexample to ``if''"),
        ([TRUE, "--order", 2, "--cases", 6_000], 0, r"\text{not trivial}"),
    ],
)
def test_the_report_is_typeset(tmp_path, arguments, status, words):
    run = run_cli("falsify", *arguments, "--format", "tex")
    assert run.status == status and words in run.out
    if not shutil.which("pdflatex"):
        pytest.skip("needs TeX")
    (tmp_path / "report.tex").write_text(run.out)
    subprocess.run(["pdflatex", "-interaction=batchmode", "report"], cwd=tmp_path, check=True, timeout=60)
    assert "Overfull" not in (tmp_path / "report.log").read_text(errors="replace")
