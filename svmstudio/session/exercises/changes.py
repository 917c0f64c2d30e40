"""What a student has changed of a step, so that a task cannot be solved by changing the problem."""

from collections.abc import Collection, Iterator
from dataclasses import replace

import numpy as np

from svmstudio.analysis.validation import Validation
from svmstudio.core.notation import plain
from svmstudio.data.table.dataset import Dataset
from svmstudio.session.document import Document
from svmstudio.session.exercises.measures import model_settings

ANY_SETTING = "model"
EDITS = {
    "move": "Move points",
    "add": "Add points",
    "delete": "Delete points",
    "relabel": "Change the class or the weight of points",
}


def forbidden_change(given: Document, theirs: Document, free: Collection[str]) -> str | None:
    """The first that is not `free`, in a sentence for the student."""
    if _columns(given.dataset) != _columns(theirs.dataset):
        return "This task is about the step's own data."
    for edit in _edits(given.dataset, theirs.dataset):
        if edit not in free:
            return f"In this task you may not {EDITS[edit].lower()}."
    if _testing(given.with_dataset(theirs.dataset).validation) != _testing(theirs.validation):
        return "In this task the folds, the metric and the test rows must stay as given."
    for name in _settings(given, theirs):
        if name not in free and ANY_SETTING not in free:
            title = plain(model_settings()[name].title) if name in model_settings() else name
            return f"In this task “{title}” must stay as given."
    return None


def on_the_steps_terms(given: Document, theirs: Document) -> Document:
    """Their rows and model. Unseen points come from the step's source, and never from theirs."""
    return replace(given.with_dataset(theirs.dataset), recipe=theirs.recipe, listed=None)


def _columns(rows: Dataset) -> list[object]:
    return [(column.name, column.kind, column.levels) for column in rows.columns]


def _edits(given: Dataset, theirs: Dataset) -> Iterator[str]:
    kept, before, now = np.intersect1d(given.row_ids, theirs.row_ids, return_indices=True)
    if len(kept) < len(given):
        yield "delete"
    if len(kept) < len(theirs):
        yield "add"
    for old, new in zip(given.columns, theirs.columns, strict=True):
        if not np.array_equal(old.values[before], new.values[now], equal_nan=True):
            yield "move"
    weights = np.ones(len(theirs))
    weights[now] = given.weights[before]
    if (given.labels[before] != theirs.labels[now]).any() or (weights != theirs.weights).any():
        yield "relabel"


def _testing(validation: Validation) -> tuple[object, ...]:
    test, names = validation.test, [c and c.name for c in (validation.group, validation.time)]
    held = None if test is None or test.held_out is None else test.held_out.tolist()
    return replace(validation, test=None, group=None, time=None), names, test is None, held


def _settings(given: Document, theirs: Document) -> Iterator[str]:
    """Those that differ and bear on the boundary. Another classifier starts from its usual ones."""
    learner = theirs.recipe.learner
    if learner.name != given.recipe.learner.name:
        yield "learner"
        given = given.with_learner(type(learner))
    for name, value in theirs.recipe.values.items():
        is_idle = name == "probability" or learner.why_idle(name)
        if value != given.recipe.values[name] and not is_idle:
            yield name
