"""Weights for classes and for rows, which multiply each other."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QHBoxLayout, QWidget

from svmstudio.data.table.edits import rows_of, weigh_rows
from svmstudio.gui.widgets.basic import Choice, ElidedLabel, column_layout, described, order_tabs
from svmstudio.gui.widgets.sliders import NumberField
from svmstudio.session.change import Change
from svmstudio.session.editor import Editor

_MODES = {None: "Equal", "balanced": "Balanced by class", "typed": "Typed by class"}


class _WeightRow(QWidget):
    def __init__(self, title: str, field: NumberField) -> None:
        super().__init__()
        self.title, self.field = ElidedLabel(), field
        self.title.setText(title)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.title, 1)
        layout.addWidget(field)


class ClassWeights(QWidget):
    """A field for each class while weights are typed. The owner places `mode`."""

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        self.mode = described(
            Choice(self._choose_mode),
            "Class weights",
            "How much each point of a class counts. Balanced makes all classes count alike.",
        )
        self.rows: dict[str, _WeightRow] = {}
        self._layout = column_layout(self, spacing=3)
        editor.events.watch_throttled(Change.RECIPE | Change.DATA, self._show)

    def _weights(self) -> dict[str, float]:
        typed = self._editor.recipe.class_weight
        given = dict(typed) if isinstance(typed, tuple) else {}
        return {name: given.get(name, 1.0) for name in self._editor.dataset.classes}

    def _choose_mode(self, mode: str | None) -> None:
        self._edit(tuple(self._weights().items()) if mode == "typed" else mode)

    def _type_weight(self, name: str, weight: float) -> None:
        if name in (weights := self._weights()):  # The field may have outlived its class.
            self._edit(tuple((weights | {name: weight}).items()))

    def _edit(self, class_weight: object) -> None:
        self._editor.edit_recipe({"class_weight": class_weight}, "change the class weights")

    def _show(self) -> None:
        chosen = self._editor.recipe.class_weight
        typed = isinstance(chosen, tuple)
        self.mode.offer(_MODES.items(), "typed" if typed else chosen)
        weights = self._weights() if typed else {}
        if list(weights) != list(self.rows):
            self._build_rows(list(weights))
        for name, weight in weights.items():
            self.rows[name].field.show_value(weight)

    def _build_rows(self, names: list[str]) -> None:
        for row in self.rows.values():
            row.hide()
            row.deleteLater()
        self.rows = {}
        for name in names:
            field = NumberField(self._editor.events, partial(self._type_weight, name))
            described(field, f"Weight of class {name}", f"How much a point of {name} counts.")
            self.rows[name] = _WeightRow(f"Class {name}", field)
            self._layout.addWidget(self.rows[name])
        order_tabs([self.mode, *(row.field for row in self.rows.values())])


class RowWeight(_WeightRow):
    def __init__(self, editor: Editor) -> None:
        super().__init__("", NumberField(editor.events, self._weigh))
        self._editor = editor
        described(
            self.field,
            "Weight of the selected points",
            "How much the selected points count: 2 counts each twice, and 0 not at all.",
        )
        editor.events.watch_throttled(Change.SELECTION | Change.DATA, self._show)

    def _weigh(self, weight: float) -> None:
        dataset = weigh_rows(self._editor.dataset, self._editor.selection, weight)
        self._editor.edit_data(dataset, "weigh points")

    def _show(self) -> None:
        dataset, count = self._editor.dataset, len(self._editor.selection)
        weights = np.unique(dataset.weights[rows_of(dataset, self._editor.selection)])
        self.title.setText(f"Weight of {count:,} selected" if count else "Select points to weigh")
        self.setEnabled(count > 0)
        self.field.setPlaceholderText("mixed" if count else "")
        self.field.show_value(float(weights[0]) if len(weights) == 1 else None)
