import io

import numpy as np
import pytest
from reading import read_as_file

from symtrek.errors import GraphError, QueryError
from symtrek.graphs.graph import Graph
from symtrek.io.read import read_graph

# Every matrix below is that of first -> second, first -> third, with the rows as parents.
NAMED = {
    "header": "a,b,c/0,1,1/0,0,0/0,0,0",
    "row names": "a,0,1,1/b,0,0,0/c,0,0,0",
    "write.csv": '"","a","b","c"/"a",0,1,1/"b",0,0,0/"c",0,0,0',
    "write.csv2": '"";"a";"b";"c"/"a";0;0,5;-1,5e-3/"b";0;0;0/"c";0;0;0',
    "write.table": '"a" "b" "c"/"a" 0 1 1/"b" 0 0 0/"c" 0 0 0',
    "write.table with tabs": "a\tb\tc/a\tFALSE\tTRUE\tTRUE/b\tFALSE\tFALSE\tFALSE/c\tFALSE\tFALSE\tFALSE",
    "printed by R": "  a  b c/a 0 10 1/b 0  0 0/c 0  0 0",
    "numbered by R": '"","a","b","c"/"1",0,1,1/"2",0,0,0/"3",0,0,0',
    "columns named by R": '"","V1","V2","V3"/"a",0,1,1/"b",0,0,0/"c",0,0,0',
    "numbered by pandas": ",a,b,c/0,0.0,1.0,1e-400/1,0.0,-0.0,0.0/2,0.0,0.0,0.0",
    "named corner": "from,a,b,c/a,0,1,1/b,0,0,0/c,0,0,0",
    "rows in another order": ",a,b,c/c,0,0,0/a,0,1,1/b,0,0,0",
    "blanks for zeros": ",a,b,c/a,,1,1/b,,,/c,,,",
    "blanks for zeros, off the diagonal": ",a,b,c/a,0,1,1/b,,0,/c,,,0",
    "no diagonal": ",a,b,c/a,-,1,1/b,0,NA,0/c,0,0,",
    "spaces": "a, b, c/0, 1, 1 /0, 0, 0/0, 0, 0",
    "captions": "sep=;/My model;;;;;/;;;;;/;;a;b;c;/;a;0;1;1;/;b;0;0;0;/;c;0;0;0;//From a survey;;;;;",
    "comments": "# made on Monday, by a script/a,b,c/0,1,1/0,0,0/0,0,0",
}


def read(matrix, parents="rows", source="m.csv", newline="\n"):
    return read_as_file(matrix.replace("/", newline), source, parents=parents)


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("source", ["m.csv", "standard input"])
@pytest.mark.parametrize("matrix", NAMED.values(), ids=NAMED)
def test_saved_forms_read_like_the_clean_one(matrix, source, newline):
    assert read(matrix, source=source, newline=newline) == Graph([("a", "b"), ("a", "c")])


@pytest.mark.parametrize(
    ("matrix", "names"),
    [
        ("0,1,1/0,0,0/0,0,0", ["x0", "x1", "x2"]),
        ("[0 1 1; 0 0 0; 0 0 0]", ["x0", "x1", "x2"]),
        ("A = [0, 1, 1/ 0, 0, 0/ 0, 0, 0];", ["x0", "x1", "x2"]),
        ("[[0. 1./  1.]/ [0. 0./  0.]/ [0. 0./  0.]]", ["x0", "x1", "x2"]),
        ("array([[0, 1, 1],/ [0, 0, 0],/ [0, 0, 0]], dtype=int8)", ["x0", "x1", "x2"]),
        ("0,1,2/0,0,0/0,0,0", ["x0", "x1", "x2"]),
        ("0,1,2/0,1,1/0,0,0/0,0,0", [0, 1, 2]),
        (",0,1,2/0,0,1,1/1,0,0,0/2,0,0,0", [0, 1, 2]),
        ("8,4,13/0,1,1/0,0,0/0,0,0", [8, 4, 13]),
        ('"a,;b",NA,true/0,1,1/0,0,0/0,0,0', ["a,;b", "NA", "true"]),
        (",R.D.cost,X4,c/R&D cost,0,1,1/4,0,0,0/c,0,0,0", ["R&D cost", 4, "c"]),
    ],
)
def test_names(matrix, names):
    first, second, third = names
    assert read(matrix) == read(matrix, source="m.txt") == Graph([(first, second), (first, third)])


def test_numpy_savetxt():
    stream = io.StringIO()
    np.savetxt(stream, [[0, 0.3], [0, 0]], header="a b")
    assert read_as_file(stream.getvalue(), "m.txt", parents="columns") == Graph([("b", "a")])


def test_a_pair_of_nan_is_a_bidirected_edge():
    assert read("0,nan,0/NaN,0,0/.7,0,0", "columns") == Graph([("x0", "x2")], [("x0", "x1")])


def test_the_direction_must_be_stated():
    with pytest.raises(GraphError, match="rows or the columns of this matrix the parents"):
        read("0,0,0/1,0,0/1,0,0", None)
    with pytest.raises(QueryError, match="got 'row'"):
        read_graph("m.csv", parents="row")


def test_both_entries_of_a_pair_are_a_cycle_only_if_the_user_says_so():
    with pytest.raises(GraphError, match=r"CPDAG.*two_cycles=True"):
        read("a,b/0,1/1,0")
    assert read_as_file("a,b\n0,1\n1,0", parents="rows", two_cycles=True) == Graph([("a", "b"), ("b", "a")])
    assert read("a,b,c/0,1,0/0,0,1/1,0,0") == Graph([("a", "b"), ("b", "c"), ("c", "a")])


@pytest.mark.parametrize(
    ("matrix", "cause"),
    [
        ("a,b/0,1/1,0", "line 2: both entries between a and b are nonzero"),
        ("a,b/0,-1/1,0", "edge marks"),
        ("a,b/0,0/0,1", "line 3: self-loops"),
        (",a,b,c/a,0.0,,/b,,0.0,/c,,,0.0", "line 2: the entry for b is empty.*lost nan"),
        (",a,b/a,,/b,,", "lost nan"),
        ("a,b,Remarks/0,1,checked/0,0,checked", "line 1: the column 'Remarks' holds text"),
        (",a,b,c,Remarks/a,0,1,0,/b,0,0,0,new/c,0,0,0,", "the column 'Remarks' holds text"),
        ("a,b,c,Total/0,1,1,2/0,0,0,0/0,0,0,0", "4 names for 3 rows.*'Total'"),
        ("[[0, 1], [1, 2], [2, 3]]", "must be square"),
        ("[[0. 1. ... 0.]/ .../ [0. 0. ... 0.]]", "save it whole"),
        ("a,b/0,nan/0,0", "only one entry"),
        ("a,b/0,NA/NA,0", "line 2: the entry for b must be a number, got 'NA'"),
        (",a,b,c/a,0,,0/b,,0,0/c,0,0,0", "line 2: the entry for b is empty"),
        ("a,b,c/0,1,1/0,0/0,0,0", "line 3: this row has 2 cells"),
        ("a,b,c/0,1,1/0,0,0", "a row is missing"),
        ("a,b,c/0,1,0/1,0,0", "line 2: the row name '0'"),
        ("0,1,1,0/0,0,0,0/0,0,0,0", "must be square"),
        ("a,a/0,1/0,0", "line 1: the name a appears twice"),
        (",a,b/a,0,1/B,0,0", "line 3: the row name 'B'"),
        (",2,1/1,0,1/2,0,0", "one order"),
        ("V1,V2/a,b/b,c/c,d", "list of edges needs a header"),
        ("", "no graph in the text, which is empty"),
        (",,/,,", "no matrix"),
        ("1,2/2,3", "on the diagonal is not zero; a list of edges needs a header"),
    ],
)
def test_refusals(matrix, cause):
    with pytest.raises(GraphError, match=cause):
        read(matrix)


def test_vertices_may_have_the_names_of_the_columns_of_an_edge_list():
    assert read("cause,effect/0,1/0,0") == read("cause effect/0 1/0 0") == Graph([("cause", "effect")])


def test_a_matrix_is_held_to_the_limit_on_edges():
    matrix = "0,1,1\n0,0,1\n0,0,0"
    assert len(read_as_file(matrix, "m.csv", parents="rows", max_edges=3).edges) == 3
    with pytest.raises(GraphError, match=r"line 2: .*limit of 2 edges"):
        read_as_file(matrix, "m.csv", parents="rows", max_edges=2)
