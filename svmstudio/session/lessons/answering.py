"""Checking the exercise of the step on screen, and keeping the student's response with the step."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from svmstudio.core.errors import SVMStudioError
from svmstudio.core.tasks import Task
from svmstudio.session.change import Change
from svmstudio.session.events import Events
from svmstudio.session.files.course import Course
from svmstudio.session.files.saving import Saving
from svmstudio.session.project.exercise import TaskExercise
from svmstudio.session.project.snapshot import Response, Step

# Hears why an exercise cannot be checked.
OnFault = Callable[[str], None]


class Answering:
    def __init__(self, events: Events, saving: Saving) -> None:
        self._events, self._saving = events, saving
        self.batch = events.new_batch("check")

    @property
    def response(self) -> Response | None:
        course = self._saving.courses.current
        return course.response_to(course.step) if course else None

    def submit(self, given: float | str | None = None, on_fault: OnFault | None = None) -> None:
        """A number or an option's text. For a task, the work on screen is the response."""
        if course := self._saving.courses.current:
            self.try_out(partial(self._keep, course, course.step), on_fault, given)

    def try_out(
        self,
        on_result: Callable[[Response], None],
        on_fault: OnFault | None = None,
        given: float | str | None = None,
    ) -> None:
        """The same, but nothing is kept."""
        from svmstudio.session.exercises.checking import check

        if (course := self._saving.courses.current) is None or course.step.exercise is None:
            return
        step = course.step
        is_task = isinstance(step.exercise, TaskExercise)
        response = Response(work=self._saving.state()) if is_task else Response(given)

        def judge(task: Task) -> Response:
            solved, reason = check(step, response, task)
            return replace(response, solved=solved, reason=reason)

        def refuse(error: SVMStudioError) -> None:
            on_fault(str(error)) if on_fault else self._events.report(error)

        if is_task:
            self.batch.start("Checking", judge, on_result, refuse)
            return
        try:  # At once, so that it cannot cancel the check of another step's task.
            on_result(judge(Task()))
        except SVMStudioError as error:
            refuse(error)

    def start_again(self) -> None:
        """Forget the response, so that the exercise can be done once more."""
        if course := self._saving.courses.current:
            self._keep(course, course.step, None)

    def _keep(self, course: Course, step: Step, response: Response | None) -> None:
        course.respond(step, response)
        self._events.emit(Change.RESPONSE | Change.PROJECT)
