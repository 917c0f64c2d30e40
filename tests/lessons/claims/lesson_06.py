import cvxpy as cp
import numpy as np
import pytest
from scipy.optimize import minimize_scalar

from tests.lessons.claims.derivation import drag_in, written
from tests.lessons.claims.linear import fitted, margins, move, page, selected, signs, slack


def multipliers(user):
    """α and μ by cvxpy."""
    y, cost = signs(user), min(user.workspace.editor.recipe.learner.C, 1e3)
    w, b, short = cp.Variable(2), cp.Variable(), cp.Variable(len(y))
    limits = [cp.multiply(y, user.points @ w + b) >= 1 - short, short >= 0]
    cp.Problem(cp.Minimize(cp.sum_squares(w) / 2 + cost * cp.sum(short)), limits).solve(cp.CLARABEL)
    return [limit.dual_value for limit in limits]


def problem(user):
    """t and the multiplier, once the page's solution has been checked."""
    _, (limit,), solution = written(user)
    x = cp.Variable()
    least = cp.Problem(cp.Minimize(x**2), [wall := x >= limit]).solve(cp.CLARABEL)
    assert solution == pytest.approx([float(x.value), least], abs=1e-3)
    return limit, float(wall.dual_value)


def floor(user):
    """α, the lowest place of L and its value."""
    (limit, _), ((subtracted,), (x,), (value,)) = problem(user), written(user, 1)
    alpha = -subtracted
    found = minimize_scalar(lambda x: x**2 - alpha * (x - limit))
    assert (x, value) == pytest.approx((found.x, found.fun), abs=1e-3)
    return alpha, x, value


def wall(user):
    assert not user.canvas.isVisible()
    assert (problem(user)[0], written(user)[2][0]) == (1, 1)
    assert page(user).view.remark.text() == "The constraint binds."
    drag_in(user, (1, 2), (-1, 2))
    assert (problem(user)[0], written(user)[2][0]) == (-1, 0)
    assert page(user).view.remark.text() == "The constraint is idle."


def price(user):
    before = floor(user)[1]
    drag_in(user, (0.6, 0), (2, 0), 1)
    assert before < 1
    assert floor(user) == (2, 1, 1)


def under(user):
    values = {}
    for alpha in (0, 1, 1.9, 2, 2.1, 5):
        drag_in(user, (3, 0), (alpha, 0), 1)
        values[alpha] = floor(user)[2]
    assert values.pop(2) == 1 > max(values.values())


def idle(user):
    for limit in (1, 0.5, 0, -1):
        drag_in(user, (1, 2), (limit, 2))
        alpha, x, _ = floor(user)
        assert (limit, alpha) == pytest.approx(problem(user), abs=1e-3)
        assert (alpha, alpha * (x - limit)) == (max(2 * limit, 0), 0)


def each_point(user):
    line, alpha, before = fitted(user), multipliers(user)[0], written(user)
    assert ((alpha > 1e-5) == (margins(user, line) < 1.001)).all()
    assert before[1] == pytest.approx([line.norm**2 / 2, 0, line.norm**2 / 2], abs=1e-3)
    move(user, (8.4, 4.4), (7.4, 3.6))
    assert written(user) == before
    move(user, (5.5, 4), (6, 4.4))
    assert written(user)[1][-1] == pytest.approx(fitted(user).norm ** 2 / 2, abs=1e-3)
    assert written(user)[1][-1] < before[1][-1]


def vanish(user):
    alpha, y, (*_, along_w, along_b) = multipliers(user)[0], signs(user), written(user)
    assert along_w == pytest.approx([*fitted(user).w, *(alpha * y) @ user.points, 0, 0], abs=1e-3)
    assert along_b == pytest.approx([alpha[y < 0].sum(), -alpha[y > 0].sum(), 0], abs=1e-3)
    slider = page(user).view.nudge
    assert selected(user) + 1 == 5
    for step in (0, 9, 11, slider.maximum()):
        slider.setValue(step)
        *_, along_w, along_b = written(user)
        assert all((*along_w[-2:], along_b[-1]))


def third(user):
    row = selected(user)
    for has_slack in (False, True):
        alpha, mu = multipliers(user)
        assert written(user)[-1] == pytest.approx([0.8, -alpha[row], -mu[row], 0], abs=2e-3)
        assert (slack(user, fitted(user))[row] > 0.01) == has_slack == (mu[row] < 1e-5)
        move(user, user.points[row], (5.2, 3))


def balance(user):
    alpha, y = multipliers(user)[0], signs(user)
    (of_b,), of_a = alpha[(alpha > 1e-5) & (y > 0)], np.sort(alpha[(alpha > 1e-5) & (y < 0)])
    assert (of_b, of_a[1], len(of_a)) == pytest.approx((0.781, 0.531, 2), abs=5e-4)
    return of_a[0]


def far(user):
    found = tuple(round(each[selected(user)], 4) for each in multipliers(user))
    return [(0, 0), (0, 0.8), (0.8, 0)].index(found)


CLAIMS = {
    "A constraint moves the optimum": wall,
    "A price in place of the wall": price,
    "The dual is a floor": under,
    "An idle constraint has no price": idle,
    "One multiplier for each point": each_point,
    "The derivatives vanish": vanish,
    "Slack brings a third derivative": third,
}
EXERCISES = {
    "Find the multiplier": (
        lambda user: drag_in(user, (0.5, 0), (problem(user)[1], 0), 1),
        lambda user: drag_in(user, (0.5, 0), (1.5, 0), 1),
    ),
    "Balance the classes": balance,
    "Far from the margin": far,
}
