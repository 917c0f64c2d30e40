"""A step's exercise on its card: the question, the response, and what the check found."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QButtonGroup, QFrame, QHBoxLayout, QRadioButton, QWidget

from svmstudio.gui.widgets.basic import (
    TextField,
    column_layout,
    described,
    emphasised,
    plain_label,
    push_button,
    say,
    set_tone,
)
from svmstudio.gui.widgets.markdown_label import MarkdownLabel
from svmstudio.gui.widgets.typed_number import number_in, number_text
from svmstudio.session.change import Change
from svmstudio.session.events import Events
from svmstudio.session.project.exercise import ChoiceExercise, Exercise, NumberExercise
from svmstudio.session.project.snapshot import Response
from svmstudio.session.workspace import Workspace


class _Option(QWidget):
    """A radio button whose words may have mathematics. Alt and its number choose it."""

    def __init__(self, events: Events, number: int) -> None:
        super().__init__()
        self.button, self.label = QRadioButton(f"&{number})"), MarkdownLabel(events)
        self.label.rendered.connect(lambda: self.button.setAccessibleName(self.label.words))
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(2)
        layout.addWidget(self.button, 0, Qt.AlignmentFlag.AlignTop)
        words = QHBoxLayout()
        words.setContentsMargins(0, 3, 0, 0)  # to the line of the button's own text
        words.addWidget(self.label)
        layout.addLayout(words, 1)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.button.click()


class ExerciseBox(QFrame):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._answering = workspace, workspace.answering
        events = workspace.events
        self._shown: object = None
        self.setObjectName("card")
        self.heading = emphasised(plain_label())
        self.prompt, self.aside = MarkdownLabel(events), MarkdownLabel(events)
        self.options: list[_Option] = []
        self._group = QButtonGroup(self)
        self.number = described(TextField(), "Your answer", "A number, such as 0.5 or 1/2.")
        self.number.setPlaceholderText("Your answer")
        self.check = push_button("&Check", "Find out whether this is right.", self._check)
        self.hint = push_button("H&int", "Show a hint, or hide it.", self._show_result)
        self.hint.setCheckable(True)
        self.again = push_button("Do it again", "Forget your answer.", self._start_again)
        self.verdict = plain_label(tone="warning", wrap=True)
        self._arrange()
        self.number.returnPressed.connect(self._check)
        self.number.textEdited.connect(lambda: self._show_verdict())
        self._group.idClicked.connect(lambda: self._show_verdict())
        events.watch(Change.LESSON | Change.RESPONSE, self._show)
        work = Change.DATA | Change.RECIPE | Change.AIDS | Change.SELECTION | Change.PROGRESS
        events.watch_throttled(work, self._show_verdict)

    def _arrange(self) -> None:
        self._list = column_layout(options := QWidget(), spacing=3)
        row = QHBoxLayout()
        for part in (self.number, self.check, self.hint):
            row.addWidget(part, 1)
        layout = column_layout(self, spacing=4)
        layout.setContentsMargins(9, 5, 7, 7)
        for words in (self.heading, self.prompt, options):
            layout.addWidget(words)
        layout.addLayout(row)
        for result in (self.verdict, self.aside, self.again):
            layout.addWidget(result)

    @property
    def _exercise(self) -> Exercise | None:
        course = self._workspace.teaching.course
        return course.step.exercise if course else None

    @property
    def _given(self) -> float | str | None:
        exercise, place = self._exercise, self._group.checkedId()
        if isinstance(exercise, ChoiceExercise) and 0 <= place < len(exercise.options):
            return exercise.options[place]
        return number_in(self.number.text()) if isinstance(exercise, NumberExercise) else None

    def _check(self) -> None:
        exercise, given = self._exercise, self._given
        if given is None and isinstance(exercise, ChoiceExercise):
            say(self.verdict, "Choose an answer first.")
        elif given is None and isinstance(exercise, NumberExercise):
            say(self.verdict, "Type a number, such as 0.5 or 1/2.")
        else:
            self._answering.submit(given, partial(say, self.verdict))

    def _start_again(self) -> None:
        self._shown = None
        self._answering.start_again()
        self.check.setFocus()

    def _show(self) -> None:
        course, exercise = self._workspace.teaching.course, self._exercise
        self.setHidden(exercise is None)
        before, self._shown = self._shown, (course and course.step_source, exercise)
        if exercise is None:
            return
        response = self._answering.response
        if self._shown != before:
            self.hint.setChecked(False)
            self.prompt.set_source(exercise.prompt)
        if self._shown != before or response:
            self._show_given(exercise, response.given if response else None)
        self._show_result()

    def _show_given(self, exercise: Exercise, given: float | str | None) -> None:
        texts = exercise.options if isinstance(exercise, ChoiceExercise) else ()
        for place in range(len(self.options), len(texts)):
            self.options.append(option := _Option(self._workspace.events, place + 1))
            self._group.addButton(option.button, place)
            self._list.addWidget(option)
            self.setTabOrder(
                self.options[place - 1].button if place else self.prompt, option.button
            )
        self._group.setExclusive(False)  # Otherwise one would have to stay chosen.
        for place, option in enumerate(self.options):
            text = texts[place] if place < len(texts) else None
            option.label.set_source(text or "")
            option.button.setChecked(text is not None and text == given)
        self._group.setExclusive(True)
        self.number.setVisible(isinstance(exercise, NumberExercise))
        if not isinstance(given, float) or given != number_in(self.number.text()):
            self.number.setText(number_text(given) if isinstance(given, float) else "")

    def _show_result(self) -> None:
        if (exercise := self._exercise) is None:
            return
        solved = bool((response := self._answering.response) and response.solved)
        self.heading.setText("Solved ✓" if solved else "Exercise")
        for part in (self, self.heading):
            set_tone(part, "good" if solved else "info")
        focus = self.window().focusWidget()
        if solved and focus and self.isAncestorOf(focus):
            self.setFocus()  # Or it would pass to the button that forgets the answer.
        self.again.setVisible(solved)
        self.check.setVisible(not solved)
        self.hint.setVisible(not solved and bool(exercise.hint.strip()))
        self.number.setReadOnly(solved)
        for option in self.options:
            option.setVisible(option.button.isChecked() if solved else bool(option.label.source))
        aside = exercise.explanation if solved else exercise.hint * self.hint.isChecked()
        self.aside.set_source(aside)
        self.aside.setVisible(bool(aside))
        self._show_verdict()

    def _show_verdict(self) -> None:
        response, said = self._answering.response, ""
        if self._answering.batch.running:
            said = "Checking…"
        elif response and not response.solved and self._still_stands(response):
            said = f"Not yet. {response.reason}".strip()
        say(self.verdict, said)

    def _still_stands(self, response: Response) -> bool:
        """Its reason quotes figures, which would be false of other work."""
        if (work := response.work) is None:
            return response.given == self._given
        editor, aids = self._workspace.editor, self._workspace.aids.chosen
        same = (work.document, work.aids) == (editor.document, aids)
        return same and work.selection == tuple(editor.selection.tolist())
