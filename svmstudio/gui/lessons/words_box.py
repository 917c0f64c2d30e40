"""A box in the lesson editor for a few lines of text."""

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QPlainTextEdit, QSizePolicy

from svmstudio.gui.widgets.basic import described


class WordsBox(QPlainTextEdit):
    """Only the user's own typing reaches `on_typing`. With no `lines` it fills its room."""

    def __init__(
        self, name: str, tip: str, on_typing: Callable[[str], None], lines: int = 0
    ) -> None:
        super().__init__()
        described(self, name, tip)
        self.setPlaceholderText(tip)
        self.setTabChangesFocus(True)
        policy = QSizePolicy.Policy
        self.setSizePolicy(policy.Ignored, policy.Fixed if lines else policy.Ignored)
        if lines:
            self.setFixedHeight(lines * self.fontMetrics().lineSpacing() + 14)
        self.textChanged.connect(lambda: on_typing(self.toPlainText()))

    def show_text(self, text: str) -> None:
        if self.toPlainText() != text:
            with QSignalBlocker(self):
                self.setPlainText(text)
