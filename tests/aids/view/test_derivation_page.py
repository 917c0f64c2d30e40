import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from svmstudio.aids.derivation import AID
from svmstudio.aids.derivation.offers import separable_points, three_points
from svmstudio.aids.derivation.settings import DerivationChoices
from svmstudio.session.project.file import decode_project, encode_project
from tests.lessons.claims.derivation import drag_in, written
from tests.lessons.claims.linear import page


def open_view(user, name):
    user.workspace.aids.choose(page="Derivation")
    user.press(page(user).buttons[name])
    return page(user).view


def test_each_view_shows_or_offers_a_state_that_undo_takes_back(user):
    editor, offered = user.workspace.editor, {}
    first = editor.document
    for name in AID.views:
        view = open_view(user, name)
        if view.shown is None:
            assert view.reason.isVisible()
            offered[name] = view.offer.text()
            user.press(view.offer)
            user.settle()
            assert view.formulas[0].isVisible()
            editor.undo()
            user.settle()
            assert view.reason.isVisible()
        assert editor.document is first
    assert offered == {
        "lines": "Open points that a line separates",
        "forms": "Use the linear kernel",
        "plane": "Open points in three dimensions",
        "region": "Open three points",
    }
    user.window.drawer.open(None)
    assert not user.workspace.aids.sketches


def test_the_arrow_keys_move_each_handle(user):
    aids, editor = user.workspace.aids, user.workspace.editor

    def press(name, *keys, place=0):
        chart = open_view(user, name).charts[place]
        for key in keys:
            QTest.keyClick(chart, getattr(Qt.Key, f"Key_{key}"))
            user.settle()
        return aids.chosen[DerivationChoices]

    editor.open(separable_points())
    assert press("lines", "Left", "Left").turn == 8
    assert press("constraint", "Right").limit == 1.1
    assert press("constraint", "Left", place=1).multiplier == 0.9
    press("matrix", "Down", "Left")
    assert editor.selection.tolist() == [1, 6]
    editor.open(three_points())
    assert press("region", "Right", "Up", "Up").trial == pytest.approx((0.01, 0.02))


def test_a_project_keeps_the_view_and_its_handle(user):
    work = user.workspace
    work.editor.open(three_points())
    open_view(user, "region")
    drag_in(user, (0, 0), (0.5, 0.2))
    shown, saved = written(user), encode_project(work.saving.state())
    assert shown[-2][:3] == pytest.approx([0.5, 0.2, 0.7], abs=0.011)
    work.aids.choose(page=None, derivation=None)
    work.restore(decode_project(saved, "saved"), None)
    assert written(user) == shown
