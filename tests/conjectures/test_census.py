import copy
import enum
import json
import math
import pickle
from fractions import Fraction

import numpy as np
import pytest

import symtrek as st
from symtrek.evidence import collecting_error_bounds, record_error_bound


def edges(graph):
    return len(graph.edges)


def test_directed_graphs_by_their_edges():
    calls = []
    found = st.census(edges, "digraphs", vertices=4, progress=lambda *counts: calls.append(counts))
    assert list(found.items()) == list(
        enumerate([1, 1, 5, 13, 27, 38, 48, 38, 27, 13, 5, 1, 1])
    )  # OEIS A052283
    assert (found.graphs, found.undecided, found.evidence, found.error_bound) == (218, 0, "proved", 0)
    assert all(edges(graph) == value for value, graph in found.examples.items())
    assert (calls[0], calls[-1]) == ((0, 218), (218, 218)) and calls == sorted(calls)


def test_the_census_of_foygel_draisma_and_drton():
    found = st.census(lambda graph: st.identify(graph).solutions, "admgs", vertices=4, max_edges=6, workers=1)
    assert found == {1: 343, 2: 4, math.inf: 368}
    assert found.evidence == "probably zero"


def test_workers_give_the_same_census_even_of_a_class_that_they_cannot_import():
    class Kind(enum.Enum):
        ACYCLIC, CYCLIC = 1, 2

    def kind(graph):
        record_error_bound(Fraction(1, 2**60))
        return Kind.ACYCLIC if graph.is_acyclic else Kind.CYCLIC

    for workers in 1, 2:
        with collecting_error_bounds() as bounds:
            found = st.census(kind, "digraphs", vertices=4, workers=workers)
        assert found == {Kind.ACYCLIC: 31, Kind.CYCLIC: 218 - 31}
        assert str(found.examples[Kind.CYCLIC]) == "1 -> 2; 2 -> 1; 3; 4"
        assert bounds == [found.error_bound] == [Fraction(218, 2**60)]
        assert "at most 2^-52" in str(found)


def test_a_graph_that_reaches_a_limit_is_counted_apart():
    def hard(graph):
        if edges(graph) == 3:
            raise st.Undecided("too hard")
        return np.int64(edges(graph)) if edges(graph) else st.UNDECIDED

    found = st.census(hard, vertices=3)
    assert (found, found.undecided, found.evidence) == ({1: 1, 2: 3}, 2, "undecided")
    assert "2 graphs reached a limit" in str(found)
    assert [each["value"] for each in json.loads(json.dumps(found.to_json()))["counts"]] == [1, 2]


@pytest.mark.parametrize(("vertices", "fewest"), [(2, 0), (6, 0), (6, 9)])
def test_a_function_of_the_labels_is_refused(vertices, fewest):
    with pytest.raises(st.QueryError, match="depends on the labels"):
        st.census(
            lambda graph: edges(graph) >= fewest and bool(graph.parents(1)), vertices=vertices, workers=1
        )


def test_an_invariant_is_called_little_more_than_once_a_graph():
    seen = []
    assert st.census(seen.append, "admgs", vertices=4, workers=1) == {None: 1567}
    assert len(seen) < 1.1 * 1567


def test_a_claim_brings_its_class():
    acyclic = st.claim(lambda graph: graph.is_acyclic, graphs="digraphs")
    assert st.census(acyclic, vertices=3) == {False: 10, True: 6}


def test_values_of_any_kind_are_told_apart_and_survive_json_and_copying():
    found = st.census(lambda graph: [1, "1", (math.inf, "a"), None][edges(graph)], vertices=3)
    assert [line.split("  ")[0] for line in str(found).splitlines()[2:6]] == ["1", "'1'", "(inf, a)", "None"]
    values = [each["value"] for each in json.loads(json.dumps(found.to_json(), allow_nan=False))["counts"]]
    assert values == [1, "1", ["inf", "a"], None]
    assert found == copy.deepcopy(found) == pickle.loads(pickle.dumps(found))


@pytest.mark.parametrize(
    ("function", "options", "message"),
    [
        ("dags", {}, "takes a function"),
        (edges, {"graphs": "trees"}, "graphs must be one of"),
        (edges, {"max_edges": -1}, "max_edges"),
        (lambda graph: 1 / (1 - edges(graph)), {}, "raised ZeroDivisionError.* on 1 -> 2"),
        (lambda graph: list(graph.edges), {}, "hashable"),
        (lambda graph: (1, math.nan), {}, "equals its copies"),
        (lambda graph: object(), {}, "equals its copies"),
        (st.dimension, {}, "whole Dimension.*value"),
        (lambda graph: (1, st.identify(graph)), {}, "whole Identification.*status"),
    ],
)
def test_what_cannot_be_counted_is_refused(function, options, message):
    with pytest.raises(st.QueryError, match=message):
        st.census(function, vertices=2, **options)


def test_a_tuple_with_an_undecided_member_is_not_counted():
    counts = st.census(lambda graph: (2, st.UNDECIDED if graph.edges else 0), vertices=2)
    assert (dict(counts), counts.undecided, counts.evidence) == ({(2, 0): 1}, 1, "undecided")
