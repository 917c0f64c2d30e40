"""The column that a lesson or a presentation has at the left of the window."""

from collections.abc import Callable, Mapping
from functools import cached_property, partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from svmstudio.gui.lessons.card import StepCard
from svmstudio.gui.lessons.commands import LessonCommands
from svmstudio.gui.lessons.editor import LessonEditor
from svmstudio.gui.lessons.exercise_box import ExerciseBox
from svmstudio.gui.lessons.navigation import Navigation
from svmstudio.gui.lessons.notes import Notes, NotesWindow, other_screen
from svmstudio.gui.lessons.pen import Ink
from svmstudio.gui.lessons.preview import Preview
from svmstudio.gui.lessons.shared_height import SharedHeight
from svmstudio.gui.lessons.switches import Switches
from svmstudio.gui.widgets.basic import SideColumn, TypeSize, column_layout
from svmstudio.session.workspace import Workspace


class LessonColumn(QWidget):
    def __init__(
        self,
        workspace: Workspace,
        commands: LessonCommands,
        switches: Mapping[str, QAction],
        save: Callable[[], None],
    ) -> None:
        super().__init__()
        self._build_editor = partial(LessonEditor, workspace, commands.authoring, switches, save)
        self.card = StepCard(workspace.events, workspace.teaching)
        self.switches = Switches(switches)
        self.exercise = ExerciseBox(workspace)
        self.card.rows.addWidget(self.exercise)
        self.navigation = Navigation(workspace, commands)
        self.panels = SideColumn(self.card, self.switches)
        self.results = SideColumn()
        self.results.rows.setContentsMargins(12, 4, 12, 4)
        self._reading = SharedHeight(self.panels, self.results)
        self._layout = column_layout(self, spacing=0)
        self._layout.addWidget(self._reading, 3)
        self._layout.addWidget(self.navigation)
        self._editing = False
        TypeSize(self._reading, 1.2)
        self._workspace, self._speaker = workspace, commands.speaker
        self.ink = Ink(workspace, commands.speaker, self.navigation)
        self._notes: Notes | None = None
        commands.speaker.notes.toggled.connect(self._show_notes)

    @cached_property
    def editor(self) -> LessonEditor:
        editor = self._build_editor()
        self._layout.insertWidget(0, editor, 1)
        self.preview = Preview(self._workspace, editor)
        return editor

    @cached_property
    def notes(self) -> Notes:
        notes = Notes(self._workspace)
        self._layout.insertWidget(self._layout.indexOf(self.navigation), notes, 1)
        return notes

    @cached_property
    def notes_window(self) -> NotesWindow:
        return NotesWindow(self._workspace, self._speaker.notes, self.window())

    def show_editor(self, editing: bool) -> None:
        if editing != self._editing:
            self._editing = editing
            self.editor.setVisible(editing)
            self._reading.setVisible(not editing)

    def _show_notes(self, shown: bool) -> None:
        if not shown and self._notes is not None:
            self._notes.hide()
        elif screen := other_screen(self.screen()):
            self._notes = self.notes_window
            self._notes.show_on(screen)
        else:
            self._notes = self.notes
            self._notes.show()
