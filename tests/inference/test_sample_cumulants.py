import pickle

import numpy as np
import pandas
import pytest
from scipy import stats

import symtrek as st

DATA = pandas.DataFrame(np.random.default_rng(0).gamma(2, size=(60, 3)) @ np.tri(3), columns=list("abc"))
CUMULANTS = st.sample_cumulants(DATA)


def test_marginal_cumulants_are_scipys():
    a = DATA["a"].to_numpy()
    m = {k: stats.moment(a, k) for k in range(2, 7)}
    expected = [a.mean(), m[2], stats.skew(a) * m[2] ** 1.5, stats.kurtosis(a) * m[2] ** 2]
    expected += [m[5] - 10 * m[3] * m[2], m[6] - 15 * m[4] * m[2] - 10 * m[3] ** 2 + 30 * m[2] ** 3]
    assert [CUMULANTS[("a",) * k] for k in range(1, 7)] == pytest.approx(expected)


def test_joint_cumulants_are_scipys_k_statistics_by_polarization():
    a, b, c = DATA.to_numpy().T
    n = len(a)
    k = sum(s * t * stats.kstat(a + s * b + t * c, 3) for s in (1, -1) for t in (1, -1)) / 24
    assert CUMULANTS["c", "a", "b"] == pytest.approx(k * (n - 1) * (n - 2) / n**2)


def test_they_are_multilinear():
    total = st.sample_cumulants({"s": DATA["a"] + 2 * DATA["b"] + 7})[("s",) * 5]
    parts = [
        count * 2**j * CUMULANTS[("a",) * (5 - j) + ("b",) * j]
        for j, count in enumerate([1, 5, 10, 10, 5, 1])
    ]
    assert total == pytest.approx(sum(parts))


def test_a_missing_value_matters_only_in_the_columns_that_are_used():
    holed = DATA.assign(c=DATA["c"].mask(DATA.index < 5), note="text")
    without = st.sample_cumulants(DATA[5:])
    assert st.sample_cumulants(holed)["a", "b"] == CUMULANTS["a", "b"]
    assert st.sample_cumulants(holed)["a", "c"] == pytest.approx(without["a", "c"])
    assert st.sample_cumulants(holed, columns=list("abc"))["a", "b"] == pytest.approx(without["a", "b"])


def test_every_kind_of_data_gives_the_same(tmp_path):
    DATA.to_csv(tmp_path / "data.csv")
    kinds = [
        DATA.to_dict("list"),
        DATA.to_records(index=False),
        tmp_path / "data.csv",
        DATA.astype("Float64"),
    ]
    found = [*map(st.sample_cumulants, kinds), st.sample_cumulants(DATA.to_numpy(), names=list("abc"))]
    found.append(pickle.loads(pickle.dumps(CUMULANTS)))
    assert [each["a", "b", "b"] for each in found] == pytest.approx([CUMULANTS["a", "b", "b"]] * 6)


def test_what_is_not_understood_is_refused():
    with pytest.raises(st.QueryError, match="no column d"):
        CUMULANTS["a", "d"]
    with pytest.raises(st.QueryError, match="the name of one column"):
        CUMULANTS["a", ["b", "c"]]
    with pytest.raises(st.QueryError, match="needs names"):
        st.sample_cumulants(DATA.to_numpy())
    with pytest.raises(st.QueryError, match="a name for each column"):
        st.sample_cumulants(DATA.to_numpy(), names=["a"])
    with pytest.raises(TypeError):
        list(CUMULANTS)


def test_a_cumulant_past_the_limit_is_refused_at_once():
    wide = st.sample_cumulants(np.eye(14), names=range(14))
    for index in (tuple(range(14)), (0,) * 101):
        with pytest.raises(st.TooLarge, match=f"order {len(index)} in"):
            wide[index]


def test_a_mean_leaves_out_the_missing_values_and_the_data_stay_as_they_were():
    given = np.array([[1.0, 2], [np.nan, 4], [4, 9]])
    found = st.sample_cumulants(given, names=["a", "b"])
    assert (found["a"], found["b"], found["a", "b"], found.rows) == (2.5, 5, 1.5 * 3.5, 3)
    assert given[:, 1].tolist() == [2, 4, 9]


@pytest.mark.parametrize("values", [[], [1.0], [1.0, np.nan]])
def test_a_cumulant_needs_two_rows(values):
    with pytest.raises(st.QueryError, match="needs 2 complete rows"):
        st.sample_cumulants({"a": np.array(values)})["a", "a"]


def test_only_the_named_numeric_columns_are_kept(tmp_path):
    (tmp_path / "data.csv").write_text(",name,day,a,b\n0,x,01.02.2024,1\n1,y,02.02.2024,3,5\n")
    assert st.sample_cumulants(tmp_path / "data.csv").names == ("a", "b")
    assert st.sample_cumulants(DATA.rename_axis("row")).names == ("a", "b", "c")
    with pytest.raises(st.QueryError, match="no numeric column"):
        st.sample_cumulants({"name": ["x", "y"]})
