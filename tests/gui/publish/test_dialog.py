"""Export ▸ Publish as a web page."""

from PySide6.QtWidgets import QMessageBox

from tests.gui.test_exports import pick, table

__all__ = ["table"]


def test_cancelling_leaves_the_older_file(user, tmp_path):
    path = tmp_path / "page.html"
    pick(user, "Publish as a web page")
    user.name_file(path, settle=False)
    path.write_text("older")
    user.wait(lambda: user.window.exporting.batch.fraction > 0)
    user.press(user.window.writing.cancel)
    user.settle()
    assert [(each.name, each.read_text()) for each in tmp_path.glob("*page*")] == [
        ("page.html", "older")
    ]


def test_a_table_is_published_only_after_the_user_has_been_told(user, table, tmp_path):
    user.workspace.editor.choose_learner(user.workspace.editor.document.learner_kinds["lda"])
    user.workspace.editor.edit_validation({"folds": 2}, "choose")  # Each frame has a score.
    pick(user, "Publish as a web page")
    box = user.window.findChild(QMessageBox)
    assert "50 rows of 'table.csv'" in box.text()
    assert box.defaultButton() is box.button(QMessageBox.StandardButton.Cancel)
    user.press(next(each for each in box.buttons() if "Publish" in each.text()))
    user.name_file(tmp_path / "page.html")
    user.settle()
    assert "Wrote 'page.html'" in user.messages
    assert 'class="step"' in (tmp_path / "page.html").read_text(encoding="utf-8")
