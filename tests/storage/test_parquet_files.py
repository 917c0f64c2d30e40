"""The commands, the copied script and a project, with Parquet in and out."""

import json
import sys
import zipfile

import numpy as np
import pandas as pd
import pytest

from svmstudio.cli import main
from svmstudio.core.shell import shell_words
from svmstudio.data.read.files import read_file
from svmstudio.data.read.options import ReadOptions
from svmstudio.data.table.question import Condition, Question
from svmstudio.learners.fit import fit
from svmstudio.learners.svm.learner import svm_recipe
from svmstudio.session.document import from_table
from svmstudio.session.project.file import read_project, write_project
from svmstudio.session.project.snapshot import Snapshot
from svmstudio.storage.exports.script_text import sklearn_script
from svmstudio.storage.model.saved import SavedModel


@pytest.fixture
def frame(tmp_path, monkeypatch):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"x": rng.normal(size=60), "z": rng.normal(size=60)})
    frame["count"] = pd.array([1, None, 3, 4] * 15, "Int64")
    frame["soil"] = pd.Categorical(["clay", "=sand", None] * 20)
    frame["wet"], frame["class"] = frame.z > 1, (frame.x + frame.z > 0).astype(int)
    monkeypatch.chdir(tmp_path)
    frame.to_parquet("trees.parquet", row_group_size=25)
    frame.to_csv("trees.csv", index=False)
    return frame


def command(line):
    assert main(line.split()) == 0


def test_both_formats_give_the_same_predictions_in_both_formats(frame):
    said = []
    for ending in ("csv", "parquet"):
        command(f"fit trees.{ending} --probability -o model.json")
        command(f"predict model.json trees.{ending} -o said.parquet")
        command(f"predict model.json trees.{ending} -o said.csv")
        said += [pd.read_parquet("said.parquet")]
        said += [pd.read_csv("said.csv")]
    added = ["prediction", "score", "probability_0", "probability_1"]
    for each in said:
        assert list(each) == [*frame, *added]
        shared = ["x", "class", *added]
        pd.testing.assert_frame_equal(each[shared], said[0][shared], rtol=1e-12)
    assert said[0].soil[1] == "=sand"
    assert (said[0].prediction == frame["class"]).mean() > 0.9


def test_a_parquet_files_own_columns_keep_their_types(frame):
    command("fit trees.parquet -o model.json")
    later = frame.assign(tags=[["a"], []] * 30, at=pd.Timestamp("2024-05-01", tz="Etc/GMT-1"))
    later.to_parquet("later.parquet", row_group_size=25)
    command("predict model.json later.parquet --where x>0 -o said.parquet")
    kept = pd.read_parquet("later.parquet")[later.x > 0].reset_index(drop=True)
    pd.testing.assert_frame_equal(pd.read_parquet("said.parquet")[list(later)], kept)
    command("predict model.json said.parquet -o again.parquet")
    again = pd.read_parquet("again.parquet")
    assert again["score (input)"].tolist() == again.score.tolist()


def test_a_text_files_cells_lose_nothing(frame):
    command("fit trees.csv -o model.json")
    odd = {"code": "007", "long": "1" * 25, "account": 2**60 + 1, "slip": [*range(59), "n/k"]}
    frame.assign(**odd).to_csv("later.csv", index=False, sep=";", decimal=",")
    command("predict model.json later.csv -o said.parquet")
    said = pd.read_parquet("said.parquet")
    assert said.iloc[-1][list(odd)].tolist() == ["007", "1" * 25, 2**60 + 1, "n/k"]
    assert said.x.tolist() == frame.x.tolist()


@pytest.mark.parametrize(
    "line", ["evaluate trees.parquet --predictions", "explain model.json trees.parquet -o"]
)
def test_other_commands_write_what_they_write_to_csv(frame, line):
    command("fit trees.parquet -o model.json")
    command(f"{line} said.csv")
    command(f"{line} said.parquet")
    pd.testing.assert_frame_equal(
        pd.read_parquet("said.parquet").astype(float), pd.read_csv("said.csv").astype(float)
    )


def test_without_the_extra(frame, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    assert main(["evaluate", "absent.csv", "--predictions", "said.parquet"]) != 0
    assert f"-m pip install {shell_words('.[parquet]')}" in capsys.readouterr().err


def test_the_script_reproduces_the_fit(frame):
    frame.astype({"class": float}).set_axis(frame.x.to_numpy()).to_parquet("trees.parquet")
    where = (Condition.parse("wet = false"), Condition.parse("count < 4"))
    table = read_file("trees.parquet", ReadOptions(question=Question(where)))
    saved = SavedModel.of(fit(table.dataset(), svm_recipe(tol=1e-8)), "class", table)
    exec(sklearn_script(saved, "trees.parquet", table), names := {})
    ours = saved.model.scores(saved.model.preparation.apply(table.dataset().columns))
    np.testing.assert_allclose(names["model"].decision_function(names["X"]), ours, atol=1e-4)


def test_a_project_is_version_2_and_opens_without_the_extra(frame, tmp_path, monkeypatch):
    path = tmp_path / "trees.svmstudio"
    write_project(path, Snapshot(from_table(read_file("trees.parquet"), "trees")))
    assert json.loads(zipfile.ZipFile(path).read("svmstudio-project.json"))["version"] == 2
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    assert read_project(path).document.source.table.options.format == "parquet"
