"""`-o FILE`, and the formats of `draw`."""

import json
import subprocess
import sys

import pytest
from support import run_cli

import symtrek as st
from symtrek.export.pictures import svg, tikz

EDGE = "1 -> 2"
TETRAD = ["L -> {a b c d}", "a,b", "c,d"]


@pytest.mark.parametrize(
    ("name", "given", "meant"),
    [
        ("f.json", [], ["--json"]),
        ("f.TEX", [], ["--format", "tex"]),
        ("f.m2", [], ["--format", "macaulay2"]),
        ("f.sing", [], ["--format", "singular"]),
        ("f.py", [], ["--format", "sympy"]),
        ("f.txt", [], []),
        ("f.tex", ["--format", "latex"], ["--format", "latex"]),
        ("f.json", ["--format", "text"], []),
        ("f.tex", ["--json"], ["--json"]),
    ],
)
def test_the_suffix_tells_the_format_unless_an_option_does(tmp_path, name, given, meant):
    assert run_cli("expand", EDGE, 1, 2, *given, "-o", tmp_path / name) == (0, "", "")
    assert (tmp_path / name).read_text(encoding="utf-8") == run_cli("expand", EDGE, 1, 2, *meant).out


def test_a_suffix_of_a_format_that_the_command_lacks_gives_text(tmp_path):
    assert run_cli("check", EDGE, 1, 2, "-o", tmp_path / "f.m2").status == 0
    assert (tmp_path / "f.m2").read_text(encoding="utf-8") == run_cli("check", EDGE, 1, 2).out


def test_a_dash_is_standard_output(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run_cli("expand", EDGE, 1, 2, "-o", "-") == (0, "λ₁₂ε₁₁\n", "")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "command",
    [
        "falsify claims.py:true -o claims.py",
        "falsify claims.py:true --checkpoint claims.py",
        "falsify claims.py:true --checkpoint new.json -o ./new.json",
        "check graph.json 1 2 --certificate graph.json",
        "draw graph.json -o graph.json",
    ],
)
def test_no_file_of_the_command_is_overwritten(tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "claims.py").write_text("def true(graph, sides):\n    return True\n")
    st.write_graph(st.parse_graph(EDGE), "graph.json")
    before = {file.name: file.read_bytes() for file in tmp_path.iterdir()}
    run = run_cli(*command.split())
    assert run.status == 2 and "would overwrite" in run.err
    assert {file.name: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_draw_prints_a_format_and_keeps_the_caption_apart():
    assert run_cli("draw", EDGE, "--format", "svg") == (0, svg(st.parse_graph(EDGE)), "")
    run = run_cli("draw", *TETRAD, "--format", "latex")
    assert run.out.startswith(r"\begin{tikzpicture}") and run.out.endswith("\\end{tikzpicture}\n")
    assert run.err.startswith("separator: ")


def test_draw_sends_a_bitmap_down_a_pipe():
    done = subprocess.run(
        [sys.executable, "-m", "symtrek", "draw", EDGE, "--format=png"], capture_output=True
    )
    assert done.stdout.startswith(b"\x89PNG\r\n\x1a\n") and done.stdout[-8:-4] == b"IEND"


def test_the_format_of_a_picture_comes_before_its_suffix(tmp_path):
    assert run_cli("draw", EDGE, "--format", "tikz", "-o", tmp_path / "g.tex") == (0, "", "")
    st.draw(st.parse_graph(EDGE), tmp_path / "g.txt", format="tikz")
    assert {file.read_text() for file in tmp_path.iterdir()} == {tikz(st.parse_graph(EDGE))}
    with pytest.raises(st.QueryError, match="format must be one of svg"):
        st.draw(st.parse_graph(EDGE), tmp_path / "g.jpg", format="jpg")


def test_draw_as_json_holds_the_picture_unless_that_has_a_file(tmp_path):
    whole = json.loads(run_cli("draw", *TETRAD, "--json").out)
    assert (whole["sides"], whole["system"]) == ([["a", "b"], ["c", "d"]], None)
    assert sorted(whole["separator"]["sets"]) == [[], ["L"]]
    assert run_cli("draw", *TETRAD, "-o", tmp_path / "g.json") == (0, "", "")
    assert json.loads((tmp_path / "g.json").read_bytes()) == whole
    beside = json.loads(run_cli("draw", *TETRAD, "--json", "-o", tmp_path / "g.svg").out)
    assert beside | {"picture": (tmp_path / "g.svg").read_text(encoding="utf-8")} == whole
    assert json.loads(run_cli("draw", EDGE, 1, 2, "--json").out)["system"]["treks"] == [[[1], [1, 2]]]


@pytest.mark.parametrize(
    ("options", "cause"), [([], "-o graph.png"), (["--json", "--format=pdf"], "not text")]
)
def test_draw_refuses_a_picture_with_nowhere_to_go(options, cause):
    run = run_cli("draw", EDGE, *options)
    assert (run.status, run.out) == (2, "") and cause in run.err


def test_a_verdict_is_drawn_as_its_witness():
    verdict = st.check(st.parse_graph("1 -> 2 -> 3"), [[2, 3], [1, 2], [1, 2]])
    assert svg(verdict) == svg(verdict.witness)
