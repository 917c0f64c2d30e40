"""The SVM's side of the Learner's contract."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from svmstudio.core.errors import Notice, SVMStudioError
from svmstudio.core.tasks import Task
from svmstudio.data.folds import Splitting
from svmstudio.data.table.dataset import Dataset
from svmstudio.learners.learner import Fit, FitContext, Learner, Recipe
from svmstudio.learners.options import Options
from svmstudio.learners.svm.compiled import compiler
from svmstudio.learners.svm.diagnose import diagnose
from svmstudio.learners.svm.kernels.expression import open_parameters, outline, parse_kernel
from svmstudio.learners.svm.kernels.kernels import KERNELS
from svmstudio.learners.svm.model import SVMModel
from svmstudio.learners.svm.ranges import PRESETS, first_ranges
from svmstudio.learners.svm.result import SVMFit
from svmstudio.learners.svm.settings import SVMSettings
from svmstudio.learners.svm.solver.effort import Effort
from svmstudio.learners.training import Training
from svmstudio.learners.trial import Fold, Range, Trial

_NOT_AN_SVM = "This shows how an SVM works. Choose the SVM as the model to see it."
_NOT_EXACT = "This shows how an exact SVM works, and the model is approximate."


@dataclass(frozen=True)
class SVM(SVMSettings, Learner):
    is_resumable = needs_calibration = True
    name, title = "svm", "SVM"
    about = "Draws the boundary that stays farthest from the nearest points of each class."
    presets, path_setting, must_converge = PRESETS, "C", True

    def __post_init__(self) -> None:
        super().__post_init__()
        self.check_together()

    def fit(self, training: Training, options: Options, context: FitContext) -> Fit:
        """A fit with a deadline is not calibrated, and its kernel gets only the quick PSD check."""
        # The solver loads here, on the caller's worker thread, and not when this is imported.
        from svmstudio.learners.svm.train import train

        deadline = context.deadline
        effort = Effort(
            self.tol, context.task, deadline, sharpen=deadline is None, scratch=context.scratch
        )
        last = context.previous
        settings = self._with_gamma_of(last) if context.held and last else self
        if self.landmarks is None:
            return train(training, settings, options, effort, if_svm(last), context.splitting)
        from svmstudio.learners.svm.landmarks.train import train_on_landmarks

        return train_on_landmarks(training, settings, options, effort, context.splitting)

    @property
    def file_version(self) -> int:
        is_basic = self.nu is None and self.landmarks is None and outline(self.kernel).is_basic
        return 1 if is_basic else 2

    @property
    def delay(self) -> str:
        return compiler.WAITING if compiler.is_awaited() else ""

    @property
    def family(self) -> str:
        return f"{self.name} {self.kernel}"

    @property
    def summary(self) -> str:
        named = KERNELS.get(self.kernel)
        kernel = named.heading() if named else self.kernel
        title = f"{kernel} SVM" + " (approximate)" * bool(self.landmarks)
        return ", ".join([title, *self.stated_settings({"C", "degree"}, {"kernel"})])

    def with_settings(self, settings: Mapping[str, Any]) -> Self:
        """C, the budget and ν state one thing in three ways, so one that is given ends the rest."""
        if settings.keys() & {"C", "budget", "nu"}:
            settings = {"budget": None, "nu": None, **settings}
        return replace(self, **settings)

    def why_idle(self, setting: str) -> str | None:
        if setting in {"gamma", "degree", "coef0"} - open_parameters(self.kernel):
            return f"the kernel {self.kernel!r} has no {setting} to set"
        if setting == "C" and self.margin in ("budget", "nu"):
            return f"{'ν' if self.nu else 'the slack budget'} takes its place"
        return None

    def for_fewer_rows(self, share: float) -> Self:
        return replace(self, C=self.C / share, budget=self.budget and self.budget * share)

    def foresee(
        self, dataset: Dataset, recipe: Recipe, splitting: Splitting, task: Task
    ) -> Notice | None:
        from svmstudio.learners.svm.duration import slow_fit_notice

        return slow_fit_notice(dataset, recipe, splitting, task)

    def diagnose(self, training: Training, fit: Fit, task: Task) -> Iterator[Notice]:
        return diagnose(training, fit, self, task)

    def search_ranges(self, training: Training, preset: str, task: Task) -> dict[str, Range]:
        return first_ranges(training, self, preset, task)

    def trials(
        self, path: Sequence[Recipe], fold: Fold, kept: dict[str, Any], task: Task
    ) -> Iterator[Trial]:
        if self.landmarks is not None:
            return super().trials(path, fold, kept, task)
        from svmstudio.learners.svm.solver.dense import Workbench
        from svmstudio.learners.svm.sweep import sweep

        settings, bench = list(map(svm_of, path)), kept.setdefault("bench", Workbench())
        effort = Effort(self.tol, task)
        return sweep(fold.training, fold.held_points, settings, effort, bench, fold.key)

    def _with_gamma_of(self, warm: Fit) -> Self:
        """With the γ that `warm` came to, unless its kernel's parts each had their own."""
        gamma = warm.derived.get("gamma")
        if gamma is None or not isinstance(warm.model, SVMModel):
            return self
        kernel = warm.model.kernel
        if kernel.parts and parse_kernel(self.kernel, gamma, self.degree, self.coef0) != kernel:
            return self
        return replace(self, gamma=gamma)


def svm_recipe(**changes: Any) -> Recipe:
    return Recipe(SVM()).changed(**changes)


def svm_of(recipe: Recipe) -> SVM:
    """For what is about SVMs alone. With another classifier, it raises the reason to step aside."""
    if not isinstance(recipe.learner, SVM):
        raise SVMStudioError(_NOT_AN_SVM)
    return recipe.learner


def svm_fit(fit: Fit) -> SVMFit:
    """The same for a Fit, which must also be exact."""
    if isinstance(fit, SVMFit):
        return fit
    if fit.model is not None:
        raise SVMStudioError(_NOT_EXACT if isinstance(fit.model, SVMModel) else _NOT_AN_SVM)
    return SVMFit.unsolved(fit, None)


def if_svm(fit: Fit | None) -> SVMFit | None:
    return fit if isinstance(fit, SVMFit) else None
