import os
import shlex
import subprocess

import numpy as np
import pytest

from svmstudio import SVMStudioError, load_model
from svmstudio.data.read.cells.missing import AMONG_TEXT
from svmstudio.data.read.files import read_file
from svmstudio.data.read.options import ReadOptions
from svmstudio.learners.fit import fit
from svmstudio.learners.svm.learner import svm_recipe
from svmstudio.storage.exports.command_text import fit_command
from svmstudio.storage.exports.equation import equations
from svmstudio.storage.exports.script_text import sklearn_script, why_no_script
from svmstudio.storage.model.file import open_model
from svmstudio.storage.model.saved import SavedModel

SETTINGS = [
    {"threshold": 0.3, "classes": ("2", "10"), "scale": "range", "class_weight": "balanced"},
    {"mixed": True, "count": 300, "classes": "abc", "kernel": "poly", "coef0": 1.0, "degree": 2},
    {"classes": "abc", "multiclass": "ova", "kernel": "linear", "scale": "none", "C": 0.5},
    {"classes": ("-1", "1"), "class_weight": (("-1", 2.0),), "features": ("b",), "gamma": 0.3},
    {"mixed": True, "hostile": True},
]


def assert_script_reproduces(saved, path, table):
    exec(sklearn_script(saved, path, table), names := {})
    model, theirs = saved.model, names["model"]
    points = model.preparation.apply(table.columns)
    assert list(names["predicted"]) == [model.classes[c] for c in model.predict(points)]
    order = [list(theirs.classes_).index(name) for name in model.classes]
    scores = theirs.decision_function(names["X"])
    scores = scores[:, order] if scores.ndim == 2 else scores * (order[1] - order[0])
    np.testing.assert_allclose(scores, model.scores(points), atol=1e-3)
    if model.has_probabilities:
        assert tuple(names["probabilities"]) == model.classes
        np.testing.assert_allclose(names["probabilities"], model.probabilities(points), atol=1e-3)


@pytest.mark.parametrize("settings", SETTINGS)
def test_the_script_reproduces_the_fit(settings, trained):
    case = trained(**settings, tol=1e-7, probability=True)
    assert_script_reproduces(case.saved, case.path, case.table)


@pytest.mark.parametrize(
    ("head", "line"),
    [("A title\nx;z;class\n", "{0},{1};{2};{3}\n"), ("", "{3} 1:{0}.{1} 3:{2}\n")],
)
def test_other_files(head, line, tmp_path, run):
    path = tmp_path / "data"
    path.write_text(head + "".join(line.format(i % 4, i, i * 7 % 9, i % 2) for i in range(40)))
    table = read_file(path)
    result = fit(table.dataset(), svm_recipe(scale="standard", tol=1e-7))
    saved = SavedModel.of(result, table.options.target, table)
    assert_script_reproduces(saved, path, table)
    assert run(*shlex.split(fit_command(saved, path, table))[1:], "-o", tmp_path / "m")[0] == 0
    assert load_model(tmp_path / "m").feature_names == saved.model.preparation.feature_names


def test_there_is_no_script_for_what_svc_lacks(trained):
    case = trained(loss="squared_hinge")
    assert "only the hinge loss" in why_no_script(case.saved)
    with pytest.raises(SVMStudioError, match="only the hinge loss"):
        sklearn_script(case.saved, case.path)


@pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell")
@pytest.mark.parametrize(
    "settings",
    [*SETTINGS, {"budget": 30.0, "kernel": "rbf + 0.5*linear", "timestamps": True}],
)
def test_the_command_reproduces_the_fit(settings, trained, run, tmp_path):
    case = trained(**settings)
    command = fit_command(case.saved, case.path, case.table)
    echo = f"svmstudio() {{ printf '%s\\0' \"$@\"; }}; {command}"
    words = subprocess.run(["sh", "-c", echo], capture_output=True, text=True, check=True).stdout
    assert run(*words.split("\0")[:-1], "-o", tmp_path / "m")[0] == 0
    rows = [row[1:] for row in case.unseen] if "features" in settings else case.unseen
    scores = load_model(tmp_path / "m").decision_function(rows)
    np.testing.assert_allclose(scores, case.loaded.decision_function(rows), atol=1e-9)


@pytest.mark.parametrize("scale", ["none", "standard"])
def test_the_equation_as_printed_gives_f_in_the_files_units(scale, trained):
    case = trained(kernel="linear", timestamps=True, scale=scale)
    (equation,) = equations(case.saved.model)
    code = equation.formula.replace("−", "-").replace("·", "*")
    exec(code, names := dict(zip(("a", "b", "stamp"), np.array(case.unseen).T, strict=True)))
    np.testing.assert_allclose(names["f"], case.loaded.decision_function(case.unseen), atol=0.01)
    assert equation.rule == "f > 0 speaks for 'yes' against 'no'"


def test_there_is_an_equation_for_each_linear_machine(trained):
    found = equations(trained(kernel="linear", classes="abc", mixed=True).saved.model)
    assert [(each.negative, each.positive) for each in found] == [
        ("a", "b"),
        ("a", "c"),
        ("b", "c"),
    ]
    assert "·[colour=red]" in found[0].formula
    assert equations(trained().saved.model) == []


@pytest.mark.parametrize("gaps", [None, AMONG_TEXT, (*AMONG_TEXT[2:], "?", "other")])
def test_the_command_keeps_the_choice_of_what_is_missing(gaps, write, run, tmp_path):
    rows = [[i % 7, ["EU", "NA", "other", "US"][i % 4], "ab"[i % 3 > 0]] for i in range(40)]
    path = write([["x", "region", "class"], *rows])
    table = read_file(path, ReadOptions(text_missing=gaps))
    saved = SavedModel.of(fit(table.dataset(), svm_recipe()), "class", table)
    assert run(*shlex.split(fit_command(saved, path, table))[1:], "-o", tmp_path / "m")[0] == 0
    assert open_model(tmp_path / "m").inputs == saved.inputs
