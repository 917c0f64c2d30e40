"""The toolbar: sources, tools, the class to draw with, and undo."""

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QAction, QActionGroup, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QToolBar, QToolButton, QWidget

from svmstudio.gui.canvas.markers import class_icon
from svmstudio.gui.runtime.error_guard import guarded
from svmstudio.gui.shell.commands import Commands
from svmstudio.gui.widgets.basic import Choice, described, plain_tip
from svmstudio.gui.widgets.icons import icon
from svmstudio.gui.widgets.theme import Appearance, Theme
from svmstudio.session.change import Change
from svmstudio.session.editor import Editor

_MOST_BUTTONS = 8
# Beyond this many characters of class names, a drop-down takes the buttons' place.
_MOST_CHARACTERS = 28
_Style = Qt.ToolButtonStyle


class Toolbar(QToolBar):
    """In a narrow window its buttons drop their words, one group after another."""

    def __init__(self, editor: Editor, appearance: Appearance, commands: Commands) -> None:
        super().__init__("Tools")
        self._editor = editor
        self._appearance = appearance
        self.setMovable(False)
        self.toggleViewAction().setVisible(False)
        self.setIconSize(QSize(18, 18))
        self.setToolButtonStyle(_Style.ToolButtonTextBesideIcon)

        self._pictures: dict[QAction, str] = {}
        self._sources = self._add_pictured(
            open=commands.open, samples=commands.samples.menuAction()
        )
        self.addSeparator()
        self._tools = self._add_pictured(**{a.text().lower(): a for a in commands.tools.actions()})
        self._far_end: list[QToolButton] = []
        self.addSeparator()
        self.classes = QActionGroup(self)
        for label in range(_MOST_BUTTONS):
            action = self.classes.addAction(f"Draw with class number {label + 1}")
            action.setCheckable(True)
            action.setShortcut(str(label + 1))
            action.triggered.connect(lambda _=False, label=label: editor.choose_class(label))
        self.class_list = described(
            Choice(editor.choose_class), "Current class", "The class that new points get."
        )
        self.class_list.setMinimumContentsLength(16)
        self._class_list_action = self.addWidget(self.class_list)
        self._add_button(commands.add_class)
        self.addSeparator()
        for button in self._add_pictured(
            undo=commands.undo, redo=commands.redo, fit=commands.fit_view
        ):
            button.setToolButtonStyle(_Style.ToolButtonIconOnly)

        self._shown: object = None
        editor.events.watch_throttled(Change.DATA | Change.SELECTION, self._show_classes)
        appearance.watch(self._follow_theme)

    def add_at_far_end(self, **actions: QAction) -> None:
        gap = QWidget()
        gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.addWidget(gap)
        self._far_end = self._add_pictured(**actions)
        self._follow_theme(self._appearance.theme)

    def button(self, action: QAction) -> QToolButton:
        button = self.widgetForAction(action)
        assert isinstance(button, QToolButton)
        return button

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_width()

    def _add_pictured(self, **actions: QAction) -> list[QToolButton]:
        """Buttons for these actions or menus, each with the icon of that name."""
        for name, action in actions.items():
            self._pictures[action] = name
            action.setIconVisibleInMenu(False)
        return [*map(self._add_button, actions.values())]

    def _add_button(self, action: QAction, before: QAction | None = None) -> QToolButton:
        if before is None:
            self.addAction(action)
        else:
            self.insertAction(before, action)
        button = self.button(action)
        button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        button.setAccessibleName(action.text().replace("&", ""))
        button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        return button

    def _follow_theme(self, theme: Theme) -> None:
        for action, name in self._pictures.items():
            button = self.button(action)
            # The menu bar would show an action's icon in place of its title.
            (button if button in self._far_end else action).setIcon(icon(name, theme))
        self._show_classes()
        QTimer.singleShot(0, self, self._fit_width)  # once the type has its new size

    def _show_classes(self) -> None:
        names, current = (self._editor.dataset.classes, self._editor.current_class)
        theme = self._appearance.theme
        if (names, current, theme) == self._shown:
            return
        self._shown = names, current, theme
        self.class_list.offer(enumerate(names), current)
        for label in range(len(names)):
            self.class_list.setItemIcon(label, class_icon(label, theme))
        for label, action in enumerate(self.classes.actions()):
            action.setVisible(label < len(names))
            if action.isVisible():
                action.setIconText(names[label].replace("&", "&&"))
                action.setIcon(class_icon(label, theme))
                action.setToolTip(plain_tip(f"Draw with class {names[label]}. ({label + 1})"))
                action.setChecked(label == current)
        as_buttons = len(names) <= _MOST_BUTTONS and sum(map(len, names)) <= _MOST_CHARACTERS
        self._show_class_buttons(as_buttons)
        if as_buttons:
            for action, name in zip(self.classes.actions(), names, strict=False):
                self.button(action).setAccessibleName(f"Class {name}")
        self._fit_width()

    def _show_class_buttons(self, wanted: bool) -> None:
        """The actions leave the bar but are not hidden, which would switch their keys off."""
        self._class_list_action.setVisible(not wanted)
        previous = self._tools[-1]
        for action in self.classes.actions():
            if not wanted:
                self.removeAction(action)
            elif action not in self.actions():
                button = self._add_button(action, before=self._class_list_action)
                self.setTabOrder(previous, button)
                previous = button

    def _fit_width(self) -> None:
        layout = self.layout()
        assert layout is not None
        classes = [self.button(a) for a in self.classes.actions() if a in self.actions()]
        groups = self._far_end, self._sources, self._tools, classes
        for bare in range(len(groups) + 1):
            for place, group in enumerate(groups):
                style = _Style.ToolButtonIconOnly if place < bare else self.toolButtonStyle()
                for button in group:
                    button.setToolButtonStyle(style)
            layout.invalidate()
            if self.sizeHint().width() <= self.width():
                break
