"""The table of metrics and the confusion matrix."""

import math
from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QHeaderView

from svmstudio.gui.charts import translucent
from svmstudio.gui.sheet import CENTRE, RIGHT, Cell, Sheet
from svmstudio.gui.theme import Appearance
from svmstudio.learn.evaluation import Evaluation
from svmstudio.learn.metrics import Estimate, measure
from svmstudio.learn.predictions import Predictions
from svmstudio.workspace.report import Report, Traces

_CLASSIFIERS = (
    ("This model", "The settings on the left, fitted without the rows that they are tested on."),
    ("Logistic", "Baseline: plain logistic regression on the same columns and rows."),
    ("Majority", "Baseline: always guessing the commonest class."),
)
_METRICS = (
    ("Accuracy", "The share of rows that get their own class."),
    ("Balanced accuracy", "The mean recall of the classes. A rare class counts as much as any."),
    ("Precision", "Of the rows called {}, the share that are."),
    ("Recall", "Of the rows that are {}, the share that are found."),
    ("F1", "The harmonic mean of precision and recall for {}."),
    ("ROC area", "How often a row of {} scores above another row, whatever the threshold."),
    ("Average precision", "The area under the precision–recall curve of {}."),
)
_MEANS = (
    ("Mean precision", "The mean of all the classes' precisions (macro average)."),
    ("Mean F1", "The mean of all the classes' F1 (macro average)."),
)
_CLASSES_WITH_ZEROS = 5  # Among more, zeros would hide the errors.
_UNDEFINED = Estimate(math.nan, 0.0, 1.0)
_CORNER = "% (95 % interval)"
_WIDEST_FIGURE = "100.0 (99.9–100)"


def _estimates(said: Predictions, positive: int, traces: Traces) -> list[Estimate]:
    found, mean = measure(said, positive), measure(said)
    areas = [c.area if c else _UNDEFINED for c in (traces.roc, traces.precision_recall)]
    return [
        found.accuracy,
        found.balanced_accuracy,
        found.precision,
        found.recall,
        found.f1,
        *areas,
        mean.precision,
        mean.f1,
    ]


def _percent(share: float) -> str:
    """Only what is exactly 100 % reads so."""
    return "100" if share > 1 - 1e-12 else f"{min(100 * share, 99.9):.1f}"


def _with_interval(estimate: Estimate) -> str:
    if math.isnan(estimate.value):
        return "–"
    value, low, high = map(_percent, (estimate.value, estimate.low, estimate.high))
    return f"{value} ({low}–{high})"


def metric_table(shown: Evaluation, report: Report) -> list[tuple[str, ...]]:
    """The sheet as text, headings first."""
    compared = zip((shown.model, shown.logistic, shown.majority), report.traces, strict=True)
    columns = [_estimates(said, report.positive, traces) for said, traces in compared]
    rows = _METRICS + _MEANS if len(shown.classes) > 2 else _METRICS
    return [
        (_CORNER, *(name for name, _ in _CLASSIFIERS)),
        *((name, *(_with_interval(c[row]) for c in columns)) for row, (name, _) in enumerate(rows)),
    ]


class MetricSheet(Sheet):
    def __init__(self, appearance: Appearance) -> None:
        tip = "The model beside two baselines, in per cent, with 95 % intervals."
        super().__init__(appearance, "Metrics", tip)
        self._columns: list[list[Estimate]] = []
        self._positive = ""
        self._rows: tuple[tuple[str, str], ...] = _METRICS
        self.setShowGrid(False)
        self.setSelectionMode(Sheet.SelectionMode.NoSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.horizontalHeader().setStretchLastSection(True)
        self.measure()

    def measure(self) -> None:
        figure = self.width_for(_WIDEST_FIGURE) - 6
        names = self.width_for(*(name for name, _ in _METRICS)) - 6
        widths = (names, figure, figure, self.width_for("Majority"))
        self.setFixedWidth(sum(widths) + 4)
        for column, width in enumerate((*widths[:-1], 10)):  # The last takes the rest.
            self.setColumnWidth(column, width)

    def show_figures(self, shown: Evaluation, report: Report) -> None:
        compared = zip((shown.model, shown.logistic, shown.majority), report.traces, strict=True)
        self._columns = [_estimates(said, report.positive, traces) for said, traces in compared]
        self._positive = repr(shown.classes[report.positive])
        self._rows = _METRICS + _MEANS if len(shown.classes) > 2 else _METRICS
        self.refresh(len(self._rows), 1 + len(_CLASSIFIERS))
        self._fill()
        self.measure()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fill()

    def _fill(self) -> None:
        """The rows close up before any of them has to be scrolled to."""
        line = self.fontMetrics().height()
        room = (self.height() - self.horizontalHeader().sizeHint().height()) // len(self._rows)
        self.verticalHeader().setDefaultSectionSize(min(max(room, line + 1), 2 * line))

    def cell(self, row: int, column: int) -> Cell:
        name, meaning = self._rows[row]
        if column == 0:
            return Cell(name, tip=meaning.format(self._positive))
        estimate = self._columns[column - 1][row]
        ink = None if column == 1 else self.theme.muted
        if math.isnan(estimate.value):
            return Cell("–", CENTRE, ink, tip=f"{name} is undefined here: it would be 0 of 0.")
        value, low, high = map(_percent, (estimate.value, estimate.low, estimate.high))
        text = value if column == len(_CLASSIFIERS) else _with_interval(estimate)
        return Cell(text, CENTRE, ink, tip=f"{name} {value} %, 95 % interval {low} to {high} %.")

    def column_heading(self, column: int) -> Cell:
        if column == 0:
            return Cell(_CORNER)
        name, meaning = _CLASSIFIERS[column - 1]
        return Cell(name, CENTRE, tip=meaning)


class ConfusionSheet(Sheet):
    def __init__(self, appearance: Appearance, on_pick: Callable[[int, int], None]) -> None:
        tip = "True classes down, predicted classes across. Click a cell to select its rows."
        super().__init__(appearance, "Confusion matrix", tip)
        self._on_pick = on_pick
        self._classes: tuple[str, ...] = ()
        self._counts = np.zeros((0, 0))
        self.setSelectionMode(Sheet.SelectionMode.NoSelection)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.verticalHeader().show()
        self.verticalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.horizontalHeader().setMinimumSectionSize(1)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.clicked.connect(self._pick)

    def show_figures(self, said: Predictions) -> None:
        self._classes, self._counts = said.classes, said.confusion()
        self.refresh(*self._counts.shape)
        self.measure()

    def measure(self) -> None:
        self.verticalHeader().setFixedWidth(self.width_for("", *self._classes, most=84))
        self._fill()

    def cell(self, row: int, column: int) -> Cell:
        count, total = self._counts[row, column], self._counts[row].sum()
        share = count / total if total else 0.0
        colour = self.theme.accent if row == column else self.theme.error
        text = f"{count:,.0f}" if count == round(count) else f"{count:,.1f}"
        truth, said = self._classes[row], self._classes[column]
        return Cell(
            text if count or len(self._classes) <= _CLASSES_WITH_ZEROS else "",
            CENTRE,
            None if count else self.theme.muted,
            translucent(colour, 0.08 + 0.42 * share) if count else None,
            f"{text} of class {truth!r} ({share:.1%}) predicted as {said!r}. Click to select them.",
        )

    def column_heading(self, column: int) -> Cell:
        return Cell(self._classes[column], CENTRE, tip=f"Predicted as {self._classes[column]}")

    def row_heading(self, row: int) -> Cell:
        return Cell(self._classes[row], RIGHT, tip=f"Truly {self._classes[row]}")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._pick(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fill()

    def _pick(self, index: QModelIndex) -> None:
        if index.isValid():
            self._on_pick(index.row(), index.column())

    def _fill(self) -> None:
        """Few classes share the room; many keep a readable size, and scroll."""
        if size := len(self._classes):
            across, down = self.horizontalHeader(), self.verticalHeader()
            width = (self.width() - down.minimumWidth()) // size
            height = (self.height() - across.sizeHint().height()) // size
            least_width = self.width_for(f"{self._counts.max():,.0f}") - 6
            least_height = self.fontMetrics().height() + 3
            across.setDefaultSectionSize(max(width, least_width))
            down.setDefaultSectionSize(max(height, least_height))
            # Left to themselves, each scroll bar takes the room that makes the other necessary.
            fits = width >= least_width and height >= least_height
            bars = (
                Qt.ScrollBarPolicy.ScrollBarAlwaysOff
                if fits
                else Qt.ScrollBarPolicy.ScrollBarAsNeeded
            )
            self.setHorizontalScrollBarPolicy(bars)
            self.setVerticalScrollBarPolicy(bars)
