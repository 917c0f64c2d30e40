"""The simple classifiers that a model has to beat."""

from dataclasses import replace

import numpy as np

from svmstudio.analysis.plain_logistic import PlainLogistic
from svmstudio.analysis.predictions import Predictions
from svmstudio.analysis.scoring import from_scores, predict_rows
from svmstudio.analysis.stored_baseline import stored_logistic
from svmstudio.analysis.validation import Validation
from svmstudio.core.arrays import sigmoid
from svmstudio.core.tasks import Task
from svmstudio.data.folds import ClassTooSmall
from svmstudio.data.table.dataset import Dataset
from svmstudio.learners.fit import train as learn
from svmstudio.learners.learner import FitContext, Recipe
from svmstudio.learners.scikit.logistic import Logistic
from svmstudio.learners.selection import with_count
from svmstudio.learners.training import Training

LOGISTIC = Logistic(max_iter=1000)
# The changes that make any Recipe the baseline.
AS_LOGISTIC = {"learner": LOGISTIC, "scale": "standard", "threshold": 0.0}
# The same for a baseline that is only scored, and never becomes the user's model.
AS_RIVAL = AS_LOGISTIC | {"learner": PlainLogistic(max_iter=LOGISTIC.max_iter)}


def majority(train: Dataset, test: Dataset, whole: Dataset | None = None) -> Predictions:
    """Always the commonest class. Its probabilities are the classes' shares in training.

    The class is counted over both parts, or over the `whole` that they come from, so that every
    fold guesses the same one. Of equal classes, a fold's training rows alone would always favour
    the one that its test rows lack.
    """
    totals = np.bincount(train.labels, train.weights)
    known = np.flatnonzero(totals)
    shape = len(test), len(known)
    shares = np.broadcast_to(totals[known] / totals.sum(), shape)
    parts = (train, test) if whole is None else (whole,)
    overall = np.sum([np.bincount(p.labels, p.weights, len(totals))[known] for p in parts], axis=0)
    commonest = np.isclose(overall, overall.max(), rtol=1e-9, atol=0).argmax()
    # Scoring by the shares would rank the rows of one fold above those of another.
    scores = np.where(np.arange(len(known)) == commonest, 1.0, -1.0)
    return from_scores(test, known, np.broadcast_to(scores, shape), shares)


def logistic(
    train: Dataset, test: Dataset, recipe: Recipe, validation: Validation, task: Task
) -> Predictions:
    """Logistic regression (C = 1) on the recipe's columns, standardised, with its class weights.

    If the recipe's probabilities are calibrated, so are these.
    """
    said = _logistic(train, test, recipe, validation, task)
    if not (recipe.probability and recipe.learner.needs_calibration):
        return said
    from svmstudio.learners.svm.calibrate import FOLDS

    try:
        splits = validation.split(train, FOLDS)[0]
    except ClassTooSmall:  # Then the model has no probabilities either.
        return replace(said, probabilities=None)
    parts = [
        _logistic(train.take(kept), train.take(held), recipe, validation, task)
        for kept, held in splits
    ]
    return _calibrated(said, Predictions.joined(parts), task)


def _calibrated(said: Predictions, out_of_fold: Predictions, task: Task) -> Predictions:
    """Platt's curve for each class against the rest."""
    from svmstudio.learners.svm.calibrate import platt

    chances = np.zeros(said.scores.shape)
    for label in np.unique(out_of_fold.truth):
        signs = np.where(out_of_fold.truth == label, 1.0, -1.0)
        a, b = platt(out_of_fold.scores[:, label], signs, out_of_fold.weights, task)
        chances[:, label] = sigmoid(-(a * said.scores[:, label] + b))
    return replace(said, probabilities=chances / chances.sum(axis=1, keepdims=True))


def _logistic(
    train: Dataset, test: Dataset, recipe: Recipe, validation: Validation, task: Task
) -> Predictions:
    if train.stored_column:
        return stored_logistic(train, test, recipe.among(train.classes), task)
    own = recipe.among(train.classes).changed(**AS_RIVAL)
    training = Training.of_dataset(train, with_count(train, own, validation, task))
    model = learn(training, own, FitContext(task)).model if training.preparation.width else None
    return predict_rows(model, test, task) if model else majority(train, test)
