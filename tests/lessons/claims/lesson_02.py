import numpy as np
import pytest
from PySide6.QtCore import QPoint
from sklearn.svm import SVC

from tests.lessons.claims.derivation import written
from tests.lessons.claims.linear import (
    distance_shown,
    fitted,
    formula,
    lay_line,
    margins,
    move,
    own_line,
    page,
    reading,
    selected,
    signs,
    strip,
)


def wrong(user):
    count = int((margins(user, own_line(user)) <= 0).sum())
    assert strip(user, "Own line").own.text() == f"Wrong side: {count} of 16 points"
    return count


def examples(user):
    dataset, toolbar = user.workspace.editor.dataset, user.window.toolbar
    assert dataset.classes == ("A", "B")
    assert not user.canvas.layers.shows("boundary")
    for label, place in ((1, (7.5, 3.1)), (0, (2.0, 2.0))):
        user.press(toolbar.button(toolbar.classes.actions()[label]))
        user.click(place)
        user.settle()
        assert user.workspace.editor.dataset.labels[-1] == label
    assert len(user.workspace.editor.dataset) == len(dataset) + 2


def rule(user):
    assert wrong(user) == 3
    shapes = user.workspace.aids.sketches["own_line"].shapes
    assert [len(s.points) for s in shapes if getattr(s, "title", "") == "wrong side"] == [3]
    lay_line(user, (6.8, 0.8), (4.0, 4.7))
    assert wrong(user) == 0


def sign(user):
    line, own = own_line(user), strip(user, "Own line")
    assert own.equation.text() == "f(x) = 0.8·x1 + 0.6·x2 − 6"
    assert line.numbers == pytest.approx([0.8, 0.6, -6])
    assert ((line.f(user.points) > 0) == (user.workspace.editor.dataset.labels == 1)).all()
    assert wrong(user) == 0
    user.press(own.swap)
    assert wrong(user) == 16
    assert own.equation.text() == "f(x) = −0.8·x1 − 0.6·x2 + 6"


def turn_and_shift(user):
    before, own = own_line(user), strip(user, "Own line")
    assert before.numbers == pytest.approx([0.8, 0.6, -6])
    shapes = user.workspace.aids.sketches["own_line"].shapes
    (arrow,) = ((s.ends - s.starts)[0] for s in shapes if getattr(s, "arrows", "") == "end")
    assert arrow / np.linalg.norm(arrow) == pytest.approx(before.w)
    user.drag((5.4, 2.8), (6.2, 2.8))
    assert own_line(user).b < before.b - 0.5
    assert own.equation.text().startswith("f(x) = 0.8·x1 + 0.6·x2 − 6.")
    user.drag(own.scoring.through[1], (6.0, 5.9))
    after = own_line(user)
    assert after.angle_to(before) > 10
    assert own.equation.text().startswith(f"f(x) = {after.w[0]:.3g}·x1")


def distance(user):
    line, scoring = own_line(user), strip(user, "Own line").scoring
    assert user.points[selected(user)] == pytest.approx([7, 4])
    along = np.linspace(*scoring.through, 2001)
    assert np.linalg.norm(along - (7, 4), axis=1).min() == pytest.approx(2, abs=1e-4)
    assert [line.f((7, 4)), distance_shown(user)] == pytest.approx([2, 2])
    move(user, (7, 4), (5.4, 2.8))
    assert distance_shown(user) == pytest.approx(0, abs=0.03)
    move(user, (5.4, 2.8), (4.4, 2.4))
    assert distance_shown(user) == pytest.approx(line.f((4.4, 2.4)), abs=0.05)
    assert distance_shown(user) < 0


def divided(user):
    line = fitted(user)
    assert line.numbers == pytest.approx([1.6, 1.2, -12], abs=1e-4)
    assert all(number in formula(user) for number in ("1.6", "1.2", "12"))
    assert user.points[selected(user)] == pytest.approx([7, 4])
    assert line.f((7, 4)) == pytest.approx(4, abs=1e-4)
    for place in (7, 4), (2, 2), (8, 5.8):
        assert reading(user, place) == pytest.approx(line.f(place) / np.array([1, 2]), abs=0.04)


def how_far(user):
    line = fitted(user)
    assert line.numbers == pytest.approx([1.6, 1.2, -12], abs=1e-4)
    along = np.linspace((7.5, 0), (0, 10), 5001)
    return np.linalg.norm(along - (10, 10), axis=1).min()


def in_space(user):
    view, y = page(user).view, signs(user)
    points = np.column_stack([column.values for column in user.workspace.editor.dataset.columns])
    svc = SVC(kernel="linear", C=100, tol=1e-7).fit(points, y)
    assert svc.score(points, y) == 1
    _, normal, intercept = written(user)[:3]
    assert normal + intercept == pytest.approx([*svc.coef_[0], *svc.intercept_], abs=1e-3)
    assert SVC(kernel="linear", C=100).fit(points[:, :2], y).score(points[:, :2], y) < 0.9

    def thinness():
        sheet = view.orbit.projection(view.orbit.relief.sheet)
        return np.linalg.svd(sheet - sheet.mean(axis=0))[1][1]

    before = view.orbit.camera.turn
    user.drag_on(view.orbit, QPoint(200, 200), QPoint(260, 200))
    assert (view.orbit.camera.turn != before, thinness() > 10) == (True, True)
    user.press(view.edge_on)
    assert thinness() < 1e-6
    slider, row = view.height_of, selected(user)
    user.drag_on(slider, *(QPoint(round(at * slider.width()), 8) for at in (0.65, 0.5)))
    points[row, 2] = user.workspace.editor.dataset.columns[2].values[row]
    assert points[row, 2] == pytest.approx(3, abs=0.2)
    _, lowered, intercept = written(user)[:3]
    assert lowered != normal
    assert lowered + intercept == pytest.approx(
        [*svc.fit(points, y).coef_[0], *svc.intercept_], abs=0.01
    )
    user.workspace.editor.undo()
    assert written(user)[1] == normal


def many_lines(user):
    row = selected(user)
    room = margins(user, own_line(user))
    assert wrong(user) == 0
    assert room[row] == room.min() < 0.2
    move(user, user.points[row], user.points[row] - (0.35, 0))
    assert wrong(user) == 1
    assert margins(user, lay_line(user, (6.8, 0.6), (3.4, 5.4))).min() > room.min()


CLAIMS = {
    "Each point is an example": examples,
    "A line makes a rule": rule,
    "The sign of f gives the class": sign,
    "Turning and shifting the line": turn_and_shift,
    "f measures distance": distance,
    "One line has many formulas": divided,
    "Three measurements need a plane": in_space,
    "Many lines get all points right": many_lines,
}
EXERCISES = {
    "How far from the line?": how_far,
    "Part the classes": (
        lambda user: lay_line(user, (2.0, 1.6), (8.0, 4.6)),
        lambda user: lay_line(user, (2.0, 3.1), (8.0, 3.1)),
    ),
}
