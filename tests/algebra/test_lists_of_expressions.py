"""`identity` on a list, whose members share entries and points."""

from itertools import pairwise

import pytest

import symtrek as st
from symtrek.algebra import identity as module

# One factor f with four indicators. Its variance has six terms, so a product of two covariances has over 20.
FACTOR = st.Graph([*pairwise("abcdef"), *(("f", v) for v in range(1, 5))])
TETRAD, OTHER_TETRAD = "C[1,2]*C[3,4] - C[1,3]*C[2,4]", "C[1,2]*C[3,4] - C[1,4]*C[2,3]"
SHORT_ZERO = "C[a,b] - l[a,b]*C[a,a]"


def test_a_list_is_as_certain_as_its_least_certain_member():
    assert st.identity(FACTOR, [TETRAD, SHORT_ZERO]).evidence == "proved"
    found = st.identity(FACTOR, [SHORT_ZERO, TETRAD, SHORT_ZERO], max_terms=20)
    assert (found.vanishes, found.evidence, found.place) == (True, "probably zero", 1)
    assert found.headline == "each of the 3 expressions is probably zero"
    assert found.to_json().items() >= {"expressions": 3, "about": 2}.items()


def test_the_error_bound_is_that_of_the_highest_degree():
    high = f"({OTHER_TETRAD})*C[1,1]^1000000"
    found, alone = (st.identity(FACTOR, question, max_terms=20) for question in ([TETRAD, high], high))
    assert (found.place, found.algebra.evaluation) == (1, alone.algebra.evaluation)
    assert found.algebra.limit.startswith("for expression 1, ")


@pytest.mark.parametrize("first", [SHORT_ZERO, TETRAD])
def test_the_first_member_that_does_not_vanish_is_expanded(first):
    found = st.identity(FACTOR, [first, OTHER_TETRAD, "C[a,b]", "C[a,a]"], max_terms=20)
    assert found.headline == "expression 3 of 4 does not vanish (proved)"
    assert (found.expression, found.algebra.polynomial) == ("C[a,b]", st.lam("a", "b") * st.eps("a", "a"))


def test_an_undecided_member_hides_only_those_that_vanish():
    hopeless = f"({TETRAD})*C[1,1]^(10^17)"
    found = st.identity(FACTOR, [TETRAD, hopeless, TETRAD], max_terms=20)
    assert found.headline == "expression 2 of 3 is undecided"
    assert st.identity(FACTOR, [TETRAD, hopeless, "C[1,1]"], max_terms=20).vanishes is False


def test_the_members_share_points_and_each_meets_two(monkeypatch):
    seen, evaluate_at = [], module.evaluate_at

    def watched(model, tree, points):
        return evaluate_at(model, tree, (seen.append(at) or at for at in points))

    monkeypatch.setattr(module, "evaluate_at", watched)
    st.identity(FACTOR, [TETRAD, OTHER_TETRAD, TETRAD], max_terms=20)
    assert len(seen) == 4
    assert len({at.prime for at in seen}) == len(set(seen)) == 2


def test_results_are_equal_only_for_the_same_question():
    first, again, other = (st.identity(FACTOR, text) for text in (TETRAD, TETRAD, OTHER_TETRAD))
    assert first == again != other
    assert len({first, again, other}) == 2
    assert first != st.check(FACTOR, [[1], [2]])


def test_nothing_is_computed_after_a_member_that_does_not_vanish(monkeypatch):
    expanded, expand = [], module.Substitution.expand
    monkeypatch.setattr(
        module.Substitution, "expand", lambda s, tree: expanded.append(tree) or expand(s, tree)
    )
    assert st.identity(FACTOR, ["C[a,b]", TETRAD]).place == 0
    assert len(expanded) == 1
