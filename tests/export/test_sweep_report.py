"""The reports of `sweep` and `census`, typeset."""

import pytest
from export.test_latex_compiles import NARROW, OTHER, compiled, paper
from support import needs, run_cli

import symtrek as st


@st.claim(graphs="dmgs", id="100%_acyclic")
def acyclic(graph):
    """No graph has a cycle & none costs $1."""
    return graph.is_acyclic


def run(claim, **options):
    return st.sweep(claim, workers=1, **options)


def awkward(graph):
    return [r"\end{document}", "a|b & $c$", (1, "50%"), None][len(graph.edges)]


def test_a_sweep_states_its_claim_its_range_and_its_counterexample():
    source = st.latex(run("theorem-18", order=3, vertices=3, size=2)).replace(r"\linebreak[0]", "")
    for words in (
        "if and only if every trek system has a sided intersection",
        "An exhaustive search at order $3$ finds 2 counterexamples.",
        "6 DAGs on 3 vertices, sides of size up to 2, 216 cases",
        "``if'' fails in 2 cases",
        st.latex(st.Minor.of(st.parse_graph("1 -> 2 -> 3"), [[2, 3], [1, 2], [1, 2]]), mode="math"),
    ):
        assert words in source


def test_the_command_takes_a_format():
    options = "sweep", "theorem-18", "--order", 2, "--vertices", 3, "--size", 2, "--format"
    done = run_cli(*options, "tex")
    assert done.status == 0 and done.out.startswith(r"\documentclass") and "at most $2^{-" in done.out
    assert run_cli(*options, "latex", "--json").status == 2


def test_jupyter_gets_markdown():
    assert "finds 2 counterexamples" in run(acyclic, vertices=2)._repr_mimebundle_()["text/markdown"]
    table = st.census(awkward, vertices=3)._repr_mimebundle_()["text/markdown"].split("\n\n")[1].splitlines()
    assert [row.count("|") for row in table] == [4] * 6


@needs("pdflatex")
@pytest.mark.parametrize("preamble", [NARROW, OTHER], ids=["two columns", "T1 at 12 points"])
def test_they_compile(tmp_path, preamble):
    results = [
        run("conjecture-42", order=4, vertices=4, size=2, minimal=True),
        run("corollary-24-corrected", order=3, vertices=2, size=2),
        run(st.claim(lambda vanishes: True, disjoint=True), order=3, vertices=2, size=1),
        run(acyclic, vertices=3, minimal=True),
        st.verify(acyclic),
        st.census(awkward, vertices=3),
        st.census(
            lambda graph: "1 -> 2; " * len(graph.edges) + "1 <-> 2; " * len(graph.multidirected),
            "admgs",
            vertices=3,
        ),
    ]
    compiled(tmp_path, paper(preamble, [*map(st.latex, results), st.latex(results[0], first=2)]))
