import math

import numpy as np
import pytest
from scipy.optimize import linprog
from sklearn.datasets import load_iris

from svmstudio.core.tasks import Task
from svmstudio.data.table.dataset import Dataset
from svmstudio.learners.fit import fit
from svmstudio.learners.learner import Recipe
from svmstudio.learners.options import Options
from svmstudio.learners.scikit.logistic import Logistic
from svmstudio.learners.separation import is_separated
from svmstudio.learners.training import Training


def balances(points, labels):
    """Stiemke's alternative: there is a best fit if positive pulls of all rows can cancel."""
    rows, classes = np.column_stack([points, np.ones(len(points))]), np.eye(labels.max() + 1)
    pulls = [
        np.outer(classes[label] - other, row).ravel()
        for row, label in zip(rows, labels, strict=True)
        for other in classes
    ]
    found = linprog(
        np.zeros(len(pulls)), A_eq=np.transpose(pulls), b_eq=0 * pulls[0], bounds=(1, None)
    )
    return found.success


def test_it_agrees_with_the_dual_programme_on_small_tables_with_ties():
    rng, answers = np.random.default_rng(0), []
    for _ in range(60):
        labels = np.arange(rng.integers(4, 16)) % rng.integers(2, 4)
        points = rng.integers(3, size=(len(labels), 2)) + 1.0 * (labels[:, None] == 0)
        answers.append(is_separated(points, labels))
        assert answers[-1] != balances(points, labels)
        assert is_separated(1.7e9 + points * (1, 1e4), labels) == answers[-1]
    assert 10 < sum(answers) < 50


def test_one_class_that_stands_apart_is_enough():
    points, labels = load_iris(return_X_y=True)
    assert is_separated(points, labels)
    assert not is_separated(points[50:], labels[50:] - 1)


@pytest.mark.parametrize(
    ("labels", "settings", "runs_away"),
    [
        ([0, 0, 1, 1], {}, True),
        ([0, 0, 1, 1], {"max_iter": 1}, True),
        ([0, 1, 0, 1], {}, False),
        ([0, 0, 1, 1], {"C": 1e3}, False),
        ([0, 0, 1, 1], {"fit_intercept": False}, False),
    ],
)
def test_a_run_that_has_no_end_is_not_called_fitted(labels, settings, runs_away):
    rows = Dataset.from_points(np.array([[1.0, 0], [2, 0], [3, 0], [4, 0]]), np.array(labels), "AB")
    found = fit(rows, Recipe(Logistic(**{"C": math.inf} | settings), scale="none"))
    assert found.status == ("stopped_early" if runs_away else "fitted")
    said = [notice.message for notice in found.notices if notice.code == "stopped_early"]
    assert [text.startswith("There is no best fit") for text in said] == [True] * runs_away


@pytest.mark.parametrize("twins", [False, True])
def test_a_large_table_is_judged_by_its_fit_alone(twins):
    rng = np.random.default_rng(0)
    points, labels = rng.normal(size=(40, 300)), np.arange(40) % 2
    points[0] = points[1 if twins else 2]
    training = Training.of_matrix(points, labels, ("A", "B"), np.ones(40), Options())
    notices = Logistic(C=math.inf).learn(training, Options(), Task()).notices
    assert any(n.message.startswith("There is no best fit") for n in notices) != twins
