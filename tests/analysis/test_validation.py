"""Every score is measured by one Validation, and its baselines by the same rules."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import metrics
from sklearn.calibration import CalibratedClassifierCV
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import (
    StratifiedGroupKFold,
    StratifiedKFold,
    cross_val_predict,
    cross_val_score,
)
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from svmstudio.analysis import baselines, curves
from svmstudio.analysis.baselines import AS_LOGISTIC
from svmstudio.analysis.diagnose import diagnose_fit
from svmstudio.analysis.evaluate import cross_validate, on_test_rows
from svmstudio.analysis.importance import bar_length, permutation_importance
from svmstudio.analysis.metrics import measure
from svmstudio.analysis.predictions import Predictions
from svmstudio.analysis.search import Plan, search
from svmstudio.analysis.search.followups import learning_curve, nested
from svmstudio.analysis.search.remarks import remarks
from svmstudio.analysis.validation import Validation
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.tasks import Task
from svmstudio.data.table.dataset import Column, Dataset
from svmstudio.learners.fit import fit
from svmstudio.learners.svm.learner import svm_recipe

RECIPE = svm_recipe(scale="standard", gamma=0.3, tol=1e-6)
BY_HEART = RECIPE.changed(C=10.0, gamma=1.0)
FIVE, FOLDS = Validation(5), StratifiedKFold(5, shuffle=True, random_state=0)


def visits():
    """Ten rows for each of 60 subjects, whose labels are drawn at random."""
    rng = np.random.default_rng(4)
    who = np.repeat(np.arange(60), 10)
    X = rng.normal(size=(60, 6))[who] + 0.05 * rng.normal(size=(600, 6))
    y = rng.permutation(np.arange(60) % 2)[who]
    return X, y, who, Dataset.from_points(X, y, "ab"), replace(FIVE, group=Column("who", who * 1.0))


def uneven(rare=0, share=0.15, gap=1.8, rows=400):
    rng = np.random.default_rng(0)
    y = np.where(np.arange(rows) < share * rows, rare, 1 - rare)
    X = rng.normal(size=(rows, 3)) + np.outer(y, [gap, 0, 0])
    return X, y, Dataset.from_points(X, y, "ab")


def scaled(classifier):
    return make_pipeline(StandardScaler(), classifier)


def by_code(notices):
    return {notice.code: notice for notice in notices}


def test_grouped_cross_validation_matches_scikit_learn_and_finds_nothing_in_noise():
    X, y, who, dataset, grouped = visits()
    assert measure(cross_validate(dataset, BY_HEART, FIVE).model).accuracy.value == 1
    found = cross_validate(dataset, BY_HEART, grouped)
    folds = StratifiedGroupKFold(5, shuffle=True, random_state=0)
    peer = scaled(SVC(C=10, gamma=1, tol=1e-6))
    f = cross_val_predict(peer, X, y, groups=who, cv=folds, method="decision_function")
    assert_allclose(found.model.scores[:, 1], f, atol=1e-4)
    for estimate in (measure(found.model).accuracy, curves.roc(found.model, 1).area):
        assert estimate.low < 0.5 < estimate.high


@pytest.mark.parametrize("share", [0.1, 0.25, 0.3, 0.5])
def test_a_hold_out_takes_whole_groups_and_the_share_of_each_class(share):
    _, y, who, dataset, grouped = visits()
    held = grouped.hold_out(dataset, share).held_out
    assert not set(who[held]) & set(np.delete(who, held))
    assert np.bincount(y[held]).tolist() == [10 * round(30 * share)] * 2


def test_test_rows_and_their_thresholds_are_not_flattered():
    *_, dataset, grouped = visits()
    found = on_test_rows(dataset, BY_HEART, replace(grouped, test=grouped.hold_out(dataset, 0.5)))
    assert measure(found.model).accuracy.value < 0.7
    assert measure(found.out_of_fold).accuracy.value < 0.7
    with pytest.raises(SVMStudioError, match="share a 'who'"):
        on_test_rows(dataset, BY_HEART, replace(grouped, test=FIVE.hold_out(dataset, 0.5)))


def test_calibration_diagnosis_and_a_searchs_followups_keep_groups_together():
    X, y, who, dataset, grouped = visits()
    X = X + np.outer(y, [2, 0, 0, 0, 0, 0])
    recipe = svm_recipe(C=10.0, gamma=0.3, tol=1e-6, probability=True)
    result = fit(Dataset.from_points(X, y, "ab"), recipe, grouped)
    folds = list(StratifiedGroupKFold(5, shuffle=True, random_state=0).split(X, y, who))
    peer = CalibratedClassifierCV(SVC(C=10, gamma=0.3, tol=1e-6), cv=folds, ensemble=False)
    assert_allclose(result.model.probabilities(X), peer.fit(X, y).predict_proba(X), atol=2e-3)
    found = diagnose_fit(dataset, BY_HEART, fit(dataset, BY_HEART), validation=grouped)
    assert "no_better_than_guessing" in by_code(found)
    result = search(
        dataset, RECIPE, plan=Plan({"C": (10,), "gamma": (1,)}, refine=False), validation=grouped
    )
    curve = learning_curve(result.study, result.winner.setting, Task())
    assert max(cell.score for cell in curve.values()) < 0.7
    assert nested(result.study, Task()).mean_and_error[0] < 0.7


def test_intervals_count_groups_and_cover_the_truth():
    """Subjects are right or wrong as a whole, each with a chance of 70%."""
    rng, who = np.random.default_rng(0), np.repeat(np.arange(40), 10)
    truth, covered = who % 2, 0
    for _ in range(400):
        said = np.where((rng.random(40) < 0.7)[who], truth, 1 - truth)
        rows = Predictions("ab", np.arange(400), truth, np.ones(400), said, np.eye(2)[said])
        estimate = measure(replace(rows, groups=who)).accuracy
        covered += estimate.low <= 0.7 <= estimate.high
    assert 0.92 < covered / 400 < 0.98
    alone = measure(replace(rows, groups=np.arange(400)), 1)
    assert_allclose(list(vars(alone.f1).values()), list(vars(measure(rows, 1).f1).values()))


@pytest.mark.parametrize("positive", ["a", "b", None])
@pytest.mark.parametrize("metric", ["f1", "precision", "recall", "average_precision", "roc_auc"])
def test_tune_and_evaluate_take_the_same_positive_class_as_scikit_learn(metric, positive):
    X, y, dataset = uneven()
    validation, label = replace(FIVE, metric=metric, positive=positive), int(positive != "a")
    result = search(
        dataset,
        RECIPE,
        plan=Plan({"C": (1,), "gamma": (0.3,)}, refine=False),
        validation=validation,
    )
    peer = scaled(SVC(gamma=0.3, tol=1e-6))
    expected = cross_val_score(peer, X, y == label, cv=list(FOLDS.split(X, y)), scoring=metric)
    assert result.winner.score == pytest.approx(expected.mean(), abs=1e-3)
    found = cross_validate(dataset, RECIPE, validation)
    assert found.positive == label
    f = cross_val_predict(
        peer, X, y == label, cv=list(FOLDS.split(X, y)), method="decision_function"
    )
    pooled = getattr(metrics, f"{metric}_score")(y == label, f if found.metric.ranks else f > 0)
    assert found.metric.score_rows(found.model) == pytest.approx(pooled, abs=1e-3)
    assert found.metric.title.endswith(f" of {'ab'[label]!r}") == (metric != "roc_auc")
    offered = [by_code(n).get("positive_is_common") for n in (found.notices, remarks(result))]
    assert [bool(each) for each in offered] == [not positive, not positive and metric != "roc_auc"]
    assert all(each.fix.validation == {"positive": "a"} for each in offered if each)


@pytest.mark.parametrize("rare", [0, 1])
@pytest.mark.parametrize("goal", ["f1", "balanced_accuracy"])
def test_the_baselines_choose_their_own_threshold_for_the_same_target(goal, rare):
    dataset, validation = uneven(rare, share=0.2, rows=100)[2], replace(FIVE, positive="ab"[rare])
    plain = cross_validate(dataset, RECIPE, validation)
    moved = cross_validate(dataset, RECIPE.changed(threshold=goal), validation)
    alone = cross_validate(
        dataset, RECIPE.changed(**AS_LOGISTIC).changed(threshold=goal), validation
    )
    assert_array_equal(moved.logistic.predicted, alone.model.predicted)
    assert set(moved.majority.predicted) == {rare if goal == "f1" else 1 - rare}
    assert_array_equal(moved.at_threshold(0.0).logistic.predicted, plain.logistic.predicted)
    assert_array_equal(moved.at_threshold(0.0).majority.predicted, plain.majority.predicted)


@pytest.mark.parametrize("threshold", [-9, -0.7, 1.05, 9])
def test_at_any_other_threshold_logistic_regression_calls_as_many_rows(threshold):
    dataset, recipe = uneven(share=0.5, gap=3)[2], RECIPE.changed(threshold=threshold)
    found = cross_validate(dataset, recipe, FIVE)
    assert found.logistic.predicted.sum() == found.model.predicted.sum()
    said = (*found.notices, *diagnose_fit(dataset, recipe, fit(dataset, recipe)))
    assert "baseline_better" not in by_code(said)


def test_the_baseline_is_calibrated_when_the_model_is():
    X, y, dataset = uneven()
    recipe = RECIPE.changed(class_weight="balanced", probability=True)
    found = baselines.logistic(dataset, dataset, recipe, FIVE, Task())
    weighted = scaled(LogisticRegression(class_weight="balanced", tol=1e-10))
    peer = CalibratedClassifierCV(weighted, cv=FOLDS, ensemble=False).fit(X, y)
    assert_allclose(found.probabilities, peer.predict_proba(X), atol=1e-3)


@pytest.mark.parametrize("metric", ["balanced_accuracy", "roc_auc"])
def test_noise_neither_stands_out_nor_fills_a_bar(metric):
    def importances(gap):
        dataset = uneven(share=0.5, gap=gap)[2]
        return permutation_importance(cross_validate(dataset, RECIPE, replace(FIVE, metric=metric)))

    noise, telling = importances(0), importances(4)
    assert not any(each.stands_out for each in noise)
    assert bar_length(noise[0], noise) < 0.15
    assert [each.column for each in telling if each.stands_out] == ["x1"]
    assert bar_length(telling[0], telling) > 0.85


def test_a_cell_that_predicts_one_class_wins_only_alone_and_is_then_pointed_out():
    dataset, ranked = uneven(gap=8)[2], replace(FIVE, metric="roc_auc")
    plan = Plan({"C": (0.001, 1.0), "gamma": (0.03,)}, refine=False)
    result = search(dataset, RECIPE, plan=plan, validation=ranked)
    assert [(cell.score, cell.one_class) for cell in result.cells] == [(1, True), (1, False)]
    assert result.winner.setting.values["C"] == 1
    assert "predicts_one_class" not in by_code(remarks(result))
    alone = search(dataset, RECIPE, plan=plan.listing(C=(0.001,)), validation=ranked)
    assert by_code(remarks(alone))["predicts_one_class"].fix.changes == {"class_weight": "balanced"}


@pytest.mark.parametrize("rows", [20, 60])
def test_far_more_columns_than_rows_bring_the_offer_of_the_linear_kernel(rows):
    X, y = np.random.default_rng(0).normal(size=(rows, 500)), np.arange(rows) % 4
    dataset, recipe = Dataset.from_points(X + np.eye(4)[y].repeat(125, 1), y, "abcd"), svm_recipe()

    def offer(recipe):
        found = diagnose_fit(dataset, recipe, fit(dataset, recipe))
        return by_code(found).get("more_columns_than_rows")

    assert offer(recipe).fix.changes == {"kernel": "linear"}
    assert offer(recipe.changed(kernel="linear")) is None
