"""Keeps each piece of work that other work has replaced, apart from the undo history."""

from dataclasses import replace
from datetime import datetime

from svmstudio.session.change import Change
from svmstudio.session.document import Document, Source
from svmstudio.session.editor import Editor
from svmstudio.session.files.course import Course, Courses, picture_differs
from svmstudio.session.files.saved_file import SavedFile
from svmstudio.session.files.unsaved import Standing, Unsaved, has_other_results
from svmstudio.session.project.snapshot import Snapshot
from svmstudio.storage.atomic import is_same_file


class Standings:
    """One for each Source that is unsaved, or that Undo or a lesson can reach.

    `source` is the one on screen.
    """

    def __init__(self, editor: Editor, courses: Courses) -> None:
        self._editor, self._events, self._courses = editor, editor.events, courses
        self.source = self._editor.document.source
        self._all = {self.source: Standing(Snapshot(self._editor.document))}

    @property
    def current(self) -> Standing:
        return self._all[self.source]

    @property
    def left_behind(self) -> list[Unsaved]:
        """The unsaved work that is not on screen: lessons, and then the rest."""
        pieces = [
            self.piece_of(course, course.lesson.title, self._left_in(course))
            for course in self._courses.unsaved
        ]
        steps = [step for course in self._courses.all for step in course.lesson.steps]
        for source, standing in self._all.items():
            if standing.unsaved and standing.left and not standing.is_among(steps):
                title = self.title_of(source)
                pieces.append(Unsaved(source, title, standing.left, left_at=standing.left_at))
        return pieces

    def piece_of(self, course: Course, title: str, state: Snapshot) -> Unsaved:
        """The lesson at `state`, with all that was done on its other steps if it is followed."""
        piece = Unsaved(course, title, state, course.lesson, course.position)
        if course.editing and not course.has_unsaved_responses:
            return piece
        work = self._work_in(course)
        work.pop(course.position, None)
        return replace(piece, step_work=work, responses=course.responses_by_position)

    def title_of(self, source: Source) -> str:
        if course := self._courses.of(source):
            return f"{course.lesson.title}, step {(course.position_of(source) or 0) + 1}"
        file = self._all[source].file
        return file.path.name if file else source.title

    def as_left(self, source: Source) -> Snapshot | None:
        return self._all[source].left if source in self._all else None

    def is_unsaved(self, source: Source) -> bool:
        return source in self._all and self._all[source].unsaved

    def expect(self, source: Source, standing: Standing) -> None:
        """For work that is about to be opened. One that has a standing keeps it."""
        self._all.setdefault(source, standing)

    def put_aside(self, left: Snapshot) -> None:
        """The Document has a new Source, and this was the work on the old one."""
        standing, document = self.current, self._editor.document
        standing.left, standing.left_at = left, datetime.now()
        standing.unsaved = self._is_worth_keeping(standing, left)
        relabelled = document.source.has_cells_of(self.source) and not standing.is_step
        self.source = document.source
        if self.source not in self._all:
            self._all[self.source] = new = Standing(Snapshot(document))
            if relabelled:  # That changes a project, but is only another way to open a plain file.
                new.inherited = left.document.source if standing.file or standing.unsaved else None
                # Edited rows do not come along, so the next save must not replace their file.
                if not (standing.file and _differs_from_its_table(left.document)):
                    new.file = standing.file
                    standing.unsaved = standing.has_changes_besides_the_model(left)
        elif standing.inherited is self.source:  # Undo has taken the other label back.
            standing.unsaved = replace(standing, inherited=None).has_changes(left)
        if self.current.left and self._courses.of(self.source) is None:
            self.current.is_step = False  # If it was one, no lesson has it any more.
        self.current.unsaved = False
        self._forget_what_is_out_of_reach()

    def note_save(self, project: Snapshot, file: SavedFile, *, with_lesson: bool) -> None:
        steps = project.lesson.steps if project.lesson else ()
        for standing in self._all.values():
            standing.unsaved &= not standing.is_among(steps)
            if standing.file and is_same_file(standing.file.path, file.path):
                standing.clean = None  # The file no longer holds what Undo would bring back.
        for state in (project, *project.step_work.values()):
            if saved := self._all.get(state.document.source):
                saved.clean, saved.inherited = state, None
                saved.unsaved &= saved.left is not None and saved.has_changes(saved.left)
                # Saved alone to a lesson's file, the work would replace the lesson.
                saved.file, saved.is_step = (None, saved.is_step) if with_lesson else (file, False)

    def discard(self, piece: Unsaved) -> None:
        """Stop keeping work that was left behind. Undo may still reach it."""
        if isinstance(piece.owner, Course):
            self._courses.forget(piece.owner)
        for source in piece.sources & self._all.keys():
            self._all[source].unsaved = False
        self._events.emit(Change.PROJECT)

    def hand_to_lesson(self, source: Source) -> None:
        """The work that was just left has become a step, and is saved with that."""
        if (standing := self._all.get(source)) and standing.file is None:
            standing.unsaved = False
            if standing.is_step and not self._courses.has_set_aside(source):
                standing.left = None

    def _left_in(self, course: Course) -> Snapshot:
        work = {} if course.editing else self._work_in(course)
        return work.get(course.position, course.step.state)

    def _work_in(self, course: Course) -> dict[int, Snapshot]:
        """The steps that were left otherwise than the lesson has them, by position."""
        work = {}
        for position, step in enumerate(course.lesson.steps):
            own = step.state.document.source
            left = self.as_left(course.stand_ins.get(own, own))
            if left and (picture_differs(left, step.state) or has_other_results(left, step.state)):
                work[position] = left
        return work

    def _is_worth_keeping(self, standing: Standing, state: Snapshot) -> bool:
        """Settings that were only tried, on generated points or on a lesson's step, are not."""
        if standing.is_step:
            course = self._courses.of(self.source)
            only_tried = not (course and course.editing)
        else:
            is_carried = state.document.models.handiwork in ([], self._editor.models.handiwork)
            only_tried = state.document.is_drawing and standing.file is None and is_carried
        return standing.has_edited_rows(state) if only_tried else standing.has_changes(state)

    def _forget_what_is_out_of_reach(self) -> None:
        wanted: set[Source | None] = {d.source for d in self._editor.history.documents}
        for course in self._courses.all:
            wanted |= {course.before, *course.sources}
        self._all = {s: each for s, each in self._all.items() if each.unsaved or s in wanted}


def _differs_from_its_table(document: Document) -> bool:
    """A class that has no rows yet changes no fit, but is work too."""
    table = document.source.table
    has_more_classes = table is not None and table.dataset().classes != document.dataset.classes
    return has_more_classes or document.is_edited
