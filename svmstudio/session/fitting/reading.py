"""What a model says under the cursor: about that place of the plane, or about the row there."""

import math
from dataclasses import dataclass

import numpy as np

from svmstudio.data.table.dataset import Dataset
from svmstudio.learners.learner import Fit
from svmstudio.session.aids.sketch import Sketch
from svmstudio.session.document import Document
from svmstudio.session.fitting.structure import draw_neighbours
from svmstudio.session.geometry.view import Plane


@dataclass(frozen=True)
class Row:
    """A position in a dataset: the Document's visible rows, or those of a second table."""

    dataset: Dataset
    position: int
    is_test: bool = False

    @property
    def id(self) -> int:
        return int(self.dataset.row_ids[self.position])


@dataclass(frozen=True)
class Reading:
    """With a `row` it is the full model's answer for that row, which the shading may not show.

    `f` is None with more than two classes. `probabilities` is empty if the model gives none.
    `neighbours` shows the rows that voted, where rows vote.
    """

    place: tuple[float, float]
    predicted: str
    f: float | None
    probabilities: dict[str, float]
    row: Row | None
    neighbours: Sketch | None


def read_model(
    fit: Fit, document: Document, plane: Plane, place: tuple[float, float], row: Row | None
) -> Reading:
    model = fit.model
    assert model is not None
    if row is None:
        model = plane.seen(model)
        X = plane.embed(model.preparation, np.array([place]))
    else:
        X = model.preparation.apply(row.dataset.take(np.array([row.position])).columns)
    decisions = model.decide(X)
    predicted = model.classes[int(model.combine(decisions)[:, 0].argmax())]
    probabilities = {}
    if model.has_probabilities:
        probabilities = dict(zip(model.classes, model.couple(decisions)[0].tolist(), strict=True))
    f = float(decisions[0, 0]) if len(model.classes) == 2 else None
    point = X[0] if fit.made_of else None
    neighbours = draw_neighbours(fit, document, plane, np.array(place), point)
    return Reading(place, predicted, f, probabilities, row, neighbours)


def signed_distance(f: float, fit: Fit) -> float | None:
    """f/‖w‖, in the space of the fit. None where there is no one w, or it has no length."""
    width = fit.margin.margin_width if fit.margin else None
    return f * width / 2 if width is not None and math.isfinite(width) else None


def space_of(fit: Fit) -> str:
    """Words to follow a distance that is not in the units of the axes."""
    if fit.model is None or fit.recipe is None:
        return ""
    if fit.model.normal is None:
        return " in feature space"
    return "" if fit.recipe.scale == "none" else " in scaled units"
