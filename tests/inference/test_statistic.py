"""The pieces of the statistic against their definitions, and its level where simpler ones lose theirs."""

import math
from itertools import combinations, combinations_with_replacement, product

import numpy as np
import pytest
from scipy import stats

import symtrek as st
from symtrek.inference import batches, influence, moments, statistic
from symtrek.inference.choice import choose
from symtrek.inference.gaussianity import looks_gaussian
from symtrek.inference.moments import Monomials, moment_sums
from symtrek.inference.own_constraints import restrictions_of

COLUMNS = np.tri(3) @ np.random.default_rng(0).gamma(2, size=(3, 203))
COLUMNS -= COLUMNS.mean(axis=1, keepdims=True)
ENTRIES = [index for order in (2, 3, 4) for index in combinations_with_replacement(range(3), order)]


def estimated(columns=COLUMNS, doubt=0):
    """The cumulants of `ENTRIES`, the influence of each row on each, and their model covariance."""
    monomials = Monomials(ENTRIES, range(3))
    sums = moment_sums(monomials, columns, 1000, 0)
    found = influence.Influence(monomials, sums, doubt)
    places = np.array([monomials.place[index] for index in ENTRIES])
    by_row = found.appell(places, np.arange(len(monomials.place))) @ sums.deviations
    return found.cumulants[places], by_row, found.model_covariance(places)


def cumulants_of(columns, indices):
    found = st.sample_cumulants(columns.T, names=range(3))
    return np.array([found[index] for index in indices])


def test_the_cumulants_are_the_sample_cumulants():
    assert estimated()[0] == pytest.approx(cumulants_of(COLUMNS, ENTRIES))


def test_the_influence_of_a_row_is_the_effect_of_one_more_copy_of_it():
    many = np.tile(COLUMNS, 100)
    more, fewer = (cumulants_of(x, ENTRIES) for x in (np.hstack([many, many[:, :1]]), many[:, 1:]))
    assert estimated()[1][:, 0] == pytest.approx((more - fewer) / 2 * many.shape[1], rel=1e-4)


def test_the_model_covariance_lacks_just_the_joint_cumulant():
    _, by_row, covariance = estimated()
    difference = by_row @ by_row.T / COLUMNS.shape[1] - covariance
    pairs = [(0, 1), (1, 8), (7, 12), (2, 20), (25, 9), (18, 27)]
    joint = cumulants_of(COLUMNS, [ENTRIES[i] + ENTRIES[j] for i, j in pairs])
    assert [difference[pair] for pair in pairs] == pytest.approx(joint)


def test_the_model_covariance_is_the_same_in_pieces(monkeypatch):
    whole = estimated()[2]
    monkeypatch.setattr(influence, "_ENTRIES_AT_ONCE", 4)
    assert estimated()[2] == pytest.approx(whole)


def test_the_doubt_raises_the_joint_cumulants_that_hold_the_first_vertex():
    """For independent signs C[a,b,c] has variance 1. The doubt adds to C[a,a,b,b] and C[a,a,c,c]."""
    signs, place = np.array(list(product([-1.0, 1], repeat=3))).T, ENTRIES.index((0, 1, 2))
    assert estimated(signs, 0.25)[2][place, place] == pytest.approx(1 + 2 * 0.25)


@pytest.mark.parametrize(("most", "groups"), [(203, 203), (150, 102), (50, 41)])
def test_groups_of_rows_keep_the_moments(most, groups, monkeypatch):
    monkeypatch.setattr(moments, "_CELLS_AT_ONCE", 2000)
    monomials, done = Monomials(ENTRIES, range(3)), []
    grouped = moment_sums(monomials, COLUMNS, most, 0, lambda rows, _: done.append(rows))
    by_row = np.array([COLUMNS[list(index)].prod(axis=0) for index in monomials.place])
    lower = by_row[: monomials.lower]
    assert grouped.deviations.shape[1] == groups
    assert grouped.means == pytest.approx(by_row.mean(axis=1))
    assert grouped.products == pytest.approx(lower @ lower.T / 203)
    assert grouped.deviations.sum(axis=1) == pytest.approx(0, abs=1e-8)
    assert 0 == done[0] < done[1] < done[-1] == 203


def test_pairs_of_rows_are_made_at_random():
    """Neighbours in sorted data are alike, which would double the variance of their sums."""
    monomials, ordered = Monomials([(0, 0)], [0]), np.linspace(-1, 1, 2000)[None]
    deviations = moment_sums(monomials, ordered, 1000, 0).deviations[monomials.place[0,]]
    assert deviations @ deviations / 2000 == pytest.approx(1 / 3, rel=0.15)


def test_groups_of_sorted_rows_give_nearly_the_same_z(monkeypatch):
    graph = st.parse_graph("a -> b")
    data = st.simulate(st.parse_graph("b -> a"), 20_001, weights=0.1).sort_values("a")
    exact = st.goodness_of_fit(graph, data, orders=[2, 3]).constraints
    monkeypatch.setattr(statistic, "_CELLS_KEPT", 0)
    grouped = st.goodness_of_fit(graph, data, orders=[2, 3]).constraints
    assert [each.z for each in grouped] == pytest.approx([each.z for each in exact], rel=0.1)
    assert grouped != exact


def test_one_covariance_has_the_textbook_z():
    a, b = COLUMNS[0], COLUMNS[2] - 0.9 * COLUMNS[0]
    variance = max((a * b).var() - (a * b).mean() ** 2, a.var() * b.var())
    z = (a * b).mean() / math.sqrt(variance / (len(a) - 1))
    fit = st.goodness_of_fit("C[a,b]", {"a": a, "b": b})
    assert (fit.constraints[0].z, fit.p_value) == pytest.approx((z, 2 * stats.norm.sf(abs(z))))


@pytest.mark.parametrize("given", range(4))
def test_a_conditional_independence_has_the_z_of_its_partial_correlation(given):
    """Among the corners of a cube the empirical variance is not the larger one."""
    *causes, u, v = np.tile(list(product([-1, 1], repeat=given + 2)), (16, 1)).T
    data = {"x": sum(causes) + u, "y": 3 * u + 4 * v - sum(causes), **dict(zip("abc", causes, strict=False))}
    both = "".join(f",{name}" for name in "abc"[:given])
    z = st.goodness_of_fit(f"det(C[x{both}; y{both}])", data).constraints[0].z
    assert z == pytest.approx(3 / 5 * math.sqrt(len(u) - given - 1))


@pytest.mark.parametrize(
    ("model", "truth"),
    [
        ("L [latent]; L -> {a b c d e f}", "L [latent]; M [latent]; L -> {a b c}; M -> {d e f}"),
        ("{a b c d e} -> {x y}", "{a b c d e} -> {x y}; x -> y"),
    ],
)
def test_the_fewest_rows_can_reject_a_model_that_is_far_off(model, truth):
    data = st.simulate(st.parse_graph(truth), 30, weights=10, noise="symmetric")
    assert st.goodness_of_fit(st.parse_graph(model), data).rejected


def test_a_constraint_that_can_never_hold_has_a_finite_z():
    fit = st.goodness_of_fit(["C[a,a]", "det(C[a,b; a,b])"], {"a": [-1, 1] * 50, "b": [-1, -1, 1, 1] * 25})
    assert [each.z for each in fit.constraints] == pytest.approx([math.sqrt(99), math.sqrt(98)])


@pytest.mark.parametrize(
    "text", ["C[a,b,c]", "C[a,a]*C[a,a,b] - C[a,a,a]*C[a,b]", "C[a,b]*C[c,d] - 2*C[a,c]*C[b,d]", "C[a,b]^2"]
)
def test_any_other_constraint_than_a_minor_of_order_two_keeps_its_whole_variance(text):
    assert restrictions_of([text], None)[0].own_squares_in_variance == 0


@pytest.mark.filterwarnings("error")
def test_a_matrix_of_zeros_has_z_zero():
    data = dict(zip("abcdef", np.array(list(product([-1, 1], repeat=6))).T, strict=True))
    assert st.goodness_of_fit("det(C[a,b,c; d,e,f])", data).p_value == 1


def test_the_p_value_is_sidaks_for_independent_constraints_and_that_of_one_for_copies():
    data = st.simulate(st.parse_graph("a; b; c; d;"), 5000, noise="gaussian")
    for each in st.goodness_of_fit(st.parse_graph("a; b; c; d;"), data, draws=20_000).constraints:
        assert each.p_value == pytest.approx(1 - (1 - 2 * stats.norm.sf(abs(each.z))) ** 6, abs=0.015)
    copies = st.goodness_of_fit(["C[a,b]"] * 6, data, draws=20_000)
    assert copies.p_value == pytest.approx(2 * stats.norm.sf(abs(copies.constraints[0].z)), abs=0.015)


def test_beyond_the_reach_of_the_bootstrap_the_p_value_is_bonferronis():
    fit = st.goodness_of_fit(st.parse_graph("a; b; c;"), st.simulate(st.parse_graph("a -> b; c"), 200))
    assert fit.p_value / stats.norm.sf(abs(fit.constraints[0].z)) == pytest.approx(2 * 3)


@pytest.mark.parametrize(("rows", "doubt"), [(4, 1), (100, 0.3), (10_000, 0.03)])
def test_the_doubt_is_three_standard_errors_and_at_most_one(rows, doubt):
    kurtosis_one = np.tile([[-1.0, 1, -1, 1], [-1, -1, 1, 1]], rows // 4)
    assert statistic._doubt(kurtosis_one) == pytest.approx(doubt)


def test_the_batches_do_not_change_the_z(monkeypatch):
    graph = st.parse_graph("{a b} -> c -> d")
    columns = st.simulate(graph, 500).to_numpy().T
    columns = (columns - columns.mean(axis=1, keepdims=True)) / columns.std(axis=1, keepdims=True)
    restrictions = choose(graph, (2, 3), None).restrictions
    together = statistic.MaxTest(restrictions, range(4)).run(columns, 100, 0)
    monkeypatch.setattr(batches, "_ENTRIES_IN_A_BATCH", 1)
    apart = statistic.MaxTest(restrictions, range(4)).run(columns, 100, 0)
    assert apart.z == pytest.approx(together.z)
    assert apart.maxima == pytest.approx(together.maxima, rel=1e-4)


def test_a_determinant_has_the_z_of_its_expansion():
    data = st.simulate(st.parse_graph("{L M N} -> {a b c d e f}"), 5000)
    whole = st.goodness_of_fit("det(C[a,b,c; d,e,f])", data).constraints[0]
    assert st.goodness_of_fit([whole.polynomial], data).constraints[0].z == pytest.approx(whole.z, rel=0.01)
    assert st.goodness_of_fit("det(C[b,a,c; d,e,f])", data).constraints[0].z == pytest.approx(-whole.z)


def test_the_bootstrap_adjusts_for_independent_constraints_and_not_for_copies():
    data = st.simulate(st.parse_graph("a; b; c; d;"), 5000, noise="gaussian")
    six = st.goodness_of_fit(st.parse_graph("a; b; c; d;"), data, draws=20_000)
    assert six.critical_z == pytest.approx(stats.norm.isf((1 - 0.95 ** (1 / 6)) / 2), abs=0.04)
    assert st.goodness_of_fit(["C[a,b]"] * 6, data, draws=20_000).critical_z == pytest.approx(1.96, abs=0.04)


def rare(chance):
    return lambda source, rows: source.random(rows) < chance


SQUARES = "+".join(f"C[{a},{b}]^2/(C[{a},{a}]*C[{b},{b}])" for a, b in combinations("abcdefg", 2))


@pytest.mark.parametrize(
    ("text", "model", "orders", "rows", "noise"),
    [
        ("a; b; c; d;", None, [2], 1000, rare(0.03)),  # needs the model's variance
        ("a; b; c; d;", None, [2, 3], 100, rare(0.2)),  # needs the doubt
        ("a; b; c; d;", None, [2, 3, 4], 1000, rare(0.03)),
        ("a; b; c; d; e; f; g;", [SQUARES], [2], 200, "gaussian"),  # needs the bias
        ("{a b c d e} -> {x y}", None, [2], 30, "symmetric"),
        ("a -> b -> c", None, [2, 3], 1000, "symmetric"),
    ],
)
def test_a_true_model_is_seldom_rejected(text, model, orders, rows, noise):
    graph = st.parse_graph(text)
    samples = (st.simulate(graph, rows, seed=seed, noise=noise) for seed in range(100))
    assert sum(st.goodness_of_fit(model or graph, data, orders=orders).rejected for data in samples) <= 8


def test_the_direction_of_an_edge_is_found_nine_times_in_ten():
    samples = (st.simulate(st.parse_graph("b -> a"), 3000, seed=seed) for seed in range(50))
    graph = st.parse_graph("a -> b")
    assert sum(st.goodness_of_fit(graph, data, orders=[2, 3]).rejected for data in samples) >= 45


def test_the_doubt_finds_the_kurtosis_that_a_common_cause_hides():
    """The residual of x + e on x is e, which is ±1 in one row of 25 and so has kurtosis 25."""
    x, e = np.tile([-100.0, 100], 5000), np.tile([1, 1, -1, -1] + [0] * 96, 100)
    assert statistic._doubt(np.array([x, x + e])) == pytest.approx(3 * 25 / 100, rel=0.01)


@pytest.mark.parametrize(("count", "enough"), [(1, 58), (2, 66)])
def test_the_rows_that_tell_signs_from_gaussian_data(count, enough):
    """The excess kurtosis is −2 ± √(24/n), and the normal quantiles of 0.001 and 0.0005 are 3.09 and 3.29."""
    found = [looks_gaussian(np.tile([-1.0, 1], (count, rows // 2)), 4) for rows in (enough - 2, enough)]
    assert found == [True, False]


def test_skewness_is_told_by_a_t_test_of_the_clipped_hermite_polynomial():
    columns = stats.zscore(np.random.default_rng(0).standard_t(3, (200, 300)) + 1, axis=1)
    columns[100:] = stats.zscore(np.random.default_rng(0).gamma(12, size=(100, 300)), axis=1)
    clipped = stats.zscore(columns.clip(-2.5, 2.5), axis=1)
    t = stats.ttest_1samp(clipped**3 - 3 * clipped, 0, axis=1).statistic * math.sqrt(300 / 299)
    expected = (abs(t) < stats.norm.isf(0.001)).tolist()
    assert [looks_gaussian(column[None], 3) for column in columns] == expected
    assert all(expected[:100])
    assert 10 < sum(expected[100:]) < 90


@pytest.mark.filterwarnings("error")
def test_a_constraint_whose_gradient_is_zero_has_z_zero():
    assert st.goodness_of_fit("C[a,b]^2", {"a": [-1, 1] * 50, "b": [-1, -1, 1, 1] * 25}).p_value == 1


def test_constraints_with_small_gradients_count_in_full():
    data = st.simulate(st.parse_graph("a; b; c; d;"), 5000, noise="gaussian")
    cubes = st.goodness_of_fit([f"C[{a},{b}]^3" for a, b in combinations("abcd", 2)], data, draws=20_000)
    assert cubes.critical_z == pytest.approx(stats.norm.isf((1 - 0.95 ** (1 / 6)) / 2), abs=0.04)
