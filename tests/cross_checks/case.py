"""One seeded question, and what came of it."""

import random
from collections import Counter
from itertools import combinations, permutations

import symtrek as st

LABELS = [*range(1, 13), "a", "b", "x1", "x10"]
ORDERS = [(2,)] * 6 + [(2, 3)] * 4 + [(3,), (4,), (2, 4), (3, 4), (2, 3, 4)]
SECONDS = 3  # that symtrek may spend on one question


class Skipped(Exception):
    """The plain computation would take too long."""


class Case:
    """If a graph is given, it stands in for the one that is drawn. That is how a case is shrunk."""

    def __init__(self, name, graph=None):
        self.name, self.graph, self.source = name, graph, random.Random(name)
        self.seed = self.source.randrange(1000)  # for symtrek's own random points
        self.question, self.counts, self.wrong = {}, Counter(), {}

    def about(self, drawn, **question):
        """Record the question, and return the graph to ask it of."""
        graph = self.graph = drawn if self.graph is None else self.graph
        self.question = question
        self.count({"cyclic": not graph.is_acyclic, "latent": graph.latent, "mixed": graph.multidirected})
        return graph

    def count(self, properties):
        """Count the case under each property that it has, so that a run shows what it has reached."""
        for name, holds in properties.items():
            self.counts[name] |= bool(holds)

    def expect(self, what, found, expected=True):
        if found != expected:
            self.wrong.setdefault(what, f"{found!s:.200}, but expected {expected!s:.200}")

    def __str__(self):
        lines = [f"{what}: {difference}" for what, difference in self.wrong.items()]
        return "\n  ".join([f'{self.name}, on "{self.graph}" with {self.question}', *lines])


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


def names(vertices):
    return tuple(map(str, vertices))
