import cvxpy as cp
import numpy as np
import pytest
from sklearn.metrics import hinge_loss
from sklearn.svm import SVC

from svmstudio.session.aids.sketch import Label, Lines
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

STRAY = 0


def hinges(user):
    return np.maximum(0, 1 - signs(user) * f_at(user))


def names(chart):
    return {shape.text for shape in chart.diagram.shapes if isinstance(shape, Label)}


def minimiser(user, penalty, weight, power=1):
    """f on the points, where penalty × ‖w‖² + weight × Σ loss is least and b is free."""
    w, b = cp.Variable(2), cp.Variable()
    losses = cp.pos(1 - cp.multiply(signs(user), user.points @ w + b)) ** power
    cp.Problem(cp.Minimize(penalty * cp.sum_squares(w) + weight * cp.sum(losses))).solve("CLARABEL")
    return user.points @ w.value + b.value


def slack_is_the_hinge(user):
    margins = signs(user) * second_opinion(user).decision_function(user.points)
    chart = open_view(user).chart
    assert user.workspace.editor.selection.tolist() == [STRAY]
    assert margins[STRAY] < -1
    assert chart.marks.points[:, 0] == pytest.approx(margins, abs=0.01)
    assert chart.marks.points[:, 1] == pytest.approx(np.maximum(0, 1 - margins), abs=0.01)
    assert user.workspace.slot.fit.slack == pytest.approx(hinges(user), abs=1e-3)
    move_row(user, STRAY, (-4.0, 0.2))
    assert chart.marks.points[STRAY, 0] > 1
    assert chart.marks.points[STRAY, 1] == 0


def hinge_bounds_errors(user):
    chart = open_view(user).chart
    assert {"0-1", "hinge"} <= names(chart)
    *_, count, hinge = (s.lines[0] for s in chart.diagram.shapes if isinstance(s, Lines))
    assert count[:, 1].tolist() == (count[:, 0] <= 0).tolist()
    assert (hinge[:, 1] >= count[:, 1] - 1e-8).all()
    before = hinges(user)
    assert float(user.figure("Total slack")) == pytest.approx(before.sum(), abs=0.01)
    assert before.sum() > int(user.figure("Misclassified")) == 1
    move_row(user, STRAY, (4.0, 0.0))
    assert wrong(user) == 1
    assert hinges(user)[STRAY] > before[STRAY] + 0.3


def loss_plus_penalty(user):
    view = open_view(user)
    assert f_at(user) == pytest.approx(minimiser(user, 0.5, 1.0), abs=0.01)
    penalty, loss = np.square(second_opinion(user).coef_).sum() / 2, hinges(user).sum()
    assert float(view.notes.heading.text().split()[-1]) == pytest.approx(penalty + loss, abs=0.01)
    width = user.workspace.slot.fit.margin_width
    fit = drag_across(user, view.chart.viewport(), 0.5, 0.25)
    assert view.worker.result.terms.penalty_term < penalty / 2
    assert hinges(user).sum() > loss + 1
    assert fit.margin_width > width


def both_lambdas(user):
    rows, count = open_view(user).rows, len(user.points)
    summed, mean = (float(rows[name].field.text()) for name in ("lambda_sum", "lambda_mean"))
    assert (count, summed, mean) == pytest.approx((18, 1 / 2, 1 / 36), rel=1e-4)
    assert f_at(user) == pytest.approx(minimiser(user, summed, 1.0), abs=0.01)
    assert f_at(user) == pytest.approx(minimiser(user, mean, 1 / count), abs=0.01)
    width = user.workspace.slot.fit.margin_width
    assert enter(user, rows["lambda_sum"], 10).margin_width > 1.5 * width
    assert rows["cost"].field.text() == "0.05"


def path_of_cost(user):
    view = open_view(user)
    path = view.path.result
    assert user.workspace.slot.fit.support_count == len(user.points)
    assert view.notes.body.text() == "In bold: row 1."
    assert (np.diff(path.widths) < 1e-2).all()
    assert path.alphas[:, STRAY] == pytest.approx(path.costs, rel=1e-3)
    for step in (12, 18, 24):
        svc = SVC(kernel="linear", C=path.costs[step], tol=1e-5).fit(user.points, signs(user))
        assert path.widths[step] == pytest.approx(2 / np.linalg.norm(svc.coef_), rel=0.01)
    fit = drag_across(user, view.chart.viewport(), 0.3, 0.9)
    assert 0 < fit.support_count < len(user.points) / 2


def stray_pulls_harder(user):
    assert {"hinge", "squared hinge"} <= names(open_view(user).chart)
    squared, plain = f_at(user), minimiser(user, 0.5, 1.0)
    assert squared == pytest.approx(minimiser(user, 0.5, 1.0, power=2), abs=0.01)
    assert open_view(user).chart.marks.points[:, 1] == pytest.approx(hinges(user) ** 2, abs=1e-6)
    distance = squared[STRAY] * user.workspace.slot.fit.margin_width / 2
    assert user.workspace.aids.pinned.recipe.learner.loss == "hinge"
    fit = pick(user, user.window.model.controls["loss"], "Hinge")
    assert f_at(user) == pytest.approx(plain, abs=0.01)
    assert user.workspace.editor.recipe == user.workspace.aids.pinned.recipe
    assert distance < plain[STRAY] * fit.margin_width / 2 - 0.5


def alpha_has_no_cap(user):
    assert open_view(user).sheet.isVisible()
    fit, points = user.workspace.slot.fit, user.points
    hard = SVC(kernel="precomputed", C=1e9, tol=1e-5)
    hard.fit(points @ points.T + np.eye(len(points)) / 2, signs(user))
    assert fit.alpha[hard.support_] == pytest.approx(np.abs(hard.dual_coef_[0]), abs=0.01)
    assert fit.alpha == pytest.approx(2 * hinges(user), abs=0.01)
    assert fit.alpha[STRAY] > 3 * user.workspace.editor.recipe.learner.C == 3
    assert pick(user, user.window.model.controls["loss"], "Hinge").alpha.max() == pytest.approx(1)


def loss_inside_the_margin(user):
    return [0, 0.25, 0.75, 1.25].index(hinge_loss([-1], [-0.25], labels=[-1, 1]))


def cost_of_the_book(user):
    book, costs = minimiser(user, 1 / 9, 1 / 18), (1 / 9, 0.2, 0.25, 0.3, 4.5)
    return min(costs, key=lambda cost: np.abs(minimiser(user, 0.5, cost) - book).max())


def take_the_hinge(user):
    pick(user, user.window.model.controls["loss"], "Hinge")
    for cost in (0.5, 2, 5):
        enter(user, user.window.model.controls["C"], cost)
        svc = second_opinion(user)
        assert len(svc.support_) <= 6
        assert 2 / np.linalg.norm(svc.coef_) > 2


def try_every_cost(user):
    for cost in np.logspace(-3, 4, 15):
        margins = signs(user) * minimiser(user, 0.5, cost, power=2)
        assert (margins < 1).sum() > 6
    enter(user, user.window.model.controls["C"], 100)


EXERCISES = {
    "Right, and still paying": loss_inside_the_margin,
    "From a book to the program": cost_of_the_book,
    "Calm the stray": (take_the_hinge, try_every_cost),
}
CLAIMS = {
    "Slack is the hinge loss": slack_is_the_hinge,
    "The hinge bounds the errors": hinge_bounds_errors,
    "Loss plus penalty": loss_plus_penalty,
    "λ is the cost upside down": both_lambdas,
    "The path of the cost": path_of_cost,
    "Squared, a stray pulls harder": stray_pulls_harder,
    "Squared, α has no cap": alpha_has_no_cap,
}
