"""Every command of the window, as an action for the menus and the toolbar to share."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QAction, QActionGroup, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar, QWidget

from svmstudio.core import notation
from svmstudio.core.errors import SVMStudioError
from svmstudio.data.samples.real import REAL_SAMPLES
from svmstudio.data.samples.shapes import SHAPES, Sample
from svmstudio.data.table import edits
from svmstudio.gui.canvas.stage import Stage
from svmstudio.gui.canvas.tools import SELECT, TOOLS, Tool
from svmstudio.gui.dialogs.files import ask_for_table
from svmstudio.gui.panels.side_by_side import offer_line_ups
from svmstudio.gui.shell.drawer import Drawer
from svmstudio.gui.shell.project import ProjectControl
from svmstudio.gui.widgets.actions import add_action, literal
from svmstudio.gui.widgets.basic import plain_tip
from svmstudio.gui.widgets.theme import THEMES, Appearance, Theme
from svmstudio.session.change import Change
from svmstudio.session.document import empty_drawing, from_sample
from svmstudio.session.drawing_settings import suited
from svmstudio.session.events import Events
from svmstudio.session.files.opening import Opening
from svmstudio.session.files.state_folder import recall, remember
from svmstudio.session.geometry.view import Layer
from svmstudio.session.workspace import Workspace

Keys = QKeySequence.StandardKey
_LAYERS: dict[Layer, str] = {
    "shading": "&Shading",
    "boundary": "&Boundary",
    "margins": "&Margins",
    "support": "Support &vectors",
    "errors": "Misclassified &points",
}
_STRUCTURE = "&What the model is made of"
_THEME_FILE = "theme.json"


def remembered_theme() -> Theme | None:
    """The one that was chosen last, or None for the system's."""
    return THEMES.get(str(recall(_THEME_FILE)))


def open_offered(events: Events, opening: Opening, offer: QMimeData | None) -> None:
    """Open what was dropped or pasted: a file, or cells as text."""
    files = [url.toLocalFile() for url in offer.urls() if url.isLocalFile()] if offer else []
    if files:
        opening.open_file(Path(files[0]))
    elif offer and offer.text().strip():
        opening.open_text(offer.text())
    else:
        events.report(SVMStudioError("There are no cells to paste. Copy some first."))


class Commands:
    def __init__(
        self,
        bar: QMenuBar,
        workspace: Workspace,
        appearance: Appearance,
        stage: Stage,
        drawer: Drawer,
        project: ProjectControl,
    ) -> None:
        self._window: QWidget = bar.window()
        self._workspace = workspace
        self._stage = stage
        self._drawing_tool, self._table_tool = stage.canvas.tool, SELECT
        self._source = workspace.editor.document.source
        file, edit, tools, view = map(bar.addMenu, ("&File", "&Edit", "&Tools", "&View"))
        self._add_file_menu(file, project)
        self._add_edit_menu(edit)
        self._add_tools_menu(tools)
        self._add_view_menu(view, drawer)
        self._add_notations(view.addMenu("&Notation"))
        self._add_themes(view, appearance)
        samples = self.samples.menuAction()
        self.with_dialogs = [self.paste, *(a for a in file.actions() if a is not samples)]
        others = [*edit.actions(), *tools.actions(), *view.actions()]
        self.without_dialogs = [action for action in others if action is not self.paste]
        workspace.events.watch_throttled(
            Change.DATA | Change.MODELS | Change.RECIPE | Change.SELECTION, self._show_state
        )

    def _add_file_menu(self, menu: QMenu, project: ProjectControl) -> None:
        add_action(menu, "&New drawing", self._new_drawing, Keys.New)
        tip = "Open a table or a project. You can also drop a file here, or paste cells."
        self.open = add_action(menu, "&Open…", self._ask_for_file, Keys.Open, tip=tip)
        self.recent = menu.addMenu("Open &recent")
        self.recent.setToolTipsVisible(True)
        self.recent.aboutToShow.connect(partial(project.list_recent, self.recent))
        menu.aboutToShow.connect(self._workspace.recent.refresh)
        with_preview = partial(self._ask_for_file, preview=True)
        add_action(menu, "Open with a &preview…", with_preview, "Ctrl+Shift+O")
        add_action(menu, "&Import options…", self._review_import, "Ctrl+I")
        self.samples = menu.addMenu("Samp&les")
        self.samples.setToolTipsVisible(True)
        self.samples.menuAction().setToolTip(
            "Generated points and real measurements to experiment with."
        )
        for name, shape in SHAPES.items():
            add_action(
                self.samples, shape.title, partial(self._sample, name), tip=shape.description
            )
        self.samples.addSeparator()
        for title, real in REAL_SAMPLES.items():
            load = partial(self._workspace.opening.open_real_sample, title)
            add_action(self.samples, title, load, tip=f"{real.about} {real.credit}")
        menu.addSeparator()
        add_action(menu, "&Save project", project.save, Keys.Save)
        add_action(menu, "Save project &as…", project.save_as, "Ctrl+Shift+S", Keys.SaveAs)
        self.unsaved = menu.addMenu("&Unsaved work")
        self.unsaved.aboutToShow.connect(partial(project.list_unsaved, self.unsaved))
        menu.addSeparator()
        add_action(menu, "&Quit", self._window.close, "Ctrl+Q", Keys.Quit)

    def _add_edit_menu(self, menu: QMenu) -> None:
        editor = self._workspace.editor
        self.undo = add_action(menu, "Undo", editor.undo, Keys.Undo, tip="Undo")
        redo_keys = Keys.Redo, "Ctrl+Shift+Z", "Ctrl+Y"
        self.redo = add_action(menu, "Redo", editor.redo, *redo_keys, tip="Redo")
        menu.addSeparator()
        self.paste = add_action(menu, "&Paste cells", self._paste, Keys.Paste)
        add_action(
            menu, "Select &all", lambda: editor.select(editor.dataset.row_ids), Keys.SelectAll
        )
        self._for_selection = (
            add_action(menu, "&Delete selected", self._delete, Keys.Delete, "Backspace"),
            add_action(menu, "Give selected the current c&lass", self._relabel, "L"),
        )
        add_action(menu, "&Clear all points", self._clear, "Ctrl+Shift+Del")

    def _add_tools_menu(self, menu: QMenu) -> None:
        self.tools = QActionGroup(menu)
        for tool in TOOLS:
            choose = partial(self._choose_tool, tool)
            self.tools.addAction(add_action(menu, tool.name, choose, tool.key))
        self._workspace.events.watch(Change.VIEW, self._offer_tools)
        menu.addSeparator()
        add_action(menu, "&Next class", self._next_class, "C")
        self.add_class = add_action(
            menu, "Add a &class", self._add_class, "Shift+C", tip="Add a class to draw with."
        )
        self.add_class.setIconText("+")
        menu.addSeparator()
        add_action(menu, "&Find the best settings", self._workspace.tuning.start, "Ctrl+T")

    def _add_view_menu(self, menu: QMenu, drawer: Drawer) -> None:
        canvas = self._stage.canvas
        tip = "Show all points. The wheel zooms, and a drag with the right button pans."
        self.fit_view = add_action(menu, "&Fit to view", canvas.frame_all, "F", "Ctrl+0", tip=tip)
        add_action(menu, "Zoom &in", partial(canvas.zoom, 1.25), Keys.ZoomIn, "Ctrl+=")
        add_action(menu, "Zoom &out", partial(canvas.zoom, 0.8), Keys.ZoomOut)
        menu.addSeparator()
        self._layers = {
            layer: add_action(menu, title, partial(self._stage.toggle_layer, layer))
            for layer, title in _LAYERS.items()
        }
        self._workspace.events.watch_throttled(Change.OUTCOME, self._name_layers)
        self._workspace.events.watch(Change.LOOK, self._show_layers)
        menu.addSeparator()
        self.side_by_side = line_ups = menu.addMenu("Sid&e by side")
        line_ups.aboutToShow.connect(partial(offer_line_ups, line_ups, self._workspace.editor))
        switch = self._workspace.disagreement.switch
        self.disagreement = add_action(menu, "Where two models disa&gree", switch, "D")
        changes = Change.SLOTS | Change.LOOK | Change.COMPARISON
        self._workspace.events.watch(changes, self._show_disagreement)
        menu.addSeparator()
        menu.addActions(drawer.actions())

    def _add_notations(self, menu: QMenu) -> None:
        workspace, group = self._workspace, QActionGroup(menu)
        self.notations = {
            name: group.addAction(add_action(menu, title, partial(workspace.choose_notation, name)))
            for name, title in notation.TITLES.items()
        }

        def show() -> None:
            for name, action in self.notations.items():
                _tick(action, name == notation.in_force())

        workspace.events.watch(Change.NOTATION, show)

    def _add_themes(self, menu: QMenu, appearance: Appearance) -> None:
        events = self._workspace.events
        lane = events.new_lane("theme")

        def choose(name: str | None) -> None:
            appearance.choose(THEMES.get(name))
            lane.submit(lambda job: remember(_THEME_FILE, name), events.report)

        menu.addSeparator()
        self.themes = QActionGroup(menu)
        for title, name in (("S&ystem theme", None), ("&Light", "light"), ("&Dark", "dark")):
            action = add_action(menu, title, partial(choose, name))
            _tick(self.themes.addAction(action), THEMES.get(name) is appearance.chosen)

    def _choose_tool(self, tool: Tool) -> None:
        if self._workspace.editor.document.is_drawing:
            self._drawing_tool = tool
        else:
            self._table_tool = tool
        self._stage.use_tool(tool)

    def _offer_tools(self) -> None:
        """In a projection, Select stands in for a tool that adds points."""
        document = self._workspace.editor.document
        before, self._source = self._source, document.source
        if not document.source.has_cells_of(before):
            self._table_tool = SELECT  # A click must not change measured rows unasked.
        chosen = self._drawing_tool if document.is_drawing else self._table_tool
        projected = self._workspace.viewing.plane.kind != "slice"
        in_use = SELECT if projected and chosen.adds_points else chosen
        for tool, action in zip(TOOLS, self.tools.actions(), strict=True):
            barred = projected and tool.adds_points
            tip = "Adding points needs the view “Slice”." if barred else f"{tool.hint} ({tool.key})"
            action.setEnabled(not barred)
            action.setToolTip(plain_tip(tip))
            _tick(action, tool is in_use)
        if in_use is not self._stage.canvas.tool:
            self._stage.use_tool(in_use)

    def _name_layers(self) -> None:
        if (fit := self._workspace.slot.fit) and fit.model:
            self._layers["margins"].setVisible(fit.margin is not None)
            self._layers["support"].setText(_LAYERS["support"] if fit.margin else _STRUCTURE)

    def _show_layers(self) -> None:
        for layer, action in self._layers.items():
            _tick(action, layer not in self._workspace.viewing.look.hidden)

    def _show_disagreement(self) -> None:
        self.disagreement.setEnabled(self._workspace.slot.has_company)
        _tick(self.disagreement, self._workspace.disagreement.other is not None)

    def _show_state(self) -> None:
        history = self._workspace.editor.history
        for action, verb, label in (
            (self.undo, "&Undo", history.undo_label),
            (self.redo, "&Redo", history.redo_label),
        ):
            action.setEnabled(label is not None)
            action.setText(verb if label is None else f"{verb}: {literal(label)}")
        for action in self._for_selection:
            action.setEnabled(len(self._workspace.editor.selection) > 0)

    def _new_drawing(self) -> None:
        document = self._workspace.editor.document
        self._workspace.editor.open(suited(empty_drawing(document), document))

    def _sample(self, name: str) -> None:
        document = self._workspace.editor.document
        sample = replace(document.source.sample or Sample(), name=name)
        self._workspace.editor.open(suited(from_sample(sample, document), document))

    def _ask_for_file(self, *, preview: bool = False) -> None:
        open_file = partial(self._workspace.opening.open_file, preview=preview)
        ask_for_table(self._window, "Open a table or a project", open_file, or_project=True)

    def _review_import(self) -> None:
        if self._workspace.opening.review():
            return
        if self._workspace.editor.document.is_drawing:
            self._ask_for_file(preview=True)
        else:
            message = (
                "A project keeps its table as it was read. To read it another way, open the "
                "original file with File ▸ Open with a preview."
            )
            self._workspace.events.report(SVMStudioError(message))

    def _paste(self) -> None:
        open_offered(
            self._workspace.events, self._workspace.opening, QGuiApplication.clipboard().mimeData()
        )

    def _delete(self) -> None:
        editor = self._workspace.editor
        editor.edit_data(edits.delete_rows(editor.dataset, editor.selection), "delete points")

    def _clear(self) -> None:
        editor = self._workspace.editor
        editor.edit_data(
            edits.delete_rows(editor.dataset, editor.dataset.row_ids), "clear all points"
        )

    def _relabel(self) -> None:
        editor = self._workspace.editor
        relabelled = edits.relabel_rows(editor.dataset, editor.selection, editor.current_class)
        editor.edit_data(relabelled, "relabel points")

    def _next_class(self) -> None:
        editor = self._workspace.editor
        editor.choose_class((editor.current_class + 1) % len(editor.dataset.classes))

    def _add_class(self) -> None:
        editor = self._workspace.editor
        editor.edit_data(edits.add_class(editor.dataset), "add a class")
        editor.choose_class(len(editor.dataset.classes) - 1)


def _tick(action: QAction, checked: bool) -> None:
    action.setCheckable(True)
    action.setChecked(checked)
