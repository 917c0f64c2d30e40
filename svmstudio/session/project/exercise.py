"""What a step can ask of a student. Projects store these as they are, so the names are for good."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

Relation = Literal["==", "!=", "<", "<=", ">", ">="]
Value = bool | float | str
MOST_PARTS = 50  # conditions of a task, or options of a question


class Condition(Struct, frozen=True):
    """`measure` is a name, which is only ever looked up."""

    measure: str
    relation: Relation
    value: Value


class _Exercise(Struct, frozen=True, kw_only=True, tag_field="kind"):
    """Its words are Markdown. The `explanation` is shown once it has been solved."""

    prompt: str = ""
    hint: str = ""
    explanation: str = ""


class TaskExercise(_Exercise, frozen=True, kw_only=True, tag="task"):
    """Solved if all `conditions` hold, and nothing but what is `free` differs from the step."""

    conditions: Annotated[tuple[Condition, ...], Meta(max_length=MOST_PARTS)] = ()
    free: tuple[str, ...] = ()


class ChoiceExercise(_Exercise, frozen=True, kw_only=True, tag="choice"):
    """`answer` is the text of the right one of the `options`."""

    options: Annotated[tuple[str, ...], Meta(max_length=MOST_PARTS)] = ()
    answer: str = ""


class NumberExercise(_Exercise, frozen=True, kw_only=True, tag="number"):
    """Right if it is no further than `tolerance` from the `answer`."""

    answer: float = 0.0
    tolerance: Annotated[float, Meta(ge=0)] = 0.0


Exercise = TaskExercise | ChoiceExercise | NumberExercise
