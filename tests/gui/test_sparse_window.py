"""The window on sparse rows and on a precomputed kernel."""

import numpy as np
import pytest
from PySide6.QtWidgets import QLabel

from svmstudio.learners.registry import LEARNERS
from svmstudio.session.aids.declaration import declared_commands
from svmstudio.session.fitting.verdicts import second_table


@pytest.fixture(params=["wide.svm", "kernel.svm"])
def opened(user, libsvm_files, request):
    user.workspace.opening.open_file(libsvm_files / request.param)
    assert user.settle().status == "optimal"
    yield user
    assert user.workspace.events.failure is None


def test_every_page_works_or_says_why_not(opened):
    drawer, aside = opened.window.drawer, set()
    assert np.isfinite(opened.points).all()
    opened.hover(opened.points[0])
    for title in drawer.commands:
        drawer.open(title)
        opened.settle()
        labels = [each.text() for each in drawer.findChildren(QLabel) if each.isVisible()]
        if any(text.startswith(f"“{title}” needs a table of columns") for text in labels):
            aside.add(title)
    assert set(drawer.commands) - aside == {"Compare", "Tune", "Evaluate", "Rows"}


def test_no_aid_is_offered_and_one_that_was_on_does_no_harm(opened):
    assert not any(action.isVisible() for action in opened.window.teach.actions.values())
    for command in declared_commands().values():
        command.toggle(opened.workspace.aids)
        opened.let_it_follow()
        opened.workspace.aids.choose(play=None)
        opened.settle()


def test_another_classifier_says_why_it_cannot_learn(opened):
    opened.workspace.editor.choose_learner(LEARNERS["logistic"])
    opened.settle()
    assert "Only the SVM takes" in opened.messages


def test_it_is_tested_tuned_and_written_out(opened, tmp_path):
    work, exports = opened.workspace, opened.window.exports
    evaluating = opened.window.evaluating
    evaluating.open_test_file(work.opening.path.with_suffix(".t"))
    opened.settle()
    assert np.isfinite(work.viewing.plane.locate_tests(second_table(work.editor.document))).all()
    opened.window.drawer.open("Evaluate")
    opened.settle()
    assert np.mean(evaluating.shown.model.predicted == evaluating.shown.model.truth) > 0.7
    work.tuning.start()
    opened.settle()
    assert work.tuning.result.winner.score > 0.7
    for save, name in (
        (exports.save_report, "report.html"),
        (exports.save_results, "rows.csv"),
        (exports.save_model, "model.json"),
    ):
        save()
        opened.name_file(tmp_path / name)
        assert (tmp_path / name).exists()
    assert (tmp_path / "rows.csv").read_text("utf-8-sig").startswith("label,row,alpha")


def test_copies_of_sparse_rows_stay_together_in_a_saved_project(user, libsvm_files, tmp_path):
    work, twice = user.workspace, tmp_path / "twice.svm"
    twice.write_text((libsvm_files / "wide.svm").read_text() * 2)
    work.opening.open_file(twice)
    user.settle()
    user.save_and_reopen(tmp_path / "twice.svmstudio")
    splits = work.editor.validation.split(work.editor.dataset)[0]
    assert not any(set(kept % 120) & set(held % 120) for kept, held in splits)
