"""Results set no traps: Python's own operators do what a user expects of them, or raise."""

import copy
import pickle
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import numpy as np
import pytest
import sympy
from support import complete_dag, digits, run_cli

import symtrek as st
from symtrek.evidence import collecting_error_bounds
from symtrek.files import write_atomically

EDGE = st.parse_graph("1 -> 2")
RANK_ONE = "[[C[1,1], C[1,2]], [C[1,1,1], C[1,1,2]]]"
ANSWERS = {
    "verdict": lambda: st.check(EDGE, digits("1 2")),
    "algebra": lambda: st.check(EDGE, digits("1 2")).algebra,
    "identity": lambda: st.identity(EDGE, "C[1,2]/C[1,1]"),
    "comparison": lambda: st.compare(EDGE, st.parse_graph("1; 2")),
    "nonzero": lambda: st.cumulants(EDGE).evaluate([1], [2]),
    "zero": lambda: st.cumulants(st.parse_graph("1; 2")).evaluate([1], [2]),
}


@pytest.mark.parametrize("make", ANSWERS.values(), ids=ANSWERS)
def test_an_answer_is_not_a_truth_value_or_a_number(make):
    answer = make()
    with pytest.raises(TypeError, match="read its"):
        bool(answer)
    for other in True, False, 0, np.True_, sympy.Integer(0), "proved":
        with pytest.raises(TypeError, match="read its"):
            assert answer != other
    assert answer == make() == pickle.loads(pickle.dumps(answer)) == copy.deepcopy(answer)
    assert hash(answer) == hash(make())


def test_a_rank_is_its_value():
    rank = st.rank(EDGE, RANK_ONE)
    assert rank == 1 and rank != 2 and 1 <= rank < 2 and rank in {1} and int(rank) == 1
    assert rank == st.rank(EDGE, "[[C[2,2]]]") == pickle.loads(pickle.dumps(rank))
    assert rank and not st.rank(EDGE, "[[0]]")


def test_a_lazy_list_is_not_taken_for_a_full_one():
    none = st.constraints(complete_dag(3), size=1)
    for use in bool, lambda found: found == [], len:
        with pytest.raises(TypeError):
            use(none)
    assert next(none, None) is None


def test_only_what_stays_probable_carries_an_error_bound():
    with collecting_error_bounds() as bounds:
        st.rank(EDGE, RANK_ONE, prove=True)
        st.check(complete_dag(12), digits("12 12"), max_terms=1)
        assert st.check(st.parse_graph("{1 2} -> 3 -> 4; 1 -> 2"), digits("12 34"), max_terms=1).vanishes
        assert bounds == []
        rank = st.rank(EDGE, RANK_ONE)
        zero = st.identity(EDGE, "(1 + C[1,2])^9 - (1 + N[1,2])^9", max_terms=1).algebra
    assert bounds == [rank.evaluation.error_bound, zero.evaluation.error_bound]


def test_numpy_integers_serve_as_integers():
    options = {"seed": np.int64(3), "max_terms": np.int32(1), "timeout": np.int64(60)}
    plain = {name: int(value) for name, value in options.items()}
    assert st.check(EDGE, digits("2 2"), **options) == st.check(EDGE, digits("2 2"), **plain)
    assert st.identity(EDGE, "C[2,2]", **options) == st.identity(EDGE, "C[2,2]", **plain)
    assert st.rank(EDGE, RANK_ONE, **options) == 1
    assert len(list(st.constraints(st.parse_graph("1; 2"), np.int64(3), np.int64(1)))) == 2
    assert type(st.parametrization(EDGE, np.int64(2)).order) is int


@pytest.mark.parametrize("ask", [st.identity, st.expand, lambda graph, text: st.rank(graph, f"[[{text}]]")])
def test_a_weight_written_backwards_is_refused(ask):
    with pytest.raises(st.QueryError, match=r"only 1 -> 2.*write l\[1,2\]"):
        ask(EDGE, "l[2,1]*C[1,1]")


def test_a_weight_with_no_edge_either_way_is_zero():
    assert st.expand(st.parse_graph("1; 2"), "l[2,1]") == 0


def test_a_limit_is_named_as_its_user_spells_it():
    with pytest.raises(st.TooLarge, match="see max_terms"):
        st.cumulants(complete_dag(30))[29, 30]
    assert "see --max-terms" in run_cli("expand", complete_dag(30), 29, 30).err


def test_polynomials_beside_sympy():
    entries = st.cumulants(EDGE)
    weight, noise = st.lam(1, 2), st.eps(1, 1)
    assert sympy.Matrix(entries.subtensor([1, 2], [1, 2])).det().expand() == noise * st.eps(2, 2)
    assert weight * (noise + 1) == entries[1, 2] + weight
    assert type(weight * entries[1, 1]) is type(weight - entries[1, 1]) is st.Polynomial
    assert entries[1, 2] / entries[1, 1] == weight
    assert entries[1, 2] - entries[1, 2] == 0.0


def test_substitution_and_derivatives():
    entry, weight, first, second = st.cumulants(EDGE)[2, 2], st.lam(1, 2), st.eps(1, 1), st.eps(2, 2)
    assert entry.subs({first: second, second: first}) == weight**2 * second + first
    assert entry.subs({weight: Fraction(1, 2), st.lam(7, 8): 3}) == first / 4 + second
    assert (entry.diff(weight), entry.diff(st.lam(7, 8))) == (2 * weight * first, 0)
    fourth = st.moments(EDGE)[1, 1, 1, 1]  # ε₁₁₁₁ + 3ε₁₁²
    assert (fourth.diff(first), fourth.subs({st.eps(1, 1, 1, 1): 0})) == (6 * first, 3 * first**2)
    with pytest.raises(st.QueryError, match="use eps"):
        entry.diff(st.phi(1, 1))


def test_arithmetic_of_fractions_against_sympy():
    x, y, z = st.lam(0, 1), st.lam(0, 2), st.lam(0, 3)
    fractions = [
        (x * x - y * y) / (2 * x * z + 2 * y * z),
        1 / (1 - x * y) ** 2,
        (x - 1) / (y - x) / 3,
        y - x,
    ]
    for f in fractions:
        for g in fractions:
            a, b = st.RationalFunction.of(f), st.RationalFunction.of(g)
            for found, expected in (a + b, f + g), (a * b, f * g), (a / b, f / g), (a.diff(x), f.diff(x)):
                above, below = found.numerator.to_sympy(), found.denominator.to_sympy()
                assert sympy.cancel(above / below - expected) == 0 and sympy.gcd(above, below).is_number
    assert hash(st.RationalFunction.of((x * x - 1) / (x - 1))) == hash(st.Polynomial.of(x + 1))
    with pytest.raises(st.QueryError, match="denominator is zero"):
        st.RationalFunction.of(fractions[1]).subs({x: 1, y: 1})


def test_two_threads_write_one_path(tmp_path):
    texts = [letter * 100_000 for letter in "ab"] * 20
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda text: write_atomically(tmp_path / "file", text), texts))
    assert [path.read_text() in texts for path in tmp_path.iterdir()] == [True]


def test_the_output_file_is_replaced_only_by_a_result(tmp_path):
    path = tmp_path / "out.txt"
    assert run_cli("expand", EDGE, 1, 2, "-o", path) == (0, "", "")
    assert run_cli("expand", EDGE, 1, 9, "-o", path).status == 2
    assert run_cli("expand", complete_dag(30), 29, 30, "-o", path).status == 3
    assert [each.read_text(encoding="utf-8") for each in tmp_path.iterdir()] == ["λ₁₂ε₁₁\n"]


def test_the_output_file_replaces_no_other_file_of_the_command(tmp_path):
    graph, other = tmp_path / "graph.txt", tmp_path / "other.json"
    graph.write_text("1 -> 2", encoding="utf-8")
    for arguments in ["-o", graph], ["--certificate", other, "-o", other]:
        run = run_cli("check", graph, 1, 2, *arguments)
        assert run.status == 2 and "would overwrite" in run.err
    assert [path.read_text(encoding="utf-8") for path in tmp_path.iterdir()] == ["1 -> 2"]


def test_a_recheck_is_typeset(tmp_path):
    run_cli("check", '"a_b" -> c', "a_b", "c", "--certificate", tmp_path / "c.json")
    run = run_cli("recheck", tmp_path / "c.json", "--format", "latex")
    assert run.status == 0 and "confirmed" in run.out and "a_b" not in run.out


def test_a_result_is_not_compared_with_undecided():
    verdict = st.check(st.parse_graph("1 -> 2"), [[1], [2]])
    for result in verdict, verdict.criterion:
        with pytest.raises(TypeError, match="vanishes"):
            result == st.UNDECIDED  # noqa: B015
