import math
import subprocess
import sys

import numpy as np
import pytest
from sklearn.datasets import make_blobs, make_moons
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from svmstudio.data.table.dataset import NO_LABEL, Dataset
from svmstudio.learners.fit import fit
from svmstudio.learners.learner import Status
from svmstudio.learners.svm.learner import svm_recipe
from svmstudio.learners.svm.solver.dense import Workbench
from svmstudio.learners.svm.solver.effort import Effort
from svmstudio.learners.svm.sweep import sweep
from svmstudio.learners.training import Training

POINTS, LABELS = make_moons(120, noise=0.3, random_state=0)


def test_each_row_is_told_its_part_and_absent_rows_have_none():
    labels, weights = np.append([NO_LABEL, 0], 2 * LABELS), np.append([1, 0], np.ones(120))
    dataset = Dataset.from_points(np.vstack([[[9, 9], [9, 8]], POINTS]), labels, "abc", weights)
    found = fit(dataset, svm_recipe(scale="standard", gamma=1.0, C=2.0))
    peer = make_pipeline(StandardScaler(), SVC(gamma=1, C=2, tol=1e-8)).fit(POINTS, LABELS)
    margins = (2 * LABELS - 1) * peer.decision_function(POINTS)
    assert found.model.classes == ("a", "c")
    assert not found.alpha[:2].any()
    np.testing.assert_allclose(found.slack[2:], np.maximum(1 - margins, 0), atol=1e-4)
    np.testing.assert_array_equal(found.misclassified[2:], margins < 0)
    np.testing.assert_array_equal(found.bound[2:], margins < 1 - 1e-4)
    np.testing.assert_array_equal(found.free[2:], abs(margins - 1) < 1e-4)
    assert found.training_error == np.mean(margins < 0)


def test_the_margin_of_two_points_is_their_distance():
    dataset = Dataset.from_points(np.array([[0, 0], [3, 4.0]]), [0, 1], "ab")
    assert fit(dataset, svm_recipe(kernel="linear", C=math.inf)).margin_width == pytest.approx(5)


@pytest.mark.parametrize("multiclass", ["ovo", "ova"])
def test_the_rows_marked_wrong_are_those_that_the_model_gets_wrong(multiclass):
    points, labels = make_blobs(400, centers=5, cluster_std=3, random_state=0)
    found = fit(Dataset.from_points(points, labels, "abcde"), svm_recipe(multiclass=multiclass))
    np.testing.assert_array_equal(found.misclassified, found.model.predict(points) != labels)


def test_a_budget_reports_the_cost_that_gives_the_same_model():
    dataset = Dataset.from_points(POINTS, LABELS, "ab")
    budgeted = fit(dataset, svm_recipe(budget=30.0))
    costed = fit(dataset, svm_recipe(C=budgeted.cost))
    assert budgeted.total_slack == pytest.approx(30)
    np.testing.assert_allclose(
        budgeted.model.scores(POINTS), costed.model.scores(POINTS), atol=1e-4
    )


@pytest.mark.parametrize(
    ("recipe", "status"),
    [
        (svm_recipe(kernel="linear", C=math.inf), Status.not_separable),
        (svm_recipe(kernel="linear", budget=1.0), Status.infeasible),
        (svm_recipe(budget=500.0), Status.optimal),
        (svm_recipe(kernel="thin_plate", gamma=3.0), Status.stationary),
    ],
)
def test_the_offered_fix_works(recipe, status):
    dataset = Dataset.from_points(POINTS, LABELS, "ab")
    found = fit(dataset, recipe)
    assert found.status is status
    mended = svm_recipe(**vars(recipe) | dict(found.notices[0].fix.changes))
    again = fit(dataset, mended, warm=found)
    assert (again.status, again.notices) == (Status.optimal, ())


@pytest.mark.parametrize("count", [0, 1, 3])
def test_fewer_than_two_classes_is_a_status(count):
    found = fit(Dataset.from_points(POINTS[:count], [1] * count, "ab"), svm_recipe())
    assert (found.status, found.model, len(found.misclassified)) == (
        Status.needs_two_classes,
        None,
        count,
    )


def test_importing_the_fitting_path_loads_nothing_slow():
    code = (
        "import sys, svmstudio.learners.fit, svmstudio.analysis.search;"
        "sys.exit(', '.join({'numba', 'scipy', 'sklearn'} & set(sys.modules)) or None)"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("hold_scale", [False, True])
def test_frames_of_a_drag_follow_the_point_and_the_settled_fit_is_the_cold_one(hold_scale):
    points, labels = make_blobs(200, centers=4, cluster_std=2, random_state=0)
    recipe = svm_recipe(scale="standard", tol=1e-6)
    frame = first = fit(Dataset.from_points(points, labels, "abcd"), recipe)
    for _ in range(3):
        points[np.flatnonzero(first.free)[0]] += 0.3
        dataset = Dataset.from_points(points, labels, "abcd")
        frame = fit(dataset, recipe, warm=frame, deadline=math.inf, hold_scale=hold_scale)
    cold, settled = fit(dataset, recipe), fit(dataset, recipe, warm=frame)
    assert (frame.model.preparation == first.model.preparation) == hold_scale
    np.testing.assert_allclose(frame.slack, cold.slack, atol=0.05 if hold_scale else 1e-4)
    np.testing.assert_allclose(settled.slack, cold.slack, atol=1e-4)


def test_a_threshold_moves_the_predictions_and_leaves_the_scores():
    found = fit(Dataset.from_points(POINTS, LABELS, "ab"), svm_recipe(gamma=1.0, threshold=0.5))
    scores = SVC(gamma=1, tol=1e-8).fit(POINTS, LABELS).decision_function(POINTS)
    np.testing.assert_allclose(found.model.scores(POINTS), scores, atol=1e-4)
    np.testing.assert_array_equal(found.misclassified, (scores > 0.5) != LABELS)


@pytest.mark.parametrize("multiclass", ["ovo", "ova"])
def test_sweeps_that_share_their_distances_equal_separate_fits(multiclass):
    points, labels = make_blobs(300, 20, centers=3, cluster_std=9, random_state=0)
    dataset = Dataset.from_points(points, labels, "abc", np.resize([1.0, 0.5, 2.0], 300))
    bench, training = Workbench(), Training.of_dataset(dataset, svm_recipe())
    for kernel, gamma in (("rbf", 1e-3), ("rbf", 1e-6), ("laplace", 0.02), ("rbf + laplace", 0.01)):
        settings = {"kernel": kernel, "gamma": gamma, "multiclass": multiclass, "tol": 1e-6}
        recipes = [svm_recipe(C=cost, **settings) for cost in (0.1, 10.0, 1e6)]
        trials = sweep(
            training, points[:50] + 1, [r.learner for r in recipes], Effort(1e-6), bench, fold=0
        )
        for trial, recipe in zip(trials, recipes, strict=True):
            alone = fit(dataset, recipe).model
            np.testing.assert_allclose(trial.held_scores, alone.scores(points[:50] + 1), atol=1e-3)
            np.testing.assert_allclose(trial.training_scores, alone.scores(points), atol=1e-3)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("loss", ["hinge", "squared_hinge", "logistic"])
@pytest.mark.parametrize("kernel", ["rbf", "linear"])
def test_a_sweep_equals_separate_fits(kernel, loss, classes):
    points, labels = make_blobs(500, centers=classes, cluster_std=2, random_state=0)
    dataset = Dataset.from_points(points, labels, "abc")
    recipes = [svm_recipe(kernel=kernel, loss=loss, C=cost, tol=1e-6) for cost in (0.1, 3.0, 100.0)]
    training, path = Training.of_dataset(dataset, recipes[0]), [r.learner for r in recipes]
    trials = sweep(training, POINTS, path, Effort(1e-6), Workbench(), fold=0)
    for trial, recipe in zip(trials, recipes, strict=True):
        alone = fit(dataset, recipe).model
        assert trial.converged
        np.testing.assert_allclose(trial.held_scores, alone.scores(POINTS), atol=1e-3)
        np.testing.assert_allclose(trial.training_scores, alone.scores(points), atol=1e-3)
        np.testing.assert_array_equal(trial.training_predictions, alone.predict(points))
