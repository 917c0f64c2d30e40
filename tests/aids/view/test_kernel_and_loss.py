import math
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from svmstudio.aids.kernel.settings import KernelChoices
from svmstudio.aids.loss.settings import LossChoices
from svmstudio.data.samples.shapes import Sample
from svmstudio.data.table.edits import delete_rows
from svmstudio.session.aids.sketch import Dots, Lines
from svmstudio.session.document import empty_drawing, from_sample

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
VIEWS = {"Kernel": ("matrix", "bump", "editor"), "Loss": ("losses", "terms", "platt", "path")}


def show(user, title, view):
    user.workspace.aids.choose(page=title)
    page = user.window.drawer.page(title)
    user.settle()
    user.press(page.buttons[view])
    user.settle()
    return page.view


def pixel(chart, place):
    return QPoint(*np.rint(chart.to_pixels(np.array(place, float))).astype(int).tolist())


def shapes(user, name, kind):
    return [s for s in user.workspace.aids.sketches[name].shapes if isinstance(s, kind)]


def test_a_cell_of_the_matrix_is_read_lit_and_selected(user):
    view = show(user, "Kernel", "matrix")
    assert view.notes.heading.text() == "Positive semi-definite (PSD)"
    square = view.map.square
    spot = (square.topLeft() + QPointF(0.32, 0.3) * square.width()).toPoint()
    QTest.mouseClick(view.map, LEFT, PLAIN, spot)
    user.settle()
    pair = user.points[user.workspace.editor.selection]
    assert len(pair) == 2
    assert view.notes.heading.text().endswith(f"{math.exp(-(math.dist(*pair) ** 2)):.3g}")
    assert shapes(user, "kernel pair", Dots)[0].points == pytest.approx(pair)
    user.workspace.aids.choose(page=None)
    assert not user.workspace.aids.sketches
    assert view.worker.result is None


def test_the_bump_follows_the_selected_point_through_a_drag(user):
    view = show(user, "Kernel", "bump")
    assert "strongest" in view.notes.heading.text()
    row = int(user.points[:, 0].argmax())
    user.workspace.editor.select(np.array([row]))
    before = user.points[row]
    user.drag(before, before + np.array([1.5, 0.2]))
    user.settle()
    assert view.worker.result.bump.row_id == row
    assert user.points[row, 0] > before[0] + 1
    half = np.vstack(shapes(user, "kernel bump", Lines)[1].lines)
    radii = np.linalg.norm(half - user.points[row], axis=1)
    assert radii == pytest.approx(math.sqrt(math.log(2)), abs=0.02)


def test_the_editor_points_at_errors_builds_and_judges_before_it_applies(user):
    view, workspace = show(user, "Kernel", "editor"), user.workspace
    user.type(view.field, "rbf + gauss")
    assert view.notes.heading.text() == "rbf + ▸gauss"
    assert "not a kernel" in view.notes.body.text()
    assert not view.use.isEnabled()
    view.field.deselect()
    for title in ("laplace", "K + …", "rbf", "K²"):
        user.press(view.buttons[title])
    user.settle()
    assert view.field.text() == workspace.aids.chosen[KernelChoices].draft == "(laplace + rbf)^2"
    assert view.notes.words.tone == "good"
    user.press(view.buttons["sigmoid"])
    user.settle()
    assert (view.worker.result.verdict, workspace.editor.recipe.learner.kernel) == (
        "indefinite",
        "rbf",
    )
    user.press(view.use)
    assert user.settle().status == "stationary"
    workspace.editor.undo()
    assert view.field.text() == "rbf"
    workspace.aids.adjust(KernelChoices, draft="log(x1)")
    user.settle()
    assert "undefined" in view.notes.body.text()


def test_points_lie_on_the_loss_in_use_and_share_the_selection(user):
    workspace = user.workspace
    workspace.editor.edit_recipe({"loss": "squared_hinge"}, "change the loss")
    view = show(user, "Loss", "losses")
    marks = view.chart.marks
    assert marks.points[:, 1] == pytest.approx(workspace.slot.fit.slack**2)
    worst = marks.points[:, 1].argmax()
    QTest.mouseClick(view.chart.viewport(), LEFT, PLAIN, pixel(view.chart, marks.points[worst]))
    assert workspace.editor.selection.tolist() == [worst]
    QTest.keyClick(view.chart, Qt.Key.Key_Right)
    assert workspace.editor.selection.tolist() == [np.argsort(marks.points[:, 0])[1]]
    workspace.editor.select(np.array([5]))
    assert view.chart.halos.points[0] == pytest.approx(marks.points[5])
    user.press(view.boxes["logistic"])
    assert workspace.aids.chosen[LossChoices].curves == {"hinge", "squared_hinge", "zero_one"}
    assert not view.boxes["squared_hinge"].isEnabled()
    terms = show(user, "Loss", "terms")
    assert terms.notes.heading.text().endswith(f"{workspace.slot.fit.objective:.4g}")


def test_a_drag_on_the_path_sets_c_in_one_step_and_keeps_the_path(user):
    view, workspace = show(user, "Loss", "path"), user.workspace
    path, chart = view.path.result, view.chart
    user.drag_on(chart.viewport(), pixel(chart, (-1, 0.5)), pixel(chart, (2, 0.5)))
    user.settle()
    assert pytest.approx(100, rel=0.1) == workspace.editor.recipe.learner.C
    QTest.keyClick(chart, Qt.Key.Key_Left)
    user.settle()
    assert workspace.editor.recipe.learner.C == 68.1
    assert view.path.result is path
    assert show(user, "Loss", "terms").path.result is path
    show(user, "Loss", "path")
    assert path.widths[29] == pytest.approx(workspace.slot.fit.margin_width, rel=0.01)
    workspace.editor.undo()
    workspace.editor.undo()
    assert workspace.editor.recipe.learner.C == 1
    workspace.editor.edit_recipe({"gamma": 3.0}, "change γ")
    user.settle()
    assert view.path.result.widths[18] == pytest.approx(workspace.slot.fit.margin_width, rel=0.01)


def test_platt_shows_the_chosen_machine_as_the_model_then_has_it(user):
    user.workspace.editor.open(from_sample(Sample("blobs", size=90)))
    view = show(user, "Loss", "platt")
    user.choose(view.machine, "D against B")
    user.settle()
    curve = view.worker.result.curve
    user.press(view.adopt)
    assert user.settle().model.sigmoids[2] == pytest.approx((curve.a, curve.b), abs=1e-4)


def test_every_view_works_or_says_why_not(user):
    workspace = user.workspace
    small = from_sample(Sample("overlapping", size=30))
    one_class = delete_rows(small.dataset, small.dataset.row_ids[small.dataset.labels == 0])
    recipes = (
        {"C": math.inf, "gamma": 5.0},
        {"C": math.inf, "kernel": "linear"},
        {"budget": 1000.0},
        {"kernel": "thin_plate(gamma=2)", "threshold": 0.5},
        {"kernel": "x1 - x1"},
    )
    documents = [replace(small, recipe=small.recipe.changed(**each)) for each in recipes]
    workspace.aids.adjust(LossChoices, machine=7)
    for document in (*documents, small.with_dataset(one_class), empty_drawing()):
        workspace.editor.open(document)
        for title, names in VIEWS.items():
            for name in names:
                view = show(user, title, name)
                view.grab()
                assert workspace.events.failure is None
                words = view.notes.words
                assert view.excuse.text() or words.heading or words.body, (document.recipe, name)


def test_opening_a_view_flashes_up_no_window(user):
    windows = []

    class Spy(QObject):
        def eventFilter(self, watched, event):
            if event.type() == QEvent.Type.Show and watched.isWidgetType() and watched.isWindow():
                windows.append(type(watched).__name__)
            return False

    spy, application = Spy(), QApplication.instance()
    application.installEventFilter(spy)
    try:
        for title, views in (
            VIEWS | {"Feature space": ("points", "surface", "features", "series")}
        ).items():
            for view in views:
                show(user, title, view)
    finally:
        application.removeEventFilter(spy)
    assert not windows


def test_the_matrix_fills_the_height_of_its_page(user):
    view = show(user, "Kernel", "matrix")
    assert view.map.square.bottom() == pytest.approx(view.height(), abs=10)
