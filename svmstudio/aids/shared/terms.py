"""One two-class machine of a fit, in the terms of the textbooks."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from svmstudio.aids.shared.machines import or_first, why_no_model
from svmstudio.core.arrays import Floats, Indices
from svmstudio.core.errors import SVMStudioError
from svmstudio.data.table.dataset import Dataset
from svmstudio.learners.learner import Recipe, Status
from svmstudio.learners.svm.kernels.kernels import Kernel
from svmstudio.learners.svm.learner import SVM, svm_of
from svmstudio.learners.svm.result import SVMFit
from svmstudio.learners.svm.settings import Loss
from svmstudio.learners.training import Training

if TYPE_CHECKING:
    from svmstudio.learners.svm.machine import Machine

# A row on the margin is there only to within the solver's tolerance.
ON_MARGIN = 2e-3


@dataclass(frozen=True, eq=False)
class Terms:
    """The arrays have an entry for each row that this machine learnt from, in the dataset's order.

    `rows` are positions in the dataset, `points` the prepared X, and `weights` the row's weight
    times its class's. `negative` is None for all the other classes.

    `cost` is C: infinite for a hard margin, whose `loss_term` is 0. A budget is given as the hinge
    problem at the C that it came to, which is 0 where the budget allows w = 0.
    Unless `convex`, `norm_squared` is no length, and may be negative.
    """

    position: int
    positive: str
    negative: str | None
    machine: "Machine"
    status: Status
    convex: bool
    loss: Loss
    cost: float
    budget: float | None
    rows: Indices
    ids: Indices
    points: Floats
    y: Floats
    weights: Floats
    alpha: Floats
    f: Floats
    b: float
    norm_squared: float
    loss_term: float
    dual: float

    @property
    def kernel(self) -> Kernel:
        return self.machine.space.kernel

    @property
    def hard(self) -> bool:
        return math.isinf(self.cost)

    @property
    def costs(self) -> Floats:
        """Each row's own C."""
        return self.cost * self.weights

    @property
    def is_weighted(self) -> bool:
        """Whether the rows have costs of their own."""
        return not self.hard and bool((self.weights != 1).any())

    @property
    def margins(self) -> Floats:
        """y·f."""
        return self.y * self.f

    @property
    def slack(self) -> Floats:
        """ξ = max(0, 1 − y·f), whatever the loss."""
        return np.maximum(1 - self.margins, 0.0)

    @property
    def total_slack(self) -> float:
        """Σξ with the weights, which is what a budget bounds."""
        return 0.0 if self.hard else float(self.weights @ self.slack)

    @property
    def nu(self) -> float:
        """Σα over the most that it could be."""
        return float(self.alpha.sum() / self.costs.sum()) if self.cost else math.nan

    @property
    def penalty_term(self) -> float:
        return self.norm_squared / 2

    @property
    def primal(self) -> float:
        return self.penalty_term + self.loss_term

    @property
    def gap(self) -> float | None:
        """(primal − dual)/primal, which certifies nothing unless the problem is convex."""
        if not self.convex:
            return None
        return abs(self.primal - self.dual) / self.primal if self.primal else 0.0

    @property
    def half_width(self) -> float | None:
        """M = 1/‖w‖."""
        if not self.convex:
            return None
        return 1 / math.sqrt(self.norm_squared) if self.norm_squared > 0 else math.inf


def terms_of(dataset: Dataset, recipe: Recipe, fit: SVMFit, position: int | None = 0) -> Terms:
    """`dataset` is the one that was fitted. A position that has no machine means the first."""
    model = fit.model
    if model is None or fit.solutions is None:
        raise SVMStudioError(why_no_model(fit))
    position = or_first(position, len(model.pairs))
    pair = model.pairs[position]
    negative = None if pair[0] is None else model.classes[pair[0]]
    positive = model.classes[pair[1]]
    solution = fit.solutions[negative, positive]
    found = solution.certificate
    training = Training.of_dataset(dataset, recipe, model.preparation)
    own, points, signs, weights = training.machine_rows(pair)
    if not np.array_equal(signs, solution.problem.rows.signs):
        raise ValueError("The fit was made on other rows.")
    order = np.argsort(own, kind="stable")
    rows = training.used[own[order]]
    # The solver reaches a hard margin as a hinge problem whose C no α comes up to.
    hard = slack_allowed(svm := svm_of(recipe)) == 0
    machine = model.machines[position]
    return Terms(
        position=position,
        positive=positive,
        negative=negative,
        machine=machine,
        status=solution.status,
        convex=solution.convex,
        loss=solution.problem.loss,
        cost=math.inf if hard else solution.problem.cost,
        budget=svm.budget,
        rows=rows,
        ids=dataset.row_ids[rows],
        points=points[order],
        y=signs[order],
        weights=weights[order],
        alpha=np.abs(found.iterate.beta)[order],
        f=found.decisions[order],
        b=machine.intercept,
        norm_squared=found.norm_squared,
        loss_term=0.0 if hard else solution.problem.total_loss(signs * found.decisions),
        dual=found.dual,
    )


def slack_allowed(svm: SVM) -> float | None:
    """The bound on Σξ under which the widest margin wins, or None where the least loss does."""
    return 0.0 if svm.margin == "hard" else svm.budget
