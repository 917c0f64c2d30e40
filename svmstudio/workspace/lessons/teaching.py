"""The lesson that is open, and the step that it has reached."""

from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from svmstudio.workspace.change import Change
from svmstudio.workspace.document import Source
from svmstudio.workspace.lessons.catalogue import is_shipped, shipped_lessons
from svmstudio.workspace.project.snapshot import Lesson, Snapshot, Step

if TYPE_CHECKING:
    from svmstudio.workspace.workspace import Workspace

# The name of a change, with the lesson and the position on its other side.
Version = tuple[str, Lesson, int]


@dataclass(eq=False)
class Course:
    """An open lesson. `saved` is the lesson as its file has it, and `before` the work it set aside.

    `earlier` and `later` are the editor's Undo and Redo.
    """

    lesson: Lesson
    saved: Lesson | None
    path: Path | None = None
    shipped: Path | None = None
    position: int = 0
    editing: bool = False
    before: Snapshot | None = None
    earlier: list[Version] = field(default_factory=list)
    later: list[Version] = field(default_factory=list)

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.position]

    @property
    def modified(self) -> bool:
        return self.lesson != self.saved

    def position_of(self, source: Source) -> int | None:
        sources = [step.state.document.source for step in self.lesson.steps]
        return sources.index(source) if source in sources else None


class Teaching:
    """Each step has a Source of its own, by which Undo finds its way back to the step."""

    def __init__(self, workspace: "Workspace") -> None:
        self._workspace = workspace
        self.course: Course | None = None
        self._left: list[Course] = []
        self._source = workspace.document.source
        workspace.watch(Change.PLANE, self._follow_source)

    @property
    def courses(self) -> list[Course]:
        """The open one, those with unsaved changes, and those that Undo can reach."""
        return [*self._left, self.course] if self.course else [*self._left]

    @property
    def unsaved(self) -> list[Course]:
        """Lessons that were left with changes."""
        return [course for course in self._left if course.modified]

    @property
    def on_step(self) -> bool:
        """Whether the points are the step's, and not others opened since."""
        source = self._workspace.document.source
        return self.course is not None and self.course.position_of(source) is not None

    def neighbour(self, by: int) -> Path | None:
        """The shipped lesson that comes this far after the open one."""
        lessons = shipped_lessons()
        if self.course is None or self.course.shipped not in lessons or self.course.editing:
            return None
        place = lessons.index(self.course.shipped) + by
        return lessons[place] if 0 <= place < len(lessons) else None

    def open(self, project: Snapshot, path: Path | None) -> None:
        """Take up a project that has a lesson. With no `path` it is recovered work."""
        assert project.lesson is not None
        shipped = path.resolve() if path and is_shipped(path) else None
        saved = project.lesson if path else None
        course = Course(project.lesson, saved, None if shipped else path, shipped)
        course.position, course.editing = project.position or 0, path is None
        self.take_over(course)
        if not shipped:
            self._source = project.document.source  # A table that came with it does not end it.
            self._workspace.saving.take_up(project, path)
        if path and project.position is None:
            self.go(0)
        self._workspace.emit(Change.LESSON | Change.PROJECT)

    def take_over(self, course: Course | None) -> None:
        """Make this the open lesson, and leave the work as it is."""
        if course is not None:
            in_lesson = self.course if self.on_step else None
            course.before = in_lesson.before if in_lesson else self._workspace.saving.state()
        self._left = [other for other in self.courses if other is not course]
        self.course = course
        self._workspace.emit(Change.LESSON | Change.PROJECT)

    def resume(self, course: Course) -> None:
        with self._workspace.as_one_change():
            self.take_over(course)
            self.reset()

    def go(self, position: int) -> None:
        """Bring up that step as it was saved. Undo returns to what was there."""
        if self.course is not None:
            self.course.position = position
            with self._workspace.as_one_change():
                self._workspace.saving.take_up_step(self.course.step.state, f"step {position + 1}")
                self._workspace.emit(Change.LESSON | Change.PROJECT)

    def reset(self) -> None:
        if self.course is not None:
            self.go(self.course.position)

    def turn(self, by: int) -> None:
        """To the next or the previous step, and from the ends of a shipped lesson to another."""
        if (course := self.course) is None:
            return
        if 0 <= course.position + by < len(course.lesson.steps):
            self.go(course.position + by)
        elif path := self.neighbour(by):
            self._workspace.opening.open_file(path, then=None if by > 0 else self._go_to_last)

    def leave(self) -> None:
        """Back to the work from before, unless other data has been opened meanwhile."""
        before = self.course.before if self.course and self.on_step else None
        with self._workspace.as_one_change():
            if before is not None:
                self._workspace.saving.bring_back(before)
            self.take_over(None)

    def _go_to_last(self) -> None:
        if self.course is not None:
            self.go(len(self.course.lesson.steps) - 1)

    def _follow_source(self) -> None:
        workspace, source = self._workspace, self._workspace.document.source
        if source is self._source:
            return
        previous, self._source = self._source, source
        reachable = {document.source for document in workspace.history.documents}
        self._left = [
            course
            for course in self._left
            if course.modified
            or any(step.state.document.source in reachable for step in course.lesson.steps)
        ]
        for course in self.courses:
            position = course.position_of(source)
            if position is not None and (course, position) != (self.course, course.position):
                self._left = [other for other in self.courses if other is not course]
                self.course, course.position = course, position
                workspace.soon(partial(self._show_as_saved, course.step.state))
                break
        following = self.course is not None and not self.course.editing and not self.on_step
        if following and source.table is not None and not source.has_cells_of(previous):
            self.take_over(None)  # Saving would otherwise put this table into the lesson's file.
        workspace.emit(Change.LESSON | Change.PROJECT)

    def _show_as_saved(self, state: Snapshot) -> None:
        """After Undo or Redo has reached a step, and the canvas has framed its points."""
        if self._workspace.document.source is state.document.source:
            self._workspace.saving.look_as_in(state)
