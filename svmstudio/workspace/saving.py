"""Which project the work belongs to, whether it has changed since, and saving it."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from svmstudio.export.atomic import require_writable
from svmstudio.workspace.change import Change
from svmstudio.workspace.document import Source
from svmstudio.workspace.lanes import Job
from svmstudio.workspace.project.snapshot import Comparison, Search, Snapshot

if TYPE_CHECKING:
    from svmstudio.workspace.workspace import Workspace


@dataclass
class _Standing:
    """`clean` is the work as it was opened or saved.

    The latest map and ranking are kept, so that Undo brings them back with their rows.
    """

    clean: Snapshot | None
    path: Path | None = None
    search: Search | None = None
    comparison: Comparison | None = None


class Saving:
    """Opening can be undone, so each Source in the history has a standing of its own."""

    def __init__(self, workspace: "Workspace") -> None:
        self._workspace = workspace
        self._lane = workspace.new_lane("saving")
        self._source = workspace.document.source
        self._standings = {self._source: _Standing(Snapshot(workspace.document))}
        self._writing: Snapshot | None = None
        workspace.watch(Change.PLANE, self._follow_source)
        workspace.watch(Change.TUNING, self._follow_map)

    @property
    def path(self) -> Path | None:
        return self._standings[self._source].path

    @property
    def title(self) -> str:
        return self.path.name if self.path else self._source.title

    @property
    def modified(self) -> bool:
        """Looking at the work in another way does not modify it."""
        clean, tuning = self._standings[self._source].clean, self._workspace.tuning
        return not (
            clean is not None
            and self._workspace.document == clean.document
            and tuning.result is (clean.search and clean.search[0])
            and tuning.comparison.result is (clean.comparison and clean.comparison[0])
        )

    @property
    def left_behind(self) -> tuple[str, ...]:
        """The titles of other work whose edited rows only the undo history still holds."""
        last = {document.source: document for document in self._workspace.history.documents}
        titles = []
        for source, standing in self._standings.items():
            if source is not self._source and source in last:
                clean = standing.clean
                if clean is None or clean.document.dataset is not last[source].dataset:
                    titles.append(standing.path.name if standing.path else source.title)
        return tuple(dict.fromkeys(titles))

    @property
    def writing(self) -> bool:
        return self._writing is not None

    def snapshot(self) -> Snapshot:
        work, tuning = self._workspace, self._workspace.tuning
        view = work.viewing.lens, work.viewing.look
        return Snapshot(work.document, *view, tuning.plan, tuning.group, *self._results())

    def save(self, path: Path, then: Callable[[], object] = lambda: None) -> None:
        """`then` is called once the file is on the disk, and not if that fails."""
        workspace, standing = self._workspace, self._standings[self._source]
        self._writing = snapshot = self.snapshot()
        table_file = workspace.opening.path

        def write(job: Job) -> None:
            from svmstudio.workspace.project.file import write_project

            require_writable(path, [table_file])
            write_project(path, snapshot)
            job.deliver(finish)

        def finish() -> None:
            for other in self._standings.values():
                if other.path == path:  # The file no longer holds what Undo would bring back.
                    other.clean = None
            standing.path, standing.clean = path, snapshot
            workspace.recent.add(path)
            workspace.withdraw_remark("refused")
            end()
            then()

        def fail(error: Exception) -> None:
            workspace.report(error)
            end()

        def end() -> None:
            if self._writing is snapshot:
                self._writing = None
            workspace.emit(Change.PROJECT)

        self._lane.submit(write, fail)
        workspace.emit(Change.PROJECT)

    def restore(self, snapshot: Snapshot, path: Path | None) -> None:
        """Open a project. With no `path` it is recovered work, which is still to be saved."""
        workspace, document = self._workspace, snapshot.document
        standing = _Standing(snapshot if path else None, path, snapshot.search, snapshot.comparison)
        self._standings[document.source] = standing
        workspace.open(document)
        workspace.withdraw_remark("test_rows_dropped")
        workspace.tuning.plan, workspace.tuning.group = snapshot.plan, snapshot.group
        workspace.viewing.restore(snapshot.lens, snapshot.look)
        workspace.emit(Change.TUNING)

    def _follow_source(self) -> None:
        workspace, before = self._workspace, self._source
        document = workspace.document
        if document.source is before:
            return
        self._source = source = document.source
        if source not in self._standings:
            relabelled = _same_cells(before, source)
            path = self._standings[before].path if relabelled else None
            # Another label changes a project, but is only another way to open a plain file.
            self._standings[source] = _Standing(None if path else Snapshot(document), path)
        kept = {step.source for step in workspace.history.documents}
        self._standings = {key: self._standings[key] for key in kept & self._standings.keys()}
        search, comparison = self._standings[source].search, self._standings[source].comparison
        if search:
            workspace.tuning.show_map(*search)
        if comparison:
            workspace.tuning.show_ranking(*comparison)
        workspace.emit(Change.PROJECT)

    def _follow_map(self) -> None:
        if self._workspace.document.source is self._source:
            standing = self._standings[self._source]
            standing.search, standing.comparison = self._results()

    def _results(self) -> tuple[Search | None, Comparison | None]:
        tuning = self._workspace.tuning
        result, entries = tuning.result, tuning.comparison.result
        search = (result, tuning.searched) if result else None
        return search, (entries, tuning.compared) if entries else None


def _same_cells(one: Source, other: Source) -> bool:
    if one.table is None or other.table is None:
        return False
    return one.table.reading.grid is other.table.reading.grid
