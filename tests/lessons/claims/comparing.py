"""What the lessons that compare models read from the window, and fit again with scikit-learn."""

from dataclasses import replace

import joblib
import numpy as np
import pytest
from PySide6.QtCore import QPointF
from sklearn.svm import SVC

from svmstudio.aids.draw_again.refits import DRAWS, Refits
from svmstudio.aids.draw_again.settings import DrawAgain
from svmstudio.data.samples.shapes import SHAPES
from svmstudio.session.aids.sketch import Label, Lines

_answers = {}


def strip(user):
    return user.window.aids.strips["Overlays"]


def numbers(user, overlay):
    return strip(user).overlaying.drawn(overlay).numbers


def shapes(user, overlay, kind):
    return [shape for shape in user.workspace.aids.sketches[overlay].shapes if type(shape) is kind]


def line(user, overlay, title):
    drawn = [shape for shape in shapes(user, overlay, Lines) if shape.title.startswith(title)]
    return np.concatenate([part for shape in drawn for part in shape.lines])


def labels(user, overlay):
    return {label.text: label.place for label in shapes(user, overlay, Label)}


def rows(user):
    """The places and classes of the training points."""
    training = user.workspace.editor.document.training
    kept = (training.weights > 0) & (training.labels >= 0)
    return user.points[kept], training.labels[kept]


def svc(user, **changes):
    recipe = user.workspace.editor.recipe
    settings = {
        "kernel": recipe.learner.kernel,
        "C": recipe.learner.C,
        "gamma": recipe.learner.gamma,
        "tol": 1e-6,
    }
    return SVC(**settings | changes)


def f_at(user, places):
    model = user.workspace.slot.fit.model
    return model.decide(
        user.workspace.viewing.plane.embed(model.preparation, np.array(places, float))
    )[0]


def set_slider(user, name, value):
    user.type(user.window.model.controls[name].field, str(value))
    return user.settle()


def choose(user, name, title):
    user.choose(user.window.model.controls[name], title)
    return user.settle()


def move(user, row, place):
    user.drag(user.points[row], place)
    user.settle()
    assert np.allclose(user.points[row], place, atol=0.05)


def fresh_rows(user, seed=99):
    """New points from the sample's source, which the window has not used."""
    sample = replace(user.workspace.editor.document.source.sample, size=10_000)
    return SHAPES[sample.name].draw(sample, np.random.default_rng(seed))


def fresh_score(user, estimator=None, recipe=None):
    """The window's score of a model, once it is checked against that of scikit-learn's."""
    user.settle()
    shown = user.workspace.scores.of(recipe or user.workspace.editor.recipe).score.value
    fitted = (svc(user) if estimator is None else estimator).fit(*rows(user))
    assert shown == pytest.approx(fitted.score(*fresh_rows(user)), abs=0.015)
    return shown


def shown(user):
    return [entry.recipe for entry in user.workspace.editor.models.shown]


def title_of(user, place):
    grid = user.window.stage.grid
    return grid.titles[grid.canvases.index(grid.shown[place])]


def like(recipe):
    """scikit-learn's own classifier for a model."""
    model = recipe.learner
    if model.name == "svm":
        return SVC(kernel=model.kernel, C=model.C, gamma=model.gamma, break_ties=True)
    return model.estimator()


def redrawing(user):
    user.settle()
    return user.window.aids.strips["Bias and variance"]


def other_samples(user):
    seed = user.workspace.aids.chosen[DrawAgain].seed
    refits = Refits(user.workspace.scores.tester, user.workspace.editor.recipe, seed)
    drawn = (refits.sample(number)[0] for number in range(DRAWS))
    return [(np.column_stack([c.values for c in each.columns]), each.labels) for each in drawn]


def answers_of_refits(recipe, samples, places):
    """Several steps ask for the same."""
    key = recipe, joblib.hash((samples, places))
    if key not in _answers:
        _answers[key] = np.array([like(recipe).fit(*each).predict(places) for each in samples])
    return _answers[key]


def refit_errors(user, recipe=None):
    """The window's, once they agree with those of scikit-learn's fits on the same samples."""
    recipe = recipe or user.workspace.editor.recipe
    (id,) = (entry.id for entry in user.workspace.editor.models if entry.recipe == recipe)
    errors, (X, y) = redrawing(user).following.boundaries.result.errors[id], fresh_rows(user)
    said = answers_of_refits(recipe, other_samples(user), X[:4000])
    assert errors.typical == pytest.approx((said != y[:4000]).mean(), abs=0.015)
    assert errors.average == pytest.approx(
        ((said.mean(axis=0) > 0.5) != y[:4000]).mean(), abs=0.015
    )
    return errors


def drag_chart(user, chart, start, end):
    places = np.array([[x, np.mean(chart.diagram.y)] for x in (start, end)])
    user.drag_on(chart.viewport(), *(QPointF(*p).toPoint() for p in chart.to_pixels(places)))
    user.settle()
