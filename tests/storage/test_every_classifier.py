"""The classifiers that are kept as plain arrays: saved, opened and exported."""

import json
import runpy
from dataclasses import dataclass, replace

import joblib
import numpy as np
import onnxruntime
import pandas as pd
import pytest
import skops.io
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from svmstudio import SVMStudioError, load_model
from svmstudio.data.read.files import read_file
from svmstudio.learners.fit import fit
from svmstudio.learners.forms.linear import Linear
from svmstudio.learners.forms.registry import FORMS
from svmstudio.learners.learner import Recipe
from svmstudio.learners.registry import LEARNERS
from svmstudio.learners.scikit.base import ScikitLearner
from svmstudio.storage.exports.equation import equations
from svmstudio.storage.exports.export import export
from svmstudio.storage.exports.formats import FORMATS, writer
from svmstudio.storage.exports.script_text import sklearn_script, why_no_script
from svmstudio.storage.model.file import decode_model, encode_model, open_model, save_model
from svmstudio.storage.model.loaded import LoadedModel
from svmstudio.storage.model.saved import SavedModel

pytestmark = pytest.mark.filterwarnings(
    "ignore:X does not have valid feature names",
    "ignore:This model's fit stopped early",
    "ignore::sklearn.exceptions.ConvergenceWarning",
)
NINE = {
    "logistic": {},
    "lda": {},
    "qda": {"reg_param": 0.1},
    "naive_bayes": {},
    "knn": {},
    "tree": {},
    "forest": {"n_estimators": 6},
    "boosting": {"max_iter": 4},
    "mlp": {"hidden_layer_sizes": (6, 5), "max_iter": 30},
}
MANY = ("2", "10", "30")


def learner(name, **settings):
    return LEARNERS[name](**NINE[name] | settings)


def run_onnx(path, rows):
    session = onnxruntime.InferenceSession(path)
    if len(inputs := session.get_inputs()) == 1:
        return session.run(None, {"X": np.array(rows, float)})
    feed = {}
    for given, cells in zip(inputs, zip(*rows, strict=True), strict=True):
        is_text = given.type == "tensor(string)"
        column = np.array([c or "" for c in cells], object) if is_text else np.float64(cells)
        feed[given.name] = column[:, None]
    return session.run(None, feed)


def assert_all_predict(saved, rows, labels, chances, folder):
    """The model file, and each export of that file. Gives the scikit-learn pipeline."""
    save_model(saved, folder / "m.json")
    opened, loaded = open_model(folder / "m.json"), load_model(folder / "m.json")
    assert (opened.recipe, opened.status) == (saved.recipe, saved.status)
    assert encode_model(opened) == (folder / "m.json").read_bytes()
    scores = loaded.decision_function(rows)
    assert scores.tobytes() == LoadedModel(saved).decision_function(rows).tobytes()
    for name, file in (("python", "m.py"), ("onnx", "m.onnx"), ("sklearn", "m.joblib")):
        assert export(name, opened, folder / file).verdict.startswith("Same on 300 rows")
    module, pipeline = runpy.run_path(folder / "m.py"), joblib.load(folder / "m.joblib")
    onnx_labels, onnx_scores, onnx_chances = run_onnx(folder / "m.onnx", rows)
    for said in (
        loaded.predict(rows),
        module["predict"](rows),
        pipeline.predict(rows),
        onnx_labels,
    ):
        assert list(said) == list(labels)
    for method in (loaded.predict_proba, module["predict_proba"], pipeline.predict_proba):
        np.testing.assert_allclose(method(rows), chances, atol=1e-8)
    np.testing.assert_allclose(onnx_chances, chances, atol=1e-8)
    for values in (module["decision_function"](rows), onnx_scores):
        np.testing.assert_allclose(values, scores, rtol=1e-9, atol=1e-9)
    assert module["predict"]([]).shape == (0,)
    return pipeline


@pytest.mark.parametrize("name", NINE)
@pytest.mark.parametrize("file", ["spambase.csv", "letter.csv"])
def test_on_real_tables_all_predict_as_scikit_learn_does(name, file, shared_data, tmp_path):
    every = read_file(shared_data / "published" / file).dataset()
    order = np.random.default_rng(0).permutation(len(every))
    dataset, points = every.take(order[:900]), np.column_stack([c.values for c in every.columns])
    # Off the grid of whole numbers, where neighbours are equally far and rows lie on cuts.
    rows = points[order[-150:]] + np.random.default_rng(1).normal(0, 0.01, (150, points.shape[1]))
    chosen = learner(name)
    theirs = make_pipeline(StandardScaler(), chosen.estimator())
    theirs.fit(points[order[:900]], dataset.labels)
    saved = SavedModel.of(fit(dataset, Recipe(chosen, scale="standard")), "class")
    labels = np.array(dataset.classes)[theirs.predict(rows)]
    pipeline = assert_all_predict(saved, rows, labels, theirs.predict_proba(rows), tmp_path)
    assert repr(pipeline[-1]) == repr(theirs[-1])


@pytest.mark.parametrize("name", NINE)
@pytest.mark.parametrize(
    "settings",
    [
        {"threshold": 0.3, "classes": MANY[:2], "mixed": True},
        {"threshold": -0.3, "timestamps": True},
        {"mixed": True, "hostile": True},
    ],
    ids=["threshold", "below 0", "hostile"],
)
def test_exports_take_raw_rows_and_heed_the_threshold(name, settings, trained, tmp_path):
    case = trained(learner=learner(name), **settings)
    labels, chances = case.loaded.predict(case.unseen), case.loaded.predict_proba(case.unseen)
    last = assert_all_predict(case.saved, case.unseen, labels, chances, tmp_path)[-1]
    assert isinstance(last, FixedThresholdClassifier) == ("threshold" in settings)


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("knn", {"weights": "distance", "metric": "manhattan", "n_neighbors": 100}),
        ("knn", {"metric": "chebyshev"}),
        ("knn", {"p": 3.5, "n_neighbors": 120}),
        ("mlp", {"activation": "tanh", "hidden_layer_sizes": 1}),
        ("mlp", {"activation": "logistic"}),
        ("mlp", {"activation": "identity"}),
        ("tree", {"min_samples_leaf": 200}),
        ("boosting", {"min_samples_leaf": 200}),
        ("logistic", {"C": float("inf")}),
        ("qda", {"shrinkage": "auto"}),
    ],
)
def test_other_settings(name, settings, trained, tmp_path):
    case = trained(learner=learner(name, **settings), classes=MANY)
    labels, chances = case.loaded.predict(case.unseen), case.loaded.predict_proba(case.unseen)
    assert_all_predict(case.saved, case.unseen, labels, chances, tmp_path)


@pytest.mark.parametrize("name", NINE)
def test_skops_needs_trust_only_in_the_libraries_own_types(name, trained, tmp_path):
    case = trained(learner=learner(name))
    receipt = export("sklearn", case.saved, tmp_path / "m.skops", case.table.dataset())
    trusted = skops.io.get_untrusted_types(file=tmp_path / "m.skops")
    assert f"trusted={trusted}" in " ".join(receipt.remarks)
    assert {each.partition(".")[0] for each in trusted} <= {"numpy", "sklearn"}
    pipeline = skops.io.load(tmp_path / "m.skops", trusted=trusted)
    said = pipeline.predict(pd.read_csv(case.unseen_path))
    assert list(said) == list(case.loaded.predict(case.unseen))


def test_equally_far_neighbours_are_the_same_but_in_scikit_learn(write, tmp_path):
    cells = np.random.default_rng(0).integers(3, size=(300, 5)).tolist()
    table = read_file(write([[*"abcd", "class"], *cells]))
    saved = SavedModel.of(fit(table.dataset(), Recipe(learner("knn"), scale="standard")), "class")
    for name, file in (("python", "m.py"), ("onnx", "m.onnx"), ("sklearn", "m.joblib")):
        receipt = export(name, saved, tmp_path / file, table.dataset())
        assert (
            (" ties" in receipt.verdict)
            == ("equally far" in " ".join(receipt.remarks))
            == (name == "sklearn")
        )


@pytest.mark.parametrize("name", ["naive_bayes", "lda", "knn"])
def test_huge_terms_that_cancel_keep_no_export_back(name, write, tmp_path):
    random = np.random.default_rng(0)
    rows = [
        [*("pqrstu"[level + 2 * own] for level in random.integers(4, size=9)), "xy"[own]]
        if name == "naive_bayes"
        else [1.7e9 + own + random.normal(), *random.normal(size=16), "xy"[own]]
        for own in [0, 1] * 100
    ]
    table = read_file(write([[*"abcdefghijklmnopq"[: len(rows[0]) - 1], "class"], *rows]))
    saved = SavedModel.of(fit(table.dataset(), Recipe(learner(name))), "class")
    for chosen, file in (("python", "m.py"), ("onnx", "m.onnx"), ("sklearn", "m.joblib")):
        assert float(export(chosen, saved, tmp_path / file).verdict.split()[-1][:-1]) < 1e-4


def test_weighted_neighbours_leave_scikit_learn_out(trained, tmp_path):
    case = trained(learner=learner("knn"), class_weight=(("no", 2.5),))
    assert "cannot weigh" in writer("sklearn").why_not(case.saved)
    assert "cannot weigh" in why_no_script(case.saved)
    assert writer("libsvm").why_not(case.saved) == "LIBSVM's format holds only SVMs."
    for name in ("python", "onnx"):
        assert "tie" not in export(name, case.saved, tmp_path / name).verdict


def test_a_pipeline_that_differs_is_not_written(trained, tmp_path):
    saved = trained(learner=learner("knn")).saved
    other = replace(saved, recipe=saved.recipe.changed(n_neighbors=9))
    with pytest.raises(SVMStudioError, match=r"differs from the model.*probability"):
        export("sklearn", other, tmp_path / "m.joblib")
    assert not (tmp_path / "m.joblib").exists()


@pytest.mark.parametrize("name", NINE)
@pytest.mark.parametrize(
    "settings",
    [
        {"threshold": 0.3, "classes": MANY[:2], "class_weight": "balanced", "count": 121},
        {"mixed": True, "count": 300, "classes": MANY, "class_weight": (("10", 2.0),)},
    ],
    ids=["balanced", "mixed"],
)
def test_the_script_reproduces_the_fit(name, settings, trained):
    unweighted = {"class_weight": None} if name == "knn" else {}
    case = trained(learner=learner(name), **settings | unweighted)
    exec(sklearn_script(case.saved, case.path, case.table), names := {})
    model = case.saved.model
    points = model.preparation.apply(case.table.columns)
    assert list(names["predicted"]) == list(model.predict(points))
    np.testing.assert_allclose(names["probabilities"], model.probabilities(points), atol=1e-6)


@pytest.mark.parametrize("classes", [MANY[:2], MANY])
def test_a_flat_boundary_has_an_equation(classes, trained):
    case = trained(learner=learner("lda"), classes=classes, timestamps=True)
    found, values = equations(case.saved.model), []
    for equation in found:
        code = equation.formula.replace("−", "-").replace("·", "*")
        exec(code, names := dict(zip(("a", "b", "stamp"), np.array(case.unseen).T, strict=True)))
        values.append(names["f"])
    winners = np.argmax(values, axis=0) if len(values) > 1 else (values[0] > 0).astype(int)
    assert list(np.array(classes)[winners]) == list(case.loaded.predict(case.unseen))
    assert ("is the largest" in found[0].rule) == (len(classes) > 2)
    assert equations(trained(learner=learner("tree")).saved.model) == []


def test_from_the_command_line(trained, run, tmp_path):
    case, model = trained(mixed=True), tmp_path / "m.json"
    assert run("fit", case.path, "--model=tree", "-o", model)[0] == 0
    report = json.loads(run("predict", model, case.path, "--json")[1])
    assert (report["status"], report["accuracy"]) == ("fitted", 1.0)
    assert "Same on" in run("export", model, "--format=onnx", "-o", tmp_path / "m.onnx")[1]
    status, _, told = run("export", model, "--format=libsvm", "-o", tmp_path / "m.model")
    assert (status, "holds only SVMs" in told) == (1, True)


def test_a_model_with_no_saved_form_is_refused_plainly(trained, tmp_path):
    @dataclass(frozen=True)
    class Ridge(ScikitLearner):
        name, title, about = "ridge", "Ridge", ""
        estimator_path = "sklearn.linear_model.RidgeClassifier"

    case = trained(learner=Ridge())
    with pytest.raises(SVMStudioError, match="RidgeClassifier has no saved form"):
        save_model(case.saved, tmp_path / "m.json")
    assert all(writer(name).why_not(case.saved) for name in FORMATS)
    exec(sklearn_script(case.saved, case.path, case.table), names := {})
    assert list(names["predicted"]) == list(case.loaded.predict(pd.read_csv(case.path)))


def test_a_new_form_is_saved_by_its_fields(trained, tmp_path, monkeypatch):
    @dataclass(frozen=True, eq=False)
    class Noted(Linear):
        name = "noted"
        note: str

    monkeypatch.setitem(FORMS, "noted", Noted)
    saved = trained(learner=learner("lda")).saved
    old = saved.model
    new = Noted(old.classes, old.preparation, old.pairs, old.weights, old.offsets, "1.0, 2")
    opened = decode_model(encode_model(replace(saved, model=new)))
    assert (type(opened.model), opened.model.note) == (Noted, "1.0, 2")
    with pytest.raises(SVMStudioError, match="'noted' has no Python export"):
        export("python", opened, tmp_path / "m.py")
