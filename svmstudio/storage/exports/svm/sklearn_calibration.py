"""An SVM's probabilities from stock scikit-learn transformers and NumPy's functions.

CalibratedClassifierCV would take the class from the probabilities, and cannot couple pairs.
"""

from copy import copy
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix, vstack
from scipy.special import expit
from sklearn.ensemble import StackingClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, Normalizer, StandardScaler
from sklearn.random_projection import SparseRandomProjection

from svmstudio.core.arrays import Floats
from svmstudio.learners.multiclass import LEAST_CHANCE
from svmstudio.learners.svm.model import SVMModel


def calibration(model: SVMModel, classifier: Any) -> Any:
    """A pipeline whose `transform` gives them for the rows that `classifier` takes."""
    assert model.sigmoids is not None
    count, (slopes, shifts) = len(model.classes), model.sigmoids.T
    machines, has_duels = copy(classifier), count > 2 and not model.is_one_vs_all
    if has_duels:
        machines.decision_function_shape = "ovo"
    values = StackingClassifier([("svm", machines)], stack_method="decision_function")
    values.estimators_, values.stack_method_ = [machines], ["decision_function"]
    # An SVC's duels are positive for the first class, and its f has the threshold taken off.
    factors = csr_matrix((slopes if has_duels else -slopes, np.diag_indices(len(slopes))))
    offsets = -shifts - slopes * model.threshold
    if count == 2 or has_duels:  # first each machine's negative class, then its positive
        factors, offsets = vstack([-factors, factors], "csr"), np.concatenate([-offsets, offsets])
    steps = [values, *_affine(factors, offsets), FunctionTransformer(expit)]
    if count > 2:
        steps.append(_calling(np.clip, a_min=LEAST_CHANCE, a_max=1 - LEAST_CHANCE))
    if has_duels:
        steps += [
            FunctionTransformer(np.square),
            *_affine(*_system_of_squares(count)),
            _calling(np.reshape, shape=(-1, count, count)),
            _calling(np.linalg.solve, b=np.ones(count)),
            _calling(np.clip, a_min=0.0, a_max=None),
        ]
    return make_pipeline(*steps, Normalizer("l1"))


def _calling(function: Any, **arguments: Any) -> Any:
    return FunctionTransformer(function, kw_args=arguments)


def _affine(matrix: Any, offsets: Floats) -> list[Any]:
    """A projection is the one stock transformer that multiplies by a sparse matrix."""
    product, shift = SparseRandomProjection(len(offsets)), StandardScaler(with_std=False)
    product.components_ = matrix
    return [product, shift.fit(-offsets[None])]


def _system_of_squares(count: int) -> tuple[Any, Floats]:
    """The matrix that `multiclass.couple` solves, flattened, as matrix · squares + offsets.

    `squares` has each duel's squared chance of its negative class, and then each of its positive.
    That is enough, as two chances with p + q = 1 have 1 − pq = (1 + p² + q²)/2.
    """
    negatives, positives = np.triu_indices(count, 1)
    winners, losers = np.r_[negatives, positives], np.r_[positives, negatives]
    places = np.r_[winners * count + losers, losers * count + winners, losers * (count + 1)]
    squares = np.tile(np.arange(len(winners)), 3)
    weights = np.repeat([0.5, 0.5, 1.0], len(winners))
    return csr_matrix((weights, (places, squares))), (0.5 + 0.5 * np.eye(count)).ravel()
