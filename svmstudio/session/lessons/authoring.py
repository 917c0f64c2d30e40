"""Making a lesson: its steps are added, reworded, reordered and removed."""

from dataclasses import replace
from typing import Any

from svmstudio.core.settings import settings_of
from svmstudio.learners.learner import Learner
from svmstudio.learners.registry import USUAL_LEARNER
from svmstudio.session.change import Change
from svmstudio.session.editor import Editor
from svmstudio.session.files.course import Course, Version, picture_differs
from svmstudio.session.files.saving import Saving
from svmstudio.session.lessons.teaching import Teaching
from svmstudio.session.project.exercise import Exercise, TaskExercise
from svmstudio.session.project.snapshot import Lesson, Snapshot, Step

FIRST_CONTROLS = frozenset({"kernel", "C", "gamma", "training_error", "support_vectors"})
OWN_FIGURES = "own_figures"
_MOST_UNDONE = 100
_UNTITLED = "New step"


def control_names(kind: type[Learner]) -> dict[str, str]:
    """What lessons call its settings that have a control. The usual one's need no prefix."""
    prefix = "" if isinstance(USUAL_LEARNER, kind) else f"{kind.name}."
    return {name: prefix + name for name, each in settings_of(kind).items() if each.label}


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

    def __init__(self, editor: Editor, saving: Saving, teaching: Teaching) -> None:
        self._editor, self._events = editor, editor.events
        self._saving, self._teaching = saving, teaching

    @property
    def _course(self) -> Course:
        assert self._teaching.course is not None
        return self._teaching.course

    @property
    def picture_differs(self) -> bool:
        """Whether the work on screen has moved on from what the step keeps, apart from the zoom."""
        return picture_differs(self._saving.state(), self._course.step.state)

    @property
    def awaits_picture(self) -> bool:
        """A step that was added before its picture was set up takes the one on screen."""
        course = self._teaching.course
        return bool(course and course.editing and course.awaiting_picture is course.step_source)

    def begin(self) -> None:
        """A new lesson, whose first step is the work on screen."""
        controls, learner = FIRST_CONTROLS, self._editor.recipe.learner
        if learner.name != USUAL_LEARNER.name:
            own = control_names(type(learner)).values()
            controls = frozenset({*own, "training_error", OWN_FIGURES})
        lesson = Lesson("New lesson", (self._new_step(controls),))
        self._teaching.resume(Course(lesson, None, editing=True))

    def finish_step(self) -> None:
        """Before the author moves on from the step, or saves it."""
        if self.awaits_picture and self.picture_differs:
            self.keep_picture()
        elif self._teaching.course:
            self._course.awaiting_picture = None

    def set_editing(self, editing: bool) -> None:
        self.finish_step()
        self._course.editing = editing
        self._events.emit(Change.LESSON | Change.PROJECT)

    def rename(self, title: str) -> None:
        self._change(replace(self._course.lesson, title=title), "rename the lesson", typing=True)

    def revise(self, **changes: Any) -> None:
        """Change the step's words or controls. A lesson's first words are about the screen."""
        step = self._course.step
        is_blank = (step.title, step.text, step.attempt) == (_UNTITLED, "", "")
        is_only = len(self._course.lesson.steps) == 1 and self._course.saved is None
        if is_blank and is_only and "controls" not in changes and self.picture_differs:
            self._put_picture_in(replace(step, **changes))
            return
        parts = " and ".join(changes).replace("_", " ")
        label = f"edit the {parts} of step {self._course.position + 1}"
        self._change(self._with_step(replace(self._course.step, **changes)), label, typing=True)

    def set_exercise(self, exercise: Exercise | None, part: str, *, typing: bool = False) -> None:
        """`part` names what has changed of it, for Undo."""
        if isinstance(exercise, TaskExercise) and exercise.conditions:
            self.finish_step()  # Or the step would take the solution that its author tries out.
        course = self._course
        label = f"{'edit' if typing else 'change'} the exercise of step {course.position + 1}"
        lesson = self._with_step(replace(course.step, exercise=exercise))
        self._change(lesson, f"{label} ({part})", typing=typing)

    def keep_picture(self) -> None:
        """Put the work on screen in place of the step's state."""
        self._put_picture_in(self._course.step)

    def add_step(self) -> None:
        """The work on screen, as a step after the current one."""
        self.finish_step()
        course, is_repeat = self._course, not self.picture_differs
        steps, after = list(course.lesson.steps), course.position + 1
        steps.insert(after, self._new_step(course.step.controls))
        course.stand_ins.pop(course.step_source, None)
        course.awaiting_picture = steps[after].state.document.source if is_repeat else None
        self._change(replace(course.lesson, steps=tuple(steps)), "add a step", after)
        self._show_as_kept()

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
            self._teaching.show_step()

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
            self._events.emit(Change.LESSON | Change.PROJECT)
            if course.step.state is not shown:
                self._teaching.show_step()

    def _put_picture_in(self, step: Step) -> None:
        state = as_step(self._saving.state())
        self._course.stand_ins.pop(self._course.step_source, None)
        self._change(self._with_step(replace(step, state=state)), "keep the picture")
        self._show_as_kept()

    def _show_as_kept(self) -> None:
        source = self._editor.document.source
        self._teaching.reset()
        self._saving.standings.hand_to_lesson(source)

    def _new_step(self, controls: frozenset[str]) -> Step:
        return Step(_UNTITLED, "", "", controls, as_step(self._saving.state()), markdown=True)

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
        self._events.emit(Change.LESSON | Change.PROJECT)
