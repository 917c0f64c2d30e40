"""Reads files and pasted cells in the background, and opens them."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from svmstudio.data.read import read_file, read_text
from svmstudio.data.table import Table
from svmstudio.learn.recipe import Recipe
from svmstudio.tasks import Task
from svmstudio.workspace.batch import Batch
from svmstudio.workspace.document import Document, from_table

if TYPE_CHECKING:
    from svmstudio.workspace.workspace import Workspace


class Opening:
    def __init__(self, workspace: "Workspace") -> None:
        self._workspace = workspace
        self.batch: Batch[Document] = workspace.new_batch("loading")

    def open_file(self, path: Path) -> None:
        self._load(path.name, lambda task: read_file(path, task=task))

    def open_text(self, text: str) -> None:
        self._load("Pasted cells", lambda task: read_text(text, task=task))

    def choose_label(self, name: str) -> None:
        source = self._workspace.document.source
        if (table := source.table) is not None:
            self._load(source.title, lambda task: table.with_label(name), self._workspace.recipe)

    def _load(self, title: str, read: Callable[[Task], Table], kept: Recipe | None = None) -> None:
        self.batch.start(
            f"Reading {title}",
            lambda task: from_table(read(task), title, kept),
            self._workspace.open,
        )
