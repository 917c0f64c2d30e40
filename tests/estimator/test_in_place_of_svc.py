"""Programs written for SVC and NuSVC give the same with SVMClassifier."""

import pickle

import numpy as np
import pytest
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import load_wine, make_classification, make_moons
from sklearn.ensemble import BaggingClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_selection import RFE
from sklearn.inspection import DecisionBoundaryDisplay
from sklearn.metrics.pairwise import chi2_kernel, rbf_kernel
from sklearn.model_selection import cross_val_predict
from sklearn.preprocessing import scale
from sklearn.svm import SVC, NuSVC

from svmstudio import SVMClassifier, SVMStudioError

MOONS = make_moons(200, noise=0.3, random_state=0)
WINE = scale(load_wine().data), load_wine().target
FOUR = make_classification(160, 6, n_informative=4, n_classes=4, class_sep=2, random_state=1)
tables = pytest.mark.parametrize("data", [MOONS, WINE, FOUR], ids=["moons", "wine", "four"])


def both(**settings):
    theirs = NuSVC if "nu" in settings else SVC
    return SVMClassifier(**settings, tol=1e-8), theirs(**settings, tol=1e-8)


def same(ours, theirs, tolerance=1e-4):
    np.testing.assert_allclose(ours, theirs, atol=tolerance, rtol=tolerance)


@tables
@pytest.mark.parametrize(
    "settings",
    [{"kernel": "linear"}, {"gamma": "auto", "class_weight": {0: 2}}, {"gamma": 0.3, "nu": 0.41}],
    ids=str,
)
def test_the_attributes_have_svcs_shapes_order_and_signs(data, settings):
    ours, theirs = (each.fit(*data) for each in both(decision_function_shape="ovo", **settings))
    exact = "support_ support_vectors_ n_support_ classes_ shape_fit_ fit_status_ class_weight_"
    for name in exact.split():
        np.testing.assert_array_equal(getattr(ours, name), getattr(theirs, name), strict=True)
    for name in "dual_coef_", "intercept_", *(["coef_"] if "kernel" in settings else []):
        assert getattr(ours, name).shape == getattr(theirs, name).shape
        same(getattr(ours, name), getattr(theirs, name), 1e-3)
    assert ours.n_iter_.shape == theirs.n_iter_.shape
    same(ours.decision_function(data[0]), theirs.decision_function(data[0]))


def test_it_takes_every_argument_of_both():
    assert {*SVC().get_params(), *NuSVC().get_params()} <= {*SVMClassifier().get_params()}


def test_one_against_all_has_a_line_for_each_class():
    model = SVMClassifier(kernel="linear", multiclass="ova").fit(*WINE)
    same(model.dual_coef_ @ model.support_vectors_, model.coef_, 1e-6)
    same(WINE[0] @ model.coef_.T + model.intercept_, model.decision_function(WINE[0]), 1e-9)


def test_the_sigmoids_are_in_libsvms_terms():
    model = SVMClassifier(probability=True).fit(*MOONS)
    first = 1 / (1 + np.exp(model.probA_ * -model.decision_function(MOONS[0]) + model.probB_))
    same(first, model.predict_proba(MOONS[0])[:, 0], 1e-12)


def test_a_tied_vote_goes_by_score_unless_svcs_rule_is_asked_for():
    points, labels = [[0, 0], [4, 0], [0, 3], [1, 5], [5, 2], [6, 6]], list("AABBCC")
    for break_ties, expected in (None, "C"), (True, "C"), (False, "A"):
        model = SVMClassifier(kernel="linear", C=10, break_ties=break_ties).fit(points, labels)
        assert model.predict([[2.9, 1.7]]) == expected


@pytest.mark.parametrize("steps", [0, 1, 7, 50])
@pytest.mark.parametrize("rows", [200, 3000])
def test_max_iter_is_kept_to_and_warned_of(rows, steps):
    with pytest.warns(ConvergenceWarning, match=rf"terminated early \(max_iter={steps}\)"):
        model = SVMClassifier(C=100, max_iter=steps).fit(
            *make_moons(rows, noise=0.3, random_state=0)
        )
    assert (model.status_, model.fit_status_) == ("stopped_early", 1)
    assert model.n_iter_ == max(steps, 1)


def test_a_small_cache_changes_nothing():
    data = make_moons(2500, noise=0.3, random_state=0)
    small, usual = (SVMClassifier(cache_size=size, tol=1e-6).fit(*data) for size in (0.1, 200))
    same(small.decision_function(data[0]), usual.decision_function(data[0]))


def test_negative_weights_are_absent_rows():
    with pytest.warns(UserWarning, match="negative sample weight"):
        model = SVMClassifier().fit(*MOONS, sample_weight=[-1] * 50 + [1] * 150)
    expected = SVMClassifier().fit(MOONS[0][50:], MOONS[1][50:])
    np.testing.assert_array_equal(model.support_, expected.support_ + 50)
    with pytest.raises(SVMStudioError, match="No sample weight is above zero"):
        SVMClassifier().fit(*MOONS, sample_weight=-1)


@pytest.mark.parametrize(
    "wrap",
    [
        lambda svm: RFE(svm.set_params(kernel="linear"), n_features_to_select=4),
        lambda svm: CalibratedClassifierCV(svm, ensemble=False),
        lambda svm: BaggingClassifier(svm, 3, random_state=0),
    ],
    ids=["RFE", "calibration", "bagging"],
)
def test_it_works_within_other_estimators(wrap):
    ours, theirs = (wrap(each).fit(*WINE) for each in both(gamma=0.1))
    method = "predict_proba" if isinstance(ours, CalibratedClassifierCV) else "decision_function"
    same(getattr(ours, method)(WINE[0]), getattr(theirs, method)(WINE[0]), 1e-3)


def test_its_boundary_is_plotted_alike():
    from matplotlib.figure import Figure

    ours, theirs = (
        DecisionBoundaryDisplay.from_estimator(each.fit(*MOONS), MOONS[0], ax=Figure().subplots())
        for each in both(gamma=1)
    )
    same(ours.response, theirs.response)


@tables
@pytest.mark.parametrize("extra", [{}, {"nu": 0.45}], ids=str)
def test_a_precomputed_kernel_is_cross_validated(data, extra):
    matrix = rbf_kernel(data[0], gamma=0.4)
    same(
        *(
            cross_val_predict(each, matrix, data[1], method="decision_function")
            for each in both(kernel="precomputed", **extra)
        )
    )


def test_a_large_precomputed_kernel_is_certified_and_not_kept():
    points, labels = make_moons(2600, noise=0.3, random_state=0)
    matrix, weights = rbf_kernel(points, gamma=2), np.arange(2600) % 3
    ours, theirs = (each.fit(matrix, labels, weights) for each in both(kernel="precomputed"))
    assert ours.status_ == "optimal"
    expected = SVMClassifier(gamma=2, tol=1e-8).fit(points, labels, weights)
    same(ours.decision_function(matrix), expected.decision_function(points))
    assert ours.support_vectors_.shape == theirs.support_vectors_.shape
    assert len(pickle.dumps(ours)) < matrix.nbytes / 100


def test_a_callable_kernel_gets_probabilities_too():
    points = np.abs(WINE[0])
    ours, theirs = (each.fit(points, WINE[1]) for each in both(kernel=chi2_kernel))
    same(ours.decision_function(points[:20]), theirs.decision_function(points[:20]))
    called, named = (
        SVMClassifier(kernel=kernel, gamma=1 / 13, probability=True).fit(*WINE)
        for kernel in (rbf_kernel, "rbf")
    )
    same(called.predict_proba(WINE[0]), named.predict_proba(WINE[0]))


def test_a_matrix_that_is_no_kernel_gets_no_certificate():
    matrix = np.random.default_rng(0).normal(size=(60, 60))
    model = SVMClassifier(kernel="precomputed").fit(matrix, np.arange(60) % 2)
    assert (model.status_, model.duality_gap_) == ("stationary", None)


@pytest.mark.parametrize("seed", range(12))
def test_nu_gives_nusvcs_f_and_bounds_the_shares(seed):
    random = np.random.default_rng(seed)
    count, kernel = (20, 40, 400)[seed % 3], ("rbf", "linear", "poly", "rbf")[seed % 4]
    points, labels = make_moons(count, noise=0.15, random_state=seed)
    weights = random.uniform(0.5, 2, count) if seed > 7 else None
    for nu in 0.4, 0.5, 0.63, 0.8:
        pair = both(kernel=kernel, gamma=1.0, coef0=1.0, nu=nu)
        ours, theirs = (each.fit(points, labels, weights) for each in pair)
        assert ours.status_ == "optimal"
        same(ours.decision_function(points), theirs.decision_function(points), 2e-4)
        margins = (2 * labels - 1) * ours.decision_function(points)
        assert np.average(margins < 1 - 1e-4, weights=weights) <= nu + 1e-9
        assert np.average(margins < 1 + 1e-4, weights=weights) >= nu - 1e-9


def test_a_nu_out_of_reach_says_what_is_possible():
    labels = (np.arange(200) < 30).astype(int)
    with pytest.raises(SVMStudioError, match=r"the largest ν is 0\.3,"):
        SVMClassifier(nu=0.31).fit(MOONS[0], labels)
    assert SVMClassifier(nu=0.3).fit(MOONS[0], labels).status_ == "optimal"
    with pytest.raises(SVMStudioError, match=r"f is constant for any ν up to 0\.[2-4]"):
        SVMClassifier(nu=0.05, kernel="linear").fit(*MOONS)


@pytest.mark.filterwarnings("error")
def test_nu_in_single_precision_gives_the_same_fit():
    points, labels = np.random.default_rng(0).normal(size=(60, 2)), np.arange(60) % 2
    one, other = (SVMClassifier(nu=nu).fit(points, labels) for nu in (0.75, np.float32(0.75)))
    assert np.array_equal(one.dual_coef_, other.dual_coef_)
