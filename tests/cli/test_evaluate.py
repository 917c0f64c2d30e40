import csv
import html
import json
import re
import shlex

import numpy as np
import pytest
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from svmstudio import load_model
from svmstudio.cli import main

RNG = np.random.default_rng(0)
Y = np.where(RNG.random(120) < 0.3, "bad", "good")
X = np.round(RNG.normal(size=(120, 2)) + 1.5 * (Y == "bad")[:, None], 3)
SVM = ("--gamma", "0.5", "--tol", "1e-8", "--positive", "bad")
PEER = make_pipeline(StandardScaler(), SVC(gamma=0.5, tol=1e-8))
FOLDS = StratifiedKFold(3, shuffle=True, random_state=0)


def write(path, rows=slice(None)):
    lines = (f"{a},{b},{label}" for (a, b), label in zip(X[rows], Y[rows], strict=True))
    path.write_text("\n".join(["a,<b>,class", *lines]))
    return path


@pytest.fixture
def data(tmp_path):
    return write(tmp_path / "data.csv")


@pytest.fixture
def run(capsys):
    def run(*arguments):
        assert main([*map(str, arguments), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


def assert_scores(found, truth, f):
    bad, said = truth == "bad", f <= 0
    expected = {
        "accuracy": metrics.accuracy_score(bad, said),
        "balanced_accuracy": metrics.balanced_accuracy_score(bad, said),
        "precision": metrics.precision_score(bad, said),
        "recall": metrics.recall_score(bad, said),
        "f1": metrics.f1_score(bad, said),
        "roc_auc": metrics.roc_auc_score(bad, -f),
        "average_precision": metrics.average_precision_score(bad, -f),
    }
    assert {key: found[key] for key in expected} == pytest.approx(expected)


def test_cross_validation_matches_a_pipeline(run, data, tmp_path):
    rows = tmp_path / "rows.csv"
    found = run("evaluate", data, *SVM, "--folds", 3, "--predictions", rows, "--importance")
    f = cross_val_predict(PEER, X, Y, cv=FOLDS, method="decision_function")
    assert (found["rows"], found["positive"]) == (120, "bad")
    assert_scores(found, Y, f)
    plain = make_pipeline(StandardScaler(), LogisticRegression())
    plain_f = cross_val_predict(plain, X, Y, cv=FOLDS, method="decision_function")
    assert_scores(found["baselines"]["logistic"], Y, plain_f)
    best_tenth = np.mean(Y[np.argsort(f)[:12]] == "bad")
    assert found["gains"][0]["lift"] == pytest.approx(best_tenth / np.mean(Y == "bad"))
    assert {each["column"] for each in found["importance"]} == {"a", "<b>"}
    with rows.open(encoding="utf-8") as file:
        scores = {int(row["line"]): float(row["score"]) for row in csv.DictReader(file)}
    assert [scores[line] for line in range(2, 122)] == pytest.approx(-f, abs=1e-5)


def test_a_hold_out_and_a_test_file_match_a_pipeline(run, data, tmp_path):
    train, test = train_test_split(np.arange(120), test_size=0.25, stratify=Y, random_state=0)
    f = PEER.fit(X[train], Y[train]).decision_function(X[test])
    assert_scores(run("evaluate", data, *SVM, "--folds", 2, "--hold-out", 0.25), Y[test], f)
    files = write(tmp_path / "train.csv", train), "--test", write(tmp_path / "test.csv", test)
    assert_scores(run("evaluate", *files, *SVM, "--folds", 2), Y[test], f)
    assert run("evaluate", *files, "--folds", 2, "--cross-validate")["rows"] == 90


def test_fit_saves_the_threshold_that_evaluate_reports(run, data, tmp_path, capsys):
    flags = *SVM, "--folds", "2", "--threshold", "recall:0.95"
    fitted = run("fit", data, *flags, "-o", tmp_path / "model.json")
    found = run("evaluate", data, *flags)
    assert fitted["threshold"] == pytest.approx(found["threshold"])
    scores = load_model(tmp_path / "model.json").decision_function(X)
    f = PEER.fit(X, Y).decision_function(X)
    assert scores == pytest.approx(f - fitted["threshold"], abs=1e-5)
    assert main(["evaluate", str(data), *flags]) == 0
    sentence = f"Of 100 rows called 'bad', {100 * found['precision']:.0f} really are"
    assert sentence in capsys.readouterr().out


def test_tune_saves_probabilities(run, data, tmp_path):
    search = "--C", "1,10", "--gamma", "0.5", "--no-refine", "--folds", 2
    best = run("tune", data, *search, "--probability", "-o", tmp_path / "tuned.json")["best"]
    run("fit", data, "--C", best["C"], "--gamma", 0.5, "--probability", "-o", tmp_path / "fit.json")
    tuned, fitted = (load_model(tmp_path / f"{name}.json") for name in ("tuned", "fit"))
    assert tuned.predict_proba(X) == pytest.approx(fitted.predict_proba(X))


@pytest.mark.usefixtures("qapp", "few_rivals")
def test_the_report_holds_a_command_that_repeats_it(run, data, tmp_path):
    page = tmp_path / "the report.html"
    found = run("evaluate", data, *SVM, "--folds", 2, "--threshold", "top:0.2", "--report", page)
    text = page.read_text(encoding="utf-8")
    assert "<td>Logistic regression</td>" in text.split("<h2>Leaderboard</h2>")[1]
    assert "<td>&lt;b&gt;</td>" in text.split("<h2>Why</h2>")[1].split("<h2>")[0]
    assert "Lift curve</figcaption>" in text
    page.unlink()
    command = shlex.split(html.unescape(re.search("<pre>(.*)</pre>", text)[1]))
    assert run(*command[1:]) == found
    assert page.exists()


def test_the_report_never_replaces_the_table(data, capsys):
    before = data.read_text()
    assert main(["evaluate", str(data), "--report", str(data)]) == 1
    assert data.read_text() == before
