"""A shipped lesson's words hold under either notation, since they name no symbol directly."""

import re

import pytest

from svmstudio.core import notation
from svmstudio.session.files.catalogue import shipped_lessons
from svmstudio.session.project.file import read_project

EITHER = re.compile(r"\\either(\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}){2}")
SYMBOL = re.compile(
    r"[ξβε\x08]|\\(xi|beta|(var)?epsilon)\b|(?<![\w\\'’])[wbCM](?![^\W_₀₁₂]|-|\. Forina)"
)


def words_of(step):
    yield from (step.title, step.text, step.attempt)
    if exercise := step.exercise:
        yield from (exercise.prompt, exercise.hint, exercise.explanation)
        yield from getattr(exercise, "options", ())


@pytest.mark.parametrize("path", shipped_lessons(), ids=lambda path: path.stem)
def test_symbols_are_written_as_macros(path):
    lesson = read_project(path).lesson
    texts = [lesson.title, *(text for step in lesson.steps for text in words_of(step))]
    assert not [text for text in texts if SYMBOL.search(EITHER.sub("", text))]
    notation.use("isl")
    assert not [text for text in texts if re.search(r"cost \$?cost", notation.plain(text))]
