"""The panels under the canvas. They are closed at first, and built when first opened."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QStackedWidget, QToolButton, QWidget

from svmstudio.gui.widgets import column_layout, described


class Drawer(QWidget):
    """A row of tabs, with at most one page open below. A click on the open tab closes it."""

    toggled = Signal(bool)

    def __init__(self) -> None:
        super().__init__()
        self.tabs: dict[str, QToolButton] = {}
        self.current: str | None = None
        self._builders: dict[str, Callable[[], QWidget]] = {}
        self._pages: dict[str, QWidget] = {}
        self._stack = QStackedWidget()
        self._stack.hide()
        self._bar = QHBoxLayout()
        self._bar.setContentsMargins(8, 2, 8, 2)
        self._bar.addStretch()
        layout = column_layout(self, spacing=0)
        layout.addLayout(self._bar)
        layout.addWidget(self._stack, 1)
        self._fit_height()

    def add(self, title: str, tip: str, shortcut: str, build: Callable[[], QWidget]) -> None:
        tab = described(QToolButton(), title, f"{tip} ({shortcut})")
        tab.setText(title)
        tab.setShortcut(shortcut)
        tab.setCheckable(True)
        tab.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        tab.clicked.connect(lambda: self.open(None if self.current == title else title))
        self._bar.insertWidget(len(self.tabs), tab)
        self.tabs[title], self._builders[title] = tab, build
        self._fit_height()

    def page(self, title: str) -> QWidget:
        if title not in self._pages:
            self._pages[title] = self._builders[title]()
            self._stack.addWidget(self._pages[title])
        return self._pages[title]

    def open(self, title: str | None) -> None:
        """Show this page, or with None close the drawer."""
        was_open, self.current = self.current is not None, title
        for name, tab in self.tabs.items():
            tab.setChecked(name == title)
        if title is not None:
            self._stack.setCurrentWidget(self.page(title))
        self._stack.setVisible(title is not None)
        self._fit_height()
        if was_open != (title is not None):
            self.toggled.emit(title is not None)

    def _fit_height(self) -> None:
        closed = max((tab.sizeHint().height() for tab in self.tabs.values()), default=0) + 4
        self.setMaximumHeight(closed if self.current is None else 100_000)
