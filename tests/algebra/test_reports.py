"""What the results of `check`, `identity` and `rank` say, word for word."""

from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

import pytest

import symtrek as st
from symtrek.algebra.decision import AlgebraResult, expand_or_evaluate
from symtrek.algebra.identity import answer
from symtrek.evidence import collecting_error_bounds, rounded_up
from symtrek.limits import Budget

EDGE = st.parse_graph("1 -> 2")
ZERO = "C[1,1,2]*C[1,1] - C[1,1,1]*C[1,2]"


def ask(text, graph=EDGE, prove=False):
    return answer(graph, text, prove=prove, max_terms=None, timeout=None, seed=0)


@pytest.mark.parametrize(
    ("result", "method", "text"),
    [
        (AlgebraResult(st.Polynomial.of(0)), "exact expansion", "0, by exact expansion"),
        (AlgebraResult(limit="too slow"), "none", "undecided: too slow"),
        (
            AlgebraResult(None, st.NonzeroAt(7, 3, {}), "too long"),
            "nonzero value at a point",
            "not expanded (too long); its value at a point is 3 modulo 7",
        ),
        (
            AlgebraResult(None, st.ZeroAtPoints(2, 5, 116), "too long"),
            "zero at random points",
            "not expanded (too long); probably zero, being zero at 2 random points "
            "(chance of error at most 2^-116)",
        ),
    ],
)
def test_what_the_algebra_says(result, method, text):
    assert (result.method, str(result)) == (method, text)


def test_an_identity():
    assert str(ask(ZERO)) == "the expression vanishes (proved)\n  algebra    0, by exact expansion"
    assert "expressions" not in ask(ZERO).to_json()
    two = st.identity(EDGE, [ZERO, "C[1,1]"])
    assert (two.headline, two.to_json()["expressions"]) == ("expression 2 of 2 does not vanish (proved)", 2)


def test_denominators_are_vouched_for_only_with_an_answer():
    assert str(ask("C[1,2]/C[1,1]")).splitlines()[1:] == [
        "  algebra    λ₁₂, by exact expansion",
        "  quotient   no denominator vanishes, since each has a nonzero value at a point",
    ]
    assert st.identity(EDGE, "C[1,2]/C[1,1]", timeout=1e-9).divisors_note is None


def test_a_proof_may_take_more_terms_than_an_answer():
    zero = "(l[1,2] + E[1,1] + E[2,2] + 1)^105 * l[1,1]"  # the power has 204,156 terms
    assert (ask(zero).evidence, ask(zero, prove=True).evidence) == ("probably zero", "proved")


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        (
            "rank([[0, 0, C[1,1]], [0, C[1,2], 0]])",
            ["rank 2 (proved)", "the minor on rows 1,2 and columns 2,3 is not zero", "the matrix is 2 × 3"],
        ),
        (
            "rank([[0, 0, 0], [0, 0, C[1,1]]])",
            [
                "rank 1 (proved)",
                "the minor on row 2 and column 3 is not zero",
                "every larger minor is zero, by exact expansion",
            ],
        ),
    ],
)
def test_a_rank(text, lines):
    headline, below, above = lines
    assert str(ask(text, prove=True)) == f"{headline}\n  at least   {below}\n  at most    {above}"


def test_a_probable_rank():
    # A minor of size 2 has degree at most 2, and 2/2⁶¹ twice is 2⁻¹²⁰.
    assert str(ask("rank([[l[1,1], l[1,1]], [l[1,1], l[1,1]], [l[1,1], l[1,1]]]) = 0")).splitlines() == [
        "rank = 0 is true (probable)",
        "rank 0 (probable)",
        "  at most    every larger minor is zero at 2 random points (chance of error at most 2^-120)",
    ]
    assert ask("rank(C[1,2; 1,2]) < 2").headline == "rank < 2 is false (proved)"


def test_an_error_bound_is_rounded_up():
    assert [rounded_up(Fraction(n, 64)) for n in (0, 1, 3, 4, 33)] == ["0", "2^-6", "2^-4", "2^-4", "1"]


def test_a_result_names_what_to_read():
    for result, name in (ask(ZERO), "an Identity"), (st.check(EDGE, [[1], [2]]), "a Verdict"):
        with pytest.raises(TypeError, match=f"^{name} is neither true nor false; read its .vanishes"):
            bool(result)


def test_the_expansion_leaves_half_the_time_to_the_evaluation():
    left = []

    def expand(budget):
        left.append(budget.seconds_left)
        raise st.TooLarge("too long")

    expand_or_evaluate(expand, lambda _: st.NonzeroAt(7, 3, {}), max_terms=1, budget=Budget(timeout=1000))
    assert 450 < left[0] <= 500


def test_a_verdict_cuts_only_a_long_trek():
    chain = st.Graph(pairwise(range(200)))
    assert "cut short; JSON" not in str(st.check(chain, [[0], [9]]))
    assert str(st.check(chain, [[0], [199]])).splitlines()[3].endswith("… (cut short; JSON has it whole)")


def test_a_verdict_says_if_only_the_printed_criterion_is_undecided():
    verdict = st.check(EDGE, [[1], [2], [2]])
    assert "paper" not in str(verdict)
    stopped = replace(verdict, _printed=st.CriterionResult(verdict.minor, limit="too slow"))
    assert str(stopped).endswith("\n  paper      the printed criterion is undecided: too slow")


def test_systems_only_probably_cancel_if_the_zero_is_probable():
    graph, sides = st.parse_graph("1 -> 2; 3; 4"), [[1, 2], [2, 3], [2, 4], [3, 4]]
    assert st.check(graph, sides, moments=True).paper_note.endswith("but the systems cancel")
    with collecting_error_bounds() as bounds:
        verdict = st.check(graph, sides, moments=True, max_terms=1)
    assert verdict.paper_note.endswith("but the systems probably cancel")
    assert bounds == [verdict.algebra.evaluation.error_bound]
