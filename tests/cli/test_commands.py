import json
import subprocess
import sys
from pathlib import Path

import pytest
from sklearn.datasets import load_svmlight_file
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC

from svmstudio.cli import main

TABLE = "id,x,region,w,class\n" + "".join(
    f"{i},{i % 2 * 3 + i * 0.01:.2f},{['EU', 'NA', 'EU'][i % 3]},{1 + i % 4},{'ab'[i % 2]}\n"
    for i in range(40)
)


@pytest.fixture
def saved(tmp_path):
    def save(text=TABLE, name="table.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return save


@pytest.fixture
def run(capsys):
    def run(*arguments):
        return main(list(map(str, arguments))), *capsys.readouterr()

    return run


@pytest.fixture
def report(run):
    def report(*arguments):
        status, out, err = run(*arguments, "--json")
        assert (status, err) == (0, "")
        return json.loads(out)

    return report


@pytest.mark.parametrize(
    ("scale", "C", "gamma", "right"),
    [("none", 1, 0.25, 2677), ("range", 2, 2, 3875)],
)
def test_the_practical_guides_accuracies(report, shared_data, scale, C, gamma, right):
    folder = shared_data / "published"
    options = ("--scale", scale, "--C", C, "--gamma", gamma, "--test", folder / "svmguide1.t")
    assert report("fit", folder / "svmguide1", *options)["test_accuracy"] == right / 4000


def test_the_guides_third_accuracy_hangs_on_one_row_within_the_tolerance(report, shared_data):
    """The guide prints 3,846. At the optimum one of those rows is wrong, by f = 0.0002."""
    train, test = (shared_data / "published" / name for name in ("svmguide1", "svmguide1.t"))
    (X, y), (X_test, y_test) = load_svmlight_file(train), load_svmlight_file(test)
    converged = make_pipeline(MinMaxScaler((-1, 1)), SVC(gamma=0.25, tol=1e-7)).fit(X.toarray(), y)
    margins = converged.decision_function(X_test.toarray()) * (2 * y_test - 1)
    surely_right, possibly_right = (margins > 1e-3).sum(), (margins > -1e-3).sum()
    assert (surely_right, possibly_right) == (3845, 3846)

    def right(*tolerance):
        options = ("--scale", "range", "--gamma", 0.25, "--test", test, *tolerance)
        return round(report("fit", train, *options)["test_accuracy"] * 4000)

    assert surely_right <= right() <= possibly_right
    assert right("--tol", 1e-7) == (margins > 0).sum()


def test_heart_scale(report, shared_data):
    found = report("fit", shared_data / "published/heart_scale", "--scale=none", "--gamma", 1 / 13)
    assert (found["status"], found["support_vectors"]) == ("optimal", 132)
    assert found["objective"] == pytest.approx(100.8773, rel=1e-3)
    assert found["train_accuracy"] == pytest.approx(234 / 270)
    assert found["test_accuracy"] is None
    assert 0 <= found["duality_gap"] < 1e-3


def test_inspect(report, saved):
    found = report("inspect", saved())
    assert (found["rows"], found["target"], found["missing_cells"]) == (40, "class", 0)
    assert found["classes"] == {"a": 20, "b": 20}
    assert [(c["name"], c["kind"], c["used"]) for c in found["columns"][:3]] == [
        ("id", "number", False),
        ("x", "number", True),
        ("region", "category", True),
    ]
    assert {"na_kept", "id_columns", "label_leak"} == {n["code"] for n in found["notices"]}


def test_reading_overrides(report, saved):
    flags = "--target 3 --use id --ignore x --weight w --kind id=category --missing b"
    found = report("inspect", saved(), *flags.split(), "--not-missing", "NA")
    roles = [column["role"] for column in found["columns"]]
    assert roles == ["feature", "ignored", "label", "weight", "feature"]
    assert (found["columns"][0]["kind"], found["missing_cells"]) == ("category", 20)
    flags = "--separator comma --no-header --skip-lines 11 --encoding cp1252 --decimal ."
    found = report("inspect", saved(), *flags.split(), "--input-format", "delimited")
    assert (found["rows"], found["read_as"]["encoding"]) == (30, "cp1252")


@pytest.mark.parametrize(
    "flags",
    [
        "--kernel poly --degree 2 --coef0 1 --tol 1e-5",
        "--kernel linear --C inf",
        "--kernel rbf(gamma=2)+0.5*linear --probability",
        "--loss squared_hinge --class-weight a=2,b=1",
        "--loss logistic --class-weight balanced --multiclass ova",
        "--budget 1 --scale range",
    ],
)
def test_model_options_reach_the_fit(report, saved, flags):
    found = report("fit", saved(), "--test", saved(), *flags.split())
    assert (found["status"], found["test_accuracy"]) == ("optimal", 1)
    assert found["objective"] != report("fit", saved())["objective"]


def test_reports_for_people(run, saved):
    assert "test accuracy           100.000%" in run("fit", saved(), "--test", saved())[1]
    out = run("inspect", saved(TABLE.replace("region", "re\x07gion")))[1]
    assert "a (20), b (20)" in out
    assert "re\\x07gion" in out


def test_a_class_that_is_never_found_is_pointed_out(run, saved):
    path = saved("x,class\n" + "".join(f"{i % 47}.5,{int(i % 17 == 0)}\n" for i in range(300)))
    for test in ([], ["--test", path]):
        assert run("fit", path, *test)[1].count("Try --class-weight balanced") == 1


@pytest.mark.parametrize(
    ("text", "flags", "cause"),
    [
        ("", "", "empty"),
        (TABLE, "--target absent", "no column 'absent'"),
        (TABLE, "--ignore absent", "no column 'absent'"),
        (TABLE, "--test absent.csv", "Test file: Cannot read"),
        (TABLE, "--class-weight z=2", "'z'"),
        (TABLE.replace(",b", ",a"), "", "one class"),
        ("x,y\n1,0\n1,1\n2,1\n", "--C inf", "with the other label. Try --C 1."),
        ("x,y\n1.5,2.5\n2.5,3.5\n3.5,0.1\n", "", "--target"),
    ],
    ids=lambda value: value[:20],
)
def test_unusable_input_gives_one_line_and_status_1(run, saved, text, flags, cause):
    status, out, err = run("fit", saved(text), *flags.split())
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert cause in err


def test_json_gives_the_status_of_a_problem_with_no_solution(run, saved):
    status, out, _ = run("fit", saved("x,y\n1,0\n1,1\n2,1\n"), "--C", "inf", "--json")
    assert (status, json.loads(out)["status"]) == (1, "not_separable")


@pytest.mark.parametrize(
    "flags",
    [
        "--C 0",
        "--C 1 --budget 1",
        "--gamma wide",
        "--kernel rfb",
        "--kind x",
        "--encoding rot13",
        "--js",
    ],
)
def test_wrong_usage_gives_status_2(run, saved, flags):
    assert run("fit", saved(), *flags.split())[0] == 2


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="it needs a device that is always full")
@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_output_to_a_full_disk_is_one_clear_line(saved, flags):
    command = [sys.executable, "-m", "svmstudio", "inspect", saved(), *flags]
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    assert done.returncode == 1
    assert done.stderr == "svmstudio: Cannot write the output: No space left on device.\n"


def test_predict_runs_with_no_console(run, saved, tmp_path, monkeypatch):
    assert run("fit", saved(), "-o", tmp_path / "model")[0] == 0
    monkeypatch.setattr(sys, "stdout", None)
    assert main(["predict", str(tmp_path / "model"), str(saved())]) == 0


def test_inspect_as_a_module_loads_neither_qt_nor_numba(saved):
    command = [sys.executable, "-X", "importtime", "-m", "svmstudio", "inspect", saved()]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "class" in done.stdout
    assert not any(heavy in done.stderr for heavy in ("PySide6", "numba", "sklearn"))


@pytest.mark.parametrize(
    ("command", "options", "ignored"),
    [
        ("fit", "--kernel linear --gamma 2 --degree 2 --coef0 0", "gamma degree coef0"),
        ("fit", "--gamma 2 --degree 2", "degree"),
        ("fit", "--kernel rbf(gamma=3) --gamma 2", "gamma"),
        ("fit", "--kernel poly --gamma 2 --degree 2 --coef0 1 --threshold 1", ""),
        ("fit", "--kernel linear", ""),
        ("fit", "--target w --threshold 1", "threshold"),
        ("tune", "--kernel linear --C 1 --gamma 1,2 --no-refine", "gamma"),
        ("tune", "--C 1 --gamma 1,2 --degree 2,3 --no-refine", "degree"),
    ],
)
def test_an_option_that_changes_nothing_is_named(report, saved, command, options, ignored):
    notices = report(command, saved(), *options.split())["notices"]
    named = [n["message"].split()[0] for n in notices if n["code"] == "option_ignored"]
    assert named == [f"--{name}" for name in ignored.split()]


def test_inspects_totals_are_the_sums_of_its_columns(run, report, saved):
    path = saved(TABLE.replace("0,0.00", "0,oops", 1).replace("3.01", "").replace("3.03", "?"))
    found = report("inspect", path)
    assert (found["missing_cells"], found["unreadable_cells"]) == (2, 1)
    assert [sum(c[gap] for c in found["columns"]) for gap in ("missing", "unreadable")] == [2, 1]
    lines = [line.split() for line in run("inspect", path)[1].splitlines()]
    assert ["unreadable", "cells", "1"] in lines
    assert ["2", "x", "number", "feature", "2", "1"] in lines


def test_reports_name_the_files_written_and_the_class_measured(run, saved, tmp_path):
    model, rows = tmp_path / "m.json", tmp_path / "p.csv"
    assert f"wrote {model}" in " ".join(run("fit", saved(), "--output", model)[1].split())
    said = " ".join(run("predict", model, saved(), "--output", rows)[1].split())
    assert f"wrote {rows}" in said
    assert "recall for 'b' 100.000%" in said


def test_a_project_is_told_from_a_table_and_a_model(run, saved):
    project = Path(__file__).parents[1] / "session" / "projects" / "version-1.svmstudio"
    status, _, error = run("fit", project)
    assert (status, "is a project, not a table" in error) == (1, True)
    status, _, error = run("predict", project, saved())
    assert (status, "Export ▸ Save the model" in error) == (1, True)


def test_a_misspelt_command_gets_a_suggestion(run, saved):
    status, _, error = run("predcit", "model.json", saved())
    assert (status, "Did you mean predict?" in error) == (2, True)
