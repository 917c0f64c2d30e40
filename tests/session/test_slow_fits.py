"""A fit that cannot go on from an earlier one follows a drag, and never holds up a newer fit."""

import threading
from dataclasses import dataclass, replace

import pytest

from svmstudio.data.samples.shapes import Sample
from svmstudio.learners.fit import fit
from svmstudio.learners.learner import Recipe, Status
from svmstudio.learners.scikit.knn import KNN
from svmstudio.learners.scikit.mlp import MLP
from svmstudio.session.document import from_sample
from svmstudio.session.fitting import live

began, may_end, fitted = threading.Semaphore(0), threading.Event(), []


@dataclass(frozen=True)
class Held(KNN):
    """With one neighbour, it goes on until it is allowed to end."""

    def learn(self, training, options, task):
        began.release()
        while self.n_neighbors == 1 and not may_end.wait(0.002):
            task.check()
        task.check()
        fitted.append(self.n_neighbors)
        return super().learn(training, options, task)


@pytest.fixture
def choose(workspace, monkeypatch):
    monkeypatch.setattr(live, "PATIENCE_SECONDS", 1000.0)
    monkeypatch.setattr(workspace.slot.diagnosis, "follow", lambda *_, **__: None)
    may_end.clear()
    fitted.clear()
    while began.acquire(blocking=False):
        pass
    document = workspace.editor.document

    def choose(learner, *, dragging=False):
        workspace.slot.live.request(replace(document, recipe=Recipe(learner)), dragging=dragging)

    workspace.editor.begin_drag()
    return choose


@pytest.mark.parametrize("dragging", [False, True])
def test_a_newer_choice_ends_a_slow_fit(workspace, mailbox, choose, dragging):
    choose(Held(1), dragging=dragging)
    began.acquire()
    choose(Held(3))
    mailbox.settle(workspace)
    assert fitted == [3]


def test_a_frame_is_finished_although_the_drag_has_moved_on(workspace, mailbox, choose):
    choose(Held(1), dragging=True)
    began.acquire()
    choose(Held(3), dragging=True)
    may_end.set()
    mailbox.settle(workspace)
    assert fitted == [1, 3]
    assert workspace.slot.outcome.settled


@pytest.mark.parametrize("cause", ["release", "slowness"])
def test_an_outdated_frame_is_ended_by(workspace, mailbox, choose, monkeypatch, cause):
    if cause == "slowness":
        monkeypatch.setattr(live, "PATIENCE_SECONDS", 0.0)
    choose(Held(1), dragging=True)
    began.acquire()
    choose(Held(3), dragging=True)
    if cause == "release":
        workspace.editor.end_drag()
    mailbox.settle(workspace)
    assert fitted == [3]


def test_a_network_that_stops_early_is_not_shown_as_still_solving(workspace, mailbox, choose):
    choose(MLP(max_iter=2), dragging=True)
    mailbox.run_until(lambda: workspace.slot.fit.status is Status.stopped_early)
    assert not workspace.slot.outcome.settled
    assert not workspace.slot.outcome.unfinished


def test_a_thresholds_target_is_met_anew_only_once_the_mouse_rests(workspace, mailbox, choose):
    request, recipe = workspace.slot.live.request, Recipe(Held(9), threshold="recall:0.9")
    document = replace(from_sample(Sample("overlapping", 60)), recipe=recipe)
    request(replace(document, recipe=recipe.changed(threshold=0.05)), dragging=False)
    mailbox.settle(workspace)
    fitted.clear()
    seen = []
    workspace.slot.live.on_change = lambda: seen.append(workspace.slot.fit.model.threshold)
    request(document, dragging=True)
    mailbox.settle(workspace)
    assert len(fitted) == 1 + document.validation.folds + 1
    assert seen[0] == 0.05 != seen[-1]
    assert seen[-1] == fit(document.training, recipe, document.validation).model.threshold
