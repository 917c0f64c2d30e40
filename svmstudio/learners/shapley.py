"""What a model offers towards explaining its scores: which score, and a formula if it has one."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from svmstudio.core.arrays import Floats, Indices
from svmstudio.core.tasks import Task

# From prepared rows, the background's, and the first input of each column, to (rows, columns).
Formula = Callable[[Floats, Floats, Indices, Task], Floats]


@dataclass(frozen=True, eq=False)
class ClassScore:
    """What speaks for one class: the sum of the decision values, each times its entry of `mix`.

    `means` says what that is, in a few words. `formula` gives its exact Shapley values.
    """

    mix: Floats
    means: str
    formula: Formula | None = None


def of_slopes(
    slopes: Floats, points: Floats, background: Floats, starts: Indices, task: Task
) -> Floats:
    """The Formula of a linear score, once it is given the slopes."""
    # Taken from one of its rows, the mean loses no digits to a large offset.
    offsets = points - background[0] - (background - background[0]).mean(axis=0)
    return np.add.reduceat(offsets * slopes, starts, axis=1)
