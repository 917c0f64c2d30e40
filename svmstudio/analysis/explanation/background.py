"""The rows that stand for "usual": a column's contribution is measured against their values."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from svmstudio.core.arrays import Floats
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.phrases import count_of
from svmstudio.data.prepare import Preparation
from svmstudio.data.table.dataset import NO_LABEL, Column, Dataset

USUAL_SIZE = 100


@dataclass(frozen=True, eq=False)
class Background:
    """Prepared rows, and `words` that say which they are."""

    points: Floats
    words: str

    @classmethod
    def of_training(cls, preparation: Preparation, rows: Dataset, size: int = USUAL_SIZE) -> Self:
        weights = np.where(rows.labels == NO_LABEL, 0.0, rows.weights)
        return cls.drawn(preparation, rows.columns, weights, size, "training row")

    @classmethod
    def drawn(
        cls,
        preparation: Preparation,
        columns: tuple[Column, ...],
        weights: Floats,
        size: int,
        noun: str = "row",
    ) -> Self:
        """At most `size` rows, the same every time. A weight counts as that many copies."""
        rows, dice = np.flatnonzero(weights), np.random.default_rng(0)
        if not len(rows):
            raise SVMStudioError("There are no rows for the background.")
        whole, shares = count_of(len(rows), noun), weights[rows] / weights.sum()
        if np.ptp(shares) > 0:
            rows = dice.choice(rows, size, p=shares)
            words = f"{size:,} draws by weight from the {whole}, with seed 0"
        elif size < len(rows):
            rows = dice.choice(rows, size, replace=False)
            words = f"{size:,} of the {whole}, drawn with seed 0"
        else:
            words = f"all {whole}"
        return cls(preparation.apply([column.take(np.sort(rows)) for column in columns]), words)
