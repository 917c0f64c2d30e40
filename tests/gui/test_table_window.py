import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRect
from PySide6.QtWidgets import QToolButton

from svmstudio.gui.shell.first_page import FirstPage
from svmstudio.session.project.file import decode_project, encode_project


def cells(columns=3, rows=40):
    """With a gap and a rare class, so that there are notices."""
    values = np.random.default_rng(0).normal(size=(rows, columns)).round(2).astype(str)
    values[3, 0] = "NA"
    lines = [[*row, "yes" if i % 8 == 0 else "no"] for i, row in enumerate(values)]
    return "\n".join(map(",".join, [[*"abc"[:columns], "class"], *lines]))


def place(widget):
    return QRect(widget.mapTo(widget.window(), QPoint()), widget.size())


def is_in_sight(widget):
    return widget.isVisible() and widget.visibleRegion().boundingRect() == widget.rect()


@pytest.fixture
def analyst(user):
    user.first_page = FirstPage(user.window)
    user.paste(cells())
    return user


def test_the_score_and_the_notices_stay_in_sight_with_any_page(analyst):
    window, drawer = analyst.window, analyst.window.drawer
    assert drawer.current == "Evaluate"
    assert drawer.page("Evaluate").height() > window.stage.height()
    for title in ("Evaluate", "Rows", "Tune", None):
        for enlarged in (False, True)[: 1 + bool(title)]:
            analyst.workspace.aids.choose(page=title, enlarged=enlarged)
            analyst.settle()
            assert is_in_sight(window.result.score)
            assert is_in_sight(analyst.cards[0])
            assert place(window.notices).bottom() < place(window.result.status).top()
            assert window.stage.isVisible() != enlarged
            assert enlarged or place(window.result).right() < place(window.stage).left()


def test_canvases_that_do_not_fit_above_a_page_wait_until_it_is_closed(analyst):
    editor, grid = analyst.workspace.editor, analyst.window.stage.grid
    recipes = [editor.recipe.changed(C=2.0**power) for power in range(6)]
    editor.open(editor.document.side_by_side(recipes))
    analyst.settle()
    assert [canvas for canvas in grid.shown if canvas.isVisible()] == [grid.canvas]
    assert "5 more models" in grid.left_out.text()
    analyst.window.drawer.open(None)
    analyst.settle()
    assert [canvas.isVisible() for canvas in (*grid.shown, grid.left_out)] == [True] * 6 + [False]


def test_a_drawing_gets_its_window_back(user):
    window = user.window
    parts = (window.stage, window.result, window.drawer)
    before = [*map(place, parts)], [a for a in window.toolbar.actions() if a.isVisible()]
    user.first_page = FirstPage(window)
    user.paste(cells())
    user.sample("Moons")
    after = [*map(place, parts)], [a for a in window.toolbar.actions() if a.isVisible()]
    assert (after[0][0], after[0][2], after[1]) == (before[0][0], before[0][2], before[1])
    assert after[0][1].topLeft() == before[0][1].topLeft()


def test_a_project_and_the_users_own_page_are_left_as_they_are(analyst):
    work, drawer = analyst.workspace, analyst.window.drawer
    analyst.keys("Ctrl+2")
    saved = encode_project(work.saving.state())
    analyst.keys("Ctrl+1")
    analyst.paste(cells(rows=48))
    assert drawer.current == "Tune"
    work.restore(decode_project(saved, "saved"), None)
    analyst.settle()
    assert drawer.current is None


def test_a_table_that_the_canvas_shows_whole_opens_on_no_page(user):
    user.first_page = FirstPage(user.window)
    user.paste(cells(columns=2))
    assert user.window.drawer.current is None


def test_a_tables_drawing_tools_unfold_by_their_button_or_their_keys(user):
    bar, (add, select, *_) = user.window.toolbar, user.window.commands.tools.actions()
    user.paste(cells(columns=2))
    assert add not in bar.actions()
    user.press(bar.button(bar.unfold))
    user.press(bar.button(add))
    user.press(bar.button(bar.unfold))
    assert (add in bar.actions(), select.isChecked()) == (False, True)
    user.keys("A", "V")
    assert bar.button(add).isVisible()


def test_folding_the_tools_makes_no_new_buttons(user):
    toolbar = user.window.toolbar
    before = toolbar.findChildren(QToolButton)
    for _ in range(2):
        user.paste("a,b,kind\n" + "".join(f"{n},{n * n % 7},{'pq'[n % 2]}\n" for n in range(9)))
        assert not toolbar.button(user.window.commands.add_class).isVisible()
        user.sample("Moons")
        assert toolbar.button(user.window.commands.add_class).isVisible()
    assert toolbar.findChildren(QToolButton) == before
