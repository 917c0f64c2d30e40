import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from svmstudio.data.table.edits import shift_rows
from svmstudio.learners.registry import LEARNERS

LEFT, KEYS = Qt.MouseButton.LeftButton, Qt.KeyboardModifier
# The fourth row lies among the other class.
SIZES = ["1.50", "2.5", "NA", "9.25", "0.5", "8.5", "9.5", "10.5", "9.0", "3.5"]
NAMES = ["<b>j", "c", "H", "a", "e", "f", "g", "B", "i", "d"]
CELLS = "id,size,z,class\n" + "".join(
    f"{name},{size},{row % 2}.5,{label}\n"
    for row, (name, size, label) in enumerate(zip(NAMES, SIZES, "uuuuuvvvvu", strict=True))
)


@pytest.fixture
def page(user):
    user.paste(CELLS)
    user.keys("Ctrl+3")
    user.settle()
    return user.window.drawer.page("Rows")


def place_of(page, name):
    return [field.column.name for field in page.sheet.listing.fields].index(name)


def texts(page, name):
    model = page.sheet.model()
    return [model.index(row, place_of(page, name)).data() for row in range(model.rowCount())]


def marked(page):
    model, role = page.sheet.model(), Qt.ItemDataRole.BackgroundRole
    return [row for row in range(model.rowCount()) if model.index(row, 0).data(role) is not None]


def sort_by(user, page, name):
    header = page.sheet.horizontalHeader()
    place = QPoint(header.sectionViewportPosition(place_of(page, name)) + 20, 8)
    QTest.mouseClick(header.viewport(), LEFT, KEYS.NoModifier, place)
    user.settle()


def click_row(user, page, row, modifier=KEYS.NoModifier):
    place = page.sheet.visualRect(page.sheet.model().index(row, 1)).center()
    QTest.mouseClick(page.sheet.viewport(), LEFT, modifier, place)
    user.settle()


def test_rows_show_as_typed_beside_what_the_model_says(user, page):
    assert (texts(page, "id"), texts(page, "size")) == (NAMES, SIZES)
    assert texts(page, "Line") == [str(line) for line in range(2, 12)]
    fit = user.workspace.slot.fit
    assert (texts(page, "Predicted")[3], texts(page, "Wrong by")[3][0]) == ("v", "✗")
    assert [bool(text) for text in texts(page, "Wrong by")] == fit.misclassified.tolist()
    for name, values in (("α", fit.alpha), ("Slack", fit.slack)):
        assert list(map(float, texts(page, name))) == pytest.approx(values, rel=0.01, abs=1e-8)


def test_sorting_is_by_value_with_gaps_last(user, page):
    ascending = sorted(set(SIZES) - {"NA"}, key=float)
    sort_by(user, page, "size")
    assert texts(page, "size") == [*ascending, "NA"]
    sort_by(user, page, "size")
    assert texts(page, "size") == [*ascending[::-1], "NA"]
    sort_by(user, page, "id")
    assert texts(page, "id") == sorted(NAMES, key=str.lower)


def test_one_click_lists_the_worst_mistakes_or_the_highest_scores(user, page):
    editor = user.workspace.editor
    editor.edit_recipe({"learner": LEARNERS["logistic"](), "threshold": 1.5}, "choose")
    editor.edit_validation({"positive": "u"}, "choose")
    model = user.settle().model
    f = model.scores(model.preparation.rows_of(editor.dataset.columns))
    assert list(map(float, texts(page, "Score"))) == pytest.approx(-f, rel=0.01)
    sort_by(user, page, "Probability")
    chances = sorted(1 / (1 + np.exp(f)), reverse=True)
    assert list(map(float, texts(page, "Probability"))) == pytest.approx(chances, rel=0.01)
    sort_by(user, page, "Wrong by")
    wrong = (f > 1.5) != editor.dataset.labels
    misses = [f"✗ {miss:.2f}" for miss in sorted(np.abs(f - 1.5)[wrong], reverse=True)]
    assert len(misses) > 1
    assert texts(page, "Wrong by") == misses + [""] * (10 - len(misses))


def test_codes_sort_as_the_numbers_that_they_spell(user, page):
    codes = ["10", "02", "9", "100"] * 3
    user.paste(
        "zone,x,class\n" + "".join(f"{c},{i}.5,{'uv'[i % 2]}\n" for i, c in enumerate(codes))
    )
    user.settle()
    sort_by(user, page, "zone")
    assert texts(page, "zone") == sorted(codes, key=int)


def test_categories_with_a_percent_sign_sort_by_size(user, page):
    doses = ["10%", "5%", "100%"] * 4
    user.paste(
        "@relation trial\n@attribute dose {'5%','10%','100%'}\n@attribute x numeric\n"
        "@attribute class {u,v}\n@data\n"
        + "".join(f"'{dose}',{i}.5,{'uv'[i % 2]}\n" for i, dose in enumerate(doses))
    )
    user.settle()
    sort_by(user, page, "dose")
    assert texts(page, "dose") == ["5%"] * 4 + ["10%"] * 4 + ["100%"] * 4


def test_the_selection_is_shared_both_ways(user, page):
    sort_by(user, page, "size")
    click_row(user, page, 0)
    click_row(user, page, 2, KEYS.ShiftModifier)
    click_row(user, page, 1, KEYS.ControlModifier)
    assert user.workspace.editor.selection.tolist() == [1, 4]
    user.keys("Down")
    assert user.workspace.editor.selection.tolist() == [1]
    user.workspace.editor.select(np.array([0, 7]))
    assert marked(page) == [1, 8]

    user.press(page.only_selected)
    user.settle()
    assert texts(page, "size") == ["1.50", "10.5"]
    click_row(user, page, 1)
    assert (texts(page, "size"), marked(page)) == (["1.50", "10.5"], [1])
    user.press(page.only_selected)
    user.settle()
    page.sheet.setFocus()
    user.keys("Del")
    user.settle()
    assert sorted(texts(page, "id")) == sorted(set(NAMES) - {"B"})


def test_held_out_rows_are_marked_and_have_no_alpha(user, page):
    user.window.evaluating.hold_out(0.3)
    user.settle()
    held_out = user.workspace.editor.document.held_out.tolist()
    assert sum(held_out) == 3
    assert [bool(text) for text in texts(page, "Test")] == held_out
    assert [not text for text in texts(page, "α")] == held_out


def test_a_closed_page_does_no_work(user, page):
    user.keys("Ctrl+3")
    listing = page.sheet.listing
    user.sample("Circles")
    assert page.sheet.listing is listing
    user.keys("Ctrl+3")
    user.settle()
    assert len(texts(page, "x1")) == len(user.workspace.editor.dataset)


def test_many_rows_are_listed_anew_only_when_a_drag_ends(user, page, monkeypatch):
    monkeypatch.setattr("svmstudio.gui.pages.rows.QUICK_ROWS", 5)
    editor, before = user.workspace.editor, page.sheet.listing
    editor.begin_drag()
    editor.edit_data(shift_rows(editor.dataset, np.array([0]), {"size": 1.0}), "move points")
    user.settle()
    assert page.sheet.listing is before
    editor.end_drag()
    user.settle()
    assert texts(page, "size")[:2] == ["2.5", "2.5"]
