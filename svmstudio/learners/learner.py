"""What the application asks of a classifier: a Learner, in a Recipe, gives a Fit."""

from abc import ABC, abstractmethod
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import partial
from typing import Any, ClassVar, NamedTuple, Protocol, Self

import numpy as np

from svmstudio.core.arrays import Floats, Indices, Mask, Scratch
from svmstudio.core.errors import Fix, Notice, Refusal, SVMStudioError
from svmstudio.core.settings import check_settings, settings_of
from svmstudio.core.tasks import Task
from svmstudio.data.folds import USUAL_SPLITTING, Splitting
from svmstudio.data.table.dataset import Dataset
from svmstudio.data.table.stored_rows import Holding
from svmstudio.learners.made_of import MadeOf
from svmstudio.learners.options import Options
from svmstudio.learners.predictor import Predictor
from svmstudio.learners.training import Training
from svmstudio.learners.trial import Fold, Range, Trial

# Ends a learner's `approximation`.
EXACT = Fix("Fit exactly", {"landmarks": None})


@dataclass(frozen=True)
class Learner(ABC):
    """A classifier with its settings, which are its fields: see `core.settings`.

    `name` is for the command line and for files, `title` for people, and `about` says in one
    everyday sentence how it decides. Importing a learner must not import what fits it.
    """

    name: ClassVar[str]
    title: ClassVar[str]
    about: ClassVar[str]
    # Whether it heeds a deadline and goes on from an earlier fit. If not, a fit is final.
    is_resumable: ClassVar[bool] = False
    # Whether it has probabilities only with `Options.probability`.
    needs_calibration: ClassVar[bool] = False
    # For a search: the titles of its sets of ranges, the setting along which `trials` shares work,
    # and whether a fit that stops early has failed to find the model that the settings define.
    presets: ClassVar[Mapping[str, str]] = {}
    path_setting: ClassVar[str | None] = None
    must_converge: ClassVar[bool] = False

    def __post_init__(self) -> None:
        check_settings(self)

    @property
    def file_version(self) -> int:
        """The earliest format of model files and projects that can hold these settings."""
        return 2

    @property
    def minds_scale(self) -> bool:
        """Whether a column with small numbers counts for less."""
        return True

    @property
    def delay(self) -> str:
        """A sentence on what its fits are waiting for just now, if anything."""
        return ""

    @property
    def approximation(self) -> str:
        """A sentence that must go with the model everywhere, if it stands in for a slower one."""
        return ""

    @property
    def caveats(self) -> tuple[Notice, ...]:
        """The same as a notice."""
        return (Notice("approximate", self.approximation, "info"),) if self.approximation else ()

    @abstractmethod
    def fit(self, training: Training, options: Options, context: "FitContext") -> "Fit":
        """Learn from rows that have two classes or more. What it cannot do is an SVMStudioError."""

    @property
    def family(self) -> str:
        """Work on a model of one family is of no use for another, and is dropped."""
        return self.name

    @property
    def summary(self) -> str:
        """Its name in a list or on a figure, with the settings that are not the usual ones."""
        return ", ".join([self.title, *self.stated_settings()])

    def stated_settings(self, always: Container[str] = (), never: Container[str] = ()) -> list[str]:
        """Those that matter and are not the usual ones, each as its label and its value."""
        stated = []
        for name, setting in settings_of(self).items():
            value = getattr(self, name)
            unusual = value != getattr(type(self), name) and name not in never
            if (unusual or name in always) and not self.why_idle(name):
                text = setting.text_of(value)
                if isinstance(value, float):
                    text = f"{value:.4g}".replace("inf", "∞")
                label = setting.shown_label or name
                symbol = label.split()[-1]  # as in "Cost C"
                stated.append(f"{symbol if len(symbol) == 1 else label.lower()} {text}")
        return stated

    def with_settings(self, settings: Mapping[str, Any]) -> Self:
        return replace(self, **settings)

    def why_idle(self, setting: str) -> str | None:
        """Why a setting changes nothing beside the others as they are, if that is so."""
        return None

    def for_fewer_rows(self, share: float) -> Self:
        """The settings that make as flexible a model from this share of the rows."""
        return self

    def foresee(
        self, dataset: Dataset, recipe: "Recipe", splitting: Splitting, task: Task
    ) -> Notice | None:
        """A warning to give before the fit, if that will take long. Finding out takes a second."""
        return None

    def diagnose(self, training: Training, fit: "Fit", task: Task) -> Iterator[Notice]:
        """What is wrong with a fit that has a model, as far as only this classifier can tell."""
        return iter(())

    def search_ranges(self, training: Training, preset: str, task: Task) -> dict[str, Range]:
        """The values with which a search of these rows begins."""
        declared = settings_of(self).items()
        return {name: Range(s.tried) for name, s in declared if s.tried and not self.why_idle(name)}

    def trials(
        self, path: Sequence["Recipe"], fold: Fold, kept: dict[str, Any], task: Task
    ) -> Iterator[Trial]:
        """A Trial of each recipe. They differ only in `path_setting`, which ascends.

        What is put in `kept` lasts for the search, and is shared between its threads.
        """
        fold.training.require_columns()
        for recipe in path:
            fit = recipe.learner.fit(fold.training, recipe, FitContext(task, only_model=True))
            if fit.model is None:
                raise Refusal(fit.notices[0].message, fit.notices[0].fix)
            own_scores = partial(fit.model.scores, fold.training.points, task)
            converged = fit.status is not Status.stopped_early
            yield Trial(None, converged, fit.model.scores(fold.held_points, task), own_scores)


@dataclass(frozen=True)
class Recipe(Options):
    """Everything that the user chooses about a model."""

    learner: Learner

    @property
    def values(self) -> dict[str, Any]:
        """Its own fields and its learner's settings by name, with the learner's name."""
        return {**vars(self), **vars(self.learner), "learner": self.learner.name}

    def suited_to(self, holding: Holding, given: Container[str] = ()) -> Self:
        """With the defaults for sparse rows or a precomputed kernel, but for what was `given`."""
        usual = {} if holding == "columns" else {"scale": "none"}
        usual |= {"kernel": "precomputed"} if holding == "kernel" else {}
        return self.changed(
            **{k: v for k, v in usual.items() if k in self.values and k not in given}
        )

    def changed(self, **changes: Any) -> Self:
        """With other values for its own fields or for its learner's settings, by name."""
        learner = changes.pop("learner", self.learner)
        settings = {name: changes.pop(name) for name in settings_of(learner) if name in changes}
        if unknown := changes.keys() - vars(self).keys():
            raise SVMStudioError(f"{learner.title} has no setting named {min(unknown)!r}.")
        return replace(self, learner=learner.with_settings(settings), **changes)


class Status(StrEnum):
    """How a fit ended, from best to worst. A model of several machines has their worst."""

    optimal = "optimal"
    # Finished, by a method that gives no proof of an optimum.
    fitted = "fitted"
    # Finished, but only a stand-in for the model that the other settings define.
    approximate = "approximate"
    stationary = "stationary"
    stopped_early = "stopped_early"
    not_separable = "not_separable"
    infeasible = "infeasible"
    # The classifier cannot learn from these rows, and a notice says why.
    unsuitable = "unsuitable"
    needs_two_classes = "needs_two_classes"


class Margin(Protocol):
    """Where the rows lie against a margin. The arrays have an entry for each row of the dataset."""

    @property
    def alpha(self) -> Floats: ...
    @property
    def slack(self) -> Floats: ...
    @property
    def free(self) -> Mask: ...
    @property
    def bound(self) -> Mask: ...
    @property
    def margin_width(self) -> float | None: ...
    @property
    def is_sparse(self) -> bool:
        """Whether the rows beyond it have no pull. If not, there is no margin worth drawing."""

    @property
    def is_capped(self) -> bool:
        """Whether α has a limit, at which a row is `bound`."""


class Figure(NamedTuple):
    """A number that describes a fit. `key` names it in JSON, and `label` for people."""

    key: str
    label: str
    value: int | float


@dataclass(frozen=True, eq=False)
class Fit:
    """`misclassified` has an entry for each row of the dataset, used in training or not."""

    status: Status
    model: Predictor | None
    notices: tuple[Notice, ...]
    row_ids: Indices
    misclassified: Mask
    training_error: float | None = field(default=None, kw_only=True)
    recipe: Recipe | None = field(default=None, kw_only=True)
    figures: tuple[Figure, ...] = field(default=(), kw_only=True)
    made_of: MadeOf | None = field(default=None, kw_only=True)

    @classmethod
    def without_model(cls, status: Status, notice: Notice, training: Training) -> "Fit":
        ids = training.row_ids
        return Fit(status, None, (notice, *training.notices), ids, np.zeros(len(ids), bool))

    @property
    def derived(self) -> Mapping[str, float | None]:
        """The numbers that it came to for settings which were left to it."""
        return {}

    @property
    def margin(self) -> Margin | None:
        """For the views that show one. They step aside without it."""
        return None


@dataclass(frozen=True)
class FitContext:
    """The circumstances of one fit. A learner must heed `task`, and may ignore the rest.

    `splitting` makes the folds on which probabilities are calibrated. `previous` is any earlier
    Fit, to start from. At the `deadline`, a reading of time.perf_counter(), a learner that can
    returns what it has, marked as stopped early. `held` is set in a frame of a drag, when the
    preparation is that of `previous`, and what else was derived from the rows should stay too.
    With `only_model`, nobody will read `misclassified` or `training_error`.
    """

    task: Task = field(default_factory=Task)
    splitting: Splitting = USUAL_SPLITTING
    previous: Fit | None = None
    deadline: float | None = None
    held: bool = False
    scratch: Scratch | None = None
    only_model: bool = False
