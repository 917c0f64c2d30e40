"""Short ways to write a lesson's data and steps."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import starmap
from typing import Any

import msgspec
import numpy as np

from svmstudio.aids.overlays.settings import Overlay, Overlays
from svmstudio.data.samples.shapes import Sample
from svmstudio.data.table.dataset import Dataset
from svmstudio.data.table.edits import CLASS_LETTERS
from svmstudio.learners.learner import Learner
from svmstudio.session.aids.settings import Aids
from svmstudio.session.document import DRAWING_RECIPE, Document, Source, from_sample
from svmstudio.session.geometry.view import Layer, Look, Range
from svmstudio.session.lessons.authoring import as_step
from svmstudio.session.model_list import ListedModel, ModelList
from svmstudio.session.project.exercise import (
    ChoiceExercise,
    Condition,
    Exercise,
    NumberExercise,
    TaskExercise,
)
from svmstudio.session.project.snapshot import Search, Snapshot, Step

Place = tuple[float, float]


def drawing(*classes: Sequence[Place], **recipe: Any) -> Document:
    """The points of class A, of class B and so on. Their row ids count from 0 in that order."""
    labels = np.repeat(np.arange(len(classes)), [len(points) for points in classes])
    points = np.array([point for points in classes for point in points], float)
    dataset = Dataset.from_points(points, labels, CLASS_LETTERS[: len(classes)])
    return Document(dataset, DRAWING_RECIPE.changed(**recipe), Source("Drawing"))


def sample(shape: Sample, **recipe: Any) -> Document:
    return with_model(from_sample(shape), **recipe)


def with_model(document: Document, **recipe: Any) -> Document:
    return replace(document, recipe=document.recipe.changed(**recipe))


def side_by_side(document: Document, *models: dict[str, Any] | Learner) -> Document:
    """Each is another classifier, or changes to the Document's. The first is the chosen one."""
    recipes = [
        document.recipe.changed(**each if isinstance(each, dict) else {"learner": each})
        for each in models
    ]
    return document.with_models(ModelList(tuple(starmap(ListedModel, enumerate(recipes)))))


def step(
    title: str,
    text: str,
    attempt: str,
    document: Document,
    *,
    controls: str = "",
    overlays: Iterable[Overlay] | Overlays = (),
    hidden: Iterable[Layer] = (),
    ranges: tuple[Range, Range] | None = None,
    selection: Iterable[int] = (),
    pinned: Document | None = None,
    search: Search | None = None,
    notes: str = "",
    exercise: Exercise | None = None,
    demo: str = "",
    **aids: Any,
) -> Step:
    """The words are Markdown.

    `controls` are names with spaces between them, and `aids` are the rest of Aids, by key.
    """
    shown = overlays if isinstance(overlays, Overlays) else Overlays(frozenset(overlays))
    state = Snapshot(
        document,
        look=Look(frozenset(hidden), ranges),
        search=search,
        aids=Aids(overlays=shown, **aids),
        pinned=pinned,
        selection=tuple(sorted(selection)),
    )
    names = frozenset(controls.split())
    return Step(title, text, attempt, names, as_step(state), notes, True, exercise, demo)


def task(prompt: str, *conditions: str, free: str = "", hint: str, explanation: str) -> Exercise:
    """A condition reads "support_vectors == 3". `free` names what the student may change."""
    return TaskExercise(
        prompt=prompt,
        hint=hint,
        explanation=explanation,
        conditions=tuple(map(_condition, conditions)),
        free=tuple(sorted(free.split())),
    )


def choice(prompt: str, *options: str, answer: int, hint: str, explanation: str) -> Exercise:
    """`answer` is the right option's place, from 0."""
    return ChoiceExercise(
        prompt=prompt, hint=hint, explanation=explanation, options=options, answer=options[answer]
    )


def number(
    prompt: str, answer: float, tolerance: float = 0, *, hint: str, explanation: str
) -> Exercise:
    return NumberExercise(
        prompt=prompt, hint=hint, explanation=explanation, answer=answer, tolerance=tolerance
    )


def _condition(text: str) -> Condition:
    measure, relation, word = text.split(maxsplit=2)
    try:
        value = json.loads(word)
    except ValueError:
        value = word
    return msgspec.convert({"measure": measure, "relation": relation, "value": value}, Condition)
