"""The rechecker, on certificates written out in full and then damaged."""

import copy
import json
import os
import shutil
import subprocess
import sys
from itertools import combinations, product
from pathlib import Path

import pytest
from support import run_cli

from symtrek import reference as ref

TERM = [2, ["eps", 1, 1, 1], ["eps", 2, 2, 2], ["lam", 1, 2], ["lam", 2, 3]]
PAIR = [1, ["phi", 1, 1], ["phi", 2, 2]]
SYSTEM = [[[1, 2], [1], [1]], [[2, 3], [2], [2]]]
CHAIN = {
    "format": "symtrek-certificate",
    "version": 1,
    "refutes": {"statement": "theorem-18", "direction": "if"},
    "graph": {"vertices": [1, 2, 3], "edges": [[1, 2], [2, 3]], "multidirected": [], "latent": []},
    "sides": [[2, 3], [1, 2], [1, 2]],
    "facts": [
        {"fact": "determinant", "tensor": "cumulant", "equals": [TERM]},
        {"fact": "system", "tensor": "cumulant", "criterion": "corrected", "treks": SYSTEM},
        {"fact": "no-system", "tensor": "cumulant", "criterion": "printed"},
        {"fact": "separator", "tensor": "cumulant", "criterion": "printed", "sets": [[2], [], []]},
        {"fact": "no-separator", "tensor": "cumulant", "criterion": "corrected"},
        {"fact": "sum", "tensor": "cumulant", "name": "lemma-14", "along": 1, "equals": []},
        {"fact": "determinant", "tensor": "moment", "on_sides": [2, 3], "equals": [PAIR]},
    ],
}
FORK = {
    "format": "symtrek-certificate",
    "version": 1,
    "graph": {"vertices": [1, 2, 3, 4], "edges": [], "multidirected": [[1, 2, 3, 4]]},
    "sides": [[1, 2], [3, 4]],
    "facts": [
        {"fact": "determinant", "tensor": "cumulant", "latent_copies": 1, "equals": []},
        {"fact": "system", "tensor": "cumulant", "criterion": "printed", "treks": [[[1], [3]], [[2], [4]]]},
    ],
}
# On 1 ⇄ 2, C[1,2] = (ε₁₁λ₁₂ + ε₂₂λ₂₁) / (1 − λ₁₂λ₂₁)², which is 31/25 at the point, and 3 modulo 11.
A, B = ["lam", 1, 2], ["lam", 2, 1]
LOOP = {
    "format": "symtrek-certificate",
    "version": 2,
    "concludes": {"tensor": "cumulant", "vanishes": False},
    "graph": {"vertices": [1, 2], "edges": [[1, 2], [2, 1]], "multidirected": []},
    "sides": [[1], [2]],
    "facts": [
        {
            "fact": "determinant",
            "tensor": "cumulant",
            "equals": [[1, ["eps", 1, 1], A], [1, ["eps", 2, 2], B]],
            "over": [[1], [-2, A, B], [1, A, A, B, B]],
        },
        {
            "fact": "nonzero",
            "tensor": "cumulant",
            "modulus": 11,
            "value": 3,
            "point": [[2, A], [3, B], [5, ["eps", 1, 1]], [7, ["eps", 2, 2]]],
        },
        {"fact": "system", "tensor": "cumulant", "criterion": "printed", "treks": [[[1], [1, 2]]]},
    ],
}
REMOVED = object()


def changed(certificate, place, value):
    result = holder = json.loads(json.dumps(certificate))
    for key in place[:-1]:
        holder = holder[key]
    if value is REMOVED:
        del holder[place[-1]]
    else:
        holder[place[-1]] = copy.deepcopy(value)
    return result


def places(value, here=()):
    items = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, item in items:
        yield (*here, key), item
        yield from places(item, (*here, key))


def complete_dag(size, sides, *facts):
    graph = {"vertices": list(range(size)), "edges": list(map(list, combinations(range(size), 2)))}
    return {**FORK, "graph": {**graph, "multidirected": []}, "sides": sides, "facts": list(facts)}


def saved(tmp_path, certificate, name="c.json"):
    (tmp_path / name).write_text(json.dumps(certificate))
    return str(tmp_path / name)


@pytest.mark.parametrize("certificate", [CHAIN, FORK, LOOP])
def test_a_true_certificate_is_confirmed(certificate):
    assert ref.recheck(certificate)["status"] == "confirmed"


@pytest.mark.parametrize("certificate", [CHAIN, FORK, LOOP])
def test_junk_in_any_place_is_refused(certificate):
    for place, value in places(certificate):
        junk = [None, 1 if value is False else True, 1.0, {}, [[[None]]]] + ["junk", "", 0] * (
            place[0] != "refutes"
        )
        for damage in junk + ([{**value, "extra": 1}] if isinstance(value, dict) else []):
            expected = "unreadable" if place[0] in ("format", "version") else "rejected"
            assert ref.recheck(changed(certificate, place, damage))["status"] == expected, (place, damage)


def test_removing_anything_but_an_optional_part_is_refused():
    accepted = {
        p for p, _ in places(CHAIN) if ref.recheck(changed(CHAIN, p, REMOVED))["status"] == "confirmed"
    }
    whole_facts = {("facts", i) for i in range(len(CHAIN["facts"]))}
    assert accepted == {("refutes",), ("refutes", "direction"), ("graph", "latent"), *whole_facts}


@pytest.mark.parametrize(
    ("certificate", "place", "value", "complaint"),
    [
        (CHAIN, ["version"], 3, "got ['symtrek-certificate', 3]"),
        (CHAIN, ["facts"], [], "facts must have length at least 1"),
        (CHAIN, ["graph", "vertices"], [1, 2, 3, "1"], "repeats a vertex"),
        (CHAIN, ["graph", "edges"], [[1, 2], [2, 3], [3, 1]], "cycle"),
        (CHAIN, ["graph", "edges"], [[1, 2], [2, 3], [3, 3]], "repeats a vertex"),
        (CHAIN, ["graph", "edges"], [[1, 2], [2, 3], [1, 2]], "repeats an edge"),
        (CHAIN, ["graph", "edges"], [[1, 2], [2, 3], [1, 3]], "some system avoids"),
        (CHAIN, ["graph", "multidirected"], [[1, 3]], "not the stated polynomial"),
        (CHAIN, ["graph", "latent"], [4], "unknown vertex 4"),
        (CHAIN, ["sides", 0], [2, 2], "repeats a vertex"),
        (CHAIN, ["sides", 0], [1, 2, 3], "equal sizes"),
        (CHAIN, ["sides", 1], [2, 1], "not the stated polynomial"),
        (CHAIN, ["sides"], [[2, 3]], "at least 2"),
        (CHAIN, ["facts", 0, "tensor"], "moment", "not the stated polynomial"),
        (CHAIN, ["facts", 0, "equals", 0, 0], -2, "not the stated polynomial"),
        (CHAIN, ["facts", 0, "equals", 0, 3], ["lam", 2, 1], "not the stated polynomial"),
        (CHAIN, ["facts", 0, "equals"], [TERM, TERM], "repeats a monomial"),
        (CHAIN, ["facts", 1, "criterion"], "printed", "intersection on the sides [1]"),
        (CHAIN, ["facts", 1, "treks", 1, 0], [1, 3], "1 -> 3 is not an edge"),
        (CHAIN, ["facts", 1, "treks", 1, 0], [3], "no trek has the sources 3,2,2"),
        (CHAIN, ["facts", 1, "treks", 1, 0], [2], "side 1 do not end"),
        (CHAIN, ["facts", 1, "treks", 1], [[1, 2, 3], [1, 2], [1, 2]], "on the sides [2, 3]"),
        (CHAIN, ["facts", 2, "criterion"], "corrected", "some system avoids"),
        (CHAIN, ["facts", 3, "criterion"], "corrected", "do not trek-separate"),
        (CHAIN, ["facts", 3, "sets"], [[], [2], []], "do not trek-separate"),
        (CHAIN, ["facts", 3, "sets"], [[2, 3], [], []], "total size below 2"),
        (CHAIN, ["facts", 4, "criterion"], "printed", "some small sets"),
        (CHAIN, ["facts", 5, "along"], 2, "not the stated polynomial"),
        (CHAIN, ["facts", 5, "along"], 4, "from 1 to 3"),
        (CHAIN, ["facts", 5, "name"], "lemma-15", "unknown key 'along'"),
        (CHAIN, ["facts", 6, "on_sides"], [1, 2, 3], "not the stated polynomial"),
        (CHAIN, ["facts", 6, "on_sides"], [1, 1], "repeats a side"),
        (CHAIN, ["facts", 6, "on_sides"], [1, 4], "from 1 to 3"),
        (FORK, ["facts", 0, "latent_copies"], 2, "not the stated polynomial"),
        (FORK, ["facts", 0, "latent_copies"], REMOVED, "not the stated polynomial"),
        (FORK, ["graph", "multidirected"], [[1, 2, 3]], "no trek has the sources 2,4"),
        (FORK, ["graph", "multidirected"], [[1, 2, 3, 4], [4, 3, 2, 1]], "repeats an edge"),
        (FORK, ["concludes"], LOOP["concludes"], "unknown key 'concludes'"),
        (FORK, ["facts", 0], LOOP["facts"][1], "fact must be one of"),
        (FORK, ["facts", 0, "over"], [[1]], "unknown key 'over'"),
        (LOOP, ["facts", 0, "over"], REMOVED, "not as stated"),
        (LOOP, ["facts", 0, "over"], [[1], [-1, A, B]], "not as stated"),
        (LOOP, ["facts", 0], {**LOOP["facts"][0], "equals": [], "over": []}, "must not be zero"),
        (LOOP, ["facts", 0], CHAIN["facts"][5], "without a cycle"),
        (LOOP, ["facts", 1, "value"], 4, "not as stated"),
        (LOOP, ["facts", 1, "value"], 14, "from 1 to 10"),
        (LOOP, ["facts", 1, "modulus"], 5, "no inverse"),
        (LOOP, ["facts", 1, "point", 0], [2, A, B], "values to lam and eps"),
        (LOOP, ["facts", 1, "point", 2], [5, ["phi", 1, 1]], "values to lam and eps"),
        (LOOP, ["facts", 2, "treks"], [[[1], [1, 2, 1, 2]]], "repeats a vertex"),
    ],
)
def test_a_false_or_malformed_field_is_named(certificate, place, value, complaint):
    report = ref.recheck(changed(certificate, place, value))
    assert report["status"] in ("rejected", "unreadable")
    assert complaint in report.get("reason", "") or any(
        fact["status"] == "rejected" and complaint in fact["text"] for fact in report["facts"]
    )


@pytest.mark.parametrize(
    "certificate",
    [
        complete_dag(30, [[28, 29], [26, 27]], {"fact": "determinant", "tensor": "moment", "equals": []}),
        complete_dag(30, [[28, 29]] * 3, {"fact": "no-system", "tensor": "cumulant", "criterion": "printed"}),
        complete_dag(30, [list(range(20))] * 9, {"fact": "determinant", "tensor": "cumulant", "equals": []}),
        changed({**FORK, "facts": FORK["facts"][:1]}, ["facts", 0, "latent_copies"], 10**30),
        {**FORK, "sides": [[1]] * 5000, "facts": [{"fact": "determinant", "tensor": "moment", "equals": []}]},
    ],
)
def test_what_is_out_of_reach_is_undecided(certificate):
    assert ref.recheck(certificate, max_steps=200_000)["status"] == "undecided"


def test_a_hard_fact_hides_neither_a_true_one_nor_a_false_one():
    hard = {"fact": "determinant", "tensor": "cumulant", "equals": []}
    true = {"fact": "system", "tensor": "cumulant", "criterion": "printed", "treks": [[[28, 29], [28]]]}
    report = ref.recheck(complete_dag(30, [[29], [28]], hard, true, {**true, "treks": []}), 100_000)
    assert [fact["status"] for fact in report["facts"]] == ["undecided", "confirmed", "rejected"]
    assert report["status"] == "rejected"


def test_witnesses_are_checked_on_a_long_chain():
    size = 20_000
    graph = {
        "vertices": list(range(size)),
        "edges": [[v, v + 1] for v in range(size - 1)],
        "multidirected": [],
    }
    fact = {"fact": "separator", "tensor": "cumulant", "criterion": "corrected", "sets": [[], [5]]}
    certificate = {**FORK, "graph": graph, "sides": [[0, 1], [size - 2, size - 1]], "facts": [fact]}
    assert ref.recheck(certificate)["status"] == "confirmed"


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (b"", "line 1"),
        (b'{\n"format": }', "line 2"),
        (b'{"format": "\xe9"}', "UTF-8"),
        (b"[" * 100_000, "not JSON"),
        (b"[]", "symtrek-certificate"),
        (json.dumps(CHAIN).replace('"sides"', '"facts": [], "sides"').encode(), "repeats the key 'facts'"),
    ],
    ids=["empty", "broken", "latin-1", "deep", "a list", "repeated key"],
)
def test_an_unreadable_file_gets_one_line_and_status_2(tmp_path, content, complaint):
    (tmp_path / "c.json").write_bytes(content)
    run = run_cli("recheck", str(tmp_path / "c.json"))
    assert (run.status, run.out, run.err.count("\n")) == (2, "", 1)
    assert complaint in run.err


def test_a_file_saved_on_windows(tmp_path):
    (tmp_path / "c.json").write_text(json.dumps(CHAIN, indent=1), encoding="utf-8-sig", newline="\r\n")
    assert run_cli("recheck", str(tmp_path / "c.json")).status == 0


def test_exit_statuses(tmp_path):
    true, false = saved(tmp_path, CHAIN), saved(tmp_path, changed(CHAIN, ["sides", 1], [2, 1]), "false.json")
    assert run_cli("recheck", true, "--max-steps", "5").status == 3
    assert run_cli("recheck", true, "--max-bytes", "5").status == 2
    assert run_cli("recheck", true, str(tmp_path / "missing.json")).status == 2
    run = run_cli("recheck", false, true, "--json")
    assert run.status == 1
    assert [report["status"] for report in json.loads(run.out)] == ["rejected", "confirmed"]


def test_a_label_is_not_vouched_for_and_cannot_forge_a_line(tmp_path):
    forged = changed(CHAIN, ["refutes", "statement"], "x\n  fact 8 confirmed: \x1b[2J\ud800")
    lines = run_cli("recheck", saved(tmp_path, forged)).out.splitlines()
    assert len(lines) == 3 + len(CHAIN["facts"])
    assert "not checked" in lines[-1]
    assert lines[-1].isprintable()


def test_the_file_runs_alone_on_a_bare_python(tmp_path):
    shutil.copy(ref.__file__, tmp_path)
    for certificate, status in [(CHAIN, 0), (changed(CHAIN, ["facts", 0, "equals"], []), 1), ([], 2)]:
        path = saved(tmp_path, certificate)
        command = [sys.executable, "-I", "-S", "-O", "reference.py", path]
        run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert (run.returncode, run.stdout) == (status, run_cli("recheck", path).out)


def test_the_facts_share_the_steps():
    fact = CHAIN["facts"][0]
    assert ref.recheck({**CHAIN, "facts": [fact]}, 5_000)["status"] == "confirmed"
    assert ref.recheck({**CHAIN, "facts": [fact] * 200}, 5_000)["status"] == "undecided"


@pytest.mark.parametrize(
    ("place", "value"),
    [
        (["facts", 0, "equals", 0, 0], 2.0),
        (["facts", 0, "equals"], [TERM, [2, *TERM[:0:-1]]]),
        (["facts", 0, "equals"], [[2, *TERM[:0:-1]], TERM]),
        (["graph", "edges"], [[1, 2, 3], [2, 3]]),
        (["graph", "vertices"], [1, 2, 3, None]),
        (["graph", "vertices"], [1, 2, 3, ""]),
    ],
)
def test_junk_is_refused_where_it_would_change_no_value(place, value):
    assert ref.recheck(changed(CHAIN, place, value))["status"] == "rejected"


def test_a_file_of_exactly_the_largest_size_is_read(tmp_path):
    path, size = saved(tmp_path, CHAIN), len(json.dumps(CHAIN))
    assert ref.recheck_file(path, max_bytes=size)["status"] == "confirmed"
    assert "larger than" in ref.recheck_file(path, max_bytes=size - 1)["reason"]


def test_the_factors_of_a_term_may_come_in_any_order():
    assert ref.recheck(changed(CHAIN, ["facts", 0, "equals", 0], [2, *TERM[:0:-1]]))["status"] == "confirmed"


def test_a_vertex_outside_the_encoding_of_a_pipe(tmp_path):
    graph = {"vertices": ["ξ", "η"], "edges": [["ξ", "η"]], "multidirected": []}
    fact = {"fact": "no-separator", "tensor": "cumulant", "criterion": "printed"}
    path = saved(tmp_path, {**FORK, "graph": graph, "sides": [["ξ"], ["η"]], "facts": [fact]}, "ξ.json")
    command, settings = (
        [sys.executable, "-P", ref.__file__, path],
        {**os.environ, "PYTHONIOENCODING": "cp1252"},
    )
    run = subprocess.run(command, env=settings, capture_output=True)
    assert (run.returncode, run.stderr) == (0, b"")
    assert rb"\u03be -> \u03b7" in run.stdout


def test_a_pattern_that_the_shell_left_alone(tmp_path):
    paths = [saved(tmp_path, CHAIN, name) for name in ("a.json", "b.json", "[a].json")]
    run = run_cli("recheck", tmp_path / "?.json", tmp_path / "[a].json", "--json")
    assert (run.status, [report["file"] for report in json.loads(run.out)]) == (0, paths)
    assert run_cli("recheck", tmp_path / "*.txt").status == 2
    alone = subprocess.run([sys.executable, "-I", ref.__file__, "*.json"], cwd=tmp_path, capture_output=True)
    assert (alone.returncode, alone.stdout.count(b".json: confirmed")) == (0, 3)


def concluding(certificate, tensor, vanishes, *facts):
    return {
        **certificate,
        "version": 2,
        "concludes": {"tensor": tensor, "vanishes": vanishes},
        "facts": [*facts],
    }


@pytest.mark.parametrize(
    ("number", "implied"),
    [
        (0, {("cumulant", False)}),
        (1, {("cumulant", False), ("moment", False)}),
        *((number, set()) for number in range(2, 7)),  # the printed criterion, a sum, or only some sides
    ],
)
def test_what_each_true_fact_about_the_chain_implies(number, implied):
    for answer in product(["cumulant", "moment"], [False, True]):
        report = ref.recheck(concluding(CHAIN, *answer, CHAIN["facts"][number]))
        assert report["facts"][0]["status"] == "confirmed"
        assert report["status"] == ("confirmed" if answer in implied else "rejected")


def test_split_treks_the_other_tensor_and_the_canonical_dag_imply_nothing():
    """With the one edge 1 → 2, these split-treks meet nowhere, and yet det N is zero."""
    graph = {"vertices": [1, 2, 3, 4], "edges": [[1, 2]], "multidirected": []}
    four = {**FORK, "graph": graph, "sides": [[1, 2], [2, 3], [2, 4], [3, 4]]}
    treks = [[[1], [1, 2], [4], [4]], [[2], [3], [2], [3]]]
    split = {"fact": "system", "tensor": "moment", "criterion": "printed", "treks": treks}
    no_trek = {"fact": "no-system", "tensor": "cumulant", "criterion": "printed"}
    assert ref.recheck(concluding(four, "cumulant", True, no_trek))["status"] == "confirmed"
    for certificate in [
        concluding(four, "moment", False, split),
        concluding(four, "moment", True, no_trek),
        concluding(FORK, "cumulant", True, FORK["facts"][0]),
        concluding(LOOP, "cumulant", True, LOOP["facts"][1]),
    ]:
        report = ref.recheck(certificate)
        assert (report["facts"][0]["status"], report["status"]) == ("confirmed", "rejected")


def test_a_conclusion_is_no_surer_than_its_fact():
    false = changed(CHAIN, ["facts", 0, "equals"], [])["facts"][0]
    certificate = concluding(CHAIN, "cumulant", True, false)
    assert ref.recheck(certificate)["conclusion"]["status"] == "rejected"
    assert ref.recheck(certificate, max_steps=5)["conclusion"]["status"] == "undecided"


@pytest.mark.parametrize(("name", "facts"), [("fraction", 2), ("value", 1)])
def test_the_stored_certificates_of_version_2(name, facts):
    stored = Path(__file__).parents[1] / "stored" / "version-2" / f"certificate-{name}.json"
    report = ref.recheck_file(str(stored))
    assert [part["status"] for part in [*report["facts"], report["conclusion"]]] == ["confirmed"] * (
        facts + 1
    )


def test_a_limit_on_bytes_reserves_no_memory(tmp_path):
    (tmp_path / "c.json").write_text(" " * 2**21 + json.dumps(CHAIN))
    assert ref.recheck_file(str(tmp_path / "c.json"), max_bytes=10**15)["status"] == "confirmed"
    assert "larger than" in ref.recheck_file(str(tmp_path / "c.json"), max_bytes=2**21)["reason"]


def test_running_out_of_memory_is_no_rejection(monkeypatch):
    def exhausted(*_):
        raise MemoryError

    monkeypatch.setattr(ref, "minor", exhausted)
    report = ref.recheck(CHAIN)
    assert report["status"] == "undecided"
    assert report["facts"][0]["text"] == "determinant: brute force ran out of memory"


def about(edges, sides, *facts):
    vertices = sorted({v for group in (*edges, *sides) for v in group})
    graph = {"vertices": vertices, "edges": edges, "multidirected": []}
    return {**FORK, "version": 2, "graph": graph, "sides": sides, "facts": list(facts)}


def test_a_zero_has_no_nonzero_value():
    fact = {"fact": "nonzero", "tensor": "cumulant", "modulus": 7, "value": 1, "point": [[1, A]]}
    assert ref.recheck(about([], [[1], [2]], fact))["status"] == "rejected"
    # What the point leaves out is 0, so C[1,2] = λ₁₂ε₁₁ is 0 here.
    assert ref.recheck(about([[1, 2]], [[1], [2]], fact))["status"] == "rejected"


def test_a_pole_has_no_value():
    # At λ₁₂ = λ₂₁ = 1 the denominator is 0, and the numerator of C[1,2] is ε₁₁.
    fact = {**LOOP["facts"][1], "value": 1, "point": [[1, A], [1, B], [1, ["eps", 1, 1]]]}
    assert "no inverse" in ref.recheck({**LOOP, "facts": [fact]})["facts"][0]["text"]


def test_a_determinant_on_a_cycle_may_have_no_denominator():
    fact = {"fact": "determinant", "tensor": "cumulant", "equals": [[1, ["eps", 3, 3]]]}
    report = ref.recheck(about([[1, 2], [2, 1]], [[3], [3]], fact))
    assert report["facts"] == [{"status": "confirmed", "text": "C[3; 3]: the determinant equals 1 eps[3,3]"}]


def test_version_1_has_no_cycles():
    certificate = {key: value for key, value in LOOP.items() if key != "concludes"}
    report = ref.recheck({**certificate, "version": 1, "facts": LOOP["facts"][2:]})
    assert report == {"status": "rejected", "reason": "the graph has a cycle, which version 1 does not allow"}


def test_a_label_holds_only_strings():
    assert ref.recheck(changed(CHAIN, ["refutes", "direction"], 1))["reason"] == "refutes must hold strings"


def test_a_noise_cumulant_is_symmetric():
    equals = [[1, ["eps", 3, 1], ["eps", 4, 2]], [-1, ["eps", 4, 1], ["eps", 2, 3]]]
    fact = {"fact": "determinant", "tensor": "cumulant", "equals": equals}
    assert ref.recheck({**FORK, "facts": [fact]})["status"] == "confirmed"


def test_a_vertex_of_a_separator_blocks_one_side_only():
    """The smallest case of Remark 25: there is no system, and no one vertex blocks every trek."""
    facts = [
        {"fact": kind, "tensor": "cumulant", "criterion": "printed"} for kind in ("no-system", "no-separator")
    ]
    assert (
        ref.recheck(about([[1, 3], [2, 3], [3, 4]], [[1, 4], [2, 4], [3, 4]], *facts))["status"]
        == "confirmed"
    )


def test_the_report_in_words():
    lines = ref.describe({"file": "loop.json", **ref.recheck(LOOP)}).splitlines()
    assert lines[:3] == [
        "loop.json: confirmed",
        "  graph on 2 vertices: 1 -> 2; 2 -> 1",
        "  fact 1 confirmed: C[1; 2]: the determinant equals (1 eps[1,1] lam[1,2] + 1 eps[2,2] lam[2,1]) / "
        "(1 + 1 lam[1,2]^2 lam[2,1]^2 - 2 lam[1,2] lam[2,1])",
    ]
    assert lines[-1] == "  conclusion confirmed: det C[1; 2] is nonzero, by fact 1"
    system = about([[1, 2]], [[1], [2]], LOOP["facts"][2]) | {"concludes": LOOP["concludes"]}
    lines = ref.describe({"file": "edge.json", **ref.recheck(system)}).splitlines()
    assert lines[1] == "  graph on 2 vertices: 1 -> 2"
    assert lines[-1].endswith("by fact 1 and the corrected criterion")


@pytest.mark.parametrize(("terms", "words"), [(8, "1 + 1 lam[1,2] + "), (9, "a polynomial of 9 terms")])
def test_a_long_polynomial_is_only_counted(terms, words):
    powers = {(("lam", "1", "2"),) * exponent: 1 for exponent in reversed(range(terms))}
    assert ref.show_polynomial(powers).startswith(words)


@pytest.mark.parametrize(
    "certificate",
    [
        about([], [list(range(12))] * 2, {"fact": "no-system", "tensor": "moment", "criterion": "printed"}),
        about(
            [[v, v + 1] for v in range(3_000)],
            [[0, 1], [2_999, 3_000]],
            CHAIN["facts"][3] | {"sets": [[], []]},
        ),
        about([[u, v] for u in range(14) for v in range(14) if u != v], [[0], [1]], LOOP["facts"][1]),
        about([], [[1]] * 12, {**LOOP["facts"][1], "tensor": "moment", "point": []}),
    ],
    ids=["permutations", "ancestors", "a dense cycle", "partitions"],
)
def test_every_kind_of_work_is_counted(certificate):
    assert ref.recheck(certificate, max_steps=2_000)["status"] == "undecided"


def test_an_unknown_sum():
    with pytest.raises(ref.Rejected, match="no sum named 'lemma-1'"):
        ref.named_sum(ref.Graph("12"), ["1", "2"], "lemma-1")


def test_paths_and_long_integers_are_counted():
    complete = ref.Graph(range(14), combinations(range(14), 2), budget=ref.Budget(10_000))
    with pytest.raises(ref.OutOfSteps):
        ref.paths(complete, "0", "13")  # 2¹² of them
    with pytest.raises(ref.OutOfSteps):
        ref.multiply([{(): 2**200_000}], 1, ref.Budget(10_000))
