"""Every file that the window writes, against a kill and a full disk."""

from contextlib import contextmanager

import numpy as np
import pytest

from svmstudio.aids.play.settings import Play
from svmstudio.gui.shell.publish import pages
from svmstudio.session.files.catalogue import shipped_lessons
from svmstudio.session.project.file import read_project
from tests.gui.test_exports import export, pick
from tests.storage.interruptions import NO_SPACE, interrupted, on_linux

pytestmark = on_linux


@pytest.fixture
def refused(user, tmp_path):
    """Gives an earlier file, which must survive, and checks what the user is told."""

    @contextmanager
    def check(name, told=lambda: user.messages):
        (path := tmp_path / name).write_text("earlier")
        with interrupted(path):
            yield path
            user.settle()
        assert f"Cannot write {path}: {NO_SPACE}" in told()

    return check


def replace_file(user, path):
    """As if the dialog's question whether to replace it had been answered."""
    dialog = user.file_dialog
    dialog.reject()
    dialog.fileSelected.emit(str(path))


def add_a_class(user):
    user.window.commands.add_class.trigger()
    user.workspace.recovery.keep()
    user.settle()


def test_a_project_stays_unsaved_and_the_window_open_until_there_is_room(user, tmp_path):
    path, work = tmp_path / "work.svmstudio", user.workspace
    work.saving.save(path)
    user.settle()
    add_a_class(user)
    with interrupted(path):
        assert not user.window.close()
        user.window.project.question.defaultButton().click()
        user.settle()
    assert f"Cannot write {path}: {NO_SPACE}" in user.messages
    assert user.window.isVisible()
    assert work.saving.modified
    user.window.project.save()
    user.settle()
    assert len(read_project(path).document.dataset.classes) == 3
    assert NO_SPACE not in user.messages


def test_a_recovery_copy_and_the_preferences_survive(user, state, tmp_path):
    work, themes = user.workspace, user.window.commands.themes.actions()
    add_a_class(user)
    (copy,) = state.glob("recovery/*.svmstudio")
    with interrupted(copy):
        add_a_class(user)
    assert "A crash would lose" in user.messages
    add_a_class(user)
    assert "A crash would lose" not in user.messages
    for name, choose, values in (
        ("theme.json", lambda action: action.trigger(), themes[:2]),
        ("notation.json", work.choose_notation, ("isl", "libsvm")),
        ("recent.json", work.recent.add, (tmp_path / "a", tmp_path / "b")),
    ):
        choose(values[0])
        user.settle()
        with interrupted(state / name):
            choose(values[1])
            user.settle()


@pytest.mark.usefixtures("few_rivals")
def test_what_the_export_menu_writes_survives(user, refused, tmp_path, monkeypatch):
    monkeypatch.setattr(pages, "run_in_process", lambda record, task: ["a step"])  # It is slow.
    exports = user.window.exports
    user.window.comparing.start()
    export(user, "Points", tmp_path / "new.csv")
    for title, name in {
        "Report": "report.html",
        "Publish as a web page": "page.html",
        "Points": "points.csv",
        "Results": "results.csv",
        "Leaderboard": "board.csv",
        "Save the model": "model.json",
    }.items():
        with refused(name) as path:
            pick(user, title)
            replace_file(user, path)
    with refused("predicted.csv") as path:
        export(user, "Predict", tmp_path / "new.csv")
        user.press(exports.match_preview.open_button)
        replace_file(user, path)
    figures, formats = exports.figure_dialog.save, exports.model_dialog.formats
    for button, name in (
        *((figures[suffix], f"figure{suffix}") for suffix in figures),
        *((formats[kind], f"m.{end}") for kind, end in (("python", "py"), ("libsvm", "model"))),
    ):
        with refused(name) as path:
            button.click()
            replace_file(user, path)


def test_an_animation_survives(user, refused):
    work = user.workspace
    work.editor.edit_data(work.editor.dataset.take(np.arange(4)), "keep four")
    work.aids.choose(play=Play("gamma", 2.0, 2.01))
    user.settle()
    (strip,) = user.window.aids.strips.values()
    with refused("film.gif") as path:
        strip.recorder.record(path)
        user.wait(lambda: strip.recorder.progress is None)


def test_marks_survive(user, refused, tmp_path):
    (folder := tmp_path / "handed").mkdir()
    (folder / "student.svmstudio").write_bytes(shipped_lessons()[0].read_bytes())
    user.workspace.opening.open_file(shipped_lessons()[0])
    user.settle()
    with refused("marks.csv", user.window.lessons.marking.outcome.text) as path:
        user.window.lessons.mark.trigger()
        replace_file(user, folder)
        replace_file(user, path)
