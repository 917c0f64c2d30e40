"""The rows, folds and metric that all the cells of a search have in common."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from svmstudio.analysis.scorers import METRICS, Metric
from svmstudio.analysis.search.plan import Plan
from svmstudio.analysis.validation import Validation
from svmstudio.core.errors import Notice, SVMStudioError
from svmstudio.core.settings import settings_of
from svmstudio.data.folds import Split, places_in_class
from svmstudio.data.table.dataset import Dataset
from svmstudio.learners.learner import Recipe
from svmstudio.learners.training import Training


@dataclass(frozen=True, eq=False)
class Study:
    """`rows` are those that count, with only their classes. Each split trains on every class."""

    rows: Dataset
    recipe: Recipe
    plan: Plan
    validation: Validation
    splits: tuple[Split, ...]
    notices: tuple[Notice, ...] = ()

    @classmethod
    def of(cls, dataset: Dataset, recipe: Recipe, plan: Plan, validation: Validation) -> Self:
        """Nothing of the test rows gets into it."""
        dataset, validation = validation.training_rows(dataset), replace(validation, test=None)
        recipe = as_searched(recipe)
        whole = Training.of_dataset(dataset, recipe)
        rows = replace(dataset.take(whole.used), labels=whole.labels, classes=whole.classes)
        if len(rows.classes) < 2:
            raise SVMStudioError("A search needs labelled rows of at least two classes.")
        if METRICS[validation.metric].two_classes_only and len(rows.classes) > 2:
            raise SVMStudioError(
                f"The metric {validation.metric} needs two classes, and there are "
                f"{len(rows.classes)}. Use balanced_accuracy or f1_macro."
            )
        recipe = recipe.among(rows.classes)
        splits, notices = validation.split(rows)
        return cls(rows, recipe, plan, validation, tuple(splits), tuple(notices))

    @property
    def metric(self) -> Metric:
        return self.validation.scorer(self.rows.classes)

    def on_part(self, share: float) -> Self:
        """Each fold trains on this share of its rows, and is tested whole.

        A part has every class, keeps groups whole, and lies within each larger part.
        """
        rows, validation, splits = self.rows, self.validation, []
        for kept, held in self.splits:
            groups = validation.groups(rows.row_ids[kept])
            places, sizes = places_in_class(rows.labels[kept], validation.seed, groups)
            splits.append((kept[places / sizes < share], held))
        return replace(self, splits=tuple(splits))

    def guess(self) -> tuple[str, float]:
        """The class that scores best if it is always predicted, and that score."""
        labels, weights, count = self.rows.labels, self.rows.weights, len(self.rows.classes)

        def always(label: int) -> float:
            by_fold = [
                self.metric.score(labels[held], weights[held], np.full(len(held), label), count)
                for _, held in self.splits
            ]
            return round(mean_and_error(by_fold)[0], 12)

        commonest = int(np.bincount(labels, weights).argmax())
        # Only the metrics of the positive class can prefer another guess.
        label = max((commonest, self.metric.positive), key=always)
        return self.rows.classes[label], always(label)


def as_searched(recipe: Recipe) -> Recipe:
    """With defaults for what a search scores without, such as a threshold, or sets itself."""
    defaults = {
        name: getattr(type(part), name)
        for part in (recipe, recipe.learner)
        for name, setting in settings_of(part).items()
        if setting.in_search == "unused" or name == recipe.learner.path_setting
    }
    return recipe.changed(**defaults)


def mean_and_error(scores: list[float]) -> tuple[float, float]:
    """The mean of the folds where the score is defined, and its standard error."""
    defined = [score for score in scores if not math.isnan(score)]
    if not defined:
        return math.nan, math.nan
    mean = sum(defined) / len(defined)
    variance = sum((score - mean) ** 2 for score in defined) / max(len(defined) - 1, 1)
    return mean, (variance / len(defined)) ** 0.5
