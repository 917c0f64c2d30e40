"""How long an exact fit of a large table will take, judged from fits of a few of its rows."""

import math
import time
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from svmstudio.core.errors import Fix, Notice, SVMStudioError
from svmstudio.core.phrases import count_of
from svmstudio.core.tasks import Part, Task
from svmstudio.data.folds import Splitting
from svmstudio.data.table.dataset import Dataset
from svmstudio.learners.fit import fit
from svmstudio.learners.learner import Recipe, Status
from svmstudio.learners.svm.compiled import compiler
from svmstudio.learners.svm.settings import SVMSettings

LONG_SECONDS = 60.0
FEWEST_ROWS = 20_000
_OFFERED_LANDMARKS = 300
# Each trial has this many times the last one's rows, until one takes long enough to judge by.
_FIRST_ROWS, _GROWTH, _TELLING_SECONDS = 1000, 3, 0.4


class Forecast(NamedTuple):
    """`vectors` is how many the model will have, summed over its machines."""

    seconds: float
    vectors: float
    is_convex: bool


def slow_fit_notice(
    dataset: Dataset, recipe: Recipe, splitting: Splitting, task: Task
) -> Notice | None:
    svm = recipe.learner
    assert isinstance(svm, SVMSettings)
    if len(dataset) < FEWEST_ROWS or svm.landmarks:
        return None
    try:
        found = forecast(dataset, recipe, splitting, task)
    except SVMStudioError:  # The fit itself will say it, if it is not only the sample's fault.
        return None
    if found is None or found.seconds < LONG_SECONDS:
        return None
    message = f"An exact fit of all {len(dataset):,} rows takes roughly {_spoken(found.seconds)}."
    if not found.is_convex or found.vectors <= _OFFERED_LANDMARKS:
        return Notice("slow_fit", message)
    changes: dict[str, float] = {"landmarks": _OFFERED_LANDMARKS}
    if svm.margin != "cost":
        changes["C"] = svm.C if math.isfinite(svm.C) else 1.0
    message += " An approximate model is far quicker, though often less accurate."
    return Notice("slow_fit", message, fix=Fix("Fit approximately", changes))


def forecast(dataset: Dataset, recipe: Recipe, splitting: Splitting, task: Task) -> Forecast | None:
    """Time grows as rows × vectors, and the vectors as some power of the rows."""
    compiler.require(task)
    order, count = np.random.default_rng(0).permutation(len(dataset)), _FIRST_ROWS
    fewer_vectors = None
    while True:
        share, own = count / len(dataset), recipe
        if recipe.values["budget"]:
            own = replace(recipe, learner=recipe.learner.for_fewer_rows(share))
        rows, started = dataset.take(np.sort(order[:count])), time.perf_counter()
        trial = fit(rows, own, splitting, task=Part(task))
        seconds = time.perf_counter() - started
        vectors = trial.model and trial.model.row_cost
        is_last = _GROWTH * share > 0.5
        if vectors and fewer_vectors:
            power = min(max(math.log(vectors / fewer_vectors, _GROWTH), 0.0), 1.0)
            is_convex = trial.status is not Status.stationary
            found = Forecast(seconds / share ** (1 + power), vectors / share**power, is_convex)
            if is_last or seconds > _TELLING_SECONDS or found.seconds < LONG_SECONDS / 4:
                return found
        if is_last or trial.status in (Status.not_separable, Status.infeasible):
            return None
        count, fewer_vectors = _GROWTH * count, vectors


def _spoken(seconds: float) -> str:
    """With no more digits than a forecast deserves."""
    amount, unit = (seconds / 60, "minute") if seconds < 5400 else (seconds / 3600, "hour")
    return count_of(round(float(f"{amount:.1g}")), unit)
