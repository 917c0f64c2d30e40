"""The questions about unsaved work, and the keys and clicks that must not edit it."""

import time

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit

from svmstudio.session.document import empty_drawing
from svmstudio.session.project.file import read_project
from tests.gui import test_projects
from tests.gui.test_projects import Answer, answer, edit
from tests.lessons.shipped import lesson_file

another, project = test_projects.another, test_projects.project

TWO_COLUMNS = "a,b,y\n" + "".join(f"{i % 9},{i * i % 7},{'pq'[i % 2]}\n" for i in range(12))


def classes_in(path):
    return len(read_project(path).document.dataset.classes)


def test_quitting_offers_to_save_each_piece_of_work(user, project, tmp_path):
    edit(user)
    user.sample("Blobs")
    edit(user)
    user.keys("Ctrl+N")
    edit(user)
    user.keys("Ctrl+Q")
    assert "'Drawing'" in user.window.project.question.text().splitlines()[0]
    answer(user, Answer.Discard)
    asked = []
    for _ in range(2):
        user.wait(lambda: user.window.project.question)
        asked.append(user.window.project.question.text().splitlines()[0])
        answer(user, Answer.Save)
    assert project.name in asked[0]
    assert "Blobs" in asked[1]
    (dialog,) = (d for d in user.window.findChildren(QFileDialog) if d.isVisible())
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(tmp_path / "blobs"))
    dialog.accept()
    user.wait(lambda: not user.window.isVisible())
    assert (classes_in(project), classes_in(tmp_path / "blobs.svmstudio")) == (3, 4)


def test_cancel_keeps_the_work_on_screen_and_one_answer_discards_all(user, state):
    edit(user)
    user.keys("Ctrl+N")
    edit(user)
    user.workspace.recovery.keep()
    user.settle()
    user.window.close()
    answer(user, Answer.Discard)
    answer(user, Answer.Cancel)
    assert len(user.workspace.saving.unsaved()) == 2
    assert len(list(state.glob("recovery/*.svmstudio"))) == 2
    user.window.close()
    answer(user, Answer.NoToAll)
    assert user.workspace.close(180)
    assert not user.window.isVisible()
    assert not list(state.glob("recovery/*"))


def test_quitting_asks_about_an_export_that_is_unfinished(user, tmp_path):
    def make(task):
        while True:
            task.check()
            time.sleep(0.005)

    user.window.exporting.write(tmp_path / "never.csv", make)
    for choice in (Answer.Cancel, Answer.Abort):
        assert not user.window.close()
        assert user.window.exporting.unfinished
        question = user.window.project.question
        assert "export is not finished" in question.text()
        assert question.defaultButton() is question.button(Answer.Cancel)
        question.button(choice).click()
    assert not user.window.isVisible()


def test_work_that_is_left_at_once_is_copied_and_comes_back_from_the_menu(user, state):
    user.canvas.setFocus()
    user.keys("Shift+C")
    mine = user.workspace.editor.document
    user.keys("Ctrl+N")
    user.wait(lambda: not user.window.project.autosave.isActive())
    user.settle()
    assert [classes_in(copy) for copy in state.glob("recovery/*.svmstudio")] == [3]
    menu = user.window.commands.unsaved
    menu.aboutToShow.emit()
    (entry,) = menu.actions()
    assert entry.text().startswith("Moons (160 points")
    entry.trigger()
    assert user.workspace.editor.document is mine


@pytest.mark.parametrize(("reply", "kept"), [(Answer.Cancel, 3), (Answer.Save, 3), (Answer.Yes, 4)])
def test_the_later_of_two_windows_asks_before_it_saves(
    user, project, another, tmp_path, reply, kept
):
    other = another()
    other.workspace.opening.open_file(project)
    other.settle()
    edit(other)
    other.keys("Ctrl+S")
    other.settle()
    user.activate()
    edit(user)
    edit(user)
    user.keys("Ctrl+S")
    user.settle()
    answer(user, reply)
    if reply == Answer.Save:
        user.name_file(tmp_path / "second")
        assert classes_in(tmp_path / "second.svmstudio") == 4
    user.settle()
    assert (classes_in(project), user.workspace.saving.modified) == (kept, reply == Answer.Cancel)


def test_a_table_opens_with_a_tool_that_changes_nothing(user):
    user.keys("S")
    for _ in range(2):
        user.paste(TWO_COLUMNS)
        assert user.canvas.tool.name == "Select"
        user.click((5.5, 3))
        assert not user.workspace.saving.modified
        user.keys("A")
        user.click((5.5, 3))
        assert len(user.workspace.editor.dataset) == 13
    user.keys("Ctrl+N")
    assert user.canvas.tool.name == "Spray"


@pytest.fixture
def lecturer(user):
    user.workspace.opening.open_file(lesson_file("soft-margin"))
    user.settle()
    user.keys("F5")
    user.activate()
    user.settle()
    return user


@pytest.mark.parametrize("focus", ["canvas", "slider"])
def test_the_keys_of_slides_turn_the_step(lecturer, focus):
    work = lecturer.workspace
    course = work.teaching.course
    for keys in (
        ("Space", "Left"),
        ("Return", "Up"),
        ("Enter", "Left"),
        ("Right", "Up"),
        ("Down",),
    ):
        for key, position in zip(keys, (1, 0), strict=False):
            work.editor.select(work.editor.dataset.row_ids[:1])
            (
                lecturer.canvas if focus == "canvas" else lecturer.window.model.controls["C"].slider
            ).setFocus()
            lecturer.keys(key)
            assert (course.position, work.editor.document) == (position, course.step.state.document)


def test_enter_ends_the_typing_before_it_turns_the_step(lecturer):
    work = lecturer.workspace
    lecturer.keys("Space")
    lecturer.settle()
    lecturer.type(lecturer.window.model.controls["C"].field, "7")
    assert (work.editor.recipe.learner.C, work.teaching.course.position) == (7, 1)
    lecturer.keys("Space")
    assert work.teaching.course.position == 2


def test_a_clicker_edits_nothing_where_there_is_no_lesson(user):
    user.keys("F5")
    user.activate()
    user.canvas.setFocus()
    user.keys("Space", "Return", "Ctrl+A", "Right", "Down")
    assert not user.workspace.saving.modified
    user.keys("Shift+Right")
    assert user.workspace.saving.modified


def test_add_step_takes_a_number_that_is_still_being_typed(user):
    user.window.lessons.new.trigger()
    user.settle()
    field, editor = user.window.model.controls["C"].field, user.window.arrangement.lesson.editor
    field.setFocus()
    field.selectAll()
    QTest.keyClicks(field, "7")
    editor.add.trigger()
    steps = user.workspace.teaching.course.lesson.steps
    assert [step.state.document.recipe.learner.C for step in steps] == [1, 7]


@pytest.mark.parametrize("ask", ["Ctrl+Shift+S", "Ctrl+Q"])
def test_no_file_opens_under_a_dialog_about_the_work_on_screen(user, ask):
    def read(task):
        while True:
            task.check()
            time.sleep(0.005)

    edit(user)
    loading = user.workspace.editor.loading
    loading.start("Reading", read, lambda result: None)
    user.keys(ask)
    assert not loading.running
    QApplication.activeModalWidget().reject()


def test_models_added_to_points_that_a_lesson_has_taken_are_kept(user):
    editor, saving = user.workspace.editor, user.workspace.saving
    edit(user)
    for command in (user.window.lessons.new, user.window.lessons.leave):
        command.trigger()
        user.settle()
    editor.duplicate_model(0)
    editor.open(empty_drawing())
    assert [len(piece.state.document.models) for piece in saving.left_behind] == [1, 2]
