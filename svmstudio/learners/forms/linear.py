"""Flat boundaries, as logistic regression and linear discriminant analysis draw them."""

from dataclasses import dataclass
from functools import partial

from svmstudio.core.arrays import Floats
from svmstudio.core.tasks import Task
from svmstudio.learners.forms.form import ByLogOdds, Form, from_logits
from svmstudio.learners.shapley import ClassScore, of_slopes


@dataclass(frozen=True, eq=False)
class Linear(ByLogOdds, Form):
    """The logits are weights·x + offsets, with a row of `weights` for each of `pairs`."""

    name = "linear"
    weights: Floats
    offsets: Floats

    def decide_block(self, points: Floats, task: Task) -> Floats:
        return from_logits(self.weights @ points.T + self.offsets[:, None])

    def decide_plane(
        self, origin: Floats, axes: Floats, us: Floats, vs: Floats, task: Task
    ) -> Floats:
        across, up = (axes @ self.weights.T)[..., None, None]
        at_origin = (self.weights @ origin + self.offsets)[:, None, None]
        return from_logits(at_origin + across * us + up * vs[:, None])

    @property
    def normal(self) -> Floats | None:
        return self.weights[0] if len(self.weights) == 1 else None

    @property
    def row_cost(self) -> int:
        return len(self.weights)

    def class_score(self, label: int) -> ClassScore:
        """A log-probability is not linear, but its lead over the mean of all of them is."""
        own = super().class_score(label)
        mix, means = own.mix, own.means
        if len(mix) > 1:
            mix, means = mix - 1 / len(mix), f"{means} above the classes' mean"
        return ClassScore(mix, means, partial(of_slopes, mix @ self.weights))

    def check_fields(self) -> None:
        self.check_floats("weights", len(self.pairs), self.preparation.width)
        self.check_floats("offsets", len(self.pairs))
