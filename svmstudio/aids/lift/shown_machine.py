"""The machine that a view of Feature space shows, and what every view finds out about it."""

from dataclasses import dataclass

import numpy as np

from svmstudio.aids.shared.machines import alone, or_first
from svmstudio.core.tasks import Task
from svmstudio.data.table.dataset import Dataset
from svmstudio.learners.svm.model import SVMModel
from svmstudio.session.aids.sketch import Sketch
from svmstudio.session.geometry.view import Points


class ShownMachine:
    def __init__(self, model: SVMModel, wanted: int) -> None:
        self.model, self.index = model, or_first(wanted, len(model.pairs))

    def labels(self, dataset: Dataset) -> tuple[int, int]:
        """The two sides' positions in the dataset's classes; −1 for the rest."""
        negative, positive = (
            -1 if side is None else dataset.classes.index(self.model.classes[side])
            for side in self.model.pairs[self.index]
        )
        return negative, positive

    def signs(self, dataset: Dataset) -> Points:
        """Each row's y, or 0 for one that this machine does not learn from."""
        negative, positive = self.labels(dataset)
        against = dataset.labels >= 0 if negative < 0 else dataset.labels == negative
        return np.where(dataset.labels == positive, 1.0, -1.0 * against) * (dataset.weights > 0)

    def decide(self, points: Points, task: Task) -> Points:
        return np.asarray(alone(self.model, self.index).decide(points, task)[0])


@dataclass(frozen=True, eq=False)
class Finding:
    """`sketch` is for the canvas, and `remarks` are small print."""

    machine: ShownMachine | None
    sketch: Sketch | None
    remarks: tuple[str, ...]
