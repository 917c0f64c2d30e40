import numpy as np
import pytest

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
    "α tells where a point lies": kkt,
    "Free vectors fix b": offset,
    "α = C need not mean slack": no_slack,
    "With none free, b is midway": midway,
    "SMO moves two α at a time": pairs,
    "The gap certifies the fit": gap,
}
