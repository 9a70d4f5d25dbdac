"""The result of a test on data, and its sentences."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar

from symtrek.answers import Answer
from symtrek.display import Displayed
from symtrek.errors import ON_COMMAND_LINE
from symtrek.evidence import Evidence
from symtrek.graphs.graph import Graph
from symtrek.graphs.json_values import graph_to_json, vertices_to_json
from symtrek.graphs.minor import Minor
from symtrek.implications.dimension import orders_in_words
from symtrek.inference.restriction import Restriction
from symtrek.names import Vertex
from symtrek.wording import counted

if TYPE_CHECKING:
    import sympy

WORST_SHOWN = 5

_SMALLEST_P_SHOWN = 0.001  # the normal approximation says little about smaller ones
_LONGEST_SHOWN = 300  # characters of one constraint


def p_relation(p_value: float, alpha: float = 0) -> str:
    """What follows "p": two digits, or as many as it takes to show on which side of `alpha` it lies."""
    if p_value < _SMALLEST_P_SHOWN and (not alpha or alpha >= _SMALLEST_P_SHOWN):
        return f"< {_SMALLEST_P_SHOWN}"
    texts = (f"{p_value:#.{digits}g}" for digits in range(2, 18))
    return "= " + next(text for text in texts if (float(text) <= alpha) == (p_value <= alpha))


@dataclass(frozen=True, slots=True, repr=False)
class ScoredConstraint:
    """One constraint, and how far the data are from it. Its `str` is text that `symtrek identity` reads.

    Attributes
    ----------
    z : float
        Its sample value, in standard errors.
    p_value : float
        The chance that the largest |z| of all the constraints is at least this one's, if they all hold. So
        it is adjusted for their number.
    separator : tuple of tuples of vertices, or None
        The sets that block the treks on each side, if the constraint rests on such.
    reason : str
        Why the graph implies it.
    minor : Minor or None
        If it is the determinant of a subtensor.
    """

    restriction: Restriction
    z: float
    p_value: float

    @property
    def separator(self) -> tuple[tuple[Vertex, ...], ...] | None:
        reason = self.restriction.reason
        return None if reason is None else reason.sets

    @property
    def reason(self) -> str:
        return str(self.restriction.reason or "")

    @property
    def minor(self) -> Minor | None:
        return self.restriction.minor

    @property
    def polynomial(self) -> sympy.Expr:
        """What is tested, as a SymPy polynomial in `C[...]`."""
        from symtrek.expressions.symbols import formal_to_sympy

        return formal_to_sympy(self.restriction.terms(), self.restriction.names, moments=False)

    def to_json(self) -> dict[str, Any]:
        return {
            "constraint": str(self),
            "z": self.z,
            "p_value": self.p_value,
            "separator": None if self.separator is None else list(map(vertices_to_json, self.separator)),
            "reason": self.reason or None,
        }

    def __str__(self) -> str:
        return str(self.restriction)

    def __repr__(self) -> str:
        return f"<{self}: z = {self.z:.2f}, adjusted p {p_relation(self.p_value)}>"


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class GoodnessOfFit(Answer, Displayed):
    """Whether data violate some constraints, and which.

    Attributes
    ----------
    p_value : float or None
        For all the constraints together. None if there is no constraint to test.
    rejected : bool
        Whether the p-value is at most `alpha`. Not rejecting a model does not confirm it.
    constraints : tuple of ScoredConstraint
        All that were tested, the worst first.
    critical_z : float or None
        A constraint whose |z| is beyond this rejects.
    covered, codimension : int or None
        The constraints cover so many of the model's so many degrees of freedom. None without a graph.
    rows, dropped : int
        How many rows were used, and how many were left out because they lack a value.
    uninformative_orders : tuple of int
        The orders at which the data are too close to Gaussian, or too few, to tell anything.
    graph, orders, alpha, draws, seed
        What was asked. For expressions the graph is None, and the orders are those that occur.
    evidence : Evidence
        Always "statistical".
    """

    graph: Graph | None
    orders: tuple[int, ...]
    alpha: float
    draws: int
    seed: int
    rows: int
    dropped: int
    covered: int | None
    codimension: int | None
    p_value: float | None = None
    critical_z: float | None = None
    constraints: tuple[ScoredConstraint, ...] = field(default=(), hash=False)
    uninformative_orders: tuple[int, ...] = ()

    _read_instead: ClassVar[str] = ".rejected or .p_value"

    @property
    def evidence(self) -> Evidence:
        return Evidence.STATISTICAL

    @property
    def rejected(self) -> bool:
        return self.p_value is not None and self.p_value <= self.alpha

    @property
    def headline(self) -> str:
        if self.p_value is None:
            found = (
                "no constraint of the model was found" if self.codimension else "the model has no constraints"
            )
            return f"{found} at {orders_in_words(self.orders)}, so there is no test and no p-value"
        several = "the constraints are" if len(self.constraints) > 1 else "the constraint is"
        return (
            f"{several if self.graph is None else 'the model is'} {'' if self.rejected else 'not '}rejected "
            f"at the {100 * self.alpha:g}% level: p {p_relation(self.p_value, self.alpha)} ({self.evidence})"
        )

    @property
    def remarks(self) -> list[str]:
        """What was tested, and what the answer does not say."""
        lacking = f", after dropping {self.dropped:,} with missing values" if self.dropped else ""
        said = [f"the data have {self.rows:,} rows{lacking}"]
        if count := len(self.constraints):
            orders = sorted({order for each in self.constraints for order in each.restriction.orders})
            tested = f"{counted(count, 'constraint')} of {orders_in_words(orders)}"
            said.append(f"the test uses {tested}{self._coverage()}")
        elif self.codimension:
            said.append(f"{_freedom(self.codimension)} went untested")
        elif self.orders[-1] < 4:
            more = [*self.orders, self.orders[-1] + 1]
            asked = f"--orders {','.join(map(str, more))}" if ON_COMMAND_LINE.get() else f"orders={more}"
            said.append(f"a higher order may give constraints, if the noise is not Gaussian: try {asked}")
        said += [
            f"the data are too close to Gaussian at order {order}, or too few, for that order to tell "
            "anything: no variable has such a cumulant that can be told from zero"
            for order in self.uninformative_orders
        ]
        failing = (each.restriction for each in self.constraints if each.p_value <= self.alpha)
        if self.rejected and self.graph is not None and all(each.orders != {2} for each in failing):
            said.append(
                "only constraints beyond order 2 fail, which they can also do with the right graph if an "
                "effect is not linear or the spread of the noise varies, as with binary items or rating "
                "scales"
            )
        if count and not self.rejected:
            said.append(
                "not rejecting is no evidence in favour: other models may fit, and more rows may reject"
            )
        return said

    def _coverage(self) -> str:
        if self.covered is None or self.codimension is None:
            return ""
        rest = "; the rest are untested" if self.covered < self.codimension else ""
        return f", covering {self.covered:,} of the model's {_freedom(self.codimension)}{rest}"

    def to_json(self) -> dict[str, Any]:
        """The question, the answer and every constraint, as plain values for `json.dumps`."""
        plain = "alpha draws seed rows dropped covered codimension p_value rejected critical_z evidence"
        return {
            "graph": None if self.graph is None else graph_to_json(self.graph),
            "orders": list(self.orders),
            **{name: getattr(self, name) for name in plain.split()},
            "uninformative_orders": list(self.uninformative_orders),
            "remarks": [self.headline, *self.remarks],
            "constraints": [constraint.to_json() for constraint in self.constraints],
        }

    def __repr__(self) -> str:
        lines = [self.headline, *(f"  {remark}" for remark in self.remarks)]
        if self.constraints:
            which = "the worst constraints" if len(self.constraints) > WORST_SHOWN else "constraint"
            lines.append(f"  {'z':>7}  {'adjusted p':>10}  {which}")
        for constraint in self.constraints[:WORST_SHOWN]:
            text, p_value = str(constraint), p_relation(constraint.p_value, self.alpha).removeprefix("= ")
            text = text if len(text) <= _LONGEST_SHOWN else f"{text[:_LONGEST_SHOWN]} …"
            lines.append(f"  {constraint.z:7.2f}  {p_value:>10}  {text}  {constraint.reason}".rstrip())
        return "\n".join(lines)


def _freedom(count: int) -> str:
    return f"{counted(count, 'degree')} of freedom"
