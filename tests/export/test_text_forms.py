"""The expanded, collected and factored forms as text, cutting, and what reaches a terminal."""

import io
import re
import sys
from fractions import Fraction

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as hs
from support import complete_dag, run_cli

import symtrek as st
from symtrek.cli.main import run
from symtrek.polynomials.packed import PackedTerms
from symtrek.polynomials.text import iter_text
from symtrek.strategies import mixed_graphs, sides

FORMS = ["expanded", "collected", "factored"]
DIAMOND = "1 -> 2 -> 4; 1 -> 3 -> 4"
LARGE = [str(complete_dag(6)), "5,6", "4,6", "4,5"]


def large():
    return st.cumulants(complete_dag(6)).det([5, 6], [4, 6], [4, 5])


def read_back(polynomial, form):
    """Python evaluates the text, with symtrek's own polynomials for the names."""
    values = {p.symbol_name: st.Polynomial.product([p]) for p in polynomial.parameters}
    return eval("".join(iter_text(polynomial, unicode=False, form=form)), values)


@pytest.mark.parametrize(
    ("form", "expected"),
    [
        ("expanded", "λ₁₂²λ₂₄ε₁₁ + λ₁₂λ₁₃λ₃₄ε₁₁ + λ₂₄ε₂₂"),
        ("collected", "(λ₁₂²λ₂₄ + λ₁₂λ₁₃λ₃₄)ε₁₁ + λ₂₄ε₂₂"),
    ],
)
def test_an_entry_by_the_trek_rule(form, expected):
    assert run_cli("expand", DIAMOND, 2, 4, "--form", form).out == expected + "\n"


def test_factors():
    entry = st.cumulants(st.parse_graph(DIAMOND))[1, 4, 4]
    assert st.text(entry, form="factored") == "ε₁₁₁(λ₁₂λ₂₄ + λ₁₃λ₃₄)²"
    assert st.text(Fraction(-2, 3) * entry, form="factored") == "−2/3·ε₁₁₁(λ₁₂λ₂₄ + λ₁₃λ₃₄)²"
    assert st.text(1 - st.Polynomial.of(st.lam(1, 2)) ** 2, form="factored") == "−(λ₁₂ − 1)(λ₁₂ + 1)"


@settings(max_examples=60)
@given(hs.data(), mixed_graphs(max_vertices=4), hs.integers(2, 3), hs.integers(-3, 3))
def test_every_form_has_the_same_value(data, graph, order, constant):
    polynomial = st.cumulants(graph).det(*data.draw(sides(graph, order=order, max_size=2))).head(150)
    for value in (polynomial, constant * polynomial, constant - polynomial):
        for form in FORMS:
            assert value == read_back(value, form)


def test_a_large_polynomial_is_written_as_its_terms_say():
    polynomial = large() * Fraction(1, 2) + 5
    assert len(polynomial) > 1000
    written = list(iter_text(polynomial, unicode=False))
    assert len(written) == len(polynomial)
    for text, (coefficient, powers) in list(zip(written, polynomial.terms(), strict=True))[::-40]:
        assert sympy.sympify(text) == sympy.Mul(coefficient, *(p.to_sympy() ** e for p, e in powers))


def test_writing_begins_before_the_later_terms_are_read(monkeypatch):
    polynomial, batches = st.cumulants(complete_dag(15))[1, 15], []
    read = PackedTerms._batch
    monkeypatch.setattr(PackedTerms, "_batch", lambda self, terms: batches.append(terms) or read(self, terms))
    next(iter_text(polynomial))
    assert 0 < batches[-1].stop < len(polynomial)


@pytest.mark.parametrize("form", FORMS)
def test_a_cut_counts_what_is_left_out(form):
    entry = st.cumulants(st.parse_graph(DIAMOND))[4, 4]  # six treks, of which two have one monomial
    assert st.text(entry, form=form, first=2).endswith(" + … (4 more terms)")
    assert st.text(entry, form=form, first=6) == st.text(entry, form=form)


def test_str_is_whole_and_repr_is_short():
    polynomial = large()
    assert len(re.split(" [+−] ", str(polynomial))) == len(polynomial)
    assert repr(polynomial).endswith(f"({len(polynomial) - 12:,} more terms)")


class Terminal(io.StringIO):
    def isatty(self):
        return True


def on_terminal(monkeypatch, *arguments):
    monkeypatch.setattr(sys, "stdout", Terminal())
    return run(arguments), sys.stdout.getvalue()


@pytest.mark.parametrize("format", ["text", "latex"])
def test_a_terminal_gets_a_screenful_and_a_pipe_everything(monkeypatch, capsys, format):
    assert "more terms" not in run_cli("expand", *LARGE, "--format", format).out
    status, out = on_terminal(monkeypatch, "expand", *LARGE, "--format", format)
    assert status == 0 and f"{len(large()) - 1000:,} more terms" in out
    assert "-o FILE" in capsys.readouterr().err
    assert "more terms" not in on_terminal(monkeypatch, "expand", *LARGE, "--first", "1000000")[1]


@pytest.mark.parametrize("option", [["--json"], ["--format", "singular"]])
def test_what_cannot_be_cut_is_kept_from_a_terminal(monkeypatch, capsys, option):
    assert on_terminal(monkeypatch, "expand", *LARGE, *option) == (2, "")
    assert "-o FILE" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--json", "--format", "latex"], "one of --json and --format"),
        (["--format", "sympy", "--first", 3], "in full"),
        (["--json", "--form", "factored"], "in full"),
        (["--letter", "eps=w"], "--format latex"),
        (["--format", "tex", "--letter", "w"], "KEY=LATEX"),
        (["--format", "tex", "--letter", "mu=w"], "lam, eps, phi, C, N"),
        (["--format", "maple"], "macaulay2"),
    ],
)
def test_options_that_do_not_fit(options, message):
    result = run_cli("expand", DIAMOND, 2, 4, *options)
    assert (result.status, result.out) == (2, "") and message in result.err


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("(l[1,2] + 1)*(l[2,3] + 1)", "(λ₁₂ + 1)(λ₂₃ + 1)"),
        ("-(l[1,2] + 1)*(l[2,3] + 1)", "−(λ₁₂ + 1)(λ₂₃ + 1)"),
        ("E[1,1]*l[2,3]*l[1,2]*(l[1,2] + 1)", "λ₁₂λ₂₃ε₁₁(λ₁₂ + 1)"),
    ],
)
def test_a_factored_form_begins_with_its_sign_and_its_weights(expression, expected):
    assert st.text(st.expand(st.parse_graph("1 -> 2 -> 3"), expression), form="factored") == expected


def test_only_the_names_that_are_shown_decide_the_notation():
    polynomial = st.expand(st.parse_graph("1 -> 2 -> x"), "l[1,2] + l[2,x]")
    assert st.text(polynomial, first=1) == "λ₁₂ + … (1 more term)"
    assert st.text(polynomial * polynomial, form="factored", first=1).startswith("(λ[1,2] + ")
    with pytest.raises(st.QueryError, match="first"):
        st.text(polynomial, first=0)
