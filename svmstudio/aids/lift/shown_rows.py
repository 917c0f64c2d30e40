"""Which rows the Feature space page shows, and how each is marked."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from svmstudio.aids.lift.shown_machine import ShownMachine
from svmstudio.aids.shared.fitted import STOPPED_EARLY
from svmstudio.aids.shared.sampling import by_class
from svmstudio.aids.shared.terms import ON_MARGIN
from svmstudio.core.arrays import Mask
from svmstudio.data.table.dataset import Dataset
from svmstudio.data.table.edits import Ids, look_up, rows_of
from svmstudio.learners.learner import Status
from svmstudio.learners.svm.result import SVMFit
from svmstudio.session.document import Document
from svmstudio.session.editor import Editor
from svmstudio.session.geometry.view import Points

MOST_ROWS = 2000
_FEWEST_OF_A_CLASS = 10


@dataclass(frozen=True, eq=False)
class ShownRows:
    """`idle` rows take no part in the machine that is shown. `total` counts the undrawn too."""

    ids: Ids
    labels: Ids
    held_out: Mask
    idle: Mask
    free: Mask
    bound: Mask
    total: int

    @classmethod
    def of(cls, document: Document, rows: Dataset) -> Self:
        """With no fit."""
        held = look_up(document.dataset.row_ids, document.held_out, rows.row_ids, False)
        none = np.zeros(len(rows), bool)
        idle = (rows.weights == 0) & ~held
        return cls(rows.row_ids, rows.labels, held, idle, none, none, len(document.dataset))

    @classmethod
    def fitted(
        cls,
        document: Document,
        rows: Dataset,
        fit: SVMFit,
        shown: ShownMachine,
        points: Points,
        f: Points,
    ) -> Self:
        """`points` are the rows as the model sees them, and `f` is the machine's value on them."""
        plain, signs = cls.of(document, rows), shown.signs(rows)
        free, bound = (
            look_up(fit.row_ids, marks, rows.row_ids, False) for marks in (fit.free, fit.bound)
        )
        if len(shown.model.pairs) > 1:  # The fit's marks are of all the machines together.
            vectors = {vector.tobytes() for vector in shown.model.machines[shown.index].vectors}
            support = (free | bound) & (signs != 0) & [row.tobytes() in vectors for row in points]
            bound = support & bound & (signs * f < 1 - ON_MARGIN)
            free = support & ~bound
        idle = (signs == 0) & ~plain.held_out
        return cls(plain.ids, plain.labels, plain.held_out, idle, free, bound, plain.total)

    def remarks(self, fit: SVMFit, settled: bool) -> tuple[str, ...]:
        fitted, drawn, total = len(fit.row_ids), len(self.ids), self.total
        return (
            STOPPED_EARLY if fit.model and settled and fit.status is Status.stopped_early else "",
            f"Fitted on a sample of {fitted:,}." if fitted < total else "",
            f"{drawn:,} of {total:,} rows are drawn." if drawn < total else "",
        )


def to_keep(editor: Editor) -> Ids | None:
    """The selected rows, if thinning might leave them out."""
    return editor.selection if len(editor.dataset) > MOST_ROWS else None


def thinned(dataset: Dataset, keep: Ids | None = None) -> Dataset:
    """About MOST_ROWS, each class in its proportion. Moving a row does not change the choice."""
    if len(dataset) <= MOST_ROWS:
        return dataset
    chosen = np.zeros(len(dataset), bool) if keep is None else rows_of(dataset, keep[:MOST_ROWS])
    chosen[by_class(dataset.row_ids, dataset.labels, MOST_ROWS, _FEWEST_OF_A_CLASS)] = True
    return dataset.take(chosen)
