"""The lesson that is open, and the step that it has reached."""

from pathlib import Path

from svmstudio.session.aids.aiding import Aiding
from svmstudio.session.change import Change
from svmstudio.session.document import Source
from svmstudio.session.editor import Editor
from svmstudio.session.files.catalogue import is_shipped, shipped_lessons
from svmstudio.session.files.course import Course, has_own_rows
from svmstudio.session.files.opening import Opening
from svmstudio.session.files.saved_file import SavedFile
from svmstudio.session.files.saving import Saving
from svmstudio.session.project.snapshot import Snapshot


class Teaching:
    """Each step has a Source of its own, by which Undo finds its way back to the step."""

    def __init__(self, editor: Editor, aids: Aiding, opening: Opening, saving: Saving) -> None:
        self._editor, self._events = editor, editor.events
        self._aids, self._opening, self._saving = aids, opening, saving
        self.courses = saving.courses
        self._source = self._editor.document.source
        editor.keeps_earlier = lambda: not self.on_step
        self._events.watch(Change.PLANE, self._follow_source, at_once=True)

    @property
    def course(self) -> Course | None:
        return self.courses.current

    @property
    def lecturing(self) -> bool:
        """Whether a lesson is presented, so that an aid shows only what its step is about."""
        return self._aids.presenting and self.course is not None

    @property
    def on_step(self) -> bool:
        """Whether the points are the step's, and not others opened since."""
        source = self._editor.document.source
        return self.course is not None and self.course.position_of(source) is not None

    def neighbour(self, by: int) -> Path | None:
        """The shipped lesson that comes this far after the open one."""
        lessons = shipped_lessons()
        if self.course is None or self.course.shipped not in lessons or self.course.editing:
            return None
        place = lessons.index(self.course.shipped) + by
        return lessons[place] if 0 <= place < len(lessons) else None

    def open(self, project: Snapshot, file: SavedFile | None) -> None:
        """Take up a project that has a lesson. With no `file` it is recovered work."""
        assert project.lesson is not None
        if file and is_shipped(file.path):
            self._open_shipped(Course(project.lesson, project.lesson, shipped=file.path.resolve()))
            return
        course = Course(project.lesson, project.lesson if file else None)
        source = project.document.source
        course.position = project.position or 0
        course.file_has_work = bool(project.responses or project.step_work)
        course.editing = file is None and not course.file_has_work
        self.take_over(course)
        steps = project.lesson.steps
        for position, response in project.responses.items():
            course.respond(steps[position], response)
        for position, work in project.step_work.items():
            course.stand_ins[steps[position].state.document.source] = work.document.source
            self._saving.expect_step(work)
        if file:
            course.note_file(file, project, course.responses)
        course.stand_ins[course.step_source] = source
        recovered = file is None and has_own_rows(project)
        self._saving.take_up_step(project, project.lesson.title, recovered=recovered)
        if file and project.position is None:
            self.reset()
        self._events.emit(Change.LESSON | Change.PROJECT)

    def take_over(self, course: Course | None) -> None:
        """Make this the open lesson, and leave the work as it is."""
        if course is not None:
            in_lesson = self.course if self.on_step else None
            course.before = in_lesson.before if in_lesson else self._editor.document.source
        self.courses.switch_to(course)
        self._events.emit(Change.LESSON | Change.PROJECT)

    def resume(self, course: Course, source: Source | None = None) -> None:
        """Go on where it was left, or with the work on `source`."""
        with self._events.as_one_change():
            self.take_over(course)
            if source is not None:
                course.position = course.position_of(source) or 0
                course.stand_ins[course.step_source] = source
            self.show_step()

    def go(self, position: int) -> None:
        if self.course is not None:
            self._note_stand_in(self.course)
            self.course.position = position
            self.show_step()

    def show_step(self) -> None:
        """Bring the step up with what was done on it. Undo returns to what was there."""
        if (course := self.course) is not None:
            source = course.stand_ins.get(course.step_source, course.step_source)
            self._show(course, self._saving.state_of(source) or course.step.state)

    def reset(self) -> None:
        """Bring the step up as the lesson has it."""
        if (course := self.course) is not None:
            course.stand_ins.pop(course.step_source, None)
            self._show(course, course.step.state)

    def turn(self, by: int) -> None:
        """To the next or the previous step, and from the ends of a shipped lesson to another."""
        if (course := self.course) is None:
            return
        if 0 <= course.position + by < len(course.lesson.steps):
            self.go(course.position + by)
        elif path := self.neighbour(by):
            self._note_stand_in(course)
            self._opening.open_file(path, then=None if by > 0 else self._go_to_last)

    def leave(self) -> None:
        """Back to the work from before, unless other data has been opened meanwhile."""
        saving, before = self._saving, self.course and self.course.before
        with self._events.as_one_change():
            if before and self.on_step and (state := saving.state_of(before)):
                saving.bring_back(state)
            self.take_over(None)

    def _open_shipped(self, fresh: Course) -> None:
        """One that was open before comes back with what was done on its steps."""
        known = (c for c in self.courses.all if c.shipped == fresh.shipped and c.is_as_shipped)
        course = next(known, fresh)
        course.position, course.editing = 0, False
        self.resume(course)

    def _show(self, course: Course, state: Snapshot) -> None:
        with self._events.as_one_change():
            self._saving.take_up_step(state, f"step {course.position + 1}")
            self._events.emit(Change.LESSON | Change.PROJECT)

    def _note_stand_in(self, course: Course) -> None:
        source = self._editor.document.source
        if self.courses.of(source) is None and not self.courses.has_set_aside(source):
            course.stand_ins[course.step_source] = source

    def _go_to_last(self) -> None:
        if self.course is not None:
            self.go(len(self.course.lesson.steps) - 1)

    def _follow_source(self) -> None:
        source = self._editor.document.source
        if source is self._source:
            return
        previous, self._source = self._source, source
        reachable = {document.source for document in self._editor.history.documents}
        self.courses.left = [
            course
            for course in self.courses.left
            if course.is_unsaved
            or course.is_as_shipped
            or any(s in reachable or self._saving.standings.is_unsaved(s) for s in course.sources)
        ]
        if course := self.courses.of(source):
            position = course.position_of(source) or 0
            if (course, position) != (self.course, course.position):
                self.courses.switch_to(course)
                course.position = position
                self._saving.look_as_left_soon()
        elif self.course is not None and not self.course.editing:
            is_other_table = source.table is not None and not source.has_cells_of(previous)
            if is_other_table or source is self.course.before:
                self.take_over(None)  # Saving would otherwise put this work into the lesson's file.
        self._events.emit(Change.LESSON | Change.PROJECT)
