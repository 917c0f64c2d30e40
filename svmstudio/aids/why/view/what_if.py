"""Controls that try another value in one cell of a row. The data stays as it is."""

import math
from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QWidget

from svmstudio.aids.why.view.base import side_by_side, titled
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.phrases import quote
from svmstudio.data.read.cells.dates import typed_date
from svmstudio.data.table.dataset import Column
from svmstudio.gui.widgets.basic import Choice, TextField, column_layout, described, tool_button
from svmstudio.gui.widgets.sliders import Slider
from svmstudio.gui.widgets.typed_number import as_float
from svmstudio.session.events import Events
from svmstudio.session.geometry.profile import cell_text
from svmstudio.session.geometry.view import Axis

_STOPS, _MOST_LEVELS = 200, 1000


class WhatIf(QWidget):
    def __init__(
        self,
        events: Events,
        column: Choice,
        on_value: Callable[[float | str], None],
        on_reset: Callable[[], None],
    ) -> None:
        super().__init__()
        self._events, self._on_value = events, on_value
        self._axis, self._shown, self._stops = Axis(""), "", [0.0]
        tip = "Try another value for this row. The data and the model stay as they are."
        self.field = described(TextField(), "Value to try, typed", tip)
        self.field.editingFinished.connect(self._commit)
        self.level = described(Choice(on_value), "Category to try", tip)
        self.slider = described(Slider(Qt.Orientation.Horizontal), "Value to try", tip)
        self.slider.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.slider.valueChanged.connect(lambda stop: on_value(self._stops[stop]))
        self.reset = tool_button("Reset", "Reset the row", "Go back to its own values.", on_reset)
        layout = column_layout(self, spacing=2)
        layout.addWidget(titled("What if", column, (self.field, 1), (self.level, 1)))
        layout.addWidget(side_by_side((self.slider, 1), self.reset))
        self.level.hide()

    def show_cell(self, axis: Axis, cell: Column, whole: Column, *, is_edited: bool) -> None:
        """`whole` is the table's column, and `axis` writes the cell."""
        value = float(cell.values[0])
        text = cell_text(axis, value, 6)
        self.reset.setEnabled(is_edited)
        self.level.setVisible(bool(whole.levels))
        self.field.setHidden(bool(whole.levels))
        self.slider.setDisabled(bool(whole.levels))
        if whole.levels:
            self.level.offer(((level, level) for level in whole.levels[:_MOST_LEVELS]), text)
            return
        if (axis, text) != (self._axis, self._shown) or not self.field.isModified():
            self.field.setText(text)
            self.field.setCursorPosition(0)
        self._axis, self._shown = axis, text
        if not self.slider.isSliderDown():
            self._stops = stops = _stops_over(whole)
            with QSignalBlocker(self.slider):
                self.slider.setRange(0, len(stops) - 1)
                self.slider.setValue(min(range(len(stops)), key=lambda at: abs(stops[at] - value)))

    def _commit(self) -> None:
        if not self.field.isModified():
            return
        typed = self.field.text().strip()
        self.field.setText(self._shown)
        try:
            value = typed_date(typed) if self._axis.is_date else as_float(typed)
        except SVMStudioError as error:
            self._events.report(error)
            return
        if abs(value) < 1e100:
            self._on_value(value)
        else:
            kind = "a date, such as 2024-12-31" if self._axis.is_date else "a number within ±1e100"
            self._events.report(SVMStudioError(f"{quote(typed)} is not {kind}."))


def _stops_over(column: Column) -> list[float]:
    """Round values over its range, and whole ones if it has no others."""
    known = column.values[~np.isnan(column.values)]
    low, high = (float(known.min()), float(known.max())) if len(known) else (0.0, 0.0)
    digits = -math.floor(math.log10((high - low) / _STOPS or 1.0))
    digits = digits if (known % 1).any() else min(digits, 0)
    return sorted({round(low + (high - low) * at / _STOPS, digits) for at in range(_STOPS + 1)})
