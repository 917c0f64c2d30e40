"""Many rows' contributions, by column. They arrive a few rows at a time."""

import time
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from svmstudio.aids.shared.wording import short
from svmstudio.aids.why.subject import Subject, until_superseded
from svmstudio.aids.why.waterfall import MOST_LINES
from svmstudio.analysis.explanation.explainer import Explainer, Reasons, shuffled
from svmstudio.core.arrays import Floats, Indices
from svmstudio.data.table.dataset import Column
from svmstudio.session.jobs.lanes import Job

MOST_DOTS = 3000
_SECONDS_A_PICTURE = 0.7


@dataclass(frozen=True, eq=False)
class Line:
    """`size` is the mean absolute contribution. `rest` sums this and all the smaller columns.

    `heights` place each row's value among the column's, from 0 to 1, or are NaN if nothing does.
    """

    column: str
    title: str
    size: float
    values: Floats
    heights: Floats
    rest: Floats
    rest_size: float


@dataclass(frozen=True, eq=False)
class Beeswarm:
    """`done` rows are explained, of the `wanted`. Those of `row_ids` are drawn."""

    subject: Subject
    explainer: Explainer
    lines: tuple[Line, ...]
    row_ids: Indices
    done: int
    wanted: int
    worst_error: float

    @property
    def is_final(self) -> bool:
        return self.done == self.wanted


@lru_cache(maxsize=1)
def _pieces(subject: Subject) -> list[Reasons]:
    """What is done so far, to go on from when the view returns or more rows are wanted."""
    return []


def beeswarm(subject: Subject, most: int, job: Job) -> Beeswarm:
    dataset, pieces = subject.fitted.document.dataset, _pieces(subject)
    order = shuffled(len(dataset))[:most]
    with until_superseded(job, _SECONDS_A_PICTURE / 2):
        explainer = subject.explainer()
        if len(left := order[sum(len(piece.scores) for piece in pieces) :]):
            points = explainer.model.preparation.rows_of([c.take(left) for c in dataset.columns])
            due = time.perf_counter() + _SECONDS_A_PICTURE / 4
            if pieces:
                job.report(0.5, _arranged(subject, pieces, order))
            for piece in explainer.in_pieces(points, job):
                pieces.append(piece)
                if time.perf_counter() > due:
                    job.report(0.5, _arranged(subject, pieces, order))
                    due = time.perf_counter() + _SECONDS_A_PICTURE
    return _arranged(subject, pieces, order)


def _arranged(subject: Subject, pieces: list[Reasons], order: Indices) -> Beeswarm:
    dataset, reasons = subject.fitted.document.dataset, Reasons.joined(pieces).first(len(order))
    drawn = order[: min(len(reasons.scores), MOST_DOTS)]
    rest, sizes, lines = reasons.values.sum(axis=1), reasons.sizes, []
    for at in reasons.ranking[:MOST_LINES].tolist():
        column, values = dataset.column(reasons.explainer.columns[at]), reasons.values[:, at]
        title = short(column.name, 30)
        if len(column.levels) == 2:
            title += f" ({' → '.join(short(level, 9) for level in column.levels)})"
        dots, heights = values[: len(drawn)].copy(), _heights(column.take(drawn))
        others = rest[: len(drawn)], float(np.abs(rest).mean())
        lines.append(Line(column.name, title, sizes[at], dots, heights, *others))
        rest = rest - values
    counts = len(reasons.scores), len(order)
    ids, error = dataset.row_ids[drawn], float(reasons.errors.max())
    return Beeswarm(subject, reasons.explainer, tuple(lines), ids, *counts, error)


def _heights(column: Column) -> Floats:
    """Outliers must not take the whole range. More than two categories have no order."""
    known = column.values[~np.isnan(column.values)]
    if len(column.levels) > 2 or not len(known):
        return np.full(len(column.values), np.nan)
    if column.levels:
        return column.values
    low, high = np.quantile(known, [0.05, 0.95])
    low, high = (low, high) if low < high else (known.min(), known.max())
    return np.asarray(np.clip((column.values - low) / ((high - low) or 1.0), 0, 1))
