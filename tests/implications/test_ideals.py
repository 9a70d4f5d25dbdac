import copy
import json
import math
import pickle
import random
import shutil
import subprocess
import time
from collections import Counter, defaultdict
from itertools import combinations_with_replacement, islice, pairwise

import numpy as np
import pytest
import sympy
from flint import nmod_mat
from gradients import covered_by
from support import run_cli

import symtrek as st
from symtrek import C
from symtrek.algebra.model import Model
from symtrek.algebra.model_at import ModelAt, random_values
from symtrek.evidence import collecting_error_bounds
from symtrek.implications.ideals import (
    blocks,
    coverage,
    fresh_points,
    grading,
    lifting,
    multiples,
    polynomial_list,
    proving,
    relations,
    search,
)
from symtrek.implications.ideals.polynomial_list import PolynomialList
from symtrek.implications.ideals.result import IdealQuestion, PausingBudget
from symtrek.limits import Budget

EDGE = st.parse_graph("1 -> 2")
VERMA = st.parse_graph("1 -> 2 -> 3 -> 4; 1 -> 3; 2 <-> 4")
DIAMOND = st.parse_graph("1 -> {2 3} -> 4")
PRIME = 2**61 - 1


def factors(count, items):
    latent = [f"L{i}" for i in range(count)]
    return st.Graph([(factor, item) for factor in latent for item in range(1, items + 1)], latent=latent)


def random_graph(source, most):
    """With cycles, multidirected edges, latent vertices and, often, vertices that can be exchanged."""
    count, density, cyclic = source.randint(2, most), source.uniform(0.2, 0.8), source.random() < 0.25
    pairs = [(u, v) for u in range(count) for v in range(count) if u < v or (cyclic and u != v)]
    edges = [pair for pair in pairs if source.random() < density]
    forks = [
        source.sample(range(count), source.randint(2, min(count, 3)))
        for _ in range(source.choice([0, 0, 1, 2]))
    ]
    latent = source.sample(range(count), source.choice([0, 0, 1]))
    if source.random() < 0.4:
        twin = source.randrange(count)
        edges += [tuple(count if v == twin else v for v in edge) for edge in edges if twin in edge]
        forks += [[count if v == twin else v for v in fork] for fork in forks if twin in fork]
    return st.Graph(edges, forks, range(count), latent)


def counts_by_plain_linear_algebra(graph, orders, highest):
    """In each degree, the dimension of the ideal less that of the variables times the degree below."""
    observed = list(map(graph.index, graph.observed))
    indices = [index for order in orders for index in combinations_with_replacement(observed, order)]
    source, points, below, counts = random.Random(0), [], [], {}
    for degree in range(1, highest + 1):
        by_block, products, kernel = defaultdict(list), defaultdict(list), []

        def block_of(monomial):
            return tuple(sorted(sum(monomial, ()))), tuple(sorted(map(len, monomial)))

        for monomial in combinations_with_replacement(sorted(indices), degree):
            by_block[block_of(monomial)].append(monomial)
        for polynomial in below:
            for index in indices:
                multiple = {tuple(sorted((*monomial, index))): c for monomial, c in polynomial.items()}
                products[block_of(next(iter(multiple)))].append(multiple)
        counts[degree] = 0
        for block, monomials in by_block.items():
            while len(points) < len(monomials):
                at = ModelAt(Model(graph), PRIME, random_values(source, PRIME))
                points.append({index: at.cumulant(index) for index in indices})
            values = [[math.prod(map(at.get, m)) for m in monomials] for at in points[: len(monomials)]]
            basis, nullity = nmod_mat(values, PRIME).nullspace()
            known = [[multiple.get(m, 0) for m in monomials] for multiple in products[block]]
            counts[degree] += nullity - (nmod_mat(known, PRIME).rank() if known else 0)
            for j in range(nullity * (degree < highest)):
                kernel.append({m: int(basis[i, j]) for i, m in enumerate(monomials) if basis[i, j]})
        below = kernel
    return counts


def lengths(found):
    return Counter(len(generator.terms) for generator in found.generators)


# The counts were computed apart from symtrek. The models of orders 2 and 3 are those of Améndola, Drton,
# Grosdos, Homs and Robeva (arXiv:2112.10875).
@pytest.mark.parametrize(
    ("graph", "orders", "counts"),
    [
        ("1 -> 2", [2, 3], [0, 3, 0]),
        ("1 -> 2 -> 3", [2, 3], [0, 29, 0]),
        ("1 -> 2 -> 3; 1 -> 3", [2, 3], [0, 14, 14, 0]),
        ("1 -> {2 3 4 5}", [2, 3], [0, 557, 0]),
        (DIAMOND, [2, 3], [0, 77, 138]),
        ("1 -> {2 3 4}; 2 -> {3 4}; 3 -> 4", [2, 3], [0, 40, 113]),
        ("1 -> 2 -> 3 -> 1", [2, 3], [0, 0, 12]),
        (st.Graph(pairwise(range(8))), [2, 3], [0, 5502]),
        (factors(2, 6), [2], [0, 0, 5, 0, 6]),
        (factors(2, 7), [2], [0, 0, 35, 0, 21]),
        (factors(3, 8), [2], [0, 0, 0, 14]),
    ],
    ids=str,
)
def test_known_numbers_of_generators(graph, orders, counts):
    found = st.ideal(st.parse_graph(str(graph)), orders, len(counts))
    assert found.counts == dict(enumerate(counts, start=1))
    assert Counter(generator.degree for generator in found.generators) == +Counter(found.counts)


@pytest.mark.parametrize("seed", range(40))
def test_counts_against_plain_linear_algebra(seed):
    source = random.Random(seed)
    orders, most, degree = source.choice([([2], 5, 4), ([2, 3], 3, 3), ([3], 3, 3), ([2, 3, 4], 2, 3)])
    graph = random_graph(source, most)
    found = st.ideal(graph, orders, degree)
    assert found.counts == counts_by_plain_linear_algebra(graph, orders, degree)
    for generator in source.sample(list(found.generators), min(3, len(found.generators))):
        assert st.identity(graph, str(generator)).vanishes and math.gcd(*generator.terms.values()) == 1


@pytest.mark.skipif(not shutil.which("M2"), reason="Macaulay2 is not installed")
def test_against_the_kernel_in_macaulay2(tmp_path):
    source, script = random.Random(1), []
    graphs = [graph for _ in range(60) if (graph := random_graph(source, 4)).is_acyclic]
    # Elimination finishes in a moment only with few parameters.
    questions = [
        (g, k, 4) for g in graphs for k in (2, 3) if st.dimension(g, range(2, k + 1)).parameters <= 9
    ]
    questions = [
        question for question in questions if st.dimension(question[0], range(2, question[1] + 1)).codimension
    ]
    for graph, order, degree in questions:
        script += [
            st.script(st.parametrization(graph, order), "macaulay2"),
            f"K = ideal(0_S) + ideal select((trim kernel parametrization)_*, f -> degree f <= {{{degree}}});",
            st.script(found := st.ideal(graph, range(2, order + 1), degree), "macaulay2"),
            f"print(sub(I, ring K) == K and numgens trim K == {len(found.generators)});",
        ]
    (path := tmp_path / "kernels.m2").write_text("\n".join(script))
    done = subprocess.run(["M2", "--script", path], capture_output=True, text=True, timeout=30, check=True)
    assert done.stdout.split() == ["true"] * len(questions) and len(questions) >= 15


def test_a_determinant_comes_out_as_one():
    """The cubic of Schkoda, Robeva and Drton (arXiv:2408.04907)."""
    (cubic,) = st.ideal(st.parse_graph("L [latent]; L -> {1 2}; 1 -> 2"), [2, 3, 4], 4).generators
    rows = [[C[(*row, *column)] for column in [(1, 1), (1, 2), (2, 2)]] for row in [(1,), (1, 1), (1, 2)]]
    assert cubic.matrix == sympy.Matrix(rows) and sympy.expand(cubic.matrix.det() - cubic.polynomial) == 0
    assert "is det([[C[1,1,1], C[1,1,2], C[1,2,2]], [" in cubic.line
    assert lengths(st.ideal(factors(2, 7), degree=5)) == {6: 35, 12: 21}
    assert all(quartic.matrix.shape == (4, 4) for quartic in st.ideal(factors(3, 8), degree=4).generators)
    assert lengths(st.ideal(st.parse_graph("1 -> 2 -> {3 4}"), [2, 3], 3)).keys() == {2}


def test_every_matrix_has_its_generator_as_determinant():
    collider = st.parse_graph("{1 2} -> {3 4 5}; 3 -> 4")  # its matrices hold the zero C[1,2]
    generators = [*st.ideal(DIAMOND, [2, 3], 3).generators[::7], *st.ideal(collider, degree=4).generators]
    matrices = [(each, matrix) for each in generators if (matrix := each.matrix) is not None]
    assert len(matrices) > 25 and any(0 in list(matrix) for _, matrix in matrices)
    assert all(sympy.expand(matrix.det("laplace") - each.polynomial) == 0 for each, matrix in matrices)


def test_verma_and_the_pentad():
    found = st.ideal(VERMA)
    assert (found.counts, found.covered, found.codimension) == ({1: 0, 2: 0, 3: 0, 4: 1}, 1, 1)
    inner = [C.flattening([1, 2, 3], [1, 2, last]).det() for last in (3, 4)]
    nested = sympy.expand(inner[0] * C[1, 4] - inner[1] * C[1, 3])
    assert found.generators[0].polynomial in (nested, -nested) and lengths(found) == {8: 1}
    (pentad,) = st.ideal(factors(2, 5)).generators
    assert (pentad.degree, len(pentad.terms), pentad.matrix) == (5, 12, None)


def test_a_cycle_of_two_has_one_cubic():
    """The determinant d3 of Drton, Garrote-López, Nikov, Robeva and Wang (arXiv:2507.10767)."""
    found = st.ideal(st.parse_graph("1 -> 2 -> 1"), [2, 3], prove=True)
    rows = [[C[(*row, *column)] for column in [(1, 1), (1, 2), (2, 2)]] for row in [(), (1,), (2,)]]
    expected = sympy.expand(sympy.Matrix(rows).det())
    assert [each.polynomial for each in found.generators] in ([expected], [-expected])
    assert found.evidence == "proved" and found.generators[0].matrix is not None


def test_the_list_does_not_depend_on_the_seed_or_on_the_degree():
    found = st.ideal(DIAMOND, [2, 3], 3)
    assert found == st.ideal(DIAMOND, [3, 2], np.int64(3), seed=7)
    assert found.generators == st.ideal(DIAMOND, [2, 3], 4).generators[: len(found.generators)]


def test_what_is_proved_and_what_is_probable():
    with collecting_error_bounds() as bounds:
        proved = [st.ideal(VERMA, prove=True), st.ideal(VERMA, degree=3), st.ideal(st.parse_graph("1; 2"))]
        assert [each.evidence for each in proved] == ["proved"] * 3 and bounds == []
        probable = st.ideal(VERMA)
    assert (probable.evidence, bounds) == ("probably zero", [probable.error_bound])
    assert probable.to_json()["error_bound"] == "2^-64" and proved[0].to_json()["error_bound"] == "0"
    assert "if so, they generate" in str(probable) and "if so" not in str(proved[0])
    assert all("higher degrees were not searched" in str(each) for each in [*proved, probable])


def test_without_a_degree_the_search_says_why_it_stopped():
    covered = st.ideal(factors(2, 7))
    assert (covered.degree, covered.covered, covered.limit) == (3, 8, None)
    assert "because all degrees of freedom are covered" in str(covered)
    stopped = st.ideal(factors(3, 7), max_terms=1_000)
    assert stopped.covered == 0 and stopped.counts == dict.fromkeys(range(1, stopped.degree + 1), 0)
    assert f"stopped at a limit: degree {stopped.degree + 1}" in str(stopped)
    assert st.ideal(EDGE, degree=60).generators == [] and "no degree has a constraint" in str(st.ideal(EDGE))


def test_a_degree_out_of_reach_is_refused_with_one_that_fits():
    chain = st.Graph(pairwise(range(12)))
    with pytest.raises(st.TooLarge, match=r"degree 4 has [\d,]+ monomials.*max_terms.*degree 2 would fit"):
        st.ideal(chain, [2, 3], 4, max_terms=1_000_000)
    with pytest.raises(st.TooLarge, match=r"would take about [\d,]+ s \(see timeout\); degree \d would fit"):
        st.ideal(factors(3, 8), degree=7, timeout=0.5)
    with pytest.raises(st.TooLarge, match="degree 1 would fit"):
        st.ideal(st.Graph(pairwise(range(250))), degree=2)
    late = run_cli("ideal", VERMA, "--degree", 10**6)
    assert (late.status, late.out) == (3, "") and "would fit" in late.err


@pytest.mark.parametrize(
    "options",
    [{"degree": 0}, {"degree": 2.0}, {"orders": 2}, {"orders": [1]}, {"orders": [10**9]}, {"seed": -1}],
)
def test_bad_questions_are_refused(options):
    with pytest.raises(st.QueryError):
        st.ideal(EDGE, **options)


def test_a_graph_with_nothing_observed_is_refused():
    with pytest.raises(st.QueryError, match="no observed vertex"):
        st.ideal(st.Graph(latent=["L"]))


def test_a_wrongly_lifted_polynomial_is_never_listed(monkeypatch):
    right, calls = lifting._reconstructed, []

    def wrong_at_first(*arguments):
        calls.append(coefficients := right(*arguments))
        return coefficients if len(calls) > 1 else [2 * coefficients[0], *coefficients[1:]]

    expected = st.ideal(VERMA)
    monkeypatch.setattr(lifting, "_reconstructed", wrong_at_first)
    assert st.ideal(VERMA) == expected and len(calls) == 2
    monkeypatch.setattr(lifting, "_reconstructed", lambda residues, *_: [1] * len(residues))
    with pytest.raises(st.Contradiction, match="random points"):
        st.ideal(VERMA)
    monkeypatch.setattr(fresh_points.FreshPoints, "are_nonzero", lambda *_: np.zeros(1, dtype=bool))
    with pytest.raises(st.Contradiction, match="exact expansion"):
        st.ideal(VERMA, prove=True)


@pytest.mark.parametrize(
    ("module", "name", "value"),
    [(search, "_MARGIN_BITS", 29), (search, "_MONOMIALS_AT_ONCE", 50), (relations, "LARGEST_BATCHED", 0)],
)
def test_other_ways_of_computing_give_the_same_ideal(module, name, value, monkeypatch):
    """Several primes, many pieces of work, and FLINT for every block."""
    expected = st.ideal(DIAMOND, [2, 3], 3)
    monkeypatch.setattr(module, name, value)
    found = st.ideal(DIAMOND, [2, 3], 3, prove=True)
    assert (found.counts, lengths(found)) == (expected.counts, lengths(expected))


def test_the_grading_is_taken_modulo_a_prime():
    assert sympy.isprime(grading.MODULUS)


def test_generators_come_lazily_by_degree():
    degrees = search.iter_degrees(EDGE, [0, 1], [2, 3], seconds=1, seed=0, budget=Budget())
    linear, quadrics = islice(degrees, 2)
    assert (len(linear), quadrics.degree) == (0, 2)
    assert next(iter(quadrics)).terms == {((0, 0), (0, 0, 1)): 1, ((0, 1), (0, 0, 0)): -1}


@pytest.mark.parametrize("factors_at_once", [1 << 20, 40])
def test_coverage_is_the_rank_of_the_jacobian(factors_at_once, monkeypatch):
    monkeypatch.setattr(coverage, "_FACTORS_AT_ONCE", factors_at_once)
    assert st.ideal(factors(1, 5), degree=2).covered == 15 - 10
    complete = st.parse_graph("1 -> {2 3 4}; 2 -> {3 4}; 3 -> 4")
    for graph, degree in (complete, 2), (DIAMOND, 2), (st.parse_graph("1 -> 2 -> 3 -> 1; 4"), 3):
        found = st.ideal(graph, [2, 3], degree)
        assert found.covered == covered_by(graph, [each.terms for each in found.generators])
        assert graph != complete or found.covered < found.codimension


def test_results_set_no_traps():
    found = st.ideal(EDGE, [2, 3])
    assert found == pickle.loads(pickle.dumps(found)) == copy.deepcopy(found) != st.ideal(EDGE)
    assert hash(found) == hash(st.ideal(EDGE, [2, 3]))
    with pytest.raises(TypeError, match="read its"):
        bool(found)
    generators = found.generators
    assert generators == list(generators) == [generators[i] for i in (-3, 1, np.int64(2))] == generators[:]
    assert len(set(generators)) == 3 and generators.index(generators[1]) == 1
    for place in (3, -4):
        with pytest.raises(IndexError):
            generators[place]


def test_the_command_agrees_with_the_library():
    graph = st.parse_graph('"a b" -> {x_1 c}; d')
    found, question = st.ideal(graph, [2, 3], 2), ("ideal", graph, "--orders", "2,3", "--degree", 2)
    lines = [generator.line for generator in found.generators]
    assert run_cli(*question) == (0, "\n".join([*lines, found.summary(), ""]), "")
    assert st.identity(graph, lines[-1]).vanishes
    assert run_cli(*question, "--first", 2).out.splitlines()[:3] == [
        *lines[:2],
        f"... and {len(lines) - 2} more",
    ]
    assert json.loads(run_cli(*question, "--json").out) == json.loads(json.dumps(found.to_json()))
    assert run_cli(*question, "--format", "singular").out == st.script(found, "singular") + "\n"
    assert run_cli(*question, "--format", "latex").out == st.latex(found) + "\n"


@pytest.mark.parametrize(
    ("text", "orders", "degree"),
    [
        ('"a\\"b" -> {ξ 3} -> 4', [2, 3], 3),
        ("1 -> 2 -> 3 -> 1", [3], 4),
        ("1; 2", [2], 2),
    ],
)
def test_long_lists_are_written_as_their_generators_are(text, orders, degree, monkeypatch):
    """With determinants, powers, coefficients other than ±1, and names that need quotes."""
    monkeypatch.setattr(polynomial_list, "_TERMS_AT_ONCE", 50)
    graph = st.parse_graph(text)
    found = st.ideal(graph, orders, degree)
    question = ("ideal", graph, "--orders", ",".join(map(str, orders)), "--degree", degree)
    assert run_cli(*question).out.splitlines()[: len(found.generators)] == [g.line for g in found.generators]
    assert json.loads(run_cli(*question, "--json").out) == json.loads(json.dumps(found.to_json()))


def test_a_generator_is_typeset_alike_alone_and_in_a_list():
    generators = st.ideal(st.parse_graph("1 -> 2 -> 3; 1 -> 3"), [2, 3], 3).generators
    pairs = zip(generators, st.latex(generators, mode="math").split(r",\quad "), strict=True)
    written_out = {generator: line for generator, line in pairs if generator.cells is None}
    assert all(line == st.latex(generator, mode="math") + " = 0" for generator, line in written_out.items())
    assert any(max(map(abs, generator.coefficients)) > 1 for generator in written_out)


@pytest.mark.parametrize("few", [0, 20, 10**6])
def test_a_proof_refuses_a_polynomial_that_does_not_vanish(few, monkeypatch):
    """Whether its entries count as short or as long."""
    monkeypatch.setattr(proving, "_FEW_TERMS", few)
    _, quadrics = islice(
        search.iter_degrees(DIAMOND, range(4), [2, 3], seconds=1, seed=0, budget=Budget()), 2
    )
    proving.prove_vanishing(quadrics, Budget(), None)
    quadrics.polynomials.coefficients[-1] *= 2
    with pytest.raises(st.Contradiction, match="not by exact expansion"):
        proving.prove_vanishing(quadrics, Budget(), None)


def test_a_long_list_is_shown_in_part():
    lines = str(st.ideal(st.parse_graph("1 -> 2 -> 3"), [2, 3], 2)).splitlines()
    assert lines[19].endswith(" = 0") and lines[20] == "... and 9 more in .generators"


def test_the_time_between_two_degrees_is_not_counted(monkeypatch):
    question = IdealQuestion(EDGE, [2, 3], 2, prove=True, seed=0, budget=PausingBudget(timeout=30))
    question.next_degree()
    clock, reports = time.perf_counter, []
    monkeypatch.setattr(time, "perf_counter", lambda: clock() + 1000)
    assert len(question.next_degree(lambda *report: reports.append(report))) == 3
    assert reports[-3:] == [(0, 3), (1, 3), (2, 3)]  # the progress of the proof


def test_noise_that_is_shared_with_a_latent_vertex():
    graph = st.parse_graph("1 [latent]; 1 -> 2 -> 3 -> 4; 1 <-> 3")
    assert st.ideal(graph, [2, 3], 2).counts == counts_by_plain_linear_algebra(graph, [2, 3], 2)


def test_a_list_that_is_cut_short_says_so():
    cut = run_cli("ideal", factors(1, 12), "--degree", 2, "--max-terms", 1_000, "--json")
    report = json.loads(cut.out)
    assert (cut.status, report["evidence"], report["degree"]) == (3, "undecided", 1)
    assert "degree 2 was not finished" in report["limit"]


def test_latex_and_jupyter_show_the_question_and_the_evidence():
    found = st.ideal(factors(2, 6), degree=5)
    source = st.latex(found, letters={"C2": "s"})
    assert (
        source.count(r"\det\begin{pmatrix}") == 5 and "s_{12}" in source and r"V_{\mathrm{latent}}" in source
    )
    assert "11 minimal generators up to degree 5" in source and "may hold more generators" in source
    assert "9 more generators" in st.latex(found, first=2)
    assert "minimal generators" in found._repr_mimebundle_()["text/markdown"]
    assert st.latex(st.ideal(EDGE, [2, 3]).generators[2], mode="math").count(r"\mathcal{C}") == 3


@pytest.mark.skipif(not shutil.which("Singular"), reason="Singular is not installed")
def test_singular_finds_the_dimension_of_the_exported_ideal():
    script = (
        st.script(st.ideal(st.parse_graph("1 -> 2 -> 3"), [2, 3]), "singular") + "\ndim(std(I)); size(I);"
    )
    done = subprocess.run(
        ["Singular", "-q"], input=script, capture_output=True, text=True, timeout=60, check=True
    )
    assert done.stdout.split() == ["8", "29"]


def test_a_generator_equals_its_polynomial_however_that_is_given():
    (generator,) = st.ideal(st.parse_graph("1 -> 2 -> 3")).generators
    minor = C[1, 2] * C[2, 3] - C[1, 3] * C[2, 2]
    for same in [minor, minor.as_poly(), C[3, 2] * (C[1, 2] + 1) - C[1, 3] * C[2, 2] - C[2, 3]]:
        assert generator == same and same == generator and [same] == [generator]
    assert all(generator != other for other in [-minor, minor + 1, C[1, 2], 0, None])
    (of_fork,) = st.ideal(st.parse_graph("0 [latent]; 1 <- 2 -> 3")).generators
    (of_other_chain,) = st.ideal(st.parse_graph("1 -> 2 -> 4")).generators
    assert generator == of_fork != of_other_chain and len({generator, of_fork, of_other_chain}) == 2


@pytest.mark.parametrize(
    ("text", "orders"),
    [
        ("1 -> 2 -> 3 -> 1", [3]),
        ("1 -> {2 3}; 2 -> {1 3}; 3 -> 2", [2, 3]),
        ("2 -> 3 -> {2 4}; multi(1, 2, 4)", [3]),
        ("1 -> 2 -> 3; 1 <-> 3", [2, 4]),
    ],
)
def test_new_generators_in_blocks_that_hold_multiples_of_long_ones(text, orders):
    graph = st.parse_graph(text)
    found = st.ideal(graph, orders, 4)
    assert found.counts == counts_by_plain_linear_algebra(graph, orders, 4) and found.counts[4]
    assert st.identity(graph, found.generators[-1]).vanishes


def test_a_binomial_that_follows_from_longer_multiples_is_not_new():
    """The multiples a + c + d and b + c + d give a − b, and with a − c they give b − c."""
    rows = multiples.SparseRows(*np.array([[0, 0, 0, 1, 1, 1], [0, 2, 3, 1, 2, 3], [1] * 6]))
    known = blocks._ByBlock(rows, np.zeros(4, dtype=int), Budget())
    assert known.are_new(0, np.array([1, 2, 2]), np.array([0, 0, 1])) == [False, True, False]


@pytest.mark.parametrize("coefficients", [[3, -2, 15], [30, 15, -10, 6, 1], [997, -1, 500]])
def test_coefficients_are_recovered_from_their_ratios(coefficients):
    residues = [c * pow(coefficients[0], -1, PRIME) % PRIME for c in coefficients]
    assert lifting._reconstructed(residues, PRIME, 10) == coefficients


def test_too_many_multiples_are_refused():
    with pytest.raises(st.TooLarge, match="the list of multiples of degree 4"):
        st.ideal(st.parse_graph("1 -> 2"), [2, 3, 4], 4, max_terms=800)


def test_multiples_of_generators_of_several_degrees_are_separate_rows():
    """In x and y, a quadric has three multiples of degree 4, and each of two cubics has two."""
    quadric = np.array([[1, 1], [0, 0]]), [1, 2]
    cubics = [(np.array([[1, 1, 1], [0, 0, 0]]), [1, 3]), (np.array([[0, 1, 1], [0, 0, 1]]), [1, 5])]
    lists = [PolynomialList.of([quadric], 2), PolynomialList.of(cubics, 3)]
    lower = [multiples.Divisors(each, 2) for each in lists]
    quartics = np.array(list(combinations_with_replacement(range(2), 4)))
    _, found = multiples.multiples_among(quartics, lower, 2, Budget())
    assert sorted(Counter(found.rows.tolist()).values()) == [2] * 7
