"""Running CP-SAT for a fixed amount of work, with or without linear programming.

No one setting serves all graphs. Clause learning alone is far the quickest at finding a system, but cannot
count: it stalls where there are simply too few disjoint paths. The linear relaxation settles that, and
slows every other search down. So the two take turns, in ever longer rounds. A count is usually made at
once or not at all, so the relaxation gets less and less of each round.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait

from ortools.sat.python import cp_model

from symtrek.errors import Contradiction
from symtrek.evidence import UNDECIDED, Unknown
from symtrek.limits import Budget

# The work of the first round for every thousand variables, in CP-SAT's deterministic seconds, which count
# operations and not time. A turn of fixed length would end before a large model has been read.
_FIRST_SEARCH = 0.04
_FIRST_COUNT = 0.045
_ATTEMPT = 0.015

#: The solver with a solution, UNDECIDED, or None if there is no solution.
Outcome = cp_model.CpSolver | Unknown | None


def solve_round(model: cp_model.CpModel, effort: int, budget: Budget) -> Outcome:
    """A turn of clause learning and then one with the linear relaxation, both growing with `effort`."""
    outcome = _solve(_configured(model, _FIRST_SEARCH * effort, seed=effort), model, budget)
    return solve_by_counting(model, effort, budget) if outcome is UNDECIDED else outcome


def solve_by_counting(model: cp_model.CpModel, effort: int, budget: Budget) -> Outcome:
    """A turn with the whole linear relaxation, solved to the end.

    By default its rows are added a few at a time and the simplex method is cut short, so that branching
    begins before the count is made.
    """
    solver = _configured(model, _FIRST_COUNT * math.sqrt(effort), seed=effort)
    solver.parameters.linearization_level = 2
    solver.parameters.add_lp_constraints_lazily = False
    solver.parameters.root_lp_iterations = 10**6
    return _solve(solver, model, budget)


def solve_in_order(model: cp_model.CpModel, first: Sequence[cp_model.IntVar], budget: Budget) -> Outcome:
    """Two short attempts that begin by making these variables as large as they can, one after another.

    The first often strays from that order, which suits tight models. The second keeps to it, for large ones.
    """
    model = model.clone()
    model.add_decision_strategy(first, cp_model.CHOOSE_FIRST, cp_model.SELECT_MAX_VALUE)
    for branching in cp_model.PORTFOLIO_WITH_QUICK_RESTART_SEARCH, cp_model.PARTIAL_FIXED_SEARCH:
        solver = _configured(model, _ATTEMPT, seed=0)
        solver.parameters.search_branching = branching
        solver.parameters.restart_period = 10
        if (outcome := _solve(solver, model, budget)) is not UNDECIDED:
            return outcome
    return UNDECIDED


def _configured(model: cp_model.CpModel, work: float, seed: int) -> cp_model.CpSolver:
    solver = cp_model.CpSolver()
    parameters = solver.parameters
    parameters.num_workers = 1  # which keeps the answer deterministic
    parameters.random_seed = seed % 2**31
    parameters.max_deterministic_time = work * max(500, len(model.proto.variables)) / 1000
    parameters.linearization_level = 0
    # Flows gain little from cutting planes, symmetries or probing, which would take most of the time.
    parameters.cut_level = 0
    parameters.symmetry_level = 0
    parameters.cp_model_probing_level = 0
    parameters.use_sat_inprocessing = False
    parameters.max_presolve_iterations = 1
    parameters.catch_sigint_signal = False
    return solver


def _solve(solver: cp_model.CpSolver, model: cp_model.CpModel, budget: Budget) -> Outcome:
    """The solver runs in a thread, so that Ctrl-C and the time limit reach the caller."""
    budget.check_time()
    with ThreadPoolExecutor(1) as pool:
        solving = pool.submit(solver.solve, model)
        try:
            while not wait([solving], timeout=0.05).done:
                budget.check_time()
        finally:
            while not solving.done():
                solver.stop_search()
                wait([solving], timeout=0.01)
    status = solving.result()
    if status == cp_model.MODEL_INVALID:
        raise Contradiction(f"the solver refused its model: {model.validate()}")
    if status == cp_model.UNKNOWN:
        return UNDECIDED
    return None if status == cp_model.INFEASIBLE else solver
