"""The one way from data and a Recipe to a Fit."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from svmstudio.core.arrays import Scratch
from svmstudio.core.errors import Notice, SVMStudioError
from svmstudio.core.tasks import Part, Task
from svmstudio.data.folds import USUAL_SPLITTING, Split, Splitting
from svmstudio.data.table.dataset import Dataset
from svmstudio.learners.learner import Fit, FitContext, Recipe, Status
from svmstudio.learners.predictor import Predictor, Rows
from svmstudio.learners.selection import with_count
from svmstudio.learners.target import RESET, Choice
from svmstudio.learners.training import Training, rows_that_count

_FIRST_DRAFT_COLUMNS = 10


def fit(
    dataset: Dataset,
    recipe: Recipe,
    splitting: Splitting = USUAL_SPLITTING,
    *,
    task: Task | None = None,
    warm: Fit | None = None,
    deadline: float | None = None,
    hold_scale: bool = False,
    scratch: Scratch | None = None,
    only_model: bool = False,
) -> Fit:
    """Prepare the rows and learn from them. `FitContext` explains the arguments.

    `hold_scale` keeps the preparation of `warm`, if its recipe was this one: relearning it after
    one point has moved changes every row, and a frame of a drag cannot afford that.
    """
    model = warm.model if hold_scale and warm is not None and warm.recipe == recipe else None
    if recipe.select == "auto" and deadline is not None:  # A fit without one will search.
        last = warm.model if warm and warm.recipe and warm.recipe.select else None
        counted = replace(
            recipe, select=len(last.preparation.inputs) if last else _FIRST_DRAFT_COLUMNS
        )
    else:
        counted = recipe if model else with_count(dataset, recipe, splitting, task or Task())
    training = Training.of_dataset(dataset, counted, model.preparation if model else None)
    held = model is not None
    context = FitContext(task or Task(), splitting, warm, deadline, held, scratch, only_model)
    if recipe.target is None or len(training.classes) != 2:
        return train(training, recipe, context)
    if deadline is not None:  # There is no time to choose, and a fit without one will follow.
        choice = Choice(warm.model.threshold if warm and warm.model else 0.0)
    else:
        rows = rows_that_count(dataset, recipe)
        try:
            choice = _choose_threshold(rows, recipe, splitting, context.task)
        except SVMStudioError as error:
            notice = Notice(Status.unsuitable, f"No threshold can be chosen. {error}", fix=RESET)
            return Fit.without_model(Status.unsuitable, notice, training)
    result = train(training, replace(recipe, threshold=choice.threshold), context)
    if result.model is None:
        return result
    return replace(result, recipe=recipe, notices=result.notices + choice.notices)


def _choose_threshold(rows: Dataset, recipe: Recipe, splitting: Splitting, task: Task) -> Choice:
    """For the recipe's target, on the scores that cross-validating these rows gives."""
    assert recipe.target is not None
    splits = splitting.split(rows)[0]
    folds = fold_models(rows, recipe, splits, splitting, task)
    scores = [model.scores(held, task) for model, held in folds]
    tested = np.concatenate([held for _, held in splits])
    positive = splitting.positive_in(rows.classes)
    scored = np.concatenate(scores), rows.labels[tested], rows.weights[tested]
    return recipe.target.choose(*scored, positive, rows.classes[positive])


def fold_models(
    rows: Dataset, recipe: Recipe, splits: Iterable[Split], splitting: Splitting, task: Task
) -> Iterator[tuple[Predictor, Rows]]:
    """Each split's model, with no threshold or calibration, and its held rows as prepared."""
    plain = replace(recipe.among(rows.classes), threshold=0.0, probability=False)
    for kept, held in splits:
        result = fit(rows.take(kept), plain, splitting.inner, task=Part(task), only_model=True)
        if (model := result.model) is None:
            raise SVMStudioError(result.notices[0].message)
        yield model, model.preparation.rows_of(rows.take(held).columns)


def train(training: Training, recipe: Recipe, context: FitContext | None = None) -> Fit:
    """The same, for rows that are already prepared. A threshold's target is passed over."""
    if len(training.classes) < 2:
        return Fit.without_model(Status.needs_two_classes, too_few_classes(training), training)
    training.require_columns()
    result = recipe.learner.fit(training, recipe, context or FitContext())
    if result.model is None:
        return result
    return replace(result, recipe=recipe, notices=recipe.learner.caveats + result.notices)


def too_few_classes(training: Training) -> Notice:
    message = "There are no labelled points yet. A classifier needs points of two classes."
    if training.classes:
        message = f"There is only one class, {training.classes[0]!r}. Add points of a second one."
    return Notice("needs_two_classes", message, "info")
