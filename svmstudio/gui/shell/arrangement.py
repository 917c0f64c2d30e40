"""Where the parts of the window go: for a drawing, a table, a lesson or a presentation."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QSplitter, QWidget

from svmstudio.gui.canvas.stage import Stage
from svmstudio.gui.panels.model import ModelPanel
from svmstudio.gui.panels.notices import NoticesPanel
from svmstudio.gui.panels.result import ResultPanel
from svmstudio.gui.runtime.error_guard import guarded
from svmstudio.gui.shell.drawer import Drawer
from svmstudio.gui.shell.middle import Middle, fill
from svmstudio.gui.shell.toolbar import Toolbar
from svmstudio.gui.widgets.basic import SideColumn
from svmstudio.gui.widgets.theme import Appearance
from svmstudio.session.change import Change
from svmstudio.session.lessons.everyday import EVERYDAY
from svmstudio.session.workspace import Workspace

if TYPE_CHECKING:
    from svmstudio.gui.lessons.column import LessonColumn

# Widths, in letters x.
_SIDE, _LESSON, _LESSON_BESIDE_ALL = 38, 46, 42
_SMALLEST = QSize(780, 420)


class Parts(NamedTuple):
    stage: Stage
    drawer: Drawer
    data: QWidget
    model: ModelPanel
    result: ResultPanel
    search: QWidget
    progress: tuple[QWidget, ...]
    notices: NoticesPanel
    recovery: QWidget
    toolbar: Toolbar
    status_bar: QWidget
    all_controls: QAction
    new_lesson_column: Callable[[], "LessonColumn"]


class Arrangement(QSplitter):
    """With only a step's own controls, or in a presentation, one column holds all the panels."""

    def __init__(self, workspace: Workspace, appearance: Appearance, parts: Parts) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._workspace, self._appearance, self._parts = workspace, appearance, parts
        # However many aids are stacked up, they must not push the window beyond the screen.
        self.setMinimumSize(_SMALLEST)
        self._gathered = False
        self._lesson: LessonColumn | None = None
        self._settings = (parts.data, parts.model)
        self._results = (parts.result, parts.search, *parts.progress, parts.notices)
        self._left, self._right = (
            SideColumn(*self._settings),
            SideColumn(parts.recovery, *self._results),
        )
        self._letter = self.fontMetrics().horizontalAdvance("x")
        for column in (self._left, self._right):
            column.setMinimumWidth(_SIDE * self._letter)
        self._middle = Middle(workspace, parts.stage, self._right, parts.drawer)
        self._middle.turned.connect(self._place_notices)
        parts.drawer.turned.connect(self._return_to_score)
        fill(self, self._left, self._middle, stretching=1)
        parts.model.unfold.toggled.connect(lambda: QTimer.singleShot(50, self, self._reveal_more))
        self._shown: object = None
        workspace.events.watch(Change.LESSON | Change.AIDS | Change.PLANE, self._follow)
        appearance.watch(lambda theme: self._follow())

    @property
    def lesson(self) -> "LessonColumn":
        if self._lesson is None:
            self._lesson = self._parts.new_lesson_column()
            self._lesson.hide()  # or all would be laid out before it has its panels and its width
            self.insertWidget(0, self._lesson)
            self.setCollapsible(0, False)
        return self._lesson

    @property
    def is_for_a_table(self) -> bool:
        """Whether the score, the notices and the pages lead, and not the canvas and its tools."""
        return self._middle.results_lead

    def _follow(self) -> None:
        parts, course = self._parts, self._workspace.teaching.course
        presenting, scale = self._workspace.aids.presenting, self._appearance.theme.scale
        editing = course is not None and course.editing and not presenting
        wants_all = editing or parts.all_controls.isChecked()
        names = course.step.controls if course and (presenting or not wants_all) else None
        table = not (course or presenting or self._workspace.editor.document.is_drawing)
        shown = course and (course, course.position), names, editing, presenting, scale, table
        if shown != self._shown:
            self._shown = shown
            focus = self.window().focusWidget()
            with self._middle.laid_out_once():
                self._arrange(names, editing=editing, table=table)
            if focus and not focus.isVisible() and parts.stage.isVisible():
                parts.stage.canvas.setFocus()  # Qt has passed it to whatever came next.

    def _arrange(self, names: frozenset[str] | None, *, editing: bool, table: bool) -> None:
        parts, course = self._parts, self._workspace.teaching.course
        presenting, scale = self._workspace.aids.presenting, self._appearance.theme.scale
        with_column = course is not None or presenting
        for panel in (parts.model, parts.result, parts.notices):
            panel.restrict(names)
        parts.data.setVisible("data" in names if names is not None else not presenting)
        parts.search.setVisible(names is None or "search" in names)
        parts.toolbar.setVisible(not presenting or names is None or "tools" in names)
        everyday = EVERYDAY in (names or ())
        bare = presenting or everyday
        parts.status_bar.setVisible(not bare or names is None or "readout" in names)
        parts.drawer.show_tabs(not bare or names is None)
        parts.stage.use_everyday_words(everyday)
        parts.stage.allow_hint(not with_column)
        parts.result.heading.setVisible(names is None and not table)
        parts.toolbar.fold_tools(table)
        self._middle.lead_with_results(table)
        if not with_column and self._lesson is None:
            return
        column = self.lesson
        self._gather(presenting or names is not None)
        column.card.setVisible(course is not None)
        column.switches.restrict(names or frozenset())
        column.show_editor(editing)
        column.panels.verticalScrollBar().setValue(0)
        letters = _LESSON if self._gathered and course else _LESSON_BESIDE_ALL
        width, side = round(letters * self._letter * scale), self._left.width()
        column.setFixedWidth(width)
        column.setVisible(with_column)
        # Or the splitter would leave a gap beside a column that has become narrower.
        taken = with_column * width + (not self._gathered) * side
        self.setSizes([width, side, self.width() - taken])
        self._middle.share_room()

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        with self._middle.laid_out_once():
            super().resizeEvent(event)
            if self._gathered or self.is_for_a_table:
                self._middle.share_room()

    def _return_to_score(self) -> None:
        if self.is_for_a_table:
            self._right.verticalScrollBar().setValue(0)

    def _reveal_more(self) -> None:
        """Once the column has been laid out anew."""
        if self._gathered and (model := self._parts.model).more.isVisible():
            self.lesson.panels.verticalScrollBar().setValue(model.y() + model.unfold.y())

    def _gather(self, gathered: bool) -> None:
        self._gathered, column = gathered, self.lesson
        places: dict[SideColumn, tuple[QWidget, ...]] = (
            {
                column.panels: (column.card, *self._settings, column.switches),
                column.results: self._results,
            }
            if gathered
            else {self._left: self._settings, self._right: (self._parts.recovery, *self._results)}
        )
        for side, panels in places.items():
            for place, panel in enumerate(panels):
                side.take(panel, place)
        column.results.setVisible(gathered)
        self._left.setVisible(not gathered)
        self._right.setVisible(not gathered)
        self._place_notices()

    def _place_notices(self) -> None:
        """A table's follow its score. Below a drawing only Result has room, so they go first."""
        parts = self._parts
        if self._gathered:
            return
        if self.is_for_a_table:
            panels = (*parts.progress, parts.result, parts.search)
            parts.result.put_below_score(parts.notices)
        elif self._middle.is_tall:
            panels = (parts.notices, *self._results[:-1])
        else:
            panels = self._results
        for place, panel in enumerate(panels, 1):
            self._right.take(panel, place)
