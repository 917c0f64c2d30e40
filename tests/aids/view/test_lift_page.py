from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from svmstudio.aids.lift.relief import Box, Relief
from svmstudio.aids.lift.settings import LiftChoices
from svmstudio.aids.lift.shown_rows import ShownRows
from svmstudio.aids.lift.view.orbit_view import OrbitView
from svmstudio.data.table.edits import delete_rows
from svmstudio.session.geometry.view import Axis


@pytest.fixture
def page(user):
    user.sample("Circles")
    user.mathematics("Feature space")
    user.settle()
    return user.window.drawer.page("Feature space")


def turn_to(user, page, name):
    user.press(page.buttons[name])
    user.settle()
    return page.view


def test_the_picture_turns_and_selects(user, page):
    view, workspace = page.view, user.workspace
    table, before, result = view.orbit, view.chosen, view.worker.result
    user.drag_on(table, QPoint(100, 100), QPoint(160, 120))
    assert (view.chosen.turn, view.chosen.tilt) == pytest.approx(
        (before.turn - 27, before.tilt + 9)
    )
    user.keys("Left", "Up")
    assert (view.chosen.turn, view.chosen.tilt) == pytest.approx(
        (before.turn - 22, before.tilt + 4)
    )
    user.press(view.edge_on)
    assert table.camera.openness(table.relief.cut) == pytest.approx(0, abs=1e-9)
    user.press(view.above)
    assert (table.camera.turn, table.camera.tilt) == (0, 90)
    user.settle()
    assert view.worker.result is result  # Turning computes nothing.

    row = user.points[:, 0].argmax()
    pixel = QPoint(*np.rint(table.projection(table.relief.places[row])).astype(int).tolist())
    unselected = table.grab().toImage()
    QTest.mouseClick(table, Qt.MouseButton.LeftButton, pos=pixel)
    assert workspace.editor.selection.tolist() == [row]
    assert table.grab().toImage() != unselected
    view.rise.setFocus()
    user.keys("Home")
    assert table.camera.height == 0


def test_a_typed_term_becomes_the_model(user, page):
    view, workspace = page.view, user.workspace
    user.type(view.term.lineEdit(), "x1 x7")
    assert "only x1 and x2" in user.messages
    assert view.term.currentText() == "x₁² + x₂²"
    user.type(view.term.lineEdit(), "log(x1)")
    user.settle()
    assert view.excuse.isVisible()
    assert "undefined" in view.excuse.text()
    user.choose(view.term, "x₁x₂")
    assert view.chosen.term == "x1*x2"
    user.type(view.term.lineEdit(), "2x1^2 + x2^2")
    user.settle()
    assert [shape.title for shape in workspace.aids.shapes] == ["Plane in (x₁, x₂, 2x₁² + x₂²)"]
    user.press(view.adopt)
    user.settle()
    assert workspace.editor.recipe.learner.kernel == "features(x1, x2, 2*x1^2 + x2^2)"
    assert not workspace.aids.shapes
    assert not view.adopt.isVisible()
    assert "It is the model" in view.words.text()


def test_it_follows_the_data_and_stops_when_closed(user, page):
    view, workspace = page.view, user.workspace
    user.click((0.0, 2.9))
    user.settle()
    assert len(view.orbit.relief.places) == len(workspace.editor.dataset)
    dataset = workspace.editor.dataset
    workspace.editor.edit_data(delete_rows(dataset, dataset.row_ids[dataset.labels == 1]), "erase")
    user.settle()
    assert "only one class" in view.words.text()
    assert not view.orbit.grab().isNull()
    for name in ("surface", "features", "series"):
        assert "only one class" in turn_to(user, page, name).excuse.text()
    workspace.editor.undo()
    user.settle()
    assert workspace.aids.shapes
    user.mathematics("Feature space")
    assert not workspace.aids.sketches
    assert not page.view.worker.active


def test_features_and_series_offer_their_kernels(user, page):
    features = turn_to(user, page, "features")
    assert "no finite feature map" in features.excuse.text()
    user.press(features.offer)
    user.settle()
    mapping, _, by_kernel, by_features = features.formula.lines
    assert str(mapping).endswith(
        r"(x_{1}^{2}, x_{2}^{2}, \sqrt{2}\,x_{1}x_{2}, \sqrt{2}\,x_{1}, \sqrt{2}\,x_{2}, 1)"
        "   6 features"
    )
    assert by_kernel.pieces[-1] == by_features.pieces[-1]
    series = turn_to(user, page, "series")
    user.press(series.offer)
    user.type(series.terms.field, "10")
    user.settle()
    assert series.words.text().startswith("55 features in 2 dimensions.")
    assert user.workspace.aids.shapes[0].title == "Series, k = 10"


@pytest.mark.parametrize("tilt", [50.0, -50.0])
def test_the_point_behind_the_plane_is_veiled(user, tilt):
    box, document = Box(-np.ones(3), np.ones(3)), user.workspace.editor.document
    marked = replace(
        ShownRows.of(document, document.dataset.take(np.arange(2))), labels=np.zeros(2, int)
    )
    places, level = np.array([[0.3, 0, 0.3], [-0.3, 0, -0.3]]), (np.array([0.0, 0, 1]), 0.0)
    nowhere = np.full(len(box.floor_nodes()), 5.0)
    table = OrbitView(user.workspace, user.window.appearance, rises=True)
    table.setParent(user.window)
    table.resize(500, 400)
    table.show_relief(Relief.of(box, (Axis(),) * 3, marked, places, nowhere, level))
    user.workspace.aids.adjust(LiftChoices, tilt=tilt)
    picture = table.grab().toImage()
    pixels = np.rint(table.projection(places) * picture.devicePixelRatio()).astype(int).tolist()
    pure = [picture.pixelColor(*pixel).name() == "#0072b2" for pixel in pixels]
    assert pure == [tilt > 0, tilt < 0]


def test_a_view_in_three_dimensions_stands_beside_the_canvas_and_hands_the_room_back(user, page):
    window = user.window
    assert page.view.orbit.width() > 600
    assert page.view.orbit.height() > 400
    assert window.drawer.x() > window.stage.width() > 400
    user.type(page.view.term.lineEdit(), "x1 +")
    user.settle()
    assert window.notices.y() < window.result.y()  # so that the refusal is in sight
    turn_to(user, page, "series")
    assert window.drawer.y() >= window.stage.height()
    assert window.stage.width() > 800
    assert window.notices.y() > window.result.y()
