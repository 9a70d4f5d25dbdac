"""A report claims no more than was run: ranges, labels, probable answers and planted faults."""

import copy
import json
import pickle

import numpy as np
import pytest
from support import run_cli

import symtrek as st
from symtrek.algebra.batch import BatchMinors
from symtrek.conjectures.sweeps import truth_table
from symtrek.graphs.batch import GraphBatch

DISJOINT = """
import symtrek as st
@st.claim(disjoint=True, orders=[4])
def mine(moment_vanishes, split_system):
    return split_system or moment_vanishes
"""


def run(claim, order=2, vertices=3, size=1, **options):
    return st.sweep(claim, order=order, vertices=vertices, size=size, **{"workers": 1, **options})


def saved(folder, source):
    folder.mkdir(exist_ok=True)
    (folder / "mine.py").write_text(source)
    return f"{folder / 'mine.py'}:mine"


def test_the_range_is_the_one_reached(tmp_path):
    name = saved(tmp_path, DISJOINT)
    for report in st.falsify(name, cases=30, vertices=6), run(name, 4, 5, 3):
        assert report.size == report.to_json()["size"] == 1
        assert "disjoint sides of size up to 1" in str(report)


def test_an_empty_range_is_undecided(tmp_path):
    name = saved(tmp_path, DISJOINT)
    for command in "falsify", "sweep":
        arguments = command, name, "--order", 4, "--vertices", 3, "--size", 2
        report = json.loads(run_cli(*arguments, "--json").out)
        assert (report["evidence"], report["cases"], report["size"]) == ("undecided", 0, 0)
        assert run_cli(*arguments).status == 3 and "holds no case" in run_cli(*arguments).out


@pytest.mark.parametrize("answer", [lambda: False, lambda: open("")])  # noqa: SIM115
def test_what_happens_once_is_not_passed_over(answer):
    calls = iter(range(10**6))
    with pytest.raises(st.QueryError, match=r"FileNotFoundError|the same answer each time"):
        st.falsify(
            st.claim(lambda graph, sides: next(calls) != 4 or answer(), orders=[2], max_size=1), vertices=2
        )


@pytest.mark.parametrize("seed", range(3))
def test_fewest_vertices_speaks_of_every_order(seed):
    found = st.falsify("conjecture-42", seed=seed)
    assert (len(found.counterexample.graph.vertices), found.fewest_vertices) == (3, True)


@pytest.mark.parametrize(
    ("graphs", "test"),
    [
        ("dags", lambda graph, sides: all(u < v for u, v in graph.edges)),
        ("dags", lambda graph, sides: all(u > v for u, v in graph.edges)),
        ("dags", lambda graph, sides: (graph.edges, sides) != (((1, 2), (3, 1)), ((2,), (3,)))),
        ("dags", lambda graph, sides: list(sides[1]) == sorted(sides[1])),
        ("dags", lambda graph, sides: sides[0] != (1,) or all(v != 1 for _, v in graph.edges)),
        ("mixed", lambda graph, sides: not {(1, 2), (1, 2, 3)} <= set(graph.multidirected)),
    ],
)
def test_labels_and_nested_edges_are_tried(graphs, test):
    claim = st.claim(test, graphs=graphs, orders=[2], max_size=2 if graphs == "dags" else 1)
    for case in run(claim, size=2).smallest[0], st.verify(claim)[0].findings[0].example:
        assert not test(case.graph, case.sides)


def test_a_sample_of_labellings_says_so_and_meets_every_labelled_graph():
    seen = set()
    report = run(st.claim(lambda graph, sides: seen.add(graph) is None), vertices=5)
    assert len(seen) == 29_281  # OEIS A003024
    assert report.graphs == 302 and "of its 120 labellings" in str(report)
    assert "inside another" in str(run("theorem-32"))


def rank(graph):
    """On the chain 1 → 2 → 3 it is 1, which evaluation does not prove."""
    return st.rank(graph, [[st.C[1, 2], st.C[1, 3]], [st.C[2, 2], st.C[2, 3]]]).value


def test_probable_answers_keep_their_error_bound(tmp_path):
    true = st.claim(lambda graph, sides: len(graph.vertices) < 3 or rank(graph) <= 2, orders=[2], max_size=1)
    report = run(true, checkpoint=tmp_path / "job.json")
    assert 0 < report.error_bound < 2**-40 and "decided exactly" not in str(report)
    assert run(true, checkpoint=tmp_path / "job.json") == report
    assert st.falsify(true, cases=40).error_bound > 0

    false = st.claim(lambda graph, sides: len(graph.vertices) < 3 or rank(graph) == 2, orders=[2], max_size=1)
    for result in run(false), st.falsify(false), st.verify(false)[0].findings[0]:
        assert (result.evidence, result.error_bound > 0) == ("probably zero", True)
    assert "not proved" in str(run(false)) and "not proved" in str(st.verify(false))
    assert st.verify(false).to_json()[0]["findings"][0]["error_bound"].startswith("2^-")


def test_error_bounds_come_back_from_workers():
    chain, matrix = st.parse_graph("1 -> 2 -> 3"), [[st.C[1, 2], st.C[1, 3]], [st.C[2, 2], st.C[2, 3]]]

    @st.claim(reads_labels=False)
    def seldom(graph, sides):
        return len(set(sides)) > 1 or st.rank(chain, matrix).value == 1

    assert run(seldom, order=6, workers=2).error_bound == run(seldom, order=6).error_bound > 0


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("method", ["joined", "adjacency"])
def test_a_fault_that_both_vectorized_routes_share_is_caught(monkeypatch, method, seed):
    real = getattr(GraphBatch, method)
    faults = {
        "joined": lambda self: real(GraphBatch(self.parents, 0 * self.multidirected, self.latent)),
        "adjacency": lambda self: real(GraphBatch(self.parents & 0xFE, self.multidirected, self.latent)),
    }
    monkeypatch.setattr(GraphBatch, method, faults[method])
    for order, vertices, size in (2, 2, 1), (2, 4, 3), (3, 4, 2), (4, 3, 3), (6, 3, 2):
        with pytest.raises(st.Contradiction, match="decided singly"):
            run("theorem-32-corrected", order, vertices, size, seed=seed)


def test_faults_that_hide_counterexamples_are_caught(monkeypatch):
    with monkeypatch.context() as patch:
        zeros = BatchMinors.zeros
        patch.setattr(BatchMinors, "zeros", lambda *given: [0 * table for table in zeros(*given)])
        with pytest.raises(st.Contradiction):
            run(st.claim(lambda vanishes: not vanishes), 3, 4, 2)
    monkeypatch.setattr(truth_table, "_select", lambda column, facts, known: 0 * facts[0])
    with pytest.raises(st.Contradiction, match="truth table"):
        run(st.claim(lambda vanishes: not vanishes), 3, 4, 2)


@pytest.mark.parametrize(
    "source",
    [
        "mine = st.claim(lambda a: a, facts={'a': st.Vanishes})",
        "mine = st.claim(lambda a: a, facts=lambda order: 1 / 0)",
        "mine = st.claim(lambda a: a, facts=lambda order: ['a'])",
        "mine = st.claim(lambda vanishes: True, symmetry=lambda order: sys.exit())",
        "mine = st.claim(lambda graph, sides: numpy.ones(2))",
        "mine = st.claim(lambda graph, sides: mine(graph, sides))",
        "mine = st.claim(lambda vanishes: mine.test(vanishes))",
        "mine = st.claim(lambda graph, sides: sys.exit())",
        "sys.exit()",
    ],
)
def test_a_broken_claim_is_one_line(tmp_path, source):
    name = saved(tmp_path, f"import sys, numpy, symtrek as st\n{source}")
    sweep = "sweep", "--order", 7, "--vertices", 3, "--size", 1, "--workers", 2
    for command, *options in [sweep, ["verify"], *[["falsify"]] * ("symmetry" not in source)]:
        status, out, err = run_cli(command, name, *options)
        assert (status, out, err.count("\n")) == (2, "", 1)


@pytest.mark.parametrize("inside", [False, True])
def test_each_file_has_its_own_helpers(tmp_path, inside):
    source = "@st.claim(orders=[2])\ndef mine(vanishes):\n    {}\n    return helpers.ANSWER\n"
    source = source.format("import helpers") if inside else "import helpers\n" + source.format("pass")
    names = [saved(tmp_path / str(answer), f"import symtrek as st\n{source}") for answer in (True, False)]
    for answer in True, False:
        (tmp_path / str(answer) / "helpers.py").write_text(f"ANSWER = {answer}")
    assert [each.status for each in st.verify(*names)] == ["no-counterexample", "refuted"]


def test_results_copy_and_set_no_traps():
    two, mine = np.int64(2), st.claim(lambda vanishes: vanishes, orders=np.array([2]))
    verified = st.verify("theorem-41", mine, seed=two)
    for result in st.falsify(mine, vertices=two, seed=two), run(mine, two, two, two, seed=two), verified:
        assert pickle.loads(pickle.dumps(result)) == copy.deepcopy(result) == result
        assert json.dumps(result.to_json())
        for trap in bool, lambda value: value == 0, lambda value: value == "refuted":
            with pytest.raises(TypeError, match="use"):
                trap(result)
    for again in copy.deepcopy(verified), pickle.loads(pickle.dumps(verified)):
        assert again[np.int64(0)].correction.id == "theorem-41-corrected" and "theorem-41" in again
    assert st.iff(True, True) and not st.iff(True, False)


def test_a_claim_refuses_a_cycle():
    claim, cycle = st.find_claim("theorem-32"), st.Graph([(1, 2), (2, 3), (3, 1)])
    case = st.Minor.of(cycle, [[1], [2]])
    for use in lambda: claim(cycle, case.sides), lambda: claim.certificate(case), lambda: claim.outcome(case):
        with pytest.raises(st.QueryError, match="no directed cycle"):
            use()
