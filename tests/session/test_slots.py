import threading

import numpy as np
import pytest
from sklearn.svm import SVC

from svmstudio.data.samples.shapes import Sample
from svmstudio.learners.scikit.knn import KNN
from svmstudio.learners.svm.learner import svm_recipe
from svmstudio.session.document import from_sample


@pytest.fixture
def slots(workspace, mailbox):
    workspace.editor.edit_recipe({"kernel": "rbf", "gamma": 2.0, "C": 5.0, "scale": "none"}, "RBF")
    second = svm_recipe(kernel="linear", C=0.1, scale="none")
    workspace.editor.show_side_by_side([workspace.editor.recipe, second])
    mailbox.settle(workspace)
    return tuple(workspace.slots)


def assert_each_is_its_own_svc(workspace, slots):
    dataset = workspace.editor.dataset
    X = np.column_stack([column.values for column in dataset.columns])
    peers = SVC(gamma=2.0, C=5.0, tol=1e-6), SVC(kernel="linear", C=0.1, tol=1e-6)
    for slot, peer in zip(slots, peers, strict=True):
        assert slot.up_to_date
        assert slot.outcome.scene.view.plane is workspace.viewing.plane
        expected = peer.fit(X, dataset.labels).decision_function(X)
        assert slot.fit.model.decide(X)[0] == pytest.approx(expected, abs=0.01)


def test_two_slots_follow_the_same_rows_each_with_its_own_recipe(workspace, mailbox, slots):
    editor = workspace.editor
    assert_each_is_its_own_svc(workspace, slots)
    editor.begin_drag()
    for _ in range(3):
        editor.edit_data(editor.dataset.take(np.arange(5, len(editor.dataset))), "erase")
    editor.end_drag()
    mailbox.settle(workspace)
    assert_each_is_its_own_svc(workspace, slots)
    editor.undo()
    mailbox.settle(workspace)
    assert_each_is_its_own_svc(workspace, slots)


def test_two_slots_follow_to_other_rows(workspace, mailbox, slots):
    editor = workspace.editor
    editor.open(from_sample(Sample(seed=7), editor.document))
    assert [slot.outcome for slot in slots] == [None, None]
    mailbox.settle(workspace)
    assert_each_is_its_own_svc(workspace, slots)


def test_a_change_of_one_recipe_leaves_the_other_slot_alone(workspace, mailbox, slots):
    first, second = slots
    before = second.outcome
    workspace.editor.edit_recipe({"kernel": "poly"}, "change the kernel")
    assert (first.up_to_date, second.up_to_date) == (False, True)
    mailbox.settle(workspace)
    assert first.fit.recipe.learner.kernel == "poly"
    assert second.outcome is before


def test_each_slot_has_its_own_reading_and_preview(workspace, mailbox, slots):
    first, second = slots
    second.probe(workspace.viewing.plane, (0.5, 0.5))
    first.preview(workspace.editor.recipe.changed(C=100.0))
    mailbox.settle(workspace)
    assert (first.reading, second.preview_boundary.answer) == (None, None)
    assert second.reading.f == pytest.approx(second.fit.model.decide(np.array([[0.5, 0.5]]))[0, 0])
    assert first.preview_boundary.answer is not None


def test_choosing_and_renaming_refit_nothing(workspace, mailbox, slots):
    editor = workspace.editor
    outcomes = {slot.model_id: slot.outcome for slot in slots}
    other = slots[1].model_id
    editor.choose_model(other)
    editor.rename_model(other, "Straight")
    mailbox.settle(workspace)
    assert (workspace.slot.name, workspace.slot.fit.recipe.learner.kernel) == ("Straight", "linear")
    assert {slot.model_id: slot.outcome for slot in workspace.slots} == outcomes
    assert all(slot.up_to_date for slot in workspace.slots)


def test_the_slots_follow_any_edits_of_the_list(workspace, mailbox):
    editor, random = workspace.editor, np.random.default_rng(0)
    edits = (
        lambda id: editor.add_model(editor.recipe.changed(C=float(random.integers(1, 99)))),
        editor.choose_model,
        editor.remove_model,
        lambda id: editor.show_model(id, not editor.models[id].shown),
        lambda id: editor.undo(),
        lambda id: editor.edit_data(
            editor.dataset.take(np.arange(1, len(editor.dataset))), "erase"
        ),
    )
    for step in range(120):
        random.choice(edits)(random.choice([entry.id for entry in editor.models]).item())
        if step % 3 == 0:
            mailbox.settle(workspace)
            fitted = {slot.model_id: slot.fit.recipe for slot in workspace.slots}
            assert fitted == {entry.id: entry.recipe for entry in editor.models.shown}
            assert workspace.slot.model_id == editor.models.chosen
            for slot in workspace.slots:
                assert slot.up_to_date
                assert slot.outcome.scene.view == workspace.slot.live.view


def test_a_model_that_is_still_being_fitted_does_not_hold_up_another(
    workspace, mailbox, monkeypatch
):
    released, learn = threading.Event(), KNN.learn
    monkeypatch.setattr(KNN, "learn", lambda *arguments: released.wait() and learn(*arguments))
    editor = workspace.editor
    try:
        editor.add_model(editor.document.recipe_for(KNN))
        editor.edit_data(editor.dataset.take(np.arange(5, len(editor.dataset))), "erase")
        mailbox.run_until(lambda: workspace.slots.beside[0].up_to_date)
        assert workspace.slot.outcome is None
    finally:
        released.set()
    mailbox.settle(workspace)
    assert workspace.slot.up_to_date
