"""Walks the shipped lessons in the window. claims/lesson_NN.py checks what each step says."""

import importlib
import runpy
from pathlib import Path

import pytest

from svmstudio.core import notation
from svmstudio.gui.lessons.controls import RESULTS, SETTINGS
from svmstudio.learners.svm.compiled.compiler import UNCOMPILED_ROWS
from svmstudio.session.files.catalogue import shipped_lessons
from svmstudio.session.project.file import read_project
from svmstudio.session.text.markdown import render

SCRIPTS = Path(__file__).resolve().parents[2] / "packaging" / "lessons"
each_lesson = pytest.mark.parametrize("path", shipped_lessons(), ids=lambda path: path.stem)


@each_lesson
def test_every_step_shows_what_it_says(user, path):
    claims = importlib.import_module(f"tests.lessons.claims.lesson_{path.name[:2]}").CLAIMS
    user.workspace.opening.open_file(path)
    user.settle()
    course = user.workspace.teaching.course
    steps = course.lesson.steps
    assert [s.title for s in steps if s.title in claims or not s.exercise] == list(claims)
    for position, title in enumerate(step.title for step in steps):
        if position:
            user.canvas.setFocus()
            user.keys("PgDown")
        user.settle()
        assert user.window.arrangement.lesson.card.title.text() == title
        assert course.step.text
        assert course.step.attempt or course.step.exercise
        assert course.step.controls <= {*SETTINGS, *RESULTS, *user.window.teach.actions}
        if title in claims:
            claims[title](user)


@each_lesson
def test_the_file_is_what_its_script_writes(path, monkeypatch):
    monkeypatch.syspath_prepend(SCRIPTS)
    written = runpy.run_path(str(SCRIPTS / f"{path.stem}.py"))["lesson"]()
    shipped = read_project(path).lesson

    def gist(step):
        state = step.state
        words = step.title, step.text, step.attempt, step.controls, step.notes, step.exercise
        return *words, state.document.recipe, state.aids, state.look, state.selection

    assert shipped.title == written.title
    assert list(map(gist, shipped.steps)) == list(map(gist, written.steps))


@each_lesson
@pytest.mark.parametrize("book", notation.TITLES)
def test_every_formula_can_be_typeset(path, book):
    notation.use(book)
    for step in read_project(path).lesson.steps:
        words = [step.text, step.attempt, step.notes]
        if exercise := step.exercise:
            words += [exercise.prompt, exercise.hint, exercise.explanation]
            words += getattr(exercise, "options", ())
        for page in map(render, words):
            assert page.problems == ()
            assert not {"$", "\\"} & set(page.words), page.words


@each_lesson
def test_every_step_is_small_enough_to_do_without_the_compiler(path):
    steps = read_project(path).lesson.steps
    assert max(len(step.state.document.training) for step in steps) <= UNCOMPILED_ROWS


@pytest.mark.parametrize("topic", ["the-dual", "breaking-kernels", "cross-validation"])
def test_the_steps_of_smo_an_indefinite_kernel_and_a_search_do_not_wait(user, uncompiled, topic):
    (path,) = (path for path in shipped_lessons() if topic in path.stem)
    with uncompiled():
        user.workspace.opening.open_file(path)
        user.settle()
        for _ in user.workspace.teaching.course.lesson.steps[1:]:
            user.canvas.setFocus()
            user.keys("PgDown")
            user.settle()
