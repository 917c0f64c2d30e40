"""Puts the parts of the Tune page together."""

from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QStackedWidget, QTabBar, QWidget

from svmstudio.analysis.search.kernel_ranking import has_kernels
from svmstudio.gui.pages.tune.curves import LearningChart, SectionChart
from svmstudio.gui.pages.tune.details import Details
from svmstudio.gui.pages.tune.layout import sheets
from svmstudio.gui.pages.tune.map_view import MapView
from svmstudio.gui.pages.tune.options import Options
from svmstudio.gui.pages.tune.ranking import Ranking
from svmstudio.gui.pages.tune.status import Status
from svmstudio.gui.runtime.error_guard import guarded
from svmstudio.gui.widgets.basic import Choice, column_layout, described, push_button
from svmstudio.gui.widgets.lazy_widget import LazyWidget
from svmstudio.gui.widgets.theme import Appearance
from svmstudio.session.change import Change
from svmstudio.session.workspace import Workspace

_VIEWS = {
    "Map": "The score of each setting.",
    "Curves": "Training against validation, along each axis of the map.",
    "Learning": "The scores against the number of training rows.",
    "Kernels": "The kernels at their best, beside the baselines.",
}
_MAP, _CURVES, _LEARNING, _KERNELS = range(len(_VIEWS))


class TunePage(QWidget):
    """In a lesson or a presentation it shows one thing at a time, and the map has a tab too.

    With one axis the map is a curve, so it has that tab in place of the curves'.
    """

    def __init__(self, workspace: Workspace, appearance: Appearance) -> None:
        super().__init__()
        self._workspace = workspace
        self._tuning = tuning = workspace.tuning
        self.map = MapView(workspace.events, workspace.tuning, appearance)
        tip = "Score a grid by cross-validation, and apply the best cell."
        self.start = push_button("Search", tip, tuning.start)
        tip = "Choose the ranges, folds, groups and metric."
        self.configure = push_button("Options…", tip, lambda: self.options.pop_up(self.configure))
        tip = "Tune every kernel, and rank them."
        self.compare = push_button("Compare kernels", tip, self._compare)
        self.sheet = described(Choice(self.map.choose_sheet), "Sheet of the map", "Which to show.")
        self.sheet.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        self.status = Status(workspace.editor, tuning)
        self.tabs = described(QTabBar(), "Charts", "What to show beside the map.")
        self.details = Details(tuning, workspace.followups)
        self.sections = [
            LazyWidget(partial(SectionChart, appearance, place), self._show_anew)
            for place in (0, 1)
        ]
        self._learning = LazyWidget(partial(LearningChart, appearance), self._show_anew)
        self.ranking = Ranking(workspace.events, workspace.tuning, appearance)
        self.options = Options(workspace.editor, workspace.tuning, self)
        self._views = QStackedWidget()
        self._shown: object = None
        self._top = QWidget()
        self._occasion: object = None
        self._arrange()

        self.tabs.currentChanged.connect(lambda place: self._show())
        self.map.pointing.connect(self._show)
        edits = Change.DATA | Change.MODELS | Change.OUTCOME
        workspace.events.watch(Change.TUNING | Change.PROGRESS | edits, self._show)
        workspace.events.watch(Change.LESSON | Change.AIDS, self._show)
        workspace.events.watch(Change.NOTATION, self._show_anew)

    @property
    def learning(self) -> LearningChart:
        return self._learning.content

    @guarded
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
        for chart, stretch in zip(self.sections, (7, 6), strict=True):
            pair.addWidget(chart, stretch)
        for view in (sections, self._learning, self.ranking):
            self._views.addWidget(view)
        top, body = QHBoxLayout(self._top), QHBoxLayout()
        top.setContentsMargins(0, 0, 0, 0)
        for control in (self.start, self.configure, self.compare, self.sheet):
            top.addWidget(control)
        top.addWidget(self.status, 1)
        top.addWidget(self.tabs)
        body.setSpacing(10)
        for part, stretch in ((self.map, 1), (self.details, 0), (self._views, 1)):
            body.addWidget(part, stretch)
        layout = column_layout(self, spacing=4)
        layout.setContentsMargins(8, 2, 8, 6)
        layout.addWidget(self._top)
        layout.addLayout(body, 1)

    def _compare(self) -> None:
        self._tuning.compare()
        self.tabs.setCurrentIndex(_KERNELS)

    def _share_room(self) -> None:
        workspace, result = self._workspace, self._tuning.result
        course, presenting = workspace.teaching.course, workspace.aids.presenting
        spare = presenting or course is not None
        one_axis = result is not None and len(result.first.free) < 2
        kernels = has_kernels(workspace.editor.recipe)
        occasion = spare, one_axis, course and course.position
        with QSignalBlocker(self.tabs):
            if occasion != self._occasion:
                self._occasion = occasion
                beside = self.tabs.currentIndex() > _CURVES and not spare
                self._offer_tab(_MAP, spare or one_axis, "Curve" if one_axis else "Map")
                self._offer_tab(_CURVES, not one_axis, "Curves")
                if not beside:
                    self.tabs.setCurrentIndex(_MAP if spare or one_axis else _CURVES)
                self.details.set_brief(spare)
            if kernels != self.tabs.isTabVisible(_KERNELS):
                if self.tabs.currentIndex() == _KERNELS:
                    self.tabs.setCurrentIndex(_MAP if spare or one_axis else _CURVES)
                self._offer_tab(_KERNELS, kernels, "Kernels")
        self._views.setCurrentIndex(max(self.tabs.currentIndex() - 1, 0))
        on_map = self.tabs.currentIndex() == _MAP
        for part in (self.map, self.details):
            part.setVisible(on_map or not spare)
        self._views.setVisible(not on_map)
        on_stage = presenting and course is not None
        for control in (self.start, self.configure, self.tabs):
            control.setVisible(not on_stage or result is None)
        self.compare.setVisible(kernels and (not on_stage or result is None))
        several_sheets = result is not None and len(result.first.free) > 2
        news = bool(self._tuning.running or self._tuning.stale)
        self._top.setVisible(not on_stage or result is None or several_sheets or news)

    def _offer_tab(self, place: int, visible: bool, title: str) -> None:
        self.tabs.setTabVisible(place, visible)
        self.tabs.setTabText(place, title)  # Only this lays the tabs out anew.

    def _show_anew(self) -> None:
        self._shown = None
        self._show()

    def _show(self) -> None:
        if not self.isVisible():
            return
        self._share_room()
        tuning, view = self._tuning, self._views.currentWidget()
        if view is self._learning and view.isVisible():
            self._workspace.followups.trace_learning()
        result, running = tuning.result, tuning.running
        self.status.refresh()
        cell, followups = self.map.pointed or tuning.focus, self._workspace.followups
        found = followups.learning.result, followups.honest.result
        shown = result, cell, tuning.stale, self.map.sheet, view, running, found, tuning.current
        if shown == self._shown:  # as on each frame of a drag
            return
        self._shown = shown
        self.start.setEnabled(not tuning.batch.running)
        self.compare.setEnabled(not tuning.comparison.batch.running)
        self.sheet.offer(sheets(result).items() if result else (), self.map.sheet)
        self.sheet.setVisible(self.sheet.count() > 1)
        self.details.show_cell(cell)
        if self._learning.built and view is self._learning:
            self.learning.show_curve(
                followups.learning.result or {}, result.study if result else None
            )
        for place in self.sections:
            place.change(lambda chart: chart.show_section(result, cell))
