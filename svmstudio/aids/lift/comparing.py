"""What the views that compare two fits share: the rows of both, and their boundaries."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np

from svmstudio.aids.lift.shown_machine import Finding, ShownMachine
from svmstudio.aids.lift.shown_rows import thinned
from svmstudio.aids.shared.grids import Grid
from svmstudio.core.errors import SVMStudioError
from svmstudio.data.prepare import Preparation
from svmstudio.data.table.dataset import Dataset
from svmstudio.data.table.edits import Ids, rows_of
from svmstudio.learners.svm.model import SVMModel
from svmstudio.learners.training import Training
from svmstudio.session.document import Document
from svmstudio.session.geometry.view import Points, View

if TYPE_CHECKING:
    from svmstudio.learners.svm.solver.solve import Solution


_NODES, _FINEST_CELL = 9000, 4.0
# The solutions that one lane starts its next fits from, by route.
Starts = dict[str, "Solution"]


@dataclass(frozen=True, eq=False)
class Comparison(Finding):
    """`decisions` has the f of both fits on their rows, if both have a solution."""

    decisions: Points | None

    @property
    def difference(self) -> float | None:
        """The largest, in f."""
        return None if self.decisions is None else float(np.ptp(self.decisions, axis=0).max())


@dataclass(frozen=True, eq=False)
class ComparedRows:
    """One machine's training rows, prepared as for the model. `total` counts those left out too."""

    shown: ShownMachine
    dataset: Dataset
    points: Points
    signs: Points
    weights: Points
    total: int

    @classmethod
    def of(cls, document: Document, model: SVMModel, machine: int) -> Self:
        shown, visible = ShownMachine(model, machine), document.visible.training
        training = Training.of_dataset(visible, document.recipe, model.preparation)
        signs = shown.signs(visible)[training.used]
        dataset = thinned(visible.take(training.used[signs != 0]))
        kept = rows_of(visible, dataset.row_ids)[training.used]
        if len(np.unique(signs[kept])) < 2:
            raise SVMStudioError("The sample of the rows that is drawn lacks one of these classes.")
        weights = training.full_weights
        every_sign = signs if document.drawn is None else shown.signs(document.training)
        total = int(np.count_nonzero(every_sign))
        return cls(shown, dataset, training.points[kept], signs[kept], weights[kept], total)

    @property
    def ids(self) -> Ids:
        return self.dataset.row_ids

    @property
    def remark(self) -> str:
        if len(self.ids) == self.total:
            return ""
        return f"Both fits are on a sample of {len(self.ids):,} of the {self.total:,} rows."


def trace(
    f: Callable[[Points], Points], preparation: Preparation, view: View | None, level: float = 0.0
) -> tuple[Points, ...]:
    """The boundary of any function of prepared rows, as lines on the canvas."""
    if view is None:
        return ()
    port = view.viewport
    grid = Grid.over(port, max(_FINEST_CELL, (port.width * port.height / _NODES) ** 0.5))
    values = f(view.plane.embed(preparation, grid.places)) - level
    return grid.lines(values.reshape(len(grid.ys), -1), 0.0)
