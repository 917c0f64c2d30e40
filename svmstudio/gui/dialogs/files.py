"""Asking for a file."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

_ENDINGS = ("csv", "tsv", "txt", "data", "gz", "bz2", "xz", "zip", "xlsx", "xls", "ods", "arff")
# LIBSVM's files have no ending, or any.
_FILTERS = f"All files (*);;Tables ({' '.join(f'*.{ending}' for ending in _ENDINGS)})"


def ask_for_table(parent: QWidget, title: str, on_file: Callable[[Path], None]) -> None:
    dialog = QFileDialog(parent, title, filter=_FILTERS)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.fileSelected.connect(lambda name: on_file(Path(name)))
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()
