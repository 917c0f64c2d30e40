"""How much a model relies on each column."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from svmstudio.analysis.curves import roc
from svmstudio.analysis.evaluation import Evaluation
from svmstudio.analysis.metrics import measure
from svmstudio.analysis.predictions import Predictions
from svmstudio.analysis.scoring import predict_rows
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.tasks import Task

NONE_STANDS_OUT = "No column stands out from chance."
# From a perfect score to a coin's toss.
_FULL_BAR = 0.5
_LEAST_FALL, _LEAST_SPREADS = 0.01, 3
_SHUFFLES = 5


@dataclass(frozen=True)
class Importance:
    """The mean fall in the metric when the column is shuffled, and its standard deviation.

    It `stands_out` if the fall is more than chance gives, in a model that beats guessing.
    """

    column: str
    fall: float
    spread: float
    stands_out: bool

    @property
    def in_percent(self) -> str:
        return f"{100 * self.fall:z.1f} ± {100 * self.spread:.1f}".replace("-", "−")


def bar_length(each: Importance, found: Sequence[Importance]) -> float:
    """From 0 to 1, on a scale that small falls do not stretch. `found` has the largest first."""
    return max(each.fall, 0.0) / max(_FULL_BAR, found[0].fall)


def permutation_importance(
    evaluation: Evaluation, *, task: Task | None = None
) -> tuple[Importance, ...]:
    """Shuffle one column at a time among the held-out rows. Nothing is refitted.

    A category column moves as a whole. Most important first; the task hears the list so far.
    """
    evaluation.trials[0].test.require_columns("Importance")
    task = task or Task()
    rng = np.random.default_rng(evaluation.validation.seed)
    trials, score = evaluation.trials, evaluation.metric.score_rows

    def shuffled(name: str) -> Predictions:
        parts = []
        for trial in trials:
            columns = tuple(
                replace(column, values=rng.permutation(column.values))
                if column.name == name
                else column
                for column in trial.test.columns
            )
            rows = replace(trial.test, columns=columns)
            parts.append(predict_rows(trial.model, rows, task, with_probabilities=False))
        return Predictions.joined(parts)

    intact = score(evaluation.model)
    if np.isnan(intact):
        raise SVMStudioError(f"The {evaluation.metric.title} is undefined on these rows.")
    # A ranking can be good where the predictions are all of one class.
    if evaluation.metric.ranks:
        own, chance = roc(evaluation.model, evaluation.positive, task).area, 0.5
    else:
        own = measure(evaluation.model).balanced_accuracy
        chance = 1 / len(np.unique(evaluation.model.truth))
    # By three standard errors: on noise, folds vary by more than the interval's two allow for.
    beats_guessing = own.value - 1.5 * (own.value - own.low) > chance
    # Shuffling rows one by one understates the luck of a few groups.
    groups = evaluation.model.groups
    widening = 1.0 if groups is None else math.sqrt(len(groups) / len(np.unique(groups)))
    names = dict.fromkeys(n for trial in trials for n in trial.model.preparation.feature_names)
    found: list[Importance] = []
    for name in names:
        falls = np.array([intact - score(shuffled(name)) for _ in range(_SHUFFLES)])
        fall, spread = float(falls.mean()), float(falls.std())
        stands_out = beats_guessing and fall > max(_LEAST_FALL, _LEAST_SPREADS * spread * widening)
        found.append(Importance(name, fall, spread, stands_out))
        found.sort(key=lambda importance: -importance.fall)
        task.report(len(found) / len(names), tuple(found))
    return tuple(found)
