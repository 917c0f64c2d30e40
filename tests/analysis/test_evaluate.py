import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from svmstudio.analysis import baselines
from svmstudio.analysis.curves import calibration, roc
from svmstudio.analysis.evaluate import cross_validate, on_test_rows
from svmstudio.analysis.importance import permutation_importance
from svmstudio.analysis.metrics import measure
from svmstudio.analysis.validation import TestRows, Validation
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.tasks import Cancelled, Task
from svmstudio.data.read.files import read_file
from svmstudio.data.table.dataset import NO_LABEL, Dataset
from svmstudio.learners.svm.learner import svm_recipe

RECIPE = svm_recipe(scale="standard", gamma=0.3, tol=1e-6)


def blobs(sizes=(70, 50), gap=2.0, seed=0):
    """Only the first of three columns tells the classes apart."""
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    X = (rng.normal(size=(len(y), 3)) + np.outer(y, [gap, 0, 0])) * [1, 100, 0.01]
    return X, y, Dataset.from_points(X, y, [str(c) for c in range(len(sizes))])


def split_off(dataset, recipe, share=0.25, seed=0, task=None):
    test = Validation(seed=seed).hold_out(dataset, share)
    return on_test_rows(dataset, recipe, Validation(folds=5, test=test), task)


def on_test_table(dataset, test, recipe):
    return on_test_rows(dataset, recipe, Validation(folds=5, test=TestRows("file", table=test)))


def codes(evaluation):
    return [notice.code for notice in evaluation.notices]


def scaled(classifier):
    return make_pipeline(StandardScaler(), classifier)


def test_cross_validation_matches_a_scikit_learn_pipeline():
    X, y, dataset = blobs()
    evaluation = cross_validate(dataset, RECIPE, Validation(folds=4, seed=3))
    folds = StratifiedKFold(4, shuffle=True, random_state=3)
    for found, classifier in (
        (evaluation.model, SVC(gamma=0.3, tol=1e-6)),
        (evaluation.logistic, LogisticRegression()),
    ):
        f = cross_val_predict(scaled(classifier), X, y, cv=folds, method="decision_function")
        assert_allclose(found.scores[:, 1], f, atol=1e-4)
        assert_array_equal(found.predicted, f > 0)
    assert measure(evaluation.majority).accuracy.value == 70 / 120
    assert roc(evaluation.majority, 1).area.value == 0.5


def test_a_hold_out_matches_scikit_learn_and_keeps_its_rows_from_the_threshold():
    X, y, dataset = blobs()
    evaluation = split_off(dataset, RECIPE, share=0.3, seed=1)
    split = train_test_split(np.arange(120), test_size=0.3, stratify=y, random_state=1)
    train, test = map(np.sort, split)
    f = scaled(SVC(gamma=0.3, tol=1e-6)).fit(X[train], y[train]).decision_function(X[test])
    assert_array_equal(evaluation.model.row_ids, test)
    assert_allclose(evaluation.model.scores[:, 1], f, atol=1e-4)
    assert_array_equal(evaluation.out_of_fold.row_ids, train)


@pytest.mark.parametrize("multiclass", ["ovo", "ova"])
def test_predictions_follow_the_models_rule(multiclass):
    evaluation = split_off(blobs((40, 40, 40), 1)[2], RECIPE.changed(multiclass=multiclass))
    ((model, test),) = [(trial.model, trial.test) for trial in evaluation.trials]
    assert_array_equal(
        evaluation.model.predicted, model.predict(model.preparation.apply(test.columns))
    )
    assert evaluation.out_of_fold is None


def test_a_test_tables_classes_are_matched_by_value():
    test = replace(blobs((20, 20, 5), 6, seed=1)[2], classes=("0.0", "+1", "new"))
    evaluation = on_test_table(blobs(gap=6)[2], test, RECIPE)
    assert evaluation.classes == ("0", "1", "new")
    assert_array_equal(np.diag(evaluation.model.confusion()), [20, 20, 0])
    assert codes(evaluation) == ["unseen_classes"]
    with pytest.raises(SVMStudioError, match="not those of the training table"):
        on_test_table(blobs()[2], replace(test, classes=("p", "q", "r")), RECIPE)


def test_rows_with_no_label_or_weight_are_not_tested():
    _, y, dataset = blobs()
    labels, weights = np.append(NO_LABEL, y[1:] + 1), np.append([1, 0], np.ones(118))
    dataset = replace(dataset, labels=labels, weights=weights, classes=("unused", "0", "1"))
    evaluation = cross_validate(dataset, RECIPE, Validation(folds=2))
    assert (evaluation.classes, evaluation.model.row_ids.tolist()) == (("0", "1"), [*range(2, 120)])


def test_six_per_cent_positives_are_not_hidden_by_accuracy():
    dataset = blobs((470, 30), 1.0)[2]
    evaluation = split_off(dataset, RECIPE)
    assert measure(evaluation.model).accuracy.value > 0.93
    (notice,) = [notice for notice in evaluation.notices if notice.code == "class_not_found"]
    assert "'1'" in notice.message
    assert "class_not_found" not in codes(split_off(dataset, RECIPE.changed(**notice.fix.changes)))
    assert measure(evaluation.at_threshold("balanced_accuracy").model, 1).recall.value > 0


def test_a_model_that_loses_to_the_baseline_is_told_so():
    assert "baseline_better" in codes(
        cross_validate(blobs()[2], svm_recipe(gamma=0.01), Validation(folds=3))
    )


@pytest.mark.parametrize(("scale", "gamma"), [("none", 0.01), ("standard", 30.0)])
def test_scaling_is_advised_only_for_unscaled_columns(scale, gamma):
    notices = cross_validate(
        blobs()[2], svm_recipe(gamma=gamma, scale=scale), Validation(folds=3)
    ).notices
    (notice,) = [notice for notice in notices if notice.code == "baseline_better"]
    assert ("scaling" in notice.message) == (scale == "none")


def test_small_classes():
    few = cross_validate(blobs((20, 3))[2], RECIPE, Validation())
    assert (len(few.trials), "fewer_folds" in codes(few)) == (3, True)
    with pytest.raises(SVMStudioError, match="'1' has only 1 row"):
        cross_validate(blobs((20, 1))[2], RECIPE, Validation())
    assert "untested_classes" in codes(split_off(blobs((20, 20, 1))[2], RECIPE))
    with pytest.raises(SVMStudioError, match="two classes"):
        split_off(blobs((20,))[2], RECIPE)


def test_no_solution_is_an_error_with_its_cause():
    with pytest.raises(SVMStudioError, match="not separable"):
        split_off(blobs(gap=0.1)[2], svm_recipe(kernel="linear", C=np.inf, scale="standard"))


def test_probabilities_give_a_calibration_curve():
    evaluation = cross_validate(blobs()[2], RECIPE.changed(probability=True), Validation(folds=3))
    bins = calibration(evaluation.model, 1, bins=2)
    assert bins[0].observed.high < 0.5 < bins[1].observed.low


def test_importance_finds_the_one_useful_column():
    first, *others = permutation_importance(
        cross_validate(blobs(gap=4)[2], RECIPE, Validation(folds=3))
    )
    assert (first.column, len(others)) == ("x1", 2)
    assert first.fall > 0.35
    assert all(abs(other.fall) < 0.05 for other in others)


def test_progress_and_cancel():
    heard = []
    cross_validate(
        blobs()[2], RECIPE, Validation(folds=4), task=Task(lambda done, _: heard.append(done))
    )
    assert heard == [0, 0.25, 0.5, 0.75, 1]
    task = Task(lambda *_: task.cancel())
    with pytest.raises(Cancelled):
        split_off(blobs()[2], RECIPE, task=task)


def test_a_table_with_categories_and_gaps(shared_data):
    dataset = read_file(shared_data / "untidy" / "Heart.csv").dataset()
    evaluation = cross_validate(dataset, svm_recipe(scale="standard"), Validation(folds=5))
    assert measure(evaluation.model).accuracy.low > measure(evaluation.majority).accuracy.high
    importances = permutation_importance(evaluation)
    assert {each.column for each in importances} == {column.name for column in dataset.columns}


def test_a_threshold_gives_the_same_figures_before_and_after_the_model_takes_it():
    dataset = blobs()[2]
    plain = split_off(dataset, RECIPE)
    tried, taken = plain.at_threshold(0.8), split_off(dataset, RECIPE.changed(threshold=0.8))
    assert_array_equal(taken.model.scores, plain.model.scores)
    assert (taken.model.predicted != plain.model.predicted).any()
    for evaluation in (tried, taken):
        model, test = evaluation.trials[0].model, evaluation.trials[0].test
        said = model.predict(model.preparation.apply(test.columns))
        assert_array_equal(said, plain.model.scores[:, 1] > 0.8)
        assert_array_equal(evaluation.model.predicted, said)
    assert_array_equal(tried.out_of_fold.predicted, taken.out_of_fold.predicted)


def test_a_rare_class_that_is_mostly_missed_is_pointed_out():
    evaluation = cross_validate(blobs((470, 30), 2.2)[2], RECIPE, Validation(folds=3))
    assert 0 < measure(evaluation.model, 1).recall.value < 0.5
    notice = evaluation.notices[0]
    assert "Only 6.0% of the rows are '1'" in notice.message
    assert notice.fix.changes == {"class_weight": "balanced"}
    assert codes(cross_validate(blobs(gap=4)[2], RECIPE, Validation(folds=3))) == []


def test_the_logistic_baseline_matches_scikit_learn_on_weighted_classes():
    X, y, dataset = blobs((60, 30, 15))
    found = baselines.logistic(
        dataset, dataset, RECIPE.changed(class_weight="balanced"), Validation(), Task()
    )
    reference = scaled(LogisticRegression(class_weight="balanced")).fit(X, y)
    assert_allclose(found.probabilities, reference.predict_proba(X), atol=1e-9)
    expected = roc_auc_score(y == 1, reference.predict_proba(X)[:, 1])
    assert roc(found, 1).area.value == pytest.approx(expected)


def test_the_logistic_baseline_can_be_cancelled():
    dataset, task = blobs()[2], Task()
    task.cancel()
    with pytest.raises(Cancelled):
        baselines.logistic(dataset, dataset, RECIPE, Validation(), task)


@pytest.mark.parametrize(("sizes", "guess"), [((23, 23), 0), ((23, 24), 1)])
def test_the_majority_guesses_one_class_in_every_fold(sizes, guess):
    majority = cross_validate(blobs(sizes)[2], RECIPE, Validation(folds=5)).majority
    assert set(majority.predicted) == {guess}
    assert measure(majority).balanced_accuracy.value == 0.5


def test_testing_more_rows_takes_no_memory_beyond_the_answer():
    train, beyond = blobs([5] * 40)[2], []
    for size in (300, 600):
        test = blobs([size] * 40)[2]
        tracemalloc.start()
        evaluation = on_test_table(train, test, RECIPE)
        kept, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        beyond.append(peak - kept)
    assert beyond[1] - beyond[0] < 0.25 * evaluation.model.scores.nbytes
