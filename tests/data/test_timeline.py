"""Time order: the past trains and what follows tests, as in scikit-learn's TimeSeriesSplit."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import TimeSeriesSplit, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from svmstudio.analysis.evaluate import cross_validate
from svmstudio.analysis.search import Plan, search
from svmstudio.analysis.search.followups import nested
from svmstudio.analysis.unseen import Tester
from svmstudio.cli import main
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.tasks import Task
from svmstudio.data.folds import ClassTooSmall
from svmstudio.data.read.files import read_file
from svmstudio.data.timeline import time_notices
from svmstudio.learners.fit import fit
from svmstudio.learners.svm.calibrate import platt
from svmstudio.session.document import from_table
from svmstudio.session.project.file import read_project, write_project
from svmstudio.session.project.snapshot import Snapshot


@pytest.fixture
def frame():
    """Not in order, with equal dates, and with a rule that drifts."""
    random = np.random.default_rng(0)
    days, points = random.integers(0, 60, 143), random.normal(size=(143, 2)).round(3)
    lead = points[:, 0] + (days / 30 - 1) * points[:, 1] + random.normal(size=143) / 2
    when = (np.datetime64("2020-01-01") + days).astype(str)
    return pd.DataFrame({"day": when, "a": points[:, 0], "b": points[:, 1], "class": lead > 0})


def opened(frame, folder):
    frame.to_csv(folder / "t.csv", index=False)
    return from_table(read_file(folder / "t.csv"), "t.csv")


def in_order(frame):
    frame = frame.sort_values("day", kind="stable")
    return frame[["a", "b"]].to_numpy(), frame["class"].to_numpy()


def peer_scores(frame, estimator, folds=10):
    pipeline, cv = make_pipeline(StandardScaler(), estimator), TimeSeriesSplit(folds)
    return cross_val_score(pipeline, *in_order(frame), cv=cv, scoring="balanced_accuracy")


@pytest.mark.parametrize("folds", [2, 5, 10])
def test_folds_are_those_of_time_series_split(frame, tmp_path, folds):
    document = opened(frame, tmp_path).with_validation(time="day", folds=folds)
    order = np.argsort(frame["day"].to_numpy(), kind="stable")
    theirs = [[sorted(order[part]) for part in s] for s in TimeSeriesSplit(folds).split(order)]
    splits, notices = document.validation.split(document.dataset)
    assert [[list(part) for part in split] for split in splits] == theirs
    assert notices == []


def test_result_and_search_match_a_pipeline(frame, tmp_path):
    document = opened(frame, tmp_path).with_validation(time="day")
    expected = peer_scores(frame, SVC(gamma=0.5)).mean()
    recipe = document.recipe.changed(gamma=0.5)
    score = Tester(document.dataset, document.validation).score(recipe, Task())
    assert (score.value, score.rows) == (pytest.approx(expected), 130)
    plan = Plan({"C": (1.0,), "gamma": (0.5,)}, refine=False)
    result = search(document.dataset, recipe, plan=plan, validation=document.validation)
    assert result.winner.score == pytest.approx(expected)
    assert nested(result.study, Task()).scores == pytest.approx(
        peer_scores(frame, SVC(gamma=0.5), 5)
    )


def test_the_majority_is_one_class_though_the_commonest_changes(frame, tmp_path):
    frame = frame.sort_values("day", kind="stable")
    frame["class"] = (np.arange(143) % 4 == 0) ^ (np.arange(143) > 50)
    document = opened(frame, tmp_path).with_validation(time="day", folds=3)
    found = cross_validate(document.dataset, document.recipe, document.validation)
    assert found.majority.predicted.tolist() == [1] * 105


def test_the_last_year_can_be_held_out_whole(frame, tmp_path):
    frame["year"] = 2001 + np.arange(143) // 50
    document = opened(frame, tmp_path).with_validation(time="year")
    share, _ = document.validation.time.last_period(document.dataset.row_ids)
    test = document.validation.hold_out(document.dataset, share)
    assert (test.title, test.held_out.tolist()) == ("year 2003", list(range(100, 143)))


def test_compare_takes_the_flag(frame, tmp_path, capsys):
    frame.to_csv(path := tmp_path / "t.csv", index=False)
    assert main(["compare", str(path), "--models", "logistic", "--time", "day", "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    expected = peer_scores(frame, LogisticRegression()).mean()
    assert (report["time"], report["models"][0]["score"]) == ("day", pytest.approx(expected))


@pytest.mark.parametrize(("more", "used"), [([], "b"), (["--use", "a"], "ab")])
def test_the_time_is_no_feature_unless_asked(frame, tmp_path, capsys, more, used):
    frame.to_csv(path := tmp_path / "t.csv", index=False)
    assert main(["fit", str(path), "--time", "a", "--json", *more]) == 0
    assert json.loads(capsys.readouterr().out)["features"] == list(used)


def test_calibration_learns_only_from_the_past(frame, tmp_path):
    document = opened(frame, tmp_path).with_validation(time="day")
    recipe = document.recipe.changed(gamma=0.5, scale="none", probability=True, tol=1e-6)
    points, labels = in_order(frame)
    splits = list(TimeSeriesSplit(5).split(points))
    peer = SVC(gamma=0.5, tol=1e-6)
    f = [peer.fit(points[k], labels[k]).decision_function(points[h]) for k, h in splits]
    signs = np.where(labels[splits[0][1][0] :], 1.0, -1.0)
    expected = platt(np.concatenate(f), signs, np.ones(len(signs)), Task())
    found = fit(document.dataset, recipe, document.validation).model.sigmoids[0]
    assert found == pytest.approx(expected, abs=1e-3)


def test_held_out_rows_become_the_latest(frame, tmp_path):
    document = opened(frame, tmp_path)
    document = document.with_validation(test=document.validation.hold_out(document.dataset, 0.2))
    timed = document.with_validation(time="day")
    latest = frame.sort_values("day", kind="stable").index[-29:]
    assert timed.test.held_out.tolist() == sorted(latest)


def test_the_time_leaves_the_model_and_comes_back(frame, tmp_path):
    timed = opened(frame, tmp_path).with_validation(time="a")
    assert timed.features == ("b",)
    assert timed.with_validation(time=None).features == ("a", "b")


def test_a_group_and_a_time_replace_each_other(frame, tmp_path):
    document = opened(frame, tmp_path).with_validation(group="a").with_validation(time="day")
    assert (document.validation.group, document.features) == (None, ("a", "b"))
    document = document.with_validation(group="day")
    assert (document.validation.time, document.features) == (None, ("a", "b"))


def test_dates_prompt_the_offer(frame, tmp_path):
    document = opened(frame, tmp_path)
    (notice,) = time_notices(document.source.table, None)
    time = document.with_validation(**notice.fix.validation).validation.time
    assert time.name == "day"
    assert time_notices(document.source.table, time) == []


def test_missing_times_and_text_are_refused(frame, tmp_path):
    frame.loc[[3, 7], "day"] = ""
    document = opened(frame.assign(word=np.resize(["x", "y"], len(frame))), tmp_path)
    with pytest.raises(SVMStudioError, match="no time for 2 rows, on lines 5 and 9"):
        document.with_validation(time="day")
    with pytest.raises(SVMStudioError, match="'word' holds text"):
        document.with_validation(time="word")


def test_folds_before_a_class_appears_are_left_out(frame, tmp_path):
    frame = frame.sort_values("day", kind="stable")
    frame.iloc[:30, -1] = False
    document = opened(frame, tmp_path).with_validation(time="day")
    splits, (notice,) = document.validation.split(document.dataset)
    assert len(splits[0][0]) == 39
    assert "'True' first appears late, so 8 folds are used" in notice.message
    late = replace(document.dataset, labels=(np.arange(143) > 135).astype(np.intp))
    with pytest.raises(ClassTooSmall, match="too late"):
        document.validation.split(late)


def test_a_project_keeps_the_order_and_a_search_its_folds(frame, tmp_path):
    document = opened(frame, tmp_path).with_validation(time="day", folds=3)
    plan = Plan({"C": (1.0, 2.0), "gamma": (0.5,)}, refine=False)
    result = search(document.dataset, document.recipe, plan=plan, validation=document.validation)
    write_project(path := tmp_path / "p.svmstudio", Snapshot(document, search=(result, document)))
    again = read_project(path)
    assert again.document.validation.time.name == "day"
    assert again.search[1].validation == again.document.validation
    assert [len(kept) for kept, _ in again.search[0].study.splits] == [38, 73, 108]
