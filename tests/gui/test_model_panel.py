import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtTest import QTest

from svmstudio.gui.panels.svm_controls import kernel_label
from svmstudio.learners.svm.kernels.kernels import KERNELS
from svmstudio.session.change import Change
from tests.gui.random_run.hand import LEFT, PLAIN


def test_each_kernel_fits_and_shows_only_its_own_controls(user):
    panel = user.window.model
    sliders = {
        "γ": panel.controls["gamma"],
        "d": panel.controls["degree"],
        "c": panel.controls["coef0"],
    }
    expected = {"linear": "", "poly": "γdc", "sigmoid": "γc"}
    for name, kernel in KERNELS.items():
        user.choose(panel.controls["kernel"], kernel_label(kernel))
        assert user.settle().model is not None
        assert user.workspace.editor.recipe.learner.kernel == name
        shown = "".join(key for key, slider in sliders.items() if slider.isVisible())
        assert shown == expected.get(name, "γ")
        assert user.canvas.layers.contours.shown.boundaries


def test_a_slider_drag_refits_on_its_way_and_is_one_step(user):
    slider, costs = user.window.model.controls["C"].slider, []

    def await_fit():
        user.wait(lambda: user.workspace.editor.recipe.learner.C not in costs)
        user.wait(lambda: user.workspace.slot.outcome.document == user.workspace.editor.document)
        costs.append(user.workspace.slot.outcome.document.recipe.learner.C)

    user.drag_on(slider, QPoint(20, 10), QPoint(slider.width() - 2, 10), each_step=await_fit)
    assert costs == sorted(set(costs))
    assert user.window.model.controls["C"].field.text() == "10000"
    user.keys("Ctrl+Z")
    assert user.workspace.editor.recipe.learner.C == 1
    assert user.window.model.controls["C"].field.text() == "1"
    user.keys("Right")
    assert 1 < user.workspace.editor.recipe.learner.C < 1.5


def test_a_slider_passes_over_moves_within_a_frame_but_never_the_last(user):
    control, editor, costs = user.window.model.controls["C"], user.workspace.editor, []
    editor.events.watch(Change.RECIPE, lambda: costs.append(editor.recipe.learner.C))
    QTest.mousePress(control.slider, LEFT, PLAIN, QPoint(0, 10))
    for place in range(1, control.slider.width()):
        control.slider.mouseMoveEvent(move_to(place))
    assert costs == [1, control.span.low]
    user.wait(lambda: control.field.text() == "10000")
    for place in (100, 50, 0):
        control.slider.mouseMoveEvent(move_to(place))
    QTest.mouseRelease(control.slider, LEFT, PLAIN, QPoint(0, 10))
    assert (costs[2], costs[-1], editor.dragging) == (10_000, control.span.low, False)


def move_to(place):
    spot = QPointF(place, 10)
    return QMouseEvent(QEvent.Type.MouseMove, spot, spot, Qt.MouseButton.NoButton, LEFT, PLAIN)


def test_typed_values_are_taken_or_refused_in_words(user):
    gamma = user.window.model.controls["gamma"]
    user.type(gamma.field, "0,125")
    assert user.workspace.editor.recipe.learner.gamma == 0.125
    assert gamma.note.text() == "(σ = 2)"
    for text, complaint in (("<b>two", "'<b>two' is not a number"), ("-1", "above 0")):
        user.type(gamma.field, text)
        assert complaint in user.messages
        assert (gamma.field.text(), user.workspace.editor.recipe.learner.gamma) == ("0.125", 0.125)
    user.keys("Ctrl+Z")
    assert user.workspace.editor.recipe.learner.gamma == 1


def test_automatic_gamma_shows_its_value_and_hands_it_over(user):
    panel = user.window.model
    user.press(panel.controls["auto_gamma"])
    user.settle()
    expected = pytest.approx(1 / user.points.var(axis=0).sum(), rel=1e-3)
    assert float(panel.controls["gamma"].field.text()) == expected
    user.press(panel.controls["auto_gamma"])
    assert user.workspace.editor.recipe.learner.gamma == expected


def test_an_impossible_hard_margin_draws_nothing_and_offers_a_fix(user, more):
    user.choose(user.window.model.controls["kernel"], "Linear")
    user.choose(user.window.model.controls["margin"], "Hard")
    assert user.settle().status == "not_separable"
    assert user.canvas.layers.contours.shown is None
    assert not user.window.model.controls["C"].isVisible()
    user.press(user.cards[0].fix)
    assert user.settle().status == "optimal"
    assert user.window.model.controls["C"].isVisible()


def test_a_budget_is_labelled_apart_from_the_cost_it_comes_to(user, more):
    user.choose(user.window.model.controls["margin"], "Soft: slack budget")
    user.type(user.window.model.controls["budget"].field, "20")
    fit = user.settle()
    assert not user.window.model.controls["C"].isVisible()
    assert float(user.figure("Total slack")) == pytest.approx(20, rel=0.01)
    assert float(user.figure("Equal to cost")) == pytest.approx(fit.cost, rel=1e-3)


def test_the_logistic_loss_claims_no_margin(user, more):
    user.choose(user.window.model.controls["loss"], "Squared hinge")
    assert user.settle().status == "optimal"
    assert user.canvas.layers.shows("margins")
    user.choose(user.window.model.controls["loss"], "Logistic")
    assert user.settle().status == "optimal"
    assert not user.canvas.layers.shows("margins")
    assert not user.window.result.figures["Support vectors"].isVisible()


def test_class_and_row_weights_reach_the_fit(user, more):
    user.choose(more.class_weights.mode, "Typed by class")
    user.type(more.class_weights.rows["B"].field, "3")
    fit, labels = user.settle(), user.workspace.editor.dataset.labels
    assert [fit.alpha[labels == label].max() for label in (0, 1)] == pytest.approx([1, 3])
    user.click(user.points[fit.alpha.argmax()])
    (row,) = user.workspace.editor.selection
    user.type(more.row_weight.field, "0")
    assert user.workspace.editor.dataset.weights[row] == 0
    assert user.settle().alpha[row] == 0


def test_the_multiclass_rule_shows_only_with_three_classes(user, more):
    assert not user.window.model.controls["multiclass"].isVisible()
    user.sample("Blobs")
    user.type(user.window.data.sample.boxes["classes"], "4")
    assert len(user.settle().model.pairs) == 6
    user.choose(user.window.model.controls["multiclass"], "One-vs-all")
    assert len(user.settle().model.pairs) == 4


def test_an_expression_is_applied_or_its_error_shown_at_its_place(user, more):
    editor = user.window.model.controls["expression"]
    user.type(editor.field, "rbf + cubic")
    assert user.workspace.editor.recipe.learner.kernel == "rbf"
    assert editor.field.selectionStart() == 6
    assert editor.message.text().startswith("rbf + ▸cubic")
    user.type(editor.field, "x1, x2, x1^3")
    assert user.settle().status == "optimal"
    assert "▸" not in editor.message.text()
    assert user.window.model.controls["kernel"].currentText() == "Your expression"
    assert not user.window.model.controls["gamma"].isVisible()


def test_an_overflowing_kernel_is_a_message_and_can_be_undone(user, more):
    user.type(user.window.model.controls["expression"].field, "exp(1000*linear)")
    assert user.settle() is None
    assert "overflow" in user.messages
    assert user.canvas.layers.contours.shown is None
    user.keys("Ctrl+Z")
    assert user.settle().status == "optimal"
    assert user.messages == ""


def test_the_readout_gives_f_and_probabilities_and_says_which_decides(user, more):
    user.press(user.window.model.controls["calibration"])
    model = user.settle().model
    user.hover((1.0, -1.0))
    user.hover((1.5, -1.2))
    user.settle()
    place = np.array([user.workspace.slot.reading.place])
    text = user.window.readout.text()
    assert place[0] == pytest.approx((1.5, -1.2), abs=0.02)
    assert f"f = {model.scores(place)[0]:+.3g}" in text
    assert f"P(B) = {model.probabilities(place)[0, 1]:.2f}" in text
    assert "the sign of f decides" in text


def test_a_search_applies_its_best_pair_as_one_step(user):
    before = user.workspace.editor.recipe
    user.press(user.window.search.start)
    user.settle()
    after = user.workspace.editor.recipe
    assert after != before
    assert f"C = {after.learner.C:.4g}, γ = {after.learner.gamma:.4g}" in user.messages
    user.canvas.setFocus()
    user.keys("Ctrl+Z")
    assert user.workspace.editor.recipe == before


def test_nu_takes_over_from_the_cost_and_its_excess_has_a_fix(user, more):
    controls, before = user.window.model.controls, user.settle()
    user.choose(controls["margin"], "Soft: share ν")
    assert user.settle().cost == pytest.approx(before.settings.C, rel=0.01)
    assert not controls["C"].isVisible()
    user.workspace.editor.edit_recipe({"class_weight": (("B", 3.0),)}, "weigh")
    user.type(controls["nu"].field, "0.9")
    (notice,) = user.settle().notices
    assert "the largest ν is 0.5," in notice.message
    user.workspace.editor.edit_recipe(notice.fix.changes, "fix")
    assert user.settle().status == "optimal"
