"""The part of the lesson editor in which a task gets its conditions."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace
from PySide6.QtWidgets import QGridLayout, QMenu, QPushButton, QWidget

from svmstudio.core.notation import plain
from svmstudio.gui.widgets.actions import add_switches
from svmstudio.gui.widgets.basic import (
    Choice,
    TextField,
    column_layout,
    described,
    plain_label,
    push_button,
    tool_button,
)
from svmstudio.gui.widgets.typed_number import number_in, number_text
from svmstudio.session.exercises.changes import ANY_SETTING, EDITS
from svmstudio.session.exercises.measure import Measure
from svmstudio.session.exercises.measures import MODEL, declared_measures, model_settings
from svmstudio.session.project.exercise import MOST_PARTS, Condition, TaskExercise, Value

_RELATIONS = {"==": "is", "!=": "is not", "<": "<", "<=": "≤", ">": ">", ">=": "≥"}
_FIRST = "support_vectors"


def _values_of(measure: Measure) -> list[tuple[Value, str]]:
    """Those to choose from. If there are none, the value is typed."""
    if measure.kind is bool:
        return [(True, "yes"), (False, "no")]
    return [(word, word) for word in measure.choices]


def _new_condition(name: str) -> Condition:
    measure = declared_measures()[name]
    typed: Value = 0.0 if measure.is_number else ""
    value = next((value for value, _ in _values_of(measure)), typed)
    return Condition(name, ">" if measure.kind is float else "==", value)


class ConditionRow(QWidget):
    """`on_change` is given the new condition, or None if it is removed."""

    def __init__(self, on_change: Callable[[Condition | None], None]) -> None:
        super().__init__()
        self._on_change, self._condition = on_change, _new_condition(_FIRST)
        measure = Choice(lambda name: on_change(_new_condition(name)))
        self.measure = described(measure, "Measure", "What the condition is about.")
        relation = Choice(lambda relation: self._change(relation=relation))
        self.relation = described(relation, "Relation", "How it must compare with the value.")
        self.value = described(TextField(), "Value", "What it is compared with.")
        word = Choice(lambda value: self._change(value=value))
        self.word = described(word, "Value", "What it is compared with.")
        name = "Remove the condition"
        self.remove = tool_button("×", name, f"{name}.", partial(on_change, None))
        self.value.textEdited.connect(lambda text: self._change(value=self._read(text)))
        layout = QGridLayout(self)
        layout.setContentsMargins(0, 0, 0, 3)
        layout.setSpacing(3)
        layout.addWidget(self.measure, 0, 0, 1, 3)
        layout.addWidget(self.relation, 1, 0)
        layout.addWidget(self.value, 1, 1)
        layout.addWidget(self.word, 1, 1)
        layout.addWidget(self.remove, 1, 2)
        layout.setColumnStretch(1, 1)

    def show_condition(self, condition: Condition) -> None:
        self._condition, measures = condition, declared_measures()
        titles = {n: "Model: " * n.startswith(MODEL) + plain(m.title) for n, m in measures.items()}
        titles |= {n: f"{titles[n]} (0 to 1)" for n, m in measures.items() if m.is_share}
        titles.setdefault(condition.measure, condition.measure)
        self.measure.offer(titles.items(), condition.measure)
        measure = measures.get(condition.measure)
        relations = [*_RELATIONS.items()][: 2 if measure and not measure.is_number else None]
        self.relation.offer(relations, condition.relation)
        words, value = _values_of(measure) if measure else [], condition.value
        self.word.offer(words, value)
        self.word.setVisible(bool(words))
        self.value.setVisible(not words)
        if self._read(self.value.text()) != value:
            self.value.setText(number_text(value) if isinstance(value, float) else str(value))

    def _read(self, text: str) -> Value:
        measure, number = declared_measures().get(self._condition.measure), number_in(text)
        return number if measure and measure.is_number and number is not None else text.strip()

    def _change(self, **changes: object) -> None:
        self._on_change(replace(self._condition, **changes))


class ConditionForm(QWidget):
    """`on_change` takes the task's changed fields by name, and whether that was typing."""

    def __init__(self, on_change: Callable[..., None]) -> None:
        super().__init__()
        self._on_change, self._task = on_change, TaskExercise()
        self.rows: list[ConditionRow] = []
        self.add = push_button("Add a condition", "All the conditions must hold.", self._add)
        tip = "Everything else must stay as the step has it, or the task is not solved."
        self.choose = described(QPushButton("The student may…"), "The student may", tip)
        self.allowed = plain_label(tone="muted", wrap=True)
        menu = QMenu(self)
        edits = EDITS | {ANY_SETTING: "Change the model in any way"}
        self.free = add_switches(menu, edits, self._switch)
        titles = {name: plain(measure.title) for name, measure in model_settings().items()}
        self.free |= add_switches(menu.addMenu("Change one setting"), titles, self._switch)
        self.choose.setMenu(menu)
        self._layout = column_layout(self, spacing=4)
        for part in (self.add, self.choose, self.allowed):
            self._layout.addWidget(part)

    def show_task(self, task: TaskExercise) -> None:
        self._task = task
        for place in range(len(self.rows), len(task.conditions)):
            self.rows.append(row := ConditionRow(partial(self._replace, place)))
            self._layout.insertWidget(place, row)
            before = self.add.previousInFocusChain()
            for part in (row.measure, row.relation, row.value, row.word, row.remove):
                self.setTabOrder(before or self, before := part)
        for place, row in enumerate(self.rows):
            row.setVisible(place < len(task.conditions))
        for row, condition in zip(self.rows, task.conditions, strict=False):
            row.show_condition(condition)
        self.add.setEnabled(len(task.conditions) < MOST_PARTS)
        for name, action in self.free.items():
            action.setChecked(name in task.free)
        titles = ", ".join(action.text() for action in self.free.values() if action.isChecked())
        self.allowed.setText(f"Allowed: {titles}." if titles else "Points and model stay as given.")

    def _switch(self, name: str) -> None:
        self._on_change(typing=False, free=tuple(sorted({*self._task.free} ^ {name})))

    def _add(self) -> None:
        self._on_change(typing=False, conditions=(*self._task.conditions, _new_condition(_FIRST)))

    def _replace(self, place: int, condition: Condition | None) -> None:
        conditions = list(self._task.conditions)
        conditions[place : place + 1] = [condition] if condition else []
        self._on_change(typing=self.rows[place].value.hasFocus(), conditions=tuple(conditions))
