from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from svmstudio.data.samples.shapes import Sample
from svmstudio.data.table.edits import shift_rows
from svmstudio.gui.canvas.plot import Plot
from svmstudio.gui.widgets.theme import DARK, LIGHT
from svmstudio.session.document import from_sample

SHIFT = Qt.KeyboardModifier.ShiftModifier
EMPTY = (3.0, 2.2)
PIXEL = 0.02


def colour_at(user, place):
    image = user.canvas.viewport().grab().toImage()
    return image.pixelColor(user.pixel(place) * image.devicePixelRatio())


def test_it_opens_on_a_sample_with_its_boundary_and_figures(user):
    fit = user.workspace.slot.fit
    assert user.window.windowTitle().endswith("SVM Studio")
    assert user.canvas.layers.contours.shown.boundaries
    assert user.window.result.status.text().startswith("Optimal, gap")
    assert user.figure("Support vectors") == str(fit.support_count)
    assert float(user.figure("Margin width")) == pytest.approx(fit.margin_width, rel=1e-3)
    assert not user.window.stage.canvas.banner.isVisible()


def test_marks_sit_on_the_support_vectors_and_the_errors(user):
    fit, marks = user.workspace.slot.fit, user.canvas.layers.marks
    kinds = np.array([marks.markers[index].kind for index in marks.choice])
    for kind, rows in (("free", fit.free), ("bound", fit.bound), ("wrong", fit.misclassified)):
        assert rows.any()
        assert np.array_equal(marks.points[kinds == kind], user.points[rows])


@pytest.mark.parametrize("theme", [LIGHT, DARK], ids=["light", "dark"])
def test_points_and_regions_reach_the_screen_in_their_colours(user, theme):
    user.window.appearance.choose(theme)
    user.keys("Ctrl+N")
    for place, modifier in (((-1, 1), Qt.KeyboardModifier.NoModifier), ((1, -1), SHIFT)):
        user.click(place, modifier)
    user.settle()
    for label, place in enumerate(user.points):
        assert colour_at(user, place) == QColor(theme.classes[label])
    blue, orange = colour_at(user, (-1.4, 1.4)), colour_at(user, (1.4, -1.4))
    assert blue.blue() > blue.red() + 15
    assert orange.red() > orange.blue() + 15


def test_a_click_adds_the_current_class_and_shift_the_next(user):
    user.click(EMPTY)
    user.click((3.4, 1.8), SHIFT)
    user.keys("2")
    user.click((2.6, 1.8))
    assert user.workspace.editor.dataset.labels[160:].tolist() == [0, 1, 1]
    assert user.points[160] == pytest.approx(EMPTY, abs=PIXEL)
    assert len(user.settle().row_ids) == 163


def test_a_drag_gives_boundaries_on_its_way_keeps_the_axes_and_is_one_step(user):
    before, ranges = user.points, user.canvas.box.viewRange()
    row = np.flatnonzero(user.workspace.slot.fit.free)[0]
    scenes = []

    def await_boundary():
        user.wait(lambda: user.workspace.slot.outcome.document == user.workspace.editor.document)
        scenes.append(user.canvas.layers.contours.shown)

    user.drag(before[row], EMPTY, each_step=await_boundary)
    user.settle()
    assert len(set(scenes)) == 6
    assert user.points[row] == pytest.approx(EMPTY, abs=PIXEL)
    assert user.canvas.box.viewRange() == ranges
    user.keys("Ctrl+Z")
    assert np.array_equal(user.points, before)
    assert not user.window.commands.undo.isEnabled()
    user.keys("Ctrl+Shift+Z")
    assert user.points[row] == pytest.approx(EMPTY, abs=PIXEL)


def test_spray_relabel_and_erase(user):
    user.keys("Ctrl+N", "S")
    user.drag((-2, 0), (2, 0))
    sprayed = len(user.points)
    assert sprayed > 30
    first = user.points[0]
    user.keys("R", "2")
    user.click(first)
    assert user.workspace.editor.dataset.labels[0] == 1
    assert 0 in user.workspace.editor.dataset.labels
    user.keys("E")
    user.drag(first, (0, 0))
    assert user.workspace.editor.dataset.row_ids[0] != 0
    user.keys("Ctrl+Z")
    assert len(user.points) == sprayed
    user.keys("Ctrl+Z", "Ctrl+Z")
    assert len(user.points) == 0


def test_a_rubber_band_selects_points_to_move_and_delete(user):
    before = user.points
    user.press(user.window.toolbar.button(user.window.commands.tools.actions()[1]))
    corner = user.canvas.to_plane(QPointF(user.pixel((2.0, 2.5))))
    user.drag(corner, (4.1, -2.5))
    inside = before[:, 0] > corner[0]
    assert np.array_equal(user.workspace.editor.selection, np.flatnonzero(inside))
    grip = before[before[:, 0].argmax()]
    user.drag(grip, grip + np.array([0, 1]))
    assert (user.points - before)[:, 1] == pytest.approx(inside * 1.0, abs=PIXEL)
    user.keys("Del")
    assert np.array_equal(user.points, before[~inside])


def test_pan_zoom_and_fit_to_view_never_refit(user):
    fit, start = user.workspace.slot.fit, np.array(user.canvas.box.viewRange())
    user.drag((0, 0), (1, 0), Qt.MouseButton.RightButton)
    assert user.canvas.box.viewRange()[0] == pytest.approx(start[0] - 1, abs=PIXEL)
    at = QPointF(user.pixel((1, 1)))
    wheel = QWheelEvent(
        *(at, at, QPoint(), QPoint(0, 240)),
        *(Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier),
        *(Qt.ScrollPhase.NoScrollPhase, False),
    )
    QApplication.sendEvent(user.canvas.viewport(), wheel)
    assert np.ptp(user.canvas.box.viewRange()[0]) < 0.8 * np.ptp(start[0])
    assert user.canvas.to_plane(at) == pytest.approx((1, 1), abs=PIXEL)
    assert user.settle() is fit
    assert user.canvas.layers.contours.shown.view.viewport == user.canvas.visible
    user.keys("F")
    # The height follows from equal axes, and from the room that the tick labels now take.
    across, up = user.canvas.box.viewRange()
    assert across == pytest.approx(start[0])
    assert np.mean(up) == pytest.approx(start[1].mean())
    assert up[0] < user.points[:, 1].min() < user.points[:, 1].max() < up[1]


def test_drawn_points_have_equal_axes_at_any_window_size(user):
    user.window.resize(1000, 700)
    user.settle()
    across, down = user.canvas.pixel_size
    assert across == pytest.approx(-down, rel=0.005)


def test_points_can_be_added_and_moved_by_keyboard(user):
    user.keys("Ctrl+N", "Space", "Right", "Right", "Shift+Space")
    assert user.workspace.editor.dataset.labels.tolist() == [0, 1]
    before = user.points
    user.keys("Space", "Up")
    assert user.points[1, 1] > before[1, 1]
    assert np.array_equal(user.points[0], before[0])


def test_no_points_and_one_class_give_a_hint_and_no_boundary(user):
    banner = user.window.stage.canvas.banner
    user.keys("Ctrl+Shift+Del")
    user.settle()
    assert user.canvas.layers.contours.shown is None
    assert banner.isVisible()
    assert "Click to add" in banner.text()
    user.click((0, 0))
    user.settle()
    assert "two classes" in banner.text()
    user.click((1, 1), SHIFT)
    user.settle()
    assert not banner.isVisible()
    assert user.canvas.layers.contours.shown.boundaries


def test_equal_points_with_opposite_labels_are_pointed_out(user):
    user.click(EMPTY)
    user.click(EMPTY, SHIFT)
    user.settle()
    (card,) = user.cards
    user.press(card.rows)
    assert user.workspace.editor.selection.tolist() == [160, 161]
    assert len(user.canvas.layers.selected.points) == 2


def test_a_third_class_can_be_added_and_drawn_with(user):
    user.press(user.window.toolbar.button(user.window.commands.add_class))
    user.click(EMPTY)
    assert user.settle().model.classes == ("A", "B", "D")
    user.keys("Ctrl+Z", "Ctrl+Z")
    user.click(EMPTY)
    assert user.settle().model.classes == ("A", "B")


def on_screen(user, place):
    """Unlike a grab of the widget, this paints nothing."""
    image = user.window.screen().grabWindow(user.window.winId()).toImage()
    at = user.canvas.viewport().mapTo(user.window, user.pixel(place))
    return image.pixelColor(at * image.devicePixelRatio())


def test_a_dragged_point_reaches_the_screen_though_no_fit_does(user, monkeypatch):
    monkeypatch.setattr(user.workspace.slot.live, "request", lambda *_, **__: None)
    user.workspace.editor.select(np.array([0]))
    for place in (EMPTY, (-3.0, -2.2)):
        before = on_screen(user, place)
        offsets = dict(zip(("x1", "x2"), place - user.points[0], strict=True))
        user.workspace.editor.edit_data(
            shift_rows(user.workspace.editor.dataset, np.array([0]), offsets), "move"
        )
        user.wait(lambda place=place, before=before: on_screen(user, place) != before)
        assert user.canvas.layers.selected.points[0] == pytest.approx(place)
        assert on_screen(user, place) == colour_at(user, place)


def test_the_layers_cover_the_view_after_every_change_of_it(user):
    canvas = user.canvas
    for change in (
        lambda: canvas.zoom(0.4),
        lambda: canvas.pan(QPointF(90, -40)),
        lambda: user.window.resize(user.window.width() + 80, user.window.height() - 50),
    ):
        change()
        user.settle()
        assert all(item.boundingRect() == canvas.box.viewRect() for item in canvas.layers.stack)


def test_among_many_a_point_catches_up_with_the_mouse_while_the_solver_is_behind(user, monkeypatch):
    user.workspace.editor.open(from_sample(Sample(size=1200)))
    user.settle()
    monkeypatch.setattr(type(user.workspace.slot.live), "is_behind", True)
    viewport, left = user.canvas.viewport(), Qt.MouseButton.LeftButton
    row = user.points[:, 0].argmin()
    QTest.mousePress(viewport, left, pos=user.pixel(user.points[row]))
    QTest.mouseMove(viewport, user.pixel(EMPTY))
    user.wait(lambda: np.abs(user.points[row] - EMPTY).max() < 2 * PIXEL)
    QTest.mouseMove(viewport, user.pixel((1, 1)))
    QTest.mouseRelease(viewport, left, pos=user.pixel((1, 1)))
    assert user.points[row] == pytest.approx((1, 1), abs=2 * PIXEL)


def test_the_axis_does_not_flicker_between_two_widths(user):
    """Ticks at halves need a wider axis, and the narrower plot then has ticks at whole numbers."""
    plot, resizes = Plot(), []
    plot.setParent(user.window, Qt.WindowType.Window)
    plot.show_theme(replace(LIGHT, scale=1.15))
    plot.show_plane(user.workspace.viewing.plane)
    plot.box.sigResized.connect(lambda: resizes.append(plot.area.width()))
    plot.show()
    for width in range(1190, 1260, 5):
        plot.resize(width, 839)
        plot.show_ranges(((-4, 4), (-2.5, 2.5)))
        resizes.clear()
        for _ in range(16):
            QApplication.processEvents()
        assert len(resizes) < 5
    plot.hide()


def test_scrolling_sideways_leaves_the_points_framed(user):
    at, framed = QPointF(user.pixel((1, 0))), user.canvas.wanted_ranges
    wheel = QWheelEvent(
        *(at, at, QPoint(), QPoint(120, 0)),
        *(Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier),
        *(Qt.ScrollPhase.NoScrollPhase, False),
    )
    QApplication.sendEvent(user.canvas.viewport(), wheel)
    assert user.canvas.wanted_ranges == framed
    assert user.workspace.viewing.look.ranges is None


@pytest.mark.parametrize(("start", "width"), [(0, 900), (1.7e9, 900), (1.7e9, 400), (-3e14, 600)])
def test_tick_labels_are_whole_and_apart(user, start, width):
    plot = Plot()
    plot.setParent(user.window, Qt.WindowType.Window)
    plot.show_theme(LIGHT)
    plot.resize(width, 400)
    plot.show()
    plot.show_ranges(((start, start + 11), (-3, 3)))
    QApplication.processEvents()
    image = QImage(width, 400, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        across, up = (
            [axis.mapRectToScene(place) for place, _, _ in axis.generateDrawSpecs(painter)[2]]
            for axis in map(plot.axis, ("bottom", "left"))
        )
    plot.hide()
    assert len(across) >= 2
    assert all(left.right() + 4 < right.left() for left, right in pairwise(across))
    assert 0 < min(place.top() for place in up) < 5


def test_the_zoom_that_is_kept_does_not_grow_with_the_canvas(user):
    user.canvas.show_ranges(((-2, 2), (-1, 1)))
    for size in ((1350, 500), (1000, 900)):
        user.window.resize(*size)
        user.settle()
        assert user.workspace.viewing.look.ranges == ((-2, 2), (-1, 1))
