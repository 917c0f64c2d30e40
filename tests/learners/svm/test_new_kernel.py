"""A kernel that is declared once works everywhere."""

import json
from dataclasses import dataclass

import numpy as np
import onnxruntime
import pytest
from scipy.spatial.distance import cdist
from sklearn.datasets import make_moons
from sklearn.svm import SVC

from svmstudio import load_model
from svmstudio.aids.shared.kernel_tex import kernel_tex
from svmstudio.cli import main
from svmstudio.core.tasks import Task
from svmstudio.learners.svm.kernels.expression import parse_kernel
from svmstudio.learners.svm.kernels.kernels import KERNELS, Bump, Positive
from svmstudio.learners.svm.kernels.program import squared_distance
from svmstudio.learners.svm.solver.gram import Gram

X, Y = make_moons(80, noise=0.3, random_state=0)


@dataclass(frozen=True)
class Cauchy(Bump):
    tail: Positive = 1.0

    name, title, html = "cauchy", "Cauchy", "1 / (1 + γ‖x − z‖²)"

    def formula(self):
        return (1 + self.gamma * squared_distance) ** -self.tail


@pytest.fixture
def table(monkeypatch, tmp_path):
    monkeypatch.setitem(KERNELS, "cauchy", Cauchy)
    monkeypatch.chdir(tmp_path)
    np.savetxt("t.csv", np.column_stack([X, Y]), "%.17g", ",", header="a,b,class", comments="")
    return "t.csv"


@pytest.mark.parametrize(("text", "tail"), [("cauchy", 1.0), ("cauchy(tail=0.5)", 0.5)])
def test_it_fits_saves_and_exports(text, tail, table, tmp_path):
    matrix = (1 + 2 * cdist(X, X, "sqeuclidean")) ** -tail
    compiled = Gram.of(parse_kernel(text, 2), X).rows(np.arange(len(X)), Task())
    np.testing.assert_allclose(compiled, matrix, rtol=1e-14)
    expected = SVC(kernel="precomputed", tol=1e-9).fit(matrix, Y).decision_function(matrix)

    flags = [f"--kernel={text}", "--gamma=2", "--scale=none", "--tol=1e-9"]
    assert main(["fit", table, *flags, "-o", "m.json"]) == 0
    saved = json.loads((tmp_path / "m.json").read_text())["kernel"]
    assert saved == {"kind": "cauchy", "gamma": 2.0, "tail": tail}
    assert main(["export", "m.json", "--format=python", "-o", "m.py"]) == 0
    assert main(["export", "m.json", "--format=onnx", "-o", "m.onnx"]) == 0
    exec((tmp_path / "m.py").read_text(), module := {"__name__": "m"})
    for scores in (
        load_model("m.json").decision_function(X),
        module["decision_function"](X),
        onnxruntime.InferenceSession("m.onnx").run(["scores"], {"X": X})[0],
    ):
        np.testing.assert_allclose(scores, expected, atol=1e-5)


def test_it_is_tuned_and_typeset(table, capsys):
    assert main(["tune", table, "--kernel=cauchy", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["best"]["score"] > 0.8
    assert kernel_tex(Cauchy(1.0)).startswith(r"(\| \mathbf{x} - \mathbf{z} \|^2 + ")
    assert kernel_tex(Cauchy(1.0)).endswith("^{-1}")
