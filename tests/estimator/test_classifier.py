"""SVMClassifier beside scikit-learn and the published tables."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import load_breast_cancer, load_iris, load_svmlight_file, make_moons
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.model_selection import StratifiedKFold
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import parametrize_with_checks

from svmstudio import SVMClassifier, SVMStudioError

MOONS = make_moons(300, noise=0.3, random_state=0)
IRIS = load_iris(return_X_y=True)


@parametrize_with_checks(
    [
        SVMClassifier(),
        SVMClassifier(kernel="linear", loss="logistic"),
        SVMClassifier(kernel="precomputed"),
    ]
)
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


@pytest.mark.parametrize("data", [MOONS, IRIS], ids=["moons", "iris"])
@pytest.mark.parametrize("class_weight", [None, "balanced", {0: 3.0, 1: 0.5}])
@pytest.mark.parametrize(
    "settings",
    [
        {"kernel": "linear", "C": 3.0},
        {"kernel": "poly", "gamma": 0.2, "coef0": 1.0},
        {"kernel": "poly", "gamma": 0.2, "degree": 2},
        {"kernel": "rbf", "gamma": 2.0, "C": 10.0},
        {"kernel": "sigmoid", "gamma": 0.01, "coef0": -1.0, "C": 10.0},
    ],
    ids=lambda settings: settings["kernel"],
)
def test_decision_values_agree_with_svc(data, class_weight, settings):
    points, labels = data[0][20:] - data[0].mean(axis=0), data[1][20:]
    ours, theirs = (
        kind(class_weight=class_weight, tol=1e-7, **settings).fit(points, labels)
        for kind in (SVMClassifier, SVC)
    )
    expected = theirs.decision_function(points)
    if len(ours.classes_) == 2:
        intercept = intercept_by_the_rule(theirs, points, labels)
        expected += intercept - theirs.intercept_
        np.testing.assert_allclose(ours.intercept_, intercept, atol=1e-3)
        assert ours.dual_coef_.shape == (1, len(ours.support_))
    np.testing.assert_allclose(ours.decision_function(points), expected, atol=1e-3)


def intercept_by_the_rule(svc, points, labels):
    """With no free support vector, the middle of b's range.

    SVC takes an α that is 1e-15 from its bound for a free one, and so gives an end of the range.
    """
    alpha, signs = np.zeros(len(labels)), 2 * labels - 1
    alpha[svc.support_] = np.abs(svc.dual_coef_[0])
    at_zero, at_cost = alpha < 1e-12, alpha > svc.C * svc.class_weight_[labels] - 1e-12
    if not (at_zero | at_cost).all():
        return svc.intercept_
    on_margin_at = signs - svc.decision_function(points) + svc.intercept_
    from_below = at_zero == (signs > 0)
    return (on_margin_at[from_below].max() + on_margin_at[~from_below].min()) / 2


def test_one_against_all_agrees_with_scikit_learn():
    ours = SVMClassifier(gamma=0.5, multiclass="ova").fit(*IRIS)
    theirs = OneVsRestClassifier(SVC(gamma=0.5, tol=1e-7)).fit(*IRIS)
    expected = theirs.decision_function(IRIS[0])
    np.testing.assert_allclose(ours.decision_function(IRIS[0]), expected, atol=1e-4)


def test_linear_logistic_loss_is_logistic_regression():
    ours = SVMClassifier(kernel="linear", loss="logistic", C=4).fit(*MOONS)
    theirs = LogisticRegression(C=4, tol=1e-12).fit(*MOONS)
    np.testing.assert_allclose(
        ours.predict_proba(MOONS[0]), theirs.predict_proba(MOONS[0]), atol=1e-5
    )


def test_platt_scaling_agrees_with_scikit_learn():
    ours = SVMClassifier(gamma=1.0, probability=True).fit(*MOONS)
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    theirs = CalibratedClassifierCV(SVC(gamma=1.0, tol=1e-7), cv=folds, ensemble=False).fit(*MOONS)
    np.testing.assert_allclose(
        ours.predict_proba(MOONS[0]), theirs.predict_proba(MOONS[0]), atol=1e-3
    )


def test_one_against_all_probabilities_agree_with_scikit_learn():
    ours = SVMClassifier(gamma=0.5, multiclass="ova", probability=True).fit(*IRIS)
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    each = CalibratedClassifierCV(SVC(gamma=0.5, tol=1e-7), cv=folds, ensemble=False)
    expected = OneVsRestClassifier(each).fit(*IRIS).predict_proba(IRIS[0])
    np.testing.assert_allclose(ours.predict_proba(IRIS[0]), expected, atol=1e-3)


def test_coupled_probabilities_are_near_the_true_ones():
    rng = np.random.default_rng(0)
    centres = np.array([[0, 0], [2, 0], [0, 2], [2, 2.0]])
    labels = rng.integers(0, 4, 3000)
    points = centres[labels] + rng.normal(size=(3000, 2))
    truth = np.exp(-np.square(points[1000:, None] - centres).sum(axis=2) / 2)
    truth /= truth.sum(axis=1, keepdims=True)
    model = SVMClassifier(kernel="linear", loss="squared_hinge")
    model.set_params(probability=True).fit(points[:1000], labels[:1000])
    found = model.predict_proba(points[1000:])
    np.testing.assert_allclose(found.sum(axis=1), 1)
    assert np.abs(found - truth).mean() < 0.04
    assert log_loss(labels[1000:], found) < log_loss(labels[1000:], truth) + 0.03


@pytest.mark.parametrize(
    ("settings", "training_error", "test_error"),
    [
        ({"kernel": "linear", "C": 10_000}, 0.270, 0.2877),
        ({"kernel": "linear", "C": 0.01}, 0.260, 0.2999),
        ({"kernel": "poly", "degree": 4, "gamma": 1, "coef0": 1}, 0.180, 0.2455),
        ({"kernel": "rbf", "gamma": 1}, 0.160, 0.2182),
    ],
)
def test_the_mixture_example_of_esl(shared_data, settings, training_error, test_error):
    rows = pd.read_csv(shared_data / "published" / "esl_mixture.csv")
    lattice = pd.read_csv(shared_data / "published" / "esl_mixture_lattice.csv")
    model = SVMClassifier(**settings).fit(rows[["x1", "x2"]], rows.y)
    wrong = np.where(model.predict(lattice[["x1", "x2"]]) == 1, 1 - lattice.prob, lattice.prob)
    assert 1 - model.score(rows[["x1", "x2"]], rows.y) == pytest.approx(training_error)
    assert lattice.marginal @ wrong == pytest.approx(test_error, abs=5e-4)


def test_the_least_slack_of_a_line_on_the_mixture(shared_data):
    rows = pd.read_csv(shared_data / "published" / "esl_mixture.csv")
    with pytest.raises(SVMStudioError, match=r"122\.98"):
        SVMClassifier(kernel="linear", budget=100).fit(rows[["x1", "x2"]], rows.y)


def test_heart_scale_as_libsvm_solves_it(shared_data):
    sparse, labels = load_svmlight_file(shared_data / "published" / "heart_scale")
    points = sparse.toarray()
    model = SVMClassifier(gamma=1 / 13).fit(points, labels)
    beta = model.dual_coef_[0]
    outputs = model.decision_function(points[model.support_]) - model.intercept_
    assert np.abs(beta).sum() - beta @ outputs / 2 == pytest.approx(100.8773, abs=1e-4)
    assert (len(beta), np.count_nonzero(np.abs(beta) == 1)) == (132, 107)
    assert np.count_nonzero(model.predict(points) == labels) == 234


def test_raw_breast_cancer_reaches_its_optimum():
    points, labels = load_breast_cancer(return_X_y=True)
    model = SVMClassifier(kernel="linear", C=100).fit(points, labels)
    normal = model.dual_coef_[0] @ points[model.support_]
    slack = np.maximum(1 - (2 * labels - 1) * model.decision_function(points), 0)
    assert normal @ normal / 2 + 100 * slack.sum() == pytest.approx(2892.09, abs=0.01)
    assert model.status_ == "optimal"


@pytest.mark.parametrize(
    "settings",
    [
        {"C": 0},
        {"C": float("nan")},
        {"gamma": "usual"},
        {"nu": 1.5},
        {"max_iter": 0.5},
        {"cache_size": 0},
        {"decision_function_shape": "ova"},
        {"loss": "logistic", "nu": 0.5},
        {"budget": 3, "nu": 0.5},
        {"degree": 2.5},
        {"loss": "l2"},
        {"multiclass": "ovr"},
        {"budget": -1},
        {"tol": 0},
        {"kernel": 3},
        {"class_weight": {0: -1}},
        {"class_weight": (1, 5)},
        {"class_weight": np.array([1, 5])},
        {"gamma": np.array([0.1, 1])},
        {"loss": "logistic", "budget": 3},
        {"C": float("inf"), "loss": "logistic"},
    ],
    ids=str,
)
def test_a_wrong_setting_is_named(settings):
    with pytest.raises(SVMStudioError, match=f"^{next(iter(settings))} must be"):
        SVMClassifier(**settings).fit(*MOONS)


def test_a_weight_for_an_unknown_class_is_refused():
    with pytest.raises(SVMStudioError, match=r"weight is given for .*7"):
        SVMClassifier(class_weight={7: 2.0}).fit(*MOONS)


def test_a_warm_model_survives_pickling_and_later_changes_to_its_data():
    points = MOONS[0].copy()
    model = SVMClassifier(warm_start=True).fit(points, MOONS[1])
    before = model.decision_function(MOONS[0])
    points += 1
    copy = pickle.loads(pickle.dumps(model))
    np.testing.assert_array_equal(copy.decision_function(MOONS[0]), before)
    np.testing.assert_allclose(copy.fit(*MOONS).decision_function(MOONS[0]), before, atol=1e-6)
