"""`identify`: formulas at exact rational parameters, statuses by the Jacobian, and counts by Singular."""

import math
import shutil
import subprocess
from itertools import product

import flint

import symtrek as st
from cross_checks.case import ORDERS, SECONDS, names
from cross_checks.plain_model import RATIONALS, Field, Point, indices, rank
from cross_checks.random_graphs import crowded_graph, larger_graph, random_graph
from cross_checks.reading import sympy_value, text_value

SINGULAR_PRIME = 536_870_909  # the largest below 2^29
SINGULAR_SECONDS = 2


class Known:
    """What a formula may use: the observed cumulants of these orders, and the weights that are given."""

    def __init__(self, at, orders, weights):
        self.field = at.field
        self.cumulants = {index: at.entry(index) for index in indices(at.observed, orders)}
        self.weights = weights

    def entry(self, index, moments):
        return self.cumulants[tuple(sorted(index))]

    def parameter(self, kind, index):
        return self.weights[index]


def check_formulas(case, graph, orders, found):
    """A formula takes the fixed weights to be 1, and an equation holds whatever they are."""
    scaled, unscaled = (Point(graph, case.source, RATIONALS, fixed) for fixed in (found.scales, ()))
    known, everything = Known(scaled, orders, {}), Known(unscaled, orders, unscaled.weights)
    for result, line in zip(found.edges, str(found).splitlines()[1:], strict=False):
        edge, written = names(result.edge), result.to_json()
        if result.status in ("identified", "fixed"):
            weight = scaled.weights[edge]
            case.expect("formula as text", (edge, text_value(written["formula"], known)), (edge, weight))
            case.expect("formula in SymPy", (edge, sympy_value(result.formula, known)), (edge, weight))
            known.weights[edge] = weight
        if result.status == "identified" or result.polynomial is not None:
            case.expect("printed equation", text_value(line.partition(": ")[2], everything), 0)
            case.expect("equation in SymPy", sympy_value(result.equation, everything), 0)
        if result.polynomial is not None:
            check_polynomial(case, result, Known(scaled, orders, dict(known.weights)), scaled.weights[edge])
        case.count(
            {"with a formula": result.status == "identified", "with a polynomial": written["polynomial"]}
        )


def check_polynomial(case, result, known, weight):
    """With its own weight as the unknown, it has that root, and one simple root for each value."""
    known.weights[names(result.edge)] = flint.fmpq_poly([0, 1])
    for polynomial in (
        text_value(result.to_json()["polynomial"], known),
        sympy_value(result.polynomial, known),
    ):
        found = polynomial(weight), polynomial.degree(), distinct_roots(polynomial)
        case.expect("polynomial", found, (0, result.solutions, result.solutions))


def distinct_roots(polynomial):
    return polynomial.degree() - polynomial.gcd(polynomial.derivative()).degree()


def check_scales(case, graph, scales):
    """From each latent vertex with an observed descendant, the fixed edges lead to an observed vertex."""
    seen = [vertex for vertex in graph.latent if set(graph.descendants(vertex)) & set(graph.observed)]
    case.expect("scales", sorted(names(tail for tail, _ in scales)), sorted(names(seen)))
    for vertex in seen:
        for _ in scales:
            vertex = dict(scales).get(vertex, vertex)
        case.expect("scales", vertex in graph.observed)


def by_jacobian(at, orders, scales):
    """The edges with finitely many values, and the dimension of the set of weights that fit the cumulants."""
    by_weights, by_noise = at.jacobian(orders)
    unknown = [edge for edge in by_weights if edge not in map(names, scales)]
    full = rank([*map(by_weights.get, unknown), *by_noise])
    finite = [e for e in unknown if rank([*(by_weights[f] for f in unknown if f != e), *by_noise]) < full]
    return finite, len(unknown) - full + rank(by_noise)


def by_singular(at, orders, scales, combinations):
    """How many values each linear combination of weights takes on the fibre, or None if that is not quick.

    The unknowns are the weights, and the cumulants that involve a latent vertex. The equations say that
    I − Λ is invertible, and that C times I − Λ along each index is zero wherever the noise must be.
    """
    weights = {edge: f"w{i}" for i, edge in enumerate(at.weights) if edge not in map(names, scales)}
    every, observed = indices(at.vertices, orders), indices(at.observed, orders)
    hidden = {index: f"c{i}" for i, index in enumerate(every) if index not in observed}
    columns = {v: {v: "1"} for v in at.vertices}
    for u, v in at.weights:
        columns[v][u] = f"(-{weights.get((u, v), 1)})"

    def noise(index):
        return "+".join(
            "*".join([*(columns[v][u] for u, v in zip(top, index, strict=True)), cumulant(top)])
            for top in product(*map(columns.get, index))
        )

    def cumulant(index):
        return hidden.get(tuple(sorted(index))) or f"number({at.entry(index)})"

    equations = [noise(index) for index in every if index not in at.noise(len(index))]
    size, unknowns = len(at.vertices), [*hidden.values(), "t", *weights.values()]
    cells = [columns[v].get(u, "0") for u, v in product(at.vertices, repeat=2)]
    lines = [
        f"ring R = {at.field.prime}, ({','.join(unknowns)}, s), dp",
        f"matrix M[{size}][{size}] = {','.join(cells)}",
        f"ideal I = slimgb(ideal({','.join(['t*det(M)-1', *equations])}))",
    ]
    for combination in combinations:
        form = "+".join(f"{factor}*{weights[edge]}" for edge, factor in combination.items())
        lines.append(f"string(coeffs(eliminate(I + (s-({form})), {'*'.join(unknowns)})[1], s))")
    try:
        output = subprocess.run(
            ["Singular", "-q"],
            input=";\n".join([*lines, "quit;"]),
            capture_output=True,
            text=True,
            timeout=SINGULAR_SECONDS,
            check=True,
        ).stdout
    except subprocess.TimeoutExpired:
        return None
    polynomials = [
        flint.nmod_poly(list(map(int, line.split(","))), at.field.prime) for line in output.split()
    ]
    return [distinct_roots(polynomial) if polynomial else math.inf for polynomial in polynomials]


def check_counts(case, graph, orders, found):
    """A random combination of all the weights takes as many values as there are solutions."""
    at = Point(graph, case.source, Field(SINGULAR_PRIME), found.scales)
    counted = [
        result for result in found.edges if result.status in ("finite", "undecided") and result.solutions
    ]
    combinations = [{names(result.edge): 1} for result in counted]
    if found.status == "finite":
        unknown = [names(result.edge) for result in found.edges if result.status != "fixed"]
        combinations.append({edge: at.field.random(case.source) for edge in unknown})
        counted.append(found)
    if counted and shutil.which("Singular"):
        counts = by_singular(at, orders, found.scales, combinations)
        case.count({"counted by Singular": counts, "too slow for Singular": not counts})
        if counts:
            case.expect("number of solutions", [result.solutions for result in counted], counts)


def check_identify(case):
    source = case.source
    orders = source.choice(ORDERS)
    draw = source.choice([random_graph, crowded_graph] if orders == (2,) else [random_graph])
    most = {2: 9, 3: 5, 4: 4}[orders[-1]] if draw is random_graph else 6
    compare_identification(case, draw(source, source.randint(2 if draw is random_graph else 4, most)), orders)


def check_larger_identify(case):
    orders = case.source.choice(ORDERS)
    graph = larger_graph(case.source, case.source.randint(4, {2: 12, 3: 7, 4: 5}[orders[-1]]))
    compare_identification(case, graph, orders)


def compare_identification(case, graph, orders):
    source, graph = case.source, case.about(graph, orders=orders)
    loadings = [(tail, head) for tail, head in graph.edges if tail in graph.latent and head in graph.observed]
    scale = case.question["scale"] = source.sample(loadings, 1) if loadings and source.random() < 0.3 else []
    found = st.identify(graph, orders, scale=scale, timeout=SECONDS, seed=case.seed)
    at = Point(graph, source, fixed=found.scales)
    finite, dimension = by_jacobian(at, orders, found.scales)

    case.expect("edges", sorted(names(result.edge) for result in found.edges), sorted(at.weights))
    case.expect("scales", set(scale) <= set(found.scales))
    check_scales(case, graph, found.scales)
    for result in found.edges:
        edge = names(result.edge)
        if result.status != "fixed" and (result.status != "undecided" or result.is_finite is not None):
            claims = result.is_finite, result.status != "not identified", result.solutions != math.inf
            case.expect("status of an edge", (edge, set(claims)), (edge, {edge in finite}))
    if found.dimension is not None:
        case.expect("dimension", found.dimension, dimension)
    if found.status != "undecided":
        has_formulas = all(result.formula is not None for result in found.edges)
        case.expect(
            "status",
            found.status,
            "not identified" if dimension else "identified" if has_formulas else "finite",
        )
    if (
        (more := found.more_orders)
        and len(indices(graph.observed, more.orders)) <= 200
        and max(more.orders) <= 4
    ):
        case.expect("more orders", more.dimension, by_jacobian(at, more.orders, found.scales)[1])
    check_formulas(case, graph, orders, found)
    check_counts(case, graph, orders, found)
    case.count({"undecided": any(result.status == "undecided" for result in found.edges)})
