"""Every measure by its name. Lessons store these names, so they are for good."""

from collections.abc import Iterator
from dataclasses import fields
from functools import cache, partial
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

import numpy as np

from svmstudio.analysis.unseen import Tester
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.settings import settings_of
from svmstudio.learners.learner import Margin
from svmstudio.learners.options import Options
from svmstudio.learners.registry import LEARNERS
from svmstudio.session.aids.declaration import Aid, declared_aids
from svmstudio.session.exercises.measure import Measure, Work
from svmstudio.session.fitting.verdicts import judge_tests

MODEL, AID = "model.", "aid."


@cache
def declared_measures() -> dict[str, Measure]:
    """Those of the fit, the aids' own, and then one for each setting of a model or an aid."""
    found = dict(_OF_THE_FIT)
    for aid in declared_aids():
        found |= aid.load(aid.measures) if aid.measures else {}
    found |= {MODEL + name: measure for name, measure in model_settings().items()}
    for aid in declared_aids():
        found.update(_aid_settings(aid))
    return found


@cache
def model_settings() -> dict[str, Measure]:
    """By their fields' names. Classifiers that have a setting of one name share its measure."""
    found = {"learner": Measure("Classifier", partial(_setting, "learner"), str, tuple(LEARNERS))}
    for owner in (*LEARNERS.values(), Options):
        declared = settings_of(owner)
        for name, kind, choices in _plain_fields(owner):
            if name in declared:
                title = declared[name].label or name.capitalize()
                found.setdefault(name, Measure(title, partial(_setting, name), kind, choices))
    return found


def _aid_settings(aid: Aid) -> Iterator[tuple[str, Measure]]:
    if aid.settings:
        for name, kind, choices in _plain_fields(aid.settings):
            title, read = f"{aid.title}: {name.replace('_', ' ')}", partial(_aid_setting, aid, name)
            yield f"{AID}{aid.settings.key}.{name}", Measure(title, read, kind, choices)


def _plain_fields(owner: Any) -> Iterator[tuple[str, type, tuple[str, ...]]]:
    """The name, kind and choices of each field that holds a number, a word or a switch."""
    hints = get_type_hints(owner)
    for name in (field.name for field in fields(owner)):
        hint = hints[name]
        parts = get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)
        if get_origin(hint) is Literal:
            yield name, str, get_args(hint)
        elif kind := next((part for part in parts if part in (bool, int, float, str)), None):
            yield name, kind, ()


def _setting(name: str, work: Work) -> object:
    recipe = work.document.recipe
    if name not in recipe.values:
        raise SVMStudioError(f"{recipe.learner.title} has no setting named {name!r}.")
    return recipe.values[name]


def _aid_setting(aid: Aid, name: str, work: Work) -> object:
    if aid.settings is None or (chosen := work.aids.get(aid.settings)) is None:
        raise SVMStudioError(f"“{aid.title}” is switched off.")
    return getattr(chosen, name)


def _margin(work: Work) -> Margin:
    if (margin := work.fit.margin) is None or not margin.is_sparse:
        raise SVMStudioError("This model has no margin and no support vectors.")
    return margin


def _margin_width(work: Work) -> float:
    if (width := _margin(work).margin_width) is None:
        raise SVMStudioError("A margin's width needs two classes and a PSD kernel.")
    return width


def _unseen_score(work: Work) -> float:
    document = work.document
    tester = Tester(document.visible.dataset, document.validation, document.source.sample)
    if isinstance(score := tester.score(document.recipe, work.task, work.model), str):
        raise SVMStudioError(score)
    return score.value


def _test_error(work: Work) -> float:
    verdicts = judge_tests(work.document.visible, work.model, work.task, hurried=False)
    if verdicts is None or not verdicts.tested:
        raise SVMStudioError("There are no test rows that the model can be tried on.")
    return len(verdicts.wrong) / verdicts.tested


_OF_THE_FIT = {
    "support_vectors": Measure(
        "Support vectors", lambda w: np.count_nonzero(_margin(w).alpha), int
    ),
    "bound_vectors": Measure("Bound support vectors", lambda w: _margin(w).bound.sum(), int),
    "margin_width": Measure("Margin width", _margin_width),
    "training_errors": Measure("Misclassified", lambda w: w.fit.misclassified.sum(), int),
    "unseen_score": Measure("Score on unseen points", _unseen_score, is_share=True),
    "test_error": Measure("Test error", _test_error, is_share=True),
    "points": Measure("Points", lambda w: len(w.document.dataset), int),
    "selected": Measure("Selected points", lambda w: len(w.state.selection), int),
}
