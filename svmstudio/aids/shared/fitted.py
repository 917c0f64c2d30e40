"""The newest fit with the rows that it was made on."""

from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, cast

from svmstudio.aids.shared.aid_worker import NotYet, ready
from svmstudio.aids.shared.machines import why_no_model
from svmstudio.aids.shared.terms import Terms, terms_of
from svmstudio.core.errors import SVMStudioError
from svmstudio.data.table.dataset import Dataset
from svmstudio.learners.learner import Fit, Recipe, Status
from svmstudio.learners.predictor import Predictor
from svmstudio.learners.svm.learner import SVM, svm_fit, svm_of
from svmstudio.learners.svm.model import SVMModel
from svmstudio.learners.svm.result import SVMFit
from svmstudio.learners.training import Training
from svmstudio.session.document import Document
from svmstudio.session.fitting.slot import ModelSlot

if TYPE_CHECKING:
    from svmstudio.learners.svm.solver.solve import Solution

STOPPED_EARLY = "The fit stopped early, so this is not the optimum."


@dataclass(frozen=True)
class Fitted:
    """An Outcome without its picture, so that a redrawn one compares equal."""

    document: Document
    fit: Fit
    sampled: bool
    settled: bool

    @property
    def model(self) -> Predictor:
        """Without one, it raises the reason."""
        if self.fit.model is None:
            raise SVMStudioError(why_no_model(self.fit))
        return self.fit.model

    @property
    def dataset(self) -> Dataset:
        return (self.document.visible if self.sampled else self.document).training

    @property
    def recipe(self) -> Recipe:
        return self.document.recipe

    @property
    def training(self) -> Training:
        """For a worker."""
        return _training(self)

    @property
    def inks(self) -> tuple[int, ...]:
        """The colour of each of the model's classes."""
        return tuple(map(self.document.dataset.classes.index, self.model.classes))


class SVMFitted(Fitted):
    fit: SVMFit

    @property
    def model(self) -> SVMModel:
        return cast(SVMModel, super().model)

    @property
    def svm(self) -> SVM:
        return svm_of(self.recipe)

    @property
    def solutions(self) -> "list[Solution]":
        """In the order of the machines."""
        return list((self.fit.solutions or {}).values())

    @property
    def is_log_odds(self) -> bool:
        """Whether f gives probabilities as it is, with no sigmoid fitted to it."""
        return self.svm.loss == "logistic" and not self.recipe.probability

    def terms(self, position: int | None = 0) -> Terms:
        """For a worker. The rows are positions in `dataset`."""
        return _terms(self, position)

    def caveat(self, terms: Terms) -> str:
        """The gravest thing that must be said beside a machine's numbers, lest they mislead."""
        if self.sampled:
            return f"Fitted on a sample of {len(terms.rows):,} rows, until all are solved."
        if terms.status is Status.stopped_early:
            return STOPPED_EARLY if self.settled else "Still solving: not the optimum."
        if not terms.convex:
            return "The kernel is not PSD: a stationary point, with no certificate."
        return "The budget is so large that f is constant." if terms.cost == 0 else ""


# The aids that are open all ask about the same fit.
@lru_cache(maxsize=1)
def _terms(fitted: SVMFitted, position: int | None) -> Terms:
    return terms_of(fitted.dataset, fitted.recipe, fitted.fit, position)


@lru_cache(maxsize=1)
def _training(fitted: Fitted) -> Training:
    return Training.of_dataset(fitted.dataset, fitted.recipe, fitted.model.preparation)


def latest_fit(slot: ModelSlot) -> Fitted:
    """For a plan. The fit of a classifier that was chosen before does not count."""
    outcome = ready(slot.outcome)
    outcome.document.dataset.require_columns("This")
    learner = outcome.document.recipe.learner
    if learner.name != slot.document.recipe.learner.name:
        raise NotYet
    if outcome.fit is None:
        raise SVMStudioError(outcome.problem or "There is no fit.")
    if isinstance(learner, SVM) and not learner.approximation:
        return SVMFitted(outcome.document, svm_fit(outcome.fit), outcome.sampled, outcome.settled)
    return Fitted(outcome.document, outcome.fit, outcome.sampled, outcome.settled)


def latest_svm(slot: ModelSlot) -> SVMFitted:
    return ready(fitted if isinstance(fitted := latest_fit(slot), SVMFitted) else None)


def fitted_svm(slot: ModelSlot) -> SVMFitted:
    """The same with a model. Until there is one, it raises the reason."""
    if slot.outcome is None:
        raise SVMStudioError("The model is being fitted.")
    if (fitted := latest_svm(slot)).fit.model is None:
        raise SVMStudioError(why_no_model(fitted.fit))
    return fitted
