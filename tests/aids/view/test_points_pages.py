import math

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest

from svmstudio.gui.widgets.theme import DARK


def opened(user, title):
    user.mathematics(title)
    user.settle()
    return user.window.drawer.page(title)


def edit(user, **changes):
    user.workspace.editor.edit_recipe(changes, "change the model")
    return user.settle()


def colours(widget):
    image = widget.grab().toImage()
    return set(np.frombuffer(image.constBits(), np.uint32).tolist())


def test_the_table_and_the_canvas_share_a_selection_through_a_drag(user):
    view = opened(user, "Points").view
    sheet, workspace = view.sheet, user.workspace
    user.choose(view.only, "Support vectors")
    fit = user.settle()
    assert sheet.model().rowCount() == fit.support_count
    assert view.summary.counts["free"].text() == str(fit.free.sum())
    assert float(view.summary.values["Primal"].text()) == pytest.approx(fit.objective, rel=1e-4)

    last = view.table.listing.order[-1]
    workspace.editor.select(np.array([last]))
    assert sheet.verticalScrollBar().value() == sheet.verticalScrollBar().maximum() > 0

    sheet.verticalScrollBar().setValue(10)
    place = sheet.visualRect(sheet.model().index(12, 1)).center()
    QTest.mouseClick(sheet.viewport(), Qt.MouseButton.LeftButton, pos=place)
    row = view.table.listing.order[12]
    assert workspace.editor.selection.tolist() == [row]

    before = view.table
    user.drag(user.points[row], user.points[row] + [2.5, 1.0], each_step=user.settle)
    fit = user.settle()
    assert len(view.table.listing.order) != len(before.listing.order)
    assert view.table.terms.alpha.tolist() == fit.alpha.tolist()
    assert (sheet.verticalScrollBar().value(), sheet.currentIndex().row()) == (10, 12)
    assert workspace.editor.selection.tolist() == [row]

    sheet.horizontalHeader().sectionClicked.emit(3)
    user.settle()
    lowest = view.table.terms.margins.min()
    assert sheet.cell(0, 3).text == f"{lowest:.3f}".replace("-", "−")


def test_a_machine_is_chosen_among_many_and_no_fit_says_why(user):
    view = opened(user, "Points").view
    assert not view.machine.isVisible()
    user.sample("Blobs")
    user.choose(view.machine, "D against B")
    user.settle()
    assert set(user.workspace.editor.dataset.labels[view.table.listing.order]) == {1, 2}
    user.sample("Moons")
    assert (view.table.terms.positive, view.table.terms.negative) == ("B", "A")
    edit(user, kernel="linear", C=math.inf)
    assert view.excuse.isVisible()
    assert "not separable" in view.excuse.text()


def test_formulas_are_typeset_for_every_problem_in_the_themes_colours(user):
    page = opened(user, "Points")
    user.window.appearance.choose(DARK)
    for changes in (
        {"C": math.inf},
        {"budget": 20.0, "kernel": "exp(0.1*linear) * laplace + 1"},
        {"budget": None, "C": 1e-5, "loss": "logistic", "class_weight": (("A", 2.0),)},
        {"C": 1.0, "loss": "squared_hinge", "kernel": "x1/2, sqrt(abs(x2)), cos(x1)^2"},
        {"kernel": "thin_plate + sigmoid"},
    ):
        edit(user, **changes)
        for name in ("primal", "dual", "function"):
            user.press(page.buttons[name])
            user.settle()
            formula = page.view.formula
            assert formula.type_size >= user.window.fontMetrics().height()
            assert {QColor(DARK.ink).rgb(), QColor(DARK.accent).rgb()} <= colours(formula)
    assert "not PSD" in page.view.note.text()


def test_any_symbol_can_be_typed_and_undone(user):
    page, workspace = opened(user, "Notation").view, user.workspace
    start = workspace.editor.recipe

    def enter(symbol, text):
        user.type(page.rows[symbol].field, text)
        return user.settle()

    enter("lambda_sum", "0.25")
    assert (workspace.editor.recipe.learner.C, page.rows["cost"].field.text()) == (2, "2")
    enter("sigma", "0.5")
    assert page.rows["gamma"].field.text() == "2"
    fit = enter("budget", "30")
    assert float(page.rows["cost"].field.text()) == pytest.approx(fit.cost, rel=1e-4)
    assert enter("half_width", "0.4").margin_width == pytest.approx(0.8, rel=1e-3)
    assert workspace.editor.recipe.learner.budget is None

    enter("width", "0.0001")
    assert "the hard margin" in page.note.text()
    enter("sigma", "-1")
    assert page.note.text() == "σ must be a finite number above 0, not -1."
    for _ in range(4):
        workspace.editor.undo()
    user.settle()
    assert workspace.editor.recipe == start
    assert "smaller cost" in page.note.text()


def test_notation_still_sets_the_cost_where_there_is_no_fit(user):
    page = opened(user, "Notation").view
    edit(user, kernel="linear", C=math.inf)
    assert "not separable" in page.note.text()
    assert page.rows["cost"].field.placeholderText() == "∞"
    assert not page.rows["gamma"].field.isEnabled()
    user.type(page.rows["width"].field, "3")
    assert user.settle().margin_width == pytest.approx(3, rel=1e-3)


def test_an_edit_ends_the_search_for_a_margin(user):
    page = opened(user, "Notation").view
    page.notating.set("width", 1.0, page.terms)
    edit(user, C=7.0)
    assert user.workspace.editor.recipe.learner.C == 7


def test_notation_has_a_column_for_gamma_only_where_there_is_one(user):
    page = opened(user, "Notation").view
    for kernel in ("linear", "rbf"):
        edit(user, kernel=kernel)
        assert page.rows["gamma"].isVisible() == (kernel == "rbf")


def test_a_magnified_table_takes_spare_room_and_gives_it_back(user):
    sheet = opened(user, "Points").view.sheet
    normal = sheet.font().pointSizeF()
    user.window.drawer.enlarge.click()
    user.window.appearance.magnify(1.15)
    user.settle()
    assert sheet.font().pointSizeF() > 1.2 * normal
    assert sheet.horizontalScrollBar().maximum() == 0
    user.window.appearance.magnify(1.0)
    user.settle()
    assert sheet.font().pointSizeF() == normal
