"""Something that a task's condition can ask about, and the work that it is read from."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from svmstudio.core.errors import SVMStudioError
from svmstudio.core.tasks import Task
from svmstudio.learners.fit import fit
from svmstudio.learners.learner import Fit
from svmstudio.learners.predictor import Predictor
from svmstudio.session.aids.settings import Aids
from svmstudio.session.document import Document
from svmstudio.session.project.snapshot import Snapshot


@dataclass(frozen=True, eq=False)
class Work:
    """A student's state. It is fitted afresh, so that a file is judged as the window is."""

    state: Snapshot
    task: Task

    @property
    def document(self) -> Document:
        return self.state.document

    @property
    def aids(self) -> Aids:
        return self.state.aids

    @cached_property
    def fit(self) -> Fit:
        """It has a model, or else this raises the reason."""
        document = self.document.visible
        found = fit(document.training, document.recipe, document.validation, task=self.task)
        if found.model is None:
            raise SVMStudioError(found.notices[0].message)
        return found

    @property
    def model(self) -> Predictor:
        assert self.fit.model is not None
        return self.fit.model


@dataclass(frozen=True)
class Measure:
    """`read` gives a value of this `kind`, or raises SVMStudioError to say why there is none.

    `choices` are all the words that it can give, if they are few. One that `is_share` is told
    to the student in per cent, as the Result panel has it.
    """

    title: str
    read: Callable[[Work], object]
    kind: type = float
    choices: tuple[str, ...] = ()
    is_share: bool = False

    @property
    def is_number(self) -> bool:
        return self.kind in (int, float)
