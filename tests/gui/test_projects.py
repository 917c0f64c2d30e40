import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox

from svmstudio.gui.shell.window import MainWindow
from svmstudio.session.project.file import read_project

NAME = "&amp;work.svmstudio" if sys.platform == "win32" else "<b>work.svmstudio"  # Windows bars <.
VERSION_1 = Path(__file__).parents[1] / "session" / "projects" / "version-1.svmstudio"
Answer = QMessageBox.StandardButton


@pytest.fixture
def another(user):
    """Opens more windows beside the first."""
    users = []

    def start():
        users.append(type(user)(MainWindow()))
        users[-1].window.show()
        users[-1].activate()
        users[-1].settle()
        return users[-1]

    yield start
    for other in users:
        other.window.project.interrupt()
        assert other.workspace.close(180)
        QApplication.processEvents()
        other.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        assert other.workspace.events.failure is None


@pytest.fixture
def project(user, tmp_path):
    path = Path(shutil.copy(VERSION_1, tmp_path / NAME))
    user.workspace.opening.open_file(path)
    user.settle()
    return path


def edit(user):
    user.canvas.setFocus()
    user.keys("Shift+C")
    user.settle()


def answer(user, button):
    user.press(user.window.project.question.button(button))


def test_save_asks_once_for_a_name_and_the_mark_follows_the_work(user, tmp_path):
    assert "•" not in user.window.windowTitle()
    edit(user)
    assert "•" in user.window.windowTitle()
    user.keys("Ctrl+S")
    user.name_file(tmp_path / "mine")
    assert user.window.windowTitle() == "mine.svmstudio – SVM Studio"
    edit(user)
    user.keys("Ctrl+Z")
    assert "•" not in user.window.windowTitle()
    user.keys("Ctrl+Y", "Ctrl+S")
    user.settle()
    assert len(read_project(tmp_path / "mine.svmstudio").document.dataset.classes) == 4


def test_a_project_brings_its_view_its_map_and_its_cells(user, project):
    work = user.workspace
    assert work.viewing.slice.columns == ("moment", "kind")
    assert np.allclose(user.canvas.box.viewRange(), [(1.7e9, 1.7e9 + 30), (-1, 3)], 0, 1e-4)
    assert not user.canvas.layers.shows("margins")
    # Its group was chosen after the search.
    assert (work.editor.validation.group.name, work.tuning.stale) == ("kind", "validation")
    assert not work.saving.modified
    work.editor.edit_validation({"group": None}, "drop the group")
    assert (len(work.tuning.result.cells), work.tuning.stale) == (4, None)
    assert (len(work.tuning.comparison.result), work.tuning.comparison_stale) == (2, False)
    user.keys("Ctrl+1")
    assert user.window.drawer.page("Tune").map.cells is not None
    assert work.editor.document.is_edited
    user.choose(user.window.data.table.label, "kind")
    user.settle()
    assert work.editor.dataset.classes == ("a", "b", "c")
    # The edited rows have not come along, so their project is not to be saved over.
    assert user.window.windowTitle() == "parts.csv • – SVM Studio"
    work.editor.undo()
    user.settle()
    assert user.window.windowTitle() == f"{NAME} • – SVM Studio"


def test_the_zoom_of_a_projection_is_kept(user, project, another):
    user.workspace.viewing.choose("pca")
    user.settle()
    user.canvas.zoom(3)
    ranges = user.canvas.box.viewRange()
    user.keys("Ctrl+S")
    user.settle()
    other = another()
    other.workspace.opening.open_file(project)
    other.settle()
    assert other.workspace.viewing.plane.kind == "pca"
    assert np.allclose(other.canvas.box.viewRange(), ranges)


def test_opening_asks_nothing_since_undo_brings_back_the_work_and_its_map(user, project):
    edit(user)
    result = user.workspace.tuning.result
    user.keys("Ctrl+N")
    assert (user.workspace.tuning.result, user.workspace.saving.path) == (None, None)
    user.keys("Ctrl+Z")
    assert (user.workspace.tuning.result, user.workspace.saving.path) == (result, project)
    assert user.workspace.saving.modified


def test_a_dropped_project_opens(user):
    offer = QMimeData()
    offer.setUrls([QUrl.fromLocalFile(VERSION_1)])
    how = (
        Qt.DropAction.CopyAction,
        offer,
        Qt.MouseButton.LeftButton,
        Qt.KeyboardModifier.NoModifier,
    )
    for kind in (QDragEnterEvent, QDropEvent):
        QApplication.sendEvent(user.window, kind(QPoint(400, 300), *how))
    user.settle()
    assert user.workspace.saving.path == VERSION_1


def test_a_damaged_project_leaves_the_work_alone(user, tmp_path):
    document, path = user.workspace.editor.document, tmp_path / "cut.svmstudio"
    path.write_bytes(VERSION_1.read_bytes()[:-40])
    user.workspace.opening.open_file(path)
    user.settle()
    assert "cut.svmstudio is damaged" in user.messages
    assert user.workspace.editor.document is document


def test_untouched_work_quits_at_once(user, project):
    user.keys("Ctrl+Q")
    assert not user.window.isVisible()


def test_quitting_asks_and_waits_for_the_save(user, project, state):
    edit(user)
    user.keys("Ctrl+Q")
    answer(user, Answer.Cancel)
    assert user.window.isVisible()
    project.unlink()
    project.mkdir()
    user.window.close()
    answer(user, Answer.Save)
    user.settle()
    assert user.window.isVisible()
    assert "Cannot write" in user.messages
    project.rmdir()
    user.window.close()
    answer(user, Answer.Save)
    user.wait(lambda: not user.window.isVisible())
    assert len(read_project(project).document.dataset.classes) == 3


def test_quitting_asks_about_edits_that_only_undo_still_holds(user, project):
    edit(user)
    user.keys("Ctrl+N")
    assert [piece.title for piece in user.workspace.saving.left_behind] == [project.name]
    user.keys("Ctrl+Q")
    answer(user, Answer.Cancel)
    assert user.window.isVisible()
    user.window.close()
    answer(user, Answer.Discard)
    user.wait(lambda: not user.window.isVisible())


def test_recent_files_reach_the_next_window(user, project, another):
    other = another()
    menu = other.window.commands.recent
    menu.popup(QPoint())
    place = menu.actionGeometry(menu.actions()[0]).center()
    QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=place)
    other.settle()
    assert other.workspace.saving.path == project


def test_only_an_ended_window_s_work_is_offered_and_only_once(user, state, another):
    edit(user)
    user.wait(lambda: list(state.glob("recovery/*.svmstudio")))
    user.settle()
    assert not another().window.recovery.isVisible()
    (copy,) = user.workspace.recovery._own.values()
    copy.release()  # as the system does when a process dies
    first, second = another(), another()
    assert not second.window.recovery.isVisible()
    first.press(first.window.recovery.restore)
    first.settle()
    assert first.workspace.editor.dataset.classes == ("A", "B", "D")
    assert not first.window.recovery.isVisible()
    first.window.close()
    answer(first, Answer.Discard)
    assert first.workspace.close(180)
    assert not list(state.glob("recovery/*"))


def test_a_state_folder_that_cannot_be_made_breaks_nothing(user, state, project):
    shutil.rmtree(state)
    state.write_text("in the way")
    user.workspace.editor.edit(
        user.workspace.editor.document.with_validation(test=None), "drop the test rows"
    )
    user.workspace.recovery.keep()
    user.settle()
    user.keys("Ctrl+S")
    user.settle()
    assert read_project(project).document.test is None
    assert user.workspace.recent.paths == (project,)
    assert "Cannot" not in user.messages
