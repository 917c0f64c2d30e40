from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from scipy.linalg import eigvalsh
from scipy.spatial.distance import cdist

from svmstudio.session.aids.sketch import Lines
from tests.lessons.claims.second_opinion import f_at, gaussian, move_row, open_view, second_opinion

RBF = gaussian(0.5)
FAILS = "This pair proves that K is no kernel"


def fitted(user):
    """An SVC, with its ‖w‖²."""
    svc = second_opinion(user, RBF)
    support, factors = user.points[svc.support_], svc.dual_coef_[0]
    return svc, factors @ RBF(support, support) @ factors


def reproduces(user):
    (svc, squared), shown = fitted(user), open_view(user).worker.result
    value = svc.decision_function(user.points[[shown.row_id]])[0] - svc.intercept_[0]
    assert (shown.product, shown.norm**2) == pytest.approx((value, squared), abs=0.02)
    tip = open_view(user).chart.marks.points[shown.row_id]
    assert tip[0] * shown.norm == pytest.approx(shown.product, abs=1e-6)
    return shown


def bumps_are_arrows(user):
    assert np.hypot(*open_view(user).chart.marks.points.T) == pytest.approx(1)
    assert reproduces(user).f < 0
    user.click(user.points[6])
    assert reproduces(user).f > 0


def reproducing_property(user):
    before = reproduces(user)
    move_row(user, before.row_id, (-3, -0.5))
    assert abs(reproduces(user).product - before.product) > 0.1


def sides(user, kernel):
    """The two sides of the inequality, on which NumPy and the page agree."""
    view = open_view(user)
    pair = user.points[view.worker.result.pair.ids]
    values = kernel(pair, pair)
    assert view.worker.result.pair.values == pytest.approx(values)
    left, right = values[0, 1] ** 2, values[0, 0] * values[1, 1]
    assert (view.notes.heading.text() == FAILS) == (left > right)
    assert (">" in str(view.formula.lines[-1])) == (left > right)
    return left, right


def cauchy_schwarz(user):
    def square(x, z):
        return (1 + x @ z.T) ** 2

    assert np.divide(*sides(user, square)) < 0.2
    move_row(user, 10, (-0.9, 0.6))
    assert 0.9 < np.divide(*sides(user, square)) < 1


def one_pair_exposes(user):
    def kernel(x, z):
        return np.tanh(x @ z.T)

    assert np.less(*sides(user, kernel))
    user.press(open_view(user).worst)
    assert np.greater(*sides(user, kernel))
    values = kernel(user.points, user.points)
    worst = min(combinations(range(12), 2), key=lambda at: eigvalsh(values[np.ix_(at, at)])[0])
    assert sorted(open_view(user).worker.result.pair.ids) == list(worst)


def no_proof(user):
    def kernel(x, z):
        return np.exp(-(cdist(x, z) ** 4))

    user.press(open_view(user).worst)
    values = kernel(user.points, user.points)
    assert sides(user, kernel) == pytest.approx((np.triu(values, 1).max() ** 2, 1))
    assert eigvalsh(values)[0] < -0.01
    user.press(user.window.drawer.page("Kernel").buttons["matrix"])
    assert open_view(user).notes.heading.text() == "Not PSD, even when centred"


def with_v(user):
    """‖w + v‖² as a share of ‖w‖², once no f(xᵢ) is seen to change."""
    model = open_view(user).worker.result.model
    centres, factors = model.machines[0].vectors, model.machines[0].coefficients
    f = RBF(user.points, centres) @ factors + model.machines[0].bias
    assert f == pytest.approx(f_at(user), abs=1e-6)
    squared = factors @ RBF(centres, centres) @ factors
    assert open_view(user).worker.result.norm_squared == pytest.approx(squared)
    return squared / fitted(user)[1]


def representer(user):
    assert with_v(user) == pytest.approx(1.25, abs=0.01)
    view = open_view(user)
    ends = view.chart.to_pixels(np.array([[0.5, 1], [-1.2, 1]])).round().astype(int).tolist()
    user.drag_on(view.chart.viewport(), *(QPoint(*end) for end in ends))
    assert with_v(user) == pytest.approx(1 + 1.2**2, abs=0.01)
    shapes = user.workspace.aids.sketches["SpanView"].shapes
    boundary, margins = (np.vstack(s.lines) for s in shapes if isinstance(s, Lines))
    assert np.abs(f_at(user, boundary)).max() > 0.3
    assert cdist(user.points[user.settle().free], margins).min(axis=1).max() < 0.05


def largest_product(user):
    assert np.diag(open_view(user).worker.result.pair.values) == pytest.approx([4, 9])
    return max(k for k in range(37) if eigvalsh([[4, k], [k, 9]])[0] > -1e-9)


def cost_of_v(user):
    return {2: 1, 4: 2}[round(with_v(user))]


EXERCISES = {
    "How alike can they be?": largest_product,
    "Expose it yourself": (
        lambda user: move_row(user, 0, (-1, 0)),
        lambda user: move_row(user, 0, (-2, 1.5)),
    ),
    "What does v cost?": cost_of_v,
}
CLAIMS = {
    "Every bump is an arrow": bumps_are_arrows,
    "The reproducing property": reproducing_property,
    "Cauchy-Schwarz": cauchy_schwarz,
    "One pair exposes a false kernel": one_pair_exposes,
    "Passing is no proof": no_proof,
    "Why the representer theorem holds": representer,
}
