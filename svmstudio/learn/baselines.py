"""The simple classifiers that a model has to beat."""

import numpy as np

from svmstudio.data.dataset import Dataset
from svmstudio.data.prepare import Preparation
from svmstudio.learn.predictions import Predictions
from svmstudio.learn.recipe import Recipe
from svmstudio.learn.scoring import from_scores


def majority(train: Dataset, test: Dataset) -> Predictions:
    """Always the commonest training class. Its probabilities are the classes' shares."""
    totals = np.bincount(train.labels, train.weights)
    known = np.flatnonzero(totals)
    shares = np.tile(totals[known] / totals.sum(), (len(test), 1))
    # Scoring by the shares would rank the rows of one fold above those of another.
    scores = np.where(np.arange(len(known)) == shares[0].argmax(), 1.0, -1.0)
    return from_scores(test, known, np.tile(scores, (len(test), 1)), shares)


def logistic(train: Dataset, test: Dataset, recipe: Recipe) -> Predictions:
    """Logistic regression (C = 1) on the recipe's columns, standardised, and its class weights."""
    from sklearn.linear_model import LogisticRegression

    preparation = Preparation.learn(train, recipe.features, "standard")
    if preparation.width == 0:
        return majority(train, test)
    weights = train.weights
    if recipe.class_weight == "balanced":
        totals = np.bincount(train.labels, weights)
        weights = weights * totals.sum() / (np.count_nonzero(totals) * totals[train.labels])
    elif recipe.class_weight is not None:
        given = dict(recipe.class_weight)
        weights = weights * np.array([given.get(name, 1.0) for name in train.classes])[train.labels]
    regression = LogisticRegression(max_iter=1000)
    regression.fit(preparation.apply(train.columns), train.labels, sample_weight=weights)
    matrix = preparation.apply(test.columns)
    scores, probabilities = regression.decision_function(matrix), regression.predict_proba(matrix)
    return from_scores(test, regression.classes_, scores, probabilities)
