"""Sparse rows give what the same rows give dense, and are never made so."""

import pickle
import tracemalloc

import numpy as np
import pytest
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import parametrize_with_checks

from svmstudio import SVMClassifier, SVMStudioError
from svmstudio.estimator import inputs


def documents(count, classes=2, words=3000):
    random = np.random.default_rng(0)
    labels = np.arange(count) % classes
    ranks = random.zipf(1.3, (count, 30)) % words
    ranks += (random.random(ranks.shape) < 0.2) * 7 * labels[:, None]
    return [" ".join(f"w{rank}" for rank in row) for row in ranks], labels


def counts(count, classes=2):
    texts, labels = documents(count, classes)
    return sparse.csr_array(TfidfVectorizer().fit_transform(texts)), labels


@pytest.fixture(autouse=True)
def _however_small(monkeypatch):
    monkeypatch.setattr(inputs, "_FEW_CELLS", 0)
    monkeypatch.setattr(inputs, "_CELLS_FOR_EACH_STORED", 0)


@parametrize_with_checks([SVMClassifier(tol=1e-9), SVMClassifier(kernel="linear", tol=1e-9)])
def test_scikit_learns_conventions_for_sparse_input(estimator, check):
    check(estimator)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(
    "settings",
    [
        {"kernel": "linear"},
        {"kernel": "linear", "loss": "squared_hinge", "multiclass": "ova"},
        {"kernel": "linear", "loss": "logistic"},
        {"kernel": "linear", "C": float("inf")},
        {"kernel": "linear", "nu": 0.5},
        {"kernel": "rbf", "probability": True, "class_weight": "balanced"},
        {"kernel": "laplace", "budget": 20},
        {"kernel": "rbf(gamma=2) + 0.5*poly(coef0=1)"},
    ],
    ids=str,
)
def test_it_is_the_dense_fit(settings, classes):
    rows, labels = counts(170, classes)
    weights = np.arange(130) % 4
    ours, dense = (
        SVMClassifier(tol=1e-7, **settings).fit(each[:130], labels[:130], weights)
        for each in (rows, rows.toarray())
    )
    assert ours.status_ == "optimal"
    expected = dense.decision_function(rows.toarray())
    for given in rows, rows.toarray(), rows.tocsc():
        np.testing.assert_allclose(ours.decision_function(given), expected, atol=1e-4)
    if settings["kernel"] == "linear":
        np.testing.assert_allclose(ours.coef_.toarray(), dense.coef_, atol=1e-4)
    if hasattr(ours, "predict_proba"):
        expected = dense.predict_proba(rows.toarray())
        np.testing.assert_allclose(ours.predict_proba(rows), expected, atol=1e-4)


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_a_text_pipeline_is_svcs(kernel):
    texts, labels = documents(1700)
    ours, theirs = (
        make_pipeline(TfidfVectorizer(), kind(kernel=kernel, gamma=1.0, tol=1e-5, cache_size=4))
        .fit(texts[:1500], labels[:1500])
        .decision_function(texts[1400:])
        for kind in (SVMClassifier, SVC)
    )
    np.testing.assert_allclose(ours, theirs, atol=1e-3)


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_memory_does_not_follow_the_number_of_columns(kernel):
    rows, labels = counts(400)
    parts = rows.data, rows.indices * 500_000, rows.indptr
    wide = sparse.csr_array(parts, (400, 2**31 - 1))
    expected = SVMClassifier(kernel=kernel, gamma=1).fit(rows[:300], labels[:300])
    tracemalloc.start()
    model = SVMClassifier(kernel=kernel, gamma=1).fit(wide[:300], labels[:300])
    found = pickle.loads(pickle.dumps(model)).decision_function(wide)
    normal = getattr(model, "coef_", None)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20e6
    np.testing.assert_allclose(found, expected.decision_function(rows), atol=1e-6)
    if kernel == "linear":
        assert normal[0, 500_000] == pytest.approx(expected.coef_[0, 1])


def test_equal_and_empty_rows_with_other_labels_are_known():
    rows = sparse.csr_array([[0, 0, 0], [1, 0, 2], [0, 0, 0], [0, 3.0, 0]])
    with pytest.raises(SVMStudioError, match="2 points are equal to a point with the other label"):
        SVMClassifier(C=float("inf")).fit(rows, [0, 0, 1, 1])


def test_listed_features_are_refused():
    with pytest.raises(SVMStudioError, match="would make sparse rows dense"):
        SVMClassifier(kernel="x1, x2^2").fit(*counts(20))
