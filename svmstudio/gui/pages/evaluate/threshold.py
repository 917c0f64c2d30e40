"""Choosing the threshold on out-of-fold scores."""

from collections.abc import Callable

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLocale, QSignalBlocker, Qt
from PySide6.QtGui import QFontMetrics, QMouseEvent, QValidator
from PySide6.QtWidgets import QDoubleSpinBox, QPushButton, QWidget

from svmstudio.analysis.evaluation import Evaluation
from svmstudio.core.phrases import quote
from svmstudio.gui.widgets.basic import (
    Choice,
    column_layout,
    control_row,
    described,
    plain_label,
    say,
)
from svmstudio.gui.widgets.charts import Chart, pen, translucent
from svmstudio.gui.widgets.theme import Appearance, Theme
from svmstudio.learners.target import BEST_FOR, SHARES, Target
from svmstudio.session.editor import Editor
from svmstudio.session.pages.evaluating import Evaluating
from svmstudio.session.pages.report import Report

_DECIMALS, _LARGEST = 3, 1e9
_USUAL, _FIXED = "usual", "fixed"
_RULES = {
    _USUAL: "The usual 0",
    _FIXED: "Where f is above",
    "top": "Act on the top",
    "recall": "Reach a recall of",
    "precision": "Reach a precision of",
    "cost": "A miss costs",
    **{kind: f"Best for {name}" for kind, name in BEST_FOR.items()},
}
_FIRST_AMOUNTS = {"top": 0.1, "recall": 0.9, "precision": 0.8, "cost": 5.0}


class _DecimalBox(QDoubleSpinBox):
    """Shows a decimal point in any locale, like the rest of the window, and takes a comma too."""

    def __init__(self) -> None:
        super().__init__()
        self.setLocale(QLocale.c())

    def textFromValue(self, value: float) -> str:
        return f"{value:z.{_DECIMALS}f}".rstrip("0").rstrip(".")

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        return super().validate(text.replace(",", "."), position)


class ScoreChart(Chart):
    """How each class's scores are spread, with a line that follows the mouse while it is down."""

    def __init__(self, appearance: Appearance, on_drag: Callable[[float], None]) -> None:
        tip = (
            "Drag the line: rows to its right get the second class. Both classes are counted on "
            "one scale. The dotted line is the best for balanced accuracy."
        )
        super().__init__(appearance, "Out-of-fold scores", tip)
        self._on_drag = on_drag
        self._labels = (0, 1)
        self._spreads = [pg.PlotCurveItem(fillLevel=0) for _ in range(2)]
        self._names = [pg.TextItem(anchor=(side, 0)) for side in range(2)]
        self.line, self._best = pg.InfiniteLine(), pg.InfiniteLine()
        self.line.addMarker("<|>", position=0.5, size=9)
        for item in (*self._spreads, self._best, self.line, *self._names):
            self.box.addItem(item)
        self.axis("left").hide()
        self.viewport().setCursor(Qt.CursorShape.SizeHorCursor)
        appearance.watch(self._colour)

    def show_scores(self, report: Report) -> None:
        said, classes = report.evaluation.out_of_fold, report.request.document.dataset.classes
        assert said is not None
        scores = said.scores[:, 1]
        best = report.evaluation.choose(Target("balanced_accuracy"), said).threshold
        # A few far-off scores must not squeeze the rest. They are counted in the outer bins.
        low, high = np.quantile(scores, [0.002, 0.998])
        low, high = min(low, best, 0.0), max(high, best, 0.0)
        margin = 0.03 * (high - low) or 1.0
        bins = int(np.clip(np.sqrt(len(scores)) * 1.5, 10, 60))
        edges = np.linspace(low - margin, high + margin, bins + 1)
        clipped, tallest = scores.clip(low, high), 0.0
        for side, spread in enumerate(self._spreads):
            rows = said.truth == side
            heights, _ = np.histogram(clipped[rows], edges, weights=said.weights[rows])
            spread.setData(edges, heights, stepMode="center")
            tallest = max(tallest, heights.max())
        for side, name in enumerate(self._names):
            share = said.weights[said.truth == side].sum() / said.weights.sum()
            name.setText(f"{quote(said.classes[side])}, {share:.1%}")
            name.setPos(edges[-side], 1.5 * tallest)
        self._labels = (classes.index(said.classes[0]), classes.index(said.classes[1]))
        self._best.setValue(best)
        self.show_ranges((edges[0], edges[-1]), (0, 1.5 * tallest))
        self.show_titles(f"Out-of-fold f of {len(scores):,} training rows", "")
        self._colour(self.theme)

    def show_threshold(self, threshold: float) -> None:
        """One that is off the chart shows at its edge."""
        self.line.setValue(float(np.clip(threshold, *self.box.viewRange()[0])))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            place = self.box.mapSceneToView(self.mapToScene(event.position().toPoint())).x()
            low, high = self.box.viewRange()[0]
            digits = max(_DECIMALS, _DECIMALS - int(np.log10(high - low)))
            self._on_drag(round(float(np.clip(place, low, high)), digits))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        event.accept()  # The scene never saw the press.

    def _colour(self, theme: Theme) -> None:
        for spread, name, label in zip(self._spreads, self._names, self._labels, strict=True):
            spread.setPen(pen(theme.class_colour(label), theme.scale))
            spread.setBrush(translucent(theme.class_colour(label), 0.35))
            name.fill = pg.mkBrush(theme.canvas)  # The lines pass behind it.
            name.setFont(theme.font())
            name.setColor(theme.class_colour(label))
        self.line.setPen(pen(theme.ink, 2 * theme.scale))
        self._best.setPen(pen(theme.good, 1.5 * theme.scale, Qt.PenStyle.DotLine))


class ThresholdView(QWidget):
    def __init__(self, editor: Editor, evaluating: Evaluating, appearance: Appearance) -> None:
        super().__init__()
        self._editor, self._evaluating = editor, evaluating
        self._report: Report | None = None
        self._amount = ("", 0.0)
        self.chart = ScoreChart(appearance, evaluating.try_threshold)
        tip = "The threshold on f, or the amount of the target beside it."
        self.value = described(_DecimalBox(), "Threshold or target", tip)
        self.value.setDecimals(_DECIMALS)
        self.value.setRange(-_LARGEST, _LARGEST)
        self.value.setKeyboardTracking(False)
        self.value.valueChanged.connect(self._type)
        tip = (
            "What the threshold is to achieve for the positive class. It is chosen on "
            "cross-validated scores of the training rows, and again whenever the model changes."
        )
        self.rule = described(Choice(self._choose), "Rule for the threshold", tip)
        self.rule.setMinimumContentsLength(12)
        self.unit = plain_label()
        appearance.watch(self._fit_value)
        tip = "Make the model predict with this threshold. This can be undone."
        self.use = described(QPushButton("Use it"), "Use this threshold", tip)
        self.use.clicked.connect(self._use)
        controls = control_row(self.rule, self.value, self.unit, self.use)
        controls.setContentsMargins(0, 4, 0, 2)
        controls.setStretchFactor(self.rule, 1)
        layout = column_layout(self, spacing=0)
        layout.addLayout(controls)
        layout.addWidget(self.chart, 1)

    def show_figures(self, shown: Evaluation, report: Report) -> None:
        if report is not self._report:
            self._report = report
            self.chart.show_scores(report)
        recipe = self._evaluating.request.document.recipe
        target, level = recipe.target, recipe.fixed_threshold
        # A fold's scores may still be awaited, but these are there.
        said = report.evaluation.out_of_fold
        self.chart.show_threshold(
            shown.choose(target, said).threshold if target and said else level
        )
        kind = target.kind if target else _FIXED if level else _USUAL
        self.rule.offer(((k, t) for k, t in _RULES.items() if k != _FIXED or level), kind)
        self._show_amount(kind, target.amount if target else level)
        self.use.setEnabled(recipe.threshold != self._editor.recipe.threshold)

    def _show_amount(self, kind: str, amount: float) -> None:
        """A number that is being typed is left alone, unless the amount itself has changed."""
        if (kind, amount) == self._amount:
            return
        self._amount, is_share = (kind, amount), kind in SHARES
        unit = (
            "% of rows" if kind == "top" else "%" if is_share else "false alarms" * (kind == "cost")
        )
        say(self.unit, unit)
        self.value.setVisible(kind not in BEST_FOR)
        with QSignalBlocker(self.value):
            least = 10**-_DECIMALS if unit else -_LARGEST
            self.value.setRange(least, 100 if is_share else _LARGEST)
            self.value.setSingleStep(1 if unit else 0.05)
            self.value.setValue(100 * amount if is_share else amount)

    def _choose(self, kind: str) -> None:
        target = Target(kind, _FIRST_AMOUNTS.get(kind, 0.0))
        self._evaluating.try_threshold(0.0 if kind == _USUAL else str(target))

    def _use(self) -> None:
        self.rule.setFocus()  # The button is about to be disabled.
        self._evaluating.use_threshold()

    def _type(self, value: float) -> None:
        kind = self._amount[0]
        target = Target(kind, value / 100 if kind in SHARES else value)
        self._evaluating.try_threshold(str(target) if kind in _FIRST_AMOUNTS else value)

    def _fit_value(self, theme: Theme) -> None:
        self.value.setFixedWidth(QFontMetrics(theme.font()).horizontalAdvance("-00.000") + 28)
