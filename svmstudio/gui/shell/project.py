"""The window's side of projects: its title, saving, the questions at the end, and autosave."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtWidgets import QMenu, QMessageBox, QWidget

from svmstudio.core.phrases import count_of, listing, quote
from svmstudio.gui.dialogs.files import ask_where_to_save, suggested_path
from svmstudio.gui.widgets.actions import add_action, literal
from svmstudio.gui.widgets.basic import show_title
from svmstudio.session.change import Change
from svmstudio.session.exports.exporting import Exporting
from svmstudio.session.files.saved_file import ChangedOnDisk
from svmstudio.session.files.unsaved import Unsaved
from svmstudio.session.lessons.authoring import Authoring
from svmstudio.session.project.snapshot import SUFFIX
from svmstudio.session.workspace import Workspace

Answer = QMessageBox.StandardButton


class ProjectControl(QObject):
    def __init__(self, workspace: Workspace, exporting: Exporting, window: QWidget) -> None:
        super().__init__(window)
        self._workspace, self._window, self._saving = workspace, window, workspace.saving
        self._exporting = exporting
        self.question: QMessageBox | None = None
        self._decided = self._interrupted = self._close_when_written = False
        self.autosave = QTimer(self, singleShot=True)
        self.autosave.timeout.connect(workspace.recovery.keep)
        self._shown: tuple[str, bool] | None = None
        self._had_unsaved = False
        changes = Change.PROJECT | Change.DATA | Change.RECIPE | Change.MODELS | Change.TUNING
        workspace.events.watch(changes, self._follow)
        workspace.recent.refresh()
        workspace.recovery.look()

    def save(self, then: Callable[[], object] = lambda: None) -> None:
        self._settle_step(partial(self._write, self._saving.path, then))

    def save_as(self) -> None:
        self._settle_step(partial(self._write, None, lambda: None))

    def _write(self, path: Path | None, then: Callable[[], object]) -> None:
        if path is not None:
            self._saving.save(path, then, partial(self._settle_conflict, path, then))
            return
        self._keep_the_work_on_screen()
        ask_where_to_save(
            self._window,
            "Save the project",
            suggested_path(self._workspace),
            {SUFFIX: "SVM Studio project"},
            partial(self._write, then=then),
        )

    def _settle_conflict(
        self, path: Path, then: Callable[[], object], conflict: ChangedOnDisk
    ) -> None:
        def follow(answer: int) -> None:
            if answer == Answer.Save:
                self._write(None, then)
            elif answer == Answer.Yes:
                self._saving.save(path, then, overwrite=True)

        if self.question is not None or self._workspace.aids.presenting:
            self._workspace.events.report(conflict)
            return
        text = (
            f"Another window or program has changed {quote(path.name)} since it was opened or "
            "saved here. Replacing it loses those changes."
        )
        self._put(text, {Answer.Save: "Save &as…", Answer.Yes: "&Replace it"}, follow)

    def _settle_step(self, go_on: Callable[[], None]) -> None:
        """A lesson opens on what its steps have kept, which may not be what is on screen."""
        teaching = self._workspace.teaching
        course = teaching.course
        authoring = Authoring(self._workspace.editor, self._saving, teaching)
        authoring.finish_step()
        if course is None or not (course.editing and authoring.picture_differs):
            go_on()
            return

        def follow(answer: int) -> None:
            if answer == Answer.Yes:
                authoring.keep_picture()
            if answer in (Answer.Yes, Answer.No):
                go_on()

        text = f"The picture has changed. Keep it in step {course.position + 1} before saving?"
        self._put(text, {Answer.Yes: "&Keep and save", Answer.No: "Save &without it"}, follow)

    def list_recent(self, menu: QMenu) -> None:
        menu.clear()
        for place, path in enumerate(self._workspace.recent.paths, 1):
            run = partial(self._workspace.opening.open_file, path)
            add_action(menu, f"&{place % 10}  {literal(path.name)}", run, tip=str(path))
        if menu.isEmpty():
            menu.addAction("No files yet").setEnabled(False)

    def list_unsaved(self, menu: QMenu) -> None:
        menu.clear()
        for piece in self._saving.left_behind:
            add_action(
                menu, literal(piece.title + _details(piece)), partial(self._workspace.resume, piece)
            )
        if menu.isEmpty():
            menu.addAction("None besides what is open").setEnabled(False)

    def interrupt(self) -> None:
        """End without a question, as for Ctrl-C. Unsaved work is offered at the next start."""
        self._interrupted = True
        self._close_anyway()

    def may_close(self) -> bool:
        """If not, the window is closed later, once the user has answered or the file is written."""
        saving = self._saving
        if not self._decided and saving.writing:
            self._close_when_written = True
            return False
        if not self._decided and self._exporting.unfinished:
            self._ask_about_the_export()
            return False
        if not self._decided and saving.unsaved():
            self._ask_before_closing(frozenset())
            return False
        self.autosave.stop()
        self._workspace.recovery.close(discard=not self._interrupted)
        return True

    def _ask_about_the_export(self) -> None:
        def follow(answer: int) -> None:
            if answer == Answer.Abort:
                self._exporting.give_up()
                self._window.close()

        text = "An export is not finished. Closing now leaves it unwritten."
        self._put(text, {Answer.Cancel: "&Wait", Answer.Abort: "&Close anyway"}, follow)

    def _ask_before_closing(self, given_up: frozenset[object]) -> None:
        """About each piece of unsaved work in turn, but for those that were `given_up`."""
        saving = self._saving
        unsaved = saving.unsaved()
        pieces = [piece for piece in unsaved if piece.owner not in given_up]
        if not pieces:
            self._close_anyway()
            return
        piece = pieces[0]
        is_shown = saving.modified and piece is unsaved[0]

        def follow(answer: int) -> None:
            if answer == Answer.Save:
                if not is_shown:
                    self._workspace.resume(piece)
                if (course := saving.courses.current) and not course.modified:
                    # It is asked about for its answers, which the editor would leave out.
                    course.editing &= not course.has_unsaved_responses
                    self._workspace.events.emit(Change.LESSON)
                self.save(then=partial(self._ask_before_closing, given_up))
            elif answer == Answer.Discard:
                if not is_shown:  # What is on screen stays, in case the window does.
                    saving.standings.discard(piece)
                self._ask_before_closing(given_up | {piece.owner, *piece.sources})
            elif answer == Answer.NoToAll:
                self._close_anyway()

        which = "the changes" if is_shown else "your earlier changes"
        text = f"Save {which} to {quote(piece.title)}{_details(piece)} before closing?"
        if left_out := piece.project.left_out:
            text += f"\n\n{left_out}"
        answers: dict[Answer, str | None] = {Answer.Save: None, Answer.Discard: "&Discard"}
        if others := [other.title for other in pieces[1:] if other.owner not in piece.sources]:
            text += f"\n\nAlso unsaved: {listing(others)}."
            answers[Answer.NoToAll] = "Discard &all"
        self._put(text, answers, follow)

    def _put(
        self, text: str, answers: Mapping[Answer, str | None], follow: Callable[[int], None]
    ) -> None:
        """`answers` come with their titles, the usual one first. Cancel is always offered."""
        if self.question is not None:
            return
        self.question = box = QMessageBox(self._window)

        def finish(answer: int) -> None:
            box.deleteLater()
            self.question = None
            follow(answer)

        self._workspace.aids.present(False)
        self._keep_the_work_on_screen()
        box.setWindowTitle("Unsaved work")
        box.setIcon(QMessageBox.Icon.Question)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setText(text)
        for answer, title in {Answer.Cancel: None, **answers}.items():
            button = box.addButton(answer)
            button.setText(title or button.text())
        box.setDefaultButton(next(iter(answers)))
        box.finished.connect(finish)
        box.open()

    def _keep_the_work_on_screen(self) -> None:
        """A file that opened under a dialog would be saved in place of the work asked about."""
        self._workspace.editor.loading.cancel()

    def _close_anyway(self) -> None:
        self._decided = True
        self._window.close()

    def _follow(self) -> None:
        saving = self._saving
        shown = saving.title, saving.modified
        has_unsaved = shown[1] or bool(saving.left_behind)
        # Once more after the work is saved, to remove the copy.
        if (has_unsaved or self._had_unsaved) and not self.autosave.isActive():
            self.autosave.start(round(1000 * self._workspace.recovery.delay))
        self._had_unsaved = has_unsaved
        if shown != self._shown:
            self._shown = shown
            show_title(self._window, f"{saving.title}{' •' * saving.modified} – SVM Studio")
        if self._close_when_written and not saving.writing:
            self._close_when_written = False
            QTimer.singleShot(0, self._window, self._window.close)


def _details(piece: Unsaved) -> str:
    """What tells apart pieces of one title."""
    if piece.left_at is None:
        return ""
    document = piece.state.document
    size = count_of(len(document.dataset), "point" if document.is_drawing else "row")
    return f" ({size}, left at {piece.left_at:%H:%M})"
