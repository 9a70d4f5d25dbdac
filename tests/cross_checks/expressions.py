"""`identity`, `expand` and `rank` against the values of random expressions at a point."""

from itertools import product
from types import SimpleNamespace

import sympy

import symtrek as st
from cross_checks.case import SECONDS, names
from cross_checks.plain_model import Point, Tensors, rank
from cross_checks.random_graphs import random_graph
from cross_checks.reading import flattening, text_value
from symtrek import reference

TERMS = 20_000


class SymbolField:
    __call__ = staticmethod(sympy.Integer)

    def matrix(self, rows):
        return SimpleNamespace(det=lambda: sympy.Determinant(sympy.ImmutableMatrix(rows)))


class Symbols(Tensors):
    """Stands in for a point, so that the value of a text is the same expression in SymPy."""

    def __init__(self):
        super().__init__(None, SymbolField())

    def new_entry(self, index, moments):
        return (st.N if moments else st.C)[index]

    def parameter(self, kind, index):
        return getattr(st, kind)(*index)


def written(letter, *sides):
    return f"{letter}[{'; '.join(map(','.join, sides))}]"


class Writer:
    """Random text for `identity`. Much of it vanishes, though not term by term."""

    def __init__(self, graph, source):
        self.source, self.vertices = source, names(graph.vertices)
        self.edges = list(map(names, graph.edges))

    def index(self, highest=4):
        return self.source.choices(self.vertices, k=self.source.randint(2, highest))

    def atom(self):
        source = self.source
        return source.choice([
            written("C", self.index()),
            written("C", self.index(2)),
            written("N", self.index()),
            written("E", self.index(3)),
            written("phi", [source.choice(self.vertices)] * source.randint(2, 4)),
            written("l", source.choice(self.edges)) if self.edges else "2",
            f"({source.randint(-9, 9)}/{source.randint(1, 4)})",
        ])  # fmt: skip

    def minor(self):
        order = self.source.choice([2, 2, 3, 3, 4])
        size = self.source.randint(2, min(len(self.vertices), 3 if order == 2 else 2))
        sides = [self.source.sample(self.vertices, size) for _ in range(order)]
        return "det " + written(self.source.choice("CCN"), *sides)

    def determinant(self):
        """Of cumulants of mixed orders. It vanishes if the two rows are seen through one source only."""
        rows, columns = self.source.sample(self.vertices, 2), [self.index(3)[1:] for _ in range(2)]
        cells = (", ".join(written("C", [row, *column]) for column in columns) for row in rows)
        return f"det([[{'], ['.join(cells)}]])"

    def moment_formula(self):
        index = self.index(5)
        products = ("*".join(written("C", block) for block in split) for split in reference.partitions(index))
        return " - ".join([written("N", index), *products])

    def structural_equation(self):
        """C times I − Λ along each index is the noise."""
        index = self.index(3)
        columns = [[(v, "1"), *((u, f"(-l[{u},{v}])") for u, w in self.edges if w == v)] for v in index]
        terms = (zip(*chosen, strict=True) for chosen in product(*columns))
        products = ("*".join([*factors, written("C", top)]) for top, factors in terms)
        return f"{' + '.join(products)} - {written('E', index)}"

    def expression(self, depth):
        if not depth:
            kinds = [self.minor, self.determinant, self.moment_formula, self.structural_equation, self.atom]
            return self.source.choice(kinds)()
        shape = self.source.choice(
            ["({0}) + ({1})", "({0}) - {2}*({1})", "({0})*({1})", "({0})/({2} + {3})", "-({0})^2 + ({1})",
             "({0} + {2})/{3} - {2}/{3}", "det([[{0}, {2}], [{1}, {3}]])"]
        )  # fmt: skip
        return shape.format(self.expression(depth - 1), self.expression(0), self.atom(), self.atom())


def check_identity(case):
    source = case.source
    graph = case.about(random_graph(source, source.randint(2, 4)))
    text = case.question["expression"] = Writer(graph, source).expression(source.choice([0, 1, 1, 2]))
    at = Point(graph, source)
    try:
        value = text_value(text, at)
    except ZeroDivisionError:
        value = None
    case.count({"zero": value == 0, "zero denominator": value is None})
    expected = "refused" if value is None else value == 0
    asked = text if value is None or source.random() < 0.7 else text_value(text, Symbols())
    for max_terms in TERMS, 1:  # by expansion, and by evaluation
        try:
            found = st.identity(graph, asked, max_terms=max_terms, timeout=SECONDS, seed=case.seed).vanishes
        except st.QueryError:
            found = "refused"
        case.count({"in SymPy": asked is not text, "undecided": found is st.UNDECIDED})
        if found is not st.UNDECIDED:
            case.expect("vanishes", (max_terms, found), (max_terms, expected))
    if value is not None:
        case.expect(
            "expansion", at.value_of(st.expand(graph, asked, max_terms=TERMS, timeout=SECONDS)), value
        )


def check_rank(case):
    """The matrix is made of flattenings of several orders, side by side."""
    source = case.source
    graph = random_graph(source, source.randint(3, 6))
    vertices = names(graph.vertices)
    rows = source.sample(vertices, source.randint(2, len(vertices)))
    blocks = [
        (
            source.choice("CCN"),
            [rows, *(source.sample(vertices, source.randint(1, 3)) for _ in range(order - 1))],
        )
        for order in source.choices([2, 2, 3, 3, 4], k=source.randint(1, 3))
    ]
    text = f"[{' | '.join(written(letter, *sides) for letter, sides in blocks)}]"
    prove = source.random() < 0.3
    graph = case.about(graph, matrix=text, prove=prove)
    at = Point(graph, source)
    cells = [
        [(letter, index) for letter, sides in blocks for index in flattening(sides)[i]]
        for i in range(len(rows))
    ]
    values = [[at.entry(index, letter == "N") for letter, index in row] for row in cells]
    in_sympy = sympy.Matrix([[getattr(st, letter)[index] for letter, index in row] for row in cells])
    expected = rank(values)
    case.count({"below full rank": expected < min(in_sympy.shape)})
    for matrix in text, in_sympy:
        found = st.rank(graph, matrix, prove=prove, max_terms=TERMS, timeout=SECONDS, seed=case.seed)
        case.expect("rank", found.value, expected)
        case.expect(
            "nonzero minor", rank([[values[i][j] for j in found.columns] for i in found.rows]), expected
        )
