import math

import numpy as np
import pytest
from sklearn.svm import SVC

from tests.lessons.claims.linear import (
    Line,
    delete,
    figure,
    fitted,
    margins,
    move,
    overlays_say,
    page,
    reference,
    selected,
    signs,
)

CLEAN = Line(np.array([1, 0.75]), -7.5)


def is_clean(user):
    return fitted(user).numbers == pytest.approx(CLEAN.numbers, abs=1e-3)


def dotted_line(user):
    (lines,) = user.workspace.aids.sketches["without"].shapes
    return np.vstack(lines.lines)


def three_points(user):
    assert is_clean(user)
    touching = np.isclose(margins(user, CLEAN), 1)
    assert (len(touching), touching.sum(), figure(user, "Support vectors")) == (16, 3, 3)
    assert ((user.workspace.slot.fit.alpha > 0) == touching).all()
    move(user, (2.3, 2.9), (3.2, 3.2))
    assert is_clean(user)
    move(user, (3.5, 4.0), (3.9, 4.6))
    assert not is_clean(user)


def others_go(user):
    assert len(user.workspace.editor.selection) == 13
    assert "f is unchanged" in overlays_say(user)
    assert CLEAN.f(dotted_line(user)) == pytest.approx(0, abs=0.01)
    assert delete(user).support_count == len(user.points) == 3
    assert is_clean(user)
    assert figure(user, "Margin width") == 1.6


def missed(user):
    fit, dotted = user.workspace.slot.fit, dotted_line(user)
    assert fit.alpha[selected(user)] > 0
    assert np.abs(CLEAN.f(dotted)).max() > 0.3
    after = delete(user)
    assert fitted(user).f(dotted) == pytest.approx(0, abs=0.01)
    assert figure(user, "Margin width") > 1.9
    assert set(after.row_ids[after.alpha > 0]) - set(fit.row_ids[fit.alpha > 0])


def total_alpha(user):
    line, alpha, values = (
        fitted(user),
        user.workspace.slot.fit.alpha,
        page(user).view.summary.values,
    )
    assert alpha @ signs(user) == pytest.approx(0, abs=1e-9)
    shown = [float(values[name].text()) for name in ("Σα", "‖w‖²")]
    assert [alpha.sum(), *shown] == pytest.approx([line.norm**2] * 3, rel=1e-3)
    return alpha.sum()


def pushes(user):
    alpha, before = user.workspace.slot.fit.alpha, total_alpha(user)
    assert signs(user)[alpha > 0].tolist() == [-1, -1, 1]
    move(user, user.points[alpha.argmax()], (5.1, 3.7))
    assert total_alpha(user) > 2 * before


def outlier(user):
    line, row = fitted(user), selected(user)
    nearest = np.linalg.norm(user.points - user.points[row], axis=1).argsort()[1]
    assert signs(user)[[row, nearest]].tolist() == [1, -1]
    assert (line.width, figure(user, "Margin width")) == pytest.approx((0.5, 0.5), abs=0.02)
    assert line.angle_to(CLEAN) > 15
    assert len(user.workspace.aids.pinned.dataset) == row
    assert reference(user.points[:row], signs(user)[:row], math.inf).numbers == pytest.approx(
        CLEAN.numbers, abs=1e-3
    )
    move(user, user.points[row], (3.4, 5.4))
    assert fitted(user).angle_to(line) > 1
    move(user, user.points[row], (6.3, 4.6))
    assert is_clean(user)


def let_go(user):
    soft = fitted(user)
    assert np.flatnonzero(margins(user, soft) < 0).tolist() == [16]
    assert figure(user, "Misclassified") == 1
    assert figure(user, "Margin width") > CLEAN.width
    user.choose(user.window.model.controls["margin"], "Hard")
    hard = fitted(user)
    assert figure(user, "Misclassified") == 0
    assert hard.width < soft.width / 3
    assert soft.angle_to(CLEAN) < hard.angle_to(CLEAN) / 2


def erase(user, row):
    user.workspace.editor.select(np.array([row]))
    user.canvas.setFocus()
    delete(user)
    return fitted(user).width


def erase_the_lone_one(user):
    assert erase(user, 8) == pytest.approx(2.36, abs=0.005)


def erase_another(user):
    assert erase(user, 0) < 2
    user.keys("Ctrl+Z")
    assert erase(user, 1) < 2


def make_a_close_pair(user):
    move(user, (3.5, 4.0), (4.9, 3.55))
    pair = user.points[[0, 8]]
    assert fitted(user).width == pytest.approx(np.linalg.norm(pair[0] - pair[1]), rel=1e-3)
    assert fitted(user).f(pair.mean(axis=0)) == pytest.approx(0, abs=1e-3)


def lone_multiplier(user):
    svc = SVC(kernel="linear", C=1e4, tol=1e-7).fit(user.points, signs(user))
    assert svc.support_[-1] == selected(user)
    assert (svc.n_support_[1], fitted(user).norm) == pytest.approx((1, 2), rel=1e-3)
    return svc.dual_coef_[0, -1]


EXERCISES = {
    "Which point costs the most?": (erase_the_lone_one, erase_another),
    "Two can be enough": (make_a_close_pair, lambda user: move(user, (2.3, 2.9), (3.2, 3.2))),
    "From the width to α": lone_multiplier,
}
CLAIMS = {
    "Three points hold the line": three_points,
    "The others can go": others_go,
    "A support vector is missed": missed,
    "α says how hard each pushes": pushes,
    "One outlier swings the line": outlier,
    "Let the outlier go": let_go,
}
