import numpy as np
import pytest
from PIL import Image, ImageSequence
from PySide6.QtWidgets import QPushButton

from svmstudio.aids.play.settings import Play
from svmstudio.data.samples.shapes import Sample
from svmstudio.session.change import Change
from svmstudio.session.document import from_sample
from svmstudio.session.project.file import read_project
from tests.lessons.shipped import lesson_file


def begin(user, play):
    user.workspace.aids.choose(play=play)
    user.settle()
    return user.window.aids.strips["Play"]


def test_a_sweep_converges_in_every_frame_and_is_one_step_of_undo(user):
    work, original = user.workspace, user.workspace.editor.document
    strip = begin(user, Play("C", 2.0))
    user.type(strip.stop, "2.05")
    solved = set()
    work.events.watch(
        Change.OUTCOME, lambda: work.slot.up_to_date and solved.add(work.slot.fit.recipe.learner.C)
    )
    user.press(strip.play)
    user.wait(lambda: not strip.is_playing)
    assert solved == {1.0, 2.0, 2.01, 2.02, 2.03, 2.04, 2.05}
    user.press(strip.back)
    assert user.window.model.controls["C"].field.text() == "2.04"
    work.editor.undo()
    assert work.editor.document == original
    assert work.editor.history.undo_label is None


def test_a_sweep_back_to_where_it_began_leaves_nothing_to_undo(user):
    strip = begin(user, Play("gamma", 0.1, 10.0))
    user.press(strip.forth)
    assert user.workspace.editor.recipe.learner.gamma > 1
    user.press(strip.back)
    assert user.settle().gamma == 1
    assert user.workspace.editor.history.undo_label is None


def test_an_edit_pauses_it_and_a_kernel_without_gamma_is_named(user):
    strip = begin(user, Play("gamma"))
    user.press(strip.play)
    assert strip.is_playing
    user.workspace.editor.edit_recipe({"kernel": "linear"}, "")
    assert not strip.is_playing
    assert "no γ" in strip.note.text()
    user.type(strip.start, "-1")
    assert "above 0" in user.messages


def test_smo_opens_at_a_step_and_starts_over_after_an_edit(user):
    strip = begin(user, Play("smo", step=3))
    stepping = strip.playing.stepping
    assert stepping.frame.step == 3
    assert not user.canvas.layers.shows("boundary")
    (lit,) = (s for s in user.workspace.aids.shapes if getattr(s, "title", "") == "working pair")
    assert np.array_equal(lit.points, user.points[stepping.run.trace.pairs[2]])
    user.press(strip.forth)
    assert user.workspace.aids.chosen[Play].step == 4
    shown = []
    user.drag(
        user.points[0], (0, 2), each_step=lambda: shown.append(user.canvas.layers.shows("boundary"))
    )
    user.settle()
    assert not any(shown)
    assert stepping.frame.step == 0
    user.sample("Blobs")
    user.choose(strip.machine, "D against B")
    user.settle()
    assert set(user.workspace.editor.dataset.labels[stepping.run.row_ids]) == {1, 2}
    user.press(strip.dismiss)
    assert user.canvas.layers.shows("boundary")


@pytest.mark.parametrize("play", [Play("gamma", 2.0, 2.03), Play("smo", step=1)])
def test_a_gif_has_every_frame_and_leaves_the_work_as_it_was(user, tmp_path, play):
    work = user.workspace
    work.editor.edit_data(work.editor.dataset.take(np.arange(4)), "keep four")
    work.editor.edit_recipe({"C": 5.0}, "change C")
    work.editor.undo()
    strip, document = begin(user, play), work.editor.document
    frames = strip.playing.playback.last + 1
    user.press(strip.save)
    user.name_file(tmp_path / "film.gif", settle=False)
    user.wait(lambda: "Wrote" in user.messages)
    with Image.open(tmp_path / "film.gif") as film:
        assert (
            len({frame.convert("RGB").tobytes() for frame in ImageSequence.Iterator(film)})
            == frames
        )
        assert film.width == user.canvas.width()
    assert frames > 2
    assert work.editor.document is document
    assert (work.editor.history.undo_label, work.editor.history.redo_label) == (
        "keep four",
        "change C",
    )
    assert work.aids.chosen.get(Play) == play
    assert strip.recorder.progress is None
    work.aids.present(True)
    assert not strip.save.isVisible()


def test_a_gif_that_is_cancelled_or_overtaken_writes_nothing(user, tmp_path):
    work, document = user.workspace, user.workspace.editor.document
    recorder = begin(user, Play("C")).recorder
    recorder.record(tmp_path / "film.gif")
    user.wait(lambda: 0.01 < work.editor.recipe.learner.C < 1)
    user.press(recorder.progress.findChild(QPushButton))
    assert user.settle().recipe == document.recipe
    assert work.editor.document is document

    recorder.record(tmp_path / "film.gif")
    work.editor.edit_data(work.editor.dataset.take(np.arange(40)), "keep forty")
    user.wait(lambda: recorder.progress is None)
    assert (len(work.editor.dataset), work.editor.recipe) == (40, document.recipe)
    assert work.editor.history.documents == [document, work.editor.document]
    assert "No GIF" in user.messages
    assert not list(tmp_path.iterdir())


def record_a_sweep(user, tmp_path):
    """Up to a frame that is not the work's own."""
    recorder, cost = (
        begin(user, Play("C", 2.0, 900.0)).recorder,
        user.workspace.editor.recipe.learner.C,
    )
    recorder.record(tmp_path / "film.gif")
    assert user.workspace.editor.recipe.learner.C == 2.0 != cost
    return recorder


def test_undo_during_a_recording_undoes_the_users_own_edit(user, tmp_path):
    work, first = user.workspace, user.workspace.editor.document
    work.editor.edit_data(work.editor.dataset.take(np.arange(40)), "keep forty")
    second, recorder = work.editor.document, record_a_sweep(user, tmp_path)
    work.editor.undo()
    user.wait(lambda: recorder.progress is None)
    assert work.editor.document is first
    assert work.editor.history.documents == [first, second]


def test_a_lessons_next_step_arrives_whole_during_a_recording(user, tmp_path):
    work = user.workspace
    work.saving.save(tmp_path / "mine.svmstudio")
    user.settle()
    work.opening.open_file(lesson_file("outlier"))
    user.settle()
    recorder = record_a_sweep(user, tmp_path)
    work.teaching.turn(1)
    user.wait(lambda: recorder.progress is None)
    user.settle()
    step = work.teaching.course.step.state
    assert work.editor.document == step.document
    assert tuple(work.editor.selection) == step.selection != ()
    assert work.aids.chosen == step.aids
    work.teaching.leave()
    assert work.saving.path == tmp_path / "mine.svmstudio"
    assert not work.saving.modified


def test_opening_during_a_recording_keeps_the_earlier_works_file(user, tmp_path):
    work = user.workspace
    work.saving.save(tmp_path / "mine.svmstudio")
    user.settle()
    user.sample("Blobs")
    recorder = record_a_sweep(user, tmp_path)
    work.editor.open(from_sample(Sample("circles")))
    user.wait(lambda: recorder.progress is None)
    work.editor.undo()
    work.editor.undo()
    assert work.saving.path == tmp_path / "mine.svmstudio"


def test_closing_during_a_recording_keeps_the_work_and_not_the_frame(user, tmp_path, state):
    work = user.workspace
    work.editor.edit_recipe({"C": 5.0}, "change C")
    record_a_sweep(user, tmp_path)
    user.window.project.interrupt()
    user.wait(lambda: not work.recovery.busy)
    (copy,) = state.glob("recovery/*.svmstudio")
    assert read_project(copy).document.recipe.learner.C == 5


def test_what_is_saved_during_a_recording_is_the_work_and_not_the_frame(user, tmp_path, state):
    work = user.workspace
    work.editor.edit_recipe({"C": 5.0}, "change C")
    recorder = record_a_sweep(user, tmp_path)
    work.recovery.keep()
    work.saving.save(tmp_path / "mine.svmstudio")
    user.wait(lambda: not (work.saving.writing or work.recovery.busy))
    (copy,) = state.glob("recovery/*.svmstudio")
    for path in (copy, tmp_path / "mine.svmstudio"):
        assert read_project(path).document.recipe.learner.C == 5
    assert not work.saving.modified
    recorder.cancel()
