import re

import numpy as np
import pytest
from PySide6.QtWidgets import QAbstractButton, QLabel

from tests.lessons.claims.comparing import f_at, fresh_score, move, rows, svc

JARGON = re.compile(
    r"kernel|margin|vector|classif|hyperplane|slack|boundar|[αγσξ‖]|\b[fCw]\b|x[12]", re.IGNORECASE
)


def speaks_plainly(user):
    user.hover(user.points[0])
    user.settle()
    window, step = user.window, user.workspace.teaching.course.step
    parts = [*window.findChildren(QLabel), *window.findChildren(QAbstractButton)]
    words = [part.text() for part in parts if part.isVisible()]
    words += [text for row in window.stage.legend.rows for _, text in row]
    words += [a.labelText for a in map(user.canvas.axis, ("left", "bottom")) if a.label.isVisible()]
    assert "dividing line" in words
    assert ("weight" in words[-2], "height" in words[-1]) == (True, True)
    found = list(filter(JARGON.search, [*words, step.title, step.text, step.attempt]))
    assert not found, found


def slide(user, name, share):
    slider = user.window.model.controls[f"everyday.{name}"].slider
    assert slider.isVisible()
    slider.setValue(round(share * slider.maximum()))
    return user.settle()


def as_scikit_learn(user):
    X, y = rows(user)
    reference = svc(user).fit(X, y)
    assert f_at(user, X) == pytest.approx(reference.decision_function(X), abs=0.03)
    return reference


def apples_or_pears(user):
    speaks_plainly(user)
    before = as_scikit_learn(user).decision_function(user.points)
    nearest = np.where(before > 0, before, np.inf).argmin()
    move(user, nearest, (0.2, 0.0))
    assert abs(as_scikit_learn(user).decision_function(user.points) - before).max() > 0.5


def the_widest_gap(user):
    speaks_plainly(user)
    assert sorted(as_scikit_learn(user).support_) == [0, 1, 6]
    assert np.flatnonzero(user.workspace.slot.fit.free).tolist() == [0, 1, 6]
    before = f_at(user, [(0, 0), (1, 1)])
    move(user, 3, (-2.5, 2.2))
    assert f_at(user, [(0, 0), (1, 1)]) == pytest.approx(before, abs=0.01)
    move(user, 0, (-0.3, 1.1))
    assert f_at(user, [(0, 0), (1, 1)]) != pytest.approx(before, abs=0.1)


def one_odd_apple(user):
    speaks_plainly(user)
    strict = user.settle()
    assert as_scikit_learn(user).score(*rows(user)) == 1
    forgiving = slide(user, "C", 0.25)
    as_scikit_learn(user)
    assert np.flatnonzero(forgiving.misclassified).tolist() == [6]
    assert forgiving.margin_width > 2 * strict.margin_width


def the_line_can_bend(user):
    speaks_plainly(user)
    assert svc(user, kernel="linear").fit(*rows(user)).score(*rows(user)) < 0.9
    assert user.settle().misclassified.sum() > 5
    assert not slide(user, "gamma", 1).misclassified.any()


def learning_by_heart(user):
    speaks_plainly(user)
    assert as_scikit_learn(user).score(*rows(user)) == 1
    before = fresh_score(user)
    assert slide(user, "gamma", 0.45).misclassified.any()
    assert fresh_score(user) > before + 0.05


def without_the_others(user):
    speaks_plainly(user)
    (X, y), ringed = rows(user), user.settle().free
    assert (len(X), ringed.sum()) == (12, 3)
    return int(
        np.allclose(
            svc(user).fit(X[ringed], y[ringed]).decision_function(X), f_at(user, X), atol=0.02
        )
    )


def both_sliders(user, share):
    speaks_plainly(user)
    slide(user, "C", share)
    slide(user, "gamma", share)
    assert (fresh_score(user) > 0.92) == (share < 1)


CLAIMS = {
    "Apples or pears?": apples_or_pears,
    "The widest gap": the_widest_gap,
    "One odd apple": one_odd_apple,
    "The line can bend": the_line_can_bend,
    "Learning by heart": learning_by_heart,
}
EXERCISES = {
    "Which fruits matter?": without_the_others,
    "Your turn": (lambda user: both_sliders(user, 0.5), lambda user: both_sliders(user, 1)),
}
