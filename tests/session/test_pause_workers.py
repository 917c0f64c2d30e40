import threading

import pytest

from svmstudio.session.jobs import pause_workers as module
from svmstudio.session.jobs.pause_workers import WorkerPause


@pytest.fixture
def pause(monkeypatch):
    monkeypatch.setattr(module, "_LONGEST_SECONDS", 180)
    return WorkerPause()


def arriving(pause, seconds):
    worker = threading.Thread(target=pause.wait, daemon=True)
    worker.start()
    worker.join(seconds)
    return worker


def test_a_worker_waits_until_the_outermost_piece_has_ended(pause):
    with pause.held():
        with pause.held():
            pause.wait()  # The owner never waits for itself.
        worker = arriving(pause, 0.05)
        assert worker.is_alive()
    worker.join(60)
    assert not worker.is_alive()


def test_a_hold_that_begins_within_a_piece_outlasts_it(pause):
    with pause.held():
        release = pause.hold()
    with pause.held():
        worker = arriving(pause, 0.05)
    worker.join(0.05)
    assert worker.is_alive()
    release()
    worker.join(60)
    assert not worker.is_alive()


def test_no_worker_waits_in_a_drag(pause):
    pause.waived = True
    with pause.held():
        assert not arriving(pause, 60).is_alive()


def test_an_owner_that_waits_for_a_worker_is_not_stuck():
    pause = WorkerPause()
    with pause.held():
        assert not arriving(pause, 60).is_alive()
