"""Hypothesis strategies for graphs and sides."""

from __future__ import annotations

from itertools import combinations

from hypothesis import strategies as hs

from symtrek.graphs.graph import Graph
from symtrek.graphs.names import Vertex


@hs.composite
def dags(draw: hs.DrawFn, *, min_vertices: int = 1, max_vertices: int = 6) -> Graph:
    """DAGs on the vertices 1..p, labelled in any order. Shrinks to few vertices and no edges."""
    count = draw(hs.integers(min_vertices, max_vertices))
    order = draw(hs.permutations(range(1, count + 1)))
    return Graph([edge for edge in combinations(order, 2) if draw(hs.booleans())], vertices=order)


@hs.composite
def mixed_graphs(draw: hs.DrawFn, *, min_vertices: int = 2, max_vertices: int = 6) -> Graph:
    """DAGs with up to three multidirected edges. Shrinks to a DAG."""
    dag = draw(dags(min_vertices=min_vertices, max_vertices=max_vertices))
    edge = hs.lists(hs.sampled_from(dag.vertices), min_size=2, max_size=4, unique=True)
    return Graph(dag.edges, draw(hs.lists(edge, max_size=3)), dag.vertices)


@hs.composite
def sides(draw: hs.DrawFn, graph: Graph, *, order: int, max_size: int = 3) -> tuple[tuple[Vertex, ...], ...]:
    """`order` sides of one size, which may overlap."""
    size = draw(hs.integers(1, min(max_size, len(graph.observed))))
    return tuple(tuple(draw(hs.permutations(graph.observed))[:size]) for _ in range(order))
