"""The pages under the canvas. They are closed at first, and built when first opened."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QAction, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QMenu, QSizePolicy, QStackedWidget, QToolButton, QWidget

from svmstudio.gui.runtime.error_guard import guarded
from svmstudio.gui.widgets.actions import add_action
from svmstudio.gui.widgets.basic import column_layout, described


def _button(title: str, tip: str) -> QToolButton:
    button = described(QToolButton(), title, tip)
    button.setText(title)
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return button


class Drawer(QWidget):
    """A row of tabs, with at most one page open below. A click on the open tab closes it.

    The pages of mathematics share the last tab, which lists them. `commands` toggle the pages,
    and `actions()` has them for a menu.
    """

    toggled = Signal(bool)
    turned = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.tabs: dict[str, QToolButton] = {}
        self.commands: dict[str, QAction] = {}
        self.current: str | None = None
        self._builders: dict[str, Callable[[], QWidget]] = {}
        self._pages: dict[str, QWidget] = {}
        self._stack = QStackedWidget()
        self._stack.hide()
        # A large page must not push the window beyond the screen.
        self._stack.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._stack.setMinimumHeight(140)
        self.enlarge = _button("Enlarge", "Give this page the canvas's room too, or hand it back.")
        self.enlarge.setCheckable(True)
        self._close = _button("Close", "Give all the room back to the canvas.")
        self._close.clicked.connect(lambda: self.open(None))
        self._row = QWidget()
        self._row.setObjectName("tabs")
        self._bar = QHBoxLayout(self._row)
        self._bar.setContentsMargins(4, 0, 4, 0)
        self._bar.setSpacing(0)
        self.mathematics = _button("Mathematics ▾", "The numbers and formulas behind the SVM.")
        self.mathematics.setCheckable(True)
        self.mathematics.clicked.connect(self._list_mathematics)
        self.menu = QMenu("Mathematics", self, toolTipsVisible=True)
        self.addAction(self.menu.menuAction())
        self._bar.addWidget(self.mathematics)
        self._bar.addStretch()
        for button in (self.enlarge, self._close):
            self._bar.addWidget(button)
            button.hide()
        layout = column_layout(self, spacing=0)
        layout.addWidget(self._row)
        layout.addWidget(self._stack, 1)

    def add(
        self, title: str, tip: str, shortcut: str, build: Callable[[], QWidget], before: str = ""
    ) -> None:
        """Its tab comes `before` that of another page, or else last."""
        tab = _button(title, f"{tip} ({shortcut})")
        self.commands[title] = command = add_action(self, title, tab.click, shortcut)
        self.insertAction(self.commands.get(before, self.menu.menuAction()), command)
        tab.setCheckable(True)
        tab.clicked.connect(lambda: self._toggle(title))
        self._bar.insertWidget(self._bar.indexOf(self.tabs.get(before, self.mathematics)), tab)
        self.tabs[title], self._builders[title] = tab, build
        self._fit_height()

    def add_mathematics(
        self, title: str, tip: str, shortcut: str, build: Callable[[], QWidget]
    ) -> None:
        command = add_action(self.menu, title, lambda: self._toggle(title), shortcut, tip=tip)
        command.setCheckable(True)
        self.commands[title], self._builders[title] = command, build

    def offer_mathematics(self, is_offered: Callable[[str], bool]) -> None:
        """With no page to list, the tab goes too."""
        for command in self.menu.actions():
            command.setVisible(is_offered(command.text()))
        any_left = any(command.isVisible() for command in self.menu.actions())
        self.menu.menuAction().setVisible(any_left)
        self.mathematics.setVisible(any_left)

    def page(self, title: str) -> QWidget:
        if title not in self._pages:
            self._pages[title] = self._builders[title]()
            self._stack.addWidget(self._pages[title])
        return self._pages[title]

    def is_page(self, widget: QWidget | None) -> bool:
        return widget in self._pages.values()

    def open(self, title: str | None) -> None:
        """Show this page, or with None close the drawer."""
        was_open, self.current = self.current is not None, title
        for name, tab in self.tabs.items():
            tab.setChecked(name == title)
        self._show_mathematics()
        if title is not None:
            self._stack.setCurrentWidget(self.page(title))
        else:
            self.enlarge.setChecked(False)
        for part in (self._stack, self.enlarge, self._close):
            part.setVisible(title is not None)
        self._fit_height()
        if was_open != (title is not None):
            self.toggled.emit(title is not None)
        self.turned.emit()

    def show_tabs(self, shown: bool) -> None:
        self._row.setVisible(shown)
        self._fit_height()

    def _toggle(self, title: str) -> None:
        self.open(None if self.current == title else title)

    def _show_mathematics(self) -> None:
        for command in self.menu.actions():
            command.setChecked(command.text() == self.current)
        self.mathematics.setChecked(self.current is not None and self.current not in self.tabs)

    def _list_mathematics(self) -> None:
        """Upwards from a closed drawer, which lies at the foot of the window."""
        self._show_mathematics()  # The click has toggled the tab.
        tab, lift = self.mathematics, QPoint(0, self.menu.sizeHint().height())
        corner = tab.rect().bottomLeft() if self.current else -lift
        self.menu.popup(tab.mapToGlobal(corner))

    def _fit_height(self) -> None:
        closed = 0 if self._row.isHidden() else self._row.sizeHint().height()
        self.setMaximumHeight(closed if self.current is None else 100_000)

    @guarded
    def showEvent(self, event: QShowEvent) -> None:
        self._fit_height()  # The style has by now given the tabs their size.
