"""A fit as SVC's attributes, which have LIBSVM's layout and signs."""

from typing import Any

import numpy as np

from svmstudio.core.arrays import Floats
from svmstudio.learners.learner import Fit, Status
from svmstudio.learners.svm.landmarks.result import LandmarkFit
from svmstudio.learners.svm.learner import svm_fit
from svmstudio.learners.svm.model import SVMModel
from svmstudio.learners.svm.result import SVMFit
from svmstudio.learners.svm.solver.stored_kernels import OnSparse
from svmstudio.learners.svm.stored_model import StoredModel
from svmstudio.learners.training import Training


def sign_of(model: SVMModel) -> float:
    """With several duels LIBSVM's f favours the first class of each, and ours the second."""
    return -1.0 if len(model.pairs) > 1 and not model.is_one_vs_all else 1.0


def svc_attributes(fit: Fit, training: Training) -> dict[str, Any]:
    """All that does not depend on the form of X."""
    model = fit.model
    assert isinstance(model, SVMModel)
    sigmoids = np.empty((0, 2)) if model.sigmoids is None else model.sigmoids
    intercepts = np.array([machine.intercept for machine in model.machines])
    own = (
        _landmarks(fit, training)
        if isinstance(fit, LandmarkFit)
        else _support(svm_fit(fit), training)
    )
    return own | {
        "intercept_": sign_of(model) * intercepts + 0.0,
        "class_weight_": training.class_weights,
        "probA_": sigmoids[:, 0],
        "probB_": sigmoids[:, 1] * (1 if model.is_one_vs_all else -1),
        "fit_status_": int(fit.status is Status.stopped_early),
    }


def _landmarks(fit: LandmarkFit, training: Training) -> dict[str, Any]:
    weights = np.array([machine.coefficients for machine in fit.model.machines])
    return {
        "landmarks_": training.used[fit.landmarks].astype(np.int32),
        "landmark_coef_": sign_of(fit.model) * weights,
        "n_iter_": np.array(fit.steps, np.int32),
    }


def _support(fit: SVMFit, training: Training) -> dict[str, Any]:
    model = fit.model
    assert model is not None
    assert fit.solutions is not None
    count, sign, labels = len(training.classes), sign_of(model), training.labels
    support = np.flatnonzero(fit.alpha[training.used] != 0)
    support = support[np.argsort(labels[support], kind="stable")]
    column_of = np.zeros(len(labels), np.intp)
    column_of[support] = np.arange(len(support))
    by_duels = not model.is_one_vs_all
    dual = np.zeros((count - by_duels, len(support)))
    for (first, second), solution in zip(model.pairs, fit.solutions.values(), strict=True):
        beta = solution.certificate.iterate.beta
        own = np.flatnonzero(beta != 0)
        rows = training.positions((first, second))[own]
        # A vector has a line for each other class, in their order.
        lines = second if first is None else np.where(labels[rows] == first, second - 1, first)
        dual[lines, column_of[rows]] = sign * beta[own]
    return {
        "support_": training.used[support].astype(np.int32),
        "n_support_": np.bincount(labels[support], minlength=count).astype(np.int32),
        "dual_coef_": dual,
        # Newton's method may finish without a step of SMO.
        "n_iter_": np.array([max(each.steps, 1) for each in fit.solutions.values()], np.int32),
    }


def normals(model: SVMModel) -> Any:
    """Each machine's w under the linear kernel; sparse if the rows were."""
    if isinstance(model, StoredModel) and isinstance(model.kernel, OnSparse):
        return sign_of(model) * model.sparse_normals()
    found: Floats = sign_of(model) * np.array([machine.normal for machine in model.machines])
    return found
