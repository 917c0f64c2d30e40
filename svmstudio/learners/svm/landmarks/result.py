"""What an approximate fit came to."""

from dataclasses import dataclass

from svmstudio.core.arrays import Indices
from svmstudio.learners.learner import Fit
from svmstudio.learners.svm.model import SVMModel


@dataclass(frozen=True, eq=False)
class LandmarkFit(Fit):
    """It has no `margin`: its vectors are not support vectors, and their weights are not α.

    `landmarks` are their positions among the training rows, and `steps` each machine's.
    """

    model: SVMModel
    landmarks: Indices
    steps: tuple[int, ...]
    gamma: float | None

    @property
    def derived(self) -> dict[str, float | None]:
        return {"C": None, "gamma": self.gamma}
