"""The model syntax of lavaan and semopy, as a list of parameters. `lavaan` makes the graph of them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TypeAlias

from symtrek.errors import excerpt
from symtrek.io.cells import is_zero
from symtrek.io.draft import Draft, malformed
from symtrek.names import WORD, name_of

_COMMENT = re.compile(r"""("[^"\n]*+"|'[^'\n]*+')|[#!].*+""")
_TILDES = str.maketrans("\u02dc\u223c", "~~")  # as they come when a model is copied from a PDF
_STRING = r""""[^"]*+"|'[^']*+'"""
_OPERATOR = re.compile(rf"{_STRING}|(=\s*+~|~\s*+~|~\*~|~RF?[0-9]*+~|<~|\|~|~|:=|==|[<>]=?|\||%)")
_NUMBER = re.compile(r"[-+]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]++)?")
_NAME = re.compile(rf"(?![0-9.]++\Z){WORD}")
_PIECE = re.compile(rf"{_STRING}|(?<![\w.])[0-9.]++[eE][-+][0-9]++|[\w.]++|[\s\S]")
_CALL = re.compile(r"([\w.]*+)\s*+\((.*)\)", re.DOTALL)
_BLOCK = re.compile(r"(group|level|block|class)\s*+:(?!=)", re.IGNORECASE)
# semopy's commands, in their older and their newer spelling.
_DEFINITION = re.compile(r"(?:DEFINE\s*+\(\s*+(\w++)\s*+\)|(latent|ordinal)\s*+:(?!=))(.*)")
_ESTIMATION = re.compile(
    r"(START|BOUND|CONSTRAINT)\s*+\(|(start|bound|constraint)\b(?:[-\w\s.,]*+:(?!=)|\s*+['\"`])"
)

_OTHER_OPERATORS = {
    "<~": "defines a composite, which has no noise of its own",
    "|": "gives thresholds of an ordinal variable, which is not linear in its parents",
    "~*~": "gives a scaling factor of an ordinal variable",
    "|~": "names instruments for another estimator",
    "%": "gives the weight of a group",
}
_OTHER_MODIFIERS = {"efa": "an exploratory block, whose factors are rotated", "rv": "a random slope"}
_ESTIMATION_MODIFIERS = ("start", "lower", "upper", "prior")


#: The left side, the operator and the right side. An intercept has the operator "~1" and no right side.
ParameterKey: TypeAlias = tuple[str, str, str]
ZERO = "= 0"  # stands for the number among labels, none of which is written so


@dataclass
class PathParameter:
    """One weight, covariance or intercept. Its modifiers may be spread over several statements."""

    line: int
    values: list[str] = field(default_factory=list)  # those that it is fixed to, or NA where it is freed
    labels: list[str] = field(default_factory=list)

    @property
    def fixed(self) -> str | None:
        return next((value for value in self.values if value != "NA"), None)

    @property
    def is_zero(self) -> bool:
        return any(map(is_zero, self.values))


class ModelSyntax:
    """What a model's statements say, before lavaan adds anything by default."""

    def __init__(self, text: str, draft: Draft) -> None:
        self.parameters: dict[ParameterKey, PathParameter] = {}
        self.latent: dict[str, int] = {}  # each with its line
        self.equalities: dict[str, tuple[str, str]] = {}  # each statement `a == b` or `a == 0`, and its sides
        self.constraints: list[str] = []  # the other statements that restrict the parameters
        self._draft = draft
        for line, statement in _iter_statements(text):
            self._read(statement, line)
        self._check_zeros()
        if not self.parameters and not self.latent:
            raise malformed(1, "there is no lavaan model in the text: it has no formula such as y ~ x")

    def _check_zeros(self) -> None:
        """Refuse a zero that another statement takes back, where lavaan would let the order decide."""
        for (left, operator, right), parameter in self.parameters.items():
            if parameter.is_zero:
                mirror = self.parameters.get((right, operator, left)) if operator == "~~" else None
                if not all(map(is_zero, parameter.values)) or (mirror and not mirror.is_zero):
                    raise malformed(
                        parameter.line,
                        f"{left} {operator} {right} is given both as zero and otherwise; keep one of the two",
                    )

    def _read(self, statement: str, line: int) -> None:
        if block := _BLOCK.match(statement):
            raise malformed(
                line,
                f"{excerpt(statement)} starts a {block[1].lower()}, and a graph is the model of one "
                "group at one level; put each in a file of its own",
            )
        if definition := _DEFINITION.fullmatch(statement):
            kind = definition[1] or definition[2]
            if kind != "latent":
                raise malformed(
                    line, f"{kind} variables are not linear in their parents, so the model has none"
                )
            self.latent |= {_name(name, line): line for name in definition[3].replace(",", " ").split()}
            return
        if command := _ESTIMATION.match(statement):
            if (command[1] or command[2]).lower() != "start":
                self.constraints.append(statement)
            return
        found = _operator_in(statement)
        if not found:
            raise malformed(line, f"expected a formula with =~, ~ or ~~, got {excerpt(statement)}")
        operator = "".join(found[1].split())
        left, right = statement[: found.start()], statement[found.end() :]
        if operator in ("=~", "~", "~~"):
            self._formula(left, operator, right, line)
        elif operator == ":=":  # a name for a function of the parameters, which changes nothing
            return
        elif operator == "==" and (first := _label_or_zero(left)) and (second := _label_or_zero(right)):
            self.equalities[statement] = first, second
        elif operator in ("==", "<", ">", "<=", ">=") and not re.search(r"->|<-[^\s0-9.]|<- ", statement):
            self.constraints.append(statement)
        elif operator in ("<", ">"):
            raise malformed(line, f"{excerpt(statement)} is not lavaan syntax, where x -> y is written y ~ x")
        else:
            meaning = _OTHER_OPERATORS.get(operator, "belongs to a model with random effects")
            raise malformed(
                line, f"the operator {operator} {meaning}; only =~, ~ and ~~ can be read as a graph"
            )

    def _formula(self, left: str, operator: str, right: str, line: int) -> None:
        if _operator_in(right):
            raise malformed(
                line, f"{excerpt(left + operator + right)} has two operators; separate formulas with ;"
            )
        names = []
        for term in _split(left, "+,", line):
            # No modifier is allowed on the left, but efa() has a refusal of its own.
            for modifier in _split(term, "*", line)[:-1]:
                _modify(PathParameter(line), modifier, line)
            names.append(_name(term, line))
        terms = _split(right, "+", line)
        self._draft.reserve(len(names) * len(terms), line)
        if operator == "=~":
            self.latent |= dict.fromkeys(names, line)
        for term in terms:
            *modifiers, last = _split(_without_start(term, line), "*", line)
            # A constant makes an intercept, or a factor with no indicator.
            is_constant = last in ("0", "1") and operator != "~~"
            if is_constant and operator == "=~":
                continue
            other = "" if is_constant else _name(last, line)
            for name in names:
                key = name, "~1" if is_constant else operator, other
                parameter = self.parameters.setdefault(key, PathParameter(line))
                for modifier in modifiers:
                    _modify(parameter, modifier, line)


def _iter_statements(text: str) -> Iterator[tuple[int, str]]:
    """Each statement with its first line. A formula goes on over a line break that stands beside a `+`."""
    first, pieces = 1, list[str]()
    text = _COMMENT.sub(lambda found: found[1] or "", text.translate(_TILDES))
    for line, content in enumerate(text.split("\n"), start=1):
        for piece in filter(None, map(str.strip, content.split(";"))):
            if pieces and not (pieces[-1][-1] in "+-*/~=(,?" or piece[0] in "+-*/~=)"):
                yield first, " ".join(pieces)
                pieces = []
            first = first if pieces else line
            pieces.append(piece)
    if pieces:
        yield first, " ".join(pieces)


def _operator_in(text: str) -> re.Match[str] | None:
    return next((found for found in _OPERATOR.finditer(text) if found[1]), None)


def _split(text: str, marks: str, line: int) -> list[str]:
    """The parts between those of the marks that stand outside brackets, strings and numbers."""
    parts, depth = [""], 0
    for piece in _PIECE.findall(text.replace("\t", " ")):
        depth += (piece == "(") - (piece == ")")
        if not depth and len(piece) == 1 and piece in marks:
            parts.append("")
        else:
            parts[-1] += piece
    if depth:
        raise malformed(line, f"the brackets in {excerpt(text.strip())} do not match")
    parts = list(map(str.strip, parts))
    if not all(parts):
        raise malformed(line, f"a variable is missing in {excerpt(text.strip())}")
    return parts


def _label_or_zero(text: str) -> str | None:
    text = text.strip()
    return ZERO if is_zero(text) else text if _NAME.fullmatch(text) else None


def _without_start(term: str, line: int) -> str:
    """`0.5?x` gives only a starting value for the estimation."""
    return _split(term, "?", line)[-1] if "?" in term else term


def _name(text: str, line: int) -> str:
    if _NAME.fullmatch(text):
        return name_of(text)
    if ":" in text:
        raise malformed(
            line,
            f"{excerpt(text)} is an interaction, and the model is linear; "
            "give the product a name of its own if it is to be a variable",
        )
    raise malformed(
        line,
        f"expected a variable, got {excerpt(text)}; "
        "a name has letters, digits, _ and dots, and terms are joined by +",
    )


def _modify(parameter: PathParameter, modifier: str, line: int) -> None:
    """Apply what stands before a `*`: a fixed value, a label, or advice for the estimation."""
    call = _CALL.fullmatch(modifier)
    function, argument = (call[1], call[2].strip()) if call else (None, "")
    if function in _OTHER_MODIFIERS:
        raise malformed(
            line, f"{function}() makes {_OTHER_MODIFIERS[function]}, which a graph cannot express"
        )
    if function == "c" and len(_split(argument, ",", line)) > 1:
        raise malformed(
            line,
            f"{excerpt(modifier)} has a value for each of several groups, and a graph is the model of one",
        )
    if function in ("", "c", "fixed", "label", "equal") and "(" not in argument.removeprefix("c("):
        _modify(parameter, argument, line)
    elif function in _ESTIMATION_MODIFIERS:
        return
    elif modifier == "NA":
        parameter.values.append(modifier)
    elif not _NUMBER.fullmatch(modifier) and (_NAME.fullmatch(modifier) or modifier[:1] in ("'", '"')):
        parameter.labels.append("".join(modifier.strip("'\"").split()))
    else:
        parameter.values.append("".join(modifier.split()))
