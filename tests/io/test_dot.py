import pygraphviz
import pytest
from hypothesis import given
from hypothesis import strategies as st

from symtrek.errors import GraphError, SymtrekWarning
from symtrek.graphs.graph import Graph
from symtrek.io.text import parse_graph

pytestmark = pytest.mark.filterwarnings("error::symtrek.errors.SymtrekWarning")


@pytest.mark.parametrize(
    ("dot", "text"),
    [
        ('/* x */ strict DiGraph "G" { rankdir=LR; node [shape=box]; a -> b [label="x;]"] }', "a -> b"),
        ("digraph { a -> b [dir=both, style=dashed] }", "a <-> b"),
        ("digraph { a -> b [dir=back] }", "b -> a"),
        ("digraph { edge [bidirected=true]; a -> b }", "a <-> b"),
        ("digraph { a -> b [penwidth=1e-5, weight=2.5E+3] }", "a -> b"),
        (
            "digraph { subgraph s { node [latent=true]; L } b; subgraph s { M } {L M} -> a }",
            "{L M} [latent]; {L M} -> a; b",
        ),
        ("digraph { a -> b; b -> a }", "a -> b -> a"),
        ("digraph { a [l=3]; b [u=1, s=2]; a -> b }", "a -> b"),
        ("digraph { L [hidden=True]; L -> a }", "L [latent]; L -> a"),
        ("digraph { a -> b [dir=both arrowtail=none arrowhead=tee] }", "a -> b"),
        ("digraph { a -> b [dir=both][arrowhead=none] }", "b -> a"),
        ("graph { a -- b [dir=forward] }", "a -> b"),
        ("digraph { a -> b; { edge [dir=both]; b -> c; c -> d [dir=forward] } d -> e }", "a->b<->c->d->e"),
        ("digraph { a; node [latent=true]; L -> a; M [latent=false] }", "L [latent]; L -> a; M"),
        ('digraph { U [observed="no", style=dashed]; U -> a }', "U [latent]; U -> a"),
        ("digraph { a:out:s -> b:n; b [label=<<b>x</b> &gt; 1>] }", "a -> b"),
        ("digraph { a, b -> c, d }", "{a b} -> {c d}"),
        ("digraph { subgraph s { a } subgraph s { b } -> c }", "{a b} -> c"),
        ('digraph { "a" + "b" -> "c\\\nd" -> -1.5 -> "e\\n\\"" }', r'ab -> cd -> "-1.5" -> "e\\n\""'),
        ("digraph { a <-> b; multi(a, b, c) }", "a <-> b; multi(a, b, c)"),
    ],
)
def test_dot_means(dot, text):
    assert parse_graph(dot) == parse_graph(text)


@pytest.mark.parametrize(
    ("dot", "cause"),
    [
        ("graph {\na -- b }", "line 2: the edge between a and b is undirected"),
        ("digraph { a -> b [dir=none] }", "undirected"),
        ("digraph { edge [arrowhead=none]; a -> b }", "undirected"),
        ("digraph { a -> b [dir=both, arrowtail=odot] }", "circle mark"),
        ("digraph { a -> b [dir=sideways] }", "dir must be"),
        ("digraph {\n a [latent=maybe] }", "line 2: for the vertex a, latent must be true or false"),
        ("digraph { a [label=<x] }", "never closed"),
        ("digraph {" + "subgraph {" * 500, "limit of 100"),
    ],
)
def test_dot_is_refused_with_the_cause(dot, cause):
    with pytest.raises(GraphError, match=cause):
        parse_graph(dot)


@pytest.mark.parametrize(
    ("dot", "message"),
    [
        ("digraph { 0 -> 1; 1 -> 0 [style=invis] }", "invisible.*1 -> 0"),
        ("digraph { 0 -> 1; 0 [style=dashed] }", "latent=true.*: 0"),
        ("digraph { 0 [shape=circle]; node [shape=box]; 0 -> 1 }", "circle among boxes.*: 0$"),
        ("digraph { 0 -> 1 0 }", "word beside an edge"),
        ("digraph { 0 -> 1; 1 = 0 }", "key = value"),
        ("digraph { 0 [label=1]; 1 [label=2]; 0 -> 1 }", "not by its label"),
    ],
)
def test_a_drawing_that_may_mean_more_gets_a_note(dot, message):
    with pytest.warns(SymtrekWarning, match=message):
        assert parse_graph(dot) == Graph([(0, 1)])


def test_a_graph_without_edges_gets_a_note():
    with pytest.warns(SymtrekWarning, match="no edge"):
        assert parse_graph("digraph { a b }") == Graph(vertices=["a", "b"])


def operands(layer):
    vertex = st.sampled_from([f"a{layer}", f'"b {layer}"', f"{layer}", f"c{layer}:n", f'"d\\"{layer}"'])
    several = st.lists(vertex, min_size=1, max_size=3)
    return vertex | several.map(", ".join) | several.map(lambda names: f"subgraph {{ {' '.join(names)} }}")


chains = st.tuples(
    operands(1), operands(2), operands(3), st.sampled_from(["", "[dir=both]", "[dir=forward]"])
)
statements = st.recursive(
    chains.map(lambda parts: "{} -> {} -> {} {}".format(*parts))
    | st.sampled_from(["edge [dir=both]", "edge [dir=forward]", "node [latent=true]", "a2 [latent=false]"]),
    lambda inner: st.lists(inner, max_size=4).map(lambda lines: "{ " + "\n".join(lines) + " }"),
    max_leaves=6,
)


@given(st.lists(statements, max_size=4))
def test_graphviz_reads_the_same_graph(lines):
    dot = "digraph { x -> y; " + "; ".join(lines) + " }"
    theirs = pygraphviz.AGraph(string=dot)
    edges = {True: [], False: []}
    for edge in theirs.edges():
        edges[edge.attr.get("dir") == "both"].append(tuple(map(str, edge)))
    latent = [str(node) for node in theirs.nodes() if node.attr.get("latent") == "true"]
    assert parse_graph(dot) == Graph(edges[False], edges[True], map(str, theirs.nodes()), latent)
