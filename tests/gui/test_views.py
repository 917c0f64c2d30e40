import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from svmstudio.aids.own_line.settings import OwnLine
from svmstudio.analysis.validation import TestRows
from svmstudio.data.read.files import read_text
from svmstudio.session.document import from_table

TOWNS = ("Bern", "Oslo", "Rome")


def people(rows=60, seed=0, towns=TOWNS):
    """The label follows four columns, and b and c least."""
    rng = np.random.default_rng(seed)
    numbers = rng.normal(size=(rows, 4)).round(3)
    lines = [
        ",".join([*map(str, row), towns[i % len(towns)], "yes" if row @ (2, 1, 1, 2) > 0 else "no"])
        for i, row in enumerate(numbers)
    ]
    return "\n".join(["<i>a,b,c,d,town,label", *lines])


@pytest.fixture
def controls(user):
    user.paste(people())
    return user.window.data.table


@pytest.fixture
def sliced(user, controls):
    user.choose(controls.view, "Slice")
    user.choose(controls.across, "b")
    user.choose(controls.up, "c")
    user.settle()
    return controls


def loneliest(user):
    pixels = user.canvas.to_pixels(user.points)
    return int(np.sort(np.linalg.norm(pixels[:, None] - pixels, axis=2))[:, 1].argmax())


def empty_place(user):
    (left, right), (bottom, top) = user.canvas.box.viewRange()
    return left + 0.02 * (right - left), bottom + 0.02 * (top - bottom)


def test_a_misleading_slice_offers_a_better_view_as_a_button(user, sliced):
    caption, fit = user.window.stage.caption, user.workspace.slot.fit
    assert "This slice misleads" in caption.text()
    user.press(caption.offer)
    assert user.settle() is fit
    assert sliced.view.currentText() == "Model's direction"
    assert "The shading agrees" in caption.text()
    assert not caption.offer.isVisible()
    assert not sliced.held.isVisible()
    assert user.canvas.out_of_sight == 0
    assert user.canvas.layers.contours.shown.view.plane is user.workspace.viewing.plane


def test_a_click_slices_through_a_row_and_sliders_move_the_slice(user, sliced):
    row, fit, dataset = loneliest(user), user.workspace.slot.fit, user.workspace.editor.dataset
    user.click(user.points[row])
    user.settle()
    assert f"row {row + 1}" in user.window.stage.caption.text()
    assert float(sliced.held.rows["d"].field.text()) == dataset.column("d").values[row]
    assert sliced.held.rows["town"].choice.currentText() == TOWNS[row % 3]
    assert user.workspace.viewing.nearness(dataset.row_ids)[row] == 1
    assert user.canvas.layers.resting.opacities.min() < 0.4

    slider, ranges = sliced.held.rows["d"].slider, user.canvas.box.viewRange()
    user.drag_on(slider, QPoint(10, 8), QPoint(slider.width(), 8))
    assert user.settle() is fit
    held = {
        a.title: value for a, value in user.canvas.layers.contours.shown.view.plane.held.items()
    }
    assert held["d"] == pytest.approx(dataset.column("d").values.max(), abs=0.01)
    assert user.canvas.box.viewRange() == ranges
    user.press(sliced.held.reset)
    assert "typical values" in user.window.stage.caption.text()


@pytest.mark.parametrize("typed", ["many", "inf"])
def test_a_held_value_returns_when_what_is_typed_is_refused(user, sliced, typed):
    field = sliced.held.rows["d"].field
    before = field.text()
    user.type(field, typed)
    assert "number" in user.messages
    assert field.text() == before


def test_large_type_fits_the_caption_and_the_held_columns(user, sliced):
    caption, row = user.window.stage.caption, sliced.held.rows["d"]
    before = caption.height(), sliced.held.height(), row.field.width()
    user.window.appearance.magnify(2)
    user.settle()
    line = caption.view.fontMetrics().height()
    assert min(caption.view.visibleRegion().boundingRect().height(), caption.offer.height()) >= line
    assert row.field.width() > row.field.fontMetrics().horizontalAdvance(row.field.text())
    assert row.parentWidget().height() <= row.parentWidget().parentWidget().height()
    user.window.appearance.magnify(1)
    user.settle()
    assert (caption.height(), sliced.held.height(), row.field.width()) == before


def test_in_a_slice_a_new_row_lies_on_it_and_a_drag_changes_only_the_axes(user, sliced):
    user.type(sliced.held.rows["d"].field, "1.25")
    user.choose(sliced.held.rows["town"].choice, "Rome")
    place = empty_place(user)
    user.window.commands.tools.actions()[0].trigger()
    user.click(place)
    user.settle()
    before = user.workspace.editor.dataset
    added = [before.column(name).values[-1] for name in ("b", "c", "d", "town")]
    assert added == pytest.approx([*place, 1.25, 2], abs=0.02)
    user.drag(place, (0, 0))
    after = zip(before.columns, user.workspace.editor.dataset.columns, strict=True)
    assert [old.name for old, new in after if (old.values != new.values).any()] == ["b", "c"]


def test_a_projection_refuses_to_place_points_but_lets_them_be_erased(user, controls):
    user.choose(controls.view, "Principal components")
    user.settle()
    document, row = user.workspace.editor.document, loneliest(user)
    user.click(empty_place(user))
    user.drag(user.points[row], (0, 0))
    assert user.workspace.editor.document is document
    assert "cannot be added or moved in a projection" in user.messages
    user.keys("E")
    user.click(user.points[row])
    assert row not in user.settle().row_ids


def test_select_stands_in_for_the_tools_that_add_while_a_projection_shows(user, sliced):
    tools = user.window.commands.tools

    def in_use(view):
        user.choose(sliced.view, view)
        user.settle()
        user.canvas.setFocus()
        assert tools.checkedAction().text() == user.canvas.tool.name
        return user.canvas.tool.name

    tools.actions()[0].trigger()
    assert in_use("Principal components") == "Select"
    assert [tool.text() for tool in tools.actions() if not tool.isEnabled()] == ["Add", "Spray"]
    user.keys("S")
    assert in_use("Slice") == "Add"
    user.keys("E")
    assert in_use("Principal components") == in_use("Slice") == "Erase"


def test_hovering_shows_the_row_and_the_full_models_answer(user, sliced):
    row, card = loneliest(user), user.canvas.row_card
    user.hover(user.points[row])
    model = user.settle().model
    f = model.scores(model.preparation.apply(user.workspace.editor.dataset.columns))[row]
    assert card.isVisible()
    assert card.title.text() == f"Row {row + 1}"
    shown = dict(zip(card.names.text().split("\n"), card.values.text().split("\n"), strict=True))
    typed = dict(zip(*(people().split("\n")[i].split(",") for i in (0, row + 1)), strict=True))
    assert shown == typed | {"predicted": f"{model.classes[int(f > 0)]}, f = {f:+.3g}"}
    assert card.names.textFormat() == Qt.TextFormat.PlainText
    user.hover(empty_place(user))
    assert not card.isVisible()


def test_columns_are_ticked_with_the_keyboard(user, controls):
    user.press(controls.columns)
    popup = controls.columns.popup
    QTest.keyClick(popup.list, Qt.Key.Key_Space)
    assert user.settle().model.preparation.feature_names == ("b", "c", "d", "town")
    user.press(popup.none)
    assert popup.warning.isVisible()
    QTest.keyClicks(popup.search, "TOW")
    user.press(popup.all)
    QTest.keyClick(popup, Qt.Key.Key_Escape)
    user.activate()
    assert user.settle().model.preparation.feature_names == ("town",)
    assert controls.columns.text() == "1 of 5…"
    axis = user.canvas.axis("bottom")
    [(spacing, ticks)] = axis.tickValues(-0.5, 2.5, 600)
    assert axis.tickStrings(ticks, 1, spacing) == list(TOWNS)


@pytest.mark.parametrize("view", ["Slice", "Principal components"])
def test_a_second_table_is_hollow_with_its_errors_marked(user, controls, view):
    tests = read_text(people(80, seed=1, towns=TOWNS[1:])).dataset()
    user.choose(controls.view, view)
    user.workspace.editor.edit(
        user.workspace.editor.document.with_validation(test=TestRows("t", table=tests)), "test"
    )
    model, layers = user.settle().model, user.canvas.layers
    wrong = model.predict(model.preparation.apply(tests.columns)) != tests.labels
    assert {layers.tests.markers[choice].kind for choice in layers.tests.choice} == {"hollow"}
    assert np.isfinite(layers.tests.points).all()
    assert layers.test_marks.points.tolist() == layers.tests.points[wrong].tolist() != []
    assert user.window.result.test_error.value.text() == f"{100 * wrong.mean():.1f}%"
    assert "test row" in [text for _, text in user.window.stage.legend.rows[0]]


def test_held_out_rows_are_hollow(user):
    test = TestRows("t", user.workspace.editor.dataset.row_ids[::4])
    user.workspace.editor.edit(user.workspace.editor.document.with_validation(test=test), "test")
    points = user.canvas.layers.resting
    hollow = [points.markers[choice].kind == "hollow" for choice in points.choice]
    assert np.flatnonzero(hollow).tolist() == test.held_out.tolist()


def test_the_test_error_does_not_give_the_best_line_away(user):
    test = TestRows("t", user.workspace.editor.dataset.row_ids[::4])
    user.workspace.editor.edit(user.workspace.editor.document.with_validation(test=test), "test")
    user.settle()
    figure = user.window.result.test_error.value
    share = figure.text()
    user.window.teach.actions["own_line"].trigger()
    assert figure.text() == "?"
    user.workspace.aids.adjust(OwnLine, revealed=True)
    assert figure.text() == share


def test_a_budget_has_bound_support_vectors_in_the_legend_whatever_c_it_replaces(user):
    user.workspace.editor.edit_recipe({"C": np.inf, "budget": 30.0}, "budget")
    assert user.settle().bound.any()
    assert "bound (α = C)" in [text for _, text in user.window.stage.legend.rows[1]]


def test_a_threshold_is_named_in_the_legend_and_its_notice_resets_it(user):
    user.workspace.editor.edit_recipe({"threshold": 0.25}, "threshold")
    user.settle()
    legend = [text for row in user.window.stage.legend.rows for _, text in row]
    assert {"B (f > 0.25)", "threshold, f = 0.25"} <= set(legend)
    user.press(next(c for c in user.cards if c.notice.code == "threshold").fix)
    assert user.settle().model.threshold == 0


def test_dates_get_calendar_ticks(user):
    days = np.datetime64("2021-01-10") + 11 * np.arange(30)
    table = read_text("when,y\n" + "".join(f"{d},{'ab'[i > 14]}\n" for i, d in enumerate(days)))
    table = table.with_roles(table.options.with_role(["when"], "feature"))
    user.workspace.editor.open(from_table(table, "dates"))
    user.settle()
    axis = user.canvas.axis("bottom")
    [(spacing, ticks)] = axis.tickValues(*user.canvas.box.viewRange()[0], 700)
    assert axis.tickStrings(ticks, 1, spacing) == ["2021-01", "2021-04", "2021-07", "2021-10"]
    user.hover(user.points[3])
    assert str(days[3]) in user.canvas.row_card.values.text()


def test_a_stray_point_starts_out_of_sight_and_f_shows_it(user):
    lines = [f"{i % 20 + 0.5},{i * 7 % 23 + 0.5},{'ab'[i % 20 > 9]}" for i in range(400)]
    user.paste("\n".join(["u,v,y", *lines, "5000.5,3,b"]))
    assert user.canvas.out_of_sight == 1
    user.keys("F")
    assert user.canvas.out_of_sight == 0
