import json
import subprocess
import sys
from dataclasses import replace
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from svmstudio import SVMStudioError, load_model
from svmstudio.learners.learner import Status
from svmstudio.learners.registry import LEARNERS
from svmstudio.learners.scikit.base import ScikitLearner
from svmstudio.storage.exports.formats import FORMATS
from svmstudio.storage.model.file import decode_model, encode_model, open_model, save_model
from svmstudio.storage.model.loaded import LoadedModel

# These files must open for good: add to them, and never write them again.
KEPT, PLAIN = (Path(__file__).parent / f"version_{number}" for number in (1, 2))
EXPECTED = [
    json.loads(line) | {"folder": folder}
    for folder in (KEPT, PLAIN)
    for line in (folder / "expected.jsonl").read_text().splitlines()
]


def kept(name, folder=KEPT):
    return json.loads((folder / f"{name}.json").read_text())


@pytest.mark.filterwarnings("ignore:pandas can read 'TRUE' and 'True'")
@pytest.mark.parametrize("expected", EXPECTED, ids=lambda expected: expected["model"])
def test_every_version_opens_for_good(expected):
    model, rows = load_model(expected["folder"] / f"{expected['model']}.json"), expected["rows"]
    assert model.predict(rows).tolist() == expected["predict"]
    np.testing.assert_allclose(model.decision_function(rows), expected["decision_function"], 1e-9)
    assert hasattr(model, "predict_proba") == ("predict_proba" in expected)
    if "predict_proba" in expected:
        np.testing.assert_allclose(model.predict_proba(rows), expected["predict_proba"], 1e-9)


@pytest.mark.parametrize(
    "settings",
    [
        {"mixed": True, "hostile": True, "probability": True},
        {"kernel": "linear", "C": 1e10, "timestamps": True, "scale": "none"},
        {"kernel": "rbf + (linear + laplace)", "classes": "abc", "multiclass": "ova"},
        {"kernel": "x1^2, x1*x2", "threshold": 0.3, "class_weight": (("no", 2),)},
        {"C": float("inf"), "gamma": np.float64(5), "degree": np.int64(2)},
        {"budget": 1000.0},
    ],
)
def test_saving_keeps_every_bit(settings, trained, tmp_path):
    case = trained(**settings)
    save_model(case.saved, tmp_path / "m.json")
    opened = open_model(tmp_path / "m.json")
    assert (opened.recipe, opened.reading) == (case.saved.recipe, case.saved.reading)
    assert opened.model.kernel == case.saved.model.kernel
    scores = LoadedModel(opened).decision_function(case.unseen)
    assert scores.tobytes() == case.loaded.decision_function(case.unseen).tobytes()
    assert encode_model(opened) == (tmp_path / "m.json").read_bytes()


@pytest.mark.parametrize("path", sorted(KEPT.glob("whole_*.json")), ids=lambda path: path.stem)
def test_an_svm_is_written_as_version_1_was(path):
    written = encode_model(open_model(path))
    assert written.replace(b',\n "positive": null', b"") == path.read_bytes()


def test_every_classifier_that_can_be_saved_has_a_kept_file():
    unsaved = {n for n, k in LEARNERS.items() if getattr(k, "keep", None) is ScikitLearner.keep}
    assert {path.stem for path in PLAIN.glob("*.json")} >= LEARNERS.keys() - unsaved - {"svm"}


def test_what_is_too_large_to_open_is_not_written(tmp_path, monkeypatch):
    saved = open_model(PLAIN / "forest.json")
    monkeypatch.setattr("svmstudio.storage.model.file.MAX_BYTES", 1000)
    with pytest.raises(SVMStudioError, match="too large to save"):
        save_model(saved, tmp_path / "m.json")


def test_machines_share_their_vectors(trained):
    file = json.loads(encode_model(trained(classes="abcd").saved))
    assert len(file["vectors"]) <= 120 < sum(len(each["support"]) for each in file["machines"])


def test_stopping_early_stays_marked(trained, tmp_path, run):
    case = trained()
    save_model(replace(case.saved, status=Status.stopped_early), tmp_path / "m.json")
    with pytest.warns(UserWarning, match="stopped early"):
        load_model(tmp_path / "m.json")
    assert "warning: This model's fit stopped" in run("predict", tmp_path / "m.json", case.path)[2]


def test_loading_imports_no_qt_or_scikit_learn():
    script = (
        "import sys, svmstudio; models = map(svmstudio.load_model, sys.argv[1:]);"
        "[m.predict([[None] * len(m.feature_names)]) for m in models];"
        "print({'PySide6', 'sklearn', 'pandas'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", script, KEPT / "rbf_threshold.json", *PLAIN.glob("*.json")]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout == "set()\n"


def test_the_public_names():
    model = load_model(KEPT / "rbf_threshold.json")
    public = {name for name in dir(model) if not name.startswith("_")}
    assert public == {"predict", "decision_function", "predict_proba", "classes", "feature_names"}
    rows = np.random.default_rng(0).normal(size=(200, 2)) * [1, 4]
    assert ((model.decision_function(rows) > 0) == (model.predict(rows) == "yes")).all()
    with pytest.raises(SVMStudioError, match="not calibrated"):
        load_model(KEPT / "every_kernel.json").predict_proba(rows)


def test_rows_come_in_any_container(trained):
    case = trained(mixed=True)
    model, names = case.loaded, case.loaded.feature_names
    expected = model.predict(case.unseen).tolist()
    frame = pd.read_csv(case.unseen_path)  # 01234 becomes 1234.0
    records = [dict(zip(names, row, strict=True)) for row in case.unseen]
    columns = {name: [record[name] for record in records] for name in reversed(names)}
    as_text = pd.read_csv(case.unseen_path, dtype=str, keep_default_na=False).to_numpy(str)
    for rows in (
        frame.iloc[:, ::-1].assign(id=1),
        frame.convert_dtypes(),
        records,
        columns,
        as_text,
    ):
        assert model.predict(rows).tolist() == expected
        np.testing.assert_allclose(
            model.decision_function(rows), model.decision_function(case.unseen), atol=1e-12
        )
    assert model.predict([]).shape == (0,)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ({"a": [1]}, "needs: 'b'"),
        ([1, 2], "each with 2 values"),
        ([[1, 2], [3]], "each with 2 values"),
        ({"a": [1, 2], "b": [1]}, "one value for each row"),
        ([[1, 2], [1, "tall"]], "'tall' in 'b', row 2"),
        (np.array([[1, np.inf]]), "'b' is infinite in row 1"),
    ],
)
def test_wrong_rows_are_explained(rows, message):
    with pytest.raises(SVMStudioError, match=message):
        load_model(KEPT / "rbf_threshold.json").predict(rows)


def test_dates_and_placeholders_mean_what_they_did_in_training(write, run, tmp_path):
    rows = [
        [f"2024-03-{1 + i * 7 % 28:02}", 45000 + i * 11 % 30, i % 9 or -999, "ab"[i % 3 > 0]]
        for i in range(28)
    ]
    path = write([["day", "due date", "n", "class"], *rows])
    flags = ["--use=day", "--use=due date", "--missing=-999", "-o", tmp_path / "m.json"]
    assert run("fit", path, *flags)[0] == 0
    run("predict", tmp_path / "m.json", path, "-o", tmp_path / "out.csv")
    expected, model = pd.read_csv(tmp_path / "out.csv")["score"], load_model(tmp_path / "m.json")
    assert model.feature_names == ("day", "due date", "n")
    objects = [[date.fromisoformat(row[0]), *row[1:3]] for row in rows]
    for given in (pd.read_csv(path), pd.read_csv(path, parse_dates=["day"]), objects):
        np.testing.assert_allclose(model.decision_function(given), expected, atol=1e-12)
    assert run("export", tmp_path / "m.json", "--format=python", "-o", tmp_path / "m.py")[0] == 0
    exec((tmp_path / "m.py").read_text(), module := {"__name__": "m"})
    np.testing.assert_allclose(module["decision_function"](pd.read_csv(path)), expected, atol=1e-12)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda f: f.update(version=3, machines="new"), "newer version"),
        (lambda f: f.update(format="other"), "not an SVM Studio model"),
        (lambda f: f.pop("threshold"), "damaged.*threshold"),
        (lambda f: f.update(threshold=float("nan")), "damaged"),
        (lambda f: f["vectors"][0].pop(), "vector's length is not 2"),
        (lambda f: f["machines"][0]["support"].__setitem__(0, 10**6), "vector that is absent"),
        (lambda f: f["machines"][0].update(normal=[1.0]), "cannot have a normal"),
        (lambda f: f["columns"][0].update(scale=0), r"damaged.*columns\[0\].scale"),
        (lambda f: f.update(classes=list(map(str, range(10**5))), threshold=0), "do not match"),
        (lambda f: f.update(kernel={"kind": "features", "terms": ["x3"]}), "ends at x2"),
        (lambda f: f.update(kernel={"kind": "features", "terms": ["exit()"]}), "Expected a column"),
    ],
)
def test_a_damaged_file_is_explained(change, message):
    change(file := kept("rbf_threshold"))
    with pytest.raises(SVMStudioError, match=message):
        decode_model(json.dumps(file).encode())


def first_is(value):
    return lambda array: array | {"values": [value, *array["values"][1:]]}


def shaped(*shape):
    return lambda array: array | {"shape": shape}


@pytest.mark.parametrize(
    ("name", "key", "change", "message"),
    [
        ("tree", "left", first_is(0), "trees have a cycle"),
        ("forest", "right", first_is(10**6), "right are out of range"),
        ("forest", "columns", first_is(99), "columns are out of range"),
        ("boosting", "left", first_is(10**30), "in its model's left"),
        ("boosting", "cuts", first_is(float("nan")), "malformed"),
        ("boosting", "cuts", first_is(None), "in its model's cuts: Expected `float`"),
        ("knn", "labels", first_is(7), "labels are out of range"),
        ("knn", "k", lambda _: 10**9, "k is out of range"),
        ("knn", "points", shaped(10**9, 10**9), "points do not fill their shape"),
        ("knn", "points", lambda _: "none", "points are not the right kind"),
        ("mlp", "sizes", first_is(10**9), "sizes are out of range"),
        ("mlp", "activation", lambda _: "exec", "activation is unknown"),
        ("lda", "weights", lambda a: shaped(len(a["values"]))(a), "weights have the wrong shape"),
        ("qda", "variances", first_is(0), "variances are not all above 0"),
    ],
)
def test_a_damaged_array_is_explained(name, key, change, message):
    learnt = (file := kept(name, PLAIN))["learnt"]
    learnt[key] = change(learnt[key])
    with pytest.raises(SVMStudioError, match=f"is damaged: .*{message}"):
        decode_model(json.dumps(file).encode())


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"form": "pickle"}, "no form of model named 'pickle'"),
        ({"form": "linear"}, "lacks 'weights' and 'offsets'"),
        ({"version": 1}, "not that of its classifier"),
    ],
)
def test_a_file_of_the_wrong_form_is_explained(change, message):
    with pytest.raises(SVMStudioError, match=message):
        decode_model(json.dumps(kept("tree", PLAIN) | change).encode())


def test_absurd_kernels_are_refused_before_any_work():
    file = kept("categories_one_vs_one")
    with pytest.raises(SVMStudioError, match="too many features"):
        decode_model(json.dumps(file | {"kernel": {"kind": "powers", "degree": 100}}).encode())
    for depth in (450, 100_000):
        nested = '{"kind":"exp","inner":' * depth + '{"kind":"linear"}' + "}" * depth
        with pytest.raises(SVMStudioError, match="damaged"):
            decode_model(json.dumps(file | {"kernel": "K"}).replace('"K"', nested).encode())


def test_other_files_are_not_models(tmp_path):
    for content in (b"", b"a,b\n1,2\n", b"\x80\x04cos\nsystem\n", b"[]"):
        (tmp_path / "m").write_bytes(content)
        with pytest.raises(SVMStudioError, match="not an SVM Studio model"):
            load_model(tmp_path / "m")
    with pytest.raises(SVMStudioError, match="Cannot read"):
        load_model(tmp_path / "absent")


def test_what_the_window_imports_at_its_start_is_light():
    modules = ["model.file", "model.predict", "exports.export", "exports.equation"]
    modules += ["exports.script_text", "exports.command_text"]
    modules += [f"exports.to_{name}" for name in FORMATS]
    script = (
        f"import sys, {', '.join(f'svmstudio.storage.{name}' for name in modules)};"
        "print({'numba', 'sklearn', 'onnx'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", script]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout == "set()\n"
