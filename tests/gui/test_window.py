import threading

import pytest
from PySide6.QtCore import QPoint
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

from svmstudio.core.errors import Notice
from svmstudio.gui.panels.notices import MoreNotices
from svmstudio.session.fitting import live


@pytest.fixture
def endless():
    """Work that ends only by being cancelled."""

    class Endless:
        started, ended = threading.Event(), threading.Event()

        def __call__(self, *given, task=None, **options):
            task = task or given[-1]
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
    user.choose(user.window.model.controls["kernel"], "Polynomial")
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
    user.choose(user.window.model.controls["kernel"], "Polynomial")
    user.settle()
    assert user.window.size().toTuple() == (1350, 724)
    assert user.canvas.width() > user.window.width() / 2
    assert user.window.toolbar.button(user.window.commands.fit_view).isVisible()
    for column in user.window.findChildren(QScrollArea):
        assert column.widget().width() <= column.viewport().width()


def test_a_narrow_toolbar_drops_words_and_keeps_every_button(user):
    user.sample("Blobs")
    bar, boxes = user.window.toolbar, user.window.data.sample.boxes
    add = bar.button(user.window.commands.tools.actions()[0])
    wide = add.width()
    for classes, width in (("3", 1100), ("3", 780), ("8", 1000), ("8", 860)):
        user.type(boxes["classes"], classes)
        user.window.resize(width, 724)
        user.settle()
        offered = [action for action in bar.actions() if action.isVisible()]
        assert all(bar.widgetForAction(action).isVisible() for action in offered), (classes, width)
    assert add.width() < wide
    user.window.resize(1350, 724)
    user.settle()
    assert add.width() == wide


def test_class_keys_work_with_a_drop_down_and_its_buttons_return_in_tab_order(user):
    bar, names = user.window.toolbar, ("a rather long name", "and another long one")
    user.paste("a,b,label\n" + "".join(f"{i % 5},{i * i % 7},{names[i % 2]}\n" for i in range(12)))
    user.press(bar.button(bar.unfold))
    assert bar.class_list.isVisible()
    user.keys("2")
    assert user.workspace.editor.current_class == 1
    user.sample("Circles")
    buttons = sorted((c for c in controls(bar) if c.isEnabled()), key=QWidget.x)
    buttons[0].setFocus()
    for button in buttons[1:]:
        user.keys("Tab")
        assert user.window.focusWidget() is button, button.accessibleName()


def test_notices_below_an_open_drawer_are_counted_and_scrolled_to(user):
    more = user.window.findChild(MoreNotices)
    assert not more.isVisible()
    user.window.drawer.open("Rows")
    user.workspace.events.remark(*(Notice(f"n{i}", f"Remark {i}.", "info") for i in range(20)))
    user.wait(more.isVisible)
    user.settle()
    cards = user.cards
    cut = [c for c in cards if not c.visibleRegion().contains(QPoint(9, c.height() - 1))]
    assert more.text() == f"{len(cut)} notices below ↓"
    for _ in range(len(cut)):
        if more.isVisible():
            user.press(more)
    assert not more.isVisible()
    assert cards[-1].visibleRegion().boundingRect() == cards[-1].rect()


def test_the_canvas_stays_live_during_a_search_that_is_then_cancelled(user, endless, monkeypatch):
    monkeypatch.setattr("svmstudio.session.pages.tuning.search_study", endless)
    panel, recipe = user.window.search, user.workspace.editor.recipe
    user.press(panel.start)
    user.wait(lambda: panel.progress.bar.value() == 50)
    user.click((3.0, 2.2))
    user.wait(lambda: user.workspace.slot.up_to_date)
    user.press(panel.progress.cancel)
    user.settle()
    assert endless.ended.is_set()
    assert not panel.progress.isVisible()
    assert user.workspace.editor.recipe == recipe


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


def test_a_new_drawing_starts_with_settings_for_few_points(user):
    user.keys("Ctrl+N")
    svm = user.workspace.editor.recipe.learner
    assert (svm.C, svm.gamma) == (10, 0.1)
    user.sample("Moons")
    svm = user.workspace.editor.recipe.learner
    assert (svm.C, svm.gamma) == (1, 1)
