"""The list of models: which is chosen, which are shown, and how each scores."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QBrush, QColor, QKeyEvent
from PySide6.QtWidgets import (
    QHBoxLayout,
    QHeaderView,
    QMenu,
    QSizePolicy,
    QToolButton,
    QTreeWidget,
    QTreeWidgetItem,
)

from svmstudio.gui.panels.side_by_side import offer_line_ups
from svmstudio.gui.runtime.bridge import soon
from svmstudio.gui.widgets.actions import add_action, literal
from svmstudio.gui.widgets.basic import Panel, described, plain_tip, tool_button
from svmstudio.gui.widgets.theme import Appearance
from svmstudio.session.change import Change
from svmstudio.session.editor import Editor
from svmstudio.session.fitting.scores import Scores
from svmstudio.session.model_list import ListedModel, ModelList

_ROWS_IN_SIGHT = 6
_NAME, _SCORE = range(2)
_ID = Qt.ItemDataRole.UserRole
_TICKS = {True: Qt.CheckState.Checked, False: Qt.CheckState.Unchecked}


class AddButton(QToolButton):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        described(self, "Add a model", "Add a model, to compare it with this one.").setText("+")
        self.setPopupMode(self.ToolButtonPopupMode.InstantPopup)
        self.setMenu(QMenu(self))
        self.menu().aboutToShow.connect(self._fill)

    def _fill(self) -> None:
        editor, menu = self._editor, self.menu()
        offer_line_ups(menu, editor, "Side by side: ")
        menu.addSeparator()
        add_action(menu, "A &copy of this one", partial(editor.add_model, editor.recipe))
        for kind in editor.document.learner_kinds.values():
            recipe = editor.document.recipe_for(kind)
            add_action(menu, literal(kind.title), partial(editor.add_model, recipe))


def needs_list(models: ModelList) -> bool:
    """A lone model that has no name of its own does not."""
    return len(models) > 1 or bool(models.handiwork)


class ModelRows(QTreeWidget):
    """The arrow keys move without choosing, so that any model can be ticked or removed."""

    def __init__(self, editor: Editor, scores: Scores, appearance: Appearance) -> None:
        super().__init__()
        self._editor, self._scores, self._appearance = editor, scores, appearance
        self._chosen: int | None = None
        self._ticked = False  # by the click that is under way
        tip = "Enter chooses a model, Space shows or hides it, F2 renames it and Del removes it."
        described(self, "Models", tip)
        self.setColumnCount(2)
        self.setHeaderHidden(True)
        self.setRootIsDecorated(False)
        self.setAllColumnsShowFocus(True)
        self.setSelectionMode(self.SelectionMode.NoSelection)
        self.setEditTriggers(self.EditTrigger.NoEditTriggers)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(_NAME, QHeaderView.ResizeMode.Stretch)
        self.header().setSectionResizeMode(_SCORE, QHeaderView.ResizeMode.ResizeToContents)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        add_action(self, "Re&name", lambda: self.rename(self._at_cursor))
        add_action(self, "&Duplicate", lambda: editor.duplicate_model(self._at_cursor))
        add_action(self, "&Remove", lambda: editor.remove_model(self._at_cursor))
        self._keys: dict[int, Callable[[int], None]] = {
            Qt.Key.Key_Return: editor.choose_model,
            Qt.Key.Key_Enter: editor.choose_model,
            Qt.Key.Key_Space: lambda id: editor.show_model(id, not editor.models[id].shown),
            Qt.Key.Key_F2: self.rename,
            Qt.Key.Key_Delete: editor.remove_model,
        }
        self.itemChanged.connect(self._take_change)
        self.itemPressed.connect(self._begin_click)
        self.itemClicked.connect(self._end_click)
        self.itemDoubleClicked.connect(self._take_double_click)
        editor.events.watch_throttled(Change.MODELS | Change.SCORE | Change.NOTATION, self._show)
        appearance.watch(lambda theme: self._show())

    def item_of(self, id: int) -> QTreeWidgetItem:
        return next((i for i in self._items if i.data(_NAME, _ID) == id), self._items[0])

    def rename(self, id: int) -> None:
        self.setFocus()
        self.editItem(self.item_of(id), _NAME)

    def event(self, event: QEvent) -> bool:
        """The window has uses of its own for these keys."""
        if isinstance(event, QKeyEvent) and event.key() in self._keys and self.hasFocus():
            if event.type() == QEvent.Type.KeyPress:
                self._keys[event.key()](self._at_cursor)
            event.accept()
            return True
        return super().event(event)

    @property
    def _items(self) -> list[QTreeWidgetItem]:
        return [*filter(None, map(self.topLevelItem, range(self.topLevelItemCount())))]

    @property
    def _at_cursor(self) -> int:
        item = self.currentItem()
        return int(item.data(_NAME, _ID)) if item else self._editor.models.chosen

    def _begin_click(self) -> None:
        self._ticked = False

    def _end_click(self, item: QTreeWidgetItem) -> None:
        if not self._ticked:
            self._editor.choose_model(item.data(_NAME, _ID))

    def _take_double_click(self, item: QTreeWidgetItem) -> None:
        if not self._ticked:
            self.rename(item.data(_NAME, _ID))

    def _take_change(self, item: QTreeWidgetItem) -> None:
        editor, id = self._editor, item.data(_NAME, _ID)
        if id not in editor.models.names:
            return
        shown = item.checkState(_NAME) == _TICKS[True]
        self._ticked = shown != editor.models[id].shown
        if self._ticked:
            editor.show_model(id, shown)
        else:
            editor.rename_model(id, item.text(_NAME))
        soon(self, self._show)  # in case that was refused

    def _show(self) -> None:
        """The items stay, so that a score that arrives does not end the typing of a name."""
        if not needs_list(models := self._editor.models):
            return
        self.blockSignals(True)
        if [item.data(_NAME, _ID) for item in self._items] != list(models.names):
            self.clear()
            self._chosen = None
            for model in models:
                item = QTreeWidgetItem(self)
                item.setData(_NAME, _ID, model.id)
                item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
                item.setTextAlignment(
                    _SCORE, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
                )
        for item, model in zip(self._items, models, strict=True):
            self._fill(item, model)
        self.blockSignals(False)
        rows = min(len(models), _ROWS_IN_SIGHT + 0.5)  # Half a row tells that there are more.
        self.setFixedHeight(round(rows * self.sizeHintForRow(0)) + 2 * self.frameWidth())
        if self._chosen != models.chosen:
            self._chosen = models.chosen
            self.setCurrentItem(self.item_of(models.chosen))

    def _fill(self, item: QTreeWidgetItem, model: ListedModel) -> None:
        models, theme = self._editor.models, self._appearance.theme
        name, scored = models.names[model.id], self._scores.of(model.recipe)
        item.setCheckState(_NAME, _TICKS[model.shown])
        item.setText(_NAME, name)
        item.setText(_SCORE, scored.brief)
        item.setForeground(_NAME, QColor(theme.muted if model.earlier else theme.ink))
        item.setForeground(_SCORE, QColor(theme.muted if scored.stale else theme.ink))
        about = f"{name}: {model.recipe.learner.summary}" if model.given_name else name
        if model.earlier:
            about += ". Kept from before a search or a fix"
        for column, tip in ((_NAME, f"{about}."), (_SCORE, scored.tip)):
            item.setToolTip(column, plain_tip(tip))
            item.setBackground(column, theme.wash if model.id == models.chosen else QBrush())


class ModelsPanel(Panel):
    """Its buttons are about the chosen model."""

    def __init__(self, editor: Editor, scores: Scores, appearance: Appearance) -> None:
        super().__init__("Models")
        self.rows, self.add = ModelRows(editor, scores, appearance), AddButton(editor)
        self.rename = tool_button(
            "Rename",
            "Rename the model",
            "Name the chosen model. With an empty name, it goes by its settings again.",
            lambda: self.rows.rename(editor.models.chosen),
        )
        self.remove = tool_button(
            "Remove",
            "Remove the model",
            "Take the chosen model off the list.",
            lambda: editor.remove_model(editor.models.chosen),
        )
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.heading.setWordWrap(False)
        top = QHBoxLayout()
        top.setSpacing(0)
        top.addWidget(self.heading, 1)
        for button in (self.rename, self.remove, self.add):
            top.addWidget(button)
        self.body.addLayout(top)
        self.body.addWidget(self.rows)
