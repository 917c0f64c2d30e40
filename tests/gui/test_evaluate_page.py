import json
import zipfile

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialogButtonBox, QFileDialog, QLineEdit
from sklearn import metrics
from sklearn.model_selection import StratifiedKFold, cross_val_predict, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from svmstudio.session.project.file import read_project
from svmstudio.session.project.snapshot import INDEX_NAME

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
NAMES = ("<b>no", "yes", "z")


def table(sizes=(70, 50), gap=2.0, seed=0):
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    X = (rng.normal(size=(len(y), 3)) + np.outer(y, [gap, 0, 0])).round(4)
    lines = (f"{a},{b},{c},{NAMES[label]}\n" for (a, b, c), label in zip(X, y, strict=True))
    return X, y, "signal,p,q,class\n" + "".join(lines)


def reference():
    return make_pipeline(StandardScaler(), SVC(tol=1e-6))


def evaluated(user, text):
    user.paste(text)
    user.keys("Ctrl+2")
    user.settle()
    return user.window.drawer.page("Evaluate")


def figures(page, column=1):
    model = page.metrics.model()
    return {
        model.index(row, 0).data(): model.index(row, column).data().split()[0]
        for row in range(model.rowCount())
    }


def matrix(page):
    model = page.confusion.model()
    size = range(model.rowCount())
    return [[int(model.index(row, column).data()) for column in size] for row in size]


def click_cell(page, row, column):
    place = page.confusion.visualRect(page.confusion.model().index(row, column)).center()
    QTest.mouseClick(page.confusion.viewport(), LEFT, PLAIN, place)


def open_tab(user, page, title):
    bar = page.details.tabBar()
    tab = next(tab for tab in range(bar.count()) if bar.tabText(tab) == title)
    QTest.mouseClick(bar, LEFT, PLAIN, bar.tabRect(tab).center())
    user.settle()


def test_cross_validated_figures_are_those_of_scikit_learn(user):
    X, y, text = table()
    page = evaluated(user, text)
    folds = StratifiedKFold(10, shuffle=True, random_state=0)
    f = cross_val_predict(reference(), X, y, cv=folds, method="decision_function")
    expected = {
        "Accuracy": metrics.accuracy_score(y, f > 0),
        "Balanced accuracy": metrics.balanced_accuracy_score(y, f > 0),
        "Precision of 'yes'": metrics.precision_score(y, f > 0),
        "Recall of 'yes'": metrics.recall_score(y, f > 0),
        "F1 of 'yes'": metrics.f1_score(y, f > 0),
        "ROC AUC": metrics.roc_auc_score(y, f),
        "Avg. precision of 'yes'": metrics.average_precision_score(y, f),
    }
    shown = {name: float(text) / 100 for name, text in figures(page).items()}
    assert shown == pytest.approx(expected, abs=0.0015)
    assert figures(page, 3)["Accuracy"] == "58.3"
    assert "all 120 rows in 10 folds" in page.caption.text()

    user.choose(page.controls.positive, "<b>no")
    user.settle()
    assert (
        figures(page)["Recall of '<b>no'"]
        == f"{100 * metrics.recall_score(y, f > 0, pos_label=0):.1f}"
    )
    click_cell(page, 1, 0)
    assert user.workspace.editor.selection.tolist() == np.flatnonzero((y == 1) & (f <= 0)).tolist()
    user.press(page.list_selected)
    user.settle()
    listed = user.window.drawer.page("Rows").sheet.listing.order
    assert listed.tolist() == user.workspace.editor.selection.tolist()


def test_a_hold_out_is_kept_from_the_fit_and_can_be_undone(user):
    X, y, text = table()
    page = evaluated(user, text)
    user.choose(page.controls.test_rows, "Hold out 25%")
    fit = user.settle()
    train, test = train_test_split(np.arange(120), test_size=0.25, stratify=y, random_state=0)
    assert user.workspace.editor.document.test.held_out.tolist() == sorted(test)
    assert not fit.alpha[test].any()
    said = reference().fit(X[train], y[train]).predict(X[test])
    assert matrix(page) == metrics.confusion_matrix(y[test], said).tolist()
    assert "30 held-out rows" in page.caption.text()

    user.choose(page.controls.method, "3-fold cross-validation")
    user.settle()
    assert user.window.evaluating.shown.model.row_ids.tolist() == sorted(train)
    user.keys("Ctrl+Z", "Ctrl+Z")
    assert user.workspace.editor.document.test is None
    assert page.controls.test_rows.currentText() == "None"


def test_a_second_file_is_tested_and_its_rows_can_be_listed(user, tmp_path):
    X, y, text = table()
    other_X, other_y, other = table((25, 15), seed=1)
    (path := tmp_path / "other.csv").write_text(other)
    page = evaluated(user, text)
    QTest.keyClick(page.controls.test_rows, Qt.Key.Key_End)
    dialog = user.window.findChild(QFileDialog)
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    user.press(dialog.findChild(QDialogButtonBox).button(QDialogButtonBox.StandardButton.Open))
    user.settle()
    user.press(page.controls.match_preview.open_button)
    user.activate()
    user.settle()
    said = reference().fit(X, y).predict(other_X)
    assert matrix(page) == metrics.confusion_matrix(other_y, said).tolist()
    assert "40 labelled rows of other.csv" in page.caption.text()
    click_cell(page, 1, 1)
    assert len(user.workspace.editor.selection) == 0
    user.press(page.list_selected)
    user.settle()
    listing = user.window.drawer.page("Rows").sheet.listing
    listed = listing.dataset.column("signal").values[listing.order]
    assert listed.tolist() == other_X[(other_y == 1) & (said == 1), 0].tolist()


def test_old_figures_say_so_until_new_ones_come(user):
    page = evaluated(user, table()[2])
    before = figures(page)
    user.type(user.window.model.controls["C"].field, "0.001")
    assert page.caption.text().startswith("Out of date")
    assert not page.figures.isEnabled()
    user.wait(page.figures.isEnabled)
    assert figures(page) != before
    user.keys("Ctrl+2")
    user.sample("Circles")
    assert user.window.evaluating.report is None


def test_a_stopped_evaluation_waits_to_be_asked(user):
    user.paste(table()[2])
    user.keys("Ctrl+2")
    page = user.window.drawer.page("Evaluate")
    page.progress.cancel.click()  # before the event loop can deliver the result
    user.settle()
    assert (user.window.evaluating.report, user.window.evaluating.due) == (None, False)
    user.press(page.controls.start)
    user.settle()
    assert page.figures.isVisible()


def test_the_threshold_is_dragged_and_given_to_the_model(user):
    page = evaluated(user, table()[2])
    evaluating, view = user.window.evaluating, page.details.threshold.content
    report, before = evaluating.report, matrix(page)
    open_tab(user, page, "Threshold")
    start, end = (
        view.chart.mapFromScene(view.chart.box.mapViewToScene(QPointF(f, 0.05))) for f in (0, 0.7)
    )
    user.drag_on(view.chart.viewport(), start, end)
    threshold, tried = evaluating.threshold, matrix(page)
    assert threshold == pytest.approx(0.7, abs=0.03)
    assert tried[1][1] < before[1][1]
    assert "the model still uses 0" in page.caption.text()
    user.press(view.use)
    assert user.settle().model.threshold == threshold
    assert (evaluating.report, evaluating.stale, matrix(page)) == (report, False, tried)
    user.keys("Ctrl+Z")
    assert matrix(page) == before

    for positive in ("yes", "<b>no"):
        user.choose(page.controls.positive, positive)
        user.settle()
        user.choose(view.rule, "Best for balanced accuracy")
        user.settle()
        said = evaluating.shown.model
        false, true, _ = metrics.roc_curve(said.truth, said.scores[:, 1])
        best = metrics.balanced_accuracy_score(
            said.truth, said.scores[:, 1] > view.chart.line.value()
        )
        assert best == pytest.approx((1 + (true - false).max()) / 2)
        tested = metrics.balanced_accuracy_score(said.truth, said.predicted)
        assert figures(page)["Balanced accuracy"] == f"{100 * tested:.1f}"
        assert "within each fold's training rows" in page.caption.text()


def test_a_target_is_set_follows_the_model_and_is_saved(user, tmp_path):
    page, editor = evaluated(user, table()[2]), user.workspace.editor
    evaluating, view = user.window.evaluating, page.details.threshold.content
    editor.edit_validation({"folds": 3}, "change the folds")
    evaluating.start()
    user.settle()
    open_tab(user, page, "Threshold")
    user.choose(view.rule, "Act on the top")
    view.value.setValue(30)
    user.settle()
    (_, alarms), (misses, hits) = matrix(page)
    assert f"It picks {alarms + hits} of" in page.counts.text()
    assert f"finds {hits} of the {hits + misses} 'yes'" in page.counts.text()
    user.press(view.use)
    first = user.settle().model.threshold
    assert editor.recipe.threshold == "top:0.3"
    assert first == pytest.approx(view.chart.line.value(), abs=1e-2)

    open_tab(user, page, "Curves")
    for title in ("Gains", "Lift"):
        user.choose(page.details.curves.content.kind, title)
        (share,), (height,) = page.details.curves.content.chart.dots.getData()
        assert share == pytest.approx((alarms + hits) / np.sum(matrix(page)))
        assert height == pytest.approx(hits / (hits + misses) / (share if title == "Lift" else 1))

    editor.edit_recipe({"C": 0.01}, "change the cost")
    model = user.settle().model
    assert abs(model.threshold - first) > 0.1
    assert "chosen for the top 30% of rows" in user.messages
    user.workspace.saving.save(path := tmp_path / "work.svmstudio")
    user.settle()
    assert read_project(path).document.recipe == editor.recipe
    assert json.loads(zipfile.ZipFile(path).read(INDEX_NAME))["version"] == 2
    editor.undo()
    editor.undo()
    assert user.settle().model.threshold == 0


def test_six_per_cent_positives_get_a_warning_with_its_remedy(user):
    page = evaluated(user, table((282, 18), 1.2)[2])
    strip = page.notices.strips[0]
    assert "6.0%" in strip.message.text()
    assert "balanced accuracy" in strip.message.text()
    recall = float(figures(page)["Recall of 'yes'"])
    user.press(strip.fix)
    user.settle()
    assert user.workspace.editor.recipe.class_weight == "balanced"
    assert float(figures(page)["Recall of 'yes'"]) > recall + 25


def test_many_classes_with_calibration_and_importance(user):
    page = evaluated(user, table((30, 25, 20), 4.0)[2])
    details = page.details
    assert np.sum(matrix(page), axis=1).tolist() == [30, 25, 20]
    said = user.window.evaluating.shown.model
    mean_f1 = metrics.f1_score(said.truth, said.predicted, average="macro")
    assert figures(page)["Mean F1"] == f"{100 * mean_f1:.1f}"
    assert not details.isTabVisible(details.indexOf(details.threshold))
    open_tab(user, page, "Calibration")
    assert len(details.calibration.content.dots.data) == 0
    user.press(details.calibrate)
    user.settle()
    assert len(details.calibration.content.dots.data) > 1
    open_tab(user, page, "Importance")
    model = details.importance.model()
    assert (model.rowCount(), model.index(0, 0).data()) == (3, "signal")


def test_too_few_rows_are_explained_on_the_page(user):
    page = evaluated(user, table((9, 1))[2])
    assert "'yes' has only 1 row" in page.caption.text()
    assert not page.figures.isVisible()


def test_the_matrix_follows_a_change_in_the_number_of_classes_and_fits_its_room(user):
    page = evaluated(user, table((50, 40, 30))[2])
    for sizes in ((70, 50), (50, 40, 30)):
        user.paste(table(sizes, seed=1)[2])
        sheet = page.confusion
        user.wait(lambda sizes=sizes: len(matrix(page)) == len(sizes))
        user.settle()
        assert [sum(row) for row in matrix(page)] == list(sizes)
        assert len({sheet.columnWidth(column) for column in range(len(sizes))}) == 1
        assert sheet.horizontalHeader().length() <= sheet.viewport().width()
        assert not sheet.horizontalScrollBar().isVisible()
        assert user.workspace.events.failure is None


def test_larger_type_widens_the_metrics_and_moves_them_among_the_tabs(user):
    page = evaluated(user, table()[2])
    width = page.metrics.columnWidth(1)
    for scale, tab in ((1.35, 0), (1, -1)):
        user.window.appearance.magnify(scale)
        user.settle()
        assert page.details.indexOf(page.metrics) == tab
        assert page.metrics.isVisible()
        assert page.metrics.columnWidth(1) == pytest.approx(scale * width, rel=0.1)
