"""The controls that take the labels from a second file."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QWidget

from svmstudio.data.read.options import LabelFile
from svmstudio.gui.dialogs.files import ask_for_table
from svmstudio.gui.widgets.basic import Choice, control_row, described, labelled
from svmstudio.session.files.opening import Preview, Previewing

_PRESENT, _ANOTHER = "present", "another"


class LabelFileControls(QWidget):
    """How the files match is asked only of one that has several columns."""

    def __init__(self, previewing: Previewing) -> None:
        super().__init__()
        self._previewing = previewing
        self._preview: Preview | None = None
        self.file = described(
            Choice(self._choose_file), "Labels in", "This table, or a second file with the labels."
        )
        self.key = described(
            Choice(lambda key: self._change(key=key)),
            "Match by",
            "Row by row, or by a column that names each row in both files.",
        )
        self.column = described(
            Choice(lambda column: self._change(column=column)),
            "Its column",
            "The second file's column that holds the labels.",
        )
        self._details = (*labelled("Match by", self.key), *labelled("Its column", self.column))
        self.row = control_row(*labelled("Labels in", self.file), *self._details)
        self.row.setContentsMargins(0, 0, 0, 0)
        for choice, letters in ((self.file, 14), (self.key, 9), (self.column, 9)):
            choice.setMinimumContentsLength(letters)
        self.row.addStretch()
        self.setLayout(self.row)

    def show_preview(self, preview: Preview | None) -> None:
        self._preview = preview
        if preview is None:
            return
        labels, names = preview.asked.labels, preview.label_columns
        present = [(_PRESENT, Path(labels.path).name)] if labels else []
        offers = [(None, "This table"), *present, (_ANOTHER, "A second file…")]
        self.file.offer(offers, labels and _PRESENT)
        own = {column.name.casefold() for column in preview.table.columns} if preview.table else ()
        keys = [(name, name) for name in names if name.casefold() in own]
        self.key.offer([(None, "Position"), *keys], labels and labels.key)
        columns = [(name, name) for name in names]
        self.column.offer([(None, "Guess"), *columns], labels and labels.column)
        for widget in self._details:
            widget.setVisible(len(names) > 1)

    def _choose_file(self, choice: str | None) -> None:
        def take(path: Path) -> None:
            self._previewing.revise(labels=LabelFile(str(path)))

        if choice is None:
            self._previewing.revise(labels=None)
        else:
            ask_for_table(self.window(), "Open the file of labels", take)
            self.show_preview(self._preview)

    def _change(self, **changes: Any) -> None:
        if self._preview and (labels := self._preview.asked.labels):
            self._previewing.revise(labels=replace(labels, **changes))
