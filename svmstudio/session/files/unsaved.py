"""What counts as unsaved work."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime

from svmstudio.session.document import Document, Source
from svmstudio.session.files.course import Course
from svmstudio.session.files.saved_file import SavedFile
from svmstudio.session.project.snapshot import Lesson, Response, Snapshot, Step


@dataclass(eq=False)
class Standing:
    """How the work on one Source stands to the disk. While it is `unsaved`, it outlives Undo."""

    clean: Snapshot | None  # as it was opened or saved; None if no file has anything like it
    file: SavedFile | None = None
    is_step: bool = False  # of a lesson
    inherited: Source | None = None  # the table under another label, whose changes it began with
    left: Snapshot | None = None  # as it was when other work took its place
    left_at: datetime | None = None
    unsaved: bool = False  # whether `left` is still to be saved or discarded

    def has_edited_rows(self, state: Snapshot) -> bool:
        return self.clean is None or state.document.dataset is not self.clean.document.dataset

    def has_changes(self, state: Snapshot) -> bool:
        """Looking at the work in another way does not change it."""
        if self.clean is None or self.has_list_on_drawing(state):
            return True
        same = state.document.is_same_work(self.clean.document)
        return bool(self.inherited) or not same or has_other_results(state, self.clean)

    def has_list_on_drawing(self, state: Snapshot) -> bool:
        """It may have come along from another sample, and still no file has it."""
        document = state.document
        is_loose = document.is_drawing and self.file is None and not self.is_step
        return is_loose and bool(document.models.handiwork)

    def has_changes_besides_the_model(self, state: Snapshot) -> bool:
        if (clean := self.clean) is None or has_other_results(state, clean):
            return True
        return replace(state.document, recipe=clean.document.recipe) != clean.document

    def is_among(self, steps: Iterable[Step]) -> bool:
        """Whether a lesson was made of the work as it was left, and so saves it."""
        if self.left is None or self.file or self.is_step:
            return False
        return any(_is_kept_by(self.left.document, step.state.document) for step in steps)


@dataclass(frozen=True)
class Unsaved:
    """A piece of work that no file has: a lesson changed or answered, or the work on a Source."""

    owner: Source | Course
    title: str
    state: Snapshot
    lesson: Lesson | None = None
    position: int | None = None
    left_at: datetime | None = None
    step_work: Mapping[int, Snapshot] = field(default_factory=dict)
    responses: Mapping[int, Response] = field(default_factory=dict)

    @property
    def sources(self) -> set[Source]:
        """Those whose work goes with it, if it is discarded."""
        owned = {self.owner} if isinstance(self.owner, Source) else self.owner.sources
        return {*owned, self.state.document.source}

    @property
    def project(self) -> Snapshot:
        return replace(
            self.state,
            lesson=self.lesson,
            position=self.position,
            step_work=self.step_work,
            responses=self.responses,
        )


def _is_kept_by(work: Document, step: Document) -> bool:
    """On a drawing, the settings of a lone model are only tried."""
    if step.dataset is not work.dataset:
        return False
    if work.is_drawing:
        return work.models.handiwork in ([], step.models.handiwork)
    return replace(step, source=work.source).is_same_work(work)


def has_other_results(state: Snapshot, other: Snapshot) -> bool:
    return _results(state) != _results(other)


def _results(state: Snapshot) -> list[int | None]:
    """Which map and which ranking it has."""
    return [id(found[0]) if found else None for found in (state.search, state.comparison)]
