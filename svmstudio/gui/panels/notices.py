"""Notices as cards, each with its remedy, and the card for an unexpected error."""

from collections.abc import Callable
from itertools import zip_longest

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QTextCursor
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QPushButton, QSizePolicy, QWidget

from svmstudio.errors import Notice
from svmstudio.gui.widgets import column_layout, described, plain_label, set_tone
from svmstudio.workspace.change import Change
from svmstudio.workspace.workspace import Workspace


class Card(QFrame):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("card")
        self.message = plain_label(wrap=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.body = column_layout(self)
        self.body.setContentsMargins(8, 7, 7, 7)
        self.body.addWidget(self.message)

    def add_button(self, name: str, tip: str, on_click: Callable[[], None]) -> QPushButton:
        button = described(QPushButton(name), name, tip)
        button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        button.clicked.connect(lambda: on_click())
        self.body.addWidget(button)
        return button


class NoticeCard(Card):
    """Reused for one notice after another, so that a drag builds no widgets."""

    def __init__(self, workspace: Workspace, reveal: Callable[[], None], parent: QWidget) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self._reveal = reveal
        self.notice: Notice | None = None
        self.fix = self.add_button("Fix", "", self._apply_fix)
        self.rows = self.add_button("Show the points", "Select the points concerned.", self._select)

    def show_notice(self, notice: Notice | None) -> None:
        self.setVisible(notice is not None)
        if notice is not None and notice != self.notice:
            self.message.setText(notice.message)
            set_tone(self, notice.level)
            self.fix.setVisible(notice.fix is not None)
            self.rows.setVisible(bool(notice.rows))
            if notice.fix is not None:
                self.fix.setText(notice.fix.label.replace("&", "&&"))
                described(self.fix, notice.fix.label, f"{notice.fix.label}. This can be undone.")
        self.notice = notice

    def _apply_fix(self) -> None:
        if self.notice and self.notice.fix:
            self._workspace.tuning.remedy(self.notice.fix)

    def _select(self) -> None:
        if self.notice:
            self._workspace.select(np.array(self.notice.rows, dtype=np.intp))
            self._reveal()


class FailureCard(Card):
    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(parent)
        self._workspace = workspace
        set_tone(self, "error")
        self.message.setText("SVM Studio met an error of its own. Your work is unchanged.")
        self.details = described(QPlainTextEdit(), "Error details", "Where the error happened.")
        self.details.setReadOnly(True)
        self.details.setFixedHeight(110)
        self.body.addWidget(self.details)
        self.copy = self.add_button("Copy details", "Copy them for a bug report.", self._copy)
        self.dismiss = self.add_button("Dismiss", "Hide this error.", workspace.dismiss_failure)
        workspace.watch(Change.MESSAGES, self._show)

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self.details.toPlainText())

    def _show(self) -> None:
        failure = self._workspace.failure or ""
        self.setVisible(bool(failure))
        if failure != self.details.toPlainText():
            self.details.setPlainText(failure)
            self.details.moveCursor(QTextCursor.MoveOperation.End)


class NoticesPanel(QWidget):
    """`reveal` brings the selected points into sight."""

    def __init__(self, workspace: Workspace, reveal: Callable[[], None]) -> None:
        super().__init__()
        self._workspace = workspace
        self._reveal = reveal
        self._cards: list[NoticeCard] = []
        self._errors_only = False
        self._layout = column_layout(self)
        self.failure = FailureCard(workspace, self)
        self._layout.addWidget(self.failure)
        workspace.watch_calmly(Change.MESSAGES | Change.OUTCOME, self._show)

    @property
    def cards(self) -> list[NoticeCard]:
        return [card for card in self._cards if card.notice is not None]

    def restrict(self, names: frozenset[str] | None) -> None:
        """A lesson's step shows only errors, unless it asks for the notices."""
        self._errors_only = names is not None and "notices" not in names
        self._show()

    def _show(self) -> None:
        notices = [
            n for n in self._workspace.notices if n.level == "error" or not self._errors_only
        ]
        while len(self._cards) < len(notices):
            self._cards.append(NoticeCard(self._workspace, self._reveal, self))
            self._layout.addWidget(self._cards[-1])
        for card, notice in zip_longest(self._cards, notices):
            card.show_notice(notice)
