"""Puts the parts of the Tune page together."""

from typing import Any

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import (
    QHBoxLayout,
    QProgressBar,
    QPushButton,
    QStackedWidget,
    QTabBar,
    QWidget,
)

from svmstudio.gui.theme import Appearance
from svmstudio.gui.tune.curves import LearningChart, SectionChart
from svmstudio.gui.tune.details import Details
from svmstudio.gui.tune.map_view import MapView
from svmstudio.gui.tune.options import Options
from svmstudio.gui.tune.ranking import Ranking
from svmstudio.gui.widgets import Choice, ElidedLabel, column_layout, described, set_tone
from svmstudio.learn.search.grid import AXES
from svmstudio.workspace.analysis import Analysis
from svmstudio.workspace.change import Change
from svmstudio.workspace.workspace import Workspace

_VIEWS = {
    "Curves": "Training against validation, along C and along γ.",
    "Learning": "The scores against the number of training rows.",
    "Kernels": "The kernels at their best, beside the baselines.",
}


class TunePage(QWidget):
    def __init__(self, workspace: Workspace, appearance: Appearance) -> None:
        super().__init__()
        self._tuning = tuning = workspace.tuning
        self.map = MapView(workspace, appearance)
        self.start = _button("Search", "Score a grid by cross-validation, and apply the best cell.")
        self.configure = _button("Options…", "Choose the ranges, folds, groups and metric.")
        self.compare = _button("Compare kernels", "Tune every kernel, and rank them.")
        self.degree = described(
            Choice(self.map.choose_degree), "Degree on the map", "Which to show."
        )
        self.degree.setMinimumContentsLength(8)
        self.status = ElidedLabel("muted")
        self.bar = described(QProgressBar(), "Progress", "How much of the work is done.")
        self.bar.setTextVisible(False)
        self.bar.setFixedWidth(90)
        self.cancel = _button("Cancel", "Stop, and keep what has been found.")
        self.tabs = described(QTabBar(), "Charts", "What to show beside the map.")
        self.details = Details(tuning)
        self.sections = {axis: SectionChart(appearance, axis) for axis in AXES}
        self.learning = LearningChart(appearance)
        self.ranking = Ranking(workspace, appearance)
        self.options = Options(workspace, self)
        self._views = QStackedWidget()
        self._shown: object = None
        self._arrange()

        self.start.clicked.connect(lambda: tuning.start())
        self.configure.clicked.connect(lambda: self.options.pop_up(self.configure))
        self.compare.clicked.connect(self._compare)
        self.cancel.clicked.connect(self._cancel)
        self.tabs.currentChanged.connect(self._choose_view)
        self.map.pointing.connect(self._show)
        edits = Change.DATA | Change.RECIPE | Change.OUTCOME
        workspace.watch(Change.TUNING | Change.PROGRESS | edits, self._show)

    def showEvent(self, event: QShowEvent) -> None:
        self._show()

    def _arrange(self) -> None:
        for place, (title, tip) in enumerate(_VIEWS.items()):
            self.tabs.addTab(title)
            self.tabs.setTabToolTip(place, tip)
        self.tabs.setDrawBase(False)
        self.tabs.setUsesScrollButtons(False)
        sections = QWidget()
        pair = QHBoxLayout(sections)
        pair.setContentsMargins(0, 0, 0, 0)
        pair.setSpacing(0)
        for chart, stretch in zip(self.sections.values(), (7, 6), strict=True):
            pair.addWidget(chart, stretch)
        for view in (sections, self.learning, self.ranking):
            self._views.addWidget(view)
        top, body = QHBoxLayout(), QHBoxLayout()
        for control in (self.start, self.configure, self.compare, self.degree):
            top.addWidget(control)
        top.addWidget(self.status, 1)
        for last in (self.bar, self.cancel, self.tabs):
            top.addWidget(last)
        body.setSpacing(10)
        for part, stretch in ((self.map, 1), (self.details, 0), (self._views, 1)):
            body.addWidget(part, stretch)
        layout = column_layout(self, spacing=4)
        layout.setContentsMargins(8, 2, 8, 6)
        layout.addLayout(top)
        layout.addLayout(body, 1)

    @property
    def _running(self) -> list[Analysis[Any]]:
        tuning, followups = self._tuning, self._tuning.followups
        every = (tuning.map, tuning.comparison, followups.honest, followups.learning)
        return [analysis for analysis in every if analysis.batch.running]

    def _compare(self) -> None:
        self._tuning.compare()
        self.tabs.setCurrentIndex(self._views.indexOf(self.ranking))

    def _cancel(self) -> None:
        for analysis in self._running:
            analysis.batch.cancel()

    def _choose_view(self, place: int) -> None:
        self._views.setCurrentIndex(place)
        self._show()

    def _show(self) -> None:
        if not self.isVisible():
            return
        tuning, view = self._tuning, self._views.currentWidget()
        if view is self.learning:
            tuning.followups.trace_learning()
        result, running = tuning.result, self._running
        self._show_progress(running[0] if running else None)
        cell, followups = self.map.pointed or tuning.focus, tuning.followups
        found = followups.learning.result, followups.honest.result
        shown = result, cell, tuning.stale, self.map.degree, view, running, found
        if shown == self._shown:  # as on each frame of a drag
            return
        self._shown = shown
        self.start.setEnabled(not tuning.batch.running)
        self.compare.setEnabled(not tuning.comparison.batch.running)
        degrees = result.first.degrees if result else ()
        self.degree.offer([(degree, f"Degree {degree}") for degree in degrees], self.map.degree)
        self.degree.setVisible(len(degrees) > 1)
        self.details.show_cell(cell)
        self.learning.show_curve(followups.learning.result or {}, result)
        for axis, chart in self.sections.items():
            chart.setVisible(axis == "C" or result is None or len(result.first.gammas) > 1)
            chart.show_section(result, cell)

    def _show_progress(self, running: Analysis[Any] | None) -> None:
        tuning, result = self._tuning, self._tuning.result
        self.bar.setVisible(running is not None)
        self.cancel.setVisible(running is not None)
        text, tone = "", "muted"
        if running is not None:
            self.bar.setValue(round(100 * running.batch.fraction))
            text = f"{running.batch.title}… {time_left(running.seconds_left)}"
        elif tuning.stale:
            text, tone = f"The {tuning.stale} has changed since this search.", "warning"
        elif result is not None:
            text = f"{len(result.cells)} cells, {len(result.study.splits)} folds. "
            text += "Hover, click, or drag a box." if result.finished else "Cancelled."
        self.status.setText(text)
        set_tone(self.status, tone)


def time_left(seconds: float | None) -> str:
    if seconds is None:
        return ""
    amount = f"{max(seconds, 1):.0f} s" if seconds < 90 else f"{seconds / 60:.0f} min"
    return f"about {amount} left"


def _button(name: str, tip: str) -> QPushButton:
    return described(QPushButton(name), name.rstrip("…"), tip)
