"""A step's words, and the rows of buttons beneath them."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QHBoxLayout, QSizePolicy, QToolButton, QWidget

from svmstudio.gui.widgets.basic import TypeSize, column_layout, emphasised, plain_label, set_tone
from svmstudio.gui.widgets.markdown_label import MarkdownLabel
from svmstudio.session.change import Change
from svmstudio.session.events import Events
from svmstudio.session.lessons.teaching import Teaching
from svmstudio.session.project.snapshot import Step
from svmstudio.session.text.markdown import escaped


def as_markdown(step: Step, words: str) -> str:
    """Some of the step's words, for a MarkdownLabel."""
    return words if step.markdown else escaped(words)


class StepCard(QWidget):
    def __init__(self, events: Events, teaching: Teaching) -> None:
        super().__init__()
        self._teaching = teaching
        self.place = plain_label(tone="muted", wrap=True)
        self.title = emphasised(plain_label(wrap=True))
        self.text, self.attempt = MarkdownLabel(events), MarkdownLabel(events)
        TypeSize(self.title, 1.2)
        TypeSize(self.place, 1 / 1.2)
        self._box = QFrame()
        self._box.setObjectName("card")
        set_tone(self._box, "info")
        inside = column_layout(self._box, spacing=0)
        inside.setContentsMargins(9, 5, 7, 7)
        inside.addWidget(emphasised(plain_label("Try it", tone="info")))
        inside.addWidget(self.attempt)
        self.rows = column_layout(self)
        for part in (self.place, self.title, self.text, self._box):
            self.rows.addWidget(part)
        events.watch(Change.LESSON | Change.NOTATION, self._show)

    def _show(self) -> None:
        if (course := self._teaching.course) is not None:
            steps, step, at = course.lesson.steps, course.step, course.position
            self.place.setText(f"{course.lesson.title} · {at + 1} of {len(steps)}")
            self.title.setText(step.shown_title)
            self._box.setVisible(bool(step.attempt.strip()))
            near = (*steps[at + 1 : at + 3], *steps[max(0, at - 1) : at])
            for label, field in ((self.text, "text"), (self.attempt, "attempt")):
                now, *ahead = (as_markdown(each, getattr(each, field)) for each in (step, *near))
                label.set_source(now, ahead)


class ActionRow(QWidget):
    """Buttons that share a row equally."""

    def __init__(self, *actions: QAction) -> None:
        super().__init__()
        self.setObjectName("buttons")
        self.buttons: dict[QAction, QToolButton] = {}
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(5)
        for action in actions:
            button = self.buttons[action] = QToolButton()
            button.setDefaultAction(action)
            button.setAccessibleName(action.text().replace("&", ""))
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextOnly)
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            button.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
            layout.addWidget(button)
