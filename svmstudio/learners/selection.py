"""How many of the most telling columns to keep, where `select` leaves that to be searched for."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from svmstudio.core.errors import SVMStudioError
from svmstudio.core.tasks import Part, Task
from svmstudio.data.folds import Splitting
from svmstudio.data.ranking import ranked_columns
from svmstudio.data.table.dataset import Dataset
from svmstudio.learners.learner import FitContext, Recipe
from svmstudio.learners.multiclass import best_scored
from svmstudio.learners.predictor import Predictor
from svmstudio.learners.ranking import roc_auc, weights_by_rank
from svmstudio.learners.training import Training, in_given_order, rows_that_count

COUNTS = (1, 2, 3, 5, 10, 20, 50, 100, 200)


def counts_below(columns: int) -> list[int]:
    return [count for count in COUNTS if count < columns]


def models_by_count(
    rows: Dataset, recipe: Recipe, counts: Sequence[int], task: Task
) -> Iterator[Predictor | None]:
    """On each number of the columns that are most telling in these rows; None where a fit fails."""
    ranked = ranked_columns(rows, recipe.features)
    plain = replace(recipe, select=None, probability=False, threshold=recipe.fixed_threshold)
    for count in counts:
        task.check()
        own = replace(plain, features=in_given_order(ranked[:count], rows, recipe))
        try:
            training = Training.of_dataset(rows, own)
            training.require_columns()
            yield own.learner.fit(training, own, FitContext(Part(task), only_model=True)).model
        except SVMStudioError:
            yield None


def with_count(dataset: Dataset, recipe: Recipe, splitting: Splitting, task: Task) -> Recipe:
    """With a number in place of "auto": the one that does best in folds of these rows alone."""
    if recipe.select != "auto":
        return recipe
    rows = rows_that_count(dataset, recipe)
    if len(rows.classes) < 2 or (columns := len(ranked_columns(rows, recipe.features))) < 2:
        return replace(recipe, select=None)
    counts = counts_below(columns) + [columns] * (columns <= COUNTS[-1])
    try:
        splits = splitting.inner.split(rows)[0]
    except SVMStudioError as error:
        raise SVMStudioError(f"The number of columns cannot be searched for. {error}") from None
    plain, merits = replace(recipe.among(rows.classes), threshold=0.0), np.zeros(len(counts))
    for kept, held in splits:
        tested = rows.take(held)
        models = models_by_count(rows.take(kept), plain, counts, task)
        merits += [_merit(model, tested, task) if model else 0.0 for model in models]
    return replace(recipe, select=counts[int(merits.round(9).argmax())])


def _merit(model: Predictor, rows: Dataset, task: Task) -> float:
    """Balanced accuracy, plus for two classes the ROC AUC, which a rare class does not flatten."""
    scores = model.scores(model.preparation.rows_of(rows.columns), task)
    # The rows that it learnt from may lack a class.
    said = np.array([*map(rows.classes.index, model.classes)])[best_scored(scores)]
    sizes = np.bincount(rows.labels, rows.weights)
    hits = np.bincount(rows.labels, rows.weights * (said == rows.labels))
    merit = float(np.mean(hits[sizes > 0] / sizes[sizes > 0]))
    if len(rows.classes) == 2 and np.count_nonzero(sizes) == 2:
        merit += roc_auc(*weights_by_rank(scores, rows.labels == 1, rows.weights))
    return merit
