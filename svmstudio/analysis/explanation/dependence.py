"""How a score follows one column while the others stay as they are."""

from dataclasses import replace

import numpy as np

from svmstudio.analysis.explanation.explainer import Explainer
from svmstudio.core.arrays import Floats
from svmstudio.core.tasks import Task
from svmstudio.data.prepare import Preparation
from svmstudio.data.table.dataset import Column

_NUMBERS, _CATEGORIES = 50, 12


def values_to_try(column: Column) -> Floats:
    """All of a few values. Otherwise even steps over the range, or the commonest categories."""
    values, counts = np.unique(column.values[~np.isnan(column.values)], return_counts=True)
    if column.levels:
        return np.sort(values[np.argsort(-counts, kind="stable")[:_CATEGORIES]])
    if not len(values):
        return np.zeros(1)
    return values if len(values) <= _NUMBERS else np.linspace(values[0], values[-1], _NUMBERS)


def curves(explainer: Explainer, points: Floats, tried: Column, task: Task) -> Floats:
    """Each prepared row's score at each value of `tried`. Their mean is the partial dependence."""
    used = explainer.model.preparation.inputs[explainer.columns.index(tried.name)]
    inputs = Preparation((replace(used, position=0),)).apply([tried])
    changed, scores = points.copy(), np.empty((len(points), len(inputs)))
    for at, value in enumerate(inputs):
        task.check()
        changed[:, used.position : used.position + len(value)] = value
        scores[:, at] = explainer.scores(changed, task)
    return scores
