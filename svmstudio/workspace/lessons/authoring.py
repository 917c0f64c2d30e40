"""Making a lesson: its steps are added, reworded, reordered and removed."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from svmstudio.workspace.change import Change
from svmstudio.workspace.lessons.teaching import Course, Version
from svmstudio.workspace.project.snapshot import Lesson, Snapshot, Step

if TYPE_CHECKING:
    from svmstudio.workspace.workspace import Workspace

FIRST_CONTROLS = frozenset({"kernel", "C", "gamma", "training_error", "support_vectors"})
_MOST_UNDONE = 100


def as_step(state: Snapshot) -> Snapshot:
    """The same state with a Source of its own."""
    source = replace(state.document.source)
    search, comparison, pinned = state.search, state.comparison, state.pinned
    return replace(
        state,
        document=replace(state.document, source=source),
        search=search and (search[0], replace(search[1], source=source)),
        comparison=comparison and (comparison[0], replace(comparison[1], source=source)),
        pinned=pinned and replace(pinned, source=source),
    )


class Authoring:
    """Its changes have an undo history apart from the Document's."""

    def __init__(self, workspace: "Workspace") -> None:
        self._workspace = workspace
        self._teaching = workspace.teaching

    @property
    def _course(self) -> Course:
        assert self._teaching.course is not None
        return self._teaching.course

    @property
    def picture_differs(self) -> bool:
        """Whether the work on screen has moved on from what the step keeps, apart from the zoom."""
        now, kept = self._workspace.saving.state(), self._course.step.state
        return any(
            getattr(now, part) != getattr(kept, part)
            for part in ("document", "aids", "pinned", "selection")
        ) or (now.look.hidden != kept.look.hidden)

    def begin(self) -> None:
        """A new lesson, whose first step is the work on screen."""
        lesson = Lesson("New lesson", (self._new_step(FIRST_CONTROLS),))
        self._teaching.resume(Course(lesson, None, editing=True))

    def set_editing(self, editing: bool) -> None:
        self._course.editing = editing
        self._workspace.emit(Change.LESSON | Change.PROJECT)

    def rename(self, title: str) -> None:
        self._change(replace(self._course.lesson, title=title), "rename the lesson", typing=True)

    def revise(self, **changes: Any) -> None:
        """Change the step's words or controls."""
        label = f"edit the {' and '.join(changes)} of step {self._course.position + 1}"
        self._change(self._with_step(replace(self._course.step, **changes)), label, typing=True)

    def keep_picture(self) -> None:
        """Put the work on screen in place of the step's state."""
        state = as_step(self._workspace.saving.state())
        self._change(self._with_step(replace(self._course.step, state=state)), "keep the picture")
        self._teaching.reset()

    def add_step(self) -> None:
        """The work on screen, as a step after the current one."""
        steps, after = list(self._course.lesson.steps), self._course.position + 1
        steps.insert(after, self._new_step(self._course.step.controls))
        self._change(replace(self._course.lesson, steps=tuple(steps)), "add a step")
        self._teaching.go(after)

    def move_step(self, to: int) -> None:
        steps = list(self._course.lesson.steps)
        if 0 <= to < len(steps):
            steps.insert(to, steps.pop(self._course.position))
            self._change(replace(self._course.lesson, steps=tuple(steps)), "move the step", to)

    def remove_step(self) -> None:
        steps, position = list(self._course.lesson.steps), self._course.position
        if len(steps) > 1:
            del steps[position]
            lesson = replace(self._course.lesson, steps=tuple(steps))
            self._change(lesson, "delete the step", min(position, len(steps) - 1))
            self._teaching.reset()

    def undo(self) -> None:
        self._travel(self._course.earlier, self._course.later)

    def redo(self) -> None:
        self._travel(self._course.later, self._course.earlier)

    def _travel(self, ahead: list[Version], behind: list[Version]) -> None:
        course = self._course
        if ahead:
            shown = course.step.state
            label, lesson, position = ahead.pop()
            behind.append((label, course.lesson, course.position))
            course.lesson, course.position = lesson, position
            self._workspace.emit(Change.LESSON | Change.PROJECT)
            if course.step.state is not shown:
                self._teaching.reset()

    def _new_step(self, controls: frozenset[str]) -> Step:
        return Step("New step", "", "", controls, as_step(self._workspace.saving.state()))

    def _with_step(self, step: Step) -> Lesson:
        steps = list(self._course.lesson.steps)
        steps[self._course.position] = step
        return replace(self._course.lesson, steps=tuple(steps))

    def _change(
        self, lesson: Lesson, label: str, position: int | None = None, *, typing: bool = False
    ) -> None:
        course = self._course
        if lesson == course.lesson:
            return
        if not (typing and course.earlier and course.earlier[-1][0] == label):
            course.earlier = [
                *course.earlier[-_MOST_UNDONE:],
                (label, course.lesson, course.position),
            ]
        course.lesson, course.later = lesson, []
        course.position = course.position if position is None else position
        self._workspace.emit(Change.LESSON | Change.PROJECT)
