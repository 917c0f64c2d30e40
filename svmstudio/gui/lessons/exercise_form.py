"""The part of the lesson editor in which a step gets its exercise."""

from functools import partial
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from svmstudio.gui.lessons.condition_form import ConditionForm
from svmstudio.gui.lessons.words_box import WordsBox
from svmstudio.gui.widgets.basic import (
    Choice,
    TextField,
    column_layout,
    described,
    form_layout,
    plain_label,
    push_button,
    say,
    set_tone,
)
from svmstudio.gui.widgets.typed_number import number_in, number_text
from svmstudio.session.change import Change
from svmstudio.session.exercises.checking import fault_of
from svmstudio.session.lessons.authoring import Authoring
from svmstudio.session.project.exercise import (
    MOST_PARTS,
    ChoiceExercise,
    Exercise,
    NumberExercise,
    TaskExercise,
)
from svmstudio.session.project.snapshot import Response
from svmstudio.session.workspace import Workspace

_KINDS = {
    type(None): "No exercise",
    TaskExercise: "A task in the picture",
    ChoiceExercise: "A question with options",
    NumberExercise: "A question about a number",
}


def _options_in(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.splitlines())))[:MOST_PARTS]


class ExerciseForm(QWidget):
    tried = Signal()  # Its `remark` then tells how the picture did.

    def __init__(self, workspace: Workspace, authoring: Authoring) -> None:
        super().__init__()
        self._workspace, self._authoring = workspace, authoring
        self.kind = described(Choice(self._change_kind), "Kind of exercise", "What the step asks.")
        self.words = {
            field: WordsBox(name, tip, partial(self._type, field), lines=3)
            for field, name, tip in (
                ("prompt", "Question", "The question, or what to achieve."),
                ("hint", "Hint", "A hint, shown on request."),
                ("explanation", "Explanation", "The explanation, shown once it is solved."),
            )
        }
        self.conditions = ConditionForm(self._change)
        tip = "Find out whether the picture on screen solves the task."
        self.try_out = push_button("Check this picture", tip, self._try_out)
        self.options = WordsBox("Options", "One option on each line.", self._type_options, lines=4)
        right = Choice(lambda option: self._change(typing=False, answer=option))
        self.right = described(right, "Right option", "The option that solves it.")
        self.numbers = {
            "answer": described(TextField(), "Answer", "The right number."),
            "tolerance": described(TextField(), "Tolerance", "How far off an answer may be."),
        }
        for field, box in self.numbers.items():
            box.textEdited.connect(partial(self._type_number, field))
            box.editingFinished.connect(self._show)
        self.remark, self._help = plain_label(wrap=True), QWidget()
        self._arrange()
        workspace.events.watch(Change.LESSON | Change.NOTATION, self._show)

    def _arrange(self) -> None:
        task, choice, number = QWidget(), QWidget(), QWidget()
        self._parts = {TaskExercise: task, ChoiceExercise: choice, NumberExercise: number}
        column = column_layout(task, spacing=4)
        column.addWidget(self.conditions)
        column.addWidget(self.try_out)
        form = form_layout(choice)
        form.addRow(self.options)
        form.addRow("Right", self.right)
        form = form_layout(number)
        for box in self.numbers.values():
            form.addRow(box.accessibleName(), box)
        prompt, *rest = self.words.values()
        help = column_layout(self._help, spacing=3)
        for words in rest:
            help.addWidget(plain_label(words.accessibleName()))
            help.addWidget(words)
        layout = column_layout(self, spacing=5)
        layout.setContentsMargins(0, 5, 3, 0)
        for part in (self.kind, prompt, task, choice, number, self.remark, self._help):
            layout.addWidget(part)
        layout.addStretch()

    @property
    def _exercise(self) -> Exercise | None:
        course = self._workspace.teaching.course
        return course.step.exercise if course else None

    def _change_kind(self, kind: Any) -> None:
        """Its words carry over."""
        words = {field: box.toPlainText() for field, box in self.words.items()}
        self._authoring.set_exercise(None if kind is type(None) else kind(**words), "kind")

    def _change(self, *, typing: bool = True, **changes: object) -> None:
        if exercise := self._exercise:
            part = next(iter(changes))
            self._authoring.set_exercise(replace(exercise, **changes), part, typing=typing)

    def _type(self, field: str, text: str) -> None:
        self._change(typing=True, **{field: text})

    def _type_number(self, field: str, text: str) -> None:
        if (number := number_in(text)) is not None:
            self._change(typing=True, **{field: abs(number) if field == "tolerance" else number})

    def _type_options(self, text: str) -> None:
        """The right option stays so while it is reworded."""
        if isinstance(old := self._exercise, ChoiceExercise):
            options, answer = _options_in(text), old.answer
            if answer not in options:
                pairs = zip(old.options, options, strict=False)
                answer = dict(pairs).get(answer, "") if len(options) == len(old.options) else ""
            self._change(options=options, answer=answer)

    def _try_out(self) -> None:
        self._workspace.answering.try_out(self._show_trial, partial(self._remark, tone="warning"))

    def _show_trial(self, response: Response) -> None:
        if response.solved:
            self._remark("This picture solves it.", "good")
        else:
            self._remark(f"Not solved. {response.reason}", "muted")
        self.tried.emit()

    def _remark(self, text: str, tone: str) -> None:
        say(self.remark, text)
        set_tone(self.remark, tone)

    def _show(self) -> None:
        exercise = self._exercise
        self.kind.offer(_KINDS.items(), type(exercise))
        for kind, part in self._parts.items():
            part.setVisible(isinstance(exercise, kind))
        for part in (self.words["prompt"], self._help):
            part.setVisible(exercise is not None)
        for field, words in self.words.items():
            words.show_text(getattr(exercise, field, ""))
        self._remark((exercise and fault_of(exercise)) or "", "warning")
        if isinstance(exercise, TaskExercise):
            self.conditions.show_task(exercise)
        elif isinstance(exercise, ChoiceExercise):
            if _options_in(self.options.toPlainText()) != exercise.options:
                self.options.show_text("\n".join(exercise.options))
            self.right.offer(((text, text) for text in exercise.options), exercise.answer)
        elif isinstance(exercise, NumberExercise):
            for field, box in self.numbers.items():
                if number_in(box.text()) != (number := getattr(exercise, field)):
                    box.setText(number_text(number))
