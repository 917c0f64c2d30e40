"""The list of a lesson's steps, to jump in."""

from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from svmstudio.gui.lessons.commands import LessonCommands
from svmstudio.gui.widgets.actions import add_action, literal
from svmstudio.session.lessons.teaching import Teaching


class StepList(QMenu):
    def __init__(self, teaching: Teaching, commands: LessonCommands, parent: QWidget) -> None:
        super().__init__("Steps", parent)
        self._teaching, self._commands = teaching, commands
        self._lessons = QMenu("&Other lessons", self)

    def list_steps(self) -> None:
        self.clear()
        self._lessons.clear()
        if (course := self._teaching.course) is None:
            return
        for position, step in enumerate(course.lesson.steps):
            title = literal(f"{position + 1}. {step.shown_title[:80]}")
            if step.exercise:
                response = course.response_to(step)
                title += "\tsolved ✓" if response and response.solved else "\texercise"
            go = partial(self._commands.go, position)
            action = add_action(self, f"&{title}" if position < 9 else title, go)
            action.setCheckable(position == course.position)
            action.setChecked(position == course.position)
        if course.shipped and not course.editing:
            self.addSeparator()
            self.addMenu(self._lessons)
            for title, run in self._commands.shipped():
                add_action(self._lessons, literal(title), run)
