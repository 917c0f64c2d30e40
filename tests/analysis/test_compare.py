from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import stats
from sklearn.impute import SimpleImputer
from sklearn.metrics import f1_score, make_scorer, precision_recall_curve, roc_curve
from sklearn.model_selection import (
    GridSearchCV,
    StratifiedGroupKFold,
    StratifiedKFold,
    cross_val_predict,
    cross_val_score,
)
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from svmstudio.analysis.compare import folds, wording
from svmstudio.analysis.compare.folds import Entrant
from svmstudio.analysis.compare.leaderboard import Leaderboard, Row, compare
from svmstudio.analysis.compare.significance import LEVEL, p_value, significant
from svmstudio.analysis.search import Plan
from svmstudio.analysis.search.study import Study
from svmstudio.analysis.validation import Validation
from svmstudio.core.tasks import Cancelled, Task
from svmstudio.data.read.frames import read_frame
from svmstudio.data.table.dataset import Column, Dataset
from svmstudio.learners.learner import Recipe
from svmstudio.learners.registry import LEARNERS
from svmstudio.learners.scikit.knn import KNN
from svmstudio.learners.scikit.own import own_learner

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")

QUICK = {
    "svm": {"tol": 1e-8},
    "forest": {"n_estimators": 10},
    "boosting": {"max_iter": 10},
    "mlp": {"max_iter": 20},
}
FOUR, CV = Validation(4), StratifiedKFold(4, shuffle=True, random_state=0)


def table(classes=2, rows=120, seed=0):
    """Columns of unlike scales, with some cells missing."""
    random = np.random.default_rng(seed)
    labels = random.integers(classes, size=rows)
    points = random.normal(size=(rows, 3)) + random.normal(size=(classes, 3))[labels]
    points = np.where(random.random(points.shape) < 0.03, np.nan, points * [1, 30, 0.1])
    return points, labels, Dataset.from_points(points, labels, "ABC"[:classes])


def entrant(name, tuned=False, **settings):
    recipe = Recipe(LEARNERS[name](), scale="standard").changed(**QUICK.get(name, {}) | settings)
    return Entrant(name, recipe, tuned)


def pipeline(name):
    if name == "svm":
        model = SVC(**QUICK[name], break_ties=True)
    else:
        model = entrant(name).recipe.learner.estimator()
    return Pipeline([("fill", SimpleImputer()), ("scale", StandardScaler()), ("model", model)])


@pytest.mark.parametrize(("classes", "metric"), [(2, "roc_auc"), (3, "balanced_accuracy")])
def test_every_score_is_that_of_cross_val_score(classes, metric):
    points, labels, rows = table(classes)
    board = compare(rows, list(map(entrant, LEARNERS)), Validation(4, metric=metric))
    assert {row.name for row in board.scored} == set(LEARNERS)
    for row in board.rows:
        expected = cross_val_score(pipeline(row.name), points, labels, cv=CV, scoring=metric)
        assert row.scores == pytest.approx(expected), row.name
        assert (row.score, row.error) == pytest.approx((expected.mean(), stats.sem(expected)))
    assert np.diff([row.score for row in board.rows]).max() < 1e-9


def test_a_users_own_pipeline_is_scored_as_it_is_and_never_searched():
    points, labels, _ = table()
    points, own = np.nan_to_num(points), pipeline("knn")
    read, given = read_frame(points, labels)
    mine = Entrant("mine", Recipe(own_learner(own, given)()), tuned=True)
    (row,) = compare(read.dataset(), [mine], FOUR).rows
    expected = cross_val_score(own, points, labels, cv=CV, scoring="balanced_accuracy")
    assert row.scores == pytest.approx(expected)


def test_groups_test_rows_and_the_positive_class_count():
    points, labels, rows = table(rows=160)
    groups = np.arange(160) // 4
    plain = Validation(4, group=Column("site", groups.astype(float)))
    test = plain.hold_out(rows, 0.25)
    kept = ~np.isin(rows.row_ids, test.held_out)
    validation = Validation(4, 0, plain.group, test, "f1", positive="A")
    (row,) = compare(rows, [entrant("lda")], validation).rows
    expected = cross_val_score(
        pipeline("lda"),
        points[kept],
        labels[kept],
        groups=groups[kept],
        cv=StratifiedGroupKFold(4, shuffle=True, random_state=0),
        scoring=make_scorer(f1_score, pos_label=0),
    )
    assert row.scores == pytest.approx(expected)


@pytest.mark.parametrize(
    ("name", "grid"),
    [
        # Smoothest first, because both searches give a tie to the earlier.
        ("knn", [{"n_neighbors": k} for k in (51, 35, 25, 15, 11, 7, 5, 3, 1)]),
        (
            "tree",
            [{"max_depth": d, "min_samples_leaf": n} for n in (20, 5, 1) for d in (1, 6, None)],
        ),
    ],
)
def test_a_tuned_score_is_that_of_a_nested_grid_search(name, grid):
    points, labels, rows = table(rows=160, seed=1)
    (row,) = compare(rows, [entrant(name, tuned=True)], FOUR).rows
    search = GridSearchCV(
        pipeline(name),
        [{f"model__{key}": [value] for key, value in cell.items()} for cell in grid],
        cv=StratifiedKFold(3, shuffle=True, random_state=0),
        scoring="balanced_accuracy",
    )
    expected = cross_val_score(search, points, labels, cv=CV, scoring="balanced_accuracy")
    assert row.scores == pytest.approx(expected)
    chosen = {f"model__{key}": value for key, value in wording.chosen_settings(row).items()}
    assert chosen == search.fit(points, labels).best_params_


def test_the_curves_are_those_of_the_out_of_fold_scores():
    points, labels, rows = table()
    false, recall, precision = compare(rows, [entrant("lda")], FOUR).rows[0].rates
    scores = cross_val_predict(pipeline("lda"), points, labels, cv=CV, method="decision_function")
    assert np.allclose((false, recall), roc_curve(labels, scores, drop_intermediate=False)[:2])
    assert np.allclose(precision[::-1], precision_recall_curve(labels, scores)[0])


@dataclass(frozen=True)
class Broken(KNN):
    def learn(self, training, options, task):
        raise TypeError("no such thing")


@dataclass(frozen=True)
class Endless(KNN):
    def learn(self, training, options, task):
        for _ in range(1000):
            folds.time.now += 1
            task.check()


def test_a_model_that_fails_stops_no_other():
    broken, unsuited = Entrant("broken", Recipe(Broken())), entrant("knn", n_neighbors=500)
    board = compare(table()[2], [broken, unsuited, entrant("svm")], FOUR)
    assert board.finished
    assert [row.name for row in board.rows] == ["svm", "broken", "knn"]
    assert [row.clearly_worse for row in board.rows] == [False, None, None]
    assert board.rows[1].problem == "TypeError: no such thing"
    assert "cannot have 500 neighbours" in board.rows[2].problem


def test_a_model_that_takes_too_long_is_given_up(monkeypatch):
    monkeypatch.setattr("svmstudio.core.parallel.CORES", 1)
    clock = SimpleNamespace(now=0, perf_counter=lambda: clock.now)
    monkeypatch.setattr(folds, "time", clock)
    board = compare(table()[2], [Entrant("endless", Recipe(Endless())), entrant("knn")], FOUR)
    assert [row.name for row in board.scored] == ["knn"]
    assert clock.now == 601  # on one fold alone
    assert board.rows[-1].problem == "Given up: one fold took more than 600 seconds."


def test_quick_models_come_first_and_cancelling_keeps_them(monkeypatch):
    monkeypatch.setattr("svmstudio.core.parallel.CORES", 1)
    heard = []

    def cancel_after_one(fraction, board):
        heard.append(board)
        if board.rows:
            task.cancel()

    task = Task(cancel_after_one)
    with pytest.raises(Cancelled):
        compare(table()[2], [entrant("forest"), entrant("knn")], FOUR, task)
    assert [row.name for row in heard[-1].rows] == ["knn"]
    assert wording.verdict(heard[-1]).startswith("1 of 2 models finished.")


def test_the_p_value_is_nadeau_and_bengios():
    first, second = np.random.default_rng(0).normal([[0.85], [0.8]], 0.03, (2, 10))
    splits = [(np.arange(90), np.arange(10))] * 10
    t = stats.ttest_rel(first, second).statistic * np.sqrt(0.1 / (0.1 + 1 / 9))
    assert p_value(first, second, splits) == pytest.approx(2 * stats.t.sf(abs(t), 9))
    assert p_value(first, first, splits) == 1
    assert p_value([1.0] * 10, [0.5] * 10, splits) < 1e-5
    assert p_value([1.0] * 2, [0.5] * 2, [(np.arange(2), np.arange(2))] * 2) > LEVEL


def test_holms_method():
    assert significant([0.04, 0.001, 0.02]) == [True, True, True]
    assert significant([0.04, 0.001, 0.03]) == [False, True, False]


def test_equally_good_models_are_seldom_told_apart():
    """Each sees its own columns, and the two sets tell equally much."""
    twins = [Entrant(f"on {c}", Recipe(KNN(), features=c)) for c in (("x1",), ("x2",))]
    random, labels, verdicts = np.random.default_rng(0), np.arange(60) % 2, []
    for _ in range(100):
        rows = Dataset.from_points(random.normal(size=(60, 2)) + labels[:, None], labels, "AB")
        verdicts.append(compare(rows, twins, Validation(5)).rows[1].clearly_worse)
    assert sum(verdicts) <= stats.binom.ppf(0.95, len(verdicts), LEVEL)


@pytest.mark.parametrize(
    ("means", "words"),
    [
        ((0.9, 0.6, 0.6), "'a' is clearly better than every other model."),
        ((0.9, 0.89, 0.6), "cannot tell it from 'b'. Clearly worse: 1 model."),
        ((0.9, 0.89, 0.89), "cannot tell the models apart"),
        ((0.51, 0.5, 0.5), "No model is clearly better than always guessing"),
    ],
)
def test_the_verdict(means, words):
    entrants = tuple(Entrant(name, Recipe(KNN())) for name in "abc")
    study = Study.of(table()[2], Recipe(KNN()), Plan(), Validation())
    board, noise = Leaderboard(study, entrants, study.guess()), np.tile([0.03, -0.03], 5)
    for each, mean, sign in zip(entrants, means, (1, -1, -1), strict=True):
        board = board.with_row(Row(each, each.recipe, 0.0, tuple(mean + sign * noise)))
    assert words in wording.verdict(board)


def test_two_folds_do_not_call_a_large_lead_no_better_than_guessing():
    entrant = Entrant("a", Recipe(KNN()))
    study = Study.of(table()[2], entrant.recipe, Plan(), Validation(2))
    row = Row(entrant, entrant.recipe, 0.0, (0.8, 0.95))
    board = Leaderboard(study, (entrant,), study.guess()).with_row(row)
    assert not board.beats_guessing
    assert "'a' leads, but 2 folds are too few to tell" in wording.verdict(board)
