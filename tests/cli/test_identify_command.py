"""`symtrek identify`, and the typeset and drawn forms of its result."""

import json
import re
import subprocess

import pytest
from support import needs, run_cli

import symtrek as st
from symtrek.export.pictures import svg
from symtrek.export.pictures.edge_styles import DASHED, DOTTED, SOLID, styled_by_status

INSTRUMENT = "1 -> 2 -> 3; 2 <-> 3"
EVERY_STATUS = "L [latent]; L -> {a b c}; 1 -> 2 -> 3 -> 1; x -> y; x <-> y"
TEN_SOLUTIONS = "1 -> {2 4 5}; 2 -> {3 5}; 3 -> {1 4}; 4 -> 2; 5 -> 1; 1 <-> 2"


def test_text():
    status, out, _ = run_cli("identify", INSTRUMENT)
    assert status == 0 and out.startswith("identified at order 2 (proved)\n")
    assert "2 -> 3  identified: l[2,3] = C[1,3]/C[1,2]\n" in out and "almost all" in out


def test_json_holds_equations_that_the_identity_command_confirms():
    status, out, _ = run_cli("identify", EVERY_STATUS, "--json", "--scale", "L,b")
    report = json.loads(out)
    assert (status, report["status"], report["solutions"]) == (0, "not identified", "infinite")
    assert (report["scales"], report["dimension"], report["orders"]) == ([["L", "b"]], 1, [2])
    assert [edge["solutions"] for edge in report["edges"]] == [1, 1, 1, 2, 2, 2, "infinite"]
    for edge in report["edges"][1:-1]:
        assert run_cli("identity", EVERY_STATUS, edge["equation"]).out.startswith("the expression vanishes")


@pytest.mark.parametrize(
    ("graph", "orders", "count"),
    [
        (EVERY_STATUS, "2", 5),
        ("A [latent]; B [latent]; x -> A -> {1 2 B}; B -> {3 4}", "2", 4),
        ("G [latent]; A [latent]; B [latent]; x -> G -> {A B}; A -> {1 2}; B -> {3 4}", "2", 4),
        ("L [latent]; L -> {1 2}; 1 -> 2", "2,3,4", 1),
    ],
)
def test_the_identity_command_confirms_each_equation_as_it_is_printed(graph, orders, count):
    out = run_cli("identify", graph, "--orders", orders).out
    equations = [line.split(": ")[1] for line in out.splitlines() if " = " in line]
    assert len(equations) >= count
    for equation in equations:
        assert run_cli("identity", graph, equation).out.startswith("the expression vanishes")


def test_a_limit_gives_status_three_and_names_the_option():
    status, out, _ = run_cli("identify", TEN_SOLUTIONS, "--max-terms", 100)
    assert status == 3 and out.startswith("undecided") and "--max-terms" in out


@pytest.mark.parametrize(
    "option",
    [("--orders", "1"), ("--orders", "two"), ("--scale", "L"), ("--scale", "a,L"), ("--picture", "x.gif")],
)
def test_a_bad_option_is_refused_in_one_line(option):
    status, out, err = run_cli("identify", EVERY_STATUS, *option)
    assert (status, out, err.count("\n")) == (2, "", 1) and option[0][2:] in err


def test_the_picture_marks_each_edge_by_its_status(tmp_path):
    result = st.identify(st.parse_graph(EVERY_STATUS))
    styles = styled_by_status(result).styles
    assert [styles[edge].pen for edge in [("L", "b"), (1, 2), ("x", "y")]] == [SOLID, DASHED, DOTTED]
    for meaning in "identified", "finitely many values", "not identified", "fixed to 1":
        assert f">{meaning}<" in svg(result)
    assert ">undecided<" not in svg(result)
    assert run_cli("identify", EVERY_STATUS, "--picture", tmp_path / "command.svg").status == 0
    st.draw(result, tmp_path / "python.svg")
    assert (tmp_path / "command.svg").read_bytes() == (tmp_path / "python.svg").read_bytes()


def test_latex_and_jupyter_show_the_formula():
    result = st.identify(st.parse_graph(INSTRUMENT))
    formula = r"\lambda_{23} = \dfrac{\mathcal{C}^{(2)}_{1,3}}{\mathcal{C}^{(2)}_{1,2}}"
    for value in result, result[2, 3]:
        assert formula in st.latex(value)
        assert r"\lambda_{23}" in value._repr_mimebundle_()["text/markdown"]


def test_latex_lists_the_weights_that_have_no_formula_under_their_status():
    source = st.latex(st.identify(st.parse_graph("1 -> 2; 1 <-> 2; 3 -> 4; 3 <-> 4")))
    assert re.search(r"not identified:.*\\lambda_\{12\}.*\\lambda_\{34\}.*almost all", source, re.DOTALL)


def test_latex_says_how_many_values_the_weights_of_a_cycle_have():
    source = st.latex(st.identify(st.parse_graph("1 -> 2 -> 3 -> 1")))
    assert "Each weight below has 2 possible values:" in source


@needs("pdflatex")
def test_the_report_compiles(tmp_path):
    questions = [
        (EVERY_STATUS, "--orders", "2,3"),
        (EVERY_STATUS.replace("L", '"50%_$"'),),
        ("1 -> 2 -> 3 -> 4; {1 2 3 4} -> 5",),
        ("1 -> {2 3 4}; 4 -> 5; 1 <-> 2; 1 <-> 3; 1 <-> 4; 1 <-> 5",),
        ("1 -> {2 3}; 2 -> {3 4}; 3 -> 5; 4 -> 2; 5 -> {1 4}",),
        (TEN_SOLUTIONS, "--max-terms", 100),
        ("1 <-> 2",),
    ]
    body = "\n".join(run_cli("identify", *question, "--format", "latex").out for question in questions)
    document = rf"\documentclass{{article}}\usepackage{{amsmath}}\begin{{document}}{body}\end{{document}}"
    (tmp_path / "report.tex").write_text(document, encoding="ascii")
    command = ["pdflatex", "-interaction=batchmode", "-halt-on-error", "-no-shell-escape", "report.tex"]
    subprocess.run(command, cwd=tmp_path, capture_output=True, check=True)
    log = (tmp_path / "report.log").read_text(encoding="latin-1")
    assert body.count("Consider the") == len(questions)
    assert re.findall(r"^(?:Overfull|Missing character).*", log, re.MULTILINE) == []
