import time
from dataclasses import replace

import numpy as np
import pytest

from svmstudio.analysis import unseen
from svmstudio.analysis.compare import wording
from svmstudio.data.samples.shapes import SHAPES, Sample
from svmstudio.session.change import Change
from svmstudio.session.document import from_sample
from svmstudio.session.pages import comparing
from svmstudio.session.project.file import decode_project, encode_project
from svmstudio.session.sampling import RowSample


@pytest.fixture
def fits(monkeypatch):
    """The recipe of each fit that is made for a score."""
    made, fit = [], unseen.fit

    def counted(rows, recipe, *more, **given):
        made.append(recipe)
        return fit(rows, recipe, *more, **given)

    monkeypatch.setattr(unseen, "fit", counted)
    return made


@pytest.fixture
def scored(workspace, mailbox):
    def settled():
        mailbox.settle(workspace)
        return workspace.scores.of(workspace.editor.recipe)

    workspace.scores.want(True)
    return settled


def keep(workspace, count):
    workspace.editor.edit_data(workspace.editor.dataset.take(np.arange(count)), "erase")


def test_nothing_is_scored_unless_it_is_shown(fits, workspace):
    assert workspace.scores.of(workspace.editor.recipe).headline == "Scoring…"
    assert not fits


def test_a_score_is_shown_although_another_change_overtakes_it(workspace, mailbox):
    scores, recipe, shown = workspace.scores, workspace.editor.recipe, []
    workspace.events.watch(Change.SCORE, lambda: shown.append(scores.of(recipe).score))
    scores.want(True)
    deadline = time.perf_counter() + 180
    while scores.tester.known(recipe) is None:
        assert time.perf_counter() < deadline
        time.sleep(0.002)
    workspace.events.emit(Change.MESSAGES)
    mailbox.settle(workspace)
    assert shown[-1] is scores.tester.known(recipe)


def test_fresh_points_serve_until_the_sample_is_edited_and_undo_needs_no_work(
    workspace, scored, fits
):
    fresh = scored()
    assert fresh.lines[0] == "on fresh points it never saw"
    assert fresh.lines[1] == f"The best possible is {fresh.score.best:.1%}."
    keep(workspace, 100)
    meanwhile = workspace.scores.of(workspace.editor.recipe)
    assert (meanwhile.stale, meanwhile.score) == (True, fresh.score)
    edited = scored()
    assert (edited.stale, edited.lines) == (False, ["on points it never saw"])
    assert "edited" in edited.tip
    fits.clear()
    workspace.editor.undo()
    assert workspace.scores.of(workspace.editor.recipe) == fresh
    scored()
    assert not fits


def test_the_chosen_model_comes_first_and_each_is_scored_once(workspace, scored, fits):
    chosen = workspace.editor.recipe
    other = chosen.changed(C=0.1)
    workspace.editor.add_model(other)
    workspace.editor.choose_model(0)
    scored()
    fits.clear()
    keep(workspace, 100)
    scored()
    workspace.editor.choose_model(1)
    assert not workspace.scores.of(other).stale
    scored()
    assert [each for each in fits if each.learner.name == "svm"] == [chosen] * 10 + [other] * 10


def test_a_drag_is_scored_only_where_it_ends(workspace, scored, fits, mailbox):
    keep(workspace, 100)
    scored()
    fits.clear()
    workspace.editor.begin_drag()
    for cost in (2.0, 3.0, 4.0):
        workspace.editor.edit_recipe({"C": cost}, "change C")
    workspace.editor.end_drag()
    assert not scored().stale
    assert {each.learner.C for each in fits if each.learner.name == "svm"} == {4.0}
    heard = []
    workspace.events.watch(Change.SCORE, lambda: heard.append(1))
    workspace.events.emit(Change.OUTCOME)
    assert (workspace.busy, heard) == (False, [1])


@pytest.mark.parametrize(("count", "why"), [(12, "Too few points"), (1, "no model")])
def test_too_few_rows_are_said_plainly(workspace, scored, count, why):
    keep(workspace, count)
    assert (scored().headline, scored().brief) == ("No score", "–")
    assert why in scored().lines[0]


def test_a_large_table_is_scored_on_the_rows_that_are_drawn(workspace, scored):
    document = workspace.editor.document
    workspace.editor.open(replace(from_sample(Sample()), drawn=RowSample(np.arange(80))))
    assert scored().score.rows == 80 < len(document.dataset)
    assert "From a sample of 80 rows." in scored().lines


def test_settings_that_a_search_chose_are_called_optimistic(workspace, scored):
    keep(workspace, 60)
    assert "Optimistic" not in scored().sentences
    workspace.tuning.start()
    assert "Optimistic" in scored().sentences
    workspace.editor.edit_recipe({"C": 0.0123}, "change C")
    assert "Optimistic" not in scored().sentences


def test_so_are_those_of_a_tuned_row_of_the_leaderboard(workspace, scored, monkeypatch):
    keep(workspace, 60)
    monkeypatch.setattr(comparing, "LEARNERS", {"svm": type(workspace.editor.recipe.learner)})
    page = comparing.Comparing(workspace.editor, workspace.scores)
    page.tuned = True
    page.start()
    assert "Optimistic" not in scored().sentences
    page.use(next(row for row in page.board.scored if row.name == "SVM"))
    assert "Optimistic" in scored().sentences


def test_a_tuned_model_stays_optimistic_in_its_project_and_after_undo(workspace, scored):
    editor, scores = workspace.editor, workspace.scores
    editor.add_model(editor.recipe.changed(C=7.0))
    scores.note_tuned(editor.recipe.learner)
    content = encode_project(workspace.saving.snapshot())
    editor.open(from_sample(Sample(seed=3), editor.document))
    assert not scored().tuned
    editor.undo()
    assert scored().tuned
    workspace.restore(decode_project(content, ""), None)
    assert [scores.of(model.recipe).tuned for model in editor.models] == [False, True]


def test_the_leaderboard_says_that_a_tuned_models_score_is_optimistic(
    workspace, scored, monkeypatch
):
    editor = workspace.editor
    monkeypatch.setattr(comparing, "LEARNERS", {})
    editor.add_model(editor.recipe.changed(kernel="linear", C=1e-3))
    page = comparing.Comparing(editor, workspace.scores)
    workspace.scores.note_tuned(editor.models[0].recipe.learner)
    page.start()
    scored()
    verdicts = [line[4] for line in wording.table(page.board)[1:3]]
    assert verdicts == ["highest score (optimistic)", "clearly worse"]
    assert "tuned on these same rows" in wording.verdict(page.board)


def test_the_fix_for_learning_by_heart_helps_and_ends_the_notice(workspace, scored):
    workspace.editor.open(from_sample(Sample("overlapping", noise=0.6)))
    workspace.editor.edit_recipe({"C": 1e5, "gamma": 5.0}, "overfit")
    before = scored().score.value
    (notice,) = (n for n in workspace.events.notices if n.code == "overfit")
    workspace.tuning.remedy(notice.fix)
    assert not workspace.scores.notices
    assert scored().score.value > before + 0.05


def test_the_notice_follows_the_fits_own_diagnosis_and_goes_with_the_model(workspace, scored):
    def codes():
        scored()
        return [notice.code for notice in workspace.events.notices]

    workspace.editor.open(from_sample(Sample("overlapping", noise=0.6)))
    workspace.editor.edit_recipe({"C": 1e5, "gamma": 5.0}, "overfit")
    assert codes() == ["overfit"]
    workspace.editor.edit_recipe({"gamma": 500.0}, "change γ")
    assert codes() == ["gamma_too_large"]
    workspace.editor.undo()
    assert codes() == ["overfit"]
    keep(workspace, 1)
    assert "overfit" not in codes()


@pytest.mark.parametrize("name", SHAPES)
def test_no_sample_opens_with_a_warning_about_its_score(workspace, scored, name):
    workspace.editor.open(from_sample(Sample(name)))
    assert scored().score
    assert not [n for n in workspace.events.notices if n in workspace.scores.notices]
