"""Marking a folder of handed-in files against the open lesson."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QDialog, QVBoxLayout, QWidget

from svmstudio.core.errors import SVMStudioError
from svmstudio.core.tasks import Task
from svmstudio.gui.dialogs.files import ask_for_folder, ask_where_to_save
from svmstudio.gui.panels.progress import Progress
from svmstudio.gui.widgets.basic import plain_label, push_button
from svmstudio.session.change import Change
from svmstudio.session.events import Events
from svmstudio.session.exercises.marking import mark_folder, marks_csv, summary_of
from svmstudio.session.files.course import Course
from svmstudio.storage.atomic import require_writable, write_atomically


class MarkingDialog(QDialog):
    """Shows the progress, and then the outcome."""

    def __init__(self, window: QWidget, events: Events) -> None:
        super().__init__(window)
        self._window, self._batch = window, events.new_batch("marking")
        self.setWindowTitle("Marking")
        self.setMinimumWidth(60 * self.fontMetrics().averageCharWidth())
        self.outcome = plain_label(wrap=True)
        progress = Progress(events, self._batch, self)
        progress.cancel.clicked.connect(self.reject)
        self.rejected.connect(self._batch.cancel)
        close = push_button("Close", "Go back to the lesson.", self.accept)
        layout = QVBoxLayout(self)
        for part in (self.outcome, progress, close):
            layout.addWidget(part)
        events.watch(Change.PROGRESS, lambda: close.setHidden(self._batch.running))

    def ask(self, course: Course) -> None:
        def ask_for_csv(folder: Path) -> None:
            kinds, mark = {".csv": "CSV table"}, partial(self._mark, course, folder)
            ask_where_to_save(self._window, "Save the marks", folder / "marks", kinds, mark)

        ask_for_folder(self._window, "Choose the folder of handed-in files", ask_for_csv)

    def _mark(self, course: Course, folder: Path, output: Path) -> None:
        lesson, own = course.lesson, [course.file.path] if course.file else []
        is_among_them = any(path.resolve().is_relative_to(folder.resolve()) for path in own)
        is_handed_in = is_among_them and course.file_has_work

        def mark(task: Task) -> str:
            if is_handed_in:
                raise SVMStudioError("The open lesson is a handed-in file. Open your own copy.")
            require_writable(output, own)
            marks = mark_folder(lesson, folder, [*own, output], task)
            write_atomically(output, marks_csv(lesson, marks))
            return f"{summary_of(marks)} The marks are in {output.name}."

        self._say(f"Checking every exercise of “{lesson.title}” again.")
        self._batch.start("Marking", mark, self._say, self._say)
        self.open()

    def _say(self, outcome: object) -> None:
        self.outcome.setText(str(outcome))
