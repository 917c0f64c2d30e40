"""What the lessons that compare models read from the window, and fit again with scikit-learn."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.svm import SVC

from svmstudio.data.samples.shapes import SHAPES
from svmstudio.session.aids.sketch import Label, Lines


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
