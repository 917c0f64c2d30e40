from PySide6.QtWidgets import QAbstractButton, QAbstractSpinBox, QComboBox, QTabBar, QTableView

from svmstudio.learners.registry import LEARNERS
from svmstudio.session.project.file import decode_project, encode_project


def test_a_page_can_take_the_canvas_room_until_it_is_closed(user):
    drawer = user.window.drawer
    user.press(drawer.tabs["Rows"])
    page = drawer.page("Rows")
    height = page.height()
    user.press(drawer.enlarge)
    assert not user.canvas.isVisible()
    user.wait(lambda: page.height() > 1.5 * height)
    user.press(drawer.tabs["Rows"])
    assert (user.canvas.isVisible(), page.isVisible()) == (True, False)


def test_a_project_keeps_its_page_enlarged(user):
    work, drawer = user.workspace, user.window.drawer
    user.keys("Ctrl+3")
    user.press(drawer.enlarge)
    saved = encode_project(work.saving.state())
    user.keys("Ctrl+3")
    assert (user.canvas.isVisible(), work.aids.chosen.enlarged) == (True, False)
    work.restore(decode_project(saved, "saved"), None)
    user.settle()
    assert (drawer.current, user.canvas.isVisible()) == ("Rows", False)


def test_an_enlarged_page_does_not_hide_a_refusal(user):
    user.keys("Ctrl+3")
    user.press(user.window.drawer.enlarge)
    user.paste('{"not": "a table"}')
    assert "JSON" in user.messages
    assert user.window.notices.isVisible()


def test_an_enlarged_page_stays_so_when_a_refusal_is_old(user):
    enlarge = user.window.drawer.enlarge
    user.type(user.window.model.controls["C"].field, "many")
    user.press(user.window.drawer.tabs["Tune"])
    user.press(enlarge)
    assert "many" in user.messages
    user.workspace.tuning.start()
    user.settle()
    assert enlarge.isChecked()


def test_the_pages_of_mathematics_share_one_tab(user):
    drawer, tab = user.window.drawer, user.window.drawer.mathematics
    titles = ["Compare", "Tune", "Evaluate", "Why", "Rows", "Mathematics"]
    assert [action.text() for action in drawer.actions()] == titles
    assert (sorted(drawer.tabs, key=lambda title: drawer.tabs[title].x()), tab.text()) == (
        titles[:-1],
        "Mathematics ▾",
    )
    user.mathematics("Loss")
    assert drawer.current == "Loss"
    assert (tab.isChecked(), drawer.commands["Loss"].isChecked()) == (True, True)
    user.keys("Ctrl+4")
    assert drawer.current == "Points"
    user.keys("Ctrl+3")
    assert not tab.isChecked()
    user.workspace.aids.present(True)
    user.activate()
    user.keys("Ctrl+9")
    assert drawer.current == "Derivation"
    drawer.open(None)
    user.workspace.editor.choose_learner(LEARNERS["knn"])
    user.settle()
    assert not tab.isVisible()


def test_a_search_opens_the_tune_page(user):
    assert user.window.drawer.current is None
    user.keys("Ctrl+T")
    user.wait(lambda: user.window.drawer.current == "Tune")
    assert user.window.drawer.page("Tune").isVisible()
    user.workspace.tuning.batch.cancel()


def test_the_pages_fit_a_small_screen_and_name_their_controls(user):
    for keys, title in (
        ("Ctrl+K", "Compare"),
        ("Ctrl+2", "Evaluate"),
        ("Ctrl+J", "Why"),
        ("Ctrl+3", "Rows"),
    ):
        user.keys(keys)
        user.settle()
        page = user.window.drawer.page(title)
        assert user.window.size().toTuple() == (1350, 724)
        for kind in (QAbstractButton, QAbstractSpinBox, QComboBox, QTableView):
            for control in page.findChildren(kind):
                is_part = isinstance(control.parent(), QTabBar | QTableView)  # one of Qt's own
                if control.isVisible() and not is_part:
                    assert control.accessibleName(), control
                    assert control.toolTip(), control
                    assert page.rect().contains(control.mapTo(page, control.rect().bottomRight()))
