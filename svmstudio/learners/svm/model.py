"""A fitted SVM: all that prediction needs."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from svmstudio.core.arrays import Floats, Indices, sigmoid
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.lazy import lazy
from svmstudio.core.tasks import Task
from svmstudio.learners import multiclass
from svmstudio.learners.predictor import FLAT, Predictor
from svmstudio.learners.shapley import ClassScore
from svmstudio.learners.svm.kernels.kernels import Kernel, Linear

if TYPE_CHECKING:
    from svmstudio.learners.svm.machine import Machine
    from svmstudio.learners.svm.machine_set import MachineSet


@dataclass(frozen=True, eq=False)
class SVMModel(Predictor):
    """One machine for each of `pairs`, and in `sigmoids` its Platt's A and B, if calibrated."""

    has_margin = True
    machines: tuple["Machine", ...]
    sigmoids: Floats | None = None

    @property
    def kernel(self) -> Kernel:
        return self.machines[0].space.kernel

    def decide_block(self, points: Floats, task: Task) -> Floats:
        return self._machine_set.decide(points, task)

    def decide_plane(
        self, origin: Floats, axes: Floats, us: Floats, vs: Floats, task: Task
    ) -> Floats:
        return self._machine_set.decide_plane(origin, axes, us, vs, task)

    @property
    def has_probabilities(self) -> bool:
        return self.sigmoids is not None

    def couple(self, decisions: Floats) -> Floats:
        if self.sigmoids is None:
            raise SVMStudioError("This model is not calibrated, so it gives no probabilities.")
        against = self.sigmoids[:, :1] * decisions + self.sigmoids[:, 1:]
        return multiclass.couple(self.pairs, sigmoid(-against))

    @property
    def noise_floor(self) -> float:
        """Bumps are exact however small. Other kernels' values must cancel to come near 0."""
        return 0.0 if self.kernel.vanishes else FLAT

    @property
    def normal(self) -> Floats | None:
        flat = isinstance(self.kernel, Linear) and len(self.machines) == 1
        return self.machines[0].normal if flat else None

    @property
    def row_cost(self) -> int:
        return sum(len(m.vectors) if m.normal is None else 1 for m in self.machines) + 1

    def class_score(self, label: int) -> ClassScore:
        from svmstudio.learners.svm.shapley import formula_for

        score = super().class_score(label)
        return replace(score, formula=formula_for(self.machines, score.mix))

    def shared_vectors(self) -> tuple[Floats, list[Indices]]:
        """Each distinct support vector once, and every machine's positions among them."""
        from svmstudio.learners.svm.machine_set import shared_vectors

        return shared_vectors(self.machines)

    def __str__(self) -> str:
        return f"kernel {self.kernel}"

    @lazy
    def _machine_set(self) -> "MachineSet":
        # The solver stays off the start-up path.
        from svmstudio.learners.svm.machine_set import MachineSet

        return MachineSet(self.machines)
