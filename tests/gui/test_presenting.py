"""What a speaker has: the list of steps, notes, a pen and a pointer, and the size of the text."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

from svmstudio.aids.lift.settings import LiftChoices
from svmstudio.data.samples.shapes import Sample
from svmstudio.gui.lessons import column as column_module
from svmstudio.gui.lessons.notes import other_screen
from svmstudio.session.document import from_sample
from svmstudio.session.lessons.authoring import as_step
from svmstudio.session.project.file import write_project
from svmstudio.session.project.snapshot import Lesson, Snapshot, Step


@pytest.fixture
def column(user, tmp_path):
    state = Snapshot(from_sample(Sample("circles", size=40)))
    steps = [
        Step(title, f"**Mind** $x^{n}$.", "", frozenset(), as_step(state), f"Say $y_{n}$.", n < 3)
        for n, title in enumerate(("One", "R & D", "Plain"), 1)
    ]
    write_project(tmp_path / "talk.svmstudio", replace(state, lesson=Lesson("Talk", tuple(steps))))
    user.workspace.opening.open_file(tmp_path / "talk.svmstudio")
    user.settle()
    return user.window.arrangement.lesson


def press(user, *keys):
    for key in keys:
        user.activate()
        user.canvas.setFocus()
        user.keys(key)
        user.settle()


def test_the_next_step_is_typeset_ahead_and_a_plain_one_shows_as_typed(user, column):
    assert column.card.text.words == "Mind x^1."
    user.window.lessons.forward.trigger()
    assert column.card.text.words == "Mind x^2."
    user.window.lessons.forward.trigger()
    assert column.card.text.words == "**Mind** $x^3$."


def test_the_list_jumps_to_a_step(user, column):
    press(user, "F5", "G")
    steps = column.navigation.steps
    assert [action.text() for action in steps.actions()] == ["&1. One", "&2. R && D", "&3. Plain"]
    assert steps.activeAction().text() == "&1. One"
    QTest.keyClick(steps, Qt.Key.Key_3)
    assert column.card.title.text() == "Plain"


def test_notes_show_only_when_asked_for_and_go_with_the_presentation(user, column):
    press(user, "N", "F5")
    assert "notes" not in vars(column)
    press(user, "N", "Space")
    assert column.notes.isVisible()
    assert column.notes.text.words == "Say y_2."
    press(user, "Esc", "F5")
    assert not column.notes.isVisible()


def test_with_another_screen_the_audience_never_sees_the_notes(user, column, monkeypatch):
    assert other_screen(user.window.screen()) is None
    monkeypatch.setattr(column_module, "other_screen", lambda own: own)
    press(user, "F5", "N", "Space")
    notes = column.notes_window
    assert "notes" not in vars(column)
    assert notes.isWindow()
    assert notes.isVisible()
    said = notes.heading.text(), notes.text.words, notes.following.text()
    assert said == ("2 of 3: R & D", "Say y_2.", "Next: Plain")
    notes.close()
    assert not user.window.lessons.speaker.notes.isChecked()


def test_the_pen_draws_over_the_picture_and_leaves_the_work_alone(user, column):
    window, ink = user.window, column.ink
    press(user, "F5", "Ctrl+P")
    points = user.points
    start = user.canvas.viewport().mapTo(window, user.pixel(points[0]))
    assert window.childAt(start) is ink
    forward = column.navigation.turning.buttons[window.lessons.forward]
    assert window.childAt(forward.mapTo(window, forward.rect().center())) is forward
    user.drag_on(ink, start, start + QPoint(60, 0))
    assert np.array_equal(user.points, points)

    def is_inked():
        return window.grab().toImage().pixelColor(start + QPoint(30, 0)).name() == "#eb1fa0"

    press(user, "Esc")
    assert window.isFullScreen()
    assert window.childAt(start) is not ink
    assert is_inked()
    press(user, "Space")
    assert not is_inked()
    press(user, "Left")
    assert is_inked()
    press(user, "W")
    assert not is_inked()


def test_the_pointer_gives_way_to_the_pen_and_ends_with_the_presentation(user):
    press(user, "F5", "Ctrl+L")
    assert QGuiApplication.overrideCursor().pixmap().width() > 24
    press(user, "Ctrl+P")
    assert QGuiApplication.overrideCursor() is None
    press(user, "Ctrl+L", "F5")
    assert QGuiApplication.overrideCursor() is None
    assert not user.window.arrangement.lesson.ink.isVisible()


def test_keys_change_the_size_of_the_text(user, column):
    def height():
        return column.card.text.heightForWidth(400)

    usual = height()
    press(user, "F5")
    presented = height()
    press(user, "+", "=")
    assert height() > presented
    press(user, "-", "-")
    assert height() == presented
    press(user, "+", "Esc")
    assert height() == usual


def test_more_does_not_hide_the_result(user):
    window = user.window
    press(user, "F5")
    user.press(window.model.unfold)
    user.wait(lambda: not window.model.more.visibleRegion().isEmpty())
    for part in (window.result.score, window.result.figures["Support vectors"]):
        assert part.visibleRegion().boundingRect() == QRect(QPoint(), part.size())


def test_the_editor_shows_the_result_and_what_is_wrong_as_one_types(user):
    user.window.lessons.new.trigger()
    column = user.window.arrangement.lesson
    column.editor.text.setFocus()
    QTest.keyClicks(column.editor.text, r"*So* $\alph$")
    user.settle()
    preview = column.preview
    assert preview.text.words == r"So $\alph$"
    assert r"\alph is not a known command" in preview.problems.text()
    QTest.keyClick(column.editor.text, Qt.Key.Key_Left)
    QTest.keyClicks(column.editor.text, "a")
    user.settle()
    assert (preview.text.words, preview.problems.isVisible()) == ("So α", False)
    user.canvas.setFocus()
    assert not preview.isVisible()


def test_beside_a_tall_page_the_canvas_keeps_its_share(user, column):
    user.workspace.editor.edit_recipe({"kernel": "features(x1, x2, x1^2 + x2^2)"}, "")
    user.workspace.aids.choose(page="Feature space", lift=LiftChoices())
    user.settle()

    def share():
        return user.window.stage.width() / (user.window.width() - column.width())

    before = share()
    user.window.resize(user.window.width() + 240, user.window.height())
    user.settle()
    assert 0.35 < before < 0.5
    assert share() == pytest.approx(before, abs=0.02)
