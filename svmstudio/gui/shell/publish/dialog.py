"""Export ▸ Publish as a web page."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from svmstudio.core.tasks import Task
from svmstudio.gui.dialogs.files import ask_where_to_save, suggested_path
from svmstudio.gui.shell.publish.contents import lesson_of, rows_notices
from svmstudio.session.exports.exporting import Exporting
from svmstudio.session.lessons.authoring import Authoring
from svmstudio.session.workspace import Workspace


def ask_to_publish(workspace: Workspace, exporting: Exporting, window: QWidget) -> None:
    """The work is taken now, so that no more of it goes in than the user was told."""
    Authoring(workspace.editor, workspace.saving, workspace.teaching).finish_step()
    lesson = lesson_of(workspace.saving.snapshot())

    def make(task: Task) -> bytes:
        from svmstudio.gui.shell.publish.pages import web_page  # too slow for the window's thread

        return web_page(lesson, task)

    def write(path: Path) -> None:
        exporting.when_ready(lambda: exporting.write(path, make))

    def ask_where() -> None:
        kinds = {".html": "Web page"}
        ask_where_to_save(window, "Publish a web page", suggested_path(workspace), kinds, write)

    if not (notices := rows_notices(lesson)):
        ask_where()
        return
    box = QMessageBox(window)
    box.setWindowTitle("Publish these rows?")
    box.setIcon(QMessageBox.Icon.Warning)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText("\n\n".join(notice.message for notice in notices))
    box.addButton("&Publish…", QMessageBox.ButtonRole.AcceptRole).clicked.connect(ask_where)
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
    box.finished.connect(box.deleteLater)
    box.open()
