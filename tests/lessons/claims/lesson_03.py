import numpy as np
import pytest

from svmstudio.learners.learner import Status
from tests.lessons.claims.derivation import drag_in, written
from tests.lessons.claims.linear import (
    delete,
    figure,
    fitted,
    formula,
    lay_line,
    least_slack,
    margins,
    move,
    overlays_say,
    own_line,
    selected,
    signs,
    strip,
)

RINGED_B = 5.5, 4.0


def own_width(user):
    width = 2 * margins(user, own_line(user)).min()
    assert f"margin width {width:.4g}," in strip(user, "Own line").own.text()
    return width


def many_lines(user):
    def clearances(title):
        user.settle()
        shapes = [each for each in user.workspace.aids.shapes if each.title == title]
        for start, end in shapes[0].lines:
            normal = (end - start)[::-1] * (1, -1) / np.linalg.norm(end - start)
            room = signs(user) * ((user.points - start) @ normal)
            yield max(room.min(), (-room).min())

    widest, grey = fitted(user).width / 2, list(clearances("separating lines"))
    assert len(user.points) == 16
    assert 0 < min(grey) < max(grey) < widest
    seen = []
    for turn in (-30, -15, 0, 15, 22):
        drag_in(user, (5, 0.4), (turn, 0.4))
        seen += clearances("turned")
        assert written(user)[1:] == [[pytest.approx(seen[-1], abs=1e-3)], [0.8]]
    assert seen[0] < seen[1] < seen[2] == pytest.approx(widest)
    assert seen[2] > seen[3] > seen[4]


def room(user):
    assert 0 < own_width(user) < 1.4
    assert not user.canvas.layers.shows("boundary")
    lay_line(user, (6.9, 0.7), (3.6, 5.3))
    assert own_width(user) > 1.4


def most_room(user):
    best = fitted(user)
    assert best.width == pytest.approx(1.6)
    assert strip(user, "Own line").best.text() == "Best: margin width 1.6, 0 wrong"
    touching = np.isclose(margins(user, best), 1)
    assert sorted(user.workspace.editor.dataset.labels[touching]) == [0, 0, 1]
    lay_line(user, (6.975, 0.7), (3.525, 5.3))
    assert 1.55 < own_width(user) <= 1.6 + 1e-9
    for button in strip(user, "Own line").nudges.values():
        user.press(button)
        assert own_width(user) <= 1.6 + 1e-9


def width(user):
    line, overlays = fitted(user), strip(user, "Overlays")
    assert (line.norm, margins(user, line).min()) == pytest.approx((1.25, 1))
    assert "‖w‖ = 1.25, margin width 2/‖w‖ = 1.6" in overlays_say(user)
    move(user, RINGED_B, (5.1, 3.7))
    after = fitted(user)
    assert after.width == pytest.approx(1.6 - 0.5, abs=0.05)
    assert overlays.overlaying.drawn("normal").numbers["width"] == pytest.approx(after.width)


def two_forms(user):
    for _ in range(2):
        line, (*_, (margin,), unit), (*_, (norm,), scaled) = (
            fitted(user),
            *(written(user, place) for place in (0, 1)),
        )
        assert margin == pytest.approx(margins(user, line).min() / line.norm, abs=1e-3)
        assert (norm * margin, np.hypot(*unit[:2])) == pytest.approx((1, 1), abs=1e-3)
        assert scaled == pytest.approx(line.numbers, abs=1e-3)
        assert scaled == pytest.approx(np.divide(unit, margin), rel=1e-3)
        move(user, user.points[8], (6.0, 4.4))


def from_the_formula(user):
    line = fitted(user)
    assert line.numbers == pytest.approx([2, 1.5, -14], abs=1e-4)
    return 2 * margins(user, line).min() / line.norm


def shortest(user):
    line = fitted(user)
    assert margins(user, line).min() == pytest.approx(1)
    assert f"{line.norm**2 / 2:.5g}" in formula(user)
    move(user, RINGED_B, (6.0, 4.4))
    after = fitted(user)
    assert figure(user, "Margin width") > 1.8
    assert after.norm < line.norm
    assert f"{after.norm**2 / 2:.5g}" in formula(user)


def link(user):
    line, gap = fitted(user), strip(user, "Overlays").overlaying.drawn("hulls").gaps[0, 1]
    assert (gap.width, figure(user, "Margin width")) == pytest.approx((line.width,) * 2, rel=1e-3)
    assert sorted(line.f(gap.ends)) == pytest.approx([-1, 1], abs=2e-3)
    return gap.width


def spans(user):
    assert link(user) == pytest.approx(1.6)
    move(user, RINGED_B, (5.6, 2.8))
    assert link(user) < 1.2


def no_line(user):
    assert least_slack(user) > 0.1
    assert user.window.result.status.text() == "Not separable"
    assert user.workspace.slot.fit.model is None
    assert len(strip(user, "Overlays").overlaying.drawn("hulls").overlaps[0, 1]) >= 3
    for x, apart in ((4.7, False), (5.2, True)):
        move(user, user.points[selected(user)], (x, 2.1))
        assert bool(strip(user, "Overlays").overlaying.drawn("hulls").gaps) == apart
        assert (user.workspace.slot.fit.model is not None) == apart == (least_slack(user) < 1e-9)


def twins(user):
    same = (user.points == user.points[selected(user)]).all(axis=1)
    assert sorted(user.workspace.editor.dataset.labels[same]) == [0, 1]
    assert "equal to a point with the other label" in user.messages
    for kernel in ("rbf", "linear"):
        user.workspace.editor.edit_recipe({"kernel": kernel}, "")
        assert user.settle().status is Status.not_separable
    delete(user)
    assert (fitted(user).width, figure(user, "Margin width")) == pytest.approx((1.6, 1.6))


CLAIMS = {
    "Many lines part the classes": many_lines,
    "Leave room on both sides": room,
    "One line has the most room": most_room,
    "The arrow tells the width": width,
    "Two ways to ask for one line": two_forms,
    "Widest means shortest": shortest,
    "The margin spans the gap": spans,
    "Sometimes no line will do": no_line,
    "Twins cannot be parted": twins,
}
EXERCISES = {
    "Leave room on both sides": (
        lambda user: lay_line(user, (6.9, 0.7), (3.6, 5.3)),
        lambda user: lay_line(user, (6.6, 0.7), (3.2, 5.3)),
    ),
    "From the formula to the width": from_the_formula,
}
