import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QTextDocumentFragment
from PySide6.QtWidgets import QApplication, QDialogButtonBox, QFileDialog, QLineEdit

CELLS = "<b>x\theight\tweight\tsex\tteam\n" + "".join(
    f"{1.7e9 + i * i % 23}\t{150 + 2.5 * i}\t{50.5 + 7 * i % 31}\t{'fm'[i // 10]}\t{'xyz'[i % 3]}\n"
    for i in range(20)
)


# The constructor that replaces it is missing from the oldest Qt that is supported.
pytestmark = pytest.mark.filterwarnings("ignore:.*QDragEnterEvent:DeprecationWarning")


def drop(user, path):
    offer = QMimeData()
    offer.setUrls([QUrl.fromLocalFile(path)])
    how = (Qt.DropAction.CopyAction, offer, Qt.MouseButton.LeftButton, Qt.KeyboardModifier(0))
    QApplication.sendEvent(user.window, QDragEnterEvent(QPoint(600, 300), *how))
    QApplication.sendEvent(user.window, QDropEvent(QPointF(600, 300), *how))
    return user.settle()


def test_the_esl_mixture_gives_the_books_training_error(user, more, shared_data):
    user.keys("Ctrl+O")
    dialog = user.window.findChild(QFileDialog)
    name = dialog.findChild(QLineEdit, "fileNameEdit")
    name.setText(str(shared_data / "published" / "esl_mixture.csv"))
    user.press(dialog.findChild(QDialogButtonBox).button(QDialogButtonBox.StandardButton.Open))
    user.activate()
    user.settle()
    assert user.window.windowTitle() == "esl_mixture.csv – SVM Studio"
    assert user.workspace.editor.recipe.scale == "standard"
    user.choose(more.scale, "None")
    user.type(user.window.model.controls["gamma"].field, "1")
    user.settle()
    assert user.figure("Training error") == "16.0%"


def test_a_dropped_file_opens_can_be_dragged_and_undone(user, shared_data):
    drawing = user.workspace.editor.document
    assert drop(user, shared_data / "published" / "banana.csv").status == "optimal"
    row = user.points[:, 1].argmax()
    user.drag(user.points[row], (2.0, -2.0))
    assert user.settle().status == "optimal"
    assert user.points[row] == pytest.approx((2, -2), abs=0.02)
    user.keys("Ctrl+Z", "Ctrl+Z")
    assert user.workspace.editor.document is drawing


@pytest.mark.parametrize(
    "content", [None, b"", bytes(range(256)) * 8], ids=["absent", "empty", "binary"]
)
def test_an_unreadable_file_is_a_message_and_nothing_is_lost(user, tmp_path, content):
    path, before = tmp_path / "data.csv", user.workspace.editor.document
    if content is not None:
        path.write_bytes(content)
    assert drop(user, path).status == "optimal"
    assert user.workspace.editor.document is before
    assert [card.notice.level for card in user.cards] == ["error"]
    assert QApplication.activeModalWidget() is None


def test_pasted_cells_let_the_label_and_the_axes_be_chosen(user):
    user.paste(CELLS)
    controls = user.window.data.table
    user.choose(controls.label, "sex")
    assert user.settle().model.classes == ("f", "m")
    user.choose(controls.view, "Model on just two")
    user.choose(controls.across, "<b>x")
    user.choose(controls.up, "height")
    assert user.settle().model.preparation.feature_names == ("<b>x", "height")
    assert "just <b>x and height" in user.window.stage.caption.text()
    assert user.window.stage.caption.isVisible()
    (left, right), (bottom, top) = user.canvas.box.viewRange()
    assert 1.7e9 - 5 < left < right < 1.7e9 + 30
    assert 140 < bottom < top < 210

    axis = user.canvas.axis("bottom")
    assert axis.label.toPlainText().strip() == "<b>x"
    tip = QTextDocumentFragment.fromHtml(user.window.stage.caption.view.toolTip())
    assert "<b>x" in tip.toPlainText()
    assert axis.tickStrings([1.7e9, 1.7e9 + 5], 1, 5) == ["1700000000", "1700000005"]

    user.choose(controls.across, "height")
    assert user.workspace.viewing.plane.columns == ("height", "<b>x")


def test_rows_with_gaps_are_counted_and_the_rest_stays_editable(user):
    fit = user.paste("a,b,y\n1.5,2,u\n2.5,,u\n1,1,u\n5,6.5,v\n6,5,v\n7,7,v\n3,3,\n")
    assert fit.status == "optimal"
    assert "1 of 7 rows" in user.window.stage.caption.text()
    user.drag((7, 7), (6, 3))
    assert user.points[5] == pytest.approx((6, 3), abs=0.03)
    assert np.isnan(user.points[1, 1])
    assert user.settle().status == "optimal"


def test_a_table_of_one_column_works(user):
    user.paste("size,y\n0.5,u\n1.5,u\n2.25,u\n5.5,v\n6.5,v\n7.25,v\n")
    assert user.canvas.layers.contours.shown.boundaries
    user.keys("A")
    user.click((4.0, 0.5))
    assert len(user.settle().row_ids) == 7


def test_sample_settings_regenerate_and_keep_the_model(user):
    user.type(user.window.model.controls["C"].field, "7")
    user.sample("Circles")
    user.type(user.window.data.sample.boxes["size"], "50")
    assert len(user.settle().row_ids) == 50
    assert (user.window.data.heading.text(), user.workspace.editor.recipe.learner.C) == (
        "Circles",
        7,
    )
