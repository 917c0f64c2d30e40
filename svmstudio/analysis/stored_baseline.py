"""The logistic baseline on sparse rows, or on a precomputed kernel's values as columns."""

import warnings
from typing import Any

import numpy as np

from svmstudio.analysis.predictions import Predictions
from svmstudio.analysis.scoring import from_scores
from svmstudio.core.arrays import Floats, Indices, sigmoid
from svmstudio.core.processes import call_in_process
from svmstudio.core.tasks import Task
from svmstudio.data.table.dataset import Dataset
from svmstudio.data.table.stored_rows import SparseRows
from svmstudio.learners.learner import Recipe
from svmstudio.learners.training import Training

# LIBLINEAR penalises the intercept as the weight of a constant column. A large one hardly feels it.
_CONSTANT = 10.0


def stored_logistic(train: Dataset, test: Dataset, recipe: Recipe, task: Task) -> Predictions:
    """With the recipe's scaling. Each class stands against the rest, which needs less memory."""
    training = Training.of_dataset(train, recipe)
    rows: Any = training.rows
    held: Any = training.preparation.apply(test.columns)
    if isinstance(rows, SparseRows):
        matrices = rows.matrix, held.matrix
    else:
        matrices = rows.values[:, rows.own], held.values[:, rows.own]
    labels, weights = training.labels, training.full_weights
    scores = call_in_process(lambda: _log_odds(*matrices, labels, weights), task)
    chances = sigmoid(scores) + np.finfo(float).tiny
    known = np.array([test.classes.index(name) for name in training.classes])
    given = scores[:, 1] if len(known) == 2 else scores
    return from_scores(test, known, given, chances / chances.sum(axis=1, keepdims=True))


def _log_odds(rows: Any, held: Any, labels: Indices, weights: Floats) -> Floats:
    """As (held rows, classes)."""
    from sklearn.linear_model import LogisticRegression

    def of(label: int) -> Floats:
        model = LogisticRegression(solver="liblinear", intercept_scaling=_CONSTANT, random_state=0)
        with warnings.catch_warnings(action="ignore"):
            return np.asarray(model.fit(rows, labels == label, weights).decision_function(held))

    if labels.max() == 1:
        return np.outer(of(1), [-1.0, 1.0])
    return np.column_stack([of(label) for label in range(labels.max() + 1)])
