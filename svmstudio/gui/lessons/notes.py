"""The speaker's notes: in a window on another screen, or else under the step."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QCloseEvent, QGuiApplication, QPalette, QScreen
from PySide6.QtWidgets import QWidget

from svmstudio.gui.lessons.card import as_markdown
from svmstudio.gui.widgets.basic import SideColumn, TypeSize, emphasised, plain_label
from svmstudio.gui.widgets.markdown_label import MarkdownLabel
from svmstudio.session.change import Change
from svmstudio.session.workspace import Workspace


def other_screen(own: QScreen) -> QScreen | None:
    """One that does not merely mirror `own`."""
    apart = (s for s in QGuiApplication.screens() if not s.geometry().intersects(own.geometry()))
    return next(apart, None)


class Notes(SideColumn):
    def __init__(self, workspace: Workspace) -> None:
        self.heading = emphasised(plain_label("Speaker's notes", tone="muted", wrap=True))
        self.text = MarkdownLabel(workspace.events)
        super().__init__(self.heading, self.text)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.rows.setSpacing(4)
        self._teaching = workspace.teaching
        workspace.events.watch(Change.LESSON | Change.NOTATION, self._show)

    def _show(self) -> None:
        if course := self._teaching.course:
            steps = course.lesson.steps[course.position : course.position + 2]
            now, *ahead = (as_markdown(s, s.notes.strip()) or "This step has none." for s in steps)
            self.text.set_source(now, ahead)


class NotesWindow(Notes):
    """It never takes the keys from the presentation. Closing it switches `command` off."""

    def __init__(self, workspace: Workspace, command: QAction, window: QWidget) -> None:
        self.following = plain_label(tone="muted", wrap=True)
        super().__init__(workspace)
        self._command = command
        self.take(self.following, 2)
        self.rows.setSpacing(16)
        self.rows.setContentsMargins(30, 24, 30, 24)
        self.setParent(window, Qt.WindowType.Window | Qt.WindowType.WindowDoesNotAcceptFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.setWindowTitle("Speaker's notes")
        TypeSize(self, 1.3)

    def show_on(self, screen: QScreen) -> None:
        room = screen.availableGeometry()
        across, down = room.width() // 8, room.height() // 8
        self.setGeometry(room.adjusted(across, down, -across, -down))
        self.show()

    def closeEvent(self, event: QCloseEvent) -> None:
        self._command.setChecked(False)

    def _show(self) -> None:
        super()._show()
        if course := self._teaching.course:
            steps, number = course.lesson.steps, course.position + 1
            self.heading.setText(f"{number} of {len(steps)}: {course.step.shown_title}")
            following = steps[number].shown_title if number < len(steps) else "the lesson ends"
            self.following.setText(f"Next: {following}")
