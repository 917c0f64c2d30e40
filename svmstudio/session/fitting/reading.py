"""What a model says under the cursor: about that place of the plane, or about the row there."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from svmstudio.core.errors import SVMStudioError
from svmstudio.data.table.dataset import Dataset
from svmstudio.learners.learner import Fit
from svmstudio.session.aids.sketch import Sketch
from svmstudio.session.document import Document
from svmstudio.session.fitting.structure import draw_neighbours
from svmstudio.session.geometry.view import Plane
from svmstudio.session.jobs.lanes import Job, Lane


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


class Probe:
    """Asks on a lane of its own. The latest answer is `reading`."""

    def __init__(
        self, lane: Lane, on_change: Callable[[], None], on_failure: Callable[[Exception], None]
    ) -> None:
        self.reading: Reading | None = None
        self._lane = lane
        self._on_change = on_change
        self._on_failure = on_failure

    def ask(
        self,
        fit: Fit,
        document: Document,
        plane: Plane,
        place: tuple[float, float],
        row: Row | None,
    ) -> None:
        def read(job: Job) -> None:
            job.deliver(self._show, read_model(fit, document, plane, place, row))

        self._lane.submit(read, self._fail)

    def clear(self) -> None:
        self._lane.cancel()
        self._show(None)

    def forget(self) -> None:
        """The same, for an owner that tells the listeners itself."""
        self._lane.cancel()
        self.reading = None

    def _show(self, reading: Reading | None) -> None:
        if reading != self.reading:
            self.reading = reading
            self._on_change()

    def _fail(self, error: Exception) -> None:
        self._show(None)
        if not isinstance(error, SVMStudioError):  # such as an overflow far from the data
            self._on_failure(error)
