"""The graph of a model in the syntax of lavaan or semopy, as lavaan's `sem()` reads it."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations

from symtrek.graphs.attributes import note
from symtrek.graphs.graph import Graph
from symtrek.io.draft import Draft, ReadOptions
from symtrek.io.lavaan_syntax import ZERO, ModelSyntax, ParameterKey

_CONSEQUENCE = "your model may imply more, and identify more weights, than the answer says"


def parse_lavaan(text: str, options: ReadOptions) -> Graph:
    """Loadings and regressions are directed edges, and covariances multidirected ones. `0*` removes one."""
    draft = Draft(options)
    model = ModelSyntax(text, draft)
    zeros = _zeros(model)
    groups = _covarying_by_default(model)
    group_of = {name: i for i, group in enumerate(groups) for name in group}

    for name, line in model.latent.items():
        draft.latent(name, line)
    for (left, operator, right), parameter in model.parameters.items():
        line = parameter.line
        draft.vertex(left, line)
        draft.vertex(right or left, line)
        if (left, operator, right) in zeros:
            continue
        if operator == "=~":
            draft.directed(left, right, line)
        elif operator == "~":
            draft.directed(right, left, line)
        elif operator == "~~" and left != right:
            is_in_one_group = left in group_of and group_of[left] == group_of.get(right)
            if not is_in_one_group:
                draft.multidirected((left, right), line)
    uncorrelated = {(min(a, b), max(a, b)) for a, operator, b in zeros if operator == "~~" and a != b}
    for group in groups:
        for edge in _iter_cliques(group, uncorrelated, draft):
            draft.multidirected(edge, 1)

    graph = draft.graph()
    _note_what_is_not_used(model, zeros)
    return graph


def _zeros(model: ModelSyntax) -> set[ParameterKey]:
    """The parameters that are zero: by `0*`, by `label == 0`, or by equality with such a one.

    To lavaan a formula such as `y~x` is a label too, as in `equal("y~x")*z`.
    """
    pairs = list(model.equalities.values())
    for key, parameter in model.parameters.items():
        pairs += (("".join(key), label) for label in parameter.labels)
        if parameter.is_zero:
            pairs.append(("".join(key), ZERO))
    equal: defaultdict[str, list[str]] = defaultdict(list)
    for left, right in pairs:
        equal[left].append(right)
        equal[right].append(left)
    labels, waiting = set(), [ZERO]
    while waiting:
        labels.add(label := waiting.pop())
        waiting += equal.pop(label, ())
    return {key for key in model.parameters if "".join(key) in labels}


def _covarying_by_default(model: ModelSyntax) -> list[list[str]]:
    """The three sets of variables within which `sem()` lets every pair covary.

    A parameter that is fixed to zero still counts in telling a variable's role, as it does in lavaan.
    """
    indicators = {right for _, operator, right in model.parameters if operator == "=~"}
    responses = {left for left, operator, _ in model.parameters if operator == "~"}
    predictors = {right for _, operator, right in model.parameters if operator == "~"}
    # An observed predictor is no longer a covariate once the model gives it a variance, covariance or mean.
    modelled = {name for key in model.parameters if key[1] in ("~~", "~1") for name in key[::2]}
    factors = set(model.latent)
    exogenous_factors = factors - responses - indicators
    covariates = predictors - responses - indicators - factors - modelled
    outcomes = responses - predictors - indicators
    return [sorted(group) for group in (exogenous_factors, covariates, outcomes)]


def _iter_cliques(group: list[str], uncorrelated: set[tuple[str, str]], draft: Draft) -> Iterator[list[str]]:
    """The largest subsets of a group that hold no uncorrelated pair. Each is one multidirected edge.

    Bidirected edges in its place would assume that the joint cumulants of three or more variables are zero.
    """
    members = set(group)
    touched = {name for pair in uncorrelated if members.issuperset(pair) for name in pair}
    if not touched:
        yield from [group] if len(group) > 1 else []
        return
    import networkx

    draft.reserve(len(touched) * (len(touched) - 1) // 2, 1)
    covarying = networkx.empty_graph(touched)
    covarying.add_edges_from(pair for pair in combinations(sorted(touched), 2) if pair not in uncorrelated)
    for clique in networkx.find_cliques(covarying):
        edge = [*clique, *(members - touched)]
        draft.reserve(len(edge), 1)  # there can be exponentially many
        if len(edge) > 1:
            yield edge


def _note_what_is_not_used(model: ModelSyntax, zeros: set[ParameterKey]) -> None:
    """The graph's parameters are all free, so it may imply less than a model with these restrictions."""
    present = {
        key: parameter
        for key, parameter in model.parameters.items()
        if key[1] != "~1" and (key not in zeros or key[0] == key[2])
    }
    note(
        f"a fixed value is not used, unless it is a zero that removes an edge; {_CONSEQUENCE}",
        (f"{left} {operator} {p.fixed}*{right}" for (left, operator, right), p in present.items() if p.fixed),
    )
    uses = Counter(label for parameter in present.values() for label in set(parameter.labels))
    shared = [f"the label {label}" for label, count in uses.items() if count > 1 or "~" in label]
    removed = {ZERO, *(label for key in zeros - present.keys() for label in model.parameters[key].labels)}
    equalities = [statement for statement, sides in model.equalities.items() if not removed.issuperset(sides)]
    cause = f"a constraint on parameters, such as an equality, is not used; {_CONSEQUENCE}"
    note(cause, [*shared, *equalities, *model.constraints])

    factors = Counter(left for left, operator, _ in model.parameters if operator == "=~")
    loadings = Counter(right for _, operator, right in model.parameters if operator == "=~")
    note(
        f"sem() fixes the noise of a factor's only indicator to zero, which is not used; {_CONSEQUENCE}",
        (
            right
            for left, operator, right in model.parameters
            if operator == "=~"
            and factors[left] == loadings[right] == 1
            and right not in model.latent
            and (right, "~~", right) not in model.parameters
        ),
    )
