"""The unit of a search's work: one fold, at settings that a learner fits in one go."""

import math
import threading
from collections.abc import Hashable, Iterator
from functools import cache
from typing import Any, NamedTuple

from svmstudio.analysis.search.dispatch import Walker
from svmstudio.analysis.search.study import Study
from svmstudio.core.errors import Fix, Refusal, SVMStudioError
from svmstudio.core.tasks import Task
from svmstudio.learners.learner import Recipe
from svmstudio.learners.selection import with_count
from svmstudio.learners.training import Training
from svmstudio.learners.trial import Fold

# Prepared folds beyond this are made again for each path.
KEPT_BYTES = 256 * 2**20


class Path(NamedTuple):
    fold: int
    settings: tuple[dict[str, Any], ...]


class FoldScore(NamedTuple):
    """If the fit failed, the figures are NaN and `problem` says why.

    `one_class` is set if all held rows were given the same class, though they do not have it.
    """

    held: float
    training: float
    support_count: int | None
    converged: bool
    problem: str | None = None
    one_class: bool = False
    fix: Fix | None = None


class Folds(Walker[Path, FoldScore]):
    """A study's folds, each prepared from its own training rows when it is first needed."""

    def __init__(self, study: Study) -> None:
        self.study = study
        # Checking a recipe takes as long as a small fit, so the folds share each one.
        self._recipe_with = cache(study.recipe.changed)
        self._learners_own: dict[str, Any] = {}
        self._prepared: dict[Hashable, Fold] = {}
        self._counts: dict[Hashable, int | str | None] = {}
        self._room = KEPT_BYTES
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple[Any, ...]:
        # Another process gets one copy of the rows, and prepares the folds itself.
        return Folds, (self.study,)

    def walk(self, path: Path, task: Task) -> Iterator[FoldScore]:
        """A score for each of the path's settings, in order."""
        done = 0
        try:
            task.check()
            recipes = [self._recipe_with(**values) for values in path.settings]
            fold = self._fold(path.fold, recipes[0], task)
            training, metric = fold.training, self.study.metric
            classes = len(training.classes)
            for trial in recipes[0].learner.trials(recipes, fold, self._learners_own, task):
                said = (
                    (trial.held_scores, trial.training_scores)
                    if metric.ranks
                    else (trial.held_predictions, trial.training_predictions)
                )
                given = trial.held_predictions
                yield FoldScore(
                    metric.score(fold.held_labels, fold.held_weights, said[0], classes),
                    metric.score(training.labels, training.weights, said[1], classes),
                    trial.support_count,
                    trial.converged,
                    one_class=bool((given == given[0]).all() and (given != fold.held_labels).any()),
                )
                done += 1
        except SVMStudioError as error:
            # A setting that cannot be fitted must not cost the rest of the map.
            fix = error.fix if isinstance(error, Refusal) else None
            failure = FoldScore(math.nan, math.nan, None, False, str(error), fix=fix)
            yield from [failure] * (len(path.settings) - done)

    def _fold(self, fold: int, recipe: Recipe, task: Task) -> Fold:
        key = fold, recipe.select, recipe.scale, recipe.class_weight
        with self._lock:
            if key in self._prepared:
                return self._prepared[key]
        kept, held = (self.study.rows.take(rows) for rows in self.study.splits[fold])
        if (asked := (fold, recipe.select)) not in self._counts:
            # "auto" is searched for once, with the settings at the start.
            start = self._recipe_with(select=recipe.select)
            self._counts[asked] = with_count(kept, start, self.study.validation, task).select
        training = Training.of_dataset(kept, recipe.changed(select=self._counts[asked]))
        points = training.preparation.apply(held.columns)
        prepared = Fold(key, training, points, held.labels, held.weights)
        size = training.rows.nbytes + points.nbytes
        with self._lock:
            if size <= self._room and key not in self._prepared:
                self._room -= size
                self._prepared[key] = prepared
        return prepared
