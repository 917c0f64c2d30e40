import threading

import pytest
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QComboBox,
    QLineEdit,
    QMenuBar,
    QMessageBox,
    QScrollArea,
    QSlider,
    QWidget,
)

from svmstudio.workspace import live


@pytest.fixture
def endless():
    """Work that ends only by being cancelled."""

    class Endless:
        started, ended = threading.Event(), threading.Event()

        def __call__(self, dataset, recipe, task, **options):
            self.started.set()
            try:
                while not self.ended.wait(0.005):
                    task.report(0.5)
            finally:
                self.ended.set()

    return Endless()


def controls(window):
    kinds = (QAbstractButton, QAbstractSpinBox, QComboBox, QLineEdit, QSlider)
    return [
        widget
        for widget in window.findChildren(QWidget)
        if isinstance(widget, kinds)
        and widget.isVisible()
        and not isinstance(widget.parent(), QAbstractSpinBox | QMenuBar)
    ]


def test_every_control_has_a_name_and_a_tip_and_is_reached_by_tab(user, more):
    user.choose(user.window.model.kernel, "Polynomial")
    user.choose(more.class_weights.mode, "Typed by class")
    reached = set()
    for _ in range(80):
        user.keys("Tab")
        reached.add(user.window.focusWidget())
    assert user.canvas in reached
    assert len(controls(user.window)) > 25
    for control in controls(user.window):
        assert control.accessibleName(), control
        assert control.toolTip(), control.accessibleName()
        assert control in reached or not control.isEnabled(), control.accessibleName()


def test_it_fits_a_small_screen_with_nothing_cut_off(user, more):
    user.sample("Blobs")
    user.type(user.window.data.sample.boxes["classes"], "8")
    user.choose(user.window.model.kernel, "Polynomial")
    user.settle()
    assert user.window.size().toTuple() == (1350, 724)
    assert user.canvas.width() > user.window.width() / 2
    assert user.window.toolbar.button(user.window.commands.fit_view).isVisible()
    for column in user.window.findChildren(QScrollArea):
        assert column.widget().width() <= column.viewport().width()


def test_the_canvas_stays_live_during_a_search_that_is_then_cancelled(user, endless, monkeypatch):
    monkeypatch.setattr("svmstudio.workspace.tuning.search", endless)
    panel, recipe = user.window.search, user.workspace.recipe
    user.press(panel.start)
    user.wait(lambda: panel.progress.bar.value() == 50)
    user.click((3.0, 2.2))
    user.wait(lambda: user.workspace.up_to_date)
    user.press(panel.progress.cancel)
    user.settle()
    assert endless.ended.is_set()
    assert not panel.progress.isVisible()
    assert user.workspace.recipe == recipe


def test_a_long_fit_says_so_and_quitting_cancels_it(user, endless, monkeypatch):
    monkeypatch.setattr(live, "fit_model", endless)
    user.click((3.0, 2.2))
    user.wait(endless.started.is_set)
    user.wait(lambda: user.window.result.status.text() == "Solving…")
    user.keys("Ctrl+Q")
    user.press(user.window.project.question.button(QMessageBox.StandardButton.Discard))
    assert not user.window.isVisible()
    user.wait(endless.ended.is_set)


def test_an_unexpected_error_is_logged_and_copyable_and_the_work_stays(user, monkeypatch, caplog):
    def broken(*arguments, **options):
        raise RuntimeError("<i>broken</i>")

    with monkeypatch.context() as patch:
        patch.setattr(live, "fit_model", broken)
        user.click((3.0, 2.2))
        user.settle()
    card = user.window.notices.failure
    user.press(card.copy)
    assert "RuntimeError: <i>broken</i>" in QGuiApplication.clipboard().text()
    assert "<i>broken</i>" in caplog.text
    user.press(card.dismiss)
    assert not card.isVisible()
    user.click((3.4, 1.8))
    assert len(user.settle().row_ids) == 162
