import json

import numpy as np
import pytest

from svmstudio.analysis.compare.folds import SharedFolds
from svmstudio.cli import main


@pytest.fixture
def rings(tmp_path):
    """A disc within a ring, which no straight line can part."""
    points = np.random.default_rng(0).normal(size=(200, 2))
    lines = (f"{x},{y},{'ring' if x * x + y * y > 1.4 else 'disc'}\n" for x, y in points)
    (path := tmp_path / "rings.csv").write_text("x,y,class\n" + "".join(lines))
    return str(path)


def report_of(capsys, *arguments, status=0):
    assert main([*arguments, "--json"]) == status
    return json.loads(capsys.readouterr().out)


def test_it_ranks_and_saves_the_best(rings, tmp_path, capsys):
    saved = str(tmp_path / "best.json")
    report = report_of(capsys, "compare", rings, "--models", "lda, SVM,svm", "-o", saved)
    assert [(m["name"], m["clearly_worse"]) for m in report["models"]] == [
        ("svm", False),
        ("lda", True),
    ]
    assert report["metric"] == "balanced_accuracy"
    assert "optimistic_score" in [notice["code"] for notice in report["notices"]]
    fitted = report_of(capsys, "fit", rings)
    assert report_of(capsys, "predict", saved, rings)["accuracy"] == fitted["train_accuracy"]


def test_the_tuned_best_is_tested_on_rows_that_chose_nothing(rings, capsys):
    held = "--hold-out", "0.25"
    report = report_of(capsys, "compare", rings, "--models", "knn", "--tune", *held)
    k = report["models"][0]["settings"]["n_neighbors"]
    alone = "--model", "knn", "--set", f"n_neighbors={k}", "--no-refine"
    assert report["test_score"] == report_of(capsys, "tune", rings, *alone, *held)["test_score"]


def test_with_no_score_at_all_it_says_why_and_saves_nothing(rings, tmp_path, capsys):
    saved = tmp_path / "best.json"
    arguments = "--models", "knn", "--max-seconds", "1e-9", "-o", str(saved)
    report = report_of(capsys, "compare", rings, *arguments, status=1)
    (model,) = report["models"]
    assert (report["best"], model["score"], model["clearly_worse"]) == (None, None, None)
    assert model["problem"].startswith("Given up")
    assert not saved.exists()


def test_ctrl_c_prints_what_has_finished(rings, capsys, monkeypatch):
    real = SharedFolds._try

    def interrupted(self, entrant, fold, task):
        if entrant.name == "forest":
            raise KeyboardInterrupt
        return real(self, entrant, fold, task)

    monkeypatch.setattr("svmstudio.core.parallel.CORES", 1)
    monkeypatch.setattr(SharedFolds, "_try", interrupted)
    assert main(["compare", rings, "--models", "forest,knn"]) == 130
    printed = capsys.readouterr().out
    assert "knn " in printed
    assert "1 of 2 models finished" in printed


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--models", "svm,oak"], "There is no model 'oak'"),
        (["--models", ""], "There is no model ''"),
        (["--max-seconds", "nan"], "above 0"),
    ],
)
def test_wrong_usage(rings, capsys, flags, words):
    assert main(["compare", rings, *flags]) == 2
    assert words in capsys.readouterr().err


def test_a_failed_model_comes_with_a_remedy_that_works(shared_data, capsys):
    table = str(shared_data / "untidy" / "Heart.csv")
    assert main(["compare", table, "--models", "qda,lda", "--folds", "2"]) == 0
    advice = capsys.readouterr().out.partition("Try svmstudio evaluate with ")[2]
    flags = advice.partition(".\n")[0].split()
    assert report_of(capsys, "evaluate", table, "--folds", "2", *flags)["model"] == "qda"
