"""Works the window at random, without waiting for it."""

from dataclasses import replace
from unittest import mock

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QWindow
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMessageBox,
    QSlider,
    QWidget,
)

from svmstudio.core.phrases import quote
from svmstudio.data.samples.shapes import SHAPES, Sample
from svmstudio.gui.widgets.basic import Choice
from svmstudio.gui.widgets.theme import DARK, LIGHT
from svmstudio.session.document import Source, from_sample
from svmstudio.session.files.catalogue import shipped_lessons
from svmstudio.session.files.state_folder import state_folder
from svmstudio.session.project.file import write_project
from svmstudio.session.project.snapshot import Snapshot
from tests.gui.random_run.hand import LEFT, PLAIN, Hand
from tests.gui.random_run.tables import write_tables
from tests.gui.random_run.work_oracle import CRASHED

Answer = QMessageBox.StandardButton
RIGHT, SHIFT = Qt.MouseButton.RightButton, Qt.KeyboardModifier.ShiftModifier
KEYS = (
    *("Del", "L", "C", "Shift+C", "1", "2", "Left", "Up", "Space", "Esc", "F", "Ctrl+A", "P"),
    *("Ctrl++", "Ctrl+-", "PgDown", "PgDown", "PgDown", "PgUp", "Home", "Ctrl+N", "Return"),
)
# How many of each are in a round.
ACTIONS = {
    "click": 6,
    "drag_a_point": 8,
    "use_a_tool": 5,
    "slide": 6,
    "choose": 7,
    "choose_a_classifier": 4,
    "adjust_the_classifier": 4,
    "add_a_model": 2,
    "work_the_list": 5,
    "press_a_button": 10,
    "type": 4,
    "key": 10,
    "poke_the_page": 3,
    "undo": 6,
    "redo": 2,
    "open_a_sample": 3,
    "open_a_file": 3,
    "search": 1,
    "cancel": 2,
    "switch_lesson": 1,
    "use_a_lesson_command": 4,
    "outrun_the_panels": 2,
    "switch_an_aid": 4,
    "turn_the_page": 5,
    "change_the_notation": 1,
    "save": 3,
    "save_in_two_windows": 1,
    "restore_a_copy": 1,
    "resume_unsaved_work": 1,
    "outrun_undo": 1,
    "try_to_close": 2,
    "restyle": 1,
    "start_afresh": 2,
    "wait": 5,
}


class Monkey:
    """Goes through `one_round` again and again, in a new order each time.

    `spared` is a dialog that is being worked in. Any other is answered as soon as it opens.
    """

    one_round = ACTIONS

    def __init__(self, user, seed, folder, oracle, patch):
        self.user, self.window, self.workspace = user, user.window, user.workspace
        self.rng = np.random.default_rng(seed)
        self.hand = Hand(self.rng)
        self.pick = self.hand.pick
        self.folder, self.oracle, self.patch = folder, oracle, patch
        self.spared, self.rounds = None, 0
        self._actions = self._act_for_ever()
        write_tables(folder, self.rng)
        (folder / "exports").mkdir()

    def act(self):
        self.dismiss_dialogs()  # One that came while the window settled would bar a real user.
        name = next(self._actions)
        QApplication.processEvents()
        self.dismiss_dialogs()
        return name

    def _act_for_ever(self):
        names = [name for name, count in self.one_round.items() for _ in range(count)]
        while True:
            for name in map(str, self.rng.permutation(names)):
                for _ in getattr(self, name)() or [None]:
                    yield name
                self.spared = None
                self.dismiss_dialogs()
            self.rounds += 1

    def click(self):
        QTest.mouseClick(
            self._canvas, LEFT, self.pick((PLAIN, SHIFT)), self.hand.spot(self._canvas)
        )

    def drag_a_point(self):
        places = self.user.canvas.layers.places
        if len(places) and np.isfinite(place := self.pick(places)).all():
            start = self.user.canvas.to_pixels(place)
            if np.abs(start).max() < 1e4:
                self.window.commands.tools.actions()[0].trigger()
                self.hand.drag(self._canvas, QPoint(*map(round, start)))

    def use_a_tool(self):
        self.pick(self.window.commands.tools.actions()).trigger()
        self.hand.drag(
            self._canvas, self.hand.spot(self._canvas), self.pick((LEFT, LEFT, LEFT, RIGHT))
        )

    def slide(self):
        self.hand.use_any(self.window, QSlider)

    def choose(self):
        self.hand.use_any(self.window, Choice)

    def choose_a_classifier(self):
        """Often the SVM, without which most aids and controls would be out of reach."""
        choice = self.window.model.learner
        self.hand.choose(choice, self.pick((choice.itemText(0), None)))

    def adjust_the_classifier(self):
        self.hand.use_any(self.window.model, QSlider)

    def add_a_model(self):
        panel = self.window.model
        if (button := panel.add if panel.add.isVisible() else panel.list.add).isVisible():
            button.menu().aboutToShow.emit()
            if side_by_side := (action := self.pick(button.menu().actions())).menu():
                side_by_side.aboutToShow.emit()
                action = self.pick(side_by_side.actions())
            action.trigger()

    def work_the_list(self):
        if not (rows := self.window.model.list.rows).isVisible():
            return
        self.hand.click_an_item(rows)
        if self.rng.random() < 0.5:
            self.pick(rows.actions()).trigger()  # Rename, Duplicate or Remove
        if field := rows.indexWidget(rows.currentIndex()):
            self.hand.use(field)

    def press_a_button(self):
        self.hand.use_any(self.window, QAbstractButton)

    def type(self):
        self.hand.use_any(self.window, QLineEdit)

    def key(self):
        def is_active():  # A question can arrive at any time, once a save has ended.
            self.dismiss_dialogs()
            self.window.activateWindow()
            QApplication.processEvents()
            return QApplication.activeWindow() is self.window

        self.user.wait(is_active)
        self.user.canvas.setFocus()
        if self.window.focusWidget():
            self.user.keys(self.pick(KEYS))

    def poke_the_page(self):
        if (title := self.window.drawer.current) is not None:
            self.hand.poke(self.window.drawer.page(title))

    def undo(self):
        self.window.commands.undo.trigger()

    def redo(self):
        self.window.commands.redo.trigger()

    def open_a_sample(self):
        samples = self.window.commands.samples.actions()
        self.pick(samples[: len(SHAPES)] * 3 + samples).trigger()  # The real ones are larger.

    def start_afresh(self):
        """Or half of the aids would always be on, over many models and many points."""
        for action in self.window.teach.actions.values():
            if action.isChecked():
                action.trigger()
        self.workspace.editor.open(self._any_sample())

    def open_a_file(self):
        path = self.pick(sorted(self.folder.glob("*.*")))
        self.oracle.others_files.discard(path)  # Once it is seen here, it may be saved over.
        self.workspace.opening.open_file(path)

    def search(self):
        self.workspace.tuning.start()

    def cancel(self):
        self.workspace.tuning.cancel()
        self.workspace.opening.batch.cancel()
        self.window.comparing.batch.cancel()

    def switch_lesson(self):
        self.workspace.opening.open_file(self.pick(shipped_lessons()))

    def use_a_lesson_command(self):
        lessons = self.window.lessons
        rare = (lessons.new, lessons.edit, lessons.present, lessons.all_controls)
        self.pick((*rare, lessons.leave, lessons.leave, lessons.speaker.end)).trigger()

    def outrun_the_panels(self):
        """With no turn of the event loop, in which they could hear of the change."""
        lessons = self.window.lessons
        self.pick((lessons.forward, lessons.back, lessons.leave, lessons.new)).trigger()
        for _ in range(4):
            self.pick((self.choose, self.press_a_button, self.type))()
            self.dismiss_dialogs()

    def switch_an_aid(self):
        self.pick(self.window.teach.actions.values()).trigger()

    def turn_the_page(self):
        self.window.drawer.open(self.pick((*self.window.drawer.commands, None, None, None)))

    def change_the_notation(self):
        self.pick(self.window.commands.notations.values()).trigger()

    def save(self):
        if not self.workspace.aids.presenting:
            project = self.window.project
            self.pick((project.save, project.save, project.save_as))()

    def save_in_two_windows(self):
        saving = self.workspace.saving
        if saving.path is None:
            self.save()
            self.dismiss_dialogs()
        self.user.wait(lambda: not saving.writing)
        if (path := saving.path) and not self.workspace.opening.batch.running:
            write_project(path, Snapshot(self._any_sample()))
            self.oracle.others_files.add(path)
            self.dismiss_dialogs()
            self.save()

    def restore_a_copy(self):
        recovery = self.workspace.recovery
        if recovery.found:
            self.window.recovery.restore.click()
            return
        (folder := state_folder() / "recovery").mkdir(parents=True, exist_ok=True)
        crashed = Snapshot(replace(self._any_sample(), source=Source(CRASHED)))
        write_project(folder / f"{self.rng.integers(10**9)}.svmstudio", crashed)
        recovery.look()

    def resume_unsaved_work(self):
        menu = self.window.commands.unsaved
        menu.aboutToShow.emit()
        self.pick(menu.actions()).trigger()

    def discard_earlier_work(self):
        while pieces := self.workspace.saving.left_behind:
            self.oracle.discard([pieces[0].owner, *pieces[0].sources])
            self.workspace.saving.standings.discard(pieces[0])

    def outrun_undo(self):
        """As after hundreds of edits, the history forgets all that came before."""
        with mock.patch("svmstudio.session.history.MAX_STEPS", 1):
            for _ in range(3):
                self.pick((self.open_a_sample, self.window.commands.add_class.trigger))()

    def try_to_close(self):
        saving = self.workspace.saving
        if saving.writing:
            return
        self.oracle.given_up.clear()
        if saving.unsaved() or self.window.exporting.unfinished:
            assert not self.window.close()
        else:
            self.oracle.assert_closing_would_lose_nothing()

    def restyle(self):
        self.window.appearance.choose(self.pick((LIGHT, DARK)))
        self.window.resize(*self.pick(((1350, 724), (1000, 640), (1000, 640), (1600, 900))))

    def wait(self):
        for _ in range(self.rng.integers(1, 30)):
            QApplication.processEvents()
            self.workspace.slot.live.lanes[0].join(0.002)

    @property
    def _canvas(self):
        return self.user.canvas.viewport()

    def dismiss_dialogs(self):
        while (popup := QApplication.activePopupWidget()) not in (None, self.spared):
            popup.close()
        while question := self.window.project.question:
            assert not self.workspace.aids.presenting, "a question opened in a presentation"
            self._answer(question)
        for shown in filter(QWindow.isVisible, QApplication.topLevelWindows()):
            dialog = QWidget.find(shown.winId())
            if isinstance(dialog, QDialog) and dialog is not self.spared:
                assert not self.workspace.aids.presenting, f"{dialog} opened in a presentation"
                if isinstance(dialog, QFileDialog) and self.rng.random() < 0.8:
                    self._name_a_file(dialog)
                else:
                    dialog.reject()

    def _answer(self, question):
        saving, text = self.workspace.saving, question.text()
        offered = [*map(question.standardButton, question.buttons())]
        if not saving.unsaved():
            offered = [each for each in offered if each != Answer.Abort]  # It would close.
        offered += [Answer.Discard] * 4 * (Answer.Discard in offered)
        answer = self.pick(each for each in offered if each != Answer.NoToAll)
        if answer == Answer.Yes and "Another window" in text:
            self.oracle.others_files -= {p for p in self.folder.iterdir() if quote(p.name) in text}
        elif answer == Answer.Discard and not self._give_up(text.splitlines()[0]):
            answer = Answer.Cancel
        question.button(answer).click()

    def _give_up(self, asked):
        """False if a file has opened under the question, so that it names other work."""
        saving, oracle = self.workspace.saving, self.oracle
        if "earlier" in asked:
            gone = next((p for p in saving.left_behind if p.owner not in oracle.given_up), None)
            if gone is None or quote(gone.title) not in asked:
                return False
            oracle.discard([gone.owner, *gone.sources])
            oracle.given_up |= {gone.owner, *gone.sources}
            return True
        if not saving.modified or quote((shown := saving.unsaved()[0]).title) not in asked:
            return False
        oracle.given_up |= {shown.owner, *shown.sources}
        return True

    def _name_a_file(self, dialog):
        """This stands for the dialog's own question too, whether to replace the file."""
        if dialog.windowTitle() == "Save the project":
            path = self.folder / f"wörk {self.rng.integers(3)}.svmstudio"
            if path != self.workspace.saving.path:
                self.oracle.others_files.discard(path)
        elif dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
            path = self.folder / "exports" / f"any.{dialog.defaultSuffix()}"
        else:
            path = self.pick(sorted(self.folder.glob("*.csv")))
        dialog.reject()
        dialog.fileSelected.emit(str(path))

    def _any_sample(self):
        return from_sample(Sample(size=30, seed=int(self.rng.integers(10**6))))
