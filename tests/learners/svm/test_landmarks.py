"""The approximate fit is the optimum in its landmarks' span, and says that it is no more."""

import time

import cvxpy as cp
import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.datasets import make_blobs, make_moons
from sklearn.metrics import log_loss
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC

from svmstudio import SVMClassifier
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.tasks import Cancelled, Task
from svmstudio.learners.fit import train
from svmstudio.learners.learner import FitContext, Status
from svmstudio.learners.svm.learner import svm_fit, svm_recipe
from svmstudio.learners.training import Training

LOSSES = {
    "hinge": lambda margins: cp.pos(1 - margins),
    "squared_hinge": lambda margins: cp.square(cp.pos(1 - margins)),
    "logistic": lambda margins: cp.logistic(-margins),
}


def moons(count, seed=0):
    return make_moons(count, noise=0.3, random_state=seed)


def fitted(X, y, context=None, **settings):
    recipe = svm_recipe(**settings)
    training = Training.of_matrix(X, y.astype(np.intp), ("a", "b"), np.ones(len(y)), recipe)
    return train(training, recipe, context)


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize(("count", "cost"), [(150, 1e-3), (150, 300.0), (3200, 2.0)])
@pytest.mark.parametrize("megabytes", [200, 1e-6], ids=["held", "recomputed"])
def test_it_is_the_optimum_in_the_span(loss, count, cost, megabytes):
    (X, y), weights = moons(count), np.random.default_rng(0).integers(0, 4, count)
    settings = {"C": cost, "gamma": 2.0, "loss": loss, "class_weight": {1: 3.0}}
    model = SVMClassifier(landmarks=12, cache_size=megabytes, **settings).fit(X, y, weights)
    landmarks = X[model.landmarks_]
    assert weights[model.landmarks_].all()
    beta, bias = cp.Variable(len(landmarks)), cp.Variable()
    f = rbf_kernel(X, landmarks, gamma=2.0) @ beta + bias
    norm = cp.sum_squares(np.linalg.cholesky(rbf_kernel(landmarks, gamma=2.0)).T @ beta)
    costs = cost * weights * (1 + 2 * y)
    objective = norm / 2 + costs @ LOSSES[loss](cp.multiply(2 * y - 1, f))
    least = cp.Problem(cp.Minimize(objective / cost), [cp.sum(beta) == 0]).solve(cp.CLARABEL)
    beta.value, bias.value = model.landmark_coef_[0], model.intercept_[0]
    assert objective.value / cost == pytest.approx(least, rel=1e-4 if count > 2000 else 1e-6)
    np.testing.assert_allclose(model.decision_function(X), f.value, atol=1e-8)
    assert (model.status_, model.duality_gap_) == ("approximate", None)
    assert "approximate" in model.notices_[0]
    assert not hasattr(model, "support_")


@pytest.mark.parametrize(
    "kernel", ["rbf", "linear", "poly", "laplace", "thin_plate", "rbf + linear", "x1, x2, x1^2"]
)
def test_with_every_row_as_a_landmark_it_is_the_exact_svm(kernel):
    (X, y), new = moons(60), moons(40, seed=1)[0]
    settings = {"kernel": kernel, "C": 10.0, "coef0": 1.0, "tol": 1e-7}
    own, exact = (SVMClassifier(landmarks=n, **settings).fit(X, y) for n in (500, None))
    assert own.status_ == "approximate"
    np.testing.assert_allclose(own.decision_function(new), exact.decision_function(new), atol=2e-3)


def test_many_classes_are_as_in_svc():
    X, y = make_blobs(90, centers=4, cluster_std=2.5, random_state=0)
    settings = {"gamma": 0.2, "decision_function_shape": "ovo", "tol": 1e-6}
    own, peer = SVMClassifier(landmarks=90, **settings).fit(X, y), SVC(**settings).fit(X, y)
    np.testing.assert_allclose(own.decision_function(X), peer.decision_function(X), atol=2e-3)


@pytest.mark.parametrize("multiclass", ["ovo", "ova"])
def test_probabilities_are_as_good_as_the_exact_ones(multiclass):
    X, y = make_blobs(600, centers=3, cluster_std=1.5, random_state=0)
    models = (
        SVMClassifier(landmarks=n, multiclass=multiclass, probability=True) for n in (40, None)
    )
    own, exact = (log_loss(y[300:], m.fit(X[:300], y[:300]).predict_proba(X[300:])) for m in models)
    assert own == pytest.approx(exact, rel=0.03)


@pytest.mark.parametrize("kernel", ["rbf", "linear"])
def test_sparse_rows_give_the_same_model(kernel):
    X, y = moons(200)
    X = np.hstack([X, np.zeros((200, 400))])
    model = SVMClassifier(kernel=kernel, gamma=1.0, landmarks=15)
    dense = model.fit(X, y).decision_function(X)
    sparse = model.fit(csr_array(X), y).decision_function(csr_array(X))
    np.testing.assert_allclose(sparse, dense, atol=1e-3)


def test_a_precomputed_kernel_gives_the_same_model():
    X, y = moons(200)
    usual = SVMClassifier(gamma=1.0, landmarks=15).fit(X, y).decision_function(X)
    values = rbf_kernel(X, gamma=1.0)
    given = SVMClassifier(kernel="precomputed", landmarks=15).fit(values, y)
    np.testing.assert_allclose(given.decision_function(values), usual, atol=1e-3)


def test_timestamps_keep_their_digits():
    X, y = 1.7e9 + np.arange(6.0)[:, None], np.array([0, 0, 0, 1, 1, 1])
    model = SVMClassifier(kernel="linear", landmarks=4).fit(X, y)
    np.testing.assert_allclose(model.decision_function(X), np.arange(6) - 2.5, atol=1e-3)


def test_equal_rows_give_a_constant():
    result = fitted(np.ones((5, 2)), np.array([0, 1, 1, 1, 0]), landmarks=3)
    assert (result.status, result.training_error) == (Status.approximate, 0.4)


def test_a_rare_class_has_landmarks():
    X, y = np.random.default_rng(0).normal(size=(2000, 6)), np.arange(2000) < 20
    assert y[SVMClassifier(landmarks=100).fit(X, y).landmarks_].sum() >= 4


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"C": np.inf}, "hard margin"),
        ({"nu": 0.3}, "ν"),
        ({"budget": 5.0}, "slack budget"),
        ({"kernel": "sigmoid", "gamma": 2.0}, "positive semi-definite"),
        ({"landmarks": 0}, "from 2 to 5,000"),
        ({"C": 1e200}, "overflows"),
    ],
)
def test_what_cannot_apply_is_refused(settings, cause):
    with pytest.raises(SVMStudioError, match=cause):
        SVMClassifier(**{"landmarks": 30, **settings}).fit(*moons(100))


def test_it_has_no_margin_to_show():
    result = fitted(*moons(100), landmarks=10)
    assert result.margin is None
    with pytest.raises(SVMStudioError, match="approximate"):
        svm_fit(result)


def test_a_deadline_leaves_a_model_that_is_still_called_approximate():
    result = fitted(*moons(4000), FitContext(deadline=time.perf_counter()), landmarks=30)
    assert result.status is Status.stopped_early
    assert [notice.code for notice in result.notices] == ["approximate", "stopped_early"]
    assert result.training_error < 0.12


def test_it_can_be_cancelled():
    (task := Task()).cancel()
    with pytest.raises(Cancelled):
        fitted(*moons(100), FitContext(task), landmarks=10)
