from functools import partial

import numpy as np
import pytest
from sklearn.svm import NuSVC

from svmstudio.learners.learner import Status
from tests.lessons.claims.linear import (
    figure,
    fitted,
    formula,
    least_slack,
    margins,
    move,
    overlays_say,
    page,
    play_to_the_end,
    reference,
    selected,
    signs,
    slack,
    strip,
)


def shortfall(user):
    line, fit = fitted(user), user.workspace.slot.fit
    assert least_slack(user) > 1
    assert fit.slack == pytest.approx(slack(user, line), abs=1e-3)
    assert ((fit.slack > 1) == fit.misclassified).all()
    assert "4 points, Σξ = 4." in overlays_say(user)
    row = np.flatnonzero(fit.misclassified)[-1]
    move(user, user.points[row], (7.0, 2.0))
    assert slack(user, fitted(user))[row] == pytest.approx(0, abs=1e-3)
    assert figure(user, "Total slack") < 3


def price(user):
    line = fitted(user)
    assert (line.norm**2 / 2, slack(user, line).sum()) == pytest.approx((0.625, 4), abs=1e-4)
    assert user.workspace.slot.fit.objective == pytest.approx(4.625)
    assert all(number in formula(user) for number in ("0.625", "4.625"))
    user.type(user.window.model.controls["C"].field, "0.1")
    after = fitted(user)
    assert slack(user, after).sum() > 5
    assert after.norm < line.norm
    assert f"{after.norm**2 / 2:.5g}" in formula(user)


def sweep(user):
    def figures():
        line = fitted(user)
        shown = [figure(user, name) for name in ("Margin width", "Total slack", "Support vectors")]
        assert shown[:2] == pytest.approx([line.width, slack(user, line).sum()], rel=2e-3)
        return np.array(shown)

    before, sweeping = figures(), strip(user, "Play").playing.sweeping
    assert user.workspace.editor.recipe.learner.C == 0.01
    assert before[2] >= 0.85 * len(user.points)
    lines = [reference(user.points, signs(user), cost) for cost in sweeping.values[::6]]
    assert np.diff([(line.width, slack(user, line).sum()) for line in lines], axis=0).max() < 1e-3
    sweeping.seconds = 0
    play_to_the_end(user)
    assert user.workspace.editor.recipe.learner.C == 10
    assert (figures() < before / 2).all()


def still_soft(user):
    assert (user.workspace.editor.recipe.learner.C, user.workspace.slot.fit.status) == (
        10_000,
        Status.optimal,
    )
    assert figure(user, "Total slack") == pytest.approx(least_slack(user))
    assert least_slack(user) > 1
    user.choose(user.window.model.controls["margin"], "Hard")
    assert user.settle().model is None
    assert user.window.result.status.text() == "Not separable"


def budget(user):
    field = user.window.model.controls["budget"].field
    assert slack(user, fitted(user)).sum() == pytest.approx(
        user.workspace.editor.recipe.learner.budget, rel=1e-3
    )
    assert least_slack(user) == pytest.approx(3.4)
    assert 2 * np.bincount(user.workspace.editor.dataset.labels).min() == 20
    user.type(field, "0")
    assert user.settle().model is None
    user.type(field, "3")
    assert user.settle().status is Status.infeasible
    assert "3.4" in user.messages
    user.type(field, "19")
    assert np.ptp(user.settle().model.decide(user.points)) > 0.01
    user.type(field, "20")
    assert np.ptp(user.settle().model.decide(user.points)) == pytest.approx(0)


def notation(user):
    def values():
        line, rows = fitted(user), page(user).view.rows
        cost = float(rows["cost"].field.text())
        names = "budget", "lambda_sum", "lambda_mean", "width"
        shown = [float(rows[name].field.text()) for name in names]
        expected = slack(user, line).sum(), 1 / (2 * cost), 1 / (2 * 20 * cost), line.width
        assert shown == pytest.approx(expected, rel=1e-3)
        return cost, np.array(shown)

    cost, others = values()
    assert page(user).view.rows["budget"].note.words.endswith("≤ budget · ISL")
    user.type(page(user).view.rows["budget"].field, "8")
    new_cost, new_others = values()
    assert new_cost < cost
    assert (new_others > others).all()


def share(user):
    for nu, count in (0.25, 5), (0.55, 11):
        user.type(user.window.model.controls["nu"].field, str(nu))
        fit, y = user.settle(), signs(user)
        f = (
            NuSVC(nu=nu, kernel="linear", tol=1e-9)
            .fit(user.points, y)
            .decision_function(user.points)
        )
        assert fit.model.scores(user.points) == pytest.approx(f, abs=1e-3)
        assert (y * f < 1 - 1e-6).sum() <= fit.bound.sum() <= count <= fit.support_count


def weights(user):
    y, row = signs(user), selected(user)
    each = np.where(y > 0, 5.0, 1.0)
    line, pinned = (
        fitted(user, each),
        reference(user.points, y, user.workspace.aids.pinned.recipe.learner.C),
    )
    assert margins(user, line)[y > 0].min() > 0 > margins(user, pinned)[row]
    user.type(user.window.model.more.row_weight.field, "0")
    each[row] = 0
    kept = each > 0
    absent = reference(user.points[kept], y[kept], 1.0, each[kept])
    after = user.settle().model.decide(user.points).ravel()
    assert after == pytest.approx(absent.f(user.points), abs=0.01)
    assert after[row] < 0


def slack_of_the_selected(user):
    line, row = fitted(user), selected(user)
    assert line.numbers == pytest.approx([1, 0.5, -6.5], abs=1e-3)
    assert (*user.points[row], signs(user)[row]) == (6.25, 1.5, -1)
    return slack(user, line)[row]


def set_cost(cost, user):
    user.type(user.window.model.controls["C"].field, cost)
    assert fitted(user).width > 3


def larger_budget(user):
    width, cost = fitted(user).width, user.settle().cost
    user.type(user.window.model.controls["budget"].field, "10")
    is_wider, is_cheaper = fitted(user).width > width, user.settle().cost < cost
    return [(False, False), (True, True), (True, False)].index((is_wider, is_cheaper))


EXERCISES = {
    "Work out a slack": slack_of_the_selected,
    "Buy a wider margin": (partial(set_cost, "0.1"), partial(set_cost, "0.01")),
    "Turn the budget up": larger_budget,
}
CLAIMS = {
    "Slack measures a shortfall": shortfall,
    "Slack has a price": price,
    "A larger cost narrows the margin": sweep,
    "A large cost is still soft": still_soft,
    "A budget caps the slack": budget,
    "More budget is less cost": notation,
    "ν states the cost as a share": share,
    "Weights multiply the cost": weights,
}
