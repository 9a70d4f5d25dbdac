"""The source that `latex` writes. test_latex_compiles.py gives it to TeX."""

import re
from fractions import Fraction

import networkx
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as hs
from support import complete_dag, digits, run_cli

import symtrek as st
from symtrek.export.typesetting.trek_sum import cancelling_pairs
from symtrek.strategies import mixed_graphs, sides

CHAIN = st.parse_graph("1 -> 2 -> 3")
ODD = digits("23 12 12")
FIGURE_3B = st.figure("3b")
FACTOR = st.parse_graph("L [latent]; L -> {a b c d}")


def math(value, **options):
    return st.latex(value, mode="math", **options)


def flat(source):
    """The source without its line ends and its hints about them."""
    return " ".join(re.sub(r"\\allowbreak|\\\*|\\penalty\d+", "", source).split())


def test_example_8_in_the_notation_of_the_paper():
    entry = st.cumulants(FIGURE_3B)[5, 6, 7]
    assert (
        st.latex(entry) == r"\[ \lambda_{14}\lambda_{16}\lambda_{17}\lambda_{45}\mathcal{E}^{(3)}_{1,1,1} \]"
    )
    assert math(st.cumulants(FIGURE_3B)[5, 6, 8]) == "0"
    assert math(st.Minor.of(FIGURE_3B, digits("46 58 78"))) == r"\det \mathcal{C}^{(3)}_{46,58,78}"
    assert math(st.Minor.of(FIGURE_3B, digits("4 5"), moments=True)) == r"\mathcal{N}^{(2)}_{4,5}"


def test_commas_appear_where_labels_would_run_together():
    assert math(st.Polynomial.of(st.lam(1, 12) - st.lam(11, 2) * st.lam(2, 3))) == (
        r"\lambda_{1,12} - \lambda_{2,3}\lambda_{11,2}"
    )
    graph = st.Graph(vertices=[1, 2, 12])
    assert math(st.Minor.of(graph, [[1, 12], [1, 2]])) == r"\det \mathcal{C}^{(2)}_{(1,12),(1,2)}"
    assert math(st.lam("a,b", "c")) != math(st.lam("a", "b,c"))


def test_powers_fractions_and_letters():
    value = st.Polynomial.of(st.phi(2, 2) ** 2 * st.lam(1, 2) ** 3) * Fraction(-1, 2) + 7
    assert math(value) == r"-\tfrac{1}{2}\lambda_{12}^{3}(\Phi^{(2)}_{2,2})^{2} + 7"
    assert math(value, letters={"lam": "b", "phi": r"\mu'"}) == (
        r"-\tfrac{1}{2}b_{12}^{3}({\mu'}^{(2)}_{2,2})^{2} + 7"
    )


def value_of(source):
    """Read the formula of a fragment back, for vertices of one digit."""
    text = flat(" ".join(re.findall(r"\$(.*?)\$", source, re.DOTALL)) or source[2:-2])
    text = re.sub(r"\\lambda_\{(\d)(\d)\}", r" lambda_\1_\2 ", text)
    text = re.sub(
        r"\\mathcal\{E\}\^\{\(\d\)\}_\{(.*?)\}", lambda m: f" epsilon_{m[1].replace(',', '_')} ", text
    )
    text = re.sub(r"\^\{(\d+)\}", r"**\1 ", text.replace("{}", ""))
    return re.sub(r"(?<=[\w)])\s+(?=[\w(])|(?<=[\d)])(?=\()", "*", text).strip()


@settings(max_examples=40)
@given(hs.data(), mixed_graphs(max_vertices=4), hs.sampled_from(["expanded", "collected", "factored"]))
def test_the_formula_has_the_value_of_the_polynomial(data, graph, form):
    polynomial = -2 * st.cumulants(graph).det(*data.draw(sides(graph, order=3, max_size=2))).head(150)
    values = {p.symbol_name: st.Polynomial.product([p]) for p in polynomial.parameters}
    assert polynomial == eval(value_of(st.latex(polynomial, form=form)), values)


def test_no_term_is_lost_between_paragraphs():
    polynomial = st.cumulants(complete_dag(6)).det([5, 6], [4, 6]).head(900)
    source = st.latex(polynomial)
    assert "\n\n" in source
    values = {p.symbol_name: st.Polynomial.product([p]) for p in polynomial.parameters}
    assert polynomial == eval(value_of(source), values)


def test_a_cut_shows_the_count():
    polynomial = st.cumulants(CHAIN)[3, 3]
    assert math(polynomial, first=1).endswith(r" + \cdots\ \text{(2 more terms)}")
    assert "(2 more lines)" in st.latex(st.iter_treks(CHAIN, [3, 3]), first=1)
    assert "(4 more systems)" in st.latex(st.Minor.of(CHAIN, ODD), form="systems", first=2)
    assert "(1 more constraint)" in st.latex(st.constraints(FACTOR, disjoint=True), first=2)


def test_a_factorization_is_the_factored_form():
    polynomial = st.cumulants(complete_dag(3))[1, 3, 3] * 3
    expected = r"3\mathcal{E}^{(3)}_{1,1,1}(\lambda_{12}\lambda_{23} + \lambda_{13})^{2}"
    assert math(polynomial.factor()) == math(polynomial, form="factored") == expected


def test_graphs_treks_systems_and_separators():
    assert math(st.parse_graph("1 -> 2; 2 <-> 3; multi(1, 2, 3); 1 [latent]")) == (
        r"V = \{1, 2, 3\},\quad \mathcal{D} = \{1 \to 2\},\quad "
        r"\mathcal{H} = \{\{1, 2, 3\},\ 2 \leftrightarrow 3\},\quad V_{\mathrm{latent}} = \{1\}"
    )
    assert st.latex(networkx.DiGraph([(1, 2), (2, 3)])) == st.latex(CHAIN)
    treks = st.Trek(CHAIN, ((2,), (2,), (2,))), st.Trek(CHAIN, ((1, 2, 3), (1,), (1,)))
    assert math(st.TrekSystem(st.Minor.of(CHAIN, ODD), treks)) == r"\{(2,\ 2,\ 2),\ (1 \to 2 \to 3,\ 1,\ 1)\}"
    assert math(st.Separator(st.Minor.of(CHAIN, ODD), ((), (2,), ()))) == r"(\emptyset, \{2\}, \emptyset)"


def test_slices_fix_the_last_indices():
    graph = st.parse_graph("1 -> 2")
    one, two = r"\mathcal{E}^{(3)}_{1,1,1}", r"\mathcal{E}^{(3)}_{2,2,2}"
    source = flat(st.latex(st.Minor.of(graph, digits("21 12 12")), form="slices", mode="document"))
    assert (
        r"\mathcal{C}^{(3)}_{\bullet,\bullet,2} = \begin{pmatrix} "
        rf"\lambda_{{12}}^{{2}}{one} & \lambda_{{12}}^{{3}}{one} + {two} \\[2pt] "
        rf"\lambda_{{12}}{one} & \lambda_{{12}}^{{2}}{one} \end{{pmatrix}}"
    ) in source
    assert math([[1, 2], [3, 4]]) == r"\begin{pmatrix} 1 & 2 \\[2pt] 3 & 4 \end{pmatrix}"


def test_a_matrix_too_wide_for_the_page_is_listed():
    source = st.latex(st.Minor.of(complete_dag(5), digits("45 35")), form="slices")
    assert "pmatrix" not in source
    assert re.findall(r"\\mathcal\{C\}\^\{\(2\)\}_\{(.*?)\} =", source) == ["4,3", "4,5", "5,3", "5,5"]


def test_the_sum_over_systems_marks_what_cancels():
    source = flat(st.latex(st.Minor.of(CHAIN, ODD), form="systems"))
    assert re.findall(r"cancels with \}T_\{(\d)", source) == ["4", "3", "6", "5"]
    assert r"= 2\lambda_{12}\lambda_{23}\mathcal{E}^{(3)}_{1,1,1}\mathcal{E}^{(3)}_{2,2,2}" in source


@settings(max_examples=30)
@given(hs.data(), mixed_graphs(max_vertices=3), hs.integers(2, 3))
def test_what_survives_the_pairing_is_the_determinant(data, graph, order):
    chosen = data.draw(sides(graph, order=order, max_size=2 if order == 2 or not graph.multidirected else 1))
    survivors, pairs = cancelling_pairs(list(st.iter_trek_systems(graph, chosen)))
    assert all(a.sign * a.monomial + b.sign * b.monomial == 0 for a, b in pairs)
    assert not any(system.meets() for system in survivors)
    assert st.Polynomial.sum(s.sign * s.monomial for s in survivors) == st.cumulants(graph).det(*chosen)


@pytest.mark.parametrize(
    ("arguments", "phrases"),
    [
        (["1 -> 2 -> 3", "2,3", "1,2", "1,2"], ["does not vanish", "Theorem 18", "meet on side 1 at"]),
        (["1 -> 2 -> 3", "1,2", "2,3", "1,2"], ["determinant vanishes", "separates the sides"]),
        (["1 -> 2; 3; 4", "1,2", "2,3", "2,4", "3,4", "--moments"], ["cancels with", "Conjecture 42"]),
        (["1; 2;", "1", "2"], ["(\\emptyset, \\emptyset)", "entry vanishes"]),
        (["1 -> 2 -> 3", "3", "3", "--max-terms", 1], [r"\neq 0", "its value at a point"]),
    ],
)
def test_a_verdict_as_a_worked_example(arguments, phrases):
    result = run_cli("check", *arguments, "--format", "latex")
    assert result.status == 0
    assert [phrase for phrase in phrases if phrase not in result.out] == []


def test_expressions_in_the_entries():
    C, N = st.C, st.N
    assert math(C[1, 1, 2] * C[1, 1] - 2 * C[1, 2] ** 2) == (
        r"\mathcal{C}^{(2)}_{1,1}\mathcal{C}^{(3)}_{1,1,2} - 2(\mathcal{C}^{(2)}_{1,2})^{2}"
    )
    assert math(sympy.Eq((N["x_1", "y"] - st.lam(1, 2)) ** 2, 0), letters={"N": "m"}) == (
        r"(-\lambda_{12} + m^{(2)}_{\mathrm{x}\_1,y})^{2} = 0"
    )
    assert math(sympy.Determinant(sympy.Matrix([[C[1, 2], 1], [0, 2]]))) == (
        r"\det\begin{pmatrix} \mathcal{C}^{(2)}_{1,2} & 1 \\[2pt] 0 & 2 \end{pmatrix}"
    )


def test_the_tetrads_of_one_factor():
    source = flat(st.latex(st.constraints(FACTOR, disjoint=True), form="expanded", letters={"C": "c"}))
    assert source.count("separated by") == 3
    assert r"\det c^{(2)}_{ab,cd} = c^{(2)}_{a,c}c^{(2)}_{b,d} - c^{(2)}_{a,d}c^{(2)}_{b,c} = 0" in source
    assert "none" in st.latex(st.constraints(complete_dag(3)))


@pytest.mark.parametrize(
    ("value", "options", "message"),
    [
        ("1 -> 2", {}, "got str"),
        (1.5, {}, "got float"),
        ([None], {}, "got NoneType"),
        ([[1, 2], [3]], {}, "equal lengths"),
        (sympy.sin(st.lam(1, 2)), {}, "sympy.latex"),
        (1, {"mode": "inline"}, "fragment, document, math"),
        (1, {"form": "slices"}, "expanded, collected, factored"),
        (1, {"first": 0}, "1 or more"),
        (1, {"letters": {"lam": "{a"}}, "LaTeX symbol"),
        (1, {"letters": {"lam": "\beta"}}, "LaTeX symbol"),
        (st.check(CHAIN, ODD), {"mode": "math"}, "more than a formula"),
        ([st.check(CHAIN, ODD)], {}, "one formula"),
    ],
)
def test_bad_input(value, options, message):
    with pytest.raises(st.QueryError, match=message):
        st.latex(value, **options)


def test_too_many_systems_are_refused(monkeypatch):
    monkeypatch.setattr("symtrek.export.typesetting.trek_sum.MOST_SYSTEMS", 5)
    with pytest.raises(st.TooLarge, match="more than the 5 trek systems"):
        st.latex(st.Minor.of(CHAIN, ODD), form="systems")


def test_an_identity_and_a_rank_say_how_they_are_known():
    edge = st.Graph([(1, 2)])
    determinant = st.latex(st.identity(edge, "det C[1,2; 1,2]"))
    assert r"f = \mathcal{E}^{(2)}_{1,1}\mathcal{E}^{(2)}_{2,2}" in determinant
    assert "does not vanish (proved)" in determinant
    assert (
        "Consider the DAG" in determinant and r"\det\begin{pmatrix} \mathcal{C}^{(2)}_{1,1} &" in determinant
    )
    matrix = "[[C[1,1], C[1,2]], [C[1,1,1], C[1,1,2]]]"  # the second column is λ₁₂ times the first
    probable, proved = (st.latex(st.rank(edge, matrix, prove=prove)) for prove in (False, True))
    assert "has rank 1 (probable)" in probable and "chance of error" in probable
    assert "has rank 1 (proved)" in proved and "by exact expansion" in proved


def test_a_comparison_shows_the_minor_on_both_graphs_or_the_range():
    apart = st.latex(st.compare(st.figure("2a"), st.figure("2b")))
    assert apart.index("On the second graph") < apart.index(r"\mathcal{C}^{(3)}_{1,2,3} = 0")
    assert apart.index("take the first graph") < apart.index(r"_{1,2,3} = \mathcal{E}^{(3)}_{1,2,3}")
    same = st.latex(st.compare(CHAIN, CHAIN, order=2, size=2))
    assert "on both graphs at order 2 (sizes up to 2)." in same and "first" not in same


def test_a_factor_after_a_determinant_stands_outside_it():
    graph = st.parse_graph("1 -> 2 -> 3")
    written = st.latex(st.identity(graph, "det C[1,2; 2,3; 1,2] * l[1,2]"))
    assert r"(\det \mathcal{C}^{(3)}_{12,23,12})\lambda_{12}" in written
