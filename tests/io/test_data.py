import os

import numpy as np
import pytest

import symtrek as st
from symtrek.io import data
from symtrek.io.data import read_columns

EXPECTED = [[1.5, -2, 0.125], [10, 1.234, np.nan]]


def read(tmp_path, content, wanted=("a", "b")):
    path = tmp_path / "data.csv"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_columns(path, wanted)[1]


@pytest.mark.parametrize(
    "content",
    [
        "a,b\n1.5,10\n-2,1.234\n0.125,\n",
        "\ufeffa;b\r\n1,5;10\r\n-2;1,234\r\n0,125;NA\r\n",
        '"","b","name","a"\n"1",10,"x, y",1.5\n"2",1.234,"two\nlines",-2\n"3",NA,"",1.25e-1\n',
        '"a" "b"\n"1" 1.5 10\n"2" -2 1.234\n"3" 0.125 NA\n',  # R's write.table
        "a\tb\n1\t1,5\t10\n2\t−2\t1,234\n3\t0,125\t.\n",
        "a,b\n1.5,10,\n-2,1.234,\n0.125,,\n",
        'a,b\n"1,5",10\n-2,"1,234"\n"0,125",#N/A',
        "Scores of a class\n\nsep=,\n a , b \n 1.5 , 10 \n\n,\n-2, 1.234\n0.125, \n\n",
        "# a b\n1.5 10\n-2 1.234\n0.125 nan\n",  # numpy.savetxt
        'name, a, b\n"x, y", "1.5", 10\nz, -2, 1.234\nw, 0.125, NA\n',
        "a\tb\n1\t1.5\t10\n\n2\t-2\t1.234\n3\t0.125\tNA\n\n",
        "a,b\r1.5,10\r-2,1.234\r0.125,\r",
    ],
)
def test_a_file_as_people_save_it(tmp_path, content):
    np.testing.assert_allclose(read(tmp_path, content), EXPECTED)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("\n" * 40 + "a,b\n1,2\n", "no column a, b"),
        ("a,c\n1,2\n", "no column b in .*only a, c"),
        ("a,b,b\n1,2,3\n", "2 columns b"),
        ("a,b\n1,2\n\n3,x\n", "line 4: column b holds 'x'"),
        ('a,b\n"1,234",2\n999,3\n', "line 2: column a holds '1,234'.*thousands"),
        ("a;b\n1,5;2\n1.234;3\n", "line 3: column a holds '1.234'.*one kind of decimal mark"),
        ("a,b\n1,2\n1,5,2\n", "line 3: there are more cells"),
        ("a,b\n1,2\n1,5,2,5\n", "one cell for each column"),
        ("a,b\n1,5,2,5\n1,2\n", "one cell for each column"),
        ("a,b\n1,5,2\n1,7,3\n", "one cell more than the header"),
        ("id,a,b\nx,1,2\ny,3,4\nTotal,4,6\n", "line 4: the row 'Total' is a summary"),
        ("a,b\n1,2\n".encode("utf-16"), "not text in UTF-8"),
    ],
)
def test_what_is_ambiguous_or_wrong_is_refused(tmp_path, content, message):
    with pytest.raises(st.SymtrekError, match=message):
        read(tmp_path, content)


def test_a_long_file_is_read_in_chunks(tmp_path, monkeypatch):
    monkeypatch.setattr(data, "_CELLS_AT_ONCE", 30)
    text = "a,b\n" + "".join(f"{i},{-i}\n" for i in range(95))
    np.testing.assert_array_equal(read(tmp_path, text), [range(95), range(0, -95, -1)])
    with pytest.raises(st.QueryError, match="line 97: column b"):
        read(tmp_path, text + "1,x\n")


def test_a_header_alone_has_no_rows(tmp_path):
    assert read(tmp_path, "a,b\n").shape == (2, 0)


def test_a_file_that_is_not_there(tmp_path):
    with pytest.raises(st.FileError, match="cannot read"):
        read_columns(tmp_path / "none.csv", ["a"])


def test_a_row_of_missing_values_is_counted_and_an_empty_line_is_not(tmp_path):
    np.testing.assert_array_equal(read(tmp_path, "a;b\n1,5;2\nNA;NA\n\n;\n"), [[1.5, np.nan], [2, np.nan]])


@pytest.mark.parametrize(
    "content",
    ["x1,x2,x3\n3,1,2\n1,1,2\n", ",x1,x2,x3\n0,3,1,2\n1,1,1,2\n", '"V1" "V2" "V3"\n"1" 2 3 5\n"2" 1 1 2\n'],
)
def test_a_row_of_ratings_is_not_taken_for_the_header_of_numbered_vertices(tmp_path, content):
    with pytest.raises(st.QueryError, match="no column 1, 2, 3"):
        read(tmp_path, content, ["1", "2", "3"])


def test_numbered_columns_may_have_a_title(tmp_path):
    found = read(tmp_path, "Scores, in spring\n\n3,1,2\n1,2,3\n", ["1", "2", "3"])
    np.testing.assert_array_equal(found, [[2], [3], [1]])


def test_between_spaces_a_short_row_is_refused_and_one_with_na_is_not(tmp_path):
    np.testing.assert_array_equal(read(tmp_path, "a b c\n1 2 NA\n\n3 4 5\n"), [[1, 3], [2, 4]])
    with pytest.raises(st.FileError, match="line 3: a cell is lacking"):
        read(tmp_path, "a b c\n1 2 3\n4   6\n")


def test_a_header_with_some_name_that_is_no_number_may_stand_under_a_wide_line(tmp_path):
    found = read(tmp_path, "First item,Second item\na,2\n3,4\n", ["a", "2"])
    np.testing.assert_array_equal(found, [[3], [4]])


@pytest.mark.skipif(not os.path.exists(os.devnull), reason="the null device is not a path here")
def test_a_device_and_a_folder_are_refused_as_what_they_are(tmp_path):
    with pytest.raises(st.FileError, match="not in a pipe or a device"):
        read_columns(os.devnull, ["a"])
    with pytest.raises(st.FileError, match=r"cannot read (?!.*pipe)"):
        read_columns(tmp_path, ["a"])
