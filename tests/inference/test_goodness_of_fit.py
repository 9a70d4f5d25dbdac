import copy
import json
import pickle
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas
import pytest

import symtrek as st
from symtrek.cli.main import run
from symtrek.inference.report import p_relation

PUBLIC = Path(__file__).resolve().parents[3] / "shared"
FACTOR = st.parse_graph("f [latent]; f -> {a b c d}")
DATA = st.simulate(st.parse_graph("f [latent]; f -> {a b c d}; a -> b"), 1000, weights=1)


def numbers(fit):
    return [value for each in fit.constraints for value in (abs(each.z), each.p_value)]


@pytest.mark.skipif(not (PUBLIC / "data").is_dir(), reason="the public data are not here")
@pytest.mark.parametrize(
    ("name", "tetrads", "freedom", "rejected"), [("holzinger", 162, 24, True), ("democracy", 268, 35, False)]
)
def test_published_models(name, tetrads, freedom, rejected):
    graph = st.read_graph(PUBLIC / "lavaan" / f"semopy_{name}.lav")
    fit = st.goodness_of_fit(graph, PUBLIC / "data" / f"{name}.csv")
    assert (len(fit.constraints), fit.rejected) == (tetrads, rejected)
    assert fit.covered == fit.codimension == freedom


def test_the_failing_tetrads_hold_the_covariance_of_the_missing_edge():
    fit = st.goodness_of_fit(FACTOR, DATA)
    assert fit.evidence == "statistical"
    assert [each.polynomial.has(st.C["a", "b"]) for each in fit.constraints] == [True, True, False]
    assert [each.p_value <= 0.05 for each in fit.constraints] == [True, True, False]
    assert [abs(each.z) > fit.critical_z for each in fit.constraints] == [True, True, False]
    assert fit.constraints[0].separator in [((), ("f",)), (("f",), ())]


@pytest.mark.parametrize("orders", [[2], [2, 3, 4]])
def test_units_means_and_other_columns_do_not_matter(orders):
    data = st.simulate(FACTOR, 500)
    before = data.copy()
    changed = (data * [1e150, -3, 1e-150, 1] + [0, 5, 0, 1e6])[list("dbca")].assign(e=np.nan, note="text")
    expected = st.goodness_of_fit(FACTOR, data, orders=orders)
    assert numbers(st.goodness_of_fit(FACTOR, changed, orders=orders)) == pytest.approx(
        numbers(expected), abs=1e-6
    )
    assert data.equals(before)


def test_rows_with_missing_values_are_dropped_and_counted():
    fit = st.goodness_of_fit(FACTOR, DATA.assign(a=DATA["a"].mask(DATA.index < 7)))
    assert numbers(fit) == numbers(st.goodness_of_fit(FACTOR, DATA[7:]))
    assert "993 rows, after dropping 7 with missing values" in str(fit)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (DATA.drop(columns="c"), "no column c in the data"),
        (DATA.rename(columns=str.upper), "upper and lower case differ"),
        (pandas.concat([DATA, DATA["c"]], axis=1), "2 columns c"),
        (DATA.assign(c=0.1), "column c is constant"),
        (DATA.assign(a="x", b="x", c="x", d="x").astype(object), "column a holds 'x'"),
        (DATA.assign(c=0), "column c is constant"),
        (DATA.assign(c=np.resize([-0.3, -0.1 - 0.2], 1000)), "column c is constant"),
        (DATA.assign(c=DATA["a"] + 1e-6 * DATA["c"]), "column c is a linear function of a,"),
        (DATA.assign(c=[99, *np.resize([0, 1], 999)]), "column c holds 99"),
        (DATA.assign(c="x"), "row 0: column c holds 'x', which is not a number"),
        (DATA.assign(c=pandas.Timestamp("2020-01-02")), "column c holds '2020"),
        (DATA.assign(c=np.inf), "column c holds 'inf'"),
        (DATA.assign(c=DATA["a"] - DATA["b"]), "column c is a linear function of a, b"),
        (DATA.assign(c=DATA["c"].mask(DATA.index > 9)), "needs 30 complete rows.*column c lacks 990"),
        (DATA[:29], "too few rows"),
        (pandas.concat([DATA, DATA.sum().round(2).to_frame().T]), "the last row holds the totals"),
        (3, "data must be"),
    ],
)
def test_bad_data_are_refused_by_column(data, message):
    with pytest.raises(st.QueryError, match=message):
        st.goodness_of_fit(FACTOR, data)


@pytest.mark.parametrize(
    ("model", "options", "message"),
    [
        (FACTOR, {"orders": [2, 5]}, "order at most 4"),
        (FACTOR, {"alpha": 5}, "alpha must be"),
        (FACTOR, {"draws": 1}, "draws must be"),
        ("a -> b", {}, "parse_graph"),
        pytest.param(__file__, {}, "read_graph", id="a file"),
        (Path("model.lav"), {}, "read_graph"),
        (DATA, {}, "the model comes first"),
        ([], {}, "no expression"),
        ("C[a,b] - l[a,b]*C[a,a]", {}, r"l\[a,b\] is a parameter"),
        ("C[a,a] - C[b,b]", {}, "depends on the unit of a"),
        ("C[a,b]/C[a,a] = 1/2", {}, "depends on the unit of a"),
        ("N[a,b] - C[a,b]", {}, "zero whatever the data"),
        ("det(C[a,a; b,c])", {}, "zero whatever the data|distinct"),
        ("1/C[a,b]", {}, "never zero"),
        ("3", {}, "never zero"),
        ("C[a,a,a,a,b]", {}, "order at most 4"),
    ],
)
def test_bad_questions_are_refused(model, options, message):
    with pytest.raises(st.QueryError, match=message):
        st.goodness_of_fit(model, DATA, **options)


@pytest.mark.parametrize(
    "same",
    [
        ["det(C[a,c; b,d])", "C[a,b]/C[a,d] = C[c,b]/C[c,d]", "det([[C[a,b], C[a,d]], [N[c,b], C[c,d]]])/3"],
        [st.C["a", "a", "b", "b"], "N[a,a,b,b] - N[a,a]*N[b,b] - 2*N[a,b]^2"],
    ],
)
def test_one_constraint_has_one_z_however_it_is_written(same):
    sizes = [abs(each.z) for each in st.goodness_of_fit(same, DATA).constraints]
    assert sizes == pytest.approx([sizes[0]] * len(same))


def test_constraints_and_generators_can_be_given():
    expected = numbers(st.goodness_of_fit(FACTOR, DATA))
    listed = st.goodness_of_fit(st.constraints(FACTOR), DATA)
    assert numbers(listed) == pytest.approx(expected)
    assert listed.constraints[0].separator in [((), ("f",)), (("f",), ())]
    ideal = st.ideal(FACTOR)
    assert st.goodness_of_fit(ideal.generators, DATA).rejected
    assert numbers(st.goodness_of_fit(ideal, DATA)) == numbers(st.goodness_of_fit(ideal.generators, DATA))


def test_no_expression_is_dropped_in_silence():
    with pytest.raises(st.TooLarge, match="at most 12,000 expressions"):
        st.goodness_of_fit(["C[a,b]"] * 12_001, DATA)


@pytest.mark.parametrize(("order", "rows"), [(2, 30), (3, 50), (4, 100)])
def test_each_order_has_its_fewest_rows(order, rows):
    assert st.goodness_of_fit(FACTOR, DATA[:rows], orders=[order]).rows == rows
    with pytest.raises(st.QueryError, match=f"needs {rows} complete rows"):
        st.goodness_of_fit(FACTOR, DATA[: rows - 1], orders=[order])


def test_expressions_on_too_many_cumulants_are_refused_before_the_data_are_read():
    rows, columns = (",".join(f"{letter}{i}" for i in range(110)) for letter in "ab")
    with pytest.raises(st.TooLarge, match="12,100 different cumulants"):
        st.goodness_of_fit(f"det(C[{rows}; {columns}])", DATA)
    with pytest.raises(st.TooLarge, match="4,005 moments of lower order"):  # 14 for each, and the constant
        st.goodness_of_fit([f"C[a{i},b{i},c{i},d{i}]" for i in range(286)], DATA)


RATINGS = DATA.rank(pct=True).mul(4).round() + 1  # from 1 to 5


@pytest.mark.parametrize("codes", [[-9], [99], [-99, -99], [9999], [-999, 999]])
def test_a_code_for_a_missing_value_is_refused(codes):
    coded = RATINGS.assign(c=[*codes, *RATINGS["c"][len(codes) :]])
    with pytest.raises(st.QueryError, match=rf"column c holds {codes[0]}, .*\(1 to 5\).*missing value"):
        st.goodness_of_fit(FACTOR, coded)
    assert st.goodness_of_fit(FACTOR, coded.assign(c=coded["c"] + 0.5)).rows == 1000


@pytest.mark.parametrize(
    "values", [[0, 50, 99], [-9, -4, 1], [1, 2, 9], [0, 99], [-99, 99], [1, 2, 98], [1, 2, 199], [1, 2, 99.5]]
)
def test_nines_among_other_values_are_numbers(values):
    assert st.goodness_of_fit(FACTOR, DATA.assign(c=np.resize(values, 1000))).rows == 1000


def test_a_last_row_is_no_total_unless_it_is_so_in_every_column():
    totals = DATA.sum().to_frame().T * [1, 1, 1, 1.01]
    assert st.goodness_of_fit(FACTOR, pandas.concat([DATA, totals])).rows == 1001
    assert st.goodness_of_fit("C[a,b]", {"a": [-1, 1] * 20 + [0], "b": [-1, -1, 1, 1] * 10 + [0]}).rows == 41


def test_the_report_names_only_the_orders_that_were_tested():
    """The constraints of order 3 of a long cycle are not found."""
    graph = st.Graph([(i, (i + 1) % 8) for i in range(8)])
    fit = st.goodness_of_fit(graph, st.simulate(graph), orders=[2, 3])
    assert "constraints of order 2, covering 20 of the model's 132 degrees of freedom; the rest" in str(fit)


def test_a_polynomial_is_written_with_powers_only_where_it_has_them():
    fit = st.goodness_of_fit(st.parse_graph("a -> b"), DATA, orders=[2, 3])
    expected = {"C[a,a]*C[a,b,b] - C[a,a,b]*C[a,b]", "C[a,a]*C[a,a,b] - C[a,a,a]*C[a,b]"}
    assert set(map(str, fit.constraints)) == expected
    alone = st.goodness_of_fit(st.parse_graph("a -> b"), DATA, orders=[3])
    assert str(alone.constraints[0]) == "C[a,a,a]*C[a,b,b] - C[a,a,b]^2"


def test_a_graph_with_too_many_cumulants_is_refused():
    graph = st.Graph(vertices=range(21))
    with pytest.raises(st.TooLarge, match="21 observed vertices have 12,628 cumulants"):
        st.goodness_of_fit(graph, st.simulate(graph, 100), orders=[2, 3, 4])


def test_a_minor_that_mixes_orders_is_written_by_its_blocks():
    fit = st.goodness_of_fit(st.parse_graph("{a b} -> c; a -> b"), DATA, orders=[2, 3])
    assert "det([[C[a,b,c; a,b], C[a,b,c; b; c]]])" in map(str, fit.constraints)


def test_a_named_index_serves_as_a_column():
    expected = numbers(st.goodness_of_fit(FACTOR, DATA))
    for data in (DATA.set_index("a"), DATA.set_index(["c", "a"]), DATA.rename_axis("a")):
        assert numbers(st.goodness_of_fit(FACTOR, data)) == expected


def test_it_warns_when_only_a_higher_order_fails():
    scores = st.simulate(FACTOR, 5000, weights=1, noise="gaussian")
    ratings = scores.clip(0, 3).round()
    assert "rating scales" in str(st.goodness_of_fit(FACTOR, ratings, orders=[2, 3]))
    for model, data in [(FACTOR, scores), (FACTOR, DATA), ("C[a,b,c]", ratings)]:
        assert "rating scales" not in str(st.goodness_of_fit(model, data, orders=[2, 3]))


def test_a_model_without_constraints_has_no_p_value():
    fit = st.goodness_of_fit(st.parse_graph("a -> b"), DATA)
    assert (fit.p_value, fit.constraints, fit.codimension, fit.rejected) == (None, (), 0, False)
    assert "no constraints at order 2" in str(fit)
    assert "orders=[2, 3]" in str(fit)


@pytest.mark.parametrize(
    ("noise", "orders"), [("gaussian", (3, 4)), ("symmetric", (3,)), ("heavy-tailed", (3,)), ("skewed", ())]
)
def test_it_says_which_orders_can_tell_nothing(noise, orders):
    fit = st.goodness_of_fit(FACTOR, st.simulate(FACTOR, 3000, noise=noise), orders=[2, 3, 4])
    assert fit.uninformative_orders == orders
    assert str(fit).count("too close to Gaussian") == len(orders)
    assert "not rejecting is no evidence in favour" in str(fit)


def test_a_p_value_is_never_rounded_across_the_level():
    assert [p_relation(p, 0.05) for p in (0.05004, 0.0499, 1e-9)] == ["= 0.05004", "= 0.050", "< 0.001"]
    assert [p_relation(p, level) for p, level in [(0.05, 0.05), (1e-9, 0.001), (2e-4, 1e-4)]] == [
        "= 0.050",
        "< 0.001",
        "= 0.00020",
    ]


def test_a_p_value_at_the_level_rejects():
    fit = st.goodness_of_fit("C[c,d]", DATA[:40])
    assert st.goodness_of_fit("C[c,d]", DATA[:40], alpha=fit.p_value).rejected


def test_the_sentences_fit_the_numbers():
    one, two = (str(st.goodness_of_fit(["C[a,b]", "C[c,d]"][:count], DATA)) for count in (1, 2))
    assert one.startswith("the constraint is rejected")
    assert two.startswith("the constraints are rejected")
    assert one.splitlines()[-2].split() == ["z", "adjusted", "p", "constraint"]
    assert "2 of the model's 2 degrees of freedom\n" in str(st.goodness_of_fit(FACTOR, DATA))
    assert "higher order" not in str(st.goodness_of_fit(st.parse_graph("a <-> b"), DATA, orders=[4]))


def test_json_gives_a_separator_only_where_there_is_one():
    listed = [st.goodness_of_fit(model, DATA).to_json()["constraints"][0] for model in (FACTOR, "C[a,b]")]
    assert sorted(listed[0]["separator"]) == [[], ["f"]]
    assert listed[1]["separator"] is listed[1]["reason"] is None


def test_the_result_sets_no_traps():
    fit = st.goodness_of_fit(FACTOR, DATA, orders=np.array([2, 3]), seed=np.int64(1))
    assert fit == pickle.loads(pickle.dumps(fit)) == copy.deepcopy(fit) != st.goodness_of_fit(FACTOR, DATA)
    assert len({fit, copy.deepcopy(fit)}) == len({fit.constraints[0], copy.deepcopy(fit.constraints[0])}) == 1
    assert json.loads(json.dumps(fit.to_json(), allow_nan=False))["p_value"] == fit.p_value
    with pytest.raises(TypeError, match="rejected"):
        bool(fit)


def test_progress_runs_from_reading_to_the_end(tmp_path):
    DATA.to_csv(tmp_path / "data.csv")
    shares = []
    st.goodness_of_fit(
        FACTOR, tmp_path / "data.csv", progress=lambda done, total: shares.append(done / total)
    )
    assert shares == sorted(shares)
    assert shares[0] < shares[-1] == 1


def test_awkward_names_stay_text(tmp_path):
    a, b, c, d = names = ["a_1 & 50%", "<b>", r"\c$", "#d"]
    graph = st.Graph([(a, b), (a, c), (b, d), (c, d)])
    fit = st.goodness_of_fit(graph, DATA.set_axis(names, axis=1), orders=[2, 3])
    st.draw(fit, tmp_path / "plot.svg")
    picture = ElementTree.parse(tmp_path / "plot.svg")
    assert len(picture.findall(".//{*}polygon")) == 15
    assert any("<b>" in text.text for text in picture.findall(".//{*}text"))
    assert "rejected at the 5" in fit._repr_mimebundle_()["text/markdown"]
    if shutil.which("pdflatex"):
        st.draw(fit, tmp_path / "plot.tex")
        (tmp_path / "report.tex").write_text(st.latex(fit, mode="document", first=20), encoding="utf-8")
        for name in ("plot", "report"):
            command = ["pdflatex", "-interaction=batchmode", "-halt-on-error", name]
            assert subprocess.run(command, cwd=tmp_path, capture_output=True).returncode == 0


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        (["f [latent]; f -> {a b c d}"], 1, "the model is rejected"),
        (["f [latent]; f -> {a b c d}; a -> b"], 0, "the model is not rejected"),
        (["f -> {a b c d}", "--latent", "f", "--json"], 1, '"evidence": "statistical"'),
        (["f -> {a b c d}", "--latent", "f", "--format", "latex"], 1, "separated by"),
        (["a -> b", "--plot", "plot.png"], 0, "try --orders 2,3"),
        (["C[a,b,c]", "det(C[a,b; c,d])"], 1, "2 constraints of orders 2 and 3"),
        (["a -> z"], 2, "no column z"),
        (["a -> z", "--plot", "plot.bmp"], 2, "plot.bmp"),  # before any work
        (["a -> b", "--alpha", "2"], 2, "--alpha must be"),
        (["a", "b"], 2, "give one graph"),
    ],
)
def test_the_command(arguments, status, said, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    DATA.to_csv("data.csv")
    assert run(["test", *arguments, "data.csv"]) == status
    assert said in capsys.readouterr()[status == 2]


def test_the_command_tells_when_the_data_came_first(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    DATA.to_csv("data.csv")
    Path("model.lav").write_text("f =~ a + b + c + d")
    assert run(["test", "data.csv", "model.lav"]) == 2
    assert "the graph comes first" in capsys.readouterr().err


def test_no_command_waits_for_pandas_before_it_needs_it():
    code = "import sys; from symtrek.cli.main import run; run(['--help']); sys.exit('pandas' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).returncode == 0
