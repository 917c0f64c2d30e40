"""Sets of models that are worth seeing side by side."""

from contextlib import suppress

from svmstudio.core.errors import SVMStudioError
from svmstudio.core.settings import settings_of
from svmstudio.learners.learner import Recipe
from svmstudio.session.document import Document

# Those that get a canvas, as unlike each other as can be. The sixth gives way to the chosen model.
_FIRST, _SIXTH = ("svm", "logistic", "knn", "tree", "forest"), "naive_bayes"


def every_classifier(document: Document) -> list[Recipe]:
    """One that is listed comes with its settings there: for choice, those of a shown model."""
    models = document.models
    listed = sorted(models, key=lambda e: (e.id == models.chosen, e.shown, not e.earlier))
    known = {entry.recipe.learner.name: entry.recipe for entry in listed}
    kinds = document.learner_kinds
    names = dict.fromkeys([*_FIRST, document.recipe.learner.name, _SIXTH, *kinds])
    return [known.get(name) or document.recipe_for(kinds[name]) for name in names]


def at_several_values(recipe: Recipe) -> dict[str, list[Recipe]]:
    """For each setting that tells much about the model, by a title such as "Cost C = 0.01, 1"."""
    line_ups = {}
    for name, setting in settings_of(recipe.learner).items():
        if setting.telling_values and not recipe.learner.why_idle(name):
            values = setting.telling_values
            texts = (f"{v:g}" if isinstance(v, float) else setting.text_of(v) for v in values)
            title = f"{setting.shown_label or name.capitalize()} = {', '.join(texts)}"
            # A threshold is in the units of one model's f.
            with suppress(SVMStudioError):  # The other settings may rule some value out.
                line_ups[title] = [recipe.changed(**{name: v}, threshold=0.0) for v in values]
    return line_ups
