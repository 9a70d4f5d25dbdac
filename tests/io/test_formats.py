"""Tetrad text, model strings and JSON."""

import json

import pytest
from reading import read_as_file

from symtrek.errors import GraphError, SymtrekWarning
from symtrek.graphs.graph import Graph
from symtrek.graphs.json_values import graph_to_json
from symtrek.io.text import parse_graph


def tetrad(nodes, edges):
    return f"Graph Nodes:\n{nodes}\n\nGraph Edges:\n{edges}\n"


BARE = '{"vertices": [1, 2, 3, 4], "edges": [[1, "2"]], "multidirected": [[1, 2, 3]]}'


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (tetrad("(L);a;b", "\n1. L --> a"), "L [latent]; L -> a; b"),
        (tetrad("(L),a, b", "1. (L) --> a\n2. a <-- b"), "L [latent]; L -> a; b -> a"),
        (tetrad("a b \nc", "a <-> c").replace("\n", "\r\n"), "a <-> c; b"),
        (tetrad("R&D cost;net sales", "1. R&D cost --> net sales dd nl"), '"R&D cost" -> "net sales"'),
        (tetrad("a;b;c", "1. a --> b [a --> b]:0.9;[no edge]:0.1;\n2. a ... c [no edge]:0.8"), "a -> b; c"),
        (
            tetrad("a;b", "1. a --> b\n\nGraph Attributes:\nScore: -1.5\n\nGraph Node Attributes:\nx"),
            "a -> b",
        ),
        ("Elapsed: 2 s\n" + tetrad("a;b", ""), "a; b"),
        (tetrad("a;b", "1. a --> b\n2. b --> a"), "a -> b -> a"),
        ("[A][C|A:B][B|A][D]", "A -> {B -> C}; D"),
        ("  [A] [B|A]\n  [R&D cost | A : B]\n", 'A -> {B -> "R&D cost"}'),
        ('[1] "[1][2|1]"\n', "1 -> 2"),
        (BARE, "1 -> 2; multi(1, 2, 3); 4"),
        (f'{{"counterexample": {{"graph": {BARE}, "sides": []}}}}', "1 -> 2; multi(1, 2, 3); 4"),
        ('{"format": "symtrek-graph", "version": 1, "edges": [], "latent": ["L"]}', "L [latent]"),
        ('{"a" "b"} -> c', "a -> c; b -> c"),
    ],
)
def test_the_content_tells_the_format(source, text):
    assert read_as_file(source, "input") == parse_graph(text)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (tetrad("a;b", "1. a o-> b"), "line 5: the edge between a and b has a circle mark"),
        (tetrad("a;b", "1. a --- b"), "line 5: .*undirected"),
        (tetrad("a;b", "1. a --> c"), "line 5: the vertex 'c' is not listed"),
        (tetrad("a;b;c", "1. a --> b c"), "'b c' is not listed"),
        (tetrad("a;b", "1. a -> b"), "line 5: expected an edge"),
        (tetrad("a;b", "") * 2, "line 6: a second graph"),
        ("Graph Nodes:\na;b\n", 'line 2: .*"Graph Edges:"'),
        ("[A]\n[B|C]", "line 2: the parent C of B has no bracket"),
        ("[A|B][B|A]", "acyclic graph, but this one has a cycle through A, B"),
        ("[A][B][C|A,B]", "'A,B' is not the name"),
        ("[('a', 'b'), ('b', 'c')]", "is not the name.*list of edges"),
        ('[["a", "b"], ["b", "c"]]', "list of edges"),
        ("[a -> b]", "is not the name"),
        ("[a b][b c]", "one vertex or several"),
        ('{"vertices": ["a", "b"], "edges": [[0, 1]]}', '"edges" has 0, which is not among the "vertices"'),
        ('{"vertices": ["a", "b"], "multidirected": [["a", "c"]]}', '"multidirected" has c'),
        ('{"vertices": ["a", "L"], "latent": ["l"]}', '"latent" has l'),
        ("[A][A]", "two brackets"),
        ("[A]\n[B|A", "line 2: expected"),
        ("[A|A]", "self-loop"),
        ("[A][B|]", "must have a name"),
        ('{"edges": [\n[1, 2],]}', "line 2: not valid JSON"),
        ('{"edges": [], "version": 2}', "must be the number 1"),
        ('{"edges": [], "format": "other"}', '"format" must be'),
        ('{"edges": [], "bidirected": [[1, 2]]}', "unknown key 'bidirected'"),
        ('{"edges": [[1, 2]], "edges": []}', "twice"),
        ('{"edges": [[1, 2], [1, true]]}', r"edges\[1\]: a vertex must be"),
        ('{"edges": [[1, 2, 3]]}', "must be a pair"),
        ('{"edges": ["ab"]}', r"edges\[0\] must be a list"),
        ('{"vertices": ["\\ud800"]}', "a vertex must be"),
        ('{"vertices": 4}', "vertices must be a list"),
        ('{"nodes": []}', 'object with "vertices"'),
        ('{"counterexample": null}', "no counterexample"),
        pytest.param('{"edges": ' + "[" * 100_000, "nests too deeply", id="deep"),
    ],
)
def test_refusals_name_the_source_and_the_cause(source, cause):
    with pytest.raises(GraphError, match=f"^input[,:] .*{cause}"):
        read_as_file(source, "input")


def test_a_selection_vertex_of_tetrad_gets_a_note():
    with pytest.warns(SymtrekWarning, match="selection is not modelled"):
        assert read_as_file(tetrad("a;[S]", "1. a --> S"), "input") == Graph([("a", "S")])


def test_any_label_is_written_as_its_name():
    written = json.dumps(graph_to_json(Graph([((0, 1), "2")], latent=["007"])))
    assert json.loads(written) == {
        "vertices": [2, "007", "(0, 1)"],
        "edges": [["(0, 1)", 2]],
        "multidirected": [],
        "latent": ["007"],
    }


@pytest.mark.parametrize(
    "text",
    [
        "from,to\n" + "".join(f"a,b{i}\n" for i in range(100)),
        "".join(f"[b{i}]" for i in range(100)) + f"[a|{':'.join(f'b{i}' for i in range(100))}]",
        "".join(f"b{i} 1 @0,0\n" for i in range(101)) + "\n" + " ".join(f"b{i}" for i in range(101)),
    ],
    ids=["edge list", "bnlearn", "old dagitty"],
)
def test_a_list_is_held_to_the_limit_on_edges(text):
    assert len(read_as_file(text, max_edges=100).edges) == 100
    with pytest.raises(GraphError, match="limit of 50 edges"):
        read_as_file(text, max_edges=50)
