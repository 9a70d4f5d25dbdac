"""The stages of `identify` one at a time, since a later stage would cover up what an earlier one misses."""

import math
from fractions import Fraction

import pytest

import symtrek as st
from symtrek.algebra.evaluation import residues
from symtrek.expressions.text import expression_text
from symtrek.implications.identification import tangent
from symtrek.implications.identification.elimination import Effort, Eliminator
from symtrek.implications.identification.equations import FibreEquations
from symtrek.implications.identification.higher_orders import OtherOrders, try_more_orders
from symtrek.implications.identification.instruments import LinearSteps
from symtrek.implications.identification.neighbourhoods import Neighbourhoods
from symtrek.implications.identification.precision import PrecisionEquations
from symtrek.implications.identification.scales import choose_scales
from symtrek.implications.identification.setting import Setting
from symtrek.limits import Budget

STAR = "1 -> {2 3 4}; 1 <-> 2; 1 <-> 3; 1 <-> 4"
LATENT = "A [latent]; B [latent]; "


def setting_of(graph, orders=(2,)):
    graph = st.parse_graph(graph) if isinstance(graph, str) else graph
    return Setting(graph, orders, choose_scales(graph), 0, Budget())


def linear_steps(graph, orders=(2,)):
    steps = LinearSteps(setting_of(graph, orders))
    steps.run()
    return steps


def linear_formula(text, parent, child):
    """Its text, once it has given the true weight."""
    steps = linear_steps(text)
    setting = steps.setting
    edge = setting.graph.index(parent), setting.graph.index(child)
    formula = steps.formulas[edge]()
    assert list(residues([formula], setting.at)) == [setting.weight(edge)]
    return expression_text(formula)


def test_linear_steps_alone_identify_the_343_graphs_on_four_vertices_that_have_one_solution():
    graphs = st.iter_graphs("admgs", vertices=4, max_edges=6)
    assert sum(not linear_steps(graph).unknown_edges() for graph in graphs) == 343


@pytest.mark.parametrize(
    ("text", "formula"),
    [
        # The instrument is x less the effect of z.
        ("z -> x -> y; z <-> y", "(C[x,y] - l[z,x]*C[y,z])/(C[x,x] - l[z,x]*C[x,z])"),
        # The latent vertex counts as noise, since z is no instrument once w stands in for it.
        ("U [latent]; U -> {w y}; z -> x -> y; x <-> y; z <-> w", "C[y,z]/C[x,z]"),
        # The noise of a latent vertex is the instrument: its first child less the effect of z.
        (
            "U [latent]; U -> {a x}; z -> {a x y}; x -> y; x <-> y; z <-> y",
            "(C[a,y] - l[z,a]*C[y,z])/(C[a,x] - l[z,a]*C[x,z])",
        ),
        ("{x x2 x3} -> y; x2 <-> x3", "C[x,y]/C[x,x]"),
        ("z -> x; w -> a; {a x} -> y; a <-> y; x <-> y", "C[y,z]/C[x,z]"),
        ("z -> {a x}; w -> a; {a x} -> y; a <-> y; x <-> y", "(C[y,z] - l[a,y]*C[a,z])/C[x,z]"),
        ("a -> b -> x; {a b x} -> y", "det(C[a,b,x; a,b,y])/det(C[a,b,x; a,b,x])"),
    ],
)
def test_the_formula_of_a_linear_step(text, formula):
    assert linear_formula(text, "x", "y") == formula


def test_a_linear_step_past_a_bottleneck():
    text = "{z w} -> m -> {a b}; {z w} -> x; {a b x} -> y; a <-> y; b <-> y; x <-> y; m <-> y"
    assert "C[a," in linear_formula(text, "x", "y")


def test_a_large_regression_keeps_the_sides_of_its_minors():
    """Without them, text and LaTeX would have to read every cell."""
    numerator, _ = linear_steps("1 -> 2 -> 3; {1 2 3} -> 4").formulas[2, 3]().parts
    assert numerator.sides == (("1", "2", "3"), ("1", "2", "4"))


def test_a_cumulant_is_not_zero_only_if_a_trek_or_the_point_shows_it():
    steps = linear_steps("1 -> 2 -> 3 -> 1; 4")
    setting, variables = steps.setting, steps.setting.variables
    assert [setting.is_nonzero((variables[0], other)) for other in variables] == [True, True, True, False]
    residual = next(steps._iter_regression_residuals(1, [0], -1, ()))  # of the first vertex on the others
    assert [setting.is_nonzero((residual, other)) for other in variables] == [True, False, False, False]


def test_a_column_of_the_jacobian():
    """The derivative of ε₂₂₂t₂³ + 3ε₁₂₂t₁t₂² + 3ε₁₁₂t₁²t₂ by t₂, divided by 3 and multiplied by t₃."""
    setting = setting_of("1 <-> 2; 2 -> 3", (3,))
    noise = setting.at.noise
    assert tangent._Jacobian(setting).column((1, 2)) == {
        (1, 1, 2): noise((1, 1, 1)),
        (0, 1, 2): 2 * noise((0, 1, 1)) % setting.prime,
        (0, 0, 2): noise((0, 0, 1)),
    }


def test_the_bound_on_a_rank_that_is_not_proved():
    """There are 10 weights and 2 latent variances. An entry has the degree 3·7 + 1, and 3·10 + 12 bits."""
    result = st.identify(st.parse_graph(LATENT + "{A B} -> {1 2 3 4 5}"))
    assert result.error_bound == 14 * (Fraction(12 * 42 // 61, 2**55) + Fraction(12 * 22, 2**61))
    assert {found.evidence for found in result.edges if found.status != "fixed"} == {"probable"}


def test_a_dimension_is_proved_only_if_the_rank_of_the_latent_noise_is_proved_too():
    result = st.identify(st.parse_graph(LATENT + "A -> {B 2}; {1 2 B} -> {3 4}; A <-> 2"))
    assert (result.status, result.evidence) == ("not identified", "probable")


def assert_true_at_the_point(system, equations):
    setting, quantities = system.setting, system.quantities
    for equation in equations:
        terms = (c * math.prod(quantities[i].value for i in monomial) for monomial, c in equation.items())
        assert sum(terms) % setting.prime == 0
    expressions = [system.expression(quantity, LinearSteps(setting).vocabulary) for quantity in quantities]
    assert list(residues(expressions, setting.at)) == [quantity.value for quantity in quantities]


@pytest.mark.parametrize(
    "text",
    [
        LATENT + "x -> A -> {1 2 B}; B -> {3 4}; 1 -> 3",
        LATENT + "D [latent]; x -> A -> {1 B}; B -> {2 D}; D -> {3 A}",
    ],
)
def test_the_equations_with_latent_vertices_hold_and_leave_out_the_fixed_weights(text):
    setting = setting_of(text, (2, 3))
    system = FibreEquations(setting, setting.scales.items())
    equations = system.among(system.unsolved)
    weights = {quantity.which for quantity in system.quantities if quantity.kind == "weight"}
    assert equations and weights.isdisjoint(setting.scales.items())
    assert_true_at_the_point(system, equations)


@pytest.mark.parametrize(
    ("text", "known", "count"),
    [
        ("1 -> 2 -> 3 -> 1", [], 6),  # one for each entry of the inverse
        ("1 -> 2 -> 3 -> 1", [(0, 1)], 7),  # and one for the variance of the second noise term
        ("1 -> 2 -> 3 -> 1; 1 <-> 2; 2 <-> 3", [], 7),  # and one for the missing edge 1 <-> 3
        ("1 -> 2 -> 3 -> 4 -> 1; 1 <-> 2; 2 <-> 3; 3 <-> 4", [], 13),
    ],
)
@pytest.mark.parametrize("fixed", [(), (0,)])
def test_the_equations_in_the_inverse_of_a_slice_hold(text, known, count, fixed):
    setting = setting_of(text, (2, 3))
    system = PrecisionEquations(setting, known, range(len(setting.parents)), [fixed])
    equations = system.among(system.unsolved)
    assert len(equations) == count and all(equations)
    assert_true_at_the_point(system, equations)


def neighbourhoods(text, orders=(2,)):
    steps = linear_steps(text, orders)
    return Neighbourhoods(steps, tangent.tangent_space(steps.setting, steps.unknown_edges()))


def test_the_inverses_that_are_tried_on_a_cycle_are_of_the_orders_that_are_known():
    near = neighbourhoods("1 -> 2 -> 1", (2, 3))
    assert list(near._iter_slices([0, 1])) == [[], [()], [(), (1,)]]


def test_the_vertices_that_share_equations_come_first():
    near = neighbourhoods(f"{STAR}; a -> {{b c d}}; a <-> b; a <-> c; a <-> d")
    order = list(near._iter_nearest_first(6))
    assert (order[0], set(order[1:3]), order[3:]) == (6, {5, 7}, [1, 2, 3])


@pytest.fixture
def star():
    """Its first three variables are the weights, and the first of them is taken to be free."""
    steps = linear_steps(STAR)
    return Eliminator(FibreEquations(steps.setting, ()), [1, 2, 3], [(0, 1)], steps.vocabulary)


def test_an_edge_outside_the_equations_gets_no_formula(star):
    assert star.formula((1, 2), Effort(100, 1)) is None


def test_of_two_factors_that_vanish_at_the_point_each_is_only_assumed_to_vanish(star):
    first, second = (equation.polynomial for equation in star._equations[:2])
    found = star._simplified(first * second, ())
    assert len(found) == 2 and all(each.assumptions == (each.polynomial,) for each in found)


def test_an_equation_without_unknowns_is_dropped(star):
    assert star._simplified(star._ring.gen(3) - star._values[3], ()) == []


def test_an_equation_is_split_by_a_free_weight_only_if_every_part_vanishes(star):
    place = star._weights[0, 1]
    free, other = (star._ring.gen(i) - star._values[i] for i in (place, star._weights[0, 2]))
    (kept,) = star._simplified(free**2 + star._ring.gen(place) ** 3 * other, ())
    assert kept.assumptions == () and kept.degrees[place] == 3


def test_a_minus_sign_goes_into_a_sum_that_is_not_raised_to_a_power(star):
    x, y, z = (star._ring.gen(star._weights[0, child]) for child in (1, 2, 3))
    setting = star._system.setting
    for polynomial, is_negative in (-((x + y) ** 2), True), (-((x + y) ** 2) * z * (y - z), False):
        factored = star._factored(polynomial)
        assert list(residues([factored], setting.at)) == [star._value(polynomial)]
        assert expression_text(factored).startswith("-") == is_negative


@pytest.mark.parametrize(("seconds", "solutions"), [(0.9, 1), (1e-9, None)])
def test_more_orders_are_tried_for_no_longer_than_the_time_that_is_left(seconds, solutions):
    graph = st.parse_graph("1 -> 2; 1 <-> 2; 1 <-> 3; 2 <-> 3")
    found = try_more_orders(graph, {}, 0, OtherOrders((2,), 1, 1, math.inf, helps=False), seconds)
    assert (found and found.solutions) == solutions
