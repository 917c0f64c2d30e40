"""The ranges of the next search, and the validation that it shares with the other pages."""

import re
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QFrame, QSpinBox, QWidget

from svmstudio.analysis.scorers import METRICS, metric_choices
from svmstudio.analysis.search.axis import Axis, tried_settings
from svmstudio.analysis.search.dropping import LARGE_ROWS, PART
from svmstudio.analysis.search.study import as_searched
from svmstudio.analysis.search.value_lists import read_values, write_values
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.settings import Setting
from svmstudio.data.folds import MAX_SEED
from svmstudio.gui.widgets.basic import (
    Choice,
    TextField,
    described,
    form_layout,
    order_tabs,
    plain_label,
)
from svmstudio.session.change import Change
from svmstudio.session.editor import Editor
from svmstudio.session.pages.tuning import Tuning

_MOST_FOLDS = 100


class Options(QFrame):
    """A pop-up. Each change goes into the plan at once."""

    def __init__(self, editor: Editor, tuning: Tuning, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self._editor, self._tuning = editor, tuning
        self.setObjectName("card")
        self._form = form_layout(self)
        self._form.setContentsMargins(12, 10, 12, 10)
        self.preset = Choice(lambda preset: self._change(preset=preset))
        self._add("Ranges", self.preset, "The values to try where you give none.")
        self.lists: dict[str, TextField] = {}
        self.scorer = Choice(lambda metric: self._validate(metric=metric))
        self._add("Metric", self.scorer, "Balanced accuracy is not fooled by a rare class.")
        self.positive = Choice(lambda name: self._validate(positive=name))
        self._add("Positive class", self.positive, "The class that the metric is about.")
        self.folds = QSpinBox(minimum=2)
        self.seed = QDoubleSpinBox(decimals=0, maximum=MAX_SEED)  # too large for a QSpinBox
        for box in (self.folds, self.seed):
            box.setKeyboardTracking(False)  # Each change is a step of undo.
        self._add("Folds", self.folds, "Into how many parts the rows are split.")
        self._add("Seed", self.seed, "Another seed shuffles the rows into other folds.")
        self.group = Choice(lambda name: self._validate(group=name))
        self._add("Group", self.group, "Rows with equal values, such as a patient's, share a fold.")
        self.time = Choice(lambda name: self._validate(time=name))
        self._add("Time order", self.time, "Train on the past, and test on the rows that follow.")
        self.refine = QCheckBox("Widen and refine")
        tip = "Go past an edge, and look closer at the best."
        self._form.addRow("", described(self.refine, self.refine.text(), tip))
        self.drop = QCheckBox("Drop hopeless cells early")
        tip = f"Try each cell on {PART:.0%} of the rows first, and leave out those far behind."
        self._form.addRow("", described(self.drop, self.drop.text(), tip))
        self.problem = plain_label(tone="error", wrap=True)
        self._form.addRow(self.problem)
        self._show_plan()
        self.folds.valueChanged.connect(lambda folds: self._validate(folds=folds))
        self.seed.valueChanged.connect(lambda seed: self._validate(seed=int(seed)))
        self.refine.toggled.connect(lambda refine: self._change(refine=refine))
        self.drop.toggled.connect(lambda drop: self._change(drop=drop))

    def pop_up(self, anchor: QWidget) -> None:
        self._show_plan()
        self.setMinimumWidth(46 * self.fontMetrics().horizontalAdvance("x"))
        self.adjustSize()
        corner = anchor.mapToGlobal(anchor.rect().topLeft())
        top = self.screen().availableGeometry().top()
        self.move(corner.x(), max(corner.y() - self.height() - 2, top))
        self.show()
        self.focusNextChild()

    def _add(self, title: str, control: QWidget, tip: str) -> None:
        self._form.addRow(title, described(control, f"{title} of the search", tip))

    def _show_plan(self) -> None:
        plan, editor = self._tuning.plan, self._editor
        learner = as_searched(editor.recipe).learner
        searched = {n: s for n, s in tried_settings(learner).items() if not learner.why_idle(n)}
        for field in self.lists.values():
            self._form.removeRow(field)
        self.lists = {name: TextField() for name in searched}
        for row, (name, setting) in enumerate(searched.items(), 1):
            field, title = self.lists[name], Axis.of(learner, name, ()).heading
            field.setText(write_values(setting, plan.listed.get(name, ())))
            field.setPlaceholderText(write_values(setting, setting.tried) or _example(setting))
            field.editingFinished.connect(lambda name=name: self._read_list(name))
            tip = "The values to try, or a range such as 1 to 10. A single value stays fixed."
            self._form.insertRow(row, title, described(field, f"{title} of the search", tip))
        order_tabs([self.preset, *self.lists.values(), self.scorer])
        self.preset.offer(learner.presets.items(), plan.preset)
        self._form.setRowVisible(self.preset, bool(learner.presets))
        self._show_choices()
        validation = editor.validation
        with QSignalBlocker(self.folds):  # A project may have more folds than are offered here.
            self.folds.setMaximum(max(_MOST_FOLDS, validation.folds))
            self.folds.setValue(validation.folds)
        self.seed.setValue(validation.seed)
        self.refine.setChecked(plan.refine)
        self.drop.setChecked(plan.drop)
        self._form.setRowVisible(self.drop, len(editor.dataset) >= LARGE_ROWS)
        for choice in (self.group, self.time):
            self._form.setRowVisible(choice, not editor.document.is_drawing)
        self._form.setRowVisible(self.problem, False)

    def _show_choices(self) -> None:
        document, classes = self._editor.document, self._editor.dataset.classes
        validation = document.validation
        self.scorer.offer(metric_choices(len(classes), validation.metric), validation.metric)
        has_positive = METRICS[validation.metric].needs_positive and len(classes) > 1
        self._form.setRowVisible(self.positive, has_positive)
        if has_positive:
            self.positive.offer(
                zip(classes, classes, strict=True), classes[validation.positive_in(classes)]
            )
        columns = [(name, name) for name in document.source.group_columns]
        self.group.offer([(None, "None"), *columns], validation.group and validation.group.name)
        times = [(name, name) for name in document.source.time_columns]
        self.time.offer([(None, "None"), *times], validation.time and validation.time.name)
        self._form.setRowVisible(self.seed, validation.time is None)

    def _validate(self, **changes: Any) -> None:
        self._editor.edit_validation(changes, "change the validation")
        self._show_choices()

    def _read_list(self, name: str) -> None:
        text = self.lists[name].text()
        try:
            values = read_values(self._editor.recipe.learner, name, text)
        except SVMStudioError as error:
            self.problem.setText(re.sub(r"^give (.*)", r"Give \1.", str(error)))
            self._form.setRowVisible(self.problem, True)
        else:
            self._change(listed=self._tuning.plan.listing(**{name: values}).listed)
            if re.search(r"\d,\d", text):  # Whoever meant a decimal comma must see two numbers.
                self.lists[name].setText(text.replace(",", ", ").replace("  ", " "))

    def _change(self, **changes: Any) -> None:
        self._tuning.plan = replace(self._tuning.plan, **changes)
        self._form.setRowVisible(self.problem, False)
        self._editor.events.emit(Change.TUNING)


def _example(setting: Setting) -> str:
    return "such as 0.1, 1, 10 or 0.01 to 100" if setting.allows(0.1) else "such as 2, 3, 4"
