"""A lesson that has been opened, with what was done in it."""

from dataclasses import dataclass, field
from operator import attrgetter
from pathlib import Path

import numpy as np

from svmstudio.session.document import Source
from svmstudio.session.files.saved_file import SavedFile
from svmstudio.session.project.exercise import Exercise
from svmstudio.session.project.snapshot import Lesson, Response, Snapshot, Step

# The name of a change, with the lesson and the position on its other side.
Version = tuple[str, Lesson, int]
# By a step's own Source and its exercise, so a response follows its step, and not a new question.
Responses = dict[tuple[Source, Exercise | None], Response]


@dataclass(eq=False)
class Course:
    """`saved` is the lesson as its file has it, and `before` the work that it set aside.

    `earlier` and `later` are the editor's Undo and Redo.
    """

    lesson: Lesson
    saved: Lesson | None
    file: SavedFile | None = None
    shipped: Path | None = None
    position: int = 0
    editing: bool = False
    before: Source | None = None
    earlier: list[Version] = field(default_factory=list)
    later: list[Version] = field(default_factory=list)
    # For a step's own Source, the one that has taken its place, as with another seed.
    stand_ins: dict[Source, Source] = field(default_factory=dict)
    responses: Responses = field(default_factory=dict)
    saved_responses: Responses = field(default_factory=dict)
    # Whether its file or recovery copy has a student's work, which a handout must not replace.
    file_has_work: bool = False
    # The step just added, while it has only the picture of the step before.
    awaiting_picture: Source | None = None

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.position]

    @property
    def step_source(self) -> Source:
        return self.step.state.document.source

    @property
    def modified(self) -> bool:
        return self.lesson != self.saved

    @property
    def has_unsaved_responses(self) -> bool:
        return self.responses != self.saved_responses

    @property
    def is_unsaved(self) -> bool:
        return self.modified or self.has_unsaved_responses

    @property
    def responses_by_position(self) -> dict[int, Response]:
        found = enumerate(map(self.response_to, self.lesson.steps))
        return {position: response for position, response in found if response}

    @property
    def is_as_shipped(self) -> bool:
        return self.shipped is not None and self.file is None and not self.modified

    @property
    def sources(self) -> set[Source]:
        own = {step.state.document.source for step in self.lesson.steps}
        return own | {self.stand_ins[source] for source in own & self.stand_ins.keys()}

    def position_of(self, source: Source) -> int | None:
        for position, step in enumerate(self.lesson.steps):
            own = step.state.document.source
            if source in (own, self.stand_ins.get(own)):
                return position
        return None

    def response_to(self, step: Step) -> Response | None:
        return self.responses.get(_key(step))

    def respond(self, step: Step, response: Response | None) -> None:
        others = {key: each for key, each in self.responses.items() if key != _key(step)}
        self.responses = others | {_key(step): response} if response else others

    def note_file(self, file: SavedFile, project: Snapshot, responses: Responses) -> None:
        """The lesson is in this file, which was written when these were the responses."""
        self.file, self.saved, self.saved_responses = file, project.lesson, responses
        self.file_has_work = project.position is not None and bool(
            project.step_work or project.responses or has_own_rows(project)
        )


class Courses:
    """The open lesson, and those that were `left` and may be returned to."""

    def __init__(self) -> None:
        self.current: Course | None = None
        self.left: list[Course] = []

    @property
    def all(self) -> list[Course]:
        return [*self.left, self.current] if self.current else [*self.left]

    @property
    def unsaved(self) -> list[Course]:
        """Lessons that were left with changes."""
        return [course for course in self.left if course.is_unsaved]

    def of(self, source: Source) -> Course | None:
        return next((c for c in self.all if c.position_of(source) is not None), None)

    def has_set_aside(self, source: Source) -> bool:
        return any(course.before is source for course in self.all)

    def forget(self, course: Course) -> None:
        self.left = [other for other in self.left if other is not course]

    def switch_to(self, course: Course | None) -> None:
        self.left, self.current = [other for other in self.all if other is not course], course


def _key(step: Step) -> tuple[Source, Exercise | None]:
    return step.state.document.source, step.exercise


def picture_differs(now: Snapshot, kept: Snapshot) -> bool:
    """Whether work has moved on from what a step keeps, apart from the zoom."""
    parts = attrgetter("document", "document.models", "aids", "pinned", "selection", "look.hidden")
    return bool(parts(now) != parts(kept))


def has_own_rows(project: Snapshot) -> bool:
    """Whether its rows differ from those of the step that it is at."""
    assert project.lesson is not None
    step = project.lesson.steps[project.position or 0]
    ours, theirs = (
        [rows.labels, rows.weights, *(column.values for column in rows.columns)]
        for rows in (project.document.dataset, step.state.document.dataset)
    )
    return len(ours) != len(theirs) or not all(
        np.array_equal(one, other, equal_nan=True) for one, other in zip(ours, theirs, strict=True)
    )
