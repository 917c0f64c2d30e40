"""Shaping the question in the window."""

import json
import zipfile

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.gui.test_import_preview import accept, messages, previewed


def cars(seed, heavier=0.0):
    dice = np.random.default_rng(seed)
    weight = dice.normal(heavier, 1, 61).round(3)
    return pd.DataFrame(
        {
            "mileage": (25 - 3 * weight + dice.normal(0, 3, 61)).round(2),
            "weight": weight,
            "power": dice.normal(size=61).round(3),
            "class": dice.choice(["EU", "US", "Asia"], 61),
        }
    )


TRAIN, TEST = cars(0), cars(1, heavier=1.0)


def pick(user, choice, title):
    assert choice.isVisible()
    assert choice.findText(title) >= 0
    choice.setCurrentIndex(choice.findText(title))
    choice.activated.emit(choice.currentIndex())
    user.settle()


def add_condition(user, conditions, column, operator, value):
    pick(user, conditions.column, column)
    pick(user, conditions.operator, operator)
    user.type(conditions.value, value)
    user.settle()


def shape(user):
    user.press(user.window.data.table.question)
    return previewed(user)


def start_test(user, path):
    user.keys("Ctrl+2")
    controls = user.window.drawer.page("Evaluate").controls
    pick(user, controls.test_rows, "A second file…")
    user.name_file(path)
    return controls.match_preview


def test_a_refused_quantity_is_cut_and_a_test_file_is_cut_at_the_same_place(user, tmp_path):
    user.paste(TRAIN.to_csv(index=False))
    editor, median = user.workspace.editor, TRAIN.mileage.median()
    before = editor.document
    pick(user, user.window.data.table.label, "mileage")
    user.press(user.cards[0].fix)
    dialog = previewed(user)
    assert [line.value() for line in dialog.question.histogram.lines] == [median]
    assert editor.document is before
    dataset = accept(user, dialog)
    assert dataset.labels.tolist() == (TRAIN.mileage > median).tolist()
    assert editor.document.features == ("weight", "power", "class")
    editor.undo()
    assert editor.document is before
    editor.redo()

    TEST.to_csv(tmp_path / "test.csv", index=False)
    accept(user, start_test(user, tmp_path / "test.csv"))
    assert editor.document.test.table.labels.tolist() == (TEST.mileage > median).tolist()


def test_a_class_that_another_has_joined_by_name_is_renamed_whole(user):
    user.paste(TRAIN.to_csv(index=False))
    classes = shape(user).question.classes
    for name in ("US", "West"):  # EU joins US, and both become West.
        classes.list.setCurrentRow(1)
        user.type(classes.name, name)
        user.settle()
    dataset = accept(user, user.window.preview)
    assert dataset.classes == ("Asia", "West")


def test_a_shaped_question_is_saved_and_can_be_changed_again(user, tmp_path):
    user.paste(TRAIN.to_csv(index=False))
    editor, page = user.workspace.editor, shape(user).question
    pick(user, page.label, "mileage")
    user.type(page.cuts, "22, 25, 27")
    user.settle()
    page.classes.list.item(1).setCheckState(Qt.CheckState.Unchecked)
    user.settle()
    for row in (2, 3):
        page.classes.list.item(row).setSelected(True)
    user.type(page.classes.name, "high")
    user.settle()
    add_condition(user, page.conditions, "power", "<", "much")
    assert "Not changed: 'power' must be compared with a number" in messages(user.window.preview)
    add_condition(user, page.conditions, "power", "<", "1")
    rows = TRAIN[(TRAIN.power < 1) & ((TRAIN.mileage <= 22) | (TRAIN.mileage > 25))]
    assert accept(user, user.window.preview).row_ids.tolist() == rows.index.tolist()

    user.keys("Ctrl+S")
    user.name_file(path := tmp_path / "work.svmstudio")
    with zipfile.ZipFile(path) as archive:
        assert json.loads(archive.read("svmstudio-project.json"))["version"] == 2
    user.sample("Circles")
    user.workspace.opening.open_file(path)
    user.settle()
    assert editor.dataset.classes == ("up to 22", "high")
    assert editor.dataset.labels.tolist() == (rows.mileage > 25).tolist()
    assert not editor.document.is_edited
    dialog = shape(user)
    user.press(page.conditions.buttons[0])
    user.settle()
    page.classes.list.item(1).setCheckState(Qt.CheckState.Checked)
    dataset = accept(user, dialog)
    assert (len(dataset), dataset.classes) == (61, ("up to 22", "22 to 25", "high"))


@pytest.mark.parametrize("by_key", [False, True])
def test_labels_come_from_a_second_file_for_training_and_for_testing(user, tmp_path, by_key):
    for name, frame in (("train", TRAIN), ("test", TEST)):
        frame = frame.assign(car=[f"{name}{i}" for i in range(61)])
        frame[["car", "weight", "power"]].to_csv(tmp_path / f"x{name}.csv", index=False)
        labels = frame[["car", "class"]][::-1] if by_key else frame[["class"]]
        labels.to_csv(tmp_path / f"y{name}.csv", index=False)

    def take_labels(dialog, controls, name):
        pick(user, controls.file, "A second file…")
        user.name_file(tmp_path / name)
        if by_key:
            assert "different orders" in messages(dialog)
            pick(user, controls.key, "car")
        return accept(user, dialog)

    user.workspace.opening.open_file(tmp_path / "xtrain.csv")
    dialog = previewed(user)
    QTest.keyClick(dialog.tabs, Qt.Key.Key_Right)
    dataset = take_labels(dialog, dialog.question.label_file, "ytrain.csv")
    assert [dataset.classes[label] for label in dataset.labels] == TRAIN["class"].tolist()
    assert user.workspace.editor.document.features == ("weight", "power")

    dialog = start_test(user, tmp_path / "xtest.csv")
    assert not dialog.open_button.isEnabled()
    take_labels(dialog, dialog.label_file, "ytest.csv")
    test = user.workspace.editor.document.test.table
    assert [test.classes[label] for label in test.labels] == TEST["class"].tolist()
