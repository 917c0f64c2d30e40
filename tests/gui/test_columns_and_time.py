"""Choosing columns and testing in time order, in the window."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from svmstudio.analysis.periods import periods_of
from svmstudio.gui.panels.columns import ColumnsButton
from svmstudio.session.project.file import decode_project, encode_project
from svmstudio.session.project.snapshot import Snapshot


def table(**more):
    """Of a to f, only e and f tell the class."""
    points, labels = np.random.default_rng(0).normal(size=(66, 6)), np.arange(66) % 2
    points[:, 4:] += labels[:, None] * [1.5, 3.0]
    frame = pd.DataFrame(points.round(3), columns=list("abcdef"))
    return frame.assign(**more, label=labels).to_csv(index=False)


def evaluated(user):
    user.keys("Ctrl+2")
    evaluating = user.window.evaluating
    user.wait(lambda: evaluating.report and not evaluating.stale)
    return evaluating, user.window.drawer.page("Evaluate")


def test_typing_a_number_of_columns_reaches_the_canvas_the_page_and_the_project(user):
    user.paste(table())
    work, button = user.workspace, user.window.findChild(ColumnsButton)
    work.viewing.choose("slice")
    button.popup.fill()
    for count, read in (("1", ("f",)), ("2", ("e", "f"))):
        button.popup.kept.lineEdit().selectAll()
        QTest.keyClicks(button.popup.kept, count)
        QTest.keyClick(button.popup.kept, Qt.Key.Key_Return)
        user.settle()
        assert work.slot.fit.model.preparation.feature_names == read
        assert set(read) <= set(work.viewing.slice.columns)
        assert work.viewing.slice.held_and_read == {}
        assert work.slot.outcome.scene.view.plane is work.viewing.slice
    assert button.text() == "Best 2 of 6…"
    evaluating, page = evaluated(user)
    user.wait(lambda: evaluating.report.column_curve)
    assert page.details.columns.built.sheet.cell(0, 0).text == "f"
    again = decode_project(encode_project(Snapshot(work.editor.document)), "again")
    assert again.document.recipe.select == 2
    work.editor.undo()
    assert work.editor.recipe.select == 1


def test_dates_offer_time_order_and_the_page_plots_it(user):
    user.paste(table(day=(np.datetime64("2024-01-01") + np.arange(66)).astype(str)))
    work = user.workspace
    (offer,) = (notice for notice in work.slot.notices() if notice.code == "dates_shuffled")
    work.editor.apply_fix(offer.fix)
    evaluating, page = evaluated(user)
    assert "latest 60 rows by 'day'" in page.caption.text()
    said, periods = evaluating.shown.model, periods_of(evaluating.shown)
    right = (said.predicted == said.truth).reshape(10, 6).mean(axis=1)
    assert [period.score for period in periods] == pytest.approx(right)
    user.wait(lambda: page.details.over_time.built)
    assert page.details.over_time.built.lines[0].getData()[1] == pytest.approx(right)
    work.editor.undo()
    assert work.editor.validation.time is None


def test_all_six_tabs_of_evaluate_fit_a_small_screen(user):
    user.paste(table(day=(np.datetime64("2024-01-01") + np.arange(66)).astype(str)))
    user.workspace.editor.edit_validation({"time": "day", "folds": 3}, "change the time order")
    user.workspace.editor.edit_recipe({"select": 2}, "keep two columns")
    bar = evaluated(user)[1].details.tabBar()
    user.settle()
    assert sum(map(bar.isTabVisible, range(bar.count()))) == 6
    assert bar.width() >= bar.sizeHint().width()
