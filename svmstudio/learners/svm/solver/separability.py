"""Evidence on whether two classes can be separated, and on how little slack would do."""

from dataclasses import dataclass

import numpy as np

from svmstudio.core import parallel
from svmstudio.core.arrays import Floats, Indices, row_keys
from svmstudio.core.tasks import Task
from svmstudio.learners.svm.solver.interior import solve_hinge
from svmstudio.learners.svm.solver.newton import MAX_RANK
from svmstudio.learners.svm.solver.problem import Rows

# On features of unit spread, this cost leaves the penalty ‖w‖² no say beside the slack.
_OVERWHELMING_COST = 1e12


def conflicting_rows(points: Floats, labels: Indices | Floats) -> Indices:
    """The rows that equal a row with another label."""
    keys = row_keys(points)
    ordered = np.sort(keys)
    repeated = ordered[1:][ordered[1:] == ordered[:-1]]
    if not len(repeated):
        return np.empty(0, np.intp)
    suspects = np.flatnonzero(np.isin(keys, repeated))
    suspects = suspects[np.argsort(keys[suspects], kind="stable")]
    follows_twin = (points[suspects[1:]] == points[suspects[:-1]]).all(axis=1)
    if (follows_twin != (keys[suspects[1:]] == keys[suspects[:-1]])).any():
        # Different rows share a key, so equal ones need not be neighbours yet.
        suspects = suspects[np.lexsort(points[suspects].T)]
        follows_twin = (points[suspects[1:]] == points[suspects[:-1]]).all(axis=1)
    groups = np.concatenate([[0], np.cumsum(~follows_twin)])
    mixed = groups[1:][follows_twin & (labels[suspects[1:]] != labels[suspects[:-1]])]
    return np.sort(suspects[np.bincount(mixed, minlength=len(groups))[groups] > 0])


@dataclass(frozen=True, eq=False)
class LeastSlack:
    """The least weighted Σξ of any f, and the ‖w‖² of one that attains it.

    If the slack is above 0, each class's rows averaged with weights |beta| give the same point
    of feature space: one that lies in both convex hulls.
    """

    slack: float
    norm_squared: float
    beta: Floats


def least_slack(rows: Rows, task: Task) -> LeastSlack | None:
    """None unless the kernel has explicit features, few enough to work on."""
    if not rows.space.lifted or rows.gram.points.shape[1] > MAX_RANK:
        return None
    # The answer does not depend on the features' scales, so they are made equal.
    spread = np.abs(rows.gram.points).max(axis=0)
    spread[spread == 0] = 1.0
    features = rows.gram.points / spread
    caps = _OVERWHELMING_COST * rows.weights / rows.weights.mean()
    with parallel.single_threaded_blas(), np.errstate(all="ignore"):
        found = solve_hinge(features, rows.signs, caps, np.zeros(len(rows)), task)
        margins = rows.signs * (features @ found.normal + found.bias)
        norm_squared = float(np.square(found.normal / spread).sum())
    if margins.min() > 1e-6:
        return LeastSlack(0.0, norm_squared / float(margins.min()) ** 2, found.beta)
    return LeastSlack(float(rows.weights @ np.maximum(1 - margins, 0.0)), norm_squared, found.beta)


def fewest_witnesses(rows: Rows, beta: Floats) -> Floats:
    """Convex weights, on as few rows as possible, that give both classes the same mean feature."""
    from scipy.optimize import nnls

    candidates = np.flatnonzero(beta)
    signs = rows.signs[candidates]
    weights: Floats = np.abs(beta) * 2 / np.abs(beta).sum()
    features = rows.gram.points[candidates]
    if features.shape[1] * features.size > 2e7:
        return weights
    features = features / np.maximum(np.abs(features).max(axis=0), 1e-300)
    system = np.vstack([(features * signs[:, None]).T, signs > 0, signs < 0])
    try:
        sparse, miss = nnls(system, np.append(np.zeros(features.shape[1]), [1.0, 1.0]))
    except RuntimeError:
        return weights
    if miss < 1e-9:
        weights[candidates] = sparse
    return weights
