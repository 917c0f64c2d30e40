"""Answering, building and marking exercises in the window."""

import csv
from dataclasses import replace

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QMessageBox

from svmstudio.gui.widgets.typed_number import number_in
from svmstudio.session.project.exercise import (
    ChoiceExercise,
    Condition,
    NumberExercise,
    TaskExercise,
)
from svmstudio.session.project.file import read_project, write_project
from svmstudio.session.project.snapshot import Lesson, Response
from tests.session.test_exercises import HANDOUT, LESSON, TWO, step, task


def follow(user, tmp_path, *exercises):
    steps = tuple(replace(step(each), controls=frozenset({"C"})) for each in exercises)
    write_project(path := tmp_path / "own.svmstudio", replace(HANDOUT, lesson=Lesson("L", steps)))
    user.workspace.opening.open_file(path)
    user.settle()
    user.workspace.teaching.go(0)
    user.settle()
    return user.window.arrangement.lesson.exercise


def press(user, button):
    user.press(button)
    user.settle()


def test_a_step_that_hides_notices_tells_of_an_export_and_leaving_focuses_the_canvas(
    user, tmp_path
):
    box = follow(user, tmp_path, TWO)
    user.window.exports.save_points()
    user.name_file(tmp_path / "points.csv")
    assert "Wrote 'points.csv'" in user.messages
    box.check.setFocus()
    user.window.lessons.leave.trigger()
    user.settle()
    assert user.window.focusWidget() is user.canvas


def test_a_student_answers_each_kind(user, tmp_path):
    words = {"hint": "Think.", "explanation": "*So* it is."}
    choice = ChoiceExercise(options=("up", "<b>down"), answer="<b>down", **words)
    unknown = task("fog", "==", 1.0)
    box = follow(user, tmp_path, TWO, choice, NumberExercise(answer=0.5), unknown, None)
    go = user.workspace.teaching.go

    press(user, box.check)
    assert (box.verdict.text(), box.hint.isVisible()) == ("Not yet. Support vectors: 6.", False)
    user.type(user.window.model.controls["C"].field, "10")
    assert not box.verdict.isVisible()
    press(user, box.check)
    assert box.heading.text().startswith("Solved")

    go(1)
    press(user, box.check)
    assert box.verdict.text() == "Choose an answer first."
    for button in (box.options[0].button, box.check, box.hint):
        press(user, button)
    assert (box.verdict.text(), box.aside.words) == ("Not yet.", "Think.")
    assert box.options[1].button.accessibleName() == "<b>down"
    for button in (box.options[1].label, box.check):
        press(user, button)
    assert box.aside.words == "So it is."

    go(2)
    user.type(box.number, "half")
    assert box.verdict.text().startswith("Type a number")
    user.type(box.number, "1/2")
    go(1)
    assert box.options[1].button.isChecked()
    press(user, box.again)
    assert not box.options[1].button.isChecked()
    assert not box.aside.isVisible()
    assert user.workspace.saving.snapshot().responses.keys() == {0, 2}

    go(3)
    press(user, box.check)
    assert "'fog', which this version" in box.verdict.text()
    go(4)
    assert not box.isVisible()


def test_closing_from_the_editor_still_saves_the_answers(user, tmp_path):
    box = follow(user, tmp_path, NumberExercise(answer=2.0))
    user.type(box.number, "2")
    user.window.lessons.edit.trigger()
    user.window.close()
    press(user, user.window.project.question.button(QMessageBox.StandardButton.Save))
    assert read_project(tmp_path / "own.svmstudio").responses[0].given == 2


def test_a_lecturer_builds_each_kind(user):
    user.window.lessons.new.trigger()
    editor, course = user.window.arrangement.lesson.editor, user.workspace.teaching.course
    form = editor.exercise
    QTest.keyClicks(editor.notes, "Slowly.")
    QTest.keyClicks(editor.demo, "press")
    assert "cannot 'press'" in editor.demo_fault.text()
    QTest.keyClicks(editor.demo, " Delete")
    assert (user.workspace.teaching.course.step.demo, editor.demo_fault.text()) == (
        "press Delete",
        "",
    )
    editor.tabs.setCurrentIndex(1)
    user.choose(form.kind, "A task in the picture")
    assert form.remark.text() == "It has no condition."
    QTest.keyClicks(form.words["prompt"], "Go.")
    press(user, form.conditions.add)
    (row,) = form.conditions.rows
    user.choose(row.measure, "Points")
    user.choose(row.relation, "≥")
    user.type(row.value, "160")
    form.conditions.free["add"].trigger()
    made = TaskExercise(prompt="Go.", conditions=(Condition("points", ">=", 160),), free=("add",))
    assert (course.step.exercise, course.step.notes) == (made, "Slowly.")
    press(user, form.try_out)
    assert (form.remark.text(), course.responses) == ("This picture solves it.", {})

    user.choose(form.kind, "A question about a number")
    user.type(form.numbers["answer"], "-0,25")
    user.type(form.numbers["tolerance"], "1e-2")
    assert course.step.exercise == NumberExercise(prompt="Go.", answer=-0.25, tolerance=0.01)
    for _ in range(3):
        editor.undo.trigger()
    assert course.step.exercise == made

    user.choose(form.kind, "A question with options")
    form.options.setPlainText("yes\n\nno")
    user.choose(form.right, "no")
    form.options.setPlainText("yes\nnever")
    assert (course.step.exercise.answer, form.remark.text()) == ("never", "")


def test_the_lessons_menu_marks_a_folder(user, tmp_path):
    (folder := tmp_path / "in").mkdir()
    write_project(folder / "ann.svmstudio", replace(HANDOUT, responses={3: Response(1.5)}))
    write_project(own := tmp_path / "own.svmstudio", HANDOUT)
    assert not user.window.lessons.mark.isEnabled()
    for lesson, said in ((folder / "ann.svmstudio", "Open your own copy"), (own, "Marked 1 file.")):
        user.workspace.restore(replace(read_project(lesson), position=0), lesson)
        user.window.lessons.mark.trigger()
        user.name_file(folder)
        user.wait(lambda: any(d.isVisible() for d in user.window.findChildren(QFileDialog)))
        user.name_file(tmp_path / "marks.csv")
        assert said in user.window.lessons.marking.outcome.text()
        user.window.lessons.marking.accept()
    _, row = csv.reader((tmp_path / "marks.csv").read_text().splitlines())
    assert row[:3] == ["ann.svmstudio", "1", str(len(LESSON.steps) - 1)]


@pytest.mark.parametrize("text", ["", "1/0", "nan", "inf", "1/2/3", "1e999", "__import__"])
def test_only_finite_numbers_are_taken(text):
    assert number_in(text) is None


def test_a_new_step_does_not_take_the_solution_that_its_author_tries(user):
    user.window.lessons.new.trigger()
    editor, course = user.window.arrangement.lesson.editor, user.workspace.teaching.course
    editor.add.trigger()
    editor.tabs.setCurrentIndex(1)
    cost = user.window.model.controls["C"].field
    user.type(cost, "2")
    user.choose(editor.exercise.kind, "A task in the picture")
    press(user, editor.exercise.conditions.add)
    user.type(cost, "100")
    user.window.lessons.edit.trigger()
    assert course.step.state.document.recipe.learner.C == 2
    assert len(course.step.exercise.conditions) == 1


def test_a_steps_axis_names_are_shown_as_typed_until_the_lesson_is_left(user, tmp_path):
    follow(user, tmp_path, None)
    user.window.lessons.edit.trigger()
    axis = user.canvas.axis("bottom")
    QTest.keyClicks(user.window.arrangement.lesson.editor.axis_names[0], "<b>age")
    user.settle()
    assert axis.label.toPlainText().strip() == "<b>age"
    write_project(path := tmp_path / "named.svmstudio", user.workspace.saving.snapshot())
    assert read_project(path).lesson.steps[0].axis_names == ("<b>age", "")
    user.workspace.teaching.leave()
    user.settle()
    assert axis.label.toPlainText().strip() == "x1"
