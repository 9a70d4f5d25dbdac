"""Counting the graphs of a class by the value of a function."""

from __future__ import annotations

import inspect
import pickle
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, field
from enum import Enum
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from symtrek.answers import Answer
from symtrek.conjectures.claim import CLASS_NAMES, Claim, GraphClass, check_graph_class
from symtrek.conjectures.decision import has_no_model
from symtrek.conjectures.enumeration import all_graphs
from symtrek.conjectures.sweeps.dispatch import check_one_place, run_tasks
from symtrek.conjectures.user_code import ClaimError, briefly, call
from symtrek.conjectures.variants import relabelled
from symtrek.conjectures.workers import count_workers
from symtrek.display import Displayed
from symtrek.errors import QueryError, Undecided
from symtrek.evidence import (
    UNDECIDED,
    Evidence,
    collecting_error_bounds,
    record_error_bound,
    rounded_up,
    unrecorded,
)
from symtrek.graphs.batch import GraphBatch
from symtrek.graphs.graph import Graph
from symtrek.graphs.json_values import graph_to_json
from symtrek.wording import counted

NO_MODEL = "no observed vertex"

_FEWEST_GRAPHS_FOR_WORKERS = 400  # unless workers are asked for; fewer graphs seldom repay their start
_TASKS = 200
_MOST_GRAPHS_PER_TASK = 1_000
_RELABELLED = 100  # the sparsest graphs, which are all tried under a second labelling
_RELABELLED_ONE_IN = 29  # of the others; a prime, so as not to fall in step with the enumeration


@dataclass(frozen=True, repr=False, eq=False)
class Census(Mapping[Any, int], Displayed):
    """The result of `census`: a mapping from each value that occurs to its number of graphs.

    Attributes
    ----------
    counts : dict
        The same mapping. The values ascend if they can be compared, and otherwise come as they were met.
    examples : dict
        For each value, a graph that has it, with the fewest edges.
    function, graph_class, vertices, max_edges
        The function's name, and the range.
    graphs, undecided : int
        The graphs in the range, up to isomorphism, and how many of them have no value since a limit was met.
    evidence : Evidence
        "proved", or "probably zero" if the function used merely probable answers, or "undecided".
    error_bound : Fraction
        A bound on the chance that any of those answers was wrong, and so any count. 1 is no bound.
    """

    counts: dict[Any, int]
    examples: dict[Any, Graph]
    function: str
    graph_class: GraphClass
    vertices: int
    max_edges: int | None
    graphs: int
    undecided: int
    error_bound: Fraction

    def __getitem__(self, value: Any) -> int:
        return self.counts[value]

    def __iter__(self) -> Iterator[Any]:
        return iter(self.counts)

    def __len__(self) -> int:
        return len(self.counts)

    @property
    def evidence(self) -> Evidence:
        if self.undecided:
            return Evidence.UNDECIDED
        return Evidence.PROBABLY_ZERO if self.error_bound else Evidence.PROVED

    @property
    def range(self) -> str:
        edges = "" if self.max_edges is None else f" with at most {counted(self.max_edges, 'edge')}"
        graphs = counted(self.graphs, *CLASS_NAMES[self.graph_class])
        return f"{graphs} on {counted(self.vertices, 'vertex', 'vertices')}{edges}, up to isomorphism"

    def shown(self, value: object) -> str:
        """A value on one line. Text has quotes only if it could be taken for something else."""
        if type(value) is tuple:
            return f"({', '.join(map(self.shown, value))})"
        is_plain = isinstance(value, str) and value.isprintable() and value[:1].isalpha()
        return str(value) if is_plain and value not in ("True", "False", "None", "inf") else briefly(value)

    def remarks(self) -> Iterator[tuple[str, str]]:
        """The evidence, by topic, in the words that text and LaTeX share."""
        if self.error_bound == 1:
            yield "evidence", "the function uses probable answers, with no bound on their chance of error"
        elif self.error_bound:
            chance = f"the chance of a wrong count is at most {rounded_up(self.error_bound)}"
            yield "evidence", f"the function uses probable answers; {chance}"
        else:
            yield "evidence", "no value rests on a merely probable answer"
        if self.undecided:
            yield (
                "undecided",
                f"{counted(self.undecided, 'graph')} reached a limit, and none of these is counted",
            )

    def to_json(self) -> dict[str, Any]:
        """The result as a value that `json.dumps` takes. A value that JSON lacks is written as text."""
        return {
            **{name: value for name, value in vars(self).items() if name != "examples"},
            "counts": [
                {"value": _to_json(value), "graphs": count, "example": graph_to_json(self.examples[value])}
                for value, count in self.counts.items()
            ],
            "evidence": self.evidence.value,
            "error_bound": rounded_up(self.error_bound),
        }

    def __repr__(self) -> str:
        rows = [(self.shown(value), f"{count:,}", str(self.examples[value])) for value, count in self.items()]
        rows.insert(0, ("value", "graphs", "sparsest example"))
        left, right = (max(len(row[i]) for row in rows) for i in range(2))
        return "\n".join(
            [
                f"{self.function} on the {self.range}",
                *(f"{value:{left}}  {count:>{right}}  {example}" for value, count, example in rows),
                *(f"{topic}: {text}" for topic, text in self.remarks()),
            ]
        )


def census(
    function: Callable[[Graph], Hashable],
    graphs: GraphClass | None = None,
    *,
    vertices: int,
    max_edges: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Census:
    """Count the graphs of a class, up to isomorphism, by the value of a function.

    Parameters
    ----------
    function : callable
        It takes a graph, and returns a number, text, a tuple or another hashable value. If it returns
        `UNDECIDED`, alone or in a tuple, or raises `Undecided`, the graph counts as undecided. If symtrek
        refuses its question since every vertex is latent, the value is "no observed vertex". The value must
        not depend on the labels of the vertices, so a sample of the graphs is tried under a second labelling.
    graphs : str, optional
        The class, as in `iter_graphs`. By default "dags" or, if the function is a claim, the claim's class.
    vertices : int
        The number of vertices in each graph.
    max_edges : int, optional
        The most edges, directed and multidirected together.
    workers : int, optional
        The number of processes. By default there is one for each core, unless the graphs are few.
    scheduler : str, optional
        The address of a Dask scheduler, whose workers are used in place of this machine's.
    progress : callable, optional
        Called as `progress(done, total)`, with counts of graphs.

    Returns
    -------
    Census
        A mapping from values to counts, with a graph for each value in `.examples`, and its `.evidence`.

    Raises
    ------
    QueryError
        If the range is malformed or out of reach, or the function raises an error or is seen to depend on the
        labels. It names the graph.

    Examples
    --------
    >>> import symtrek as st
    >>> dict(st.census(lambda graph: graph.is_acyclic, "digraphs", vertices=3))
    {False: 10, True: 6}
    """
    if not callable(function):
        raise QueryError(f"census takes a function of a graph first, got {briefly(function)}")
    if graphs is None:
        graphs = function.graphs if isinstance(function, Claim) else "dags"
    check_one_place(workers, scheduler)
    batch = all_graphs(check_graph_class(graphs, "graphs"), vertices, max_edges)
    count = 1 if workers is None and len(batch) < _FEWEST_GRAPHS_FOR_WORKERS else count_workers(workers)
    step = min(max(1, len(batch) // _TASKS), _MOST_GRAPHS_PER_TASK)
    starts = range(0, len(batch), step)
    counter, total = _Counting(_name_of(function), function), _Counts()
    tasks = ((start, batch[start : start + step]) for start in starts)
    progress = progress or (lambda done, total: None)
    progress(0, len(batch))
    build = partial(_Counting, counter.id, function)
    with closing(run_tasks(counter, build, tasks, min(count, len(starts)), scheduler)) as results:
        for result in results:
            total.add(result)
            progress(total.graphs, len(batch))
    values = list(total.counts)
    with suppress(TypeError):
        values = sorted(values)
    error_bound = min(Fraction(1), total.error_bound)
    if error_bound:
        record_error_bound(error_bound)
    return Census(
        counts={value: total.counts[value] for value in values},
        examples={value: total.examples[value] for value in values},
        function=counter.id,
        graph_class=graphs,
        vertices=int(vertices),
        max_edges=None if max_edges is None else int(max_edges),
        graphs=total.graphs,
        undecided=total.graphs - total.counts.total(),
        error_bound=error_bound,
    )


@dataclass
class _Counts:
    """What a stretch of graphs has shown."""

    graphs: int = 0
    counts: Counter[Any] = field(default_factory=Counter)
    examples: dict[Any, Graph] = field(default_factory=dict)
    error_bound: Fraction = Fraction(0)

    def add(self, later: _Counts) -> None:
        self.graphs += later.graphs
        self.counts.update(later.counts)
        self.error_bound += later.error_bound
        for value, graph in later.examples.items():
            self.examples.setdefault(value, graph)

    def __reduce__(self) -> tuple[Any, ...]:
        """A value may be of a class that the user defined, which `pickle` cannot find in a worker."""
        import cloudpickle

        return _unpacked, (cloudpickle.dumps(vars(self)),)


def _unpacked(fields: bytes) -> _Counts:
    return _Counts(**pickle.loads(fields))


@dataclass(frozen=True)
class _Counting:
    """The engine of a census."""

    id: str
    test: Callable[[Graph], object]

    def run(self, task: tuple[int, GraphBatch]) -> _Counts:
        """The task is a stretch of graphs, after the number of its first."""
        start, graphs = task
        found = _Counts(len(graphs))
        with unrecorded(), collecting_error_bounds() as bounds:
            for number, graph in enumerate(graphs, start):
                with suppress(Undecided):
                    value = self._value(graph)
                    found.counts[value] += 1
                    found.examples.setdefault(value, graph)
                    if number < _RELABELLED or number % _RELABELLED_ONE_IN == 0:
                        self._check_labels(graph, number, value)
        found.error_bound = sum(bounds, Fraction(0))
        return found

    def _check_labels(self, graph: Graph, number: int, value: object) -> None:
        """Refuse a function that has another value on the same graph with other labels."""
        if isinstance(self.test, Claim) and self.test.reads_labels is False:
            return
        with unrecorded():  # no count rests on the second value
            if (other := relabelled(graph, number)) != graph and (second := self._value(other)) != value:
                raise ClaimError(
                    f'{self.id} depends on the labels of the vertices: it is {briefly(value)} on "{graph}" '
                    f'and {briefly(second)} on "{other}", but a census counts graphs up to isomorphism'
                )

    def _value(self, graph: Graph) -> object:
        """The function's value, if it can be counted. `Undecided` is raised if it has none."""
        try:
            value = _plain(
                call(partial(self.test, graph), lambda error: f"{self.id} raised {error} on {graph}")
            )
        except ClaimError as error:
            if has_no_model(graph, error):
                return NO_MODEL
            raise
        if type(value) in (bool, int, str):
            return value
        for member in _members(value):
            if member is UNDECIDED:
                raise Undecided(f"{self.id} is undecided on {graph}")
            if isinstance(member, Answer):  # it holds its own graph, so each would count alone
                raise ClaimError(
                    f"{self.id} returned a whole {type(member).__name__}, which differs from graph to graph; "
                    f"return its {member._read_instead}"
                )
        if not all(map(_is_countable, _members(value))):
            raise ClaimError(
                f"{self.id} must return a hashable value that equals its copies, such as a number, text or "
                f"a tuple of these; on {graph} it gave {briefly(value)}"
            )
        return value


def _name_of(function: Callable[..., object]) -> str:
    if isinstance(function, Claim):
        return function.id
    name = getattr(inspect.unwrap(getattr(function, "func", function)), "__name__", "")
    return name if name.isidentifier() else "the function"


def _plain(value: object) -> object:
    """With NumPy's scalars as Python's own."""
    if type(value) is tuple:
        return tuple(map(_plain, value))
    return value.item() if isinstance(value, np.generic) else value


def _members(value: object) -> Iterator[object]:
    """The value itself or, if it is a tuple or a frozenset, whatever it holds at any depth."""
    if isinstance(value, tuple | frozenset):
        for each in value:
            yield from _members(each)
    else:
        yield value


def _is_countable(value: object) -> bool:
    """Not a list, not nan, and not an object that equals only itself, of which each would count alone."""
    if value is None or isinstance(value, Enum | type):
        return True
    try:
        hash(value)
    except TypeError:
        return False
    return type(value).__eq__ is not object.__eq__ and bool(value == value)


def _to_json(value: object) -> object:
    if isinstance(value, tuple):
        return list(map(_to_json, value))
    is_finite = isinstance(value, float) and bool(np.isfinite(value))
    return value if value is None or is_finite or isinstance(value, int | str) else str(value)
