"""Contributions against Shapley's definition, summed over all subsets."""

import math
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from sklearn.inspection import partial_dependence
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

from svmstudio.analysis.explanation.background import Background
from svmstudio.analysis.explanation.dependence import curves, values_to_try
from svmstudio.analysis.explanation.explainer import Explainer, model_reasons
from svmstudio.core.tasks import Cancelled, Task
from svmstudio.data.table.dataset import Column, Dataset
from svmstudio.learners.fit import fit
from svmstudio.learners.learner import Recipe
from svmstudio.learners.registry import LEARNERS

SETTINGS = {
    "forest": {"n_estimators": 10},
    "boosting": {"max_iter": 10},
    "mlp": {"max_iter": 30},
    "svm": {"kernel": "poly"},
    "qda": {"reg_param": 0.1},
    "naive_bayes": {"var_smoothing": 0.01},
}


def numbers(rows, width, classes=2):
    points = np.random.default_rng(0).normal(size=(rows, width))
    signal = points[:, 0] * points[:, 1] * points[:, 2] + points[:, 0] + points[:, 3] / 2
    labels = signal.argsort().argsort() * classes // rows
    return Dataset.from_points(points, labels, "abcd"[:classes])


def table(classes=2):
    """Five numbers, one of them with gaps, and between them a category of three."""
    rows = numbers(90, 5, classes)
    codes = (rows.labels + np.random.default_rng(1).integers(0, 2, 90)) % 3
    first, *others, last = rows.columns
    gaps = replace(last, values=np.where(last.values > 1, np.nan, 1000 * last.values))
    kind = Column("kind", codes.astype(float), "category", ("p", "q", "r"))
    return replace(rows, columns=(first, kind, *others, gaps))


def explainer_of(rows, name="svm", size=12, label=1, scale="standard", **settings):
    model = fit(rows, Recipe(LEARNERS[name](**settings), scale=scale)).model
    background = Background.of_training(model.preparation, rows, size)
    return Explainer(model, background, label, Task()), model.preparation.apply(rows.columns)


def by_definition(explainer, point, score=None):
    score = score or (lambda points: explainer.scores(points, Task()))
    widths = [len(used.output_names) for used in explainer.model.preparation.inputs]
    count, background = len(widths), explainer.background.points
    subsets = (np.arange(2**count)[:, None] >> np.arange(count)) & 1 > 0
    mixed = np.where(np.repeat(subsets, widths, axis=1)[:, None], point, background)
    worth = score(mixed.reshape(-1, len(point))).reshape(len(subsets), -1).mean(axis=1)
    values = np.zeros(count)
    for index, subset in enumerate(subsets):
        for player in np.flatnonzero(~subset):
            gain = worth[index + 2**player] - worth[index]
            values[player] += gain / (count * math.comb(count - 1, subset.sum()))
    return values


@pytest.mark.parametrize(
    ("name", "classes", "settings"),
    [
        ("svm", 2, {}),
        ("svm", 2, {"gamma": 3.0, "C": 100.0}),
        ("svm", 2, {"gamma": 1e4}),
        ("svm", 2, {"scale": "none", "gamma": 1.0}),
        ("svm", 2, {"kernel": "linear", "label": 0}),
        ("svm", 4, {}),
        ("svm", 3, {"multiclass": "ova"}),
        ("svm", 3, {"kernel": "linear"}),
        ("logistic", 2, {}),
        ("logistic", 3, {}),
        ("lda", 3, {}),
    ],
)
def test_exact_contributions_match_the_definition(name, classes, settings):
    explainer, points = explainer_of(table(classes), name, **settings)
    reasons = explainer.explain(points[:6], Task())
    assert explainer.exact
    assert explainer.columns == ("x1", "kind", "x2", "x3", "x4", "x5")
    expected = [by_definition(explainer, point) for point in points[:6]]
    np.testing.assert_allclose(reasons.values, expected, rtol=0, atol=1e-10)
    np.testing.assert_allclose(reasons.values.sum(1), reasons.scores - explainer.base, atol=1e-10)


@pytest.mark.parametrize("gamma", [0.01, 0.1, 1.0])
def test_fewer_nodes_than_the_degree_asks_for_lose_nothing(gamma):
    explainer, points = explainer_of(numbers(20, 14), size=2, gamma=gamma)
    found = explainer.explain(points[:1], Task()).values[0]
    np.testing.assert_allclose(found, by_definition(explainer, points[0]), rtol=0, atol=1e-12)


@pytest.mark.parametrize("gamma", [1e-4, 3e-3, 1.0])
def test_a_wide_table_matches_the_full_rule_in_logarithms(gamma):
    explainer, points = explainer_of(numbers(6, 700), size=2, gamma=gamma)
    (machine,), (nodes, weights) = explainer.model.machines, np.polynomial.legendre.leggauss(350)
    t, expected = (nodes[:, None] + 1) / 2, np.zeros(700)
    for vector, coefficient in zip(machine.vectors, machine.coefficients, strict=True):
        for other in explainer.background.points:
            a, b = (np.exp(-gamma * (row - vector) ** 2) for row in (points[0], other))
            logs = np.log(t * a + (1 - t) * b)
            expected += coefficient * (a - b) * (weights @ np.exp(logs.sum(1)[:, None] - logs)) / 4
    reasons = explainer.explain(points[:1], Task())
    np.testing.assert_allclose(reasons.values[0], expected, rtol=0, atol=1e-11)
    assert reasons.values.sum() == pytest.approx(reasons.scores[0] - explainer.base, abs=1e-10)


def test_the_explained_scores_are_scikit_learns():
    rows = table(3)
    explainer, points = explainer_of(rows, gamma=0.2, tol=1e-8)
    peer = SVC(gamma=0.2, tol=1e-8, decision_function_shape="ovo").fit(points, rows.labels)
    duels = peer.decision_function(points) @ [-1, 0, 1]
    np.testing.assert_allclose(explainer.scores(points, Task()), duels, atol=1e-5)
    assert explainer.score_words == "sum of the 2 decision values for 'b'"
    explainer, points = explainer_of(rows, "logistic")
    logits = LogisticRegression().fit(points, rows.labels).decision_function(points)
    lead = logits[:, 1] - logits.mean(axis=1)
    np.testing.assert_allclose(explainer.scores(points, Task()), lead, atol=1e-6)


@pytest.mark.parametrize("name", sorted(LEARNERS.keys() - {"logistic", "lda"}))
def test_sampled_contributions_add_up_and_fall_within_their_errors(name):
    explainer, points = explainer_of(table(3), name, size=40, **SETTINGS.get(name, {}))
    reasons = explainer.explain(points[:10], Task())
    assert not explainer.exact
    np.testing.assert_allclose(reasons.values.sum(1), reasons.scores - explainer.base, atol=1e-10)
    misses = np.abs(reasons.values - [by_definition(explainer, point) for point in points[:10]])
    assert np.mean(misses <= 2 * reasons.errors + 1e-9) > 0.85
    assert (misses <= 4.5 * reasons.errors + 1e-9).all()
    # Nor are the errors overstated.
    assert np.linalg.norm(reasons.errors) <= 2 * np.linalg.norm(misses) + 1e-9
    rough, alone = explainer.refine(points[7], Task())
    np.testing.assert_allclose(alone.values[0], reasons.values[7], atol=1e-12)
    assert rough.values.sum() == pytest.approx(alone.values.sum())


def test_partial_dependence_is_scikit_learns():
    rows = numbers(60, 4)
    explainer, points = explainer_of(rows, size=60, scale="none", gamma=0.3, tol=1e-8)
    tried = replace(rows.columns[2], values=values_to_try(rows.columns[2]))
    peer = SVC(gamma=0.3, tol=1e-8).fit(points, rows.labels)
    theirs = partial_dependence(peer, points, [2], custom_values={2: tried.values}, kind="both")
    found = curves(explainer, explainer.background.points, tried, Task())
    np.testing.assert_allclose(found, theirs["individual"][0], atol=1e-5)


def test_the_background_repeats_and_follows_the_weights():
    rows = numbers(200, 4)
    preparation = explainer_of(rows, scale="none")[0].model.preparation
    one, other = (Background.of_training(preparation, rows) for _ in range(2))
    assert np.array_equal(one.points, other.points)
    assert one.words == "100 of the 200 training rows, drawn with seed 0"
    weights = np.r_[9.0, 1.0, np.zeros(198)]
    weighed = Background.of_training(preparation, replace(rows, weights=weights), 1000)
    values, first = weighed.points[:, 0], rows.columns[0].values
    assert set(values) == set(first[:2])
    assert np.mean(values == first[0]) == pytest.approx(0.9, abs=0.03)


def test_the_models_reasons_rank_the_telling_column_first():
    rows = numbers(90, 6)
    reasons = model_reasons(explainer_of(rows)[0].model, rows, None, Task())
    assert reasons.values.shape == (90, 6)
    assert (reasons.ranking[0], reasons.explainer.label) == (0, 1)


@pytest.mark.parametrize("name", ["svm", "naive_bayes"])
def test_a_wide_table_takes_little_memory_and_can_be_cancelled(name):
    explainer, points = explainer_of(numbers(30, 2000), name, size=30 if name == "svm" else 2)
    tracemalloc.start()
    explainer.explain(points[:1], Task())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 40e6
    task = Task(lambda fraction, partial: task.cancel())
    with pytest.raises(Cancelled):
        explainer.explain(points, task)
