"""A fitted model: all that prediction needs."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from svmstudio.data.prepare import Preparation
from svmstudio.engine import multiclass
from svmstudio.engine.arrays import Floats, Indices, sigmoid
from svmstudio.engine.kernels import Kernel
from svmstudio.errors import SVMStudioError
from svmstudio.tasks import Task

if TYPE_CHECKING:
    from svmstudio.engine.machine import Machine


@dataclass(frozen=True, eq=False)
class Model:
    """One machine for each of `pairs`. Its methods take rows that `preparation` has made.

    `sigmoids` holds Platt's A and B for each machine, if the model gives probabilities.
    Of two classes, the second is predicted where f exceeds `threshold`.
    """

    classes: tuple[str, ...]
    preparation: Preparation
    pairs: tuple[multiclass.Pair, ...]
    machines: tuple["Machine", ...]
    sigmoids: Floats | None = None
    threshold: float = 0.0

    @property
    def kernel(self) -> Kernel:
        return self.machines[0].space.kernel

    @property
    def calibrated(self) -> bool:
        return self.sigmoids is not None

    def decide(self, points: Floats, task: Task | None = None) -> Floats:
        """Each machine's f, as (machines, rows)."""
        from svmstudio.engine.machine import decide

        decisions = decide(self.machines, points, task or Task())
        if not np.isfinite(decisions).all():
            row = int(np.isfinite(decisions).all(axis=0).argmin())
            raise SVMStudioError(
                f"The kernel {self.kernel} overflows or is undefined on row {row + 1}."
            )
        return decisions

    def decide_plane(
        self,
        origin: Floats,
        across: Floats,
        up: Floats,
        us: Floats,
        vs: Floats,
        task: Task | None = None,
    ) -> Floats:
        """f at origin + u·across + v·up, as (machines, vs, us); not finite where undefined."""
        from svmstudio.engine.machine import decide_plane

        return decide_plane(self.machines, origin, np.stack([across, up]), us, vs, task or Task())

    def combine(self, decisions: Floats) -> Floats:
        """(machines, …) to (classes, …): scores whose largest is the prediction."""
        shifted = decisions - self.threshold if self.threshold else decisions
        return multiclass.combine(self.pairs, shifted)

    def scores(self, points: Floats, task: Task | None = None) -> Floats:
        """f for two classes, the second being positive; otherwise (rows, classes)."""
        return multiclass.scores(self.pairs, self.decide(points, task))

    def predict(self, points: Floats, task: Task | None = None) -> Indices:
        """Positions in `classes`. The scores decide, also where there are probabilities."""
        return np.asarray(self.combine(self.decide(points, task)).argmax(axis=0))

    def probabilities(self, points: Floats, task: Task | None = None) -> Floats:
        if self.sigmoids is None:
            raise SVMStudioError("This model is not calibrated, so it gives no probabilities.")
        against = self.sigmoids[:, :1] * self.decide(points, task) + self.sigmoids[:, 1:]
        return multiclass.couple(self.pairs, sigmoid(-against))
