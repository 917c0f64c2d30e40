from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import ttest_rel
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.svm import SVC

from svmstudio.aids.draw_again.errors import fits_words
from svmstudio.aids.draw_again.following import Following
from svmstudio.aids.draw_again.learning import would_more_rows_help
from svmstudio.aids.draw_again.refits import DRAWS, Errors, Refits
from svmstudio.aids.draw_again.settings import DrawAgain
from svmstudio.analysis.search import Cell
from svmstudio.analysis.unseen import Tester
from svmstudio.analysis.validation import Validation
from svmstudio.core.tasks import Task
from svmstudio.data.samples.shapes import Sample
from svmstudio.data.table.dataset import Column
from svmstudio.learners.fit import fit
from svmstudio.learners.registry import LEARNERS
from svmstudio.session.document import DRAWING_RECIPE, from_sample


@pytest.fixture
def following(workspace, mailbox):
    def switched_on(**parts):
        workspace.aids.adjust(DrawAgain, **parts)
        mailbox.settle(workspace)
        return following

    following = Following(workspace, lambda: None)
    following.start()
    return switched_on


def test_the_average_of_straight_boundaries_is_the_best_one(workspace, following):
    workspace.editor.open(from_sample(Sample("overlapping")))
    workspace.editor.choose_learner(LEARNERS["lda"])
    following(boundaries=True)
    each, average = workspace.aids.shapes
    assert len(each.lines) == DRAWS
    # The clouds' centres are at ±(1, 0.6), so that is the best boundary's normal.
    off = [np.abs(np.concatenate(shape.lines) @ [1, 0.6]).max() for shape in (each, average)]
    assert off[1] < 0.2 < 0.4 < off[0]


def test_the_copies_of_a_row_share_a_side_in_the_folds_of_a_bootstrap_fit(monkeypatch):
    refits = Refits(
        Tester(Sample("moons", size=60).dataset(), Validation(), None), DRAWING_RECIPE, 0
    )
    given = []
    monkeypatch.setattr(
        "svmstudio.aids.draw_again.refits.fit", lambda *args, task: given.append(args) or fit(*args)
    )
    refits.make_next(Task())
    ((rows, _, splitting),) = given
    assert len(set(rows.columns[0].values)) < 50 < len(rows)
    for _ in range(2):  # and in a fold's own folds
        splits = splitting.split(rows)[0]
        assert sorted(np.concatenate([held for _, held in splits])) == list(range(len(rows)))
        for kept, held in splits:
            assert not set(rows.columns[0].values[kept]) & set(rows.columns[0].values[held])
        rows, splitting = rows.take(kept), splitting.inner


def test_a_pan_fits_nothing_again(workspace, following, monkeypatch, mailbox):
    before = following(boundaries=True).boundaries.result
    monkeypatch.setattr(Refits, "make_next", None)
    workspace.slot.live.look_at(replace(workspace.slot.live.viewport, x=(-2.0, 2.0)))
    mailbox.settle(workspace)
    after = following().boundaries.result
    assert (after is not before, after.caption) == (True, before.caption)


def test_the_true_errors_are_those_of_scikit_learns_fits_on_the_same_samples():
    sample = Sample("overlapping", size=60)
    refits = Refits(Tester(sample.dataset(), Validation(), sample), DRAWING_RECIPE, 0)
    fresh, errors = replace(sample, size=40_000, seed=5).dataset(), []
    for number in range(5):
        refits.make_next(Task())
        rows = refits.sample(number)[0]
        own, others = (np.column_stack([c.values for c in d.columns]) for d in (rows, fresh))
        errors.append(1 - SVC(gamma=1).fit(own, rows.labels).score(others, fresh.labels))
    said = float(refits.words(Task()).partition("True error: ")[2].partition("%")[0])
    assert said == pytest.approx(100 * np.mean(errors), abs=0.6)


def test_a_bootstrap_sample_has_whole_groups_and_no_test_rows():
    rows = Sample(size=120).dataset()
    validation = Validation(group=Column("who", np.arange(120.0) // 4))
    validation = replace(validation, test=validation.hold_out(rows, 0.25))
    drawn = Refits(Tester(rows, validation), DRAWING_RECIPE, 0).sample(0)[0]
    times = (rows.columns[0].values[:, None] == drawn.columns[0].values).sum(axis=1)
    assert not np.ptp(times.reshape(-1, 4), axis=1).any()
    assert not times[validation.held_out(rows)].any()
    assert (times.max() > 1, times.sum()) == (True, (~validation.held_out(rows)).sum())


def test_the_curve_ends_at_the_score_of_the_settings_that_stand(workspace, following):
    workspace.editor.edit_recipe({"C": 0.05}, "change C")
    found, rows = following(curve=True).learning.result, workspace.editor.dataset
    points = np.column_stack([column.values for column in rows.columns])
    folds = StratifiedKFold(10, shuffle=True, random_state=0)
    expected = cross_val_score(SVC(C=0.05, gamma=1), points, rows.labels, cv=folds).mean()
    assert found.curve[144].score == pytest.approx(expected)


@pytest.mark.parametrize(
    ("score", "error", "own", "words"),
    [
        (0.85, 0.02, 0.9, "would probably help"),
        (0.83, 0.06, 0.9, "too few rows to tell"),
        (0.81, 0.02, 1.0, "try a smoother one"),
        (0.81, 0.02, 0.82, "unlikely to help"),
    ],
)
def test_the_curve_is_read_in_words(score, error, own, words):
    curve = {50: Cell((), 0.8, error, own, None), 100: Cell((), score, error, own, None)}
    assert words in would_more_rows_help(curve)


def test_the_errors_of_bootstrap_fits_are_those_on_the_rows_that_each_left_out():
    rows = Sample("overlapping", size=60).dataset()
    refits = Refits(Tester(rows, Validation()), DRAWING_RECIPE, 0)
    points, answers = np.column_stack([c.values for c in rows.columns]), []
    for number in range(9):
        refits.make_next(Task())
        drawn = refits.sample(number)[0]
        own = np.column_stack([c.values for c in drawn.columns])
        said = SVC(gamma=1).fit(own, drawn.labels).predict(points)
        answers.append(np.ma.array(said, mask=np.isin(points[:, 0], own[:, 0])))
    answers, errors = np.ma.array(answers), refits.errors(Task())
    assert errors.each == pytest.approx((answers != rows.labels).mean(axis=1).data)
    assert errors.average == pytest.approx(((answers.mean(axis=0) > 0.5) != rows.labels).mean())
    assert (errors.best, errors.is_true) == (None, False)


@pytest.mark.parametrize("lead", [0.001, 0.003, 0.005, 0.02])
def test_a_model_wins_only_if_a_paired_t_test_says_so(lead):
    rng = np.random.default_rng(1)
    one = rng.uniform(0.1, 0.3, DRAWS)
    luck = rng.normal(0, 0.01, DRAWS)
    other = one + lead + luck - luck.mean()
    models = {"One": Errors(one, 0.1, 0.05, True), "Other": Errors(other, 0.1, 0.05, True)}
    assert (fits_words(models).heading == "One wins") == (ttest_rel(one, other).pvalue < 0.05)
    resampled = {name: replace(errors, is_true=False) for name, errors in models.items()}
    assert fits_words(resampled).heading == "One leads"


def test_models_that_err_alike_on_every_sample_tie():
    errors = Errors(np.linspace(0.1, 0.2, DRAWS), 0.1, None, is_true=True)
    assert fits_words({"A": errors, "B": errors}).heading == "A and B tie"
