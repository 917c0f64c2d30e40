"""Inputs on which SVM tools are known to hang, crash or mislead."""

import math
from fractions import Fraction

import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer, make_moons
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import scale

from svmstudio import SVMClassifier, SVMStudioError

MOONS = make_moons(200, noise=0.25, random_state=0)


def column(*values):
    return np.array(values, float)[:, None]


def test_a_cubic_on_thousands_is_solved():
    x = column(1000, 2000, 3000, 4000)
    model = SVMClassifier(kernel="poly", gamma=1, coef0=1).fit(x, [0, 1, 0, 1])
    assert model.status_ == "optimal"
    assert (model.decision_function(x) * [-1, 1, -1, 1] >= 1 - 1e-3).all()


def test_a_homogeneous_cubic_on_thousands_is_solved():
    x = column(1000, 2000, 3000, 4000)
    model = SVMClassifier(kernel="poly", gamma=1).fit(x, [0, 1, 0, 1])
    assert model.status_ == "optimal"
    np.testing.assert_allclose(model.decision_function(x), -1 + 2 * np.array([0, 7, 26, 63]) / 63)


def test_a_problem_beyond_float64_stops_early_and_advises_scaling():
    with pytest.warns(ConvergenceWarning, match="Scale the columns"):
        model = SVMClassifier(kernel="poly", gamma=1).fit(*load_breast_cancer(return_X_y=True))
    assert model.status_ == "stopped_early"


@pytest.mark.parametrize("cost", [1e6, 1e10])
def test_a_huge_cost(cost):
    x = column(0, 1, 2, 3)
    model = SVMClassifier(kernel="linear", C=cost).fit(x, [0, 1, 0, 1])
    assert model.status_ == "optimal"
    np.testing.assert_allclose(model.decision_function(x), [-1, -1 / 3, 1 / 3, 1], atol=1e-5)


@pytest.mark.parametrize("kernel", ["rbf", "linear", "poly", "thin_plate"])
def test_equal_points_with_opposite_labels(kernel):
    model = SVMClassifier(kernel=kernel).fit(column(1, 1), [0, 1])
    assert model.dual_coef_.tolist() == [[-1, 1]]
    assert model.decision_function(column(1, 5)).tolist() == [0, 0]
    assert "equal to a point with another label" in model.notices_[0]
    with pytest.raises(SVMStudioError, match="not separable: 2 points are equal"):
        model.set_params(C=math.inf).fit(column(1, 1), [0, 1])


def test_overlapping_hulls_are_shown_by_a_common_point():
    with pytest.raises(SVMStudioError, match=r"point \(1, 1\) lies in both their convex hulls"):
        SVMClassifier(kernel="linear", C=math.inf).fit(
            [[0, 0], [2, 2], [0, 2], [2, 0]], [0, 0, 1, 1]
        )


@pytest.mark.parametrize("gap", [1.0, 1e-4, 1e-9])
def test_a_thin_margin_beside_a_wide_column_is_still_found(gap):
    rng = np.random.default_rng(0)
    signs = np.resize([-1, 1], 60)
    points = np.column_stack([rng.normal(size=60) * 1e4, signs * gap * rng.uniform(1, 2, 60)])
    model = SVMClassifier(kernel="linear", C=math.inf).fit(points, signs)
    assert model.status_ == "optimal"
    assert (signs * model.decision_function(points)).min() == pytest.approx(1)


def test_a_margin_too_thin_for_float64_is_not_guessed_at():
    with pytest.raises(SVMStudioError, match="not separable within float64"):
        SVMClassifier(gamma=0.05, C=math.inf).fit(*MOONS)


def test_one_class():
    with pytest.raises(SVMStudioError, match="only one class"):
        SVMClassifier().fit(column(0, 1), [1, 1])


def test_too_few_rows_to_calibrate():
    x = column(*range(6))
    with pytest.warns(UserWarning, match="Too few rows to calibrate"):
        model = SVMClassifier(C=10, probability=True).fit(x, [0, 0, 0, 0, 0, 1])
    assert model.predict(x)[5] == 1
    with pytest.raises(SVMStudioError, match="Too few rows to calibrate"):
        model.predict_proba(x)


@pytest.mark.parametrize("labels", [[2, 10], ["2", "10"], np.array(["2", "10"], object)])
def test_labels_that_read_as_numbers_sort_as_numbers(labels, recwarn):
    model = SVMClassifier().fit(column(0, 2), labels)
    assert any("sort them as text" in str(w.message) for w in recwarn) == isinstance(labels[0], str)
    assert list(model.classes_) == list(labels)
    assert model.decision_function(column(2))[0] > 0


def test_a_tie_of_votes_has_one_winner():
    points = [[0, 0], [4, 0], [0, 3], [1, 5], [5, 2], [6, 6]]
    model = SVMClassifier(kernel="linear", C=10).fit(points, list("AABBCC"))
    scores = model.decision_function([[2.9, 1.7]])
    assert scores.round().tolist() == [[1, 1, 1]]
    assert (model.predict([[2.9, 1.7]])[0], scores.argmax()) == ("C", 2)


def test_a_weight_of_zero_keeps_the_row_numbers():
    model = SVMClassifier(kernel="linear", C=10).fit(column(0, 1, 2, 3), [0, 0, 1, 1], [0, 1, 1, 1])
    assert model.support_.tolist() == [1, 2]


def test_timestamps():
    x = 1.7e9 + column(*range(6))
    model = SVMClassifier(kernel="linear").fit(x, [0, 0, 0, 1, 1, 1])
    np.testing.assert_allclose(model.decision_function(x), np.arange(6) - 2.5, atol=1e-6)


@pytest.mark.parametrize("kernel", ["linear", "rbf", "laplace", "thin_plate", "rbf + linear"])
def test_an_offset_changes_nothing(kernel):
    points = np.round(MOONS[0] * 64) / 64
    near = SVMClassifier(kernel=kernel, tol=1e-7).fit(points, MOONS[1])
    far = SVMClassifier(kernel=kernel, tol=1e-7).fit(points + 2.0**31, MOONS[1])
    expected = near.decision_function(points)
    np.testing.assert_allclose(far.decision_function(points + 2.0**31), expected, atol=1e-5)


def test_a_cubic_on_years_is_optimal_by_exact_arithmetic():
    points, signs = MOONS[0] + 2000, 2 * MOONS[1] - 1
    model = SVMClassifier(kernel="poly", gamma=1, coef0=1).fit(points, signs)
    exact = np.vectorize(Fraction)
    vectors, beta = exact(points[model.support_]), exact(model.dual_coef_[0])
    beta[0] -= beta.sum()
    dual = np.abs(beta).sum() - beta @ (vectors @ vectors.T + 1) ** 3 @ beta / 2
    normal = model._model.machines[0].normal
    primal = normal @ normal / 2 + np.maximum(1 - signs * model.decision_function(points), 0).sum()
    assert model.status_ == "optimal"
    assert primal == pytest.approx(float(dual), rel=1e-4)


@pytest.mark.parametrize("loss", ["hinge", "squared_hinge", "logistic"])
def test_an_indefinite_kernel_ends_and_claims_nothing(loss):
    model = SVMClassifier(kernel="sigmoid", gamma=2, coef0=-1, C=100, loss=loss).fit(*MOONS)
    assert (model.status_, model.duality_gap_) == ("stationary", None)
    assert "not positive semi-definite" in model.notices_[0]


def test_thin_plate_is_convex_by_default_and_warns_of_a_small_sigma():
    points, (fresh, truth) = scale(MOONS[0]), make_moons(500, noise=0.25, random_state=1)
    model = SVMClassifier(kernel="thin_plate", C=100).fit(points, MOONS[1])
    assert model.status_ == "optimal"
    assert model.score(scale(fresh), truth) > 0.9
    with pytest.warns(UserWarning, match="twice the data's diameter"):
        assert model.set_params(gamma=1).fit(points, MOONS[1]).status_ == "stationary"


@pytest.mark.parametrize("kernel", ["exp(1000*linear)", "poly(gamma=1e9, degree=50)", "log(x1)"])
def test_an_overflow_is_an_error(kernel):
    with pytest.raises(SVMStudioError, match="overflows"):
        SVMClassifier(kernel=kernel).fit(*MOONS)


def test_a_prediction_that_overflows_is_an_error():
    with pytest.raises(SVMStudioError, match=r"overflows .* row 2"):
        SVMClassifier(kernel="exp(linear)").fit(*MOONS).predict([[0, 0], [1e5, 1e5]])


def test_a_prediction_too_large_to_be_summed_is_an_error():
    model = SVMClassifier(kernel="linear").fit(column(0, 1), [0, 1])
    with pytest.raises(SVMStudioError, match=r"overflows .* row 2"):
        model.predict(column(1e150, 1e305))


def test_a_budget_that_covers_the_smaller_class_gives_a_constant():
    model = SVMClassifier(budget=4).fit(column(0, 1, 2, 3, 4), [0, 1, 0, 1, 0])
    assert model.decision_function(column(1, 9)).tolist() == [-1, -1]


def test_a_loose_tolerance_cannot_pass_off_nothing_as_optimal():
    assert (
        SVMClassifier(tol=50).fit(*make_moons(600, noise=0.3, random_state=0)).duality_gap_ < 0.01
    )
