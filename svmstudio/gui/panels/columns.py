"""Chooses the columns that the model learns from."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPushButton,
    QSizePolicy,
    QWidget,
)

from svmstudio.core.errors import SVMStudioError
from svmstudio.core.settings import settings_of
from svmstudio.gui.widgets.basic import (
    Choice,
    TextField,
    column_layout,
    described,
    labelled,
    plain_label,
)
from svmstudio.learners.options import Options
from svmstudio.learners.selection import counts_below
from svmstudio.session.change import Change
from svmstudio.session.editor import Editor

_TICKED, _CLEAR = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class ColumnsButton(QPushButton):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        described(self, "Columns", "Choose the columns that the model learns from.")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.popup = ColumnList(editor, self)
        self.clicked.connect(self._open)
        editor.events.watch(Change.PLANE | Change.RECIPE, self._show)

    def _open(self) -> None:
        self.popup.fill()
        self.popup.move(self.mapToGlobal(self.rect().bottomLeft()))
        self.popup.show()
        self.popup.list.setFocus()

    def _show(self) -> None:
        document = self._editor.document
        used, usable = len(document.features), len(document.source.profiles)
        text = f"All {usable:,}…" if used == usable else f"{used:,} of {usable:,}…"
        if (select := document.recipe.select) == "auto":
            text = f"Auto, of {used:,}…"
        elif isinstance(select, int) and select < used:
            text = f"Best {select:,} of {used:,}…"
        self.setText(text)


class KeptCount(Choice):
    """How many of the most telling columns to keep. Any number can be typed."""

    def __init__(self, editor: Editor) -> None:
        super().__init__(self._keep)
        self._editor, self._field = editor, TextField()
        self.setLineEdit(self._field)
        self.setInsertPolicy(self.InsertPolicy.NoInsert)
        self._field.editingFinished.connect(self._read)

    def show_count(self) -> None:
        document = self._editor.document
        counts, select = counts_below(len(document.features)), document.recipe.select
        counts = sorted({*counts, select}) if isinstance(select, int) else counts
        self.offer([(None, "All"), ("auto", "Auto"), *((n, str(n)) for n in counts)], select)

    def _keep(self, select: object) -> None:
        if select != self._editor.recipe.select:
            self._editor.edit_recipe({"select": select}, "keep the most telling columns")
        self.show_count()

    def _read(self) -> None:
        try:
            self._keep(settings_of(Options)["select"].value_of(self._field.text().strip()))
        except SVMStudioError as error:
            self._editor.events.report(SVMStudioError(f"For the number of columns, {error}."))
            self.show_count()


class ColumnList(QFrame):
    """Every tick refits at once. With none ticked, the model keeps the columns that it had."""

    def __init__(self, editor: Editor, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self._editor = editor
        self._names: tuple[str, ...] = ()
        self.setObjectName("card")
        self.search = described(QLineEdit(), "Find a column", "Show only names with this text.")
        self.search.setPlaceholderText("Find a column")
        self.search.textChanged.connect(self._filter)
        self.list = described(QListWidget(), "Columns of the model", "Space ticks or clears one.")
        self.list.setUniformItemSizes(True)
        self.list.itemChanged.connect(self._apply)
        self.all = described(QPushButton("All"), "Tick all", "Use every column listed.")
        self.none = described(QPushButton("None"), "Clear all", "Clear every column listed.")
        self.all.clicked.connect(lambda: self._set_listed(_TICKED))
        self.none.clicked.connect(lambda: self._set_listed(_CLEAR))
        self.warning = plain_label("Tick at least one column.", tone="warning")
        buttons = QHBoxLayout()
        buttons.addWidget(self.all)
        buttons.addWidget(self.none)
        layout = column_layout(self)
        layout.setContentsMargins(8, 8, 8, 8)
        for widget in (self.search, self.list, self.warning):
            layout.addWidget(widget)
        layout.addLayout(buttons)
        self.kept = described(
            KeptCount(editor),
            "Most telling columns",
            "Of the ticked columns, the chosen model keeps this many: those that best tell the "
            "classes apart. Each fold chooses its own, so scores stay honest. Auto searches for "
            "the number.",
        )
        keeping = QHBoxLayout()
        for part in labelled("Keep the most telling", self.kept):
            keeping.addWidget(part)
        layout.addLayout(keeping)
        self.resize(270, 400)

    def fill(self) -> None:
        document = self._editor.document
        self._names, used = tuple(document.source.profiles), set(document.features)
        self.list.clear()
        self.search.clear()
        for name, profile in document.source.profiles.items():
            levels = profile.axis.levels
            item = QListWidgetItem(f"{name}  ({len(levels):,} categories)" if levels else name)
            item.setCheckState(_TICKED if name in used else _CLEAR)
            if document.validation.group and name == document.validation.group.name:
                item.setText(f"{name}  (the group)")
                item.setFlags(Qt.ItemFlag.NoItemFlags)
            if document.validation.time and name == document.validation.time.name:
                item.setText(f"{name}  (the time)")
            self.list.addItem(item)
        self.list.setCurrentRow(0)
        self.warning.hide()
        self.kept.show_count()

    def _filter(self, text: str) -> None:
        for row in range(self.list.count()):
            self.list.setRowHidden(row, text.casefold() not in self._names[row].casefold())

    def _set_listed(self, state: Qt.CheckState) -> None:
        self.list.blockSignals(True)
        for row in range(self.list.count()):
            if not self.list.isRowHidden(row) and self.list.item(row).flags():
                self.list.item(row).setCheckState(state)
        self.list.blockSignals(False)
        self._apply()

    def _apply(self) -> None:
        states = (self.list.item(row).checkState() for row in range(self.list.count()))
        ticked = tuple(n for n, state in zip(self._names, states, strict=True) if state == _TICKED)
        self.warning.setVisible(not ticked)
        if ticked:
            features = None if ticked == self._names else ticked
            self._editor.edit_recipe({"features": features}, "change the columns")
