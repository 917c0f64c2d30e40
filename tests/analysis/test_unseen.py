from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import norm
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from svmstudio.analysis.evaluate import cross_validate
from svmstudio.analysis.metrics import measure
from svmstudio.analysis.overfitting import learnt_by_heart
from svmstudio.analysis.unseen import Tester
from svmstudio.analysis.validation import Validation
from svmstudio.core.tasks import Task
from svmstudio.data.folds import Splitting
from svmstudio.data.samples.shapes import CLOUD_CENTRES, SHAPES, Sample
from svmstudio.data.table.dataset import Column, Dataset
from svmstudio.learners.fit import fit
from svmstudio.learners.learner import Recipe
from svmstudio.learners.predictor import Predictor
from svmstudio.learners.registry import LEARNERS
from svmstudio.learners.svm.learner import svm_recipe

RECIPE = svm_recipe(scale="standard", tol=1e-6)
ROWS = Sample("moons", size=123, noise=0.7).dataset()
X = np.column_stack([column.values for column in ROWS.columns])


def theirs(folds, metric, rows=slice(None), **given):
    model = make_pipeline(StandardScaler(), SVC(tol=1e-6))
    return cross_val_score(model, X[rows], ROWS.labels[rows], cv=folds, scoring=metric, **given)


@pytest.mark.parametrize("seed", range(20))
def test_the_folds_are_scikit_learns(seed):
    generator = np.random.default_rng(seed)
    folds = int(generator.integers(2, 11))
    labels = generator.permutation(np.repeat([0, 2, 3], generator.integers(folds, 40, 3)))
    rows = Dataset.from_points(np.zeros((len(labels), 1)), labels, "abcd")
    expected = StratifiedKFold(folds, shuffle=True, random_state=seed).split(labels, labels)
    np.testing.assert_equal(Splitting(folds, seed).split(rows)[0], list(expected))


@pytest.mark.parametrize("metric", ["balanced_accuracy", "accuracy", "roc_auc", "f1"])
def test_the_score_is_cross_val_scores_and_the_predictions_are_evaluates(metric):
    validation = Validation(folds=5, seed=3, metric=metric)
    score = Tester(ROWS, validation).score(RECIPE, Task())
    expected = theirs(StratifiedKFold(5, shuffle=True, random_state=3), metric)
    assert score.value == pytest.approx(expected.mean())
    assert score.error == pytest.approx(expected.std(ddof=1) / 5**0.5)
    evaluated = cross_validate(ROWS, RECIPE, validation).model
    assert score.balanced == measure(evaluated).balanced_accuracy


def test_groups_stay_whole_and_test_rows_unseen():
    groups = np.arange(len(ROWS)) // 4
    validation = Validation(folds=4, group=Column("who", groups.astype(float)))
    validation = replace(validation, test=validation.hold_out(ROWS, 0.25))
    kept = ~validation.held_out(ROWS)
    folds = StratifiedGroupKFold(4, shuffle=True, random_state=0)
    expected = theirs(folds, "balanced_accuracy", kept, groups=groups[kept])
    score = Tester(ROWS, validation).score(RECIPE, Task())
    assert (score.value, score.rows) == (pytest.approx(expected.mean()), kept.sum())


def test_the_best_possible_score_of_two_clouds_is_the_normal_distributions():
    sample = Sample("imbalanced")
    score = Tester(sample.dataset(), Validation(), sample).score(RECIPE, Task())
    best = norm.cdf(np.linalg.norm(CLOUD_CENTRES[0]) / sample.spread)
    assert score.best == pytest.approx(best, abs=0.005)
    train, fresh = sample.dataset(), replace(sample, size=100_000, seed=9).dataset()
    points, others = (np.column_stack([c.values for c in d.columns]) for d in (train, fresh))
    right = make_pipeline(StandardScaler(), SVC()).fit(points, train.labels).predict(others)
    right = right == fresh.labels
    expected = np.mean([right[fresh.labels == label].mean() for label in (0, 1)])
    assert score.value == pytest.approx(expected, abs=3 * score.error + 0.005)


@pytest.mark.parametrize("name", SHAPES)
def test_no_model_beats_the_best_possible(name):
    sample = Sample(name)
    score = Tester(sample.dataset(), Validation(), sample).score(RECIPE, Task())
    assert score.folds == 0
    assert score.best is None if name == "outlier" else score.value <= score.best


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("svm", {"C": 1e4, "gamma": 2.0}),
        ("knn", {"n_neighbors": 1}),
        ("tree", {}),
        ("forest", {"n_estimators": 15}),
        ("boosting", {"min_samples_leaf": 1, "max_iter": 20, "learning_rate": 1.0}),
        ("qda", {}),
        ("logistic", {"C": 1e4}),
        ("lda", {}),
        ("mlp", {"solver": "lbfgs", "hidden_layer_sizes": 10}),
    ],
)
def test_a_model_that_learns_by_heart_is_told_with_a_fix_that_helps(name, settings):
    # Few columns tell the class, and the smooth models need many others to be led astray.
    columns = {"qda": 24, "logistic": 60, "lda": 70, "mlp": 24}.get(name, 4)
    labels = np.arange(100) % 2
    points = np.random.default_rng(1).normal(size=(100, columns))
    points += labels[:, None] * 2.2 / columns**0.5
    rows, recipe = Dataset.from_points(points, labels, "ab"), Recipe(LEARNERS[name](**settings))
    validation = Validation(folds=5)
    notice = learnt_by_heart(Tester(rows, validation), recipe, fit(rows, recipe), Task())
    before, after = (
        measure(cross_validate(rows, each, validation).model).balanced_accuracy.value
        for each in (recipe, recipe.changed(**notice.fix.changes))
    )
    assert after >= before + 0.019
    assert f"only {before:.0%} of others. This change gets {after:.0%}" in notice.message


def test_a_fold_predicts_only_the_rows_that_it_holds_out(monkeypatch):
    asked, decide = [], Predictor.decide_in_blocks

    def counting(model, points, *rest):
        asked.append(len(points))
        return decide(model, points, *rest)

    monkeypatch.setattr(Predictor, "decide_in_blocks", counting)
    Tester(ROWS, Validation(folds=3)).score(Recipe(LEARNERS["lda"]()), Task())
    assert asked == [41, 41, 41]
