"""SVMSTUDIO_ACTIONS=20000 makes this one long run, which also checks that memory stays flat."""

import gc
import os
import re
import sys
from collections import deque
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from svmstudio.core import processes
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.tasks import Task
from svmstudio.gui.runtime.collector import release_free_memory, share_heaps
from svmstudio.learners.fit import fit
from svmstudio.session.geometry.scene import SHARP_CELL, build_scene
from svmstudio.session.history import MAX_STEPS
from tests.gui.random_run.errands import ErrandMonkey
from tests.gui.random_run.work_oracle import WorkOracle

LONG_RUN = int(os.environ.get("SVMSTUDIO_ACTIONS", 0))
SEEDS = [int(os.environ.get("SVMSTUDIO_SEED", 0))] if LONG_RUN else [1, 2]
ACTIONS_TO_A_CHECK = 40
if LONG_RUN:
    share_heaps()  # as the application does, before it has threads
    for library in ("onnx", "onnxruntime", "skops.io"):  # Or a rare export would look like a leak.
        import_module(library)


def assert_pictures_are_cold_fits(user):
    work = user.workspace
    work.aids.choose(play=None)  # An animation never settles.
    work.tuning.cancel()
    if user.window.comparing.tuned:
        user.window.comparing.batch.cancel()
    user.settle()
    assert all(slot.up_to_date for slot in work.slots)
    assert user.window.exports._exporting.ready
    for canvas in user.window.stage.grid.shown:
        if canvas.isVisible() or canvas is user.canvas:
            assert_picture_is_a_cold_fits(canvas, work.viewing.plane)


def assert_picture_is_a_cold_fits(canvas, plane):
    outcome, document, layers = canvas.slot.outcome, canvas.slot.document, canvas.layers
    assert np.array_equal(layers.places, plane.locate(document.visible.dataset), equal_nan=True)
    if outcome.fit is None:
        with pytest.raises(SVMStudioError, match=re.escape(outcome.problem)):
            fit(document.training, document.recipe, document.validation)
        assert layers.contours.shown is None
        return
    cold = fit(document.training, document.recipe, document.validation)
    if "stopped_early" in (cold.status, outcome.fit.status):
        return  # It is marked as no optimum, and where it stops depends on where it began.
    assert outcome.fit.status == cold.status
    if cold.model is None:
        assert layers.contours.shown is None
        return
    shown = layers.contours.shown
    assert (shown.view, shown.cell) == (canvas.slot.live.view, SHARP_CELL)
    assert shown.view.viewport == canvas.visible
    rows = cold.model.preparation.apply(document.dataset.columns)
    expected = cold.model.decide(rows)
    found = outcome.fit.model.decide(rows)
    np.testing.assert_allclose(found, expected, rtol=0.02, atol=0.02, err_msg=str(document.recipe))
    wanted = build_scene(cold.model, shown.view, SHARP_CELL, Task())
    clear = wanted.shade > 2  # Elsewhere f is within the solver's tolerance of the boundary.
    assert np.mean(clear & (shown.winner != wanted.winner)) < 0.002


def own_megabytes():
    """Without the libraries' pages, which the system drops and reads again as it likes."""
    return int(re.search(r"RssAnon:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


@pytest.fixture
def oracle(user):
    """Where the answers would let the window close, it is checked instead, and the run goes on."""
    with pytest.MonkeyPatch.context() as patch:
        oracle = WorkOracle(user, patch)
        patch.setattr(
            user.window.project, "_close_anyway", oracle.assert_closing_would_lose_nothing
        )
        yield oracle


@pytest.mark.usefixtures("few_rivals")
@pytest.mark.parametrize("seed", SEEDS)
def test_random_actions_raise_nothing_lose_nothing_and_settle_on_the_true_picture(
    user, qtbot, tmp_path, oracle, monkeypatch, seed
):
    monkey = ErrandMonkey(user, seed, tmp_path, oracle, monkeypatch)
    latest, memory, count = deque(maxlen=12), [], 0
    # On a busy machine a child would often be too slow to drop a call, and be started again.
    monkeypatch.setattr(processes, "_GRACE_SECONDS", 3)
    while count < (LONG_RUN or 240) or not monkey.rounds:
        count += 1
        with qtbot.captureExceptions() as raised:  # or a long run would go on to its end
            latest.append(monkey.act())
        if raised:
            raise AssertionError(f"after {list(latest)}") from raised[0][1]
        assert user.workspace.events.failure is None, (
            f"after {list(latest)}: {user.workspace.events.failure}"
        )
        if count % ACTIONS_TO_A_CHECK == 0:
            assert_pictures_are_cold_fits(user)
            oracle.assert_a_crash_would_lose_nothing()
            assert len(user.workspace.editor.history.documents) <= MAX_STEPS + 1
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            gc.collect(1)  # with the next line, what the application's Collector does
            release_free_memory()
        if count % 1000 == 0 and sys.platform == "linux":
            monkey.discard_earlier_work()  # It is kept on purpose, however much there is.
            gc.collect()
            release_free_memory()
            memory.append(own_megabytes())
            print(f"{count} actions: {memory[-1]:.0f} MB", flush=True)
    if len(memory) >= 10:
        half = len(memory) // 2  # By then every page has been built and every library loaded.
        assert np.median(memory[-3:]) < 1.05 * np.median(memory[half - 1 : half + 2])
    for _ in range(10):
        monkey.act()  # The fixture closes the window in the middle of whatever this starts.
