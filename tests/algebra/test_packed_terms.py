"""Terms read from FLINT's own storage, held against python-flint's exponent vectors."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as hs
from support import complete_dag

import symtrek as st
from symtrek.polynomials import forms, packed
from symtrek.polynomials import ring as rings
from symtrek.polynomials.ring import Ring


@hs.composite
def elements(draw):
    variables = draw(hs.integers(1, 40))
    exponent = hs.integers(0, 2 ** draw(hs.sampled_from([1, 7, 8, 11, 20, 40, 63, 70])) - 1)
    monomials = hs.dictionaries(hs.integers(0, variables - 1), exponent, max_size=5)
    edge = hs.sampled_from([2**62 - 1, 2**62, 1 - 2**62, -(2**62), -(2**200)])
    terms = draw(hs.lists(hs.tuples(monomials, hs.integers(-3, 3) | edge), max_size=6))
    ring = Ring(st.Parameter.lam(0, v + 1) for v in range(variables))
    return ring, ring.context.from_dict({tuple(m.get(v, 0) for v in range(variables)): c for m, c in terms})


def test_the_storage_of_this_python_flint_is_understood():
    """Otherwise results are still right, but are written several times more slowly."""
    x, y = rings.context_of(2).gens()
    assert packed.PackedTerms(x + y).variables_at(0) == range(2)  # the slow way has a word for each variable


def test_storage_that_is_not_as_expected_is_left_unread(monkeypatch):
    copied = packed._copied
    for damaged in 1, 2:  # a term has one word for its coefficient, and two or more for its exponents
        monkeypatch.setattr(
            packed, "_copied", lambda *at, n=damaged: copied(*at)[:: -1 if min(at[2], 2) == n else 1]
        )
        assert packed._offset_of_storage.__wrapped__() == 0


@pytest.mark.parametrize("understood", [True, False])
@settings(max_examples=200)
@given(elements())
def test_terms_are_those_of_the_exponent_vectors(understood, case):
    ring, element = case
    expected = [
        (c, [(p, e) for p, e in zip(ring.parameters, m, strict=True) if e]) for m, c in element.terms()
    ]
    packed._offset_of_storage()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(packed, "_MOST_TERMS_AT_ONCE", 4)
        patch.setattr(rings, "_FEW_EXPONENTS", -1)
        if not understood:
            patch.setattr(packed, "_offset_of_storage", lambda: 0)
        assert list(ring.terms(element)) == expected


@pytest.mark.parametrize("names", [range(1, 6), ["a", "b·c", "d\0", "e e", "f"]])
def test_a_long_polynomial_is_written_as_a_short_one_is(monkeypatch, names):
    graph = st.Graph([(names[u - 1], names[v - 1]) for u, v in complete_dag(5).edges], [names[:2]])
    polynomial = (st.cumulants(graph).det(names[3:], names[3:]) * -3 + 5 + st.lam(*names[:2]) * 2**70) / 6

    def written():
        texts = [st.text(polynomial, form=form) for form in ("expanded", "collected")]
        scripts = [st.script(polynomial, system) for system in ("macaulay2", "singular", "sympy")]
        return *texts, *scripts, "".join(st.latex(polynomial, mode="math").split())

    packed._offset_of_storage()
    monkeypatch.setattr(forms, "_FEW_TERMS", 10**9)
    one_by_one = written()
    for module, name, value in (forms, "_FEW_TERMS", 0), (packed, "_MOST_TERMS_AT_ONCE", 7):
        monkeypatch.setattr(module, name, value)
    monkeypatch.setattr(packed, "_MOST_REMEMBERED", 3)
    assert written() == one_by_one
    assert st.expand(graph, one_by_one[1]) == polynomial


@pytest.mark.parametrize(("degree", "may_break"), [(2, False), (30, True)])
def test_a_line_may_break_within_a_product_only_if_some_term_is_wide(monkeypatch, degree, may_break):
    """The first term is narrow in both cases, and there are more parameters than fit on a line."""
    monkeypatch.setattr(forms, "_FEW_TERMS", 0)
    weights = [st.Parameter.lam(0, v) for v in range(1, 41)]
    terms = [st.Polynomial.product(weights[i : i + (degree if i else 1)]) for i in range(40)]
    assert (r"\*" in st.latex(sum(terms))) is may_break
