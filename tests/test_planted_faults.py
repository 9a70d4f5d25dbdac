"""One wrong line must be caught at run time, and never give an answer."""

import sys

import pytest
from support import digits, run_cli

import symtrek as st
from symtrek import checker
from symtrek.algebra import expander
from symtrek.implications import constraints as listing
from symtrek.limits import Budget
from symtrek.treks.criterion import CriterionResult

CHAIN, SIDES = st.parse_graph("1 -> 2 -> 3"), digits("23 12 12")  # the determinant is 2·λ₁₂λ₂₃ε₁₁₁ε₂₂₂


@pytest.fixture
def every_side_signed_for_treks(monkeypatch):
    st.check(CHAIN, SIDES)
    for name, module in list(sys.modules.items()):
        if name.startswith("symtrek.") and "is_signed" in vars(module) and name != "symtrek.reference":
            monkeypatch.setattr(module, "is_signed", lambda side, order: True)


@pytest.fixture
def every_side_signed_for_the_algebra(monkeypatch):
    columns = expander.Columns
    monkeypatch.setattr(expander, "Columns", lambda *arguments, signed: columns(*arguments, signed=True))


def test_a_wrong_sign_rule_in_the_criterion(every_side_signed_for_treks):
    for ask in st.check, st.vanishes:
        with pytest.raises(st.Contradiction):
            ask(CHAIN, SIDES)


def test_a_wrong_sign_rule_in_the_expander(every_side_signed_for_the_algebra):
    with pytest.raises(st.Contradiction, match="value at a point"):
        st.cumulants(CHAIN).det(*SIDES)
    with pytest.raises(st.Contradiction, match="value at a point"):
        st.identity(CHAIN, "det C[2,3; 1,2; 1,2]")


def test_the_same_wrong_rule_in_both(every_side_signed_for_treks, every_side_signed_for_the_algebra):
    run = run_cli("check", CHAIN, "2,3", "1,2", "1,2")
    assert (run.status, run.out) == (4, "")
    assert "value at a point" in run.err


def test_a_criterion_that_misses_a_constraint(monkeypatch):
    monkeypatch.setattr(listing, "search_separator", lambda *_, **__: None)
    monkeypatch.setattr(CriterionResult, "vanishes", False)
    with pytest.raises(st.Contradiction, match="does not vanish by the criterion"):
        list(st.constraints(st.parse_graph("{a b} -> x -> y"), disjoint=True))


def test_a_wrong_criterion_cannot_confirm_itself_within_a_claim(monkeypatch):
    """The planted criterion finds a system everywhere, and the claim says what it says."""
    found = checker.decide_criterion(st.Minor.of(CHAIN, SIDES), as_printed=False, budget=Budget())
    monkeypatch.setattr(checker, "decide_criterion", lambda *_, **__: found)
    assert not st.vanishes(st.Graph(vertices=[1, 2]), [[1], [2]])
    claim = st.claim(lambda graph, sides: not st.vanishes(graph, sides))
    assert st.sweep(claim, order=2, vertices=2, size=1, workers=1).counterexamples
