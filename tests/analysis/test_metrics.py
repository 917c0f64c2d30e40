import math
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import binomtest
from sklearn import metrics as reference
from sklearn.calibration import calibration_curve

from svmstudio.analysis import curves
from svmstudio.analysis.metrics import measure
from svmstudio.analysis.predictions import Predictions
from svmstudio.core.errors import SVMStudioError
from svmstudio.learners.target import Target


def predictions(classes=2, weighted=False, rows=300, seed=0):
    rng = np.random.default_rng(seed)
    truth = rng.integers(classes, size=rows)
    scores = (np.eye(classes)[truth] + rng.normal(size=(rows, classes))).round(1)  # with ties
    if classes == 2:
        scores = (scores - scores[:, ::-1]).round(1)
    chances = np.exp(scores) / np.exp(scores).sum(axis=1, keepdims=True)
    weights = rng.uniform(0.2, 3, rows) if weighted else np.ones(rows)
    names = tuple("abc"[:classes])
    return Predictions(
        names, 10 + np.arange(rows), truth, weights, scores.argmax(1), scores, chances
    )


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(("classes", "positive"), [(2, 0), (2, 1), (3, 2), (3, None)])
def test_metrics_match_scikit_learn(classes, positive, weighted):
    p = predictions(classes, weighted)
    pair, weights = (p.truth, p.predicted), {"sample_weight": p.weights}
    labels = None if positive is None else [positive]
    expected = [
        reference.accuracy_score(*pair, **weights),
        reference.balanced_accuracy_score(*pair, **weights),
        *reference.precision_recall_fscore_support(
            *pair, labels=labels, average="macro", **weights
        )[:3],
    ]
    found = vars(measure(p, positive)).values()
    assert_allclose([estimate.value for estimate in found], expected)
    assert all(0 < estimate.low < estimate.value < estimate.high < 1 for estimate in found)
    assert_allclose(p.confusion(), reference.confusion_matrix(*pair, **weights))


def test_the_interval_is_wilsons_whatever_the_unit_of_weight():
    p = predictions()
    expected = binomtest(int(np.sum(p.truth == p.predicted)), 300).proportion_ci(method="wilson")
    for scaled in (p, replace(p, weights=p.weights / 300)):
        accuracy = measure(scaled).accuracy
        assert_allclose([accuracy.low, accuracy.high], expected)


def test_intervals_cover_the_truth():
    truth = vars(measure(predictions(rows=200_000), 1))
    samples = [vars(measure(predictions(rows=80, seed=seed), 1)) for seed in range(1, 401)]
    for name, true in truth.items():
        coverage = np.mean([s[name].low <= true.value <= s[name].high for s in samples])
        assert 0.91 <= coverage <= 0.99, name


def test_precision_is_undefined_when_nothing_is_called_positive():
    metrics = measure(predictions().at_threshold(1, math.inf), 1)
    assert math.isnan(metrics.precision.value)
    assert (metrics.recall.value, metrics.f1.value, metrics.balanced_accuracy.value) == (0, 0, 0.5)


def test_a_cell_gives_its_rows():
    p = predictions(3)
    rows = p.rows_in(0, 2) - 10
    assert len(rows) == p.confusion()[0, 2]
    assert (set(p.truth[rows]), set(p.predicted[rows])) == ({0}, {2})


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("positive", [0, 1])
def test_curves_match_scikit_learn(positive, weighted):
    p = predictions(weighted=weighted)
    pair, weights = (p.truth == positive, p.scores[:, positive]), {"sample_weight": p.weights}
    roc, pr = curves.roc(p, positive), curves.precision_recall(p, positive)
    assert_allclose(
        [roc.x, roc.y], reference.roc_curve(*pair, drop_intermediate=False, **weights)[:2]
    )
    assert_allclose(
        [pr.y[::-1], pr.x[::-1]], reference.precision_recall_curve(*pair, **weights)[:2]
    )
    assert roc.area.value == pytest.approx(reference.roc_auc_score(*pair, **weights))
    assert pr.area.value == pytest.approx(reference.average_precision_score(*pair, **weights))
    for curve in (roc, pr):
        assert 0.03 < curve.area.high - curve.area.low < 0.3
        assert curve.low[50] < np.interp(0.5, curve.x, curve.y) < curve.high[50]
    recalls = [measure(p.at_threshold(positive, t), positive).recall.value for t in roc.thresholds]
    assert_allclose(recalls, roc.y)


def test_a_curve_needs_both_classes():
    with pytest.raises(SVMStudioError, match="'b'"):
        curves.roc(replace(predictions(), truth=np.zeros(300, dtype=np.intp)), 1)


@pytest.mark.parametrize("goal", ["balanced_accuracy", "f1", "accuracy"])
def test_no_threshold_beats_the_best(goal):
    p = predictions(weighted=True)

    def merit(threshold):
        return getattr(measure(p.at_threshold(1, threshold), 1), goal).value

    tried = max(map(merit, np.arange(-8, 8, 0.1) + 0.05))
    best = Target(goal).choose(p.scores[:, 1], p.truth, p.weights, 1, "")
    assert merit(best.threshold) == pytest.approx(tried)


def test_a_threshold_of_zero_is_the_models_own_rule():
    assert_array_equal(predictions().at_threshold(1, 0).predicted, predictions().predicted)


def test_calibration_matches_scikit_learn():
    p = predictions()
    bins = curves.calibration(p, 1)
    expected = calibration_curve(p.truth, p.probabilities[:, 1], n_bins=10)
    assert_allclose([[b.observed.value for b in bins], [b.predicted for b in bins]], expected)
    assert curves.calibration(replace(p, probabilities=None), 1) == []
