"""The four curves over all thresholds, one at a time."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QStackedWidget, QWidget

from svmstudio.analysis.evaluation import Evaluation
from svmstudio.gui.pages.evaluate.curves import CurveChart, GainsChart
from svmstudio.gui.widgets.basic import Choice, described
from svmstudio.gui.widgets.theme import Appearance
from svmstudio.session.pages.report import Report

_CHARTS: dict[str, partial[CurveChart | GainsChart]] = {
    "ROC": partial(CurveChart, roc=True),
    "PR": partial(CurveChart, roc=False),
    "Gains": partial(GainsChart, lift=False),
    "Lift": partial(GainsChart, lift=True),
}
_TIP = (
    "ROC: recall against false alarms. PR: precision against recall. Gains: how much of the "
    "positive class the highest scores hold. Lift: how many times better than chance they are."
)


class CurveChoice(QWidget):
    """The choice lies over the chart's free corner, above its key. `chart` is the one in sight."""

    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self._appearance = appearance
        self._built: dict[str, CurveChart | GainsChart] = {}
        self._figures: tuple[Evaluation, Report] | None = None
        self._stack = QStackedWidget()
        self.kind = described(Choice(self._choose), "Curve", _TIP)
        layout = QGridLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self._stack, 0, 0)
        layout.addWidget(self.kind, 0, 0, Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignRight)
        self._choose("ROC")

    def show_figures(self, shown: Evaluation, report: Report) -> None:
        self._figures = shown, report
        self.chart.show_figures(shown, report)

    def _choose(self, kind: str) -> None:
        if kind not in self._built:
            self._built[kind] = _CHARTS[kind](self._appearance)
            self._stack.addWidget(self._built[kind])
        self.chart: CurveChart | GainsChart = self._built[kind]
        self._stack.setCurrentWidget(self.chart)
        self.kind.offer([(name, name) for name in _CHARTS], kind)
        if self._figures:
            self.chart.show_figures(*self._figures)
