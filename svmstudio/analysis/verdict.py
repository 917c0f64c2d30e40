"""What an evaluation's figures should not be allowed to hide."""

import numpy as np

from svmstudio.analysis.metrics import measure
from svmstudio.analysis.predictions import Predictions
from svmstudio.analysis.scoring import BALANCE, RARE, missed_classes
from svmstudio.core.errors import Notice
from svmstudio.core.phrases import quote
from svmstudio.learners.learner import Recipe

# A class is neglected when its recall is below this part of the accuracy.
_NEGLECTED = 0.7


def judge(model: Predictions, logistic: Predictions, recipe: Recipe) -> list[Notice]:
    missed = missed_classes(model, recipe)
    if recipe.target:  # It gives up balanced accuracy on purpose.
        return missed
    return missed or [*_uneven(model, recipe), *_beaten(model, logistic, recipe)]


def _uneven(model: Predictions, recipe: Recipe) -> list[Notice]:
    counts = model.confusion()
    totals = counts.sum(axis=1)
    present = np.flatnonzero((totals > 0) & np.isfinite(model.scores).any(axis=0))  # and trained on
    rarest = int(present[totals[present].argmin()])
    share, metrics = totals[rarest] / totals.sum(), measure(model, rarest)
    neglected = metrics.recall.value < _NEGLECTED * metrics.accuracy.value
    if share * len(present) >= (1 if neglected and len(present) == 2 else RARE):
        return []
    message = (
        f"Only {share:.1%} of the rows are {quote(model.classes[rarest])}, and the model finds "
        f"{metrics.recall.value:.1%} of them. Judge it by balanced accuracy "
        f"({metrics.balanced_accuracy.value:.1%}), not accuracy ({metrics.accuracy.value:.1%})."
    )
    fix = BALANCE if neglected and recipe.class_weight != "balanced" else None
    return [Notice("rare_class", message, "warning" if neglected else "info", fix)]


def _beaten(model: Predictions, logistic: Predictions, recipe: Recipe) -> list[Notice]:
    own, plain = measure(model).balanced_accuracy, measure(logistic).balanced_accuracy
    if plain.value <= own.high:
        return []
    advice = "scaling the columns, or tuning" if recipe.scale == "none" else "tuning"
    message = (
        f"Plain logistic regression does better: balanced accuracy {plain.value:.1%} against "
        f"{own.value:.1%}. Try {advice} the model."
    )
    return [Notice("baseline_better", message)]
