"""Puts the parts of the window together."""

from functools import cached_property, partial
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QSize, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QWidget

from svmstudio.core import notation
from svmstudio.data.samples.shapes import Sample
from svmstudio.gui.canvas.stage import Stage
from svmstudio.gui.help.menu import HelpMenu
from svmstudio.gui.lessons.commands import LessonCommands
from svmstudio.gui.lessons.presenting import Presenting
from svmstudio.gui.lessons.slide_keys import SlideKeys
from svmstudio.gui.panels.data import DataPanel
from svmstudio.gui.panels.model import ModelPanel
from svmstudio.gui.panels.notices import NoticesPanel
from svmstudio.gui.panels.progress import Progress
from svmstudio.gui.panels.readout import Readout
from svmstudio.gui.panels.recovery import RecoveryCard
from svmstudio.gui.panels.result import ResultPanel
from svmstudio.gui.panels.search import SearchPanel
from svmstudio.gui.runtime.bridge import bridge, soon
from svmstudio.gui.runtime.painting_gate import PaintingGate
from svmstudio.gui.shell.aid_loader import AidLoader
from svmstudio.gui.shell.arrangement import Arrangement, Parts
from svmstudio.gui.shell.commands import Commands, open_offered, remembered_theme
from svmstudio.gui.shell.drawer import Drawer
from svmstudio.gui.shell.export_menu import PUBLISH, fill_export_menu
from svmstudio.gui.shell.project import ProjectControl
from svmstudio.gui.shell.teach_menu import TeachMenu
from svmstudio.gui.shell.toolbar import Toolbar
from svmstudio.gui.widgets.flat_style import dress
from svmstudio.gui.widgets.theme import Appearance
from svmstudio.session.change import Change
from svmstudio.session.document import Document, from_sample
from svmstudio.session.exports.exporting import EXPORTED, Exporting
from svmstudio.session.files.notation_choice import remembered_notation
from svmstudio.session.workspace import Workspace

if TYPE_CHECKING:
    from svmstudio.gui.dialogs.preview import ImportPreview
    from svmstudio.gui.lessons.column import LessonColumn
    from svmstudio.gui.pages.rows import RowsPage
    from svmstudio.gui.shell.exports import Exports
    from svmstudio.session.pages.comparing import Comparing
    from svmstudio.session.pages.evaluating import Evaluating


class MainWindow(QMainWindow):
    closed = Signal()

    def __init__(self, document: Document | None = None) -> None:
        super().__init__()
        PaintingGate(self)
        notation.use(remembered_notation())
        self.workspace = workspace = Workspace(document or from_sample(Sample()), bridge().post)
        self.appearance = appearance = Appearance(self, remembered_theme())
        appearance.watch(partial(dress, self))

        self.stage = Stage(workspace, appearance)
        self.data = DataPanel(workspace)
        self.model = ModelPanel(workspace.slot, workspace.scores, appearance)
        self.result = ResultPanel(workspace.scores, workspace.aids)
        self.search = SearchPanel(workspace.editor, workspace.tuning)
        self.loading = Progress(workspace.events, workspace.opening.batch, self)
        self.exporting = Exporting(workspace)
        self.writing = Progress(workspace.events, self.exporting.batch, self)
        self.notices = NoticesPanel(
            workspace.editor, workspace.tuning, self.stage.canvas.reveal_selection
        )
        self.drawer = Drawer()
        self._add_pages()
        self.aids = AidLoader(workspace, appearance, self.stage, self.drawer)
        self.readout = Readout(workspace)
        self.recovery = RecoveryCard(workspace, self)
        self.project = ProjectControl(workspace, self.exporting, self)
        self.commands = Commands(
            self.menuBar(), workspace, appearance, self.stage, self.drawer, self.project
        )
        self.teach = TeachMenu(self.menuBar().addMenu("Te&ach"), workspace.editor, workspace.aids)
        self.lessons = LessonCommands(self.menuBar().addMenu("&Lessons"), self, workspace)
        self.export_menu = self.menuBar().addMenu("E&xport")
        fill_export_menu(self.export_menu, lambda: self.exports)
        self.help = HelpMenu(self, workspace, appearance)
        self.toolbar = Toolbar(workspace.editor, appearance, self.commands)
        self._add_teaching()
        parts = Parts(
            self.stage,
            self.drawer,
            self.data,
            self.model,
            self.result,
            self.search,
            (self.loading, self.writing),
            self.notices,
            self.recovery,
            self.toolbar,
            self.statusBar(),
            self.lessons.all_controls,
            self._lesson_column,
        )
        self.arrangement = Arrangement(workspace, appearance, parts)

        self.addToolBar(self.toolbar)
        self.statusBar().addPermanentWidget(self.readout, 1)
        self.statusBar().setSizeGripEnabled(False)
        self.setCentralWidget(self.arrangement)
        self.setAcceptDrops(True)
        room = self.screen().availableSize() - QSize(16, 44)  # less the window's frame
        self.resize(room.boundedTo(QSize(1440, 880)))
        self.stage.canvas.setFocus()
        workspace.events.watch(Change.IMPORT, self._show_preview)
        self._searching = False
        workspace.events.watch(Change.PROGRESS, self._follow_search)
        self._known: list[object] = []  # the messages that stood when a page was enlarged
        self.drawer.enlarge.toggled.connect(self._note_messages)
        workspace.events.watch(Change.PROGRESS | Change.MESSAGES, self._uncover_messages)
        workspace.start()

    # The pages and dialogs are imported when first wanted, so that start-up does not wait for them.

    @cached_property
    def comparing(self) -> "Comparing":
        from svmstudio.session.pages.comparing import Comparing

        return Comparing(self.workspace.editor, self.workspace.scores)

    @cached_property
    def evaluating(self) -> "Evaluating":
        from svmstudio.session.pages.evaluating import Evaluating

        return Evaluating(self.workspace.editor)

    @cached_property
    def preview(self) -> "ImportPreview":
        from svmstudio.gui.dialogs.preview import ImportPreview

        return ImportPreview(self.workspace, self.appearance, self)

    @cached_property
    def exports(self) -> "Exports":
        from svmstudio.gui.shell.exports import Exports

        return Exports(self.workspace, self.exporting, self.evaluating, self.comparing, self.stage)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        offer = event.mimeData()
        if any(url.isLocalFile() for url in offer.urls()) if offer.hasUrls() else offer.hasText():
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        open_offered(self.workspace.events, self.workspace.opening, event.mimeData())
        event.acceptProposedAction()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.workspace.aids.present(False)
        if self.project.may_close():
            self.workspace.close(timeout=0)
            self.closed.emit()
        else:
            event.ignore()

    def _add_teaching(self) -> None:
        teach, lessons, present = self.teach.menu, self.lessons.menu, self.lessons.present
        publish = next(each for each in self.export_menu.actions() if each.text() == PUBLISH)
        lessons.insertAction(self.lessons.mark, publish)
        teach.menuAction().setToolTip("Draw more of the mathematics.")
        lessons.menuAction().setToolTip("Learn step by step.")
        self.toolbar.add_at_far_end(
            teach=teach.menuAction(), lessons=lessons.menuAction(), present=present
        )
        events, aids = self.workspace.events, self.workspace.aids
        kept = [*self.commands.without_dialogs, *self.teach.actions.values()]
        barred = [*self.commands.with_dialogs, *self.export_menu.actions()]
        kept += self.toolbar.classes.actions()
        self.presenting = Presenting(
            self, events, aids, self.appearance, kept, barred, self.lessons.speaker
        )
        self.slide_keys = SlideKeys(
            self, self.stage.canvas, events, self.workspace.teaching, self.lessons
        )

    def _add_pages(self) -> None:
        tip = "Rank every classifier on the same folds."
        self.drawer.add("Compare", tip, "Ctrl+K", self._compare_page)
        tip = "Search for the best settings by cross-validation."
        self.drawer.add("Tune", tip, "Ctrl+1", self._tune_page)
        tip = "Test the model on rows that it has not seen."
        self.drawer.add("Evaluate", tip, "Ctrl+2", self._evaluate_page)
        self.drawer.add("Rows", "List the rows as a table.", "Ctrl+3", self._rows_page)

    def _lesson_column(self) -> "LessonColumn":
        from svmstudio.gui.lessons.column import LessonColumn

        return LessonColumn(self.workspace, self.lessons, self.teach.actions, self.project.save)

    def _compare_page(self) -> QWidget:
        from svmstudio.gui.pages.compare.page import ComparePage

        return ComparePage(self.workspace.editor, self.comparing, self.appearance)

    def _tune_page(self) -> QWidget:
        from svmstudio.gui.pages.tune.page import TunePage

        return TunePage(self.workspace, self.appearance)

    def _evaluate_page(self) -> QWidget:
        from svmstudio.gui.pages.evaluate.page import EvaluatePage

        editor, aids = self.workspace.editor, self.workspace.aids
        return EvaluatePage(editor, aids, self.evaluating, self.appearance, self._list_selected)

    def _rows_page(self) -> QWidget:
        from svmstudio.gui.pages.rows import RowsPage

        return RowsPage(self.workspace.slot, self.evaluating, self.appearance)

    def _list_selected(self) -> None:
        self.drawer.open("Rows")
        cast("RowsPage", self.drawer.page("Rows")).only_selected.setChecked(True)

    def _follow_search(self) -> None:
        was_searching, self._searching = self._searching, self.workspace.tuning.batch.running
        if self._searching and not was_searching:
            # Building it and laying it out are each nearly as much as one turn may take.
            soon(self, partial(self.drawer.page, "Tune"))
            soon(self, partial(self.drawer.open, "Tune"))

    def _uncover_messages(self) -> None:
        """A drawing's enlarged page hides the column in which reading and errors are shown."""
        work = self.workspace
        if self.arrangement.is_for_a_table or not self.drawer.enlarge.isChecked():
            return
        is_new = any(all(each is not old for old in self._known) for each in self._urgent())
        if is_new or work.opening.batch.running:
            self.drawer.enlarge.setChecked(False)

    def _note_messages(self) -> None:
        self._known = self._urgent()

    def _urgent(self) -> list[object]:
        events = self.workspace.events
        notices = [notice for notice in events.notices if notice.code in ("refused", EXPORTED)]
        return [*notices, events.failure] if events.failure else [*notices]

    def _show_preview(self) -> None:
        if self.workspace.opening.preview is not None:
            soon(self, lambda: self.preview.raise_())
