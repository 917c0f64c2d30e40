"""The toolbar: sources, tools, the class to draw with, and undo."""

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QAction, QActionGroup, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QToolBar, QToolButton, QWidget

from svmstudio.data.table.dataset import NO_LABEL
from svmstudio.gui.canvas.markers import class_icon
from svmstudio.gui.canvas.tools import SELECT
from svmstudio.gui.runtime.error_guard import guarded
from svmstudio.gui.shell.commands import Commands
from svmstudio.gui.widgets.actions import add_action
from svmstudio.gui.widgets.basic import Choice, described, order_tabs, plain_tip
from svmstudio.gui.widgets.icons import icon
from svmstudio.gui.widgets.theme import Appearance, Theme
from svmstudio.session.change import Change
from svmstudio.session.editor import Editor

_MOST_BUTTONS = 8
# Beyond this many characters of class names, a drop-down takes the buttons' place.
_MOST_CHARACTERS = 28
_Style = Qt.ToolButtonStyle


class Toolbar(QToolBar):
    """In a narrow window its buttons drop their words, one group after another.

    A table's drawing tools are folded behind one button, until it is pressed or one is chosen.
    """

    def __init__(self, editor: Editor, appearance: Appearance, commands: Commands) -> None:
        super().__init__("Tools")
        self._editor = editor
        self._appearance = appearance
        self.setMovable(False)
        self.toggleViewAction().setVisible(False)
        self.setIconSize(QSize(18, 18))
        self.setToolButtonStyle(_Style.ToolButtonTextBesideIcon)

        self._pictures: dict[QAction, str] = {}
        self._places: dict[QAction, QAction] = {}  # what shows or hides a foldable action's button
        self._sources = self._add_pictured(
            open=commands.open, samples=commands.samples.menuAction()
        )
        self.addSeparator()
        tip = "Show the tools that add, erase and relabel rows on the canvas."
        self.unfold = add_action(self, "Edit points", self._unfold, tip=tip)
        self.unfold.setCheckable(True)
        self._add_pictured(edit=self.unfold)
        self._tools = commands.tools.actions()
        self._select = next(tool for tool in self._tools if tool.text() == SELECT.name)
        for tool in self._tools:
            self._add_foldable(tool)
            self._give_picture(tool, tool.text().lower())
        self._far_end: list[QToolButton] = []
        self._before_classes = self.addSeparator()
        self.classes = QActionGroup(self)
        for label in range(_MOST_BUTTONS):
            action = self.classes.addAction(f"Draw with class number {label + 1}")
            action.setCheckable(True)
            action.setShortcut(str(label + 1))
            action.triggered.connect(lambda _=False, label=label: editor.choose_class(label))
            self._add_foldable(action)
        self.class_list = described(
            Choice(editor.choose_class), "Current class", "The class that new points get."
        )
        self.class_list.setMinimumContentsLength(16)
        self._class_list_action = self.addWidget(self.class_list)
        self._add_foldable(commands.add_class)
        self.addSeparator()
        for button in self._add_pictured(
            undo=commands.undo, redo=commands.redo, fit=commands.fit_view
        ):
            button.setToolButtonStyle(_Style.ToolButtonIconOnly)

        order_tabs(map(self.widgetForAction, self.actions()))
        self._shown: object = None
        self.fold_tools(False)
        for tool in self._tools:
            tool.toggled.connect(self._follow_tool)
            tool.triggered.connect(self._keep_fold)
        editor.events.watch_throttled(Change.DATA | Change.SELECTION, self._show_classes)
        appearance.watch(self._follow_theme)

    def add_at_far_end(self, **actions: QAction) -> None:
        gap = QWidget()
        gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.addWidget(gap)
        self._far_end = self._add_pictured(**actions)
        self._follow_theme(self._appearance.theme)

    def fold_tools(self, folded: bool) -> None:
        """Rows that have yet to be given classes need the tools."""
        self.unfold.setVisible(folded)
        self._wanted = not folded or bool((self._editor.dataset.labels == NO_LABEL).all())
        self._follow_tool()

    def button(self, action: QAction) -> QToolButton:
        button = self.widgetForAction(self._places.get(action, action))
        assert isinstance(button, QToolButton)
        return button

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_width()

    def _add_pictured(self, **actions: QAction) -> list[QToolButton]:
        """Buttons for these actions or menus, each with the icon of that name."""
        for name, action in actions.items():
            self._give_picture(action, name)
            self.addAction(action)
        return [*map(self._set_up_button, actions.values())]

    def _give_picture(self, action: QAction, name: str) -> None:
        self._pictures[action] = name
        action.setIconVisibleInMenu(False)

    def _add_foldable(self, action: QAction) -> None:
        """Hiding the action would switch its keys off. Removing it would leak: PySide keeps a
        wrapper for each button that the bar makes anew.
        """
        button = QToolButton(autoRaise=True)
        button.setIconSize(self.iconSize())
        button.setDefaultAction(action)
        self._places[action] = self.addWidget(button)
        self._set_up_button(action)

    def _set_up_button(self, action: QAction) -> QToolButton:
        button = self.button(action)
        button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        button.setAccessibleName(action.text().replace("&", ""))
        button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        return button

    def _follow_theme(self, theme: Theme) -> None:
        for action, name in self._pictures.items():
            # The menu bar would show an action's icon in place of its title.
            button = next((b for b in self._far_end if b.defaultAction() is action), None)
            (button or action).setIcon(icon(name, theme))
        self._show_classes()
        QTimer.singleShot(0, self, self._fit_width)  # once the type has its new size

    def _unfold(self) -> None:
        self._keep_fold()
        if not self._wanted:
            self._select.trigger()  # A tool that is out of sight must not change rows.
        self._follow_tool()

    def _keep_fold(self) -> None:
        self._wanted = self.unfold.isChecked()

    def _follow_tool(self) -> None:
        self.unfold.setChecked(self._wanted or not self._select.isChecked())
        self._show_classes()

    def _show_classes(self) -> None:
        names, current = (self._editor.dataset.classes, self._editor.current_class)
        theme, unfolded = self._appearance.theme, self.unfold.isChecked()
        if (names, current, theme, unfolded) == self._shown:
            return
        self._shown = names, current, theme, unfolded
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
        for action, place in self._places.items():
            has_button = as_buttons or action not in self.classes.actions()
            place.setVisible(unfolded and has_button and action.isVisible())
        self._class_list_action.setVisible(unfolded and not as_buttons)
        self._before_classes.setVisible(unfolded)
        if as_buttons:
            for action, name in zip(self.classes.actions(), names, strict=False):
                self.button(action).setAccessibleName(f"Class {name}")
        self._fit_width()

    def _fit_width(self) -> None:
        layout = self.layout()
        assert layout is not None
        tools = [*map(self.button, (self.unfold, *self._tools))]
        classes = [*map(self.button, self.classes.actions())]
        groups = self._far_end, self._sources, tools, classes
        for bare in range(len(groups) + 1):
            for place, group in enumerate(groups):
                style = _Style.ToolButtonIconOnly if place < bare else self.toolButtonStyle()
                for button in group:
                    button.setToolButtonStyle(style)
            layout.invalidate()
            if self.sizeHint().width() <= self.width():
                break
