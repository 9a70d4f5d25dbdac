"""The result of `compare`, and its words."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from symtrek.answers import Answer
from symtrek.display import Displayed
from symtrek.evidence import UNDECIDED, Evidence, Unknown, rounded_up, truth_to_json
from symtrek.graphs.graph import Graph
from symtrek.graphs.json_values import vertices_to_json
from symtrek.implications.constraints import Constraint
from symtrek.implications.dimension import Dimension, how_known, orders_in_words
from symtrek.names import Vertex, quoted
from symtrek.verdict import Verdict
from symtrek.wording import tensor_name

if TYPE_CHECKING:
    import sympy

    from symtrek.algebra.identity import Identity
    from symtrek.implications.ideals.generator import Generator

GRAPHS = ("first", "second")
_VERTICES_SHOWN = 12


@dataclass(frozen=True, repr=False, eq=False)
class Comparison(Answer, Displayed):
    """What tells the models of two graphs apart, or else the range in which nothing does.

    Attributes
    ----------
    differ : bool or UNDECIDED
        The answer. False speaks only of the range that was searched.
    evidence : Evidence
        How it is known.
    constraint : Constraint or None
        A minor that vanishes on one graph only.
    generator : Generator or None
        Failing that, another polynomial in one graph's ideal that does not vanish on the other.
    polynomial : SymPy expression or None
        Whichever of these two was found, written out.
    vanishes_on : int or None
        0 if it vanishes on the first graph, and 1 if on the second.
    nonzero : Verdict or Identity or None
        The same minor or generator on the other graph.
    dimensions : pair of Dimension, or None
        Those of the two models on the common vertices, if no minor tells the graphs apart. They are at the
        lowest orders where they differ, or else at the highest that were compared.
    searched : dict
        For each order, the size up to which the same minors vanish.
    degrees : dict
        For each order k, the degree up to which the same polynomials in the orders 2 to k vanish.
    error_bound : Fraction
        A bound on the chance that something in those two ranges tells the graphs apart after all.
    vertices : tuple of vertices
        Those that were compared.
    limit : str or None
        What left the answer undecided.
    graphs, moments, disjoint
        The question.
    """

    graphs: tuple[Graph, Graph]
    vertices: tuple[Vertex, ...]
    moments: bool = False
    disjoint: bool = False
    searched: Mapping[int, int] = field(default_factory=dict, hash=False)
    degrees: Mapping[int, int] = field(default_factory=dict, hash=False)
    constraint: Constraint | None = None
    generator: Generator | None = None
    vanishes_on: int | None = None
    zero: Identity | None = None  # the generator on its own graph
    nonzero: Verdict | Identity | None = None
    dimensions: tuple[Dimension, Dimension] | None = None
    error_bound: Fraction = Fraction(0)
    limit: str | None = None

    _read_instead = ".differ"

    @property
    def differ(self) -> bool | Unknown:
        if self.vanishes_on is not None or self._smaller_model is not None:
            return True
        return UNDECIDED if self.limit else False

    @property
    def evidence(self) -> Evidence:
        for found in (self.constraint, self.zero, self._smaller_model):
            if found is not None:
                return found.evidence
        return Evidence.UNDECIDED if self.limit else Evidence.NO_COUNTEREXAMPLE

    @property
    def polynomial(self) -> sympy.Expr | None:
        found = self.constraint or self.generator
        return None if found is None else found.polynomial

    @property
    def _smaller_model(self) -> Dimension | None:
        if self.dimensions is None or self.dimensions[0].value == self.dimensions[1].value:
            return None
        return min(self.dimensions, key=lambda dimension: dimension.value)

    @property
    def kind(self) -> str:
        """Which minors were searched."""
        return f"of {tensor_name(self.moments)}s{' with disjoint sides' if self.disjoint else ''}"

    @property
    def headline(self) -> str:
        """The answer and its evidence. If a minor or a generator was found, its name goes in front."""
        if self.vanishes_on is not None:
            return f"vanishes on the {GRAPHS[self.vanishes_on]} graph only ({self.evidence})"
        if self._smaller_model is not None:
            return f"the models have different dimensions ({how_known(self._smaller_model.error_bound)})"
        if self.limit:
            return f"undecided: {self.limit}"
        return f"no minor{' or polynomial' * bool(self.degrees)} in this range tells the graphs apart"

    @property
    def ranges(self) -> list[tuple[str, str]]:
        """At which orders the graphs agree, and how far: first in minors, then in all polynomials."""
        said = []
        for order, size in self.searched.items():
            sizes = "every size" if size == len(self.vertices) else f"sizes up to {size}"
            said.append((f"order {order}", "entries only" if size == 1 else sizes))
        for order, degree in self.degrees.items():
            said.append((orders_in_words(range(2, order + 1)), f"all polynomials up to degree {degree}"))
        return said

    @property
    def remarks(self) -> dict[str, str]:
        """What else is known and what is not, as sentences, each under a short heading."""
        said = {}
        if self.error_bound:
            chance = f"chance of error at most {rounded_up(self.error_bound)}"
            said["chance"] = f"the agreement rests on zeros at random points ({chance})"
        if self.dimensions is not None:
            first, second = self.dimensions
            values = (
                f"{first.value:,}" if first.value == second.value else f"{first.value:,} and {second.value:,}"
            )
            how = how_known(first.error_bound + second.error_bound)
            have = "both have dimension" if first.value == second.value else "they have the dimensions"
            said["dimension"] = f"at {orders_in_words(first.orders)} {have} {values} ({how})"
        if self.vanishes_on is None and not (self.limit or self.degrees):
            said["left out"] = "other polynomials were not searched"
            if self.dimensions is None:
                said["left out"] += ", and dimensions were not compared"
        if self.limit and self.differ is True:
            said["limit"] = self.limit
        return said

    def to_json(self) -> dict[str, Any]:
        """The result as a value that `json.dumps` takes."""
        return {
            "differ": truth_to_json(self.differ),
            "evidence": self.evidence,
            "tensor": tensor_name(self.moments),
            "disjoint": self.disjoint,
            "vertices": vertices_to_json(self.vertices),
            "searched": [{"order": order, "size": size} for order, size in self.searched.items()],
            "degrees": [{"order": order, "degree": degree} for order, degree in self.degrees.items()],
            "error_bound": rounded_up(self.error_bound),
            "vanishes_on": None if self.vanishes_on is None else GRAPHS[self.vanishes_on],
            "constraint": None if self.constraint is None else self.constraint.to_json(),
            "generator": None if self.generator is None else self.generator.to_json(),
            "zero": None if self.zero is None else self.zero.to_json(),
            "nonzero": None if self.nonzero is None else self.nonzero.to_json(),
            "dimensions": None if self.dimensions is None else [each.to_json() for each in self.dimensions],
            "limit": self.limit,
        }

    def __repr__(self) -> str:
        headline, rows = self.headline, []
        if self.vanishes_on is not None and self.nonzero is not None:
            algebra = self.nonzero.algebra
            if self.constraint is not None:
                headline, zero = f"{self.constraint.minor} {headline}", str(self.constraint.reason)
            elif self.zero is not None:
                headline, zero = f"{self.generator} {headline}", str(self.zero.algebra)
            other = str(algebra) if algebra.polynomial is not None else self.nonzero.headline
            rows += [(GRAPHS[self.vanishes_on], zero), (GRAPHS[1 - self.vanishes_on], other)]
        rows += [("" if i else "agree at", ", ".join(words)) for i, words in enumerate(self.ranges)]
        if self.moments or self.disjoint:
            rows.append(("minors", self.kind))
        few = len(self.vertices) <= _VERTICES_SHOWN
        rows += self.remarks.items()
        rows.append(("vertices", ", ".join(map(quoted, self.vertices)) if few else f"{len(self.vertices):,}"))
        return "\n".join([headline, *(f"  {heading:11}{words}" for heading, words in rows)])
