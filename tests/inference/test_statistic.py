"""The pieces of the statistic against their definitions, and its level where simpler ones lose theirs."""

import math
from itertools import combinations, combinations_with_replacement, product

import numpy as np
import pytest
from scipy import stats

import symtrek as st
from symtrek.inference import batches, statistic
from symtrek.inference.choice import choose
from symtrek.inference.influence import Influence
from symtrek.inference.moments import Monomials, moment_sums
from symtrek.inference.own_constraints import restrictions_of

COLUMNS = np.tri(3) @ np.random.default_rng(0).gamma(2, size=(3, 203))
COLUMNS -= COLUMNS.mean(axis=1, keepdims=True)
ENTRIES = [index for order in (2, 3, 4) for index in combinations_with_replacement(range(3), order)]
MONOMIALS = Monomials(ENTRIES, range(3))
SUMS = moment_sums(MONOMIALS, COLUMNS, 1000, 0)
INFLUENCE = Influence(MONOMIALS, SUMS)
PLACES = np.array([MONOMIALS.place[index] for index in ENTRIES])
BY_ROW = INFLUENCE.appell(PLACES, np.arange(len(MONOMIALS.place))) @ SUMS.deviations


def cumulants_of(columns, indices):
    found = st.sample_cumulants(columns.T, names=range(3))
    return np.array([found[index] for index in indices])


def test_the_cumulants_are_the_sample_cumulants():
    assert INFLUENCE.cumulants[PLACES] == pytest.approx(cumulants_of(COLUMNS, ENTRIES))


def test_the_influence_of_a_row_is_the_effect_of_one_more_copy_of_it():
    many = np.tile(COLUMNS, 100)
    more, fewer = (cumulants_of(x, ENTRIES) for x in (np.hstack([many, many[:, :1]]), many[:, 1:]))
    assert BY_ROW[:, 0] == pytest.approx((more - fewer) / 2 * many.shape[1], rel=1e-4)


def test_the_model_covariance_lacks_just_the_joint_cumulant():
    difference = BY_ROW @ BY_ROW.T / SUMS.rows - INFLUENCE.model_covariance(PLACES)
    pairs = [(0, 1), (1, 8), (7, 12), (2, 20), (25, 9), (18, 27)]
    joint = cumulants_of(COLUMNS, [ENTRIES[i] + ENTRIES[j] for i, j in pairs])
    assert [difference[pair] for pair in pairs] == pytest.approx(joint)


def test_groups_of_rows_keep_the_moments():
    grouped = moment_sums(MONOMIALS, COLUMNS, 50, 0)
    assert grouped.deviations.shape[1] == 41
    assert grouped.means == pytest.approx(SUMS.means)
    assert grouped.products == pytest.approx(SUMS.products)
    assert grouped.deviations.sum(axis=1) == pytest.approx(0, abs=1e-8)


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
