"""A model's whole parametrization: every entry up to an order, as a polynomial."""

from __future__ import annotations

import json
import math
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations_with_replacement, islice
from typing import Any

from symtrek.algebra.expander import expand_minor
from symtrek.display import Displayed
from symtrek.errors import QueryError
from symtrek.graphs.graph import Graph, GraphLike, as_graph
from symtrek.graphs.json_values import vertices_to_json
from symtrek.graphs.minor import Minor
from symtrek.limits import MAX_TERMS, TIMEOUT, Budget
from symtrek.names import Vertex, quoted
from symtrek.polynomials.bounded import capacity
from symtrek.polynomials.forms import more
from symtrek.polynomials.rational import Expanded
from symtrek.polynomials.text import iter_json
from symtrek.validation import check_whole_number
from symtrek.wording import tensor_letter, tensor_name

_ENTRIES_SHOWN = 30
_ITEMS_PER_ENTRY = 10  # an entry weighs this much, since each has a ring of its own
_PARAMETERS_PER_ITEM = 3  # of those rings


@dataclass(frozen=True, repr=False)
class Parametrization(Displayed):
    """The map from a model's parameters to its cumulants or moments.

    Attributes
    ----------
    entries : mapping from tuple of vertices to Polynomial or RationalFunction
        The entries of orders 2 to `order` on the observed vertices, each once, by their sorted indices.
    graph, order, moments
        What was asked.
    """

    graph: Graph
    order: int
    moments: bool
    entries: Mapping[tuple[Vertex, ...], Expanded]

    def labels(self) -> Iterator[str]:
        """The name of each entry, such as `C[1,2]`."""
        return (f"{tensor_letter(self.moments)}[{','.join(map(quoted, index))}]" for index in self.entries)

    def iter_json(self) -> Iterator[str]:
        """The JSON text in pieces, since all of it takes far more memory than the polynomials."""
        yield f'{{"tensor": "{tensor_name(self.moments)}", "order": {self.order}, "entries": ['
        for i, (index, entry) in enumerate(self.entries.items()):
            vertices = json.dumps(vertices_to_json(index), ensure_ascii=False)
            yield ", " * (i > 0) + f'{{"index": {vertices}, "polynomial": '
            yield from iter_json(entry)
            yield "}"
        yield "]}"

    def to_json(self) -> dict[str, Any]:
        """The entries as a value that `json.dumps` takes."""
        return dict(json.loads("".join(self.iter_json())))

    def __repr__(self) -> str:
        equations = zip(self.labels(), self.entries.values(), strict=True)
        lines = [f"{label} = {entry!r}" for label, entry in islice(equations, _ENTRIES_SHOWN)]
        if rest := len(self.entries) - len(lines):
            lines.append(f"… ({more(rest, 'equation')})")
        return "\n".join(lines)


def parametrization(
    graph: GraphLike,
    order: int = 2,
    *,
    moments: bool = False,
    max_terms: int = MAX_TERMS,
    timeout: float | None = TIMEOUT,
) -> Parametrization:
    """The map from the parameters to the cumulants, or moments, of orders 2 to `order`.

    Parameters
    ----------
    graph : Graph or networkx.DiGraph
    order : int
        The highest order.
    moments : bool
        Give the moments instead of the cumulants.
    max_terms : int
        The most terms in all the entries together. More raise `TooLarge`.
    timeout : float or None
        The seconds after which `Undecided` is raised.

    Returns
    -------
    Parametrization
        `.entries` has the polynomials. `latex` typesets it, and `script` writes it for another system.

    Examples
    --------
    >>> parametrization(Graph([(1, 2)]))
    C[1,1] = ε₁₁
    C[1,2] = λ₁₂ε₁₁
    C[2,2] = λ₁₂²ε₁₁ + ε₂₂
    """
    graph = as_graph(graph)
    order = check_whole_number("order", order, 2)
    observed = list(map(graph.index, graph.observed))
    if not observed:
        raise QueryError("a parametrization needs an observed vertex, and the graph has none")
    budget = Budget(max_terms=max_terms, timeout=timeout)
    what = f"the parametrization of {len(observed):,} vertices up to order {order}"
    count = 0
    for k in range(2, order + 1):
        count += math.comb(len(observed) + k - 1, k)
        budget.check_items(count * max(k, _ITEMS_PER_ENTRY), what)
    # The noise of a vertex occurs in every entry on its descendants, so the rings hold at least this much.
    descendants = Counter(ancestor for v in observed for ancestor in graph.indexed.ancestors([v]))
    fewest = sum(math.comb(d + k - 1, k) for d in descendants.values() for k in range(2, order + 1))
    budget.check_items(fewest // _PARAMETERS_PER_ITEM, what)
    entries, terms, parameters = {}, 0.0, 0
    for k in range(2, order + 1):
        for index in combinations_with_replacement(observed, k):
            entry = expand_minor(Minor(graph, tuple((v,) for v in index), moments), budget)
            ring = entry.numerator.parts[0]
            # A term in many parameters counts for more than one.
            terms += len(entry) * budget.max_terms / capacity(len(ring.parameters), budget)
            if terms > max_terms:
                raise budget.too_large(what)
            parameters += len(ring.parameters)
            budget.check_items(parameters // _PARAMETERS_PER_ITEM, what)
            entries[tuple(graph.vertices[v] for v in index)] = entry
    return Parametrization(graph, order, moments, entries)
