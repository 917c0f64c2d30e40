"""The Why page, against scikit-learn's scores."""

from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from sklearn.svm import SVC

from svmstudio.aids.why.settings import WhyChoices
from svmstudio.analysis.validation import TestRows as OtherRows
from svmstudio.core.tasks import Task
from svmstudio.data.read.files import read_file
from svmstudio.data.read.options import ReadOptions
from svmstudio.gui.figures.formats import Page
from svmstudio.learners.registry import LEARNERS
from svmstudio.session.document import from_table
from svmstudio.session.project.file import read_project

NUMBERS = np.random.default_rng(0).normal(size=(40, 24)).round(2)
KINDS = np.arange(40) % 3 == 0
LABELS = NUMBERS[:, 0] + KINDS > 0.3
POINTS = np.c_[KINDS, ~KINDS, NUMBERS]


def cells(labels):
    lines = [["kind", "<b>size", *(f"n{at}" for at in range(23)), "class"]]
    lines += [["qp"[k], *x, y] for k, x, y in zip(KINDS.tolist(), NUMBERS, labels, strict=True)]
    return "\n".join(",".join(map(str, line)) for line in lines)


def score(point):
    return SVC(gamma=0.05, tol=1e-8).fit(POINTS, LABELS).decision_function([point])[0]


def view(user, name):
    page = user.window.drawer.page("Why")
    user.press(page.buttons[name])
    user.settle()
    return page.view


def select(user, row_id):
    user.workspace.editor.select(np.array([row_id]))
    user.settle()


def click(user, picture, x, y):
    picture.grab()
    QTest.mouseClick(picture, Qt.MouseButton.LeftButton, pos=QPoint(x, y))
    user.settle()


@pytest.fixture
def row(user):
    user.paste(cells(np.where(LABELS, "yes", "no")))
    user.workspace.editor.edit_recipe({"scale": "none", "gamma": 0.05, "tol": 1e-8}, "set up")
    user.keys("Ctrl+J")
    return view(user, "row")


def test_a_what_if_takes_a_date_only_if_its_order_is_clear(user, tmp_path):
    rows = (f"2024-{n % 12 + 1:02}-{n // 2 + 1:02},{n % 7},{n % 12 > 5}" for n in range(40))
    (path := tmp_path / "sales.csv").write_text("\n".join(["sold,x,class", *rows]))
    table = read_file(path, ReadOptions(roles={"sold": "feature"}))
    user.workspace.editor.open(from_table(table, path.name))
    user.keys("Ctrl+J")
    row = view(user, "row")
    select(user, 6)
    user.choose(row.column, "sold")
    user.settle()
    for typed in ("31/01/2024", "1/31/24", "02/03/2024"):
        user.type(row.what_if.field, typed)
        user.settle()
        assert row.what_if.field.text() == "2024-01-31"
    assert "the day or the month first" in user.workspace.events.remarks[0].message


def test_a_what_if_moves_the_score_and_is_saved_but_leaves_the_data(user, row, tmp_path):
    document = user.workspace.editor.document
    select(user, 6)
    shown = row.worker.result
    assert shown.words.heading.startswith("Row 7 is predicted")
    assert shown.score == pytest.approx(score(POINTS[6]), abs=1e-5)
    assert sum(s.value for s in shown.steps) == pytest.approx(shown.score - shown.explainer.base)
    assert {step.column: step.cell for step in shown.steps}["kind"] == "p"
    click(user, row.picture, 200, 45)
    assert row.chosen.column in {step.column for step in shown.steps[:2]}
    user.choose(row.column, "<b>size")
    user.settle()
    user.type(row.what_if.field, "-2,5")
    user.settle()
    user.type(row.what_if.field, "nan")
    assert "'nan' is not a number" in user.workspace.events.remarks[0].message
    user.choose(row.column, "kind")
    user.settle()
    user.choose(row.what_if.level, "q")
    user.settle()
    assert row.worker.result.score == pytest.approx(score([0, 1, -2.5, *POINTS[6, 3:]]), abs=1e-5)
    assert "q (was p)" in [step.cell for step in row.worker.result.steps[:2]]
    assert user.workspace.editor.document is document
    user.keys("Ctrl+S")
    user.name_file(tmp_path / "mine")
    saved = read_project(tmp_path / "mine.svmstudio").aids
    assert (saved.page, saved[WhyChoices]) == ("Why", row.chosen)
    user.type(row.number, "9")
    user.settle()
    assert user.workspace.editor.selection.tolist() == [8]
    assert row.worker.result.score == pytest.approx(score(POINTS[8]), abs=1e-5)
    select(user, 6)
    user.press(row.what_if.reset)
    user.settle()
    assert row.worker.result.score == shown.score


def test_a_value_that_overflows_can_be_taken_back(user, row):
    user.workspace.editor.edit_recipe({"kernel": "poly", "degree": 5}, "change the kernel")
    user.settle()
    user.choose(row.column, "n0")
    user.type(row.what_if.field, "1e90")
    user.settle()
    assert row.notes.words.body.startswith("The model has no score for the values tried.")
    user.press(row.what_if.reset)
    user.settle()
    assert row.notes.words.body.startswith("Score")


def test_a_row_of_the_test_file_has_its_own_reasons(user, row):
    editor = user.workspace.editor
    other = editor.dataset.take(np.arange(20, 30))
    editor.edit(editor.document.with_validation(test=OtherRows("other", table=other)), "test")
    user.window.evaluating.select(np.array([25]), second_file=True)
    user.settle()
    assert row.worker.result.row.title == "Test row 26"
    assert row.worker.result.score == pytest.approx(score(POINTS[25]), abs=1e-5)


def test_all_rows_lead_to_a_column_and_each_chart_exports(user, row):
    select(user, 3)
    own = {step.column: step.value for step in row.worker.result.steps}
    rows = view(user, "rows")
    shown = rows.worker.result
    assert (shown.done, shown.lines[0].column) == (40, "<b>size")
    assert shown.lines[0].values[shown.row_ids == 3] == pytest.approx(own["<b>size"])
    click(user, rows.picture, 20, 32)
    curves = user.window.drawer.page("Why").view.worker.result
    assert curves.tried.name == "<b>size"
    lowest = [*POINTS[3, :2], NUMBERS[:, 0].min(), *POINTS[3, 3:]]
    assert curves.row.scores[0] == pytest.approx(score(lowest), abs=1e-5)
    figures, texts = user.window.exports.figures(), {}
    for title in ("Contributions for a row", "Contributions by column", "Partial dependence"):
        root = ElementTree.fromstring(figures[title](Page(".svg", 700, 400))(Task()))
        texts[title] = " ".join(text.text for text in root.findall(".//{*}text"))
        assert "<b>size" in texts[title]
        assert "training rows" in texts[title]
    assert "the other " in texts["Contributions for a row"]
    user.workspace.editor.edit_recipe({"C": 2.0}, "change the cost")
    assert not figures.keys() & user.window.exports.figures().keys() & texts.keys()


def test_a_click_on_a_dot_selects_its_row_and_fewer_rows_are_a_sample(user, row):
    rows = view(user, "rows")
    every = rows.worker.result
    rows.adjust(rows=10)
    user.settle()
    few = rows.worker.result
    assert rows.notes.words.heading == "10 of 40 rows, at random"
    assert few.row_ids.tolist() == every.row_ids[:10].tolist()
    for x in range(rows.picture.width() - 60, 100, -6):  # leftwards along the first line
        click(user, rows.picture, x, 33)
        if len(user.workspace.editor.selection):
            break
    assert user.workspace.editor.selection == few.row_ids[few.lines[0].values.argmax()]
    assert row.isVisible()


def test_of_three_classes_the_predicted_one_is_explained_for_any_classifier(user):
    user.paste(cells(np.array(list("abc"))[np.digitize(NUMBERS[:, 0], [-0.4, 0.4])]))
    user.workspace.editor.choose_learner(LEARNERS["tree"])
    user.keys("Ctrl+J")
    row = view(user, "row")
    select(user, int(NUMBERS[:, 0].argmax()))
    shown = row.worker.result
    assert (shown.explainer.score_words, shown.score) == ("share of votes for 'c'", 1.0)
    assert shown.steps[0].value == pytest.approx(1 - np.mean(NUMBERS[:, 0] >= 0.4))
    assert shown.words.aside.startswith("Sampled")
    user.choose(row.explained, "a")
    user.settle()
    assert row.worker.result.score == 0.0
    for name in ("row", "rows", "column"):
        view(user, name).picture.grab()
    user.settle()
    assert user.workspace.events.failure is None
