"""Families of random graphs, with latent vertices, multidirected edges and cycles."""

from itertools import combinations, pairwise, permutations

import symtrek as st

LABELS = [*range(1, 13), "a", "b", "x1", "x10"]


def random_graph(source, observed):
    """A graph with this many observed vertices, whose labels say nothing about their order."""
    count = observed + source.choice([0, 0, 0, 1, 1, 2])
    labels = source.sample(source.choice([range(1, count + 1), [*LABELS, *range(13, count)]]), count)
    latent = labels[observed:]
    twins = labels[: source.choice([0, 0, 0, 1, observed - 2])]
    vertices = labels[len(twins) : observed]
    factors = [vertex for vertex in latent if source.random() < 0.6]  # these have no parents
    vertices += [vertex for vertex in latent if vertex not in factors]
    source.shuffle(vertices)

    density = source.uniform(0.3, 2.6 - 0.7 * len(factors)) / len(vertices)
    edges = [edge for edge in combinations(vertices, 2) if source.random() < density]
    edges += [(factor, vertex) for factor in factors for vertex in vertices if source.random() < 0.75]
    if len(factors) == 2 and source.random() < 0.3:
        edges.append(factors)
    if len(vertices) > 1 and source.random() < 0.45:
        cycle = source.sample(vertices, source.randint(2, min(len(vertices), 5)))
        edges = [edge for edge in edges if source.random() < 0.7]
        edges += zip(cycle, cycle[1:] + cycle[:1], strict=True)
    ends = vertices + factors
    sizes = [source.choice([2, 2, 2, 3, 4]) for _ in range(source.choice([0, 0, 0, 1, 1, 2, 3]))]
    multidirected = [source.sample(ends, size) for size in sizes if size <= len(ends)]

    original = source.choice(vertices)  # copies of one vertex give the graph automorphisms
    edges += [[twin if v == original else v for v in e] for e in edges if original in e for twin in twins]
    return st.Graph(edges, multidirected, labels, latent=latent)


def crowded_graph(source, observed):
    """With about as many edges as pairs of vertices, order 2 only just identifies a graph, or just fails."""
    vertices = source.sample(LABELS, observed)
    pairs = list(combinations(vertices, 2))
    count = len(pairs) - source.choice([0, 0, 1, 2])
    directed = source.randint(count // 3, count)
    edges = source.sample(source.choice([pairs, list(permutations(vertices, 2))]), directed)
    return st.Graph(edges, source.sample(pairs, count - directed), vertices)


def factor_graph(source, observed):
    """Factors with their items. The factors are independent, correlated, or causes of each other."""
    items = list(range(1, observed + 1))
    factors = [f"F{i}" for i in range(source.randint(1, min(observed // 2, 4)))]
    cross_loading = source.choice([0, 0.15, 0.6, 1])
    edges = [(factors[item % len(factors)], item) for item in items]
    edges += [(factor, item) for factor in factors for item in items if source.random() < cross_loading]
    directed, correlated = source.choice([(0, 0), (0, 0), (0, 1), (0.35, 0), (0.35, 0.3)])
    edges += [pair for pair in permutations(factors, 2) if source.random() < directed]
    multidirected = [pair for pair in combinations(factors, 2) if source.random() < correlated]
    for _ in range(source.choice([0, 0, 1, 2])):
        source.choice([edges, multidirected]).append(source.sample(items + factors, 2))
    return st.Graph(edges, multidirected, latent=factors)


def ring_graph(source, observed):
    """A long cycle, with a few edges more and a few vertices outside it."""
    vertices = source.sample(range(1, observed + 1), observed)
    cycle = vertices[: max(3, observed - source.choice([0, 0, 1, 2]))]
    edges, multidirected = list(pairwise([*cycle, cycle[0]])), []
    edges += [(v, source.choice(cycle))[:: source.choice([1, -1])] for v in vertices[len(cycle) :]]
    for _ in range(source.choice([0, 1, 1, 2, 4])):
        source.choice([edges, edges, multidirected]).append(source.sample(vertices, 2))
    return st.Graph(edges, multidirected)


def larger_graph(source, observed):
    """From one of the families for which symtrek has a method of its own, or else from the general one."""
    return source.choice([factor_graph, factor_graph, ring_graph, random_graph])(source, observed)
