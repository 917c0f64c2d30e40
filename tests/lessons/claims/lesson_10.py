import math

import numpy as np
import pytest
from sklearn.svm import SVC

from svmstudio.aids.overlays.view.strip import OverlaysStrip
from tests.lessons.claims.linear import signs
from tests.lessons.claims.second_opinion import (
    enter,
    f_at,
    gaussian,
    move_row,
    open_view,
    second_opinion,
    strip,
    wrong,
)


def six_features(x1, x2):
    return np.array([x1**2, x2**2, 2**0.5 * x1 * x2, 2**0.5 * x1, 2**0.5 * x2, 1])


def both_results(user):
    view = open_view(user)
    shown = view.worker.result
    x, z = shown.pair
    assert x == pytest.approx(user.points[0])
    assert shown.mapped == pytest.approx(np.array([six_features(*x), six_features(*z)]))
    assert str(view.formula.lines[0]).endswith(" 6 features")
    value = (x @ z + 1) ** 2
    for line in view.formula.lines[2:]:
        assert str(line).endswith(f"{{{value:.6g}}}")
    return value


def skips_the_lift(user):
    before = both_results(user)
    move_row(user, 0, (0.7, 0.0))
    assert both_results(user) != pytest.approx(before, abs=1)


def routes_agree(user, degree, features):
    svc = second_opinion(user, lambda x, z: (x @ z.T + 1) ** degree)
    shown = open_view(user).worker.result
    assert shown.width == features
    for decisions in shown.decisions:
        assert decisions == pytest.approx(svc.decision_function(user.points), abs=0.01)
    solid, dotted = user.workspace.aids.sketches["FeaturesView"].shapes[:2]
    assert (solid.dash, dotted.dash) == ("solid", "dotted")
    assert np.vstack(solid.lines) == pytest.approx(np.vstack(dotted.lines), abs=1e-3)


def two_routes(user):
    routes_agree(user, 3, 10)
    enter(user, user.window.model.controls["degree"], 5)
    routes_agree(user, 5, 21)


def lower_powers(user):
    assert user.workspace.editor.recipe.learner.coef0 == SVC().coef0 == 0
    second_opinion(user, lambda x, z: (x @ z.T) ** 2)
    assert open_view(user).worker.result.written == ("x₁²", "x₂²", "√2·x₁x₂")
    assert f_at(user, -user.points) == pytest.approx(f_at(user))
    assert user.workspace.slot.fit.misclassified[signs(user) < 0].any()
    enter(user, user.window.model.controls["coef0"], 1)
    assert {"√2·x₁", "√2·x₂"} <= set(open_view(user).worker.result.written)
    assert wrong(user) == 0


def series_error(user, terms):
    """Along the chart's line, which is one dimension."""
    shown = open_view(user).worker.result

    def features(x):
        weights = np.sqrt([0.6**k / math.factorial(k) for k in range(terms)])
        return np.exp(-0.3 * x**2) * weights * x ** np.arange(terms)

    x = shown.along[len(shown.along) // 2]
    assert shown.cut == pytest.approx(features(shown.along[:, None]) @ features(x))
    assert shown.true == pytest.approx(np.exp(-0.3 * (shown.along - x) ** 2))
    return np.abs(shown.cut - shown.true).max(), shown.difference


def endless_features(user):
    second_opinion(user, gaussian(0.3))
    assert min(series_error(user, 2)) > 0.4
    enter(user, open_view(user).terms, 10)
    assert max(series_error(user, 10)) < 0.02


def bump_is_round(user, row):
    distances, similarities = open_view(user).chart.marks.points.T
    assert distances == pytest.approx(np.linalg.norm(user.points - user.points[row], axis=1))
    assert similarities == pytest.approx(np.exp(-0.3 * distances**2))
    assert "kernel bump" in user.workspace.aids.sketches


def similarity(user):
    (row,) = user.workspace.editor.selection
    bump_is_round(user, row)
    move_row(user, row, (-2.5, 1.0))
    bump_is_round(user, row)


def bumps_sum_to_f(user, gamma):
    svc, fit = second_opinion(user, gaussian(gamma)), user.workspace.slot.fit
    places = np.random.default_rng(0).uniform(-2, 3, (50, 2))
    bumps = gaussian(gamma)(places, user.points) * fit.alpha * signs(user)
    assert f_at(user, places) == pytest.approx(svc.intercept_ + bumps.sum(axis=1), abs=0.01)
    return svc


def each_point_is_a_peak(user):
    bumps_sum_to_f(user, 2.0)
    assert user.figure("Support vectors") == str(len(user.points))
    assert len(open_view(user).orbit.relief.places) == len(user.points)
    for shift in ((0.5, 0), (-0.5, 0), (0, 0.5), (0, -0.5)):
        assert (signs(user) * (f_at(user) - f_at(user, user.points + shift)) > 0.1).all()


def one_bump_each(user):
    assert sorted(signs(user)) == [-1, -1, -1, 1, 1]
    each_point_is_a_peak(user)
    user.click((3.0, 1.3))
    assert len(user.points) == 6
    each_point_is_a_peak(user)


def add_the_bumps(user):
    svc, overlays = bumps_sum_to_f(user, 0.5), strip(user, OverlaysStrip).overlaying
    for place, sign in (((0.8, 0.0), -1), ((2.8, 1.0), 1)):
        user.hover(place)
        user.wait(lambda sign=sign: sign * overlays.drawn("contributions").numbers["f"] > 0)
        user.settle()
        numbers = overlays.drawn("contributions").numbers
        total = numbers["b"] + numbers["largest"] + numbers["rest"]
        assert total == pytest.approx(svc.decision_function([place])[0], abs=0.03)


def set_polynomial(user, **values):
    for name, value in values.items():
        enter(user, user.window.model.controls[name], value)


EXERCISES = {
    "Take the short cut": lambda user: round(six_features(1, 2) @ six_features(2, 1), 9),
    "Enclose the island": (
        lambda user: set_polynomial(user, degree=2, coef0=1),
        lambda user: set_polynomial(user, degree=2),
    ),
}
CLAIMS = {
    "A kernel skips the lift": skips_the_lift,
    "Two routes, one boundary": two_routes,
    "c keeps the lower powers": lower_powers,
    "RBF has endless features": endless_features,
    "A kernel is a similarity": similarity,
    "One bump per support vector": one_bump_each,
    "To predict, add the bumps": add_the_bumps,
}
