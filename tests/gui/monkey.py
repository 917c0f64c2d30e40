"""Works the window at random, without waiting for it."""

from dataclasses import replace
from unittest import mock

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMessageBox,
    QSlider,
    QToolButton,
    QWidget,
)

from svmstudio.core.phrases import quote
from svmstudio.data.samples.shapes import Sample
from svmstudio.gui.widgets.basic import Choice
from svmstudio.gui.widgets.theme import DARK, LIGHT
from svmstudio.session.document import Source, from_sample
from svmstudio.session.files.catalogue import shipped_lessons
from svmstudio.session.files.state_folder import state_folder
from svmstudio.session.project.file import write_project
from svmstudio.session.project.snapshot import Snapshot
from tests.gui.work_oracle import CRASHED

Answer = QMessageBox.StandardButton
LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton
PLAIN, SHIFT = Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ShiftModifier
KEYS = (
    *("Del", "L", "C", "Shift+C", "1", "2", "Left", "Up", "Space", "Esc", "F", "Ctrl+A", "P"),
    *("Ctrl++", "Ctrl+-", "PgDown", "PgDown", "PgDown", "PgUp", "Home", "Ctrl+N", "Return"),
)
TYPED = ("0", "-1", "0,5", "3", "20", "1e-4", "abc", "", "inf", "nan", "rbf + linear", "x1, x1^2")
# How often each is done.
ACTIONS = {
    "click": 8,
    "drag_a_point": 10,
    "use_a_tool": 6,
    "slide": 10,
    "choose": 8,
    "choose_a_classifier": 4,
    "adjust_the_classifier": 5,
    "add_a_model": 2,
    "work_the_list": 5,
    "press_a_button": 10,
    "type": 4,
    "key": 10,
    "poke_the_page": 4,
    "undo": 6,
    "redo": 2,
    "open_a_sample": 3,
    "open_a_file": 3,
    "search": 1.5,
    "cancel": 2,
    "switch_lesson": 1.5,
    "use_a_lesson_command": 3,
    "outrun_the_panels": 2,
    "switch_an_aid": 6,
    "turn_the_page": 5,
    "save": 2.5,
    "save_in_two_windows": 1,
    "restore_a_copy": 0.4,
    "resume_unsaved_work": 1,
    "outrun_undo": 1.5,
    "try_to_close": 1.5,
    "restyle": 0.4,
    "wait": 6,
}


def opens_a_menu(button):
    action = button.defaultAction() if isinstance(button, QToolButton) else None
    return hasattr(button, "menu") and bool(button.menu() or (action and action.menu()))


class Monkey:
    def __init__(self, user, seed, folder, oracle):
        self.user, self.window, self.workspace = user, user.window, user.workspace
        self.rng = np.random.default_rng(seed)
        self.folder, self.oracle = folder, oracle
        self._write_tables()

    def act(self):
        self._dismiss_dialogs()  # One that came while the window settled would bar a real user.
        shares = np.array(list(ACTIONS.values()))
        name = self.rng.choice(list(ACTIONS), p=shares / shares.sum())
        getattr(self, name)()
        QApplication.processEvents()
        self._dismiss_dialogs()
        return name

    def pick(self, options):
        options = list(options)
        return options[self.rng.integers(len(options))]

    def click(self):
        QTest.mouseClick(self._canvas, LEFT, self.pick((PLAIN, SHIFT)), self._spot(self._canvas))

    def drag_a_point(self):
        places = self.user.canvas.layers.places
        if len(places) and np.isfinite(place := self.pick(places)).all():
            start = self.user.canvas.to_pixels(place)
            if np.abs(start).max() < 1e4:
                self.window.commands.tools.actions()[0].trigger()
                self._drag(self._canvas, QPoint(*map(round, start)))

    def use_a_tool(self):
        self.pick(self.window.commands.tools.actions()).trigger()
        self._drag(self._canvas, self._spot(self._canvas), self.pick((LEFT, LEFT, LEFT, RIGHT)))

    def slide(self):
        if slider := self._any(QSlider):
            self._drag(slider, self._spot(slider))

    def choose(self):
        if (choice := self._any(Choice)) and choice.count():
            index = int(self.rng.integers(choice.count()))
            if choice.accessibleName() == "Label" and choice.itemText(index) != "kind":
                index = choice.count() - 1  # Numbers as labels mean thousands of machines.
            choice.setCurrentIndex(index)
            choice.activated.emit(index)

    def choose_a_classifier(self):
        """Often the SVM, without which most aids and controls would be out of reach."""
        if (choice := self.window.model.learner).isVisible():
            index = self.pick((0, int(self.rng.integers(choice.count()))))
            choice.setCurrentIndex(index)
            choice.activated.emit(index)

    def adjust_the_classifier(self):
        sliders = [each for each in self.window.model.findChildren(QSlider) if each.isVisible()]
        if sliders:
            self._drag(slider := self.pick(sliders), self._spot(slider))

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
        spot = self._spot(rows.viewport())
        spot.setX(self.pick((10, spot.x())))  # on a tick, or anywhere
        QTest.mouseClick(rows.viewport(), LEFT, PLAIN, spot)
        if self.rng.random() < 0.5:
            self.pick(rows.actions()).trigger()  # Rename, Duplicate or Remove
        if field := rows.indexWidget(rows.currentIndex()):
            QTest.keyClicks(field, self.pick(TYPED))
            QTest.keyClick(field, Qt.Key.Key_Return)

    def press_a_button(self):
        button = self._any(QAbstractButton)
        # A menu would wait for a real user. Its commands have actions of their own here.
        if button and not opens_a_menu(button):
            button.click()

    def type(self):
        if field := self._any(QLineEdit):
            field.selectAll()
            QTest.keyClicks(field, self.pick(TYPED))
            QTest.keyClick(field, Qt.Key.Key_Return)

    def key(self):
        def is_active():  # A question can arrive at any time, once a save has ended.
            self._dismiss_dialogs()
            self.window.activateWindow()
            QApplication.processEvents()
            return QApplication.activeWindow() is self.window

        self.user.wait(is_active)
        self.user.canvas.setFocus()
        if self.window.focusWidget():
            self.user.keys(self.pick(KEYS))

    def poke_the_page(self):
        if (title := self.window.drawer.current) is not None:
            page = self.window.drawer.page(title)
            spot = self._spot(page)
            target = page.childAt(spot)
            if target and not isinstance(target, QAbstractButton | Choice):
                self._drag(target, target.mapFrom(page, spot))
            elif table := self._any(QAbstractItemView):
                QTest.mouseClick(table.viewport(), LEFT, PLAIN, self._spot(table.viewport()))

    def undo(self):
        self.window.commands.undo.trigger()

    def redo(self):
        self.window.commands.redo.trigger()

    def open_a_sample(self):
        self.pick(self.window.commands.samples.actions()).trigger()

    def open_a_file(self):
        path = self.pick(sorted(self.folder.iterdir()))
        self.oracle.others_files.discard(path)  # Once it is seen here, it may be saved over.
        self.workspace.opening.open_file(path)

    def search(self):
        self.workspace.tuning.start()

    def cancel(self):
        self.workspace.tuning.cancel()
        self.workspace.opening.batch.cancel()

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
            self._dismiss_dialogs()

    def switch_an_aid(self):
        self.pick(self.window.teach.actions.values()).trigger()

    def turn_the_page(self):
        self.window.drawer.open(self.pick((*self.window.drawer.commands, None, None, None)))

    def save(self):
        if not self.workspace.aids.presenting:
            project = self.window.project
            self.pick((project.save, project.save, project.save_as))()

    def save_in_two_windows(self):
        saving = self.workspace.saving
        if saving.path is None:
            self.save()
            self._dismiss_dialogs()
        self.user.wait(lambda: not saving.writing)
        if (path := saving.path) and not self.workspace.opening.batch.running:
            write_project(path, Snapshot(self._any_sample()))
            self.oracle.others_files.add(path)
            self._dismiss_dialogs()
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
        if saving.unsaved():
            assert not self.window.close()
        else:
            self.oracle.assert_closing_would_lose_nothing()

    def restyle(self):
        self.window.appearance.choose(self.pick((LIGHT, DARK)))
        self.window.resize(*self.pick(((1350, 724), (1000, 640), (1600, 900))))

    def wait(self):
        for _ in range(self.rng.integers(1, 30)):
            QApplication.processEvents()
            self.workspace.slot.live.lanes[0].join(0.002)

    @property
    def _canvas(self):
        return self.user.canvas.viewport()

    def _any(self, kind):
        found = [w for w in self.window.findChildren(kind) if w.isVisible() and w.isEnabled()]
        return self.pick(found) if found else None

    def _spot(self, widget):
        return QPoint(*(int(self.rng.integers(max(side, 1))) for side in widget.size().toTuple()))

    def _drag(self, widget, start, button=LEFT):
        end = start + QPoint(*self.rng.integers(-90, 90, 2).tolist())
        if widget.isVisible():
            self.user.drag_on(widget, start, end, button, QApplication.processEvents)

    def _dismiss_dialogs(self):
        while popup := QApplication.activePopupWidget():
            popup.close()
        while question := self.window.project.question:
            assert not self.workspace.aids.presenting, "a question opened in a presentation"
            self._answer(question)
        for widget in self.window.findChildren(QWidget):
            if isinstance(widget, QDialog) and widget.isVisible():
                assert not self.workspace.aids.presenting, f"{widget} opened in a presentation"
                if isinstance(widget, QFileDialog) and widget.windowTitle() == "Save the project":
                    self.pick((self._name_a_file,) * 4 + (QDialog.reject,))(widget)
                else:
                    widget.reject()

    def _answer(self, question):
        offered = [
            a for a in map(question.standardButton, question.buttons()) if a != Answer.NoToAll
        ]
        answer = self.pick(offered + [Answer.Discard] * 4 * (Answer.Discard in offered))
        saving, course, text = (
            self.workspace.saving,
            self.workspace.teaching.course,
            question.text(),
        )
        if answer == Answer.Yes and "Another window" in text:
            self.oracle.others_files.discard(saving.path)
        elif answer == Answer.Discard and "earlier" in text:
            gone = next(p for p in saving.left_behind if p.owner not in self.oracle.given_up)
            assert quote(gone.title) in text.splitlines()[0]
            self.oracle.discard([gone.owner, *gone.sources])
            self.oracle.given_up |= {gone.owner, *gone.sources}
        elif answer == Answer.Discard:
            self.oracle.given_up.add(self.workspace.editor.document.source)
            if course and (course.modified or course.editing):
                self.oracle.given_up |= {course, *course.sources}
        question.button(answer).click()

    def _name_a_file(self, dialog):
        """This stands for the dialog's own question too, whether to replace the file."""
        path = self._any_project()
        dialog.reject()
        if path != self.workspace.saving.path:
            self.oracle.others_files.discard(path)
        dialog.fileSelected.emit(str(path))

    def _any_project(self):
        return self.folder / f"wörk {self.rng.integers(3)}.svmstudio"

    def _any_sample(self):
        return from_sample(Sample(size=30, seed=int(self.rng.integers(10**6))))

    def _write_tables(self):
        rng, count = self.rng, 90
        labels = np.arange(count) % 3
        a, b = (rng.normal(labels * step, 1).round(3) for step in (1.5, -1))
        kinds = rng.choice(["north", "<b>süd", ""], count)
        tables = {
            "two.csv": [
                "a,b,y",
                *(f"{p},{q},{y % 2}" for p, q, y in zip(a, b, labels, strict=True)),
            ],
            "line.csv": ["t,y", *(f"{1.7e9 + i},{'yes' if i > 11 else 'no'}" for i in range(20))],
            "mixed.csv": [
                "a;kind;b;big;class",
                *(
                    f"{p};{kind};{q if i % 9 else ''};{p * q * 1e3:.0f};{'xyz'[y]}"
                    for i, (p, kind, q, y) in enumerate(zip(a, kinds, b, labels, strict=True))
                ),
            ],
            "empty.csv": [],
            "damaged.svmstudio": ["PK"],
        }
        for name, lines in tables.items():
            (self.folder / name).write_text("\n".join(lines), encoding="utf-8")
