import math
import threading
from dataclasses import replace

import numpy as np
import pytest
from sklearn import datasets
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

from svmstudio.analysis.search import Plan, refine_within, search
from svmstudio.analysis.search.axis import Axis
from svmstudio.analysis.search.followups import learning_curve, nested, with_logistic
from svmstudio.analysis.search.remarks import remarks
from svmstudio.analysis.search.study import Study
from svmstudio.analysis.search.table import as_csv
from svmstudio.analysis.search.value_lists import read_values, write_values
from svmstudio.analysis.validation import Validation
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.settings import settings_of
from svmstudio.core.tasks import Cancelled, Task
from svmstudio.data.samples.shapes import Sample
from svmstudio.data.table.dataset import Dataset
from svmstudio.learners.learner import Recipe
from svmstudio.learners.registry import LEARNERS

THREE, FOLDS = Validation(folds=3, seed=7), StratifiedKFold(3, shuffle=True, random_state=7)
MOONS = Sample().dataset()


def recipe(name, **settings):
    return Recipe(LEARNERS[name](**settings), scale="standard")


def uneven(classes):
    """Unequal scales and gaps, so that preparing outside the folds would show."""
    points, labels = datasets.make_classification(
        150, 4, n_informative=4, n_redundant=0, n_classes=classes, flip_y=0.1, random_state=3
    )
    points *= [1, 10, 100, 0.1]
    points[::9, 1] = np.nan
    return points, labels, Dataset.from_points(points, labels, list("abc"[:classes]))


def peer(estimator, grid, metric):
    steps = [("fill", SimpleImputer()), ("scale", StandardScaler()), ("model", estimator)]
    named = {f"model__{name}": list(values) for name, values in grid.items()}
    return GridSearchCV(Pipeline(steps), named, scoring=metric, cv=FOLDS, return_train_score=True)


def codes(result):
    return {notice.code: notice for notice in remarks(result)}


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(
    ("name", "estimator", "listed", "metric", "classes"),
    [
        ("logistic", LogisticRegression(), {}, "roc_auc", 2),
        ("qda", QuadraticDiscriminantAnalysis(), {}, "f1_macro", 3),
        ("naive_bayes", GaussianNB(), {}, "average_precision", 2),
        ("knn", KNeighborsClassifier(), {"weights": ("uniform", "distance")}, "accuracy", 3),
        (
            "tree",
            DecisionTreeClassifier(random_state=0),
            {"max_depth": (2, None), "min_samples_leaf": (1, 9), "max_features": (1, 0.5, "sqrt")},
            "balanced_accuracy",
            2,
        ),
        (
            "mlp",
            MLPClassifier(random_state=0),
            {"hidden_layer_sizes": (5, (8, 4)), "alpha": (0.1,)},
            "accuracy",
            2,
        ),
    ],
)
def test_cells_match_grid_search_cv(name, estimator, listed, metric, classes):
    points, labels, rows = uneven(classes)
    plan, validation = Plan(listed, refine=False), replace(THREE, metric=metric)
    result = search(rows, recipe(name), plan=plan, validation=validation)
    grid = result.first.values
    assert all(set(grid[key]) == set(values) for key, values in listed.items())
    found = peer(estimator, grid | listed, metric).fit(points, labels).cv_results_
    assert len(found["params"]) == len(result.cells) > 1
    for place, values in enumerate(found["params"]):
        cell = result.by_setting[tuple(values[f"model__{key}"] for key in grid)]
        assert cell.score == pytest.approx(found["mean_test_score"][place])
        assert cell.training_score == pytest.approx(found["mean_train_score"][place])
    assert result.winner.score == pytest.approx(found["mean_test_score"].max())


def test_nested_scores_match_scikit_learns_and_the_learning_curve_ends_at_the_cell():
    points, labels, rows = uneven(2)
    listed, validation = {"n_neighbors": (3, 15)}, replace(THREE, metric="roc_auc")
    study = Study.of(rows, recipe("knn"), Plan(listed, refine=False), validation)
    inner = peer(KNeighborsClassifier(), listed, "roc_auc")
    outer = StratifiedKFold(5, shuffle=True, random_state=7)
    expected = cross_val_score(inner, points, labels, scoring="roc_auc", cv=outer)
    assert nested(study, Task()).scores == pytest.approx(expected)
    cell = search(rows, study.recipe, plan=study.plan, validation=validation).by_setting[(15,)]
    fewest, *_, whole = learning_curve(study, cell.setting, Task()).values()
    assert (whole, fewest.scored) == (cell, False)


def test_the_scaling_can_be_an_axis():
    rows, fixed = uneven(2)[2], {"n_neighbors": (5,)}
    both = search(rows, recipe("knn"), plan=Plan(fixed | {"scale": ("none", "standard")}))
    for scale in ("none", "standard"):
        alone = search(rows, recipe("knn").changed(scale=scale), plan=Plan(fixed))
        assert both.by_setting[5, scale].score == alone.winner.score
    assert both.winner.setting == (5, "standard")


def test_the_number_of_columns_can_be_an_axis():
    fixed = {"n_neighbors": (5,)}
    both = search(MOONS, recipe("knn"), plan=Plan(fixed | {"select": (1, 2)}))
    for count in (1, 2):
        alone = search(MOONS, recipe("knn").changed(select=count), plan=Plan(fixed))
        assert both.by_setting[5, count].score == alone.winner.score
    assert both.by_setting[5, 1].score < both.by_setting[5, 2].score


def test_more_neighbours_than_rows_cost_only_their_cell_and_are_not_tried_unasked():
    plan = Plan({"n_neighbors": (3, 500)}, refine=False)
    result = search(MOONS, recipe("knn"), plan=plan, validation=THREE)
    assert result.winner.setting == (3,)
    assert "cannot have 500 neighbours" in codes(result)["cells_failed"].message
    few = search(MOONS.take(np.arange(0, len(MOONS), 7)), recipe("knn"), validation=THREE)
    assert all(cell.scored for cell in few.cells)


def test_ties_go_to_the_smoother_model_whichever_way_a_setting_runs():
    rows = Dataset.from_points(np.r_[:30, 100:130][:, None] * 1.0, np.repeat([0, 1], 30), "ab")
    plan = Plan({"max_depth": (None, 2, 5), "min_samples_leaf": (1, 4)}, refine=False)
    result = with_logistic(search(rows, recipe("tree"), plan=plan, validation=THREE), Task())
    assert {cell.score for cell in result.cells} == {1}
    assert str(result.winner.setting) == "depth = 2, rows in a leaf = 4"
    assert codes(result)["baseline_better"].fix.changes["learner"].name == "logistic"
    assert as_csv(result).splitlines()[-1].startswith("none,1,1.0,")


def test_whole_numbers_are_widened_and_refined_as_whole_numbers():
    plan = Plan({"n_neighbors": (30, 60)})
    result = search(MOONS, recipe("knn"), plan=plan, validation=THREE)
    assert {type(k) for (k,) in result.by_setting} == {int}
    assert result.winner.setting[0] < 30
    finer = refine_within(result, {"n_neighbors": (math.log10(30), math.log10(60))}, Task())
    assert finer.grids[-1].values == {"n_neighbors": (30, 36, 42, 50, 60)}


def test_an_axis_ends_at_a_word_at_a_logarithmic_zero_and_with_its_slider():
    depth = Axis.of(LEARNERS["tree"](), "max_depth", (None, 8, 2))
    assert (depth.values, depth.beyond(True), depth.beyond(False)) == ((2, 8, None), None, 1)
    assert depth.around(None).values == (8, None)
    assert depth.around(8).values == (2, 4, 8, None)
    assert depth.place(None) > depth.place(8)
    penalty = Axis.of(LEARNERS["qda"](), "reg_param", (0, 0.01, 0.5))
    assert (penalty.beyond(False), penalty.beyond(True)) == (None, 1.0)
    assert penalty.place(0.0) < penalty.place(0.01)
    shrinkage = Axis.of(LEARNERS["lda"](), "shrinkage", (0.2, 0.4))
    assert (shrinkage.beyond(False), shrinkage.around(0.2).values) == (0.0, (0.2, 0.3, 0.4))


@pytest.mark.parametrize("name", LEARNERS)
def test_declared_values_can_be_typed(name):
    for key, setting in settings_of(learner := LEARNERS[name]()).items():
        if setting.tried:
            assert read_values(learner, key, write_values(setting, setting.tried)) == setting.tried


@pytest.mark.parametrize(
    ("name", "key", "text", "values"),
    [
        ("mlp", "hidden_layer_sizes", "10,50", (10, 50)),
        ("mlp", "hidden_layer_sizes", "(10,),(50, 20),5x5", (10, (50, 20), (5, 5))),
        ("tree", "max_depth", "2 4; None", (2, 4, None)),
        ("knn", "n_neighbors", "3 to 6", (3, 4, 5, 6)),
        ("lda", "shrinkage", "auto,0.5", ("auto", 0.5)),
        ("lda", "shrinkage", "0 to 0.8", (0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8)),
        (
            "svm",
            "kernel",
            "rbf + linear,poly(degree=2, coef0=1)",
            ("rbf + linear", "poly(degree=2, coef0=1)"),
        ),
    ],
)
def test_lists_as_they_are_typed(name, key, text, values):
    assert read_values(LEARNERS[name](), key, text) == values


def test_a_count_and_an_equal_share_are_not_merged():
    with pytest.raises(SVMStudioError, match=r"both 1 and 1\.0"):
        read_values(LEARNERS["tree"](), "max_features", "1,1.0")


def test_a_search_is_cancelled_in_mid_fit():
    task = Task(lambda fraction, so_far: threading.Timer(0.2, task.cancel).start())
    endless = recipe("mlp", max_iter=100_000, n_iter_no_change=100_000)
    with pytest.raises(Cancelled):
        search(MOONS, endless, task, validation=THREE)
