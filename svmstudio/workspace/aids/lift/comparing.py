"""What the views that compare two fits share: the rows that both are fitted on."""

from dataclasses import dataclass
from decimal import Decimal
from typing import TYPE_CHECKING, Self

import numpy as np

from svmstudio.data.dataset import Dataset
from svmstudio.data.edits import Ids
from svmstudio.learn.insight.lifting import superscript
from svmstudio.learn.model import Model
from svmstudio.learn.training import Training
from svmstudio.workspace.aids.lift.crowd import Contest, thinned
from svmstudio.workspace.document import Document
from svmstudio.workspace.view import Points

if TYPE_CHECKING:
    from svmstudio.engine.solver import Solution

Earlier = dict[str, "Solution"]


class Starts:
    """The solutions that one lane starts its next fits from."""

    def __init__(self) -> None:
        self.earlier: Earlier = {}


@dataclass(frozen=True, eq=False)
class Entrants:
    """One machine's training rows, prepared as for the model. `total` counts those left out too."""

    contest: Contest
    dataset: Dataset
    ids: Ids
    points: Points
    signs: Points
    weights: Points
    total: int

    @classmethod
    def of(cls, document: Document, model: Model, machine: int) -> Self:
        contest, everything = Contest.of(model, machine), document.training
        training = Training.of_dataset(
            document.visible.training, document.recipe, model.preparation
        )
        rows, points, signs, weights = training.machine_rows(model.pairs[contest.index])
        dataset = document.visible.training.take(np.sort(training.used[rows]))
        ids = training.row_ids[training.used[rows]]
        kept = np.isin(ids, thinned(dataset).row_ids)
        whole = document.drawn is None
        total = len(ids) if whole else int(np.count_nonzero(contest.signs(everything)))
        return cls(contest, dataset, ids[kept], points[kept], signs[kept], weights[kept], total)

    @property
    def remark(self) -> str:
        if len(self.ids) == self.total:
            return ""
        return f"Both fits are on a sample of {len(self.ids):,} of the {self.total:,} rows."


def many(count: int) -> str:
    return f"{count:,}" if count < 10**9 else scientific(count)


def scientific(value: float) -> str:
    """Two digits, with a power of ten where the number would be long."""
    digits, _, power = f"{Decimal(value):.1e}".partition("e")
    if value == 0 or -3 <= int(power) <= 1:
        return f"{value:.2g}"
    return f"{digits} × 10{superscript(int(power))}"
