import contextlib
import csv
import json
import os
import re
import signal
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtGui import QImage
from sklearn.datasets import load_svmlight_file
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC

from svmstudio.analysis.search import dropping
from svmstudio.cli import main
from svmstudio.cli.arguments import parse_arguments
from svmstudio.core.shell import shell_words

QUICK = ("--C", "1,10", "--gamma", "0.1,1", "--folds", "3", "--no-refine")
TUNE = (sys.executable, "-m", "svmstudio", "tune")


@pytest.fixture
def run(capsys):
    return lambda *arguments: (main(list(map(str, arguments))), *capsys.readouterr())


@pytest.fixture
def tune(run):
    def tune(*arguments):
        status, out, err = run("tune", *arguments, "--json")
        assert (status, err) == (0, "")
        return json.loads(out)

    return tune


@pytest.fixture
def save(tmp_path):
    def save(rows, header="x,class"):
        lines = [header, *(",".join(map(str, row)) for row in rows)]
        (tmp_path / "rows.csv").write_text("\n".join(lines), encoding="utf-8")
        return tmp_path / "rows.csv"

    return save


@pytest.fixture
def rings(save):
    points = np.random.default_rng(0).normal(size=(90, 2)).round(3)
    return save([(x, z, "ab"[int(x * x + z * z > 1.3)]) for x, z in points], "x,z,class")


def codes(report):
    return [notice["code"] for notice in report["notices"]]


def test_the_default_search_on_svmguide1(tune, shared_data):
    folder = shared_data / "published"
    report = tune(folder / "svmguide1", "--test", folder / "svmguide1.t")
    assert report["test_accuracy"] >= 0.965
    assert (report["metric"], report["folds"]) == ("balanced_accuracy", 10)
    assert report["best"] in report["cells"]
    assert report["best"]["score"] == pytest.approx(max(cell["score"] for cell in report["cells"]))
    assert "optimistic_score" not in codes(report)


def test_the_flags_give_grid_search_cvs_scores(tune, shared_data):
    path = shared_data / "published" / "heart_scale"
    report = tune(path, *QUICK, "--seed", 5, "--metric", "f1", "--scale", "range", "--tol", 1e-6)
    points, labels = load_svmlight_file(path)
    peer = GridSearchCV(
        make_pipeline(MinMaxScaler((-1, 1)), SVC(tol=1e-6)),
        {"svc__C": [1, 10], "svc__gamma": [0.1, 1]},
        scoring="f1",
        cv=StratifiedKFold(3, shuffle=True, random_state=5),
    ).fit(points.toarray(), labels)
    cells = sorted(report["cells"], key=lambda cell: (cell["C"], cell["gamma"]))
    assert [cell["score"] for cell in cells] == pytest.approx(peer.cv_results_["mean_test_score"])
    assert [report["best"]["C"], report["best"]["gamma"]] == list(peer.best_params_.values())
    assert report["test_accuracy"] is None
    assert report["seconds"] > 0
    assert "optimistic_score" in codes(report)


def test_the_printed_best_can_be_given_to_fit(run, rings):
    status, out, _ = run("tune", rings, *QUICK, "--kernel", "poly", "--degree", "1,2")
    flags = out.splitlines()[0].split()[1:]
    assert (status, flags[-2:]) == (0, ["--degree", "2"])
    fitted = json.loads(run("fit", rings, "--kernel", "poly", *flags, "--json")[1])
    assert fitted["train_accuracy"] > 0.9


def test_nested_scores_and_compared_kernels(tune, run, rings):
    report = tune(rings, *QUICK, "--nested", "--compare-kernels")
    assert 0.8 < report["nested_score"] <= 1
    ranking = [entry["name"] for entry in report["kernels"]]
    assert ranking.index("rbf") < min(map(ranking.index, ("linear", "logistic", "guess")))
    assert "(baseline)" in run("tune", rings, *QUICK, "--compare-kernels")[1]


def test_a_group_column_stops_twins_from_flattering_the_score(tune, save):
    rng = np.random.default_rng(0)
    people = [(f"p{i}", *rng.normal(size=2).round(3), "ab"[i % 2]) for i in range(40)]
    path = save(people * 4, "person,x,z,class")
    grid = ("--C", 100, "--gamma", 100, "--folds", 4)
    assert tune(path, *grid, "--ignore", "person", "--group", "none")["best"]["score"] > 0.9
    assert tune(path, *grid, "--ignore", "person")["best"]["score"] < 0.65
    grouped = tune(path, *grid, "--group", "person")
    assert grouped["best"]["score"] < 0.65
    assert "no_better_than_guessing" in codes(grouped)


def test_the_positive_class_is_the_models_where_a_class_weighs_nothing(tune, save):
    path = save((i % 3 * 5 + i / 100, "abc"[i % 3]) for i in range(60))
    report = tune(path, *QUICK, "--class-weight", "a=0", "--metric", "roc_auc", "--test", path)
    assert report["test_score"] == 1


def test_a_class_of_one_row_is_named_and_there_is_no_winner(run, save):
    path = save(zip([0, 1, 2, 3, 4, 9], "000001", strict=True))
    status, out, err = run("tune", path, "--folds", 3, "--json")
    assert (status, json.loads(out)["best"]) == (1, None)
    (line,) = err.splitlines()
    assert "'1' has only 1 row" in line


def test_a_grid_that_only_guesses_says_what_to_try(run, save):
    path = save(zip([0, 1, 2, 3, 4, 5, 10, 11, 12], "000000111", strict=True))
    grid = ("--C", "0.01,0.1,1", "--gamma", 0.003, "--folds", 3, "--scale", "none", "--no-refine")
    out = run("tune", path, *grid)[1]
    assert "no better than always guessing '0'" in out
    assert "Try a wider range in --C" in out


@pytest.mark.parametrize(
    "wrong",
    ["--C 1,x", "--C 0", "--C inf", "--C nan", "--C scale", "--gamma 1,", "--degree 0", "--folds 1",
     "--seed -1", "--metric best", "--save-grid grid.txt", "--budget 3"],
)  # fmt: skip
def test_wrong_usage(run, rings, wrong):
    assert run("tune", rings, *wrong.split())[:2] == (2, "")


def test_input_that_cannot_be_used_gets_one_line(run, rings, tmp_path):
    before = rings.read_bytes()
    for wrong, cause in (
        (("--group", "nobody"), "no column 'nobody'"),
        (("--group", "class"), "cannot also be the group"),
        (("--dask", ""), "address is empty"),
        (("--save-grid", rings), "is an input"),
        (("--save-grid", tmp_path / "absent" / "grid.csv"), "no folder"),
    ):
        status, out, err = run("tune", rings, *wrong)
        assert (status, out, len(err.splitlines())) == (1, "", 1)
        assert cause in err
    assert rings.read_bytes() == before


def test_the_grid_as_csv_and_as_pictures_with_no_display(rings, tmp_path):
    files = {kind: tmp_path / f"grid.{kind}" for kind in ("csv", "png", "svg", "pdf")}
    unset = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    done = subprocess.run(
        [*TUNE, rings, *QUICK, "--json", *(f"--save-grid={path}" for path in files.values())],
        env={name: value for name, value in os.environ.items() if name not in unset},
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert (done.returncode, done.stderr) == (0, "")
    rows = list(csv.DictReader(files["csv"].read_text().splitlines()))
    cells = json.loads(done.stdout)["cells"]
    assert [float(row["score"]) for row in rows] == [cell["score"] for cell in cells]
    image = QImage(str(files["png"]))
    centres = [(image.width() * x // 3, image.height() * y // 3) for x in (1, 2) for y in (1, 2)]
    assert "#fde725" in {image.pixelColor(x + 40, y + 40).name() for x, y in centres}
    assert "balanced accuracy" in "".join(ElementTree.parse(files["svg"]).getroot().itertext())
    assert files["pdf"].read_bytes().startswith(b"%PDF")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_gets_a_bar_and_ctrl_c_keeps_the_finished_cells(rings, tmp_path):
    import pty

    screen, terminal = pty.openpty()
    gammas = ",".join(f"{gamma:.5f}" for gamma in np.geomspace(0.01, 10, 400))
    grid = tmp_path / "grid.csv"
    with subprocess.Popen(
        [*TUNE, rings, "--gamma", gammas, "--folds", "30", "--save-grid", grid],
        stdout=subprocess.PIPE,
        stderr=terminal,
        env=os.environ | {"TERM": "xterm"},
        # A shell's background job inherits an ignored Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        os.close(terminal)
        shown = b""
        while not re.search(rb" [1-9]\d?%", shown):
            shown += os.read(screen, 4096)
        process.send_signal(signal.SIGINT)
        with contextlib.suppress(OSError):  # how a terminal ends on Linux
            while more := os.read(screen, 4096):
                shown += more
        assert (process.wait(300), process.stdout.read()) == (130, b"")
    os.close(screen)
    assert b"Best so far" in shown
    assert b"Traceback" not in shown
    assert 1 < len(grid.read_text().splitlines()) < 2400


def test_fit_gives_its_diagnosis_with_flags_to_try(run, save):
    rng = np.random.default_rng(0)
    rows = [
        (*rng.normal(size=2) * [1, 900], i % 2 * 9 + rng.random(), "ab"[i % 2]) for i in range(80)
    ]
    out = run("fit", save(rows, "x,pay,paid back,class"), "--scale", "none")[1]
    assert "Try --scale standard." in out
    assert f"Try --ignore {shell_words('paid back')}." in out


def test_lists_are_the_axes_of_another_model_and_single_values_stay_fixed(tune, run, rings):
    quick = ("--model", "tree", "--folds", 3, "--no-refine")
    own = tune(rings, *quick, "--set", "min_samples_leaf=3")
    assert {cell["min_samples_leaf"] for cell in own["cells"]} == {3}
    assert len({cell["max_depth"] for cell in own["cells"]}) == 8
    lists = ("--set", "max_depth=1,none", "--set", "criterion=gini,entropy")
    report, usual = tune(rings, *quick, *lists), tune(rings, *QUICK)
    assert {(c["max_depth"], c["min_samples_leaf"], c["criterion"]) for c in report["cells"]} == {
        (depth, 1, criterion) for depth in (1, None) for criterion in ("gini", "entropy")
    }
    assert report.keys() == usual.keys()
    assert list(report["best"])[3:] == list(usual["best"])[3:]
    assert (report["model"], report["best"]["support_vectors"]) == ("tree", None)
    flags = run("tune", rings, *quick, *lists)[1].splitlines()[0].split()[1:]
    assert flags[:4] == ["--model", "tree", "--set", "max_depth=none"]
    fitted = parse_arguments(["fit", str(rings), *flags]).recipe.values
    assert list(report["best"].items())[:3] == [(k, fitted[k]) for k in list(report["best"])[:3]]


def test_set_gives_the_svm_what_its_flags_do(tune, rings):
    lists = ("--set", "C=1,10", "--set", "gamma=0.1,1", *QUICK[4:])
    assert tune(rings, *lists)["cells"] == tune(rings, *QUICK)["cells"]


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        ("--set n_neighbors=1,2.5", "whole number"),
        ("--set n_neighbors=0,3", "from 1 to"),
        ("--set depth=1,2", "no setting named 'depth'"),
        ("--gamma 1,2", "no setting named 'gamma'"),
        ("--set threshold=0,1", "cannot try 'threshold'"),
        ("--compare-kernels", "for the SVM"),
        ("--preset libsvm", "no preset"),
    ],
)
def test_wrong_usage_with_another_model(run, rings, wrong, cause):
    status, _, err = run("tune", rings, "--model", "knn", *wrong.split())
    assert (status, cause in err) == (2, True)


def test_dropped_cells_are_marked_in_every_output(tune, run, save, tmp_path, monkeypatch):
    monkeypatch.setattr(dropping, "LARGE_ROWS", 200)
    table = save((round(x**1.5, 3), "ab"[x >= 100]) for x in range(200))
    asked = (table, "--C", "1,10", "--gamma", "1,1e7,1e8,1e9", "--no-refine")
    report = tune(*asked, "--save-grid", tmp_path / "cells.csv")
    dropped = [cell for cell in report["cells"] if cell["dropped"]]
    assert {cell["gamma"] for cell in dropped} == {1e8, 1e9}
    assert {(c["score"], c["train_score"], c["part_score"]) for c in dropped} == {(None, None, 0.5)}
    rows = csv.DictReader((tmp_path / "cells.csv").read_text().splitlines())
    assert [row["score"] for row in rows if row["dropped"] == "True"] == [""] * 4
    assert ", 4 dropped" in run("tune", *asked)[1]
    assert all(cell["score"] for cell in tune(*asked, "--no-drop")["cells"])
