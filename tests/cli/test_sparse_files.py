"""Wide LIBSVM files and precomputed kernels, against scikit-learn and LIBSVM."""

import json
import shutil
import subprocess
import tracemalloc

import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.datasets import load_svmlight_file
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from svmstudio import load_model
from svmstudio.analysis import baselines
from svmstudio.analysis.search import Plan
from svmstudio.analysis.search.rounds import search_study
from svmstudio.analysis.search.study import Study
from svmstudio.analysis.validation import Validation
from svmstudio.cli import main
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.tasks import Task
from svmstudio.data.read import limits
from svmstudio.data.read.files import read_file, read_like, read_text
from svmstudio.learners.svm.learner import svm_recipe


@pytest.fixture
def run(libsvm_files, tmp_path, monkeypatch, capsys):
    shutil.copytree(libsvm_files, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)

    def run(command):
        code = main([*command.split(), "--json"])
        out, err = capsys.readouterr()
        return err if code else json.loads(out)

    return run


def matrix(path):
    rows, labels = load_svmlight_file(str(path), n_features=10**6, zero_based=False)
    parts = rows.data, rows.indices.astype(np.int32), rows.indptr.astype(np.int32)
    return csr_array(parts, rows.shape), labels


def kernel_values(path):
    lines = [line.split() for line in path.read_text().splitlines()]
    values = np.array([[float(pair.split(":")[1]) for pair in line[2:]] for line in lines])
    return values, np.array([int(line[0]) for line in lines]), [line[1][2:] for line in lines]


def scores_in(path):
    return np.loadtxt(path, delimiter=",", skiprows=1, usecols=2)


@pytest.mark.parametrize("kernel", ["linear", "rbf", "poly"])
def test_a_wide_file_gives_svcs_values_also_at_unseen_indices(run, kernel):
    report = run(f"fit wide.svm --test wide.t --kernel {kernel} --gamma 0.3 --tol 1e-7 -o m.json")
    (rows, labels), (test, truth) = matrix("wide.svm"), matrix("wide.t")
    peer = SVC(kernel=kernel, gamma=0.3, tol=1e-7).fit(rows, labels)
    assert report["test_accuracy"] == pytest.approx(peer.score(test, truth))
    run("predict m.json wide.t -o said.csv")
    for scores in (scores_in("said.csv"), load_model("m.json").decision_function(test)):
        assert scores == pytest.approx(peer.decision_function(test), abs=1e-4)


def test_scaling_divides_and_does_not_centre(run):
    run("fit wide.svm --scale standard --kernel poly --gamma 0.01 --tol 1e-7 -o m.json")
    (rows, labels), (test, _) = matrix("wide.svm"), matrix("wide.t")
    seen = np.unique(rows.indices)
    scaler = StandardScaler(with_mean=False).fit(rows[:, seen])
    peer = SVC(kernel="poly", gamma=0.01, tol=1e-7).fit(scaler.transform(rows[:, seen]), labels)
    expected = peer.decision_function(scaler.transform(test[:, seen]))
    assert load_model("m.json").decision_function(test) == pytest.approx(expected, abs=1e-4)


def test_three_classes_with_probabilities(run):
    run("fit three.svm --probability --gamma 0.3 -o m.json")
    (rows, labels), model = matrix("three.svm"), load_model("m.json")
    assert (model.predict(rows).astype(int) == SVC(gamma=0.3).fit(rows, labels).predict(rows)).all()
    assert np.mean(model.predict_proba(rows).argmax(axis=1) == labels) > 0.9


@pytest.mark.skipif(not shutil.which("svm-train"), reason="needs LIBSVM's programs")
def test_a_precomputed_kernel_is_libsvms(run, tmp_path):
    report = run("fit kernel.svm --test kernel.t --C 3 --tol 1e-7 -o m.json")
    command = ["svm-train", "-t", "4", "-c", "3", "-e", "1e-7", "kernel.svm", "peer"]
    said = subprocess.check_output(command, text=True)
    assert report["objective"] == pytest.approx(-float(said.split("obj = ")[1].split(",")[0]))
    (tmp_path / "zero.t").write_text((tmp_path / "kernel.t").read_text().replace("0:?", "0:0"))
    subprocess.check_output(["svm-predict", "zero.t", "peer", "peer.out"])
    theirs = (tmp_path / "peer.out").read_text().split()
    assert run("predict m.json kernel.t")["predictions"] == theirs
    assert run("predict m.json zero.t")["predictions"] == theirs
    assert load_model("m.json").predict(kernel_values(tmp_path / "kernel.t")[0]).tolist() == theirs


@pytest.mark.parametrize("name", ["three.svm", "kernel.svm"])
def test_a_search_scores_each_fold_as_svc_does(libsvm_files, name):
    table = read_file(path := libsvm_files / name)
    recipe = svm_recipe(gamma=0.3, tol=1e-6).suited_to(table.holding)
    listed = {"C": (0.3, 5.0)} | ({} if name == "kernel.svm" else {"gamma": (0.3,)})
    study = Study.of(table.dataset(), recipe, Plan(listed), Validation(3, metric="accuracy"))
    for cell in search_study(study, Task()).cells:
        peer, scores = SVC(C=cell.setting.values["C"], gamma=0.3, tol=1e-6, break_ties=True), []
        for kept, held in study.splits:
            if name == "kernel.svm":
                values, labels, serials = kernel_values(path)
                rows, peer.kernel = values[:, np.array(serials, int)[kept] - 1], "precomputed"
            else:
                rows, labels = matrix(path)
            scores.append(peer.fit(rows[kept], labels[kept]).score(rows[held], labels[held]))
        assert cell.score == pytest.approx(np.mean(scores))


@pytest.mark.skipif(not shutil.which("svm-predict"), reason="needs LIBSVM's programs")
@pytest.mark.parametrize(
    ("fitted", "test"),
    [("wide.svm --probability", "wide.t"), ("three.svm", "three.svm"), ("kernel.svm", "kernel.t")],
)
def test_svm_predict_runs_the_export(run, tmp_path, fitted, test):
    run(f"fit {fitted} -o m.json")
    assert main(["export", "m.json", "--format", "python", "-o", "m.py"]) == 1
    ours = run(f"predict m.json {test}")["predictions"]
    assert main(["export", "m.json", "--format", "libsvm", "-o", "m.model"]) == 0
    (tmp_path / "rows").write_text((tmp_path / test).read_text().replace("0:?", "0:0"))
    subprocess.check_output(["svm-predict", "rows", "m.model", "said"])
    assert (tmp_path / "said").read_text().split() == ours


def test_compare_scores_the_svm_alone(run):
    rows = run("compare kernel.svm --models svm,tree --folds 2")["models"]
    assert [row["score"] is not None for row in rows] == [True, False]


def test_the_baseline_is_logistic_regression(libsvm_files):
    table = read_file(libsvm_files / "wide.svm")
    test = read_like(libsvm_files / "wide.t", table).dataset()
    said = baselines.logistic(table.dataset(), test, svm_recipe(), Validation(), Task())
    rows, labels = matrix(libsvm_files / "wide.svm")
    seen = np.unique(rows.indices)
    peer = LogisticRegression().fit(rows[:, seen], labels)
    expected = peer.predict_proba(matrix(libsvm_files / "wide.t")[0][:, seen])
    assert said.probabilities == pytest.approx(expected, abs=0.005)


def test_memory_does_not_grow_with_the_indices(run, tmp_path):
    text = (tmp_path / "wide.svm").read_text()
    (tmp_path / "huge.svm").write_text(text.replace("\n", " 1999999999:1\n", 3))
    run("fit wide.svm -o m.json")  # What is imported does not count.
    tracemalloc.start()
    run("fit huge.svm -o m.json")
    assert run("predict m.json huge.svm")["accuracy"] > 0.9
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50e6


def test_what_fits_in_a_table_stays_one_and_later_files_follow_the_first(
    run, tmp_path, monkeypatch
):
    monkeypatch.setattr(limits, "MAX_CELLS", 12)
    assert read_text("1 5:1\n0 1:1").holding == "columns"
    assert read_text("1 6:1\n0 1:1").holding == "sparse"
    with pytest.raises(SVMStudioError, match="more than 12 non-zero cells"):
        read_text("1 1:1 9:1\n" * 7)
    (tmp_path / "small.t").write_text("1 2:1\n0\n")
    assert read_like("small.t", read_text("1 6:1\n0 1:1")).holding == "sparse"


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("1 3:NA", "Line 2: 'NA' is not a finite number"),
        ("1 3:1e999", "Line 2: '1e999' is not a finite number"),
        ("1 3:1 2:1 3:2", "Line 2 gives the same index twice"),
        ("1 3000000000:1", "Line 2 has an index above"),
        ("1 3:1 4", "Line 2: '4' is not an index:value pair"),
    ],
)
def test_a_bad_line_is_named(line, words):
    with pytest.raises(SVMStudioError, match=words):
        read_text(f"0 900000:1\n{line}\n0 1:1\n")


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("fit wide.svm --model forest", "Only the SVM takes sparse rows"),
        ("fit wide.svm --target features", "no label or weight"),
        ("fit wide.svm --kernel precomputed", "rows start 0:serial"),
        ("fit kernel.svm --kernel rbf", "must be 'precomputed'"),
        ("fit kernel.svm --scale range", "no columns to scale"),
        ("fit kernel.svm --test wide.t", "Line 1 lacks the 0:serial"),
        ("fit wide.svm --where features>3", "takes no condition"),
        ("fit wide.svm --group features", "cannot be the group"),
        ("fit kernel.t", "cannot be learnt from"),
    ],
)
def test_what_does_not_apply_says_why(run, command, words):
    assert words in run(command)


@pytest.mark.parametrize(
    ("name", "damage", "words"),
    [
        ("wide", lambda m: m["vectors"][0]["values"].pop(), "lacks a value"),
        ("wide", lambda m: m["vectors"][0]["indices"].reverse(), "do not ascend"),
        ("wide", lambda m: m["columns"][0]["indices"].pop(0), "that its column lacks"),
        ("wide", lambda m: m["columns"][0].update(scales=[1]), "lacks its scale"),
        ("wide", lambda m: m["vectors"].pop(), "names a vector that is absent"),
        ("wide", lambda m: m["resolutions"].pop(), "lacks its resolution"),
        ("wide", lambda m: m["machines"][0].update(normal=[1]), "cannot have a normal"),
        ("kernel", lambda m: m["columns"][0].update(references=3), "none of the training rows"),
        ("kernel", lambda m: m.update(kernel={"kind": "linear"}), "not precomputed"),
    ],
)
def test_a_damaged_model_is_refused(run, tmp_path, name, damage, words):
    run(f"fit {name}.svm -o m.json")
    model = json.loads((path := tmp_path / "m.json").read_text())
    assert model["version"] == 2
    damage(model)
    path.write_text(json.dumps(model))
    with pytest.raises(SVMStudioError, match=f"is damaged: .*{words}"):
        load_model(path)
