"""Following, making and presenting lessons. tests/lessons checks the shipped ones."""

from dataclasses import replace
from itertools import chain

import numpy as np
import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QMessageBox

from svmstudio.aids.overlays.settings import Overlays
from svmstudio.aids.own_line.settings import OwnLine
from svmstudio.aids.play.settings import Play
from svmstudio.data.samples.shapes import Sample
from svmstudio.gui.lessons.controls import RESULTS, SETTINGS
from svmstudio.session.aids.settings import Aids
from svmstudio.session.document import from_sample
from svmstudio.session.geometry.view import Look
from svmstudio.session.lessons.authoring import as_step
from svmstudio.session.project.file import read_project, write_project
from svmstudio.session.project.snapshot import Lesson, Snapshot, Step


@pytest.fixture
def handout(tmp_path):
    circles = from_sample(Sample("circles", size=40))
    stiff = replace(circles, recipe=circles.recipe.changed(C=0.1))
    states = (
        Snapshot(circles, selection=(3,)),
        Snapshot(
            stiff,
            look=Look(frozenset({"shading"}), ((-9, 9), (-9, 9))),
            aids=Aids(overlays=Overlays(frozenset({"slack"})), page="Rows"),
            pinned=circles,
        ),
        Snapshot(from_sample(Sample("xor", size=40))),
    )
    controls = ({"gamma", "support_vectors"}, {"C", "loss", "slack"}, {"tools", "data"})
    steps = tuple(
        Step(f"Step <b>{number}", "a < b & c", "Drag it.", frozenset(names), as_step(state))
        for number, (names, state) in enumerate(zip(controls, states, strict=True), 1)
    )
    path = tmp_path / "handout.svmstudio"
    write_project(path, replace(states[2], lesson=Lesson("Rings", steps)))
    return path


@pytest.fixture
def student(user, handout):
    user.workspace.opening.open_file(handout)
    user.settle()
    return user


def press(user, *keys):
    user.canvas.setFocus()
    user.keys(*keys)
    user.settle()


def step_title(user):
    return user.window.arrangement.lesson.card.title.text()


def test_a_lesson_opens_at_its_first_step_with_only_that_steps_controls(student):
    window = student.window
    assert step_title(student) == "Step <b>1"
    assert student.workspace.editor.selection.tolist() == [3]
    assert window.model.controls["gamma"].isVisible()
    assert window.result.figures["Support vectors"].isVisible()
    hidden = (
        window.model.controls["C"],
        window.model.controls["kernel"],
        window.data,
        window.result.status,
    )
    assert not any(part.isVisible() for part in hidden)
    window.lessons.all_controls.trigger()
    assert all(part.isVisible() for part in hidden)


def test_a_step_brings_back_its_whole_state(student):
    press(student, "PgDown")
    work, window = student.workspace, student.window
    assert (work.editor.recipe.learner.C, work.aids.pinned.recipe.learner.C) == (0.1, 1.0)
    assert (window.drawer.current, len(work.editor.selection)) == ("Rows", 0)
    assert not student.canvas.layers.shows("shading")
    assert student.canvas.visible.y[1] >= 9
    assert window.model.controls["loss"].isVisible()
    assert not window.model.controls["margin"].isVisible()
    switch = window.arrangement.lesson.switches.boxes["slack"]
    assert switch.isChecked()
    student.press(switch)
    assert not work.aids.chosen[Overlays].shown
    press(student, "PgUp")
    assert (work.aids.chosen, work.aids.pinned, window.drawer.current) == (Aids(), None, None)


def test_one_key_resets_a_step(student):
    before = student.points
    student.drag(before[0], before[0] + 0.8)
    assert not np.array_equal(student.points, before)
    assert student.workspace.saving.modified
    press(student, "Home")
    assert not student.workspace.saving.modified
    assert np.array_equal(student.points, before)
    press(student, "Ctrl+Z")
    assert not np.array_equal(student.points, before)


def test_undo_takes_the_words_back_with_the_picture(student):
    press(student, "PgDown", "PgDown", "PgDown")
    assert step_title(student) == "Step <b>3"
    press(student, "Ctrl+Z")
    assert (step_title(student), student.window.drawer.current) == ("Step <b>2", "Rows")


def test_leaving_brings_back_unsaved_work_however_long_the_lesson_was(user, handout):
    work = user.workspace
    user.click((0, 1.5))
    mine = work.editor.document
    work.opening.open_file(handout)
    user.settle()
    for count in range(210):
        work.editor.edit_recipe({"C": 2.0 + count}, "change C")
    press(user, "PgDown")
    assert [piece.title for piece in work.saving.left_behind] == ["Moons"]
    user.window.lessons.leave.trigger()
    user.settle()
    assert (work.editor.document, work.saving.modified, work.teaching.course) == (mine, True, None)
    assert user.window.model.controls["C"].isVisible()
    assert not user.window.arrangement.lesson.isVisible()
    press(user, "Ctrl+Z")
    assert step_title(user) == "Step <b>2"


def test_a_student_saves_and_goes_on_where_they_were(student, handout):
    press(student, "PgDown")
    student.workspace.editor.edit_recipe({"C": 7.0}, "change C")
    press(student, "Ctrl+S")
    student.workspace.opening.open_file(handout)
    student.settle()
    assert (step_title(student), student.workspace.editor.recipe.learner.C) == ("Step <b>2", 7.0)
    press(student, "Home")
    assert student.workspace.editor.recipe.learner.C == 0.1


def test_a_lecturer_makes_a_lesson_and_hands_it_out(user, tmp_path):
    window, work = user.window, user.workspace
    window.lessons.new.trigger()
    editor = window.arrangement.lesson.editor
    user.type(editor.lesson_title, "Mine")
    user.type(editor.title, "Moons")
    QTest.keyClicks(editor.text, "Two arcs.")
    QTest.keyClicks(editor.attempt, "Slide C.")
    editor.controls["slack"].trigger()
    user.paste("a,b,y\n" + "".join(f"{i % 9},{i * i % 7},{'pq'[i % 2]}\n" for i in range(12)))
    editor.add.trigger()
    user.type(editor.title, "A table")
    user.type(window.model.controls["C"].field, "5")
    assert "Changed" in editor.state.text()
    editor.keep.trigger()
    assert "Changed" not in editor.state.text()
    editor.up.trigger()
    editor.remove.trigger()
    assert editor.steps.count() == 1
    editor.undo.trigger()
    editor.steps.setCurrentRow(1)
    assert (work.editor.document.source.title, work.saving.modified) == ("Moons", True)
    editor.save.trigger()
    user.name_file(tmp_path / "mine")
    assert (work.saving.modified, work.saving.left_behind) == (False, [])

    saved = read_project(tmp_path / "mine.svmstudio")
    table, moons = saved.lesson.steps
    assert (saved.lesson.title, saved.position) == ("Mine", None)
    assert (table.title, table.state.document.recipe.learner.C) == ("A table", 5)
    assert table.state.document.dataset.classes == ("p", "q")
    assert (moons.title, moons.text, moons.attempt) == ("Moons", "Two arcs.", "Slide C.")
    assert "slack" in moons.controls


def test_an_unsaved_lesson_is_kept_when_another_opens(user, handout):
    window = user.window
    window.lessons.new.trigger()
    user.type(window.arrangement.lesson.editor.lesson_title, "Half done")
    user.workspace.opening.open_file(handout)
    user.settle()
    window.close()
    assert "Half done" in window.project.question.text()
    window.project.question.reject()
    window.lessons.menu.aboutToShow.emit()
    next(a for a in window.lessons.menu.actions() if a.text() == "Unsaved: Half done").trigger()
    assert window.arrangement.lesson.editor.lesson_title.text() == "Half done"


def test_a_presentation_is_large_and_bare_and_opens_no_dialog(student):
    window = student.window
    height = window.model.controls["gamma"].title.fontMetrics().height()
    press(student, "F5")
    student.activate()
    assert window.isFullScreen()
    assert window.model.controls["gamma"].title.fontMetrics().height() > height
    bars = (window.menuBar(), window.toolbar, window.drawer.tabs["Tune"])
    assert not any(bar.isVisible() for bar in bars)
    press(student, "Ctrl+O", "Ctrl+Shift+S", "Ctrl+E", "Ctrl+V", "Ctrl+I")
    assert [w for w in QApplication.topLevelWidgets() if w.isVisible()] == [window]
    press(student, "Del")
    assert len(student.workspace.editor.dataset) == 39
    window.model.controls["gamma"].slider.setFocus()
    student.keys("PgDown", "PgDown")
    assert step_title(student) == "Step <b>3"
    assert window.toolbar.isVisible()
    press(student, "Esc")
    assert not window.isFullScreen()
    assert all(bar.isVisible() for bar in bars)
    assert window.model.controls["gamma"].title.fontMetrics().height() == height
    assert window.commands.open.isEnabled()


@pytest.mark.parametrize("is_open_before", [False, True])
def test_a_preview_waits_for_the_end_of_a_presentation(user, tmp_path, is_open_before):
    (path := tmp_path / "few.csv").write_text("a,kind\n1,p\n2,q\n3,p\n4,q\n")
    user.workspace.opening.open_file(path, preview=True)
    if is_open_before:
        user.settle()
    assert user.window.preview.isVisible() == is_open_before
    for presenting in (True, False):
        user.window.lessons.present.trigger()
        user.settle()
        assert user.window.preview.isVisible() != presenting
        assert ("preview opens once" in user.messages) == presenting
    user.press(user.window.preview.open_button)
    user.settle()
    assert user.workspace.editor.document.source.title == "few.csv"


def test_the_columns_lie_side_by_side_at_their_widths_whatever_came_before(student):
    lessons, arrangement = student.window.lessons, student.window.arrangement
    edit, present, leave = lessons.edit, lessons.present, lessons.leave
    for command in (edit, present, present, edit, present, present, leave, lessons.new, leave):
        command.trigger()
        student.settle()
        parts = [part for part in map(arrangement.widget, range(3)) if part.isVisible()]
        starts = [0, *(part.x() + part.width() + arrangement.handleWidth() for part in parts)]
        assert [part.x() for part in parts] == starts[:-1]
        assert all(part.width() >= part.minimumWidth() for part in parts)


def test_the_editor_has_one_row_of_the_lessons_buttons(student):
    def shown():
        buttons = student.window.arrangement.lesson.navigation.findChildren(QAbstractButton)
        return [button.text() for button in buttons if button.isVisible()]

    assert shown() == ["Back", "Reset", "Steps", "Next", "All controls", "Edit", "Leave"]
    student.window.lessons.edit.trigger()
    assert shown() == ["Reset", "Edit", "Leave"]


def test_the_whole_key_fits_beside_the_editor(user):
    user.window.lessons.new.trigger()
    user.settle()
    legend = user.window.stage.legend
    assert [*chain(*legend.arranged())] == [*chain(*legend.rows)]


def test_any_work_can_be_presented(user):
    press(user, "F5")
    assert user.window.model.controls["C"].isVisible()
    assert user.window.result.status.isVisible()
    user.activate()
    press(user, "F5")
    assert user.window.data.isVisible()


def test_controls_have_one_name_each(user):
    names = [*SETTINGS, *RESULTS, *user.window.teach.actions]
    assert len(set(names)) == len(names)


def test_the_result_panel_does_not_give_the_best_line_away(user):
    width = user.figure("Margin width")
    user.window.teach.actions["own_line"].trigger()
    assert user.figure("Margin width") == "?"
    user.workspace.aids.adjust(OwnLine, revealed=True)
    assert user.figure("Margin width") == width


def copies(user, state):
    user.workspace.recovery.keep()
    user.settle()
    return [read_project(path) for path in (state / "recovery").glob("*.svmstudio")]


def test_a_crash_during_a_lesson_takes_neither_earlier_work_nor_an_unsaved_lesson(
    user, handout, state
):
    user.window.lessons.new.trigger()
    user.window.arrangement.lesson.editor.add.trigger()
    user.window.lessons.leave.trigger()
    user.settle()
    user.click((0, 1.5))
    user.workspace.opening.open_file(handout)
    user.settle()
    work, lesson = sorted(copies(user, state), key=lambda copy: copy.lesson is not None)
    assert (len(work.document.dataset), len(lesson.lesson.steps)) == (161, 2)
    user.workspace.restore(lesson, None)
    course = user.workspace.teaching.course
    assert (course.position, course.editing, course.modified) == (1, True, True)


def test_a_table_opened_while_following_is_not_saved_into_the_handout(student):
    student.paste("a,b,y\n" + "".join(f"{i % 9},{i * i % 7},{'pq'[i % 2]}\n" for i in range(12)))
    work = student.workspace
    assert (work.teaching.course, work.saving.path, work.saving.snapshot().lesson) == (None,) * 3


def test_a_lesson_that_undo_came_back_to_can_be_left_again(user, handout):
    mine = user.workspace.editor.document
    user.workspace.opening.open_file(handout)
    user.settle()
    user.window.lessons.leave.trigger()
    press(user, "Ctrl+Z")
    assert user.workspace.editor.selection.tolist() == [3]
    user.window.lessons.leave.trigger()
    assert user.workspace.editor.document == mine


def test_the_editor_undoes_one_field_at_a_time_and_redoes_it(user):
    user.window.lessons.new.trigger()
    editor = user.window.arrangement.lesson.editor
    QTest.keyClicks(editor.text, "Words.")
    QTest.keyClicks(editor.attempt, "Try.")
    editor.undo.trigger()
    assert (editor.text.toPlainText(), editor.attempt.toPlainText()) == ("Words.", "")
    assert "Undo: edit the text of step 1." in editor.undo.toolTip()
    assert "Redo: edit the attempt of step 1." in editor.redo.toolTip()
    editor.redo.trigger()
    assert editor.attempt.toPlainText() == "Try."


def test_the_editor_sees_that_a_hidden_layer_changes_the_picture(user):
    user.window.lessons.new.trigger()
    user.settle()
    state = user.window.arrangement.lesson.editor.state
    assert state.text() == "The step has this picture."
    user.window.stage.toggle_layer("margins")
    assert state.text().startswith("Changed")


def test_saving_a_lesson_asks_about_a_picture_that_was_not_kept(student, handout):
    student.window.lessons.edit.trigger()
    student.workspace.editor.edit_recipe({"C": 7.0}, "change C")
    student.window.project.save()
    keep = student.window.project.question.button(QMessageBox.StandardButton.Yes)
    assert keep.text() == "&Keep and save"
    student.press(keep)
    student.settle()
    assert read_project(handout).lesson.steps[0].state.document.recipe.learner.C == 7


def test_a_clicker_never_moves_the_control_that_has_the_focus(student):
    gamma = student.window.model.controls["gamma"]
    gamma.slider.setFocus()
    student.keys("PgUp")
    assert student.workspace.editor.recipe.learner.gamma == 1
    student.type(gamma.field, "3")
    student.keys("Home")
    assert student.workspace.editor.recipe.learner.gamma == 1


def test_stacked_aids_do_not_enlarge_the_window(user):
    size = user.window.size()
    user.window.drawer.open("Feature space")
    for name in ("slack", "normal", "alpha", "pin", "own_line", "play_C"):
        user.window.teach.actions[name].trigger()
    user.workspace.aids.choose(play=Play("smo"))
    user.settle()
    assert user.window.size() == size


def test_the_menu_has_every_lesson_once_and_fits_a_small_screen(user):
    menu = user.window.lessons.menu
    for _ in range(2):
        menu.aboutToShow.emit()
    listed = [a for top in menu.actions() for a in (top.menu().actions() if top.menu() else [top])]
    numbered = [action.text() for action in listed if action.text()[:1].isdigit()]
    assert numbered == [" ".join(title.split()) for title, _ in user.window.lessons.shipped()]
    assert menu.sizeHint().height() < 600
