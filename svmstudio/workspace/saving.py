"""Which project the work belongs to, whether it has changed since, and saving it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from svmstudio.export.atomic import require_writable
from svmstudio.workspace.change import Change
from svmstudio.workspace.document import Document
from svmstudio.workspace.lanes import Job
from svmstudio.workspace.project.snapshot import Comparison, Search, Snapshot

if TYPE_CHECKING:
    from svmstudio.workspace.workspace import Workspace


@dataclass
class _Standing:
    """`clean` is the work as it was opened or saved.

    The latest map and ranking are kept, so that Undo brings them back with their rows.
    A lesson's step is `scratch`: it is there to be played with, and can always be reset.
    """

    clean: Snapshot | None
    path: Path | None = None
    search: Search | None = None
    comparison: Comparison | None = None
    scratch: bool = False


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
        """While a lesson is open, the work is saved with it."""
        course = self._workspace.teaching.course
        return course.path if course else self._standings[self._source].path

    @property
    def title(self) -> str:
        course = self._workspace.teaching.course
        return (
            self.path.name if self.path else course.lesson.title if course else self._source.title
        )

    @property
    def modified(self) -> bool:
        """Looking at the work in another way does not modify it."""
        standing, tuning = self._standings[self._source], self._workspace.tuning
        clean, course = standing.clean, self._workspace.teaching.course
        if course and course.modified:
            return True
        if standing.scratch and not (course and course.editing):
            return False
        return not (
            clean is not None
            and self._workspace.history.kept == clean.document
            and tuning.result is (clean.search and clean.search[0])
            and tuning.comparison.result is (clean.comparison and clean.comparison[0])
        )

    @property
    def left_behind(self) -> tuple[str, ...]:
        """The titles of other work whose edited rows only the undo history still holds."""
        last = {document.source: document for document in self._within_reach()}
        courses = self._workspace.teaching.courses
        in_lessons = {step.state.document.dataset for c in courses for step in c.lesson.steps}
        titles = []
        for source, standing in self._standings.items():
            if source is not self._source and source in last and not standing.scratch:
                clean, rows = standing.clean, last[source].dataset
                if (clean is None or clean.document.dataset is not rows) and rows not in in_lessons:
                    titles.append(standing.path.name if standing.path else source.title)
        return tuple(dict.fromkeys(titles))

    @property
    def writing(self) -> bool:
        return self._writing is not None

    def state(self) -> Snapshot:
        """The work and how it is shown."""
        work, tuning = self._workspace, self._workspace.tuning
        search, comparison = self._results()
        return Snapshot(
            work.history.kept,
            work.viewing.lens,
            work.viewing.look,
            tuning.plan,
            tuning.group,
            search,
            comparison,
            work.aids.chosen,
            work.aids.pinned,
            tuple(work.selection.tolist()),
        )

    def snapshot(self) -> Snapshot:
        """With the open lesson. One that is being written is for others, who start at the top."""
        if (course := self._workspace.teaching.course) is None:
            return self.state()
        position = None if course.editing or course.modified else course.position
        return replace(self.state(), lesson=course.lesson, position=position)

    def unsaved(self) -> list[Snapshot]:
        """What a crash must not take: the work, lessons left unsaved, and what one set aside."""
        teaching = self._workspace.teaching
        found = [
            replace(c.step.state, lesson=c.lesson, position=c.position) for c in teaching.unsaved
        ]
        if (course := teaching.course) and (before := course.before):
            clean = self._standings[before.document.source].clean
            kept = before.document.dataset in {
                s.state.document.dataset for s in course.lesson.steps
            }
            if not kept and (clean is None or clean.document != before.document):
                found.append(before)
        if self.modified:
            found.append(replace(self.snapshot(), position=course.position if course else None))
        return found

    def save(self, path: Path, then: Callable[[], object] = lambda: None) -> None:
        """`then` is called once the file is on the disk, and not if that fails."""
        workspace, standing = self._workspace, self._standings[self._source]
        course = workspace.teaching.course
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
            standing.clean = snapshot
            if course is None:
                standing.path, standing.scratch = path, False
            else:
                course.path, course.saved = path, snapshot.lesson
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
        teaching = self._workspace.teaching
        with self._workspace.as_one_change():
            if snapshot.lesson is not None:
                teaching.open(snapshot, path)
            else:
                self.take_up(snapshot, path)
                teaching.take_over(None)

    def take_up(self, state: Snapshot, path: Path | None) -> None:
        """Open the work of a project, without its lesson."""
        own_path = None if state.lesson else path  # Saved alone, it would replace the lesson.
        self._standings[state.document.source] = _Standing(state if path else None, own_path)
        self.bring_back(state)

    def take_up_step(self, state: Snapshot, name: str) -> None:
        self._standings[state.document.source] = _Standing(state, scratch=True)
        self.bring_back(state, name)

    def bring_back(self, state: Snapshot, name: str | None = None) -> None:
        workspace, tuning, document = self._workspace, self._workspace.tuning, state.document
        workspace.open(document, name)
        workspace.withdraw_remark("test_rows_dropped")
        tuning.plan, tuning.group = state.plan, state.group
        tuning.show_map(*state.search or (None, document))
        tuning.show_ranking(*state.comparison or (None, document))
        self.look_as_in(state)
        workspace.emit(Change.TUNING | Change.PROJECT)

    def look_as_in(self, state: Snapshot) -> None:
        workspace = self._workspace
        workspace.viewing.restore(state.lens, state.look)
        workspace.select(np.array(state.selection, np.intp))
        workspace.aids.restore(state.aids, state.pinned)

    def _within_reach(self) -> list[Document]:
        """What Undo, or leaving the lesson, can bring back."""
        aside = [course.before for course in self._workspace.teaching.courses]
        return [*(state.document for state in aside if state), *self._workspace.history.documents]

    def _follow_source(self) -> None:
        workspace, before = self._workspace, self._source
        document = workspace.document
        if document.source is before:
            return
        self._source = source = document.source
        if source not in self._standings:
            relabelled = source.has_cells_of(before)
            path = self._standings[before].path if relabelled else None
            # Another label changes a project, but is only another way to open a plain file.
            self._standings[source] = _Standing(None if path else Snapshot(document), path)
        kept = {step.source for step in self._within_reach()}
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
