"""Every file that a command writes, against a kill and a full disk."""

from pathlib import Path

import pytest

from svmstudio.cli import main
from svmstudio.gui.shell.publish import pages
from svmstudio.session.files.catalogue import shipped_lessons
from tests.storage.interruptions import NO_SPACE, interrupted, on_linux

pytestmark = [on_linux, pytest.mark.usefixtures("qapp", "few_rivals")]
TUNE = "tune rows.csv --C 1,2 --gamma 1,2 --no-refine --folds 2"
# The last file is the one that fails.
FILES = {
    "fit rows.csv -o": "m.json",
    f"{TUNE} -o": "m.json",
    f"{TUNE} --save-grid": "grid.csv",
    f"{TUNE} --seed 1 --save-grid": "grid.png",
    "compare rows.csv --models svm,lda --folds 2 -o": "m.json",
    "evaluate rows.csv --folds 2 --predictions": "p.csv",
    "evaluate rows.csv --folds 2 --report": "report.html",
    "predict model.json rows.csv -o": "p.csv",
    "explain model.json rows.csv -o": "why.csv",
    "export model.json --format python -o": "m.py",
    "export model.json --format sklearn -o": "m.joblib",
    "export model.json --format onnx -o": "m.onnx",
    "export model.json --format libsvm -o": "m.model m.range",
    "plot rows.csv -o": "plot.svg",
    "publish lesson.svmstudio -o": "page.html",
    "mark lesson.svmstudio handed -o": "marks.csv",
}


@pytest.fixture(autouse=True)
def inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(pages, "run_in_process", lambda record, task: ["a step"])  # It is slow.
    rows = (f"{i % 17},{i * i % 11},{'pq'[i % 17 > 8]}\n" for i in range(34))
    Path("rows.csv").write_text("a,b,y\n" + "".join(rows))
    Path("handed").mkdir()
    for name in ("lesson.svmstudio", "handed/student.svmstudio"):
        Path(name).write_bytes(shipped_lessons()[0].read_bytes())
    assert main(["fit", "rows.csv", "-o", "model.json"]) == 0


@pytest.mark.parametrize("command", FILES)
def test_the_earlier_files_survive(command, capsys):
    paths = [*map(Path, FILES[command].split())]
    for path in paths:
        path.write_text("earlier")
    with interrupted(paths[-1]):
        assert main([*command.split(), str(paths[0])]) == 1
    assert f"Cannot write {paths[-1]}: {NO_SPACE}" in capsys.readouterr().err


def test_no_page_of_a_site_is_replaced_unless_all_are(monkeypatch, capsys):
    monkeypatch.setattr(pages, "shipped_lessons", lambda: shipped_lessons()[:2])
    assert main(["publish", "--site", "site"]) == 0
    for path in Path("site").iterdir():
        path.write_text("earlier")
    with interrupted(Path("site", pages.INDEX)):
        assert main(["publish", "--site", "site"]) == 1
    assert NO_SPACE in capsys.readouterr().err


def test_a_site_that_is_given_up_leaves_no_folder(monkeypatch):
    def press_ctrl_c(record, task):
        raise KeyboardInterrupt

    monkeypatch.setattr(pages, "run_in_process", press_ctrl_c)
    assert main(["publish", "--site", "site"]) == 130
    assert not Path("site").exists()
