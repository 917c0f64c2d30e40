"""Where a lecturer writes a lesson."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QCheckBox,
    QListWidget,
    QMenu,
    QPushButton,
    QSizePolicy,
    QTabWidget,
    QWidget,
)

from svmstudio.gui.lessons.card import ActionRow
from svmstudio.gui.lessons.controls import RESULTS, SETTINGS
from svmstudio.gui.lessons.exercise_form import ExerciseForm
from svmstudio.gui.lessons.words_box import WordsBox
from svmstudio.gui.widgets.actions import add_action, add_switches
from svmstudio.gui.widgets.basic import (
    ElidedLabel,
    TextField,
    column_layout,
    described,
    form_layout,
    plain_label,
    plain_tip,
    say,
    scrolling,
    set_tone,
)
from svmstudio.session.change import Change
from svmstudio.session.lessons.authoring import Authoring
from svmstudio.session.lessons.demo import fault_in
from svmstudio.session.workspace import Workspace


class LessonEditor(QWidget):
    """`switches` are the Teach menu's commands, which a step can offer too."""

    def __init__(
        self,
        workspace: Workspace,
        authoring: Authoring,
        switches: Mapping[str, QAction],
        save: Callable[[], None],
    ) -> None:
        super().__init__()
        self._teaching, self._authoring = workspace.teaching, authoring
        self.lesson_title = described(TextField(), "Lesson", "The title of the whole lesson.")
        self.steps = described(QListWidget(), "Steps", "Click a step to bring it up.")
        self.steps.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.title = described(TextField(), "Step", "The step's heading.")
        self.text, self.attempt, self.notes, self.demo = (
            WordsBox(name, tip, partial(self._type, field))
            for field, name, tip in (
                ("text", "Text", "What does this picture show?"),
                ("attempt", "Try it", "Something for the student to try."),
                ("notes", "Notes", "The speaker's notes. They are in the file that you hand out."),
                ("demo", "Demo", "Optional, such as: drag selected (4, 2); press Delete"),
            )
        )
        self.axis_names = [
            described(TextField(), f"Name of {x}", f"What {x} stands for, such as a height.")
            for x in ("x1", "x2")
        ]
        self.demo_fault = plain_label(tone="error", wrap=True)
        tip = "Read the words as Markdown, with mathematics between dollar signs."
        self.markdown = described(QCheckBox("Markdown and $…$"), "Markdown", tip)
        self.exercise = ExerciseForm(workspace, authoring)
        self.tabs = described(QTabWidget(), "Parts of the step", "Its words, exercise and notes.")
        self.state = ElidedLabel()
        self.choose = described(
            QPushButton("Controls of this step"),
            "Controls of this step",
            "Choose the controls and figures that appear beside the text.",
        )
        self.controls: dict[str, QAction] = {}
        self._offer_controls({name: action.text() for name, action in switches.items()})
        tip = "Add what is on screen as a step after this one."
        self.add = add_action(
            self, "Add step", partial(self._take_picture, authoring.add_step), tip=tip
        )
        self.up = add_action(self, "Up", partial(self._move, -1), tip="Move this step earlier.")
        self.down = add_action(self, "Down", partial(self._move, 1), tip="Move this step later.")
        self.remove = add_action(self, "Delete", authoring.remove_step, tip="Delete this step.")
        tip = "Store the points, settings, zoom, aids and selection on screen in this step."
        keep = partial(self._take_picture, authoring.keep_picture)
        self.keep = add_action(self, "Keep this picture", keep, tip=tip)
        self.undo = add_action(self, "Undo", authoring.undo)
        self.redo = add_action(self, "Redo", authoring.redo)
        self.save = add_action(self, "Save…", save, tip="Save the lesson as a file to hand out.")
        self._fill_tabs()
        self._arrange()

        self.lesson_title.textEdited.connect(authoring.rename)
        self.title.textEdited.connect(lambda title: authoring.revise(title=title))
        self.markdown.clicked.connect(lambda on: authoring.revise(markdown=on))
        for field in self.axis_names:
            field.textEdited.connect(self._name_axes)
        self.steps.currentRowChanged.connect(self._go)
        workspace.events.watch(Change.LESSON, self._show)
        work = Change.DATA | Change.MODELS | Change.SELECTION | Change.AIDS | Change.OUTCOME
        workspace.events.watch(Change.LESSON | Change.LOOK | work, self._show_state)

    def _offer_controls(self, switches: Mapping[str, str]) -> None:
        menu = QMenu(self)
        for title, group in (("Settings", SETTINGS), ("Results", RESULTS), ("Aids", switches)):
            self.controls |= add_switches(menu.addMenu(title), group, self._switch_control)
        self.choose.setMenu(menu)

    def _arrange(self) -> None:
        heading, step = form_layout(), form_layout()
        heading.addRow("Lesson", self.lesson_title)
        step.addRow("Step", self.title)
        layout = column_layout(self, spacing=5)
        layout.setContentsMargins(12, 10, 12, 0)
        layout.addLayout(heading)
        layout.addWidget(self.steps, 2)
        layout.addWidget(ActionRow(self.add, self.up, self.down, self.remove))
        layout.addLayout(step)
        layout.addWidget(self.tabs, 9)
        rows = ActionRow(self.keep), ActionRow(self.undo, self.redo, self.save)
        for part in (self.choose, self.state, *rows):
            layout.addWidget(part)
        for box in (self.steps, self.tabs):
            box.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    def _fill_tabs(self) -> None:
        words = column_layout(page := QWidget(), spacing=5)
        words.setContentsMargins(0, 5, 0, 0)
        words.addWidget(self.text, 4)
        words.addWidget(plain_label("Try it"))
        words.addWidget(self.attempt, 2)
        words.addWidget(self.markdown)
        self.tabs.setDocumentMode(True)
        self.tabs.tabBar().setAccessibleName(self.tabs.accessibleName())
        self.tabs.addTab(page, "Words")
        self.tabs.addTab(area := scrolling(self.exercise), "Exercise")
        laid_out = QTimer(self, singleShot=True, interval=50)
        laid_out.timeout.connect(lambda: area.ensureWidgetVisible(self.exercise.remark))
        self.exercise.tried.connect(laid_out.start)
        notes = column_layout(page := QWidget(), spacing=5)
        notes.setContentsMargins(0, 5, 0, 0)
        notes.addWidget(self.notes, 4)
        notes.addWidget(plain_label("Demo, for the web page"))
        notes.addWidget(self.demo, 2)
        notes.addWidget(self.demo_fault)
        axes = form_layout()
        for field in self.axis_names:
            axes.addRow(field.accessibleName(), field)
        notes.addLayout(axes)
        self.tabs.addTab(page, "Notes")

    def _name_axes(self) -> None:
        self._authoring.revise(axis_names=tuple(field.text() for field in self.axis_names))

    def _type(self, field: str, text: str) -> None:
        self._authoring.revise(**{field: text})

    def _take_picture(self, take: Callable[[], None]) -> None:
        # A number that is still being typed counts once its field has lost the focus.
        if field := self.window().focusWidget():
            field.clearFocus()
            field.setFocus()
        take()

    def _go(self, position: int) -> None:
        if position >= 0:
            self._authoring.finish_step()
            self._teaching.go(position)

    def _move(self, by: int) -> None:
        self._authoring.move_step(self.steps.currentRow() + by)

    def _switch_control(self, name: str) -> None:
        if course := self._teaching.course:
            self._authoring.revise(controls=course.step.controls ^ {name})

    def _show(self) -> None:
        if (course := self._teaching.course) is None:
            return
        steps, step = course.lesson.steps, course.step
        titles = [f"{number}.  {each.title}" for number, each in enumerate(steps, 1)]
        with QSignalBlocker(self.steps):
            if titles != [self.steps.item(row).text() for row in range(self.steps.count())]:
                self.steps.clear()
                self.steps.addItems(titles)
            self.steps.setCurrentRow(course.position)
        fields = self.lesson_title, self.title, *self.axis_names
        texts = course.lesson.title, step.title, *step.axis_names
        for field, text in zip(fields, texts, strict=True):
            if field.text() != text:
                field.setText(text)
        self.text.show_text(step.text)
        self.attempt.show_text(step.attempt)
        self.notes.show_text(step.notes)
        self.demo.show_text(step.demo)
        say(self.demo_fault, fault_in(step.demo))
        self.markdown.setChecked(step.markdown)
        for name, action in self.controls.items():
            action.setChecked(name in step.controls)
        self.up.setEnabled(course.position > 0)
        self.down.setEnabled(course.position < len(steps) - 1)
        self.remove.setEnabled(len(steps) > 1)
        for action, versions in ((self.undo, course.earlier), (self.redo, course.later)):
            change = versions[-1][0] if versions else "a change to the lesson"
            action.setEnabled(bool(versions))
            action.setToolTip(plain_tip(f"{action.text()}: {change}."))

    def _show_state(self) -> None:
        if (course := self._teaching.course) is not None and course.editing:
            awaits = self._authoring.awaits_picture
            differs = self._authoring.picture_differs and not awaits
            if differs:
                said = "Changed: keep it, or add it as a step."
            elif awaits:
                said = "This step takes the picture that you set up."
            else:
                said = "The step has this picture."
            self.state.setText(said)
            set_tone(self.state, "warning" if differs else "muted")
