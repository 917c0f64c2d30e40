"""The training rows as they lie in the picture, measured as the model measures them."""

from dataclasses import dataclass

import numpy as np

from svmstudio.core.arrays import Floats, Indices
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.phrases import quote
from svmstudio.core.tasks import Task
from svmstudio.learners.selection import with_count
from svmstudio.learners.training import Training
from svmstudio.session.document import Document
from svmstudio.session.geometry.view import Plane, Points


@dataclass(frozen=True, eq=False)
class Flat:
    """`points` are (place − offset) / scale, so that their distances are the model's.

    `labels` are positions in `classes`, and `inks` has each class's position in the dataset's.
    `weights` include the class weights.
    """

    document: Document
    plane: Plane
    points: Floats
    labels: Indices
    weights: Floats
    classes: tuple[str, ...]
    offset: Floats
    scale: Floats

    @property
    def inks(self) -> list[int]:
        return [self.document.dataset.classes.index(name) for name in self.classes]

    @property
    def signs(self) -> Floats:
        return np.where(self.labels == 1, 1.0, -1.0)

    @property
    def is_scaled(self) -> bool:
        return self.document.recipe.scale != "none"

    @property
    def is_sample(self) -> bool:
        return self.document.drawn is not None

    def from_plane(self, places: Points) -> Floats:
        return (places - self.offset) / self.scale

    def to_plane(self, points: Floats) -> Points:
        return points * self.scale + self.offset


def flatten(document: Document, plane: Plane, task: Task) -> Flat:
    if any(axis.levels or not axis.title for axis in plane.axes):
        raise SVMStudioError("This needs a column of numbers on each of the two axes.")
    dataset = document.visible.training
    training = Training.of_dataset(
        dataset, with_count(dataset, document.recipe, document.validation, task)
    )
    if not training.classes:
        raise SVMStudioError("There are no training points yet.")
    offset, scale = np.zeros(2), np.ones(2)
    if plane.kind == "slice":
        points = np.empty((len(training.labels), 2))
        for index, axis in enumerate(plane.axes):
            if (column := training.preparation.number(axis.title)) is None:
                cause = "it was not chosen" if document.recipe.select else "it never varies"
                raise SVMStudioError(f"The model leaves out {quote(axis.title)}: {cause}.")
            points[:, index] = training.points[:, column.position]
            offset[index], scale[index] = column.offset, column.scale
    else:
        points = plane.locate(dataset)[training.used]
        if not np.isfinite(points).all():
            raise SVMStudioError("The view is being aimed at the new rows.")
    weights = training.full_weights
    return Flat(document, plane, points, training.labels, weights, training.classes, offset, scale)
