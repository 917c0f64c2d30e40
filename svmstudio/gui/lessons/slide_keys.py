"""The keys that turn the step while a lesson is presented, as they turn a slide elsewhere."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractSpinBox, QLineEdit, QWidget

from svmstudio.gui.lessons.commands import LessonCommands
from svmstudio.gui.widgets.actions import add_action
from svmstudio.session.change import Change
from svmstudio.session.events import Events
from svmstudio.session.lessons.teaching import Teaching

_FORWARD = "Space", "Right", "Down"


class SlideKeys:
    def __init__(
        self,
        window: QWidget,
        canvas: QWidget,
        events: Events,
        teaching: Teaching,
        lessons: LessonCommands,
    ) -> None:
        self._window, self._canvas, self._events, self._teaching = window, canvas, events, teaching
        self._forward = lessons.forward
        self._step: object = None
        self._actions = (
            add_action(window, "Next step, when presenting", lessons.forward.trigger, *_FORWARD),
            add_action(
                window, "Previous step, when presenting", lessons.back.trigger, "Left", "Up"
            ),
            add_action(window, "Next step, or end the typing", self._enter, "Return", "Enter"),
        )
        events.watch(Change.AIDS | Change.LESSON, self._follow)

    def _enter(self) -> None:
        """In a field it ends the typing, and gives the keys back to the lesson."""
        if isinstance(field := self._window.focusWidget(), QLineEdit | QAbstractSpinBox):
            plain = Qt.KeyboardModifier.NoModifier
            field.keyPressEvent(QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_Return, plain))
            self._canvas.setFocus()
        else:
            self._forward.trigger()

    def _follow(self) -> None:
        course, lecturing = self._teaching.course, self._teaching.lecturing
        for action in self._actions:
            action.setEnabled(lecturing)
        before, self._step = self._step, (course, course.position) if course and lecturing else None
        if self._step not in (None, before):
            # A field that had the focus before this step would take the keys.
            self._events.soon(self._canvas.setFocus)
