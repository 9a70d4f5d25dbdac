"""What the attributes of a vertex or an edge say about the model, in files and in NetworkX graphs alike."""

from __future__ import annotations

import re
import unicodedata
import warnings
from collections.abc import Iterable, Mapping
from typing import Any, Literal

from symtrek.errors import GraphError, SymtrekWarning, excerpt
from symtrek.names import Vertex, quoted

#: What an edge has at one of its ends.
EndMark = Literal["tail", "arrow", "circle"]

#: `hidden` is the word of y0, and `latents` that of pgmpy.
LATENT_KEYS = ("latent", "unobserved", "hidden", "latents", "is_latent", "unmeasured")
#: The attributes that mark a latent vertex when they are false. DoWhy writes `observed="no"`.
OBSERVED_KEYS = ("observed", "is_observed", "observable", "measured")
#: The attributes whose value says what kind of vertex or edge this is, as in `type="latent"`.
KIND_KEYS = ("type", "kind", "role", "roles", "status", "node_type", "nodetype", "edge_type", "edgetype")
#: The flags that say what kind of edge this is, as in `directed=false`.
EDGE_FLAGS = ("bidirected", "bidirectional", "directed", "undirected")
#: The words and signs for kinds of edge, with the same edge in graph text.
EDGE_KINDS = {
    **dict.fromkeys(("directed", "→"), "->"),
    **dict.fromkeys(("bidirected", "bidirectional", "↔", "<=>"), "<->"),
    "←": "<-",
    "undirected": "--",
}
#: Graphviz's values of `dir`.
DIRECTIONS = {"forward": "->", "back": "<-", "both": "<->", "none": "--"}

SELECTION = (
    "selection is not modelled, so a selected vertex is read as an ordinary one, "
    "and every answer is about the population before selection"
)
INVISIBLE = "an invisible edge only arranges the drawing, so it is left out"

_YES = frozenset({"true", "yes", "t", "y", "1", "1.0"})
_NO = frozenset({"false", "no", "f", "n", "0", "0.0"})
_MISSING = frozenset({"", "none", "nan", "na", "<na>"})
_JOINED = str.maketrans("", "", "-_ ")  # as in bi-directed
_LINK = re.compile("[-<o@]-{0,2}[->o@]")
# Further words for a bidirected edge. They count only as its type: elsewhere they may mean other things.
_BIDIRECTED_TYPES = ("bi", "covariance", "correlation", "~~")
# Types that may well mean something else than an arrow from the first vertex to the second.
_UNCLEAR_TYPE = re.compile(
    r"confound|covar(?:y|ies|iance)|correlat|latent|unobserved|common.?cause|two.?way|mutual|reciprocal|"
    r"\A(?:both|symmetric|reversed?|backwards?|absent|forbidden|no.?edge|non.?edge)\Z"
)
_SAYS_LATENT = re.compile(rf"(?<!no[nt][- ])\b(?:{'|'.join(LATENT_KEYS)})\b", re.IGNORECASE)
_MOST_NAMES_SHOWN = 5


def note(cause: str, names: Iterable[str]) -> None:
    """Warn once for all the vertices or edges concerned, if there are any."""
    shown = list(dict.fromkeys(names))
    if len(shown) > _MOST_NAMES_SHOWN:
        shown[_MOST_NAMES_SHOWN:] = [f"and {len(shown) - _MOST_NAMES_SHOWN:,} more"]
    if shown:
        warnings.warn(f"{cause}: {', '.join(shown)}", SymtrekWarning, stacklevel=2)


def note_similar_names(names: Iterable[str], *, shortest: int = 0) -> None:
    """Warn of names that differ only in case, in spaces around them or in a full stop at the end.

    Case counts only in names with `shortest` letters or more, since X1 and x1 may well be two vertices.
    """
    alike: dict[str, list[str]] = {}
    for name in sorted(names):
        key = unicodedata.normalize("NFKC", name).strip().rstrip(".\0")
        if key != (folded := key.casefold()) and sum(map(str.isalpha, key)) >= shortest:
            key = folded
        alike.setdefault(key, []).append(name)
    note(
        "these names are nearly the same, but are read as different vertices",
        (" and ".join(map(quoted, group)) for group in alike.values() if len(group) > 1),
    )


def text_of(attributes: Mapping[str, Any], key: str) -> str:
    """A value in lower case, without the quotes that pydot leaves on. It is empty if there is none."""
    value = attributes.get(key)
    return "" if value is None else str(value).strip("\"' ").lower()


def truth_of(attributes: Mapping[str, Any], key: str) -> bool | None:
    """A value as yes or no. It is None if the value is missing, as NaN in a column of pandas is."""
    if key not in attributes or (value := text_of(attributes, key)) in _MISSING:
        return None
    if value not in _YES and value not in _NO:
        raise GraphError(f"{key} must be true or false, got {excerpt(value)}")
    return value in _YES


def says_latent(text: str) -> bool:
    """Whether a description, such as "Unobserved confounder", has a word for latent that is not negated."""
    return bool(_SAYS_LATENT.search(text))


def is_latent(attributes: Mapping[str, Any]) -> bool:
    """Whether a vertex is marked latent: by a flag, by not being observed, or by its type or role."""
    return bool(attributes) and (
        any(truth_of(attributes, key) for key in LATENT_KEYS)
        or truth_of(attributes, "observed") is False
        or any(text_of(attributes, key) in _NO for key in OBSERVED_KEYS if key in attributes)
        or any(says_latent(text_of(attributes, key)) for key in KIND_KEYS if key in attributes)
    )


def link_of(kind: str) -> str | None:
    """The arrow that a kind of edge such as `bidirected` or `<->` stands for, if this text is one."""
    return kind if "-" in kind and _LINK.fullmatch(kind) else EDGE_KINDS.get(kind.translate(_JOINED))


def marks_of(link: str) -> tuple[EndMark, EndMark]:
    """The two ends of an edge written like `-->`, `<->`, `o->` or `@--`."""
    marks: dict[str, EndMark] = {"-": "tail", "<": "arrow", ">": "arrow", "o": "circle", "@": "circle"}
    return marks[link[0]], marks[link[-1]]


def marks_with(link: str, attributes: Mapping[str, Any]) -> tuple[EndMark, EndMark]:
    """The ends of an edge. As in Graphviz, `dir` places the marks and `arrowhead` shapes one."""
    if not attributes:
        return marks_of(link)
    if link in ("->", "--"):
        direction = text_of(attributes, "dir")
        if direction not in DIRECTIONS and direction not in _MISSING:
            raise GraphError(f"dir must be forward, back, both or none, got {excerpt(direction)}")
        link = DIRECTIONS.get(direction) or _stated_link(attributes) or link
    left, right = marks_of(link)
    return _shaped(left, text_of(attributes, "arrowtail")), _shaped(right, text_of(attributes, "arrowhead"))


def _stated_link(attributes: Mapping[str, Any]) -> str | None:
    """The arrow that an edge's attributes state, by a flag such as `directed=false` or by its type."""
    if truth_of(attributes, "bidirected") or truth_of(attributes, "bidirectional"):
        return "<->"
    types = [text_of(attributes, key) for key in KIND_KEYS if key in attributes]
    links = ("<->" if word in _BIDIRECTED_TYPES else link_of(word) for word in types)
    if link := next(filter(None, links), None):
        return link
    if unclear := next(filter(_UNCLEAR_TYPE.search, types), None):
        raise GraphError(
            f"the type {excerpt(unclear)} does not say which edge this is; write directed or bidirected"
        )
    is_undirected = text_of(attributes, "directed") in _NO or text_of(attributes, "undirected") in _YES
    return "--" if is_undirected else None


def _shaped(mark: EndMark, shape: str) -> EndMark:
    return "circle" if shape == "odot" else "tail" if shape == "none" else mark


def why_no_edge(left: Vertex, marks: tuple[EndMark, EndMark], right: Vertex) -> str:
    """The reason for refusing an edge that is neither directed nor bidirected."""
    cause = (
        "has a circle mark, so it stands for a class of graphs; choose one graph of the class"
        if "circle" in marks
        else "is undirected, and the model has only directed and multidirected edges; orient it"
    )
    return f"the edge between {quoted(left)} and {quoted(right)} {cause}"
