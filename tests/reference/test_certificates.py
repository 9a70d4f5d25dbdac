"""What the product writes, the rechecker confirms."""

import json
import random
from dataclasses import replace
from itertools import combinations

import pytest
from support import digits, literal_graph, run_cli

import symtrek as st
from symtrek import certificates as cert
from symtrek import reference as ref
from symtrek.algebra.decision import AlgebraResult
from symtrek.checker import check
from symtrek.errors import Contradiction, QueryError, Undecided
from symtrek.graphs.graph import Graph
from symtrek.graphs.minor import Minor
from symtrek.treks.criterion import CriterionResult
from symtrek.treks.separators import find_separator

CHAIN = Graph([(1, 2), (2, 3)])
SIDES = [[2, 3], [1, 2], [1, 2]]


def kinds(certificate):
    return tuple((fact["fact"], fact.get("criterion")) for fact in certificate["facts"])


def test_random_verdicts_are_confirmed_from_their_files(tmp_path):
    rng, seen = random.Random(1), set()
    for _ in range(200):
        names = rng.sample([2, 10, -1, "007", 'R&D "cost"', "λ", ("a", 1)], 4)
        edges = [edge for edge in combinations(names, 2) if rng.random() < 0.4]
        forks = [rng.sample(names, rng.choice([2, 3]))] * (rng.random() < 0.3)
        sides = [rng.sample(names, 2) for _ in range(rng.choice([2, 3, 3, 4]))]
        verdict = check(Graph(edges, forks, names, names[:1]), sides, moments=rng.random() < 0.5)
        certificate = cert.certificate_of(verdict)
        cert.write_certificate(tmp_path / "c.json", certificate)
        assert json.loads((tmp_path / "c.json").read_bytes()) == certificate
        report = ref.recheck_file(str(tmp_path / "c.json"))
        assert report["status"] == report["conclusion"]["status"] == "confirmed", certificate
        assert certificate["concludes"]["vanishes"] is verdict.vanishes
        seen.update(kinds(certificate))
    assert seen >= {("separator", "corrected"), ("system", "printed"), ("no-system", "printed")}


def test_a_zero_without_a_separator():
    certificate = cert.certificate_of(check(Graph([(1, 3), (2, 3), (3, 4)]), [[1, 4], [2, 4], [3, 4]]))
    assert kinds(certificate) == (("determinant", None), ("no-system", "corrected"))
    assert ref.recheck(certificate)["status"] == "confirmed"


@pytest.mark.parametrize(
    ("sides", "witness"), [([[29, 30], [27, 28]], "system"), ([[29, 30], [31, 32]], "separator")]
)
def test_on_a_large_graph_the_witness_alone_is_certified(sides, witness):
    graph = Graph([*combinations(range(1, 31), 2), (28, 31), (31, 32)])
    certificate = cert.certificate_of(check(graph, sides, max_terms=100))
    assert [fact["fact"] for fact in certificate["facts"]] == [witness]
    assert ref.recheck(certificate)["status"] == "confirmed"


def test_an_undecided_route_adds_no_fact():
    verdict = check(CHAIN, SIDES)
    stalled = CriterionResult(verdict.minor, limit="time ran out")
    assert ("no-system", "printed") not in kinds(cert.certificate_of(replace(verdict, _printed=stalled)))
    verdict = replace(verdict, criterion=stalled, _printed=stalled)
    assert kinds(cert.certificate_of(verdict)) == (("determinant", None),)
    with pytest.raises(Undecided, match="nothing to certify"):
        cert.certificate_of(replace(verdict, algebra=AlgebraResult(limit="time ran out")))


def test_each_constructor():
    value = check(CHAIN, SIDES).algebra.polynomial
    facts = [
        cert.sum_equals("lemma-14", {}, along=0),
        cert.sum_equals("lemma-14", value, along=1),
        cert.sum_equals("lemma-15-corrected", value, latent_copies=2),
        cert.determinant_equals({}, moments=True, sides=[1, 0, 2]),
        cert.system_is_valid(check(CHAIN, SIDES[1:]).witness, as_printed=True, sides=[1, 2]),
        cert.sets_separate(find_separator(CHAIN, SIDES, as_printed=True)),
        cert.no_separator(),
    ]
    report = ref.recheck(cert.certificate(Minor.of(CHAIN, SIDES), facts, refutes=("lemma-14", "first index")))
    assert report["status"] == "confirmed"
    assert report["label"] == {"statement": "lemma-14", "direction": "first index"}


def test_misuse_is_refused():
    with pytest.raises(QueryError, match="at least one fact"):
        cert.certificate(Minor.of(CHAIN, SIDES), [])
    with pytest.raises(QueryError, match="one of all-systems"):
        cert.sum_equals("lemma-99", {})
    with pytest.raises(QueryError, match="along"):
        cert.sum_equals("lemma-14", {})


def test_a_polynomial_is_written_alike_whichever_code_computed_it():
    graph, sides = Graph([(2, 10)], [(2, 9, 10)]), [["2", "10"], ["9", "10"]]
    literal = ref.minor(literal_graph(graph), sides)
    assert cert.determinant_equals(literal) == cert.determinant_equals(check(graph, sides).algebra.polynomial)


def test_check_then_recheck(tmp_path):
    path = tmp_path / "chain.json"
    assert run_cli("check", "1 -> 2 -> 3", "2,3", "1,2", "1,2", "--certificate", str(path)).status == 0
    assert (
        '        [2, ["eps", 1, 1, 1], ["eps", 2, 2, 2], ["lam", 1, 2], ["lam", 2, 3]]\n' in path.read_text()
    )
    run = run_cli("recheck", str(path))
    assert run.status == 0
    assert "every trek system has a sided intersection" in run.out


def test_a_moment_too_large_for_brute_force_is_settled_by_ordinary_treks():
    graph = st.parse_graph("1->2;1->3;1->4;2->3;4->2;4->3")
    certificate = cert.certificate_of(check(graph, digits("134 234 234 134"), moments=True))
    assert certificate["concludes"] == {"tensor": "moment", "vanishes": False}
    assert ("system", "cumulant") in [(fact["fact"], fact["tensor"]) for fact in certificate["facts"]]
    assert ref.recheck(certificate)["conclusion"]["status"] == "confirmed"


@pytest.mark.parametrize("limits", [{"max_terms": 1}, {}], ids=["evaluated", "expanded"])
def test_a_moment_with_split_treks_only_is_settled_by_a_value(limits):
    """The two halves are independent, so no ordinary trek reaches all four sides."""
    graph = Graph([*combinations(range(1, 5), 2), *combinations(range(5, 9), 2)])
    verdict = check(graph, digits("34 34 78 78"), moments=True, **limits)
    assert verdict.criterion.vanishes is st.UNDECIDED
    certificate = cert.certificate_of(verdict, max_steps=200_000)
    assert kinds(certificate) == (("nonzero", None),)
    assert ref.recheck(certificate)["status"] == "confirmed"


def test_what_cannot_be_rechecked_is_refused(tmp_path):
    cancelling = check(Graph([(1, 2)], vertices=[3, 4]), digits("12 23 24 34"), moments=True)
    with pytest.raises(Undecided, match="every fact that implies this"):
        cert.certificate_of(
            cancelling, max_steps=100
        )  # enough for the split-trek system, which shows nothing
    without_separator = check(Graph([(1, 3), (2, 3), (3, 4)]), digits("14 24 34"))
    with pytest.raises(Undecided, match="every fact that implies this"):
        cert.certificate_of(without_separator, max_steps=20)


def test_a_zero_at_random_points_is_refused():
    verdict = check(Graph([(1, 2)], vertices=[3, 4]), digits("12 23 24 34"), moments=True)
    zero = st.moments(verdict.minor.graph).evaluate(*verdict.minor.sides)
    with pytest.raises(Undecided, match=r"nothing to certify.*probably zero"):
        cert.certificate_of(replace(verdict, algebra=AlgebraResult(evaluation=zero, limit="too large")))


def test_a_false_fact_is_a_fault_and_is_never_written():
    verdict = check(CHAIN, SIDES)
    doubled = AlgebraResult(polynomial=2 * verdict.algebra.polynomial)
    with pytest.raises(Contradiction, match="not the stated polynomial"):
        cert.certificate_of(replace(verdict, algebra=doubled))


def test_other_results_that_have_a_certificate():
    collider = st.parse_graph("{a b} -> x -> y")
    for result, vanishes in [
        (next(st.constraints(collider, disjoint=True)), True),
        (st.find_separator(collider, [["a", "b"], ["x", "y"]]), True),
        (st.find_trek_system(CHAIN, SIDES), False),
        (st.find_separator(CHAIN, SIDES, as_printed=True), None),  # at odd order it decides nothing
    ]:
        certificate = cert.certificate_of(result)
        assert certificate.get("concludes", {}).get("vanishes") is vanishes
        assert ref.recheck(certificate)["status"] == "confirmed"
    found = st.falsify("theorem-18", order=3, vertices=3)
    assert cert.certificate_of(found) == found.certificate()


def test_results_that_have_none(tmp_path):
    meeting = next(system for system in st.iter_trek_systems(CHAIN, SIDES) if system.meets())
    for result in [
        None,
        True,
        "1 -> 2",
        CHAIN,
        Minor.of(CHAIN, SIDES),
        st.identity(CHAIN, "C[1,2] = 0"),
        meeting,
    ]:
        with pytest.raises(QueryError):
            cert.certificate_of(result)
    with pytest.raises(QueryError, match="got Verdict"):
        cert.write_certificate(tmp_path / "c.json", check(CHAIN, SIDES))


def test_a_fraction_is_certified(tmp_path):
    """On 1 ⇄ 2, det C = ε₁₁ε₂₂ / (1 − λ₁₂λ₂₁)²."""
    assert run_cli("check", "1 -> 2 -> 1", "1,2", "1,2", "--certificate", tmp_path / "c.json").status == 0
    certificate = json.loads((tmp_path / "c.json").read_bytes())
    a, b = ["lam", 1, 2], ["lam", 2, 1]
    assert certificate["version"] == 2
    assert certificate["facts"][0]["equals"] == [[1, ["eps", 1, 1], ["eps", 2, 2]]]
    assert certificate["facts"][0]["over"] == [[1], [1, a, a, b, b], [-2, a, b]]
    assert run_cli("recheck", tmp_path / "c.json").status == 0


def test_a_value_at_a_point_is_certified_with_cycles():
    graph = st.parse_graph("1 -> 2 -> 3 -> 1; 2 -> 1; 4 -> 5 -> 6 -> 4; 7 -> 8 -> 7")
    verdict = check(graph, digits("12 23 45 56"), moments=True, max_terms=1)
    assert kinds(cert.certificate_of(verdict)) == (("nonzero", None),)


def test_a_witness_is_certified_on_a_large_graph_with_cycles():
    graph = Graph([*((v, v + 1) for v in range(2_000)), *((v + 1, v) for v in range(0, 2_000, 2))])
    certificate = cert.certificate_of(check(graph, [[0, 1], [1_998, 1_999]], max_terms=1))
    assert kinds(certificate) == (("separator", "corrected"),)


def test_a_fraction_as_a_coefficient_is_refused_and_not_rounded():
    entry = st.cumulants(st.parse_graph("1 -> 2"))[1, 2]
    with pytest.raises(st.QueryError, match="must be integers, got 3/2"):
        cert.determinant_equals(entry * 3 / 2)
    with pytest.raises(st.QueryError, match="must be integers, got 1/2"):
        cert.sum_equals("lemma-15", entry / 2)
    assert cert.determinant_equals(entry.to_sympy()) == cert.determinant_equals(entry)
    assert cert.determinant_equals(0)["equals"] == []


def test_a_determinant_that_is_long_when_written_out_is_left_to_the_witness():
    # Each has few terms. But one is over (1 − λ₀₁λ₁₀)·…, with 25 factors, and one has a term of degree 1,399.
    loops = st.Graph([edge for i in range(0, 50, 2) for edge in [(i, i + 1), (i + 1, i), (i + 1, i + 2)]])
    chain = st.Graph([(v, v + 1) for v in range(699)])
    for verdict in st.check(loops, [[0], [50]]), st.check(chain, [[699], [699]]):
        assert verdict.algebra.polynomial is not None
        assert [fact["fact"] for fact in st.certificate_of(verdict)["facts"]] == ["system"]


def test_the_truth_that_entries_show():
    zero, one = cert.determinant_equals(0), cert.determinant_equals(1)
    shown = [[zero], [one], [one, cert.sum_equals("lemma-15", 1)], [zero, cert.sum_equals("lemma-15", 1)]]
    assert list(map(cert.truth_shown, shown)) == [True, False, True, False]


def test_one_value_at_a_point_needs_version_2():
    minor = Minor.of(st.parse_graph("1 -> 2"), [[1], [2]])
    facts = [cert.no_separator(), cert.nonzero_at(st.cumulants(minor.graph).evaluate([1], [2]))]
    assert [cert.certificate(minor, some)["version"] for some in (facts[:1], facts)] == [1, 2]


def test_sets_that_are_too_large_show_nothing():
    separator = find_separator(st.parse_graph("1; 2"), [[1], [2]])
    with pytest.raises(QueryError, match="total size 1 or more"):
        st.certificate_of(replace(separator, sets=((1,), ())))
