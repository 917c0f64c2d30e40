"""What the page's views are about: the fit with its background, and the selected row."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from svmstudio.aids.shared.fitted import STOPPED_EARLY, Fitted
from svmstudio.aids.shared.wording import figure
from svmstudio.aids.why.settings import Edits, RowKey
from svmstudio.analysis.explanation.background import Background
from svmstudio.analysis.explanation.explainer import Explainer, usual_label
from svmstudio.core.arrays import Floats
from svmstudio.core.tasks import Cancelled, Task
from svmstudio.data.table.dataset import Column, Dataset
from svmstudio.learners.learner import Status
from svmstudio.session.document import Document
from svmstudio.session.editor import Editor
from svmstudio.session.geometry.view import Axis
from svmstudio.session.jobs.lanes import Job


@dataclass(frozen=True)
class Subject:
    """`background` is its number of rows, and `explained` the class that was asked for."""

    fitted: Fitted
    background: int
    explained: str | None

    def explainer(self, otherwise: int | None = None) -> Explainer:
        """For a worker. Of more than two classes, `otherwise` stands in for one not asked for."""
        model = self.fitted.model
        label = usual_label(model, self.explained or self.fitted.document.validation.positive)
        if otherwise is not None and len(model.classes) > 2 and self.explained not in model.classes:
            label = otherwise
        return _explainer(self.fitted, self.background, label)

    def axis(self, column: Column) -> Axis:
        """By which its values are written."""
        known = self.fitted.document.source.profiles.get(column.name)
        return Axis(column.name, column.levels, known is not None and known.axis.is_date)

    def footnote(self, words: str) -> str:
        """With what must be said first of the fit, lest they mislead."""
        stopped = self.fitted.fit.status is Status.stopped_early
        if self.fitted.sampled or (stopped and not self.fitted.settled):
            return f"Provisional, until the fit ends. {words}"
        return f"{STOPPED_EARLY} {words}" if stopped else words


@lru_cache(maxsize=1)
def _explainer(fitted: Fitted, size: int, label: int) -> Explainer:
    background = Background.of_training(fitted.model.preparation, fitted.dataset, size)
    return Explainer(fitted.model, background, label, Task())


@contextmanager
def until_superseded(job: Job, patience: float) -> Iterator[None]:
    """After so many seconds a newer question ends the work, and its waiting reports with it."""
    job.yield_after(patience)
    try:
        yield
    except Cancelled:
        job.cancel()
        raise


def score_title(explainer: Explainer) -> str:
    title, threshold = f"Score: {explainer.score_words}", explainer.threshold
    return title if threshold is None else f"{title} (threshold {figure(threshold)})"


def selected_row(editor: Editor, document: Document) -> RowKey | None:
    """The first selected row of `document`, which during a drag may be a slightly older one."""
    for in_test, ids in ((False, editor.selection), (True, editor.test_selection)):
        if len(ids) and ids[0] in rows_in(document, in_test).row_ids:
            return int(ids[0]), in_test
    return None


def rows_in(document: Document, in_test: bool) -> Dataset:
    test = document.test and document.test.table
    return test if in_test and test else document.dataset


@dataclass(frozen=True, eq=False)
class Row:
    """`own` has one row, as it is in the data. `cells` has the model's columns, after any edits."""

    title: str
    own: Dataset
    cells: dict[str, Column]
    point: Floats

    @classmethod
    def of(cls, fitted: Fitted, key: RowKey, edits: Edits) -> "Row":
        rows, preparation = rows_in(fitted.document, key[1]), fitted.model.preparation
        own = rows.take(np.flatnonzero(rows.row_ids == key[0]))
        by_name = {column.name: column for column in own.columns}
        cells = {name: by_name[name] for name in preparation.feature_names}
        cells |= {name: with_value(cells[name], value) for name, value in edits if name in cells}
        title = f"{'Test row' if key[1] else 'Row'} {key[0] + 1:,}"
        return cls(title, own, cells, preparation.apply([*cells.values()])[0])


def with_value(cell: Column, value: float | str) -> Column:
    if isinstance(value, str):
        return replace(cell, values=np.zeros(1), kind="category", levels=(value,))
    return replace(cell, values=np.array([value], float), kind="number", levels=())
