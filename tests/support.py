"""What tests in several folders share."""

import io
import shutil
from contextlib import redirect_stderr, redirect_stdout
from itertools import combinations
from typing import NamedTuple

import pytest

import symtrek as st
from symtrek import reference
from symtrek.cli.main import run
from symtrek.graphs.graph import Graph


class Run(NamedTuple):
    status: int
    out: str
    err: str


def run_cli(*arguments):
    with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
        status = run([str(argument) for argument in arguments])
    return Run(status, out.getvalue(), err.getvalue())


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


def complete_dag(vertices, multidirected=()):
    return Graph(combinations(range(1, vertices + 1), 2), multidirected)


def digits(text):
    """The sides that the paper writes as `46 58 78`."""
    return [[int(digit) for digit in side] for side in text.split()]


def literal_graph(graph):
    return reference.Graph(graph.vertices, graph.edges, graph.multidirected)


def literal_sides(sides):
    return [[str(vertex) for vertex in side] for side in sides]


def literal_polynomial(polynomial):
    """A Polynomial in the form that `reference` computes."""
    return {
        tuple(
            sorted(
                (kind, *(names if kind == "lam" else sorted(names)))
                for (kind, names), exponent in powers
                for _ in range(exponent)
            )
        ): coefficient
        for coefficient, powers in polynomial.terms()
    }


def tensor_of(graph, moments, **limits):
    return (st.moments if moments else st.cumulants)(graph, **limits)
