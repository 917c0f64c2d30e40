"""Keeps each formula in a lesson's words on one line."""

import re
from dataclasses import replace

from svmstudio.workspace.project.snapshot import Lesson

_SPACE_IN_A_FORMULA = re.compile(r" (?=[=≤≥+−×] )|(?<= [=≤≥+−×]) |(?<=\d,) (?=[\d.]+\))")


def unbroken(lesson: Lesson) -> Lesson:
    steps = (replace(s, text=_tied(s.text), attempt=_tied(s.attempt)) for s in lesson.steps)
    return replace(lesson, steps=tuple(steps))


def _tied(text: str) -> str:
    return _SPACE_IN_A_FORMULA.sub("\N{NO-BREAK SPACE}", text)
