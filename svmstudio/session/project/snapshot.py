"""All that a project keeps, as the application holds it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from svmstudio.analysis.search import Plan, SearchResult
from svmstudio.analysis.search.kernel_ranking import Entry
from svmstudio.core.notation import plain
from svmstudio.core.phrases import listing
from svmstudio.learners.learner import Learner
from svmstudio.learners.registry import USUAL_LEARNER
from svmstudio.learners.scikit.own import Own
from svmstudio.session.aids.settings import Aids
from svmstudio.session.document import Document
from svmstudio.session.geometry.view import Look
from svmstudio.session.project.exercise import Exercise
from svmstudio.session.views.viewing import Lens

SUFFIX = ".svmstudio"
INDEX_NAME = "svmstudio-project.json"
# Where a zip archive has the name of its first member.
_NAME_OFFSET = 30

Search = tuple[SearchResult, Document]
Comparison = tuple[tuple[Entry, ...], Document]


@dataclass(frozen=True, eq=False)
class Snapshot:
    """`search` is a map and `comparison` a ranking, each with the Document that it was made on.

    `position` is the step of `lesson` to go on at. Without one, the lesson starts from the top.
    `step_work` is a student's work on the other steps, and `responses` are to their exercises.
    `tuned` has the settings that were chosen on these rows, whose scores are optimistic.
    """

    document: Document
    lens: Lens = field(default_factory=Lens)
    look: Look = field(default_factory=Look)
    plan: Plan = field(default_factory=Plan)
    search: Search | None = None
    comparison: Comparison | None = None
    aids: Aids = field(default_factory=Aids)
    pinned: Document | None = None
    selection: tuple[int, ...] = ()
    lesson: "Lesson | None" = None
    position: int | None = None
    tuned: frozenset[Learner] = frozenset()
    step_work: Mapping[int, "Snapshot"] = field(default_factory=dict)
    responses: Mapping[int, "Response"] = field(default_factory=dict)

    @property
    def left_out(self) -> str:
        """What a file would lack, in a sentence, if anything."""
        steps = self.lesson.steps if self.lesson else ()
        states = (self, *self.step_work.values(), *(step.state for step in steps))
        documents = [each for state in states for each in (state.document, state.pinned) if each]
        names = {each.models.names[id]: None for each in documents for id in _own_models(each)}
        why = "A project holds no code, so it leaves out your own classifiers"
        return f"{why}: {listing([*names])}." if names else ""

    def without_own_models(self) -> "Snapshot":
        """If no other is left, the usual model stands in."""
        document = self.document
        for id in _own_models(document):
            if len(document.models) > 1:
                document = document.with_models(document.models.removing(id))
            else:
                document = replace(document.with_learner(type(USUAL_LEARNER)), listed=None)
        return replace(
            self,
            document=document,
            pinned=None if self.pinned and _is_own(self.pinned) else self.pinned,
            comparison=None if self.comparison and _is_own(self.comparison[1]) else self.comparison,
        )


@dataclass(frozen=True)
class Step:
    """`attempt` is something to try. `controls` names what is shown beside the words.

    `notes` are the speaker's. Without `markdown`, its words show exactly as typed. `demo` is
    what its web page plays in place of the reader's own hand. `axis_names` stand for x1 and x2.
    """

    title: str
    text: str
    attempt: str
    controls: frozenset[str]
    state: Snapshot
    notes: str = ""
    markdown: bool = False
    exercise: Exercise | None = None
    demo: str = ""
    axis_names: tuple[str, str] = ("", "")

    @property
    def shown_title(self) -> str:
        return plain(self.title) if self.markdown else self.title


@dataclass(frozen=True)
class Response:
    """The number or the option that was `given`, or for a task the `work` as it was checked.

    `solved` and `reason` are what the student was told. Marking works them out again.
    """

    given: float | str | None = None
    work: Snapshot | None = None
    solved: bool = False
    reason: str = ""


@dataclass(frozen=True)
class Lesson:
    title: str
    steps: tuple[Step, ...]


def _is_own(document: Document) -> bool:
    return isinstance(document.recipe.learner, Own)


def _own_models(document: Document) -> list[int]:
    return [entry.id for entry in document.models if isinstance(entry.recipe.learner, Own)]


def is_project(path: Path) -> bool:
    """By its ending, or else by its first bytes."""
    if path.suffix.lower() == SUFFIX:
        return True
    try:
        if not path.is_file():  # Looking into a pipe would use its bytes up.
            return False
        with path.open("rb") as file:
            return file.read(_NAME_OFFSET + len(INDEX_NAME))[_NAME_OFFSET:] == INDEX_NAME.encode()
    except OSError:
        return False
