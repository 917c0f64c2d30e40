import numpy as np
import pytest
from PySide6.QtGui import QColor

from svmstudio.aids.overlays.settings import Overlays
from svmstudio.core.tasks import Task
from svmstudio.gui.canvas.legend import entry_width
from svmstudio.gui.canvas.sketch_painting import hatch
from svmstudio.gui.figures.canvas import canvas_figure
from svmstudio.gui.figures.formats import Page, decode
from svmstudio.gui.widgets.theme import LIGHT
from svmstudio.session.aids.declaration import declared_commands
from svmstudio.session.aids.sketch import Lines, Sketch


def switch_on(user, *overlays):
    for overlay in overlays:
        declared_commands()[overlay].toggle(user.workspace.aids)
    user.settle()
    user.settle()  # The strip has made the canvas lower.
    return user.window.aids.strips["Overlays"]


def figure(user, suffix=".png", width=800, height=600):
    return canvas_figure(user.workspace, user.window.stage, Page(suffix, width, height, 1))(Task())


def pixels_in(colour, png):
    image = decode(png)
    pixels = np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), -1)
    return np.argwhere(pixels == QColor(colour).rgb())


def test_the_strip_pins_again_and_unpins(user):
    aids = user.workspace.aids
    aids.pin(user.workspace.editor.document)
    user.workspace.editor.edit_recipe({"C": 20.0}, "change C")
    strip = switch_on(user)
    assert "RBF, C = 1, γ = 1" in " ".join(strip.notes.values())
    user.press(strip.pin_again)
    user.settle()
    assert "pinned: RBF, C = 20, γ = 1" in [text for _, text in user.window.stage.legend.rows[0]]
    user.press(strip.unpin)
    assert aids.pinned is None
    assert not strip.isVisible()


def test_a_machine_is_chosen_in_the_strip(user):
    user.sample("Blobs")
    strip = switch_on(user, "machines")
    user.choose(strip.machine, "D against A")
    user.settle()
    assert user.workspace.aids.chosen[Overlays].machine == 1
    assert "f > 0 for D" in " ".join(strip.notes.values())
    assert not user.canvas.layers.shows("boundary")


def test_many_overlays_keep_the_strips_entries_and_height_through_a_drag(user):
    user.window.appearance.magnify(1.35)
    strip = switch_on(user, "slack", "alpha", "probability", "bayes", "hulls", "without")
    legend, areas = user.window.stage.legend, []

    def note_area():
        user.settle()
        areas.append(user.canvas.area)

    note_area()
    user.drag(user.points[0], (0.5, -1.5), each_step=note_area)
    assert all(area == areas[0] for area in areas)
    assert "Without this point" in " ".join(strip.notes.values())
    legend.resize(950, legend.height())
    titles = {getattr(shape, "title", "") for shape in user.workspace.aids.shapes} - {""}
    assert titles <= {text for row in legend.arranged() for _, text in row}
    for row in legend.arranged():
        assert sum(entry_width(entry, legend.fontMetrics(), 1.35) for entry in row) <= 950 + 19


def test_the_readout_gives_the_signed_distance_where_there_is_one(user):
    user.hover((0.5, 1.0))
    distance = user.settle().margin_width / 2 * user.workspace.slot.reading.f
    assert f"f/‖w‖ = {distance:+.3g} in feature space" in user.window.readout.text()
    user.workspace.editor.edit_recipe({"kernel": "sigmoid"}, "change the kernel")
    user.settle()
    assert "f = " in user.window.readout.text()
    assert "‖w‖" not in user.window.readout.text()


def test_figures_show_the_sketches_with_their_key(user):
    assert not len(pixels_in(LIGHT.violet, figure(user)))
    switch_on(user, "bayes", "probability")
    assert len(pixels_in(LIGHT.violet, figure(user))) > 300
    drawing = figure(user, ".svg").decode()
    assert all(words in drawing for words in ("Bayes boundary", "P(B), 0 to 1", "Platt"))
    switch_on(user, "alpha")
    assert "free support" in drawing
    assert "free support" not in figure(user, ".svg").decode()
    assert figure(user, ".pdf").startswith(b"%PDF")


@pytest.mark.parametrize("size", [(400, 900), (1400, 300)])
def test_a_figure_of_another_shape_shows_no_more_than_was_sketched(user, size):
    visible = user.canvas.visible
    across = np.array([[visible.x[0], 0], [visible.x[1], 0]])
    up = np.array([[0, visible.y[0]], [0, visible.y[1]]])
    shapes = Lines((across,), "violet", 4), Lines((up,), "good", 4)
    user.workspace.aids.draw("cross", Sketch(shapes))
    short = figure(user, ".png", *size)
    shapes = Lines((50 * across,), "violet", 4), Lines((50 * up,), "good", 4)
    user.workspace.aids.draw("cross", Sketch(shapes))
    long = figure(user, ".png", *size)
    for colour in (LIGHT.violet, LIGHT.good):
        reach = [np.ptp(pixels_in(colour, png), axis=0) for png in (short, long)]
        assert reach[0] == pytest.approx(reach[1], abs=2)


def test_a_figure_leaves_out_a_hidden_boundary(user):
    with_it = len(pixels_in(LIGHT.ink, figure(user)))
    user.window.stage.toggle_layer("boundary")
    assert len(pixels_in(LIGHT.ink, figure(user))) < with_it - 500


def test_hatching_covers_a_ring_and_not_its_hole():
    square = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1.0]])
    strokes = hatch([100 * square, 50 * square], 2.0, -1000, 1000)
    length = np.hypot(*(strokes[:, 2:] - strokes[:, :2]).T).sum()
    assert length * 2 / np.sqrt(2) == pytest.approx(200**2 - 100**2, rel=0.01)
    assert np.abs(strokes[:, 2:] + strokes[:, :2]).max(axis=1).min() / 2 >= 50
