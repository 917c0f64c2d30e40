import csv
import re
import shlex
import subprocess
import sys
import threading
from dataclasses import replace
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtTest import QTest

from svmstudio import load_model
from svmstudio.analysis.search import Plan
from svmstudio.cli import main
from svmstudio.core.tasks import Task
from svmstudio.gui.figures import formats
from svmstudio.gui.widgets.theme import DARK
from svmstudio.learners.learner import Status
from svmstudio.learners.registry import LEARNERS
from svmstudio.learners.scikit.tree import Tree
from svmstudio.session.fitting import live

SCRIPT = "<script>x</script>"


@pytest.fixture
def table(user, tmp_path):
    dice = np.random.default_rng(0)
    rows = [
        [round(dice.normal(i % 2 * 2), 3), round(dice.normal(), 3), "uv"[i % 3 == 0], label]
        for i, label in enumerate([SCRIPT, "=1+1"] * 25)
    ]
    path = tmp_path / "table.csv"
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([[f'"a"{SCRIPT}', "@b", "kind", "class"], *rows])
    user.workspace.opening.open_file(path)
    user.settle()
    assert len(user.workspace.editor.dataset) == 50
    return path


def pick(user, title):
    menu = user.window.export_menu
    (action,) = (each for each in menu.actions() if title in each.text().replace("&", ""))
    menu.popup(QPoint())
    QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(action).center())
    user.let_it_follow()


def export(user, title, path):
    pick(user, title)
    user.name_file(path)


def records(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def told(dialog):
    return " ".join(strip.message.text() for strip in dialog.notices.strips)


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text, self.pictures = set(), "", {}
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        if tag == "img":
            self.pictures[dict(attributes)["alt"]] = dict(attributes)["src"]

    def handle_data(self, data):
        self.text += f"{data}|"


def test_every_plot_becomes_vectors_on_white_and_a_png_of_the_chosen_size(user, table, tmp_path):
    work = user.workspace
    user.window.appearance.choose(DARK)
    work.editor.edit_recipe({"probability": True}, "calibrate")
    work.tuning.plan = Plan({"C": (0.1, 1.0), "gamma": (0.1, 1.0)}, refine=False)
    evaluating = user.window.evaluating
    steps = work.followups.trace_learning, evaluating.start, evaluating.measure_importances
    for step in (work.tuning.start, *steps):
        step()
        user.settle()
    pick(user, "Figure")
    dialog = user.window.exports.figure_dialog
    titles = [dialog.plot.itemText(index) for index in range(dialog.plot.count())]
    assert len(titles) == 13
    for place, title in enumerate(titles):
        dialog.plot.setFocus()
        if place:
            QTest.keyClick(dialog.plot, Qt.Key.Key_Down)
        user.press(dialog.save[".svg"])
        user.name_file(tmp_path / f"{place}.svg")
        root = ElementTree.parse(tmp_path / f"{place}.svg").getroot()
        tags = {element.tag.partition("}")[2] for element in root.iter()}
        assert "text" in tags, title
        assert "SVM, " in "".join(text.text for text in root.findall(".//{*}text")), title
        assert not tags & {"image", "script"}, title
        # Many viewers ignore this, and would scale the line's width with the axes.
        stroked = [part for g in root.iter() if g.get("stroke", "none") != "none" for part in g]
        effects = {part.get("vector-effect") for part in stroked if part.get("stroke") is None}
        assert "non-scaling-stroke" not in effects, title
        assert DARK.canvas not in {element.get("fill") for element in root.iter()}, title
    user.type(dialog.across, "500")
    user.press(dialog.save[".png"])
    user.name_file(tmp_path / "f")
    assert QImage(str(tmp_path / "f.png")).size().toTuple() == (1000, 1200)
    assert user.window.appearance.theme is DARK
    dialog.accept()
    user.activate()
    work.editor.edit_recipe({"kernel": "linear"}, "change the kernel")
    assert list(user.window.exports.figures()) == titles[:1]


def test_a_charts_key_lies_below_its_plot(user):
    user.workspace.tuning.plan = Plan({"C": (0.1, 1.0), "gamma": (0.1, 1.0)}, refine=False)
    for step in (user.workspace.tuning.start, user.window.evaluating.start):
        step()
        user.settle()
    figures = user.window.exports.figures()
    for title, entry, axis in (
        ("Scores along γ", "validation", "γ ("),
        ("ROC curve", "Guessing", "False-positive rate"),
    ):
        drawing = ElementTree.fromstring(figures[title](formats.Page(".svg"))(Task()))
        heights = {
            text.text.strip(): float(group.get("transform").strip(")").split(",")[-1])
            for group in drawing.iterfind(".//{*}g")
            for text in group.iterfind("{*}text")
        }
        (axis_height,) = (height for text, height in heights.items() if text.startswith(axis))
        assert axis_height < heights[entry] < formats.Page.height, title


def test_a_dialog_always_opens_in_the_middle_of_the_window(user):
    dialog, places = user.window.exports.model_dialog, []
    user.window.setGeometry(10, 10, 780, 700)
    for _ in range(3):
        dialog.open()
        places.append(dialog.pos())
        dialog.move(dialog.pos() + QPoint(0, 20))  # as a window manager does
        dialog.accept()
    assert places[0] == places[1] == places[2]
    assert (places[0] + dialog.rect().center()) == user.window.frameGeometry().center()


def test_the_picture_goes_to_the_clipboard(user):
    user.keys("Ctrl+Shift+C")
    user.settle()
    assert QGuiApplication.clipboard().image().size().toTuple() == (1600, 1200)
    QGuiApplication.clipboard().clear()


def test_points_and_alphas_are_exact_and_harmless(user, table, tmp_path):
    export(user, "Points as CSV", tmp_path / "points")
    points = records(tmp_path / "points.csv")
    assert [float(row["'@b"]) for row in points] == list(
        user.workspace.editor.dataset.column("@b").values
    )
    assert {row["class"] for row in points} == {SCRIPT, "'=1+1"}
    user.window.evaluating.hold_out(0.2)
    fit = user.settle()
    export(user, "Results by row", tmp_path / "alpha")
    rows = records(tmp_path / "alpha.csv")
    assert [row["alpha"] == "" for row in rows] == user.workspace.editor.document.held_out.tolist()
    assert [float(row["alpha"] or 0) for row in rows] == fit.alpha.tolist()


def test_an_export_never_replaces_the_open_table(user, table):
    before, exporting = table.read_bytes(), user.window.exporting
    exporting.when_ready(lambda: exporting.write(table, lambda task: b"other"))
    user.settle()
    assert "which is an input" in user.messages
    assert table.read_bytes() == before


@pytest.mark.usefixtures("few_rivals")
def test_the_report_stands_alone_and_keeps_text_as_text(user, table, tmp_path):
    export(user, "Report", tmp_path / "report")
    page = Page(tmp_path / "report.html")
    assert user.workspace.scores.of(user.workspace.editor.recipe).sentences in page.text
    assert not page.tags & {"script", "link"}
    assert all(source.startswith("data:image/png") for source in page.pictures.values())
    assert {"Points and boundary", "Confusion matrix", "ROC curve"} <= page.pictures.keys()
    assert f'"a"{SCRIPT}|number|' in page.text
    assert f"Support vectors|{user.workspace.slot.fit.support_count}|" in page.text
    assert "all 50 rows in 10 folds" in page.text
    assert "stopped early" not in page.text


@pytest.mark.usefixtures("few_rivals")
def test_the_reports_command_gives_its_figures(user, table, tmp_path, monkeypatch):
    def scores():
        return Page(tmp_path / "report.html").text.split("Scores")[1].split("Leaderboard")[0]

    editor = user.workspace.editor
    editor.edit_validation({"folds": 2, "seed": 3, "positive": SCRIPT}, "choose")
    editor.edit_recipe({"threshold": "cost:3", "C": 2.0, "features": ("@b", "kind")}, "choose")
    user.window.evaluating.hold_out(0.3)
    user.settle()
    export(user, "Report", tmp_path / "report")
    text, first = Page(tmp_path / "report.html").text, scores()
    assert "a miss that costs 3 false alarms" in first
    (tmp_path / "report.html").unlink()
    monkeypatch.chdir(tmp_path)
    assert main(shlex.split(re.search("svmstudio (evaluate .*report.html)", text)[1])) == 0
    assert scores() == first


@pytest.mark.usefixtures("few_rivals")
def test_a_fit_that_stopped_early_is_marked(user, tmp_path, monkeypatch):
    real = live.fit_model
    stopped = Status.stopped_early
    monkeypatch.setattr(live, "fit_model", lambda *a, **k: replace(real(*a, **k), status=stopped))
    user.workspace.editor.edit_recipe({"C": 1e4}, "change C")
    export(user, "Report", tmp_path / "report")
    assert "The fit stopped early" in Page(tmp_path / "report.html").text
    user.keys("Ctrl+E")
    user.press(user.window.exports.figure_dialog.save[".svg"])
    user.name_file(tmp_path / "f")
    assert "The fit stopped early" in (tmp_path / "f.svg").read_text(encoding="utf-8")


def test_a_model_is_saved_only_from_the_final_fit(user, tmp_path, monkeypatch):
    real, gate = live.fit_model, threading.Event()
    monkeypatch.setattr(live, "fit_model", lambda *a, **k: gate.wait(180) and real(*a, **k))
    user.workspace.editor.edit_recipe({"kernel": "linear"}, "change the kernel")
    pick(user, "Save the model")
    user.name_file(path := tmp_path / "model.json", settle=False)
    assert "starts when the fit is final" in user.messages
    assert not path.exists()
    gate.set()
    model = user.settle().model
    assert load_model(path).decision_function(user.points) == pytest.approx(
        model.scores(user.points)
    )
    assert "starts when" not in user.messages


def test_formats_give_their_reason_or_their_verdict(user, tmp_path):
    user.workspace.editor.edit_recipe({"kernel": "laplace"}, "change the kernel")
    user.keys("Ctrl+Shift+E")
    user.settle()
    dialog = user.window.exports.model_dialog
    assert not dialog.formats["libsvm"].isEnabled()
    assert "laplace" in dialog.remarks["libsvm"].text().lower()
    user.press(dialog.formats["python"])
    user.name_file(tmp_path / "model")
    assert "160 rows" in told(dialog)
    assert (tmp_path / "model.py").exists()


def test_another_classifier_is_saved_exported_and_predicts(user, table, tmp_path):
    user.workspace.editor.edit_recipe({"learner": LEARNERS["tree"]()}, "choose the model")
    export(user, "Save the model", tmp_path / "model.json")
    export(user, "Predict", table)
    user.press(user.window.exports.match_preview.open_button)
    user.name_file(tmp_path / "out")
    assert "accuracy 100.0%" in user.messages
    assert len(load_model(tmp_path / "model.json").classes) == 2
    user.keys("Ctrl+Shift+E")
    user.settle()
    dialog = user.window.exports.model_dialog
    assert [name for name, each in dialog.formats.items() if not each.isEnabled()] == ["libsvm"]
    user.press(dialog.formats["onnx"])
    user.name_file(tmp_path / "model")
    assert "Same on all 50 rows" in told(dialog)


def test_predicting_counts_unseen_categories_and_names_a_missing_column(user, table, tmp_path):
    def preview(text):
        (tmp_path / "new.csv").write_text(text)
        export(user, "Predict", tmp_path / "new.csv")
        return user.window.exports.match_preview

    user.press(preview(table.read_text().replace(",v,", ",w,", 2)).open_button)
    user.name_file(tmp_path / "out")
    assert len(records(tmp_path / "out.csv")) == 50
    assert "2 rows with categories unseen" in user.messages
    assert "50 labelled rows: accuracy" in user.messages
    dialog = preview(table.read_text().replace("kind", "sort"))
    assert "'kind'" in dialog.notices.strips[0].message.text()
    assert not dialog.open_button.isEnabled()
    column = dialog.matching.match.names.index("sort")
    assert dialog.sheet.heading_lines(column)[2] == "✗ not used"
    dialog.sheet.choose(column)
    dialog.use.activated.emit(dialog.use.findText("kind  (not found)"))
    user.settle()
    assert dialog.sheet.heading_lines(column) == ("sort", "category", "✓ kind")
    user.press(dialog.open_button)
    user.name_file(tmp_path / "renamed")
    assert records(tmp_path / "renamed.csv")[-1] == records(tmp_path / "out.csv")[-1]


def test_code_is_offered_only_while_it_would_give_this_model(user, table):
    user.workspace.editor.edit_recipe({"kernel": "linear"}, "change the kernel")
    pick(user, "Code and equation")
    user.settle()
    dialog, shown = user.window.exports.code_dialog, []
    for _ in range(3):
        user.press(dialog.copy)
        shown.append(QGuiApplication.clipboard().text())
        QTest.keyClick(dialog.tabs, Qt.Key.Key_Right)
    assert "SVC(" in shown[0]
    assert shown[1].startswith("svmstudio fit")
    assert shown[2].startswith("f = ")
    user.window.evaluating.hold_out(0.2)
    user.settle()
    QTest.keyClick(dialog.tabs, Qt.Key.Key_Left)
    assert not dialog.copy.isEnabled()
    assert "held-out rows" in dialog.remark.text()


def test_opening_the_export_menu_imports_nothing_slow():
    script = "import sys, svmstudio.gui.shell.exports; print(*sys.modules)"
    ended = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert not {"numba", "scipy", "sklearn"} & set(ended.stdout.split())


def test_what_leaves_the_window_tells_of_the_held_out_rows(user, table, tmp_path):
    def codes():
        return {notice.code for notice in user.workspace.events.notices}

    export(user, "Save the model", tmp_path / "all.json")
    assert "rows_held_out" not in codes()
    export(user, "Points", tmp_path / "all.csv")
    assert "added_columns" not in codes()
    user.window.evaluating.hold_out(0.2)
    user.settle()
    export(user, "Save the model", tmp_path / "some.json")
    assert any(
        "not learnt from the 10 held-out" in n.message for n in user.workspace.events.notices
    )
    export(user, "Points", tmp_path / "some.csv")
    assert any("role of 'test_row'" in n.message for n in user.workspace.events.notices)


def test_code_names_the_obstacle_that_other_rows_would_not_remove(user, table):
    user.workspace.editor.edit_recipe({"kernel": "laplace"}, "kernel")
    user.window.evaluating.hold_out(0.2)
    user.settle()
    pick(user, "Code")
    user.settle()
    assert "but not laplace" in user.window.exports.code_dialog.remark.text()
    user.window.exports.code_dialog.accept()


@pytest.mark.usefixtures("few_rivals")
def test_the_report_keeps_the_positive_class_and_names_the_probabilities(user, table, tmp_path):
    user.window.evaluating.choose_positive(SCRIPT)
    user.workspace.editor.edit_recipe({"loss": "logistic"}, "loss")
    export(user, "Report", tmp_path / "r.html")
    text = Page(tmp_path / "r.html").text
    assert f"Positive class: '{SCRIPT}'" in text
    assert "loss|logistic|" in text
    assert "gamma|scale (" in text
    assert "Probabilities|the model's own" in text


def test_the_report_of_another_classifier_has_its_settings_and_scores(user, table, tmp_path):
    user.workspace.editor.edit_recipe({"learner": Tree(max_depth=2)}, "choose the model")
    export(user, "Report", tmp_path / "r.html")
    text = Page(tmp_path / "r.html").text
    assert "Classifier|Decision tree|" in text
    assert "max_depth|2|" in text
    assert "all 50 rows in 10 folds" in text
    assert not any(word in text.lower() for word in ("kernel", "support vector", "margin width"))


def test_the_results_of_a_classifier_without_a_margin_have_no_alpha(user, table, tmp_path):
    user.workspace.editor.edit_recipe({"learner": Tree(max_depth=1)}, "choose the model")
    fit = user.settle()
    export(user, "Results by row", tmp_path / "results")
    rows = records(tmp_path / "results.csv")
    assert "alpha" not in rows[0]
    assert [row["misclassified"] == "yes" for row in rows] == fit.misclassified.tolist()
