"""Choosing columns: the figures of a SelectKBest pipeline, and no leak on noise."""

import json
import runpy
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_selection import SelectKBest, f_classif
from sklearn.impute import SimpleImputer
from sklearn.metrics import balanced_accuracy_score, roc_auc_score
from sklearn.model_selection import (
    GridSearchCV,
    StratifiedKFold,
    cross_val_predict,
    cross_val_score,
)
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from svmstudio.analysis.column_curve import column_curve
from svmstudio.analysis.compare.folds import Entrant
from svmstudio.analysis.compare.leaderboard import compare
from svmstudio.analysis.diagnose import diagnose_fit
from svmstudio.analysis.evaluate import cross_validate
from svmstudio.analysis.metrics import measure
from svmstudio.analysis.search import Plan, search
from svmstudio.analysis.unseen import Tester
from svmstudio.analysis.validation import Validation
from svmstudio.cli import main
from svmstudio.core.tasks import Task
from svmstudio.data.ranking import ranked_columns
from svmstudio.data.read.files import read_file
from svmstudio.data.table.dataset import Column, Dataset
from svmstudio.learners.fit import fit
from svmstudio.learners.learner import Recipe
from svmstudio.learners.svm.calibrate import platt
from svmstudio.learners.svm.learner import SVM
from svmstudio.storage.exports.command_text import fit_command
from svmstudio.storage.exports.script_text import sklearn_script
from svmstudio.storage.model.saved import SavedModel

RECIPE = Recipe(SVM(kernel="linear", tol=1e-6), scale="standard", select=3)
PLAN, FOLDS = Validation(folds=5), StratifiedKFold(5, shuffle=True, random_state=0)


def made(columns, signal=0.0, rows=80, classes=2):
    """The first three columns carry the signal."""
    points, labels = (
        np.random.default_rng(1).normal(size=(rows, columns)),
        np.arange(rows) % classes,
    )
    points[:, :3] += signal * labels[:, None]
    return points, labels, Dataset.from_points(points, labels, "abc"[:classes])


def peer(count=3):
    return make_pipeline(
        StandardScaler(), SelectKBest(f_classif, k=count), SVC(kernel="linear", tol=1e-6)
    )


def scores_on_every_path(dataset, recipe):
    plan = Plan({"C": (1.0,)}, refine=False)
    return [
        Tester(dataset, PLAN).score(recipe, Task()).value,
        measure(cross_validate(dataset, recipe, PLAN).model).balanced_accuracy.value,
        search(dataset, recipe, plan=plan, validation=PLAN).winner.score,
        compare(dataset, [Entrant("svm", recipe)], PLAN, Task()).rows[0].score,
    ]


def test_columns_rank_by_f_with_gaps_and_weights():
    points, labels, _ = made(30, 0.5, classes=3)
    points[::7, ::2], weights = np.nan, 1 + np.arange(80) % 4
    filled = SimpleImputer().fit_transform(points.repeat(weights, axis=0))
    expected = np.argsort(-f_classif(filled, labels.repeat(weights))[0])
    points[:, 4] += 1.7e9
    dataset = Dataset.from_points(np.column_stack([points, np.ones(80)]), labels, "abc", weights)
    assert ranked_columns(dataset, None) == [f"x{i + 1}" for i in expected]


def test_a_category_counts_as_one_column():
    _, labels, dataset = made(5)
    town = Column("town", (labels + 2.0 * (np.arange(80) % 3 == 0)), "category", tuple("pqrs"))
    dataset = replace(dataset, columns=(*dataset.columns, town))
    preparation = fit(dataset, RECIPE.changed(select=1)).model.preparation
    assert (preparation.feature_names, preparation.width) == (("town",), 4)


def test_every_path_matches_a_pipeline():
    points, labels, dataset = made(40, 0.8)
    expected = cross_val_score(peer(), points, labels, cv=FOLDS, scoring="balanced_accuracy")
    assert scores_on_every_path(dataset, RECIPE) == pytest.approx([expected.mean()] * 4)


def test_auto_is_a_search_inside_each_fold():
    def merit(model, points, labels):
        f = model.decision_function(points)
        return round(balanced_accuracy_score(labels, f > 0) + roc_auc_score(labels, f), 10)

    points, labels, dataset = made(6, 0.8)
    searching = GridSearchCV(peer(), {"selectkbest__k": [1, 2, 3, 5, 6]}, scoring=merit, cv=FOLDS)
    expected = cross_val_score(searching, points, labels, cv=FOLDS, scoring="balanced_accuracy")
    found = scores_on_every_path(dataset, RECIPE.changed(select="auto"))
    assert found == pytest.approx([expected.mean()] * 4)


@pytest.mark.parametrize("select", [20, "auto"])
def test_noise_scores_near_chance(select):
    points, labels, dataset = made(1500)
    leaking = SelectKBest(f_classif, k=20).fit_transform(points, labels)
    assert cross_val_score(SVC(kernel="linear"), leaking, labels, cv=FOLDS).mean() > 0.8
    recipe = RECIPE.changed(select=select, tol=1e-3)
    assert scores_on_every_path(dataset, recipe) == pytest.approx([0.5] * 4, abs=0.15)


def test_calibration_chooses_its_own_columns():
    points, labels, dataset = made(300, 1.2)
    f = cross_val_predict(peer(10), points, labels, cv=FOLDS, method="decision_function")
    model = fit(dataset, RECIPE.changed(select=10, probability=True)).model
    expected = platt(f, 2.0 * labels - 1, np.ones(80), Task())
    assert model.sigmoids[0] == pytest.approx(expected, abs=1e-3)


def test_a_threshold_is_chosen_on_scores_that_chose_their_own_columns():
    points, labels, dataset = made(300)
    f = cross_val_predict(peer(10), points, labels, cv=FOLDS, method="decision_function")
    model = fit(dataset, RECIPE.changed(select=10, threshold="top:0.25"), PLAN).model
    assert np.count_nonzero(f > model.threshold) == 20


def test_the_curve_and_how_often_each_column_is_chosen():
    points, labels, dataset = made(12, 0.6)
    curve = column_curve(cross_validate(dataset, RECIPE, PLAN), dataset, Task())
    assert curve.counts == (1, 2, 3, 5, 10, 12)
    expected = [cross_val_score(peer(k), points, labels, cv=FOLDS).mean() for k in curve.counts]
    assert curve.scores == pytest.approx(expected)
    folds = FOLDS.split(points, labels)
    times = sum(SelectKBest(k=3).fit(points[k], labels[k]).get_support() for k, _ in folds)
    assert dict(curve.chosen) == {f"x{i + 1}": n for i, n in enumerate(times) if n}


def test_a_wide_table_is_offered_the_choice():
    dataset, every = made(200, rows=20)[2], RECIPE.changed(select=None)
    (offer,) = (n for n in diagnose_fit(dataset, every, fit(dataset, every)) if "wide" in n.code)
    recipe = every.changed(**offer.fix.changes)
    assert recipe.select == 20
    assert not any("wide" in n.code for n in diagnose_fit(dataset, recipe, fit(dataset, recipe)))


@pytest.fixture
def frame():
    points, labels, _ = made(8, 1.5, rows=28)
    return pd.DataFrame(points.round(3), columns=list("abcdefgh")).assign(label=labels)


def test_the_saved_model_asks_only_for_its_columns(frame, tmp_path, capsys):
    frame.to_csv(data := tmp_path / "all.csv", index=False)
    frame[["c", "a", "b", "label"]].to_csv(few := tmp_path / "few.csv", index=False)
    model = str(tmp_path / "m.svmmodel")
    assert main(["fit", str(data), "--select", "3", "-o", model, "--json"]) == 0
    fitted = json.loads(capsys.readouterr().out)
    assert fitted["features"] == ["a", "b", "c"]
    assert main(["predict", model, str(few), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["accuracy"] == fitted["train_accuracy"]


@pytest.mark.parametrize("with_category", [False, True])
def test_the_script_and_the_command_choose_again(frame, tmp_path, with_category):
    if with_category:
        frame["d"] = np.where(frame["label"], np.resize(["x", "y", "x"], 28), "z")
        frame.loc[1, "d"] = "z"
        frame["e"] = np.resize(["p", "q", "r"], 28)
    frame.to_csv(data := tmp_path / "all.csv", index=False)
    table = read_file(data)
    saved = SavedModel.of(fit(table.dataset(), RECIPE), "label", table)
    assert "--select 3" in fit_command(saved, data, table)
    searched = replace(saved, recipe=replace(RECIPE, select="auto"))
    assert fit_command(searched, data, table, Validation(2, 7)).endswith("--folds 2 --seed 7")
    (script := tmp_path / "again.py").write_text(sklearn_script(saved, data, table))
    found, model = runpy.run_path(str(script)), saved.model
    assert isinstance(found["model"][1], SelectKBest)
    own = model.scores(model.preparation.apply(table.dataset().columns))
    assert found["model"].decision_function(found["X"]) == pytest.approx(own, abs=1e-3)
