"""Which rows and which machine the Lift page shows, and how each row is marked."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from svmstudio.data.dataset import Dataset
from svmstudio.data.edits import Ids, look_up, rows_of
from svmstudio.engine.status import Status
from svmstudio.learn.model import Model
from svmstudio.learn.result import Fit
from svmstudio.tasks import Task
from svmstudio.workspace.document import Document
from svmstudio.workspace.live import Outcome
from svmstudio.workspace.view import Points

MOST_ROWS = 2000
STOPPED_EARLY = "The fit stopped early, so this is not the optimum."
_FEWEST_OF_A_CLASS = 10
_ON_MARGIN = 2e-3
Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Contest:
    """The machine at `index`, among machines with these `titles`. `negative` None is the rest."""

    index: int
    titles: tuple[str, ...]
    negative: str | None
    positive: str

    @classmethod
    def of(cls, model: Model, wanted: int) -> Self:
        names = [
            (None if negative is None else model.classes[negative], model.classes[positive])
            for negative, positive in model.pairs
        ]
        titles = (f"{ours} against {'the rest' if rest is None else rest}" for rest, ours in names)
        index = wanted if wanted < len(names) else 0
        return cls(index, tuple(titles), *names[index])

    def labels(self, dataset: Dataset) -> tuple[int, int]:
        """The two sides' positions in the dataset's classes; −1 for the rest."""
        negative = -1 if self.negative is None else dataset.classes.index(self.negative)
        return negative, dataset.classes.index(self.positive)

    def signs(self, dataset: Dataset) -> Points:
        """Each row's y, or 0 for one that this machine does not learn from."""
        negative, positive = self.labels(dataset)
        against = dataset.labels >= 0 if self.negative is None else dataset.labels == negative
        return np.where(dataset.labels == positive, 1.0, -1.0 * against) * (dataset.weights > 0)

    def decide(self, model: Model, points: Points, task: Task) -> Points:
        from svmstudio.engine.machine import decide

        return np.asarray(decide([model.machines[self.index]], points, task)[0])


@dataclass(frozen=True, eq=False)
class Crowd:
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
        fit: Fit,
        contest: Contest,
        points: Points,
        f: Points,
    ) -> Self:
        """`points` are the rows as the model sees them, and `f` is the machine's value on them."""
        assert fit.model is not None
        plain, signs = cls.of(document, rows), contest.signs(rows)
        free, bound = (
            look_up(fit.row_ids, marks, rows.row_ids, False) for marks in (fit.free, fit.bound)
        )
        if len(contest.titles) > 1:  # The Fit's marks are of all the machines together.
            vectors = {vector.tobytes() for vector in fit.model.machines[contest.index].vectors}
            support = (free | bound) & (signs != 0) & [row.tobytes() in vectors for row in points]
            bound = support & bound & (signs * f < 1 - _ON_MARGIN)
            free = support & ~bound
        idle = (signs == 0) & ~plain.held_out
        return cls(plain.ids, plain.labels, plain.held_out, idle, free, bound, plain.total)

    @property
    def remark(self) -> str:
        thin = len(self.ids) < self.total
        return f"{len(self.ids):,} of {self.total:,} rows are drawn." if thin else ""


def thinned(dataset: Dataset, keep: Ids | None = None, most: int = MOST_ROWS) -> Dataset:
    """About `most` rows, each class in its proportion. Moving a row does not change the choice."""
    if len(dataset) <= most:
        return dataset
    chosen = np.zeros(len(dataset), bool) if keep is None else rows_of(dataset, keep[:most])
    lots = dataset.row_ids * 0.6180339887498949 % 1.0
    for label in np.unique(dataset.labels):
        members = np.flatnonzero(dataset.labels == label)
        share = max(round(len(members) * most / len(dataset)), _FEWEST_OF_A_CLASS)
        chosen[members[np.argsort(lots[members])[:share]]] = True
    return dataset.take(chosen)


def why_no_model(fit: Fit) -> str:
    return fit.notices[0].message


def stopped_early(outcome: Outcome) -> bool:
    """For good, and not just for one frame of a drag."""
    return bool(outcome.settled and outcome.fit and outcome.fit.status is Status.stopped_early)
