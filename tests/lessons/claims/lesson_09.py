import numpy as np
import pytest
from scipy.spatial import Delaunay
from sklearn.svm import SVC

from svmstudio.aids.shared.tex import live
from tests.lessons.claims.linear import signs
from tests.lessons.claims.second_opinion import (
    drag_across,
    enter,
    f_at,
    move_row,
    open_view,
    pick,
    second_opinion,
    wrong,
)


def lifted_by(user, term):
    """The heights, with w and b of the plane, once the model and the page agree with an SVC."""

    def lift(points):
        return np.column_stack([points, term(*points.T)])

    svc = second_opinion(user, lambda x, z: lift(x) @ lift(z).T)
    normal = svc.dual_coef_[0] @ lift(user.points)[svc.support_]
    shown = open_view(user).worker.result
    assert shown.is_model
    assert shown.plane[0] == pytest.approx(normal, abs=0.01)
    assert wrong(user) == 0
    return term(*user.points.T), normal, svc.intercept_[0]


def fails_with(user, title):
    view = open_view(user)
    pick(user, view.term, title)
    errors = int(view.worker.result.fit.misclassified.sum())
    assert errors >= 3
    assert len(view.orbit.relief.cells)
    assert f"gets {errors} wrong." in view.words.text()


def bowl(x1, x2):
    return x1**2 + x2**2


def one_cut(user):
    assert not user.points[:, 1].any()
    assert (f_at(user) > 0).all()
    assert int(user.figure("Misclassified")) >= 2
    drag_across(user, user.window.model.controls["C"].slider, 0.1, 1.0)
    assert int(user.figure("Misclassified")) >= 2


def two_cuts(user):
    """Where an SVC on (x, x²) is 0, which the page must show."""
    x = user.points[:, 0]
    svc = SVC(kernel="linear", C=10, tol=1e-6).fit(np.column_stack([x, x**2]), signs(user))
    cuts = np.sort(np.roots([*svc.coef_[0, ::-1], svc.intercept_[0]]))
    shown = open_view(user).worker.result
    assert shown.cuts == pytest.approx(cuts, abs=0.01)
    assert shown.verdict == "One straight line parts the classes. On the x axis it makes 2 cuts."
    return cuts


def onto_a_parabola(user):
    view, x, before = open_view(user), user.points[:, 0], two_cuts(user)
    for start, end in ((0.9, 0.0), (0.2, 1.0)):
        drag_across(user, view.rise, start, end)
        assert view.chart.marks.points == pytest.approx(np.column_stack([x, end * x**2]))
    move_row(user, 3, (1.7, 0))
    assert two_cuts(user)[1] > before[1] + 0.1


def which_height(user):
    x1, x2 = user.points.T
    lifts = (np.column_stack([x1, x2, height]) for height in (x1**2, x2**2, x1 * x2, x1 + x2))
    scores = [SVC(kernel="linear", C=10).fit(z, signs(user)).score(z, signs(user)) for z in lifts]
    assert scores.count(1) == 1
    return scores.index(1)


def no_line(user):
    inner, outer = (user.points[signs(user) == sign] for sign in (-1, 1))
    assert (Delaunay(outer).find_simplex(inner) >= 0).all()
    assert int(user.figure("Misclassified")) >= 5
    drag_across(user, user.window.model.controls["C"].slider, 0.1, 1.0)
    assert user.workspace.editor.recipe.learner.C == 1e4
    assert int(user.figure("Misclassified")) >= 5


def a_height(user):
    heights, *_ = lifted_by(user, bowl)
    assert heights[signs(user) > 0].min() > heights[signs(user) < 0].max()
    view = open_view(user)
    for start, end in ((0.9, 0.0), (0.2, 1.0)):
        drag_across(user, view.rise, start, end)
        assert view.orbit.camera.height == end
    turn = view.orbit.camera.turn
    drag_across(user, view.orbit, 0.4, 0.6)
    assert abs(view.orbit.camera.turn - turn) > 20


def flat_cut(user):
    _, normal, intercept = lifted_by(user, bowl)
    view = open_view(user)
    relief = view.orbit.relief
    assert view.orbit.camera.openness(relief.cut) == pytest.approx(0, abs=1e-6)
    centre = -normal[:2] / (2 * normal[2])
    radius = np.sqrt(centre @ centre - intercept / normal[2])
    circle = centre + radius * np.column_stack([np.cos(np.arange(9)), np.sin(np.arange(9))])
    assert f_at(user, circle) == pytest.approx(0, abs=0.01)
    user.press(view.above)
    assert view.orbit.camera.tilt == 90
    box = relief.box
    cut = box.low + (np.vstack(relief.boundaries) + 1) / 2 * (box.high - box.low)
    assert f_at(user, cut[:, :2]) == pytest.approx(0, abs=0.03)


def parabola(user):
    _, normal, intercept = lifted_by(user, lambda x1, x2: x1**2)
    x1 = np.linspace(-2, 2, 9)
    x2 = -(normal[0] * x1 + normal[2] * x1**2 + intercept) / normal[1]
    assert f_at(user, np.column_stack([x1, x2])) == pytest.approx(0, abs=0.02)
    fails_with(user, "x₂²")


def saddle(user):
    heights, normal, _ = lifted_by(user, np.multiply)
    assert (np.sign(heights) == signs(user)).all()
    assert normal[:2] == pytest.approx(0, abs=1e-3)
    (equation,) = open_view(user).equation.lines
    assert equation.pieces == (("f", "=", live(normal[2], 2), r"x_{1} \, x_{2}"),)
    fails_with(user, "x₁² + x₂²")


def corners(user):
    heights, *_ = lifted_by(user, lambda x1, x2: (x1 * x2) ** 2)
    assert heights[signs(user) < 0].max() < 0.3 < 2 < heights[signs(user) > 0].min()
    products = user.points.prod(axis=1)
    sunk = user.points[products < products[signs(user) < 0].min()]
    assert len(np.unique(np.sign(sunk), axis=0)) == 2
    fails_with(user, "x₁x₂")


def every_power(user):
    second_opinion(user, lambda x, z: (x @ z.T + 1) ** 2)
    assert int(user.figure("Misclassified")) >= 2
    places = np.random.default_rng(0).uniform(-3, 3, (30, 2))
    f = f_at(user, places)
    assert places @ np.linalg.lstsq(places, f)[0] == pytest.approx(f, abs=0.03)
    enter(user, user.window.model.controls["degree"], 3)
    second_opinion(user, lambda x, z: (x @ z.T + 1) ** 3)
    assert user.figure("Misclassified") == "0"


EXERCISES = {
    "Defeat the parabola": (
        lambda user: move_row(user, 0, (3.5, 0)),
        lambda user: move_row(user, 3, (1.6, 0)),
    ),
    "Choose the height": which_height,
}
CLAIMS = {
    "One cut is not enough": one_cut,
    "Lift the line onto a parabola": onto_a_parabola,
    "No line will do": no_line,
    "Give each point a height": a_height,
    "A flat cut, a round boundary": flat_cut,
    "x₁² gives a parabola": parabola,
    "A product makes a saddle": saddle,
    "Each shape needs its feature": corners,
    "Or take every power": every_power,
}
