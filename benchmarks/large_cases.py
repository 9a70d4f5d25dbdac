"""Seeded large graphs with sides, for the benchmark of the trek criterion."""

import random

from symtrek.graphs.graph import Graph


def _layers(chance, name, width, depth):
    """Each vertex has the one above it and two others as parents, so `width` disjoint paths run through."""
    return [
        (f"{name}{layer - 1}_{parent}", f"{name}{layer}_{i}")
        for layer in range(1, depth)
        for i in range(width)
        for parent in (i, *chance.sample(range(width), 2))
    ]


def _sides(chance, name, width, depth, size):
    return [f"{name}{depth - 1}_{i}" for i in chance.sample(range(width), size)]


def layered(width, depth, order, size, *, multidirected=0, seed=0):
    """Sides drawn from the last layer of a layered DAG, with some multidirected edges of order 50."""
    chance = random.Random(seed)
    edges = _layers(chance, "v", width, depth)
    upper = [f"v{layer}_{i}" for layer in range(depth // 2) for i in range(width)]
    forks = [chance.sample(upper, 50) for _ in range(multidirected)]
    return Graph(edges, forks), [_sides(chance, "v", width, depth, size) for _ in range(order)]


def bottleneck(width, depth, order, size, *, seed=0):
    """The last side hangs below the rest of a layered DAG, behind size - 1 vertices."""
    chance = random.Random(seed)
    upper, lower = depth - depth // 4, depth // 4
    edges = _layers(chance, "v", width, upper) + _layers(chance, "w", width, lower)
    for i in range(width):
        edges += [(f"v{upper - 1}_{i}", f"neck{i % (size - 1)}"), (f"neck{i % (size - 1)}", f"w0_{i}")]
    sides = [_sides(chance, "v", width, upper, size) for _ in range(order - 1)]
    return Graph(edges), [*sides, _sides(chance, "w", width, lower, size)]


def spread(width, depth, order, size, *, seed=0):
    """Three groups of tops, each behind a neck on one of the last three sides: size - 1 necks in all."""
    chance = random.Random(seed)
    edges = []
    for side in range(order):
        edges += _layers(chance, f"s{side}x", width, depth)
    for group in range(3):
        edges += _layers(chance, f"g{group}x", width, depth)
        necks = len(range(group, size - 1, 3))
        for side in range(order):
            for i, j in enumerate(chance.sample(range(width), width)):
                top, below = f"g{group}x{depth - 1}_{i}", f"s{side}x0_{j}"
                neck = f"neck{group}_{i % necks}"
                edges += [(top, neck), (neck, below)] if side == order - 1 - group else [(top, below)]
    return Graph(edges), [_sides(chance, f"s{side}x", width, depth, size) for side in range(order)]


def matching(size, triples, *, seed=0):
    """Three-dimensional matching with a planted solution: a top for each triple, as three signed sides."""
    chance = random.Random(seed)
    planted = list(zip(*(chance.sample(range(size), size) for _ in range(3)), strict=True))
    tops = planted + [tuple(chance.choices(range(size), k=3)) for _ in range(triples - size)]
    chance.shuffle(tops)
    edges = [(f"t{t}", f"s{side}_{i}") for t, top in enumerate(tops) for side, i in enumerate(top)]
    sides = [[f"s{side}_{i}" for i in range(size)] for side in range(3)]
    return Graph(edges), [sides[0], *sides]


def among_the_deepest(graph, order, size, *, seed=0):
    """Sides drawn from the vertices of a real network that have the most ancestors."""
    chance = random.Random(seed)
    ranked = sorted(graph.vertices, key=lambda v: -len(graph.indexed.ancestors([graph.index(v)])))
    pool = ranked[: max(order * size, len(ranked) // 4)]
    return graph, [chance.sample(pool, size) for _ in range(order)]
