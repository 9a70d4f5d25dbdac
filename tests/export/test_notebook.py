"""What Jupyter is given to display."""

import re
from itertools import pairwise
from xml.etree import ElementTree

import pytest
from support import complete_dag, digits

import symtrek as st
from symtrek.display import Displayed

CHAIN = st.parse_graph("1 -> 2 -> 3")
NAMES = ["<img src=x>", "$5 & 6%", "a,b*_[c](d)", 'Größe `ß"’', "变^~\\{#", "Αθήνα'", "😀|"]
NAMED = st.Graph(pairwise(NAMES), [NAMES[:3], NAMES[3:5]])

#: Commands that both MathJax 3 and KaTeX document.
COMMON = re.compile(
    "math(cal|rm|sf|tt|open)|text|displaystyle|tfrac|det|to|leftrightarrow|emptyset|cdots|dots|quad|neq|[lg]t|"
    "[lr]angle|prime|backslash|wedge|sim|sqcup|grave|lambda|tau|Phi|alpha|theta|nu"
)


def bundle(value):
    return value._repr_mimebundle_(include=None, exclude=None)


def test_a_short_formula_is_latex():
    assert bundle(st.cumulants(CHAIN)[1, 2]) == {
        "text/plain": "λ₁₂ε₁₁",
        "text/latex": r"$\displaystyle \lambda_{12}\mathcal{E}^{(2)}_{1,1}$",
    }
    assert bundle(next(st.iter_treks(CHAIN, [1, 2])))["text/latex"] == r"$\displaystyle (1,\ 1 \to 2)$"


def test_a_huge_polynomial_is_cut_and_counted():
    polynomial = st.cumulants(complete_dag(7)).det([6, 7], [5, 7], [5, 6])
    shown = bundle(polynomial)
    assert f"({len(polynomial) - 30:,} more terms)" in shown["text/markdown"]
    assert sum(map(len, shown.values())) < 10_000


def test_what_is_too_large_to_typeset_stays_plain():
    chain = st.Graph(pairwise(range(5000)))
    verdict = st.check(chain, [[0], [4999]])
    for value in (chain, complete_dag(40), verdict, verdict.witness, verdict.algebra.polynomial):
        shown = bundle(value)
        assert list(shown) == ["text/plain"] and len(shown["text/plain"]) < 21_000
    assert "more characters" in bundle(verdict.witness)["text/plain"]


def test_a_graph_is_a_picture():
    texts = "".join(ElementTree.fromstring(bundle(NAMED)["image/svg+xml"]).itertext())
    assert NAMES[0] in texts


def test_a_verdict_is_a_worked_example():
    markdown = bundle(st.check(CHAIN, digits("23 12 12")))["text/markdown"]
    assert r"\det \mathcal{C}^{(3)}_{23,12,12}" in markdown and "Theorem 18" in markdown


def named_values():
    verdict = st.check(NAMED, [NAMES[:2], NAMES[-2:]], max_terms=1)
    entry = st.check(NAMED, [NAMES[:1], NAMES[-1:]])
    found = next(st.constraints(NAMED))
    model = st.parametrization(st.Graph([NAMES[:2]]))
    return [verdict, entry, entry.witness, entry.algebra.polynomial, found, found.separator, model]


@pytest.mark.parametrize("value", named_values(), ids=lambda value: type(value).__name__)
def test_names_stay_within_formulas_that_a_browser_can_set(value):
    shown = bundle(value)
    rich = shown.get("text/latex") or shown["text/markdown"]
    assert "<" not in rich and not re.search("[\0-\t]", rich)
    assert [command for command in re.findall(r"\\([A-Za-z]+)", rich) if not COMMON.fullmatch(command)] == []
    parts = re.sub(r"\\[${}]", "", rich).split("$")
    assert len(parts) % 2 == 1
    assert all(formula.count("{") == formula.count("}") for formula in parts[1::2])
    assert not re.search(r"[\\_*`{}]", "".join(parts[::2]))


def test_any_other_report_is_escaped_html():
    class Report(Displayed):
        def __repr__(self):
            return "<b> found\n  at $x & y"

    block = ElementTree.fromstring(bundle(Report())["text/html"])
    assert (block.tag, block.findtext("strong")) == ("pre", "<b> found")
    assert "".join(block.itertext()) == repr(Report())


def test_verify_is_a_table():
    table = ElementTree.fromstring(bundle(st.verify("example-8", "theorem-41"))["text/html"])
    rows = [["".join(cell.itertext()) for cell in row] for row in table]
    assert rows[1][:2] == ["example-8", "confirmed"]
    assert ["theorem-41", "refuted"] in [row[:2] for row in rows]
