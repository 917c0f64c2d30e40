"""The pages share one Validation, which is undone and saved with the work."""

import re
from pathlib import Path

import numpy as np
import pytest
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from svmstudio.analysis.metrics import measure
from svmstudio.analysis.search import Plan
from svmstudio.analysis.validation import Validation
from svmstudio.data.table import edits

# Written by the release 3c76a05, whose Evaluate page held rows out with no regard to the group.
GROUPED = Path(__file__).parents[1] / "session" / "projects" / "version-1-grouped.svmstudio"
QUICK = Plan({"C": (1.0, 10.0), "gamma": (0.3,)}, refine=False)


def visits():
    rng = np.random.default_rng(4)
    centres, labels = rng.normal(size=(60, 6)), rng.permutation(np.arange(60) % 2)
    rows = (
        f"P{who},{','.join(map(str, (centres[who] + rng.normal(0, 0.02, 6)).round(3)))},"
        f"{'ab'[labels[who]]}"
        for who in np.repeat(np.arange(60), 5)
    )
    return "\n".join(["patient,m1,m2,m3,m4,m5,m6,class", *rows])


def rare():
    rng = np.random.default_rng(0)
    rows = (
        f"{rng.normal(2 * (i < 30)):.3f},{rng.normal():.3f},{'bad' if i < 30 else 'good'}"
        for i in range(150)
    )
    return "\n".join(["a,b,class", *rows])


def press_fix(user, cards, code):
    user.press(next(card for card in cards if card.notice.code == code).fix)
    user.settle()


def evaluate_page(user):
    user.keys("Ctrl+2")
    user.settle()
    return user.window.drawer.page("Evaluate")


def accuracy(user):
    evaluating = user.window.evaluating
    user.wait(lambda: evaluating.report and not evaluating.stale)
    return measure(evaluating.shown.model).accuracy.value


def test_subjects_are_grouped_on_every_page_until_one_click_undoes_it(user):
    user.paste(visits())
    workspace, page = user.workspace, evaluate_page(user)
    assert "patient" not in workspace.slot.fit.model.preparation.feature_names
    assert accuracy(user) < 0.7
    assert "'patient'" in page.caption.text()
    press_fix(user, user.cards, "group_guessed")
    assert "patient" in workspace.slot.fit.model.preparation.feature_names
    user.choose(page.controls.test_rows, "Hold out 50%")
    user.settle()
    assert accuracy(user) > 0.9
    press_fix(user, user.cards, "subjects_not_grouped")
    assert workspace.editor.document.held_out.sum() == 150
    assert accuracy(user) < 0.7
    assert float(user.window.result.test_error.value.text().rstrip("%")) > 30


def test_importance_says_in_plain_sight_that_no_column_stands_out(user):
    user.paste(visits())
    page = evaluate_page(user)
    accuracy(user)
    page.details.setCurrentIndex(page.details.count() - 1)
    user.settle()
    note = page.details.no_importance
    assert note.visibleRegion().boundingRect().height() == note.height()


def test_a_chosen_group_outlives_another_label_or_reading(user):
    user.paste(visits())
    for group in ("m1", None):
        user.workspace.editor.edit_validation({"group": group}, "group")
        user.workspace.opening.choose_label("class")
        user.settle()
        assert getattr(user.workspace.editor.validation.group, "name", None) == group


def test_one_positive_class_for_both_pages_is_named_saved_and_undone(user, tmp_path):
    user.paste(rare())
    workspace, page = user.workspace, evaluate_page(user)
    workspace.editor.edit_validation({"metric": "f1", "folds": 4, "seed": 3}, "choose")
    accuracy(user)
    assert page.metrics.cell(4, 0).text == "F1 of 'good'"
    fits = user.window.evaluating.report.evaluation.trials
    press_fix(user, page.notices.strips, "positive_is_common")
    assert page.metrics.cell(4, 0).text == "F1 of 'bad'"
    assert user.window.evaluating.report.evaluation.trials is fits
    workspace.tuning.plan = Plan({"C": (1.0,), "gamma": ("scale",)}, refine=False)
    workspace.tuning.start()
    user.settle()
    shown = float(page.metrics.cell(4, 1).text.split()[0]) / 100
    assert workspace.tuning.result.winner.score == pytest.approx(shown, abs=0.05)
    workspace.saving.save(tmp_path / "rare.svmstudio")
    user.settle()
    user.choose(evaluate_page(user).controls.positive, "good")
    assert workspace.tuning.stale == "validation"
    workspace.editor.undo()
    assert workspace.tuning.stale is None
    user.sample("Circles")
    workspace.opening.open_file(tmp_path / "rare.svmstudio")
    user.settle()
    assert workspace.editor.validation == Validation(4, 3, metric="f1", positive="bad")
    assert workspace.tuning.result.study.metric.title == "F1 of 'bad'"
    assert workspace.tuning.stale is None


@pytest.mark.parametrize("name", ["copies", "patient_id"])
def test_a_group_that_is_no_plain_column_is_saved_with_its_search(user, tmp_path, name):
    header, *lines = visits().splitlines()
    if name == "copies":
        lines = [line.partition(",")[2] for line in (header, *lines[::5] * 3)]
    else:
        lines = [
            header.replace("patient", name),
            *(re.sub(r"^(\d0),", r"\1b,", line[1:]) for line in lines),
        ]
    user.paste("\n".join(lines))
    workspace = user.workspace
    rows = workspace.editor.dataset
    points = np.column_stack([column.values for column in rows.columns[-6:]])
    who = np.arange(180) % 60 if name == "copies" else np.arange(300) // 5
    splits = workspace.editor.validation.split(rows)[0]
    assert not any(set(who[kept]) & set(who[held]) for kept, held in splits)
    model = make_pipeline(StandardScaler(), SVC())
    theirs = cross_val_score(model, points, rows.labels, cv=splits, scoring="balanced_accuracy")
    ours = workspace.scores.of(workspace.editor.recipe).score.value
    assert ours == pytest.approx(theirs.mean(), abs=0.01)
    press_fix(user, user.cards, "group_guessed")
    assert workspace.scores.of(workspace.editor.recipe).score.value > ours + 0.1
    press_fix(user, user.cards, "subjects_not_grouped")
    workspace.tuning.plan = QUICK
    workspace.tuning.start()
    user.settle()
    user.save_and_reopen(tmp_path / "grouped.svmstudio")
    assert workspace.editor.validation.group is workspace.editor.document.source.subjects
    assert workspace.tuning.result.study.validation.group.name == name
    assert workspace.tuning.stale is None


def test_an_earlier_project_opens_whole_and_its_parted_groups_are_not_scored(user):
    workspace = user.workspace
    workspace.opening.open_file(GROUPED)
    user.settle()
    validation = workspace.editor.validation
    assert (validation.folds, validation.seed, validation.metric) == (4, 7, "f1")
    assert (validation.group.name, len(validation.test.held_out)) == ("patient", 24)
    assert workspace.tuning.stale is None
    assert workspace.tuning.result.winner.score == pytest.approx(0.5694, abs=1e-4)
    assert "too easy" in evaluate_page(user).caption.text()
    press_fix(user, user.cards, "groups_parted")
    assert workspace.editor.validation.parted_groups(workspace.editor.dataset) == []
    assert workspace.editor.document.held_out.sum() == 24


def test_search_ranges_stay_with_the_data_that_they_were_typed_for(user):
    user.paste(rare())
    user.workspace.tuning.plan = QUICK
    user.paste(visits())
    assert user.workspace.tuning.plan == Plan()
    user.workspace.editor.undo()
    assert user.workspace.tuning.plan == QUICK


@pytest.mark.parametrize(("before", "after"), [(0.8, 0), ("recall:0.9", "recall:0.9")])
def test_a_search_resets_a_moved_threshold_and_keeps_a_target(user, before, after):
    user.paste(rare())
    user.workspace.editor.edit_recipe({"threshold": before}, "move")
    user.workspace.tuning.plan = QUICK
    user.workspace.tuning.start()
    user.settle()
    assert (user.workspace.editor.recipe.learner.gamma, user.workspace.editor.recipe.threshold) == (
        0.3,
        after,
    )


def test_the_thresholds_histogram_counts_both_classes_on_one_scale(user):
    user.paste(rare())
    details = evaluate_page(user).details
    details.setCurrentWidget(details.threshold)
    user.settle()
    chart = details.threshold.content.chart
    assert [spread.getData()[1].sum() for spread in chart._spreads] == [30, 120]


@pytest.mark.usefixtures("few_rivals")
def test_the_report_has_the_kernels_with_their_metric_and_tells_of_edits(user, tmp_path):
    def report():
        user.window.exports._write_report(tmp_path / "report.html")
        user.settle()
        return (tmp_path / "report.html").read_text()

    user.paste(rare())
    user.workspace.editor.edit_validation(
        {"metric": "recall", "folds": 2, "positive": "bad"}, "choose"
    )
    user.workspace.tuning.plan = QUICK
    user.workspace.tuning.compare()
    user.settle()
    text = report()
    assert "<th>Model</th><th>Recall of &#x27;bad&#x27;</th>" in text
    assert "edited" not in text
    user.workspace.editor.edit_data(
        edits.delete_rows(user.workspace.editor.dataset, np.array([3])), "erase"
    )
    user.settle()
    assert "The rows were edited" in report()
