"""The unit of a comparison's work: one model on one fold, with its own search if it is tuned."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from svmstudio.analysis.predictions import Predictions
from svmstudio.analysis.scoring import predict_rows, require_model
from svmstudio.analysis.search.dispatch import Walker
from svmstudio.analysis.search.plan import Plan
from svmstudio.analysis.search.rounds import search_study
from svmstudio.analysis.search.study import Study
from svmstudio.core.errors import Fix, Refusal, SVMStudioError
from svmstudio.core.tasks import Cancelled, Part, Task
from svmstudio.data.folds import ClassTooSmall
from svmstudio.data.table.dataset import Dataset
from svmstudio.learners.fit import fit
from svmstudio.learners.learner import Recipe, Status
from svmstudio.learners.selection import with_count
from svmstudio.learners.training import Training

# So long that only a hopeless model meets it, however busy the machine is.
MAX_SECONDS = 600.0
INNER_FOLDS = 3


@dataclass(frozen=True)
class Entrant:
    """A model under a name of its own. If `tuned`, a small search chooses its settings.

    If `flattered`, they were chosen beforehand, on the rows that are to score it.
    """

    name: str
    recipe: Recipe
    tuned: bool = False
    flattered: bool = False


class Turn(NamedTuple):
    """With no `fold`, a tuned entrant chooses its settings on all the rows."""

    entrant: int
    fold: int | None


class Outcome(NamedTuple):
    recipe: Recipe
    said: Predictions | None = None
    fit_seconds: float = 0.0
    predict_seconds: float = 0.0
    converged: bool = True
    problem: str | None = None
    fix: Fix | None = None


class _OutOfTime(Cancelled):
    pass


class _Limited(Part):
    def __init__(self, whole: Task, seconds: float) -> None:
        super().__init__(whole)
        self._end = time.perf_counter() + seconds

    def check(self) -> None:
        super().check()
        if time.perf_counter() > self._end:
            raise _OutOfTime


class SharedFolds(Walker[Turn, Outcome]):
    """An entrant that has failed on one fold is not tried on the others."""

    def __init__(self, study: Study, entrants: Sequence[Entrant], max_seconds: float) -> None:
        self._study, self._entrants, self._max_seconds = study, entrants, max_seconds
        self._problems: dict[int, tuple[str, Fix | None]] = {}

    def walk(self, path: Turn, task: Task) -> Iterator[Outcome]:
        entrant, start = self._entrants[path.entrant], time.perf_counter()
        problem, fix = self._problems.get(path.entrant, (None, None))
        if problem is None:
            try:
                yield self._try(entrant, path.fold, _Limited(task, self._max_seconds))
                return
            except _OutOfTime:
                problem = f"Given up: one fold took more than {self._max_seconds:g} seconds."
            except Cancelled:
                raise
            except ClassTooSmall:
                problem = "A class has too few rows for a search inside each fold."
            except SVMStudioError as error:
                problem, fix = str(error), error.fix if isinstance(error, Refusal) else None
            except Exception as error:  # A user's own classifier may raise anything.
                problem = f"{type(error).__name__}: {error}"
        self._problems[path.entrant], seconds = (problem, fix), time.perf_counter() - start
        yield Outcome(entrant.recipe, fit_seconds=seconds, problem=problem, fix=fix)

    def _try(self, entrant: Entrant, fold: int | None, task: Task) -> Outcome:
        study, start = self._study, time.perf_counter()
        recipe = entrant.recipe.among(study.rows.classes)
        if fold is None:
            return Outcome(self._tuned(study.rows, recipe, task))
        kept, held = map(study.rows.take, study.splits[fold])
        recipe = self._tuned(kept, recipe, task) if entrant.tuned else recipe
        plain = replace(recipe, probability=False)
        result = fit(kept, plain, study.validation.inner, task=task, only_model=True)
        model, fitted = require_model(result), time.perf_counter()
        said = predict_rows(model, held, task, with_probabilities=False)
        seconds = fitted - start, time.perf_counter() - fitted
        return Outcome(recipe, said, *seconds, result.status is not Status.stopped_early)

    def _tuned(self, rows: Dataset, recipe: Recipe, task: Task) -> Recipe:
        counted = with_count(rows, recipe, self._study.validation, task)
        if not (plan := small_plan(rows, counted, task)).listed:
            return recipe
        inner = Study.of(rows, counted, plan, replace(self._study.validation, folds=INNER_FOLDS))
        return inner.recipe.changed(**search_study(inner, task).winner.setting.values)


def small_plan(rows: Dataset, recipe: Recipe, task: Task) -> Plan:
    """A search's first grid. If it has several axes and shares no work, their ends and middles."""
    ranges = recipe.learner.search_ranges(Training.of_dataset(rows, recipe), Plan.preset, task)
    listed = {name: own.values for name, own in ranges.items()}
    if len(listed) > 1 and recipe.learner.path_setting is None:
        listed = {name: (v[0], v[len(v) // 2], v[-1]) for name, v in listed.items()}
    return Plan(listed, refine=False)
