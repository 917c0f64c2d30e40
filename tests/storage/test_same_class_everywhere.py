"""The picture, `predict` and the exports give one class at each place, however small f is."""

import runpy
import shutil
import subprocess

import joblib
import numpy as np
import onnxruntime
import pytest

from svmstudio.core.tasks import Task
from svmstudio.data.table.dataset import Dataset
from svmstudio.learners.fit import fit
from svmstudio.learners.svm.compiled import compiler
from svmstudio.learners.svm.learner import svm_recipe
from svmstudio.session.geometry.scene import SHARP_CELL, build_scene
from svmstudio.session.geometry.slices import Slice
from svmstudio.session.geometry.view import Axis, View, Viewport
from svmstudio.storage.exports.export import export
from svmstudio.storage.exports.formats import FORMATS, writer
from svmstudio.storage.model.saved import SavedModel

PLANE = Slice((Axis("x1"), Axis("x2")))
VIEW = View(PLANE, Viewport((-2.53, 2.41), (-1.52, 1.47), 300, 200))
FOUR = [[-2.1, 0.6], [-1.4, -1], [1.9, 1], [1.5, -0.8]], [0, 0, 1, 1]
SIX = [*FOUR[0], [0, 1], [0.2, -0.3]], [0, 0, 1, 1, 2, 2]
CONFLICT = [*FOUR[0], [0.5, 0], [0.5, 0]], [0, 0, 1, 1, 0, 1]
CASES = {
    **{f"two {g}": (FOUR, {"gamma": g}) for g in (10.0, 100.0, 300.0, 1000.0)},
    **{f"one-vs-one {g}": (SIX, {"gamma": g}) for g in (30.0, 3000.0)},
    "one-vs-all": (SIX, {"gamma": 300.0, "multiclass": "ova"}),
    "conflict": (CONFLICT, {"gamma": 100.0, "C": 0.3}),
    "laplace": (FOUR, {"kernel": "laplace", "gamma": 500.0}),
    "product": (FOUR, {"kernel": "rbf^2 * laplace", "gamma": 200.0}),
    "offset": (FOUR, {"kernel": "exp(rbf) + 0.3", "gamma": 100.0}),
}


def fitted(data, **settings):
    points, labels = map(np.array, data)
    dataset = Dataset.from_points(points, labels, "012"[: labels.max() + 1])
    return SavedModel.of(
        fit(dataset, svm_recipe(**{"scale": "none", "C": 10.0, **settings})), "class"
    )


def drawn(model, view=VIEW):
    scene = build_scene(model, view, SHARP_CELL, Task())
    rows, columns = scene.winner.shape
    xs, ys = np.linspace(*view.viewport.x, columns), np.linspace(*view.viewport.y, rows)
    return scene, np.column_stack([axis.ravel() for axis in np.meshgrid(xs, ys)])


def exported_classes(name, saved, places, folder):
    if writer(name).why_not(saved):
        return None
    path = folder / f"m{FORMATS[name].suffixes[-1]}"
    export(name, saved, path)
    if name == "python":
        return runpy.run_path(path)["predict"](places).astype(int)
    if name == "sklearn":
        return joblib.load(path).predict(places).astype(int)
    if name == "onnx":
        return onnxruntime.InferenceSession(path).run(["label"], {"X": places})[0].astype(int)
    if name != "libsvm" or not shutil.which("svm-predict"):
        return None
    (folder / "data").write_text("".join(f"0 1:{x!r} 2:{y!r}\n" for x, y in places.tolist()))
    subprocess.run(["svm-predict", "-q", "data", path, "said"], cwd=folder, check=True)
    return np.loadtxt(folder / "said", dtype=int)


@pytest.mark.filterwarnings("ignore:X does not have valid feature names")
@pytest.mark.parametrize("case", CASES)
def test_the_picture_and_the_exports_have_the_predicted_class(case, tmp_path, monkeypatch):
    data, settings = CASES[case]
    saved = fitted(data, **settings)
    scene, places = drawn(saved.model)
    predicted = saved.model.predict(places)
    # Where scores differ only in the intercept's last bits, those bits are the whole answer.
    scores = np.sort(saved.model.combine(saved.model.decide(places)), axis=0)
    gaps = scores[-1] - scores[-2]
    clear = (gaps == 0) | (gaps > 1e-15 * np.abs(scores[-1]))
    assert clear.mean() > 0.97
    others = {"picture": scene.winner.ravel()}
    others |= {name: exported_classes(name, saved, places, tmp_path) for name in FORMATS}
    monkeypatch.setattr(compiler, "is_ready", lambda: False)
    others["uncompiled"] = saved.model.predict(places)
    for name, said in others.items():
        assert said is None or (said == predicted)[clear].all(), name


@pytest.mark.parametrize("case", CASES)
def test_lines_are_only_half_way_between_two_classes(case):
    data, settings = CASES[case]
    scene, _ = drawn(fitted(data, **settings).model)
    points, labels = map(np.array, FOUR if data is CONFLICT else data)
    for line in scene.boundaries:
        distances = np.linalg.norm(line[:, None] - points, axis=2)
        nearest = np.sort([distances[:, labels == c].min(axis=1) for c in set(labels)], axis=0)
        assert (nearest[1] - nearest[0]).max() < 0.1


@pytest.mark.parametrize("gamma", [10.0, 100.0])
def test_the_line_is_whole_while_f_has_a_sign(gamma):
    model = fitted(FOUR, gamma=gamma).model
    close_up = View(PLANE, Viewport((-0.3, 0.3), (-0.5, -0.1), 300, 200))
    for view in (VIEW, close_up):
        (line,) = drawn(model, view)[0].boundaries
        assert (line[:, 1].min(), line[:, 1].max()) == pytest.approx(view.viewport.y)


def test_where_f_has_no_sign_there_is_no_line_and_no_shade():
    model = fitted(FOUR, gamma=1000.0).model
    scene, places = drawn(model)
    assert scene.boundaries == ()
    assert ((scene.shade.ravel() == 0) == (model.scores(places) == 0)).all()
    assert 0.2 < (scene.shade == 0).mean() < 0.9


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_a_boundary_through_the_nodes_is_drawn_whole(kernel):
    model = fitted(([[-1.0, 0], [1, 0]], [0, 1]), kernel=kernel, gamma=1.0).model
    scene, _ = drawn(model, View(PLANE, Viewport((-2.0, 2.0), (-2.0, 2.0), 160, 160)))
    (line,) = scene.boundaries
    assert np.ptp(line, axis=0) == pytest.approx([0, 4], abs=1e-9)
    assert scene.shade.all()


def test_a_slice_far_from_the_points_has_the_predicted_class():
    points = np.column_stack([FOUR[0], [1.4, -1.5, 1.3, -1.6]])
    model = fitted((points, FOUR[1]), gamma=100.0).model
    plane = Slice(PLANE.axes, {Axis("x3"): 0.0})
    scene, places = drawn(model, View(plane, VIEW.viewport))
    predicted = model.predict(plane.embed(model.preparation, places))
    assert set(predicted) == {0, 1}
    assert (scene.winner.ravel() == predicted).all()


@pytest.mark.filterwarnings("ignore:X does not have valid feature names")
@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_a_tie_goes_to_the_first_class_in_every_export(kernel, tmp_path):
    points = [[0.25, 1], [0.25, 3], [2.75, 1], [2.75, 3]]
    saved = fitted((points, [0, 0, 1, 1]), kernel=kernel, gamma=0.3, C=0.1)
    places = np.column_stack([np.full(40, 1.5), np.linspace(0, 4, 40)])
    assert not saved.model.predict(places).any()
    for name in FORMATS:
        said = exported_classes(name, saved, places, tmp_path)
        assert said is None or not said.any(), name
