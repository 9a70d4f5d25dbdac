"""The equations from which the formula of an edge is sought: those among the vertices near it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice

from symtrek.algebra.model import Index
from symtrek.errors import TooLarge
from symtrek.implications.identification.elimination import Derived, Effort, Eliminator
from symtrek.implications.identification.equations import FibreEquations
from symtrek.implications.identification.instruments import LinearSteps
from symtrek.implications.identification.precision import PrecisionEquations
from symtrek.implications.identification.setting import Arc
from symtrek.implications.identification.tangent import Tangent

_SIZES = (5, 10, 20, 40)  # vertices
_LARGEST_COFACTOR = 200
_MOST_SLICES = 2


class Neighbourhoods:
    """The systems of equations, given the weights that are known now. Each is built when it is first used."""

    def __init__(self, steps: LinearSteps, tangent: Tangent) -> None:
        self._steps, self._setting = steps, steps.setting
        self._links, self._free = tangent.links, set(tangent.free)
        self._eliminators: dict[tuple[tuple[int, ...], int], Eliminator | None] = {}

    @property
    def sizes(self) -> list[int]:
        """The numbers of vertices to try, up to the first that takes in all those with unknown weights."""
        return [size for i, size in enumerate(_SIZES) if not i or _SIZES[i - 1] < len(self._unsolved)]

    def iter_formulas(self, edges: list[Arc], size: int, effort: Effort) -> Iterator[tuple[Arc, Derived]]:
        """Those of the edges that get a formula from the equations among so many vertices near them."""
        for edge in edges:
            formulas = (eliminator.formula(edge, effort) for eliminator in self.iter_eliminators(edge, size))
            if derived := next(filter(None, formulas), None):
                yield edge, derived

    def iter_eliminators(self, edge: Arc, size: int) -> Iterator[Eliminator]:
        """The systems among so many vertices nearest to an edge, the simplest first."""
        vertices = tuple(sorted(islice(self._iter_nearest_first(edge[1]), size)))
        for number, slices in enumerate(self._iter_slices(vertices)):
            if (vertices, number) not in self._eliminators:
                self._eliminators[vertices, number] = self._eliminator(vertices, slices)
            if not (eliminator := self._eliminators[vertices, number]):
                return
            yield eliminator

    def _iter_slices(self, vertices: Sequence[int]) -> Iterator[list[Index]]:
        """No slice, for the equations in the cumulants. Then, on a cycle, those whose inverses may serve."""
        yield []
        setting, indexed = self._setting, self._setting.graph.indexed
        if on_cycles := [vertex for vertex in vertices if vertex in indexed.component_of]:
            ancestral = indexed.ancestors(vertices)
            if len(ancestral) <= _LARGEST_COFACTOR and setting.latent.isdisjoint(ancestral):
                latest = indexed.in_topological_order(on_cycles)[::-1]
                slices = list(dict.fromkeys((v,) * (order - 2) for order in setting.orders for v in latest))
                yield from (slices[: i + 1] for i in range(min(len(slices), _MOST_SLICES)))

    def _eliminator(self, vertices: Sequence[int], slices: list[Index]) -> Eliminator | None:
        """None if the system is too large."""
        setting, known = self._setting, self._steps.known
        with suppress(TooLarge):
            system = (
                PrecisionEquations(setting, known, setting.graph.indexed.ancestors(vertices), slices)
                if slices
                else FibreEquations(setting, known)
            )
            return Eliminator(system, vertices, self._free, self._steps.vocabulary)
        return None

    def _iter_nearest_first(self, start: int) -> Iterator[int]:
        """The vertices whose equations are not solved, by their distance from this one."""
        reached, queue = {start}, [start]
        for vertex in queue:
            if vertex in self._unsolved:
                yield vertex
            queue += (new := [other for other in self._neighbours[vertex] if other not in reached])
            reached.update(new)
        yield from (vertex for vertex in self._unsolved if vertex not in reached)

    @cached_property
    def _unsolved(self) -> dict[int, None]:
        return dict.fromkeys(FibreEquations(self._setting, self._steps.known).unsolved)

    @cached_property
    def _neighbours(self) -> dict[int, dict[int, None]]:
        """Through the rows of the Jacobian, those with the fewest free weights first, and latent parents."""
        neighbours: defaultdict[int, dict[int, None]] = defaultdict(dict)
        for index, edges in sorted(self._links, key=lambda link: len(self._free.intersection(link[1]))):
            heads = dict.fromkeys(head for _, head in edges)
            for head in heads:
                neighbours[head] |= heads | dict.fromkeys(index)
        for latent in sorted(self._setting.latent):
            for child in self._setting.graph.indexed.children[latent]:
                neighbours[latent][child] = neighbours[child][latent] = None
        return neighbours
