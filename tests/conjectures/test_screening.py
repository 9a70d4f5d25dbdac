"""The quick pass of `verify` over claims of facts, held against deciding every case exactly."""

from dataclasses import replace

import pytest

import symtrek as st
from symtrek.algebra.batch import BatchMinors
from symtrek.conjectures import screening
from symtrek.conjectures.enumeration import all_graphs
from symtrek.conjectures.screening import iter_screened
from symtrek.conjectures.survey import survey
from symtrek.conjectures.sweeps.case_by_case import iter_decisions
from symtrek.conjectures.sweeps.job import Job


@st.claim(graphs="latent", facts={"pair": st.Vanishes(sides=(2, 0), moments=True)})
def mixed_up(vanishes, separator, pair):
    return {"same": vanishes == pair, "cut": separator or not pair}


@pytest.mark.parametrize(
    ("claim", "order", "vertices", "graphs"),
    [
        (st.find_claim("corollary-24"), 3, 3, slice(None)),
        (st.find_claim("lemma-19"), 3, 3, slice(None)),
        (st.find_claim("proposition-33"), 2, 4, slice(20)),
        (st.find_claim("proposition-33"), 3, 3, slice(20)),
        (replace(st.find_claim("corollary-24"), graphs="dmgs"), 3, 3, slice(20, 40)),
        (mixed_up, 3, 3, slice(20)),
    ],
)
def test_exactly_the_failing_cases_are_reported(claim, order, vertices, graphs):
    job, batch = Job(claim, order, vertices, 2, cross_checks=5), all_graphs(claim.graphs, vertices)[graphs]
    expected = [decision.failures for _, decision in iter_decisions(job, batch, start=0)]
    assert [decision.failures for decision in iter_screened(job, batch, ())] == expected
    assert any(expected) and not all(expected)


def test_zeros_at_points_carry_their_error_bound():
    assert 0 < survey(st.find_claim("proposition-33-corrected"), 2).error_bound <= 2**-40


def test_a_row_that_no_case_has_may_raise():
    @st.claim(orders=[2])
    def careful(vanishes, separator):
        assert vanishes == separator  # Theorem 23
        return True

    assert survey(careful, 2, most_vertices=3).sizes == {1: 1, 2: 2, 3: 3}


@pytest.mark.parametrize("graph_class", ["dags", "latent"])
@pytest.mark.parametrize("vertices", [1, 2])
def test_as_many_cases_are_cross_checked_as_were_asked_for(monkeypatch, graph_class, vertices):
    compared = []
    monkeypatch.setattr(screening, "compare_facts", lambda job, case, facts: compared.append(case))
    claim = replace(st.find_claim("corollary-24-corrected"), graphs=graph_class)
    job = Job(claim, 2, vertices, 1, cross_checks=5)
    cases = len(list(iter_screened(job, all_graphs(graph_class, vertices), ())))
    assert len(compared) == min(5, cases)


def test_a_wrong_table_is_caught(monkeypatch):
    zeros = BatchMinors.zeros
    monkeypatch.setattr(BatchMinors, "zeros", lambda *arguments: [each | ~each for each in zeros(*arguments)])
    with pytest.raises(st.Contradiction):
        st.verify("corollary-24-corrected")
