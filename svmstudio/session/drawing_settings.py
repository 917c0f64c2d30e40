"""The settings that a sample and a blank canvas each start with."""

from svmstudio.learners.learner import Recipe
from svmstudio.session.document import DRAWING_RECIPE, Document

# Points that are placed by hand are few and far apart. Under the samples' narrow kernel and low
# cost, nearly each would be a support vector.
_BY_HAND = DRAWING_RECIPE.changed(gamma=0.1, C=10.0)


def usual_recipe(drawing: Document) -> Recipe:
    return DRAWING_RECIPE if drawing.source.sample else _BY_HAND


def suited(drawing: Document, previous: Document) -> Document:
    """A new `drawing`, in which what the user had not set in `previous` suits the new points."""
    start, values = usual_recipe(drawing), drawing.recipe.values
    if drawing.models.handiwork or drawing.recipe.learner.name != start.learner.name:
        return drawing
    usual = (usual_recipe(previous) if previous.is_drawing else DRAWING_RECIPE).values
    # In another kernel γ means something else.
    names = ("C", "gamma") if values["kernel"] in (usual["kernel"], "linear") else ("C",)
    unset = {name: start.values[name] for name in names if values[name] == usual[name]}
    return drawing.with_recipe(drawing.recipe.changed(**unset))
