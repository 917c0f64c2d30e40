"""Asking for a file."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from svmstudio.session.project.snapshot import SUFFIX
from svmstudio.session.workspace import Workspace

_ENDINGS = "csv tsv txt data gz bz2 xz zip xlsx xls ods parquet pq arff"
# LIBSVM's files have no ending, or any.
_FILTERS = f"All files (*);;Tables ({' '.join(f'*.{ending}' for ending in _ENDINGS.split())})"


def ask_for_table(
    parent: QWidget, title: str, on_file: Callable[[Path], None], *, or_project: bool = False
) -> None:
    dialog = QFileDialog(parent, title, filter=_FILTERS + f";;Projects (*{SUFFIX})" * or_project)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    _open(dialog, on_file)


def ask_for_folder(parent: QWidget, title: str, on_folder: Callable[[Path], None]) -> None:
    dialog = QFileDialog(parent, title)
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    _open(dialog, on_folder)


def ask_where_to_save(
    parent: QWidget,
    title: str,
    stem: Path,
    kinds: Mapping[str, str],
    on_file: Callable[[Path], None],
) -> None:
    """`kinds` names each ending. A name typed without one gets that of the chosen kind."""
    endings = {f"{name} (*{ending})": ending for ending, name in kinds.items()}
    dialog = QFileDialog(parent, title, str(stem.parent), ";;".join(endings))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(next(iter(kinds)))
    dialog.selectFile(stem.name + next(iter(kinds)))
    dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(endings[kind]))
    _open(dialog, on_file)


def suggested_path(workspace: Workspace, addition: str = "") -> Path:
    """Named after the work and beside the last file used, with no ending."""
    saving, recent = workspace.saving, workspace.recent.paths
    folder = saving.path.parent if saving.path else recent[0].parent if recent else Path()
    stem = re.sub(r"\.\w+$", "", saving.title)
    name = re.sub(r'[\\/:*?"<>|\x00-\x1f]', "_", stem) or "untitled"
    return folder / f"{name}{addition}"


def _open(dialog: QFileDialog, on_file: Callable[[Path], None]) -> None:
    dialog.fileSelected.connect(lambda name: on_file(Path(name)))
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()
