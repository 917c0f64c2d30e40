import math
import threading
from dataclasses import replace
from functools import partial

import numpy as np
import pyqtgraph as pg
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QLabel

from svmstudio.analysis.search import Candidate, Plan, dropping, paths
from svmstudio.analysis.search.axis import Axis
from svmstudio.analysis.validation import Validation
from svmstudio.data.table import edits
from svmstudio.gui.pages.tune.picture import map_picture
from svmstudio.gui.pages.tune.scales import ColourScale, colour_at, tick_labels
from svmstudio.learners.registry import LEARNERS
from svmstudio.learners.svm.learner import SVM

QUICK = Plan({"C": (0.1, 1.0, 10.0), "gamma": (0.01, 0.1, 1.0, 10.0)}, refine=False)
LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


def searched(user, plan=QUICK):
    user.workspace.tuning.plan = plan
    user.workspace.editor.edit_validation({"folds": 3}, "change the folds")
    user.press(user.window.search.start)
    user.settle()
    return user.window.drawer.page("Tune")


def pixel(page, *setting):
    return page.map.cells.point(Candidate.on(page.map.cells.result.first.axes, setting)).toPoint()


def card(user, code):
    return next(card for card in user.cards if card.notice.code == code)


def open_tab(page, place):
    QTest.mouseClick(page.tabs, LEFT, PLAIN, page.tabs.tabRect(place).center())


@pytest.fixture
def page(user):
    return searched(user)


@pytest.fixture
def tuning(user):
    return user.workspace.tuning


@pytest.fixture
def gate(monkeypatch):
    """Holds back the cells with γ of 1 or more until it is set."""
    opened, real = threading.Event(), paths.Folds.walk

    def walk(folds, path, task):
        while path.settings[0]["gamma"] >= 1 and not opened.wait(0.005):
            task.check()
        return real(folds, path, task)

    monkeypatch.setattr(paths.Folds, "walk", walk)
    return opened


def test_one_click_opens_the_map_and_applies_the_best_cell(user, page, tuning):
    result, best = tuning.result, tuning.result.winner
    assert page.isVisible()
    assert (
        user.workspace.editor.recipe.learner.C,
        user.workspace.editor.recipe.learner.gamma,
    ) == best.setting[:2]
    assert page.details.figures["Validation"].text() == f"{best.score:.3f} ± {best.error:.3f}"
    assert "optimistic" in page.details.honesty.text()
    image, scale = page.map.grab().toImage(), ColourScale.of(result)
    for cell in result.cells:
        corner = page.map.cells.finest[cell.setting].topLeft().toPoint() + QPoint(4, 4)
        assert image.pixelColor(corner) == colour_at(scale.level(cell.score))


def test_the_page_fits_a_small_screen_and_every_control_is_named(user, page):
    assert user.window.size().toTuple() == (1350, 724)
    assert page.map.cells.area.width() > 240
    assert page.map.cells.area.height() > 160
    for label in page.details.findChildren(QLabel):
        assert label.height() >= label.heightForWidth(label.width())
    for button in page.findChildren(QAbstractButton):
        assert not button.isVisible() or (button.accessibleName() and button.toolTip())


def test_hover_previews_and_a_click_applies_as_one_step(user, page, tuning):
    before, cell = user.workspace.editor.recipe, tuning.result.by_setting[10, 0.01]
    QTest.mouseMove(page.map, pixel(page, 10, 0.01))
    user.settle()
    assert user.workspace.slot.preview_boundary.answer is not None
    assert user.workspace.editor.recipe == before
    assert page.details.setting.text() == "C = 10, γ = 0.01"
    assert page.details.figures["Training"].text() == f"{cell.training_score:.3f}"
    along_c = [tuning.result.by_setting[cost, 0.01] for cost in QUICK.listed["C"]]
    chart = page.sections[0].content
    assert list(chart.validation.yData) == [each.score for each in along_c]
    assert list(chart.training.yData) == [each.training_score for each in along_c]
    QTest.mouseClick(page.map, LEFT, PLAIN, pixel(page, 10, 0.01))
    assert user.workspace.editor.recipe == before.changed(C=10, gamma=0.01)
    assert (tuning.current, tuning.stale) == (cell.setting, None)
    user.keys("Ctrl+Z")
    assert user.workspace.editor.recipe == before


def test_the_keyboard_moves_applies_and_refines(user, page, tuning):
    page.map.setFocus()
    user.keys(*["Left"] * 3, *["Down"] * 4, "Right", "Up", "Return")
    assert tuning.current == (1, 0.1)
    user.keys("R")
    user.settle()
    assert (3.2, 0.32) in tuning.result.by_setting


def test_a_dragged_box_is_searched_more_finely(user, page, tuning):
    recipe = user.workspace.editor.recipe
    user.drag_on(page.map, pixel(page, 0.9, 0.09), pixel(page, 11, 1.1))
    user.settle()
    assert tuning.result.grids[-1].values["C"] == (1, 1.8, 3.2, 5.6, 10)
    assert page.map.cells.cell_at(pixel(page, 1.8, 0.56)).setting == (1.8, 0.56)
    assert user.workspace.editor.recipe == recipe


def test_the_map_fills_beside_a_drag_and_a_cancelled_search_keeps_its_cells(user, tuning, gate):
    tuning.plan, recipe = QUICK, user.workspace.editor.recipe
    user.press(user.window.search.start)
    page = user.window.drawer.page("Tune")
    user.wait(lambda: tuning.result and len(tuning.result.cells) == 6)
    assert 40 < page.status.bar.value() < 60
    assert "left" in page.status.line.text()
    start = user.points[0]
    user.drag(start, start + 0.5)
    user.wait(lambda: user.workspace.slot.up_to_date)
    assert tuning.batch.running
    user.press(page.status.cancel)
    user.settle()
    assert len(tuning.result.cells) == 6
    assert user.workspace.editor.recipe == recipe
    assert "data has changed" in page.status.line.text()
    user.canvas.setFocus()
    user.keys("Ctrl+Z")
    assert tuning.stale is None
    assert "Stopped before the end" in page.status.line.text()


def test_another_model_makes_the_map_stale_and_other_data_clears_it(user, page, tuning):
    user.choose(user.window.model.controls["kernel"], "Polynomial")
    assert (tuning.stale, tuning.current) == ("model", None)
    assert not page.details.nest.isEnabled()
    user.sample("XOR")
    assert page.map.cells is None


def test_a_polynomial_has_a_map_for_each_degree(user, tuning):
    user.choose(user.window.model.controls["kernel"], "Polynomial")
    page = searched(user, QUICK.listing(gamma=(0.1, 1.0), degree=(1, 3)))
    assert user.workspace.editor.recipe.learner.degree == 3
    assert page.map.sheet == (3,)
    user.choose(page.sheet, "Degree 1")
    QTest.mouseClick(page.map, LEFT, PLAIN, pixel(page, 1, 0.1, 1))
    assert tuning.current == (1, 0.1, 1)


def test_the_edge_notice_widens_the_grid(user, tuning):
    page = searched(user, QUICK.listing(C=(1.0,), gamma=(0.001, 0.01, 0.1)))
    assert page.status.line.text() == card(user, "best_on_edge").message.text()
    user.press(page.status.fix)
    user.settle()
    assert user.workspace.editor.recipe.learner.gamma == 1


def test_options_set_the_plan_and_refuse_nonsense(user, page, tuning):
    user.press(page.configure)
    options = page.options
    user.type(options.lists["C"], "0.01 to 10")
    user.type(options.lists["gamma"], "2, 0.5")
    user.type(options.folds, "4")
    user.type(options.seed, "9")
    user.type(options.lists["gamma"], "<b>many")
    assert "'<b>many'" in options.problem.text()
    user.type(options.lists["gamma"], "-1")
    assert "above 0" in options.problem.text()
    options.scorer.setFocus()
    QTest.keyClick(options.scorer, Qt.Key.Key_Down)
    QTest.keyClick(options, Qt.Key.Key_Escape)
    user.press(page.start)
    user.settle()
    assert tuning.result.study.plan == Plan(
        {"C": (0.01, 0.1, 1, 10), "gamma": (2, 0.5)}, refine=False
    )
    assert tuning.result.study.validation == Validation(folds=4, seed=9, metric="accuracy")


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("degree", "1.5 to 3.9", "a whole number"),
        ("degree", "2, 2.5", "a whole number"),
        ("degree", "1 to 4000", "from 1 to"),
        ("C", "0 to 100", "above 0"),
        ("C", "1 to 10 to 100", "not a list"),
        ("C", "scale", "a number, not 'scale'"),
    ],
)
def test_options_name_what_is_wrong_with_a_list(user, tuning, name, text, cause):
    user.choose(user.window.model.controls["kernel"], "Polynomial")
    user.keys("Ctrl+1")
    page = user.window.drawer.page("Tune")
    user.press(page.configure)
    user.type(page.options.lists[name], text)
    assert cause in page.options.problem.text()
    assert tuning.plan == Plan()


def test_options_show_any_plan_that_a_project_can_hold_and_leave_it_alone(user, tuning):
    tuning.plan = plan = Plan({"gamma": ("scale", 2.0)})
    user.workspace.editor.edit_validation({"folds": 150, "seed": 2**32 - 1}, "change the folds")
    user.keys("Ctrl+1")
    page = user.window.drawer.page("Tune")
    user.press(page.configure)
    options = page.options
    shown = options.lists["gamma"].text(), options.folds.text(), options.seed.text()
    assert (shown, tuning.plan) == (("scale, 2", "150", "4294967295"), plan)
    user.type(options.lists["gamma"], "scale, 3")
    assert tuning.plan == plan.listing(gamma=("scale", 3.0))


def test_a_click_on_the_legend_hides_no_curve(user, page):
    chart = page.sections[0].content
    user.settle()
    samples = [item for item in chart.scene().items() if isinstance(item, pg.ItemSample)]
    assert len(samples) == 2
    for sample in samples:
        place = chart.mapFromScene(sample.sceneBoundingRect().center())
        QTest.mouseClick(chart.viewport(), LEFT, PLAIN, place)
    assert (chart.training.isVisible(), chart.validation.isVisible()) == (True, True)


def test_the_picture_of_a_map_without_a_best_cell_names_no_degree(page, tuning):
    assert b"Best" in map_picture(tuning.result, ".svg")
    assert b"Degree" not in map_picture(replace(tuning.result, cells=()), ".svg")


def test_escape_leaves_the_cell_and_then_the_presentation(user, page):
    user.window.lessons.present.trigger()
    user.activate()
    user.settle()
    page.map.setFocus()
    user.keys("Left", "Right")
    assert page.map.pointed is not None
    user.keys("Esc")
    assert (page.map.pointed, user.workspace.aids.presenting) == (None, True)
    user.keys("Esc")
    assert not user.workspace.aids.presenting


def test_the_learning_curve_and_the_ranking_of_kernels(user, page, tuning):
    open_tab(page, 2)
    user.settle()
    assert page.learning.validation.yData[-1] == pytest.approx(tuning.result.winner.score)
    user.press(page.compare)
    user.settle()
    assert page.ranking.topLevelItemCount() == 8
    (row,) = page.ranking.findItems("Linear", Qt.MatchFlag.MatchExactly)
    place = page.ranking.visualItemRect(row).center()
    QTest.mouseClick(page.ranking.viewport(), LEFT, PLAIN, place)
    user.settle()
    assert (user.workspace.editor.recipe.learner.kernel, tuning.stale) == ("linear", None)
    assert tuning.current == tuning.result.winner.setting


def test_honest_scores_come_from_rows_that_the_search_never_saw(user, page, tuning):
    user.press(page.details.nest)
    user.settle()
    assert "nested" in page.details.honesty.text()
    user.press(page.details.test)
    user.settle()
    document = user.workspace.editor.document
    assert not np.intersect1d(tuning.result.study.rows.row_ids, document.test.held_out).size
    held, model = document.dataset.take(document.held_out), user.workspace.slot.fit.model
    right = model.predict(model.preparation.apply(held.columns)) == held.labels
    assert f"{right.mean():.3f} on 40 test rows" in page.details.honesty.text()


def table(rows):
    return "who,x,z,class\n" + "".join(",".join(map(str, row)) + "\n" for row in rows)


def test_a_group_column_leaves_the_model_and_keeps_its_rows_together(user, tuning):
    rng = np.random.default_rng(0)
    user.paste(table((f"p{i % 12}", *rng.normal(i % 2, size=2), "ab"[i % 2]) for i in range(96)))
    page = searched(user)
    user.press(page.configure)
    page.options.group.setFocus()
    QTest.keyClick(page.options.group, Qt.Key.Key_Down)
    QTest.keyClick(page.options, Qt.Key.Key_Escape)
    user.press(page.start)
    user.settle()
    assert user.workspace.editor.recipe.features == ("x", "z")
    for kept, held in tuning.result.study.splits:
        assert not set(kept % 12) & set(held % 12)


def test_a_class_too_small_is_named_and_can_be_left_out(user, tuning):
    user.workspace.editor.edit_data(edits.add_class(user.workspace.editor.dataset), "add a class")
    user.workspace.editor.choose_class(2)
    user.click((3.0, 2.2))
    searched(user)
    assert tuning.result is None
    assert "'D' has only 1 row" in user.messages
    user.press(card(user, "class_too_small").fix)
    user.settle()
    assert tuning.result.study.rows.classes == ("A", "B")


def test_a_plain_fit_is_diagnosed_and_the_button_mends_it(user):
    assert user.messages == ""
    user.workspace.editor.edit_recipe({"gamma": 300.0}, "set γ")
    user.settle()
    user.press(card(user, "gamma_too_large").fix)
    user.settle()
    assert user.workspace.editor.recipe.learner.gamma < 1
    assert user.messages == ""


def test_axis_labels():
    costs = partial(Axis.of, SVM(), "C")
    assert tick_labels(costs([1e-5, 0.001, 0.32, 1e4])) == ["10⁻⁵", "0.001", "0.32", "10⁴"]
    assert tick_labels(costs([2**-15, 0.5, 8])) == ["2⁻¹⁵", "2⁻¹", "2³"]


def test_the_curves_pass_through_a_refined_cell(user, page, tuning):
    tuning.refine({"C": (0, 1), "gamma": (-1, 0)})
    user.settle()
    cell = tuning.result.by_setting[3.2, 0.32]
    tuning.apply(cell)
    for axis, place in zip(tuning.result.first.axes, page.sections, strict=True):
        chart = place.content
        shown = dict(zip(*chart.validation.getData(), strict=True))
        assert shown[math.log10(cell.setting.along(axis))] == cell.score
        assert len(chart.nearby[0].xData) >= len(axis.values)


def test_a_presentation_gives_the_room_to_one_thing_at_a_time(user, page):
    before = page.map.width(), page.details.width()
    user.window.appearance.magnify(1.35)
    assert page.details.width() > 1.2 * before[1]
    assert page.sections[0].content.validation.opts["pen"].widthF() == pytest.approx(2.7)
    user.window.appearance.magnify(1)
    user.window.lessons.present.trigger()
    user.settle()
    user.window.resize(1024, 768)  # the smallest projector; Qt's offscreen screen is smaller still
    user.settle()
    assert (page.map.isVisible(), page.sections[0].content.isVisible()) == (True, False)
    assert page.tabs.tabRect(3).right() <= page.tabs.width()
    page.tabs.setCurrentIndex(1)
    assert (page.map.isVisible(), page.sections[0].content.isVisible()) == (False, True)
    user.window.lessons.present.trigger()
    user.settle()
    assert (page.map.isVisible(), page.sections[0].content.isVisible()) == (True, True)


def searched_with(user, name, listed):
    user.workspace.editor.edit_recipe({"learner": LEARNERS[name]()}, "choose the model")
    return searched(user, Plan(listed, refine=False))


def test_one_axis_is_a_curve_that_previews_applies_and_refines(user, tuning):
    page = searched_with(user, "knn", {"n_neighbors": (1, 9, 81, 500), "gamma": (1.0,)})
    editor = user.workspace.editor
    assert (page.map.cells.up, page.tabs.tabText(page.tabs.currentIndex())) == (None, "Curve")
    assert not page.compare.isVisible()
    assert not page.details.figures["Support vectors"].isVisible()
    assert (editor.recipe.learner.n_neighbors,) == tuning.result.winner.setting
    QTest.mouseMove(page.map, pixel(page, 500))
    assert "cannot have 500 neighbours" in page.details.standing.text()
    QTest.mouseMove(page.map, pixel(page, 81))
    user.settle()
    assert user.workspace.slot.preview_boundary.answer is not None
    QTest.mouseClick(page.map, LEFT, PLAIN, pixel(page, 81))
    assert (editor.recipe.learner.n_neighbors, tuning.stale) == (81, None)
    page.map.setFocus()
    user.keys("Left", "Return", "R")
    user.settle()
    assert tuning.current == (9,)
    assert (27,) in tuning.result.by_setting
    assert b"neighbours" in map_picture(tuning.result, ".svg")
    editor.edit_recipe({"weights": "distance"}, "change the votes")
    assert (tuning.stale, tuning.current) == ("model", None)


def test_a_word_has_its_place_on_the_map_and_in_the_options(user, tuning):
    page = searched_with(user, "tree", {"max_depth": (1, 3, None), "min_samples_leaf": (1, 8)})
    QTest.mouseClick(page.map, LEFT, PLAIN, pixel(page, None, 8))
    assert page.details.setting.text() == "depth = no limit, rows in a leaf = 8"
    assert user.workspace.editor.recipe.learner == LEARNERS["tree"](None, 8)
    user.press(page.configure)
    options = page.options
    assert (options.lists["max_depth"].text(), options.preset.isVisible()) == ("1, 3, none", False)
    user.type(options.lists["min_samples_leaf"], "2 to 4")
    assert tuning.plan.listed["min_samples_leaf"] == (2, 3, 4)


def test_a_cell_of_another_models_map_brings_that_model_back(user, page, tuning):
    before = user.workspace.editor.recipe
    user.workspace.editor.edit_recipe({"learner": LEARNERS["knn"]()}, "choose the model")
    assert (tuning.stale, tuning.current, tuning.comparison_stale) == ("model", None, True)
    tuning.apply(tuning.result.winner)
    assert (user.workspace.editor.recipe, tuning.stale) == (before, None)


def test_a_dropped_cell_says_so_and_is_scored_in_full_on_request(user, tuning, monkeypatch):
    monkeypatch.setattr(dropping, "LARGE_ROWS", 100)
    page = searched(user, Plan({"C": (1.0, 10.0), "gamma": (1.0, 1e5, 1e6, 1e7)}, refine=False))
    before, place = user.workspace.editor.recipe, pixel(page, 1.0, 1e7)
    QTest.mouseMove(page.map, place)
    QTest.mouseClick(page.map, LEFT, PLAIN, place)
    assert user.workspace.editor.recipe == before
    assert page.details.standing.text().startswith("Dropped: 0.5")
    assert page.details.figures["Validation"].text() == "–"
    QTest.keyClick(page.map, Qt.Key.Key_R)
    user.settle()
    assert tuning.result.by_setting[1.0, 1e7].scored
