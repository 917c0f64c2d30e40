"""Whether a response solves an exercise. The window and the marking of files both ask here."""

import math
import operator
from collections.abc import Iterator
from dataclasses import replace
from numbers import Real
from typing import Any, NamedTuple

from svmstudio.core.errors import SVMStudioError
from svmstudio.core.notation import plain
from svmstudio.core.phrases import listing, quote
from svmstudio.core.tasks import Task
from svmstudio.session.exercises.changes import (
    ANY_SETTING,
    EDITS,
    forbidden_change,
    on_the_steps_terms,
)
from svmstudio.session.exercises.measure import Measure, Work
from svmstudio.session.exercises.measures import declared_measures, model_settings
from svmstudio.session.project.exercise import (
    ChoiceExercise,
    Condition,
    Exercise,
    NumberExercise,
    TaskExercise,
)
from svmstudio.session.project.snapshot import Response, Snapshot, Step

_RELATIONS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
# Numbers this close are equal: 1.6 − 1.5 is more than 0.1 in floating point.
_ROUNDING = 1e-9


class Result(NamedTuple):
    """`reason` tells what was found wanting, but not what would be right."""

    solved: bool
    reason: str = ""


def check(step: Step, response: Response, task: Task) -> Result:
    """Raises SVMStudioError if the exercise itself is at fault. `response.solved` is not read."""
    exercise, given = step.exercise, response.given
    assert exercise is not None
    if fault := fault_of(exercise):
        raise SVMStudioError(f"This exercise cannot be checked. {fault}")
    if isinstance(exercise, ChoiceExercise):
        return Result(given == exercise.answer)
    if isinstance(exercise, NumberExercise):
        off = abs(given - exercise.answer) if isinstance(given, float) else math.inf
        return Result(off <= exercise.tolerance * (1 + _ROUNDING))
    return _check_task(exercise, step.state, response.work or step.state, task)


def fault_of(exercise: Exercise) -> str | None:
    """Why nobody could solve it, or why this version cannot tell."""
    return next(_faults(exercise), None)


def _faults(exercise: Exercise) -> Iterator[str]:
    if isinstance(exercise, ChoiceExercise):
        if len(set(exercise.options)) < max(len(exercise.options), 2):
            yield "It needs two or more options that all differ."
        if exercise.answer not in exercise.options:
            yield "None of its options is marked as the right one."
    elif isinstance(exercise, TaskExercise):
        if not exercise.conditions:
            yield "It has no condition."
        for condition in exercise.conditions:
            yield from _faults_of_condition(condition)
        for name in sorted(set(exercise.free) - {*EDITS, ANY_SETTING, *model_settings()}):
            yield f"It lets the student change {quote(name)}, which this version does not know."


def _faults_of_condition(condition: Condition) -> Iterator[str]:
    name, value = condition.measure, condition.value
    if (measure := declared_measures().get(name)) is None:
        yield f"It asks about {quote(name)}, which this version of SVM Studio does not know."
        return
    title = plain(measure.title)
    if measure.is_number:
        if isinstance(value, bool | str):
            yield f"“{title}” must be compared with a number."
    elif condition.relation not in ("==", "!="):
        yield f"“{title}” is no number, so it cannot be more or less than another."
    elif not isinstance(value, measure.kind):
        yield f"“{title}” is {'yes or no' if measure.kind is bool else 'a word'}."
    elif measure.choices and value not in measure.choices:
        yield f"“{title}” is one of {listing(measure.choices)}."


def _check_task(exercise: TaskExercise, given: Snapshot, theirs: Snapshot, task: Task) -> Result:
    if change := forbidden_change(given.document, theirs.document, exercise.free):
        return Result(False, f"{change} Undo that, or reset the step.")
    work = Work(replace(theirs, document=on_the_steps_terms(given.document, theirs.document)), task)
    unmet = {}
    for condition in exercise.conditions:
        measure = declared_measures()[condition.measure]
        title = plain(measure.title)
        try:
            value = measure.read(work)
        except SVMStudioError as error:
            return Result(False, str(error))
        if not _holds(bool(value) if measure.kind is bool else value, condition):
            unmet[title] = f"{title}: {_text(value, measure)}."
    return Result(not unmet, " ".join(unmet.values()))


def _holds(value: Any, condition: Condition) -> bool:
    wanted = condition.value
    if not isinstance(wanted, bool | str):
        if not isinstance(value, Real):  # such as a γ of "scale"
            return condition.relation == "!="
        if math.isclose(value, wanted, rel_tol=_ROUNDING):
            value = wanted
    return bool(_RELATIONS[condition.relation](value, wanted))


def _text(value: object, measure: Measure) -> str:
    if measure.is_share:
        return f"{value:.1%}"
    if measure.kind is bool:
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.4g}".replace("inf", "∞").replace("-", "−")
    return "none" if value is None else str(value)
