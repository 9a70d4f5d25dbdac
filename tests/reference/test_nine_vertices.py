"""The note's counterexample to Proposition 43 at order four, from the literal definitions."""

import symtrek as st
from symtrek import reference

EDGES = ["12", "16", "34", "37", "56", "57", "69", "79", "89"]
SIDES = ["1279", "2489", "2467", "3469"]


def test_the_moment_minor_vanishes_although_neither_half_does():
    graph = reference.Graph("123456789", EDGES)
    assert reference.minor(graph, SIDES, moments=True) == {}
    assert reference.minor(graph, SIDES[:2], moments=True)
    assert reference.minor(graph, SIDES[2:], moments=True)


def test_it_refutes_the_claim():
    graph = st.Graph([(int(u), int(v)) for u, v in EDGES])
    assert not st.find_claim("proposition-43")(graph, [list(map(int, side)) for side in SIDES])
