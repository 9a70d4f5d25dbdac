"""A whole parametrization: its limits, and its JSON."""

import json
from itertools import pairwise

import pytest
from support import run_cli

import symtrek as st


def test_the_limit_counts_the_terms_of_all_entries():
    chain = st.parse_graph("1 -> 2 -> 3")  # C[i,j] has min(i, j) terms
    assert sum(map(len, st.parametrization(chain, max_terms=10).entries.values())) == 10
    with pytest.raises(st.TooLarge, match="3 vertices up to order 2"):
        st.parametrization(chain, max_terms=9)


def test_a_long_chain_is_refused_at_once():
    with pytest.raises(st.TooLarge, match="400 vertices"):
        st.parametrization(st.Graph(pairwise(range(400))), timeout=5)


def test_the_weights_of_long_paths_count_as_memory():
    """Each of the 210 entries has only 300 terms or so, but they are in 600 parameters."""
    graph = st.Graph([*pairwise(range(300)), *((299, v) for v in range(300, 320))], latent=range(300))
    with pytest.raises(st.TooLarge, match="20 vertices"):
        st.parametrization(graph, max_terms=250_000)


def test_the_json():
    run = run_cli("parametrize", '"é b" -> 2', "--json", "--moments")
    weight, noise = 'lambda["é b","2"]', 'phi["é b","é b"]'
    expected = {
        "tensor": "moment",
        "order": 2,
        "entries": [
            {"index": [2, 2], "polynomial": {"terms": 2, "text": f"phi_2_2 + {weight}**2*{noise}"}},
            {"index": [2, "é b"], "polynomial": {"terms": 1, "text": f"{weight}*{noise}"}},
            {"index": ["é b", "é b"], "polynomial": {"terms": 1, "text": noise}},
        ],
    }
    assert json.loads(run.out) == expected
    assert st.parametrization(st.Graph([("é b", 2)]), moments=True).to_json() == expected


def test_too_many_entries_are_refused_at_once():
    with pytest.raises(st.TooLarge, match="600 vertices up to order 2"):
        st.parametrization(st.Graph(vertices=range(600)), timeout=1)


def test_there_must_be_an_observed_vertex():
    with pytest.raises(st.QueryError, match="needs an observed vertex"):
        st.parametrization(st.Graph(latent=[1]))


def test_a_long_list_is_cut():
    lines = repr(st.parametrization(st.Graph(vertices=range(1, 9)))).splitlines()  # 36 entries
    assert (len(lines), lines[0], lines[-1]) == (31, "C[1,1] = ε₁₁", "… (6 more equations)")
