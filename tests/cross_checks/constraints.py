"""`constraints` and `compare` against the value of every minor, for every order of its sides."""

import math
from itertools import combinations, product

from support import literal_graph, literal_sides

import symtrek as st
from cross_checks.case import SECONDS, names
from cross_checks.ideals import Sample, graded_pieces, highest_degree
from cross_checks.plain_model import Point, Tensors, indices, rank
from cross_checks.random_graphs import random_graph
from cross_checks.reading import sympy_value
from symtrek import reference

MOST_TERMS = 12_000  # of Definition 9, in all the minors of one order and size


def largest_size(vertices, order):
    """The size up to which all minors are quick to evaluate."""
    for size in range(1, vertices + 1):
        if math.comb(vertices, size) ** order * math.factorial(size) ** (order - 1) > MOST_TERMS:
            return size - 1
    return vertices


def vanishing(at, vertices, order, size, disjoint, moments):
    every = product(combinations(names(vertices), size), repeat=order)
    wanted = (sides for sides in every if not disjoint or len(set().union(*sides)) == order * size)
    return {sides for sides in wanted if not at.minor(sides, moments)}


def check_constraints(case):
    source = case.source
    order = source.choice([2, 2, 3, 3, 4])
    graph = random_graph(source, source.randint(3, {2: 7, 3: 5, 4: 4}[order]))
    among = source.sample(graph.vertices, len(graph.observed)) if source.random() < 0.2 else None
    vertices = among or graph.observed
    size = min(source.choice([1, 2, 2, 2, 3, 3, 4]), largest_size(len(vertices), order))
    disjoint, moments = order * size <= len(vertices) and source.random() < 0.4, source.random() < 0.4
    question = {"order": order, "size": size, "disjoint": disjoint, "moments": moments}
    graph = case.about(graph, **question, among=among)
    found = list(st.constraints(graph, **question, among=among, timeout=SECONDS))
    zeros, free = vanishing(Point(graph, source), vertices, **question), Tensors(source)

    def up_to_sign(sides):
        """A number that tells the polynomials in the entries apart."""
        return int(free.minor(sides, moments) ** 2)

    listed = [up_to_sign(literal_sides(constraint.sides)) for constraint in found]
    expected = {up_to_sign(sides): sides for sides in zeros}
    case.expect("each once", len(set(listed) - {0}), len(listed))
    case.expect("all vanish", [c for c, key in zip(found, listed, strict=True) if key not in expected], [])
    case.expect("none missing", [expected[key] for key in expected.keys() - {0, *listed}], [])
    for constraint in source.sample(found, min(len(found), 5)):
        sides = literal_sides(constraint.sides)
        case.expect("polynomial", sympy_value(constraint.polynomial, free), free.minor(sides, moments))
        if constraint.separator is not None:
            sets = literal_sides(constraint.separator.sets)
            separates = reference.separates(literal_graph(graph), sides, sets, moments)
            case.expect("separator", separates and sum(map(len, sets)) < size)
    case.count(
        {
            "moments": moments,
            "with constraints": found,
            "with no separator": any(c.separator is None for c in found),
        }
    )


def neighbour(graph, source):
    """A graph that differs in one place or not at all, so that the two are often hard to tell apart."""
    edges, multidirected, latent = list(graph.edges), list(graph.multidirected), list(graph.latent)
    change = source.choice(["reverse", "reverse", "reverse", "confound", "add", "factor", "hide", "none"])
    if change in ("reverse", "confound") and edges:
        tail, head = edges.pop(source.randrange(len(edges)))
        (edges if change == "reverse" else multidirected).append((head, tail))
    elif change == "factor" and multidirected:
        edges += [("L", vertex) for vertex in multidirected.pop()]
        latent.append("L")
    elif change == "hide":
        latent.append(source.choice(graph.observed))
    elif change != "none":
        edges.append(source.sample(graph.vertices, 2))
    return st.Graph(edges, multidirected, graph.vertices, latent=latent)


def check_same_polynomials(case, graphs, variables, degree):
    """Two evaluation matrices have one kernel if joining them raises the rank of neither."""
    samples = [Sample(graph, case.source, variables) for graph in graphs]
    for d in range(1, degree + 1):
        for key, monomials in graded_pieces(variables, d).items():
            first, second = (sample.matrix(monomials) for sample in samples)
            joined = rank([left + right for left, right in zip(first, second, strict=True)])
            case.expect("same polynomials", (key, rank(first), rank(second)), (key, joined, joined))


def check_compare(case):
    source = case.source
    order = source.choice([2, 2, 3, 3, 4])
    first = case.about(random_graph(source, source.randint(2, {2: 5, 3: 4, 4: 4}[order])))
    second = neighbour(first, source)
    vertices = [vertex for vertex in first.observed if vertex in second.observed]
    moments, disjoint = source.random() < 0.25, source.random() < 0.1
    size = largest_size(len(vertices), order)
    degree = 0 if moments or disjoint else highest_degree(indices(vertices, range(2, order + 1)), 1_000)
    question = {"order": order, "size": size, "degree": degree, "disjoint": disjoint, "moments": moments}
    case.question = {"second": str(second), **question}
    found = st.compare(first, second, **question, timeout=SECONDS, seed=case.seed)
    points = [Point(graph, source) for graph in (first, second)]

    for k, reached in found.searched.items():
        for n in range(1, reached + 1):
            zeros = [vanishing(at, vertices, k, n, disjoint, moments) for at in points]
            case.expect("same minors", zeros[0] ^ zeros[1], set())
    for k, reached in found.degrees.items():
        check_same_polynomials(case, (first, second), indices(vertices, range(2, k + 1)), reached)
    if has_witness := found.polynomial is not None:
        zero_on = [i for i, at in enumerate(points) if not sympy_value(found.polynomial, at)]
        case.expect("vanishes on one only", [found.vanishes_on], zero_on)
    dimensions = [
        at.dimension(each.orders, vertices) for at, each in zip(points, found.dimensions or (), strict=False)
    ]
    case.expect("dimensions", [each.value for each in found.dimensions or ()], dimensions)
    if found.differ is not st.UNDECIDED:
        case.expect("differ", found.differ, has_witness or len(set(dimensions)) == 2)
    if found.differ is False:
        orders = range(2, order + 1)
        case.expect("range", dict(found.searched), dict.fromkeys(orders, size))
        case.expect("range", dict(found.degrees), dict.fromkeys(orders, degree) if degree else {})
    case.count({
        "undecided": found.differ is st.UNDECIDED,
        "told apart by a minor": found.constraint is not None,
        "by another polynomial": found.generator is not None,
        "by dimension alone": found.differ is True and not has_witness,
    })  # fmt: skip
