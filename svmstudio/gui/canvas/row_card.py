"""The row under the cursor, beside the cursor."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QWidget

from svmstudio.data.table.dataset import NO_LABEL
from svmstudio.gui.widgets.basic import emphasised, plain_label
from svmstudio.session.change import Change
from svmstudio.session.fitting.reading import Row
from svmstudio.session.fitting.slot import ModelSlot
from svmstudio.session.geometry.profile import cell_text
from svmstudio.session.geometry.view import Axis
from svmstudio.session.views.viewing import Viewing

_FEWEST_CELLS, _MOST_CELLS = 3, 14
_WIDEST_TEXT = 170
_GAP = 16


class RowCard(QFrame):
    def __init__(self, slot: ModelSlot, viewing: Viewing, canvas: QWidget) -> None:
        super().__init__(canvas)
        self._slot, self._viewing = slot, viewing
        self._canvas = canvas
        self._row: Row | None = None
        self._pointer = QPointF()
        self.is_wanted = True
        self.setObjectName("card")
        self.setAccessibleName("The row at the cursor")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.title = emphasised(plain_label())
        self.names, self.values = plain_label(tone="muted"), plain_label()
        layout = QGridLayout(self)
        layout.setContentsMargins(9, 6, 9, 7)
        layout.setHorizontalSpacing(12)
        layout.setVerticalSpacing(2)
        layout.addWidget(self.title, 0, 0, 1, 2)
        layout.addWidget(self.names, 1, 0)
        layout.addWidget(self.values, 1, 1)
        slot.watch(Change.READING, self._fill)

    def show_row(self, row: Row | None, pointer: QPointF) -> None:
        self._pointer = pointer
        if row != self._row:
            self._row = row
            self._fill()

    def _fill(self) -> None:
        self.setVisible(self._row is not None and self.is_wanted)
        if (row := self._row) is None:
            return
        self.title.setText(f"{'Test row' if row.is_test else 'Row'} {row.id + 1:,}")
        lines = self._lines(row)
        for label, texts in zip((self.names, self.values), zip(*lines, strict=True), strict=True):
            label.setText("\n".join(map(self._one_line, texts)))
        self.adjustSize()
        self.raise_()
        holder = self.parentWidget() or self._canvas
        room, (x, y) = holder.rect(), self._canvas.mapTo(holder, self._pointer.toPoint()).toTuple()
        left = x + _GAP if x + _GAP + self.width() < room.width() else x - _GAP - self.width()
        self.move(max(left, 0), max(min(y + _GAP, room.height() - self.height()), 0))

    def _lines(self, row: Row) -> list[tuple[str, str]]:
        dataset, reading = row.dataset, self._slot.reading
        label = dataset.labels[row.position]
        answer = "–"
        if reading is not None and reading.row == row:
            answer = reading.predicted + ("" if reading.f is None else f", f = {reading.f:+.3g}")
        lines = [
            (dataset.label_name, "(no label)" if label == NO_LABEL else dataset.classes[label]),
            ("predicted", answer),
        ]
        section, profiles = (self._viewing.slice, self._slot.editor.document.source.profiles)
        columns = {column.name: column for column in dataset.columns if column.stored is None}
        names = list(columns)
        room = 0 if self._slot.has_company else self._canvas.height() // self.fontMetrics().height()
        most = min(_MOST_CELLS, max(_FEWEST_CELLS, room - 6))
        if len(names) > most:  # those that matter most come first
            names = list(
                dict.fromkeys([*section.columns, *(a.title for a in section.held), *names])
            )
        for column in (columns[name] for name in names[:most] if name in columns):
            is_date = column.name in profiles and profiles[column.name].axis.is_date
            axis = Axis(column.name, column.levels, is_date)
            lines.append((column.name, cell_text(axis, column.values[row.position], 8)))
        if len(names) > most:
            lines.append((f"and {len(names) - most:,} more", " "))
        return lines

    def _one_line(self, text: str) -> str:
        text = " ".join(text.splitlines())
        return self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, _WIDEST_TEXT) or " "
