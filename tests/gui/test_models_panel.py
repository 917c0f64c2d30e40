import os
import subprocess
import sys

from PySide6.QtCore import QEvent, QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from tests.gui.conftest import LEFT, PLAIN

SVM, TREE = "RBF SVM, C 1, γ 1", "Decision tree"


def add(user, title):
    panel = user.window.model
    menu = (panel.add if panel.add.isVisible() else panel.list.add).menu()
    menu.popup(QPoint())
    action = next(action for action in menu.actions() if action.text() == title)
    QTest.mouseClick(menu, LEFT, PLAIN, menu.actionGeometry(action).center())
    user.activate()
    user.settle()
    return panel.list.rows


def click(user, id, across):
    rows = user.window.model.list.rows
    place = QPoint(across, rows.visualItemRect(rows.item_of(id)).center().y())
    QTest.mouseClick(rows.viewport(), LEFT, PLAIN, place)
    user.settle()


def chosen_and_shown(user):
    models = user.workspace.editor.models
    return models.chosen, [model.id for model in models.shown]


def test_the_list_comes_with_a_second_model_and_is_worked_by_mouse(user):
    panel, editor = user.window.model, user.workspace.editor
    assert not panel.list.isVisible()
    rows = add(user, TREE)
    assert [rows.item_of(id).text(0) for id in (0, 1)] == [SVM, TREE]
    for model in editor.models:
        score = user.workspace.scores.of(model.recipe).score.value
        assert rows.item_of(model.id).text(1) == f"{score:.0%}"
    click(user, 0, 10)
    assert chosen_and_shown(user) == (1, [1])
    click(user, 1, 10)  # refused, since it is the last
    assert rows.item_of(1).checkState(0).name == "Checked"
    click(user, 0, 80)
    assert chosen_and_shown(user) == (0, [0])
    assert panel.learner.currentText() == "SVM"
    user.press(panel.list.remove)
    assert panel.learner.currentText() == TREE
    assert (panel.list.isVisible(), panel.add.isVisible()) == (False, True)


def test_the_list_is_worked_by_keyboard_and_a_name_stays_text(user):
    rows, editor = add(user, TREE), user.workspace.editor
    rows.setFocus()
    user.keys("Up", "Space")
    assert chosen_and_shown(user) == (1, [1])
    user.keys("Space", "Return", "F2")
    assert chosen_and_shown(user) == (0, [0, 1])
    user.type(rows.findChild(QLineEdit), "<b>a & b</b>")
    user.settle()
    assert editor.models.names[0] == rows.item_of(0).text(0) == "<b>a & b</b>"
    assert "<b>" not in rows.item_of(0).toolTip(0)
    assert "•" in user.window.windowTitle()
    user.keys("Down", "Del")
    assert list(editor.models.names) == [0]
    user.keys("Ctrl+Z")
    assert list(editor.models.names) == [0, 1]


def test_evaluate_names_the_other_model_that_its_figures_are_for(user):
    user.window.drawer.open("Evaluate")
    user.wait(lambda: user.window.evaluating.report)
    user.workspace.editor.show_side_by_side([user.workspace.editor.recipe.changed(C=9.0)])
    assert f"another model: {SVM}" in user.window.drawer.page("Evaluate").caption.text()


SCRIPT = """
import gc, sys
import svmstudio
assert not {"PySide6", "sklearn", "numpy"} & sys.modules.keys()
import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from sklearn.base import BaseEstimator, ClassifierMixin

class Sign(ClassifierMixin, BaseEstimator):
    def fit(self, X, y):
        return self
    def predict(self, X):
        return X[:, 0] > 0

def close_once_fitted():
    for window in QApplication.topLevelWidgets():
        if hasattr(window, "workspace") and window.isVisible() and window.workspace.slot.up_to_date:
            print(window.workspace.slot.fit.training_error, window.workspace.events.failure)
            window.close()

application, hook = QApplication([]), sys.excepthook
timer = QTimer(interval=20, timeout=close_once_fitted)
timer.start()
X = np.random.default_rng(0).normal(size=(60, 2))
svmstudio.explore(X, X[:, 0] > 0, [Sign(), "svm"])
svmstudio.explore(X, X[:, 0] < 0, [Sign()])
print(gc.isenabled(), sys.excepthook is hook)
"""


def test_explore_blocks_in_a_script_and_leaves_the_process_as_it_was(state):
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen"}
    done = subprocess.run(
        [sys.executable, "-c", SCRIPT], capture_output=True, text=True, env=environment, timeout=120
    )
    assert (done.stdout, done.returncode) == ("0.0 None\n1.0 None\nTrue True\n", 0), done.stderr


def test_a_removed_models_canvas_may_still_hear_from_the_mouse(user):
    editor = user.workspace.editor
    add(user, TREE)
    editor.show_model(0, True)
    user.settle()
    _, beside = user.window.stage.grid.canvases
    editor.remove_model(beside.slot.model_id)
    QApplication.sendEvent(beside, QEvent(QEvent.Type.Leave))  # as when it is hidden
    assert (beside.slot.document, beside.slot.name) == (editor.document, TREE)
