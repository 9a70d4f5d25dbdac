import numpy as np
import pytest
from scipy import stats

import symtrek as st


def test_a_cycle_is_solved():
    """a = b/2 + ε and b = a + δ give a = 2ε + δ and b = 2ε + 2δ."""
    data = st.simulate(st.parse_graph("a -> b -> a"), 100_000, weights={("b", "a"): 0.5, st.lam("a", "b"): 1})
    assert data.cov().to_numpy() == pytest.approx(np.array([[5, 6], [6, 8]]), rel=0.04)


@pytest.mark.parametrize(
    ("noise", "distribution"),
    [
        ("skewed", stats.expon(-1)),
        ("symmetric", stats.uniform(-(3**0.5), 12**0.5)),
        ("gaussian", stats.norm()),
        ("heavy-tailed", stats.t(5, scale=0.6**0.5)),
    ],
)
def test_each_noise_is_as_documented(noise, distribution):
    assert (
        stats.kstest(st.simulate(st.parse_graph("a;"), 20_000, noise=noise)["a"], distribution.cdf)[1] > 0.001
    )


def test_a_multidirected_edge_is_more_than_one_latent_vertex():
    data = st.simulate(st.Graph(multidirected=[list("abcd")]), 200_000)
    assert st.goodness_of_fit(st.parse_graph("L [latent]; L -> {a b c d}"), data, orders=[2, 3]).rejected


def test_the_seed_fixes_the_weights_and_the_rows():
    graph = st.parse_graph("L [latent]; L -> {1 2}")
    data = st.simulate(graph, 5, seed=np.int64(3))
    assert list(data.columns) == [1, 2]
    assert data.equals(st.simulate(graph, 5, seed=3))
    assert not data.equals(st.simulate(graph, 5, seed=4))
    assert data.attrs["weights"] == st.simulate(graph, 9, seed=3, noise="gaussian").attrs["weights"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rows": 0}, "rows must be"),
        ({"noise": "pink"}, "noise must be one of"),
        ({"noise": lambda source, rows: 1}, "must return 1000"),
        ({"weights": {("a", "c"): 1}}, "no edge a -> c"),
        ({"weights": float("nan")}, "finite"),
        ({"weights": 1}, "no inverse"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(st.QueryError, match=message):
        st.simulate(st.parse_graph("a -> b -> a; c"), **options)


def test_the_rows_solve_the_equations():
    """The weights do not change the noise, so with weights of zero the rows are the noise itself."""
    graph = st.parse_graph("e -> {a d}; a -> c -> b -> a; b -> d; c -> d; a <-> d")
    data, noise = st.simulate(graph, 20), st.simulate(graph, 20, weights=0)
    for (tail, head), weight in data.attrs["weights"].items():
        noise[head] += weight * data[tail]
    assert data.to_numpy() == pytest.approx(noise.to_numpy())


def test_a_latent_vertex_is_only_left_out():
    whole, part = (st.simulate(st.parse_graph(f"b {mark}; b -> {{a c}}"), 9) for mark in ("", "[latent]"))
    assert part.equals(whole[["a", "c"]])


def test_values_too_large_for_floating_point_are_refused():
    with pytest.raises(st.QueryError, match="the values of c are too large"):
        st.simulate(st.parse_graph("a -> b -> c"), weights=1e200)


def test_random_weights_on_cycles_are_scaled_to_a_spectral_radius_of_seven_tenths():
    graph = st.Graph([(i, j) for i in range(4) for j in range(4) if i != j])
    sizes = np.zeros((4, 4))
    for edge, weight in st.simulate(graph, 1).attrs["weights"].items():
        sizes[edge] = abs(weight)
    assert abs(np.linalg.eigvals(sizes)).max() == pytest.approx(0.7)
