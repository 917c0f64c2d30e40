"""Categories that pandas reads as gaps or as one number, against `predict` of the file."""

import json
import re
import runpy
import warnings
from pathlib import Path
from types import SimpleNamespace

import joblib
import numpy as np
import onnxruntime
import pandas as pd
import pytest
from pandas._libs.parsers import STR_NA_VALUES

from svmstudio import load_model
from svmstudio.storage.model.pandas_reading import GAPS_TO_PANDAS

CLEAR = [("NA", "EU", "APAC"), ("None", "Mild", "Severe"), ("NONE", "NONE", "None", "Mild")]
IN_DOUBT = {
    ("NA", "EU", "APAC", ""): "'NA' in 'c' as NaN, which is taken for a gap",
    ("NA", "None", "EU", "US"): "'NA' and 'None' in 'c' as NaN, which is taken for a gap",
    ("01", "1", "2"): "'01' and '1' in 'c' as the same value",
    ("1.10", "1.1", "02", ""): "in 'c' as the same value",
}
SUFFIXES = {"sklearn": "joblib", "onnx": "onnx", "python": "py"}


@pytest.fixture
def case_of(run, tmp_path):
    def case_of(levels, gaps=("", "n/a"), separator=","):
        random, path, model = np.random.default_rng(0), tmp_path / "t.csv", tmp_path / "m.json"
        lines = [["x", "c", "label"]]
        for row, level in enumerate(random.choice(levels, 120)):
            x = round(random.normal(), 2)
            label = "yes" if x + 3 * (level.upper() == levels[0].upper()) > 1.5 else "no"
            lines.append([gaps[row] if row < len(gaps) else str(x), level, label])
        path.write_text("".join(separator.join(line) + "\n" for line in lines))
        assert run("fit", path, "--kind=c=category", "--target=label", "-o", model)[0] == 0
        expected = json.loads(run("predict", model, path, "--json")[1])["predictions"]
        return SimpleNamespace(path=path, model=model, expected=expected)

    return case_of


@pytest.fixture
def exported(run, tmp_path):
    def exported(case, name):
        """The export as a function of a DataFrame, and what was printed."""
        path = tmp_path / f"m.{SUFFIXES[name]}"
        code, out, error = run("export", case.model, "--format", name, "-o", path)
        assert code == 0, error
        if name == "onnx":
            return lambda frame: onnx_labels(path, frame), out
        return joblib.load(path).predict if name == "sklearn" else runpy.run_path(path)[
            "predict"
        ], out

    return exported


def onnx_labels(path, frame):
    feed = {"x": frame[["x"]].to_numpy(float), "c": frame[["c"]].to_numpy(object)}
    return onnxruntime.InferenceSession(path).run(["label"], feed)[0]


def as_advised(said, path):
    code = said.partition("read with: ")[2].splitlines()[0]
    exec(code, names := {"pandas": pd, "path": path})
    return names["frame"]


def quietly(model, rows):
    with warnings.catch_warnings(action="error"):
        return list(load_model(model).predict(rows))


def test_the_gaps_are_those_of_pandas():
    assert STR_NA_VALUES - {""} == GAPS_TO_PANDAS


@pytest.mark.parametrize("levels", CLEAR)
def test_the_one_category_that_became_nan_is_restored(levels, case_of, exported):
    case = case_of(levels)
    frame = pd.read_csv(case.path)
    assert frame["c"].isna().any()
    assert quietly(case.model, frame) == case.expected
    for name in ("sklearn", "python"):
        assert list(exported(case, name)[0](frame)) == case.expected, name


def test_a_real_gap_is_not_taken_for_the_category(case_of, exported):
    case = case_of(CLEAR[0])
    script = exported(case, "python")[0]
    for cells, classes in (([None, np.nan], ["no", "yes"]), (["NA", np.nan], ["yes", "no"])):
        rows = {"x": [-0.5, -0.5], "c": cells}
        assert quietly(case.model, rows) == list(script(rows)) == classes


@pytest.mark.parametrize("levels", IN_DOUBT)
def test_a_loaded_model_warns_with_advice_that_works(levels, case_of):
    case = case_of(levels)
    model, frame = load_model(case.model), pd.read_csv(case.path)
    for method in (model.predict, model.decision_function):
        with pytest.warns(UserWarning, match=IN_DOUBT[levels]) as caught:
            method(frame)
        assert [each.filename for each in caught] == [__file__]
    assert quietly(case.model, as_advised(str(caught[0].message), case.path)) == case.expected
    untouched = frame["c"].isin(["EU", 2])
    assert quietly(case.model, frame[untouched]) == list(np.array(case.expected)[untouched])


@pytest.mark.parametrize("name", SUFFIXES)
@pytest.mark.parametrize("levels", [CLEAR[0], *IN_DOUBT])
def test_an_export_prints_advice_that_works(levels, name, case_of, exported):
    case = case_of(levels, gaps=("", "NA", "?", "-"), separator=";")
    predict, said = exported(case, name)
    assert IN_DOUBT.get(levels, "'NA' in 'c' as NaN") in said
    frame = as_advised(said, case.path)
    assert frame["x"].isna().tolist() == [True] * 4 + [False] * 116
    assert list(predict(frame)) == case.expected


@pytest.mark.parametrize("levels", [*CLEAR, *IN_DOUBT])
def test_the_manual_feeds_onnx_every_category(levels, case_of, exported, tmp_path, monkeypatch):
    case = case_of(levels)
    exported(case, "onnx")
    manual = (Path(__file__).parents[2] / "docs" / "models.md").read_text("utf-8")
    code = re.search(r"import onnxruntime.*?(?=labels, )", manual, re.DOTALL)[0]
    monkeypatch.chdir(tmp_path)
    exec(code.replace("new.csv", "t.csv").replace("heart.onnx", "m.onnx"), names := {})
    assert list(names["session"].run(["label"], names["inputs"])[0]) == case.expected


@pytest.mark.parametrize("levels", [("01", "02", "03"), ("09007199254740993", "9007199254740992")])
def test_codes_that_stay_apart_need_no_remark(levels, case_of, exported):
    case = case_of(levels)
    assert quietly(case.model, pd.read_csv(case.path)) == case.expected
    assert "pandas" not in exported(case, "sklearn")[1]
