"""Writes things out one after another, each from the settled fit of the Document that stands."""

from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import Any

from svmstudio.core.errors import Notice, SVMStudioError
from svmstudio.core.phrases import listing
from svmstudio.core.tasks import Task
from svmstudio.session.change import Change
from svmstudio.session.jobs.batch import Batch
from svmstudio.session.workspace import Workspace
from svmstudio.storage.atomic import Content, require_writable, write_atomically

EXPORTED = "exported"
# The changes after which `Exporting.ready` may be otherwise.
READINESS = Change.OUTCOME | Change.BESIDE | Change.VIEW | Change.COMPARISON | Change.MODELS


class Exporting:
    """`told` is what came of the last export."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.batch: Batch[Any] = workspace.events.new_batch("exporting")
        self.told: tuple[Notice, ...] = ()
        self._waiting: deque[Callable[[], None]] = deque()
        self._source = workspace.editor.document.source
        self._chosen = workspace.editor.models.chosen
        workspace.events.add_notices(self._notices)
        workspace.events.watch(READINESS | Change.PROGRESS, self._advance)

    @property
    def ready(self) -> bool:
        """Whether each fit on all rows is final, and the view has been checked against it."""
        work, viewing = self._workspace, self._workspace.viewing
        checked = viewing.slice.is_whole or not (viewing.pending or viewing.appraisal_is_stale)
        compared = not (work.agreements.pending or work.disagreement.pending)
        return all(slot.up_to_date for slot in work.slots) and checked and compared

    @property
    def unfinished(self) -> bool:
        return bool(self._waiting) or self.batch.running

    @property
    def inputs(self) -> tuple[Path, ...]:
        """The files that the work came from, which no export may replace."""
        paths = self._workspace.opening.path, self._workspace.saving.path
        table = self._workspace.editor.document.source.table
        return (*filter(None, paths), *(table.options.other_files if table else ()))

    def when_ready(self, action: Callable[[], None]) -> None:
        self._waiting.append(action)
        self._advance()
        self._workspace.events.emit(Change.MESSAGES)

    def run(self, title: str, work: Callable[[Task], list[Notice]]) -> None:
        """For an action of `when_ready`. The work returns what to tell the user."""
        self.tell()
        self.batch.start(title, work, lambda notices: self.tell(*notices), self._refuse)

    def write(self, path: Path, make: Callable[[Task], Content], *remarks: Notice) -> None:
        inputs = self.inputs

        def work(task: Task) -> list[Notice]:
            require_writable(path, inputs)
            content = make(task)
            task.check()
            write_atomically(path, content)
            return [wrote(path), *remarks]

        self.run(f"Writing {path.name}", work)

    def give_up(self) -> None:
        self._waiting.clear()
        self.batch.cancel()
        self._workspace.events.emit(Change.MESSAGES)

    def tell(self, *notices: Notice) -> None:
        self.told = notices
        self._workspace.events.remark(*notices)

    def _refuse(self, error: SVMStudioError) -> None:
        self.tell(Notice("refused", str(error), "error"))

    def _advance(self) -> None:
        document = self._workspace.editor.document
        source, chosen = document.source, document.models.chosen
        is_same = source is self._source and chosen == self._chosen
        cause = "another model was chosen" if source is self._source else "other data was opened"
        self._source, self._chosen = source, chosen
        if self._waiting and not is_same:
            self._waiting.clear()
            self.tell(Notice("refused", f"Nothing was exported: {cause} first."))
        while self._waiting and self.ready and not self.batch.running:
            try:
                self._waiting.popleft()()
            except SVMStudioError as error:
                self._refuse(error)
            self._workspace.events.emit(Change.MESSAGES)

    def _notices(self) -> list[Notice]:
        if not self._waiting or self.ready:
            return []
        return [Notice("export_waits", "The export starts when the fit is final.", "info")]


def wrote(*paths: Path, more: str = "") -> Notice:
    names = listing([path.name for path in paths])
    return Notice(EXPORTED, f"Wrote {names}. {more}".strip(), "info")
