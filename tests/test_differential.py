"""A short differential run, and planted faults that it must notice. `differential.py` makes the long one."""

import math
import random
from collections import Counter

import differential
import pytest
import sympy
from cross_checks.case import names
from cross_checks.identification import SINGULAR_PRIME, by_singular
from cross_checks.plain_model import RATIONALS, Field, Point, indices
from support import literal_graph, needs

import symtrek as st
from symtrek import reference

# For each kind, the cases to run with seed 0, and what some of them must have besides a cycle.
SHORT_RUN = {
    "minor": (range(40), ["nonzero", "moments", "mixed"]),
    "expansion": (range(3, 12), ["nonzero", "moments"]),
    "identity": (range(25), ["zero", "in SymPy"]),
    "rank": (range(12), ["below full rank"]),
    "constraints": (range(3, 12), ["with constraints", "latent"]),
    "compare": (range(23, 28), ["told apart by a minor", "by another polynomial"]),
    "dimension": (range(15), ["below both counts", "latent"]),
    "ideal": (range(14, 19), ["of degree 3 or more", "latent"]),
    "identify": (range(58, 63), ["with a formula", "with a polynomial", "latent"]),
    "larger-dimension": (range(4), ["latent"]),
    "larger-ideal": ([5, 8], ["of degree 3 or more", "latent"]),
    "larger-identify": ([0, 1, 4, 7], ["with a formula", "latent"]),
}


@pytest.mark.parametrize("kind", differential.CHECKS)
def test_symtrek_agrees_with_the_plain_computation(kind):
    numbers, properties = SHORT_RUN[kind]
    cases = [differential.run_case(kind, 0, number) for number in numbers]
    assert [str(case) for case in cases if case.wrong] == []
    assert set(sum((case.counts for case in cases), Counter())) >= {"cyclic", *properties}


def test_the_plain_model_and_its_jacobian_follow_the_reference():
    graph = st.parse_graph("1 -> 2 -> 3 -> 2; 1 <-> 3")
    at, literal = Point(graph, random.Random(0), RATIONALS), literal_graph(graph)
    parameters = [("lam", *edge) for edge in at.weights] + [("eps", *index) for index in at.noise(3)]
    values = [sympy.QQ(int(at.parameter(kind, tuple(index)))) for kind, *index in parameters]
    ring, *symbols = sympy.ring([f"p{i}" for i in range(len(parameters))], sympy.QQ)

    def in_ring(polynomial):
        terms = polynomial.items()
        return sum(
            c * math.prod((symbols[parameters.index(p)] for p in term), start=ring.one) for term, c in terms
        )

    by_weights, by_noise = at.jacobian([3])
    below = in_ring(reference.denominator(literal, 3))
    for index, *row in zip(indices(at.vertices, [3]), *by_weights.values(), *by_noise, strict=True):
        above = in_ring(reference.entry(literal, index))
        derivatives = [(above.diff(x) * below - above * below.diff(x))(*values) for x in symbols]
        assert str(at.entry(index)) == str(above(*values) / below(*values))
        assert list(map(str, row)) == [str(derivative / below(*values) ** 2) for derivative in derivatives]


@needs("Singular")
@pytest.mark.parametrize(
    ("text", "count"),
    [("1 -> 2 -> 3; 2 <-> 3", 1), ("1 -> 2 -> 3 -> 1", 2), ("1 -> 2; 1 <-> 2", math.inf)],
    ids=["instrument", "cycle", "bow"],
)
def test_singular_gives_the_known_numbers_of_solutions(text, count):
    graph = st.parse_graph(text)
    at = Point(graph, random.Random(0), Field(SINGULAR_PRIME))
    assert by_singular(at, [2], [], [{names(graph.edges[-1]): 1}]) == [count]


class Altered:
    """An answer in which some attributes are wrong."""

    def __init__(self, original, **changes):
        vars(self).update(changes, original=original)

    def __getattr__(self, name):
        return getattr(self.original, name)

    def __str__(self):
        return vars(self).get("printed") or str(self.original)


def plus_one(attribute):
    return lambda found: Altered(found, **{attribute: getattr(found, attribute) + 1})


def setting(**changes):
    return lambda found: Altered(found, **changes)


def in_each(attribute, fault):
    return lambda found: Altered(found, **{attribute: list(map(fault, getattr(found, attribute)))})


def in_edges(status, fault):
    return in_each("edges", lambda edge: fault(edge) if edge.status == status else edge)


def in_json(key):
    return lambda found: Altered(
        found, to_json=lambda: found.to_json() | {key: found.to_json()[key] + " + 1"}
    )


def without_signs(generator):
    return Altered(generator, terms={monomial: abs(c) for monomial, c in generator.terms.items()})


IDEAL, IDENTIFY, CONSTRAINTS = ("ideal", 25), ("identify", 60), ("constraints", 8)
BY_MINOR, BY_POLYNOMIAL = ("compare", 23), ("compare", 27)
# The case, the function whose answer is spoilt, how it is spoilt, and the comparison that must fail.
FAULTS = [
    (("expansion", 5), "text", lambda text: text.replace("λ", "2·λ", 1), "text"),
    (("identity", 0), "identity", setting(vanishes=False), "vanishes"),
    (("identity", 0), "expand", lambda found: found + 1, "expansion"),
    (("rank", 6), "rank", plus_one("value"), "rank"),
    (("rank", 6), "rank", lambda found: Altered(found, rows=[0] * found.value), "nonzero minor"),
    (CONSTRAINTS, "constraints", lambda found: list(found)[1:], "none missing"),
    (CONSTRAINTS, "constraints", lambda found: list(found) * 2, "each once"),
    (CONSTRAINTS, "constraints", lambda found: map(setting(sides=[[1, 8], [1, 8]]), found), "all vanish"),
    (CONSTRAINTS, "constraints", lambda found: map(plus_one("polynomial"), found), "polynomial"),
    (
        CONSTRAINTS,
        "constraints",
        lambda found: map(setting(separator=Altered(None, sets=[[5, 8], []])), found),
        "separator",
    ),
    (BY_MINOR, "compare", setting(searched={2: 4, 3: 4}), "same minors"),
    (BY_MINOR, "compare", setting(differ=False), "differ"),
    (BY_MINOR, "compare", setting(differ=False, polynomial=None), "range"),
    (BY_POLYNOMIAL, "compare", setting(degrees={3: 2}), "same polynomials"),
    (
        BY_POLYNOMIAL,
        "compare",
        lambda found: Altered(found, vanishes_on=1 - found.vanishes_on),
        "vanishes on one only",
    ),
    (BY_POLYNOMIAL, "compare", in_each("dimensions", plus_one("value")), "dimensions"),
    (("dimension", 0), "dimension", plus_one("value"), "dimension"),
    (("dimension", 0), "dimension", plus_one("parameters"), "parameters"),
    (("dimension", 0), "dimension", plus_one("codimension"), "codimension"),
    (IDEAL, "ideal", in_each("generators", without_signs), "vanishes"),
    (IDEAL, "ideal", lambda found: Altered(found, generators=list(found.generators)[:-1]), "complete"),
    (IDEAL, "ideal", lambda found: Altered(found, generators=list(found.generators) * 2), "minimal"),
    (IDEAL, "ideal", setting(counts={}), "counts"),
    (IDEAL, "ideal", plus_one("covered"), "covered"),
    (IDEAL, "ideal", plus_one("codimension"), "codimension"),
    (IDEAL, "ideal", in_each("generators", setting(printed="C[1,2]")), "text"),
    (IDEAL, "ideal", in_each("generators", plus_one("polynomial")), "SymPy"),
    (IDEAL, "ideal", in_each("generators", setting(matrix=sympy.eye(2))), "matrix"),
    (IDENTIFY, "identify", in_edges("identified", in_json("formula")), "formula as text"),
    (IDENTIFY, "identify", in_edges("identified", plus_one("formula")), "formula in SymPy"),
    (
        IDENTIFY,
        "identify",
        lambda found: Altered(found, printed=str(found).replace(" = ", " = -")),
        "printed equation",
    ),
    (IDENTIFY, "identify", in_edges("finite", in_json("polynomial")), "polynomial"),
    (IDENTIFY, "identify", in_edges("finite", setting(status="not identified")), "status of an edge"),
    (IDENTIFY, "identify", setting(status="identified"), "status"),
    (IDENTIFY, "identify", plus_one("dimension"), "dimension"),
    pytest.param(
        IDENTIFY,
        "identify",
        in_edges("finite", plus_one("solutions")),
        "number of solutions",
        marks=needs("Singular"),
    ),
]


@pytest.mark.parametrize(("case", "function", "fault", "comparison"), FAULTS)
def test_a_wrong_answer_is_noticed(monkeypatch, case, function, fault, comparison):
    kind, number = case
    answer = getattr(st, function)
    monkeypatch.setattr(st, function, lambda *question, **options: fault(answer(*question, **options)))
    assert comparison in differential.run_case(kind, 0, number).wrong


@pytest.mark.parametrize("number", [3, 4], ids=["acyclic", "cyclic"])
def test_a_minor_that_differs_from_the_reference_is_noticed(monkeypatch, number):
    monkeypatch.setattr(reference, "minor", lambda *_: {(): 1})
    assert differential.run_case("minor", 0, number).wrong.keys() >= {"polynomial", "point"}


def test_an_expansion_with_the_wrong_value_is_noticed(monkeypatch):
    expand = st.Tensor.det
    monkeypatch.setattr(st.Tensor, "det", lambda *question: -expand(*question))
    assert "value" in differential.run_case("expansion", 0, 3).wrong


def test_a_disagreement_is_printed_on_a_shrunk_graph(monkeypatch, capsys):
    dimension = st.dimension

    def wrong_on_cycles(graph, *question, **options):
        found = dimension(graph, *question, **options)
        return Altered(found, value=found.value + (not graph.is_acyclic))

    monkeypatch.setattr(st, "dimension", wrong_on_cycles)
    assert differential.main(["--kinds", "dimension", "--cases", "1"]) == 1
    assert 'dimension 0 0, on "8 [latent]; 4 -> 6; 6 -> 4; 1; 2; 3; 5; 7"' in capsys.readouterr().out
