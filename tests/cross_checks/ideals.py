"""`dimension` against the rank of the Jacobian, and `ideal` against the kernels of evaluation matrices."""

import math
from collections import defaultdict
from itertools import combinations_with_replacement

import sympy

import symtrek as st
from cross_checks.case import ORDERS, SECONDS, names
from cross_checks.plain_model import RESIDUES, Point, Tensors, indices, rank
from cross_checks.random_graphs import crowded_graph, larger_graph, random_graph
from cross_checks.reading import sympy_value, text_value

SPARE_POINTS = 2
MOST_MONOMIALS = 12_000  # in one degree


def check_dimension(case):
    orders = case.source.choice(ORDERS)
    graph = random_graph(case.source, case.source.randint(2, {2: 14, 3: 7, 4: 5}[orders[-1]]))
    compare_dimension(case, graph, orders)


def check_larger_dimension(case):
    orders = case.source.choice(ORDERS)
    graph = larger_graph(case.source, case.source.randint(4, {2: 24, 3: 11, 4: 7}[orders[-1]]))
    compare_dimension(case, graph, orders)


def compare_dimension(case, graph, orders):
    graph = case.about(graph, orders=orders)
    at, ambient = Point(graph, case.source), len(indices(graph.observed, orders))
    value, parameters = at.dimension(orders), len(graph.edges) + sum(len(at.noise(k)) for k in orders)
    found = st.dimension(graph, orders, timeout=SECONDS, seed=case.seed)
    case.expect("dimension", found.value, value)
    case.expect("parameters", found.parameters, parameters)
    case.expect("codimension", (found.ambient, found.codimension), (ambient, ambient - value))
    case.count({"below both counts": value < min(ambient, parameters - len(graph.latent))})


def grade(monomial):
    """How often each order and each vertex occurs.

    The ideal is homogeneous for this, since the model is unchanged by rescaling one variable, or all the
    noise cumulants of one order.
    """
    return tuple(sorted(map(len, monomial))), tuple(sorted(sum(monomial, ())))


def graded_pieces(variables, degree):
    """The monomials of one degree, by their grade. A monomial is a sorted tuple of indices."""
    pieces = defaultdict(list)
    for monomial in combinations_with_replacement(sorted(variables), degree):
        pieces[grade(monomial)].append(monomial)
    return pieces


def highest_degree(variables, monomials):
    """The highest degree, up to 6, in which there are at most so many monomials."""
    return max(d for d in range(1, 7) if d == 1 or math.comb(len(variables) + d - 1, d) <= monomials)


class Sample:
    """The values of monomials at as many random points of a model as are needed."""

    def __init__(self, graph, source, variables):
        self.graph, self.source, self.values = graph, source, {index: [] for index in variables}
        self.size = 0

    def matrix(self, monomials):
        """A row for each monomial, and a column for each point, of which there are a few more."""
        wanted = len(monomials) + SPARE_POINTS
        while self.size < wanted:
            at, self.size = Point(self.graph, self.source), self.size + 1
            for index, values in self.values.items():
                values.append(at.entry(index))
        factors = ([self.values[index][:wanted] for index in monomial] for monomial in monomials)
        return [list(map(math.prod, zip(*columns, strict=True))) for columns in factors]


def terms_of(generator):
    vertices = names(generator.graph.vertices)
    return {
        tuple(sorted(tuple(sorted(vertices[v] for v in index)) for index in monomial)): coefficient
        for monomial, coefficient in generator.terms.items()
    }


def value_of(terms, at):
    return sum(coefficient * math.prod(map(at.entry, monomial)) for monomial, coefficient in terms.items())


def gradient(terms, variables, at):
    derivatives = dict.fromkeys(variables, 0)
    for monomial, coefficient in terms.items():
        for j, index in enumerate(monomial):
            derivatives[index] += coefficient * math.prod(map(at.entry, monomial[:j] + monomial[j + 1 :]))
    return list(derivatives.values())


def check_degree(case, generators, variables, degree, sample):
    """In each graded piece the generators span the whole kernel, and each new one adds to the span."""
    multiples, new = defaultdict(list), defaultdict(list)
    for terms in generators:
        if (missing := degree - len(next(iter(terms)))) >= 0:
            for factor in combinations_with_replacement(variables, missing):
                multiple = {tuple(sorted(monomial + factor)): c for monomial, c in terms.items()}
                (multiples if missing else new)[grade(next(iter(multiple)))].append(multiple)
    for key, monomials in graded_pieces(variables, degree).items():
        old_rows, new_rows = (
            [[terms.get(monomial, 0) for monomial in monomials] for terms in polynomials[key]]
            for polynomials in (multiples, new)
        )
        spanned, kernel = rank(old_rows + new_rows), len(monomials) - rank(sample.matrix(monomials))
        case.expect("complete", (key, spanned), (key, kernel))
        if new_rows:
            case.expect("minimal", (key, len(new_rows)), (key, spanned - rank(old_rows)))


def restricted(generators, variables, degree, source):
    """Leave out random vertices until the monomials are few enough. The other pieces stay as they are."""
    while math.comb(len(variables) + degree - 1, degree) > MOST_MONOMIALS:
        gone = source.choice(source.choice(variables))
        generators = [terms for terms in generators if gone not in grade(next(iter(terms)))[1]]
        variables = [index for index in variables if gone not in index]
    return generators, variables


def check_forms(case, generator, sample):
    """The text, the SymPy expression and the matrix are the same polynomial, and none of its terms can go."""
    terms, free = terms_of(generator), Tensors(case.source)
    value = value_of(terms, free)
    case.expect("text", text_value(str(generator), free), value)
    case.expect("SymPy", sympy_value(generator.polynomial, free), value)
    if (matrix := generator.matrix) is not None:
        case.expect("matrix", sympy_value(sympy.Determinant(matrix), free), value)
    case.expect("coprime", math.gcd(*terms.values()), 1)
    case.expect("no needless term", rank(sample.matrix(list(terms))), len(terms) - 1)


def check_ideal(case):
    source = case.source
    orders = source.choice(ORDERS)
    graph = random_graph(source, source.randint(*{2: (3, 7), 3: (2, 5), 4: (2, 4)}[orders[-1]]))
    if orders == (2,) and source.random() < 0.3:  # its few constraints have high degrees
        graph = crowded_graph(source, source.randint(4, 5))
    monomials = source.choice([500, 500, 2_000, 2_000, 5_000, MOST_MONOMIALS])
    compare_ideal(case, graph, orders, highest_degree(indices(graph.observed, orders), monomials))


def check_larger_ideal(case):
    source = case.source
    orders = source.choice(ORDERS)
    graph = larger_graph(source, source.randint(4, {2: 8, 3: 6, 4: 4}[orders[-1]]))
    degree = highest_degree(indices(graph.observed, orders), 70_000)
    compare_ideal(case, graph, orders, source.choice([degree, degree, None]))


def compare_ideal(case, graph, orders, degree):
    source, variables = case.source, indices(graph.observed, orders)
    question = {"orders": orders, "degree": degree, "prove": source.random() < 0.15}
    graph = case.about(graph, **question)
    found = st.ideal(graph, **question, timeout=SECONDS, seed=case.seed)

    generators, degree = list(map(terms_of, found.generators)), degree or found.degree
    at, sample = Point(graph, source), Sample(graph, source, variables)
    for terms in generators:
        case.expect("vanishes", value_of(terms, at), RESIDUES(0))
        case.expect("homogeneous", len(set(map(grade, terms))), 1)
    degrees = [len(next(iter(terms))) for terms in generators]
    case.expect("counts", found.counts, {d: degrees.count(d) for d in range(1, degree + 1)})
    for d in range(1, degree + 1):
        check_degree(case, *restricted(generators, variables, d, source), d, sample)
    case.expect("covered", found.covered, rank([gradient(terms, variables, at) for terms in generators]))
    case.expect("codimension", found.codimension, len(variables) - at.dimension(orders))
    for place in source.sample(range(len(generators)), min(len(generators), 4)):
        check_forms(case, found.generators[place], sample)
    case.count({"with generators": degrees, "of degree 3 or more": max(degrees, default=0) > 2})
