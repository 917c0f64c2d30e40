"""Which project the work belongs to, whether it has changed since, and saving it."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from svmstudio.core.errors import Notice
from svmstudio.session.aids.aiding import Aiding
from svmstudio.session.change import Change
from svmstudio.session.document import Document, Source
from svmstudio.session.editor import Editor
from svmstudio.session.files.course import Courses
from svmstudio.session.files.opening import Opening
from svmstudio.session.files.saved_file import ChangedOnDisk, SavedFile
from svmstudio.session.files.standings import Standings
from svmstudio.session.files.unsaved import Standing, Unsaved
from svmstudio.session.jobs.lanes import Job
from svmstudio.session.pages.tuning import Tuning
from svmstudio.session.project.snapshot import Comparison, Search, Snapshot
from svmstudio.session.views.viewing import Viewing
from svmstudio.storage.atomic import is_same_file, require_writable

_WITHOUT_ANSWERS = "Saved to hand out, without your answers. To keep those, end editing and save."


class Saving:
    """`unsaved` is the one list behind the recovery copies and the questions at the end."""

    def __init__(
        self, editor: Editor, viewing: Viewing, aids: Aiding, tuning: Tuning, opening: Opening
    ) -> None:
        self._editor, self._events = editor, editor.events
        self._viewing, self._aids, self._tuning, self._opening = viewing, aids, tuning, opening
        self._lane = self._events.new_lane("saving")
        self.courses = Courses()
        self.standings = Standings(editor, self.courses)
        self._shown_source = self._editor.document.source
        # The first is being written. The lane would drop one that waits for a later one.
        self._saves: deque[Callable[[], None]] = deque()
        self._awaiting_look: Standing | None = None

    @property
    def path(self) -> Path | None:
        return self._file.path if self._file else None

    @property
    def title(self) -> str:
        course = self.courses.current
        return (
            self.path.name if self.path else course.lesson.title if course else self._source.title
        )

    @property
    def modified(self) -> bool:
        """Whether the work on screen, or its lesson, is unsaved."""
        course, standing = self.courses.current, self.standings.current
        if course and course.is_unsaved:
            return True
        # Not `state`, which copies the selection: this is asked in every frame of a drag.
        search, comparison = self._results()
        work = Snapshot(self._editor.history.kept, search=search, comparison=comparison)
        if standing.is_step and not (course and course.editing):
            return standing.has_edited_rows(work)  # Its settings are there to be tried.
        return standing.has_changes(work)

    @property
    def left_behind(self) -> list[Unsaved]:
        return self.standings.left_behind

    @property
    def writing(self) -> bool:
        return bool(self._saves)

    def state(self) -> Snapshot:
        """The work and how it is shown."""
        search, comparison = self._results()
        return Snapshot(
            self._editor.history.kept,
            self._viewing.lens,
            self._viewing.look,
            self._tuning.plan,
            search,
            comparison,
            self._aids.chosen,
            self._aids.pinned,
            tuple(self._editor.selection.tolist()),
            tuned=self._tuning.scores.tuned_on(self._source),
        )

    def snapshot(self) -> Snapshot:
        """With the open lesson. One that is being written is for others, who start at the top."""
        if (course := self.courses.current) is None:
            return self.state()
        state = self.state()
        has_rows = self.standings.current.has_edited_rows(state)
        is_played_with = has_rows or course.file_has_work or course.responses_by_position
        if course.editing or (course.modified and not is_played_with):
            return replace(state, lesson=course.lesson)
        return self.standings.piece_of(course, self.title, state).project

    def unsaved(self) -> list[Unsaved]:
        """All that no file has, with the work on screen first."""
        if not self.modified:
            return self.left_behind
        course, state = self.courses.current, self.state()
        if course and (course.is_unsaved or course.editing or course.responses):
            shown = self.standings.piece_of(course, self.title, state)
        else:
            shown = Unsaved(self._source, self.standings.title_of(self._source), state)
        return [shown, *self.left_behind]

    def state_of(self, source: Source) -> Snapshot | None:
        """The work on these rows, as it stands or as it was left."""
        if source is self._source:
            return self.state()
        return self.standings.as_left(source)

    # Saving

    def save(
        self,
        path: Path,
        then: Callable[[], object] = lambda: None,
        on_conflict: Callable[[ChangedOnDisk], None] | None = None,
        *,
        overwrite: bool = False,
    ) -> None:
        """`then` is called once the file is on the disk, and not if that fails.

        The work's own file is left alone if another has changed it, unless `overwrite` is set.
        """
        source = self._source
        course, file = self.courses.current, self._file
        target = file if file and is_same_file(file.path, path) else SavedFile(path)
        snapshot = self.snapshot()
        table_file, responses = self._opening.path, course.responses if course else {}

        def write(job: Job) -> None:
            require_writable(path, [table_file])
            target.write(snapshot, overwrite=overwrite)
            job.deliver(finish)

        def finish() -> None:
            self._start_next_save()
            self.standings.note_save(snapshot, target, with_lesson=course is not None)
            if course:
                course.note_file(target, snapshot, responses)
            self._opening.recent.add(path)
            self._events.withdraw_remark("refused")
            if left_out := snapshot.left_out:
                self._events.remark(Notice("models_left_out", f"Saved. {left_out}", "warning"))
            elif responses and snapshot.position is None:
                self._events.remark(Notice("answers_left_out", _WITHOUT_ANSWERS, "info"))
            self._events.emit(Change.PROJECT)
            then()

        def fail(error: Exception) -> None:
            self._start_next_save()
            if on_conflict and isinstance(error, ChangedOnDisk) and source is self._source:
                on_conflict(error)
            else:
                self._events.report(error)
            self._events.emit(Change.PROJECT)

        self._saves.append(partial(self._lane.submit, write, fail))
        if len(self._saves) == 1:
            self._saves[0]()
        self._events.emit(Change.PROJECT)

    def _start_next_save(self) -> None:
        self._saves.popleft()
        if self._saves:
            self._saves[0]()

    # Opening

    def take_up(self, state: Snapshot, file: SavedFile | None) -> None:
        """Open the work of a project that has no lesson."""
        self.standings.expect(state.document.source, Standing(state if file else None, file))
        self.bring_back(state)

    def take_up_step(self, state: Snapshot, name: str, *, recovered: bool = False) -> None:
        standing = Standing(None if recovered else state, is_step=True)
        self.standings.expect(state.document.source, standing)
        self.bring_back(state, name)

    def expect_step(self, state: Snapshot) -> None:
        """A file's work on a step that is not on screen yet."""
        standing = Standing(state, is_step=True, left=state)
        self.standings.expect(state.document.source, standing)

    def bring_back(self, state: Snapshot, name: str | None = None) -> None:
        tuning, document = self._tuning, state.document
        self._editor.open(document, name)
        self._events.withdraw_remark("test_rows_dropped")
        tuning.plan = state.plan
        tuning.scores.note_tuned(*state.tuned)
        tuning.show_map(*state.search or (None, document))
        tuning.show_ranking(*state.comparison or (None, document))
        self.look_as_in(state)
        self._events.emit(Change.TUNING | Change.PROJECT)

    def look_as_in(self, state: Snapshot) -> None:
        self._viewing.restore(state.lens, state.look)
        self._editor.select(np.array(state.selection, np.intp))
        self._aids.restore(state.aids, state.pinned)

    def look_as_left_soon(self) -> None:
        """After Undo or Redo, once the canvas has framed the points."""
        self._awaiting_look = standing = self.standings.current

        def look() -> None:
            if self._awaiting_look is standing and standing.left:
                self.look_as_in(standing.left)
                self._awaiting_look = None

        self._events.soon(look)

    # Leaving

    def put_aside(self, before: Document) -> None:
        """Other rows have become the Document. Nothing else has heard of that yet."""
        standing, history = self.standings.current, self._editor.history
        shown = standing.left if self._awaiting_look is standing else None
        self._awaiting_look = None
        # Undoing its edits is the only way back past some work, and must not count as emptying it.
        versions = (d for d in reversed(history.documents) if d.source is before.source)
        self.standings.put_aside(replace(shown or self.state(), document=next(versions, before)))

    def show_results_as_left(self) -> None:
        """So that Undo brings the map, the ranking and the pin back with their rows."""
        if self._shown_source is self._source:
            return
        self._shown_source, left = self._source, self.standings.current.left
        if left and left.search:
            self._tuning.show_map(*left.search)
        if left and left.comparison:
            self._tuning.show_ranking(*left.comparison)
        if left and self._aids.pinned is None:
            self._aids.pin(left.pinned)
        self._events.emit(Change.PROJECT)

    @property
    def _source(self) -> Source:
        return self.standings.source

    @property
    def _file(self) -> SavedFile | None:
        """While a lesson is open, the work is saved with it."""
        if (course := self.courses.current) is None:
            return self.standings.current.file
        return None if course.editing and course.file_has_work else course.file

    def _results(self) -> tuple[Search | None, Comparison | None]:
        tuning = self._tuning
        result, entries = tuning.result, tuning.comparison.result
        search = (result, tuning.searched) if result else None
        return search, (entries, tuning.compared) if entries else None
