"""The buttons that lead through a lesson or a presentation."""

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QMenu, QSizePolicy, QWidget

from svmstudio.gui.lessons.card import ActionRow
from svmstudio.gui.lessons.commands import LessonCommands
from svmstudio.gui.lessons.step_list import StepList
from svmstudio.gui.widgets.actions import add_action
from svmstudio.gui.widgets.basic import column_layout
from svmstudio.session.change import Change
from svmstudio.session.workspace import Workspace


class Navigation(QWidget):
    def __init__(self, workspace: Workspace, commands: LessonCommands) -> None:
        super().__init__()
        self._workspace, self._commands, speaker = workspace, commands, commands.speaker
        self.steps = StepList(workspace.teaching, commands, self)
        tip = "Notes, pen, pointer and the size of the text."
        self.tools = add_action(self, "Speaker's tools", lambda: self._raise(speaker.menu), tip=tip)
        self.tools.setIconText("Tools")
        self.turning = ActionRow(
            commands.back, commands.reset, commands.jump, self.tools, commands.forward
        )
        self.others = ActionRow(
            commands.all_controls, commands.reset, commands.edit, commands.leave
        )
        self.ending = ActionRow(self.tools, speaker.end)
        for action in (commands.reset, commands.jump, self.tools):
            self.turning.buttons[action].setSizePolicy(*[QSizePolicy.Policy.Fixed] * 2)
        layout = column_layout(self, spacing=5)
        layout.setContentsMargins(12, 6, 12, 8)
        for row in (self.turning, self.others, self.ending):
            layout.addWidget(row)
        commands.jump.triggered.connect(self._list_steps)
        workspace.events.watch(Change.LESSON | Change.AIDS, self._show)

    def _list_steps(self) -> None:
        self.steps.list_steps()
        self._raise(self.steps)
        self.steps.setActiveAction(next(a for a in self.steps.actions() if a.isChecked()))

    def _raise(self, menu: QMenu) -> None:
        """Upwards, since the buttons lie at the foot of the screen."""
        menu.popup(self.mapToGlobal(QPoint(12, -menu.sizeHint().height())))

    def _show(self) -> None:
        """The editor has a list of the steps, and needs the room."""
        course, presenting = self._workspace.teaching.course, self._workspace.aids.presenting
        in_lesson = course is not None
        editing = course is not None and course.editing and not presenting
        self.others.buttons[self._commands.all_controls].setVisible(not editing)
        self.others.buttons[self._commands.reset].setVisible(editing)
        self.turning.setVisible(in_lesson and not editing)
        self.turning.buttons[self.tools].setVisible(presenting)
        self.others.setVisible(in_lesson and not presenting)
        self.ending.setVisible(presenting and not in_lesson)
