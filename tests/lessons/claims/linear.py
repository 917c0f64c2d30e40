"""Lines in the window and in scikit-learn, and the gestures that the first lessons ask for."""

import re
from dataclasses import dataclass
from unittest import mock

import numpy as np
import pytest
from scipy.optimize import linprog
from sklearn.svm import SVC

from svmstudio.aids.own_line.settings import OwnLine


@dataclass
class Line:
    w: np.ndarray
    b: float

    def f(self, places):
        return np.asarray(places, float) @ self.w + self.b

    @property
    def norm(self):
        return float(np.linalg.norm(self.w))

    @property
    def width(self):
        return 2 / self.norm

    @property
    def numbers(self):
        return [*self.w, self.b]

    def angle_to(self, other):
        return np.degrees(np.arccos(min(self.w @ other.w / self.norm / other.norm, 1)))


def signs(user):
    return 2.0 * user.workspace.editor.dataset.labels - 1


def reference(points, y, cost, weights=None):
    """Every α of the hard margins here is far below 1e4, so that cost stands in for infinity."""
    svc = SVC(kernel="linear", C=min(cost, 1e4), tol=1e-7).fit(points, y, weights)
    return Line(svc.coef_[0], svc.intercept_[0])


def fitted(user, weights=None):
    """The window's line, once scikit-learn has agreed with it."""
    fit = user.settle()
    b, *others = fit.model.decide(np.array([[0.0, 0], [1, 0], [0, 1]])).ravel()
    line = Line(np.array(others) - b, b)
    cost = (
        fit.cost
        if user.workspace.editor.recipe.learner.budget
        else user.workspace.editor.recipe.learner.C
    )
    other = reference(user.points, signs(user), cost, weights)
    assert line.f(user.points) == pytest.approx(other.f(user.points), abs=0.02)
    return line


def margins(user, line):
    return signs(user) * line.f(user.points)


def slack(user, line):
    return np.maximum(1 - margins(user, line), 0)


def least_slack(user):
    """Of any line. It is 0 just when a line separates the classes."""
    y, count = signs(user), len(user.points)
    rows = np.column_stack([y[:, None] * user.points, y, np.eye(count)])
    bounds = [(None, None)] * 3 + [(0, None)] * count
    return linprog([0] * 3 + [1] * count, -rows, -np.ones(count), bounds=bounds).fun


def strip(user, name):
    return user.window.aids.strips[name]


def own_line(user):
    """The user's line from its handles, with ‖w‖ = 1."""
    user.settle()
    first, second = np.array(user.workspace.aids.chosen[OwnLine].through)
    w = (second - first)[::-1] * (1, -1) / np.linalg.norm(second - first)
    return Line(w, -w @ first)


def lay_line(user, *places):
    for handle, place in zip(strip(user, "Own line").scoring.through, places, strict=True):
        user.drag(handle, place)
        user.settle()
    return own_line(user)


def selected(user):
    (row,) = np.flatnonzero(
        np.isin(user.workspace.editor.dataset.row_ids, user.workspace.editor.selection)
    )
    return row


def move(user, start, end):
    user.drag(start, end)
    user.settle()
    assert np.linalg.norm(user.points - end, axis=1).min() < 0.1


def delete(user):
    """With the focus wherever turning the page left it."""
    user.keys("Del")
    return user.settle()


def figure(user, name):
    assert user.window.result.figures[name].isVisible()
    return float(user.figure(name))


def page(user):
    user.settle()
    return user.window.drawer.page(user.window.drawer.current)


def formula(user):
    shown = page(user).view.formula
    assert shown.isVisible()
    return shown.accessibleDescription()


def reading(user, place):
    """f and the distance in the bottom bar, for the pixel nearest to `place`."""
    user.hover(place)
    user.wait(lambda: user.workspace.slot.reading)
    user.settle()
    assert user.window.readout.isVisible()
    text = user.window.readout.text().replace("−", "-")
    return [float(number) for number in re.findall(r"[f‖] = (\S+)", text)]


def play_to_the_end(user):
    """Every frame is still fitted and shown, but none lingers."""
    player = strip(user, "Play")
    with mock.patch.object(type(player.playing.playback), "seconds", 0):
        user.press(player.play)
        user.wait(lambda: not player.is_playing)
    user.settle()
    assert player.playing.playback.position == player.playing.playback.last


def distance_shown(user):
    """The length of the dotted way to the user's own line, which its label must agree with."""
    shapes = user.workspace.aids.sketches["own_line"].shapes
    (way,) = (each.lines[0] for each in shapes if getattr(each, "dash", "") == "dotted")
    (text,) = (each.text for each in shapes if getattr(each, "text", "").startswith("distance"))
    said = float(text.split()[1].replace("−", "-"))
    length = np.copysign(np.linalg.norm(way[1] - way[0]), said)
    assert said == pytest.approx(length, rel=5e-3, abs=1e-9)
    return length


def overlays_say(user):
    return " ".join(strip(user, "Overlays").notes.values())
