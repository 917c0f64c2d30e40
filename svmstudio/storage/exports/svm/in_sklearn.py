"""An SVM as scikit-learn's SVC.

Refitting an SVC on the support vectors would change the model, so its fitted attributes are set.
"""

from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
import sklearn
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import LabelBinarizer, StandardScaler
from sklearn.svm import SVC

from svmstudio.core.arrays import Floats
from svmstudio.learners.svm.kernels.kernels import Kernel
from svmstudio.learners.svm.learner import SVM
from svmstudio.learners.svm.model import SVMModel
from svmstudio.storage.exports.svm.expansion import SVC_NAMES, Expansion, centre_of
from svmstudio.storage.exports.svm.sklearn_calibration import calibration


def steps(model: SVMModel, svm: SVM) -> list[tuple[str, Any]]:
    centre = centre_of(model)
    centring = (
        [("centre", StandardScaler(with_std=False).fit(centre[None]))] if centre.any() else []
    )
    classifier = _classifier(model, svm.C, centre)
    if model.has_probabilities:
        # No stock classifier takes its classes from f and its probabilities from sigmoids of f.
        classifier.predict_proba = calibration(model, classifier).transform
    return [*centring, ("svm", classifier)]


def _classifier(model: SVMModel, cost: float, centre: Floats) -> Any:
    classes = np.array(model.classes)
    if not model.is_one_vs_all:
        expansion = Expansion.of(model.machines, len(classes), centre, model.threshold)
        return _svc(model.kernel, cost, expansion, classes)
    expansions = [Expansion.of([machine], 2, centre, 0.0) for machine in model.machines]
    intercepts = _strictly_ranked(np.concatenate([each.rho for each in expansions]))
    machines = [
        _svc(model.kernel, cost, replace(each, rho=rho[None]), np.arange(2))
        for each, rho in zip(expansions, intercepts, strict=True)
    ]
    combined = OneVsRestClassifier(sklearn.clone(machines[0]))
    combined.estimators_, combined.classes_ = machines, classes
    combined.label_binarizer_ = LabelBinarizer().fit(classes)
    combined.label_binarizer_.classes_ = classes
    combined.n_features_in_ = len(centre)
    return combined


def _strictly_ranked(intercepts: Floats) -> Floats:
    """Equal ones are parted by a last bit in the earlier's favour.

    Far from the data the intercepts decide, and scikit-learn gives a tie to the later class.
    """
    ranked = intercepts.copy()
    for higher, lower in pairwise(np.argsort(-intercepts, kind="stable")):
        ranked[lower] = min(ranked[lower], np.nextafter(ranked[higher], -np.inf))
    return ranked


def _svc(kernel: Kernel, cost: float, expansion: Expansion, classes: Any) -> Any:
    vectors = expansion.vectors
    svc = SVC(kernel=SVC_NAMES[type(kernel)], break_ties=True, **vars(kernel))
    # A token fit sets whatever else this version of scikit-learn expects to find.
    labels = np.arange(len(classes)).repeat(3)
    svc.fit(np.zeros((len(labels), vectors.shape[1])), labels)
    svc.set_params(C=min(float(cost), np.finfo(float).max.item()))
    sign = -1 if len(classes) == 2 else 1
    svc.classes_ = classes
    svc.shape_fit_ = vectors.shape
    svc.support_vectors_ = vectors
    svc.support_ = np.arange(len(vectors), dtype=np.int32)
    svc._n_support = expansion.counts.astype(np.int32)
    svc._dual_coef_ = np.ascontiguousarray(expansion.coefficients)
    svc._intercept_ = -expansion.rho
    svc.dual_coef_, svc.intercept_ = sign * svc._dual_coef_, sign * svc._intercept_
    return svc
