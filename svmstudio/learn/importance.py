"""How much a model relies on each column."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from svmstudio.learn.evaluation import Evaluation
from svmstudio.learn.metrics import measure
from svmstudio.learn.predictions import Predictions
from svmstudio.learn.scoring import predict_rows
from svmstudio.tasks import Task


@dataclass(frozen=True)
class Importance:
    """The mean fall in the metric when the column is shuffled, and its standard deviation."""

    column: str
    fall: float
    spread: float


def permutation_importance(
    evaluation: Evaluation,
    *,
    metric: Literal["balanced_accuracy", "accuracy"] = "balanced_accuracy",
    repeats: int = 5,
    seed: int = 0,
    task: Task | None = None,
) -> tuple[Importance, ...]:
    """Shuffle one column at a time among the held-out rows. Nothing is refitted.

    A category column moves as a whole. Most important first; the task hears the list so far.
    """
    task = task or Task()
    rng = np.random.default_rng(seed)
    trials = evaluation.trials

    def score(predictions: Predictions) -> float:
        return float(getattr(measure(predictions), metric).value)

    def shuffled(name: str) -> Predictions:
        parts = []
        for trial in trials:
            columns = tuple(
                replace(column, values=rng.permutation(column.values))
                if column.name == name
                else column
                for column in trial.test.columns
            )
            parts.append(predict_rows(trial.model, replace(trial.test, columns=columns), task))
        return Predictions.joined(parts)

    intact = score(evaluation.model)
    names = dict.fromkeys(n for trial in trials for n in trial.model.preparation.feature_names)
    found: list[Importance] = []
    for name in names:
        falls = np.array([intact - score(shuffled(name)) for _ in range(repeats)])
        found.append(Importance(name, float(falls.mean()), float(falls.std())))
        found.sort(key=lambda importance: -importance.fall)
        task.report(len(found) / len(names), tuple(found))
    return tuple(found)
