import csv
from dataclasses import dataclass

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from svmstudio.core.errors import Fix
from svmstudio.learners.registry import LEARNERS
from svmstudio.learners.scikit.base import Unsuitable
from svmstudio.learners.scikit.knn import KNN
from svmstudio.session.pages import comparing

SCRIPT = "<script>x</script>"


@pytest.fixture
def page(user, monkeypatch):
    monkeypatch.setattr(comparing, "LEARNERS", {name: LEARNERS[name] for name in ("svm", "knn")})
    user.keys("Ctrl+K")
    return user.window.drawer.page("Compare")


def run(user, page):
    user.press(page.start)
    user.settle()
    user.wait(lambda: "finished" not in page.verdict.text())
    return [line[0] for line in page.table.lines[1:]]


def click(user, page, name, modifier=Qt.KeyboardModifier.NoModifier):
    table = page.table
    place = table.model().index([row.name for row in table.rows].index(name), 1)
    point = table.visualRect(place).center()
    QTest.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, modifier, point)
    user.let_it_follow()


def export(user, title, path=None):
    menu = user.window.export_menu
    next(each for each in menu.actions() if title in each.text()).trigger()
    user.let_it_follow()
    if path:
        user.name_file(path)


def test_a_row_becomes_the_current_model_until_undo(user, page):
    editor, own = user.workspace.editor, user.workspace.editor.recipe
    assert set(run(user, page)) == {editor.models.names[0], KNN.title, "Always 'A'"}
    click(user, page, KNN.title)
    user.press(page.use)
    assert editor.recipe.learner == KNN()
    assert [(entry.recipe, entry.shown) for entry in editor.models] == [
        (own, False),
        (editor.recipe, True),
    ]
    assert not user.window.comparing.stale
    editor.undo()
    assert [entry.recipe for entry in editor.models] == [own]


def test_a_failed_row_is_used_with_its_remedy(user, page, monkeypatch):
    def refuse(self, training, options, task):
        raise Unsuitable("It will not do.", Fix("Ask fewer", {"n_neighbors": 2}))

    with monkeypatch.context() as patch:
        patch.setattr(KNN, "learn", refuse)
        run(user, page)
    assert "It will not do. Remedy: Ask fewer." in page.table.lines[2]
    click(user, page, KNN.title)
    assert page.use.text() == "Use with its remedy"
    user.press(page.use)
    assert user.workspace.editor.recipe.learner == KNN(n_neighbors=2)


def test_listed_models_keep_their_settings_while_the_others_are_tuned(user, page):
    editor = user.workspace.editor
    editor.add_model(editor.recipe.changed(learner=KNN(n_neighbors=2)))
    editor.rename_model(1, KNN.title)
    editor.edit_validation({"folds": 3}, "change the folds")
    user.press(page.tuned)
    assert len(set(run(user, page))) == 5
    rows = {row.name: row for row in page.table.rows}
    assert rows[KNN.title].recipe.learner == KNN(n_neighbors=2)
    click(user, page, f"{KNN.title}, tuned")
    user.press(page.use)
    assert editor.recipe == rows[f"{KNN.title}, tuned"].recipe
    assert not user.window.comparing.stale


def test_the_selected_rows_share_a_plot(user, page):
    first, second, _ = run(user, page)
    click(user, page, second)
    assert len(page.chart.content.lines) == 1
    click(user, page, first, Qt.KeyboardModifier.ControlModifier)
    for line, row in zip(page.chart.content.lines, page.table.rows, strict=True):
        assert set(line.getData()[0]) == set(row.rates[0])
    user.choose(page.kind, "Precision–recall")
    for line, row in zip(page.chart.content.lines, page.table.rows, strict=True):
        assert set(line.getData()[1]) <= set(row.rates[2])
    assert not page.use.isEnabled()


def test_an_edit_outdates_it_and_other_rows_clear_it(user, page):
    run(user, page)
    user.click((0.0, 2.0))
    user.wait(lambda: page.verdict.text().startswith("Out of date"))
    export(user, "Leaderboard")
    assert "no leaderboard" in user.messages
    user.workspace.editor.undo()
    user.wait(lambda: "Guessing scores 0.500" in page.verdict.text())
    user.workspace.editor.edit_recipe({"C": 5.0}, "change C")
    user.wait(lambda: page.verdict.text().startswith("Out of date"))
    user.paste("x,y,class\n1,2,a\n2,3,a\n3,1,a\n4,4,b\n")
    user.wait(lambda: not page.table.isVisible())
    user.press(page.start)
    user.wait(lambda: "has only 1 row" in page.verdict.text())


@dataclass(frozen=True)
class Endless(KNN):
    name, title = "endless", "Endless"

    def learn(self, training, options, task):
        while True:
            task.check()


def test_stop_keeps_the_rows_that_have_finished(user, page):
    comparing.LEARNERS["endless"] = Endless
    user.press(page.start)
    user.wait(lambda: len(page.table.rows) == 2)
    user.press(page.progress.cancel)
    user.settle()
    assert page.verdict.text().startswith("2 of 3 models finished.")


def test_it_goes_into_the_report_and_the_exports(user, page, tmp_path):
    user.workspace.editor.rename_model(0, f"={SCRIPT}")
    run(user, page)
    export(user, "Leaderboard", tmp_path / "board.csv")
    with (tmp_path / "board.csv").open(encoding="utf-8") as file:
        written = {line["name"]: float(line["score"]) for line in csv.DictReader(file)}
    assert written == {row.name.replace("=", "'="): row.score for row in page.table.rows}
    export(user, "Report", tmp_path / "report.html")
    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert SCRIPT not in report
    assert f"<td>{page.table.lines[1][1]}</td>" in report.split("<h2>Leaderboard</h2>")[1]
    assert report.count("of the compared models</figcaption>") == 2
