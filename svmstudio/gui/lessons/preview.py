"""Shows the editor's Markdown as students will see it, while it is typed."""

from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtWidgets import QApplication, QFrame, QPlainTextEdit, QWidget

from svmstudio.gui.lessons.editor import LessonEditor
from svmstudio.gui.widgets.basic import TypeSize, column_layout, plain_label, say, set_tone
from svmstudio.gui.widgets.markdown_label import MarkdownLabel
from svmstudio.session.change import Change
from svmstudio.session.text.markdown import escaped
from svmstudio.session.workspace import Workspace

_HINT = r"Write *italic*, **bold**, - lists, $x^2$ and $$\sum_i \alpha_i$$."


class Preview(QFrame):
    """It stands beside the box of `editor` that has the focus, over the settings."""

    def __init__(self, workspace: Workspace, editor: LessonEditor) -> None:
        super().__init__(editor.window())
        self._teaching, self._editor = workspace.teaching, editor
        self._box: QPlainTextEdit | None = None
        self.heading = plain_label(tone="muted", wrap=True)
        self.text = MarkdownLabel(workspace.events)
        self.problems = plain_label(tone="error", wrap=True)
        self.setObjectName("card")
        set_tone(self, "info")
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)  # A click puts it away.
        self._layout = column_layout(self)
        self._layout.setContentsMargins(10, 6, 10, 8)
        for part in (self.heading, self.text, self.problems):
            self._layout.addWidget(part)
        TypeSize(self.text, 1.2)
        self.problems.hide()
        self.hide()
        self.text.rendered.connect(lambda: say(self.problems, "\n".join(self.text.problems[:3])))
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._follow)
        workspace.events.watch(Change.LESSON, self._show)  # Undo changes a box silently.

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self._place()
        return super().event(event)

    def _follow(self, before: QWidget | None, now: QWidget | None) -> None:
        if self._box is not None:
            self._box.textChanged.disconnect(self._show)
        self._box, editor = None, self._editor
        self.hide()
        if isinstance(now, QPlainTextEdit) and editor.isAncestorOf(now) and now is not editor.demo:
            self._box = now
            now.textChanged.connect(self._show)
            self._show()

    def _show(self) -> None:
        if self._box is not None and (course := self._teaching.course):
            typed = self._box.toPlainText()
            self.heading.setText("As it will look" if typed.strip() else _HINT)
            if self._box is self._editor.exercise.options:
                typed = typed.replace("\n", "\n\n")
            is_markdown = course.step.markdown or self._editor.exercise.isAncestorOf(self._box)
            self.text.set_source(typed if is_markdown else escaped(typed), typing=True)
            self._place()
            self.show()
            self.raise_()

    def _place(self) -> None:
        if self._box is not None:
            window, width = self.window(), self._editor.width() * 11 // 10
            height = min(self._layout.totalHeightForWidth(width), window.height())
            left = self._editor.mapTo(window, self._editor.rect().topRight()).x()
            top = min(self._box.mapTo(window, QPoint()).y(), window.height() - height)
            self.setGeometry(left, top, width, height)
