"""Running a model over labelled rows, which may come from another file."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmstudio.analysis.predictions import Predictions
from svmstudio.core.errors import Fix, Notice, Refusal, SVMStudioError
from svmstudio.core.phrases import count_of, listing
from svmstudio.core.tasks import Task
from svmstudio.data.table.dataset import NO_LABEL, Dataset
from svmstudio.data.table.spelling import Known
from svmstudio.learners.learner import Fit, Recipe
from svmstudio.learners.multiclass import best_scored
from svmstudio.learners.predictor import Predictor

BALANCE = Fix("Balance the class weights", {"class_weight": "balanced"})
# A class is rare below this part of an equal share: 20% of the rows, with two classes.
RARE = 0.4


def require_model(result: Fit) -> Predictor:
    """The model, or an error that says why the problem has no solution."""
    if result.model is None:
        reasons = [notice for notice in result.notices if notice.code == result.status]
        message = " ".join(notice.message for notice in reasons)
        fix = next((notice.fix for notice in reasons), None)
        raise Refusal(message or f"There is no model: {result.status}.", fix)
    return result.model


def usable_rows(dataset: Dataset) -> Dataset:
    """The rows with a label and some weight, and only the classes that they have."""
    kept = dataset.take((dataset.labels != NO_LABEL) & (dataset.weights > 0))
    present, labels = np.unique(kept.labels, return_inverse=True)
    return replace(kept, labels=labels, classes=tuple(kept.classes[c] for c in present))


def evaluable_rows(dataset: Dataset) -> Dataset:
    rows = usable_rows(dataset)
    if len(rows.classes) < 2:
        raise SVMStudioError("Evaluating needs rows of at least two classes.")
    return rows


def align_classes(test: Dataset, classes: tuple[str, ...]) -> tuple[Dataset, list[Notice]]:
    """The usable test rows, labelled by position in `classes` and then any classes of their own.

    "+1" in one file is "1.0" in another, so a class is found under any spelling.
    """
    test = usable_rows(test)
    if len(test) == 0:
        raise SVMStudioError("There are no labelled test rows.")
    known = Known(classes)
    names = [known.find(name) or name for name in test.classes]
    unseen = tuple(name for name in names if name not in classes)
    if len(unseen) == len(names):
        raise SVMStudioError(
            f"The test table's classes, {listing(unseen)}, are not those of the training table, "
            f"{listing(classes)}."
        )
    places = np.array([(classes + unseen).index(name) for name in names], np.intp)
    labels = places[test.labels]
    notices = []
    if unseen:
        rows = count_of(int(np.count_nonzero(labels >= len(classes))), "test row")
        message = f"Counted as errors: {rows} of classes never seen in training, {listing(unseen)}."
        notices.append(Notice("unseen_classes", message))
    return replace(test, labels=labels, classes=classes + unseen), notices


def predict_rows(
    model: Predictor, rows: Dataset, task: Task | None = None, *, with_probabilities: bool = True
) -> Predictions:
    """`rows` all have a label, and their classes include the model's."""
    points = model.preparation.rows_of(rows.columns)
    scores = model.scores(points, task)
    wanted = with_probabilities and model.has_probabilities
    chances = model.probabilities(points, task) if wanted else None
    known = np.array([rows.classes.index(name) for name in model.classes], dtype=np.intp)
    return from_scores(rows, known, scores, chances, model.threshold)


def from_scores(
    rows: Dataset,
    known: NDArray[np.intp],
    scores: NDArray[np.float64],
    probabilities: NDArray[np.float64] | None,
    threshold: float = 0.0,
) -> Predictions:
    """`scores` is f, held against `threshold`, or a column for each of the classes `known`."""
    winners = best_scored(scores, threshold)
    if scores.ndim == 1:
        scores = np.column_stack([-scores, scores])

    def widened(values: NDArray[np.float64], absent: float) -> NDArray[np.float64]:
        if np.array_equal(known, np.arange(len(rows.classes))):
            return values
        wide = np.full((len(rows), len(rows.classes)), absent)
        wide[:, known] = values
        return wide

    return Predictions(
        rows.classes,
        rows.row_ids,
        rows.labels,
        rows.weights,
        known[winners],
        widened(scores, -np.inf),
        None if probabilities is None else widened(probabilities, 0.0),
    )


def missed_classes(predictions: Predictions, recipe: Recipe) -> list[Notice]:
    """A warning if the model finds no member of a class that it was trained on."""
    counts = predictions.confusion()
    trained = np.isfinite(predictions.scores).any(axis=0)
    missed = np.flatnonzero(trained & (counts.sum(axis=1) > 0) & (np.diag(counts) == 0))
    if len(missed) == 0:
        return []
    share = counts[missed].sum() / counts.sum()
    message = (
        f"The model finds no member of {listing([predictions.classes[c] for c in missed])} "
        f"({share:.1%} of the rows), although its accuracy is "
        f"{np.trace(counts) / counts.sum():.1%}. Judge it by balanced accuracy or recall."
    )
    fix = None if recipe.class_weight == "balanced" else BALANCE
    return [Notice("class_not_found", message, fix=fix)]


def is_rare(class_sizes: NDArray[Any]) -> bool:
    """Whether the smallest class has well under half of an equal share."""
    return bool(class_sizes.min() < RARE * class_sizes.mean())
