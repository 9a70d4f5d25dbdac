"""Expressions written back as text, and the limits of reading and expanding them."""

import pytest

import symtrek as st
from symtrek.expressions.exact import Exact
from symtrek.expressions.parser import parse_expression, parse_matrix
from symtrek.expressions.text import expression_text, short_text
from symtrek.expressions.tree import divisors_in, shape_of
from symtrek.limits import Budget

EDGE = st.parse_graph("1 -> 2")


@pytest.mark.parametrize(
    "text",
    [
        "C[1,2] - 2*C[1,1] - (E[1,1] + l[1,2])",
        "-C[1,2]*(1 + N[1,1])^2*l[1,2]^3",
        "(1 + C[1,2])*C[1,1]/(C[1,1]*C[2,2])/(1 - l[1,2])/C[1,2]",
        "C[1,1]/(1/C[1,2])",
        "C[1,2] + 0*C[1,1]",
        "det([[1, C[1,2]], [C[1,1,1], 2]]) = det(N[1,2; 2,1; 1,2])",
    ],
)
def test_plain_text_is_written_as_it_was_read(text):
    assert expression_text(parse_expression(text)) == text


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("C[1,2]*C[1,1]^-2", "C[1,2]/C[1,1]^2"),
        ("C[1,1] + (C[1,2] + C[2,2])", "C[1,1] + C[1,2] + C[2,2]"),
        ("λ₁₂ε₁₁", "l[1,2]*E[1,1]"),
        ("det C[1; 2]", "C[1,2]"),
        (r's_("a\042b",1)', r'C[1,"a\"b"]'),
    ],
)
def test_other_text_is_tidied(text, written):
    assert expression_text(parse_expression(text)) == written


def test_a_message_has_only_the_beginning():
    text = " + ".join(["C[1,2]"] * 100)
    assert short_text(parse_expression(text)) == text[:200] + " …"


def test_a_power_of_zero_is_no_quotient():
    assert divisors_in([parse_expression("l[1,1]^0")]) == []
    assert type(st.expand(EDGE, "l[1,1]^0")) is st.Polynomial


@pytest.mark.parametrize(
    ("value", "complaint"),
    [("det C[1,2]", "two or more sides"), (0.5, "got 0.5"), (None, "got None"), (EDGE, "got Graph$")],
)
def test_what_is_no_expression(value, complaint):
    with pytest.raises(st.QueryError, match=complaint):
        st.identity(EDGE, value)


def test_the_limits_of_a_text_are_as_documented():
    assert expression_text(parse_expression("(" * 99 + "1" + ")" * 99)) == "1"  # 1 is the hundredth level
    assert parse_expression("2^65535").detail.numerator.bit_length() == 2**16
    for text in "2^65536", "3^(10^12)":
        with pytest.raises(st.TooLarge, match="19,728 digits"):
            parse_expression(text)
    assert shape_of([]) == (0, 0)
    with pytest.raises(st.TooLarge, match="100,000 entries"):
        parse_matrix("[C[1;1], C[" + "; ".join(["0,1,2,3,4,5,6,7,8,9"] * 5) + "]]")


def test_many_pairs_of_terms_count_as_work_even_if_they_merge():
    powers = "(" + " + ".join(f"l[1,2]^{exponent}" for exponent in range(400)) + ")"
    square = f"{powers}*{powers}"  # 160,000 pairs give 799 terms, and the limit allows a million steps
    assert len(Exact(Budget(max_terms=20_000)).expand(parse_expression(square))) == 799
    with pytest.raises(st.TooLarge, match="the expansion"):
        Exact(Budget(max_terms=20_000)).expand(parse_expression(" + ".join([square] * 6)))


def test_what_stays_in_memory_is_counted(monkeypatch):
    monkeypatch.setattr("symtrek.expressions.exact._TERMS_THAT_FIT", 300)  # so there is room for 600
    power = "(1 + l[1,2])^99"
    assert len(Exact(Budget(max_terms=200)).expand(parse_expression(" + ".join([power] * 4)))) == 100
    with pytest.raises(st.TooLarge, match="the expansion"):
        Exact(Budget(max_terms=200)).expand(parse_expression(" + ".join([power] * 6)))
