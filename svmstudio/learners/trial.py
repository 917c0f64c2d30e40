"""What passes between a learner and a search: first values, folds, and each model's answers."""

import math
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any

from svmstudio.core.arrays import Floats, Indices
from svmstudio.core.lazy import lazy
from svmstudio.learners.multiclass import best_scored
from svmstudio.learners.training import Training


@dataclass(frozen=True)
class Range:
    """The first values of one setting. Widening stops at `ceiling`.

    `meanings` has the number that a listed word stands for on these rows.
    """

    values: tuple[Any, ...]
    ceiling: float = math.inf
    meanings: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Fold:
    """Rows to learn from and rows held back, prepared alike. Equal keys mean equal rows."""

    key: Hashable
    training: Training
    held_points: Floats
    held_labels: Indices
    held_weights: Floats


@dataclass(frozen=True, eq=False)
class Trial:
    """One model of a search. Predictions are positions in the training rows' classes.

    `support_count` is None for a model that has no support vectors.
    """

    support_count: int | None
    converged: bool
    held_scores: Floats
    # Put off, as they are dear for one-vs-one: its machines have not seen all the rows.
    _training_scores: Callable[[], Floats]
    _training_predictions: Callable[[], Indices] | None = None

    @lazy
    def held_predictions(self) -> Indices:
        return best_scored(self.held_scores)

    @lazy
    def training_scores(self) -> Floats:
        return self._training_scores()

    @lazy
    def training_predictions(self) -> Indices:
        if self._training_predictions is None:
            return best_scored(self.training_scores)
        return self._training_predictions()
