"""What is wrong with a fitted SVM, in plain words, each with its remedy."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from svmstudio.core.errors import Fix, Notice
from svmstudio.core.tasks import Task
from svmstudio.data.table.stored_rows import KernelRows, SparseRows
from svmstudio.learners.learner import Fit
from svmstudio.learners.svm.kernels.kernels import Bump, Kernel, Linear
from svmstudio.learners.svm.model import SVMModel
from svmstudio.learners.svm.result import SVMFit
from svmstudio.learners.svm.settings import SVMSettings
from svmstudio.learners.training import ENOUGH_ROWS, Training

_NEARLY_ALL = 0.9
_FAR_MORE_COLUMNS = 2


def diagnose(
    training: Training, result: Fit, settings: SVMSettings, task: Task
) -> Iterator[Notice]:
    assert isinstance(result.model, SVMModel)
    yield from _with_a_remedy(result, settings)
    if len(training.labels) >= ENOUGH_ROWS and isinstance(result, SVMFit):
        yield from _memorising(training, result, result.model.kernel, task)
    yield from _too_wide_to_bend(training, result.model.kernel)


def _with_a_remedy(result: Fit, settings: SVMSettings) -> Iterator[Notice]:
    """The fit's own notice of stopping early, where that came without a fix."""
    cost = float(f"{settings.C / 100:.2g}") if math.isfinite(settings.C) else 1.0
    for notice in result.notices:
        if notice.code == "stopped_early" and notice.fix is None:
            yield replace(
                notice, fix=Fix(f"Lower the cost to {cost:g}", {"C": cost, "budget": None})
            )


def _memorising(training: Training, result: SVMFit, kernel: Kernel, task: Task) -> Iterator[Notice]:
    # With the logistic loss every point has a weight, and none is free or bound.
    share = np.count_nonzero(result.free | result.bound) / len(training.labels)
    if share < _NEARLY_ALL or result.gamma is None or not kernel.contains(Bump):
        return
    assert not isinstance(training.rows, KernelRows), "it has no γ"
    usual = Bump.default_gamma(training.rows, training.weights, task)
    # A small C makes as many support vectors, but then the model does not learn them by heart.
    if result.gamma > 3 * usual and (result.training_error or 0) < 0.05:
        message = (
            f"Nearly every point is a support vector ({share:.0%}): γ = {result.gamma:.3g} is so "
            "large that the model learns the points by heart."
        )
        gamma = float(f"{usual:.2g}")
        yield Notice("gamma_too_large", message, fix=Fix(f"Lower γ to {gamma:g}", {"gamma": gamma}))


def _too_wide_to_bend(training: Training, kernel: Kernel) -> Iterator[Notice]:
    rows, columns = len(training.labels), len(training.preparation.inputs)
    if isinstance(training.rows, SparseRows):
        columns, (kernel,) = training.rows.shape[1] - 1, kernel.parts
    if columns >= _FAR_MORE_COLUMNS * rows and not isinstance(kernel, Linear):
        message = (
            f"There are far more columns ({columns:,}) than rows ({rows:,}). A flat boundary can "
            "then already part the classes, and usually does better on new rows."
        )
        fix = Fix("Use the linear kernel", {"kernel": "linear"})
        yield Notice("more_columns_than_rows", message, fix=fix)
