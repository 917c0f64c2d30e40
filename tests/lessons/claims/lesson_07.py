import numpy as np
import pytest
from sklearn.svm import SVC

from tests.lessons.claims.derivation import drag_in, written
from tests.lessons.claims.linear import (
    Line,
    fitted,
    formula,
    margins,
    move,
    own_line,
    page,
    play_to_the_end,
    reading,
    selected,
    signs,
    slack,
    strip,
)


def dual(user, alpha):
    w = (alpha * signs(user)) @ user.points
    return alpha.sum() - w @ w / 2


def primal(user, line):
    return line.norm**2 / 2 + user.workspace.editor.recipe.learner.C * slack(user, line).sum()


def cases(user):
    counts = page(user).view.summary.counts
    return {key: int(label.text()) for key, label in counts.items() if label.text() != "0"}


def asks_for_alpha(user):
    def checked_alpha():
        line, alpha = fitted(user), user.workspace.slot.fit.alpha
        assert (alpha.min() >= 0, alpha.max()) == (True, user.workspace.editor.recipe.learner.C)
        assert (alpha * signs(user)) @ user.points == pytest.approx(line.w)
        assert dual(user, alpha) == pytest.approx(primal(user, line), rel=1e-3)
        assert f"{dual(user, alpha):.5g}" in formula(user)
        return alpha

    before = checked_alpha()
    user.type(user.window.model.controls["C"].field, "0.1")
    assert np.count_nonzero(checked_alpha()) > np.count_nonzero(before)


def matrix(user):
    def checked_entries():
        signed, values = signs(user)[:, None] * user.points, page(user).view.shown.values
        assert values == pytest.approx(signed @ signed.T)
        return values

    before = checked_entries()
    assert (user.points[[1, 5]].tolist(), written(user)[1]) == ([[3, 5], [6, 3]], [33, -33])
    drag_in(user, (0, 0), (2, 0))
    assert written(user)[1] == [25.5, 25.5]
    move(user, user.points[3], (1.0, 1.0))
    is_own = np.arange(8) == 3
    assert ((checked_entries() != before) == (is_own | is_own[:, None])).all()


def places(user):
    """The trial's α and the fit's, once the duals beside them have been checked."""
    found = np.array(written(user)[-2:])
    assert found[:, 3] == pytest.approx([dual(user, alpha) for alpha in found[:, :3]], abs=1e-3)
    assert found[:, :3] @ signs(user) == pytest.approx(0, abs=1e-3)
    assert found[1, 3] == pytest.approx(primal(user, fitted(user)), abs=1e-3)
    return found


def triangle(user):
    assert page(user).view.shown.region.outline(9).tolist() == [[0, 0], [1, 0], [0, 1]]
    for place in (0.1, 0.7), (1.0, 1.0), (0.4, 0.2), (0.25, 0.25):
        drag_in(user, (0.6, 0.1), place)
        trial, best = places(user)
        assert trial[2] <= 1
        assert trial[3] <= best[3] == 0.5
    assert trial == pytest.approx(best, abs=0.011)


def cut_off(user):
    assert places(user)[1, 2] == 0.3
    assert 0 < margins(user, fitted(user))[2] < 0.9
    for cost in ("0.5", "1"):
        user.type(user.window.model.controls["C"].field, cost)
        assert places(user)[1] == pytest.approx([0.25, 0.25, 0.5, 0.5], abs=1e-3)


def alpha_inside(user):
    row = selected(user)
    assert 0 < margins(user, fitted(user))[row] < 0.9
    svc = SVC(kernel="linear", C=0.8).fit(user.points, signs(user))
    alpha = dict(zip(svc.support_, np.abs(svc.dual_coef_[0]), strict=True)).get(row, 0)
    return int(alpha > 0) + int(alpha == 0.8)


def kkt(user):
    def checked_alpha():
        room, alpha = margins(user, fitted(user)), user.workspace.slot.fit.alpha
        assert (alpha[room > 1.01] == 0).all()
        assert (alpha[room < 0.99] == 0.8).all()
        assert room[(alpha > 0) & (alpha < 0.8)] == pytest.approx(1, abs=0.01)
        return alpha

    row = selected(user)
    assert cases(user) == {"outside": 3, "free": 3, "inside": 1, "misclassified": 1}
    seen = [checked_alpha()[row]]
    for x in (5.2, 9.0):
        move(user, user.points[row], (x, 3.0))
        seen.append(checked_alpha()[row])
    assert 0 == seen[2] < seen[0] < seen[1] == 0.8


def offset(user):
    line, fit, row = fitted(user), user.workspace.slot.fit, selected(user)
    assert line.numbers == pytest.approx([1, 0.5, -6.5], abs=1e-4)
    assert "6.5" in formula(user)
    assert (user.points[row].tolist(), fit.free[row], fit.free.sum()) == ([6, 3], True, 3)
    for place, y in zip(user.points[fit.free], signs(user)[fit.free], strict=True):
        assert y - place @ line.w == pytest.approx(line.b, abs=1e-4)
        assert reading(user, place)[0] == pytest.approx(y, abs=0.03)


def no_slack(user):
    assert slack(user, fitted(user)) == pytest.approx(0, abs=1e-5)
    assert sorted(user.workspace.slot.fit.alpha)[-2:] == [0.5, 0.5]
    assert cases(user) == {"outside": 4, "touching": 2}
    for cost, alpha, case in (("1", 0.5, "free"), ("0.25", 0.25, "inside")):
        user.type(user.window.model.controls["C"].field, cost)
        assert user.settle().alpha.max() == pytest.approx(alpha)
        assert cases(user) == {"outside": 4, case: 2}
        user.window.lessons.reset.trigger()
        assert cases(user) == {"outside": 4, "touching": 2}


def midway(user):
    line, fit, own = fitted(user), user.workspace.slot.fit, strip(user, "Own line")
    assert (fit.free.sum(), fit.bound.sum()) == (0, 2)
    left, right = user.points[fit.bound]
    assert line.f((left + right) / 2) == pytest.approx(0, abs=1e-6)
    for place in np.linspace(left, right, 5):
        other = Line(line.w, -line.w @ place)
        assert primal(user, other) == pytest.approx(0.375)
        assert (
            margins(user, other)[fit.bound].max()
            <= 1 + 1e-6
            < margins(user, other)[~fit.bound].min()
        )
    assert own.best.text().startswith("Best: loss 0.375,")
    while own_line(user).f(right) > 0:
        assert own.own.text().startswith("Yours: loss 0.375,")
        user.press(own.nudges["+"])
    assert own.scoring.attempt.score.loss > 0.375 + 1e-9


def pairs(user):
    player = strip(user, "Play")
    stepping = player.playing.stepping
    trace = stepping.run.trace
    assert not trace.beta(0).any()
    for step in range(1, 5):
        assert stepping.frame.step == step
        before, after = np.abs(trace.beta(step - 1)), np.abs(trace.beta(step))
        assert np.flatnonzero(before != after).tolist() == sorted(trace.pairs[step - 1])
        assert after @ signs(user) == pytest.approx(0, abs=1e-9)
        assert player.chart.figures[1] == f"dual {dual(user, after):.4g}"
        assert dual(user, after) > dual(user, before)
        way = after - before
        for nearby in (after - 0.01 * way, after + 0.01 * way):
            assert nearby.min() < 0 or nearby.max() > 0.8 or dual(user, nearby) < dual(user, after)
        user.press(player.forth)
        user.settle()


def gap(user):
    player, best = strip(user, "Play"), primal(user, fitted(user))
    stepping = player.playing.stepping
    trace, step = stepping.run.trace, stepping.position
    assert best == pytest.approx(2.225)
    assert trace.dual.max() - 1e-6 <= best <= trace.primal.min() + 1e-6
    share = 1 - dual(user, np.abs(trace.beta(step))) / trace.primal[step]
    assert share > 0.1
    assert player.chart.figures[2] == f"gap {100 * share:.1f}%"
    play_to_the_end(user)
    assert player.chart.figures == ("primal 2.225", "dual 2.225", "gap 0.0%")


CLAIMS = {
    "The dual asks for α": asks_for_alpha,
    "H holds all that the dual knows": matrix,
    "Three points make a triangle": triangle,
    "A low cost cuts off the top": cut_off,
    "α tells where a point lies": kkt,
    "Free vectors fix the intercept": offset,
    "Bound need not mean slack": no_slack,
    "With none free, the line is midway": midway,
    "SMO moves two α at a time": pairs,
    "The gap certifies the fit": gap,
}
EXERCISES = {
    "Reach another edge": (
        lambda user: move(user, (4, 4.5), (1, 4.5)),
        lambda user: move(user, (6, 3), (7, 3)),
    ),
    "Read α from the picture": alpha_inside,
}
