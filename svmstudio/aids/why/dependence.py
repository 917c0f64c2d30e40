"""How the score follows one column: for the background's rows, on average, and for one row."""

from dataclasses import dataclass, replace

import numpy as np

from svmstudio.aids.why.settings import Edits, RowKey
from svmstudio.aids.why.subject import Row, Subject
from svmstudio.analysis.explanation.dependence import curves, values_to_try
from svmstudio.analysis.explanation.explainer import Explainer, shuffled
from svmstudio.core.arrays import Floats
from svmstudio.core.tasks import Task
from svmstudio.data.table.dataset import Column

_MARKED_ROWS = 300


@dataclass(frozen=True, eq=False)
class RowCurve:
    """The row itself lies at `place`, which is NaN if it has none of the values on show."""

    title: str
    scores: Floats
    place: float
    score: float


@dataclass(frozen=True, eq=False)
class Dependence:
    """`curves` is (background rows, values of `tried`). `seen` has some rows' own values."""

    subject: Subject
    explainer: Explainer
    tried: Column
    curves: Floats
    seen: Floats
    row: RowCurve | None

    @property
    def places(self) -> Floats:
        """Along the axis, where categories stand at 0, 1, …"""
        return np.arange(float(len(self.tried.values))) if self.tried.levels else self.tried.values


def dependence(
    subject: Subject, name: str | None, key: RowKey | None, edits: Edits, task: Task
) -> Dependence:
    """With no `name`, it takes the column that alone says most about the class."""
    explainer, document = subject.explainer(), subject.fitted.document
    if name is None or name not in explainer.columns:
        name = max(explainer.columns, key=lambda each: document.source.profiles[each].telling)
    column = document.dataset.column(name)
    tried = replace(column, values=values_to_try(column))
    seen = np.empty(0) if column.levels else column.values[shuffled(len(column.values))]
    usual = curves(explainer, explainer.background.points, tried, task)
    shown = Dependence(subject, explainer, tried, usual, seen[:_MARKED_ROWS], None)
    if key is None:
        return shown
    row = Row.of(subject.fitted, key, edits)
    cell = row.cells[name]
    place = float(cell.values[0])
    if cell.levels and not np.isnan(place):
        levels, own = [tried.levels[int(code)] for code in tried.values], cell.levels[int(place)]
        place = levels.index(own) if own in levels else np.nan
    scores = curves(explainer, row.point[None], tried, task)[0]
    score = explainer.scores(row.point[None], task)[0]
    title = f"{row.title}, edited" if edits else row.title
    return replace(shown, row=RowCurve(title, scores, place, score))
