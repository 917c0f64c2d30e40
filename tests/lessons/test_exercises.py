"""Solves and fails every shipped exercise in the window, as claims/lesson_NN.py says how.

Its EXERCISES has, by the step's title, a task's (solve, fail), or what works out a question's
answer: the number, or the place of the option. Each is a function of the user.
"""

import importlib

import pytest

from svmstudio.session.files.catalogue import shipped_lessons
from svmstudio.session.project.exercise import ChoiceExercise, TaskExercise
from svmstudio.session.project.file import read_project

FEWEST_EXERCISES = 2
each_lesson = pytest.mark.parametrize("path", shipped_lessons(), ids=lambda path: path.stem)


def is_solved(user, given=None):
    user.settle()
    user.workspace.answering.submit(given)
    user.settle()
    return user.workspace.answering.response.solved


def try_task(user, solve, fail):
    assert not is_solved(user), "It is solved as it opens."
    fail(user)
    assert not is_solved(user)
    user.workspace.teaching.reset()
    user.settle()
    solve(user)
    assert is_solved(user), user.workspace.answering.response.reason


def try_question(user, exercise, answer):
    if isinstance(exercise, ChoiceExercise):
        right = [place for place, text in enumerate(exercise.options) if is_solved(user, text)]
        assert right == [answer]
    else:
        off = 2 * exercise.tolerance + 0.01 * (abs(answer) or 1)
        assert [is_solved(user, float(answer + by)) for by in (-off, 0, off)] == [0, 1, 0]


@each_lesson
def test_a_lesson_has_exercises_with_hints_and_explanations(path):
    exercises = [step.exercise for step in read_project(path).lesson.steps if step.exercise]
    assert len(exercises) >= FEWEST_EXERCISES
    assert all(each.prompt and each.hint and each.explanation for each in exercises)


@each_lesson
def test_every_exercise_is_solved_and_failed(user, path):
    claims = importlib.import_module(f"tests.lessons.claims.lesson_{path.name[:2]}")
    ways, teaching = getattr(claims, "EXERCISES", {}), user.workspace.teaching
    user.workspace.opening.open_file(path)
    user.settle()
    steps = {at: step for at, step in enumerate(teaching.course.lesson.steps) if step.exercise}
    assert [step.title for step in steps.values()] == list(ways)
    for position, step in steps.items():
        teaching.go(position)
        user.settle()
        if isinstance(step.exercise, TaskExercise):
            try_task(user, *ways[step.title])
        else:
            try_question(user, step.exercise, ways[step.title](user))
