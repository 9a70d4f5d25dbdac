"""Families of graphs, each with one parameter of size."""

import random
from itertools import combinations, pairwise

import symtrek as st


def chain(vertices):
    return st.Graph(pairwise(range(1, vertices + 1)))


def cycle(vertices):
    return st.Graph([*chain(vertices).edges, (vertices, 1)])


def star(leaves):
    """Every vertex is a parent of both a and b."""
    return st.Graph([(leaf, hub) for leaf in range(1, leaves + 1) for hub in "ab"])


def complete(vertices):
    return st.Graph(combinations(range(1, vertices + 1), 2))


def sparse(vertices, *, mixed=False):
    """Each vertex has up to three parents among the fifty before it."""
    source = random.Random(vertices)
    later = range(2, vertices + 1)
    edges = [(source.randint(max(1, v - 50), v - 1), v) for v in later for _ in range(3)]
    forks = [(v - 2, v - 1, v) for v in later[1::7] if mixed]
    return st.Graph(edges, forks)


def one_edge(vertices):
    return st.Graph(multidirected=[range(1, vertices + 1)])


def factor_model(indicators):
    """Three latent factors in a chain, with the indicators shared out among them."""
    edges = [("f0", "f1"), ("f1", "f2"), *((f"f{v % 3}", v) for v in range(1, indicators + 1))]
    return st.Graph(edges, latent=["f0", "f1", "f2"])


def last_sides(vertices, order, size):
    """Sides drawn from the last vertices, which have the most ancestors."""
    source = random.Random(order)
    return [source.sample(range(max(1, vertices - 3 * size), vertices + 1), size) for _ in range(order)]
