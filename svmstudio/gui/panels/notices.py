"""Notices as cards, each with its remedy, and the card for an unexpected error."""

from collections.abc import Callable
from itertools import zip_longest

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPoint, Qt, QTimer
from PySide6.QtGui import QGuiApplication, QResizeEvent, QShowEvent, QTextCursor
from PySide6.QtWidgets import QBoxLayout, QFrame, QPlainTextEdit, QPushButton, QSizePolicy, QWidget

from svmstudio.core.errors import Fix, Notice
from svmstudio.core.phrases import count_of
from svmstudio.gui.runtime.error_guard import guarded
from svmstudio.gui.widgets.basic import (
    SideColumn,
    column_layout,
    described,
    plain_label,
    push_button,
    retitle,
    set_tone,
)
from svmstudio.session.change import Change
from svmstudio.session.editor import Editor
from svmstudio.session.events import Events
from svmstudio.session.exports.exporting import EXPORTED
from svmstudio.session.pages.tuning import Tuning

_REARRANGING = (QEvent.Type.Resize, QEvent.Type.Move, QEvent.Type.LayoutRequest, QEvent.Type.Hide)
_WIDE = 26  # in heights of a line


def show_fix(button: QPushButton, fix: Fix | None) -> None:
    button.setVisible(fix is not None)
    if fix is not None:
        retitle(described(button, "", f"{fix.label}. This can be undone."), fix.label)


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
        button = push_button(name, tip, on_click)
        button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.body.addWidget(button)
        return button


class NoticeCard(Card):
    """Reused for one notice after another, so that a drag builds no widgets."""

    def __init__(
        self, editor: Editor, tuning: Tuning, reveal: Callable[[], None], parent: QWidget
    ) -> None:
        super().__init__(parent)
        self._editor, self._tuning = editor, tuning
        self._reveal = reveal
        self.notice: Notice | None = None
        self.fix = self.add_button("", "", self._apply_fix)
        self.rows = self.add_button("Show the points", "Select the points concerned.", self._select)
        self._buttons = QBoxLayout(QBoxLayout.Direction.TopToBottom)
        self.body.addLayout(self._buttons)
        for button in (self.fix, self.rows):
            self.body.removeWidget(button)
            self._buttons.addWidget(button)

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        wide, ways = self.width() > _WIDE * self.fontMetrics().height(), QBoxLayout.Direction
        self._buttons.setDirection(ways.LeftToRight if wide else ways.TopToBottom)

    def show_notice(self, notice: Notice | None) -> None:
        self.setVisible(notice is not None)
        if notice is not None and notice != self.notice:
            self.message.setText(notice.message)
            set_tone(self, notice.level)
            show_fix(self.fix, notice.fix)
            self.rows.setVisible(bool(notice.rows))
        self.notice = notice

    def _apply_fix(self) -> None:
        if self.notice and self.notice.fix:
            self._tuning.remedy(self.notice.fix)

    def _select(self) -> None:
        if self.notice:
            self._editor.select(np.array(self.notice.rows, dtype=np.intp))
            self._reveal()


class FailureCard(Card):
    def __init__(self, events: Events, parent: QWidget) -> None:
        super().__init__(parent)
        self._events = events
        set_tone(self, "error")
        self.message.setText("SVM Studio met an error of its own. Your work is unchanged.")
        self.details = described(QPlainTextEdit(), "Error details", "Where the error happened.")
        self.details.setReadOnly(True)
        self.details.setFixedHeight(110)
        self.body.addWidget(self.details)
        self.copy = self.add_button("Copy details", "Copy them for a bug report.", self._copy)
        self.dismiss = self.add_button("Dismiss", "Hide this error.", events.dismiss_failure)
        events.watch(Change.MESSAGES, self._show)

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self.details.toPlainText())

    def _show(self) -> None:
        failure = self._events.failure or ""
        self.setVisible(bool(failure))
        if failure != self.details.toPlainText():
            self.details.setPlainText(failure)
            self.details.moveCursor(QTextCursor.MoveOperation.End)


class MoreNotices(QPushButton):
    """Lies on the foot of a column while cards are cut off there, and scrolls on to them."""

    def __init__(self, panel: QWidget, column: SideColumn) -> None:
        super().__init__(column)
        self._panel, self._column = panel, column
        described(self, "More notices", "Scroll to the next notice.")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.clicked.connect(self._scroll_on)
        self._due = QTimer(self, singleShot=True, interval=0)  # once the cards have their places
        self._due.timeout.connect(self._show)
        column.verticalScrollBar().valueChanged.connect(self._show)
        column.installEventFilter(self)
        panel.installEventFilter(self)
        self._show()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in _REARRANGING:
            self._due.start()
        return False

    def _tops_of_cut_cards(self) -> list[int]:
        view = self._column.viewport()
        if not view.isAncestorOf(self._panel):
            return []
        cards = (card for card in self._panel.findChildren(Card) if card.isVisible())
        places = ((card.mapTo(view, QPoint()).y(), card.height()) for card in cards)
        return [top for top, height in places if top + height > view.height()]

    def _show(self) -> None:
        count, view = len(self._tops_of_cut_cards()), self._column.viewport()
        self.setVisible(count > 0)
        if count:
            self.setText(f"{count_of(count, 'notice')} below ↓")
            height = self.sizeHint().height()
            self.setGeometry(0, view.height() - height, view.width(), height)

    def _scroll_on(self) -> None:
        """To the top of the first, or by a page within one that is taller than the column."""
        bar, step = self._column.verticalScrollBar(), min(self._tops_of_cut_cards(), default=0)
        bar.setValue(bar.value() + (step if step > 0 else self.y()))


class NoticesPanel(QWidget):
    """`reveal` brings the selected points into sight."""

    def __init__(self, editor: Editor, tuning: Tuning, reveal: Callable[[], None]) -> None:
        super().__init__()
        self._editor, self._tuning = editor, tuning
        self._reveal = reveal
        self._cards: list[NoticeCard] = []
        self._restricted = False
        self._layout = column_layout(self)
        self.failure = FailureCard(editor.events, self)
        self._layout.addWidget(self.failure)
        editor.events.watch_throttled(Change.MESSAGES | Change.OUTCOME, self._show)

    @guarded
    def showEvent(self, event: QShowEvent) -> None:
        """A lesson moves the panel to another column."""
        column = self.parentWidget()
        while column is not None and not isinstance(column, SideColumn):
            column = column.parentWidget()
        if column is not None and column.findChild(MoreNotices) is None:
            MoreNotices(self, column)

    def restrict(self, names: frozenset[str] | None) -> None:
        """A lesson's step shows only errors and what was exported, unless it asks for all."""
        self._restricted = names is not None and "notices" not in names
        self._show()

    def _show(self) -> None:
        notices = [
            notice
            for notice in self._editor.events.notices
            if not self._restricted or notice.level == "error" or notice.code == EXPORTED
        ]
        while len(self._cards) < len(notices):
            self._cards.append(NoticeCard(self._editor, self._tuning, self._reveal, self))
            self._layout.addWidget(self._cards[-1])
        for card, notice in zip_longest(self._cards, notices):
            card.show_notice(notice)
