import math
from itertools import product

import numpy as np
import pytest

from svmstudio.aids.own_line.settings import OwnLine
from tests.lessons.claims.linear import distance_shown

UPRIGHT = ((0.0, -1.5), (0.0, 1.5))


def begin(user, sample="Separable", **recipe):
    user.sample(sample)
    user.workspace.editor.edit_recipe({"kernel": "linear", **recipe}, "")
    user.workspace.aids.choose(own_line=OwnLine(UPRIGHT))
    user.settle()
    return user.window.aids.strips["Own line"]


def test_the_line_is_turned_and_shifted_and_no_point_is_touched(user):
    strip = begin(user)
    document = user.workspace.editor.document
    assert strip.equation.text() == "1·x1 + 0·x2 + 0 = 0"
    user.drag((0, 1.5), (-1.5, 1.0))
    user.settle()
    assert strip.scoring.through == pytest.approx(np.array([[0, -1.5], [-1.5, 1]]), abs=0.03)
    user.drag((-0.3, -1.0), (0.3, -0.5))
    user.settle()
    assert strip.scoring.through == pytest.approx(np.array([[0.6, -1], [-0.9, 1.5]]), abs=0.05)
    assert user.workspace.editor.document is document

    before = strip.scoring.attempt.score
    strip.nudges["+"].setFocus()
    user.keys("Space")
    user.settle()
    assert before.line.distances(strip.scoring.attempt.score.line.place) > 0
    wrong = strip.scoring.attempt.score.wrong
    user.press(strip.swap)
    user.settle()
    assert strip.scoring.attempt.score.wrong == len(document.dataset) - wrong


@pytest.mark.parametrize("recipe", [{"scale": "standard", "C": 3.0}, {"C": math.inf}])
def test_the_fit_is_concealed_until_it_is_revealed(user, recipe):
    strip = begin(user, **recipe)
    assert not user.canvas.layers.shows("boundary")
    assert strip.best.text() == "Best: ?"
    user.press(strip.reveal)
    fit = user.settle()
    assert user.canvas.layers.shows("boundary")
    best = strip.scoring.answer.best
    assert best.width == pytest.approx(fit.margin_width, rel=1e-3)
    assert best.loss is None or best.loss == pytest.approx(fit.objective, rel=1e-4)
    assert f"{best.width:.4g}" in strip.best.text()
    user.press(strip.dismiss)
    assert not user.workspace.aids.sketches
    assert not strip.isVisible()


def test_the_distance_is_the_selected_points_or_else_the_cursors(user):
    begin(user)
    user.hover((-1.25, 0.5))
    assert distance_shown(user) == pytest.approx(-1.25, abs=0.02)
    user.workspace.editor.select(user.workspace.editor.dataset.row_ids[3:4])
    assert distance_shown(user) == pytest.approx(user.points[3, 0])


def test_it_says_what_it_cannot_show(user):
    strip = begin(user, "Moons", kernel="rbf")
    user.press(strip.reveal)
    user.settle()
    assert "best straight line" in strip.note.text()
    user.sample("Blobs")
    assert "two classes" in strip.note.text()
    assert user.canvas.layers.shows("boundary")


def test_an_unscored_line_has_no_margin_and_nothing_to_reveal(user):
    strip = begin(user)
    user.press(strip.reveal)
    user.press(strip.scored)
    assert user.workspace.aids.chosen.get(OwnLine) == OwnLine(UPRIGHT, revealed=True, scored=False)
    user.settle()
    titles = {getattr(s, "title", "") for s in user.workspace.aids.sketches["own_line"].shapes}
    assert titles == {"", "your line", "wrong side"}
    assert strip.equation.text() == "f(x) = 1·x1 + 0·x2 + 0"
    assert not strip.reveal.isVisible()
    assert not user.canvas.layers.shows("boundary")


@pytest.mark.parametrize(
    "through", [UPRIGHT, ((-2.0, 0.0), (2.0, 0.0)), ((-1.0, -1.0), (1.5, 1.0))]
)
def test_the_distances_label_keeps_clear_of_the_handles(user, through):
    begin(user)
    user.workspace.aids.choose(own_line=OwnLine(through))
    user.settle()
    handles, metrics = user.canvas.to_pixels(np.array(through)), user.canvas.fontMetrics()
    for handle, step in product(through, product((-0.3, 0, 0.3), repeat=2)):
        user.hover(np.add(handle, step))
        shapes = user.workspace.aids.sketches["own_line"].shapes
        label = next(each for each in shapes if "distance" in getattr(each, "text", ""))
        centre = user.canvas.to_pixels(np.array(label.place)) + label.offset
        reach = np.array([metrics.horizontalAdvance(label.text), metrics.height()]) / 2 + 12
        assert (np.abs(handles - centre) > reach).any(axis=1).all()


def test_the_distances_label_moves_off_a_point(user):
    begin(user)
    user.workspace.aids.choose(own_line=OwnLine(UPRIGHT))
    user.settle()
    outer = user.points[np.abs(user.points[:, 0]) > 90 * user.canvas.pixel_size[0]]
    highest = outer[outer[:, 1].argmax()]
    user.hover(highest - np.sign(highest[0]) * user.canvas.pixel_size * (78, 0))
    shapes = user.workspace.aids.sketches["own_line"].shapes
    label = next(each for each in shapes if "distance" in getattr(each, "text", ""))
    centre = user.canvas.to_pixels(np.array(label.place)) + label.offset
    across, up = abs(user.canvas.to_pixels(highest) - centre)
    assert across < 5
    assert up > 15
