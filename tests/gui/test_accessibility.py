"""Every control in every part of the window has an accessible name and a keyboard path."""

import pytest
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractScrollArea,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QMenuBar,
    QPlainTextEdit,
    QSlider,
    QTabBar,
    QTextEdit,
    QWidget,
)

from svmstudio.aids.why.view.painting import Picture
from svmstudio.gui.lessons.exercise_box import _Option
from svmstudio.gui.lessons.pen import Ink
from svmstudio.gui.pages.evaluate.threshold import ScoreChart
from svmstudio.gui.shell.aid_page import AidPage
from svmstudio.gui.widgets.lazy_widget import LazyWidget
from svmstudio.gui.widgets.markdown_label import MarkdownLabel
from svmstudio.learners.registry import LEARNERS
from svmstudio.session.files.catalogue import shipped_lessons

CONTROLS = (
    *(QAbstractButton, QAbstractItemView, QAbstractSpinBox, QComboBox, QLineEdit),
    *(QPlainTextEdit, QSlider, QTabBar, QTextEdit),
)
# Qt's own parts of these are worked through the whole.
WHOLES = QAbstractItemView, QAbstractSpinBox, QComboBox, QLineEdit, QMenuBar, QTabBar
# A click on these does what a control beside them does, or for the pen is drawing by hand.
SHORT_CUTS = Ink, MarkdownLabel, _Option, Picture, ScoreChart
TABLE = "size,depth,colour,year,kind\n" + "".join(
    f"{i * 7 % 11 + 4 * (i % 2)},{i * i % 13},{'rgb'[i % 3]},{1990 + i // 4},{'ab'[i % 2]}\n"
    for i in range(40)
)


def is_control(widget):
    if isinstance(widget.parent(), WHOLES) or isinstance(widget, (QHeaderView, *SHORT_CUTS)):
        return False
    if isinstance(area := widget.parent(), QAbstractScrollArea) and widget is area.viewport():
        return False
    takes_clicks = str(widget.mousePressEvent.__module__).startswith("svmstudio")
    return isinstance(widget, CONTROLS) or takes_clicks or widget.focusPolicy().value & 1


def name_of(widget):
    """Qt on Linux reports a drop-down's value as its name, and takes a tab bar's from a tab."""
    reported = QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Name)
    return widget.accessibleName() if isinstance(widget, QComboBox | QTabBar) else reported


def tab_stops(top):
    stops = []
    for _ in top.findChildren(QWidget):
        top.focusNextChild()
        if top.focusWidget() in stops:
            break
        stops.append(top.focusWidget())
    return stops


def is_reached(widget, stops):
    if widget in stops or widget.focusProxy() in stops or not widget.isEnabled():
        return True
    if isinstance(widget, QAbstractButton) and widget.autoExclusive():  # by the arrow keys
        return any(each.parent() is widget.parent() for each in stops)
    return False


class Inspector:
    def __init__(self, user):
        self.user, self.window = user, user.window
        self.faults, self.seen = {}, set()

    @property
    def report(self):
        return "\n".join(f"{place}: {fault}" for fault, place in self.faults.items())

    def look(self, place, top=None):
        """At all that is in `top`, under each of its tabs."""
        top = top or self.window
        self._inspect(place, top)
        for bar in top.findChildren(QTabBar):
            if bar.isVisible() and bar.window() is top:
                for tab in filter(bar.isTabVisible, range(bar.count())):
                    bar.setCurrentIndex(tab)
                    self._inspect(f"{place}, {bar.tabText(tab)}", top)

    def look_and_close(self, place, top):
        self.user.wait(top.isVisible)
        self.look(place, top)
        top.close()
        self.user.activate()

    def look_at_pages(self):
        drawer = self.window.drawer
        for title in drawer.commands:
            drawer.open(title)
            self.look(title)
            if isinstance(page := drawer.page(title), AidPage):
                for name, button in page.buttons.items():
                    button.click()
                    self.look(f"{title}, {name}")
        drawer.open(None)

    def _inspect(self, place, top):
        self.user.settle()
        self.look_at_once(place, top)

    def look_at_once(self, place, top):
        for lazy in top.findChildren(LazyWidget):
            assert not lazy.isVisible() or lazy.content
        self.user.let_it_follow()
        top.activateWindow()
        QApplication.processEvents()
        shown = [w for w in top.findChildren(QWidget) if w.isVisible() and w.window() is top]
        controls, stops = [*filter(is_control, shown)], tab_stops(top)
        assert controls, place
        for control in controls:
            name = name_of(control)
            self.seen.add(name)
            what = f"{type(control).__name__} {name!r} in {type(control.parent()).__name__}"
            if not any(map(str.isalnum, name)):
                self.faults.setdefault(f"{what} has no name", place)
            if not is_reached(control, stops):
                self.faults.setdefault(f"{what} is not reached by Tab", place)


@pytest.fixture
def inspector(user):
    return Inspector(user)


def test_the_panels_pages_and_strips_of_a_drawing(user, more, inspector):
    window, editor = user.window, user.workspace.editor
    user.type(window.data.sample.boxes["size"], "20")
    user.choose(more.class_weights.mode, "Typed by class")
    editor.select(editor.dataset.row_ids[:1])
    for kernel in ("poly", "linear"):
        editor.edit_recipe({"kernel": kernel}, "change the kernel")
        inspector.look(kernel)
    inspector.look_at_pages()
    for name, action in window.teach.actions.items():
        action.trigger()
        inspector.look(name)
        action.trigger()
    assert not inspector.report, inspector.report
    assert len(inspector.seen) > 100


def test_the_panels_pages_and_dialogs_of_a_table(user, more, inspector, tmp_path):
    window, work = user.window, user.workspace
    (path := tmp_path / "table.csv").write_text(TABLE)
    work.opening.open_file(path, preview=True)
    inspector.look_and_close("preview", window.preview)
    work.opening.open_file(path)
    user.settle()
    user.choose(window.data.table.view, "Slice")
    user.press(window.toolbar.button(window.toolbar.unfold))
    user.press(window.data.table.columns)
    inspector.look_and_close("columns", window.data.table.columns.popup)
    work.editor.edit_recipe({"select": 2}, "keep two columns")
    work.editor.edit_validation({"time": "year", "folds": 2}, "change the validation")
    work.tuning.start()
    user.settle()
    window.comparing.start()
    inspector.look_at_pages()
    window.drawer.open("Tune")
    user.press((tune := window.drawer.page("Tune")).configure)
    inspector.look_and_close("options", tune.options)
    window.drawer.open(None)
    exports = window.exports
    for dialog in (exports.figure_dialog, exports.model_dialog, exports.code_dialog):
        dialog.open()
        inspector.look_and_close(dialog.windowTitle(), dialog)
    exports.predict()
    user.name_file(path)
    inspector.look_and_close("predict", exports.match_preview)
    work.opening.shape("depth")
    inspector.look_and_close("cuts", window.preview)
    window.help.manual.open("guide.md")
    inspector.look_and_close("manual", window.help.manual)
    work.editor.add_model(work.editor.recipe)
    for kind in LEARNERS.values():
        work.editor.choose_learner(kind)
        inspector.look_at_once(kind.name, window)
    assert not inspector.report, inspector.report
    assert len(inspector.seen) > 100


def test_a_lesson_as_it_is_read_written_and_presented(user, inspector):
    window, teaching = user.window, user.workspace.teaching
    user.workspace.opening.open_file(shipped_lessons()[2])
    user.settle()
    kinds = {type(step.exercise): n for n, step in enumerate(teaching.course.lesson.steps)}
    for position in kinds.values():
        teaching.go(position)
        inspector.look(f"step {position + 1}")
    window.lessons.present.trigger()
    window.lessons.speaker.notes.trigger()
    inspector.look("presentation")
    window.lessons.present.trigger()
    window.lessons.edit.trigger()
    form = window.arrangement.lesson.editor.exercise
    for kind in range(form.kind.count()):
        form.kind.activated.emit(kind)
        inspector.look(form.kind.itemText(kind))
    assert not inspector.report, inspector.report
    assert {"Check", "Right option", "Tolerance"} <= inspector.seen


def test_an_enlarged_page_takes_the_focus_from_the_canvas_and_gives_it_back(user):
    window = user.window
    window.drawer.open("Rows")
    user.canvas.setFocus()
    user.press(window.drawer.enlarge)
    assert window.focusWidget() is window.drawer.page("Rows")
    user.press(window.drawer.enlarge)
    assert window.focusWidget() is user.canvas
    user.press(window.drawer.enlarge)
    user.keys("Tab")
    assert window.drawer.page("Rows").isAncestorOf(window.focusWidget())
