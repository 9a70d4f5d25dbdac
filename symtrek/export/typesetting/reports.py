"""The results of `identity` and `rank` as short worked examples, each with its question."""

from __future__ import annotations

from collections.abc import Iterator

from symtrek.algebra.identity import Identity
from symtrek.algebra.rank import Rank, RankRelation
from symtrek.export.typesetting.breaks import EQUALS
from symtrek.export.typesetting.expressions import Expressions
from symtrek.export.typesetting.layout import Block, Lines, Prose
from symtrek.export.typesetting.notation import Notation, omitted
from symtrek.export.typesetting.worked_example import algebra_blocks, graph_blocks, sentence


def identity_blocks(identity: Identity, notation: Notation) -> Iterator[Block]:
    trees, writer = identity.trees, Expressions(identity.trees, notation)
    yield from graph_blocks(identity.graph, notation)
    if len(trees) > 1:
        yield Prose("and the expressions")
        shown = trees[: notation.first]
        lines = [
            line for i, tree in enumerate(shown) for line in writer.lines(tree, f"f_{{{i + 1}}}" + EQUALS)
        ]
        if left_out := len(trees) - len(shown):
            lines.append([omitted(left_out, "expression")])
        yield Lines(lines)
    elif trees[0].operation == "equation":
        yield Prose("and let $f$ be the difference of the two sides of")
        yield Lines(writer.lines(trees[0]))
    else:
        yield Prose("and the expression")
        yield Lines(writer.lines(trees[0], "f" + EQUALS))
    if identity.divisors_note:
        yield Prose(sentence(identity.divisors_note, notation))
    name = "f" if len(trees) == 1 else "f_{i}" if identity.vanishes is True else f"f_{{{identity.place + 1}}}"
    yield from algebra_blocks(identity.algebra, name, notation, identity.graph.names)
    yield Prose(sentence(identity.headline, notation))


def rank_blocks(result: Rank | RankRelation, notation: Notation) -> Iterator[Block]:
    rank = result.rank if isinstance(result, RankRelation) else result
    yield from graph_blocks(rank.graph, notation)
    yield Prose(rf"and the ${rank.shape[0]} \times {rank.shape[1]}$ matrix $M$" + "." * (0 in rank.shape))
    if 0 not in rank.shape:
        cells = [cell for row in rank.matrix for cell in row]
        yield Lines(Expressions(cells, notation).matrix_lines(rank.matrix, "M"))
    said = [f"for almost all values of the parameters it has {rank.headline}"]
    said += [f"the rank is {bound} {rank.value}, since {why}" for bound, why in rank.reasons.items()]
    if isinstance(result, RankRelation):
        said.append(f"so {result.headline}".replace("<=", "≤").replace(">=", "≥"))
    yield Prose(" ".join(sentence(words, notation) for words in said))
