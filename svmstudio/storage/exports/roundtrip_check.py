"""Comparing an export, loaded back, with the model that it was made from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from svmstudio.core.arrays import Floats, Mask, rows_in_a_block
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.phrases import count_of
from svmstudio.core.tasks import Task
from svmstudio.data.prepare import CategoryInput, NumberInput
from svmstudio.data.read.cells.dates import SERIAL_EPOCH
from svmstudio.data.table.dataset import Column, Dataset
from svmstudio.storage.exports.forms.check_points import (
    own_rounding,
    telling_points,
    with_tied_neighbours,
)
from svmstudio.storage.exports.svm.expansion import svm_model
from svmstudio.storage.model.saved import SavedModel

MOST_ROWS = 2000
# Of a score, or of 1 if that is more: the margin is at 1.
_TOLERANCE = 1e-6
_TOLERANCE_OF_CHANCES = 1e-4
_DERIVED_ROWS = 100
_ROWS_A_PART = 100


@dataclass(frozen=True, eq=False)
class RoundtripCheck:
    """Raw rows, and the model's decisions on them. `description` has {} for their number.

    `rounding` is how inexact the model's own scores are. On the `unsettled` rows a tie within the
    model leaves them open.
    """

    saved: SavedModel
    columns: tuple[Column, ...]
    decisions: Floats
    rounding: Floats
    unsettled: Mask
    description: str
    task: Task

    @classmethod
    def of(cls, saved: SavedModel, rows: Dataset | None, task: Task) -> Self:
        model = saved.model
        widest = max(len(model.pairs), model.preparation.width)
        most = min(max(rows_in_a_block(widest), _DERIVED_ROWS), MOST_ROWS)
        if rows is None or len(rows) == 0:
            columns = _derived_columns(saved)
            has_support = saved.is_svm and not saved.recipe.learner.approximation
            description = "{} made from the model" + "'s support vectors" * has_support
        else:
            chosen = np.linspace(0, len(rows) - 1, min(len(rows), most)).astype(np.intp)
            columns = [rows.column(used.name).take(chosen) for used in saved.inputs]
            description = "all {}" if len(rows) <= most else f"{{}} of the {len(rows):,}"
        points = model.preparation.apply(columns)
        decisions = model.decide_block(points, task)
        defined = np.asarray(np.isfinite(decisions).all(axis=0))
        if not defined.any():
            raise SVMStudioError("The model is undefined on every row to check the export on.")
        if not defined.all():
            description = description.removeprefix("all ") + " where the model is defined"
        kept = tuple(column.take(defined) for column in columns)
        points = points[defined]
        rounding, unsettled = own_rounding(model, points), with_tied_neighbours(model, points, task)
        return cls(saved, kept, decisions[:, defined], rounding, unsettled, description, task)

    def parts(self) -> Iterator[slice]:
        """The rows a few at a time, with progress and a chance to cancel in between."""
        count = self.decisions.shape[1]
        for start in range(0, count, _ROWS_A_PART):
            self.task.report(0.2 + 0.7 * start / count)
            yield slice(start, start + _ROWS_A_PART)

    def cells(self) -> list[NDArray[Any]]:
        """Each column as a user would give it: numbers with NaN, or text with None."""
        cells = []
        for column in self.columns:
            codes = np.nan_to_num(column.values, nan=-1)
            names = np.array([*column.levels, None], object)
            if column.kind != "number":
                cells.append(names[codes.astype(np.intp)])
            else:
                serial = column.name in self.saved.reading.serial_dates
                cells.append(column.values + SERIAL_EPOCH * serial)
        return cells

    def table(self) -> NDArray[Any]:
        return np.column_stack(self.cells())

    def verdict(
        self,
        labels: Sequence[str],
        scores: Floats | None = None,
        tied: Mask | None = None,
        chances: Floats | None = None,
    ) -> str:
        """Raises SVMStudioError on a difference. Rows that are `tied` may get another label.

        `chances` are the export's probabilities. Where there are those, `scores` may be left out.
        """
        saved, model = self.saved, self.saved.model
        expected = saved.scores(self.decisions).reshape(len(labels), -1)
        winners = model.combine(self.decisions).argmax(axis=0)
        differs = np.array(labels, object) != np.array(model.classes, object)[winners]
        tolerance = np.maximum(self.rounding, _TOLERANCE)
        # Rounding decides on which side of a boundary a row falls that lies on it.
        borderline = np.zeros(len(labels), bool)
        if not saved.is_one_vs_all:
            borderline |= (np.abs(self.decisions - model.threshold) <= tolerance).any(axis=0)
        if expected.shape[1] > 1:
            best = np.sort(expected, axis=1)
            borderline |= best[:, -1] - best[:, -2] <= tolerance
        close, widest = np.ones(len(labels), bool), np.zeros(len(labels))
        culprit = "probability"
        if model.has_probabilities:
            assert chances is not None, "an export gives the probabilities that its model has"
            widest = np.abs(chances - model.couple(self.decisions)).max(axis=1)
            close &= widest <= _TOLERANCE_OF_CHANCES
        if scores is not None:
            gaps = np.abs(scores.reshape(expected.shape) - expected)
            if len(model.classes) > 2 and not saved.is_one_vs_all:
                gaps[borderline] = np.abs(gaps - gaps.round())[borderline]  # A vote may have moved.
            allowed = np.maximum(_TOLERANCE * np.abs(expected), tolerance[:, None])
            close &= (gaps <= allowed).all(axis=1)
            widest = np.maximum(widest, gaps.max(axis=1))
            if chances is None or not (gaps <= allowed).all():
                culprit = "score"
        excused = borderline if tied is None else borderline | tied
        largest = widest[close | ~self.unsettled].max(initial=0.0)
        rows = self.description.format(count_of(len(labels), "row"))
        if (wrong := (~close | (differs & ~excused)) & ~self.unsettled).any():
            raise SVMStudioError(
                f"Nothing was written: loaded back, the export differs from the model on "
                f"{wrong.sum():,} of {rows}, by up to {largest:.1e} in the "
                f"{culprit}. Large values cancel in it. "
                f"Scale the columns, {'lower the cost, ' * saved.is_svm}or try another format."
            )
        ties = int((differs | ~close).sum())
        but = f", but for {count_of(ties, 'tie')}" if ties else ""
        return f"Same on {rows}{but}, largest difference {largest:.1g}."


def _derived_columns(saved: SavedModel) -> list[Column]:
    """Telling points in the file's units, points between them, and those with gaps."""
    if saved.is_svm:
        vectors, _ = svm_model(saved.model).shared_vectors()
    else:
        vectors = telling_points(saved.model, _DERIVED_ROWS)
    if len(vectors) == 0:
        vectors = np.zeros((1, vectors.shape[1]))
    random = np.random.default_rng(0)
    own = vectors[random.permutation(len(vectors))[:_DERIVED_ROWS]]
    ends = vectors[random.integers(len(vectors), size=(2, 2 * _DERIVED_ROWS))]
    between = ends[0] + random.random((len(ends[0]), 1)) * (ends[1] - ends[0])
    points = np.concatenate([own, between])
    spoilt = np.arange(len(points)) >= len(points) - _DERIVED_ROWS // 2
    columns = []
    for used in saved.inputs:
        odd = np.where(spoilt, random.random(len(points)), 1.0)
        if isinstance(used, NumberInput):
            values = points[:, used.position] * used.scale + used.offset
            columns.append(Column(used.name, np.where(odd < 0.2, np.nan, values)))
        else:
            columns.append(_derived_categories(used, points, odd))
    return columns


def _derived_categories(used: CategoryInput, points: Floats, odd: Floats) -> Column:
    named = used.named_levels
    unseen = max(named, key=len, default="") + " (unseen)"
    codes = [np.nan if level is None else named.index(level) for level in used.levels]
    slots = points[:, used.position : used.position + len(used.output_names)].argmax(axis=1)
    values = np.array([*codes, len(named)], np.float64)[slots]
    values = np.where(odd < 0.2, np.nan, np.where(odd < 0.4, len(named), values))
    return Column(used.name, values, "category", (*named, unseen))
