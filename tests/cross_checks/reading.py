"""The value of an expression in text or in SymPy, found without symtrek's parser or its arithmetic."""

import math
import re
import unicodedata
from itertools import product

import sympy

KINDS = {
    "l": "lam",
    "E": "eps",
    "phi": "phi",
    "lambda": "lam",
    "epsilon": "eps",
    "λ": "lam",
    "ε": "eps",
    "φ": "phi",
}
ATOM = re.compile(r"(det )?\b(C|N|l|E|phi)\[([^][]*)\]|(?<![\d^])(\d+)")


def flattening(sides):
    """The indices of a subtensor, laid out with one row for each vertex of the first side."""
    return [[(first, *others) for others in product(*sides[1:])] for first in sides[0]]


def text_value(text, at):
    """Python does the parsing. An equation gives the difference of its sides."""
    values = []

    def atom(match):
        is_minor, letter, inside, digits = match.groups()
        sides = [side.split(",") for side in (inside or "").replace(" ", "").split(";")]
        if digits:
            values.append(at.field(int(digits)))
        elif letter in KINDS:
            values.append(at.parameter(KINDS[letter], tuple(sides[0])))
        elif is_minor:
            values.append(at.minor(sides, letter == "N"))
        elif len(sides) == 1:
            values.append(at.entry(sides[0], letter == "N"))
        else:
            values.append([[at.entry(index, letter == "N") for index in row] for row in flattening(sides)])
        return f"values[{len(values) - 1}]"

    left, _, right = ATOM.sub(atom, text).replace("^", "**").partition("=")
    known = {"values": values, "det": lambda rows: at.field.matrix(rows).det()}
    return eval(f"({left}) - ({right})" if right else left, known)


def printed_value(text, at):
    """That of a polynomial or a quotient in λ, ε and φ, as `st.text` prints it."""

    def parameter(match):
        letter, subscripts, inside = match.groups()
        index = inside.split(",") if inside else unicodedata.normalize("NFKC", subscripts)
        return f"value({KINDS[letter]!r}, {tuple(index)})"

    text = re.sub("[⁰¹²³⁴-⁹]+", lambda match: "**" + unicodedata.normalize("NFKC", match[0]), text)
    text = re.sub("(?<=[]₀-₉0-9)])(?=[λεφ(])|·", "*", text)
    for old, new in ("(", "sum(("), (")", ",))"), (" + ", ","), (" − ", ",-"), ("−", "-"):
        text = text.replace(old, new)  # Python cannot compile a long chain of additions
    text = re.sub(r"([λεφ])(?:([₀-₉]+)|\[(.*?)\])", parameter, text)
    return eval(f"sum(({text},))", {"value": at.parameter})


def sympy_value(expression, at):
    if isinstance(expression, sympy.Indexed):
        return at.entry([str(vertex) for vertex in expression.indices], str(expression.base) == "N")
    if expression.is_Symbol:
        kind, *index = expression.name.split("_")
        return at.parameter(KINDS[kind], tuple(index))
    if expression.is_Rational:
        return at.field(expression.p) / at.field(expression.q)
    if expression.is_Pow:
        return sympy_value(expression.base, at) ** int(expression.exp)
    if isinstance(expression, sympy.Determinant):
        rows = expression.arg.tolist()
        return at.field.matrix([[sympy_value(cell, at) for cell in row] for row in rows]).det()
    combine = {sympy.Add: sum, sympy.Mul: math.prod, sympy.Eq: lambda sides: sides[0] - sides[1]}
    return combine[expression.func]([sympy_value(part, at) for part in expression.args])
