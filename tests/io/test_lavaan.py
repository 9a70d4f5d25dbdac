"""The expected graphs are the free parameters of `sem(model, fixed.x = FALSE)` in lavaan 0.7-2."""

import json
from itertools import combinations
from pathlib import Path

import pytest
from reading import read_as_file

from symtrek.cli.inputs import GraphOptions
from symtrek.errors import GraphError, SymtrekWarning
from symtrek.io.read import read_graph
from symtrek.io.text import parse_graph

pytestmark = pytest.mark.filterwarnings("error::symtrek.errors.SymtrekWarning")

PUBLIC = Path(__file__).resolve().parents[3] / "shared" / "lavaan"
EXPECTED = json.loads((PUBLIC / "expected.json").read_bytes()) if PUBLIC.is_dir() else {}

FACTORS = "f =~ a + b; g =~ c + d; h =~ e + i"
LOADINGS = "{f g h} [latent]; f -> {a b}; g -> {c d}; h -> {e i}"


@pytest.mark.parametrize("name", EXPECTED)
def test_public_models(name):
    graph, expected = read_graph(PUBLIC / name), EXPECTED[name]
    assert set(graph.latent) == set(expected["latent"])
    assert set(graph.edges) == set(map(tuple, expected["directed"]))
    pairs = {frozenset(pair) for edge in graph.multidirected for pair in combinations(edge, 2)}
    assert pairs == set(map(frozenset, expected["covary"]))


@pytest.mark.parametrize(
    ("model", "graph"),
    [
        (FACTORS, f"{LOADINGS}; multi(f, g, h)"),
        (f"{FACTORS}; g ~~ f", f"{LOADINGS}; multi(f, g, h)"),
        (f"{FACTORS}; h ~~ 0*f", f"{LOADINGS}; f <-> g <-> h"),
        (f"{FACTORS}; f ~~ 0*g + 0*h; g ~~ 0*h", LOADINGS),
        (f"{FACTORS}; g + h ~ f", f"{LOADINGS}; f -> {{g <-> h}}"),
        (f"{FACTORS}; s =~ f + g", f"{LOADINGS}; s [latent]; s -> {{f g}}; s <-> h"),
        ("f =~ a + b; y ~ f + x", "f [latent]; f -> {a b y}; x -> y"),
        ("y ~ x + z + w", "{x z w} -> y; multi(x, z, w)"),
        ("y ~ x + z + w; x ~~ x", "{x z w} -> y; z <-> w"),
        ("y ~ x + z + w; x ~ 1", "{x z w} -> y; z <-> w"),
        ("y ~ x + z + w; x ~~ z", "{x z w} -> y; x <-> z"),
        ("y ~ z; z ~ y + x", "x -> z -> y -> z"),
        ("y, z ~ x", "x -> {y <-> z}"),
        *[
            (f"y ~ {zero}*x + z", "z -> y; x <-> z")
            for zero in ("0", "-0.0", "(0)", "0e+1", "fixed(0)", "0*a")
        ],
        *[(f"y ~ {free}x", "x -> y") for free in ("NA*", "0?", "start(0)*", "b*", '"b"*', "lower(0)*b*")],
        ("y ~ x; y ~ 0*x", "x; y"),
        ("y ~ a*x + 0*x; z ~ a*x", "x; y <-> z"),
        ("y ~ 0 + x; d := 2*3", "x -> y"),
        ("y ~ x +  # why -> not\n\n z ! a remark\n + w", "{x z w} -> y; multi(x, z, w)"),
        ("f = ~ a + b\ny \u223c f", "f [latent]; f -> {a b y}"),
        ("# my model\nmodel <- ' y ~ x\n z ~ y '\n", "x -> y -> z"),
        ('desc = """\ny ~ x\n"""', "x -> y"),
        ("f =~ 0; y ~ f", "f [latent]; f -> y"),
        ("DEFINE(latent) f\ny ~ b*f\nSTART(1.5) b", "f [latent]; f -> y"),
        ("latent: f\ny ~ f", "f [latent]; f -> y"),
    ],
)
def test_model_means(model, graph):
    assert read_as_file(model) == parse_graph(graph)


def test_a_model_can_be_the_argument_of_a_command():
    assert GraphOptions().load("y~x") == parse_graph("x -> y")


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ("y ~ 0.5*x; z ~ y", r"fixed value is not used.*y ~ 0.5\*x"),
        ("y ~ 1e-400*x; z ~ y", "fixed value"),
        ("y ~ (1/3)*x; z ~ y", "fixed value"),
        ("y ~ x; z ~ y; y ~~ 0*y", r"fixed value.*y ~~ 0\*y"),
        ("y ~ b*x; z ~ b*y", "equality, is not used;.*: the label b"),
        ('y ~ x; z ~ equal("y~x")*y', "equality"),
        ("y ~ a*x; z ~ b*y; a == 2*b", r"a == 2\*b"),
        ("y ~ a*x; z ~ y; a > 0", "a > 0"),
        ("y ~ a*x; z ~ y\nCONSTRAINT(a > 0)", "CONSTRAINT"),
    ],
)
def test_a_restriction_that_the_graph_cannot_hold_gets_a_note(model, message):
    with pytest.warns(SymtrekWarning, match=message):
        assert read_as_file(model) == parse_graph("x -> y -> z")


def test_a_single_indicator_gets_a_note():
    with pytest.warns(SymtrekWarning, match="only indicator.*: a"):
        assert read_as_file("f =~ a") == parse_graph("f [latent]; f -> a")


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        ("group: 1\ny ~ x", "line 1: 'group: 1' starts a group"),
        ("y ~ x\nlevel: 2\ny ~ z", "line 2: 'level: 2' starts a level"),
        ("y ~ c(a, b)*x", "several groups"),
        ("y ~ c(0, NA)*x", "several groups"),
        ("f <~ a + b", "operator <~ defines a composite"),
        ("y ~ x\ny | t1", r"line 2: the operator \| gives thresholds"),
        ("y ~*~ y", r"operator ~\*~"),
        ("y ~ x + z + x:z", "'x:z' is an interaction"),
        ('efa("e")*f + efa("e")*g =~ a + b + c', r"efa\(\) makes"),
        ('y ~ rv("s")*x', "random slope"),
        ("y ~ x\nDEFINE(ordinal) y", "ordinal"),
        ("y ~ x z", "expected a variable, got 'x z'"),
        ("y ~ x\n z", "line 2: expected a formula"),
        ("y ~ x - z", "expected a variable"),
        ("y ~ log(x)", "expected a variable"),
        ("y ~ x +", "a variable is missing"),
        ("y ~ x +\nz ~ y", "two operators"),
        ("y ~ (0*x", "brackets"),
        ("y ~ x\nx -> z", "line 2: 'x -> z' is not lavaan syntax"),
        ("y ~~ x; x ~~ 0*y", "both as zero and otherwise"),
        ("y ~ 0*x; y ~ NA*x", "both as zero and otherwise"),
        ("y ~ y", "self-loops"),
    ],
)
def test_what_changes_the_model_is_refused_by_name(model, cause):
    with pytest.raises(GraphError, match=cause):
        read_as_file(model)


def test_zeros_do_not_split_the_default_covariances_past_the_limit():
    model = "; ".join(f"a{i} + b{i} ~ x; a{i} ~~ 0*b{i}" for i in range(40))
    with pytest.raises(GraphError, match="limit of 10,000 edges"):
        read_as_file(model, max_edges=10_000)


@pytest.mark.parametrize(
    ("model", "text"),
    [
        ("m ~ a*x; y ~ b*m + c*x; c == 0", "x -> m -> y"),
        ("m ~ a*x; y ~ b*m + c*x; 0.0 == c; a == c", "m -> y; x"),
        ('m ~ 0*x; y ~ m + equal("m ~ x")*x', "m -> y; x"),
        (f"{FACTORS}; f ~~ r*g + r*h; r == 0", f"{LOADINGS}; g <-> h"),
    ],
)
def test_a_parameter_that_is_constrained_to_zero_is_no_edge(model, text):
    assert read_as_file(model, "model.lav") == parse_graph(text)


@pytest.mark.parametrize("constraint", ["ab == 0", "v == 0", "a == b", "a == 1", "a + b == 0"])
def test_an_equality_that_removes_no_edge_gets_a_note(constraint):
    model = f"m ~ a*x; y ~ b*m; y ~~ v*y; ab := a*b; {constraint}"
    with pytest.warns(SymtrekWarning, match="is not used") as notes:
        assert read_as_file(model, "model.lav") == parse_graph("x -> m -> y")
    assert str(notes[0].message).endswith(constraint)
