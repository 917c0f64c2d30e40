import numpy as np
import pytest
from sklearn import metrics
from sklearn.model_selection import (
    StratifiedGroupKFold,
    StratifiedKFold,
    TimeSeriesSplit,
    cross_val_predict,
)
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from svmstudio.analysis import unseen
from svmstudio.analysis.evaluate import cross_validate, on_test_rows
from svmstudio.analysis.validation import Validation
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.tasks import Task
from svmstudio.data.table.dataset import Column, Dataset
from svmstudio.data.timeline import Timeline
from svmstudio.learners.fit import fit
from svmstudio.learners.learner import Recipe
from svmstudio.learners.registry import LEARNERS
from svmstudio.learners.svm.learner import svm_recipe
from svmstudio.learners.target import Target

RECIPE = svm_recipe(scale="standard", gamma=0.3, tol=1e-8)
PEER = make_pipeline(StandardScaler(), SVC(gamma=0.3, tol=1e-8))
TARGETS = ["recall:0.9", "precision:0.6", "cost:5", "top:0.2", "f1", "balanced_accuracy"]


def table(rows=150):
    rng = np.random.default_rng(1)
    y = (rng.random(rows) < 0.35).astype(np.intp)
    X = rng.normal(size=(rows, 2)) + 1.2 * y[:, None]
    return X, y, Dataset.from_points(X, y, ("a", "b"))


def by_trying_all(text, scores, truth, weights=None):
    """The threshold on the positive class's scores, from each target's definition."""
    target, levels = Target.read(text), np.unique(scores)
    weights = np.ones(len(truth)) if weights is None else weights

    def merit(cut):
        called = scores > cut
        hits, misses, alarms, rest = (
            weights[rows].sum()
            for rows in (called & truth, ~called & truth, called & ~truth, ~called & ~truth)
        )
        recall, share = hits / (hits + misses), (hits + alarms) / weights.sum()
        precise = called.sum() >= 10 and hits / (hits + alarms) >= target.amount
        return {
            "recall": (recall >= target.amount, cut),
            "precision": (precise, recall, cut),
            "top": (share <= target.amount + 1e-12, share),
            "cost": (-round(target.amount * misses + alarms, 9), -abs(cut)),
            "f1": (round(2 * hits / (2 * hits + misses + alarms), 9), -abs(cut)),
            "balanced_accuracy": (round(recall + rest / (rest + alarms), 9), -abs(cut)),
        }[target.kind]

    return max([levels[0] - 1, *(levels[1:] + levels[:-1]) / 2, levels[-1] + 1], key=merit)


def peers_threshold(text, X, y, positive, folds, groups=None):
    sign = 1 if positive else -1
    f = cross_val_predict(PEER, X, y, groups=groups, cv=folds, method="decision_function")
    return sign * by_trying_all(text, sign * f, y == positive)


def folds(count):
    return StratifiedKFold(count, shuffle=True, random_state=0)


@pytest.mark.parametrize("positive", [0, 1])
@pytest.mark.parametrize("text", TARGETS)
def test_the_choice_is_its_definition_with_ties_and_weights(text, positive):
    rng, sign = np.random.default_rng(0), 1 if positive else -1
    y, weights = rng.integers(2, size=300), rng.uniform(0.5, 2, 300)
    f = np.round(rng.normal(size=300) + y - 0.5, 1)
    found = Target.read(text).choose(f, y, weights, positive, "x")
    assert found.threshold == pytest.approx(
        sign * by_trying_all(text, sign * f, y == positive, weights)
    )


@pytest.mark.parametrize(("text", "positive"), [("recall:0.9", 0), ("cost:5", 1)])
def test_each_fold_chooses_within_its_own_training_rows(text, positive):
    X, y, dataset = table()
    validation, recipe = Validation(6, positive="ab"[positive]), RECIPE.changed(threshold=text)
    expected, by_fold = np.empty(len(y), np.intp), []
    for kept, held in folds(6).split(X, y):
        cut = peers_threshold(text, X[kept], y[kept], positive, folds(5))
        expected[held] = PEER.fit(X[kept], y[kept]).decision_function(X[held]) > cut
        by_fold.append(metrics.balanced_accuracy_score(y[held], expected[held]))
    found = cross_validate(dataset, recipe, validation)
    assert found.model.predicted.tolist() == expected.tolist()
    score = unseen.Tester(dataset, validation).score(recipe, Task())
    assert score.value == pytest.approx(np.mean(by_fold))
    whole = pytest.approx(peers_threshold(text, X, y, positive, folds(6)), abs=1e-5)
    assert found.choice.threshold == whole
    assert fit(dataset, recipe, validation).model.threshold == whole


def test_it_is_chosen_on_whole_groups_and_without_the_test_rows():
    X, y, dataset = table()
    groups, recipe = np.arange(len(y)) // 3, RECIPE.changed(threshold="top:0.2")
    validation = Validation(4, group=Column("who", groups.astype(float)))
    validation = Validation(4, group=validation.group, test=validation.hold_out(dataset, 0.3))
    kept, splitter = ~validation.held_out(dataset), StratifiedGroupKFold(4, True, 0)
    cut = peers_threshold("top:0.2", X[kept], y[kept], 1, splitter, groups[kept])
    model = fit(validation.training_rows(dataset), recipe, validation).model
    assert model.threshold == pytest.approx(cut, abs=1e-5)
    expected = PEER.fit(X[kept], y[kept]).decision_function(X[~kept]) > cut
    assert on_test_rows(dataset, recipe, validation).model.predicted.tolist() == expected.tolist()


def test_in_time_order_it_is_chosen_on_the_past_alone():
    X, y, dataset = table()
    validation = Validation(3, time=Timeline(Column("day", np.arange(150.0)), is_date=False))

    def after(X, y):
        splits = list(TimeSeriesSplit(3).split(X))
        f = [PEER.fit(X[past], y[past]).decision_function(X[next]) for past, next in splits]
        return by_trying_all("top:0.2", np.concatenate(f), y[splits[0][1][0] :] == 1)

    expected = []
    for past, later in TimeSeriesSplit(3).split(X):
        cut = after(X[past], y[past])
        expected += list(PEER.fit(X[past], y[past]).decision_function(X[later]) > cut)
    recipe = RECIPE.changed(threshold="top:0.2")
    assert cross_validate(dataset, recipe, validation).model.predicted.tolist() == expected
    assert fit(dataset, recipe, validation).model.threshold == pytest.approx(after(X, y), abs=1e-5)


@pytest.mark.parametrize("name", ["logistic", "knn", "naive_bayes"])
def test_other_classifiers_reach_a_recall(name):
    X, y, dataset = table(300)
    recipe = Recipe(LEARNERS[name](), threshold="recall:0.95")
    model = fit(dataset, recipe, Validation(3)).model
    assert model.threshold < 0
    assert metrics.recall_score(y, model.predict(X)) > 0.92


@pytest.mark.parametrize(
    ("text", "reachable"),
    [
        ("precision:0.9", "The highest is 75.0%, at a recall of 75.0%"),
        ("top:0.1", "allow 0.0% or 50.0%"),
    ],
)
def test_an_unreachable_target_says_what_can_be_reached(text, reachable):
    f, y = np.repeat([1.0, -1.0], 20), np.repeat([1, 0, 1, 0], [15, 5, 5, 15])
    (notice,) = Target.read(text).choose(f, y, np.ones(40), 1, "yes").notices
    assert reachable in notice.message


def test_too_few_rows_give_no_model_and_a_remedy():
    dataset = Dataset.from_points(np.eye(4)[:, :2], np.array([0, 0, 0, 1]), ("a", "b"))
    result = fit(dataset, RECIPE.changed(threshold="cost:5"))
    assert result.model is None
    assert "Class 'b' has only 1 row" in result.notices[0].message
    assert fit(dataset, RECIPE.changed(**result.notices[0].fix.changes)).model is not None


@pytest.mark.parametrize("text", ["recall", "recall:90", "top:0", "cost:-1", "cost:inf", "f1:2"])
def test_a_wrong_target_is_refused(text):
    with pytest.raises(SVMStudioError, match=text):
        Target.read(text)
