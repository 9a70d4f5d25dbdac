"""One seeded question, and what came of it."""

import random
from collections import Counter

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


def names(vertices):
    return tuple(map(str, vertices))
