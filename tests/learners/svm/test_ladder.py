import numpy as np
import pytest

from svmstudio.core.tasks import Task
from svmstudio.data.samples.shapes import Sample
from svmstudio.learners.svm.kernels.expression import parse_kernel
from svmstudio.learners.svm.solver.effort import Effort
from svmstudio.learners.svm.solver.formulations import Series
from svmstudio.learners.svm.solver.ladder import by_active_set
from svmstudio.learners.svm.solver.problem import Problem, Rows
from svmstudio.learners.svm.solver.warm import warm_start


@pytest.mark.parametrize("loss", ["hinge", "squared_hinge"])
@pytest.mark.parametrize("cost", [3.0, 1e4])
def test_the_active_set_closes_the_gap_by_itself_with_weights_and_repeated_rows(loss, cost):
    dataset = Sample("moons", size=300, noise=0.8).dataset()
    twice = np.arange(330) % 300
    points = np.column_stack([column.values for column in dataset.columns])[twice]
    signs, weights = 2.0 * dataset.labels[twice] - 1, 1.0 + twice % 3
    rows = Rows.of(parse_kernel("rbf", lambda _: 1.0, 3, 0.0), points, signs, weights, cost)
    below = Series(rows, None, Effort()).soft_margin(Problem(rows, loss, cost / 3))
    problem = Problem(rows, loss, cost)
    beta = by_active_set(problem, warm_start(below, problem, Task()), 1e-6, Task()).beta

    alpha, costs = beta * signs, cost * weights
    outputs = np.exp(-np.square(points[:, None] - points).sum(axis=2)) @ beta
    ridge = 0.0 if loss == "hinge" else 0.5 / costs
    free = (alpha > 0) & ((alpha < costs) | (loss != "hinge"))
    bias = np.mean((signs - ridge * beta - outputs)[free])
    slack = np.maximum(1 - signs * (outputs + bias), 0)
    primal = beta @ outputs / 2 + costs @ slack ** (1 if loss == "hinge" else 2)
    dual = alpha.sum() - beta @ outputs / 2 - np.sum(ridge * alpha**2) / 2
    assert alpha.min() >= 0
    assert loss != "hinge" or (alpha <= costs).all()
    assert beta.sum() == pytest.approx(0, abs=1e-9 * cost)
    assert dual == pytest.approx(primal, rel=1e-6)
