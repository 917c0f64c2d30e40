"""What an SVM's fit came to."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np

from svmstudio.core.arrays import Floats, Mask
from svmstudio.learners.learner import Fit
from svmstudio.learners.svm.model import SVMModel
from svmstudio.learners.svm.settings import SVMSettings

if TYPE_CHECKING:
    from svmstudio.learners.svm.solver.solve import Solution

# A machine's negative class, or None for all the others, and its positive class.
MachineName = tuple[str | None, str]


@dataclass(frozen=True, eq=False)
class SVMFit(Fit):
    """The arrays have an entry for each row of the dataset, used in training or not.

    With several machines a row has its largest α and slack, and is bound if it is bound in any;
    `objective` and `total_slack` are sums, and `duality_gap` is the worst. `margin_width` is
    2/‖w‖. `cost` is the C that a budget or ν came to, and `gamma` the γ used where the kernel left
    it open. `budget_needed` and `nu` are the largest slack and ν of one machine.
    `solutions`, found with `settings`, let the next fit start warm.
    """

    model: SVMModel | None
    alpha: Floats
    slack: Floats
    free: Mask
    bound: Mask
    objective: float | None = None
    duality_gap: float | None = None
    margin_width: float | None = None
    total_slack: float | None = None
    budget_needed: float | None = None
    cost: float | None = None
    nu: float | None = None
    gamma: float | None = None
    settings: SVMSettings | None = None
    solutions: "dict[MachineName, Solution] | None" = None

    @classmethod
    def unsolved(cls, fit: Fit, gamma: float | None) -> Self:
        zeros, none = np.zeros(len(fit.row_ids)), fit.misclassified
        return cls(
            fit.status, None, fit.notices, fit.row_ids, none, zeros, zeros, none, none, gamma=gamma
        )

    @property
    def derived(self) -> dict[str, float | None]:
        return {"C": self.cost, "gamma": self.gamma}

    @property
    def margin(self) -> Self | None:
        return self if self.model else None

    @property
    def is_sparse(self) -> bool:
        return self.settings is not None and self.settings.loss != "logistic"

    @property
    def is_capped(self) -> bool:
        svm = self.settings
        return svm is not None and svm.loss == "hinge" and svm.margin != "hard"

    @property
    def support_count(self) -> int:
        return int(np.count_nonzero(self.alpha))
