"""The first rows of a table, under each column's kind and role."""

import math
from typing import get_args

from PySide6.QtCore import QItemSelectionModel, Qt
from PySide6.QtWidgets import QLineEdit, QWidget

from svmstudio.core.phrases import count_of, quote
from svmstudio.data.read.options import Role
from svmstudio.data.read.table import Table
from svmstudio.data.table.dataset import Kind
from svmstudio.gui.widgets.basic import (
    Choice,
    ElidedLabel,
    column_layout,
    control_row,
    described,
    labelled,
)
from svmstudio.gui.widgets.charts import translucent
from svmstudio.gui.widgets.sheet import LEFT, RIGHT, Cell, Sheet
from svmstudio.gui.widgets.theme import Appearance
from svmstudio.session.files.opening import Opening

_ROWS, _MEASURED_COLUMNS, _MEASURED_ROWS = 1000, 100, 10
_SINGLE_ROLES = ("label", "weight")


class FirstRows(Sheet):
    def __init__(self, appearance: Appearance, tip: str) -> None:
        super().__init__(appearance, "First rows", f"The first rows as typed, by line. {tip}")
        self.table: Table | None = None
        self.setSelectionBehavior(Sheet.SelectionBehavior.SelectColumns)
        self.verticalHeader().show()
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideNone)  # It counts all lines.
        self.horizontalHeader().setFixedHeight(3 * self.fontMetrics().lineSpacing() + 10)

    def show_table(self, table: Table | None) -> None:
        self.table = table
        rows, columns = (min(len(table), _ROWS), len(table.columns)) if table else (0, 0)
        self.refresh(rows, columns)
        if table:
            self.verticalHeader().setFixedWidth(self.width_for(str(table.lines[rows - 1])))
            for place in range(min(columns, _MEASURED_COLUMNS)):
                cells = (table.cell(row, place) for row in range(min(rows, _MEASURED_ROWS)))
                self.setColumnWidth(
                    place, self.width_for(*self.heading_lines(place), "✗ ignored", *cells)
                )

    def chosen(self) -> list[int]:
        ranges = self.selectionModel().selection().toList()
        return sorted({c for span in ranges for c in range(span.left(), span.right() + 1)})

    def choose(self, column: int) -> None:
        flags = QItemSelectionModel.SelectionFlag
        index = self.model().index(0, column)
        self.selectionModel().setCurrentIndex(index, flags.ClearAndSelect | flags.Columns)
        self.scrollTo(index)

    def cell(self, row: int, column: int) -> Cell:
        assert self.table
        text, read = self.table.cell(row, column), self.table.columns[column]
        side, role = RIGHT if read.kind == "number" else LEFT, self.table.roles[column]
        if math.isnan(read.values[row]) and (role != "label" or self.table.labels[row] < 0):
            paper = translucent(self.theme.warning, 0.2)
            return Cell(text, side, self.theme.muted, paper, "This cell is read as missing.")
        tip = f"Read as {read.values[row]:.15g}" if read.kind == "number" else ""
        return Cell(text, side, self.theme.muted if role == "ignored" else None, tip=tip)

    def heading_lines(self, column: int) -> tuple[str, str, str]:
        assert self.table
        read, role = self.table.columns[column], self.table.roles[column]
        kind = "date" if self.table.is_date(column) else read.shown_kind
        mark = {"label": "★ ", "ignored": "✗ "}.get(role, "")
        return read.name, kind, f"{mark}{role}"

    def column_heading(self, column: int) -> Cell:
        assert self.table
        lines, room = self.heading_lines(column), self.columnWidth(column) - 8
        side = RIGHT if self.table.columns[column].kind == "number" else LEFT
        short = (" ".join(line[:60].split()) for line in lines)
        shown = (self.fontMetrics().elidedText(s, Qt.TextElideMode.ElideRight, room) for s in short)
        return Cell("\n".join(shown), side, tip=", ".join(filter(None, lines)))

    def row_heading(self, row: int) -> Cell:
        assert self.table
        return Cell(str(self.table.lines[row]), RIGHT, tip="The line in the file.")


class Columns(QWidget):
    def __init__(self, opening: Opening, appearance: Appearance) -> None:
        super().__init__()
        self._opening = opening
        self.sheet = FirstRows(appearance, "Click a column to change its kind or role.")
        self.sheet.selectionModel().selectionChanged.connect(self._show_chosen)
        self.name = ElidedLabel()
        self.kind = described(
            Choice(lambda kind: opening.set_kind(self._names(), kind)),
            "Kind",
            "Numbers have an order and a size. Categories are only equal or not.",
        )
        self.role = described(
            Choice(lambda role: opening.set_role(self._names(), role)),
            "Role",
            "The model predicts the label from the features. A weight repeats its row.",
        )
        self.search = described(QLineEdit(), "Find a column", "Type part of a column's name.")
        self.search.setPlaceholderText("Find a column")
        self.search.setMaximumWidth(150)
        self.search.textEdited.connect(self._find)
        controls = control_row(
            self.name, *labelled("Kind", self.kind), *labelled("Role", self.role), self.search
        )
        controls.setContentsMargins(0, 0, 0, 0)
        controls.setStretchFactor(self.name, 1)
        layout = column_layout(self)
        layout.addLayout(controls)
        layout.addWidget(self.sheet, 1)

    def show_table(self, table: Table | None) -> None:
        if table is not self.sheet.table:
            self.sheet.show_table(table)
        if table and not self.sheet.chosen():
            self.sheet.choose(table.roles.index("label") if "label" in table.roles else 0)
        self._show_chosen()

    def _names(self) -> list[str]:
        table = self.sheet.table
        return [table.columns[column].name for column in self.sheet.chosen()] if table else []

    def _show_chosen(self) -> None:
        table = self.sheet.table
        chosen = self.sheet.chosen() if table else []
        kinds = {table.columns[column].kind for column in chosen} if table else set()
        roles = {table.roles[column] for column in chosen} if table else set()
        single = len(chosen) == 1
        offered = [role for role in get_args(Role) if single or role not in _SINGLE_ROLES]
        self.kind.offer([(k, k) for k in get_args(Kind)], kinds.pop() if len(kinds) == 1 else None)
        self.role.offer([(r, r) for r in offered], roles.pop() if len(roles) == 1 else None)
        self.name.setText(
            f"Column {quote(self._names()[0])}" if single else count_of(len(chosen), "column")
        )
        for choice in (self.kind, self.role):
            choice.setEnabled(bool(table and chosen and table.columns[chosen[-1]].stored is None))

    def _find(self, text: str) -> None:
        names = [c.name.casefold() for c in self.sheet.table.columns] if self.sheet.table else []
        wanted = text.strip().casefold()
        found = [place for place, name in enumerate(names) if wanted in name]
        if wanted and found:
            self.sheet.choose(min(found, key=lambda place: len(names[place])))
