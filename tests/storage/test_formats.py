"""Each export is run in its own ecosystem, on rows that neither it nor the model has seen."""

import csv
import io
import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace

import joblib
import numpy as np
import onnxruntime
import pandas as pd
import pytest

from svmstudio.core.errors import SVMStudioError
from svmstudio.core.tasks import Cancelled, Task
from svmstudio.data.table.dataset import Dataset
from svmstudio.learners.fit import fit
from svmstudio.learners.learner import Status
from svmstudio.learners.svm.learner import svm_recipe
from svmstudio.storage.exports import exported, to_python
from svmstudio.storage.exports.export import export
from svmstudio.storage.exports.formats import FORMATS, writer
from svmstudio.storage.model.loaded import LoadedModel
from svmstudio.storage.model.saved import SavedModel

FOUR = ("w", "x", "y", "z")
NUMERIC = {
    "rbf": {},
    "threshold": {"threshold": 0.4, "classes": ("-1", "1"), "scale": "range"},
    "many": {"classes": FOUR, "probability": True},
    "calibrated": {"threshold": -0.4, "classes": ("2", "10"), "probability": True},
    "poly": {"kernel": "poly", "coef0": 1.0, "classes": ("2", "10", "30")},
    "sigmoid": {"kernel": "sigmoid", "gamma": 0.1, "coef0": -0.3},
    "linear timestamps": {"kernel": "linear", "timestamps": True, "scale": "none", "classes": FOUR},
    "calibrated timestamps": {"timestamps": True, "scale": "none", "probability": True},
    "rbf timestamps": {"timestamps": True, "scale": "none"},
    "scaled timestamps": {"timestamps": True, "loss": "logistic"},
    "huge C": {"kernel": "linear", "C": 1e10},
    "no vectors": {"budget": 1000.0},
    "landmarks": {"landmarks": 100, "C": 30.0},
    "many on landmarks": {"landmarks": 20, "classes": FOUR, "probability": True},
    "poly on landmarks": {"landmarks": 20, "kernel": "poly", "coef0": 1.0},
    "linear on landmarks": {
        "landmarks": 9,
        "kernel": "linear",
        "timestamps": True,
        "scale": "none",
    },
}
STOCK = NUMERIC | {
    "mixed": {"mixed": True, "count": 300},
    "mixed many": {"mixed": True, "timestamps": True, "classes": FOUR, "kernel": "linear"},
    "one-vs-all": {"mixed": True, "classes": FOUR, "multiclass": "ova", "probability": True},
    "hostile": {"mixed": True, "hostile": True},
}
TERMS = "features(x1^2, -x2/3, sqrt(abs(x1))*cos(x2), sin(x1) - exp(x2), log(2 + x1*x1), 1)"
EVERY = STOCK | {
    kernel: {"kernel": kernel, "classes": FOUR[:3]}
    for kernel in (
        "laplace",
        "thin_plate",
        TERMS,
        "powers(degree=3)",
        "1/(1+|x-z|^2) - log(1 + |x-z|^1.5) - 0.1tanh(rbf)",
        "(0.3*linear + 2)^2 * linear + poly(degree=2)",
        f"exp(0.1*rbf)^2 * laplace + 0.1*{TERMS} + 0.3*powers(degree=2) + 0.7*poly + 1",
    )
}
EVERY["centred"] = {"kernel": "rbf + 0.1*linear", "timestamps": True, "scale": "none"}


def alone(script, *arguments, allowed=()):
    """Runs in a new Python that cannot import SVM Studio."""
    barred = {"svmstudio", "sklearn", "scipy", "pandas", "numba"}.difference(allowed)
    guard = f"import sys; sys.modules.update(dict.fromkeys({sorted(barred)}))\n"
    command = [sys.executable, "-I", "-c", guard + script, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, check=False)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode()


def assert_same(case, labels, scores, *chances):
    assert len(chances) == case.saved.model.has_probabilities
    if chances:
        np.testing.assert_allclose(chances[0], case.loaded.predict_proba(case.unseen), atol=1e-8)
    assert list(labels) == case.loaded.predict(case.unseen).tolist()
    np.testing.assert_allclose(scores, case.loaded.decision_function(case.unseen), atol=1e-8)


@pytest.mark.parametrize("name", EVERY)
def test_python(name, trained, tmp_path):
    case = trained(**EVERY[name])
    assert export("python", case.saved, tmp_path / "m.py").verdict.startswith("Same on")
    script = """
import json, runpy
path, rows = sys.argv[1], json.loads(sys.argv.pop())
m = runpy.run_path(path)
names = [n for n in ("predict", "decision_function", "predict_proba") if n in m]
print(json.dumps([m[n](rows).tolist() for n in names]), flush=True)
sys.argv = sys.argv[1:]
runpy.run_path(path, run_name="__main__")
"""
    out = alone(script, tmp_path / "m.py", case.unseen_path, json.dumps(case.unseen))
    first, table = out.split("\n", 1)
    labels, scores, *chances = json.loads(first)
    assert_same(case, labels, scores, *chances)
    rows = list(csv.DictReader(io.StringIO(table, newline="")))
    shown = [[float(row[key]) for key in row if key.startswith("probability_")] for row in rows]
    np.testing.assert_allclose(shown, chances[0] if chances else np.empty((len(rows), 0)))
    printed = [row["prediction"] for row in rows]
    assert printed == [f"'{label}" if label.startswith("=") else label for label in labels]


@pytest.mark.parametrize("name", EVERY)
def test_onnx(name, trained, tmp_path):
    case = trained(**EVERY[name])
    export("onnx", case.saved, tmp_path / "m.onnx", case.table.dataset())
    session = onnxruntime.InferenceSession(tmp_path / "m.onnx")
    if case.saved.has_categories:
        feed = {}
        for given, cells in zip(session.get_inputs(), zip(*case.unseen, strict=True), strict=True):
            is_text = given.type == "tensor(string)"
            column = np.array([c or "" for c in cells], object) if is_text else np.float64(cells)
            feed[given.name] = column[:, None]
        assert tuple(feed) == case.loaded.feature_names
    else:
        feed = {"X": np.array(case.unseen)}
    assert_same(case, *session.run(None, feed))


@pytest.mark.filterwarnings("ignore:X does not have valid feature names")
@pytest.mark.parametrize("name", STOCK)
def test_sklearn(name, trained, tmp_path):
    case = trained(**STOCK[name])
    export("sklearn", case.saved, tmp_path / "m.joblib")
    pipeline = joblib.load(tmp_path / "m.joblib")
    frame = pd.DataFrame(case.unseen, columns=case.loaded.feature_names)
    frame = frame.rename(columns={"two lines": "two\nlines"})  # as the file's header has it
    for rows in (case.unseen, frame, frame.iloc[:, ::-1].assign(extra=1)):
        chances = [pipeline.predict_proba(rows)] if hasattr(pipeline, "predict_proba") else []
        assert_same(case, pipeline.predict(rows), pipeline.decision_function(rows), *chances)


@pytest.mark.parametrize("name", ["mixed many", "many"])
def test_sklearn_files_load_without_this_package(name, trained, tmp_path):
    case = trained(**STOCK[name])
    for suffix in ("joblib", "skops"):
        receipt = export("sklearn", case.saved, tmp_path / f"m.{suffix}")
    trusted = " ".join(receipt.remarks).partition("trusted=")[2].partition("]")[0] + "]"
    assert case.saved.model.has_probabilities or trusted == "['numpy.dtype']"
    script = """
import json, joblib, skops.io, warnings
warnings.simplefilter("error", FutureWarning)
stem, rows = sys.argv[1], json.loads(sys.argv[2])
for m in joblib.load(stem + ".joblib"), skops.io.load(stem + ".skops", trusted=TRUSTED):
    names = [n for n in ("predict", "decision_function", "predict_proba") if hasattr(m, n)]
    print(json.dumps([getattr(m, n)(rows).tolist() for n in names]))
""".replace("TRUSTED", trusted)
    allowed = ("sklearn", "scipy", "pandas")
    lines = alone(script, tmp_path / "m", json.dumps(case.unseen), allowed=allowed).splitlines()
    assert len(lines) == 2
    for line in lines:
        assert_same(case, *json.loads(line))


@pytest.fixture
def libsvm(tmp_path):
    """Debian's svm-scale and svm-predict, on the export m.model."""
    if not (shutil.which("svm-scale") and shutil.which("svm-predict")):
        if os.environ.get("SVMSTUDIO_REQUIRE_DATA"):
            pytest.fail("libsvm-tools is not installed")
        pytest.skip("libsvm-tools is not installed")

    def predict(data, *options):
        here = {"cwd": tmp_path, "check": True, "capture_output": True}
        scaled = subprocess.run(["svm-scale", "-r", "m.range", data], **here).stdout
        (tmp_path / "scaled").write_bytes(scaled)
        subprocess.run(["svm-predict", *options, "scaled", "m.model", "said"], **here)
        return (tmp_path / "said").read_text().split()

    return predict


@pytest.mark.parametrize("name", NUMERIC)
def test_libsvm(name, trained, tmp_path, libsvm):
    case = trained(**NUMERIC[name])
    receipt = export("libsvm", case.saved, tmp_path / "m.model")
    lines = ["0 " + " ".join(f"{i}:{v!r}" for i, v in enumerate(row, 1)) for row in case.unseen]
    (tmp_path / "data").write_text("\n".join(lines) + "\n")
    said = libsvm("data")
    classes = case.loaded.classes
    assert (tmp_path / "m.labels").exists() == classes[0].isalpha()
    if classes[0].isalpha():
        names = dict(csv.reader((tmp_path / "m.labels").read_text().splitlines()))
        said = [names[label] for label in said]
    expected = case.loaded.predict(case.unseen).tolist()
    if len(classes) > 2:
        assert "tied votes to the first class" in " ".join(receipt.remarks)
        votes = case.loaded.decision_function(case.unseen).round()
        expected = [classes[winner] for winner in votes.argmax(axis=1)]
    assert said == expected
    if case.saved.model.has_probabilities:
        head, *rows = np.reshape(libsvm("data", "-b", "1"), (-1, len(classes) + 1))
        order = [names[label] if classes[0].isalpha() else label for label in head[1:]]
        chances = case.loaded.predict_proba(case.unseen)[:, [*map(classes.index, order)]]
        # LIBSVM's coupling stops early.
        tolerance = 1e-5 if len(classes) == 2 else 5e-3
        np.testing.assert_allclose(np.float64(rows)[:, 1:], chances, atol=tolerance)
        assert "likeliest class" in " ".join(receipt.remarks)


@pytest.mark.parametrize("name", FORMATS)
def test_an_export_with_other_probabilities_is_not_written(name, trained, tmp_path, monkeypatch):
    saved = trained(probability=True).saved
    monkeypatch.setattr(type(saved.model), "couple", lambda _, f: np.full((f.shape[1], 2), 0.5))
    with pytest.raises(SVMStudioError, match="in the probability"):
        export(name, saved, tmp_path / f"m{FORMATS[name].suffixes[-1]}")


def test_libsvm_keeps_the_indices_of_a_libsvm_file(run, tmp_path, libsvm):
    lines = [f"{i % 2} 1:{i % 7} 2:5 4:{i % 2 * 3 + i / 50}\n" for i in range(40)]
    (tmp_path / "data").write_text("".join(lines))
    assert run("fit", tmp_path / "data", "-o", tmp_path / "m.json")[0] == 0
    assert run("export", tmp_path / "m.json", "--format=libsvm", "-o", tmp_path / "m.model")[0] == 0
    assert libsvm("data") == ["0", "1"] * 20


def test_libsvm_names_a_file_that_is_left_from_another_model(run, tmp_path):
    for labels in (("no", "yes"), (0, 1)):
        rows = "".join(f"{i % 2 + i / 50},{labels[i % 2]}\n" for i in range(40))
        (tmp_path / "t.csv").write_text(f"x,class\n{rows}")
        assert run("fit", tmp_path / "t.csv", "-o", tmp_path / "m.json")[0] == 0
        said = run("export", tmp_path / "m.json", "--format=libsvm", "-o", tmp_path / "m.model")
        assert ("m.labels is no part of this export" in "".join(said[1:])) == (labels == (0, 1))


def test_libsvm_on_svmguide1(run, tmp_path, libsvm, shared_data):
    train, test = (next(shared_data.rglob(name)) for name in ("svmguide1", "svmguide1.t"))
    model = tmp_path / "m.json"
    assert run("fit", train, "--scale=range", "--C=2", "--gamma=2", "-o", model)[0] == 0
    assert run("export", model, "--format=libsvm", "-o", tmp_path / "m.model")[0] == 0
    assert libsvm(test) == json.loads(run("predict", model, test, "--json")[1])["predictions"]


def test_a_tie_goes_the_same_way_or_is_reported(tmp_path):
    points = np.array([[0, 0], [4, 0], [0, 3], [1, 5], [5, 2], [6, 6]], float)
    data = Dataset.from_points(points, np.array([0, 0, 1, 1, 2, 2]), "ABC")
    saved = SavedModel.of(fit(data, svm_recipe(kernel="linear", C=10)), "class")
    asked = Dataset.from_points(np.array([[2.9, 1.7], [0.1, 0]]), np.zeros(2, int), "A")
    assert LoadedModel(saved).predict([[2.9, 1.7]]) == ["C"]
    for name, chosen in FORMATS.items():
        verdict = export(name, saved, tmp_path / f"m{chosen.suffixes[-1]}", asked).verdict
        but = ", but for 1 tie" * (name == "libsvm")
        assert verdict.startswith(f"Same on all 2 rows{but}, largest difference")


@pytest.mark.parametrize(
    ("name", "settings", "reason"),
    [
        ("sklearn", {"kernel": "laplace"}, "but not laplace"),
        ("libsvm", {"kernel": "rbf + linear"}, "but not rbf"),
        ("libsvm", {"mixed": True}, "'colour' and 'zip'"),
        ("libsvm", {"classes": FOUR, "multiclass": "ova"}, "one-vs-all"),
    ],
)
def test_a_format_that_cannot_hold_the_model_says_why(name, settings, reason, trained, tmp_path):
    saved = trained(**settings).saved
    assert reason in writer(name).why_not(saved)
    with pytest.raises(SVMStudioError, match=reason):
        export(name, saved, tmp_path / "m.joblib")
    assert not list(tmp_path.glob("m.*"))


def test_an_export_that_differs_is_not_written(trained, tmp_path, monkeypatch):
    saved = trained().saved
    shifted = replace(saved, model=replace(saved.model, threshold=1e-4))
    source = to_python.source_of(shifted)
    monkeypatch.setattr(to_python, "source_of", lambda _: source)
    with pytest.raises(SVMStudioError, match=r"differs from the model.*1\.0e-04"):
        export("python", saved, tmp_path / "m.py")
    assert not (tmp_path / "m.py").exists()


def test_a_missing_extra_gives_the_command(trained, tmp_path, monkeypatch):
    saved = trained().saved
    monkeypatch.setattr(exported, "find_spec", lambda name: None)
    for name, path in (("onnx", "m.onnx"), ("sklearn", "m.skops")):
        with pytest.raises(SVMStudioError, match=r"-m pip install .\.\[export\]"):
            export(name, saved, tmp_path / path)
    assert export("sklearn", saved, tmp_path / "m.joblib").paths == (tmp_path / "m.joblib",)


def test_stopping_early_is_said_by_every_export(trained, tmp_path):
    saved = replace(trained().saved, status=Status.stopped_early)
    for name, chosen in FORMATS.items():
        path = tmp_path / f"m{chosen.suffixes[-1]}"
        assert "stopped early" in str(export(name, saved, path))
        assert name == "libsvm" or b"stopped early" in path.read_bytes()


@pytest.mark.parametrize("name", FORMATS)
def test_an_export_can_be_cancelled(name, trained, tmp_path):
    task = Task(lambda done, _: task.cancel())
    with pytest.raises(Cancelled):
        export(name, trained().saved, tmp_path / "m.joblib", task=task)
    assert not list(tmp_path.glob("m.*"))


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize(
    ("xs", "labels", "cost"),
    [(1.7e9 + np.arange(6), [0, 0, 0, 1, 1, 1], 1.0), (np.arange(4.0), [0, 1, 0, 1], 1e10)],
)
def test_lines_that_lose_their_digits_elsewhere(name, xs, labels, cost, tmp_path):
    data = Dataset.from_points(xs[:, None], np.array(labels), "01")
    saved = SavedModel.of(fit(data, svm_recipe(kernel="linear", C=cost)), "class")
    verdict = export(name, saved, tmp_path / "m.joblib", data).verdict
    assert verdict.startswith(f"Same on all {len(xs)} rows, largest")
    assert float(verdict.split()[-1].rstrip(".")) < 1e-12


def test_python_reads_decimal_commas(run, tmp_path):
    lines = [f"{1 + i % 2}.{i:03},5;{i % 3},25;{'ab'[i % 2]}\n" for i in range(30)]
    (tmp_path / "t.csv").write_text("x;z;class\n" + "".join(lines))
    (tmp_path / "new.csv").write_text("z;x\n1;2.010\n0,25;1.010\n")
    assert run("fit", tmp_path / "t.csv", "-o", tmp_path / "m.json")[0] == 0
    assert run("export", tmp_path / "m.json", "--format=python", "-o", tmp_path / "m.py")[0] == 0
    script = "import runpy; del sys.argv[0]; runpy.run_path(sys.argv[0], run_name='__main__')"
    out = alone(script, tmp_path / "m.py", tmp_path / "new.csv")
    assert out.splitlines() == ["z,x,prediction", "1,2.010,b", '"0,25",1.010,a']


def test_onnx_inputs_give_way_to_the_outputs_names(run, write, tmp_path):
    rows = [[["x", "y"][i % 2], i % 5, i % 3, "ab"[i % 2]] for i in range(30)]
    path = write([["label", "scores", "v0", "class"], *rows])
    assert run("fit", path, "--target=class", "-o", tmp_path / "m.json")[0] == 0
    out = run("export", tmp_path / "m.json", "--format=onnx", "-o", tmp_path / "m.onnx")[1]
    assert "The input for 'label' is named 'label_'" in out
    feed = {"label_": [["y"], ["x"]], "scores_": [[1.0], [1.0]], "v0": [[1.0], [1.0]]}
    session = onnxruntime.InferenceSession(tmp_path / "m.onnx")
    assert session.run(["label"], feed)[0].tolist() == ["b", "a"]
