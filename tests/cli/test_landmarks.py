"""--landmarks, and the warning that offers it."""

import json

import pandas as pd
import pytest
from sklearn.datasets import make_moons

from svmstudio import load_model
from svmstudio.cli import main
from svmstudio.core.tasks import Task
from svmstudio.data.folds import USUAL_SPLITTING
from svmstudio.data.read.files import read_file
from svmstudio.learners.fit import fit
from svmstudio.learners.svm import duration
from svmstudio.learners.svm.learner import svm_recipe


def moons(path, count):
    X, y = make_moons(count, noise=0.3, random_state=0)
    pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "class": y}).to_csv(path, index=False)
    return path


@pytest.fixture
def labelled(capsys):
    def labelled(*arguments):
        """The command's JSON, which must say that the model is approximate."""
        assert main([*map(str, arguments), "--json"]) == 0
        report = json.loads(capsys.readouterr().out)
        assert "approximate" in [notice["code"] for notice in report["notices"]]
        return report

    return labelled


def test_every_command_calls_it_approximate(labelled, tmp_path):
    data, model = moons(tmp_path / "moons.csv", 200), tmp_path / "model.json"
    report = labelled("fit", data, "--landmarks", 20, "-o", model)
    assert (report["status"], report["landmarks"]) == ("approximate", 20)
    assert report["support_vectors"] is report["duality_gap"] is None
    saved = json.loads(model.read_text())
    assert (saved["version"], saved["status"], len(saved["vectors"])) == (2, "approximate", 20)
    assert labelled("predict", model, data)["accuracy"] == report["train_accuracy"]
    explained = labelled("explain", model, data)
    for row in explained["rows"]:
        assert sum(row["contributions"].values()) == pytest.approx(row["score"] - explained["base"])
    labelled("export", model, "--format", "python", "-o", tmp_path / "model.py")
    assert "# This model is approximate" in (tmp_path / "model.py").read_text()
    with pytest.warns(UserWarning, match="approximate"):
        load_model(model)
    assert labelled("evaluate", data, "--landmarks", 20, "--folds", 3)["accuracy"] > 0.85
    grid = ("--C", "0.001,10", "--gamma", "1", "--folds", 3)
    assert labelled("tune", data, "--landmarks", 20, *grid)["best"]["C"] > 1


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    return moons(tmp_path_factory.mktemp("large") / "moons.csv", duration.FEWEST_ROWS)


def test_a_slow_fit_is_announced(large, capsys, monkeypatch):
    assert main(["fit", str(large)]) == 0
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(duration, "LONG_SECONDS", 0.0)
    assert main(["fit", str(large), "--json"]) == 0
    printed = capsys.readouterr()
    assert json.loads(printed.out)["status"] == "optimal"
    assert "An exact fit of all 20,000 rows takes roughly" in printed.err
    assert "Try --landmarks 300." in printed.err


def test_the_forecast_knows_how_the_model_grows(large):
    dataset, recipe = read_file(large).dataset(), svm_recipe()
    found = duration.forecast(dataset, recipe, USUAL_SPLITTING, Task())
    assert found.vectors == pytest.approx(fit(dataset, recipe).support_count, rel=0.3)
