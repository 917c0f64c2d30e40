"""Walks the shipped lessons in the window. claims/lesson_NN.py checks what each step says."""

import importlib
import runpy
from pathlib import Path

import pytest

from svmstudio.core import notation
from svmstudio.gui.lessons.controls import RESULTS, SETTINGS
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
