"""The window's side of projects: its title, saving, the question at the end, and autosave."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtWidgets import QMenu, QMessageBox, QWidget

from svmstudio.data.phrases import listing, quote
from svmstudio.gui.dialogs.files import ask_where_to_save, suggested_path
from svmstudio.gui.widgets import plain_tip, show_title
from svmstudio.workspace.change import Change
from svmstudio.workspace.lessons.authoring import Authoring
from svmstudio.workspace.project.snapshot import SUFFIX
from svmstudio.workspace.workspace import Workspace

Answer = QMessageBox.StandardButton
_ABOUT_THE_PICTURE = {Answer.Yes: "&Keep and save", Answer.No: "Save &without it"}


class ProjectControl(QObject):
    def __init__(self, workspace: Workspace, window: QWidget) -> None:
        super().__init__(window)
        self._workspace, self._window, self._saving = workspace, window, workspace.saving
        self.question: QMessageBox | None = None
        self._decided = self._interrupted = self._close_when_written = False
        self.autosave = QTimer(self, singleShot=True)
        self.autosave.timeout.connect(workspace.recovery.keep)
        self._shown: tuple[str, bool] | None = None
        workspace.watch(Change.PROJECT | Change.DATA | Change.RECIPE | Change.TUNING, self._follow)
        workspace.recent.refresh()
        workspace.recovery.look()

    def save(self, then: Callable[[], object] = lambda: None) -> None:
        self._settle_step(partial(self._write, self._saving.path, then))

    def save_as(self) -> None:
        self._settle_step(partial(self._write, None, lambda: None))

    def _write(self, path: Path | None, then: Callable[[], object]) -> None:
        if path is not None:
            self._saving.save(path, then)
            return
        ask_where_to_save(
            self._window,
            "Save the project",
            suggested_path(self._workspace),
            {SUFFIX: "SVM Studio project"},
            partial(self._saving.save, then=then),
        )

    def _settle_step(self, go_on: Callable[[], None]) -> None:
        """A lesson opens on what its steps have kept, which may not be what is on screen."""
        course, authoring = self._workspace.teaching.course, Authoring(self._workspace)
        if course is None or not (course.editing and authoring.picture_differs):
            go_on()
            return

        def follow(answer: int) -> None:
            if answer == Answer.Yes:
                authoring.keep_picture()
            if answer in (Answer.Yes, Answer.No):
                go_on()

        text = f"The picture has changed. Keep it in step {course.position + 1} before saving?"
        self._put(text, Answer.Yes | Answer.No | Answer.Cancel, Answer.Yes, follow)

    def list_recent(self, menu: QMenu) -> None:
        menu.clear()
        for place, path in enumerate(self._workspace.recent.paths, 1):
            name = " ".join(path.name.split()).replace("&", "&&")
            action = menu.addAction(f"&{place % 10}  {name}")
            action.setToolTip(plain_tip(str(path)))
            action.triggered.connect(partial(self._open, path))
        if menu.isEmpty():
            menu.addAction("No files yet").setEnabled(False)

    def interrupt(self) -> None:
        """End without a question, as for Ctrl-C. Unsaved work is offered at the next start."""
        self._interrupted = True
        self._close_anyway()

    def may_close(self) -> bool:
        """If not, the window is closed later, once the user has answered or the file is written."""
        saving, unsaved_lessons = self._saving, self._workspace.teaching.unsaved
        if not self._decided and saving.writing:
            self._close_when_written = True
            return False
        if not self._decided and (saving.modified or saving.left_behind or unsaved_lessons):
            self._ask()
            return False
        self.autosave.stop()
        self._workspace.recovery.close(discard=not self._interrupted)
        return True

    def _open(self, path: Path, checked: bool = False) -> None:
        self._workspace.opening.open_file(path)

    def _ask(self) -> None:
        saving = self._saving
        lessons = [course.lesson.title for course in self._workspace.teaching.unsaved]
        earlier = ""
        if others := [*lessons, *saving.left_behind]:
            way = "choose the lesson in the Lessons menu" if lessons else "go back with Undo"
            earlier = (
                f"Your earlier edits to {listing(others)} were not saved. "
                f"To save them, cancel and {way}."
            )
        if saving.modified:
            text = f"Save the changes to {quote(saving.title)} before closing?\n\n{earlier}".strip()
            answers, usual = Answer.Save | Answer.Discard | Answer.Cancel, Answer.Save
        else:
            text = f"{earlier} Discard them?"
            answers, usual = Answer.Discard | Answer.Cancel, Answer.Cancel
        self._put(text, answers, usual, self._follow_answer)

    def _put(
        self, text: str, answers: Answer, usual: Answer, follow: Callable[[int], None]
    ) -> None:
        if self.question is not None:
            return
        self.question = box = QMessageBox(self._window)

        def finish(answer: int) -> None:
            box.deleteLater()
            self.question = None
            follow(answer)

        box.setWindowTitle("Unsaved work")
        box.setIcon(QMessageBox.Icon.Question)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setText(text)
        box.setStandardButtons(answers)
        for answer, title in _ABOUT_THE_PICTURE.items():
            if answer in answers:
                box.button(answer).setText(title)
        box.setDefaultButton(usual)
        box.finished.connect(finish)
        box.open()

    def _follow_answer(self, answer: int) -> None:
        if answer == Answer.Save:
            self.save(then=self._window.close)
        elif answer == Answer.Discard:
            self._close_anyway()

    def _close_anyway(self) -> None:
        self._decided = True
        self._window.close()

    def _follow(self) -> None:
        saving = self._saving
        shown = saving.title, saving.modified
        # Once more after the work is saved, to remove the copy.
        if (shown[1] or (self._shown and self._shown[1])) and not self.autosave.isActive():
            self.autosave.start(round(1000 * self._workspace.recovery.delay))
        if shown != self._shown:
            self._shown = shown
            show_title(self._window, f"{saving.title}{' •' * saving.modified} – SVM Studio")
        if self._close_when_written and not saving.writing:
            self._close_when_written = False
            QTimer.singleShot(0, self._window, self._window.close)
