"""RBF values from dot products stay within the error that they own up to."""

import numpy as np
import pytest
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC

from svmstudio import SVMClassifier
from svmstudio.core.tasks import Task
from svmstudio.learners.svm.kernels.kernels import RBF, Laplace
from svmstudio.learners.svm.solver.expanded_gram import quickest
from svmstudio.learners.svm.solver.gram import Gram


def table(offset=0.0, outlier=0.0):
    points = np.random.default_rng(0).standard_t(5, (900, 40))
    points[:3, 0] += outlier
    return points + offset


@pytest.mark.parametrize(("offset", "outlier"), [(0, 0), (1.7e9, 0), (0, 200)])
def test_values_are_within_the_stated_error(offset, outlier):
    exact = Gram.of(RBF(0.02), table(offset, outlier))
    quick, error = quickest(exact)
    rows = np.arange(0, 900, 2)
    found, wanted = (gram.take(rows).rows(np.arange(50), Task()) for gram in (quick, exact))
    assert np.abs(found - wanted).max() <= error < 1e-11


@pytest.mark.parametrize(
    ("kernel", "outlier"), [(RBF(0.02), 1e6), (RBF(0.02), 1e200), (RBF(1e4), 0), (Laplace(1), 0)]
)
def test_distances_stay_where_the_terms_would_cancel(kernel, outlier):
    exact = Gram.of(kernel, table(outlier=outlier))
    assert quickest(exact) == (exact, 0.0)


@pytest.mark.parametrize("tol", [1e-3, 1e-9])
def test_the_certificate_holds_on_the_true_matrix(tol):
    points = table(outlier=200)
    signs = np.where(points[:, 1] * points[:, 2] > 0, 1, -1)
    model = SVMClassifier(C=10, gamma=0.02, tol=tol).fit(points, signs)
    beta, kernel = model.dual_coef_[0], rbf_kernel(points, model.support_vectors_, gamma=0.02)
    outputs = kernel @ beta
    norm_squared = beta @ outputs[model.support_]
    primal = norm_squared / 2 + 10 * np.maximum(1 - signs * (outputs + model.intercept_), 0).sum()
    gap = (primal - np.abs(beta).sum() + norm_squared / 2) / primal
    assert model.status_ == "optimal"
    assert model.duality_gap_ == pytest.approx(gap, abs=1e-9)
    peer = SVC(C=10, gamma=0.02, tol=1e-6).fit(points, signs)
    assert model.decision_function(points) == pytest.approx(
        peer.decision_function(points), abs=5e-3
    )
