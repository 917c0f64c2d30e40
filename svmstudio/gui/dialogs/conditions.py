"""The controls that keep only some rows."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QStringListModel, Qt
from PySide6.QtWidgets import QCompleter, QGridLayout, QLineEdit, QPushButton, QWidget

from svmstudio.data.read.table import Table
from svmstudio.data.table.question import OPERATORS, Condition
from svmstudio.gui.widgets.basic import (
    Choice,
    column_layout,
    control_row,
    described,
    labelled,
    order_tabs,
    push_button,
)

_IN_A_ROW, _MOST_OFFERED = 3, 1000


class Conditions(QWidget):
    def __init__(self, on_change: Callable[[tuple[Condition, ...]], None]) -> None:
        super().__init__()
        self._on_change = on_change
        self._table: Table | None = None
        self._where: tuple[Condition, ...] = ()
        self.buttons: list[QPushButton] = []
        self.column = described(
            Choice(self._choose_column), "Keep rows where", "Any column, used by the model or not."
        )
        self.operator = described(
            Choice(self._choose_operator), "Comparison", "!= means “is not”. Text has no order."
        )
        self.operator.setMinimumContentsLength(2)
        self._choose_operator("=")
        self.value = described(
            QLineEdit(), "Value", 'A number, a date or a category. "" stands for a missing cell.'
        )
        self._levels = QStringListModel(self)
        completer = QCompleter(self._levels, self)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.value.setCompleter(completer)
        self.value.returnPressed.connect(self.add)
        self.adding = push_button("Add", "Keep only the rows that meet this too.", self.add)
        row = control_row(*labelled("Keep rows where", self.column), self.operator)
        row.setContentsMargins(0, 0, 0, 0)
        row.setStretchFactor(self.column, 1)
        row.addWidget(self.value, 1)
        row.addWidget(self.adding)
        self._added = QGridLayout()
        self._added.setColumnStretch(_IN_A_ROW, 1)
        layout = column_layout(self)
        layout.addLayout(row)
        layout.addLayout(self._added)

    def show_conditions(self, table: Table | None, where: tuple[Condition, ...]) -> None:
        self._table = table
        self._choose_column(self.column.currentText())
        if table is None or len(where) > len(self._where):
            self.value.clear()
        if where == self._where:
            return
        self._where = where
        for button in self.buttons:
            button.hide()
            button.deleteLater()
        self.buttons = [self._button(condition) for condition in where]
        for place, button in enumerate(self.buttons):
            self._added.addWidget(button, *divmod(place, _IN_A_ROW))
        order_tabs([self.adding, *self.buttons])

    def add(self) -> None:
        if text := self.value.text().strip():
            value = "" if text == '""' else text
            condition = Condition(self.column.currentText(), self.operator.currentText(), value)
            if condition not in self._where:
                self._on_change((*self._where, condition))
                return
        self.value.clear()

    def _button(self, condition: Condition) -> QPushButton:
        remove = partial(self._on_change, tuple(c for c in self._where if c != condition))
        text = self.fontMetrics().elidedText(str(condition), Qt.TextElideMode.ElideMiddle, 190)
        button = push_button(f"{text.replace('&', '&&')}  ✕", "", remove)
        return described(button, f"Remove {condition}", f"Remove the condition {condition}.")

    def _choose_operator(self, operator: str) -> None:
        self.operator.offer(((each, each) for each in OPERATORS), operator)

    def _choose_column(self, name: str) -> None:
        table = self._table
        names = [column.name for column in table.columns] if table else []
        position = names.index(name) if name in names else 0
        self.column.offer(((each, each) for each in names), names[position] if names else None)
        self.setEnabled(table is not None or bool(self._where))
        if table is not None:
            self._levels.setStringList(list(table.columns[position].levels[:_MOST_OFFERED]))
            self.value.setPlaceholderText(_examples(table, position))


def _examples(table: Table, position: int) -> str:
    column = table.columns[position]
    if column.kind != "number" or np.isnan(column.values).all():
        return ", ".join(column.levels[:5])
    ends = np.nanargmin(column.values), np.nanargmax(column.values)
    return " to ".join(table.cell(int(row), position) for row in ends)
