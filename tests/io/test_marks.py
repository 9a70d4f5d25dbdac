"""Marks of latent vertices and kinds of edge mean the same in every format, and are never passed over."""

import networkx as nx
import pytest
from reading import read_as_file

from symtrek.errors import GraphError, SymtrekWarning
from symtrek.graphs.graph import Graph
from symtrek.io.text import parse_graph

pytestmark = pytest.mark.filterwarnings("error::symtrek.errors.SymtrekWarning")


def with_edge(key, value):
    """Readers of one edge from a to b that has this attribute."""
    return [
        lambda: parse_graph(f'a -> b [{key}="{value}"]'),
        lambda: parse_graph(f'digraph {{ a -> b [{key}="{value}"] }}'),
        lambda: read_as_file(f"from,to,{key}\na,b,{value}", "edges.csv"),
        lambda: Graph.from_networkx(nx.DiGraph([("a", "b", {key: value})])),
    ]


@pytest.mark.parametrize(
    "mark", ["type=latent", "role=latent", "kind=Unobserved", "is_latent=true", "measured=no", "observable=0"]
)
def test_a_latent_mark_counts_in_text_dot_and_networkx(mark):
    expected = Graph([("L", "a")], latent=["L"])
    digraph = nx.DiGraph([("L", "a")])
    digraph.nodes["L"].update([mark.split("=")])
    assert parse_graph(f"L [{mark}]; L -> a") == expected
    assert parse_graph(f"digraph {{ {{ node [{mark}]; L }} L -> a }}") == expected
    assert Graph.from_networkx(digraph) == expected


def test_other_types_of_vertex_stay_observed():
    assert not parse_graph("a [type=continuous, role=exposure, measured=2019]; a -> b").latent
    assert not parse_graph('a [type="non-latent"]; a -> b').latent


def test_a_loose_word_counts_only_as_the_type_of_an_edge():
    assert read_as_file("from,to,method\na,b,covariance", "edges.csv") == Graph([("a", "b")])


@pytest.mark.parametrize(
    "mark", ["kind bidirected", "bidirectional true", "type covariance", "type ↔", "edgetype <-->"]
)
def test_a_bidirected_mark_counts_everywhere(mark):
    for read in with_edge(*mark.split()):
        assert read() == Graph(multidirected=[("a", "b")])


@pytest.mark.parametrize("mark", ["directed false", "directed F", "directed 0.0", "undirected TRUE"])
def test_an_undirected_mark_is_refused_everywhere(mark):
    for read in with_edge(*mark.split()):
        with pytest.raises(GraphError, match="is undirected"):
            read()


def test_the_keys_of_a_multigraph_and_the_attributes_of_a_graph():
    bow = Graph([(1, 2)], multidirected=[(1, 2)])
    assert Graph.from_networkx(nx.MultiDiGraph([(1, 2, "directed"), (1, 2, "bidirected")])) == bow
    assert Graph.from_networkx(nx.DiGraph([(1, 2)], bidirected=[(1, 2)])) == bow
    assert Graph.from_networkx(nx.DiGraph([("L", 2)], latents={"L"})).latent == ("L",)
    with pytest.raises(GraphError, match="attribute latent must be a list of the graph's nodes"):
        Graph.from_networkx(nx.DiGraph([("L", 2)], latent=["M"]))


@pytest.mark.parametrize("column", ["Freq,0,1", "present,FALSE,TRUE", "value,False,True", "is_edge,no,yes"])
def test_a_melted_matrix_lists_pairs_that_are_no_edges(column):
    with pytest.warns(SymtrekWarning, match="is no edge: a -> b"):
        graph = read_as_file("from,to,{}\na,b,{}\nb,c,{}".format(*column.split(",")), "edges.csv")
    assert graph == Graph([("b", "c")], vertices=["a"])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("from,to,latent\nL,a,TRUE", "line 2: the column latent does not say which end"),
        ("from,to,lag\na,b,0\nb,c,1", "line 3: this edge has the lag 1"),
        ("F -> {x1 ... x5}", "list every vertex"),
        ("x1 -> x2 -> ... -> x5", "list every vertex"),
        ("multi(1,...,40)", "list every vertex"),
        ("F -> {x1..x5}", "list every vertex"),
        ("a -> item#1; d -> e", "the # in 'item#1'"),
        ("a -> b\nC# -> d", "line 2: the # in 'C#'"),
    ],
)
def test_what_would_be_read_as_another_graph_is_refused(text, cause):
    with pytest.raises(GraphError, match=cause):
        read_as_file(text)


def test_names_with_dots_and_comments_after_a_name_are_still_read():
    assert parse_graph("GDP..USD. -> ...1# from R").names == ("...1", "GDP..USD.")
    graph = Graph([("...", "x1..x5")], vertices=["1..2"])
    assert parse_graph(str(graph)) == graph


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("L [latnet=true]; L -> a", "unknown attribute is ignored: 'latnet'"),
        ('digraph { U [label="Unobserved Confounders"]; U -> a }', "whose label calls it latent"),
        ("smoking -> tar; Tar -> cancer", "nearly the same"),
        ("a -> b.\nb -> c", "nearly the same"),
        ('a -> "b "; b -> c', "nearly the same"),
    ],
)
def test_a_likely_slip_gets_a_note(text, cause):
    with pytest.warns(SymtrekWarning, match=cause):
        parse_graph(text)


def test_short_names_may_differ_in_case_alone():
    assert parse_graph("X1 -> x1; A -> a").names == ("A", "X1", "a", "x1")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"edges": [{"from": 1, "to": 2}]}, "got the dict"),
        ({"edges": nx.path_graph(3).edges}, "undirected NetworkX graph"),
        ({"edges": [(None, 1), (None, 2)]}, "missing value None"),
        ({"edges": [("L", 1)], "latent": {"L": True, 1: False}}, "the latent vertices only"),
    ],
)
def test_containers_that_iterate_to_something_else_are_refused(arguments, cause):
    with pytest.raises(GraphError, match=cause):
        Graph(**arguments)


@pytest.mark.parametrize("word", ["bi directed", "Bi_Directed"])
def test_a_type_of_edge_may_be_written_as_two_words(word):
    assert {read() for read in with_edge("type", word)} == {Graph(multidirected=[("a", "b")])}


@pytest.mark.parametrize("word", ["confounded", "latent", "Common cause", "correlated", "reverse", "no edge"])
def test_a_type_that_may_mean_another_edge_is_refused(word):
    for read in with_edge("type", word):
        with pytest.raises(GraphError, match=f"the type '{word.lower()}' does not say which edge"):
            read()


@pytest.mark.parametrize("word", ["inhibition", "covariate", "asymmetric"])
def test_any_other_type_leaves_an_arrow(word):
    assert {read() for read in with_edge("type", word)} == {Graph([("a", "b")])}


def test_a_default_for_edges_counts_as_their_own_attribute():
    with pytest.raises(GraphError, match="undirected"):
        parse_graph("digraph { edge [directed=false]; a -> b }")


def test_lavaans_operator_in_a_cell_leaves_a_list_of_edges():
    assert read_as_file("from,to,type\na,b,~~\nb,c,directed\n", "e.csv") == parse_graph("a <-> b -> c")


def test_a_latent_vertex_with_no_edge_gets_a_note():
    with pytest.warns(SymtrekWarning, match=r"may be misspelt: l \(for L\?\)"):
        parse_graph("l [latent]; L -> {a b}")
    assert parse_graph("L [latent]; a -> b").latent == ("L",)  # with no note
