import differential

from symtrek import reference


def test_the_fast_code_agrees_with_the_definitions():
    counts, failures = differential.run(cases=40, seed=0)
    assert failures == []
    assert 0 < sum(row["nonzero"] for row in counts.values()) < sum(row["cases"] for row in counts.values())


def test_a_disagreement_is_reported(monkeypatch):
    monkeypatch.setattr(reference, "minor", lambda *_: {(): 1})
    _, failures = differential.run(cases=3, seed=0)
    assert len(failures) == 3
    assert all("polynomial, point" in failure for failure in failures)
