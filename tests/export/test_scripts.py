"""The scripts, run by the real programs."""

import json
import random
import subprocess
from fractions import Fraction
from functools import cache
from itertools import combinations, pairwise

import pytest
from support import complete_dag, needs, run_cli

import symtrek as st
from symtrek.export.scripts.common import Variable, parameters_of

NAMES = ["pi", "l", "R", "x_1", "x", "1_y", 'a"; exit 1; "', "a\\", "é 变", "two\nlines", "007", 7, "-- //"]
FACTOR = st.parse_graph("L [latent]; L -> {1 2 3 4}")
# GraphicalModels remembers a ring by its vertices alone, so no two of these have the same ones.
# Its `trekSeparation` does not finish on every graph: not on 10 -> 2 -> 9 -> 1 with 9 <-> 10 <-> 1.
MIXED = [
    "1 -> 2 -> 3 -> 4; 1 -> 3; 2 <-> 4",
    "1 -> 3; 2 -> 3; 3 -> 5; 1 <-> 2",
    "6 -> 1; 6 -> 2; 6 -> 3; 1 <-> 2",
    "1 -> 2 -> 3 -> 10; 1 <-> 10; 1 <-> 3",
    "a -> b; b -> C; C -> x10; b <-> C; x10 <-> a",
]


@cache
def polynomials():
    named = st.Graph(pairwise(NAMES), [NAMES[:3]])
    return [
        *map(st.Polynomial.of, [0, -3, Fraction(1, 2), 1 - st.lam(1, 2) ** 2 / 3]),
        st.cumulants(complete_dag(6)).det([5, 6], [4, 6], [4, 5]).head(1200) * Fraction(2**70, 3)
        + Fraction(1, 2),
        st.cumulants(named)[NAMES[-1], NAMES[-2], NAMES[2]],
        st.cumulants(named)[NAMES[-1], NAMES[-1]],
        -st.moments(complete_dag(3))[2, 2, 3, 3],
        st.cumulants(st.Graph(pairwise(range(150))))[0, 149],
    ]


def point_for(polynomials):
    generator = random.Random(0)
    return {parameter: generator.randrange(2, 100) for parameter in parameters_of(polynomials)}


def output_of(command, folder, source):
    path = folder / "script"
    path.write_text(source, encoding="utf-8")
    done = subprocess.run(
        [*command, path], capture_output=True, encoding="utf-8", stdin=subprocess.DEVNULL, timeout=120
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


def macaulay2(folder, source):
    return output_of(["M2", "--script"], folder, source)


def singular(folder, source):
    return output_of(["Singular", "-q", "--no-rc", "--no-warn"], folder, source + "\nquit;")


def python(source):
    names = {}
    exec(source, names)
    return names


def test_sympy_gets_the_same_polynomial():
    huge = [
        st.Polynomial.of(st.lam(1, 2)) * 3**10_000,
        st.cumulants(st.Graph(pairwise(range(1500))))[0, 1499],
    ]
    for polynomial in [*polynomials(), *huge]:
        same = python(st.script(polynomial, "sympy"))["f"] == polynomial.to_sympy()
        assert same


@pytest.mark.parametrize("moments", [False, True])
def test_sympy_gets_the_entries(moments):
    graph = st.Graph([(7, "x_1"), ("x_1", "it's")], latent=[7])
    found = python(st.script(st.parametrization(graph, 4, moments=moments), "sympy"))["parametrization"]
    assert len(found) == 3 + 4 + 5
    for entry, value in found.items():
        assert st.expand(graph, entry) == value
    assert (st.N if moments else st.C)["it's", "x_1"] in found


@needs("M2")
def test_macaulay2_gets_the_same_values(tmp_path):
    source, expected = "l = 1; p = 2; q = 3;\n", []
    for polynomial in polynomials():
        point = point_for([polynomial])
        source += st.script(polynomial, "macaulay2")
        source += f"\nprint toString (map(QQ, R, {{{str(list(point.values()))[1:-1]}}})) f;\n"
        expected.append(str(polynomial.evaluate(point)))
    source += st.script(st.parametrization(FACTOR), "macaulay2")
    source += """
        I = kernel parametrization; use S;
        print(I == ideal(s_(1,2)*s_(3,4) - s_(1,3)*s_(2,4), s_(1,2)*s_(3,4) - s_(1,4)*s_(2,3)));
    """
    source += st.script(st.parametrization(st.Graph([(1, 2)]), 3), "macaulay2")
    source += "\nprint toString parametrization(s_(1,1,2)*s_(1,1) - s_(1,1,1)*s_(1,2));"
    assert macaulay2(tmp_path, source) == [*expected, "true", "0"]


@needs("Singular")
def test_singular_gets_the_same_values(tmp_path):
    source, expected = "", []
    for polynomial in polynomials():
        point = point_for([polynomial])
        source += st.script(polynomial, "singular")
        source += f"\nmap at = R, ideal({str(list(point.values()) or [0])[1:-1]}); at(f); kill R;\n"
        expected.append(str(polynomial.evaluate(point)))
    source += st.script(st.parametrization(FACTOR), "singular")
    source += """
        setring S; ideal I = std(kernel(R, parametrization));
        ideal J = std(ideal(s_1_2*s_3_4 - s_1_3*s_2_4, s_1_2*s_3_4 - s_1_4*s_2_3));
        size(reduce(I, J)) + size(reduce(J, I)); kill R, S;
    """
    source += st.script(st.parametrization(st.parse_graph("1 -> 2; 3"), 3, moments=True), "singular")
    source += "\nsetring S; poly g = m_1_1_2*m_1_1 - m_1_1_1*m_1_2 + m_3_3_3; setring R; parametrization(g);"
    assert singular(tmp_path, source) == [*expected, "0", "q_3_3_3"]


@pytest.fixture(scope="module")
def graphical_models(tmp_path_factory):
    """For each graph: whether the package has the same parametrization, and its trek separations."""
    source = 'needsPackage "GraphicalModels";\n'
    for graph in map(st.parse_graph, MIXED):
        directed, bidirected = (
            json.dumps(edges).translate(str.maketrans("[]", "{}"))
            for edges in (graph.edges, graph.multidirected)
        )
        source += f"""
            G = mixedGraph(digraph {directed}, bigraph {bidirected});
            theirs = gaussianRing G; M = gaussianParametrization theirs; Sigma = covarianceMatrix theirs;
            {st.script(st.parametrization(graph), "macaulay2")}
            -- `sub` goes by the names of the variables, so this compares those too.
            print(entries sub(parametrization sub(Sigma, S), theirs) == entries M);
            print toExternalString trekSeparation G;
        """
    lines = macaulay2(tmp_path_factory.mktemp("m2"), source)
    separations = [json.loads(line.translate(str.maketrans("{}", "[]"))) for line in lines[1::2]]
    return dict(zip(MIXED, zip(lines[::2], separations, strict=True), strict=True))


@needs("M2")
def test_against_graphical_models(graphical_models):
    """`gaussianParametrization` is the same map, and `trekSeparation` gives the same vanishing minors."""
    vanishing = 0
    for text, (same, statements) in graphical_models.items():
        graph = st.parse_graph(text)
        assert same == "true", text
        for a, b, cut_a, cut_b in statements:
            assert st.is_separator(graph, [a, b], [cut_a, cut_b])
        statements = statements + [[b, a, cut_b, cut_a] for a, b, cut_a, cut_b in statements]
        for size in range(1, len(graph.vertices) + 1):
            for rows in combinations(graph.vertices, size):
                for columns in combinations(graph.vertices, size):
                    separated = any(
                        {*rows} <= {*a} and {*columns} <= {*b} and len(cut_a + cut_b) < size
                        for a, b, cut_a, cut_b in statements
                    )
                    assert st.cumulants(graph).det(rows, columns).is_zero == separated, (text, rows, columns)
                    vanishing += separated
    assert vanishing > 10


def test_different_names_give_different_identifiers():
    names = ["a", "_", "a_", "_a", "__", "5f", "__5f__", "a_5f", " "]
    identifiers = [Variable("l", (tail, head)).identifier for tail in names for head in names]
    assert len(set(identifiers)) == len(identifiers) and all(map(str.isidentifier, identifiers))


def test_the_commands():
    assert run_cli("expand", "1 -> 2", 1, 2, "--format", "macaulay2").out.endswith("f = l_(1,2)*p_(1,1);\n")
    assert run_cli("parametrize", "1 -> 2").out == "C[1,1] = ε₁₁\nC[1,2] = λ₁₂ε₁₁\nC[2,2] = λ₁₂²ε₁₁ + ε₂₂\n"
    found = python(run_cli("parametrize", "1 -> 2", "--order", 3, "--format", "sympy").out)["parametrization"]
    assert found[st.C[1, 2, 2]] == st.lam(1, 2) ** 2 * st.eps(1, 1, 1)
    listed = json.loads(run_cli("parametrize", "1 -> 2", "--moments", "--json").out)["entries"]
    assert listed[1] == {"index": [1, 2], "polynomial": {"terms": 1, "text": "lambda_1_2*phi_1_1"}}


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ([complete_dag(30), "--order", 12], 3, "30 vertices up to order 12"),
        (["1 -> 2", "--order", 10**9], 3, "too large"),
        ([complete_dag(5), "--order", 3, "--max-terms", 200], 3, "--max-terms"),
        (["1 -> 2", "--order", 1], 2, "--order"),
        (["L [latent]"], 2, "observed vertex"),
    ],
)
def test_refusals(arguments, status, message):
    result = run_cli("parametrize", *arguments)
    assert (result.status, result.out) == (status, "") and message in result.err


def test_bad_arguments():
    with pytest.raises(st.QueryError, match="macaulay2, singular, sympy"):
        st.script(st.Polynomial.of(1), "maple")
    with pytest.raises(st.QueryError, match="got Graph"):
        st.script(FACTOR, "sympy")


CYCLES = st.parse_graph("1 -> 2 -> 1; 2 -> 3 -> 4 -> 3")
SPIRTES = st.parse_graph("1 -> 3; 2 -> 4; 3 -> 4; 4 -> 3")


@pytest.mark.parametrize("system", ["macaulay2", "singular"])
def test_a_polynomial_or_a_fraction_can_be_pasted_back(system):
    for value in *polynomials(), st.cumulants(CYCLES)[1, 4]:
        weights = [p.names for p in value.parameters if p.kind == "lam"]
        noise = [p.names for p in value.parameters if p.kind != "lam"]
        graph = st.Graph(weights, [set(v) for v in noise if len(set(v)) > 1], [v[0] for v in noise])
        assert st.expand(graph, st.script(value, system)) == value


@pytest.mark.parametrize("system", ["macaulay2", "singular"])
def test_an_ideal_can_be_pasted_back(system):
    graph = st.Graph([("L", name) for name in NAMES[3:8]], latent=["L"])
    text = st.script(st.constraints(graph, disjoint=True), system)
    assert st.identity(graph, text).headline == "each of the 15 expressions vanishes (proved)"
    other = st.identity(st.Graph([*graph.edges, (NAMES[3], NAMES[4])]), text)
    assert other.vanishes is False and st.identity(other.graph, other.expression).vanishes is False
    assert st.identity(graph, st.script(st.constraints(graph, size=1), system)).vanishes is True


@needs("M2")
def test_macaulay2_takes_constraints_and_fractions(tmp_path):
    source = run_cli("constraints", FACTOR, "--disjoint", "--format", "macaulay2").out
    source += "print(numgens I, codim I, numgens S); print toString I;\n"
    source += st.script(st.cumulants(CYCLES)[1, 2], "macaulay2") + "\nprint toString f;\n"
    source += st.script(st.parametrization(st.parse_graph("1 -> 2 -> 1; 3")), "macaulay2")
    counts, ideal, fraction, kernel = macaulay2(tmp_path, source + "\nprint numgens kernel parametrization")
    assert (counts, kernel) == ("(3, 2, 10)", "2")  # the kernel has the two covariances with 3
    assert st.identity(FACTOR, ideal).vanishes is True
    assert st.expand(CYCLES, fraction) == st.cumulants(CYCLES)[1, 2]


@needs("M2")
def test_what_macaulay2_prints_can_be_pasted_back_whatever_the_names(tmp_path):
    names = [*NAMES, "R&D cost", "log(y)", "f(a,b)", "g(h(x))", "a,b", "a", "b", "1)", " x", "-1", "a__2c__b"]
    graph = st.Graph(pairwise(names))
    entry = st.cumulants(graph)[names[0], names[-1]] + st.cumulants(graph)[names[-1], names[-1]]
    source = st.script(entry, "macaulay2")
    (printed,) = macaulay2(tmp_path, source + "\nprint toString f;")
    assert st.expand(graph, printed) == st.expand(graph, source) == entry
    assert 'l_("R&D cost","log(y)")' in source


@needs("Singular")
def test_singular_takes_constraints_and_fractions(tmp_path):
    source = st.script(list(st.constraints(FACTOR, disjoint=True)), "singular") + "\ndim(std(I)); I;\n"
    dimension, *ideal = singular(tmp_path, source)
    assert (dimension, len(ideal)) == ("8", 3)
    assert st.identity(FACTOR, "\n".join(ideal)).vanishes is True
    entry = st.cumulants(CYCLES)[1, 4]
    above, below = singular(tmp_path, st.script(entry, "singular") + "\nf; denominator_of_f;")
    assert st.expand(CYCLES, f"({above})/({below})") == entry
    source = st.script(st.parametrization(SPIRTES), "singular")
    kernel = singular(tmp_path, source + "\nsetring S; ideal I = kernel(R, parametrization); dim(std(I)); I;")
    assert kernel[0] == "8" and st.identity(SPIRTES, "\n".join(kernel[1:])).vanishes is True


@needs("Singular")
def test_singular_is_told_of_high_exponents(tmp_path):
    power = st.cumulants(st.Graph(pairwise(range(40))))[0, 39] ** 100_000
    assert singular(tmp_path, st.script(power, "singular") + "\ndeg(f);") == [str(40 * 100_000)]
    with pytest.raises(st.QueryError, match="exponents up to"):
        st.script(power**100_000, "singular")


def test_sympy_takes_constraints_and_fractions():
    listed = list(st.constraints(FACTOR, disjoint=True))
    assert python(st.script(listed, "sympy"))["I"] == [constraint.polynomial for constraint in listed]
    entry = st.cumulants(CYCLES)[1, 4]
    assert python(st.script(entry, "sympy"))["f"] == entry
