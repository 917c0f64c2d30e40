"""`svmstudio explain`, against `predict` and scikit-learn."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris
from sklearn.linear_model import LogisticRegression

from svmstudio.cli import main

IRIS = load_iris()
FLOWERS = pd.DataFrame(IRIS.data, columns=["a", "b", "=c", "d"])
FLOWERS["class"] = IRIS.target_names[IRIS.target]
TWO = FLOWERS[50:].assign(bed=["north", "south", "east", "south"] * 25)


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    def call(line):
        assert main([*line.split(), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    monkeypatch.chdir(tmp_path)
    for name, frame in (("three", FLOWERS), ("two", TWO), ("few", TWO[::20])):
        frame.to_csv(f"{name}.csv", index=False)
    return call


def contributions(report):
    return pd.DataFrame([row["contributions"] for row in report["rows"]])


@pytest.mark.parametrize(("model", "exact"), [("svm", True), ("naive_bayes", False)])
def test_contributions_add_up_to_the_scores_of_predict(run, model, exact):
    run(f"fit two.csv --target class --model {model} --threshold 0.3 -o model.json")
    run("predict model.json two.csv -o said.csv")
    report = run("explain model.json few.csv --background two.csv -o why.csv")
    said, found = pd.read_csv("said.csv").score, contributions(report)
    assert (report["exact"], report["class"]) == (exact, "virginica")
    assert report["background"] == "two.csv, all 100 rows"
    assert list(found) == ["a", "b", "=c", "d", "bed"]
    assert report["base"] == pytest.approx(said.mean())
    np.testing.assert_allclose([row["score"] for row in report["rows"]], said[::20])
    np.testing.assert_allclose(found.sum(axis=1), said[::20] - said.mean(), atol=1e-9)
    written = pd.read_csv("why.csv")
    np.testing.assert_allclose(written.filter(like="contribution_"), found)
    assert written.line.tolist() == [2, 3, 4, 5, 6]
    assert ("standard_error_bed" in written) == ("standard_errors" in report["rows"][0]) != exact
    other = run("explain model.json few.csv --background two.csv --class versicolor")
    np.testing.assert_allclose(contributions(other), -found)
    assert other["base"] == pytest.approx(-report["base"])


def test_a_class_of_three_is_explained_by_its_coefficients(run):
    run("fit three.csv --model logistic -o model.json")
    report = run("explain model.json three.csv --class virginica --background-rows 500")
    scaled = (IRIS.data - IRIS.data.mean(axis=0)) / IRIS.data.std(axis=0)
    slopes = LogisticRegression().fit(scaled, IRIS.target).coef_
    expected = scaled * (slopes[2] - slopes.mean(axis=0))
    np.testing.assert_allclose(contributions(report), expected, atol=1e-6)
    usual = run("explain model.json three.csv")
    assert usual["background"] == "three.csv, 100 of the 150 rows, drawn with seed 0"
    assert usual["explained"] == "log-probability above the classes' mean for 'setosa'"


def test_a_class_is_found_however_it_is_spelt(run):
    run("fit three.csv --model logistic -o model.json")
    exact = run("explain model.json three.csv --class versicolor")
    assert exact["class"] == "versicolor"
    assert run("explain model.json three.csv --class VersiColor.") == exact


def test_the_table_is_printed_and_bad_input_is_named(run, capsys):
    run("fit two.csv --target class -o model.json")
    assert main(["explain", "model.json", "few.csv"]) == 0
    printed = capsys.readouterr()
    assert printed.out.startswith("line,score,base,contribution_a,")
    assert "few.csv, all 5 rows" in printed.err
    for line, status, words in [
        ("--class rose", 1, "no class 'rose'"),
        ("--background three.csv", 1, "'bed'"),
        ("--background two.csv -o two.csv", 1, "two.csv"),
        ("--background-rows 0", 2, "whole number"),
    ]:
        assert main(["explain", "model.json", "few.csv", *line.split()]) == status
        assert words in capsys.readouterr().err
