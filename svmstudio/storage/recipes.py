"""A Recipe as one flat JSON object, for model and project files. Its declaration gives the keys."""

import math
from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any

import msgspec

from svmstudio.core.errors import SVMStudioError
from svmstudio.core.phrases import listing
from svmstudio.core.settings import settings_of
from svmstudio.learners.learner import Recipe
from svmstudio.learners.options import Options
from svmstudio.learners.registry import learner_named

# The first files name no learner. They have all these keys, so one that is absent is damage.
_FIRST_LEARNER = "svm"
_FIRST_KEYS = (
    "features", "scale", "kernel", "C", "gamma", "degree", "coef0", "loss", "budget", "multiclass",
    "class_weight", "probability", "tol", "threshold",
)  # fmt: skip


def plain_recipe(recipe: Recipe) -> dict[str, Any]:
    # Reading it back gives each number its declared type, so equal recipes are written alike.
    return _plain(recipe_of(_plain(recipe)))


def _plain(recipe: Recipe) -> dict[str, Any]:
    values = recipe.values
    if recipe.select is None:
        del values["select"]
    if recipe.learner.name == _FIRST_LEARNER:
        # A later setting is written only where it is used, so other files stay as they were.
        usual = Recipe(type(recipe.learner)()).values
        changed = {key: value for key, value in values.items() if value != usual[key]}
        values = {key: values[key] for key in _FIRST_KEYS} | changed
    # A search leaves NumPy's scalars in a recipe, and JSON has no infinity.
    plain = msgspec.to_builtins(values, enc_hook=lambda scalar: scalar.item())
    return {key: "inf" if value == math.inf else value for key, value in plain.items()}


def recipe_of(plain: Mapping[str, Any]) -> Recipe:
    """A setting that was declared after the file was written takes its default.

    The errors' messages are clauses, to follow "is damaged:".
    """
    values = dict(plain)
    kind = learner_named(str(values.pop("learner", _FIRST_LEARNER)))
    if kind.name == _FIRST_LEARNER and (absent := [k for k in _FIRST_KEYS if k not in values]):
        raise SVMStudioError(f"its settings lack {listing(absent)}")
    if unknown := values.keys() - {field.name for field in (*fields(kind), *fields(Options))}:
        raise SVMStudioError(f"{listing(sorted(unknown))} is no setting of its model")
    for name, setting in settings_of(kind).items():
        if values.get(name) == "inf" and setting.allows(math.inf):
            values[name] = math.inf
    try:
        # msgspec leaves a default on the class, where `vars` would miss it.
        learner = replace(msgspec.convert(values, kind))
        return Recipe(learner, **vars(msgspec.convert(values, Options)))
    except msgspec.ValidationError as error:
        raise SVMStudioError(str(error)) from None
