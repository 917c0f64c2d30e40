"""A search's shortcuts have their own start and their own b, which must stay the solver's."""

import numpy as np
import pytest
from sklearn.datasets import make_moons

from svmstudio.core.tasks import Task
from svmstudio.learners.svm.compiled.loops import smo_steps
from svmstudio.learners.svm.kernels.kernels import RBF, Linear
from svmstudio.learners.svm.solver.certificate import certify
from svmstudio.learners.svm.solver.dense import DenseMatrix, Workbench
from svmstudio.learners.svm.solver.effort import Effort
from svmstudio.learners.svm.solver.problem import Problem, Rows
from svmstudio.learners.svm.solver.smo import state_at


@pytest.mark.parametrize("on_demand", [False, True])
@pytest.mark.parametrize("weights", [[1.0], [1.0, 0.5, 2.0]])
def test_each_stop_of_a_path_earns_the_certificate(on_demand, weights):
    points, labels = make_moons(120, noise=0.4, random_state=0)
    rows = Rows.as_given(RBF(1.0), points, 2.0 * labels - 1, np.resize(weights, 120))
    matrix = DenseMatrix(rows.gram, 120, on_demand, Workbench(), None, Task())
    costs, everyone = (1e-3, 0.1, 1.0, 10.0), np.arange(120)
    path = matrix.hinge_path(everyone, rows.signs, rows.weights, rows.diagonal, costs, Effort(1e-6))
    for cost, stop in zip(costs, path, strict=True):
        problem = Problem(rows, "hinge", cost)
        found = certify(problem, problem.at(stop.beta, Task()))
        assert found.violation <= 1e-6
        assert found.gap < 1e-5
        assert stop.bias == pytest.approx(found.bias, abs=1e-9)
        assert stop.decisions == pytest.approx(found.decisions, abs=1e-9)


@pytest.mark.parametrize(
    ("beta", "bias"),
    [
        # With w = 0.01, b is halfway between the last row's 0.94 and the first row's −1.
        pytest.param([0, -0.01, 0.01, 0], -0.03, id="no free row"),
        pytest.param([-1e-16, -0.01, 0.01, 0], -0.03, id="free only by rounding"),
        # With w = 0.005, the free rows ask for −1.005 and 0.99.
        pytest.param([0, -0.005, 0.005, 0], -0.0075, id="two free rows"),
    ],
)
def test_the_compiled_intercept_is_the_certificates(beta, bias):
    points, signs = np.array([[0.0], [1.0], [2.0], [6.0]]), np.array([-1.0, -1.0, 1.0, 1.0])
    problem = Problem(Rows.as_given(Linear(), points, signs, np.ones(4)), "hinge", 0.01)
    iterate = problem.at(np.array(beta), Task())
    assert certify(problem, iterate).bias == pytest.approx(bias, abs=1e-12)
    assert smo_steps.bias(state_at(problem, iterate)) == pytest.approx(bias, abs=1e-12)


@pytest.mark.parametrize("count", [5, 40, 300])
@pytest.mark.parametrize(("gamma", "cost"), [(0.01, 1e4), (1.0, 1e3), (3.0, 1e5)])
def test_the_active_set_settles_what_smo_would_crawl_through(count, gamma, cost):
    """Rows are repeated, some with the other label, so the free rows' matrix can be singular."""
    points, labels = make_moons(count, noise=0.5, random_state=0)
    weights = np.resize([1.0, 0.5, 2.0], count)
    rows = Rows.as_given(RBF(gamma), points.round(1), 2.0 * labels - 1, weights)
    matrix = DenseMatrix(rows.gram, count, True, Workbench(), None, Task())
    costs = (cost / 100, cost / 10, cost)
    path = matrix.hinge_path(np.arange(count), rows.signs, weights, rows.diagonal, costs, Effort())
    for each, stop in zip(costs, path, strict=True):
        problem = Problem(rows, "hinge", each)
        lower, upper = problem.bounds
        assert stop.converged
        assert ((lower <= stop.beta) & (stop.beta <= upper)).all()
        assert abs(stop.beta.sum()) < 1e-10 * each
        assert certify(problem, problem.at(stop.beta, Task())).violation <= 1.001e-3
