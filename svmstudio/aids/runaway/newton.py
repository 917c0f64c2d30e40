"""The steps of Newton's method on the logistic loss alone."""

from dataclasses import dataclass

import numpy as np

from svmstudio.aids.runaway.settings import STEPS
from svmstudio.core.arrays import Floats, sigmoid
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.tasks import Task
from svmstudio.learners.forms.linear import Linear
from svmstudio.learners.scikit.base import described
from svmstudio.learners.selection import with_count
from svmstudio.learners.separation import is_separated
from svmstudio.learners.training import Training
from svmstudio.session.document import Document

_MOST_COLUMNS, _MOST_HALVINGS = 200, 30


@dataclass(frozen=True, eq=False)
class Run:
    """There is a model and a loss for each step, from 0. If `endless`, there is no optimum."""

    models: tuple[Linear, ...]
    losses: Floats
    endless: bool
    inks: tuple[int, ...]

    @property
    def lengths(self) -> Floats:
        return np.array([np.linalg.norm(model.weights) for model in self.models])


def run_without_penalty(document: Document, task: Task) -> Run:
    dataset = document.visible.training
    recipe = with_count(dataset, document.recipe, document.validation, task)
    training = Training.of_dataset(dataset, recipe)
    if len(training.classes) != 2:
        raise SVMStudioError("A run without a penalty is shown for two classes.")
    if training.points.shape[1] > _MOST_COLUMNS:
        raise SVMStudioError(f"A run without a penalty is shown for up to {_MOST_COLUMNS} columns.")
    # Newton's steps are the same in any units, and are computed best in these.
    centre, spread = training.points.mean(axis=0), training.points.std(axis=0)
    spread[spread == 0] = 1
    rows = np.column_stack([(training.points - centre) / spread, np.ones(len(training.labels))])
    rows *= 2 * training.labels[:, None] - 1
    weights = training.full_weights

    def loss(at: Floats) -> float:
        return float(weights @ np.logaddexp(0, -rows @ at))

    path = [np.zeros(rows.shape[1])]
    for _ in range(STEPS):
        task.check()
        margins = rows @ path[-1]
        pulls = weights * sigmoid(-margins)
        curvature = (rows.T * (pulls * sigmoid(margins))) @ rows
        step, before = np.linalg.lstsq(curvature, pulls @ rows)[0], loss(path[-1])
        tried = (path[-1] + step / 2**halvings for halvings in range(_MOST_HALVINGS))
        path.append(next((at for at in tried if loss(at) <= before), path[-1]))

    def model(at: Floats) -> Linear:
        normal = at[None, :-1] / spread
        return Linear(*described(training), normal, at[-1] - normal @ centre)

    return Run(
        tuple(map(model, path)),
        np.array([*map(loss, path)]),
        is_separated(training.points, training.labels),
        tuple(map(document.dataset.classes.index, training.classes)),
    )
