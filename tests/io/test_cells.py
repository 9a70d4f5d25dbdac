import pytest

from symtrek.io.cells import read_table


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0,1,\n0,0,", ["0 1", "0 0"]),
        (" 0\t1 0\n0 0 1 \n0 0 0", ["0 1 0", "0 0 1", "0 0 0"]),
        ("# a b\n0 1\n# a note\n0 0", ["a b", "0 1", "0 0"]),
        ("a\n0", ["a", "0"]),  # one vertex under its name, which is no title
        ("a\nb\nc", ["a", "b", "c"]),
    ],
)
def test_a_table_loses_only_what_surrounds_it(text, expected):
    assert [" ".join(row.cells) for row in read_table(text)] == expected
