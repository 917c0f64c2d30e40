"""Logistic regression."""

import math
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal, Self

import numpy as np

from svmstudio.core.errors import Fix, Notice
from svmstudio.core.settings import Span, choice, number, positive, switch, whole
from svmstudio.learners.forms.linear import Linear
from svmstudio.learners.learner import Figure, Status
from svmstudio.learners.options import Options
from svmstudio.learners.scikit.base import Learnt, ScikitLearner, Unsuitable, described
from svmstudio.learners.scikit.settings import RandomState, share
from svmstudio.learners.separation import MOST_UNKNOWNS, is_separated
from svmstudio.learners.training import Training

Solver = Literal["lbfgs", "liblinear", "newton-cg", "newton-cholesky", "sag", "saga"]
_RUNS_AWAY = Notice(
    Status.stopped_early,
    "There is no best fit: a straight boundary separates some of the classes, so with no penalty "
    "the coefficients grow without end. This is only where the solver stopped.",
    "warning",
    Fix("Add a penalty", {"C": 1.0}),
)


@dataclass(frozen=True)
class Logistic(ScikitLearner):
    name, title = "logistic", "Logistic regression"
    about = "Draws a straight boundary, and grows surer of a class the farther a point is from it."
    estimator_path = "sklearn.linear_model.LogisticRegression"

    C: Annotated[
        float,
        number(
            "how closely it follows the rows; inf is no penalty",
            "a number above 0 (inf for no penalty)",
            lambda value: value > 0,
            label=r"\CostC",
            span=Span(1e-3, 1e3, 120, logarithmic=True),
            in_search="tried",
            tried=(0.001, 0.01, 0.1, 1.0, 10.0, 100.0, 1000.0),
        ),
    ] = 1.0
    l1_ratio: Annotated[
        float,
        share(
            "0 shrinks all coefficients, 1 sets some to zero; above 0 the solver is saga",
            label="L1 share",
            span=Span(0, 1, 20),
        ),
    ] = 0.0
    solver: Annotated[Solver, choice("how the coefficients are found", Solver)] = "lbfgs"
    max_iter: Annotated[int, whole("the most iterations", 1, 1_000_000)] = 100
    tol: Annotated[float, positive("how near the optimum it stops")] = 1e-4
    fit_intercept: Annotated[bool, switch("let the boundary miss the origin")] = True
    random_state: RandomState = 0

    def parameters(self) -> dict[str, Any]:
        return super().parameters() | {"solver": self._solver}

    @property
    def _solver(self) -> Solver:
        able = self.l1_ratio == 0 or (self.l1_ratio == 1 and self.solver == "liblinear")
        return self.solver if able else "saga"

    def why_idle(self, setting: str) -> str | None:
        if setting == "random_state" and self._solver not in ("liblinear", "sag", "saga"):
            return f"the solver {self._solver} makes no random choices"
        if setting == "solver" and self.solver != self._solver:
            return "only saga takes this l1_ratio"
        return None

    def for_fewer_rows(self, share: float) -> Self:
        return replace(self, C=self.C / share)

    def check_rows(self, training: Training, options: Options) -> None:
        if self._solver == "liblinear" and len(training.classes) > 2:
            fix = Fix("Use the usual solver", {"solver": "lbfgs"})
            raise Unsuitable("The solver liblinear takes only two classes.", fix)
        if self._solver == "newton-cholesky":
            self.require_room((len(described(training)[2]) * training.points.shape[1]) ** 2)

    def keep(self, estimator: Any, training: Training) -> Learnt:
        weights = estimator.coef_
        # Without an intercept, liblinear gives a plain 0.
        model = Linear(*described(training), weights, estimator.intercept_ + np.zeros(len(weights)))
        runs_away = math.isinf(self.C) and self._is_separated(estimator, training)
        return Learnt(
            model,
            (
                Figure("columns_used", "Columns used", int(weights.any(axis=0).sum())),
                Figure("iterations", "Iterations", int(estimator.n_iter_.max())),
            ),
            notices=(_RUNS_AWAY,) * runs_away,
        )

    def _is_separated(self, estimator: Any, training: Training) -> bool:
        """A fit without a mistake shows it. Past some size, nothing else is quick enough."""
        points, labels = training.points, training.labels
        if (estimator.predict(points) == labels).all():
            return True
        is_small = (points.shape[1] + 1) * len(training.classes) <= MOST_UNKNOWNS
        return is_small and is_separated(points, labels, intercept=self.fit_intercept)
