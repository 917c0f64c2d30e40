"""The test rows on the canvas: which are drawn, and which a model gets wrong."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from svmstudio.analysis.scoring import align_classes
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.tasks import Task
from svmstudio.data.table.dataset import Dataset
from svmstudio.data.table.edits import Ids
from svmstudio.learners.predictor import Predictor
from svmstudio.session.document import Document
from svmstudio.session.sampling import RowSample, take_sample

# The kernel values that a frame of a drag can spare for the test rows.
_FRAME_BUDGET = 1e7


@dataclass(frozen=True, eq=False)
class Verdicts:
    """`wrong` has ids of held-out rows of the dataset, or else of the second table's rows."""

    wrong: Ids
    tested: int


def judge_tests(
    document: Document, model: Predictor, task: Task, *, hurried: bool
) -> Verdicts | None:
    """None if there are no test rows, or if a hurried frame cannot afford them."""
    if (test := document.test) is None:
        return None
    count = len(test.table if test.table is not None else np.flatnonzero(document.held_out))
    if hurried and count * model.row_cost > _FRAME_BUDGET:
        return None
    rows = test.table if test.table is not None else document.dataset.take(document.held_out)
    try:
        rows, _ = align_classes(rows, model.classes)
        predicted = model.predict(model.preparation.rows_of(rows.columns), task)
    except SVMStudioError:  # test rows that cannot be scored must not cost the user the fit
        return None
    return Verdicts(rows.row_ids[predicted != rows.labels], len(rows))


def second_table(document: Document) -> Dataset | None:
    """The rows of a test table that are drawn, labelled by the dataset's classes."""
    if document.test is None or document.test.table is None:
        return None
    return _drawable(document.test.table, document.dataset.classes)


@lru_cache(maxsize=1)
def _drawable(table: Dataset, classes: tuple[str, ...]) -> Dataset | None:
    sample = RowSample.of(table)
    try:
        rows, _ = align_classes(table if sample is None else take_sample(table, sample), classes)
    except SVMStudioError:
        return None
    return rows
